//! The languages that there are, and which one is spoken. A page has to fetch all but English.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::text;

use super::locale::{self, Locale};
use super::{ENGLISH, Language, SPOKEN, Script};
use crate::platform::{self, Asset, asset};

/// The code, the name and the file of each.
const TRANSLATIONS: &[(&str, &str, Asset)] = include!(concat!(env!("OUT_DIR"), "/translations.rs"));

/// The codes of the translations that a native speaker has been through. The rest are a model's alone.
const PROOFREAD: [&str; 0] = [];

/// Keys that translations made for release 0.1 have, with what they are now called.
const RENAMED: [(&str, &str); 3] = [
    ("draft_once", "draft_firings_one"),
    ("editor_each_piece", "editor_pieces_one"),
    ("reason_hole", "reason_holes_one"),
];

/// A language that can be chosen.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    /// Its file's name, as in `ja` or `pt-BR`.
    pub(crate) code: &'static str,
    /// What its speakers call it.
    pub(crate) name: &'static str,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Read(&'static Language),
    /// By its place in [`TRANSLATIONS`].
    Shipped(usize),
}

impl Offer {
    fn of(language: &'static Language, code: &'static str) -> Self {
        Self {
            code,
            name: &language.name,
            source: Source::Read(language),
        }
    }

    pub(crate) fn is_by_a_model(self) -> bool {
        matches!(self.source, Source::Shipped(_)) && !PROOFREAD.contains(&self.code)
    }

    /// A page has none until both its words and their font have arrived.
    pub(super) fn language(self) -> Option<&'static Language> {
        static READ: [OnceLock<Option<Language>>; TRANSLATIONS.len()] =
            [const { OnceLock::new() }; _];
        let place = match self.source {
            Source::Read(language) => return Some(language),
            Source::Shipped(place) => place,
        };
        let script = Script::of(self.code);
        let has_font = script.is_none_or(|it| it.small_font().bytes().is_some());
        let file = TRANSLATIONS[place].2.bytes().filter(|_| has_font)?;
        // Some hosts answer with a page of their own where a file is missing.
        let read = || {
            let read = text::from_toml(str::from_utf8(file).ok()?).ok()?;
            Some(Language { script, ..read })
        };
        READ[place].get_or_init(read).as_ref()
    }
}

/// English first.
pub(super) static SHIPPED: LazyLock<Vec<Offer>> = LazyLock::new(|| {
    let translations = TRANSLATIONS.iter().enumerate();
    let translations = translations.map(|(place, &(code, name, _))| Offer {
        code,
        name,
        source: Source::Shipped(place),
    });
    Vec::from_iter([Offer::of(&ENGLISH, "en")].into_iter().chain(translations))
});

thread_local! {
    static ON_OFFER: RefCell<Vec<Offer>> = RefCell::new(SHIPPED.clone());
    static AWAITED: Cell<Option<Offer>> = const { Cell::new(None) };
}

/// Reads the files in the player's `messages` folder, where a translator can try one without
/// building the game. Returns the mistakes of those that could not be read.
pub(crate) fn add_own_languages(home: &Home) -> Vec<FileError> {
    let paths = files::list(&home.path("messages")).unwrap_or_default();
    let is_messages = |path: &&PathBuf| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
    };
    paths
        .iter()
        .filter(is_messages)
        .filter_map(|path| add(path).err())
        .collect()
}

fn add(path: &Path) -> Result<(), FileError> {
    let mut read: Language = files::read_toml(path)?;
    let code = path.file_stem().unwrap_or_default().to_string_lossy();
    for (old, new) in RENAMED {
        let text = read.messages.remove(old);
        read.messages
            .extend(text.map(|text| (new.to_owned(), text)));
    }
    let name = if read.name.is_empty() {
        &*code
    } else {
        &read.name
    };
    read.name = text::plain(name, 40);
    read.script = Script::of(&code);
    let offer = Offer::of(Box::leak(Box::new(read)), code.into_owned().leak());
    ON_OFFER.with_borrow_mut(|offers| {
        offers.retain(|other| Locale::new(other.code) != Locale::new(offer.code));
        offers.push(offer);
    });
    Ok(())
}

pub(crate) fn languages() -> Vec<Offer> {
    ON_OFFER.with_borrow(Vec::clone)
}

/// Whether it is what a translation that comes with the game is called.
pub(crate) fn is_a_languages_name(text: &str) -> bool {
    TRANSLATIONS.iter().any(|it| it.1 == text)
}

/// With no `code`, or one that is not on offer, this follows the system.
pub(crate) fn language_for(code: Option<&str>) -> Offer {
    let system = platform::locales();
    best_for(code.into_iter().chain(system.iter().map(String::as_str)))
}

pub(super) fn best_for<'a>(locales: impl IntoIterator<Item = &'a str>) -> Offer {
    let offers = languages();
    let codes = Vec::from_iter(offers.iter().map(|it| Locale::new(it.code)));
    let locales = Vec::from_iter(locales.into_iter().map(Locale::new));
    locale::best(&locales, &codes).map_or(SHIPPED[0], |place| offers[place])
}

/// A page goes on in the language that it was speaking until this one has arrived.
pub(crate) fn speak(code: Option<&str>) {
    AWAITED.set(Some(language_for(code)));
    keep_up();
}

/// Call it before each frame. It changes to the language that was asked for, once that is here.
pub(crate) fn keep_up() {
    if let Some(offer) = AWAITED.get()
        && let Some(language) = offer.language()
    {
        SPOKEN.set(language);
        AWAITED.set(None);
        platform::note_language(offer.code);
    }
}

pub(crate) fn is_awaited() -> bool {
    AWAITED.get().is_some()
}
