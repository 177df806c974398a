//! One room: who is in it, and when its rounds start.

mod audience;
mod draft;
mod referee;
mod requests;
mod set;

use std::collections::VecDeque;
use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::cards::{Card, Handicap};
use counterstack_shared::net::{
    Draft, Hello, Listing, Member, MemberId, Notice, Play, RETURN_GRACE, Refusal, RoomName,
    RoomSettings, Roster, ServerMessage, Token,
};
use counterstack_shared::sim::{Outcome, SliceError};

use crate::archive::Access;
use crate::context::{ConnectionId, Context};
use crate::limits::Allowance;
use audience::Audience;
use referee::Referee;

/// How long a room that has had no round waits for its host, who on a phone has to leave the page
/// to send the link.
const INVITING: Duration = Duration::from_secs(180);
/// A change of ping alone is passed on at most this often.
const PING_REFRESH: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoomId(pub(crate) u64);

struct Occupant {
    /// What the room is told of them.
    member: Member,
    hello: Hello,
    link: Link,
    chat: Allowance,
    /// The cards that they have taken in this set.
    drafted: Vec<Card>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Up(ConnectionId),
    DownSince(Duration),
}

impl Occupant {
    fn connection(&self) -> Option<ConnectionId> {
        if let Link::Up(connection) = self.link { Some(connection) } else { None }
    }
}

