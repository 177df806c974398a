//! The examples of docs/playing/card-language.md do what it says.

use super::table::effect_of;
use crate::cards::Card;
use crate::cards::tests::manual::manual;
use crate::rules::Rules;

#[test]
fn every_example_reads_is_described_as_quoted_and_does_what_the_text_says() {
    let runs = [
        ("Bramble", "they hit 6, place", "they: received +3"),
        ("Savings", "clear 1 x9", ""),
        ("Savings", "clear 1 x10", "they: received +3"),
        (
            "Pickpocket",
            "third place 12, they place 5, wait 1, clear 4",
            "third: Hold(false) 5s",
        ),
        ("Ejector Seat", "place 19", ""),
        ("Ejector Seat", "buried", "I: height -6, saved"),
        ("Sudden Death", "wait 125", "I: received +2"),
    ];
    let (manual, mut cards) = (manual(), Vec::new());
    for example in manual.split("```rules\n").skip(1) {
        let (text, after) = example.split_once("```").unwrap();
        let rules = Rules::from_text(text).unwrap();
        let quoted = after
            .trim_start()
            .lines()
            .map_while(|line| line.strip_prefix("> "));
        let quoted = quoted.collect::<Vec<_>>().join(" ");
        assert!(
            quoted.is_empty() || quoted == rules.cards[0].description(),
            "{}",
            rules.cards[0].description()
        );
        cards.extend(rules.cards);
    }
    for (name, script, expected) in runs {
        let card = cards.iter().find(|card| card.is_called(name)).unwrap();
        assert_eq!(effect_of(card, script).0, expected, "{name}");
    }
    let is_tried = |card: &Card| runs.iter().any(|run| card.is_called(run.0));
    assert!(
        cards
            .iter()
            .all(|card| is_tried(card) || Card::shipped().contains(&card.as_house_rule(false)))
    );
}
