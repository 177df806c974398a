//! Choosing puzzles: the player's own, a theme, or a rush.

mod solving;

use counterstack_bot::puzzle::Theme;
use counterstack_shared::files::{self, Precision};
pub(super) use solving::Solving;

use super::{Alert, Next, Screen, coach};
use crate::messages::{tr, tr_with};
use crate::paint::Cut;
use crate::play::coaching::Reach;
use crate::play::puzzles::Course;
use crate::profile::progress::{Progress, shipped_puzzles};
use crate::screens::shell::Shell;
use crate::ui::{GAP, Ui};
use crate::view::puzzles;

pub(super) struct Puzzles {
    /// With the edition of the coaching that they were counted in, and whether a page still lacked the game's own.
    details: Option<((u32, bool), [String; 7])>,
}

impl Puzzles {
    pub(super) fn new(shell: &mut Shell) -> Self {
        shell.coaching.look_again(&mut shell.profile);
        Self { details: None }
    }
}

fn own_detail(progress: &Progress) -> String {
    let now = files::unix_time();
    let schedule = progress.schedule(now);
    match (
        schedule.iter().take_while(|it| it.0 <= now).count(),
        schedule.first(),
    ) {
        (_, None) => tr("puzzles_none").to_owned(),
        (0, Some(next)) => tr_with(
            "puzzles_next",
            &[("time", &files::local_time(next.0, Precision::Minute))],
        ),
        (due, _) => tr_with("puzzles_due", &[("count", &due), ("all", &schedule.len())]),
    }
}

fn details(progress: &Progress) -> [String; 7] {
    let [a, b, c, d, e] = Theme::SHIPPED.map(|theme| {
        let own = shipped_puzzles()
            .iter()
            .filter(|it| it.puzzle.task.theme() == theme);
        let solved = own
            .clone()
            .filter(|it| progress.has_solved(&it.puzzle))
            .count();
        tr_with(
            "puzzles_solved",
            &[("count", &solved), ("all", &own.count())],
        )
    });
    let rush = match progress.best_rush() {
        Some(best) => tr_with("puzzles_rush_best", &[("count", &best)]),
        None => tr("puzzles_rush_detail").to_owned(),
    };
    [own_detail(progress), rush, a, b, c, d, e]
}

impl Screen for Puzzles {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        shell.coaching.poll(&mut shell.profile, Reach::Latest);
        let are_awaited = shipped_puzzles().is_empty();
        let edition = (shell.coaching.edition(), are_awaited);
        self.details.take_if(|it| it.0 != edition);
        let (_, details) = self
            .details
            .get_or_insert_with(|| (edition, details(shell.profile.progress())));
        let (mut column, back) = ui.page(
            tr("puzzles"),
            if ui.canvas.is_short() { 1100.0 } else { 640.0 },
        );
        coach::work_line(shell, ui, column.cut_bottom(24.0, 4.0), Reach::Latest);
        let height = (column.h / 7.0 - GAP).min(74.0);
        let mut rows = ui.rows(&mut column, 7, height, GAP);
        let themes = Theme::SHIPPED.map(|it| (it.name(), puzzles::theme(it), Course::Theme(it)));
        let others = [
            ("own", tr("puzzles_own"), Course::Due),
            ("rush", tr("puzzles_rush"), Course::Rush),
        ];
        let mut next = Next::back_if(back);
        for ((id, title, course), detail) in others.into_iter().chain(themes).zip(details) {
            if are_awaited && course != Course::Due {
                ui.entry(id, rows.take(), title, tr("loading"));
            } else if ui.entry(id, rows.take(), title, detail) {
                next = match Solving::start(shell, course) {
                    Some(screen) => Next::open(screen),
                    None => Next::open(Alert::notice(
                        title,
                        &format!("{detail}\n{}", tr("puzzles_own_help")),
                    )),
                };
            }
        }
        next
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        *self = Self::new(shell);
    }
}
