//! All that a screen hears, with when it heard it. What is shown is read from here and from nowhere
//! else, so nothing can get round a delay.

use std::collections::VecDeque;
use std::time::Duration;

use counterstack_shared::Tick;
use counterstack_shared::net::{MemberId, Room, RoundStatus, Session, SessionEvent};
use counterstack_shared::sim::{Setup, Slice, Timeline};

use super::Trouble;

pub(super) enum Entry {
    Trouble(Option<Trouble>),
    Room(Box<Room>),
    /// A round, which may be under way.
    Begin(Box<Setup>, Vec<MemberId>),
    Progress(Progress),
    /// The round is over, with an outcome or without.
    End,
}

pub(super) struct Progress {
    /// What is new of each seat's actions.
    pub(super) slices: Vec<Slice>,
    pub(super) tick: Tick,
    pub(super) status: RoundStatus,
}

/// How far the tape has a round that has not ended.
struct Taped {
    ticks: Vec<Tick>,
    at: Option<(Tick, RoundStatus)>,
}

#[derive(Default)]
pub(super) struct Tape {
    pub(super) entries: VecDeque<(Duration, Entry)>,
    trouble: Option<Trouble>,
    room: Option<Room>,
    round: Option<Taped>,
    has_new_round: bool,
}

impl Tape {
    pub(super) fn hear(&mut self, event: &SessionEvent, now: Duration) {
        match event {
            SessionEvent::RoundStarted { .. } => self.has_new_round = true,
            SessionEvent::RoundOver(record) => self.end(Some(record), now),
            SessionEvent::RoundCalledOff { .. } => self.end(None, now),
            _ => {}
        }
    }

    /// Call it after the session's events.
    pub(super) fn follow(&mut self, session: &Session, trouble: Option<&Trouble>, now: Duration) {
        if self.trouble.as_ref() != trouble {
            self.trouble = trouble.cloned();
            self.entries
                .push_back((now, Entry::Trouble(trouble.cloned())));
        }
        if let Some(room) = session.room().filter(|&it| self.room.as_ref() != Some(it)) {
            self.room = Some(room.clone());
            self.entries
                .push_back((now, Entry::Room(Box::new(room.clone()))));
        }
        let is_new = std::mem::take(&mut self.has_new_round);
        let Some(round) = session.round().filter(|it| it.outcome().is_none()) else {
            return;
        };
        if is_new {
            let begin = Entry::Begin(Box::new(round.setup().clone()), round.members().to_vec());
            self.entries.push_back((now, begin));
            let ticks = vec![0; round.members().len()];
            self.round = Some(Taped { ticks, at: None });
        }
        self.progress(round.settled(), (round.seat(0).1, round.status()), now);
    }

    fn progress(&mut self, record: &Timeline, at: (Tick, RoundStatus), now: Duration) {
        let Some(taped) = self.round.as_mut().filter(|it| it.at != Some(at)) else {
            return;
        };
        taped.at = Some(at);
        let slices = taped.ticks.iter_mut().enumerate().map(|(seat, from)| {
            let track = record.log().track(seat);
            track.slice(std::mem::replace(from, track.ticks()), usize::MAX)
        });
        let (slices, (tick, status)) = (slices.collect(), at);
        let progress = Progress {
            slices,
            tick,
            status,
        };
        self.entries.push_back((now, Entry::Progress(progress)));
    }

    fn end(&mut self, record: Option<&Timeline>, now: Duration) {
        if let Some(record) = record {
            self.progress(record, (record.game().tick(), RoundStatus::Over), now);
        }
        if self.round.take().is_some() {
            self.entries.push_back((now, Entry::End));
        }
    }
}
