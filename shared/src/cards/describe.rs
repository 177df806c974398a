//! A card in plain words. They come from its effects alone, so they cannot disagree with it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Card;
use super::effect::{
    Comparison, CostedStep, Effect, End, Fact, Operator, Span, Stat, Step, Target, Test, Trigger,
    Value, Verb, Whose,
};
use crate::text;

/// The sentences that descriptions are made of, by key.
pub type Phrases = BTreeMap<String, String>;

static ENGLISH: LazyLock<Phrases> = LazyLock::new(|| {
    text::from_toml(include_str!("../../cards/phrases.toml")).expect("the phrases are tested")
});

impl Card {
    /// What it does, in English.
    pub fn description(&self) -> String {
        self.description_in(&ENGLISH)
    }

    /// What it does, in a translation of [`Card::phrases`]. What that lacks is in English.
    pub fn description_in(&self, phrases: &Phrases) -> String {
        let describer = |effect| Describer {
            phrases,
            effect,
            target: None,
            named: false,
        };
        let effects: Vec<String> = self
            .effects()
            .iter()
            .map(|it| describer(it).describe())
            .collect();
        effects.join(phrase(phrases, "between_effects"))
    }

    /// The English phrases, for translating.
    pub fn phrases() -> &'static Phrases {
        &ENGLISH
    }
}

fn phrase<'a>(phrases: &'a Phrases, key: &str) -> &'a str {
    phrases.get(key).unwrap_or_else(|| &ENGLISH[key])
}

/// What one run of `if` lines decides on.
#[derive(Default)]
struct Case {
    choice: Option<String>,
    tests: Vec<String>,
    otherwise: bool,
    actions: Vec<String>,
}

#[derive(Clone, Copy)]
struct Describer<'a> {
    phrases: &'a Phrases,
    effect: &'a Effect,
    target: Option<Target>,
    /// Whether the sentence has said who the target is, and a test may since have narrowed that.
    named: bool,
}

