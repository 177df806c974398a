//! The limits of every figure in a rule file.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::timing::TWENTY_G;
use super::{Fixed, HEIGHT, Rules, RulesError};
use crate::text::check_range;
use crate::{Cause, TICKS_PER_SECOND, cause};

/// Without comments, as rules are stored and sent.
const MAX_RULES_BYTES: usize = 16 << 10;
const MAX_DECK: usize = 400;

impl Rules {
    /// Checks the limits that the simulation relies on.
    ///
    /// # Errors
    /// The first that is passed.
    pub fn check(&self) -> Result<(), RulesError> {
        let Self {
            pieces,
            gravity,
            lock,
            attack,
            garbage,
            score,
            ..
        } = self;
        let chance = || Fixed::ZERO..=Fixed::ONE;
        check_figure("pieces.previews", pieces.previews, 0..=7)?;
        check_figure(
            "gravity.rows_per_tick",
            gravity.rows_per_tick,
            Fixed::ZERO..=TWENTY_G,
        )?;
        check_figure("lock.delay_ticks", lock.delay_ticks, 1..=600)?;
        check_figure("lock.resets", lock.resets, 1..=100)?;
        check_figure("lock.free_turns", lock.free_turns, 0..=200)?;
        check_count(
            "attack.combo_table",
            cause!("its length"),
            attack.combo_table.len(),
            1..=64,
        )?;
        check_figure(
            "attack.multiplier",
            attack.multiplier,
            Fixed::ZERO..=Fixed::from_millionths(100 * Fixed::SCALE),
        )?;
        check_figure("garbage.travel_ticks", garbage.travel_ticks, 1..=600)?;
        check_figure(
            "garbage.rows_per_lock",
            garbage.rows_per_lock,
            1..=HEIGHT as u32,
        )?;
        check_figure(
            "garbage.hole_change_between_attacks",
            garbage.hole_change_between_attacks,
            chance(),
        )?;
        check_figure(
            "garbage.hole_change_between_rows",
            garbage.hole_change_between_rows,
            chance(),
        )?;
        check_figure("score.start_level", score.start_level, 1..=99)?;
        check_figure("score.lines_per_level", score.lines_per_level, 1..=1000)?;
        if self.draft.is_some() || !self.cards.is_empty() {
            self.check_cards()
        } else {
            Ok(())
        }
    }

    /// Cards remember the players for as long as garbage travels, so that has to be short.
    pub fn allows_cards(&self) -> bool {
        self.garbage.travel_ticks <= 2 * TICKS_PER_SECOND
    }

    fn check_cards(&self) -> Result<(), RulesError> {
        if !self.allows_cards() {
            return Err(RulesError::OutOfRange {
                key: "garbage.travel_ticks",
                cause: cause!("with cards, garbage.travel_ticks must be 120 at most"),
            });
        }
        if let Some(draft) = &self.draft {
            check_figure("draft.offer", draft.offer, 1..=5)?;
            check_count(
                "draft.shipped",
                cause!("the number of cards to draft"),
                self.deck().count(),
                1..=MAX_DECK,
            )?;
        }
        let common = self.common_cards().count();
        check_count(
            "cards",
            cause!("the number that everyone holds"),
            common,
            0..=Self::MAX_COMMON_CARDS,
        )?;
        let banned = self.draft.as_ref().map_or(0, |draft| draft.without.len());
        check_count("draft.without", cause!("its length"), banned, 0..=MAX_DECK)?;
        if self.to_text().len() > MAX_RULES_BYTES {
            Err(RulesError::TooLong)
        } else {
            Ok(())
        }
    }
}

fn check_figure<T: PartialOrd + Display>(
    key: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), RulesError> {
    let what = Cause::Value(key.to_owned());
    check_range(what, value, range).map_err(|cause| RulesError::OutOfRange { key, cause })
}

fn check_count(
    key: &'static str,
    what: Cause,
    count: usize,
    range: RangeInclusive<usize>,
) -> Result<(), RulesError> {
    let what = cause!("{0}: {1}", key, because what);
    check_range(what, count, range).map_err(|cause| RulesError::OutOfRange { key, cause })
}
