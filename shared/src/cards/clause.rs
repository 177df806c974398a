//! Reading one line of an effect.

use super::effect::{Fact, Span, Step, Target, Trigger, Value, Verb};
use super::lex::quoted;
use super::reader::Reader;
use super::words::{COUNT, RESET_COUNTER, REST, SET_COUNTER, TARGETS, TRIGGERS, VERBS};
use crate::cause;

/// The longest wait of an `every`, in any unit.
const MAX_WAIT: i32 = 3600;

/// A line has one, or several that lead up to an action.
pub(super) enum Clause {
    When(Vec<Trigger>),
    Step(Step),
}

impl Reader<'_> {
    /// What leads up to an action may share its line.
    pub(super) fn line(&mut self) -> Option<Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            let clause = self.clause()?;
            if let Clause::When(triggers) = &clause {
                self.triggers.clone_from(triggers);
            }
            let leads_on = matches!(
                clause,
                Clause::When(_) | Clause::Step(Step::If(_) | Step::Otherwise | Step::To(_))
            );
            clauses.push(clause);
            if !leads_on || (!self.take("then") && self.is_done()) {
                return Some(clauses);
            }
        }
    }

    fn clause(&mut self) -> Option<Clause> {
        let start = self.at;
        let timed = self.take("every");
        self.at = start;
        if timed || self.take("when|whenever") {
            return self.several("or", Self::trigger).map(Clause::When);
        }
        self.step().map(Clause::Step)
    }

    fn trigger(&mut self) -> Option<Trigger> {
        if !self.take("every") {
            return self.one_of(TRIGGERS);
        }
        let column = self.column();
        let count = self.number().unwrap_or(1);
        self.in_range(
            column,
            cause!("the wait"),
            Value::Number(count),
            1..=MAX_WAIT,
        )?;
        if self.take("seconds|second") {
            return Some(Trigger::EverySeconds(count as u32));
        }
        if self.take("minutes|minute") {
            return Some(Trigger::EverySeconds(60 * count as u32));
        }
        self.take("pieces|piece")
            .then_some(Trigger::EveryPieces(count as u32))
    }

    fn step(&mut self) -> Option<Step> {
        if self.take("if") {
            self.condition().map(Step::If)
        } else if self.take("otherwise|else") {
            Some(Step::Otherwise)
        } else if self.take("to") {
            self.target().map(Step::To)
        } else if self.take(COUNT) {
            Some(Step::Count(self.amount.take()?.1))
        } else if self.take(SET_COUNTER) {
            Some(Step::SetCounter(self.amount.take()?.1))
        } else if self.take(RESET_COUNTER) {
            Some(Step::SetCounter(Value::Number(0)))
        } else if self.take(REST) {
            self.needed_span().map(Step::Rest)
        } else {
            self.action()
        }
    }

    fn target(&mut self) -> Option<Target> {
        let column = self.column();
        let target = self.one_of(TARGETS)?;
        if target == Target::Mover && !self.triggers.iter().all(|it| it.is_an_opponents()) {
            let why = cause!(
                "this {0} has no {1}",
                quoted("when"),
                quoted("that opponent")
            );
            return self.complain(column, why);
        }
        Some(target)
    }

    fn action(&mut self) -> Option<Step> {
        let start = self.column();
        let verb = match self.one_of(VERBS)? {
            Verb::Change(_) => Verb::Change(self.piece?),
            Verb::Stash(Some(_)) => Verb::Stash(self.piece),
            Verb::Repeat => self
                .known(start, Value::Fact(Fact::Piece))
                .and(Some(Verb::Repeat))?,
            Verb::Put(_, next) => Verb::Put(self.piece?, next),
            verb => verb,
        };
        let written = self.amount.take().filter(|_| verb.amounts() != (1..=1));
        let (column, amount) = written.unwrap_or((0, Value::Number(1)));
        let amount = self.in_range(column, cause!("the amount"), amount, verb.amounts())?;
        let span = if verb.must_last() {
            self.needed_span()?
        } else if verb == Verb::Scale {
            self.span()?
        } else {
            Span::Once
        };
        let target = if verb == Verb::Send && self.take("to") {
            Some(self.target()?)
        } else {
            None
        };
        Some(Step::Do(verb, amount, span, target))
    }

    fn needed_span(&mut self) -> Option<Span> {
        let span = self.span()?;
        if span == Span::Once && self.is_done() {
            let advice = cause!(
                "say how long this lasts: {0} or {1}",
                quoted("for 10 seconds"),
                quoted("for the round")
            );
            return self.complain(self.column(), advice);
        }
        Some(span)
    }

    fn span(&mut self) -> Option<Span> {
        if self.take("for rest? of? round") {
            Some(Span::Round)
        } else if self.take("for # seconds|second") {
            let (column, seconds) = self.amount.take()?;
            self.in_range(column, cause!("the time"), seconds, Span::SECONDS)
                .map(Span::Seconds)
        } else {
            Some(Span::Once)
        }
    }
}
