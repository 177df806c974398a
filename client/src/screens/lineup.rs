//! Choosing several CPUs: two to watch, or a crowd to face.

use counterstack_bot::{Cpu, Opponent};
use macroquad::math::Rect;

use super::ladder::pace;
use super::{Next, Offline, Screen, rules};
use crate::messages::{about, tr};
use crate::paint::{Cut, Style};
use crate::play::{LocalGame, Mode};
use crate::screens::shell::Shell;
use crate::ui::{GAP, Id, ROW, Ui, cycle};
use crate::view::faces::{Face, Mood};

/// One for each CPU that can be faced at once.
const SEATS: [Id; 5] = ["first", "second", "third", "fourth", "fifth"];

pub(super) struct Lineup {
    roster: Vec<Opponent>,
    /// Places in the roster.
    chosen: Vec<usize>,
    watching: bool,
    teamed: bool,
}

impl Lineup {
    /// `first` against its neighbour on the ladder.
    pub(super) fn to_watch(roster: Vec<Opponent>, first: usize) -> Self {
        let second = if first + 1 < roster.len() {
            first + 1
        } else {
            first - 1
        };
        Self {
            roster,
            chosen: vec![first, second],
            watching: true,
            teamed: false,
        }
    }

    /// Two who are quick enough to be worth watching.
    pub(super) fn exhibition(shell: &Shell) -> Self {
        let roster = Opponent::roster(&shell.profile.home).0;
        let wolf = roster.iter().position(|it| it.is_called("wolf"));
        Self::to_watch(roster, wolf.unwrap_or(0))
    }

    pub(super) fn to_face(roster: Vec<Opponent>, first: usize) -> Self {
        Self {
            roster,
            chosen: vec![first; 2],
            watching: false,
            teamed: false,
        }
    }

    fn mode(&self) -> Mode {
        let cpus = self
            .chosen
            .iter()
            .map(|&index| Cpu::from(self.roster[index].clone()))
            .collect();
        if self.watching {
            Mode::Watch(cpus)
        } else {
            Mode::Versus {
                cpus,
                teamed: self.teamed,
            }
        }
    }
}

impl Screen for Lineup {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let title = if self.watching {
            tr("lineup_watch")
        } else {
            tr("lineup_several")
        };
        let (mut column, back) = ui.page(
            title,
            if ui.canvas.is_short() && ui.by_touch {
                1100.0
            } else {
                560.0
            },
        );
        ui.by_touch.then(|| ui.prefer_focus("start"));
        let line = ((column.h - 60.0) / (self.chosen.len() + 3) as f32 - GAP).min(ROW);
        let line = ui.target(line);
        let mut side = (column.w > 800.0).then(|| column.cut_left(column.w / 2.0, GAP));
        if !self.watching {
            let count = self.chosen.len();
            if let Some(step) = ui.stepper(
                "count",
                column.cut_top(line, GAP),
                tr("lineup_count"),
                &count.to_string(),
            ) {
                let count = count
                    .saturating_add_signed(step as isize)
                    .clamp(2, SEATS.len());
                self.chosen
                    .resize(count, self.chosen[self.chosen.len() - 1]);
            }
        }
        let height = if self.chosen.len() <= 3 && !ui.canvas.is_short() {
            100.0
        } else {
            line
        };
        for (id, chosen) in SEATS.into_iter().zip(&mut self.chosen) {
            picker(
                ui,
                id,
                side.as_mut().unwrap_or(&mut column).cut_top(height, GAP),
                &self.roster,
                chosen,
            );
        }
        if !self.watching {
            let value = if self.teamed {
                tr("lineup_teamed")
            } else {
                tr("lineup_each_alone")
            };
            self.teamed ^= ui
                .stepper(
                    "teamed",
                    column.cut_top(line, GAP),
                    tr("lineup_sides"),
                    value,
                )
                .is_some();
        }
        let next = rules::offline_choice(shell, ui, column.cut_top(line, GAP));
        if ui.button("start", column.cut_top(ui.target(60.0), GAP), tr("start")) {
            let rules = shell.profile.rules().clone();
            return Next::open(Offline::start(shell, |name| {
                LocalGame::new(self.mode(), name, rules)
            }));
        }
        if self.watching {
            ui.canvas.paragraph(
                column.inset(16.0, 8.0),
                tr("lineup_plans"),
                Style::body(15.0).muted().centre(),
            );
        }
        if back { Next::Back } else { next }
    }
}

/// A stepper through `roster` with the chosen one's face and, if `rect` has room, its line.
pub(super) fn picker(ui: &mut Ui, id: Id, mut rect: Rect, roster: &[Opponent], chosen: &mut usize) {
    let opponent = &roster[*chosen];
    const FACE: f32 = 84.0;
    let style = Style::body(14.0).muted();
    let row_height = ui.target(ROW).min(rect.h);
    let lines = style.wrap(about(opponent), rect.w - FACE - GAP - 8.0).len();
    let fits_beside_the_face = lines as f32 * style.line_height() <= rect.h - row_height - 4.0;
    let face = fits_beside_the_face.then(|| rect.cut_left(rect.h.min(FACE), GAP));
    let mut row = rect.cut_top(row_height, 4.0);
    let face = face.unwrap_or_else(|| row.cut_left(row_height, GAP));
    Face::of(opponent).live(&mut ui.canvas, face, Mood::Calm, ui.now);
    let step = ui.stepper(
        id,
        row,
        &pace(opponent.pieces_per_second()),
        opponent.name(),
    );
    ui.canvas
        .paragraph(rect.inset(4.0, 0.0), about(opponent), style);
    *chosen = cycle(*chosen, step.unwrap_or(0), roster.len());
}
