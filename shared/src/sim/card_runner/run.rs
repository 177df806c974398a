//! Running one effect: from its steps and the moment to a list of actions.

use std::cmp::Reverse;

use super::Moment;
use crate::cards::effect::{
    Comparison, CostedStep, Effect, Fact, Span, Stat, Step, Target, Test, Trigger, Value, Verb,
    Whose,
};
use crate::rules::Piece;
use crate::rules::random::Stream;
use crate::sim::Aim;
use crate::sim::card_effects::CardAction;
use crate::sim::history::{CardEvent, CardEventKind, NO_PIECE, Rank, Snapshot};
use crate::{TICKS_PER_SECOND, Tick};

/// All that an effect can read.
pub(super) struct Scene<'a> {
    pub(super) moment: Moment<'a>,
    pub(super) event: &'a CardEvent,
    pub(super) me: Rank,
    pub(super) side: u16,
    pub(super) heard_to: Tick,
}

impl Scene<'_> {
    /// A player as of one travel time ago.
    pub(super) fn snapshot(&self, rank: Rank) -> &Snapshot {
        self.moment.history.snapshot(rank, self.heard_to)
    }

    fn stat(&self, rank: Rank, stat: Stat) -> i32 {
        // What waits depends on the others, so even a player's own is old news.
        let is_current = rank == self.me && stat != Stat::Waiting;
        let snapshot = if is_current {
            self.moment.own
        } else {
            self.snapshot(rank)
        };
        snapshot.get(stat)
    }

    fn standing(&self, on_own_side: bool) -> Vec<Rank> {
        let others = self.moment.history.ranks().filter(|&rank| rank != self.me);
        let wanted = |&rank: &Rank| (self.side >> rank & 1 == 1) == on_own_side;
        others
            .filter(wanted)
            .filter(|&rank| self.snapshot(rank).standing)
            .collect()
    }

    fn attacker(&self) -> Option<Rank> {
        match self.event.kind {
            CardEventKind::Plain(Trigger::Rise | Trigger::Attacked) => self.event.sender,
            _ => self.snapshot(self.me).last_attacker,
        }
    }
}

