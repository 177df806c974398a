//! The played line beside the better one, and trying a move.

use std::time::Duration;

use counterstack_bot::review::{Goal, Judgement, Kind};
use counterstack_shared::formats::fumen;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::play::study::Study;
use crate::screens::comparison::Comparison;
use crate::screens::player_input::PlayerInput;
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::ui::{Intent, Ui};
use crate::view::{MatchView, Scene, commentary, sign};

/// The key or the finger that dropped a tried piece presses no button for this long.
const LOOK: Duration = Duration::from_millis(400);

pub(super) struct StudyScreen {
    study: Study,
    goal: Goal,
    input: PlayerInput,
    view: MatchView,
    comparison: Comparison,
    played_at: Duration,
}

/// What a move is called, and what it costs if it is marked.
pub(super) fn heading(canvas: &mut Canvas, mut rect: Rect, judgement: &Judgement, goal: Goal) {
    let color = sign(judgement).map_or(theme::accent(), |it| it.1);
    let style = Style::display(20.0).color(if color == theme::muted() {
        theme::TEXT
    } else {
        color
    });
    let title = commentary::title(judgement);
    canvas.text(rect.cut_left(style.width(title) + 2.0, 8.0), title, style);
    if judgement.mark.is_some() {
        let cost = tr_with(
            "review_costs",
            &[("cost", &commentary::cost(judgement, goal))],
        );
        canvas.text(rect, &cost, Style::body(13.0).muted().right());
    }
}

impl StudyScreen {
    pub(super) fn new(study: Study, goal: Goal) -> Self {
        Self {
            study,
            goal,
            input: PlayerInput::default(),
            view: MatchView::of_a_position(),
            comparison: Comparison::new(),
            played_at: Duration::ZERO,
        }
    }

    fn attempt(&mut self, shell: &Shell, ui: &mut Ui) {
        let settings = &shell.profile.settings;
        let Some(game) = self.study.in_play() else {
            return;
        };
        self.input.sound(ui, game.seats().first());
        let mut area = self
            .input
            .room_for_boards(ui, settings, ui.canvas.bounds().inset(6.0, 6.0));
        let line = area.cut_top(40.0, 4.0).inset(ui.corner().w, 0.0);
        ui.canvas
            .text(line, tr("study_place"), Style::body(18.0).centre());
        self.view.draw(ui, area, &Scene::of(game, Some(0)));
        self.input.draw(ui, settings, false);
        self.comparison.stop();
        if ui.corner_button(ui.corner(), Icon::Left) || ui.pauses(&settings.keys) {
            self.study.show_played();
        }
    }

    fn boards(&mut self, ui: &mut Ui, area: Rect) {
        let is_trying = self.study.is_trying();
        let own = if is_trying {
            tr("study_tried")
        } else {
            tr("study_played")
        };
        let other = match self.study.judgement().map(|it| it.kind) {
            Some(Kind::Great) => (tr("study_natural"), theme::AMBER),
            Some(Kind::Misdrop) => (tr("study_meant"), theme::accent()),
            _ => (tr("study_better"), theme::accent()),
        };
        let names = [(own, theme::TEXT), other];
        self.comparison.draw(ui, area, self.study.lines(), names);
    }

    fn words(&self, ui: &mut Ui, rect: Rect) {
        let mut inner = ui.panel(rect).inset(0.0, -5.0);
        let Some(judgement) = self.study.judgement() else {
            return ui.canvas.text(
                inner,
                tr("review_running"),
                Style::body(16.0).muted().centre(),
            );
        };
        heading(
            &mut ui.canvas,
            inner.cut_top(24.0, 2.0),
            judgement,
            self.goal,
        );
        let mut text = commentary::explanation(judgement, None);
        if text.is_empty() {
            text = tr("review_sound").to_owned();
        } else if judgement.mark.is_none() && !judgement.better.is_empty() {
            text = tr_with("review_slight", &[("faults", &text)]);
        }
        ui.canvas.fitted_paragraph(inner, &text, Style::body(15.0));
    }

    /// `stepping` is for going through the lines, and `row` for the rest.
    fn buttons(&mut self, shell: &mut Shell, ui: &mut Ui, [stepping, row]: [Rect; 2]) {
        self.comparison.steer(ui, stepping, self.study.lines());
        let [attempt, other] = row.columns(6.0);
        if ui.button("try", attempt, &ui.with_key(tr("study_try"), "T")) || ui.pressed(KeyCode::T) {
            self.study.try_a_move();
        }
        if self.study.is_trying() {
            if ui.button("other", other, tr("study_back_to_played")) {
                self.study.show_played();
                self.comparison.stop();
            }
        } else if (ui.button("other", other, &ui.with_key(tr("viewer_fumen"), "F"))
            || ui.pressed(KeyCode::F))
            && let Some((game, _)) = self.comparison.at(&self.study.lines()[0])
        {
            crate::platform::copy(&fumen::encode(&[fumen::Page::of_seat(&game.seats()[0])]));
            shell.inform(tr("viewer_copied"));
        }
    }
}

impl Screen for StudyScreen {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let settings = &shell.profile.settings;
        let seat = self.study.in_play().map(|game| (&game.seats()[0], 1));
        self.input.listen(ui, settings, settings.handling, seat);
        if self.is_playing() {
            self.played_at = ui.now;
        }
        self.study.play(ui.span.clone(), &mut self.input.controls);
        if self.is_playing() {
            self.attempt(shell, ui);
            return Next::Stay;
        }

        ui.prefer_focus("try");
        let (area, words, controls) = Comparison::layout(ui);
        let is_deaf = ui.now < self.played_at + LOOK;
        ui.beneath(is_deaf, |ui| self.buttons(shell, ui, controls));
        self.words(ui, words);
        self.boards(ui, area);
        Next::back_if(ui.corner_button(ui.corner(), Icon::Left) || ui.take(Intent::Back))
    }

    fn is_playing(&self) -> bool {
        self.study.in_play().is_some()
    }
}
