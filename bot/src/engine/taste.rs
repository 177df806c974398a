//! What an opponent cares about besides winning. Every figure is in lines of attack.

use counterstack_shared::rules::{Piece, Placement, Spin, WIDTH};
use serde::Deserialize;

use super::Position;
use super::problem::Step;

/// What a clear that sends too little costs: for any such clear, and for each of its rows.
const WASTE: [f32; 2] = [0.7, 0.3];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Taste {
    pub(crate) likes: Likes,
    pub(crate) keeps: Keeps,
    /// A clear that sends fewer lines is a waste of its rows.
    pub(crate) smallest_attack: u32,
    /// Added for each line of attack. Below nothing, attacks are saved for later.
    pub(crate) eagerness: f32,
}

/// What each of these is worth, beyond what it sends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Likes {
    pub(crate) quads: f32,
    pub(crate) spins: f32,
    /// For each clear that follows another.
    pub(crate) combos: f32,
    pub(crate) all_clears: f32,
    /// For each row of garbage cleared.
    pub(crate) digging: f32,
    /// For each line cancelled.
    pub(crate) offsets: f32,
}

/// What it costs to give each of these up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Keeps {
    pub(crate) well: f32,
    pub(crate) t: f32,
    pub(crate) i: f32,
    pub(crate) back_to_back: f32,
    pub(crate) combo: f32,
}

impl Taste {
    /// What a lock is worth to this taste.
    pub(super) fn of(&self, from: &Position, placement: Placement, step: &Step) -> f32 {
        let (Self { likes, keeps, .. }, Step { clear, blow, .. }) = (self, step);
        let (after, when) =
            (&step.node.position, |holds: bool, worth: f32| if holds { worth } else { 0.0 });
        let (quad, spun) = (clear.lines == 4, clear.spin == Spin::Full && clear.lines > 0);
        let gained = when(quad, likes.quads)
            + when(spun, likes.spins)
            + when(blow.combo > 1, likes.combos)
            + when(clear.all_clear, likes.all_clears)
            + likes.digging * f32::from(step.dug)
            + likes.offsets * blow.cancelled as f32
            + self.eagerness * blow.lines as f32;

        let parts_with = |piece| placement.piece == piece && after.spare != Some(piece);
        let too_small = clear.lines > 0 && blow.lines < self.smallest_attack;
        let lost = when(too_small, blow.lines as f32 + WASTE[0] + WASTE[1] * clear.lines as f32)
            + when(keeps.well != 0.0 && !quad && !spun && fills_well(from, placement), keeps.well)
            + when(parts_with(Piece::T) && !spun, keeps.t)
            + when(parts_with(Piece::I) && !quad, keeps.i)
            + when(
                from.streak.back_to_back > 0 && after.streak.back_to_back == 0,
                keeps.back_to_back,
            )
            + when(from.streak.combo > 0 && after.streak.combo == 0, keeps.combo);
        gained - lost
    }
}

/// Whether a piece goes into or over the one column that is lower than every other.
fn fills_well(position: &Position, placement: Placement) -> bool {
    let heights = position.board.heights();
    let is_well = |x: usize| (0..WIDTH).all(|other| other == x || heights[other] > heights[x]);
    placement.cells().iter().any(|&(x, _)| is_well(x as usize))
}
