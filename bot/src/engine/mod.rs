//! Choosing a placement: move generation, evaluation and search. It knows nothing of time.

mod columns;
mod judge;
mod moves;
mod search;

use columns::Columns;
pub(crate) use judge::Weights;
use moves::for_each_placement;
pub(crate) use search::{Style, best_move};
