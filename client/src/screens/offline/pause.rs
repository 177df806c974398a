//! The pause menu, and the ways out of a game that is not over.

use std::time::Duration;

use super::{Offline, Phase, QUICK_COUNTDOWN};
use crate::input::Control;
use crate::messages::{tr, tr_with};
use crate::offline::Mode;
use crate::offline::suspended::{Kind, Suspended};
use crate::paint::{Cut, theme};
use crate::screens::editor::Editor;
use crate::screens::rules::Sheet;
use crate::screens::{Next, keys};
use crate::shell::Shell;
use crate::ui::{GAP, ROW, Ui};

impl Offline {
    pub(super) fn pause_menu(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let can_resume =
            self.bout.has_begun() && !self.is_out() && self.bout.game().outcome().is_none();
        let has_cards = self.bout.game().setup().has_cards();
        let count =
            4 + usize::from(can_resume) + usize::from(self.is_free_play()) + usize::from(has_cards);
        let mut rows = ui.dialog((tr("paused"), theme::TEXT), "", count);
        let mut button =
            |ui: &mut Ui, id, label: &str| ui.button(id, rows.cut_top(ROW, GAP), label);

        if button(ui, "resume", tr("resume")) || ui.pauses(&shell.settings.keys) {
            self.count_down(QUICK_COUNTDOWN);
        }
        let is_a_loss = can_resume && matches!(self.bout.mode(), Mode::Versus { .. });
        let restart = keys::with_key(
            ui,
            if is_a_loss { tr("give_up_and_restart") } else { tr("control_restart") },
            &shell.settings.keys,
            Control::Restart,
        );
        if button(ui, "restart", &restart) || ui.commanded(&shell.settings.keys, Control::Restart) {
            self.restart(shell);
        }
        if has_cards && button(ui, "cards", tr("cards_in_play")) {
            return Next::open(Sheet::of_match(self.bout.game().setup(), &[]));
        }
        if self.is_free_play() && button(ui, "edit", tr("edit_position")) {
            self.drop_game(shell);
            shell.position = Some(self.bout.game().clone());
            return if self.over_editor {
                Next::Back
            } else {
                Next::Replace(Box::new(Editor::new(shell)))
            };
        }
        if button(ui, "settings", tr("settings")) {
            return Next::open(crate::screens::settings::SettingsForm::new(shell));
        }
        if is_a_loss {
            if button(ui, "quit", tr("give_up")) {
                self.bout.give_up();
                self.phase = Phase::Running;
            }
        } else if button(ui, "quit", tr("menu_quit")) {
            self.quit(shell);
            return Next::Back;
        }
        Next::back_if(can_resume && button(ui, "leave", tr("leave_for_now")))
    }

    /// A match keeps its replay as far as it went. Practice leaves nothing.
    fn quit(&mut self, shell: &mut Shell) {
        if self.bout.mode().is_a_set() && self.bout.has_begun() {
            self.bout.settle();
            self.end(shell, Duration::ZERO);
        }
        self.drop_game(shell);
    }

    /// Saves the game for the menu to offer. It replaces the offer of earlier practice, but a match
    /// against a CPU has a result to come, so that is offered again afterwards.
    pub(super) fn suspend(&mut self, shell: &mut Shell) {
        match self.recorder.finish(self.bout.timeline()).1 {
            Ok(path) => shell.edit_notes(|notes| {
                for note in notes.replays.values_mut() {
                    note.suspended.take_if(|earlier| !matches!(earlier.kind, Kind::Versus));
                }
                notes.of(&path).suspended = Some(Suspended::of(&self.bout));
            }),
            Err(error) => shell.complain(&tr_with("replay_not_saved", &[("error", &error)])),
        }
    }
}
