//! Every word that the screens show comes from a message file, by key.

mod causes;
mod locale;
mod offers;
mod script;
#[cfg(test)]
mod tests;
mod worded;

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::sync::{LazyLock, OnceLock};

use counterstack_bot::Opponent;
use counterstack_bot::book::Opener;
use counterstack_shared::cards::{Card, Phrases};
use counterstack_shared::{Explain, text};
use foldhash::fast::FixedState;
pub(crate) use offers::{
    Offer, add_own_languages, is_a_languages_name, is_awaited, keep_up, language_for, languages,
    speak,
};
pub(crate) use script::Script;
use serde::Deserialize;

type Table = BTreeMap<String, String>;

/// One message file. What it lacks is shown in English.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    /// There is none for Latin letters.
    #[serde(skip)]
    pub(crate) script: Option<Script>,
    /// What its speakers call it.
    pub(crate) name: String,
    messages: Table,
    /// Those over the English, for the lookups that every frame makes.
    #[serde(skip)]
    index: OnceLock<HashMap<&'static str, &'static str, FixedState>>,
    /// What card descriptions are made of.
    phrases: Phrases,
    /// By a card's English name, where its generated description is hard to take in.
    plain_cards: Table,
    /// These four are by their English, which the other crates supply.
    cards: Table,
    opponents: Table,
    openers: Table,
    causes: Table,
    /// The same for what libraries and the system word.
    library_causes: Table,
}

static ENGLISH: LazyLock<Language> = LazyLock::new(|| {
    text::from_toml(include_str!("../../assets/messages/en.toml")).expect("the file is tested")
});

thread_local! {
    static SPOKEN: Cell<&'static Language> = Cell::new(&ENGLISH);
}

/// Each thread has its own language, and starts with English.
pub(crate) fn spoken() -> &'static Language {
    SPOKEN.get()
}

pub(crate) fn speak_in(language: &'static Language) {
    SPOKEN.set(language);
}

pub(crate) fn tr(key: &'static str) -> &'static str {
    let language = SPOKEN.get();
    let texts = language.index.get_or_init(|| {
        let both = ENGLISH.messages.iter().chain(&language.messages);
        both.map(|(key, text)| (key.as_str(), text.as_str()))
            .collect()
    });
    texts.get(key).copied().unwrap_or(key)
}

/// A message with its `{placeholders}` filled in. Braces in a value stay as they are.
/// Where the first value is 1, a language's `KEY_one` is used if it has one.
pub(crate) fn tr_with(key: &'static str, values: &[(&str, &dyn Display)]) -> String {
    let values = Vec::from_iter(
        values
            .iter()
            .map(|(name, value)| (*name, value.to_string())),
    );
    let singular = values
        .first()
        .filter(|value| value.1 == "1")
        .map(|_| format!("{key}_one"));
    let template = [SPOKEN.get(), &*ENGLISH].into_iter().find_map(|language| {
        singular
            .as_ref()
            .and_then(|key| language.messages.get(key))
            .or(language.messages.get(key))
    });
    text::fill(template.map_or(key, String::as_str), &values)
}

/// The game's own rules have a name in each language.
pub(crate) fn rules_name(name: &counterstack_shared::Name) -> &str {
    match name.as_str() {
        "standard" => tr("name_standard"),
        "guideline" => tr("name_guideline"),
        "league" => tr("name_league"),
        "party" => tr("name_party"),
        "sprint" => tr("trial_sprint"),
        "score attack" => tr("trial_score_attack"),
        "marathon" => tr("trial_marathon"),
        "dig race" => tr("trial_dig_race"),
        own => own,
    }
}

/// A player's own card keeps the name that they gave it.
pub(crate) fn card_name(card: &Card) -> &str {
    card_called(card.name().as_str())
}

pub(crate) fn card_called(name: &str) -> &str {
    SPOKEN.get().cards.get(name).map_or(name, String::as_str)
}

pub(crate) fn describe(card: &Card) -> String {
    card.description_in(&SPOKEN.get().phrases)
}

/// What a card does, at a glance. A player's own card, or an older one of the same name, is described in full.
pub(crate) fn in_brief(card: &Card) -> String {
    let plain = SPOKEN.get().plain_cards.get(card.name().as_str());
    let plain = plain.filter(|_| Card::shipped().contains(card));
    plain.cloned().unwrap_or_else(|| describe(card))
}

pub(crate) fn about_opener(opener: &Opener) -> &str {
    SPOKEN
        .get()
        .openers
        .get(&opener.about)
        .unwrap_or(&opener.about)
}

pub(crate) fn about(opponent: &Opponent) -> &str {
    SPOKEN
        .get()
        .opponents
        .get(opponent.about())
        .map_or(opponent.about(), String::as_str)
}

/// An error in the language that is spoken.
pub(crate) fn explain(error: &dyn Explain) -> String {
    causes::word(&error.explain(), SPOKEN.get())
}

/// A length of time as minutes and seconds.
pub(crate) fn clock(ticks: counterstack_shared::Tick) -> String {
    let seconds = ticks / counterstack_shared::TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A length of time to the hundredth of a second.
pub(crate) fn stopwatch(ticks: counterstack_shared::Tick) -> String {
    let second = counterstack_shared::TICKS_PER_SECOND;
    format!("{}.{:02}", clock(ticks), ticks % second * 100 / second)
}

/// A phrase as a sentence on a screen.
pub(crate) fn sentence(phrase: &str) -> String {
    let words = phrase.trim_start_matches(['¿', '¡']);
    let first_word = words.split([' ', ',']).next().unwrap_or_default();
    let mut letters = first_word.trim_end_matches(['?', '!']).chars();
    // A path keeps its case.
    match letters.next().filter(|c| c.is_lowercase()) {
        Some(first) if letters.all(char::is_lowercase) => {
            phrase.replacen(first, &first.to_uppercase().to_string(), 1)
        }
        _ => phrase.to_owned(),
    }
}

/// A sentence as it is written in brackets within another.
pub(crate) fn in_brackets(sentence: &str) -> String {
    let words = sentence.trim_end_matches(['.', '。']);
    let mut letters = words.chars();
    match (letters.next(), letters.next()) {
        // T-spin and B2B keep their capitals, as does a piece's letter among other writing.
        (Some(first), Some(second))
            if spoken().script.is_none() && (second.is_lowercase() || second == ' ') =>
        {
            words.replacen(first, &first.to_lowercase().to_string(), 1)
        }
        _ => words.to_owned(),
    }
}
