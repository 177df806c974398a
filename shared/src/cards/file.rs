//! Reading a text of cards: how lines make up effects, and effects a card.

use std::sync::Arc;

use super::clause::Clause;
use super::effect::{CostedStep, Effect, Step};
use super::lex::{self, quoted};
use super::reader::Reader;
use super::{Card, Parts, heading};
use crate::text::{self, TextError};
use crate::{Cause, cause};

const MAX_TEXT_BYTES: usize = 64 << 10;
const MAX_CARDS: usize = 200;
const MAX_EFFECTS: usize = 4;
const MAX_STEPS: usize = 12;
const MAX_CARD_BYTES: usize = 1024;

/// The cards in `text`, whose first line is line `first_line` of its file.
pub(crate) fn read(
    text: &str,
    first_line: usize,
    shipped: fn() -> &'static [Card],
) -> Result<Vec<Card>, TextError> {
    if text.len() > MAX_TEXT_BYTES {
        let why = cause!("the cards are longer than 64 KiB");
        return Err(TextError::at(first_line, 1, why));
    }
    let mut cards = Vec::new();
    let mut current: Option<UnfinishedCard> = None;
    for (line, number) in text::with_plain_line_ends(text).lines().zip(first_line..) {
        if heading::is_heading(line) {
            if let Some(card) = current.take() {
                cards.push(card.finish(&cards, shipped)?);
            }
            current = Some(UnfinishedCard {
                parts: heading::read(line).map_err(|error| error.on_line(number))?,
                heading_line: number,
                effect_line: number,
            });
            continue;
        }
        let words = lex::words(line).map_err(|error| error.on_line(number))?;
        let Some(first) = words.first() else { continue };
        let here = |why| TextError::at(number, first.column, why);
        if first.text == "[" || sets_a_key(line) {
            return Err(here(cause!("settings go above the first card")));
        }
        let Some(card) = &mut current else {
            let why = cause!("a card starts with its name, as in: {0}", heading::EXAMPLE);
            return Err(here(why));
        };
        card.add_line(number, &words)?;
    }
    if let Some(card) = current {
        cards.push(card.finish(&cards, shipped)?);
    }
    Ok(cards)
}

fn sets_a_key(line: &str) -> bool {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    line.split_once('=')
        .is_some_and(|(key, _)| key.trim().chars().all(is_bare))
}

struct UnfinishedCard {
    parts: Parts,
    heading_line: usize,
    /// The line of its last `when`.
    effect_line: usize,
}

impl UnfinishedCard {
    fn add_line(&mut self, number: usize, words: &[lex::Word]) -> Result<(), TextError> {
        let here = |why| TextError::at(number, words[0].column, why);
        let last_effect = self.parts.effects.last();
        let triggers = last_effect.map_or(&[][..], |effect| &effect.triggers);
        let clauses = Reader::new(words, triggers).whole(Reader::line);
        for clause in clauses.map_err(|error| error.on_line(number))? {
            match clause {
                Clause::When(_) if self.parts.effects.len() == MAX_EFFECTS => {
                    let why = cause!(
                        "a card may have {0} {1} lines at most",
                        MAX_EFFECTS,
                        quoted("when")
                    );
                    return Err(here(why));
                }
                Clause::When(triggers) => {
                    self.check_last_effect()?;
                    self.parts.effects.push(Effect {
                        triggers,
                        steps: Vec::new(),
                    });
                    self.effect_line = number;
                }
                Clause::Step(step) => self.add_step(step, words.len() as u8).map_err(here)?,
            }
        }
        self.parts.body += &format!("  {}\n", lex::spelt(words));
        if self.parts.body.len() > MAX_CARD_BYTES {
            let why = cause!("a card may be {0} bytes long at most", MAX_CARD_BYTES);
            return Err(here(why));
        }
        Ok(())
    }

    fn add_step(&mut self, step: Step, cost: u8) -> Result<(), Cause> {
        let Some(Effect { steps, .. }) = self.parts.effects.last_mut() else {
            return Err(cause!(
                "say first when this happens, as in: {0}",
                "when I clear rows"
            ));
        };
        match step {
            _ if steps.len() == MAX_STEPS => Err(cause!(
                "a {0} may have {1} lines under it at most",
                quoted("when"),
                MAX_STEPS
            )),
            Step::Otherwise if !is_after_a_case(steps) => Err(cause!(
                "{0} goes after an {1} and its actions",
                quoted("otherwise"),
                quoted("if")
            )),
            Step::If(_) if latest_first(steps).next() == Some(&Step::Otherwise) => Err(cause!(
                "leave {0} out here: each {1} is a case of its own",
                quoted("otherwise"),
                quoted("if")
            )),
            _ => {
                steps.push(CostedStep { step, cost });
                Ok(())
            }
        }
    }

    fn check_last_effect(&self) -> Result<(), TextError> {
        let Some(effect) = self.parts.effects.last() else {
            return Ok(());
        };
        let why = match effect.steps.last().map(|last| &last.step) {
            None => cause!(
                "nothing happens here; add an action under it, such as: {0}",
                "send 1"
            ),
            Some(Step::If(_) | Step::Otherwise | Step::To(_)) => cause!(
                "this effect ends without an action; {0} and {1} go above what they are for",
                quoted("if"),
                quoted("to")
            ),
            Some(_) => return Ok(()),
        };
        Err(TextError::at(self.effect_line, 1, why))
    }

    fn finish(self, earlier: &[Card], shipped: fn() -> &'static [Card]) -> Result<Card, TextError> {
        self.check_last_effect()?;
        let name = self.parts.name.as_str();
        let here = |why| TextError::at(self.heading_line, 1, why);
        if earlier.iter().any(|card| card.is_called(name)) {
            return Err(here(cause!(
                "there is already a card called {0}",
                quoted(name)
            )));
        }
        if earlier.len() == MAX_CARDS {
            return Err(here(cause!("there may be {0} cards at most", MAX_CARDS)));
        }
        if self.parts.effects.is_empty() {
            let card = find_shipped(name, shipped()).map_err(here)?;
            return Ok(card.as_house_rule(self.parts.house_rule));
        }
        Ok(Card(Arc::new(self.parts)))
    }
}

fn find_shipped<'a>(name: &str, shipped: &'a [Card]) -> Result<&'a Card, Cause> {
    if let Some(card) = shipped.iter().find(|card| card.is_called(name)) {
        return Ok(card);
    }
    let unknown = cause!(
        "{0} has nothing under it, and is not one of the game's cards",
        quoted(name)
    );
    let names = shipped.iter().map(|card| card.name().as_str());
    match text::nearest(name, names) {
        Some(meant) => Err(lex::with_suggestion(unknown, meant)),
        None => Err(unknown),
    }
}

/// Without the `to` lines, which neither choose nor act.
fn latest_first(steps: &[CostedStep]) -> impl Iterator<Item = &Step> {
    let steps = steps.iter().rev().map(|it| &it.step);
    steps.filter(|step| !matches!(step, Step::To(_)))
}

fn is_after_a_case(steps: &[CostedStep]) -> bool {
    let mut steps = latest_first(steps);
    let ends_with_an_action = steps.next().is_some_and(|last| !last.is_choice());
    ends_with_an_action && matches!(steps.find(|step| step.is_choice()), Some(Step::If(_)))
}
