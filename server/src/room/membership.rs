//! Coming into a room, returning to it and leaving it.

use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::net::{Member, MemberId, Notice, Refusal, ServerMessage};

use super::table::MAIN;
use super::{Link, Occupant, Room};
use crate::caller::Caller;
use crate::context::Context;
use crate::ids::ConnectionId;
use crate::likeness::likeness;
use crate::limits::RateLimiter;

/// So many of those who have left can still be reported.
const DEPARTED: usize = 4;

/// A member whom an arriving client may be.
pub(crate) struct Namesake {
    pub(crate) member: MemberId,
    /// Their run of the program.
    pub(crate) instance: u64,
    pub(crate) connection: Option<ConnectionId>,
    /// Whether they are a person with a place in an event, which goes with them to a new window or tab.
    pub(crate) is_entered: bool,
}

impl Room {
    /// A change of name can be lost or refused on the way, so the same run counts under any name.
    pub(crate) fn namesakes(&self, caller: &Caller) -> impl Iterator<Item = Namesake> {
        let alike = self.occupants.iter().filter(|occupant| {
            let named = [&occupant.caller.name, &occupant.member.name].contains(&&caller.name);
            occupant.caller.id == caller.id
                && (named || self.rated.is_some() || occupant.caller.instance == caller.instance)
        });
        alike.map(|occupant| Namesake {
            member: occupant.member.id,
            instance: occupant.caller.instance,
            connection: occupant.connection(),
            is_entered: self
                .entrants()
                .iter()
                .any(|it| it.name == occupant.member.name && !it.cpu),
        })
    }

    pub(crate) fn admit(
        &mut self,
        context: &mut Context,
        connection: ConnectionId,
        caller: Caller,
        asks_to_watch: bool,
    ) -> Result<(), Refusal> {
        if self.banned.contains(&caller.id) {
            return Err(Refusal::Banned);
        }
        let returning = self.entrant_returning(&caller, asks_to_watch).cloned();
        let name = match (&self.rated, &returning) {
            (Some(_), _) => self.admit_to_rated(caller.id)?,
            (None, Some(entrant)) => entrant.name.clone(),
            (None, None) => self.unused_name(&caller.shown, None),
        };
        let asks_to_watch = asks_to_watch && self.rated.is_none();
        let (watch, enters) = match (&self.event, &returning) {
            (None, _) => (self.find_place(context, &caller, asks_to_watch)?, false),
            (Some(_), None) => (true, self.check_newcomer(context, &caller, asks_to_watch)?),
            (Some(_), Some(_)) => (true, false),
        };
        self.members_admitted += 1;
        let member = Member {
            id: MemberId(self.members_admitted),
            name,
            cpu: caller.cpu,
            watching: watch,
            team: self.smallest_team().filter(|_| !watch),
            ready: self.arrive_ready && !watch && !context.needs_consent,
            away: false,
            wins: 0,
            sets: 0,
            ping_ms: 0,
            handicap: returning.map(|it| it.handicap).unwrap_or_default(),
        };
        tracing::info!(
            room = self.id.0,
            connection = connection.0,
            name = member.name.as_str(),
            watch,
            "joined"
        );
        self.tell(context, Notice::Joined(member.name.clone()));
        if self.occupants.is_empty() && self.is_ordinary() {
            self.host = member.id;
        }
        self.occupants.push(Occupant {
            member,
            caller,
            link: Link::Up(connection),
            is_onlooker: asks_to_watch,
            table: MAIN,
            follows: false,
            rests_until: Duration::ZERO,
            chat: RateLimiter::default(),
            renames: RateLimiter::default(),
            drafted: Vec::new(),
            said: Default::default(),
            muted: Default::default(),
        });
        let index = self.occupants.len() - 1;
        self.welcome(context, index, connection);
        if enters {
            self.join_in(context, index)?;
        } else if watch && !asks_to_watch && self.event.is_none() {
            context.send(connection, &ServerMessage::Notice(Notice::WatchingInstead));
        }
        Ok(())
    }

    /// Returns whether it is a spectator's.
    fn find_place(
        &mut self,
        context: &mut Context,
        caller: &Caller,
        asks_to_watch: bool,
    ) -> Result<bool, Refusal> {
        match self.make_space(context, asks_to_watch) {
            // A program would watch for ever, with nobody to tell it to take a seat.
            Err(Refusal::NoFreeSeat) if caller.cpu => Err(Refusal::RoomFull),
            Err(Refusal::NoFreeSeat) => {
                let space = self.make_space(context, true);
                space.map(|()| true).map_err(|_| Refusal::RoomFull)
            }
            space => space.map(|()| asks_to_watch),
        }
    }

    /// Makes the last to arrive the host, unless the host has the same key.
    pub(crate) fn hand_to_newcomer(&mut self, context: &mut Context) {
        let host = self.index_of(self.host).map(|index| &self.occupants[index]);
        if let Some((host, newcomer)) = host.zip(self.occupants.last())
            && host.caller.id != newcomer.caller.id
            && self.is_ordinary()
        {
            let name = newcomer.member.name.clone();
            self.host = newcomer.member.id;
            self.tell(context, Notice::NewHost(name));
        }
    }

