//! Counterstack's CPU opponents.
//!
//! A [`Pilot`] sits in a seat and presses keys. It puts what a person there could see into a
//! [`Question`], and a [`Mind`] somewhere else turns that into an [`Answer`].
//!
//! The modules are layers, and each uses only those before it: `engine`, `book`, `players`, `coach`, `lab`,
//! and then `command` or, in a browser, `worker`.
//!
//! ```
//! use counterstack_bot::{Immediate, Pilot, press_keys};
//! use counterstack_shared::sim::{Match, Setup};
//! use counterstack_shared::{Name, rules::Preset};
//!
//! let rules = Preset::Standard.rules();
//! let mut pilot = Pilot::new("beaver".parse()?, &rules, 1, Immediate::default());
//! let mut game = Match::new(Setup::free_for_all(rules, 7, [Name::new("CPU")])?);
//! while game.tick() < 3600 {
//!     press_keys(&mut game, [(0, &mut pilot)], &mut drop);
//!     game.end_tick(&mut drop);
//! }
//! assert!(game.seats()[0].stats().lines > 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod book;
mod coach;
#[cfg(feature = "cli")]
mod command;
mod engine;
#[cfg(feature = "cli")]
mod lab;
mod players;
#[cfg(target_family = "wasm")]
pub mod worker;

pub use coach::digest::Digest;
pub use coach::hint::Adviser;
#[cfg(any(feature = "native", target_family = "wasm"))]
pub use coach::odds::Odds;
pub use coach::{habits, puzzle, review, standing};
#[cfg(feature = "cli")]
pub use command::run_command;
pub use engine::view::Move;
pub use engine::{Ghost, all_clear, ghosts};
#[cfg(any(feature = "native", target_family = "wasm"))]
pub use players::Threaded;
#[cfg(any(feature = "native", target_family = "wasm"))]
pub use players::cpu::Cpu;
pub use players::draft::draft;
pub use players::mind::{Answer, Immediate, Mind, Question};
pub use players::opponent::{Opponent, OpponentError};
pub use players::pilot::{Pilot, slowest_pace};
pub use players::room_player::RoomPlayer;
pub use players::seats::{Seats, press_keys, rival_of};
