//! How the network's two forecasts and the attacks on the way add up to the worth of a plan.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

/// Worth is in lines of attack. These figures are tuned by who wins in self-play, and are kept with
/// the network's weights.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Temper {
    /// The cost of topping out.
    pub(crate) caution: f32,
    /// The chance that a plan still stands after one more piece. Otherwise it is worth only what the
    /// position that it has reached is worth.
    pub(crate) trust: f32,
    /// The share of `caution` that is charged again for the danger of each position on the way,
    /// where garbage that the plan knows nothing of may rise.
    pub(crate) wariness: f32,
    /// Added for each attack, whatever its size, since each makes a hole of its own.
    pub(crate) nuisance: f32,
    /// Added for each line of an attack that follows straight on a clear.
    pub(crate) flurry: f32,
    /// Added for each line that cancels garbage.
    pub(crate) offset: f32,
    /// How much more a line is worth for each row that the rival is into their danger zone.
    pub(crate) finish: f32,
    /// Added for each line that is sent to a rival who is in view.
    pub(crate) pressure: f32,
}

/// One figure of a [`Temper`].
pub(crate) struct Knob {
    pub(crate) name: &'static str,
    /// Where tuning starts.
    pub(crate) start: f32,
    /// A change that is large enough to show in results.
    pub(crate) step: f32,
    pub(crate) range: RangeInclusive<f32>,
}

impl Temper {
    /// In the order of the fields.
    pub(crate) const KNOBS: [Knob; 8] = [
        Knob { name: "caution", start: 50.0, step: 15.0, range: 1.0..=1000.0 },
        Knob { name: "trust", start: 0.85, step: 0.1, range: 0.1..=1.0 },
        Knob { name: "wariness", start: 0.0, step: 0.1, range: -1.0..=10.0 },
        Knob { name: "nuisance", start: 0.0, step: 0.4, range: -10.0..=10.0 },
        Knob { name: "flurry", start: 0.0, step: 0.2, range: -10.0..=10.0 },
        Knob { name: "offset", start: 0.0, step: 0.4, range: -10.0..=10.0 },
        Knob { name: "finish", start: 0.04, step: 0.05, range: -1.0..=10.0 },
        Knob { name: "pressure", start: -0.1, step: 0.25, range: -1.0..=10.0 },
    ];

    pub(crate) fn figures(&mut self) -> &mut [f32; Self::KNOBS.len()] {
        bytemuck::cast_mut(self)
    }

    /// The worth of an attack by itself, which is what the network learns to forecast. `combo` counts
    /// the clears in a row up to and with it.
    #[inline]
    pub(super) fn attack(&self, lines: u32, combo: u32) -> f32 {
        let per_line = if combo > 1 { 1.0 + self.flurry } else { 1.0 };
        if lines == 0 { 0.0 } else { self.nuisance + per_line * lines as f32 }
    }
}