pub(super) struct Run<'a> {
    scene: &'a Scene<'a>,
    counter: &'a mut i32,
    rests_until: &'a mut Tick,
    stream: &'a mut Stream,
    /// Once chosen, so that one effect has one target.
    aimed: Option<Option<Rank>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        scene: &'a Scene<'a>,
        counter: &'a mut i32,
        rests_until: &'a mut Tick,
        stream: &'a mut Stream,
    ) -> Self {
        Self {
            scene,
            counter,
            rests_until,
            stream,
            aimed: None,
        }
    }

    /// Returns the actions, and the words that it worked through.
    pub(super) fn through(mut self, effect: &Effect, mark: u32) -> (Vec<(Rank, CardAction)>, u32) {
        let mut actions = Vec::new();
        let mut words = 0;
        // Whom the last `to` found, and those of them that the tests of this case have left.
        let mut found = None::<Vec<Rank>>;
        let mut chosen = None::<Vec<Rank>>;
        let mut case = Case {
            holds: true,
            has_acted: true,
        };
        for (CostedStep { step, cost }, index) in effect.steps.iter().zip(0..) {
            if case.enter(step) {
                chosen.clone_from(&found);
            }
            if !(case.holds || matches!(step, Step::To(_))) {
                continue;
            }
            let targets = chosen.as_ref().map_or(1, |ranks| ranks.len().max(1) as u32);
            words += u32::from(*cost) * targets;
            let first = chosen.as_ref().map(|ranks| ranks.first().copied());
            match (step, &mut chosen) {
                (Step::To(target), _) => chosen = Some(found.insert(self.find(*target)).clone()),
                (Step::If(tests), Some(ranks)) if Step::reads_target(tests) => {
                    ranks.retain(|&rank| self.passes(tests, Some(Some(rank))));
                    case.holds = !ranks.is_empty();
                }
                (Step::If(tests), _) => case.holds = self.passes(tests, first),
                (Step::Otherwise, _) => {}
                (Step::Count(value), _) => {
                    *self.counter = self.value(value, first).saturating_add(*self.counter)
                }
                (Step::SetCounter(value), _) => *self.counter = self.value(value, first),
                (Step::Rest(span), _) => {
                    let ticks = self.ticks(span, first).unwrap_or(0);
                    *self.rests_until = self.scene.moment.tick.saturating_add(ticks);
                }
                (Step::Do(verb, amount, span, named), _) => {
                    let said = named
                        .map(|target| self.find(target))
                        .or_else(|| chosen.clone());
                    let is_said = said.is_some();
                    for to in said.unwrap_or_else(|| self.find(verb.usual_target())) {
                        let them = is_said.then_some(Some(to));
                        let action =
                            self.action(*verb, amount, span, them, mark.wrapping_add(index));
                        actions.extend(action.map(|action| (to, action)));
                    }
                }
            }
        }
        (actions, words)
    }

    /// There is none if it would do nothing.
    fn action(
        &mut self,
        verb: Verb,
        amount: &Value,
        span: &Span,
        them: Them,
        line: u32,
    ) -> Option<CardAction> {
        let amount = within(self.value(amount, them), verb.amounts());
        let ticks = self.ticks(span, them);
        let verb = match verb {
            Verb::Repeat => Verb::Put(Piece::ALL[self.scene.event.get(Fact::Piece) as usize], true),
            verb => verb,
        };
        let is_idle = match ticks {
            Some(ticks) => ticks == 0,
            None => amount == 0 && !matches!(verb, Verb::Scale | Verb::Combo | Verb::Chain),
        };
        (!is_idle).then_some(CardAction {
            verb,
            amount,
            ticks,
            line,
        })
    }

    fn ticks(&mut self, span: &Span, them: Them) -> Option<Tick> {
        match span {
            Span::Once => None,
            Span::Seconds(time) => {
                Some(within(self.value(time, them), Span::SECONDS) as u32 * TICKS_PER_SECOND)
            }
            Span::Round => Some(Tick::MAX),
        }
    }

    fn find(&mut self, target: Target) -> Vec<Rank> {
        let scene = self.scene;
        let height = |rank| scene.stat(rank, Stat::Height);
        Vec::from_iter(match target {
            Target::Me => Some(scene.me),
            Target::Aimed => self.aimed(),
            Target::Attacker => scene.attacker(),
            Target::Mover => scene.event.sender,
            Target::Random => self.opponent_with_least(|_| ()),
            Target::Highest => self.opponent_with_least(|rank| Reverse(height(rank))),
            Target::Lowest => self.opponent_with_least(height),
            Target::Opponents => return scene.standing(false),
            Target::Mates => return scene.standing(true),
            Target::Everyone => {
                return [vec![scene.me], scene.standing(true), scene.standing(false)].concat();
            }
        })
    }

    /// The opponent whom the player's aim picks.
    fn aimed(&mut self) -> Option<Rank> {
        let scene = self.scene;
        let load = |rank| {
            scene
                .stat(rank, Stat::Height)
                .saturating_add(scene.stat(rank, Stat::Waiting))
        };
        let aimed = self.aimed.unwrap_or_else(|| {
            self.opponent_with_least(|rank| match scene.moment.aim {
                Aim::Even => i64::from(scene.snapshot(rank).received),
                Aim::Random => 0,
                Aim::Payback => i64::from(scene.snapshot(scene.me).last_attacker != Some(rank)),
                Aim::Knockout => -i64::from(load(rank)),
            })
        });
        *self.aimed.insert(aimed)
    }

    /// Chance breaks a tie.
    fn opponent_with_least<K: Ord>(&mut self, measure: impl Fn(Rank) -> K) -> Option<Rank> {
        let mut ranks = self.scene.standing(false);
        crate::sim::targeting::keep_least(&mut ranks, measure);
        self.stream.pick(&ranks)
    }

    fn passes(&mut self, any: &[Vec<Test>], them: Them) -> bool {
        any.iter()
            .any(|all| all.iter().all(|test| self.test(test, them)))
    }

    fn test(&mut self, test: &Test, them: Them) -> bool {
        match test {
            Test::Chance(percent) => self.value(percent, them) > self.stream.below(100) as i32,
            Test::Piece(subject, pieces, wanted) => {
                let found = self.value(subject, them);
                pieces.iter().any(|&piece| piece as i32 == found) == *wanted
            }
            Test::Compare(left, comparison, right) => {
                let left = self.value(left, them);
                let right = self.value(right, them);
                match comparison {
                    Comparison::Is => left == right,
                    Comparison::IsNot => left != right,
                    Comparison::AtLeast => left >= right,
                    Comparison::AtMost => left <= right,
                    Comparison::MoreThan => left > right,
                    Comparison::LessThan => left < right,
                }
            }
        }
    }

    fn value(&mut self, value: &Value, them: Them) -> i32 {
        let scene = self.scene;
        match value {
            Value::Number(number) => *number,
            Value::Fact(fact) => scene.event.get(*fact),
            Value::Counter => *self.counter,
            Value::Seconds => ((scene.moment.tick + 1) / TICKS_PER_SECOND) as i32,
            Value::Opponents => scene.standing(false).len() as i32,
            Value::Of(whose, stat) => {
                let rank = match whose {
                    Whose::My => Some(scene.me),
                    Whose::Their => them.unwrap_or_else(|| self.aimed()),
                    Whose::Aimed => self.aimed(),
                    Whose::Attacker => scene.attacker(),
                };
                let of_nobody = if matches!(stat, Stat::Held | Stat::Next) {
                    NO_PIECE
                } else {
                    0
                };
                rank.map_or(of_nobody, |rank| scene.stat(rank, *stat))
            }
            Value::Random(ends) => {
                let a = self.value(&ends[0], them);
                let b = self.value(&ends[1], them);
                let choices = a.abs_diff(b).saturating_add(1);
                a.min(b).saturating_add_unsigned(self.stream.below(choices))
            }
            Value::Sum(operator, sides) => {
                operator.apply(self.value(&sides[0], them), self.value(&sides[1], them))
            }
        }
    }
}

fn within(value: i32, range: std::ops::RangeInclusive<i32>) -> i32 {
    value.clamp(*range.start(), *range.end())
}

/// Who "their" means, who may be nobody, if a `to` line has said.
type Them = Option<Option<Rank>>;

/// Some `if` lines, or an `otherwise`, and the actions under them.
struct Case {
    holds: bool,
    has_acted: bool,
}

impl Case {
    /// Moves on to `step`. Returns whether that starts another case.
    fn enter(&mut self, step: &Step) -> bool {
        let starts = step.is_choice() && self.has_acted;
        match step {
            Step::If(_) => {
                self.holds |= starts;
                self.has_acted = false;
            }
            Step::Otherwise => {
                self.holds = !self.holds;
                self.has_acted = false;
            }
            Step::To(_) => {}
            _ => self.has_acted = true,
        }
        starts
    }
}
