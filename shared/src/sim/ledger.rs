//! One player's garbage account: what waits, what is cancelled, what rises and with which holes.
//!
//! It is kept apart from the board so that it can be recomputed when news of an attack comes in.
//! One property makes online play work, and every rule here preserves it: *the rows that rise on a
//! lock depend only on attacks sent before that lock's horizon*, however many later ones are
//! queued behind them.

use std::collections::VecDeque;

use super::Holes;
use super::history::Rank;
use crate::Tick;
use crate::rules::random::{Purpose, Stream};
use crate::rules::{Attack, Blocking, GarbageRules, Streak};

/// An attack that has neither risen nor been cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incoming {
    /// The lines left of it.
    pub lines: u32,
    /// The tick on which it was sent.
    pub sent_at: Tick,
    /// Its number among the attacks that this player has received, from 1.
    serial: u32,
    /// The opponent who sent it, if one did.
    sender: Option<Rank>,
    /// Its first hole, if another game has drawn that.
    hole: Option<u8>,
}

/// A player's garbage, in lines. `received` is always `cancelled + risen` plus what waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Attack that was left after cancelling, and went out.
    pub sent: u64,
    /// Lines that this player's cards sent, apart from any attack.
    pub sent_by_cards: u64,
    /// Attack aimed at this player.
    pub received: u64,
    /// What this player, their cards or their shield cancelled of that.
    pub cancelled: u64,
    /// What rose on the board.
    pub risen: u64,
}

/// What the ledger needs to know of a lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LedgerEntry {
    pub(crate) tick: Tick,
    /// Attacks sent before this tick have arrived.
    pub(crate) horizon: Tick,
    pub(super) attack: Attack,
    pub(super) cleared: bool,
    /// Pieces that the player had locked before this one.
    pub(super) piece_index: u32,
    pub(super) defence: Defence,
}

impl LedgerEntry {
    /// A card's cancelling, between two locks.
    pub(super) fn cancelling(tick: Tick, defence: Defence) -> Self {
        let attack = Attack::none(Streak::default());
        Self {
            tick,
            horizon: 0,
            attack,
            cleared: false,
            piece_index: 0,
            defence,
        }
    }
}

/// What cards change about a ledger entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Defence {
    /// Lines that are cancelled before the attack is spent.
    pub(super) cancel: u8,
    /// Lines that are absorbed as they are about to rise.
    pub(super) shield: u8,
    pub(super) most_rows: Option<u8>,
    pub(super) holes: Option<Holes>,
    pub(super) no_offset: bool,
}

/// What a lock comes to.
#[derive(Default)]
pub(super) struct Balance {
    pub(super) cancelled: u32,
    pub(super) outgoing: Vec<u32>,
    /// One hole for each row that rises, the first to enter first.
    pub(super) holes: Vec<u8>,
    /// Who sent the first of those rows.
    pub(super) sender: Option<Rank>,
    pub(super) shielded: u32,
}

/// One player's garbage account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ledger {
    waiting: VecDeque<Incoming>,
    totals: Totals,
    attacks_received: u32,
    stream: Stream,
    hole: u8,
    /// The serial of the attack that `hole` was last used for.
    hole_serial: u32,
}

impl Ledger {
    pub(super) fn new(seed: u64, key: u64) -> Self {
        let mut stream = Stream::new(seed, Purpose::Holes, key);
        let hole = stream.column();
        Self {
            waiting: VecDeque::new(),
            totals: Totals::default(),
            attacks_received: 0,
            stream,
            hole,
            hole_serial: 0,
        }
    }

    /// The attacks that wait, oldest first.
    pub fn incoming(&self) -> impl Iterator<Item = Incoming> {
        self.waiting.iter().copied()
    }

    /// The lines that wait.
    pub fn waiting(&self) -> u64 {
        self.totals.received - self.totals.cancelled - self.totals.risen
    }

