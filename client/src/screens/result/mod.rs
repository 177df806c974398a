//! The result of a match, local or online.

mod table;

use std::time::Duration;

use counterstack_shared::formats::replay::{Playback, Summary};

use macroquad::color::Color;
use macroquad::input::KeyCode;
use macroquad::math::{Rect, vec2};

use super::{Next, Viewer, keys};
use crate::input::{Bindings, Control, KeySet};
use crate::messages::{clock, rules_name, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::platform;
use crate::play::FinishedRound;
use crate::view::commentary;

use crate::ui::{GAP, Intent, ROW, Ui};
use crate::view::{self, Chart, color_of};

/// The boards stay up this long, which also lets a hand that is still playing stop.
const LAST_LOOK: Duration = Duration::from_millis(1400);

pub(super) enum Choice {
    Rematch,
    Watch { review: bool },
    Leave,
}

/// Where the match leaves its players.
pub(super) struct Caption {
    pub(super) score: String,
    /// A line under the facts of the match, or nothing.
    pub(super) remark: String,
    /// What the rematch button says, if there is anyone to play.
    pub(super) offer: Option<&'static str>,
    /// Whether the score is of more rounds than the figures are.
    pub(super) in_a_set: bool,
    /// Whether it was a round of a set that goes on.
    pub(super) mid_set: bool,
}

pub(super) struct ResultView {
    round: FinishedRound,
    chart: Option<Chart>,
    due_at: Duration,
    /// The opponent's last word, if it is a CPU.
    pub(super) speech: Option<view::faces::Speech>,
}

/// Who won, in words.
pub(super) fn headline(summary: &Summary) -> String {
    let names: Vec<&str> = summary.winners.iter().map(|name| name.as_str()).collect();
    match names[..] {
        _ if !summary.complete => tr("result_unfinished").to_owned(),
        [] if summary.players.len() == 1 => tr("result_topped_out").to_owned(),
        [_] if summary.players.len() == 1 => tr("result_finished").to_owned(),
        [] => tr("result_draw").to_owned(),
        _ => tr_with("result_winners", &[("names", &names.join(", "))]),
    }
}

/// The large words at the top of a result.
pub(super) fn banner(canvas: &mut Canvas, rect: Rect, title: &str, color: Color) {
    let band = rect.inset(0.0, 5.0).offset(vec2(0.0, -4.0));
    canvas.plate(band.offset(vec2(6.0, 6.0)), theme::INK.with_alpha(0.6));
    canvas.plate(band, color);
    canvas.text(
        band.inset(24.0, 0.0),
        title,
        Style::display(52.0).color(theme::INK).centre(),
    );
}

impl ResultView {
    /// For a round that has just ended.
    pub(super) fn new(round: FinishedRound, now: Duration) -> Self {
        let playback = Playback::new(round.recording.last().clone().into());
        Self {
            chart: playback.ok().as_ref().map(Chart::of),
            round,
            due_at: now + LAST_LOOK,
            speech: None,
        }
    }

    /// Whether it is time to leave the boards. Any key of the result brings that forward.
    pub(super) fn is_due(&mut self, ui: &mut Ui, keys: &Bindings) -> bool {
        // A key that also moves a piece, for anyone, is a hand that has not stopped yet.
        let sets = if self.round.own.is_some() {
            &[KeySet::Keyboard, KeySet::Gamepad]
        } else {
            &KeySet::ALL[..]
        };
        let moves = |button| {
            sets.iter()
                .filter_map(|&set| keys.bound_to(set, button))
                .any(|it| Control::BASICS.contains(&it))
        };
        if ui.now < self.due_at
            && !ui.pushes().any(|push| moves(push.button))
            && (ui.pressed(KeyCode::V)
                || ui.take(Intent::Accept)
                || ui.take(Intent::Back)
                || ui.commanded(keys, Control::Restart))
        {
            self.due_at = ui.now;
        }
        ui.now >= self.due_at
    }

    pub(super) fn watch(&self, review: bool) -> Next {
        let viewer = Viewer::of_last_round(self.round.recording.clone(), self.round.own, review);
        Next::open_or_explain(viewer, tr("cannot_open_replay"))
    }

    /// The result of a match between several players.
    pub(super) fn show(&self, ui: &mut Ui, keys: &Bindings, caption: &Caption) -> Option<Choice> {
        self.show_around(ui, keys, caption.offer, |ui, mut column| {
            self.heading(ui, &mut column, caption);
            if let Some(speech) = self.speech.as_ref().filter(|_| !self.has_wings(ui)) {
                let height = if ui.canvas.is_short() { 60.0 } else { 80.0 };
                speech.draw(&mut ui.canvas, column.cut_top(height, GAP), ui.now);
            }
            if let Some(chart) = self.chart.as_ref().filter(|_| column.h > 330.0) {
                let rect = ui.panel(column.cut_bottom(92.0, GAP)).inset(0.0, -6.0);
                ui.canvas.text(
                    Rect { h: 14.0, ..rect },
                    tr("result_chart"),
                    Style::body(12.0).muted(),
                );
                chart.draw(
                    &mut ui.canvas,
                    rect,
                    self.round.own.unwrap_or(0),
                    |seat| color_of(self.round.game.setup(), self.round.own, seat),
                    None,
                );
            }
            let table = ui.panel(column).inset(8.0, -6.0);
            match self.round.summary.players.len() {
                1 | 2 => self.compare(&mut ui.canvas, table),
                _ => self.rank(&mut ui.canvas, table),
            }
        })
    }

    /// The final boards and the buttons, round whatever `middle` draws.
    pub(super) fn show_around(
        &self,
        ui: &mut Ui,
        keys: &Bindings,
        offer: Option<&str>,
        middle: impl FnOnce(&mut Ui, Rect),
    ) -> Option<Choice> {
        platform::ask_for_lasting_storage();
        let all = ui
            .canvas
            .bounds()
            .inset(16.0, if ui.canvas.is_short() { 6.0 } else { 20.0 });
        let players = self.round.summary.players.len();
        let mut column = all.centred(if players <= 2 { 520.0 } else { 640.0 }, 680.0);
        if self.has_wings(ui) {
            // In a short window the buttons run under both boards.
            let mut wing = column;
            wing.h -= if ui.canvas.is_short() {
                ui.target(ROW) + GAP
            } else {
                0.0
            };
            if let Some(speech) = &self.speech {
                let x = column.right() + 16.0;
                let place = Rect::new(x, wing.bottom() - 96.0, (all.right() - x).min(440.0), 96.0);
                speech.draw(&mut ui.canvas, place, ui.now);
            }
            let side = Rect {
                w: (column.x - all.x - 24.0).min(290.0),
                h: wing.h - 104.0,
                ..column
            };
            let lefts = [column.x - 24.0 - side.w, column.right() + 24.0];
            for (seat, x) in self.left_and_right().into_iter().zip(lefts).take(players) {
                view::draw_board(
                    &mut ui.canvas,
                    Rect { x, ..side },
                    &self.round.game,
                    self.round.own,
                    seat,
                );
            }
        }
        let mut foot = column.cut_bottom(ui.target(ROW), GAP);
        let main = offer.map(|_| match ui.canvas.is_short() {
            true => {
                foot = Rect {
                    y: foot.y,
                    h: foot.h,
                    ..all.centred(900.0, all.h)
                };
                foot.cut_right(foot.w * 0.42, GAP)
            }
            false => column.cut_bottom(ui.target(56.0), 14.0),
        });
        let [review, watch, leave] = foot.columns(GAP);
        ui.prefer_focus(if offer.is_some() { "rematch" } else { "leave" });
        let rematch = offer.zip(main).is_some_and(|(offer, place)| {
            let label = keys::with_key(ui, offer, keys, Control::Restart);
            ui.button("rematch", place, &label) || ui.commanded(keys, Control::Restart)
        });
        middle(ui, column);
        let review =
            ui.button("review", review, &ui.with_key(tr("review"), "V")) || ui.pressed(KeyCode::V);
        let watch = ui.button("watch", watch, tr("watch_replay"));
        let leave = ui.button("leave", leave, tr("back")) || ui.take(Intent::Back);
        [
            (rematch, Choice::Rematch),
            (watch || review, Choice::Watch { review }),
            (leave, Choice::Leave),
        ]
        .into_iter()
        .find_map(|(asked, choice)| asked.then_some(choice))
    }

    /// Whether the final boards stand on either side.
    fn has_wings(&self, ui: &Ui) -> bool {
        self.round.summary.players.len() <= 2 && ui.canvas.bounds().w >= 1120.0
    }

    fn heading(&self, ui: &mut Ui, column: &mut Rect, caption: &Caption) {
        let (title, color) = self.title(caption);
        banner(&mut ui.canvas, column.cut_top(76.0, 0.0), &title, color);
        let score = &caption.score;
        ui.canvas.text(
            column.cut_top(34.0, 0.0),
            score,
            Style::display(26.0).centre(),
        );
        let saved = if self.round.is_saved {
            tr("result_saved")
        } else {
            tr("result_not_saved")
        };
        let length = clock(self.round.summary.ticks);
        let length = if caption.in_a_set {
            tr_with("result_this_round", &[("length", &length)])
        } else {
            length
        };
        let facts = [
            self.cause(),
            Some(length),
            Some(rules_name(&self.round.summary.rules).to_owned()),
            Some(saved.to_owned()),
        ];
        let facts = facts
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("  ·  ");
        ui.canvas.text(
            column.cut_top(26.0, 0.0),
            &facts,
            Style::body(14.0).muted().centre(),
        );
        let remark = column.cut_top(if caption.remark.is_empty() { 0.0 } else { 28.0 }, GAP);
        ui.canvas.text(
            remark,
            &caption.remark,
            Style::display(18.0).color(theme::AMBER).centre(),
        );
    }

    fn title(&self, caption: &Caption) -> (String, Color) {
        let (won, lost) = match (caption.mid_set, caption.in_a_set) {
            (true, _) => (tr("result_round_won"), tr("result_round_lost")),
            (false, true) => (tr("result_set_won"), tr("result_set_lost")),
            (false, false) => (tr("result_victory"), tr("result_defeat")),
        };
        let winners = self
            .round
            .game
            .outcome()
            .map_or(&[][..], |outcome| &outcome.winners);
        // A player who is out has lost, whoever would have won among the rest.
        match self
            .round
            .own
            .filter(|_| !winners.is_empty() || self.round.game.outcome().is_none())
        {
            Some(own) if winners.contains(&own) => (won.to_owned(), theme::accent()),
            Some(_) => (lost.to_owned(), theme::CORAL),
            None => (headline(&self.round.summary), theme::AMBER),
        }
    }

    /// What ended a game of one or two. With more, the table says.
    fn cause(&self) -> Option<String> {
        let out = self
            .round
            .summary
            .players
            .iter()
            .filter(|_| self.round.summary.players.len() <= 2);
        let causes = Vec::from_iter(out.filter_map(|player| {
            let cause = commentary::out(player.out?);
            Some(tr_with(
                "result_out",
                &[("name", &player.name), ("cause", &cause)],
            ))
        }));
        (!causes.is_empty()).then(|| causes.join("  ·  "))
    }

    fn left_and_right(&self) -> [usize; 2] {
        let left = self.round.own.unwrap_or(0);
        [left, 1 - left]
    }
}
