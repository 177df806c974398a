//! What cards, the player's own or anyone's, have done to one player.

use super::ExitCause;
use super::ledger::Defence;
use crate::Tick;
use crate::cards::effect::Verb;
use crate::rules::Attack;

const MAX_SHIELD: u32 = 20;
const MAX_BONUS: i32 = 40;
const MAX_CANCEL: u32 = 100;
const MAX_PERCENT: u32 = 1000;
const MAX_MODIFIERS: usize = 32;
/// Changes to the stack or the queue that may wait at once.
const MAX_WAITING_CHANGES: usize = 16;

/// One action, worked out, for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CardAction {
    pub(super) verb: Verb,
    pub(super) amount: i32,
    /// How long it lasts, unless it happens once.
    pub(super) ticks: Option<Tick>,
    /// Stands for the line of the card, so that doing it again renews it rather than adds to it.
    pub(super) line: u32,
}

/// A change that a card makes for a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    /// Attacks are scaled to this percentage.
    Attack(u32),
    /// Pieces fall this many rows a second.
    Gravity(u32),
    /// The lock delay is this many milliseconds.
    LockDelay(u32),
    /// This many previews are shown.
    Previews(u32),
    /// Hold is on, or off.
    Hold(bool),
    /// At most this many rows rise on a lock. At 0, garbage is delayed.
    Rise(u32),
    /// New garbage has its holes so.
    Holes(Holes),
    /// Attacks go out whole, and offset nothing that waits.
    NoOffset,
}

/// Where a card puts the holes of new garbage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holes {
    /// In another column on every row.
    Scattered,
    /// Where the last one was.
    LinedUp,
    /// In this column, from 0.
    Column(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct TimedModifier {
    modifier: Modifier,
    line: u32,
    /// The first tick without it.
    until: Tick,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct CardEffects {
    /// The latest last.
    modifiers: Vec<TimedModifier>,
    /// For the next clear.
    bonus: i32,
    next_percent: Option<u32>,
    /// Hundredths of a line that scaling has left over, so that small attacks are scaled fairly.
    carry: u32,
    pub(super) shield: u32,
    cancel: u32,
    /// These wait for the piece in play to lock, so that the stack never moves under it.
    pub(super) rows: Vec<(Verb, usize)>,
    pub(super) pieces: Vec<Verb>,
    /// What the combo and the back-to-back are to become, as the screen counts them.
    pub(super) combo: Option<u32>,
    pub(super) chain: Option<u32>,
    pub(super) points: i64,
    pub(super) forced_exit: Option<ExitCause>,
}

impl CardEffects {
    /// Garbage is not taken here: it goes to the ledger, as any attack does.
    pub(super) fn take(&mut self, action: CardAction, tick: Tick) {
        let CardAction {
            verb,
            amount,
            ticks,
            line,
        } = action;
        let size = amount.unsigned_abs();
        let modifier = match verb {
            Verb::Scale if ticks.is_some() => Modifier::Attack(size),
            Verb::Gravity => Modifier::Gravity(size),
            Verb::LockDelay => Modifier::LockDelay(size),
            Verb::Previews => Modifier::Previews(size),
            Verb::Hold(on) => Modifier::Hold(on),
            Verb::NoOffset => Modifier::NoOffset,
            Verb::Delay => Modifier::Rise(0),
            Verb::Limit => Modifier::Rise(size),
            Verb::Scatter => Modifier::Holes(Holes::Scattered),
            Verb::LineUp => Modifier::Holes(Holes::LinedUp),
            Verb::HolesIn => Modifier::Holes(Holes::Column(size as u8 - 1)),
            _ => return self.take_once(verb, amount),
        };
        self.modifiers.retain(|timed| timed.line != line);
        let until = tick.saturating_add(ticks.unwrap_or(0));
        if self.modifiers.len() < MAX_MODIFIERS {
            self.modifiers.push(TimedModifier {
                modifier,
                line,
                until,
            });
        }
    }

    fn take_once(&mut self, verb: Verb, amount: i32) {
        let size = amount.unsigned_abs();
        match verb {
            Verb::Add => self.bonus = (self.bonus + amount).clamp(-MAX_BONUS, MAX_BONUS),
            Verb::Scale => self.next_percent = Some(scaled(self.next_percent.unwrap_or(100), size)),
            Verb::Shield => self.shield = (self.shield + size).min(MAX_SHIELD),
            Verb::Cancel => self.cancel = (self.cancel + size).min(MAX_CANCEL),
            Verb::Drain => self.shield = self.shield.saturating_sub(size),
            Verb::Combo => self.combo = Some(size),
            Verb::Chain => self.chain = Some(size),
            _ if verb.moves_blocks() && self.rows.len() < MAX_WAITING_CHANGES => {
                self.rows.push((verb, size as usize))
            }
            _ if verb.deals() && self.pieces.len() < MAX_WAITING_CHANGES => self.pieces.push(verb),
            Verb::Score => self.points += i64::from(amount),
            Verb::Win => _ = self.forced_exit.get_or_insert(ExitCause::Finished),
            Verb::Lose => _ = self.forced_exit.get_or_insert(ExitCause::Card),
            _ => {}
        }
    }

    /// Drops what does not last into `tick`.
    pub(super) fn expire(&mut self, tick: Tick) {
        self.modifiers.retain(|timed| timed.until > tick);
    }

    /// Oldest first, each with the first tick without it.
    pub(super) fn modifiers(&self) -> impl DoubleEndedIterator<Item = (Modifier, Tick)> {
        self.modifiers
            .iter()
            .map(|timed| (timed.modifier, timed.until))
    }

    /// Where two modifiers disagree, the later holds for as long as it lasts.
    pub(super) fn latest<T>(&self, pick: impl Fn(Modifier) -> Option<T>) -> Option<T> {
        self.modifiers()
            .rev()
            .find_map(|(modifier, _)| pick(modifier))
    }

    /// A clear's attack with its bonus added, and then scaled.
    pub(super) fn adjust(&mut self, attack: &mut Attack) {
        let timed = self
            .modifiers
            .iter()
            .filter_map(|timed| match timed.modifier {
                Modifier::Attack(percent) => Some(percent),
                _ => None,
            });
        let percent = timed.fold(self.next_percent.take().unwrap_or(100), scaled);
        let lines = attack
            .lines()
            .saturating_add_signed(std::mem::take(&mut self.bonus));
        let hundredths = lines * percent + self.carry;
        self.carry = hundredths % 100;
        let mut left = hundredths / 100;
        for part in [&mut attack.surge, &mut attack.all_clear] {
            *part = (*part).min(left);
            left -= *part;
        }
        attack.clear = left;
    }

    pub(super) fn is_cancelling(&self) -> bool {
        self.cancel > 0
    }

    pub(super) fn take_defence(&mut self) -> Defence {
        let limits = self.modifiers().filter_map(|(modifier, _)| match modifier {
            Modifier::Rise(rows) => Some(rows as u8),
            _ => None,
        });
        let no_offset = self.modifiers().any(|(it, _)| it == Modifier::NoOffset);
        Defence {
            most_rows: limits.min(),
            holes: self.latest(|modifier| {
                if let Modifier::Holes(holes) = modifier {
                    Some(holes)
                } else {
                    None
                }
            }),
            no_offset,
            cancel: std::mem::take(&mut self.cancel) as u8,
            shield: self.shield as u8,
        }
    }
}

fn scaled(percent: u32, by: u32) -> u32 {
    (percent * by / 100).min(MAX_PERCENT)
}
