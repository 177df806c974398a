//! The page that a review opens on: what decided the round or the set, and a way to each place.

use counterstack_bot::review::{
    Goal, Judgement, Point, Review, set_accuracy, set_moments, set_verdict,
};
use counterstack_shared::Tick;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::Viewer;
use crate::messages::{clock, tr, tr_with};
use crate::paint::{Cut, Icon, Style, theme};
use crate::play::set_review::PlayersRounds;
use crate::screens::Next;
use crate::screens::shell::Shell;
use crate::ui::{GAP, Ui};
use crate::view::{commentary, findings, graphs, sign};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Round,
    Set,
}

/// A round of the recording, and a tick in it.
type Place = (usize, Tick);

/// All that the page shows of one player.
struct Summary<'a> {
    rounds: PlayersRounds<'a>,
    points: Vec<Point>,
    /// Each with its place among `rounds`.
    moments: Vec<(usize, &'a Judgement)>,
}

impl Viewer {
    /// Or else how much of it has been made.
    fn summary(&self, scope: Scope) -> Result<Summary<'_>, f32> {
        let (reviews, seat) = (self.reviews.as_ref().ok_or(0.0_f32)?, self.seat);
        if scope == Scope::Set {
            let rounds = reviews.rounds_of(&self.recording, self.name());
            let rounds = rounds.ok_or(reviews.whole_progress())?;
            let mut moments = set_moments(&rounds.reviews);
            moments.sort_by_key(|&(round, it)| (round, it.tick));
            return Ok(Summary {
                points: set_verdict(&rounds.reviews),
                moments,
                rounds,
            });
        }
        let review = self.review().ok_or(reviews.progress(self.round, seat))?;
        Ok(Summary {
            points: review.verdict(seat, self.best.as_ref()),
            moments: review
                .moments(Some(seat))
                .into_iter()
                .map(|it| (0, it))
                .collect(),
            rounds: PlayersRounds {
                reviews: vec![(review, seat)],
                indexes: vec![self.round],
            },
        })
    }

    pub(super) fn verdict_page(&mut self, shell: &mut Shell, ui: &mut Ui, scope: Scope) -> Next {
        let title = match scope {
            Scope::Round => tr("review"),
            Scope::Set => tr("finding_of_set"),
        };
        let (mut column, back) = ui.page(title, 860.0);
        ui.prefer_focus("moves");
        // On a low screen the words go beside the rest.
        let beside = (ui.canvas.is_short() && column.w > 600.0)
            .then(|| column.cut_right(column.w * 0.48, GAP));
        let round = self.round;
        if self.player.game().seats().len() > 1 {
            self.round_and_player(shell, ui, &mut column, scope);
            self.take_round_and_player_keys(shell, ui);
        }
        let mut foot = column.cut_bottom(ui.target(46.0), GAP);
        let mut scope = if self.round == round {
            scope
        } else {
            Scope::Round
        };
        if self.recording.rounds().len() > 1 {
            let (other, label) = match scope {
                Scope::Round => (Scope::Set, tr("finding_of_set")),
                Scope::Set => (Scope::Round, tr("finding_of_round")),
            };
            let place = foot.cut_left((foot.w - GAP) / 2.0, GAP);
            if ui.button("scope", place, &ui.with_key(label, "S")) || ui.pressed(KeyCode::S) {
                scope = other;
            }
        }
        let goes_on = ui.button("moves", foot, &ui.with_key(tr("finding_moves"), "V"))
            || ui.pressed(KeyCode::V);

        let place = match self.summary(scope) {
            Ok(summary) => {
                let height =
                    summary.points.len() as f32 * if column.w < 520.0 { 84.0 } else { 66.0 };
                let words =
                    beside.unwrap_or_else(|| column.cut_top(height.min(column.h * 0.55), GAP));
                let first = summary
                    .moments
                    .first()
                    .map(|&(round, it)| (summary.rounds.indexes[round], it.tick));
                let places = [
                    self.sentences(ui, words, &summary),
                    self.moment_buttons(ui, &mut column, &summary),
                    self.picture(ui, column, &summary),
                    first.filter(|_| goes_on && self.player.game().tick() == 0),
                ];
                places.into_iter().flatten().next()
            }
            Err(done) => {
                ui.progress(column.centred(420.0, 46.0), tr("review_running"), done);
                None
            }
        };
        if let Some((round, tick)) = place {
            if round != self.round {
                self.turn_to(shell, round);
            }
            self.player.stop_at(tick);
            self.shows_moves = false;
        }
        self.verdict = Some(scope).filter(|_| place.is_none() && !goes_on && !back);
        if self.verdict.is_none() {
            ui.change_screen(None);
        }
        Next::back_if(back && !self.has_shown_boards)
    }

    /// The time of a place, after its round if there are several.
    fn label(&self, summary: &Summary<'_>, round: usize, tick: Tick) -> String {
        match summary.rounds.indexes[..] {
            [_] => clock(tick),
            ref all => {
                let number = self.recording.numbers().nth(all[round]).unwrap_or_default();
                tr_with(
                    "finding_place",
                    &[("round", &number), ("time", &clock(tick))],
                )
            }
        }
    }

    fn sentences(&self, ui: &mut Ui, mut area: Rect, summary: &Summary<'_>) -> Option<Place> {
        let goal = summary.rounds.reviews[0].0.goal();
        let height = (area.h + 6.0) / summary.points.len() as f32 - 6.0;
        let mut chosen = None;
        for (id, point) in ["finding 1", "finding 2", "finding 3"]
            .into_iter()
            .zip(&summary.points)
        {
            let tile = area.cut_top(height, 6.0);
            if ui.tile(id, tile) {
                chosen = Some((summary.rounds.indexes[point.round], point.tick));
            }
            let mut inner = tile.inset(14.0, 6.0);
            ui.canvas.icon(
                Icon::Right,
                inner.cut_right(12.0, 4.0).center(),
                12.0,
                theme::muted(),
            );
            if point.tick > 0 {
                let (label, style) = (
                    self.label(summary, point.round, point.tick),
                    Style::display(15.0),
                );
                ui.canvas.text(
                    inner.cut_right(style.width(&label) + 2.0, 8.0),
                    &label,
                    style.muted(),
                );
            }
            let (text, style) = (findings::sentence(&point.finding, goal), Style::body(17.0));
            let needed = style.wrap(&text, inner.w).len() as f32 * style.line_height();
            ui.canvas
                .fitted_paragraph(inner.centred(inner.w, needed + 1.0), &text, style);
        }
        chosen
    }

    /// It takes its room from the bottom of `area`.
    fn moment_buttons(&self, ui: &mut Ui, area: &mut Rect, summary: &Summary<'_>) -> Option<Place> {
        summary.moments.first()?;
        let places = area.cut_bottom(ui.target(42.0), GAP).columns::<3>(6.0);
        let controls = [
            ("moment 1", KeyCode::Key1),
            ("moment 2", KeyCode::Key2),
            ("moment 3", KeyCode::Key3),
        ];
        let mut chosen = None;
        for (((id, key), place), &(round, moment)) in
            controls.into_iter().zip(places).zip(&summary.moments)
        {
            let name = if place.w > 200.0 {
                commentary::title(moment)
            } else {
                sign(moment).map_or("", |it| it.0)
            };
            let label = format!("{}  {name}", self.label(summary, round, moment.tick));
            if ui.button(id, place, &label) || ui.pressed(key) {
                chosen = Some((summary.rounds.indexes[round], moment.tick));
            }
        }
        chosen
    }

    fn picture(&self, ui: &mut Ui, area: Rect, summary: &Summary<'_>) -> Option<Place> {
        let mut inner = ui
            .panel(Rect {
                h: area.h.min(area.w * 0.75),
                ..area
            })
            .inset(0.0, -6.0);
        let rounds = &summary.rounds.reviews;
        let (review, seat) = rounds[0];
        let figures = review.figures(seat);
        let has_chances =
            |&(review, seat): &(&Review, usize)| review.of(seat).any(|it| it.chance.is_some());
        let title = match review.goal() {
            Goal::Sprint => tr("graph_splits"),
            Goal::Dig if !figures.dug.is_empty() => tr("graph_rows"),
            _ if rounds.iter().any(has_chances) => tr("graph_chance"),
            _ => tr("graph_stack"),
        };
        let heading = inner.cut_top(22.0, 4.0);
        ui.canvas.text(heading, title, Style::display(16.0).muted());
        if let Some(accuracy) = set_accuracy(rounds) {
            let text = tr_with("review_accuracy", &[("accuracy", &accuracy.round())]);
            ui.canvas.text(
                heading,
                &text,
                Style::display(18.0).color(theme::accent()).right(),
            );
        }
        match review.goal() {
            Goal::Sprint => {
                let foot = inner.cut_bottom(56.0, 4.0);
                graphs::splits(&mut ui.canvas, foot, figures, self.best.as_ref());
                graphs::piece_times(&mut ui.canvas, inner, review, seat);
                ui.clicked_across(inner)
                    .map(|share| (self.round, (share * figures.ticks as f32) as Tick))
            }
            Goal::Dig if !figures.dug.is_empty() => {
                graphs::rows(&mut ui.canvas, inner, figures);
                let row = ui.clicked_across(inner)? * figures.dug.len() as f32;
                Some((self.round, figures.dug.get(row as usize)?.1))
            }
            _ if !rounds.iter().any(has_chances) => {
                self.player.chart.draw(
                    &mut ui.canvas,
                    inner,
                    self.seat,
                    |_| theme::accent(),
                    self.review(),
                );
                Some((
                    self.round,
                    (ui.clicked_across(inner)? * self.player.ticks() as f32) as Tick,
                ))
            }
            _ => {
                let mut chosen = None;
                for (round, (lane, &(review, seat))) in graphs::lanes(inner, rounds)
                    .into_iter()
                    .zip(rounds)
                    .enumerate()
                {
                    graphs::chance(&mut ui.canvas, lane, review, seat);
                    let tick = ui
                        .clicked_across(lane)
                        .map(|share| share * review.figures(seat).ticks as f32);
                    chosen =
                        chosen.or(tick.map(|tick| (summary.rounds.indexes[round], tick as Tick)));
                }
                chosen
            }
        }
    }
}
