//! One player's profile: their rating, their bests and their sets.

use counterstack_shared::files::{self, Precision};
use counterstack_shared::net::{Answer, Career, Query, RatedSet};
use macroquad::math::Rect;

use super::paging::{Paging, draw_row};
use super::{Choice, ask, words};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::online::OnlineGame;
use crate::ui::{GAP, Ui};

pub(super) struct CareerPage {
    player: i64,
    /// With all the pages of sets that have come.
    career: Option<Box<Career>>,
    paging: Paging,
}

impl CareerPage {
    pub(super) fn of(player: i64) -> Self {
        Self {
            player,
            career: None,
            paging: Paging::default(),
        }
    }

    fn next_page(&self) -> Query {
        let oldest = self.career.as_ref().and_then(|it| it.sets.last());
        Query::Career {
            player: self.player,
            before: oldest.map_or(i64::MAX, |it| it.number),
        }
    }

    pub(super) fn take(&mut self, query: &Query, answer: Option<&Answer>) {
        if *query != self.next_page() || !self.paging.is_waiting() {
            return;
        }
        let Some(Answer::Career(page)) = answer else {
            return self.paging.note(None);
        };
        self.paging.note(Some(page.sets.len()));
        match &mut self.career {
            Some(career) => career.sets.extend_from_slice(&page.sets),
            None => self.career = Some(page.clone()),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game: &OnlineGame) -> Option<Choice> {
        let name = self.career.as_ref().map(|it| it.standing.name.as_str());
        let (mut column, back) = ui.page(name.unwrap_or(tr("ladder_career")), 760.0);
        if let Some(career) = &self.career {
            let own = game.session().account().and_then(|it| it.standing.as_ref());
            let is_another = own.is_some_and(|own| own.player != self.player);
            let panel = ui.panel(column.cut_top(116.0, GAP));
            draw_figures(&mut ui.canvas, panel, career, is_another);
        }
        let sets = self.career.as_ref().map_or(&[][..], |it| &it.sets);
        let draw =
            |canvas: &mut Canvas, row, index| draw_set(canvas, row, &sets[index], self.player);
        let chosen = self
            .paging
            .show(ui, column, (sets.len(), tr("ladder_no_sets")), draw);
        let replay = chosen.map(|at| Choice::Watch(sets[at].replay().into()));
        let count = sets.len();
        (back.then_some(Choice::Back).or(replay)).or_else(|| {
            self.paging
                .wants_more(count)
                .then(|| Choice::Send(ask(self.next_page())))
        })
    }
}

fn draw_figures(canvas: &mut Canvas, mut area: Rect, career: &Career, is_another: bool) {
    let standing = &career.standing;
    canvas.text(
        area.cut_top(38.0, 2.0),
        &words::rating(standing),
        Style::display(28.0).color(words::color(standing)),
    );
    let [won, lost] = career.head_to_head;
    let against = is_another.then(|| {
        format!(
            "  ·  {}",
            tr_with("ladder_against", &[("won", &won), ("lost", &lost)])
        )
    });
    canvas.text(
        area.cut_top(24.0, 0.0),
        &(words::record(standing) + &against.unwrap_or_default()),
        Style::body(16.0),
    );
    let bests = career.bests.iter().map(|(board, run)| {
        format!(
            "{} {}",
            words::board(*board),
            words::result(*board, run.result)
        )
    });
    canvas.text(
        area,
        &Vec::from_iter(bests).join("  ·  "),
        Style::body(15.0).muted(),
    );
}

fn draw_set(canvas: &mut Canvas, row: Rect, set: &RatedSet, player: i64) {
    let has_lost = set.sides[1].player == player;
    let (own, rival) = (
        &set.sides[usize::from(has_lost)],
        &set.sides[usize::from(!has_lost)],
    );
    let (verdict, color) = match has_lost {
        _ if set.void => (tr("ladder_void"), theme::muted()),
        true => (tr("replays_lost"), theme::CORAL),
        false => (tr("replays_won"), theme::accent()),
    };
    let score = if set.walkover {
        tr("ladder_walkover").to_owned()
    } else {
        format!("{} - {}", own.rounds, rival.rounds)
    };
    let change = if set.void {
        String::new()
    } else {
        format!("{:+}", own.after - own.before)
    };
    let left = [
        format!("{}  ({})", rival.name, rival.before),
        format!("{verdict}  ·  {score}"),
    ];
    let date = files::local_time(set.ended_at, Precision::Minute);
    draw_row(
        canvas,
        row,
        [[&left[0], &left[1]], [&change, &date]],
        [theme::TEXT, color],
    );
}
