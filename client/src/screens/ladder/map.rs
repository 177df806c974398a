//! Choosing an opponent on the journey's map, and the card that describes the one chosen.

use counterstack_bot::Opponent;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::Ladder;
use crate::messages::{about, tr, tr_with};
use crate::paint::{Cut, Icon, Style, theme};
use crate::profile::records::RecordEntry;
use crate::screens::shell::Shell;
use crate::ui::{Intent, Ui, cycle};
use crate::view::faces::{Face, Mood};
use crate::view::journey::{self, Journey, STOPS, Stop};
use crate::view::versus;

/// The side of a face that is not on the path.
const CAMPER: f32 = 56.0;

/// Where a rating lies among the rungs, from 0 at the first.
fn place_of(rating: f64, rungs: &[Opponent]) -> f32 {
    let passed = |pair: &[Opponent]| {
        let [from, to] = [0, 1].map(|at| pair[at].rating().unwrap_or_default());
        ((rating - from) / (to - from)).clamp(0.0, 1.0) as f32
    };
    rungs.windows(2).map(passed).sum()
}

impl Ladder {
    pub(super) fn select(&mut self, index: usize) {
        self.pace.take_if(|_| index != self.selected);
        self.selected = index;
    }

    fn step(&mut self, step: i32) {
        self.select(cycle(self.selected, step, self.roster.len()));
    }

    /// Returns whether the opponent that was already selected was chosen again.
    pub(super) fn map(&mut self, ui: &mut Ui, rect: Rect) -> bool {
        let is_chosen = ui.tile("opponent", rect);
        if ui.focus() == Some("opponent") {
            self.steer(ui);
        }
        let journey = Journey::within(rect.inset(6.0, 6.0));
        let stop = |rung: usize| Stop {
            mood: if rung == self.selected {
                Mood::Pleased
            } else {
                Mood::Calm
            },
            is_beaten: self.honours[rung].stars > 0,
            stars: Some(self.honours[rung].stars),
        };
        journey.draw(&mut ui.canvas, stop, Some(self.selected), ui.now);
        let place = match &self.ratings[..] {
            [_, .., now] => place_of(now.value, &self.roster[..STOPS]),
            _ => 0.0,
        };
        journey.trail(&mut ui.canvas, place, tr("ladder_you"));
        if let Some(rung) = self.roster.iter().position(|it| *it == self.suggestion) {
            journey.tag(&mut ui.canvas, rung, tr("ladder_suggested"));
        }
        let camp = journey
            .sky()
            .map(|sky| self.camp(ui, sky.inset(14.0, 10.0)));

        let Some((_, point)) = ui.drag().filter(|_| is_chosen) else {
            return is_chosen;
        };
        let camper = camp.iter().flatten().find(|(_, spot)| spot.contains(point));
        let pointed = camper.map(|&(index, _)| index).or(journey.rung_at(point));
        let is_again = pointed == Some(self.selected);
        self.select(pointed.unwrap_or(self.selected));
        is_again
    }

    fn steer(&mut self, ui: &mut Ui) {
        if ui.take(Intent::Left) {
            self.step(-1);
        } else if ui.take(Intent::Right) {
            self.step(1);
        } else if ui.pressed(KeyCode::Home) {
            self.select(0);
        } else if ui.pressed(KeyCode::End) {
            self.select(self.roster.len() - 1);
        }
    }

