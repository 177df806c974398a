//! What a card would have done in a round that was played without it.

use std::collections::BTreeMap;

use super::card_runner::{HeldCard, TriedAction};
use super::{Match, Timeline};
use crate::cards::Card;
use crate::cards::effect::{Fact, Stat, Verb};
use crate::rules::Piece;
use crate::{TICKS_PER_SECOND, Tick};

/// A round, in hundredths of a line.
const ROUND: i64 = 3000;

/// A card, tried against the record of a round. Nothing that it does changes that round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CardEstimate {
    /// How often it would have fired.
    pub firings: u32,
    /// A rough guess at what that was worth to its holder, in hundredths of a line.
    pub worth: i64,
}

impl CardEstimate {
    /// One for each of `cards`, as if `seat` had held it.
    ///
    /// # Panics
    /// If there is no such seat.
    pub fn of(round: &Timeline, seat: usize, cards: &[Card]) -> Vec<Self> {
        let mut game = Match::trying(round.game().setup().clone(), Some((seat, cards)));
        while game.tick() < round.game().tick() && game.step(round.log(), &mut drop) {}
        let of_card = |held: &HeldCard| {
            Some(Self {
                firings: held.firings,
                worth: worth_of(held.tried_actions.as_ref()?, game.tick()),
            })
        };
        game.seats()[seat]
            .cards()
            .iter()
            .filter_map(of_card)
            .collect()
    }
}

fn worth_of(tried_actions: &[TriedAction], round_end: Tick) -> i64 {
    let mut lasts_until = BTreeMap::new();
    let mut worth = 0;
    for tried in tried_actions {
        let duration = tried.action.ticks.unwrap_or(0);
        let end = tried.tick.saturating_add(duration).min(round_end);
        // Renewing a modifier adds only the time that it did not already have.
        let covered_until = lasts_until.insert((tried.action.line, tried.on_own_side), end);
        let start = tried.tick.max(covered_until.unwrap_or(0));
        let good = good_for_target(tried, end.saturating_sub(start));
        worth += if tried.on_own_side { good } else { -good };
    }
    worth.clamp(-ROUND, ROUND)
}

/// The figures are judgement, checked only for putting the game's own cards in a sane order.
fn good_for_target(tried: &TriedAction, ticks: Tick) -> i64 {
    let TriedAction {
        action,
        target,
        cause,
        ..
    } = tried;
    let amount = i64::from(action.amount);
    let each_second = |good: i64| good * i64::from(ticks) / i64::from(TICKS_PER_SECOND);
    let size = i64::from(cause.get(Fact::Lines));
    match action.verb {
        Verb::Send => -100 * amount,
        Verb::Add => 100 * amount,
        Verb::Scale if action.ticks.is_some() => each_second(amount - 100) / 2,
        Verb::Scale if cause.get(Fact::Rows) > 0 => (amount - 100) * size,
        Verb::Scale => amount - 100,
        Verb::Shield => 90 * amount,
        Verb::Cancel => 90 * amount.min(size.max(target.get(Stat::Waiting).into())),
        Verb::Remove(_) => 110 * amount.min(target.get(Stat::Height).into()),
        Verb::Drain => -90 * amount.min(target.get(Stat::Shield).into()),
        Verb::Shift(..) | Verb::Mirror(_) => -60,
        Verb::Settle | Verb::EmptyColumn => 120,
        Verb::Fill => 80 * amount.min(target.get(Stat::Holes).max(1).into()),
        Verb::Punch => -80 * amount,
        // It saves a high stack, and spoils the well of a low one.
        Verb::Pour if target.get(Stat::Height) >= 12 && tried.on_own_side => 40 * amount,
        Verb::Pour => -40 * amount,
        Verb::Combo => 20 * (amount - i64::from(target.get(Stat::Combo))),
        Verb::Chain => {
            if amount > 0 {
                50
            } else {
                -80
            }
        }
        Verb::NoOffset => each_second(-2),
        Verb::Delay => each_second(10),
        Verb::Limit => each_second(4 / amount),
        Verb::Scatter => each_second(-40),
        Verb::LineUp | Verb::HolesIn => each_second(10),
        Verb::Gravity => each_second(-(amount / 20).min(10)),
        Verb::LockDelay => each_second((amount.min(600) - 500) / 100),
        Verb::Previews => each_second(4 * (amount.min(3) - 3)),
        Verb::Hold(on) => each_second(if on { 1 } else { -12 }),
        Verb::Put(piece, _) | Verb::Change(piece) | Verb::Stash(Some(piece)) => match piece {
            Piece::I | Piece::T => 50,
            Piece::S | Piece::Z => -40,
            _ => 0,
        },
        Verb::Skip => 20,
        Verb::Stash(None) => -50,
        // A repeat has become a put by now.
        Verb::Repeat | Verb::Score => 0,
        Verb::Win => ROUND,
        Verb::Lose => -ROUND,
    }
}
