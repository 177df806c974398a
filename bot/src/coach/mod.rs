//! Helping a person: hints, reviews, habits and puzzles.

pub(crate) mod digest;
pub mod habits;
pub(crate) mod hint;
#[cfg(any(feature = "native", target_family = "wasm"))]
pub(crate) mod odds;
#[cfg(any(feature = "native", target_family = "wasm"))]
#[cfg_attr(feature = "native", path = "threads.rs")]
#[cfg_attr(not(feature = "native"), path = "workers.rs")]
pub(crate) mod pool;
pub mod puzzle;
pub mod review;
pub mod standing;

/// Some thinking that is complete in itself, so that any thread or worker can do it.
#[cfg(any(feature = "native", target_family = "wasm"))]
pub(crate) trait Job: Send + 'static {
    type Done: Send + 'static;
    #[cfg(not(feature = "native"))]
    const TASK: crate::players::worker::Task;

    /// A page's worker is told which by the task instead.
    #[cfg(feature = "native")]
    fn work(&self) -> Self::Done;
}
