//! A room that holds an event: beginning and closing it, telling everyone of it, and having it stored.
//!
//! An entrant is the member of the same name. A member is `watching` unless they sit at a match.

mod entrants;
mod matches;
mod requests;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use counterstack_shared::net::{
    EventId, EventNews, Floor, MemberId, Notice, Refusal, ServerMessage,
};
use counterstack_shared::sim::MAX_PLAYERS;
use counterstack_shared::tournament::{Act, MatchId, Plan, Stage, Tournament, TournamentError};

use super::Room;
use super::table::MAIN;
use crate::context::Context;
use crate::event_record::{EventRecord, Password};
use crate::events::Event;

pub(super) struct Hosted {
    record: EventRecord,
    /// The record as the room and the store were last given it, with the floor of that moment.
    published: Option<(Arc<EventRecord>, Floor)>,
    password: Option<Password>,
    /// When the wait ends, for each match at which someone is being waited for.
    waits: BTreeMap<MatchId, Duration>,
    is_unsaved: bool,
    /// When something is next due, though nobody does anything.
    due_at: Option<Duration>,
}

impl Hosted {
    pub(super) fn tournament(&self) -> &Tournament {
        &self.record.tournament
    }

    /// For a client that has none of it. Whatever has happened since follows in the same update.
    pub(super) fn news_for_newcomer(&self) -> Option<Box<EventNews>> {
        let (record, floor) = self.published.as_ref()?;
        Some(Box::new(EventNews {
            id: record.id,
            changes: record.tournament.changes_since(None),
            floor: floor.clone(),
        }))
    }
}

impl Room {
    pub(crate) fn event_id(&self) -> Option<EventId> {
        Some(self.event.as_ref()?.record.id)
    }

    pub(super) fn event_stage(&self) -> Option<Stage> {
        Some(self.event.as_ref()?.tournament().stage())
    }

    fn hosted(&mut self) -> Result<&mut Hosted, TournamentError> {
        self.event.as_deref_mut().ok_or(TournamentError::NoEvent)
    }

    fn tournament(&mut self) -> Result<&mut Tournament, TournamentError> {
        Ok(&mut self.hosted()?.record.tournament)
    }

    /// Takes up a stored event in a room that has just opened. If a player began it, it waits for
    /// them to say that everyone is back.
    pub(crate) fn reopen_event(
        &mut self,
        context: &mut Context,
        record: EventRecord,
        password: Option<Password>,
    ) {
        let is_organised = record.organiser.is_some() && record.from_file.is_none();
        let is_interrupted = is_organised && record.tournament.stage() == Stage::Running;
        self.hold(record, password);
        if is_interrupted && self.tournament().and_then(Tournament::pause).is_ok() {
            self.announce_act(context, Act::Interrupted);
        }
        self.tend_event(context);
    }

    fn hold(&mut self, record: EventRecord, password: Option<Password>) {
        self.settings = record.settings.clone();
        self.arrive_ready = false;
        self.roster_changed = true;
        self.event = Some(Box::new(Hosted {
            record,
            published: None,
            password,
            waits: BTreeMap::new(),
            is_unsaved: false,
            due_at: None,
        }));
    }

    /// Whoever has a seat or wanted one is entered.
    fn begin_event(
        &mut self,
        context: &mut Context,
        host: usize,
        plan: Plan,
    ) -> Result<(), Refusal> {
        if self.is_mid_set() {
            return Err(Refusal::RoundInProgress);
        }
        let (id, tournament) = (EventId(context.new_id()), Tournament::new(plan)?);
        let mut record = EventRecord::new(id, self.name.clone(), self.settings.clone(), tournament);
        let host = &self.occupants[host];
        record.organiser = Some((host.caller.id, host.member.name.clone()));
        self.hold(record, None);
        self.tables[MAIN].score = None;
        for index in 0..self.occupants.len() {
            let member = &mut self.occupants[index].member;
            (member.team, member.ready) = (None, false);
            if !std::mem::replace(&mut member.watching, true) || !self.occupants[index].is_onlooker
            {
                // Whoever finds it full watches.
                _ = self.enter(index);
            }
        }
        self.announce_settings(context);
        Ok(())
    }

    /// As many entrants as can get a seat in the room that is left.
    fn close_event(&mut self, context: &mut Context) {
        let Some(Hosted { mut record, .. }) = self.event.take().map(|it| *it) else {
            return;
        };
        let mut seats = 0;
        for occupant in &mut self.occupants {
            let member = &mut occupant.member;
            occupant.is_onlooker = record.tournament.find(&member.name).is_none();
            member.watching = seats == MAX_PLAYERS || occupant.is_onlooker;
            (member.ready, member.wins, member.sets) = (false, 0, 0);
            seats += usize::from(!member.watching);
        }
        self.settings.seats = self.settings.seats.max(seats as u8);
        self.roster_changed = true;
        record.is_closed = true;
        context.emit(Event::BracketChanged(Arc::new(record)));
        context.broadcast(self.connections(), &ServerMessage::Event(None));
        self.announce_settings(context);
    }

    fn announce_act(&mut self, context: &mut Context, act: Act) {
        tracing::info!(room = self.id.0, ?act, "event");
        if let Ok(tournament) = self.tournament() {
            tournament.note(context.unix_time(), act.clone());
        }
        self.tell(context, Notice::Act(act));
    }

    pub(crate) fn note_unsaved(&mut self, is_unsaved: bool) {
        if let Some(event) = &mut self.event {
            event.is_unsaved = is_unsaved;
            self.roster_changed = true;
        }
    }

    /// Does all that is due in the event, and returns when something next will be. Whatever can move an
    /// event on also changes the roster, so a packet of actions costs nothing here.
    pub(super) fn tend_event(&mut self, context: &mut Context) -> Option<Duration> {
        let event = self.event.as_ref()?;
        if !self.roster_changed && event.due_at.is_none_or(|at| context.now < at) {
            return event.due_at;
        }
        let tournament = event.tournament();
        let is_abandoned = tournament.entrants().is_empty() && event.record.from_file.is_none();
        if is_abandoned && self.occupants.is_empty() {
            self.close_event(context);
            return None;
        }
        self.host = self.organiser().unwrap_or(MemberId(0));
        self.start_if_all_have_come(context);
        let floor = self.run_matches(context)?;
        let viewers_due_at = self.move_followers(context);
        self.publish(context, floor);
        let event = self.event.as_mut()?;
        event.due_at = event.waits.values().copied().chain(viewers_due_at).min();
        event.due_at
    }

    fn publish(&mut self, context: &mut Context, floor: Floor) {
        let Some(event) = &mut self.event else { return };
        event.record.settings.clone_from(&self.settings);
        let (before, floor_before) = event.published.take().unzip();
        let record = match &before {
            Some(before) if **before == event.record => before.clone(),
            _ => {
                event.record.changed_at = context.unix_time();
                let record = Arc::new(event.record.clone());
                context.emit(Event::BracketChanged(record.clone()));
                record
            }
        };
        let copy = before.as_ref().map(|it| &it.tournament);
        let is_news = copy != Some(&record.tournament) || floor_before.as_ref() != Some(&floor);
        let news = is_news.then(|| EventNews {
            id: record.id,
            changes: record.tournament.changes_since(copy),
            floor: floor.clone(),
        });
        event.published = Some((record, floor));
        if let Some(news) = news {
            context.broadcast(
                self.connections(),
                &ServerMessage::Event(Some(Box::new(news))),
            );
        }
    }
}
