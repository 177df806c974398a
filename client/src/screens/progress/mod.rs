//! The player's figures over the weeks, and taking their progress to another device.

mod graph;

use std::path::Path;

use counterstack_bot::review::Habit;
use counterstack_shared::files::{self, Precision};
use counterstack_shared::text;
use graph::Graph;
use macroquad::math::Rect;

use super::replays::Browse;
use super::{Alert, Next, Screen, coach};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform;
use crate::play::coaching::Reach;
use crate::play::coaching::periods::{Period, Span};
use crate::profile::progress::transfer;
use crate::screens::shell::Shell;
use crate::ui::{GAP, Ui, cycle};
use crate::view::habits;

const LINE: f32 = 42.0;

pub(super) struct ProgressScreen {
    /// A place in [`Span::ALL`], once the player has chosen.
    span: Option<usize>,
    shows_habits: bool,
    /// With the coaching's edition and the span that they were made for.
    periods: Option<(u32, usize, Vec<Period>)>,
    /// An export waits until every replay has been read.
    is_exporting: bool,
}

fn figures(periods: &[Period]) -> Vec<Graph> {
    type Figure = fn(&Period) -> Option<f32>;
    let all: [(&str, usize, _, Figure); 6] = [
        (tr("progress_rating"), 0, theme::rival(), |it| it.rating),
        (tr("stat_apm"), 1, theme::AMBER, |it| {
            Some(it.level?.attack())
        }),
        (tr("stat_pps"), 2, theme::accent(), |it| {
            Some(it.level?.pace)
        }),
        (tr("stat_vs"), 1, theme::CORAL, |it| {
            Some(it.level?.versus_score())
        }),
        (tr("trends_accuracy"), 0, theme::AZURE, |it| it.accuracy),
        (tr("progress_sprint"), 2, theme::accent(), |it| {
            Some(counterstack_shared::time_of(it.sprint?).as_secs_f32())
        }),
    ];
    // The first and the last are not of rounds.
    let by_pieces = [false, true, true, true, true, false];
    Vec::from_iter(all.into_iter().zip(by_pieces).map(
        |((label, decimals, color, figure), by_pieces)| {
            Graph {
                label: label.to_owned(),
                decimals,
                color,
                values: periods.iter().map(figure).collect(),
                weights: periods
                    .iter()
                    .map(|it| {
                        if by_pieces {
                            it.pieces.max(1) as f32
                        } else {
                            1.0
                        }
                    })
                    .collect(),
            }
        },
    ))
}

fn habit_costs(periods: &[Period]) -> Vec<Graph> {
    Vec::from_iter(
        Habit::ALL
            .into_iter()
            .enumerate()
            .map(|(index, habit)| Graph {
                label: habits::wording(habit).0,
                decimals: 1,
                color: theme::CORAL,
                values: periods.iter().map(|it| Some(it.habits?[index])).collect(),
                weights: periods.iter().map(|it| it.pieces.max(1) as f32).collect(),
            }),
    )
}

impl ProgressScreen {
    pub(super) fn new(shell: &mut Shell) -> Self {
        shell.coaching.look_again(&mut shell.profile);
        Self {
            span: None,
            shows_habits: false,
            periods: None,
            is_exporting: false,
        }
    }

    /// Left to itself, it takes the longest span that makes a line.
    fn periods(&mut self, shell: &Shell) -> (usize, &[Period]) {
        let edition = shell.coaching.edition();
        self.periods
            .take_if(|it| it.0 != edition || self.span.is_some_and(|span| span != it.1));
        let (_, span, periods) = self.periods.get_or_insert_with(|| {
            let played = shell.coaching.played();
            let made = |span: usize| {
                (
                    edition,
                    span,
                    Span::ALL[span].periods(&played, shell.profile.records()),
                )
            };
            let longest = || (0..2).map(made).find(|it| it.2.len() > 2);
            self.span
                .map(made)
                .or_else(longest)
                .unwrap_or_else(|| made(2))
        });
        (*span, periods)
    }

