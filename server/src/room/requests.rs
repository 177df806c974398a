//! What the members of a room can ask for.

use counterstack_shared::Name;
use counterstack_shared::cards::Handicap;
use counterstack_shared::net::{
    EventRequest, MemberId, Notice, Refusal, RoomRequest, RoomSettings, ServerMessage,
    SettingsError, Viewing,
};
use counterstack_shared::tournament::{Stage, TournamentError};

use super::Room;
use super::table::MAIN;
use crate::caller::Caller;
use crate::context::Context;
use crate::events::Event;
use crate::ids::ConnectionId;
use crate::limits::{BANS_PER_ROOM, RENAMES};

impl Room {
    pub(crate) fn request(
        &mut self,
        context: &mut Context,
        connection: ConnectionId,
        request: RoomRequest,
    ) -> Result<(), Refusal> {
        let index = self.index_on(connection).ok_or(Refusal::NotInRoom)?;
        let asker = self.occupants[index].member.id;
        let as_host = if asker == self.host {
            Ok(())
        } else {
            Err(Refusal::NotHost)
        };
        match request {
            RoomRequest::Chat(text) => return self.chat(context, index, text),
            RoomRequest::Mute(member, is_muted) => self.mute(index, member, is_muted),
            RoomRequest::Pick(place) => self.pick(context, asker, place),
            RoomRequest::Ready(_) if self.rated.is_some() && !self.is_confirming() => {}
            // For a round's own players this would carry over its end, and skip the ready check.
            RoomRequest::Ready(_) if self.require_not_playing(asker).is_err() => {}
            RoomRequest::Ready(ready) if self.event.is_some() => {
                self.roster_changed |= self.ready_for_event(context, index, ready);
                return Ok(());
            }
            RoomRequest::Ready(ready) => {
                self.occupants[index].member.ready = ready && !self.occupants[index].member.watching
            }
            _ if self.rated.is_some() => return Err(Refusal::RoomIsRated),
            // A projector repeats this, in case the server has been started again.
            RoomRequest::Event(EventRequest::View(Viewing::Closest))
                if self.occupants[index].follows =>
            {
                return Ok(());
            }
            RoomRequest::Event(request) => self.event_request(context, index, request)?,
            RoomRequest::Watch(_)
            | RoomRequest::Seat(..)
            | RoomRequest::Team { .. }
            | RoomRequest::Abort
                if self.event.is_some() =>
            {
                return Err(TournamentError::NotInEvents.into());
            }
            RoomRequest::Watch(watch) => {
                self.change_role(context, asker, watch)?;
                self.index_of(asker)
                    .into_iter()
                    .for_each(|it| self.occupants[it].is_onlooker = watch);
            }
            RoomRequest::Seat(member, is_seated) => {
                as_host.and_then(|()| self.seat(context, member, is_seated))?
            }
            RoomRequest::Team { member, team } if member == asker => {
                self.change_team(context, member, team)?
            }
            RoomRequest::Team { member, team } => {
                as_host.and_then(|()| self.change_team(context, member, team))?
            }
            RoomRequest::Handicap { member, handicap } if member == asker => {
                self.set_handicap(context, index, member, handicap)?
            }
            RoomRequest::Handicap { member, handicap } => {
                as_host.and_then(|()| self.set_handicap(context, index, member, handicap))?
            }
            RoomRequest::Configure(settings) => {
                as_host.and_then(|()| self.configure(context, *settings))?
            }
            RoomRequest::Kick { member, ban } => {
                as_host.and_then(|()| self.kick(context, member, ban))?
            }
            RoomRequest::Abort => as_host.map(|()| self.abort(context, index))?,
        }
        self.roster_changed = true;
        Ok(())
    }

    /// Notes whom a member blocks, and the name that their game will return under, whether or not
    /// the room shows it.
    pub(crate) fn note_caller(&mut self, connection: ConnectionId, caller: Caller) {
        if let Some(index) = self.index_on(connection) {
            self.occupants[index].caller = caller;
        }
    }

    pub(crate) fn rename(
        &mut self,
        context: &mut Context,
        connection: ConnectionId,
        name: &Name,
    ) -> Result<(), Refusal> {
        let index = self.index_on(connection).ok_or(Refusal::NotInRoom)?;
        let member = self.occupants[index].member.id;
        let new = self.unused_name(name, Some(member));
        if new == self.occupants[index].member.name || self.rated.is_some() {
            return Ok(());
        }
        self.require_not_playing(member)?;
        if !self.occupants[index].renames.spend(RENAMES, context.now) {
            return Err(Refusal::RenameTooFast);
        }
        self.rename_entrant(index, &new)?;
        let old = std::mem::replace(&mut self.occupants[index].member.name, new.clone());
        self.note_holder(index);
        self.tell(context, Notice::Renamed(old, new));
        self.roster_changed = true;
        Ok(())
    }

    pub(super) fn require_not_playing(&self, member: MemberId) -> Result<(), Refusal> {
        let mut rounds = self.tables.0.values().filter_map(|it| it.round.as_ref());
        if rounds.any(|round| !round.is_over() && round.seat_of(member).is_some()) {
            Err(Refusal::RoundInProgress)
        } else {
            Ok(())
        }
    }

    fn change_role(
        &mut self,
        context: &mut Context,
        member: MemberId,
        watch: bool,
    ) -> Result<(), Refusal> {
        self.require_not_playing(member)?;
        if self
            .occupants
            .iter()
            .any(|occupant| occupant.member.id == member && occupant.member.watching != watch)
        {
            self.make_space(context, watch)?;
            let index = self.index_of(member).ok_or(Refusal::NotInRoom)?;
            let team = self.smallest_team();
            let member = &mut self.occupants[index].member;
            member.watching = watch;
            member.team = team.filter(|_| !watch);
            member.ready = false;
            member.wins = 0;
        }
        Ok(())
    }

