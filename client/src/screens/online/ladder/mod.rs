//! A server's ladder, from its lobby: the pages, and what each answer does to them.

mod account;
mod career;
mod dialog;
mod leaders;
mod paging;
mod queue;
pub(super) mod words;

use account::AccountPage;
use career::CareerPage;
use counterstack_shared::net::{Answer, Board, Query, Refusal, ReplayLink};
use dialog::Dialog;
use leaders::LeadersPage;
use macroquad::math::Rect;

use super::Online;
use crate::messages::{tr, tr_with};
use crate::paint::Cut;
use crate::play::LocalGame;
use crate::play::online::{Errand, Intent};
use crate::screens::shell::Shell;
use crate::screens::{Next, Offline, Viewer};
use crate::ui::{GAP, ROW, Ui};

#[derive(Default)]
pub(super) struct LadderView {
    /// Over the lobby, the last on top.
    pages: Vec<Page>,
    dialog: Option<Dialog>,
    /// It waits for the lobby.
    pub(super) errand: Option<Errand>,
    /// The replay that has been asked for.
    wanted: Option<ReplayLink>,
    /// The board of the last run that was dealt, and the player's best on it.
    run: Option<(Board, Option<u64>)>,
    is_dealing: bool,
    /// A screen that an answer has opened. It is dropped if the player has moved on.
    pub(super) opened: Option<Next>,
}

enum Page {
    Leaders(LeadersPage),
    Career(CareerPage),
    Account(AccountPage),
}

/// What the player has chosen on a page or in a dialog.
enum Choice {
    Back,
    Send(Intent),
    Open(Dialog),
    Career(i64),
    Watch(ReplayLink),
    /// Something that makes the player's name and results public. The first time, they are asked.
    InPublic(Intent),
}

fn ask(query: Query) -> Intent {
    Intent::Query(query, Vec::new())
}

impl LadderView {
    /// A set has been found, or a room entered.
    pub(super) fn put_away(&mut self) {
        *self = Self::default();
    }

    pub(super) fn tell_of_code(&mut self, code: String, link: &str) {
        self.dialog = Some(Dialog::code(code, link));
    }
}

impl Online {
    /// Shows the lobby, or whatever of the ladder is over it.
    pub(super) fn show_ladder(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        self.run_errand(shell);
        let before = (
            self.ladder.pages.len(),
            self.ladder.dialog.is_some(),
            self.game.session().seeking().is_some(),
        );
        let dialog = self.ladder.dialog.take();
        let next = ui.beneath(dialog.is_some(), |ui| self.show_top_page(shell, ui));
        if let Some(mut dialog) = dialog {
            match dialog.show(ui, shell, &self.game) {
                None => self.ladder.dialog = Some(dialog),
                Some(intents) => intents
                    .into_iter()
                    .for_each(|intent| self.send(shell, intent)),
            }
        }
        if before
            != (
                self.ladder.pages.len(),
                self.ladder.dialog.is_some(),
                self.game.session().seeking().is_some(),
            )
        {
            ui.change_screen(None);
        }
        next.or(self.ladder.opened.take().unwrap_or(Next::Stay))
    }

