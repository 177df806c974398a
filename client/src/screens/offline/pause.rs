//! The pause menu.

use super::{Offline, Phase, QUICK_COUNTDOWN};
use crate::input::Control;
use crate::messages::tr;
use crate::offline::Mode;
use crate::paint::{Cut, theme};
use crate::screens::editor::Editor;
use crate::screens::{Next, keys};
use crate::shell::Shell;
use crate::ui::{GAP, Intent, ROW, Ui};

impl Offline {
    pub(super) fn pause_menu(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let is_standing = self.bout.own_seat().is_some_and(|seat| seat.exit().is_none());
        let can_give_up =
            matches!(self.bout.mode(), Mode::Versus { .. }) && is_standing && self.bout.has_begun();
        let count = 3 + usize::from(can_give_up) + usize::from(self.is_free_play());
        let mut rows = ui.dialog((tr("paused"), theme::TEXT), "", count);
        let mut button =
            |ui: &mut Ui, id, label: &str| ui.button(id, rows.cut_top(ROW, GAP), label);

        if button(ui, "resume", tr("resume")) || ui.take(Intent::Back) {
            self.count_down(QUICK_COUNTDOWN);
        }
        let restart = keys::with_key(tr("control_restart"), &shell.settings.keys, Control::Restart);
        if button(ui, "restart", &restart) || ui.commanded(&shell.settings.keys, Control::Restart) {
            self.restart(shell);
        }
        if self.is_free_play() && button(ui, "edit", tr("edit_position")) {
            self.drop_game(shell);
            return Next::Replace(Box::new(Editor::of(self.bout.game())));
        }
        if can_give_up && button(ui, "give up", tr("give_up")) {
            self.bout.give_up();
            self.phase = Phase::Running;
        }
        let can_resume = self.bout.has_begun() && self.bout.game().outcome().is_none();
        Next::back_if(button(
            ui,
            "leave",
            if can_resume { tr("leave_for_now") } else { tr("back") },
        ))
    }
}