impl Describer<'_> {
    fn say(&self, key: &str, values: &[(&str, &str)]) -> String {
        text::fill(phrase(self.phrases, key), values)
    }

    fn word(&self, key: &str) -> String {
        self.say(key, &[])
    }

    fn pair(&self, key: &str, a: &str, b: &str) -> String {
        self.say(key, &[("a", a), ("b", b)])
    }

    fn joined(&self, key: &str, parts: impl Iterator<Item = String>) -> String {
        parts
            .reduce(|a, b| self.pair(key, &a, &b))
            .unwrap_or_default()
    }

    fn counted(&self, key: &str, n: &str, values: &[(&str, &str)]) -> String {
        let key = if n == "1" {
            format!("{key}_one")
        } else {
            key.to_owned()
        };
        self.say(&key, &[values, &[("n", n)]].concat())
    }

    fn cases(&mut self) -> Vec<Case> {
        let mut cases = vec![Case::default()];
        for (index, CostedStep { step, .. }) in self.effect.steps.iter().enumerate() {
            if step.is_choice() && cases.last().is_some_and(|case| !case.actions.is_empty()) {
                cases.push(Case {
                    otherwise: *step == Step::Otherwise,
                    ..Case::default()
                });
            }
            let case = cases.last_mut().expect("there is always one");
            match step {
                Step::If(any) => case.tests.push(self.condition(any)),
                Step::Otherwise => {}
                Step::To(target) => match self.aim_at(*target, index) {
                    Some(who) if case.actions.is_empty() && case.choice.is_none() => {
                        case.choice = Some(who)
                    }
                    Some(who) => case.actions.push(self.say("choose", &[("who", &who)])),
                    None => {}
                },
                Step::Count(Value::Number(n @ ..0)) => {
                    let n = n.unsigned_abs().to_string();
                    case.actions.push(self.say("uncount", &[("n", &n)]));
                }
                Step::Count(value) => {
                    let n = self.value(value);
                    case.actions.push(self.say("count", &[("n", &n)]));
                }
                Step::SetCounter(value) => {
                    let n = self.value(value);
                    case.actions.push(self.say("set_counter", &[("n", &n)]));
                }
                Step::Rest(Span::Round) => case.actions.push(self.word("spent")),
                Step::Rest(span) => case.actions.push(self.lasting(self.word("rest"), span)),
                Step::Do(verb, amount, span, named) => {
                    let mut describer = *self;
                    if named.is_some() {
                        describer.target = *named;
                        describer.named = false;
                    }
                    case.actions.push(describer.action(*verb, amount, span));
                }
            }
        }
        cases
    }

    fn describe(mut self) -> String {
        let cases = self.cases();
        let mut text = self.when();
        for (index, case) in cases.into_iter().enumerate() {
            let Case {
                choice,
                tests,
                otherwise,
                actions,
            } = case;
            let key = match (index, tests.is_empty()) {
                _ if otherwise => "otherwise",
                (0, true) => "effect",
                (0, false) => "effect_if",
                _ => "then_if",
            };
            let test = self.joined("and", tests.into_iter());
            let steps = actions.join(&self.word("between_steps"));
            let key = choice
                .as_ref()
                .map_or(key.to_owned(), |_| format!("{key}_for"));
            let who = choice.unwrap_or_default();
            text = self.say(
                &key,
                &[
                    ("before", &text),
                    ("who", &who),
                    ("test", &test),
                    ("steps", &steps),
                ],
            );
        }
        self.say("sentence", &[("a", &text)])
    }

    /// A target is named where it is used, unless that could be read as choosing afresh. Then it is
    /// returned, to be named once.
    fn aim_at(&mut self, target: Target, index: usize) -> Option<String> {
        let later = self.effect.steps[index + 1..].iter().map(|it| &it.step);
        let mut uses = later.take_while(|step| !matches!(step, Step::To(_)));
        self.target = Some(target);
        self.named = false;
        let who = self.who(target);
        self.named = match target {
            Target::Me | Target::Aimed | Target::Attacker | Target::Mover => false,
            Target::Random | Target::Highest | Target::Lowest => uses.count() > 1,
            _ => uses.any(|step| matches!(step, Step::If(_))),
        };
        self.named.then_some(who)
    }

    fn when(&self) -> String {
        let mut text = String::new();
        for &trigger in &self.effect.triggers {
            let period = |key, n: u32| ("every", self.counted(key, &n.to_string(), &[]));
            let event = |key| ("when", self.word(key));
            let (key, what) = match trigger {
                Trigger::EverySeconds(n) => period("period_seconds", n),
                Trigger::EveryPieces(n) => period("period_pieces", n),
                Trigger::RoundStart => event("round_start"),
                Trigger::Spawn => event("spawn"),
                Trigger::Hold => event("hold"),
                Trigger::Lock => event("lock"),
                Trigger::Clear => event("clear"),
                Trigger::ClearOf(rows) => {
                    event(["single", "double", "triple", "quad"][usize::from(rows) - 1])
                }
                Trigger::Spin => event("spin"),
                Trigger::AllClear => event("all_clear"),
                Trigger::ComboBreak => event("combo_break"),
                Trigger::ChainBreak => event("chain_break"),
                Trigger::Dig => event("dig"),
                Trigger::MakeHole => event("make_hole"),
                Trigger::UncoverHole => event("uncover_hole"),
                Trigger::TopOut => event("top_out"),
                Trigger::Rise => event("rise"),
                Trigger::Absorbed => event("absorbed"),
                Trigger::ShieldBreak => event("shield_break"),
                Trigger::Sent => event("sent"),
                Trigger::Cancelled => event("cancelled"),
                Trigger::Attacked => event("attacked"),
                Trigger::OpponentOut => event("opponent_out"),
                Trigger::MateOut => event("mate_out"),
                Trigger::Knockout => event("knockout"),
                Trigger::OpponentClear => event("opponent_clear"),
                Trigger::OpponentQuad => event("opponent_quad"),
                Trigger::OpponentSpin => event("opponent_spin"),
                Trigger::OpponentHold => event("opponent_hold"),
            };
            let key = if text.is_empty() {
                key.to_owned()
            } else {
                format!("or_{key}")
            };
            text = self.say(&key, &[("a", &text), ("event", &what), ("period", &what)]);
        }
        text
    }

    fn condition(&self, any: &[Vec<Test>]) -> String {
        let all = |tests: &Vec<Test>| self.joined("and", tests.iter().map(|test| self.test(test)));
        let whole = self.joined("or", any.iter().map(all));
        let is_test = |it: &&CostedStep| matches!(it.step, Step::If(_));
        let among_others = self.effect.steps.iter().filter(is_test).count() > 1;
        if any.len() > 1 && among_others {
            self.pair("brackets", &whole, "")
        } else {
            whole
        }
    }

    fn test(&self, test: &Test) -> String {
        match test {
            Test::Chance(percent) => self.say("chance", &[("n", &self.operand(percent))]),
            Test::Piece(subject, pieces, wanted) => {
                let pieces = self.joined("or", pieces.iter().map(|piece| format!("{piece:?}")));
                self.pair(
                    if *wanted { "is" } else { "is_none_of" },
                    &self.value(subject),
                    &pieces,
                )
            }
            Test::Compare(
                Value::Sum(Operator::Remainder, sides),
                Comparison::Is,
                Value::Number(0),
            ) if matches!(sides[1], Value::Number(1..)) => {
                self.pair("multiple", &self.value(&sides[0]), &self.value(&sides[1]))
            }
            Test::Compare(left, comparison, right) => {
                let key = match comparison {
                    Comparison::Is => "is",
                    Comparison::IsNot => "is_not",
                    Comparison::AtLeast => "at_least",
                    Comparison::AtMost => "at_most",
                    Comparison::MoreThan => "more_than",
                    Comparison::LessThan => "less_than",
                };
                self.pair(key, &self.value(left), &self.value(right))
            }
        }
    }

    fn who(&self, target: Target) -> String {
        self.word(match target {
            _ if self.named && Some(target) == self.target => "chosen",
            Target::Me => "me",
            Target::Aimed => "aimed",
            Target::Attacker => "attacker",
            Target::Mover => "mover",
            Target::Opponents => "opponents",
            Target::Mates => "mates",
            Target::Random => "random_opponent",
            Target::Highest => "highest",
            Target::Lowest => "lowest",
            Target::Everyone => "everyone",
        })
    }

    fn whose(&self, target: Target) -> String {
        match target {
            Target::Me => self.word("my"),
            _ if self.named && Some(target) == self.target => self.word("whose_chosen"),
            _ => self.say("whose", &[("who", &self.who(target))]),
        }
    }

    /// In brackets, unless it is a plain number.
    fn amount(&self, value: &Value) -> String {
        let text = self.value(value);
        if matches!(value, Value::Number(_)) {
            text
        } else {
            self.pair("brackets", &text, "")
        }
    }

    fn operand(&self, value: &Value) -> String {
        match value {
            Value::Sum(..) | Value::Random(_) => self.amount(value),
            _ => self.value(value),
        }
    }

    fn value(&self, value: &Value) -> String {
        let all_are = |is: fn(Trigger) -> bool| self.effect.triggers.iter().copied().all(is);
        let of_a_lock = all_are(|it| it.tells(Fact::Dug) || it.is_an_opponents());
        let of_the_shield = all_are(|it| matches!(it, Trigger::Absorbed | Trigger::ShieldBreak));
        self.word(match value {
            Value::Number(number) => return number.to_string(),
            Value::Of(whose, stat) => return self.stat(*whose, *stat),
            Value::Random(ends) => {
                return self.pair("random", &self.operand(&ends[0]), &self.operand(&ends[1]));
            }
            Value::Sum(operator, sides) => return self.sum(*operator, sides),
            Value::Fact(Fact::Rows) => "rows",
            Value::Fact(Fact::Lines) if of_a_lock => "lock_lines",
            Value::Fact(Fact::Lines) if of_the_shield => "absorbed_lines",
            Value::Fact(Fact::Lines) if self.effect.triggers == [Trigger::Cancelled] => {
                "cancelled_lines"
            }
            Value::Fact(Fact::Lines) => "lines",
            Value::Fact(Fact::Dug) => "dug",
            Value::Fact(Fact::Drop) => "drop",
            Value::Fact(Fact::Length) => "length",
            Value::Fact(Fact::Column) => "column",
            Value::Fact(Fact::Landing) => "landing",
            Value::Fact(Fact::Presses) => "presses",
            Value::Fact(Fact::Taken) => "taken",
            Value::Fact(Fact::Piece) => "piece",
            Value::Counter => "counter",
            Value::Seconds => "time",
            Value::Opponents => "opponent_count",
        })
    }

    fn sum(&self, operator: Operator, [left, right]: &[Value; 2]) -> String {
        let a = self.operand(left);
        let b = self.operand(right);
        match operator {
            Operator::Plus => format!("{a} + {b}"),
            Operator::Minus => format!("{a} - {b}"),
            Operator::Times => format!("{a} × {b}"),
            Operator::Over => format!("{a} ÷ {b}"),
            Operator::Remainder => self.pair("remainder", &a, &b),
            Operator::AtMost => self.pair("capped", &self.value(left), &b),
            Operator::AtLeast => self.pair("floored", &self.value(left), &b),
        }
    }

    fn stat(&self, whose: Whose, stat: Stat) -> String {
        let owner = match whose {
            Whose::My => Target::Me,
            Whose::Their => self.target.unwrap_or(Target::Aimed),
            Whose::Aimed => Target::Aimed,
            Whose::Attacker => Target::Attacker,
        };
        let key = match stat {
            Stat::Height => "height",
            Stat::Holes => "holes",
            Stat::Garbage => "garbage",
            Stat::Waiting => "waiting",
            Stat::Shield => "shield",
            Stat::Combo => "combo",
            Stat::Chain => "chain",
            Stat::Pieces => "pieces",
            Stat::Rows => "rows_cleared",
            Stat::Attack => "attack",
            Stat::Score => "score",
            Stat::Bumps => "bumps",
            Stat::Well => "well",
            Stat::Drought => "drought",
            Stat::Cards => "cards",
            Stat::Held => "held",
            Stat::Next => "next",
        };
        self.say(key, &[("whose", &self.whose(owner))])
    }

    fn action(&self, verb: Verb, amount: &Value, span: &Span) -> String {
        let most = *verb.amounts().end();
        let capped = Value::Sum(
            Operator::AtMost,
            Box::new([amount.clone(), Value::Number(most)]),
        );
        let n = self.amount(if amount.ceiling() > most {
            &capped
        } else {
            amount
        });
        let target = self.target.unwrap_or(verb.usual_target());
        let mine = target == Target::Me;
        let triggers = &self.effect.triggers;
        let now = mine && triggers.iter().all(|trigger| trigger.always_clears());
        let key = match verb {
            Verb::Send => "send",
            Verb::Add if now => "add_now",
            Verb::Add => "add",
            Verb::Scale if *span != Span::Once => "scale",
            Verb::Scale if now => "scale_now",
            Verb::Scale => "scale_next",
            Verb::Shield => "add_shield",
            Verb::Drain => "drain",
            Verb::Cancel => "cancel",
            Verb::NoOffset => "no_offset",
            Verb::Delay => "delay",
            Verb::Limit => "limit",
            Verb::Scatter => "scatter",
            Verb::LineUp => "line_up",
            Verb::HolesIn => "holes_in",
            Verb::Remove(_) => "remove",
            Verb::Shift(_, false) => "shift_left",
            Verb::Shift(_, true) => "shift_right",
            Verb::Mirror(_) => "mirror",
            Verb::Settle => "settle",
            Verb::EmptyColumn => "empty_column",
            Verb::Fill => "fill",
            Verb::Punch => "punch",
            Verb::Pour => "pour",
            Verb::Combo if n == "0" => "end_combo",
            Verb::Combo => "set_combo",
            Verb::Chain if n == "0" => "end_chain",
            Verb::Chain => "set_chain",
            Verb::Gravity if n == "0" => "no_gravity",
            Verb::Gravity => "gravity",
            Verb::LockDelay => "lock_delay",
            Verb::Previews => "previews",
            Verb::Hold(false) => "hold_off",
            Verb::Hold(true) => "hold_on",
            Verb::Put(_, true) => "put_next",
            Verb::Put(_, false) => "put",
            Verb::Repeat => "repeat",
            Verb::Change(_) => "change",
            Verb::Skip => "skip",
            Verb::Stash(Some(_)) => "stash",
            Verb::Stash(None) => "empty_hold",
            Verb::Score => "add_score",
            Verb::Win if mine => "win_me",
            Verb::Win => "win",
            Verb::Lose if mine => "lose_me",
            Verb::Lose => "lose",
        };
        let from_top = matches!(
            verb,
            Verb::Remove(End::Top)
                | Verb::Shift(End::Top, _)
                | Verb::Mirror(End::Top)
                | Verb::Settle
        );
        let end = if from_top { "top_rows" } else { "bottom_rows" };
        let piece = match verb {
            Verb::Put(piece, _) | Verb::Change(piece) | Verb::Stash(Some(piece)) => {
                format!("{piece:?}")
            }
            _ => String::new(),
        };
        let action = self.say(
            key,
            &[
                ("n", &n),
                ("lines", &self.counted("n_lines", &n, &[])),
                ("rows", &self.counted("n_rows", &n, &[])),
                ("holes", &self.counted("n_holes", &n, &[])),
                ("blocks", &self.counted("n_blocks", &n, &[])),
                ("end", &self.counted(end, &n, &[])),
                ("who", &self.who(target)),
                ("whose", &self.whose(target)),
                ("piece", &piece),
            ],
        );
        self.lasting(action, span)
    }

    fn lasting(&self, action: String, span: &Span) -> String {
        match span {
            Span::Once => action,
            Span::Seconds(time) => {
                self.counted("for_seconds", &self.amount(time), &[("deed", &action)])
            }
            Span::Round => self.say("for_round", &[("deed", &action)]),
        }
    }
}
