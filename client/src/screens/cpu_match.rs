//! A match against the CPU, its pause menu and its result.

use std::time::Duration;

use counterstack_bot::{Cpu, Pilot, Threaded};
use counterstack_shared::files;
use counterstack_shared::rules::Rules;
use counterstack_shared::sim::{Action, Setup, Timeline};
use counterstack_shared::tick_at;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::cpu_setup::cpu_name;
use super::result::{Choice, Finished, Standing};
use super::{Alert, Next, Screen};
use crate::input::{Controls, Input};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Icon, theme};
use crate::shell::Shell;
use crate::stage::{Scene, Stage};
use crate::ui::{GAP, Intent, ROW, Ui};

const PLAYER: usize = 0;
const CPU: usize = 1;
const COUNTDOWN: Duration = Duration::from_secs(3);
/// Counted at double speed: someone who has just asked for it is ready.
const QUICK_COUNTDOWN: Duration = Duration::from_millis(1500);
/// After a longer hitch than this, the match waits for the player rather than racing to catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

enum Phase {
    Countdown { left: Duration, whole: Duration },
    Running,
    Paused,
    Over(Box<Finished>),
}

pub(crate) struct CpuMatch {
    opponent: Cpu,
    timeline: Timeline,
    pilot: Pilot<Threaded>,
    controls: Controls,
    stage: Stage,
    phase: Phase,
    /// Time played, without pauses.
    elapsed: Duration,
    last_frame: Option<Duration>,
    /// Matches won by each seat since this screen opened.
    wins: [u32; 2],
    /// Whether the player has been told why a program forfeited.
    explained: bool,
}

impl CpuMatch {
    pub(crate) fn new(shell: &Shell, opponent: Cpu, rules: Rules) -> Self {
        let random = || u64::from_le_bytes(files::entropy());
        let names = [shell.settings.name.clone(), cpu_name(&opponent)];
        Self {
            pilot: opponent.pilot(&rules, random()),
            timeline: Timeline::new(
                Setup::free_for_all(rules, random(), names)
                    .expect("the rules were checked when they were read"),
            ),
            opponent,
            controls: Controls::default(),
            stage: Stage::default(),
            phase: Phase::Countdown { left: COUNTDOWN, whole: COUNTDOWN },
            elapsed: Duration::ZERO,
            last_frame: None,
            wins: [0; 2],
            explained: false,
        }
    }

    fn count_down_quickly(&mut self) {
        self.phase = Phase::Countdown { left: QUICK_COUNTDOWN, whole: QUICK_COUNTDOWN };
    }

    fn rematch(&mut self, shell: &mut Shell) {
        self.close(shell);
        *self = Self {
            wins: self.wins,
            ..Self::new(shell, self.opponent.clone(), self.timeline.game().setup().rules().clone())
        };
        self.count_down_quickly();
    }

    /// Runs the ticks that are due, and then this frame's keys, so that they show in this frame.
    fn play(&mut self, shell: &mut Shell, ui: &Ui) {
        let passed = ui
            .now
            .saturating_sub(self.last_frame.replace(ui.now).unwrap_or(ui.now))
            .min(LONGEST_FRAME);
        match &mut self.phase {
            Phase::Countdown { left, .. } if *left > passed => *left -= passed,
            Phase::Countdown { .. } => self.phase = Phase::Running,
            Phase::Running => self.elapsed += passed,
            Phase::Paused | Phase::Over(_) => {}
        }
        let running = matches!(self.phase, Phase::Running);
        let (timeline, on_event) =
            (&mut self.timeline, &mut |event| self.stage.observe(ui.now, event));
        while running
            && timeline.game().tick() < tick_at(self.elapsed)
            && timeline.game().outcome().is_none()
        {
            while let (seats, tick) = (timeline.game().seats(), timeline.game().tick())
                && let Some(action) = self.pilot.poll(&seats[CPU], Some(&seats[PLAYER]), tick)
                && timeline.act(CPU, action, on_event)
            {}
            timeline.end_tick(on_event);
        }
        let (settings, aim) = (
            (&shell.settings.handling, &shell.settings.keys),
            timeline.game().seats()[PLAYER].aim(),
        );
        self.controls.update(ui.now, &ui.events, settings, aim, |action| {
            running && timeline.act(PLAYER, action, on_event)
        });

        if let Some(outcome) = timeline.game().outcome().filter(|_| running) {
            outcome.winners.iter().for_each(|&seat| self.wins[seat] += 1);
            self.phase =
                Phase::Over(Box::new(Finished::save(shell, timeline, Some(PLAYER), ui.now)));
        }
    }

