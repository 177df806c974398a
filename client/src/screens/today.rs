//! Today's session: its three parts, and how far the player is through them.

use counterstack_bot::review::Habit;
use counterstack_shared::files;

use super::progress::ProgressScreen;
use super::puzzles::Solving;
use super::training::TrainingScreen;
use super::{Next, Offline, Screen, coach, menu};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Icon, Style, theme};
use crate::play::coaching::Reach;
use crate::play::puzzles::{self, Course};
use crate::play::session::{self, Today};
use crate::play::training::{Training, drill_for};
use crate::screens::shell::Shell;
use crate::ui::{GAP, Id, Ui};
use crate::view::habits;

const PARTS: [Id; 3] = ["puzzles", "drill", "set"];
/// What is drilled until a habit is known. Any player has occasion for it.
const USUAL_HABIT: Habit = Habit::CoveringCells;

pub(super) struct TodayScreen {
    today: Today,
    /// The puzzles that are due, with the edition of the coaching that they were counted in.
    due: Option<((u32, bool), usize)>,
    is_fresh: bool,
}

impl TodayScreen {
    pub(super) fn new(shell: &mut Shell) -> Self {
        shell.coaching.look_again(&mut shell.profile);
        Self {
            today: Today::at(&shell.profile, files::unix_time()),
            due: None,
            is_fresh: true,
        }
    }

    fn wording(&mut self, shell: &Shell, habit: Option<Habit>) -> [(&'static str, String); 3] {
        let are_awaited = crate::profile::progress::shipped_puzzles().is_empty();
        let edition = (shell.coaching.edition(), are_awaited);
        self.due.take_if(|it| it.0 != edition);
        let count = || {
            (
                edition,
                puzzles::due(shell.profile.progress(), files::unix_time()).len(),
            )
        };
        let puzzles = match self.due.get_or_insert_with(count).1 {
            0 if are_awaited => tr("loading").to_owned(),
            0 => tr("today_puzzles_none").to_owned(),
            due => tr_with("today_puzzles_due", &[("count", &due)]),
        };
        let name = habits::wording(habit.unwrap_or(USUAL_HABIT)).0;
        let drill = if habit.is_some() {
            tr_with("today_drill_habit", &[("habit", &name)])
        } else {
            tr_with("today_drill_usual", &[("habit", &name)])
        };
        let [wins, losses] = self.today.score;
        let set = match self.today.score {
            [0, 0] => tr_with("today_set_detail", &[("goal", &session::FIRST_TO)]),
            _ => tr_with("today_set_score", &[("wins", &wins), ("losses", &losses)]),
        };
        [
            (tr("today_puzzles"), puzzles),
            (tr("today_drill"), drill),
            (tr("today_set"), set),
        ]
    }
}

fn begin(shell: &mut Shell, ui: &Ui, part: Id, habit: Option<Habit>) -> Next {
    match part {
        "puzzles" => Solving::start(shell, Course::Session).map_or(Next::Stay, Next::open),
        "drill" => {
            let drill = drill_for(habit.unwrap_or(USUAL_HABIT), shell.profile.progress());
            TrainingScreen::of(Training::of(drill).in_the_session())
        }
        _ if let Some(replay) = session::unfinished_set(&shell.profile) => {
            menu::resume(shell, ui, &replay)
        }
        _ => {
            let level = shell
                .coaching
                .findings()
                .filter(|it| it.is_enough)
                .and_then(|it| it.level);
            let set = session::set(
                &shell.profile,
                &shell.profile.settings.name,
                level.map(|it| it.rank()),
            );
            Next::open(Offline::start(shell, |_| set))
        }
    }
}

impl Screen for TodayScreen {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        shell.coaching.poll(&mut shell.profile, Reach::Latest);
        let habit = shell.coaching.top_habit();
        let (mut column, back) = ui.page(tr("today"), 640.0);
        let open = self.today.done.iter().position(|done| !done);
        let line = column.cut_top(24.0, GAP);
        if !coach::work_line(shell, ui, line, Reach::Latest) {
            let text = match (open, self.today.streak) {
                (None, days) => tr_with("today_done", &[("count", &days.max(1))]),
                (_, 0 | 1) => tr("today_detail").to_owned(),
                (_, days) => tr_with("today_streak", &[("count", &days)]),
            };
            ui.canvas.text(
                line,
                &text,
                Style::body(16.0).color(if open.is_none() {
                    theme::accent()
                } else {
                    theme::muted()
                }),
            );
        }
        if std::mem::take(&mut self.is_fresh) {
            ui.change_screen(Some(open.map_or("progress", |it| PARTS[it])));
        }
        let (mut next, height) = (Next::back_if(back), (column.h / 4.0 - GAP).min(84.0));
        for ((id, (title, detail)), is_done) in PARTS
            .into_iter()
            .zip(self.wording(shell, habit))
            .zip(self.today.done)
        {
            let mut row = column.cut_top(height, GAP);
            let mark = row.cut_left(36.0, GAP).center();
            ui.canvas.dot(
                mark,
                17.0,
                if is_done {
                    theme::accent()
                } else {
                    theme::control()
                },
            );
            is_done.then(|| ui.canvas.icon(Icon::Tick, mark, 18.0, theme::INK));
            if ui.entry(id, row, title, &detail) {
                next = begin(shell, ui, id, habit);
            }
        }
        if ui.button(
            "progress",
            column.cut_top(ui.target(48.0), 0.0),
            tr("progress"),
        ) {
            next = Next::open(ProgressScreen::new(shell));
        }
        next
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        *self = Self::new(shell);
    }
}