    fn show_top_page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if self.game.session().seeking().is_some() {
            return self.show_queue(shell, ui);
        }
        let choice = match self.ladder.pages.last_mut() {
            None => return self.show_lobby(shell, ui),
            Some(Page::Leaders(page)) => page.show(ui, &self.game),
            Some(Page::Career(page)) => page.show(ui, &self.game),
            Some(Page::Account(page)) => page.show(ui, &self.game),
        };
        choice
            .into_iter()
            .for_each(|choice| self.choose(shell, choice));
        Next::Stay
    }

    /// The lobby's way into all this. It takes its room from the top of `column`.
    pub(super) fn show_ladder_entries(
        &mut self,
        shell: &mut Shell,
        ui: &mut Ui,
        column: &mut Rect,
    ) {
        let Some(account) = self.game.session().account().cloned() else {
            return;
        };
        ui.prefer_focus("quick");
        let detail = match &account.standing {
            Some(own) => format!("{}  ·  {}", own.name, words::rating(own)),
            None => tr("quick_detail").to_owned(),
        };
        if ui.entry("quick", column.cut_top(74.0, GAP), tr("quick"), &detail) {
            self.choose(shell, Choice::InPublic(Intent::Seek));
        }
        let mut line = column.cut_top(ui.target(ROW), 24.0);
        let count = 2.0 + f32::from(account.standing.is_some());
        let width = (line.w + GAP) / count - GAP;
        if ui.button("leaders", line.cut_left(width, GAP), tr("ladder_leaders")) {
            self.ladder
                .pages
                .push(Page::Leaders(LeadersPage::default()));
        }
        if let Some(own) = &account.standing
            && ui.button("career", line.cut_left(width, GAP), tr("ladder_career"))
        {
            self.choose(shell, Choice::Career(own.player));
        }
        if ui.button("account", line, tr("account")) {
            self.ladder
                .pages
                .push(Page::Account(AccountPage::default()));
        }
    }

    fn choose(&mut self, shell: &mut Shell, choice: Choice) {
        let is_enrolled = self
            .game
            .session()
            .account()
            .is_some_and(|it| it.standing.is_some());
        match choice {
            Choice::Back => _ = self.ladder.pages.pop(),
            Choice::InPublic(intent) if !is_enrolled => {
                self.ladder.dialog = Some(Dialog::consent(&shell.profile.settings.name, intent));
            }
            // A second press would get a second seed, and void the first.
            Choice::InPublic(Intent::Query(..))
                if std::mem::replace(&mut self.ladder.is_dealing, true) => {}
            Choice::Send(intent) | Choice::InPublic(intent) => self.send(shell, intent),
            Choice::Open(dialog) => self.ladder.dialog = Some(dialog),
            Choice::Career(player) => self.ladder.pages.push(Page::Career(CareerPage::of(player))),
            Choice::Watch(link) => self.watch_link(shell, link),
        }
    }

    pub(super) fn watch_link(&mut self, shell: &mut Shell, link: ReplayLink) {
        self.send(shell, ask(Query::Replay(link.id.clone())));
        self.ladder.wanted = Some(link);
    }

    fn run_errand(&mut self, shell: &mut Shell) {
        let session = self.game.session();
        // A server says at once if it has a ladder, and before it answers anything else.
        let is_known = session.account().is_some() || self.game.has_listed_rooms();
        let own = session
            .account()
            .and_then(|it| it.standing.as_ref())
            .map(|it| it.name.clone());
        let choice = match self.ladder.errand.take_if(|_| is_known) {
            None => return,
            Some(Errand::Watch(link)) => Choice::Watch(link),
            Some(_) if session.account().is_none() => return shell.report(&Refusal::NoLadder),
            Some(Errand::Seek) => Choice::InPublic(Intent::Seek),
            Some(Errand::Publish(file)) => Choice::Open(Dialog::Publish(file)),
            Some(Errand::Collect(code)) => Choice::Open(Dialog::TakeOver(code)),
            Some(Errand::TakeName) => {
                shell.inform(tr("account_moved"));
                let Some(name) = own else { return };
                Choice::Send(Intent::Rename(name))
            }
        };
        self.choose(shell, choice);
    }

    /// Takes what the screen of a dealt run has left. `is_back` says that it has been closed.
    pub(super) fn follow_run(&mut self, shell: &mut Shell, is_back: bool) {
        let Some((board, best)) = self.ladder.run else {
            return;
        };
        if let Some((trial, (result, file))) = board.trial().zip(shell.dealt_run.finished.take())
            && best.is_none_or(|best| trial.beats(result, best))
        {
            self.send(shell, Intent::Query(Query::HandIn, file));
        }
        if is_back && std::mem::take(&mut shell.dealt_run.wants_another) {
            self.send(shell, ask(Query::Deal(board)));
        }
    }

    pub(super) fn take_answer(
        &mut self,
        shell: &mut Shell,
        query: Query,
        answer: Result<Answer, Refusal>,
    ) {
        self.ladder.is_dealing &= !matches!(query, Query::Deal(_));
        for page in &mut self.ladder.pages {
            match page {
                Page::Leaders(page) => page.take(&query, answer.as_ref().ok()),
                Page::Career(page) => page.take(&query, answer.as_ref().ok()),
                Page::Account(page) => page.take(&query, answer.as_ref().ok()),
            }
        }
        match (query, answer) {
            (_, Err(refusal)) => shell.report(&refusal),
            (Query::Replay(id), Ok(Answer::Replay(file))) => {
                let own = self
                    .game
                    .session()
                    .account()
                    .and_then(|it| it.standing.as_ref());
                let open = |link| {
                    Viewer::of_link(&file, self.game.link_start(), link, own.map(|it| &it.name))
                };
                let viewer = self.ladder.wanted.take_if(|it| it.id == id).map(open);
                self.ladder.opened =
                    viewer.map(|it| Next::open_or_explain(it, tr("cannot_open_replay")));
            }
            (Query::Deal(board), Ok(Answer::Dealt { seed, best })) => {
                let is_wanted = matches!(self.ladder.pages.last(), Some(Page::Leaders(_)));
                if let Some(trial) = board.trial().filter(|_| is_wanted) {
                    let mut run = Offline::start(shell, |name| LocalGame::dealt(trial, name, seed));
                    run.is_dealt = true;
                    self.ladder.run = Some((board, best));
                    self.ladder.opened = Some(Next::open(run));
                }
            }
            (_, Ok(Answer::Counted(best))) => {
                let result = self
                    .ladder
                    .run
                    .map(|(board, _)| words::result(board, best.result));
                shell.inform(&tr_with(
                    "ladder_counted",
                    &[("result", &result.unwrap_or_default())],
                ));
            }
            (_, Ok(Answer::Published(id))) => {
                let link = ReplayLink::from(id.clone()).on(&self.game.link_start());
                self.ladder.dialog = Some(Dialog::published(id, link));
            }
            (Query::Withdraw(_), Ok(_)) => shell.inform(tr("publish_withdrawn")),
            (Query::Block(_), Ok(_)) => shell.inform(tr("conduct_blocked")),
            (Query::Report(..), Ok(_)) => shell.inform(tr("conduct_reported")),
            (Query::Erase, Ok(_)) => shell.inform(tr("account_erased")),
            _ => {}
        }
    }
}
