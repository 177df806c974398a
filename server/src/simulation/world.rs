//! The clock and the wires, and the checks that hold in every test.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::time::Duration;

use counterstack_shared::formats::replay::Replay;
use counterstack_shared::net::{
    Channel, ClientMessage, Command, EventId, Message, Packet, PlayerKey, Profile, Request,
    RoomRequest, RoomSettings, RoundId, ServerMessage, Session,
};
use counterstack_shared::sim::{Action, Checkpoint, Outcome, Timeline};
use counterstack_shared::{Name, Tick};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::player::{LinkEvent, Player};
use super::records::Backend;
use super::{fingerprint, join, ms};
use crate::context::Output;
use crate::event_record::EventRecord;
use crate::events::Event;
use crate::hub::Hub;
use crate::ids::ConnectionId;
use crate::jobs::Shelving;
use crate::limits::Limits;
use crate::metrics::Metrics;

/// How long a dial goes unanswered before the transport gives it up.
const DIAL_TIMEOUT: Duration = Duration::from_secs(2);

enum Delivery {
    Handshake {
        player: usize,
        dial: u64,
    },
    ToServer(ConnectionId, Packet),
    Closed(ConnectionId),
    ToPlayer {
        player: usize,
        dial: u64,
        event: LinkEvent,
    },
}

struct ConnectionInfo {
    player: usize,
    dial: u64,
    /// The seed of the round that was last sent on it.
    round: u64,
}

pub(super) struct World {
    pub(super) now: Duration,
    pub(super) hub: Hub,
    pub(super) backend: Option<Backend>,
    /// The events that would be on disk.
    pub(super) shelf: BTreeMap<EventId, Arc<EventRecord>>,
    pub(super) metrics: Metrics,
    /// All that the hub has reported.
    pub(super) events: Vec<Event>,
    pub(super) players: Vec<Player>,
    pub(super) random: Xoshiro256PlusPlus,
    /// Each round that was sent to anyone, by seed, and the result that was announced.
    pub(super) rounds: BTreeMap<u64, Option<(Checkpoint, Outcome)>>,
    round_seeds: BTreeMap<RoundId, u64>,
    seed: u64,
    connections: BTreeMap<ConnectionId, ConnectionInfo>,
    in_flight: BTreeMap<(Duration, u64), Delivery>,
    posted: u64,
}

impl World {
    pub(super) fn new(seed: u64) -> Self {
        Self::with_limits(seed, Limits::default())
    }

