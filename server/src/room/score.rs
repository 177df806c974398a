//! The score that a result leaves, which outlasts those who made it.

use counterstack_shared::net::{Member, Score, ScoreLine, ServerMessage};
use counterstack_shared::sim::{Outcome, SetScore};

use super::Room;
use super::table::TableId;
use crate::context::Context;
use crate::limits::SCORE_LINES;

pub(super) fn line_of(member: &Member) -> ScoreLine {
    ScoreLine {
        member: member.id,
        name: member.name.clone(),
        team: member.team,
        wins: member.wins,
        sets: member.sets,
    }
}

impl Room {
    /// Counts a result for the round's winners, also for those who left before its end, and tells
    /// the table. Returns the set's score, by that round's seats.
    pub(super) fn count_result(
        &mut self,
        context: &mut Context,
        at: TableId,
        outcome: &Outcome,
    ) -> SetScore {
        let mut lines = std::mem::take(&mut self.tables[at].lineup);
        let first_to = self.first_to(at);
        // Seats can change between rounds, so each player brings their own wins.
        let mut set_score = SetScore {
            first_to: Some(first_to),
            wins: lines.iter().map(|line| line.wins.into()).collect(),
        };
        set_score.count(outcome);
        for &seat in &outcome.winners {
            let line = &mut lines[seat];
            line.wins = set_score.wins[seat] as u8;
            if set_score.is_won_by(seat) {
                line.sets = line.sets.saturating_add(1);
            }
            if let Some(index) = self.index_of(line.member) {
                let member = &mut self.occupants[index].member;
                member.wins = line.wins;
                member.sets = line.sets;
            }
        }
        let earlier = self.tables[at]
            .score
            .take()
            .filter(|_| self.set_has_result(at));
        for line in earlier.into_iter().flat_map(|score| score.lines) {
            if line.wins > 0 && lines.iter().all(|other| other.member != line.member) {
                lines.push(line);
            }
        }
        lines.truncate(SCORE_LINES);
        let score = Score {
            lines,
            first_to,
            set_won: set_score.is_won(),
        };
        self.send_to_table(context, at, &ServerMessage::Score(score.clone()));
        self.tables[at].score = Some(score);
        set_score
    }
}
