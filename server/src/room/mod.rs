//! One room: its state, and what falls due in it.

mod audience;
mod call_off;
mod chat;
mod draft;
mod event;
mod membership;
mod occupant;
mod rated;
mod referee;
mod requests;
mod score;
mod set;
mod table;

use std::collections::VecDeque;
use std::time::Duration;

use counterstack_shared::net::{
    Listing, MemberId, Notice, Play, PlayerId, RoomName, RoomPresence, RoomSettings, Roster,
    ServerMessage,
};
use counterstack_shared::sim::SliceError;
use counterstack_shared::tournament::{MAX_ENTRANTS, Stage};

use crate::context::Context;
use crate::ids::{ConnectionId, RoomId};
use crate::limits::RateLimiter;
use event::Hosted;
pub(crate) use membership::Namesake;
use occupant::{Link, Occupant};
use rated::Rated;
use table::{MAIN, Table, TableId, Tables};

/// A change of ping alone is passed on at most this often.
const PING_REFRESH: Duration = Duration::from_secs(3);
/// A ping that has moved by no more than 2 ms and a tenth counts as unchanged.
const PING_JITTER_MS: u16 = 2;
const PING_JITTER_DIVISOR: u16 = 10;

pub(crate) struct Room {
    id: RoomId,
    name: RoomName,
    settings: RoomSettings,
    /// Longest present first.
    occupants: Vec<Occupant>,
    /// The last few who have left, latest first, so that they can still be reported.
    departed: VecDeque<Occupant>,
    /// If the queue made the room.
    rated: Option<Box<Rated>>,
    event: Option<Box<Hosted>>,
    /// Guesses at the password of its event.
    guesses: RateLimiter,
    members_admitted: u32,
    host: MemberId,
    banned: VecDeque<PlayerId>,
    /// Until the host changes something or a round is played, players arrive ready: two friends who
    /// name the same room want to play, and have nothing to agree to.
    arrive_ready: bool,
    tables: Tables,
    roster_changed: bool,
    pings_changed: bool,
    roster_sent_at: Duration,
}

