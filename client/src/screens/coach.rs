//! The player's costliest habits, and how they stand beside the ranks.

use counterstack_bot::habits::Found;
use counterstack_bot::standing::{Level, RANKS};
use macroquad::math::{Rect, vec2};

use super::progress::ProgressScreen;
use super::puzzles::Puzzles;
use super::training::TrainingScreen;
use super::{Next, Screen, Viewer};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::coaching::{Findings, Reach};
use crate::play::training::{Training, drill_for};
use crate::screens::shell::Shell;
use crate::ui::{GAP, Id, Ui};
use crate::view::habits;

const HABITS: [Id; 3] = ["habit 1", "habit 2", "habit 3"];
const EXAMPLES: [Id; 3] = ["example 1", "example 2", "example 3"];

type Figure = fn(Level) -> f32;

enum Asked {
    Example(usize),
    Drill,
}

pub(super) struct Coach {
    /// The habit whose advice and examples are shown.
    open: usize,
}

impl Coach {
    pub(super) fn new(shell: &mut Shell) -> Self {
        shell.coaching.look_again(&mut shell.profile);
        Self { open: 0 }
    }

    fn habits(&mut self, ui: &mut Ui, mut area: Rect, findings: &Findings) -> Option<Asked> {
        let found = &findings.habits;
        if found.is_empty() {
            let (inner, text) = (ui.panel(area), habits::silence(findings.is_enough));
            ui.canvas.fitted_paragraph(inner, &text, Style::body(17.0));
            return None;
        }
        self.open = self.open.min(found.len() - 1);
        let height = (area.h / 5.6).clamp(ui.target(44.0), 68.0);
        for (index, (id, found)) in HABITS.into_iter().zip(found).enumerate() {
            let tile = area.cut_top(height, 6.0);
            if ui.tile(id, tile) {
                self.open = index;
            }
            let mut inner = tile.inset(14.0, height * 0.1);
            let color = if index == self.open {
                theme::accent()
            } else {
                theme::TEXT
            };
            let name = format!("{}  {}", index + 1, habits::wording(found.habit).0);
            ui.canvas.text(
                inner.cut_top(inner.h * 0.56, 0.0),
                &name,
                Style::display(20.0).color(color),
            );
            ui.canvas
                .text(inner, &habits::cost(found), Style::body(14.0).muted());
        }
        examples(ui, area, &found[self.open])
    }
}

fn examples(ui: &mut Ui, mut area: Rect, found: &Found) -> Option<Asked> {
    area.h = area.h.min(170.0);
    let [drill, places @ ..] = area.cut_bottom(ui.target(44.0), 6.0).columns::<4>(6.0);
    let inner = ui.panel(area).inset(0.0, -6.0);
    ui.canvas
        .fitted_paragraph(inner, habits::wording(found.habit).1, Style::body(16.0));
    let mut chosen = ui
        .button("drill", drill, tr("coach_drill"))
        .then_some(Asked::Drill);
    for (nth, (id, place)) in EXAMPLES
        .into_iter()
        .zip(places)
        .take(found.examples.len())
        .enumerate()
    {
        if ui.button(
            id,
            place,
            &tr_with("coach_example", &[("number", &(nth + 1))]),
        ) {
            chosen = Some(Asked::Example(nth));
        }
    }
    chosen
}

/// One figure, as a place along the ranks.
fn scale(
    canvas: &mut Canvas,
    mut rect: Rect,
    (label, decimals): (&str, usize),
    own: Level,
    figure: Figure,
) {
    let heading = rect.cut_top(20.0, 2.0);
    canvas.text(heading, label, Style::display(16.0).muted());
    let text = format!("{:.decimals$}", figure(own));
    canvas.text(
        heading,
        &text,
        Style::display(18.0).color(theme::accent()).right(),
    );
    let track = rect.cut_top(12.0, 0.0).inset(10.0, 5.0);
    canvas.fill(track, theme::line());
    let x = |rank: f32| track.x + track.w * rank / (RANKS.len() - 1) as f32;
    let marks = RANKS.map(|(_, level)| figure(level));
    for (index, (name, _)) in RANKS.iter().enumerate() {
        let at = x(index as f32);
        canvas.dot(vec2(at, track.center().y), 2.5, theme::muted());
        canvas.text(
            Rect::new(at - 14.0, rect.y, 28.0, 16.0),
            name,
            Style::body(12.0).muted().centre(),
        );
    }
    let passed = marks
        .array_windows()
        .map(|[low, high]| ((figure(own) - low) / (high - low)).clamp(0.0, 1.0));
    canvas.dot(
        vec2(x(passed.sum()), track.center().y),
        6.0,
        theme::accent(),
    );
}

