//! A table's set: when a round may start, who is in it, and what its result does to the score.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use counterstack_shared::net::MemberId;
use counterstack_shared::sim::{Outcome, Setup};
use rand::Rng;

use super::referee::Referee;
use super::score::line_of;
use super::table::TableId;
use super::{Occupant, Room};
use crate::context::Context;
use crate::events::{Attendance, Event, RoundResult, SetId, SetResult};

/// Time to read a round's result before the next of the set counts down.
pub(super) const INTERMISSION: Duration = Duration::from_secs(5);

/// A set in progress.
pub(super) struct Set {
    pub(super) id: SetId,
    /// Its last round with a result.
    last_round: Option<Arc<RoundResult>>,
}

impl Room {
    pub(super) fn set_has_result(&self, at: TableId) -> bool {
        let set = self.tables[at].set.as_ref();
        set.is_some_and(|set| set.last_round.is_some())
    }

    pub(super) fn everyone_is_ready(&self, at: TableId) -> bool {
        !self.tables[at].is_playing()
            && self.has_two_sides(at)
            && self.players(at).all(|player| player.ready && !player.away)
    }

    pub(super) fn has_two_sides(&self, at: TableId) -> bool {
        let mut teams = self.players(at).map(|player| player.team);
        teams
            .next()
            .is_some_and(|first| teams.any(|team| team.is_none() || team != first))
    }

    pub(super) fn start_round(&mut self, context: &mut Context, at: TableId) {
        let set = match &self.tables[at].set {
            Some(set) => set.id,
            None => self.start_set(context, at),
        };
        self.close_draft(context, at);
        let seated = self.seated(at);
        let attendance = self.take_attendance(at, &seated);
        let lineup = Vec::from_iter(seated.iter().map(|it| line_of(&it.member)));
        let setup = Setup::new(
            self.settings.rules.clone(),
            context.random.next_u64(),
            seated.into_iter().map(Occupant::as_player).collect(),
        )
        .expect("seats and rules were checked on arrival");
        self.note_rated_start(context, &setup);
        let members: Vec<MemberId> = lineup.iter().map(|line| line.member).collect();
        tracing::info!(room = self.id.0, players = members.len(), "round started");
        let table = &mut self.tables[at];
        table.serve(context);
        table.attendance = Some(attendance);
        table.lineup = lineup;
        table.round = Some(Referee::new(context, setup, members));
        context.emit(Event::RoundStarted(set));
        table.audience.begin_round();
        self.arrive_ready = false;
        self.roster_changed = true;
    }

    /// A match of an event may be going on from a score, and with cards, that its players were given as they sat down.
    fn start_set(&mut self, context: &mut Context, at: TableId) -> SetId {
        if self.tables[at].fixture.is_none() {
            for occupant in &mut self.occupants {
                occupant.member.wins = 0;
                occupant.drafted.clear();
            }
        }
        let id = SetId(context.new_id());
        self.tables[at].set = Some(Set {
            id,
            last_round: None,
        });
        id
    }

    /// In the order of their seats.
    fn seated(&self, at: TableId) -> Vec<&Occupant> {
        let mut seated = Vec::from_iter(self.at_table(at).filter(|it| !it.member.watching));
        if let Some(fixture) = &self.tables[at].fixture {
            seated.sort_by_key(|it| it.member.name != fixture.players[0]);
        }
        seated
    }

    fn take_attendance(&self, at: TableId, seated: &[&Occupant]) -> Attendance {
        let mut attendance = Attendance {
            room: self.name.clone(),
            players: seated.iter().map(|occupant| occupant.caller.id).collect(),
            watchers: BTreeSet::new(),
            spectators_allowed: self.settings.spectators,
        };
        for occupant in self.at_table(at) {
            if occupant.connection().is_some() {
                attendance.add_watcher(occupant.caller.id);
            }
        }
        attendance
    }

    pub(super) fn end_round(&mut self, context: &mut Context, at: TableId, outcome: &Outcome) {
        let Some(round) = &self.tables[at].round else {
            return;
        };
        let id = round.id;
        let recording = round.timeline().clone();
        let game = recording.game();
        let names: Vec<&str> = outcome
            .winners
            .iter()
            .map(|&seat| game.setup().players()[seat].name.as_str())
            .collect();
        tracing::info!(room = self.id.0, ticks = game.tick(), winners = ?names, "round ended");

        let score = self.count_result(context, at, outcome);
        // A single drawn round among friends ends there: playing again is for them to choose.
        let set_goes_on = !score.is_won() && (self.settings.first_to > 1 || !self.is_ordinary());
        let table = &mut self.tables[at];
        if let (Some(set), Some(attendance)) = (&mut table.set, table.attendance.take()) {
            let result = Arc::new(RoundResult {
                id,
                set: set.id,
                ended_at: context.unix_time(),
                is_rated: self.rated.is_some(),
                recording,
                attendance,
                score,
            });
            set.last_round = Some(result.clone());
            context.emit(Event::RoundEnded(result.clone()));
            self.note_rated_round(context, &result);
            self.note_event_round(context, at, result);
        }

        // Programs are ready again at once, which would hide the knock-out from a spectator.
        let is_watched = self.at_table(at).any(|occupant| occupant.member.watching);
        if set_goes_on || (is_watched && self.players(at).all(|player| player.cpu)) {
            self.tables[at].next_round_at = context.now + INTERMISSION;
        }
        if set_goes_on {
            self.open_draft(context, at, outcome);
        } else {
            self.end_set(context, at);
            self.unready_players(at);
        }
        self.roster_changed = true;
    }

    pub(super) fn end_set(&mut self, context: &mut Context, at: TableId) {
        if let Some(Set { id, last_round }) = self.tables[at].set.take() {
            context.emit(Event::SetEnded(SetResult { id, last_round }));
        }
    }

    pub(super) fn call_off_set(&mut self, context: &mut Context, at: TableId) {
        self.end_set(context, at);
        for occupant in self.occupants.iter_mut().filter(|it| it.table == at) {
            occupant.member.wins = 0;
        }
        self.unready_players(at);
    }

    /// One who watches may be ready for a match of their own.
    pub(super) fn unready_players(&mut self, at: TableId) {
        for occupant in self.occupants.iter_mut().filter(|it| it.table == at) {
            occupant.member.ready &= occupant.member.watching;
        }
        self.roster_changed = true;
    }
}
