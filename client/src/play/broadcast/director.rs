//! What a screen shows at each moment: a round, its knock-out again, or the board between matches.
//!
//! It reads the tape. After a round it stops short of the next one's play until it has shown all
//! that it wants to, and then plays fast until it has caught up.

use std::time::Duration;

use counterstack_shared::net::{Room, RoundStatus};
use counterstack_shared::sim::Event;
use counterstack_shared::{Tick, tick_at, time_of};

use super::Trouble;
use super::reel::Reel;
use super::tape::{Entry, Tape};

/// These three and the replay fit in the eight seconds that a server leaves between a set's rounds.
const VERDICT: Duration = Duration::from_millis(1500);
/// The end of the replay is at half speed.
const SLOWED: Duration = Duration::from_secs(1);
const AFTER_THE_REPLAY: Duration = Duration::from_millis(800);
const BOARD: Duration = Duration::from_secs(8);
const CATCHING_UP: f32 = 1.5;
/// Short sets in quick succession could otherwise leave it ever further behind.
const MOST_BEHIND: Duration = Duration::from_secs(20);
/// Of a round that came under way and has ended since, this much is shown.
const LAST_MOMENTS: Duration = Duration::from_secs(6);

/// What to draw.
pub(crate) enum Picture<'a> {
    Waiting(&'a Trouble),
    /// The first picture comes after this long.
    Delayed(Duration),
    Between(&'a Room),
    Round(&'a Reel, Tense),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tense {
    Live,
    CatchingUp,
    Replay,
}

pub(crate) enum ScreenEvent {
    /// What follows does not go on from what was shown.
    Cut,
    Game(Event),
}

/// What follows a round's result.
struct Interlude {
    reel: Reel,
    began: Duration,
    last_tick: Tick,
    /// The first tick of the replay, once that has begun.
    replayed_from: Option<Tick>,
    /// Each is counted from the beginning.
    replay_until: Duration,
    until: Duration,
}

#[derive(Default)]
pub(super) struct Director {
    delay: Duration,
    /// The time on the tape that has been reached.
    cursor: Duration,
    now: Duration,
    is_behind: bool,
    trouble: Option<Trouble>,
    room: Option<Room>,
    round: Option<Reel>,
    interlude: Option<Interlude>,
    pub(super) events: Vec<ScreenEvent>,
}

impl Director {
    pub(super) fn new(delay: Duration) -> Self {
        Self {
            delay,
            ..Self::default()
        }
    }

    pub(super) fn update(&mut self, tape: &mut Tape, now: Duration) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        let Some(due) = now.checked_sub(self.delay) else {
            return;
        };
        self.cursor = (self.cursor + elapsed.mul_f32(CATCHING_UP)).min(due);
        if self
            .interlude
            .as_mut()
            .is_some_and(|it| !it.go_on(now, &mut self.events))
        {
            self.interlude = None;
            self.events.push(ScreenEvent::Cut);
            self.skip_to_the_present(tape, due);
        }
        if self.interlude.is_none() {
            self.cursor = self.cursor.max(due.saturating_sub(MOST_BEHIND));
        }
        while let Some((at, entry)) = tape.entries.front().filter(|(at, _)| *at <= self.cursor) {
            let is_play = matches!(entry, Entry::Progress(it) if it.tick > 0);
            if is_play && self.interlude.is_some() {
                self.cursor = *at;
                break;
            }
            let (_, entry) = tape.entries.pop_front().expect("it has just been seen");
            self.take(entry);
        }
        self.is_behind = self.cursor + Duration::from_millis(500) < due;
    }

    /// Nobody has seen how a round began that came under way, so there is nothing to catch up on.
    fn skip_to_the_present(&mut self, tape: &Tape, due: Duration) {
        let mut waiting = tape.entries.iter().take_while(|(at, _)| *at <= due);
        let is_under_way = matches!(waiting.next(), Some((_, Entry::Progress(it))) if time_of(it.tick) > LAST_MOMENTS);
        if is_under_way {
            let end = waiting.find(|(_, entry)| matches!(entry, Entry::End));
            let to = end.map_or(due, |(at, _)| at.saturating_sub(LAST_MOMENTS));
            self.cursor = self.cursor.max(to);
        }
    }

    fn take(&mut self, entry: Entry) {
        match entry {
            Entry::Trouble(trouble) => self.trouble = trouble,
            Entry::Room(room) => {
                self.round.iter_mut().for_each(|reel| reel.follow(&room));
                self.room = Some(*room);
            }
            Entry::Begin(setup, members) => {
                let reel = self.round.insert(Reel::new(*setup, members));
                self.room.iter().for_each(|room| reel.follow(room));
                self.events
                    .extend(self.interlude.is_none().then_some(ScreenEvent::Cut));
            }
            Entry::Progress(progress) => {
                if let Some(reel) = &mut self.round {
                    reel.advance(&progress, &mut |it| self.events.push(ScreenEvent::Game(it)));
                }
            }
            Entry::End => {
                if let Some(reel) = self.round.take().filter(|it| it.game.outcome().is_some()) {
                    self.interlude = Some(Interlude::after(reel, self.now));
                }
            }
        }
    }

    /// `tape` is for the time before anything has been shown, when there is nothing to spoil.
    pub(super) fn picture<'a>(&'a self, tape: &Tape, present: Option<&'a Trouble>) -> Picture<'a> {
        let Some(room) = &self.room else {
            let first = tape
                .entries
                .iter()
                .find(|(_, it)| matches!(it, Entry::Room(_)));
            return match first {
                Some((at, _)) => Picture::Delayed((*at + self.delay).saturating_sub(self.now)),
                None => Picture::Waiting(present.unwrap_or(&Trouble::Connecting)),
            };
        };
        match (&self.interlude, &self.round, &self.trouble) {
            (Some(it), ..) if self.now < it.began + it.replay_until => {
                let tense = it.replayed_from.map_or(Tense::Live, |_| Tense::Replay);
                Picture::Round(&it.reel, tense)
            }
            (Some(_), ..) => Picture::Between(room),
            (None, Some(reel), _) if self.is_behind && reel.status == RoundStatus::Running => {
                Picture::Round(reel, Tense::CatchingUp)
            }
            (None, Some(reel), _) => Picture::Round(reel, Tense::Live),
            (None, None, Some(trouble)) => Picture::Waiting(trouble),
            (None, None, None) => Picture::Between(room),
        }
    }

    /// Whether the round that is shown has stopped for want of a connection.
    pub(super) fn is_cut_off(&self) -> bool {
        self.trouble.is_some() && self.interlude.is_none()
    }
}

impl Interlude {
    fn after(mut reel: Reel, now: Duration) -> Self {
        let last_tick = reel.game.tick();
        let replay_until = match reel.has_ended_in_a_knock_out() {
            true => {
                let replayed = time_of(last_tick.min(super::reel::REPLAYED_TICKS));
                VERDICT + replayed + SLOWED + AFTER_THE_REPLAY
            }
            false => 2 * VERDICT,
        };
        let board = if reel.count() { BOARD } else { Duration::ZERO };
        Self {
            reel,
            began: now,
            last_tick,
            replayed_from: None,
            replay_until,
            until: replay_until + board,
        }
    }

    /// Returns false once it is over.
    fn go_on(&mut self, now: Duration, events: &mut Vec<ScreenEvent>) -> bool {
        let age = now.saturating_sub(self.began);
        if self.replayed_from.is_none() && age >= VERDICT && self.reel.has_ended_in_a_knock_out() {
            self.reel.wind_back();
            self.replayed_from = Some(self.reel.game.tick());
            events.push(ScreenEvent::Cut);
        }
        if let Some(from) = self.replayed_from {
            let brisk = time_of(self.last_tick - from).saturating_sub(SLOWED);
            let played = age - VERDICT;
            let tick = from + tick_at(played - played.saturating_sub(brisk) / 2);
            self.reel
                .play_to(tick, &mut |it| events.push(ScreenEvent::Game(it)));
        }
        age < self.until
    }
}