pub(crate) struct Room {
    id: RoomId,
    name: RoomName,
    settings: RoomSettings,
    /// Longest present first.
    occupants: Vec<Occupant>,
    members_admitted: u32,
    host: MemberId,
    banned: VecDeque<Token>,
    /// Until the host changes something or a round is played, players arrive ready: two friends who
    /// name the same room want to play, and have nothing to agree to.
    arrive_ready: bool,
    mid_set: bool,
    next_round_at: Duration,
    draft: Draft,
    /// The round in progress or, for whoever dropped before its end, the last one.
    round: Option<Referee>,
    /// Who may see the replay of that round, and the archive's set that it belongs to.
    access: Option<Access>,
    kept_set: Option<u64>,
    audience: Audience,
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
            members_admitted: 0,
            host: MemberId(0),
            banned: VecDeque::new(),
            arrive_ready: true,
            mid_set: false,
            next_round_at: Duration::ZERO,
            draft: Draft::default(),
            round: None,
            access: None,
            kept_set: None,
            audience: Audience::default(),
            roster_changed: false,
            pings_changed: false,
            roster_sent_at: Duration::ZERO,
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.round.as_ref().is_some_and(|round| !round.is_over())
    }

    pub(crate) fn is_deserted(&self) -> bool {
        self.occupants.is_empty() && !self.is_playing()
    }

    pub(crate) fn listing(&self) -> Option<Listing> {
        let host = self
            .occupants
            .iter()
            .find(|occupant| occupant.member.id == self.host)
            .filter(|_| self.settings.listed)?;
        Some(Listing {
            room: self.name.clone(),
            host: host.member.name.clone(),
            rules: self.settings.rules.name.clone(),
            players: self.players().count() as u8,
            seats: self.settings.seats,
            spectators: self.settings.spectators,
            playing: self.is_playing(),
        })
    }

    /// The members with this key and name, each with its run of the program and its connection.
    pub(crate) fn namesakes(
        &self,
        hello: &Hello,
    ) -> impl Iterator<Item = (MemberId, u64, Option<ConnectionId>)> {
        let alike = self.occupants.iter().filter(|occupant| {
            (occupant.hello.token, &occupant.hello.name) == (hello.token, &hello.name)
        });
        alike.map(|occupant| (occupant.member.id, occupant.hello.instance, occupant.connection()))
    }

    pub(crate) fn admit(
        &mut self,
        context: &mut Context,
        connection: ConnectionId,
        hello: Hello,
        watch: bool,
    ) -> Result<(), Refusal> {
        if self.banned.contains(&hello.token) {
            return Err(Refusal::Banned);
        }
        self.make_space(context, watch)?;
        self.members_admitted += 1;
        let member = Member {
            id: MemberId(self.members_admitted),
            name: self.unused_name(&hello.name),
            cpu: hello.cpu,
            watching: watch,
            team: self.smallest_team().filter(|_| !watch),
            // That replays are kept is something to agree to.
            ready: self.arrive_ready && !watch && context.archive.is_none(),
            away: false,
            wins: 0,
            sets: 0,
            ping_ms: 0,
            handicap: Handicap::default(),
        };
        tracing::info!(
            room = self.id.0,
            connection = connection.0,
            name = member.name.as_str(),
            watch,
            "joined"
        );
        self.tell(context, Notice::Joined(member.name.clone()));
        if self.occupants.is_empty() {
            self.host = member.id;
        }
        self.occupants.push(Occupant {
            member,
            hello,
            link: Link::Up(connection),
            chat: Allowance::default(),
            drafted: Vec::new(),
        });
        self.welcome(context, self.occupants.len() - 1, connection);
        Ok(())
    }

    /// Gives a member their place back, on a new connection.
    pub(crate) fn readmit(
        &mut self,
        context: &mut Context,
        member: MemberId,
        connection: ConnectionId,
        hello: &Hello,
    ) {
        let Some(index) = self.index_of(member) else { return };
        let occupant = &mut self.occupants[index];
        let (name, was_away) =
            (occupant.member.name.clone(), std::mem::take(&mut occupant.member.away));
        tracing::info!(
            room = self.id.0,
            connection = connection.0,
            name = name.as_str(),
            "returned"
        );
        if was_away {
            self.tell(context, Notice::Returned(name));
        }
        self.occupants[index].link = Link::Up(connection);
        self.occupants[index].hello.instance = hello.instance;
        self.welcome(context, index, connection);
    }

    fn welcome(&mut self, context: &mut Context, index: usize, connection: ConnectionId) {
        let you = self.occupants[index].member.id;
        // Whoever dropped just before a round ended is still owed its result.
        let owed =
            self.round.as_ref().filter(|round| !round.is_over() || round.seat_of(you).is_some());
        let round = owed.map(|round| round.timeline().game().setup().seed());
        let (room, settings) = (self.name.clone(), Box::new(self.settings.clone()));
        context.send(
            connection,
            &ServerMessage::Entered { room, you, settings, roster: self.roster(), round },
        );
        if !self.draft.offers.is_empty() {
            context.send(connection, &ServerMessage::Draft(self.draft.clone()));
        }
        self.audience.attach(context, you, connection, round.is_some());
        self.roster_changed = true;
    }

    /// Checks that there is a place for one more. A seat is not held for someone who is away
    /// unless they have a set to finish.
    fn make_space(&mut self, context: &mut Context, watch: bool) -> Result<(), Refusal> {
        let players = self.players().count();
        if watch && !self.settings.spectators {
            return Err(Refusal::NoSpectators);
        } else if watch && self.occupants.len() - players >= context.limits.spectators {
            return Err(Refusal::SpectatorsFull);
        } else if !watch && players >= usize::from(self.settings.seats) {
            let away = |occupant: &Occupant| occupant.member.away && !occupant.member.watching;
            let index = self
                .occupants
                .iter()
                .position(away)
                .filter(|_| !self.mid_set)
                .ok_or(Refusal::RoomFull)?;
            self.remove(context, index, Notice::TimedOut);
        }
        Ok(())
    }

    fn unused_name(&self, wanted: &Name) -> Name {
        wanted
            .made_unique(|name| self.occupants.iter().any(|occupant| occupant.member.name == *name))
    }

    fn smallest_team(&self) -> Option<u8> {
        (0..self.settings.teams)
            .min_by_key(|&team| self.players().filter(|player| player.team == Some(team)).count())
    }

    pub(crate) fn leave(&mut self, context: &mut Context, connection: ConnectionId) {
        if let Some(index) = self.index_on(connection) {
            self.remove(context, index, Notice::Left);
        }
    }

    pub(crate) fn lose_link(&mut self, context: &mut Context, connection: ConnectionId) {
        let Some(index) = self.index_on(connection) else { return };
        let occupant = &mut self.occupants[index];
        (occupant.link, occupant.member.away) = (Link::DownSince(context.now), true);
        let (id, name) = (occupant.member.id, occupant.member.name.clone());
        tracing::info!(room = self.id.0, name = name.as_str(), "dropped");
        self.audience.detach(id);
        self.tell(context, Notice::Dropped(name));
        self.roster_changed = true;
    }

    fn remove(&mut self, context: &mut Context, index: usize, notice: fn(Name) -> Notice) {
        let Member { id, name, .. } = self.occupants.remove(index).member;
        tracing::info!(room = self.id.0, name = name.as_str(), "left");
        self.audience.remove(id);
        if let Some(round) = &mut self.round {
            round.forfeit(id);
        }
        self.tell(context, notice(name));
        self.roster_changed = true;
        let members = self.occupants.iter().map(|occupant| &occupant.member);
        if let Some(heir) = members
            .min_by_key(|member| (member.away, member.cpu, member.watching))
            .filter(|_| id == self.host)
        {
            self.host = heir.id;
            self.tell(context, Notice::NewHost(heir.name.clone()));
        }
    }

    pub(crate) fn note_ping(&mut self, connection: ConnectionId, ping_ms: u16) {
        let Some(index) = self.index_on(connection) else { return };
        let shown = &mut self.occupants[index].member.ping_ms;
        if shown.abs_diff(ping_ms) > 2 + *shown / 10 {
            (*shown, self.pings_changed) = (ping_ms, true);
        }
    }

    pub(crate) fn play(
        &mut self,
        context: &mut Context,
        connection: ConnectionId,
        play: &Play,
    ) -> Result<(), SliceError> {
        let (Some(index), Some(round)) = (self.index_on(connection), &mut self.round) else {
            return Ok(());
        };
        let member = self.occupants[index].member.id;
        if self.audience.acknowledge(member, play) {
            round.take_play(context.now, member, play)
        } else {
            Ok(())
        }
    }

    pub(crate) fn resync(&mut self, connection: ConnectionId) {
        if let Some(index) = self.index_on(connection) {
            self.audience.want_round(self.occupants[index].member.id);
        }
    }

    pub(crate) fn announce_shutdown(&mut self, context: &mut Context) {
        if self.is_playing() {
            self.tell(context, Notice::ShuttingDown);
        }
    }

    /// Does all that is due, and returns when something next will be.
    pub(crate) fn update(&mut self, context: &mut Context) -> Option<Duration> {
        let now = context.now;
        let awaited = Some(self.host).filter(|_| self.round.is_none());
        let expiry = |occupant: &Occupant| {
            if let Link::DownSince(since) = occupant.link {
                Some(
                    since
                        + if Some(occupant.member.id) == awaited { INVITING } else { RETURN_GRACE },
                )
            } else {
                None
            }
        };
        let mut outcome = self.referee(context);
        while let Some(index) =
            self.occupants.iter().position(|occupant| expiry(occupant).is_some_and(|at| at <= now))
        {
            self.remove(context, index, Notice::TimedOut);
            outcome = outcome.or(self.referee(context));
        }
        if let Some(outcome) = outcome {
            self.score(context, &outcome);
        }
        if self.mid_set && !self.is_playing() && !self.has_two_sides() {
            self.call_off_set();
        }
        let drafting_until = self.run_draft(context);
        let is_due = drafting_until.is_none() && now >= self.next_round_at;
        if is_due && self.everyone_is_ready() && !context.shutting_down {
            self.start_round(context);
        }
        if self.roster_changed || (self.pings_changed && now >= self.roster_sent_at + PING_REFRESH)
        {
            context.broadcast(self.connections(), &ServerMessage::Roster(self.roster()));
            (self.roster_changed, self.pings_changed, self.roster_sent_at) = (false, false, now);
        }
        let round = self
            .round
            .as_mut()
            .map(|round| [self.audience.serve(context, round), round.deadline()]);
        let next_round = Some(self.next_round_at).filter(|&at| at > now);
        self.occupants
            .iter()
            .map(expiry)
            .chain(round.into_iter().flatten())
            .chain([next_round, drafting_until])
            .flatten()
            .min()
    }

    /// Moves the round on. Returns its result, once.
    fn referee(&mut self, context: &mut Context) -> Option<Outcome> {
        self.round.as_mut()?.update(context)
    }

    fn tell(&self, context: &mut Context, notice: Notice) {
        context.broadcast(self.connections(), &ServerMessage::Notice(notice));
    }

    fn roster(&self) -> Roster {
        let members = self.occupants.iter().map(|occupant| occupant.member.clone()).collect();
        Roster { members, host: self.host, mid_set: self.mid_set }
    }

    fn players(&self) -> impl Iterator<Item = &Member> {
        self.occupants.iter().map(|occupant| &occupant.member).filter(|member| !member.watching)
    }

    fn connections(&self) -> impl Iterator<Item = ConnectionId> {
        self.occupants.iter().filter_map(Occupant::connection)
    }

    fn index_of(&self, member: MemberId) -> Option<usize> {
        self.occupants.iter().position(|occupant| occupant.member.id == member)
    }

    fn index_on(&self, connection: ConnectionId) -> Option<usize> {
        self.occupants.iter().position(|occupant| occupant.link == Link::Up(connection))
    }
}