    /// The stars so far, and those who are not on the path. Returns where each of them is.
    fn camp(&self, ui: &mut Ui, mut rect: Rect) -> Vec<(usize, Rect)> {
        let canvas = &mut ui.canvas;
        canvas.icon(
            Icon::Star,
            rect.cut_left(26.0, 6.0).center(),
            26.0,
            theme::AMBER,
        );
        let stars: usize = self.honours.iter().map(|it| it.stars).sum();
        let total = format!("{stars}/{}", 3 * STOPS);
        canvas.text(rect.cut_left(76.0, 10.0), &total, Style::display(22.0));
        let room = (rect.w / (CAMPER + 8.0)) as usize;
        let first = (self.selected + 1).saturating_sub(room).max(STOPS);
        let place = |index: usize| {
            let spot = rect.cut_left(CAMPER, 8.0);
            if index == self.selected {
                canvas.dot(spot.center(), CAMPER * 0.58, theme::accent());
            }
            canvas.dot(spot.center(), CAMPER * 0.52, theme::panel());
            Face::of(&self.roster[index]).draw(canvas, spot.inset(4.0, 4.0), Mood::Calm);
            (index, spot)
        };
        (first..self.roster.len()).take(room).map(place).collect()
    }

    pub(super) fn card(&mut self, shell: &mut Shell, ui: &mut Ui, rect: Rect) {
        let mut inner = ui.panel(rect).inset(-4.0, -6.0);
        let portrait = inner.cut_left(inner.h.min(inner.w * 0.2), 12.0);
        let mut heading = inner.cut_top(32.0, 0.0);
        // They reach everyone, also where the map has no room for those off the path.
        for (id, arrow, step) in [("next opponent", "→", 1), ("last opponent", "←", -1)] {
            let size = ui.target(36.0);
            let place = heading.cut_right(size, 0.0).inset(0.0, 16.0 - size / 2.0);
            ui.mark(id, place);
            if ui.link(place, arrow) {
                self.step(step);
            }
        }
        let opponent = &self.roster[self.selected];
        let face = Face::of(opponent);
        face.live(&mut ui.canvas, portrait, Mood::Calm, ui.now);
        let style = Style::display(27.0).color(theme::rival());
        ui.canvas.text(heading, opponent.name(), style);

        let [wins, losses] = shell.profile.records().score_against(opponent.name());
        let rating = opponent.rating();
        let facts = [
            rating.map(|rating| tr_with("ladder_rating", &[("rating", &rating)])),
            opponent
                .rank()
                .map(|rank| tr_with("ladder_rank", &[("rank", &rank)])),
            (wins + losses > 0)
                .then(|| tr_with("ladder_record", &[("wins", &wins), ("losses", &losses)])),
        ];
        let facts = Vec::from_iter(facts.into_iter().flatten()).join("  ·  ");
        ui.canvas
            .text(inner.cut_top(20.0, 2.0), &facts, Style::body(14.0).muted());

        if let Some(honours) = self.honours.get(self.selected) {
            if self.crest == Some(self.selected) {
                versus::crest(&mut ui.canvas, inner.cut_right(56.0, 4.0), &face);
            } else if honours.has_crest {
                let place = inner.cut_right(72.0, 4.0);
                let is_chosen = ui.tile("crest", place);
                let style = Style::display(14.0).centre();
                ui.canvas
                    .fitted_paragraph(place.centred(60.0, 40.0), tr("ladder_wear"), style);
                if is_chosen {
                    shell
                        .profile
                        .record(RecordEntry::Crest(opponent.name().to_owned()));
                    self.crest = Some(self.selected);
                    ui.change_screen(Some("opponent"));
                }
            }
            let mut row = inner.cut_bottom(20.0, 0.0);
            journey::stars(
                &mut ui.canvas,
                row.cut_left(54.0, 8.0).inset(0.0, 1.0),
                honours.stars,
            );
            let goal = match honours.stars {
                0 => tr("ladder_first_star"),
                1 => tr("ladder_second_star"),
                2 => tr("ladder_third_star"),
                _ => "",
            };
            ui.canvas
                .text(row, goal, Style::body(14.0).color(theme::AMBER));
        }
        ui.canvas
            .fitted_paragraph(inner, about(opponent), Style::body(15.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_stands_between_the_rungs_on_either_side_of_it() {
        let places = [100.0, 600.0, 1290.0, 9000.0].map(|it| place_of(it, &Opponent::all()));
        assert_eq!(places, [0.0, 0.5, 2.0, 11.0]);
    }
}
