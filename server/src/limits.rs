//! Every bound on what a peer can make the server do, in one place. docs/hosting/limits.md lists them.

use std::time::Duration;

use counterstack_shared::sim::MAX_LATE_TICKS;
use counterstack_shared::{Cause, Tick, text};
use serde::Deserialize;

/// The limits that an operator can change.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Connections in all.
    pub connections: usize,
    /// Connections from one IPv4 address or one IPv6 /64.
    pub connections_per_address: usize,
    /// Rooms in all.
    pub rooms: usize,
    /// Spectators in one room.
    pub spectators: usize,
    /// Events that players have held and the server keeps. With 0, they can hold none.
    pub events: usize,
    /// Minutes that a client may go without asking for anything, playing or watching.
    pub idle_minutes: u64,
    /// Mebibytes of replays to keep from ordinary rooms. With 0, none is kept.
    pub replays_mib: usize,
    /// Mebibytes of replays that players have published. Past that, no more are taken.
    pub published_mib: usize,
    /// Players who join the ladder from one address in a day.
    pub identities_per_day: u32,
    /// Replays, runs, reports, blocks and moves of an identity from one address in an hour.
    pub uploads_per_hour: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 2000,
            connections_per_address: 64,
            rooms: 1000,
            spectators: 32,
            events: 100,
            idle_minutes: 30,
            replays_mib: 0,
            published_mib: 1024,
            identities_per_day: 100,
            uploads_per_hour: 120,
        }
    }
}

impl Limits {
    pub(crate) fn identities(&self) -> Rate {
        Rate::in_any(Duration::from_hours(24), self.identities_per_day)
    }

    pub(crate) fn uploads(&self) -> Rate {
        Rate::in_any(Duration::from_hours(1), self.uploads_per_hour)
    }

    pub(crate) fn check(&self) -> Result<(), Cause> {
        const MILLION: usize = 1_000_000;
        const MINUTES_IN_A_YEAR: u64 = 365 * 24 * 60;
        let key = |name: &str| Cause::Value(format!("limits.{name}"));
        text::check_range(key("connections"), self.connections, 2..=MILLION)?;
        text::check_range(
            key("connections_per_address"),
            self.connections_per_address,
            1..=MILLION,
        )?;
        text::check_range(key("rooms"), self.rooms, 1..=MILLION)?;
        text::check_range(key("spectators"), self.spectators, 0..=1000)?;
        text::check_range(key("events"), self.events, 0..=1000)?;
        text::check_range(key("replays_mib"), self.replays_mib, 0..=1024)?;
        text::check_range(key("published_mib"), self.published_mib, 0..=MILLION)?;
        let counts = 1..=MILLION as u32;
        text::check_range(
            key("identities_per_day"),
            self.identities_per_day,
            counts.clone(),
        )?;
        text::check_range(key("uploads_per_hour"), self.uploads_per_hour, counts)?;
        text::check_range(
            key("idle_minutes"),
            self.idle_minutes,
            1..=MINUTES_IN_A_YEAR,
        )
    }
}

/// A client sends up to 35 messages a second. The burst covers what queues up during an outage.
pub(crate) const MESSAGES: Rate = Rate {
    burst: 1000,
    each: Duration::from_millis(7),
};
/// Requests make work for a whole room.
pub(crate) const REQUESTS: Rate = Rate {
    burst: 40,
    each: Duration::from_millis(100),
};
pub(crate) const CHAT: Rate = Rate {
    burst: 5,
    each: Duration::from_secs(1),
};
/// Changes of name, for each member of a room.
pub(crate) const RENAMES: Rate = Rate {
    burst: 3,
    each: Duration::from_secs(10),
};
/// Names of rooms that do not exist, for each address.
pub(crate) const WRONG_GUESSES: Rate = Rate {
    burst: 20,
    each: Duration::from_secs(3),
};

/// Events that are begun, for each address.
pub(crate) const NEW_EVENTS: Rate = Rate {
    burst: 10,
    each: Duration::from_secs(600),
};
/// Guesses at an organiser's password, for each room.
pub(crate) const PASSWORD_GUESSES: Rate = Rate {
    burst: 5,
    each: Duration::from_secs(3),
};

/// Replays and lists of them, for each address.
pub(crate) const DOWNLOADS: Rate = Rate {
    burst: 20,
    each: Duration::from_millis(500),
};

/// Queries of the ladder and entries into its queue, for each address. A class may share one.
pub(crate) const QUERIES: Rate = Rate {
    burst: 200,
    each: Duration::from_millis(50),
};

/// A connection that has said nothing for this long is closed. Clients ping twice a second.
pub(crate) const SILENCE: Duration = Duration::from_secs(4);
/// Reliable messages that may wait for a client to read them, in bytes.
pub(crate) const BACKLOG_BYTES: usize = 256 << 10;
pub(crate) const LISTED_ROOMS: usize = 100;
/// Spectators who are remembered with one replay. Twice as many as a room can hold at once.
pub(crate) const WATCHERS_PER_REPLAY: usize = 2000;
/// A set that outgrows this goes on in another file, and a round that does is not kept.
pub(crate) const KEPT_REPLAY_BYTES: usize = 1 << 20;
/// The replays of one event that a player holds on someone else's server.
pub(crate) const EVENT_REPLAY_BYTES: usize = 32 << 20;
pub(crate) const BLOCKS_PER_PLAYER: i64 = 100;
pub(crate) const PUBLISHED_PER_PLAYER: i64 = 50;
/// A member's lines of chat that go with a report of them.
pub(crate) const REPORTED_LINES: usize = 10;
pub(crate) const BANS_PER_ROOM: usize = 256;
/// A set's players, and as many of those who won a round of it and left as fit.
pub(crate) const SCORE_LINES: usize = 64;

/// How far a seat may run ahead of the server's clock. Later ticks wait until they are due.
pub(crate) const AHEAD_TICKS: Tick = 6;
/// How far a seat may fall behind the server's clock before its link counts as dropped.
pub(crate) const BEHIND_TICKS: Tick = 60;
/// How often in one round a duel waits for the same player.
pub(crate) const PAUSES: u8 = 3;

// The server must step in before the other players' own boards have to stop.
const _: () = assert!(BEHIND_TICKS <= MAX_LATE_TICKS as Tick);

/// `burst` at once, and then one for `each` that passes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub(crate) burst: u32,
    pub(crate) each: Duration,
}

impl Rate {
    fn in_any(span: Duration, burst: u32) -> Self {
        Self {
            burst,
            each: span / burst,
        }
    }
}

/// What is left of a [`Rate`], kept as the moment when all of it will be back.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RateLimiter {
    full_at: Duration,
}

impl RateLimiter {
    /// How long until one more can be spent.
    pub(crate) fn wait(&self, rate: Rate, now: Duration) -> Duration {
        self.full_at
            .saturating_sub(now + rate.each * (rate.burst - 1))
    }

    pub(crate) fn spend(&mut self, rate: Rate, now: Duration) -> bool {
        let allowed = self.wait(rate, now).is_zero();
        if allowed {
            self.full_at = self.full_at.max(now) + rate.each;
        }
        allowed
    }

    pub(crate) fn is_full(&self, now: Duration) -> bool {
        self.full_at <= now
    }
}
