//! The events that a server holds, whether or not anyone is in their rooms.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use counterstack_shared::net::{Answer, EventId, Refusal, RoomName, ServerMessage};
use counterstack_shared::tournament::{Plan, Tournament, TournamentError};
use counterstack_shared::{Cause, Explain, cause};

use super::Hub;
use crate::context::{Context, Output};
use crate::event_file::EventFile;
use crate::event_record::{EventRecord, Password};
use crate::events::Event;
use crate::ids::ConnectionId;
use crate::jobs::{Shelved, Shelving};
use crate::limits::{DOWNLOADS, NEW_EVENTS};
use crate::room::Room;
use crate::room_names::{RoomDigest, RoomKey};

/// An unfinished event that nobody has touched for this long can make way for a new one.
const STALE_SECONDS: i64 = 7 * 24 * 60 * 60;

#[derive(Default)]
pub(super) struct Calendar {
    /// Each as its room last reported it.
    records: BTreeMap<EventId, Arc<EventRecord>>,
    /// That of the operator's file.
    password: Option<(EventId, Password)>,
    is_unsaved: bool,
}

impl Calendar {
    /// The rooms that have an event to come back to.
    pub(super) fn digests(&self) -> impl Iterator<Item = RoomDigest> {
        let open = self.records.values().filter(|it| !it.is_closed);
        open.filter_map(|it| Some(RoomKey::of(&it.room)?.digest()))
    }

    fn open_in(&self, room: &RoomKey) -> Option<&Arc<EventRecord>> {
        EventRecord::latest_in(self.records.values(), room).filter(|it| !it.is_closed)
    }
}

/// A stored event, on its way into a room.
pub(super) struct Reopening {
    record: EventRecord,
    password: Option<Password>,
    is_unsaved: bool,
}

impl Reopening {
    pub(super) fn room(&self) -> RoomName {
        self.record.room.clone()
    }

    pub(super) fn move_into(self, room: &mut Room, context: &mut Context) {
        room.reopen_event(context, self.record, self.password);
        room.note_unsaved(self.is_unsaved);
    }
}

impl Hub {
    pub(crate) fn recall_events(&mut self, records: BTreeMap<EventId, Arc<EventRecord>>) {
        self.calendar.records = records;
    }

    /// Goes on with the event of the operator's file, or opens it. Returns whether it is over.
    ///
    /// # Errors
    /// If its room has another that is under way.
    pub(crate) fn hold_event(&mut self, file: &EventFile) -> Result<bool, Cause> {
        let key = RoomKey::of(&file.room).ok_or(Refusal::BadRoomName.explain())?;
        // These can change while it runs.
        let is_the_same = |record: &EventRecord, plan: &Plan| {
            let (public, no_show_seconds) = (file.plan.public, file.plan.no_show_seconds);
            file.plan
                == Plan {
                    public,
                    no_show_seconds,
                    ..plan.clone()
                }
                && record.settings.rules == file.settings.rules
        };
        let stored = self.calendar.open_in(&key).map(|it| EventRecord::clone(it));
        let mut record = match stored {
            Some(record)
                if record
                    .from_file
                    .as_ref()
                    .is_some_and(|it| is_the_same(&record, it)) =>
            {
                record
            }
            Some(record) if record.is_under_way() => {
                return Err(cause!(
                    "the room {0} has an unfinished event with other settings; put them back, or choose another room",
                    file.room
                ));
            }
            other => {
                if let Some(earlier) = other {
                    tracing::warn!(
                        earlier = format!("{:016x}", earlier.id.0),
                        "the file has changed, so a new event takes the place of the room's last"
                    );
                    self.shelve(Arc::new(EventRecord {
                        is_closed: true,
                        ..earlier
                    }));
                }
                let tournament =
                    Tournament::new(file.plan.clone()).map_err(|error| error.explain())?;
                EventRecord::new(
                    EventId(self.context.new_id()),
                    file.room.clone(),
                    file.settings.clone(),
                    tournament,
                )
            }
        };
        // What an organiser has chosen since stands, unless the file has been changed after that.
        let (mut plan, earlier) = (record.tournament.plan().clone(), record.from_file.as_ref());
        if earlier.is_some_and(|it| it.public != file.plan.public) {
            plan.public = file.plan.public;
        }
        if earlier.is_some_and(|it| it.no_show_seconds != file.plan.no_show_seconds) {
            plan.no_show_seconds = file.plan.no_show_seconds;
        }
        record
            .tournament
            .replan(plan)
            .map_err(|error| error.explain())?;
        record.from_file = Some(file.plan.clone());
        record.settings.listed = file.settings.listed;
        record.changed_at = self.context.unix_time();
        self.calendar.password = file.password.map(|password| (record.id, password));
        let is_over = record.tournament.is_over();
        self.shelve(Arc::new(record));
        Ok(is_over)
    }