    /// The account so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Queues the parts of an attack, less `crossed` lines that met an attack going the other way.
    pub(super) fn receive(
        &mut self,
        tick: Tick,
        parts: &[u32],
        mut crossed: u32,
        sender: Option<Rank>,
    ) {
        for &part in parts {
            let mut lines = part;
            self.attacks_received += 1;
            self.totals.received += u64::from(part);
            self.totals.cancelled += u64::from(offset(&mut lines, &mut crossed));
            if lines > 0 {
                self.waiting.push_back(Incoming {
                    lines,
                    sent_at: tick,
                    serial: self.attacks_received,
                    sender,
                    hole: None,
                });
            }
        }
    }

    pub(super) fn receive_with_hole(&mut self, tick: Tick, lines: u32, hole: Option<u8>) {
        self.receive(tick, &[lines], 0, None);
        if let Some(attack) = self.waiting.back_mut().filter(|_| lines > 0) {
            attack.hole = hole;
        }
    }

    pub(super) fn count_sent_by_card(&mut self, lines: u32) {
        self.totals.sent_by_cards += u64::from(lines);
    }

    /// Cancels with a lock's attack, then raises what the lock lets in.
    pub(super) fn post(&mut self, rules: &GarbageRules, lock: &LedgerEntry) -> Balance {
        let mut balance = self.spend(rules, lock);
        if !(lock.cleared && rules.blocking == Blocking::Combo) {
            self.raise(rules, lock, &mut balance);
        }
        balance
    }

    /// The same where a script says what rises. All that waits has then been heard of.
    pub(super) fn post_scripted(
        &mut self,
        rules: &GarbageRules,
        lock: &LedgerEntry,
        mut holes: Vec<u8>,
    ) -> Balance {
        let balance = self.spend(
            rules,
            &LedgerEntry {
                horizon: Tick::MAX,
                ..*lock
            },
        );
        holes.retain(|&hole| self.take_row(hole));
        Balance { holes, ..balance }
    }

    /// Counts the oldest waiting line as risen with this hole. Returns false if none waits.
    pub(super) fn take_row(&mut self, hole: u8) -> bool {
        let Some(oldest) = self.waiting.front_mut() else {
            return false;
        };
        oldest.lines -= 1;
        (self.hole, self.hole_serial) = (hole, oldest.serial);
        self.waiting.pop_front_if(|oldest| oldest.lines == 0);
        self.totals.risen += 1;
        true
    }

    fn spend(&mut self, rules: &GarbageRules, lock: &LedgerEntry) -> Balance {
        let mut balance = Balance::default();
        if lock.defence.cancel > 0 {
            self.cancel(0, &mut lock.defence.cancel.into());
        }
        if lock.piece_index < rules.truce_pieces.unwrap_or(0) {
            return balance;
        }
        for part in lock.attack.parts() {
            let mut left = part;
            if rules.blocking != Blocking::None && !lock.defence.no_offset {
                let opening = lock.piece_index < rules.opener_pieces;
                let doubled_from = if opening {
                    self.doubled_from(lock.horizon)
                } else {
                    None
                };
                balance.cancelled += self.cancel(0, &mut left);
                if let Some(serial) = doubled_from {
                    let mut doubled = part;
                    balance.cancelled += self.cancel(serial, &mut doubled);
                }
            }
            if left > 0 {
                self.totals.sent += u64::from(left);
                balance.outgoing.push(left);
            }
        }
        balance
    }

    /// The serial of the first attack that the opener phase cancels double.
    ///
    /// The rule is "when at least as much waits as the player has sent". Garbage that is still
    /// travelling counts towards that only for itself and what follows it, because the player may
    /// not have heard of it when the arrived garbage rises.
    fn doubled_from(&self, horizon: Tick) -> Option<u32> {
        let mut waiting = 0;
        let tipping = self.waiting.iter().find(|incoming| {
            waiting += u64::from(incoming.lines);
            waiting >= self.totals.sent
        })?;
        Some(if tipping.sent_at < horizon {
            0
        } else {
            tipping.serial
        })
    }