    pub(super) fn with_limits(seed: u64, limits: Limits) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            now: Duration::ZERO,
            hub: Hub::new(limits, fingerprint(), random.random()),
            backend: None,
            shelf: BTreeMap::new(),
            metrics: Metrics::default(),
            events: Vec::new(),
            players: Vec::new(),
            random,
            rounds: BTreeMap::new(),
            round_seeds: BTreeMap::new(),
            seed,
            connections: BTreeMap::new(),
            in_flight: BTreeMap::new(),
            posted: 0,
        }
    }

    /// Adds a player with a key and an address of their own. They dial on their first frame.
    pub(super) fn add(&mut self) -> usize {
        let index = self.players.len();
        let key = PlayerKey::new(self.random.random());
        let profile = Profile {
            name: Name::new(&format!("P{index}")),
            key,
            cpu: false,
        };
        let address = Ipv4Addr::new(192, 0, 2, index as u8).into();
        self.players.push(Player::new(
            profile,
            self.random.random(),
            address,
            self.now,
        ));
        // Ten times as far out as an ordinary quartz clock, one way or the other.
        self[index].clock = (
            ms(self.random.random_range(0..1 << 30)),
            [1.0005, 0.9995][index % 2],
        );
        index
    }

    /// Adds a player who asks for something, and waits for the answer.
    pub(super) fn arrive(&mut self, request: impl Into<Request>) -> usize {
        let player = self.add();
        self.ask(player, request);
        // For the challenge.
        self.run(ms(30));
        player
    }

    /// Makes a request, and waits for long enough for everyone to hear of it on the default link.
    pub(super) fn ask(&mut self, player: usize, request: impl Into<Request>) {
        self[player].session.request(request);
        self.run(ms(100));
    }

    /// Seats `count` new players in a new room. None is ready.
    pub(super) fn gather(&mut self, room: &str, count: usize, settings: Box<RoomSettings>) {
        let host = self.arrive(join(room));
        self.ask(host, RoomRequest::Configure(settings));
        (1..count).for_each(|_| _ = self.arrive(join(room)));
    }

    /// Makes everyone ready, and waits until they have the round.
    pub(super) fn start(&mut self) {
        self.players
            .iter_mut()
            .for_each(|player| player.session.request(RoomRequest::Ready(true)));
        self.until("the round to start", 10, |world| {
            let mut present = world
                .players
                .iter()
                .filter(|player| player.session.room().is_some());
            present.all(|player| player.seen.in_round)
        });
    }

    /// Two players, in the countdown.
    pub(super) fn duel(seed: u64, settings: Box<RoomSettings>) -> Self {
        let mut world = Self::new(seed);
        world.gather("duel", 2, settings);
        world.start();
        world
    }

    /// Waits for the next round of `players`, all of whom but `winner` give it up.
    #[track_caller]
    pub(super) fn win(&mut self, winner: usize, players: &[usize]) {
        self.until("a round", 40, |world| {
            players.iter().all(|&one| world[one].seen.in_round)
        });
        self.until("its start", 10, |world| world.due(winner) >= 30);
        for &loser in players.iter().filter(|&&player| player != winner) {
            assert!(self[loser].session.act(Action::Forfeit));
        }
        self.result(players);
    }

    /// Rounds that are over, with a result or without.
    pub(super) fn rounds_over(&self) -> u64 {
        self.metrics.rounds_finished.get() + self.metrics.rounds_called_off.get()
    }

    pub(super) fn cut(&mut self, player: usize, time: Duration) {
        let until = self.now + time;
        (self[player].up.cut_until, self[player].down.cut_until) = (until, until);
    }

    /// Kills a player's program without a word to the server, and starts it again after `time`.
    pub(super) fn restart(&mut self, player: usize, time: Duration, request: impl Into<Request>) {
        let instance = self.random.random();
        let now = self.now;
        let player = &mut self[player];
        player.session = Session::new(player.profile.clone(), instance);
        player.session.request(request);
        player.inbox.clear();
        player.dial += 1;
        player.connection = None;
        player.seen.in_round = false;
        player.next_frame = now + time;
    }

    /// Kills the server without a word to anyone, and starts another with what it had stored.
    pub(super) fn restart_server(&mut self) {
        self.hub = Hub::new(Limits::default(), fingerprint(), self.random.random());
        self.hub.recall_events(self.shelf.clone());
        self.in_flight.clear();
        self.connections.clear();
        for player in &mut self.players {
            player.connection = None;
            player.inbox.push((self.now, LinkEvent::Lost));
        }
    }

    /// The tick on the server's clock, in a player's round.
    pub(super) fn due(&self, player: usize) -> Tick {
        self[player]
            .seen
            .round
            .map_or(0, |(_, clock)| clock.tick_at(self.now))
    }

    pub(super) fn run(&mut self, time: Duration) {
        let end = self.now + time;
        while self.step(end) {}
    }

    /// Runs until `done`, which is asked after everything that happens.
    #[track_caller]
    pub(super) fn until(&mut self, what: &str, seconds: u64, mut done: impl FnMut(&Self) -> bool) {
        let end = self.now + Duration::from_secs(seconds);
        while !done(self) {
            assert!(self.step(end), "waited {seconds} s for {what}");
        }
    }

    #[track_caller]
    pub(super) fn until_tick(&mut self, tick: Tick) {
        self.until("a tick", 120, |world| world.due(0) >= tick);
    }

    /// Runs until each of `players` has been shown the end of their round, and returns the record,
    /// which they and the server agree on.
    #[track_caller]
    pub(super) fn result(&mut self, players: &[usize]) -> Timeline {
        self.until("a result", 600, |world| {
            players.iter().all(|&one| !world[one].seen.in_round)
        });
        self.check_records();
        let last = |&player: &usize| self[player].seen.records.last().expect("there was a round");
        let first = last(&players[0]);
        assert!(first.game().outcome().is_some(), "the round has no result");
        assert!(
            players
                .iter()
                .map(last)
                .all(|record| record.game() == first.game())
        );
        first.clone()
    }

    /// Every record replays; a finished one is the match that the server announced, with the same
    /// log for everyone; and no line of garbage is made or lost.
    pub(super) fn check_records(&self) {
        let mut replays = BTreeMap::new();
        for record in self.players.iter().flat_map(|player| &player.seen.records) {
            let game = record.game();
            let replay = Replay::of(record, 0);
            let seed = game.setup().seed();
            if replays.get(&seed) == Some(&replay) {
                continue;
            }
            assert!(replay.verify().unwrap() == *game);
            let Some(outcome) = game.outcome() else {
                continue;
            };
            assert!(
                replays.insert(seed, replay).is_none(),
                "two players' records differ"
            );
            assert_eq!(
                self.rounds[&seed],
                Some((Checkpoint::of(game), outcome.clone()))
            );
            let ledgers = || game.seats().iter().map(|seat| seat.ledger());
            let queued = ledgers().flat_map(|ledger| ledger.incoming());
            let waiting: u64 = queued.map(|incoming| u64::from(incoming.lines)).sum();
            let totals = || ledgers().map(|ledger| ledger.totals());
            let spent: u64 = totals().map(|totals| totals.cancelled + totals.risen).sum();
            assert_eq!(
                totals()
                    .map(|totals| totals.sent + totals.sent_by_cards)
                    .sum::<u64>(),
                spent + waiting
            );
        }
    }

    /// Sends a packet on a player's connection, behind their session's back.
    pub(super) fn inject(&mut self, player: usize, packet: Packet) {
        let Player {
            connection: Some(id),
            up,
            ..
        } = &mut self.players[player]
        else {
            return;
        };
        let id = *id;
        for at in up.arrivals(self.now, packet.channel, &mut self.random) {
            self.post(at, Delivery::ToServer(id, packet.clone()));
        }
    }

    /// Does the next thing that is due by `end`, if there is one.
    fn step(&mut self, end: Duration) -> bool {
        self.take_events();
        self.carry_outputs();
        while let Some(reply) = self.backend.as_mut().and_then(|it| it.next_reply(self.now)) {
            self.hub.take_reply(self.now, reply);
            self.take_events();
            self.carry_outputs();
        }
        let frames = self.players.iter().map(|player| player.next_frame).zip(0..);
        let (frame_at, player) = frames.min().unwrap_or((Duration::MAX, 0));
        let delivery_at = self
            .in_flight
            .first_key_value()
            .map_or(Duration::MAX, |(at, _)| at.0);
        let next = frame_at.min(delivery_at).min(self.hub.deadline());
        self.now = self.now.max(next.min(end));
        if next > end {
            return false;
        } else if next == delivery_at {
            let (_, delivery) = self.in_flight.pop_first().unwrap();
            self.deliver(delivery);
        } else if next == frame_at {
            self.players[player].run_frame(self.now);
            self.run_commands(player);
        } else {
            self.hub.wake(self.now);
            assert!(self.hub.deadline() > self.now, "the server would spin");
        }
        self.take_events();
        true
    }

    fn take_events(&mut self) {
        while let Some(event) = self.hub.poll_event() {
            self.metrics.record(&event);
            self.events.push(event);
        }
    }

    fn post(&mut self, at: Duration, delivery: Delivery) {
        self.posted += 1;
        self.in_flight.insert((at, self.posted), delivery);
    }

    fn run_commands(&mut self, index: usize) {
        while let Some(command) = self[index].session.poll_command() {
            let now = self.now;
            let player = &mut self.players[index];
            if let Command::Send(mut packet) = command {
                if let Ok(mut message) = ClientMessage::from_bytes(&packet.bytes) {
                    player.seen.resyncs_asked += u32::from(message == ClientMessage::Resync);
                    if player
                        .outgoing
                        .as_mut()
                        .is_some_and(|tamper| !tamper(&mut message))
                    {
                        continue;
                    }
                    packet = message.to_packet();
                }
                self.inject(index, packet);
                continue;
            }
            player.dial += 1;
            player.inbox.clear();
            let dial = player.dial;
            let round_trip = player.up.delay + player.down.delay;
            let closed_at = player.up.stream_at.max(now + player.up.delay);
            // What the old connection still has in flight does not hold up the new one.
            player.up.stream_at = now;
            player.down.stream_at = now;
            if let Some(id) = player
                .connection
                .take()
                .filter(|_| now >= player.up.cut_until)
            {
                self.post(closed_at, Delivery::Closed(id));
            }
            if command == Command::Dial {
                self.post(
                    now + round_trip,
                    Delivery::Handshake {
                        player: index,
                        dial,
                    },
                );
            }
        }
    }

    fn deliver(&mut self, delivery: Delivery) {
        let now = self.now;
        match delivery {
            Delivery::ToServer(id, packet) => {
                let mut outputs = Vec::new();
                let rest = self
                    .hub
                    .relay(now, id, &packet.bytes, |it| outputs.push(it));
                outputs.into_iter().for_each(|output| self.carry(output));
                if let Some(rest) = rest {
                    self.hub
                        .receive(now, id, (packet.channel, &packet.bytes), rest);
                }
            }
            Delivery::Closed(id) => self.hub.disconnect(now, id),
            Delivery::Handshake { player, dial } | Delivery::ToPlayer { player, dial, .. }
                if dial != self[player].dial => {}
            Delivery::Handshake { player, dial } => {
                if now < self[player].up.cut_until.max(self[player].down.cut_until) {
                    let failure = Delivery::ToPlayer {
                        player,
                        dial,
                        event: LinkEvent::Lost,
                    };
                    return self.post(now + DIAL_TIMEOUT, failure);
                }
                let id = self.hub.connect(now, self.players[player].address);
                self.connections.insert(
                    id,
                    ConnectionInfo {
                        player,
                        dial,
                        round: 0,
                    },
                );
                self[player].connection = Some(id);
                self[player].inbox.push((now, LinkEvent::Connected));
            }
            Delivery::ToPlayer { player, event, .. } => self[player].inbox.push((now, event)),
        }
    }

    fn carry_outputs(&mut self) {
        while let Some(output) = self.hub.poll_output() {
            self.carry(output);
        }
    }

    fn carry(&mut self, output: Output) {
        let (id, packet) = match output {
            Output::Send(id, packet) => match self.inspect(id, packet) {
                Some(packet) => (id, Some(packet)),
                None => return,
            },
            Output::Close(id) => (id, None),
            Output::Shelve(job) => return self.shelve(job),
            Output::Job(job) => return self.backend().jobs.push_back(job),
        };
        let ConnectionInfo { player, dial, .. } = self.connections[&id];
        if dial != self[player].dial {
            return;
        }
        let channel = packet
            .as_ref()
            .map_or(Channel::Reliable, |packet| packet.channel);
        for at in self.players[player]
            .down
            .arrivals(self.now, channel, &mut self.random)
        {
            let event = packet.clone().map_or(LinkEvent::Lost, LinkEvent::Packet);
            self.post(
                at,
                Delivery::ToPlayer {
                    player,
                    dial,
                    event,
                },
            );
        }
    }

    fn shelve(&mut self, job: Shelving) {
        match job {
            Shelving::Save(record) => {
                let stored = serde_json::from_slice(&serde_json::to_vec(&*record).unwrap());
                self.shelf.insert(record.id, Arc::new(stored.unwrap()));
            }
            Shelving::Remove(id) => _ = self.shelf.remove(&id),
            Shelving::Round(..) | Shelving::Fetch(..) => {}
        }
    }

    /// Notes what the server says of rounds, and lets the player's end tamper with it.
    fn inspect(&mut self, id: ConnectionId, mut packet: Packet) -> Option<Packet> {
        let info = self.connections.get_mut(&id).unwrap();
        let player = &mut self.players[info.player];
        assert!(packet.channel == Channel::Reliable || packet.bytes.len() <= 1100);
        if packet == Packet::greeting() {
            return Some(packet);
        }
        let mut message = ServerMessage::from_bytes(&packet.bytes).unwrap();
        match &message {
            ServerMessage::Round(state) => {
                info.round = state.setup.seed();
                self.round_seeds.insert(state.id, info.round);
                self.rounds.entry(info.round).or_default();
                player.seen.round = Some((state.sync, state.clock));
            }
            ServerMessage::RoundCalledOff(id) => {
                assert_eq!(
                    self.rounds[&self.round_seeds[id]], None,
                    "a round with a result was called off"
                );
            }
            ServerMessage::Clock(clock) => player.seen.round.as_mut().unwrap().1 = *clock,
            ServerMessage::RoundEnded { last, outcome, .. } => {
                let result = (last.clone(), outcome.clone());
                let first = self
                    .rounds
                    .get_mut(&info.round)
                    .unwrap()
                    .get_or_insert(result.clone());
                assert_eq!(*first, result, "one round got two results");
            }
            _ => {}
        }
        if let Some(tamper) = &mut player.incoming {
            packet.bytes = tamper(&mut message).then(|| message.to_packet().bytes)?;
        }
        Some(packet)
    }
}

impl Index<usize> for World {
    type Output = Player;

    fn index(&self, player: usize) -> &Player {
        &self.players[player]
    }
}

impl IndexMut<usize> for World {
    fn index_mut(&mut self, player: usize) -> &mut Player {
        &mut self.players[player]
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in the world of seed {}, at {:?}", self.seed, self.now);
        }
    }
}
