//! A review that is made in the background.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use counterstack_shared::replay::Replay;

use super::{Case, Judgement, Review};

/// Judges a round on threads of its own, which end when it is dropped.
#[derive(Debug)]
pub struct Reviewer {
    review: Review,
    judgements: Receiver<Judgement>,
    total: usize,
}

impl Reviewer {
    /// Starts on a replay that has been verified, with the moves of the player in seat `first`.
    pub fn start(replay: &Replay, first: usize) -> Self {
        let mut cases = Case::all(replay);
        cases.sort_by_key(|case| (case.seat != first, case.seat));
        let (total, (outbox, judgements)) = (cases.len(), channel());
        let queue = Arc::new(Mutex::new(cases.into_iter()));
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            let (queue, outbox) = (queue.clone(), outbox.clone());
            std::thread::spawn(move || {
                let next = || queue.lock().ok()?.next();
                std::iter::from_fn(next).try_for_each(|case| outbox.send(case.judge()).ok())
            });
        }
        Self { review: Review::default(), judgements, total }
    }

    /// Takes in what has been judged since the last call. It never waits.
    pub fn poll(&mut self) {
        self.review.extend(self.judgements.try_iter());
    }

    /// The review as of the last [`Reviewer::poll`].
    pub fn review(&self) -> &Review {
        &self.review
    }

    /// How much of it there is, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.total == 0 { 1.0 } else { self.review.judgements.len() as f32 / self.total as f32 }
    }

    /// Waits for the whole review.
    pub fn finish(mut self) -> Review {
        self.review.extend(self.judgements.iter());
        self.review
    }
}