    /// Spends `lines` on the attacks from `first_serial` on, oldest first. Returns what it cancelled.
    fn cancel(&mut self, first_serial: u32, lines: &mut u32) -> u32 {
        let mut cancelled = 0;
        for incoming in &mut self.waiting {
            if incoming.serial >= first_serial {
                cancelled += offset(&mut incoming.lines, lines);
            }
        }
        self.waiting.retain(|incoming| incoming.lines > 0);
        self.totals.cancelled += u64::from(cancelled);
        cancelled
    }

    fn raise(&mut self, rules: &GarbageRules, lock: &LedgerEntry, balance: &mut Balance) {
        let Defence {
            shield,
            most_rows,
            holes,
            ..
        } = lock.defence;
        let most_rows = most_rows.map_or(rules.rows_per_lock, |most| {
            rules.rows_per_lock.min(most.into())
        });
        while balance.holes.len() < most_rows as usize
            && let Some(oldest) = self.waiting.front_mut()
            && oldest.sent_at < lock.horizon
        {
            oldest.lines -= 1;
            let Incoming {
                serial,
                sender,
                hole,
                ..
            } = *oldest;
            self.waiting.pop_front_if(|oldest| oldest.lines == 0);
            if balance.shielded < shield.into() {
                balance.shielded += 1;
                continue;
            }
            if balance.holes.is_empty() {
                balance.sender = sender;
            }
            let drawn = hole
                .filter(|_| serial != self.hole_serial)
                .map(Holes::Column);
            balance
                .holes
                .push(self.next_hole(rules, serial, holes.or(drawn)));
        }
        self.totals.cancelled += u64::from(balance.shielded);
        self.totals.risen += balance.holes.len() as u64;
    }

    /// For a row of the attack with this serial.
    fn next_hole(&mut self, rules: &GarbageRules, serial: u32, shape: Option<Holes>) -> u8 {
        // An attack that was cancelled whole still gets its chance to move the hole.
        let attacks_since = serial - self.hole_serial;
        self.hole_serial = serial;
        let (chances, probability) = match attacks_since {
            0 => (1, rules.hole_change_between_rows),
            attacks => (attacks, rules.hole_change_between_attacks),
        };
        match shape {
            Some(Holes::LinedUp) => {}
            Some(Holes::Column(column)) => self.hole = column,
            Some(Holes::Scattered) => self.hole = self.stream.column_other_than(self.hole),
            None => {
                for _ in 0..chances {
                    if self.stream.chance(probability) {
                        self.hole = self.stream.column();
                    }
                }
            }
        }
        self.hole
    }
}

