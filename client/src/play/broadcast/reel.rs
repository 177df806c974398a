//! One round as a screen has it, which can be wound back a little.

use counterstack_shared::net::{MemberId, Room, RoundStatus};
use counterstack_shared::sim::{Event, ExitCause, Match, Setup, Timeline};
use counterstack_shared::{TICKS_PER_SECOND, Tick};

use super::score::{absence, score_of};
use super::tape::Progress;
use crate::view::event::occasion;

/// How far it can be wound back.
pub(super) const REPLAYED_TICKS: Tick = 7 * TICKS_PER_SECOND / 2;

pub(crate) struct Reel {
    pub(crate) game: Match,
    pub(crate) status: RoundStatus,
    /// By seat.
    pub(crate) points: Vec<u16>,
    pub(crate) absences: Vec<&'static str>,
    pub(crate) first_to: u8,
    /// Which match of an event it is.
    pub(crate) occasion: Option<String>,
    members: Vec<MemberId>,
    /// The score that it began with. The room's may count the result before or after it comes.
    opening: Vec<u16>,
    /// Only its log is used.
    record: Timeline,
    /// The match at the last two multiples of [`REPLAYED_TICKS`], the older first.
    earlier: [Match; 2],
}

impl Reel {
    pub(super) fn new(setup: Setup, members: Vec<MemberId>) -> Self {
        let record = Timeline::new(setup);
        let game = record.game().clone();
        Self {
            earlier: [game.clone(), game.clone()],
            game,
            status: RoundStatus::Running,
            points: vec![0; members.len()],
            absences: vec![""; members.len()],
            first_to: 1,
            occasion: None,
            opening: vec![u16::MAX; members.len()],
            members,
            record,
        }
    }

    pub(super) fn follow(&mut self, room: &Room) {
        self.first_to = room.settings.first_to;
        self.occasion = self
            .occasion
            .take()
            .or_else(|| occasion(room, self.game.setup()));
        for (seat, &id) in self.members.iter().enumerate() {
            self.absences[seat] = absence(room, id);
            if let Some(member) = room.roster.member(id) {
                self.points[seat] = score_of(room, member);
                self.opening[seat] = self.opening[seat].min(self.points[seat]);
            }
        }
    }

    pub(super) fn advance(&mut self, progress: &Progress, on_event: &mut impl FnMut(Event)) {
        for (seat, slice) in progress.slices.iter().enumerate() {
            // The session has checked these. Were one refused, the boards would only stop.
            _ = self.record.merge(seat, slice, Tick::MAX);
        }
        self.status = progress.status;
        while self.game.tick() < progress.tick {
            // What is jumped over makes no flourish and no sound.
            let is_seen = self.game.tick() + TICKS_PER_SECOND / 2 > progress.tick;
            let on_event = &mut |event| _ = is_seen.then(|| on_event(event));
            if !self.game.step(self.record.log(), on_event) {
                break;
            }
            if self.game.tick().is_multiple_of(REPLAYED_TICKS) {
                self.earlier.swap(0, 1);
                self.earlier[1].clone_from(&self.game);
            }
        }
    }

    /// Counts the result. Returns whether it has won the set.
    pub(super) fn count(&mut self) -> bool {
        let winners = self.game.outcome().map_or(&[][..], |it| &it.winners);
        for &seat in winners {
            self.points[seat] = self.opening[seat].min(self.points[seat]).saturating_add(1);
        }
        let goal = u16::from(self.first_to);
        winners.iter().any(|&seat| self.points[seat] >= goal)
    }

    /// Nobody wants to see a forfeit again.
    pub(super) fn has_ended_in_a_knock_out(&self) -> bool {
        let mut exits = self.game.seats().iter().filter_map(|seat| seat.exit());
        exits.any(|exit| exit.tick + 1 == self.game.tick() && exit.cause != ExitCause::Forfeit)
    }

    pub(super) fn wind_back(&mut self) {
        let from = self.game.tick().saturating_sub(REPLAYED_TICKS);
        self.game.clone_from(&self.earlier[0]);
        self.play_to(from, &mut drop);
    }

    pub(super) fn play_to(&mut self, tick: Tick, on_event: &mut impl FnMut(Event)) {
        while self.game.tick() < tick && self.game.step(self.record.log(), on_event) {}
    }
}
