//! Who holds which cards, and which are offered to a loser.

use serde::{Deserialize, Serialize};

use super::Rules;
use super::random::{Purpose, Stream};
use crate::Name;
use crate::cards::Card;

/// The `[draft]` table of a rule file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DraftRules {
    /// How many cards a loser chooses from.
    pub(crate) offer: u32,
    /// Whether the game's own cards are dealt as well as the file's.
    pub shipped: bool,
    /// The names of any of the game's own that are not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<Name>,
}

impl Default for DraftRules {
    fn default() -> Self {
        Self {
            offer: 3,
            shipped: true,
            without: Vec::new(),
        }
    }
}

impl DraftRules {
    /// The most cards that one player drafts in a set.
    pub(crate) const MAX_DRAFTED: usize = 12;
    /// The round wins that take a set with a draft, unless a room's host chooses otherwise.
    pub const USUAL_FIRST_TO: u8 = 3;
}

impl Rules {
    /// The most cards that rules may give to everyone.
    pub(crate) const MAX_COMMON_CARDS: usize = 10;

    /// The cards that every player holds.
    pub fn common_cards(&self) -> impl Iterator<Item = &Card> {
        self.cards
            .iter()
            .filter(|card| card.is_house_rule() || self.draft.is_none())
    }

    /// The cards that can be drafted. One in the file replaces the game's own of that name.
    pub fn deck(&self) -> impl Iterator<Item = &Card> {
        let own = self
            .cards
            .iter()
            .filter(|card| !card.is_house_rule() && self.draft.is_some());
        let with_shipped = self.draft.as_ref().is_some_and(|draft| draft.shipped);
        let is_replaced = |card: &Card| {
            self.cards
                .iter()
                .any(|own| own.is_called(card.name().as_str()))
        };
        let shipped = if with_shipped { Card::shipped() } else { &[] };
        let banned = self.draft.as_ref().map_or(&[][..], |draft| &draft.without);
        let is_banned = move |card: &Card| banned.iter().any(|name| card.is_called(name.as_str()));
        own.chain(
            shipped
                .iter()
                .filter(move |card| !is_replaced(card) && !is_banned(card)),
        )
    }

    /// The choice for the player with `key`, who has `drafted` these cards so far and has lost the
    /// round with `seed`. It is empty if there is no draft, or nothing more for them.
    pub fn offer(&self, seed: u64, key: u64, drafted: &[Card]) -> Vec<Card> {
        let offered = match &self.draft {
            Some(draft) if drafted.len() < DraftRules::MAX_DRAFTED => draft.offer as usize,
            _ => 0,
        };
        let mut deck: Vec<&Card> = self.deck().filter(|card| !drafted.contains(card)).collect();
        let mut stream = Stream::new(seed, Purpose::Offers, key);
        let mut offer = Vec::new();
        for _ in 0..offered.min(deck.len()) {
            let drawn = stream.below(deck.len() as u32) as usize;
            offer.push(deck.swap_remove(drawn).clone());
        }
        offer
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::rules::Preset;

    #[test]
    fn an_offer_is_three_new_cards_until_the_hand_is_full_and_any_card_can_come() {
        let rules = Preset::Party.rules();
        let mut seen = BTreeSet::new();
        for seed in 0..60 {
            let mut drafted = Vec::new();
            while let [a, b, c] = &rules.offer(seed * 20 + drafted.len() as u64, 1, &drafted)[..] {
                assert!(a != b && b != c && a != c);
                assert!([a, b, c].iter().all(|card| !drafted.contains(card)));
                seen.insert(a.name().clone());
                drafted.push(a.clone());
            }
            assert_eq!(drafted.len(), DraftRules::MAX_DRAFTED);
        }
        assert_eq!(seen.len(), Card::shipped().len());
        assert_eq!(Preset::Standard.rules().offer(1, 1, &[]), []);
    }

    #[test]
    fn a_file_with_a_hundred_cards_of_its_own_is_dealt_with_all_of_ours() {
        let own = String::from_iter((0..100).map(|it| format!("card {it}\nwhen I hold\nwin\n")));
        let rules = Rules::from_text(&format!("based_on = 'party'\n{own}")).unwrap();
        assert_eq!(rules.deck().count(), 100 + Card::shipped().len());
    }

    #[test]
    fn a_files_cards_are_everyones_unless_there_is_a_draft() {
        let cards = "card \"Thorns\"\nevery second\nwin\nrule \"Umbrella\"";
        let names = |cards: Vec<&Card>| {
            cards
                .iter()
                .map(|it| it.name().to_string())
                .collect::<String>()
        };
        let plain = Rules::from_text(cards).unwrap();
        assert_eq!(names(plain.common_cards().collect()), "ThornsUmbrella");
        let own = Rules::from_text(&format!("draft = {{ shipped = false }}\n{cards}")).unwrap();
        assert_eq!(names(own.common_cards().collect()), "Umbrella");
        assert_eq!(own.offer(1, 1, &[]), own.cards[..1]);
        let mixed = Rules::from_text(&format!("based_on = 'party'\n{cards}")).unwrap();
        assert_eq!(mixed.deck().count(), Card::shipped().len() - 1);
        let lower =
            Rules::from_text(&format!("based_on = 'party'\n{}", cards.to_lowercase())).unwrap();
        assert_eq!(lower.deck().count(), mixed.deck().count());
    }
}
