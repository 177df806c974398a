//! The first screen.

use std::path::{Path, PathBuf};
use std::time::Duration;

use counterstack_shared::net::RoomName;
use counterstack_shared::rules::Piece;
use macroquad::math::Rect;

use super::coach::Coach;
use super::ladder::Ladder;
use super::online::{HostingStatus, JoinForm};
use super::pair::Pair;
use super::practice::Practice;
use super::replays::Replays;
use super::settings::SettingsForm;
use super::today::TodayScreen;
use super::{Next, Offline, Online, Screen, quit};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::platform;
use crate::play::online::{Errand, Hosting, OnlineGame};
use crate::play::{Kind, SavedGame, trial};
use crate::profile::last_room::{self, LastRoom};
use crate::screens::shell::Shell;
use crate::ui::{GAP, ROW, Ui};

/// A T about to spin in, over garbage that it will answer. Lower case is the ghost.
#[rustfmt::skip]
const PICTURE: [&str; 11] = [
    ".....T....",
    "....TTT...",
    "..........",
    "..........",
    "LL........",
    "IL.Z..OO.Z",
    "ILZZ..OOZZ",
    "IJZtttSSZL",
    "IJJJtSSLLL",
    "GGGG.GGGGG",
    "GGGG.GGGGG",
];

/// Another copy of the game can take up a game that is on offer, or leave one.
const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub(crate) struct Menu {
    /// The room that the game was in when it last stopped without leaving.
    interrupted: Option<LastRoom>,
    saved: Option<(PathBuf, SavedGame)>,
    /// The room and the title of an event that was held in this game.
    event: Option<(RoomName, String)>,
    looked_at: Duration,
}

impl Menu {
    pub(crate) fn new(shell: &Shell) -> Self {
        Self::with(shell, platform::Host::open_event(&shell.profile.home))
    }

    /// Looking for an event reads all that were ever held, so that is not done every second.
    fn with(shell: &Shell, event: Option<(RoomName, String)>) -> Self {
        let library = &shell.profile.library;
        Self {
            interrupted: last_room::recall(&shell.profile.home),
            saved: library
                .unfinished
                .offer()
                .and_then(|replay| SavedGame::load(library, &replay).map(|saved| (replay, saved))),
            event,
            looked_at: platform::now(),
        }
    }
}

