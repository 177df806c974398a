//! An event's matches: calling them, seating their players, counting their rounds, and who watches which.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::net::{Call, Floor, Member, Viewing};
use counterstack_shared::tournament::{Bench, MatchId, Stage, TournamentError};

use crate::context::Context;
use crate::events::{Event, RoundResult};
use crate::room::Room;
use crate::room::set::INTERMISSION;
use crate::room::table::{Fixture, MAIN, Table, TableId};

impl Room {
    pub(super) fn member_here(&self, name: &Name) -> Option<&Member> {
        Some(&self.occupants[self.index_named(name)?].member).filter(|it| !it.away)
    }

    /// Closes the tables that are done with, opens those that can be, and benches whoever has been
    /// waited for too long. Returns how things then stand.
    pub(super) fn run_matches(&mut self, context: &mut Context) -> Option<Floor> {
        loop {
            for at in self.tables.ids() {
                if at != MAIN && !self.is_still_wanted(at) {
                    self.close_table(context, at);
                }
            }
            let tournament = self.event.as_ref()?.tournament();
            let next = tournament.next_matches(
                |id| self.tables.of_match(id).is_some(),
                |id| self.member_here(&tournament[id].name).is_some(),
            );
            let due = tournament.due(&next);
            let late = self.call_matches(context, &due)?;
            if late.is_empty() {
                let event = self.event.as_ref()?;
                let call = |id| Call {
                    id,
                    is_under_way: self.tables.of_match(id).is_some(),
                    expires_at_ms: event.waits.get(&id).map(|at| at.as_millis() as u64),
                };
                return Some(Floor {
                    next,
                    calls: due.into_iter().map(call).collect(),
                    programs: event.record.programs(),
                    has_organiser: event.record.organiser.is_some(),
                    has_password: event.password.is_some(),
                    is_unsaved: event.is_unsaved,
                });
            }
            for name in late {
                _ = self.bench(context, &name, Bench::NoShow);
            }
        }
    }

    /// Seats the players of each match who are both ready. Returns those whose time to be so is up.
    fn call_matches(&mut self, context: &mut Context, due: &[MatchId]) -> Option<Vec<Name>> {
        let (mut waits, mut late) = (BTreeMap::new(), Vec::new());
        let may_start = self.event_stage() == Some(Stage::Running) && !context.shutting_down;
        for &id in due.iter().filter(|_| may_start) {
            let event = self.event.as_ref()?;
            let tournament = event.tournament();
            let players = tournament.names(&tournament[id])?.map(Name::clone);
            let members = players.each_ref().map(|name| self.member_here(name));
            let ready = members.map(|it| it.is_some_and(|it| it.ready));
            // If neither is ready they are keeping nobody from playing them, and an organiser can see to it.
            let is_deserted = members == [None, None] && event.record.organiser.is_none();
            let patience = Duration::from_secs(tournament.plan().no_show_seconds.into());
            if self.tables.of_match(id).is_some() {
                continue;
            } else if ready == [true; 2] {
                self.open_table(context, id, players);
            } else if (ready.contains(&true) || is_deserted) && !patience.is_zero() {
                let until = event
                    .waits
                    .get(&id)
                    .copied()
                    .unwrap_or(context.now + patience);
                if context.now < until {
                    waits.insert(id, until);
                } else {
                    late.extend(
                        players
                            .into_iter()
                            .zip(ready)
                            .filter(|it| !it.1)
                            .map(|it| it.0),
                    );
                }
            }
        }
        self.event.as_mut()?.waits = waits;
        Some(late)
    }

    /// A match that was interrupted goes on from its score, with the cards that were drafted in it.
    fn open_table(&mut self, context: &mut Context, id: MatchId, players: [Name; 2]) {
        let Some(record) = self.event.as_mut().map(|it| &mut it.record) else {
            return;
        };
        let at = TableId(record.tournament.begin(id));
        let pairing = &record.tournament[id];
        let (score, first_to) = (pairing.score, record.tournament.first_to(pairing));
        let hands = record.hands.remove(&at.0).unwrap_or_default();
        let fixture = Fixture {
            id,
            players: players.clone(),
            first_to,
        };
        self.tables.0.insert(
            at,
            Table {
                fixture: Some(fixture),
                ..Table::default()
            },
        );
        for ((name, wins), cards) in players.iter().zip(score).zip(hands) {
            let Some(index) = self.index_named(name) else {
                continue;
            };
            let occupant = &mut self.occupants[index];
            (occupant.member.wins, occupant.member.sets) = (wins, 0);
            (occupant.member.watching, occupant.follows) = (false, false);
            occupant.drafted = cards;
            let starts_at = &mut self.tables[at].next_round_at;
            *starts_at = occupant.rests_until.max(*starts_at);
            self.move_to(context, index, at);
        }
        self.note_hands(at);
        self.roster_changed = true;
    }

