//! How hard, and with what taste, to search.

use std::sync::Arc;

use super::{Habits, Network};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Style {
    /// The most pieces to look ahead, the current one included.
    pub(crate) depth: usize,
    /// Positions to judge for each move, where no clock decides.
    pub(crate) nodes: u64,
    pub(crate) threads: usize,
    /// The most by which a first move is misjudged, in lines of attack. A little keeps two copies of
    /// one opponent, who are dealt the same pieces, from mirroring each other for ever.
    pub(crate) misjudgement: f32,
    pub(crate) sight: Sight,
    pub(crate) judge: Judge,
}

/// How much of the view is heeded. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "native", derive(serde::Deserialize), serde(rename_all = "lowercase"))]
pub(crate) enum Sight {
    Board,
    Garbage,
    Rival,
}

/// What decides how good a position is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Judge {
    /// Rules of thumb, for opponents that should play as a person does.
    Habits(&'static Habits),
    Network(Arc<Network>, Temper),
}

/// How the network's two forecasts and the attacks on the way add up to the worth of a plan. Worth
/// is in lines of attack.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "native", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub(crate) struct Temper {
    /// The cost of topping out.
    pub(crate) caution: f32,
    /// The chance that a plan still stands after one more piece. Otherwise it is worth only what the
    /// position that it has reached is worth.
    pub(crate) trust: f32,
    /// The share of `caution` that is charged again for the danger of each position on the way,
    /// where garbage that the plan knows nothing of may rise.
    pub(crate) wariness: f32,
    /// Added for each line that cancels garbage.
    pub(crate) offset: f32,
    /// Added for each attack, whatever its size, since each makes a hole of its own.
    pub(crate) nuisance: f32,
    /// How much more a line is worth for each row that the rival is into their danger zone.
    pub(crate) finish: f32,
}

impl Temper {
    pub(crate) const TUNED: Self =
        Self { caution: 60.0, trust: 0.85, wariness: 0.0, offset: 0.0, nuisance: 0.0, finish: 0.0 };

    /// Names the first figure that is out of range.
    #[cfg(feature = "native")]
    pub(crate) fn check(&self) -> Result<(), String> {
        use counterstack_shared::text;
        let Self { caution, trust, wariness, offset, nuisance, finish } = *self;
        text::within("temper.caution", caution, 0.0..=1000.0)?;
        text::within("temper.trust", trust, 0.1..=1.0)?;
        text::within("temper.wariness", wariness, 0.0..=10.0)?;
        text::within("temper.offset", offset, -10.0..=10.0)?;
        text::within("temper.nuisance", nuisance, -10.0..=10.0)?;
        text::within("temper.finish", finish, 0.0..=10.0)
    }
}

impl Default for Temper {
    fn default() -> Self {
        Self::TUNED
    }
}
