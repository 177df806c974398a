//! Quitting a game that others are playing in.

use super::{Next, Screen};
use crate::messages::tr;
use crate::paint::{Cut, theme};
use crate::shell::Shell;
use crate::ui::{GAP, Id, Intent, Ui};

pub(super) const STAY: Id = "do not quit";

/// `is_connected` says whether one of the server's connections is this game's own.
pub(super) fn would_cut_off(shell: &Shell, is_connected: bool) -> bool {
    shell.host.as_ref().is_some_and(|host| host.connections() > usize::from(is_connected))
}

pub(super) struct Question;

impl Screen for Question {
    fn frame(&mut self, _: &mut Shell, ui: &mut Ui) -> Next {
        let [stay, quit] = ui
            .dialog((tr("menu_quit_question"), theme::TEXT), tr("menu_quit_detail"), 1)
            .columns(GAP);
        let stays = ui.button(STAY, stay, tr("cancel")) || ui.take(Intent::Back);
        if ui.button("quit anyway", quit, tr("menu_quit")) {
            Next::Quit
        } else {
            Next::back_if(stays)
        }
    }
}
