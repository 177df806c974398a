//! What the player left unfinished, which the menu offers before all else.

use std::path::{Path, PathBuf};
use std::time::Duration;

use counterstack_shared::net::RoomName;
use macroquad::math::Rect;

use crate::messages::{tr, tr_with};
use crate::paint::Cut;
use crate::platform;
use crate::play::online::{Hosting, OnlineGame};
use crate::play::{Kind, SavedGame, trial};
use crate::profile::last_room::{self, LastRoom};
use crate::screens::online::HostingStatus;
use crate::screens::{Next, Offline, Online, Shell};
use crate::ui::{GAP, Ui};

/// Another copy of the game can take up a game that is on offer, or leave one.
const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub(super) struct Offers {
    /// The room that the game was in when it last stopped without leaving.
    interrupted: Option<LastRoom>,
    saved: Option<(PathBuf, SavedGame)>,
    /// The room and the title of an event that was held in this game.
    event: Option<(RoomName, String)>,
    looked_at: Duration,
}

impl Offers {
    pub(super) fn new(shell: &Shell) -> Self {
        Self::with(shell, platform::Host::open_event(&shell.profile.home))
    }

    /// Looking for an event reads all that were ever held, so that is not done every second.
    fn with(shell: &Shell, event: Option<(RoomName, String)>) -> Self {
        let library = &shell.profile.library;
        let load = |replay: PathBuf| SavedGame::load(library, &replay).map(|saved| (replay, saved));
        Self {
            interrupted: last_room::recall(&shell.profile.home),
            saved: library.unfinished.offer().and_then(load),
            event,
            looked_at: platform::now(),
        }
    }

    /// Brings them up to date, and returns how many there are.
    pub(super) fn count(&mut self, shell: &mut Shell, now: Duration) -> usize {
        if now > self.looked_at + LOOK_AGAIN_AFTER {
            *self = Self::with(shell, self.event.take());
        }
        // A server that nobody is on has no reason to go on listening.
        if shell.host.take_if(|host| host.connections() == 0).is_some() {
            *self = Self::new(shell);
        }
        let hosting = shell.host.is_some() || self.event.is_some();
        [hosting, self.interrupted.is_some(), self.saved.is_some()]
            .map(usize::from)
            .iter()
            .sum()
    }

    /// `place` gives one for each.
    pub(super) fn show(
        &mut self,
        shell: &mut Shell,
        ui: &mut Ui,
        mut place: impl FnMut() -> Rect,
    ) -> Next {
        let mut next = Next::Stay;
        if let Some(count) = shell.host.as_ref().map(platform::Host::connections) {
            let detail = tr_with("hosting_count", &[("count", &count)]);
            if ui.entry("hosting", place(), tr("hosting"), &detail) {
                next = Next::open(HostingStatus::default());
            }
        } else if let Some((room, title)) = &self.event {
            let detail = if title.is_empty() {
                room.as_str()
            } else {
                title
            };
            if ui.entry("event", place(), tr("event_return"), detail) {
                let hosting = Hosting {
                    room: Some(room.clone()),
                    ..Hosting::default()
                };
                let game = OnlineGame::host(&mut shell.profile, &mut shell.host, hosting);
                next = Online::open(game, tr("cannot_host"));
            }
        }
        if let Some(last) = &self.interrupted {
            let detail = tr_with("menu_return_detail", &[("server", &last.invite.address)]);
            if ui.entry("return", place(), tr("menu_return"), &detail) {
                next = Online::open(
                    OnlineGame::resume(&mut shell.profile, last),
                    tr("cannot_join"),
                );
            }
        }
        if let Some((replay, saved)) = &self.saved {
            let mut row = place();
            let dismiss = row.cut_right(92.0, GAP / 2.0);
            if ui.entry("resume", row, tr("menu_resume"), &describe(saved)) {
                next = resume(shell, ui, replay);
            }
            if ui.button("dismiss", dismiss, tr("menu_dismiss")) {
                shell.profile.library.unfinished.withdraw(replay);
                shell.inform(tr("menu_dismissed"));
                *self = Self::new(shell);
            }
        }
        next
    }
}

pub(in crate::screens) fn resume(shell: &mut Shell, ui: &Ui, replay: &Path) -> Next {
    let resumed = Offline::resume(shell, replay, &ui.inbox.gamepads());
    Next::open_or_explain(resumed, tr("cannot_resume"))
}

fn describe(note: &SavedGame) -> String {
    let names = note.names().join(", ");
    match note.kind {
        Kind::Versus => tr_with("menu_resume_versus", &[("names", &names)]),
        Kind::Watch => tr_with("menu_resume_watch", &[("names", &names)]),
        Kind::Pair => tr("menu_pair").to_owned(),
        Kind::Trial(trial) => trial::wording(trial).0.to_owned(),
        Kind::Free => tr("free_play").to_owned(),
        Kind::Retry { .. } => tr("retry").to_owned(),
    }
}
