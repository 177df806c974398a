//! The flow of every kind of game, with no window: a screen shows its state and sends it intents.

pub(crate) mod broadcast;
pub(crate) mod clip;
pub(crate) mod coaching;
mod draft;
mod finished;
#[cfg(test)]
mod handling_tests;
pub(crate) mod lesson;
mod local_game;
pub(crate) mod local_set;
mod mode;
pub(crate) mod online;
pub(crate) mod puzzles;
pub(crate) mod retry;
#[cfg(test)]
mod review_tests;
pub(crate) mod run;
mod saved_game;
pub(crate) mod session;
pub(crate) mod set_review;
pub(crate) mod study;
pub(crate) mod table;
pub(crate) mod training;
pub(crate) mod trial;

pub(crate) use draft::CardOffer;
pub(crate) use finished::FinishedRound;
pub(crate) use local_game::{LocalGame, Unrated};
pub(crate) use mode::Mode;
pub(crate) use saved_game::{Kind, SavedGame};

#[cfg(not(test))]
fn random() -> u64 {
    u64::from_le_bytes(counterstack_shared::files::entropy())
}

/// Every test meets the same seeds.
#[cfg(test)]
fn random() -> u64 {
    thread_local!(static DRAWN: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    DRAWN.replace(DRAWN.get() + 1)
}

/// One of `0..count`.
fn pick(count: usize) -> usize {
    // Spread out, since a test's seeds only count up.
    (random().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33) as usize % count
}
