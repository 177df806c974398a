//! The one simulation, which local play, the server, bots and replays all run.
//!
//! It has no clock, socket, file or floating point, so a [`Setup`] and a [`Log`] give the same
//! [`Match`] on every platform.

#![deny(clippy::float_arithmetic)]

mod action;
mod bag;
mod card_blocks;
mod card_effects;
mod card_estimate;
mod card_runner;
#[cfg(test)]
mod card_tests;
mod checkpoint;
mod drill;
mod drill_progress;
mod falling;
mod finesse;
mod game;
mod history;
mod import;
mod ledger;
mod log;
mod packing;
mod seat;
mod set_score;
mod setup;
mod targeting;
mod timeline;
mod trial;
mod undo;

pub use action::{Action, Aim, Help, MAX_LATE_TICKS, Side, Stroke};
pub use card_effects::{Holes, Modifier};
pub use card_estimate::CardEstimate;
pub use card_runner::HeldCard;
pub(crate) use checkpoint::figures;
pub use checkpoint::{Checkpoint, Mismatch};
pub use drill::{Barrage, Drill, Goal, Interval};
pub use falling::Falling;
pub use finesse::{Press, fewest_presses, shortest_presses};
pub(crate) use game::MAX_TICKS;
pub use game::{Event, Match, Outcome};
pub(crate) use import::MAX_SCRIPTED_ATTACKS;
pub use import::{Import, Scripted};
pub(crate) use ledger::LedgerEntry;
pub use ledger::{Incoming, Ledger, Totals};
pub use log::{Log, Slice, SliceError, Track};
pub(crate) use seat::Effect;
pub use seat::{Exit, ExitCause, Lock, Seat, Stats};
pub use set_score::SetScore;
pub use setup::{MAX_PLAYERS, Player, Retry, Setup, SetupError};
pub use timeline::Timeline;
pub use trial::Trial;
pub use undo::Undoable;

/// The version of the simulation's behaviour. It rises whenever a rule changes or the simulation
/// learns something new, and is apart from the versions of the replay and wire encodings.
pub(crate) const VERSION: u16 = 3;
