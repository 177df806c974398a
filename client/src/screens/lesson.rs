//! The lesson on the screen.

use std::time::Duration;

use macroquad::math::Rect;

use super::ladder::Ladder;
use super::player_input::PlayerInput;
use super::{Next, Screen, keys};
use crate::input::Control;
use crate::messages::tr;
use crate::paint::{Cut, Icon, Style, theme};
use crate::play::lesson::{Attempt, Step, steps};
use crate::screens::shell::Shell;
use crate::ui::{GAP, Intent, ROW, Ui};
use crate::view::MatchView;

/// After a verdict, the hard drop that goes on is not heard for this long.
const LOOK: Duration = Duration::from_millis(600);

pub(super) struct LessonScreen {
    steps: [Step; 5],
    /// Past the last step, the lesson is over.
    number: usize,
    attempt: Attempt,
    input: PlayerInput,
    view: MatchView,
    judged_at: Option<Duration>,
}

impl LessonScreen {
    pub(super) fn new(shell: &Shell) -> Self {
        let steps = steps();
        let attempt = Attempt::at(&steps[0], &shell.profile.settings.name);
        Self {
            steps,
            number: 0,
            attempt,
            input: PlayerInput::default(),
            view: MatchView::default(),
            judged_at: None,
        }
    }

    fn go_to(&mut self, shell: &Shell, number: usize) {
        self.number = number;
        if let Some(step) = self.steps.get(number) {
            self.attempt = Attempt::at(step, &shell.profile.settings.name);
            self.view = MatchView::default();
            self.judged_at = None;
        }
    }

    /// Returns whether the player asks to go on.
    fn banner(&self, shell: &Shell, ui: &mut Ui, rect: Rect) -> bool {
        let Step {
            words: [title, task, moral],
            controls,
            ..
        } = &self.steps[self.number];
        let bindings = &shell.profile.settings.keys;
        let (text, color, button) = match self.attempt.verdict {
            None => (*task, theme::TEXT, tr("lesson_skip")),
            Some(true) => (*moral, theme::accent(), tr("lesson_next")),
            Some(false) => (tr("lesson_missed"), theme::AMBER, tr("again")),
        };
        let mut inner = ui.panel(rect).inset(6.0, -6.0);
        let mut heading = inner.cut_top(30.0, 2.0);
        let place = heading.cut_right(if ui.by_touch { 110.0 } else { 170.0 }, GAP);
        let place = place.inset(0.0, (place.h - ui.target(42.0)) / 2.0);
        let place = Rect {
            y: place.y.max(0.0),
            ..place
        };
        ui.mark("go on", place);
        ui.canvas.text(
            heading,
            &format!("{} / {}   {title}", self.number + 1, self.steps.len()),
            Style::display(22.0).color(color),
        );
        if !ui.by_touch {
            let named = |&control| {
                format!(
                    "{}: {}",
                    keys::label(control),
                    keys::listed(bindings, keys::set_in_use(ui), control)
                )
            };
            let line = match self.attempt.verdict {
                None => Vec::from_iter(controls.iter().map(named)).join("      "),
                Some(_) => keys::with_key(ui, button, bindings, Control::HardDrop),
            };
            ui.canvas.text(
                inner.cut_bottom(24.0, 2.0),
                &line,
                Style::display(17.0).color(theme::AMBER),
            );
        }
        ui.canvas.fitted_paragraph(inner, text, Style::body(17.0));
        let is_ready = self.judged_at.is_some_and(|at| ui.now > at + LOOK);
        let by_key = ui.commanded(bindings, Control::HardDrop)
            || ui.pressed(macroquad::input::KeyCode::Enter);
        ui.link(place, button) || (is_ready && by_key)
    }

    fn farewell(shell: &mut Shell, ui: &mut Ui) -> Next {
        let mut rows = ui.dialog(
            (tr("lesson_over"), theme::accent()),
            tr("lesson_over_detail"),
            2,
        );
        if ui.button("cpu", rows.cut_top(ui.target(ROW), GAP), tr("menu_cpu")) {
            return Next::Replace(Box::new(Ladder::new(shell)));
        }
        Next::back_if(ui.button("leave", rows, tr("back")) || ui.take(Intent::Back))
    }
}

impl Screen for LessonScreen {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if !self.is_playing() {
            return Self::farewell(shell, ui);
        }
        let settings = &shell.profile.settings;
        self.input.listen(
            ui,
            settings,
            settings.handling,
            self.attempt.local.own_seat().map(|seat| (seat, 1)),
        );
        self.attempt
            .play(ui.span.clone(), &mut self.input.controls, &mut |event| {
                self.view.observe(ui.now, event)
            });
        self.input.sound(ui, self.attempt.local.own_seat());
        self.judged_at = self.judged_at.or(self.attempt.verdict.map(|_| ui.now));

        let all = ui.canvas.bounds().inset(6.0, 6.0);
        let mut area = self.input.room_for_boards(ui, settings, all);
        let height = if ui.canvas.is_short() { 100.0 } else { 132.0 };
        area.cut_top(height, 0.0);
        let banner = Rect::new(ROW, all.y, all.right() - ROW, height);
        let goes_on = self.banner(
            shell,
            ui,
            if all.w > 1000.0 {
                Rect { h: height, ..all }.centred(860.0, height)
            } else {
                banner
            },
        );
        self.view.draw(ui, area, &self.attempt.scene());
        self.input.draw(ui, settings, false);
        if goes_on {
            self.go_to(
                shell,
                self.number + usize::from(self.attempt.verdict != Some(false)),
            );
        }
        Next::back_if(
            ui.corner_button(ui.corner(), Icon::Left) || ui.pauses(&shell.profile.settings.keys),
        )
    }

    fn is_playing(&self) -> bool {
        self.number < self.steps.len()
    }
}
