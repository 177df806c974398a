//! Which member is which entrant: entering, coming back, getting ready and the bench.

use counterstack_shared::Name;
use counterstack_shared::cards::Handicap;
use counterstack_shared::net::{MemberId, Refusal};
use counterstack_shared::tournament::{
    Act, Bench, Entrant, Format, MAX_ENTRANTS, Rating, Stage, TournamentError,
};

use crate::caller::Caller;
use crate::context::Context;
use crate::event_record::Holder;
use crate::likeness::likeness;
use crate::room::{Occupant, Room};

impl Room {
    pub(super) fn index_named(&self, name: &Name) -> Option<usize> {
        self.occupants.iter().position(|it| it.member.name == *name)
    }

    pub(in crate::room) fn entrants(&self) -> &[Entrant] {
        self.event
            .as_ref()
            .map_or(&[], |it| it.tournament().entrants())
    }

    fn entrant_at(&self, index: usize) -> Option<&Entrant> {
        let name = &self.occupants[index].member.name;
        self.entrants().iter().find(|it| it.name == *name)
    }

    pub(super) fn organises(&self, occupant: &Occupant) -> bool {
        let organiser = self
            .event
            .as_ref()
            .and_then(|it| it.record.organiser.as_ref());
        !occupant.caller.cpu && organiser.is_some_and(|(key, _)| *key == occupant.caller.id)
    }

    /// A second window on the organiser's machine has their key too, under another name.
    pub(super) fn organiser(&self) -> Option<MemberId> {
        let (_, name) = self.event.as_ref()?.record.organiser.as_ref()?;
        let with_key = self.occupants.iter().filter(|it| self.organises(it));
        Some(with_key.min_by_key(|it| it.member.name != *name)?.member.id)
    }

    /// The entrant whom a caller is, if that one is not in the room. Programs on one machine share a
    /// key, so they are told apart by name; a person may have changed theirs.
    pub(in crate::room) fn entrant_returning(
        &self,
        caller: &Caller,
        asks_to_watch: bool,
    ) -> Option<&Entrant> {
        let holders = &self.event.as_ref()?.record.holders;
        let fit = |entrant: &Entrant| {
            let holder = holders.get(&entrant.name)?;
            let signs = [
                holder.instance == caller.instance,
                entrant.name == caller.name,
                holder.called == caller.name,
                !caller.cpu && !asks_to_watch,
            ];
            let may_be = holder.key == caller.id && entrant.cpu == caller.cpu;
            let sign = signs.iter().position(|&it| it)?;
            (may_be && self.index_named(&entrant.name).is_none()).then_some(sign)
        };
        let fitting = self.entrants().iter().filter_map(|it| Some((fit(it)?, it)));
        fitting
            .min_by_key(|&(sign, _)| sign)
            .map(|(_, entrant)| entrant)
    }

    /// Checks that an event's room has a place for someone who is not yet an entrant. Returns whether to enter them.
    /// A person who comes late may only want to look, so it is left to them to ask.
    pub(in crate::room) fn check_newcomer(
        &self,
        context: &Context,
        caller: &Caller,
        asks_to_watch: bool,
    ) -> Result<bool, Refusal> {
        let event = self.event.as_ref().ok_or(TournamentError::NoEvent)?;
        let tournament = event.tournament();
        let is_open =
            tournament.stage() == Stage::Entry || tournament.plan().format == Format::WinnerStays;
        if !asks_to_watch && (is_open || caller.cpu) {
            let name = self.unused_name(&caller.shown, None);
            match tournament.clone().enter(Entrant::new(name, caller.cpu)) {
                Ok(()) => return Ok(true),
                // With nobody to make it a substitute, a program would watch for ever.
                Err(error)
                    if caller.cpu && (event.record.organiser.is_none() || tournament.is_over()) =>
                {
                    return Err(error.into());
                }
                Err(_) => {}
            }
        }
        let others = (0..self.occupants.len()).filter(|&index| self.entrant_at(index).is_none());
        let is_organiser = event
            .record
            .organiser
            .as_ref()
            .is_some_and(|it| it.0 == caller.id);
        let is_full = others.count() >= context.limits.spectators && !is_organiser;
        match is_full || self.occupants.len() > MAX_ENTRANTS + context.limits.spectators {
            true => Err(Refusal::SpectatorsFull),
            false => Ok(false),
        }
    }

