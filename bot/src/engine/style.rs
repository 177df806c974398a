//! How hard, and with what taste, to search.

use std::sync::Arc;

use super::{Habits, Network, Temper};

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
