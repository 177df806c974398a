//! The cards that come with the game.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Card, read};

fn embedded(text: &str) -> Vec<Card> {
    read(text, 1, || &[]).expect("the game's own cards are tested")
}

static DECK: LazyLock<Vec<Card>> =
    LazyLock::new(|| embedded(include_str!("../../cards/deck.rules")));
static HANDICAPS: LazyLock<Vec<Card>> =
    LazyLock::new(|| embedded(include_str!("../../cards/handicaps.rules")));

impl Card {
    /// The game's own deck.
    pub fn shipped() -> &'static [Self] {
        &DECK
    }

    /// Whether it is the card of a [`Handicap`].
    pub fn is_handicap(&self) -> bool {
        HANDICAPS.contains(self)
    }
}

/// How much a stronger player is held back, from 0 for not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u8")]
pub struct Handicap(u8);

impl Handicap {
    /// The heaviest.
    pub const MAX: Self = Self(8);

    /// Its number.
    pub fn level(self) -> u8 {
        self.0
    }

    /// The card that a player with it holds.
    pub fn card(self) -> Option<Card> {
        Some(HANDICAPS[usize::from(self.0.checked_sub(1)?)].clone())
    }
}

/// A level beyond [`Handicap::MAX`] is that.
impl From<u8> for Handicap {
    fn from(level: u8) -> Self {
        Self(level.min(Self::MAX.0))
    }
}