    /// Makes a place the member's own, so that they get it back when they return.
    pub(in crate::room) fn note_holder(&mut self, index: usize) {
        let is_entrant = self.entrant_at(index).is_some();
        if let Some(event) = self.event.as_mut().filter(|_| is_entrant) {
            let Occupant { member, caller, .. } = &self.occupants[index];
            let holder = Holder {
                key: caller.id,
                called: caller.name.clone(),
                instance: caller.instance,
            };
            event.record.holders.insert(member.name.clone(), holder);
        }
    }

    fn as_entrant(&self, index: usize) -> Entrant {
        let Occupant { member, caller, .. } = &self.occupants[index];
        Entrant {
            handicap: member.handicap,
            rating: caller.rating.map(Rating::Ladder),
            ..Entrant::new(member.name.clone(), member.cpu)
        }
    }

    pub(super) fn enter(&mut self, index: usize) -> Result<(), TournamentError> {
        let entrant = self.as_entrant(index);
        self.tournament()?.enter(entrant)?;
        self.note_holder(index);
        Ok(())
    }

    /// Enters a member, or brings them back from the bench, at their own wish.
    pub(in crate::room) fn join_in(
        &mut self,
        context: &mut Context,
        index: usize,
    ) -> Result<(), TournamentError> {
        let name = self.occupants[index].member.name.clone();
        let act = match self.entrant_at(index).map(|it| it.bench) {
            _ if self.tournament()?.is_over() => return Err(TournamentError::IsOver),
            Some(None) => return Ok(()),
            Some(Some(Bench::Organiser)) => return Err(TournamentError::Benched),
            Some(Some(_)) => self
                .tournament()?
                .unbench(&name)
                .map(|()| Act::Returned(name))?,
            None => self.enter(index).map(|()| Act::CameLate(name))?,
        };
        self.announce_if_begun(context, act);
        Ok(())
    }

    pub(super) fn announce_if_begun(&mut self, context: &mut Context, act: Act) {
        if self.event_stage() != Some(Stage::Entry) {
            self.announce_act(context, act);
        }
    }

    /// Being ready brings back one who sat out or missed a call. Returns whether it changed anything.
    pub(in crate::room) fn ready_for_event(
        &mut self,
        context: &mut Context,
        index: usize,
        ready: bool,
    ) -> bool {
        let is_entrant = self.entrant_at(index).is_some();
        let ready = ready && is_entrant && self.join_in(context, index).is_ok();
        std::mem::replace(&mut self.occupants[index].member.ready, ready) != ready
    }

    pub(super) fn bench(
        &mut self,
        context: &mut Context,
        name: &Name,
        why: Bench,
    ) -> Result<(), TournamentError> {
        let event = self.hosted()?;
        let before = event
            .tournament()
            .find(name)
            .and_then(|id| event.tournament()[id].bench);
        event.record.tournament.bench(name, why)?;
        if event.tournament().find(name).is_none() {
            event.record.holders.remove(name);
        }
        if before != Some(why) && before != Some(Bench::Organiser) {
            self.announce_if_begun(context, Act::Benched(name.clone(), why));
        }
        if let Some(index) = self.index_named(name) {
            self.occupants[index].member.ready = false;
        }
        self.roster_changed = true;
        Ok(())
    }

    /// One who walks out before the start is off the list. Later, their place is kept: they may have slipped.
    pub(in crate::room) fn note_walking_out(&mut self, context: &mut Context, index: usize) {
        if self.event_stage() == Some(Stage::Entry) {
            let name = self.occupants[index].member.name.clone();
            _ = self.bench(context, &name, Bench::Own);
        }
    }

    pub(in crate::room) fn note_kicked(&mut self, context: &mut Context, index: usize) {
        let name = self.occupants[index].member.name.clone();
        _ = self.bench(context, &name, Bench::Organiser);
    }