    fn graphs(&mut self, shell: &Shell, ui: &mut Ui, line: Rect, area: Rect) {
        let shows_habits = self.shows_habits;
        let (_, periods) = self.periods(shell);
        let is_at_work = coach::work_line(shell, ui, line, Reach::Weeks);
        let (Some(first), Some(last)) = (periods.first(), periods.last()) else {
            let text = if is_at_work { "" } else { tr("progress_empty") };
            ui.canvas
                .paragraph(area.centred(400.0, 100.0), text, Style::body(19.0).centre());
            return;
        };
        let [from, to] = [first, last].map(|it| files::local_time(it.at, Precision::Day));
        let values = [("from", &from as _), ("to", &to as _)];
        let (graphs, text) = match shows_habits {
            true => (
                habit_costs(periods),
                tr("progress_habits_detail").to_owned(),
            ),
            false => (figures(periods), tr_with("progress_detail", &values)),
        };
        if !is_at_work {
            ui.canvas.text(line, &text, Style::body(15.0).muted());
        }
        let across = if area.w > area.h {
            3 + usize::from(shows_habits)
        } else {
            2
        };
        let (width, height) = (
            (area.w + 6.0) / across as f32,
            (area.h + 6.0) / graphs.len().div_ceil(across) as f32,
        );
        for (index, graph) in graphs.iter().enumerate() {
            let (x, y) = (
                (index % across) as f32 * width,
                (index / across) as f32 * height,
            );
            graph.draw(
                ui,
                Rect::new(area.x + x, area.y + y, width - 6.0, height - 6.0),
            );
        }
    }
}

fn export(shell: &mut Shell) -> Next {
    let bytes = transfer::export(&shell.profile, shell.coaching.played());
    let title = format!(
        "counterstack-{}",
        files::local_time(files::unix_time(), Precision::Day)
    );
    match files::save_new(
        &shell.profile.home.path("exports"),
        &title,
        transfer::EXTENSION,
        &bytes,
    ) {
        Ok(path) if platform::IS_BROWSER => {
            platform::download(&path);
            _ = files::remove(&path);
            Next::Stay
        }
        Ok(path) => {
            let text = tr_with(
                "progress_exported_detail",
                &[("file", &text::printable(&path))],
            );
            Next::open(Alert::notice(tr("progress_exported"), &text))
        }
        Err(error) => Next::open(Alert::new(tr("progress_not_exported"), &error)),
    }
}

pub(super) fn import(shell: &mut Shell, file: &Path) -> Alert {
    match transfer::import(&mut shell.profile, file) {
        Ok([rounds, puzzles]) => {
            let text = tr_with(
                "progress_imported_detail",
                &[("count", &rounds), ("own", &puzzles)],
            );
            Alert::notice(tr("progress_imported"), &text)
        }
        Err(error) => Alert::new(tr("progress_not_imported"), &error),
    }
}

impl Screen for ProgressScreen {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        shell.coaching.poll(&mut shell.profile, Reach::Weeks);
        let (mut column, back) = ui.page(tr("progress"), 1100.0);
        let mut top = column.cut_top(ui.target(LINE), 4.0);
        let files = match column.w > column.h {
            true => top.cut_right(top.w * 0.3, GAP),
            false => column.cut_bottom(ui.target(LINE), GAP),
        };
        let dial = top.cut_right(top.w * 0.42, GAP);
        let [figures, habits] = top.columns(6.0);
        self.shows_habits &= !ui.tab(
            "figures",
            figures,
            tr("progress_figures"),
            !self.shows_habits,
        );
        self.shows_habits |= ui.tab("habits", habits, tr("progress_habits"), self.shows_habits);
        let span = self.periods(shell).0;
        if let Some(step) = ui.stepper(
            "span",
            dial,
            "",
            [
                tr("progress_weeks"),
                tr("progress_days"),
                tr("progress_rounds"),
            ][span],
        ) {
            self.span = Some(cycle(span, step, Span::ALL.len()));
        }
        let line = column.cut_top(24.0, 4.0);
        self.graphs(shell, ui, line, column);
        let [out, into] = files.columns(6.0);
        self.is_exporting |= ui.button("export", out, tr("progress_export"));
        if ui.button("import", into, tr("progress_import")) && !platform::ask_for_file() {
            return Next::open(Browse::for_progress(shell));
        }
        if shell.coaching.is_whole() && std::mem::take(&mut self.is_exporting) {
            return export(shell);
        }
        Next::back_if(back)
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        shell.coaching.look_again(&mut shell.profile);
    }
}
