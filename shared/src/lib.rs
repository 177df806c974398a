//! Counterstack's rules, match simulation, replay format and network protocol.
//!
//! A module uses only those before it: `cause`, `text`, `name`, `codec`, `piece`, [`cards`],
//! [`rules`], [`sim`], [`formats`], [`tournament`], [`net`], `files`, `quic`.
//!
//! ```
//! use counterstack_shared::Name;
//! use counterstack_shared::rules::Preset;
//! use counterstack_shared::sim::{Action, Setup, Timeline};
//!
//! let names = ["Stacker", "Idler"].map(Name::new);
//! let mut duel = Timeline::new(Setup::free_for_all(Preset::Standard.rules(), 7, names)?);
//! while duel.game().outcome().is_none() {
//!     duel.act(0, Action::HardDrop, &mut drop);
//!     duel.end_tick(&mut drop);
//! }
//! assert_eq!(duel.game().outcome().unwrap().winners, [1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cards;
mod cause;
mod codec;
#[cfg(feature = "files")]
pub mod files;
pub mod formats;
mod name;
pub mod net;
mod piece;
#[cfg(feature = "quic")]
pub mod quic;
pub mod rules;
pub mod sim;
pub mod text;
pub mod tournament;

use std::time::Duration;

pub use cause::{Cause, Explain, fill_in};
pub use name::Name;

/// A moment in a match, counted from its start.
pub type Tick = u32;

/// How often gravity and locking advance.
pub const TICKS_PER_SECOND: Tick = 60;

/// The tick in progress when a match has run for `elapsed`.
pub fn tick_at(elapsed: Duration) -> Tick {
    let ticks = elapsed.as_nanos() * u128::from(TICKS_PER_SECOND) / 1_000_000_000;
    Tick::try_from(ticks).unwrap_or(Tick::MAX)
}

/// How long a match has run when `tick` begins.
pub const fn time_of(tick: Tick) -> Duration {
    Duration::from_nanos((tick as u64 * 1_000_000_000).div_ceil(TICKS_PER_SECOND as u64))
}