/// Takes the smaller of two amounts from both, and returns it.
fn offset(a: &mut u32, b: &mut u32) -> u32 {
    let common = (*a).min(*b);
    *a -= common;
    *b -= common;
    common
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rules::{Fixed, Preset};

    fn lock(lines: u32, horizon: Tick) -> LedgerEntry {
        let attack = Attack {
            clear: lines,
            ..Attack::none(Streak::default())
        };
        LedgerEntry {
            tick: horizon + 19,
            horizon,
            attack,
            cleared: lines > 0,
            piece_index: 0,
            defence: Defence::default(),
        }
    }

    fn ledger_with(parts: &[u32]) -> Ledger {
        let mut ledger = Ledger::new(1, 1);
        ledger.receive(10, parts, 0, None);
        ledger
    }

    #[test]
    fn an_attack_offsets_waiting_garbage_first() {
        let rules = Preset::Standard.rules().garbage;
        for (waiting, attack, left, sent) in
            [(4, 3, 1, vec![]), (2, 5, 0, vec![3]), (4, 4, 0, vec![])]
        {
            for horizon in [0, 11] {
                let mut ledger = ledger_with(&[waiting]);
                let balance = ledger.post(&rules, &lock(attack, horizon));
                assert_eq!((ledger.waiting(), &balance.outgoing), (left, &sent));
                assert!(balance.holes.is_empty(), "a clear blocks");
            }
        }
    }

    #[test]
    fn garbage_rises_once_it_has_arrived_eight_rows_at_a_time_with_a_hole_per_attack() {
        let rules = Preset::Standard.rules().garbage;
        let mut ledger = ledger_with(&[5, 6]);
        assert!(ledger.post(&rules, &lock(0, 10)).holes.is_empty());
        let first = ledger.post(&rules, &lock(0, 11)).holes;
        let second = ledger.post(&rules, &lock(0, 11)).holes;
        assert_ne!(first[0], first[7], "this seed draws two different holes");
        assert_eq!(first, [[first[0]; 5].as_slice(), &[first[7]; 3]].concat());
        assert_eq!(second, [first[7]; 3]);
    }

    #[test]
    fn blocking_modes_differ_on_a_clear() {
        for (blocking, sent, risen) in [
            (Blocking::Combo, 0, 0),
            (Blocking::Limited, 0, 3),
            (Blocking::None, 2, 5),
        ] {
            let rules = GarbageRules {
                blocking,
                ..Preset::Standard.rules().garbage
            };
            let mut ledger = ledger_with(&[5]);
            ledger.post(&rules, &lock(2, 11));
            assert_eq!(
                (ledger.totals.sent, ledger.totals.risen),
                (sent, risen),
                "{blocking:?}"
            );
        }
    }

    #[test]
    fn an_attack_during_a_truce_neither_cancels_nor_goes_out() {
        let rules = GarbageRules {
            truce_pieces: Some(60),
            ..Preset::Standard.rules().garbage
        };
        for (piece_index, left, sent) in [(59, 1, 0), (60, 0, 3)] {
            let mut ledger = ledger_with(&[1]);
            let entry = LedgerEntry {
                piece_index,
                ..lock(4, 0)
            };
            ledger.post(&rules, &entry);
            assert_eq!((ledger.waiting(), ledger.totals.sent), (left, sent));
        }
    }

    #[test]
    fn the_opener_phase_cancels_double_but_never_sends_more() {
        let rules = Preset::League.rules().garbage;
        for (waiting, already_sent, piece_index, left, sent) in [
            (9, 0, 0, 1, 0),
            (6, 0, 13, 0, 0),
            (3, 0, 0, 0, 1),
            (9, 0, 14, 5, 0),
            (9, 9, 0, 1, 0),
            (9, 10, 0, 5, 0),
        ] {
            for horizon in [0, 11] {
                let mut ledger = ledger_with(&[waiting]);
                ledger.totals.sent = already_sent;
                ledger.post(
                    &rules,
                    &LedgerEntry {
                        piece_index,
                        ..lock(4, horizon)
                    },
                );
                assert_eq!(
                    (ledger.waiting(), ledger.totals.sent - already_sent),
                    (left, sent)
                );
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_rises_does_not_depend_on_attacks_beyond_the_horizon(
            arrived in prop::collection::vec(1..7u32, 0..4),
            unheard in prop::collection::vec(1..7u32, 1..3),
            attacks in prop::collection::vec(
                (0..4u32, prop::option::of((0..3u8, 0..3u8, prop::option::of(0..3u8), any::<bool>()))),
                1..6,
            ),
            already_sent in 0..12u64,
            blocking in prop::sample::select(&[Blocking::Combo, Blocking::Limited, Blocking::None]),
        ) {
            let half = Fixed::from_millionths(500_000);
            let rules = GarbageRules {
                blocking,
                rows_per_lock: 3,
                hole_change_between_attacks: half,
                hole_change_between_rows: half,
                ..Preset::League.rules().garbage
            };
            let mut ignorant = ledger_with(&arrived);
            ignorant.totals.sent = already_sent;
            let mut informed = ignorant.clone();
            informed.receive(11, &unheard, 0, None);
            for (lines, cards) in attacks {
                let (cancel, shield, most_rows, no_offset) = cards.unwrap_or_default();
                let ledger_entry = LedgerEntry { defence: Defence { cancel, shield, most_rows, holes: None, no_offset }, ..lock(lines, 11) };
                let [a, b] = [&mut ignorant, &mut informed].map(|ledger| ledger.post(&rules, &ledger_entry));
                prop_assert_eq!((a.holes, a.shielded), (b.holes, b.shielded));
            }
        }
    }
}
