//! Carrying what cards send between players, once a tick is known for all of them.

use std::ops::Range;

use super::{Event, Match};
use crate::cards::effect::{Fact, Trigger};
use crate::sim::MAX_LATE_TICKS;
use crate::sim::card_runner::Delivery;
use crate::sim::history::{CardEvent, CardMessage, Snapshot};

/// Garbage from a card can set off a card, whose garbage can set off another, and there it ends.
const LONGEST_CHAIN: u8 = 3;
/// Cards send nothing more to a player for whom this much waits.
const FULL_METER: u64 = 100;

impl Match {
    // These two are marked cold so that a match without cards pays next to nothing for them.
    #[cold]
    pub(super) fn play_cards(&mut self, seats: Range<usize>) {
        for seat in &mut self.seats[seats] {
            seat.play_cards(self.setup.rules(), &self.history, self.tick);
        }
    }

    #[cold]
    pub(super) fn update_history(&mut self, on_event: &mut impl FnMut(Event)) {
        self.deliver_for_cards(on_event);
        self.take_snapshots();
    }

    /// In the order of keys, so that no seat comes first.
    fn deliver_for_cards(&mut self, on_event: &mut impl FnMut(Event)) {
        for rank in self.history.ranks() {
            let from = self.setup.seat_of(rank);
            for (rank, delivery) in self.seats[from].take_deliveries() {
                let to = self.setup.seat_of(rank);
                match delivery {
                    Delivery::Message(CardMessage::Event(event)) => self.tell(to, event),
                    Delivery::Message(message) => self.history.post(rank, self.tick, message),
                    Delivery::Move(event) => self.tell_opponents(from, event),
                    Delivery::Garbage { .. } if self.seats[to].ledger().waiting() >= FULL_METER => {
                    }
                    Delivery::Garbage { lines, depth } => {
                        self.seats[from].count_sent_by_card(lines);
                        self.send(from, to, &[lines], 0, depth, on_event);
                    }
                }
            }
        }
    }

    pub(super) fn tell_of_attack(&mut self, from: usize, to: usize, lines: u32, depth: u8) {
        if depth < LONGEST_CHAIN {
            let attacked = CardEvent::of(Trigger::Attacked).with(Fact::Lines, lines);
            self.tell(to, attacked.sent_by(Some(self.setup.rank_of(from)), depth));
        }
    }

    fn tell_opponents(&mut self, mover: usize, event: CardEvent) {
        let event = event.sent_by(Some(self.setup.rank_of(mover)), 0);
        for other in 0..self.seats.len() {
            let players = self.setup.players();
            if !players[other].sides_with(&players[mover]) {
                self.tell(other, event);
            }
        }
    }

    fn tell(&mut self, seat: usize, event: CardEvent) {
        if self.seats[seat].awaits(&event) {
            self.history.post(
                self.setup.rank_of(seat),
                self.tick,
                CardMessage::Event(event),
            );
        }
    }

    /// Writes down how the tick has left everyone.
    fn take_snapshots(&mut self) {
        let horizon = self.setup.rules().garbage.horizon(self.tick);
        let needed_from = horizon.saturating_sub(MAX_LATE_TICKS.into());
        for rank in self.history.ranks() {
            let seat = self.setup.seat_of(rank);
            let last_attacker = self.targeting[seat].last_attacker;
            let snapshot = Snapshot {
                last_attacker,
                ..self.seats[seat].snapshot()
            };
            self.history
                .note(rank, self.tick + 1, snapshot, needed_from);
            if self.seats[seat]
                .exit()
                .is_some_and(|exit| exit.tick == self.tick)
            {
                self.tell_of_fall(seat);
            }
        }
    }

    fn tell_of_fall(&mut self, fallen: usize) {
        for other in (0..self.seats.len()).filter(|&other| other != fallen) {
            let players = self.setup.players();
            if players[other].sides_with(&players[fallen]) {
                self.tell(other, CardEvent::of(Trigger::MateOut));
                continue;
            }
            self.tell(other, CardEvent::of(Trigger::OpponentOut));
            if self.targeting[fallen].last_attacker == Some(self.setup.rank_of(other)) {
                self.tell(other, CardEvent::of(Trigger::Knockout));
            }
        }
    }
}
