//! What the menu leads to, by what people come for.

use counterstack_shared::net::Invite;

use crate::messages::{tr, tr_with};
use crate::platform;
use crate::play::online::{Errand, Hosting, OnlineGame};
use crate::screens::coach::Coach;
use crate::screens::editor::Editor;
use crate::screens::ladder::Ladder;
use crate::screens::lesson::LessonScreen;
use crate::screens::lineup::Lineup;
use crate::screens::online::JoinForm;
use crate::screens::pair::Pair;
use crate::screens::practice::Practice;
use crate::screens::progress::ProgressScreen;
use crate::screens::puzzles::Puzzles;
use crate::screens::replays::{self, Replays};
use crate::screens::run::Run;
use crate::screens::today::TodayScreen;
use crate::screens::training::Trainers;
use crate::screens::{Next, Online, Shell};
use crate::ui::Id;

pub(super) struct Entry {
    pub(super) id: Id,
    pub(super) title: &'static str,
    pub(super) detail: String,
    pub(super) open: fn(&mut Shell) -> Next,
}

fn entry(id: Id, title: &'static str, detail: &str, open: fn(&mut Shell) -> Next) -> Entry {
    Entry {
        id,
        title,
        detail: detail.to_owned(),
        open,
    }
}

fn ladder_server(shell: &Shell) -> Option<Invite> {
    platform::ladder_server(&shell.profile.settings.online.server)
}

pub(super) fn play(shell: &Shell, by_touch: bool) -> Vec<Entry> {
    let can_host = !platform::IS_BROWSER || platform::home_server().is_some();
    let quick = ladder_server(shell).map(|server| {
        let detail = tr_with("quick_on", &[("server", &server.address)]);
        entry("quick", tr("quick"), &detail, |shell| {
            ladder_server(shell).map_or(Next::Stay, |server| {
                Online::visit(shell, server, Errand::Seek)
            })
        })
    });
    let host = entry("host", tr("menu_host"), tr("menu_host_detail"), |shell| {
        let game = OnlineGame::host(&mut shell.profile, &mut shell.host, Hosting::default());
        Online::open(game, tr("cannot_host"))
    });
    let pair = entry("pair", tr("menu_pair"), tr("menu_pair_detail"), |shell| {
        Next::open(Pair::new(shell))
    });
    let entries = [
        Some(entry(
            "cpu",
            tr("menu_cpu"),
            tr("menu_cpu_detail"),
            |shell| Next::open(Ladder::new(shell)),
        )),
        Some(entry("run", tr("run"), &Run::status(shell), |shell| {
            Next::open(Run::new(shell))
        })),
        Some(entry(
            "practice",
            tr("menu_solo"),
            tr("menu_solo_detail"),
            |_| Next::open(Practice),
        )),
        can_host.then_some(host),
        Some(entry(
            "join",
            tr("menu_join"),
            tr("menu_join_detail"),
            |shell| Next::open(JoinForm::new(shell)),
        )),
        quick,
        (!by_touch).then_some(pair),
    ];
    entries.into_iter().flatten().collect()
}

pub(super) fn improve() -> Vec<Entry> {
    vec![
        entry("today", tr("today"), tr("today_detail"), |shell| {
            Next::open(TodayScreen::new(shell))
        }),
        entry("coach", tr("coach"), tr("menu_coach_detail"), |shell| {
            Next::open(Coach::new(shell))
        }),
        entry("puzzles", tr("puzzles"), tr("puzzles_detail"), |shell| {
            Next::open(Puzzles::new(shell))
        }),
        entry("trainers", tr("trainers"), tr("trainers_detail"), |shell| {
            Next::open(Trainers::new(shell))
        }),
        entry("lesson", tr("lesson"), tr("lesson_detail"), |shell| {
            Next::open(LessonScreen::new(shell))
        }),
        entry("editor", tr("editor"), tr("editor_detail"), |shell| {
            Next::open(Editor::new(shell))
        }),
        entry(
            "trends",
            tr("progress"),
            tr("menu_progress_detail"),
            |shell| Next::open(ProgressScreen::new(shell)),
        ),
    ]
}

pub(super) fn watch() -> Vec<Entry> {
    vec![
        entry(
            "replays",
            tr("menu_replays"),
            tr("menu_replays_detail"),
            |shell| Next::open(Replays::new(shell)),
        ),
        entry(
            "bring",
            tr("menu_bring"),
            tr("menu_bring_detail"),
            replays::choose_files,
        ),
        entry(
            "exhibition",
            tr("menu_exhibition"),
            tr("menu_exhibition_detail"),
            |shell| Next::open(Lineup::exhibition(shell)),
        ),
    ]
}
