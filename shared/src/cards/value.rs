//! Reading amounts and conditions.

use super::effect::{Comparison, Fact, Operator, Test, Value};
use super::lex::quoted;
use super::reader::Reader;
use super::words::{COMPARISONS, OWNERS, PIECE_STATS, PIECES, STATS, Table, VALUES};
use crate::text::check_range;
use crate::{Cause, cause};

const LIMITS: Table<Operator> = &[
    ("at most", Operator::AtMost),
    ("at least", Operator::AtLeast),
];
const SUMS: Table<Operator> = &[("+|plus", Operator::Plus), ("-|minus", Operator::Minus)];
const PRODUCTS: Table<Operator> = &[
    ("*|times|x", Operator::Times),
    ("/", Operator::Over),
    ("divided by", Operator::Over),
    ("mod", Operator::Remainder),
];

impl Reader<'_> {
    pub(super) fn limited_sum(&mut self) -> Option<Value> {
        self.chain(LIMITS, Self::sum)
    }

    fn sum(&mut self) -> Option<Value> {
        self.chain(SUMS, |reader| reader.chain(PRODUCTS, Self::atom))
    }

    fn chain(
        &mut self,
        operators: Table<Operator>,
        operand: fn(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let mut value = operand(self)?;
        while let Some(operator) = self.one_of(operators) {
            // Worked out now where it can be, so that it is held to the limits of a written number.
            value = match (value, operand(self)?) {
                (Value::Number(left), Value::Number(right)) => {
                    Value::Number(operator.apply(left, right))
                }
                (left, right) => Value::Sum(operator, Box::new([left, right])),
            };
        }
        Some(value)
    }

    fn atom(&mut self) -> Option<Value> {
        let column = self.column();
        if let Some(number) = self.number() {
            Some(Value::Number(number))
        } else if self.take("-") {
            Some(match self.atom()? {
                Value::Number(number) => Value::Number(number.saturating_neg()),
                value => Value::Sum(Operator::Minus, Box::new([Value::Number(0), value])),
            })
        } else if self.take("(") {
            self.limited_sum().filter(|_| self.take(")"))
        } else if self.take("random") {
            let least = self.atom().filter(|_| self.take("to"))?;
            Some(Value::Random(Box::new([least, self.atom()?])))
        } else if let Some(whose) = self.one_of(OWNERS) {
            Some(Value::Of(whose, self.one_of(STATS)?))
        } else if let Some(value) = self.one_of(VALUES) {
            self.known(column, value)
        } else {
            self.refuse_stat_without_owner(column)
        }
    }

    fn refuse_stat_without_owner(&mut self, column: usize) -> Option<Value> {
        let stat = self.one_of(STATS)?;
        let (pattern, _) = STATS.iter().find(|(_, meaning)| *meaning == stat)?;
        let name = pattern.split([' ', '|']).next()?;
        let mine = quoted(&format!("my {name}"));
        let theirs = quoted(&format!("their {name}"));
        self.complain(column, cause!("say whose: {0} or {1}", mine, theirs))
    }

    /// Refuses a fact that the effect's triggers do not have.
    pub(super) fn known(&mut self, column: usize, value: Value) -> Option<Value> {
        let told = |fact| self.triggers.iter().all(|trigger| trigger.tells(fact));
        if !matches!(value, Value::Fact(fact) if !told(fact)) {
            return Some(value);
        }
        let entry = VALUES.iter().find(|(_, meaning)| *meaning == value);
        let name = entry.map_or("piece", |(word, _)| word);
        let mut why = cause!("this {0} has no {1}", quoted("when"), quoted(name));
        let others: Vec<String> = VALUES
            .iter()
            .filter(|(_, meaning)| matches!(meaning, Value::Fact(fact) if told(*fact)))
            .map(|(word, _)| quoted(word))
            .collect();
        if !others.is_empty() {
            why = cause!("{0}; it has {1}", because why, others.join(", "));
        }
        self.complain(column, why)
    }

    /// `and` binds more tightly than `or`.
    pub(super) fn condition(&mut self) -> Option<Vec<Vec<Test>>> {
        self.several("or", |reader| reader.several("and", Self::test))
    }

    pub(super) fn several<T>(
        &mut self,
        between: &'static str,
        read: fn(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut all = vec![read(self)?];
        while self.take(between) {
            all.push(read(self)?);
        }
        Some(all)
    }

    fn test(&mut self) -> Option<Test> {
        if self.take("chance") {
            let column = self.column();
            let percent = self.limited_sum().filter(|_| self.take("%|percent"))?;
            return self
                .in_range(column, cause!("a chance"), percent, 0..=100)
                .map(Test::Chance);
        }
        let Some(subject) = self.attempt(Self::some_piece) else {
            return Some(Test::Compare(
                self.sum()?,
                self.one_of(COMPARISONS)?,
                self.sum()?,
            ));
        };
        let wanted = self.one_of(&COMPARISONS[..3])? == Comparison::Is;
        let mut pieces = vec![self.one_of(PIECES)?];
        while let Some(piece) = self.attempt(|it| it.take("or").then(|| it.one_of(PIECES))?) {
            pieces.push(piece);
        }
        Some(Test::Piece(subject, pieces, wanted))
    }

    fn some_piece(&mut self) -> Option<Value> {
        let column = self.column();
        if self.take("piece") {
            return self.known(column, Value::Fact(Fact::Piece));
        }
        Some(Value::Of(self.one_of(OWNERS)?, self.one_of(PIECE_STATS)?))
    }

    /// Refuses a written number outside `range`.
    pub(super) fn in_range(
        &mut self,
        column: usize,
        what: Cause,
        value: Value,
        range: std::ops::RangeInclusive<i32>,
    ) -> Option<Value> {
        match value {
            Value::Number(number) if let Err(why) = check_range(what, number, range) => {
                self.complain(column, why)
            }
            _ => Some(value),
        }
    }
}