    /// Not during a set, or a host who was losing could bench their opponent.
    fn seat(
        &mut self,
        context: &mut Context,
        member: MemberId,
        is_seated: bool,
    ) -> Result<(), Refusal> {
        let index = self.index_of(member).ok_or(SettingsError::NoSuchPlayer)?;
        let occupant = &self.occupants[index].member;
        let (name, is_news) = (occupant.name.clone(), occupant.watching == is_seated);
        if self.is_mid_set() && !is_seated {
            return Err(Refusal::RoundInProgress);
        }
        self.change_role(context, member, !is_seated)?;
        if is_news {
            self.tell(context, Notice::Seated(name, is_seated));
        }
        Ok(())
    }

    fn change_team(
        &mut self,
        context: &mut Context,
        member: MemberId,
        team: u8,
    ) -> Result<(), Refusal> {
        let index = self
            .index_of(member)
            .filter(|&index| !self.occupants[index].member.watching);
        let index = index
            .filter(|_| team < self.settings.teams)
            .ok_or(SettingsError::NoSuchPlayerOrTeam)?;
        if self.is_playing() {
            return Err(Refusal::RoundInProgress);
        }
        self.occupants[index].member.team = Some(team);
        self.call_off_set(context, MAIN);
        Ok(())
    }

    fn set_handicap(
        &mut self,
        context: &mut Context,
        asker: usize,
        member: MemberId,
        handicap: Handicap,
    ) -> Result<(), Refusal> {
        let index = self.index_of(member).ok_or(SettingsError::NoSuchPlayer)?;
        if self.tables[MAIN].is_playing() {
            return Err(Refusal::RoundInProgress);
        } else if !self.settings.rules.allows_cards() {
            return Err(SettingsError::NoHandicaps.into());
        } else if self.event.is_some() {
            return self.handicap_entrant(context, (asker, index), handicap);
        }
        // The score stands, so that friends can find their level in the middle of a set.
        if std::mem::replace(&mut self.occupants[index].member.handicap, handicap) != handicap {
            self.tell(
                context,
                Notice::Handicap(self.occupants[index].member.name.clone(), handicap),
            );
            self.unready_players(MAIN);
            self.arrive_ready = false;
        }
        Ok(())
    }

    fn configure(&mut self, context: &mut Context, settings: RoomSettings) -> Result<(), Refusal> {
        settings.check()?;
        if self.event_stage().is_some_and(|it| it != Stage::Entry) {
            return Err(TournamentError::HasBegun.into());
        } else if self.event.is_some() && (settings.teams != 0 || !settings.spectators) {
            return Err(TournamentError::NotInEvents.into());
        } else if self.is_playing() {
            return Err(Refusal::RoundInProgress);
        } else if usize::from(settings.seats) < self.players(MAIN).count() {
            return Err(SettingsError::FewerSeatsThanPlayers.into());
        }
        let before = std::mem::replace(&mut self.settings, settings);
        let now = &self.settings;
        if now.teams != before.teams {
            let players = self
                .occupants
                .iter_mut()
                .filter(|occupant| !occupant.member.watching);
            for (occupant, order) in players.zip(0u8..) {
                occupant.member.team = order.checked_rem(now.teams);
            }
        }
        if !now.rules.allows_cards() {
            for occupant in &mut self.occupants {
                occupant.member.handicap = Handicap::default();
            }
            self.clear_entrants_handicaps();
        }
        let now = &self.settings;
        // Nobody is held to a game that they did not agree to.
        if now.starts_afresh(&before) {
            if self.occupants.len() > 1 {
                self.tell(context, Notice::NewTerms(now.rules.name.clone()));
            }
            self.call_off_set(context, MAIN);
        }
        self.unready_players(MAIN);
        self.arrive_ready = false;
        while let Some(index) = self
            .occupants
            .iter()
            .position(|occupant| occupant.member.watching && !self.settings.spectators)
        {
            self.put_out(context, index, Refusal::NoSpectators);
        }
        self.announce_settings(context);
        Ok(())
    }

    pub(super) fn announce_settings(&self, context: &mut Context) {
        let settings = Box::new(self.settings.clone());
        context.broadcast(self.connections(), &ServerMessage::Settings(settings));
    }

    fn kick(&mut self, context: &mut Context, member: MemberId, ban: bool) -> Result<(), Refusal> {
        // Otherwise a host who was losing could win by removing the opponent.
        self.require_not_playing(member)?;
        let Some(index) = self.index_of(member).filter(|_| member != self.host) else {
            return Ok(());
        };
        // A bot or a second window on the host's machine has the host's own key.
        let key = self.occupants[index].caller.id;
        if ban
            && self
                .index_of(self.host)
                .is_some_and(|host| self.occupants[host].caller.id != key)
        {
            self.banned.truncate(BANS_PER_ROOM - 1);
            self.banned.push_front(key);
        }
        let reason = if ban {
            Refusal::Banned
        } else {
            Refusal::Kicked
        };
        self.note_kicked(context, index);
        self.put_out(context, index, reason);
        Ok(())
    }

    pub(super) fn put_out(&mut self, context: &mut Context, index: usize, reason: Refusal) {
        if let Some(connection) = self.occupants[index].connection() {
            context.refuse(connection, ServerMessage::Removed, reason);
        }
        if let Some(set) = &self.tables[self.occupants[index].table].set {
            context.emit(Event::MemberPutOut(set.id));
        }
        self.remove(context, index, Notice::Kicked);
    }
}
