//! Tuning the temper by match results (SPSA).
//!
//! In each game every figure is nudged at random, one way for one player and the other way for the
//! other. The temper then moves a little towards that of the winner.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::engine::Temper;

/// For each figure, a number of its steps.
#[derive(Clone, Copy, Default)]
pub(super) struct Nudge([f32; Temper::KNOBS.len()]);

/// Where tuning starts.
pub(super) const UNTUNED: Temper = Temper {
    caution: 24.0,
    trust: 0.98,
    wariness: 0.2,
    nuisance: -0.2,
    flurry: 0.15,
    offset: 0.0,
    momentum: 0.03,
    finish: 0.06,
    pressure: -0.3,
};

/// For each figure, a change that is large enough to show in results.
const STEPS: Temper = Temper {
    caution: 8.0,
    trust: 0.06,
    wariness: 0.12,
    nuisance: 0.35,
    flurry: 0.15,
    offset: 0.3,
    momentum: 0.03,
    finish: 0.03,
    pressure: 0.2,
};

impl Nudge {
    /// Two opposite nudges.
    pub(super) fn pair(random: &mut Xoshiro256PlusPlus) -> [Self; 2] {
        let steps = std::array::from_fn(|_| if random.random() { 1.0 } else { -1.0 });
        [Self(steps), Self(steps.map(|step| -step))]
    }

    /// `temper`, moved by `share` of this.
    pub(super) fn apply(&self, mut temper: Temper, share: f32) -> Temper {
        let moves = self.0.into_iter().zip(*{ STEPS }.figures());
        for ((figure, (_, range)), (steps, step)) in
            temper.figures().iter_mut().zip(Temper::KNOBS).zip(moves)
        {
            *figure = (*figure + share * steps * step).clamp(*range.start(), *range.end());
        }
        temper
    }
}