    /// Keeps the cards of a match's players with the event, which outlasts both them and the table.
    pub(in crate::room) fn note_hands(&mut self, at: TableId) {
        let Some(fixture) = &self.tables[at].fixture else {
            return;
        };
        for (side, name) in fixture.players.iter().enumerate() {
            let cards = self
                .index_named(name)
                .map(|index| &self.occupants[index].drafted);
            if let Some((event, cards)) = self.event.as_mut().zip(cards.filter(|it| !it.is_empty()))
            {
                event.record.hands.entry(at.0).or_default()[side].clone_from(cards);
                self.roster_changed = true;
            }
        }
    }

    fn is_still_wanted(&self, at: TableId) -> bool {
        let table = &self.tables[at];
        let Some((fixture, event)) = table.fixture.as_ref().zip(self.event.as_ref()) else {
            return false;
        };
        let tournament = event.tournament();
        let stands = tournament.get(fixture.id).is_some_and(|it| {
            it.take == Some(at.0)
                && it.decision.is_none()
                && tournament.names(it) == Some(fixture.players.each_ref())
                && it
                    .pair()
                    .into_iter()
                    .flatten()
                    .all(|id| tournament[id].bench.is_none())
        });
        let is_drafting = table.draft.offers.iter().any(|it| it.picked.is_none());
        let are_there = || {
            self.players(at)
                .filter(|it| it.ready || is_drafting)
                .count()
                == 2
        };
        stands && !tournament.is_over() && (table.is_playing() || are_there())
    }

    fn close_table(&mut self, context: &mut Context, at: TableId) {
        if self.tables[at].is_playing() {
            self.call_off_round(context, at);
        }
        self.pick_for_the_rest(context, at);
        self.tables[at].serve(context);
        self.end_set(context, at);
        for index in 0..self.occupants.len() {
            let occupant = &mut self.occupants[index];
            if occupant.table == at {
                occupant.member.watching = true;
                occupant.rests_until = context.now + INTERMISSION;
                self.move_to(context, index, MAIN);
            }
        }
        self.tables.0.remove(&at);
        if let Some(event) = &mut self.event {
            event.record.forget_spent_hands();
        }
        self.roster_changed = true;
    }

    pub(in crate::room) fn note_event_round(
        &mut self,
        context: &mut Context,
        at: TableId,
        result: Arc<RoundResult>,
    ) {
        if let Some((fixture, event)) = self.tables[at].fixture.as_ref().zip(self.event.as_mut()) {
            let outcome = result.recording.game().outcome();
            let winner = outcome.and_then(|it| it.winners.first().copied());
            event.record.tournament.count_round(fixture.id, winner);
            context.emit(Event::BracketRound(event.record.id, at.0, result));
        }
    }

    /// One who sits at a match has nothing else to watch.
    pub(super) fn view(
        &mut self,
        context: &mut Context,
        index: usize,
        viewing: Viewing,
    ) -> Result<(), TournamentError> {
        let to = match viewing {
            _ if !self.occupants[index].member.watching => return Ok(()),
            Viewing::Nothing => MAIN,
            Viewing::Match(id) => self
                .tables
                .of_match(id)
                .ok_or(TournamentError::NoSuchMatch)?,
            Viewing::Closest => self.occupants[index].table,
        };
        self.occupants[index].follows = viewing == Viewing::Closest;
        self.move_to(context, index, to);
        Ok(())
    }

    /// The match with the least between its players and, of those, the one nearest its end. `own` wins a tie.
    fn closest(&self, own: TableId) -> Option<TableId> {
        let tournament = self.event.as_ref()?.tournament();
        let closeness = |&(at, fixture): &(TableId, &Fixture)| {
            let [one, other] = tournament[fixture.id].score;
            (
                one.abs_diff(other),
                fixture.first_to - one.max(other),
                at != own,
                Reverse(fixture.id),
            )
        };
        Some(self.tables.fixtures().min_by_key(closeness)?.0)
    }

    /// Nobody is taken from a round, or from the moments after it. Returns when one will next be free to go.
    pub(super) fn move_followers(&mut self, context: &mut Context) -> Option<Duration> {
        let mut due_at = Vec::new();
        for index in 0..self.occupants.len() {
            let occupant = &self.occupants[index];
            let table = &self.tables[occupant.table];
            let free_at = table.next_round_at.max(occupant.rests_until);
            if !occupant.follows || table.is_playing() {
                continue;
            } else if context.now < free_at {
                due_at.push(free_at);
            } else if let Some(to) = self.closest(occupant.table) {
                self.move_to(context, index, to);
            }
        }
        due_at.into_iter().min()
    }
}
