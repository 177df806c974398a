//! The chance of winning, kept up with a duel that is being shown.

use std::time::Duration;

use counterstack_bot::Odds;
use counterstack_shared::sim::Match;

const ASK_EVERY: Duration = Duration::from_millis(250);
/// The figure glides to each answer, since one piece can swing it and the next swing it back.
const GLIDE: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct Forecast {
    asked: Option<Odds>,
    ask_at: Duration,
    updated_at: Duration,
    /// The first player's, less a half: as last answered, and as shown.
    lead: f32,
    shown: f32,
}

impl Forecast {
    /// Returns the first player's chance, if `game` is a duel.
    pub(super) fn follow(&mut self, game: &Match, now: Duration) -> Option<f32> {
        let [first, second] = game.seats() else {
            return None;
        };
        if let Some(chance) = self.asked.as_mut().and_then(Odds::poll) {
            (self.asked, self.lead) = (None, chance - 0.5);
        }
        if game.outcome().is_some() {
            let [first, second] = [first, second].map(|it| f32::from(it.exit().is_none()));
            self.lead = (first - second) / 2.0;
        } else if self.asked.is_none() && now >= self.ask_at {
            (self.asked, self.ask_at) = (Odds::of(game), now + ASK_EVERY);
        }
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.updated_at, now));
        self.shown += (self.lead - self.shown) * elapsed.div_duration_f32(GLIDE).min(1.0);
        Some(0.5 + self.shown)
    }
}
