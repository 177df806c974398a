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

pub(super) fn untuned() -> Temper {
    bytemuck::cast(Temper::KNOBS.map(|knob| knob.start))
}

impl Nudge {
    /// Two opposite nudges.
    pub(super) fn pair(random: &mut Xoshiro256PlusPlus) -> [Self; 2] {
        let steps = std::array::from_fn(|_| if random.random() { 1.0 } else { -1.0 });
        [Self(steps), Self(steps.map(|step| -step))]
    }

    /// `temper`, moved by `share` of this.
    pub(super) fn apply(&self, mut temper: Temper, share: f32) -> Temper {
        for ((figure, knob), steps) in temper.figures().iter_mut().zip(Temper::KNOBS).zip(self.0) {
            *figure =
                (*figure + share * steps * knob.step).clamp(*knob.range.start(), *knob.range.end());
        }
        temper
    }
}
