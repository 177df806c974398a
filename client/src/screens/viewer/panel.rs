//! What is beside the viewer's boards: whose moves, the list of them, and the review's words.

use counterstack_bot::review::Mark;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::study::{StudyScreen, heading};
use super::{RetryDialog, Scope, Viewer};
use crate::messages::{clock, sentence, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::play::study::Study;
use crate::screens::Next;
use crate::screens::shell::Shell;
use crate::ui::{Ui, cycle};
use crate::view::{commentary, sign, symbol};

const LINE: f32 = 38.0;

impl Viewer {
    pub(super) fn step_round(&mut self, shell: &mut Shell, step: i32) {
        if let rounds @ 2.. = self.recording.rounds().len() {
            self.turn_to(shell, cycle(self.round, step, rounds));
        }
    }

    pub(super) fn step_seat(&mut self, step: i32) {
        let seats = self.player.game().seats().len();
        self.seat = cycle(self.seat, step, seats);
        self.listed = None;
    }

    /// It takes its room from the top of `side`.
    pub(super) fn round_and_player(
        &mut self,
        shell: &mut Shell,
        ui: &mut Ui,
        side: &mut Rect,
        scope: Scope,
    ) {
        let line = ui.target(LINE);
        let rounds = self.recording.rounds().len();
        let mut player = side.cut_top(line, 6.0);
        if rounds > 1 && scope == Scope::Round {
            let place = match ui.by_touch || player.w > 500.0 {
                true => player.cut_left(player.w * 0.55, 6.0),
                false => std::mem::replace(&mut player, side.cut_top(line, 6.0)),
            };
            let number = self.recording.numbers().nth(self.round).unwrap_or_default();
            let played = rounds + self.recording.left_out().len();
            let round = tr_with("viewer_round", &[("round", &number), ("rounds", &played)]);
            ui.stepper("round", place, "", &round)
                .into_iter()
                .for_each(|step| self.step_round(shell, step));
        }
        let name = self.name().clone();
        ui.stepper("player", player, "", name.as_str())
            .into_iter()
            .for_each(|step| self.step_seat(step));
    }

    /// The round, the player, and what the review makes of them. It takes its room from the top of `side`.
    pub(super) fn choosers(&mut self, shell: &mut Shell, ui: &mut Ui, side: &mut Rect) {
        self.round_and_player(shell, ui, side, Scope::Round);
        let Some((review, accuracy)) = self
            .review()
            .and_then(|review| Some((review, review.accuracy(self.seat)?)))
        else {
            return;
        };
        let mut line = side.cut_top(34.0, 4.0).inset(4.0, 0.0);
        for mark in [Mark::Blunder, Mark::Mistake, Mark::Inaccuracy] {
            let count = review.count(self.seat, mark);
            let (text, color) = symbol(mark);
            ui.canvas.text(
                line.cut_right(54.0, 0.0),
                &format!("{count} {text}"),
                Style::display(16.0).color(color).right(),
            );
        }
        ui.canvas.text(
            line,
            &tr_with("review_accuracy", &[("accuracy", &accuracy.round())]),
            Style::display(22.0).color(theme::accent()),
        );

        let moments = review.moments(Some(self.seat));
        let places = side
            .cut_top(
                if moments.is_empty() {
                    0.0
                } else {
                    ui.target(LINE)
                },
                6.0,
            )
            .columns::<3>(6.0);
        let mut chosen = None;
        for ((id, place), moment) in ["moment 1", "moment 2", "moment 3"]
            .into_iter()
            .zip(places)
            .zip(moments)
        {
            let label = format!(
                "{} {}",
                clock(moment.tick),
                moment.mark.map_or("", |mark| symbol(mark).0)
            );
            chosen = chosen.or(ui.button(id, place, &label).then_some(moment.piece));
        }
        chosen.into_iter().for_each(|piece| self.go_to_piece(piece));
    }

    pub(super) fn list_moves(&mut self, ui: &mut Ui, rect: Rect) {
        let current = self.piece();
        let steps = self.player.playback.steps(self.seat);
        if self.listed.replace(current) != Some(current) {
            self.moves.centre_on(current);
        }
        let review = self.reviews.as_ref().and_then(|it| it.round(self.round));
        let chosen = ui.list(
            "moves",
            rect,
            &mut self.moves,
            (steps.len(), 26.0),
            |canvas, row, piece| {
                let mut row = row.inset(-8.0, 0.0);
                let lock = &steps[piece].lock;
                if piece == current {
                    canvas.rounded(row.inset(-8.0, 0.0), 10.0, theme::accent().with_alpha(0.22));
                }
                canvas.text(
                    row.cut_left(32.0, 8.0),
                    &(piece + 1).to_string(),
                    Style::display(13.0).muted().right(),
                );
                let letter = Style::display(17.0)
                    .color(canvas.look.of_piece(lock.placement.piece))
                    .centre();
                canvas.text(
                    row.cut_left(14.0, 8.0),
                    &lock.placement.piece.letter().to_string(),
                    letter,
                );
                let judgement = review.and_then(|review| review.get(self.seat, piece));
                if let Some((text, color)) = judgement.and_then(sign) {
                    canvas.text(
                        row.cut_right(20.0, 4.0),
                        text,
                        Style::display(16.0).color(color).right(),
                    );
                }
                if let lines @ 1.. = lock.attack.lines() {
                    canvas.text(
                        row.cut_right(28.0, 4.0),
                        &format!("+{lines}"),
                        Style::display(15.0).color(theme::accent()).right(),
                    );
                }
                let ink = if lock.clear.lines > 0 {
                    theme::TEXT
                } else {
                    theme::muted()
                };
                let text = match judgement.and_then(|it| it.opener.clone()) {
                    Some(opener) if lock.clear.lines == 0 => opener,
                    _ => sentence(&commentary::placement(lock)),
                };
                canvas.text(row, &text, Style::body(14.0).color(ink));
            },
        );
        if let Some(piece) = chosen {
            self.go_to_piece(piece);
            self.listed = Some(self.piece());
        }
    }

    /// What the review says of the piece in play or, without one, which keys do what.
    pub(super) fn explain(&self, ui: &mut Ui, rect: Rect) {
        let mut inner = ui.panel(rect).inset(0.0, -5.0);
        let help = |keys| {
            if ui.by_touch {
                tr("viewer_touch")
            } else {
                keys
            }
        };
        let (mut text, mut style) = (
            help(tr("viewer_keys")).to_owned(),
            Style::body(13.0).muted(),
        );
        if let Some((review, judgement)) = self.review().zip(self.judgement()) {
            let in_play = self.player.game().seats()[self.seat].falling();
            let stands_out = sign(judgement).is_some() || judgement.reasons.is_empty();
            let words = commentary::explanation(judgement, in_play.map(|it| it.placement().piece));
            (text, style) = match stands_out && !words.is_empty() {
                true => (words, Style::body(14.0)),
                false => (
                    format!("{} {}", tr("review_sound"), help(tr("review_help"))),
                    style,
                ),
            };
            if let Some(habit) = judgement.habit().filter(|_| judgement.mark.is_none()) {
                let words =
                    commentary::explanation(judgement, in_play.map(|it| it.placement().piece));
                let name = crate::view::habits::wording(habit).0;
                (text, style) = (
                    tr_with("review_habit", &[("habit", &name), ("faults", &words)]),
                    Style::body(14.0),
                );
            }
            heading(
                &mut ui.canvas,
                inner.cut_top(24.0, 2.0),
                judgement,
                review.goal(),
            );
        } else if self.review().is_some()
            && self.piece() < self.player.playback.steps(self.seat).len()
        {
            text = tr("review_unjudged").to_owned();
        }
        ui.canvas.fitted_paragraph(inner, &text, style);
    }

    pub(super) fn actions(&mut self, shell: &mut Shell, ui: &mut Ui, row: Rect) -> Next {
        let [review, middle, retry] = row.columns(6.0);
        let label = if self.reviews.is_some() {
            tr("verdict")
        } else {
            tr("review")
        };
        if ui.button("review", review, &ui.with_key(label, "V")) || ui.pressed(KeyCode::V) {
            self.verdict = Some(Scope::Round);
            ui.change_screen(None);
        }
        let mut next = Next::Stay;
        if let Some((review, judgement)) = self.review().zip(self.judgement()) {
            if ui.button("compare", middle, &ui.with_key(tr("study_short"), "C"))
                || ui.pressed(KeyCode::C)
                || ui.pressed(KeyCode::T)
            {
                match Study::of(&self.player.playback, judgement) {
                    Some(mut study) => {
                        if ui.pressed(KeyCode::T) {
                            study.try_a_move();
                        }
                        next = Next::open(StudyScreen::new(study, review.goal()));
                    }
                    None => shell.inform(tr("study_impossible")),
                }
                self.player.paused = true;
            }
        } else if ui.button("fumen", middle, &ui.with_key(tr("viewer_fumen_short"), "F")) {
            self.copy_fumen(shell);
        }
        if ui.button("retry", retry, &ui.with_key(tr("retry_short"), "R")) || ui.pressed(KeyCode::R)
        {
            self.stop_for_retry();
            self.retry = Some(RetryDialog::new(shell, self.player.game(), self.seat));
            ui.change_screen(None);
        }
        next
    }
}
