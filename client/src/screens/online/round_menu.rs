//! The menu that Escape opens over an online round.

use counterstack_shared::net::RoomRequest;

use super::Online;
use crate::messages::tr;
use crate::paint::{Cut, theme};
use crate::play::online::Intent;
use crate::screens::Next;
use crate::screens::rules::RulesSummary;
use crate::screens::shell::Shell;
use crate::ui::{GAP, ROW, Ui};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RoundDialog {
    Menu,
    /// The question whether to stop the round for everyone.
    Abort,
}

impl Online {
    pub(super) fn show_round_dialog(
        &mut self,
        shell: &mut Shell,
        ui: &mut Ui,
        dialog: RoundDialog,
    ) -> Next {
        match dialog {
            RoundDialog::Menu => return self.show_round_menu(shell, ui),
            RoundDialog::Abort => self.ask_about_aborting(shell, ui),
        }
        Next::Stay
    }

    fn ask_about_aborting(&mut self, shell: &mut Shell, ui: &mut Ui) {
        let answer = ui.question(
            tr("end_set_question"),
            tr("abort_detail"),
            &[("agree", tr("abort"))],
        );
        if answer.is_some() {
            self.dialog = None;
        }
        if answer == Some("agree") {
            self.send(shell, Intent::Ask(RoomRequest::Abort));
        }
    }

    fn show_round_menu(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let session = self.game.session();
        let Some((room, round)) = session.room().zip(session.round()) else {
            return Next::Stay;
        };
        let has_cards = round.setup().has_cards();
        let leave = if room.rated.is_some() {
            tr("rated_leave")
        } else {
            tr("round_leave")
        };
        let give_up = if room.settings.first_to > 1 {
            tr("round_give_up")
        } else {
            tr("give_up")
        };
        let is_host = room.roster.host == room.you && room.event.is_none();
        let buttons = 3 + usize::from(has_cards) + usize::from(is_host);
        let mut rows = ui.dialog((tr("round_menu"), theme::TEXT), "", buttons);
        let mut button =
            |ui: &mut Ui, id, label| ui.button(id, rows.cut_top(ui.target(ROW), GAP), label);

        if button(ui, "stay", tr("resume")) || ui.pauses(&shell.profile.settings.keys) {
            self.dialog = None;
        }
        if has_cards && button(ui, "cards", tr("cards_in_play")) {
            return Next::open(RulesSummary::of_match(round.setup(), &[]));
        }
        if button(ui, "give up", give_up) {
            self.send(shell, Intent::GiveUp);
            // In the countdown there is nothing to give up yet.
            if !self.game.is_standing() {
                self.dialog = None;
            }
        }
        if is_host && button(ui, "abort", tr("abort")) {
            self.dialog = Some(RoundDialog::Abort);
        }
        if button(ui, "leave", leave) {
            self.send(shell, Intent::LeaveRoom);
        }
        Next::Stay
    }
}
