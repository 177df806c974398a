//! What a page's workers run, since a browser has no threads.

use crate::coach::odds::Duel;
use crate::coach::puzzle::Candidate;
use crate::coach::review::Decision;
use crate::players::mind::Question;
use crate::players::worker::{Task, decode, encode};
pub use crate::players::worker::{Workers, use_workers};

/// Does one job.
pub fn work(job: &[u8]) -> Vec<u8> {
    let (task, input) = decode(job);
    match task {
        Task::Think => encode(&decode::<Question>(input).0.think()),
        Task::Judge => encode(&decode::<Decision>(input).0.judge()),
        Task::Confirm => encode(&decode::<Candidate>(input).0.confirmed()),
        Task::Weigh => encode(&decode::<Duel>(input).0.chance_of_first()),
    }
}

/// Gives a worker the engine's weights, before its first job.
pub fn use_weights(file: Vec<u8>) {
    _ = crate::engine::weights::FETCHED.set(file);
}
