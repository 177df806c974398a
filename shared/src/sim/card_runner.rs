//! One player's cards in play.

mod run;

use super::card_effects::{CardAction, CardEffects};
use super::history::{CardEvent, CardMessage, PublicHistory, Rank, Snapshot};
use super::{Aim, Setup};
use crate::Tick;
use crate::cards::Card;
use crate::cards::effect::{Effect, Verb};
use crate::rules::random::{Purpose, Stream};

/// A card may work through this many words on each tick, and save up so many. An effect that is
/// set off with none left is skipped. No card that a person would write comes near it.
const WORDS_PER_TICK: i64 = 16;
const MOST_WORDS_SAVED: i64 = 1200;

/// A card that a player holds in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldCard {
    /// The card.
    pub card: Card,
    /// Stands for the card's text.
    mark: u32,
    /// Its counter, which starts each round at 0.
    pub counter: i32,
    stream: Stream,
    /// Words of allowance spent, less those that could not be saved.
    spent: i64,
    /// How often it has acted on someone in this round.
    pub firings: u32,
    /// The tick on which it last did.
    pub fired_at: Option<Tick>,
    /// The first tick on which it can be set off again.
    pub rests_until: Tick,
    /// If the card is only being tried out, what it would have done.
    pub(super) tried_actions: Option<Vec<TriedAction>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TriedAction {
    pub(super) tick: Tick,
    pub(super) action: CardAction,
    pub(super) on_own_side: bool,
    pub(super) target: Snapshot,
    pub(super) cause: CardEvent,
}

/// What cards have for the match to deliver when the tick ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delivery {
    Garbage {
        lines: u32,
        depth: u8,
    },
    Message(CardMessage),
    /// A move, for any opponent's card that waits for it.
    Move(CardEvent),
}

/// Runs one player's cards. Everyone has one if anyone has a card, since a card can act on anyone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CardRunner {
    pub(super) cards: Vec<HeldCard>,
    pub(super) me: Rank,
    /// A bit for each rank on this player's side, their own included.
    side: u16,
    /// The history of every tick before this one has been taken in.
    pub(super) heard_to: Tick,
    /// The tick of the last lock.
    pub(super) locked_at: Tick,
    /// Locks since the last clear.
    pub(super) drought: u32,
    pub(super) effects: CardEffects,
    pub(super) outbox: Vec<(Rank, Delivery)>,
}

/// The moment at which an effect runs, as its player has it.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub(super) tick: Tick,
    pub(super) own: &'a Snapshot,
    pub(super) aim: Aim,
    pub(super) history: &'a PublicHistory,
}

impl CardRunner {
    /// The cards in `trying` are only tried out.
    pub(super) fn new(setup: &Setup, seat: usize, trying: &[Card]) -> Self {
        let players = setup.players();
        let player = &players[seat];
        let real = setup
            .rules()
            .common_cards()
            .chain(&player.cards)
            .map(|card| (card, false));
        let held = |((card, tried), index): ((&Card, bool), u64)| HeldCard {
            card: card.clone(),
            mark: crc32fast::hash(card.to_string().as_bytes()),
            counter: 0,
            stream: Stream::new(setup.seed() ^ index << 48, Purpose::Cards, player.key),
            spent: -MOST_WORDS_SAVED,
            firings: 0,
            fired_at: None,
            rests_until: 0,
            tried_actions: tried.then(Vec::new),
        };
        let allies = (0..players.len()).filter(|&other| player.sides_with(&players[other]));
        Self {
            cards: real
                .chain(trying.iter().map(|card| (card, true)))
                .zip(0..)
                .map(held)
                .collect(),
            me: setup.rank_of(seat),
            side: allies.map(|ally| 1 << setup.rank_of(ally)).sum(),
            heard_to: 0,
            locked_at: 0,
            drought: 0,
            effects: CardEffects::default(),
            outbox: Vec::new(),
        }
    }

    pub(super) fn awaits(&self, event: &CardEvent) -> bool {
        let mut effects = self.cards.iter().flat_map(|held| held.card.effects());
        effects.any(|effect| answers(effect, event))
    }

    /// Runs the effects that `event` sets off, in the order written.
    pub(super) fn react(&mut self, event: &CardEvent, moment: Moment<'_>) {
        let me = self.me;
        let side = self.side;
        let tick = moment.tick;
        let scene = run::Scene {
            moment,
            event,
            me,
            side,
            heard_to: self.heard_to,
        };
        let earned = i64::from(tick) * WORDS_PER_TICK;
        for held in &mut self.cards {
            for (effect, index) in held.card.effects().iter().zip(0..) {
                held.spent = held.spent.max(earned - MOST_WORDS_SAVED);
                if !answers(effect, event) || held.spent >= earned || tick < held.rests_until {
                    continue;
                }
                let run = run::Run::new(
                    &scene,
                    &mut held.counter,
                    &mut held.rests_until,
                    &mut held.stream,
                );
                let (actions, words) = run.through(effect, held.mark.wrapping_add(index << 8));
                held.spent += i64::from(words);
                if !actions.is_empty() {
                    held.firings += 1;
                    held.fired_at = Some(tick);
                }
                for (to, action) in actions {
                    if let Some(tried_actions) = &mut held.tried_actions {
                        let on_own_side = side >> to & 1 == 1;
                        let target = *scene.snapshot(to);
                        tried_actions.push(TriedAction {
                            tick,
                            action,
                            on_own_side,
                            target,
                            cause: *event,
                        });
                    } else if action.verb == Verb::Send {
                        let lines = action.amount as u32;
                        let depth = event.depth + 1;
                        self.outbox.push((to, Delivery::Garbage { lines, depth }));
                    } else if to == me {
                        self.effects.take(action, tick);
                    } else {
                        let message = CardMessage::Action(action);
                        self.outbox.push((to, Delivery::Message(message)));
                    }
                }
            }
        }
    }
}

fn answers(effect: &Effect, event: &CardEvent) -> bool {
    effect
        .triggers
        .iter()
        .any(|&trigger| event.sets_off(trigger))
}
