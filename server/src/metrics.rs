//! What the server counts, for Prometheus.

use counterstack_shared::files::unix_time;
use counterstack_shared::net::Refusal;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::events::Event;

/// A handle on the server's counters. Copies share them.
#[derive(Clone, Debug, Default)]
pub struct Metrics {
    pub(crate) connections: Gauge,
    pub(crate) rooms: Gauge,
    pub(crate) rounds_running: Gauge,
    pub(crate) rounds_finished: Counter,
    pub(crate) rounds_called_off: Counter,
    pub(crate) messages_received: Counter,
    pub(crate) messages_sent: Counter,
    pub(crate) pauses: Counter,
    pub(crate) resyncs: Counter,
    pub(crate) slow_readers: Counter,
    pub(crate) draining: Gauge,
    pub(crate) database_up: Gauge,
    pub(crate) results_waiting: Gauge,
    /// When the hub last woke, in seconds since 1970.
    pub(crate) woke_at: Gauge,
    connections_made: Family<[(&'static str, &'static str); 1], Counter>,
    refusals: Family<[(&'static str, String); 1], Counter>,
}

impl Metrics {
    pub(crate) fn record(&self, event: &Event) {
        match event {
            Event::Connected => _ = self.connections.inc(),
            Event::Disconnected => _ = self.connections.dec(),
            Event::Refused(refusal) => self.count_refusal(refusal),
            Event::RoomOpened => _ = self.rooms.inc(),
            Event::RoomClosed => _ = self.rooms.dec(),
            Event::RoundStarted(_) => _ = self.rounds_running.inc(),
            Event::RoundPaused => _ = self.pauses.inc(),
            Event::RoundResent => _ = self.resyncs.inc(),
            Event::RoundEnded(_) => {
                self.rounds_running.dec();
                self.rounds_finished.inc();
            }
            Event::RoundCalledOff => {
                self.rounds_running.dec();
                self.rounds_called_off.inc();
            }
            Event::MemberPutOut(_)
            | Event::SetEnded(_)
            | Event::BracketChanged(_)
            | Event::BracketRound(..) => {}
        }
    }

    /// The hub wakes at least twice a second.
    pub(crate) fn is_awake(&self) -> bool {
        const STUCK_SECONDS: i64 = 10;
        unix_time() < self.woke_at.get() + STUCK_SECONDS
    }

    fn count_refusal(&self, refusal: &Refusal) {
        // The variant's name alone: its fields would give the label unbounded values.
        let reason = format!("{refusal:?}")
            .chars()
            .take_while(char::is_ascii_alphabetic)
            .collect();
        self.refusals.get_or_create(&[("reason", reason)]).inc();
    }

    pub(crate) fn count_connection(&self, transport: &'static str) {
        self.connections_made
            .get_or_create(&[("transport", transport)])
            .inc();
    }

    /// The current values, in the OpenMetrics text format.
    pub fn to_text(&self) -> String {
        let this = self.clone();
        let mut registry = Registry::with_prefix("counterstack");
        registry.register("connections", "Open connections", this.connections);
        registry.register(
            "connections_made",
            "Connections, by transport",
            this.connections_made,
        );
        registry.register("rooms", "Open rooms", this.rooms);
        registry.register("rounds_running", "Rounds in progress", this.rounds_running);
        registry.register(
            "rounds_finished",
            "Rounds that reached a result",
            this.rounds_finished,
        );
        registry.register(
            "rounds_called_off",
            "Rounds with no result",
            this.rounds_called_off,
        );
        registry.register(
            "messages_received",
            "Messages from clients",
            this.messages_received,
        );
        registry.register("messages_sent", "Messages to clients", this.messages_sent);
        registry.register(
            "pauses",
            "Times that a duel waited for a player",
            this.pauses,
        );
        registry.register(
            "resyncs",
            "Rounds sent again to a client that returned or disagreed",
            this.resyncs,
        );
        registry.register(
            "slow_readers",
            "Connections closed for not reading",
            this.slow_readers,
        );
        registry.register(
            "refusals",
            "Requests and connections turned down",
            this.refusals,
        );
        registry.register("draining", "Whether the server is stopping", this.draining);
        registry.register(
            "database_up",
            "Whether the database answers",
            this.database_up,
        );
        registry.register(
            "results_waiting",
            "Results that are not in the database yet",
            this.results_waiting,
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry)
            .expect("writing to a string cannot fail");
        text
    }
}