    /// Gives a member their place back, on a new connection.
    pub(crate) fn readmit(
        &mut self,
        context: &mut Context,
        member: MemberId,
        connection: ConnectionId,
        caller: &Caller,
    ) {
        let Some(index) = self.index_of(member) else {
            return;
        };
        let occupant = &mut self.occupants[index];
        let name = occupant.member.name.clone();
        let was_away = std::mem::take(&mut occupant.member.away);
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
        self.occupants[index].caller = caller.clone();
        self.welcome(context, index, connection);
    }

    fn welcome(&mut self, context: &mut Context, index: usize, connection: ConnectionId) {
        self.note_holder(index);
        let (you, at) = (self.occupants[index].member.id, self.occupants[index].table);
        if let Some(attendance) = &mut self.tables[at].attendance {
            attendance.add_watcher(self.occupants[index].caller.id);
        }
        // Whoever dropped just before a round ended is still owed its result.
        let table = &self.tables[at];
        let owed = table
            .round
            .as_ref()
            .filter(|round| !round.is_over() || round.seat_of(you).is_some());
        let round = owed.map(|round| round.id);
        let room = self.name.clone();
        let mut settings = Box::new(self.settings.clone());
        settings.first_to = self.first_to(at);
        // First, or the client would take the round for one that went on without it.
        if let Some(id) = table.called_off {
            context.send(connection, &ServerMessage::RoundCalledOff(id));
        }
        let roster = self.roster();
        let score = table.score.clone();
        context.send(
            connection,
            &ServerMessage::Entered {
                room,
                you,
                settings,
                roster,
                round,
                score,
                rated: self.rated_view(),
                event: self.event.as_ref().and_then(|it| it.news_for_newcomer()),
            },
        );
        if !table.draft.offers.is_empty() {
            context.send(connection, &ServerMessage::Draft(table.draft.clone()));
        }
        self.tables[at]
            .audience
            .attach(context, you, connection, round.is_some());
        self.roster_changed = true;
    }

    /// Checks that there is a place for one more. A seat is not held for someone who is away
    /// unless they have a set to finish.
    pub(super) fn make_space(&mut self, context: &mut Context, watch: bool) -> Result<(), Refusal> {
        let players = self.players(MAIN).count();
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
                .filter(|_| !self.is_mid_set())
                .ok_or(Refusal::NoFreeSeat)?;
            self.remove(context, index, Notice::TimedOut);
        }
        Ok(())
    }

    /// A name like `wanted` whose like nobody has, unless it is the member who wants it.
    pub(super) fn unused_name(&self, wanted: &Name, by: Option<MemberId>) -> Name {
        let members = self.occupants.iter().map(|occupant| &occupant.member);
        let others = members.filter(|member| Some(member.id) != by);
        let own = by
            .and_then(|it| self.index_of(it))
            .map(|it| &self.occupants[it].member.name);
        let entrants = self
            .entrants()
            .iter()
            .map(|it| &it.name)
            .filter(|&it| Some(it) != own);
        let taken = Vec::from_iter(others.map(|it| &it.name).chain(entrants).map(likeness));
        wanted.made_unique(|name| taken.contains(&likeness(name)))
    }

    pub(super) fn smallest_team(&self) -> Option<u8> {
        (0..self.settings.teams).min_by_key(|&team| {
            self.players(MAIN)
                .filter(|player| player.team == Some(team))
                .count()
        })
    }

    pub(crate) fn leave(&mut self, context: &mut Context, connection: ConnectionId) {
        if let Some(index) = self.index_on(connection) {
            self.note_walking_out(context, index);
            self.remove(context, index, Notice::Left);
        }
    }

    pub(crate) fn lose_link(&mut self, context: &mut Context, connection: ConnectionId) {
        let Some(index) = self.index_on(connection) else {
            return;
        };
        let occupant = &mut self.occupants[index];
        occupant.link = Link::DownSince(context.now);
        occupant.member.away = true;
        let id = occupant.member.id;
        let name = occupant.member.name.clone();
        tracing::info!(room = self.id.0, name = name.as_str(), "dropped");
        let table = &mut self.tables[occupant.table];
        table.audience.detach(id);
        if let Some(round) = &mut table.round {
            round.note_absence(id);
        }
        self.tell(context, Notice::Dropped(name));
        self.roster_changed = true;
    }

    pub(super) fn remove(
        &mut self,
        context: &mut Context,
        index: usize,
        notice: fn(Name) -> Notice,
    ) {
        let occupant = self.occupants.remove(index);
        let (id, name) = (occupant.member.id, occupant.member.name.clone());
        let table = &mut self.tables[occupant.table];
        self.departed.truncate(DEPARTED - 1);
        self.departed.push_front(occupant);
        tracing::info!(room = self.id.0, name = name.as_str(), "left");
        table.audience.remove(id);
        if let Some(round) = &mut table.round {
            round.forfeit(id);
        }
        self.tell(context, notice(name));
        self.roster_changed = true;
        let members = self.occupants.iter().map(|occupant| &occupant.member);
        if id == self.host
            && self.event.is_none()
            && let Some(heir) =
                members.min_by_key(|member| (member.away, member.cpu, member.watching))
        {
            self.host = heir.id;
            self.tell(context, Notice::NewHost(heir.name.clone()));
        }
    }
}