    fn has_begun(&self) -> bool {
        self.timeline.game().seats()[PLAYER].stats().pieces > 0
    }

    fn give_up(&mut self) {
        self.timeline.act(PLAYER, Action::Forfeit, &mut drop);
        self.timeline.end_tick(&mut drop);
    }

    fn pause_menu(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let mut rows = ui.dialog((tr("paused"), theme::TEXT), "", 3);
        if ui.button("resume", rows.cut_top(ROW, GAP), tr("resume")) || ui.take(Intent::Back) {
            self.count_down_quickly();
        }
        if ui.button("restart", rows.cut_top(ROW, GAP), tr("restart")) || ui.pressed(KeyCode::R) {
            self.rematch(shell);
        }
        if ui.button("give up", rows, tr("give_up")) {
            // With nothing played there is no result to show.
            if !self.has_begun() {
                return Next::Back;
            }
            self.give_up();
            self.phase = Phase::Running;
        }
        Next::Stay
    }
}

impl Screen for CpuMatch {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        self.play(shell, ui);

        if let Phase::Over(finished) = &mut self.phase
            && finished.is_due(ui)
        {
            if let Some(reason) = self.pilot.forfeit_reason()
                && !std::mem::replace(&mut self.explained, true)
            {
                let name = cpu_name(&self.opponent);
                let why = tr_with("cpu_forfeit_detail", &[("name", &name), ("reason", &reason)]);
                return Next::open(Alert::new(tr("cpu_forfeit"), &why));
            }
            let score = format!("{} - {}", self.wins[PLAYER], self.wins[CPU]);
            match finished.show(
                ui,
                &Standing { score, offer: Some(tr("rematch")), in_a_set: false, mid_set: false },
            ) {
                Some(Choice::Rematch) => self.rematch(shell),
                Some(Choice::Watch) => return finished.watch(),
                Some(Choice::Leave) => return Next::Back,
                None => {}
            }
            return Next::Stay;
        }

        let mut scene = Scene::of(self.timeline.game(), Some(PLAYER));
        if let Phase::Countdown { left, whole } = self.phase {
            scene.countdown = Some(left.mul_f32(COUNTDOWN.div_duration_f32(whole)));
        }
        for (contender, wins) in
            scene.contenders.iter_mut().zip(self.wins).filter(|_| self.wins != [0; 2])
        {
            contender.note = tr_with("note_wins", &[("wins", &wins)]);
        }
        let area = ui.canvas.bounds().inset(6.0, 6.0);
        self.stage.draw(&mut ui.canvas, area, &scene, ui.now);

        if matches!(self.phase, Phase::Paused) {
            return self.pause_menu(shell, ui);
        }
        if self.is_playing()
            && (ui.corner_button(Rect::new(0.0, 0.0, ROW, ROW), Icon::Pause)
                || ui.take(Intent::Back)
                || (ui.events.contains(&Input::FocusLost) && ui.inbox.is_unfocused()))
        {
            self.phase = Phase::Paused;
        }
        Next::Stay
    }

    fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Countdown { .. } | Phase::Running)
    }

    /// A match that is left is given up, and saved like any other.
    fn close(&mut self, shell: &mut Shell) {
        if self.has_begun() && !matches!(self.phase, Phase::Over(_)) {
            self.give_up();
            Finished::save(shell, &self.timeline, Some(PLAYER), Duration::ZERO);
        }
    }
}