    pub(super) fn substitute(
        &mut self,
        context: &mut Context,
        out: Name,
        by: MemberId,
    ) -> Result<(), TournamentError> {
        let index = self.index_of(by).ok_or(TournamentError::NoSuchEntrant)?;
        if self.entrant_at(index).is_none()
            && likeness(&self.occupants[index].caller.name) == likeness(&out)
        {
            return self.change_device(context, out, by);
        }
        let entrant = self.as_entrant(index);
        let by = entrant.name.clone();
        let record = &mut self.hosted()?.record;
        record.tournament.substitute(&out, entrant)?;
        record.holders.remove(&out);
        self.note_holder(index);
        if let Some(index) = self.index_named(&out) {
            self.occupants[index].member.ready = false;
        }
        self.announce_act(context, Act::Substituted { out, by });
        Ok(())
    }

    /// A substitute who calls themselves what the entrant does is that player, and keeps the name and the handicap.
    fn change_device(
        &mut self,
        context: &mut Context,
        name: Name,
        to: MemberId,
    ) -> Result<(), TournamentError> {
        let tournament = self.tournament()?;
        let id = tournament
            .find(&name)
            .ok_or(TournamentError::NoSuchEntrant)?;
        let handicap = tournament[id].handicap;
        tournament.unbench(&name)?;
        if let Some(old) = self.index_named(&name) {
            self.put_out(context, old, Refusal::Replaced);
        }
        let index = self.index_of(to).ok_or(TournamentError::NoSuchEntrant)?;
        let member = &mut self.occupants[index].member;
        member.handicap = handicap;
        let by = std::mem::replace(&mut member.name, name.clone());
        self.note_holder(index);
        self.announce_act(context, Act::Substituted { out: name, by });
        Ok(())
    }

    /// Once it has begun, names stay as the results have them.
    pub(in crate::room) fn rename_entrant(
        &mut self,
        index: usize,
        new: &Name,
    ) -> Result<(), TournamentError> {
        let (old, is_entrant) = (
            self.occupants[index].member.name.clone(),
            self.entrant_at(index).is_some(),
        );
        let Some(record) = self
            .event
            .as_mut()
            .map(|it| &mut it.record)
            .filter(|_| is_entrant)
        else {
            return Ok(());
        };
        if record.tournament.stage() != Stage::Entry {
            return Err(TournamentError::HasBegun);
        }
        record.tournament.rename(&old, new.clone())?;
        record.holders.remove(&old);
        Ok(())
    }

    /// Once it has begun, only the organiser sets handicaps.
    pub(in crate::room) fn handicap_entrant(
        &mut self,
        context: &mut Context,
        (asker, index): (usize, usize),
        handicap: Handicap,
    ) -> Result<(), Refusal> {
        if self.event_stage() != Some(Stage::Entry) && !self.organises(&self.occupants[asker]) {
            return Err(TournamentError::NotOrganiser.into());
        }
        let name = self.occupants[index].member.name.clone();
        self.tournament()?.set_handicap(&name, handicap)?;
        if std::mem::replace(&mut self.occupants[index].member.handicap, handicap) != handicap {
            self.announce_if_begun(context, Act::Handicapped(name, handicap));
        }
        Ok(())
    }

    pub(in crate::room) fn clear_entrants_handicaps(&mut self) {
        if let Ok(tournament) = self.tournament() {
            for id in tournament.ids() {
                _ = tournament.set_handicap(&tournament[id].name.clone(), Handicap::default());
            }
        }
    }

    /// Those who came and have gone again are left out.
    pub(super) fn start_if_all_have_come(&mut self, context: &mut Context) {
        let awaited = self
            .event
            .as_ref()
            .and_then(|it| it.tournament().plan().entrants);
        let Some(awaited) = awaited.filter(|_| self.event_stage() == Some(Stage::Entry)) else {
            return;
        };
        let names = self.entrants().iter().map(|it| it.name.clone());
        let (here, gone): (Vec<_>, _) = names.partition(|name| self.member_here(name).is_some());
        if here.len() >= awaited.into() {
            for name in gone {
                _ = self.bench(context, &name, Bench::NoShow);
            }
            _ = self.start_event(context);
        }
    }

    pub(super) fn start_event(&mut self, context: &mut Context) -> Result<(), TournamentError> {
        self.tournament()?.start(context.new_id())?;
        self.announce_act(context, Act::Started);
        Ok(())
    }
}