    fn submit_to_shelf(&mut self, job: Shelving) {
        self.context.outputs.push_back(Output::Shelve(job));
    }

    fn shelve(&mut self, record: Arc<EventRecord>) {
        if record.is_void() {
            return self.discard_event(record.id);
        }
        self.calendar.records.insert(record.id, record.clone());
        self.submit_to_shelf(Shelving::Save(record));
    }

    pub(super) fn discard_event(&mut self, id: EventId) {
        self.calendar.records.remove(&id);
        self.submit_to_shelf(Shelving::Remove(id));
    }

    pub(super) fn note_for_calendar(&mut self, event: &Event) {
        match event {
            Event::BracketChanged(record) => self.shelve(record.clone()),
            Event::BracketRound(id, take, round) => {
                self.submit_to_shelf(Shelving::Round(*id, *take, round.clone()))
            }
            _ => {}
        }
    }

    pub(super) fn stored_event(&self, room: &RoomKey) -> Option<Reopening> {
        let record = EventRecord::clone(self.calendar.open_in(room)?);
        let password = self.calendar.password.filter(|it| it.0 == record.id);
        Some(Reopening {
            record,
            password: password.map(|it| it.1),
            is_unsaved: self.calendar.is_unsaved,
        })
    }

    pub(super) fn is_at_an_event(&self, id: ConnectionId) -> bool {
        let room = self.connections.get(&id).and_then(|it| it.room);
        let is_there = |room: &Room| room.holds(id) && room.event_id().is_some();
        room.and_then(|room| self.rooms.read(room, is_there)) == Some(true)
    }

    /// A server that is full lets its oldest event go, of those that nobody is at or coming back to.
    /// A player's own keeps them all. Returns the one to discard, if a new one does begin.
    pub(super) fn way_for_event(&mut self, id: ConnectionId) -> Result<Option<EventId>, Refusal> {
        if self.owner.is_some() {
            return Ok(None);
        } else if !self.spend(id, NEW_EVENTS, |it| &mut it.events) {
            return Err(TournamentError::TooManyEvents.into());
        }
        let players_own = || {
            self.calendar
                .records
                .values()
                .filter(|it| it.from_file.is_none())
        };
        if players_own().count() < self.context.limits.events {
            return Ok(None);
        }
        let attended = Vec::from_iter(self.rooms.each(Room::event_id).flatten());
        let is_stale = |it: &EventRecord| self.context.unix_time() > it.changed_at + STALE_SECONDS;
        let spare = players_own()
            .filter(|it| !attended.contains(&it.id) && (!it.is_under_way() || is_stale(it)));
        let oldest = spare
            .min_by_key(|it| it.changed_at)
            .ok_or(TournamentError::TooManyEvents)?;
        Ok(Some(oldest.id))
    }

    pub(super) fn fetch_event_replay(&mut self, id: ConnectionId, (event, take): (EventId, u32)) {
        match self.spend(id, DOWNLOADS, |it| &mut it.downloads) {
            true => self.submit_to_shelf(Shelving::Fetch(id, event, take)),
            false => self
                .context
                .send(id, &ServerMessage::Answer(Err(Refusal::TooManyMessages))),
        }
    }

    pub(crate) fn take_from_shelf(&mut self, now: Duration, reply: Shelved) {
        self.context.now = now;
        match reply {
            Shelved::Replay(id, file) if self.connections.contains_key(&id) => {
                let answer = file.map(Answer::Replay).ok_or(Refusal::NoSuchReplay);
                self.context.send(id, &ServerMessage::Answer(answer));
            }
            Shelved::Replay(..) => {}
            Shelved::IsFailing(is_unsaved) => {
                self.calendar.is_unsaved = is_unsaved;
                for id in self.rooms.ids() {
                    self.rooms.with(&mut self.context, id, |room, _| {
                        room.note_unsaved(is_unsaved)
                    });
                }
            }
        }
    }
}
