//! The dialog in which a host decides who can reach the server inside their game.

use counterstack_shared::net::{Address, Entrance, Reach};

use crate::messages::{explain, sentence, tr, tr_with};
use crate::paint::{Cut, theme};
use crate::play::online::OnlineGame;
use crate::screens::shell::Shell;
use crate::ui::{GAP, ROW, Ui};

/// What the player asked for.
#[derive(Clone, Copy)]
pub(super) enum ReachAction {
    OpenPort,
    ClosePort,
    MoveToSavedServer,
    FollowHost,
    StopMoving,
}

impl ReachAction {
    pub(super) fn carry_out(self, game: &mut OnlineGame, shell: &Shell) {
        let host = shell.host.as_ref();
        match self {
            Self::OpenPort => _ = host.inspect(|host| host.open_port()),
            Self::ClosePort => _ = host.inspect(|host| host.close_port()),
            Self::MoveToSavedServer => game.move_to_saved_server(&shell.profile),
            Self::FollowHost => game.follow_host(&shell.profile),
            Self::StopMoving => game.stop_moving(),
        }
    }
}

/// In a word or two.
pub(super) fn summary(reach: Reach) -> &'static str {
    match reach {
        Reach::Local => tr("reach_local"),
        Reach::Asking => tr("reach_asking"),
        Reach::Open(_) => tr("reach_open"),
        Reach::Barred(_) => tr("reach_barred"),
    }
}

/// All that is known of whether the invite works from outside.
fn detail(reach: Reach, has_page: bool) -> String {
    match reach {
        Reach::Local => tr("reach_local_detail").to_owned(),
        Reach::Asking => tr("reach_asking_detail").to_owned(),
        Reach::Barred(obstacle) => tr_with(
            "reach_barred_detail",
            &[("why", &sentence(&explain(&obstacle)))],
        ),
        Reach::Open(Entrance { address, page, by }) => {
            let opened = match by {
                Some(by) => tr_with("reach_agreed", &[("address", &address), ("protocol", &by)]),
                None => tr_with("reach_public", &[("address", &address)]),
            };
            match page {
                None if has_page => format!("{opened}\n{}", tr("reach_no_page")),
                _ => opened,
            }
        }
    }
}

pub(super) struct ReachDialog<'a> {
    pub(super) reach: Reach,
    pub(super) has_page: bool,
    pub(super) saved_server: Option<&'a Address>,
    /// Whether the invite that is shown is the one for the local network, though there is another.
    pub(super) shows_local: &'a mut bool,
}

impl ReachDialog<'_> {
    /// Returns what was asked for, and whether it stays open.
    pub(super) fn show(self, ui: &mut Ui) -> (Option<ReachAction>, bool) {
        let mut text = detail(self.reach, self.has_page);
        let (color, main) = match self.reach {
            Reach::Local => (theme::TEXT, Some(tr("reach_ask"))),
            Reach::Asking => (theme::TEXT, None),
            Reach::Open(_) => (theme::accent(), None),
            Reach::Barred(_) => (theme::AMBER, Some(tr("reach_ask_again"))),
        };
        if self.saved_server.is_none() && matches!(self.reach, Reach::Barred(_)) {
            text = format!("{text}\n{}", tr("reach_no_server"));
        }
        let count = 2 + usize::from(self.saved_server.is_some());
        let mut rows = ui.dialog((summary(self.reach), color), &text, count);
        let mut row = |ui: &Ui| rows.cut_top(ui.target(ROW), GAP);
        let mut action = None;

        let first = row(ui);
        if self.reach.entrance().is_some() {
            let shown = match self.shows_local {
                true => tr("reach_for_local"),
                false => tr("reach_for_outside"),
            };
            *self.shows_local ^= ui.stepper("port", first, tr("reach_for"), shown).is_some();
        } else if ui.button("port", first, main.unwrap_or(tr("reach_asking"))) {
            action = main.map(|_| ReachAction::OpenPort);
        }
        if let Some(server) = self.saved_server {
            let label = tr_with("reach_move", &[("server", server)]);
            if ui.button("move", row(ui), &label) {
                action = Some(ReachAction::MoveToSavedServer);
            }
        }
        let mut last = row(ui);
        let stop = match self.reach {
            Reach::Local | Reach::Open(Entrance { by: None, .. }) => None,
            Reach::Open(_) => Some(tr("reach_close")),
            Reach::Asking | Reach::Barred(_) => Some(tr("reach_stop_asking")),
        };
        if stop
            .is_some_and(|label| ui.button("close port", last.cut_left(last.w * 0.6, GAP), label))
        {
            action = Some(ReachAction::ClosePort);
        }
        (action, !ui.button("close", last, tr("back")))
    }
}