impl Room {
    pub(crate) fn new(id: RoomId, name: RoomName) -> Self {
        Self {
            id,
            name,
            settings: RoomSettings::default(),
            occupants: Vec::new(),
            departed: VecDeque::new(),
            rated: None,
            event: None,
            guesses: RateLimiter::default(),
            members_admitted: 0,
            host: MemberId(0),
            banned: VecDeque::new(),
            arrive_ready: true,
            tables: Tables::default(),
            roster_changed: false,
            pings_changed: false,
            roster_sent_at: Duration::ZERO,
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.tables.0.values().any(Table::is_playing)
    }

    pub(crate) fn name(&self) -> &RoomName {
        &self.name
    }

    /// Whether a server that is stopping waits for it.
    pub(crate) fn is_busy(&self, now: Duration) -> bool {
        self.is_playing() || self.is_at_stake() || self.is_storing(now)
    }

    fn is_mid_set(&self) -> bool {
        self.tables[MAIN].set.is_some()
    }

    /// Whether it is its members' own to run, and neither the queue's nor an event's.
    fn is_ordinary(&self) -> bool {
        self.rated.is_none() && self.event.is_none()
    }

    pub(crate) fn is_deserted(&self) -> bool {
        self.occupants.is_empty() && !self.is_playing() && !self.is_confirming()
    }

    pub(crate) fn holds(&self, connection: ConnectionId) -> bool {
        self.index_on(connection).is_some()
    }

    pub(crate) fn listing(&self) -> Option<Listing> {
        let host = self
            .occupants
            .iter()
            .find(|occupant| occupant.member.id == self.host)
            .filter(|_| self.settings.listed)?;
        let (players, seats) = match self.event {
            Some(_) => (self.entrants().len(), MAX_ENTRANTS as u8),
            None => (self.players(MAIN).count(), self.settings.seats),
        };
        Some(Listing {
            room: self.name.clone(),
            host: host.member.name.clone(),
            rules: self.settings.rules.name.clone(),
            players: players as u8,
            seats,
            spectators: self.settings.spectators,
            playing: self.is_playing(),
        })
    }

    pub(crate) fn presence(&self) -> RoomPresence {
        RoomPresence {
            name: self.name.clone(),
            members: self.roster().members,
            playing: self.is_playing(),
        }
    }

    pub(crate) fn note_ping(&mut self, connection: ConnectionId, ping_ms: u16) {
        let Some(index) = self.index_on(connection) else {
            return;
        };
        let shown = &mut self.occupants[index].member.ping_ms;
        let jitter_ms = PING_JITTER_MS + *shown / PING_JITTER_DIVISOR;
        if shown.abs_diff(ping_ms) > jitter_ms {
            *shown = ping_ms;
            self.pings_changed = true;
        }
    }

    pub(crate) fn play(
        &mut self,
        context: &mut Context,
        connection: ConnectionId,
        play: &Play,
    ) -> Result<(), SliceError> {
        let Some(occupant) = self.index_on(connection).map(|it| &self.occupants[it]) else {
            return Ok(());
        };
        let (member, table) = (occupant.member.id, &mut self.tables[occupant.table]);
        match &mut table.round {
            Some(round) if table.audience.acknowledge(member, play) => {
                round.take_play(context.now, member, play)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn resync(&mut self, connection: ConnectionId) {
        if let Some(index) = self.index_on(connection) {
            let occupant = &self.occupants[index];
            self.tables[occupant.table]
                .audience
                .want_round(occupant.member.id);
        }
    }

    pub(crate) fn announce_shutdown(&mut self, context: &mut Context) {
        if self.is_playing() && self.rated.is_none() {
            self.tell(context, Notice::ShuttingDown);
        }
    }

    /// Does all that is due, and returns when something next will be.
    pub(crate) fn update(&mut self, context: &mut Context) -> Option<Duration> {
        let now = context.now;
        let main = &self.tables[MAIN];
        let awaited = Some(self.host)
            .filter(|_| main.round.is_none() && main.score.is_none() && self.event.is_none());
        let expiry = |occupant: &Occupant| occupant.expiry(awaited);
        let mut outcomes = Vec::new();
        loop {
            for at in self.tables.ids() {
                let round = self.tables[at].round.as_mut();
                outcomes.extend(round.and_then(|it| Some((at, it.update(context)?))));
                self.call_off_if_start_missed(context, at);
            }
            let has_expired = |occupant| expiry(occupant).is_some_and(|at| at <= now);
            match self.occupants.iter().position(has_expired) {
                Some(index) => self.remove(context, index, Notice::TimedOut),
                None => break,
            }
        }
        for (at, outcome) in outcomes {
            self.end_round(context, at, &outcome);
        }
        let mut deadlines = vec![self.tend_rated(context)];
        if self.is_mid_set() && !self.is_playing() && !self.has_two_sides(MAIN) {
            self.call_off_set(context, MAIN);
        }
        for at in self.tables.ids() {
            deadlines.push(self.run_draft(context, at));
        }
        deadlines.push(self.tend_event(context));
        for at in self.tables.ids() {
            if self.may_start_round(context, at) {
                self.start_round(context, at);
            }
        }
        if self.roster_changed || (self.pings_changed && now >= self.roster_sent_at + PING_REFRESH)
        {
            context.broadcast(self.connections(), &ServerMessage::Roster(self.roster()));
            self.roster_changed = false;
            self.pings_changed = false;
            self.roster_sent_at = now;
        }
        for table in self.tables.0.values_mut() {
            deadlines.extend([
                table.serve(context),
                Some(table.next_round_at).filter(|&at| at > now),
            ]);
        }
        let expiries = self.occupants.iter().map(expiry);
        expiries.chain(deadlines).flatten().min()
    }

    fn may_start_round(&self, context: &Context, at: TableId) -> bool {
        let table = &self.tables[at];
        context.now >= table.next_round_at
            && table
                .draft
                .offers
                .iter()
                .all(|offer| offer.picked.is_some())
            && (!context.shutting_down || self.is_at_stake())
            && self.event_stage() != Some(Stage::Paused)
            && self.everyone_is_ready(at)
    }

    fn tell(&self, context: &mut Context, notice: Notice) {
        context.broadcast(self.connections(), &ServerMessage::Notice(notice));
    }

    fn roster(&self) -> Roster {
        let members = self
            .occupants
            .iter()
            .map(|occupant| occupant.member.clone())
            .collect();
        Roster {
            members,
            host: self.host,
            mid_set: self.is_mid_set(),
        }
    }

    fn connections(&self) -> impl Iterator<Item = ConnectionId> {
        self.occupants.iter().filter_map(Occupant::connection)
    }

    fn index_of(&self, member: MemberId) -> Option<usize> {
        self.occupants
            .iter()
            .position(|occupant| occupant.member.id == member)
    }

    fn index_on(&self, connection: ConnectionId) -> Option<usize> {
        self.occupants
            .iter()
            .position(|occupant| occupant.link == Link::Up(connection))
    }
}