fn standing(ui: &mut Ui, rect: Rect, level: Level) {
    let mut inner = ui.panel(rect).inset(0.0, -4.0);
    let height = (inner.h * 0.19).clamp(48.0, 64.0);
    let scales: [(_, Figure); 4] = [
        ((tr("coach_digging"), 1), |it| it.digging),
        ((tr("stat_app"), 2), |it| it.efficiency),
        ((tr("trends_pace"), 2), |it| it.pace),
        ((tr("coach_attack"), 0), Level::attack),
    ];
    for (label, figure) in scales {
        scale(
            &mut ui.canvas,
            inner.cut_bottom(height, 0.0),
            label,
            level,
            figure,
        );
    }
    inner.h -= 6.0;
    ui.canvas
        .fitted_paragraph(inner, &habits::standing(level), Style::body(17.0));
}

/// Says what the coach is at work on, if anything. Returns whether it is.
pub(super) fn work_line(shell: &Shell, ui: &mut Ui, rect: Rect, reach: Reach) -> bool {
    let text = match (
        shell.coaching.files_read(),
        shell.coaching.progress(&shell.profile, reach),
    ) {
        (_, Some((done, all))) if done < all => {
            tr_with("coach_reviewing", &[("number", &(done + 1)), ("all", &all)])
        }
        (Some((done, all)), _) => {
            tr_with("coach_reading", &[("number", &(done + 1)), ("all", &all)])
        }
        (None, Some(_)) => tr("loading").to_owned(),
        (None, None) => return false,
    };
    // A picture that stood still would be given few frames to work in.
    let dots = ".".repeat((ui.now.as_millis() / 100 % 4) as usize);
    ui.canvas
        .text(rect, &(text + &dots), Style::body(15.0).color(theme::AMBER));
    true
}

impl Screen for Coach {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        shell.coaching.poll(&mut shell.profile, Reach::Latest);
        let (mut column, back) = ui.page(tr("coach"), 1000.0);
        let line = match ui.canvas.is_short() {
            true => Rect::new(column.center().x, column.y - 50.0, column.w / 2.0, 24.0),
            false => column.cut_top(22.0, GAP),
        };
        let is_at_work = work_line(shell, ui, line, Reach::Latest);
        let is_wide = column.w > column.h;
        let mut side = match is_wide {
            true => Rect {
                h: column.h.min(480.0),
                ..column.cut_right(column.w * 0.44, GAP)
            },
            false => column.cut_bottom(column.h * 0.52, GAP),
        };
        column.h = column.h.min(400.0 + if is_wide { 0.0 } else { 60.0 });
        let [puzzles, progress] = side.cut_bottom(ui.target(44.0), 6.0).columns(6.0);
        let mut next = Next::back_if(back);
        if let Some(findings) = shell.coaching.findings() {
            if !is_at_work && !findings.rounds.is_empty() {
                let text = tr_with("coach_detail", &[("count", &findings.rounds.len())]);
                ui.canvas.text(line, &text, Style::body(15.0).muted());
            }
            findings.level.inspect(|&level| standing(ui, side, level));
            let asked = self.habits(ui, column, findings);
            match asked.map(|asked| (asked, &findings.habits[self.open])) {
                Some((Asked::Drill, found)) => {
                    next = TrainingScreen::of(Training::of(drill_for(
                        found.habit,
                        shell.profile.progress(),
                    )))
                }
                Some((Asked::Example(nth), found)) => {
                    let source = findings.source(found.examples[nth]);
                    next = Viewer::at_source(shell, &source);
                }
                None => {}
            }
        } else {
            let (done, all) = shell
                .coaching
                .progress(&shell.profile, Reach::Latest)
                .unwrap_or_default();
            ui.progress(
                column.centred(420.0, 46.0),
                tr("review_running"),
                done as f32 / all.max(1) as f32,
            );
        }
        if ui.button("puzzles", puzzles, tr("puzzles")) {
            next = Next::open(Puzzles::new(shell));
        }
        if ui.button("progress", progress, tr("progress")) {
            next = Next::open(ProgressScreen::new(shell));
        }
        next
    }
}
