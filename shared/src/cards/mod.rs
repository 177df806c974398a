//! Cards and house rules: the little language of docs/playing/card-language.md.
//!
//! ```
//! use counterstack_shared::cards::Card;
//!
//! let cards = Card::read_all("card \"Drip\"\n  every 30 seconds\n  send 1")?;
//! assert_eq!(cards[0].description(), "Every 30 seconds: send 1 line to your target.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(clippy::float_arithmetic)]

mod clause;
mod deck;
mod describe;
pub(crate) mod effect;
mod expected;
mod file;
mod gist;
mod heading;
mod lex;
mod reader;
#[cfg(test)]
pub(crate) mod tests;
mod value;
mod words;

use std::fmt;
use std::sync::Arc;

pub use deck::Handicap;
pub use describe::Phrases;
pub(crate) use file::read;
pub use gist::{Deed, Gist, Occasion};
pub(crate) use heading::begins_cards;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::text::TextError;
use crate::{Name, cause};
use effect::Effect;

/// A named set of effects. It is valid by construction and cheap to clone. It displays, and is
/// stored and sent, as its text without comments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card(Arc<Parts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    name: Name,
    house_rule: bool,
    /// The lines after the heading, tidied.
    body: String,
    effects: Vec<Effect>,
}

impl Card {
    /// Every card in `text`. A heading with nothing under it is the game's own card of that name.
    ///
    /// # Errors
    /// The first mistake.
    pub fn read_all(text: &str) -> Result<Vec<Self>, TextError> {
        read(text, 1, Self::shipped)
    }

    /// What players know it by.
    pub fn name(&self) -> &Name {
        &self.0.name
    }

    /// Whether `name` is its name, in any case or width.
    pub fn is_called(&self, name: &str) -> bool {
        lex::folded(self.name().as_str()) == lex::folded(name)
    }

    /// Whether every player holds it even where cards are drafted.
    pub fn is_house_rule(&self) -> bool {
        self.0.house_rule
    }

    /// The same effects as a house rule, or as an ordinary card.
    #[must_use]
    pub fn as_house_rule(&self, house_rule: bool) -> Self {
        Self(Arc::new(Parts {
            house_rule,
            ..Parts::clone(&self.0)
        }))
    }

    pub(crate) fn effects(&self) -> &[Effect] {
        &self.0.effects
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = if self.is_house_rule() { "rule" } else { "card" };
        write!(f, "{heading} \"{}\"\n{}", self.name(), self.0.body)
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // What is stored never leans on the game's own cards, which a later release may tune.
        let cards = read(&String::deserialize(deserializer)?, 1, || &[]);
        let cards =
            cards.map_err(|error| de::Error::custom(cause!("unusable card: {0}", because error)));
        let [card] = cards?
            .try_into()
            .map_err(|_| de::Error::custom(cause!("it is not one card")))?;
        Ok(card)
    }
}
