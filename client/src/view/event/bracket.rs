//! An elimination as a tree, cut into pages that fit.

use std::collections::BTreeMap;

use counterstack_shared::net::LiveEvent;
use counterstack_shared::tournament::{EntrantId, MatchId, Section, Tournament};
use macroquad::math::Rect;

use super::{round_name, score, side_color, side_name};
use crate::paint::{Canvas, Cut, Style, theme};

/// The least room that a match needs, with the gap after it.
const LEAST_WIDTH: f32 = 136.0;
const LEAST_HEIGHT: f32 = 50.0;
const HEADING: f32 = 28.0;

/// Rounds side by side. Each has a place for every bye too, so that the branches line up.
type Block = Vec<Vec<MatchId>>;

/// Blocks, one above another.
pub(crate) struct Page(Vec<Block>);

fn rounds_of(event: &Tournament, sections: &[Section]) -> Block {
    let mut rounds: BTreeMap<_, Vec<MatchId>> = BTreeMap::new();
    for (id, pairing) in event
        .matches()
        .filter(|it| sections.contains(&it.1.section))
    {
        rounds
            .entry((pairing.section, pairing.round))
            .or_default()
            .push(id);
    }
    // A second final is shown once it is sure to be played.
    let is_shown = |&id: &MatchId| {
        !event[id].is_bye() && (event[id].section != Section::Reset || event[id].pair().is_some())
    };
    rounds
        .into_values()
        .filter(|round| round.iter().any(is_shown))
        .collect()
}

/// A round that is too tall is halved until it fits, and takes along the rounds that can be halved as often.
fn cut(mut rounds: &[Vec<MatchId>], (wide, tall): (usize, usize)) -> Vec<Block> {
    let mut blocks = Vec::new();
    while let Some(first) = rounds.first() {
        let parts = first.len().div_ceil(tall).next_power_of_two();
        let count = rounds
            .iter()
            .take(wide)
            .take_while(|it| it.len() >= parts)
            .count()
            .max(1);
        let part_of = |part: usize, round: &Vec<MatchId>| {
            round[part * round.len() / parts..(part + 1) * round.len() / parts].to_vec()
        };
        blocks.extend(
            (0..parts).map(|part| rounds[..count].iter().map(|it| part_of(part, it)).collect()),
        );
        rounds = &rounds[count..];
    }
    blocks
}

/// The whole bracket, for an area of this size. Nothing is drawn smaller than `scale` times the least that can be read.
pub(crate) fn pages(event: &Tournament, area: Rect, scale: f32) -> Vec<Page> {
    let rows = |headings: f32| ((area.h / scale - headings * HEADING) / LEAST_HEIGHT) as usize;
    let fit = (
        ((area.w / scale / LEAST_WIDTH) as usize).max(1),
        rows(1.0).max(1),
    );
    let upper = rounds_of(event, &[Section::Main, Section::Final, Section::Reset]);
    let lower = rounds_of(event, &[Section::Losers]);
    let has_a_match = |block: &Block| block.iter().flatten().any(|&id| !event[id].is_bye());
    let mut pages: Vec<Page> = Vec::new();
    for block in [upper, lower]
        .iter()
        .flat_map(|it| cut(it, fit))
        .filter(has_a_match)
    {
        match pages.last_mut() {
            Some(page) if page.tall() + block[0].len() <= rows(page.0.len() as f32 + 1.0) => {
                page.0.push(block)
            }
            _ => pages.push(Page(vec![block])),
        }
    }
    pages
}

impl Page {
    /// In matches.
    fn tall(&self) -> usize {
        self.0.iter().map(|block| block[0].len()).sum()
    }

    pub(crate) fn has(&self, id: MatchId) -> bool {
        self.0.iter().flatten().any(|round| round.contains(&id))
    }

