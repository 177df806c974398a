//! The leaderboards.

use counterstack_shared::files::{self, Precision};
use counterstack_shared::net::{Answer, Board, Leaders, PAGE_ROWS, Query};

use super::paging::{Paging, draw_row};
use super::{Choice, ask, words};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, theme};
use crate::play::online::OnlineGame;
use crate::ui::{GAP, ROW, Ui};

const TABS: [&str; 4] = ["people", "programs", "sprint", "score attack"];

#[derive(Default)]
pub(super) struct LeadersPage {
    board: Board,
    /// Unless it is the present one.
    season: Option<u32>,
    rows: Leaders,
    paging: Paging,
}

impl LeadersPage {
    fn of(board: Board, season: Option<u32>) -> Self {
        Self {
            board,
            season,
            ..Self::default()
        }
    }

    fn count(&self) -> usize {
        self.rows.standings.len() + self.rows.runs.len()
    }

    fn next_page(&self) -> Query {
        let page = (self.count() / PAGE_ROWS) as u32;
        Query::Leaders {
            board: self.board,
            season: self.season,
            page,
        }
    }

    pub(super) fn take(&mut self, query: &Query, answer: Option<&Answer>) {
        match answer {
            Some(Answer::Counted(_)) => *self = Self::of(self.board, self.season),
            _ if *query != self.next_page() || !self.paging.is_waiting() => {}
            Some(Answer::Leaders(page)) => {
                self.paging
                    .note(Some(page.standings.len() + page.runs.len()));
                self.rows.standings.extend_from_slice(&page.standings);
                self.rows.runs.extend_from_slice(&page.runs);
            }
            _ => self.paging.note(None),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game: &OnlineGame) -> Option<Choice> {
        let (mut column, back) = ui.page(tr("ladder_leaders"), 760.0);
        let places = column.cut_top(ui.target(42.0), GAP).columns::<4>(6.0);
        for ((board, id), place) in Board::ALL.into_iter().zip(TABS).zip(places) {
            if ui.tab(id, place, words::board(board), board == self.board) && board != self.board {
                *self = Self::of(board, self.season);
            }
        }
        let account = game.session().account().cloned().unwrap_or_default();
        let foot = column.cut_bottom(ui.target(ROW), GAP);
        let season = self.season.unwrap_or(account.season);
        let mut choice = back.then_some(Choice::Back);
        if self.board.trial().is_some() {
            if ui.button("run", foot, tr("ladder_run")) {
                choice = Some(Choice::InPublic(ask(Query::Deal(self.board))));
            }
        } else if let Some(step) = ui.stepper(
            "season",
            foot,
            "",
            &tr_with("ladder_season", &[("season", &season)]),
        ) {
            *self = Self::of(
                self.board,
                Some(
                    season
                        .saturating_add_signed(step)
                        .min(account.season)
                        .max(1),
                ),
            );
        }

        let (board, rows, count) = (self.board, &self.rows, self.count());
        let own = account.standing.map(|it| it.player);
        let ink = |player| {
            if Some(player) == own {
                theme::accent()
            } else {
                theme::TEXT
            }
        };
        let chosen = self.paging.show(
            ui,
            column,
            (count, tr("ladder_empty")),
            |canvas, row, index| {
                let place = |name| format!("{}.  {name}", index + 1);
                if let Some(it) = rows.standings.get(index) {
                    let texts = [
                        [&*place(&it.name), &words::record(it)],
                        [&it.rating.to_string(), words::rank(it)],
                    ];
                    draw_row(canvas, row, texts, [ink(it.player), words::color(it)]);
                } else if let Some(it) = rows.runs.get(index) {
                    let date = files::local_time(it.at, Precision::Day);
                    let texts = [
                        [&*place(&it.name), &date],
                        [&words::result(board, it.result), ""],
                    ];
                    draw_row(canvas, row, texts, [ink(it.player), theme::TEXT]);
                }
            },
        );
        let career = chosen
            .and_then(|at| rows.standings.get(at))
            .map(|it| Choice::Career(it.player));
        let replay = chosen
            .and_then(|at| rows.runs.get(at))
            .map(|it| Choice::Watch(it.replay.clone().into()));
        (choice.or(career).or(replay)).or_else(|| {
            self.paging
                .wants_more(count)
                .then(|| Choice::Send(ask(self.next_page())))
        })
    }
}
