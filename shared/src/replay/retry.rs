//! Taking over a board from the middle of a replay.

use super::Playback;
use crate::TICKS_PER_SECOND;
use crate::rules::Rules;
use crate::sim::{Action, Drill, Goal, Help, MAX_TICKS, Undoable};

/// How long a player must last after the recording's end, by when its last attack has risen.
const AFTERMATH_SECONDS: u32 = 10;

impl Playback {
    /// The match at the current position, to be played on from `seat`. It is marked as assisted.
    /// There is none if that player is out or the match is over.
    ///
    /// # Panics
    /// If there is no such seat.
    pub fn branch(&self, seat: usize) -> Option<Undoable> {
        let (game, log) = (self.game(), self.replay().log());
        let mut branch = Undoable::after(game.setup().clone(), log, game.tick(), seat);
        branch.act(seat, Action::Helped(Help::Undo), &mut drop).then_some(branch)
    }

    /// The position of `seat` as a game for one, with the pieces that were to come and the attacks
    /// that were to be sent to it. Its goal is to outlast them. There is none if that player is out.
    ///
    /// # Panics
    /// If there is no such seat.
    pub fn drill(&self, seat: usize) -> Option<(Rules, Drill)> {
        let (now, state) = (self.game().tick(), &self.game().seats()[seat]);
        let waiting = state.ledger().incoming().map(|attack| (0, attack.lines));
        let to_come = self.attacks.iter().filter(|&&(tick, to, _)| tick >= now && to == seat);
        let attacks = waiting.chain(to_come.map(|&(tick, _, lines)| (tick - now, lines)));
        let seconds = (self.replay().ticks() - now) / TICKS_PER_SECOND + AFTERMATH_SECONDS;
        let drill = Drill {
            goal: Some(Goal::Seconds(seconds.min(MAX_TICKS / TICKS_PER_SECOND))),
            board: state.stack().blocks()[..state.stack().board().height()].to_vec(),
            queue: state.coming()?.take(Drill::MAX_QUEUE).collect(),
            held: state.held(),
            streak: state.streak(),
            barrage: None,
            attacks: attacks
                .map(|(tick, lines)| (tick, lines.min(u16::MAX.into()) as u16))
                .take(Drill::MAX_TIMED_ATTACKS)
                .collect(),
        };

        // The drill's clock starts again, so what grows with time is moved back.
        let mut rules = self.game().setup().rules().clone();
        rules.gravity.rows_per_tick = rules.gravity.at(now, rules.score.level(state.stats().lines));
        for ramp in [&mut rules.gravity.ramp, &mut rules.attack.margin].into_iter().flatten() {
            ramp.after_seconds = ramp.after_seconds.saturating_sub(now / TICKS_PER_SECOND);
        }
        Some((rules, drill))
    }
}