    /// Returns where each match is.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        event: &LiveEvent,
        own: Option<EntrantId>,
    ) -> Vec<(MatchId, Rect)> {
        let wide = self.0.iter().map(Vec::len).max().unwrap_or(1) as f32;
        let tall = self.tall() as f32;
        let headings = self.0.len() as f32 * HEADING;
        let scale = (area.w / wide / LEAST_WIDTH)
            .min(area.h / (tall * LEAST_HEIGHT + headings))
            .min(2.2);
        let width = (area.w / wide).min(1.7 * scale * LEAST_WIDTH);
        let pitch = ((area.h - headings * scale) / tall).min(1.5 * scale * LEAST_HEIGHT);
        let mut area = area.centred(width * wide, pitch * tall + headings * scale);
        let mut places = Vec::new();
        for block in &self.0 {
            let mut heading = area
                .cut_top(HEADING * scale, 0.0)
                .cut_bottom(18.0 * scale, 0.0);
            let mut rest = area.cut_top(pitch * block[0].len() as f32, 0.0);
            for round in block {
                let name = round_name(&event.tournament, &event.tournament[round[0]]);
                canvas.text(
                    heading.cut_left(width, 0.0).inset(6.0, 0.0),
                    &name,
                    Style::body(13.0 * scale).muted().centre(),
                );
                let mut column = rest.cut_left(width, 0.0);
                let share = column.h / round.len() as f32;
                for &id in round {
                    let place = column
                        .cut_top(share, 0.0)
                        .centred(width - 16.0 * scale, 44.0 * scale);
                    places.extend((!event.tournament[id].is_bye()).then_some((id, place)));
                }
            }
        }
        for &(id, place) in &places {
            for feed in event.tournament[id]
                .feeds
                .iter()
                .flatten()
                .filter(|it| it.is_winner)
            {
                let from = places.iter().find(|it| it.0 == feed.from);
                // A branch to another block would cross the matches between.
                let has_both = |block: &Block| {
                    [id, feed.from]
                        .iter()
                        .all(|it| block.iter().any(|round| round.contains(it)))
                };
                let is_beside = self.0.iter().any(has_both);
                from.filter(|_| is_beside)
                    .into_iter()
                    .for_each(|it| branch(canvas, it.1, place));
            }
            match_box(canvas, place, event, id, own);
        }
        places
    }
}

fn branch(canvas: &mut Canvas, from: Rect, to: Rect) {
    let (start, end, bend) = (from.center().y, to.center().y, (from.right() + to.x) / 2.0);
    canvas.fill(
        Rect::new(from.right(), start - 1.0, bend - from.right(), 2.0),
        theme::line(),
    );
    canvas.fill(
        Rect::new(
            bend - 1.0,
            start.min(end) - 1.0,
            2.0,
            (end - start).abs() + 2.0,
        ),
        theme::line(),
    );
    canvas.fill(Rect::new(bend, end - 1.0, to.x - bend, 2.0), theme::line());
}

/// Two names, one above the other, each with its score.
pub(super) fn match_box(
    canvas: &mut Canvas,
    rect: Rect,
    event: &LiveEvent,
    id: MatchId,
    own: Option<EntrantId>,
) {
    let pairing = &event.tournament[id];
    let unit = rect.h / 44.0;
    canvas.rounded(rect, 7.0 * unit, theme::control());
    if let Some((_, color)) = super::state(event, id).filter(|_| pairing.decision.is_none()) {
        canvas.outline(rect, 7.0 * unit, 2.0, color);
    }
    let mut rest = rect.inset(8.0 * unit, 2.0 * unit);
    for (side, score) in score(pairing).iter().enumerate() {
        let mut row = rest.cut_top(20.0 * unit, 0.0);
        let style = Style::display(15.0 * unit).color(side_color(pairing, side));
        canvas.text(row.cut_right(20.0 * unit, 0.0), score, style.right());
        let style = match pairing.players[side].entrant() {
            None => Style::body(11.0 * unit).muted(),
            player if player == own => style.color(theme::accent()),
            _ => style,
        };
        canvas.text(row, &side_name(&event.tournament, pairing, side), style);
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::tournament::{Entrant, Format, Plan};

    use super::*;

    #[test]
    fn every_match_is_on_one_page_at_any_size() {
        for (format, count) in [Format::Single, Format::Double]
            .into_iter()
            .flat_map(|it| (2..=128).map(move |n| (it, n)))
        {
            let mut event = Tournament::new(Plan {
                format,
                ..Plan::default()
            })
            .unwrap();
            (0..count).for_each(|it| {
                event
                    .enter(Entrant::new(Name::new(&it.to_string()), false))
                    .unwrap()
            });
            event.start(0).unwrap();
            for (width, height) in [
                (410.0, 380.0),
                (700.0, 200.0),
                (1300.0, 650.0),
                (10.0, 10.0),
            ] {
                let pages = pages(&event, Rect::new(0.0, 0.0, width, height), 1.0);
                for (id, _) in event
                    .matches()
                    .filter(|it| !it.1.is_bye() && it.1.section != Section::Reset)
                {
                    assert_eq!(
                        pages.iter().filter(|it| it.has(id)).count(),
                        1,
                        "{format:?} of {count}"
                    );
                }
                assert!(count > 8 || width < 1000.0 || pages.len() == 1);
            }
        }
    }
}
