//! Every word that the screens show comes from a message file, by key.

mod causes;
#[cfg(test)]
mod tests;
mod worded;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

use counterstack_bot::Opponent;
use counterstack_bot::book::Opener;
use counterstack_shared::cards::{Card, Phrases};
use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::{Explain, text};
use serde::Deserialize;

type Table = BTreeMap<String, String>;

/// Keys that translations made for release 0.1 have, with what they are now called.
const RENAMED: [(&str, &str); 4] = [
    ("draft_once", "draft_firings_one"),
    ("editor_each_piece", "editor_pieces_one"),
    ("hud_line", "hud_lines_one"),
    ("reason_hole", "reason_holes_one"),
];

/// One message file. What it lacks is shown in English.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    /// Its file's name, as in `ja` or `pt-BR`.
    #[serde(skip)]
    pub(crate) code: String,
    /// What its speakers call it.
    pub(crate) name: String,
    messages: Table,
    /// What card descriptions are made of.
    phrases: Phrases,
    /// These four are by their English, which the other crates supply.
    cards: Table,
    opponents: Table,
    openers: Table,
    causes: Table,
    /// The same for what libraries and the system word.
    library_causes: Table,
}

static SHIPPED: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let files: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));
    let read = |&(code, file): &(&str, &str)| Language {
        code: code.to_owned(),
        ..text::from_toml(file).expect("the message files are tested")
    };
    files.iter().map(read).collect()
});

static ENGLISH: LazyLock<&Language> = LazyLock::new(|| {
    SHIPPED
        .iter()
        .find(|it| it.code == "en")
        .expect("English is shipped")
});

thread_local! {
    static SPOKEN: Cell<&'static Language> = Cell::new(&ENGLISH);
    static ON_OFFER: RefCell<Vec<&'static Language>> = RefCell::new(SHIPPED.iter().collect());
}

/// Reads the files in the player's `messages` folder, where a translator can try one without
/// building the game. Returns the mistakes of those that could not be read.
pub(crate) fn add_own_languages(home: &Home) -> Vec<FileError> {
    let paths = files::list(&home.path("messages")).unwrap_or_default();
    let add = |path: &std::path::Path| {
        let (mut read, code): (Language, _) = (
            files::read_toml(path)?,
            path.file_stem().unwrap_or_default().to_string_lossy(),
        );
        for (old, new) in RENAMED {
            let text = read.messages.remove(old);
            read.messages
                .extend(text.map(|text| (new.to_owned(), text)));
        }
        let name = text::plain(
            if read.name.is_empty() {
                &code
            } else {
                &read.name
            },
            40,
        );
        ON_OFFER.with_borrow_mut(|languages| {
            languages.retain(|other| !other.code.eq_ignore_ascii_case(&code));
            languages.push(Box::leak(Box::new(Language {
                code: code.into_owned(),
                name,
                ..read
            })));
        });
        Ok(())
    };
    let is_messages = |path: &&std::path::PathBuf| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
    };
    paths
        .iter()
        .filter(is_messages)
        .filter_map(|path| add(path).err())
        .collect()
}

pub(crate) fn languages() -> Vec<&'static Language> {
    ON_OFFER.with_borrow(Vec::clone)
}

/// With no `code`, or one that is not on offer, the game follows the system.
pub(crate) fn speak(code: Option<&str>) {
    SPOKEN.set(best_for(
        code.map(str::to_owned)
            .into_iter()
            .chain(crate::platform::locales()),
    ));
}

/// Each thread has its own language, and starts with English.
pub(crate) fn spoken() -> &'static Language {
    SPOKEN.get()
}

pub(crate) fn speak_in(language: &'static Language) {
    SPOKEN.set(language);
}

fn best_for(locales: impl IntoIterator<Item = String>) -> &'static Language {
    let find = |code: &str| {
        languages()
            .into_iter()
            .find(|it| it.code.replace('_', "-").eq_ignore_ascii_case(code))
    };
    let nearest = |locale: String| {
        find(&locale.replace('_', "-")).or_else(|| find(locale.split(['-', '_', '.']).next()?))
    };
    locales.into_iter().find_map(nearest).unwrap_or(&ENGLISH)
}

pub(crate) fn tr(key: &'static str) -> &'static str {
    SPOKEN
        .get()
        .messages
        .get(key)
        .or_else(|| ENGLISH.messages.get(key))
        .map_or(key, String::as_str)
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
    let template = [SPOKEN.get(), *ENGLISH].into_iter().find_map(|language| {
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
    let mut text = phrase.to_owned();
    // A path keeps its case.
    if text
        .split([' ', ','])
        .next()
        .is_some_and(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase()))
    {
        text[..1].make_ascii_uppercase();
    }
    text
}
