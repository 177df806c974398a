//! Cards made at random from the language's own tables.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::cards::words::{self, Table};
use crate::cards::{Card, Phrases};

struct Writer<'a, R>(&'a mut R);

impl<R: Rng> Writer<'_, R> {
    fn any<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices.choose(self.0).unwrap()
    }

    fn from<T>(&mut self, table: Table<T>) -> String {
        let pattern = table.choose(self.0).unwrap().0;
        self.spell(pattern)
    }

    fn spell(&mut self, pattern: &str) -> String {
        let word = |part: &str| match part {
            "#" => self.value(2),
            "@" => self.from(words::PIECES),
            _ if part.ends_with('?') && self.0.random() => String::new(),
            _ => self
                .any(&part.trim_end_matches('?').split('|').collect::<Vec<_>>())
                .to_owned(),
        };
        pattern.split(' ').map(word).collect::<Vec<_>>().join(" ")
    }

    fn value(&mut self, depth: u32) -> String {
        match self.0.random_range(0..if depth == 0 { 7 } else { 10 }) {
            0..4 => self
                .any(&["0", "1", "1", "2", "3", "5", "60", "150", "1000000", "-2"])
                .to_owned(),
            4 => self.from(words::VALUES),
            5 | 6 => format!("{} {}", self.from(words::OWNERS), self.from(words::STATS)),
            7 => format!("random {} to {}", self.value(0), self.value(0)),
            _ => {
                let operator = self.any(&["+", "-", "*", "/", "mod", "at most", "at least"]);
                format!(
                    "({} {operator} {})",
                    self.value(depth - 1),
                    self.value(depth - 1)
                )
            }
        }
    }

    fn test(&mut self) -> String {
        match self.0.random_range(0..6) {
            0 => self.spell("chance # %"),
            1 => self.spell("my|their held|next piece is not? @ or @"),
            _ => format!(
                "{} {} {}",
                self.value(1),
                self.from(words::COMPARISONS),
                self.value(1)
            ),
        }
    }

    fn line(&mut self) -> String {
        match self.0.random_range(0..12) {
            0 => format!("if {}", self.test()),
            1 => format!(
                "if {} {} {}",
                self.test(),
                self.any(&["and", "or"]),
                self.test()
            ),
            2 => "otherwise".to_owned(),
            3..5 => format!("to {}", self.from(words::TARGETS)),
            5 => {
                let pattern = self.any(&[
                    words::COUNT,
                    words::SET_COUNTER,
                    words::RESET_COUNTER,
                    "rest for 1|2 seconds",
                    "rest for # seconds",
                    "rest for the round",
                ]);
                self.spell(pattern)
            }
            _ => {
                let span = self.any(&["", "", "for # seconds", "for the round"]);
                format!("{} {}", self.from(words::VERBS), self.spell(span))
            }
        }
    }

    fn trigger(&mut self) -> String {
        match self.0.random_range(0..6) {
            0 | 1 => self.spell("every 1|2|3 seconds|pieces"),
            _ => format!("when {}", self.from(words::TRIGGERS)),
        }
    }
}

/// Lines are drawn until they make sense. Few cards end a match, so that it has time to be lively.
pub(crate) fn text(random: &mut impl Rng) -> String {
    let mut writer = Writer(random);
    let mut text = "card Random\n".to_owned();
    for _ in 0..writer.0.random_range(1..=4) {
        let mut effect = writer.trigger() + "\n";
        let wanted = writer.0.random_range(2..7);
        let reads = |effect: &str| Card::read_all(&format!("{text}{effect}")).is_ok();
        for _ in 0..100 {
            let line = writer.line();
            let ends = line.starts_with("win") || line.starts_with("lose");
            if (!ends || writer.0.random_ratio(1, 10)) && reads(&format!("{effect}{line}\nwin")) {
                effect += &format!("{line}\n");
            }
            if effect.lines().count() >= wanted && reads(&effect) {
                text += &effect;
                break;
            }
        }
    }
    text
}

pub(crate) fn card(random: &mut impl Rng) -> Card {
    std::iter::repeat_with(|| Card::read_all(&text(random)))
        .flatten()
        .flatten()
        .next()
        .unwrap()
}

#[test]
fn any_card_is_described_in_full_and_between_them_they_use_every_phrase() {
    use rand::SeedableRng;
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mark = |(key, phrase): (&String, &String)| (key.clone(), format!("<{key}>{phrase}"));
    let marked: Phrases = Card::phrases().iter().map(mark).collect();
    let rare = "card Rare\nevery piece or every 2 pieces or I hold\nif piece is T and counter mod 2 = 0\nscore 1\notherwise\nto the lowest stack\nwin\nlose\n\
                when my shield breaks\nscore lines\nwhen an opponent spins\nsend 1 to that opponent";
    let cards = (0..1500)
        .map(|_| card(&mut random))
        .chain(Card::read_all(rare).unwrap());
    let all: String = cards.map(|card| card.description_in(&marked)).collect();
    assert!(!all.contains(['{', '}']));
    let unused: Vec<_> = marked
        .keys()
        .filter(|key| !all.contains(&format!("<{key}>")))
        .collect();
    assert!(unused.is_empty(), "{unused:?}");
}
