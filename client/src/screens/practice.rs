//! Playing alone: the choice of mode, and the personal bests.

use counterstack_shared::files;
use counterstack_shared::formats::replay::Summary;
use counterstack_shared::sim::Drill;
use macroquad::math::Rect;

use super::result::banner;
use super::{Alert, Next, Offline, Screen, Viewer};
use crate::messages::{stopwatch, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::{LocalGame, trial};
use crate::profile::records::{Records, Run, Trial};
use crate::screens::shell::Shell;
use crate::ui::{GAP, Id, List, Ui};
use crate::view::commentary;

pub(super) struct Practice;

impl Screen for Practice {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        const BESTS: [Id; 4] = ["best 1", "best 2", "best 3", "best 4"];
        let (mut column, back) = ui.page(
            tr("menu_solo"),
            if ui.canvas.is_short() && ui.by_touch {
                1100.0
            } else {
                640.0
            },
        );
        let rules = shell.profile.rules().clone();
        let mut next = Next::back_if(back);
        let height = ((column.h - GAP) / 5.0 - GAP).min(92.0);
        let mut rows = ui.rows(&mut column, 5, height, GAP);
        if ui.entry("free", rows.take(), tr("free_play"), tr("free_play_detail")) {
            next = Next::open(Offline::start(shell, |name| {
                LocalGame::free(name, rules.without_gravity(), Drill::default())
            }));
        }
        for (trial, bests) in Trial::ALL.into_iter().zip(BESTS) {
            let mut row = rows.take();
            let (title, detail) = trial::wording(trial);
            let best = shell
                .profile
                .records()
                .bests(trial)
                .first()
                .map(|run| (row.cut_right(130.0, GAP), run.result));
            if ui.entry(trial.id(), row, title, detail) {
                next = Next::open(Offline::start(shell, |name| LocalGame::trial(trial, name)));
            }
            if best.is_some_and(|(rect, result)| {
                ui.figure(bests, rect, tr("best"), &trial::write(trial, result))
            }) {
                next = Next::open(Bests {
                    trial,
                    list: List::default(),
                });
            }
        }
        next
    }
}

/// A trial's best runs, each of which can be watched.
struct Bests {
    trial: Trial,
    list: List,
}

impl Screen for Bests {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(trial::wording(self.trial).0, 640.0);
        let runs = shell.profile.records().bests(self.trial);
        ui.canvas.text(
            column.cut_top(24.0, GAP),
            tr("bests_help"),
            Style::body(15.0).muted(),
        );
        let chosen = ui.list(
            "runs",
            column,
            &mut self.list,
            (runs.len(), 56.0),
            |canvas, row, index| {
                draw_run(canvas, row, self.trial, (index, &runs[index]), false);
            },
        );
        match chosen.map(|index| &runs[index].replay) {
            Some(Some(name)) => {
                let viewer = Viewer::open(shell, &shell.profile.library.path(name));
                Next::open_or_explain(viewer, tr("cannot_open_replay"))
            }
            Some(None) => Next::open(Alert::warning(
                tr("cannot_open_replay"),
                tr("bests_no_replay"),
            )),
            None => Next::back_if(back),
        }
    }
}

fn draw_run(
    canvas: &mut Canvas,
    mut row: Rect,
    trial: Trial,
    (index, run): (usize, &Run),
    is_new: bool,
) {
    let color = if is_new { theme::accent() } else { theme::TEXT };
    canvas.text(
        row.cut_left(28.0, 0.0),
        &(index + 1).to_string(),
        Style::display(18.0).muted(),
    );
    canvas.text(
        row.cut_left(104.0, 0.0),
        &trial::write(trial, run.result),
        Style::display(21.0).color(color),
    );
    let date = if is_new {
        tr("bests_now").to_owned()
    } else {
        files::local_time(run.at, files::Precision::Day)
    };
    canvas.text(
        row.cut_right(88.0, GAP),
        &date,
        Style::body(14.0).muted().right(),
    );
    let figures = tr_with(
        "bests_figures",
        &[("pieces", &run.pieces), ("faults", &run.finesse_faults)],
    );
    canvas.text(row, &figures, Style::body(14.0).muted());
}

/// How a trial went, and where that stands among the bests. `run` is `None` for a lost race.
pub(super) fn result(
    ui: &mut Ui,
    mut column: Rect,
    (trial, records): (Trial, &Records),
    run: Option<&Run>,
    summary: &Summary,
) {
    let bests = records.bests(trial);
    let player = &summary.players[0];
    let (title, color) = match run {
        Some(run) => (trial::write(trial, run.result), theme::accent()),
        None => (tr("result_topped_out").to_uppercase(), theme::CORAL),
    };
    banner(&mut ui.canvas, column.cut_top(76.0, 0.0), &title, color);
    let line = column.cut_top(34.0, GAP);
    let style = Style::display(24.0).centre();
    if run.is_some() && run == bests.first() {
        let words = tr_with("bests_new", &[("trial", &trial::wording(trial).0)]);
        ui.canvas.text(line, &words, style.color(theme::AMBER));
    } else {
        let parts = [
            Some(trial::wording(trial).0),
            player.out.map(commentary::out),
        ];
        ui.canvas.text(
            line,
            &Vec::from_iter(parts.into_iter().flatten()).join("  ·  "),
            style,
        );
    }

    let figures = [
        (tr("stat_time"), stopwatch(summary.ticks)),
        (tr("stat_lines"), player.lines.to_string()),
        (tr("stat_pieces"), player.pieces.to_string()),
        (tr("stat_pps"), format!("{:.2}", player.pps)),
        (tr("stat_kpp"), format!("{:.2}", player.kpp)),
        (
            tr("stat_faults"),
            player.finesse_faults.unwrap_or(0).to_string(),
        ),
    ];
    let mut inner = ui.panel(column.cut_top(156.0, GAP));
    for figures in figures.chunks(3) {
        for (mut cell, (label, value)) in inner
            .cut_top(62.0, 4.0)
            .columns::<3>(GAP)
            .into_iter()
            .zip(figures)
        {
            ui.canvas.text(
                cell.cut_top(24.0, 0.0),
                label,
                Style::body(14.0).muted().centre(),
            );
            ui.canvas.text(cell, value, Style::display(26.0).centre());
        }
    }
    let mut table = ui.panel(column).inset(8.0, 0.0);
    ui.canvas.text(
        table.cut_top(26.0, 4.0),
        tr("bests"),
        Style::display(17.0).muted(),
    );
    if bests.is_empty() {
        ui.canvas
            .text(table, tr("bests_none"), Style::body(15.0).muted().centre());
    }
    let height = table.h / 5.0;
    for (index, best) in bests.iter().enumerate() {
        let row = table.cut_top(height, 0.0);
        ui.canvas
            .fill(Rect { h: 1.0, ..row }, theme::line().with_alpha(0.5));
        draw_run(&mut ui.canvas, row, trial, (index, best), Some(best) == run);
    }
}
