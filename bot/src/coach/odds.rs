//! The chance of winning a duel that is being watched.

use std::sync::Arc;

use counterstack_shared::rules::Rules;
use counterstack_shared::sim::Match;

use super::Job;
use super::pool::Pool;
use crate::engine::view::View;
use crate::engine::{Weights, win_chance};

/// One moment of a duel. It is complete in itself, so it can be weighed on any thread.
#[cfg_attr(target_family = "wasm", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Duel {
    #[cfg_attr(target_family = "wasm", serde(with = "crate::engine::transfer::rules"))]
    rules: Arc<Rules>,
    views: [View; 2],
}

impl Duel {
    /// There is none unless the match has two players, each with a piece in play.
    pub(crate) fn of(game: &Match) -> Option<Self> {
        let rules = game.setup().rules();
        let [first, second] = game.seats() else {
            return None;
        };
        let view = |seat| View::of(rules, seat, game.tick(), 1);
        Some(Self {
            views: [view(first)?, view(second)?],
            rules: Arc::new(rules.clone()),
        })
    }

    pub(crate) fn chance_of_first(&self) -> f32 {
        win_chance(&Weights::default(), &self.rules, self.views.each_ref())
    }
}

impl Job for Duel {
    type Done = f32;
    #[cfg(not(feature = "native"))]
    const TASK: crate::players::worker::Task = crate::players::worker::Task::Weigh;

    #[cfg(feature = "native")]
    fn work(&self) -> f32 {
        self.chance_of_first()
    }
}

/// The first player's chance at one moment, which is worked out on another thread. It goes by the
/// boards alone, and takes the players to be equally good and fast.
pub struct Odds(Pool<Duel>);

impl Odds {
    /// There are none unless the match has two players, each with a piece in play.
    pub fn of(game: &Match) -> Option<Self> {
        Some(Self(Pool::start(vec![Duel::of(game)?])))
    }

    /// From 0 to 1, once, when it is ready.
    pub fn poll(&mut self) -> Option<f32> {
        self.0.done().pop()
    }
}
