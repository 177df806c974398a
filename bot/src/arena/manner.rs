//! The figures in which a player's style shows.

use counterstack_shared::rules::Spin;
use counterstack_shared::sim::{Event, Lock, Match, Timeline};
use serde::Serialize;

/// Lines of attack, by the kind of clear that made them.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Sources {
    all_clears: u64,
    spins: u64,
    quads: u64,
    /// Other clears that followed a clear.
    combos: u64,
    plain: u64,
}

/// The fields are JSON keys.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Manner {
    attack_from: Sources,
    /// Lines of attack that offset garbage.
    cancelled: u64,
    lines: u64,
    garbage_cleared: u64,
}

impl Manner {
    pub(super) const HEADINGS: [&str; 6] =
        ["quads", "spins", "combos", "all clears", "offsets", "digging"];

    /// Adds what the player in `seat` did in a game.
    pub(super) fn add(&mut self, timeline: &Timeline, seat: usize) {
        let mut game = Match::new(timeline.game().setup().clone());
        let mut note = |event| match event {
            Event::Locked { seat: by, lock } if by == seat => self.add_lock(&lock),
            _ => {}
        };
        while game.step(timeline.log(), &mut note) {}
        self.garbage_cleared += u64::from(game.seats()[seat].stats().garbage_cleared);
    }

    fn add_lock(&mut self, &Lock { clear, attack, cancelled, .. }: &Lock) {
        let sources = &mut self.attack_from;
        let source = match () {
            () if clear.all_clear => &mut sources.all_clears,
            () if clear.spin != Spin::None => &mut sources.spins,
            () if clear.lines == 4 => &mut sources.quads,
            () if attack.streak.combo > 1 => &mut sources.combos,
            () => &mut sources.plain,
        };
        *source += u64::from(attack.lines());
        self.cancelled += u64::from(cancelled);
        self.lines += u64::from(clear.lines);
    }

    /// For each heading, a share of the attack; for digging, of the rows cleared.
    pub(super) fn shares(&self) -> [f64; 6] {
        let Sources { all_clears, spins, quads, combos, plain } = self.attack_from;
        let attack = all_clears + spins + quads + combos + plain;
        let of_attack =
            [quads, spins, combos, all_clears, self.cancelled].map(|part| (part, attack));
        let share = |(part, whole): (u64, u64)| part as f64 / whole.max(1) as f64;
        std::array::from_fn(|index| {
            share(of_attack.get(index).copied().unwrap_or((self.garbage_cleared, self.lines)))
        })
    }
}
