//! Where a set is played. An ordinary room has one table. An event has another for each match that is under way.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::net::{Draft, Member, RoundId, Score, ScoreLine, ServerMessage};
use counterstack_shared::tournament::MatchId;

use super::audience::Audience;
use super::referee::Referee;
use super::set::Set;
use super::{Occupant, Room};
use crate::context::Context;
use crate::events::Attendance;

/// For a match of an event, its take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TableId(pub(super) u32);

/// The room's own. Nobody plays at it during an event.
pub(super) const MAIN: TableId = TableId(0);

/// The match of an event that a table is for.
pub(super) struct Fixture {
    pub(super) id: MatchId,
    /// By seat.
    pub(super) players: [Name; 2],
    pub(super) first_to: u8,
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) fixture: Option<Fixture>,
    /// The set that has begun and is not yet over.
    pub(super) set: Option<Set>,
    pub(super) score: Option<Score>,
    /// The running round's players, by seat, with the score that they brought to it.
    pub(super) lineup: Vec<ScoreLine>,
    pub(super) next_round_at: Duration,
    pub(super) draft: Draft,
    /// The round in progress or, for whoever dropped before its end, the last one.
    pub(super) round: Option<Referee>,
    /// The last round that was called off, for whoever was away at the time.
    pub(super) called_off: Option<RoundId>,
    /// Who has been at the running round.
    pub(super) attendance: Option<Attendance>,
    pub(super) audience: Audience,
}

impl Table {
    pub(super) fn is_playing(&self) -> bool {
        self.round.as_ref().is_some_and(|round| !round.is_over())
    }

    /// Sends everyone what they are owed of the round. Returns when it next needs attention.
    pub(super) fn serve(&mut self, context: &mut Context) -> Option<Duration> {
        let round = self.round.as_mut()?;
        let deadlines = [self.audience.serve(context, round), round.deadline()];
        deadlines.into_iter().flatten().min()
    }
}

/// It always has [`MAIN`], and the table of every occupant.
pub(super) struct Tables(pub(super) BTreeMap<TableId, Table>);

impl Default for Tables {
    fn default() -> Self {
        Self(BTreeMap::from([(MAIN, Table::default())]))
    }
}

impl Tables {
    pub(super) fn ids(&self) -> Vec<TableId> {
        self.0.keys().copied().collect()
    }

    pub(super) fn fixtures(&self) -> impl Iterator<Item = (TableId, &Fixture)> {
        self.0
            .iter()
            .filter_map(|(&at, table)| Some((at, table.fixture.as_ref()?)))
    }

    pub(super) fn of_match(&self, id: MatchId) -> Option<TableId> {
        Some(self.fixtures().find(|(_, fixture)| fixture.id == id)?.0)
    }
}

impl Index<TableId> for Tables {
    type Output = Table;

    fn index(&self, at: TableId) -> &Table {
        &self.0[&at]
    }
}

impl IndexMut<TableId> for Tables {
    fn index_mut(&mut self, at: TableId) -> &mut Table {
        self.0
            .get_mut(&at)
            .expect("a table is closed only once it is empty")
    }
}

impl Room {
    /// Its players, and those who watch them.
    pub(super) fn at_table(&self, at: TableId) -> impl Iterator<Item = &Occupant> {
        self.occupants
            .iter()
            .filter(move |occupant| occupant.table == at)
    }

    pub(super) fn players(&self, at: TableId) -> impl Iterator<Item = &Member> {
        self.at_table(at)
            .map(|it| &it.member)
            .filter(|member| !member.watching)
    }

    pub(super) fn first_to(&self, at: TableId) -> u8 {
        let fixture = self.tables[at].fixture.as_ref();
        fixture.map_or(self.settings.first_to, |fixture| fixture.first_to)
    }

    pub(super) fn send_to_table(
        &self,
        context: &mut Context,
        at: TableId,
        message: &ServerMessage,
    ) {
        context.broadcast(self.at_table(at).filter_map(Occupant::connection), message);
    }

    /// Takes an occupant to another table. Back at the main one, they keep the score that they last saw.
    pub(super) fn move_to(&mut self, context: &mut Context, index: usize, to: TableId) {
        let occupant = &mut self.occupants[index];
        let (member, connection) = (occupant.member.id, occupant.connection());
        let from = std::mem::replace(&mut occupant.table, to);
        if from == to {
            return;
        }
        let viewer = self.tables[from].audience.remove(member);
        let table = &mut self.tables[to];
        let is_playing = table.is_playing();
        table.audience.adopt(member, viewer, is_playing);
        if let Some(attendance) = &mut table.attendance {
            attendance.add_watcher(occupant.caller.id);
        }
        let shown = if to == MAIN { from } else { to };
        let (first_to, score) = (self.first_to(shown), self.tables[shown].score.clone());
        context.broadcast(connection, &ServerMessage::Table { first_to, score });
        let draft = &self.tables[to].draft;
        if !draft.offers.is_empty() {
            context.broadcast(connection, &ServerMessage::Draft(draft.clone()));
        }
    }
}