impl Screen for Menu {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if ui.now > self.looked_at + LOOK_AGAIN_AFTER {
            *self = Self::with(shell, self.event.take());
        }
        let all = ui
            .canvas
            .bounds()
            .inset(24.0, if ui.canvas.is_short() { 8.0 } else { 20.0 });
        // A server that nobody is on has no reason to go on listening.
        if shell.host.take_if(|host| host.connections() == 0).is_some() {
            *self = Self::new(shell);
        }
        let guests = shell.host.as_ref().map(platform::Host::connections);
        let event = self.event.as_ref().filter(|_| guests.is_none());
        let offers = u8::from(guests.is_some() || event.is_some())
            + u8::from(self.interrupted.is_some())
            + u8::from(self.saved.is_some());
        let can_host = !platform::IS_BROWSER || platform::home_server().is_some();
        // Where there is room, today's session stands under the picture.
        let ladder = platform::ladder_server(&shell.profile.settings.online.server);
        let others = [!ui.by_touch, can_host, ladder.is_some(), all.w < 880.0].map(u8::from);
        let entries = f32::from(4 + offers + others.iter().sum::<u8>());
        let row = ui.target(ROW);
        let entry_height =
            ((all.h - row - if all.w >= 880.0 { 0.0 } else { 134.0 }) / entries - GAP).min(74.0);
        let height = entries * (entry_height + GAP) + row;
        let mut today = None;
        let mut column = if all.w >= 880.0 {
            let [mut left, right] = all.centred(1000.0, height.max(520.0)).columns(80.0);
            today = Some(left.cut_bottom(entry_height.max(row), 20.0));
            title(&mut ui.canvas, left.cut_top(110.0, 30.0));
            picture(&mut ui.canvas, left);
            right.centred(right.w, height)
        } else {
            let mut column = all.centred(460.0, height + 480.0);
            let menu = column.cut_bottom(height, 24.0);
            title(&mut ui.canvas, column.cut_top(110.0, 10.0));
            picture(&mut ui.canvas, column);
            menu
        };
        let mut next = Next::Stay;
        if let Some(count) = guests {
            let detail = tr_with("hosting_count", &[("count", &count)]);
            if ui.entry(
                "hosting",
                column.cut_top(entry_height, GAP),
                tr("hosting"),
                &detail,
            ) {
                next = Next::open(HostingStatus::default());
            }
        }
        if let Some((room, title)) = event {
            let detail = if title.is_empty() {
                room.as_str()
            } else {
                title
            };
            if ui.entry(
                "event",
                column.cut_top(entry_height, GAP),
                tr("event_return"),
                detail,
            ) {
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
            if ui.entry(
                "return",
                column.cut_top(entry_height, GAP),
                tr("menu_return"),
                &detail,
            ) {
                next = Online::open(
                    OnlineGame::resume(&mut shell.profile, last),
                    tr("cannot_join"),
                );
            }
        }
        if let Some((replay, saved)) = &self.saved {
            let mut row = column.cut_top(entry_height, GAP);
            let dismiss = row.cut_right(92.0, GAP);
            if ui.entry("resume", row, tr("menu_resume"), &describe(saved)) {
                next = resume(shell, ui, replay);
            }
            if ui.button("dismiss", dismiss, tr("menu_dismiss")) {
                shell.profile.library.unfinished.withdraw(replay);
                shell.inform(tr("menu_dismissed"));
                *self = Self::new(shell);
            }
        }
        let mut entry = |ui: &mut Ui, id, title, detail: &str| {
            ui.entry(id, column.cut_top(entry_height, GAP), title, detail)
        };
        if entry(ui, "cpu", tr("menu_cpu"), tr("menu_cpu_detail")) {
            next = Next::open(Ladder::new(shell));
        }
        if let Some(server) = ladder
            && entry(
                ui,
                "quick",
                tr("quick"),
                &tr_with("quick_on", &[("server", &server.address)]),
            )
        {
            next = Online::visit(shell, server, Errand::Seek);
        }
        if entry(
            ui,
            "practice",
            tr("menu_practice"),
            tr("menu_practice_detail"),
        ) {
            next = Next::open(Practice);
        }
        if can_host && entry(ui, "host", tr("menu_host"), tr("menu_host_detail")) {
            let game = OnlineGame::host(&mut shell.profile, &mut shell.host, Hosting::default());
            next = Online::open(game, tr("cannot_host"));
        }
        if entry(ui, "join", tr("menu_join"), tr("menu_join_detail")) {
            next = Next::open(JoinForm::new(shell));
        }
        if !ui.by_touch && entry(ui, "pair", tr("menu_pair"), tr("menu_pair_detail")) {
            next = Next::open(Pair::new(shell));
        }
        if entry(ui, "replays", tr("menu_replays"), tr("menu_replays_detail")) {
            next = Next::open(Replays::new(shell));
        }
        let today = today.unwrap_or_else(|| column.cut_top(entry_height, GAP));
        let [settings, coach, quit] = column.cut_top(ui.target(ROW), 0.0).columns(GAP);
        if ui.button("settings", settings, tr("settings")) {
            next = Next::open(SettingsForm::new(shell));
        }
        if ui.button("coach", coach, tr("coach")) {
            next = Next::open(Coach::new(shell));
        }
        if platform::IS_BROWSER {
            shell.profile.settings.look.full_screen ^=
                ui.button("full screen", quit, tr("full_screen"));
        } else if ui.button("quit", quit, tr("menu_quit")) {
            return quit::Question::of(shell, false).map_or(Next::Quit, Next::open);
        }
        if ui.entry("today", today, tr("today"), tr("today_detail")) {
            next = Next::open(TodayScreen::new(shell));
        }
        next
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        *self = Self::new(shell);
    }
}

pub(super) fn resume(shell: &mut Shell, ui: &Ui, replay: &Path) -> Next {
    let resumed = Offline::resume(shell, replay, &ui.inbox.gamepads());
    Next::open_or_explain(resumed, tr("cannot_resume"))
}

pub(super) fn title(canvas: &mut Canvas, mut rect: Rect) {
    let (first, second) = ("COUNTER", "STACK");
    let size = rect.w / Style::display(1.0).width("COUNTERSTACK") * 0.99;
    let mut line = rect.cut_top(70.0, 0.0);
    let style = Style::display(size);
    canvas.text(line.cut_left(style.width(first) + 0.5, 0.0), first, style);
    canvas.text(line, second, style.color(theme::accent()));
    canvas.text(rect, tr("menu_tagline"), Style::body(18.0).muted().centre());
}

fn picture(canvas: &mut Canvas, rect: Rect) {
    if rect.h >= 12.0 * PICTURE.len() as f32 {
        let light = rect
            .centred(rect.h, rect.h)
            .inset(-0.25 * rect.h, -0.2 * rect.h);
        canvas.glow(light, canvas.look.of_piece(Piece::T).with_alpha(0.16));
        canvas.mosaic(rect, &PICTURE);
    }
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
