//! The settings file. One with a mistake is reported and left alone, never overwritten.

use counterstack_shared::{Cause, cause};
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::text::{self, TextError};
use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Value};

use super::{Settings, VERSION};
use crate::bad_setting::BadSetting;
use crate::input::{ButtonPlace, Control, Handling, KeySet, Millis, Moved, Unit};
use crate::paint::Gauges;
use crate::profile::skins;

pub(super) const TEMPLATE: &str = include_str!("../../../assets/settings.toml");

/// A key with its tables, and its value unless it is to be left out.
type Entry = (String, Option<Value>);

fn number(number: f64) -> Option<Value> {
    Some(if number.fract() == 0.0 {
        Value::from(number as i64)
    } else {
        Value::from(number)
    })
}

fn plain(value: impl Into<Value>) -> Option<Value> {
    Some(value.into())
}

/// A variant's name, as serde's `snake_case` reads it.
fn word(variant: impl Debug) -> Option<Value> {
    let name = format!("{variant:?}");
    let spaced = name
        .chars()
        .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
    plain(spaced.skip(1).collect::<String>().to_lowercase())
}

fn words(gauges: &Gauges) -> Option<Value> {
    Some(gauges.0.iter().filter_map(word).collect())
}

fn spots(moved: &Moved) -> Option<Value> {
    let entry = |(control, spot): (&Control, &ButtonPlace)| {
        (
            control.key(),
            Value::from_iter([spot.x, spot.y, spot.size].map(|it| it.round() as i64)),
        )
    };
    (!moved.is_empty()).then(|| Value::from_iter(moved.iter().map(entry)))
}

fn handling_entries(table: &str, handling: &Handling, unit: Unit) -> [Entry; 9] {
    let time = |time: Millis| match unit == Unit::Frames && time.stepped(Unit::Frames, 0) == time {
        true => plain(format!("{:.1}f", time.frames())),
        false => number(time.0),
    };
    [
        ("das_ms", time(handling.das_ms)),
        ("arr_ms", time(handling.arr_ms)),
        ("das_cut_ms", time(handling.das_cut_ms)),
        ("soft_drop_ms", time(handling.soft_drop_ms)),
        ("drop_guard_ms", time(handling.drop_guard_ms)),
        ("direction_change", word(handling.direction_change)),
        ("turn_at_spawn", word(handling.turn_at_spawn)),
        ("hold_at_spawn", word(handling.hold_at_spawn)),
        ("unit", word(handling.unit)),
    ]
    .map(|(key, value)| (format!("{table}.{key}"), value))
}

impl Settings {
    pub(crate) fn path(home: &Home) -> PathBuf {
        home.path("settings.toml")
    }

    /// Reads the file, first writing the defaults there if there is none.
    pub(crate) fn load(home: &Home) -> Result<Self, FileError> {
        let path = Self::path(home);
        let text = files::read_or_create(&path, || TEMPLATE.to_owned())?;
        let mut settings = Self::parse(&path, &text)?;
        // The rest holds without it, and the window tells why it is missing.
        _ = skins::load(home, &mut settings.look);
        Ok(settings)
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }

        // A newer file may have keys that this release would report as mistakes.
        if let Ok(Versioned {
            version: Some(version),
        }) = text::from_toml(text)
            && version > VERSION
        {
            let why = cause!(
                "it has version {0}, and this game knows up to {1}; update Counterstack",
                version,
                VERSION
            );
            return Err(FileError::contents(path, why));
        }
        let locate = |BadSetting { key, problem }| TextError::at_key(text, &key, problem);
        let checked = |settings: Self| settings.check().map(|()| settings).map_err(locate);
        text::from_toml(text)
            .and_then(checked)
            .map_err(|error| FileError::contents(path, error))
    }

    /// Everything that the game itself can change, with the two players' times in `units`.
    fn entries(&self, units: [Unit; 2]) -> Vec<Entry> {
        let Self {
            touch,
            look,
            sound,
            cpu,
            ..
        } = self;
        let simple = [
            ("name", plain(self.name.as_str())),
            ("language", self.language.as_deref().and_then(plain)),
            ("welcomed", plain(self.welcomed)),
            ("touch.gestures", plain(touch.gestures)),
            ("touch.drop_guard_ms", number(touch.drop_guard_ms.into())),
            ("touch.swipe", number(touch.swipe.into())),
            ("touch.portrait", spots(&touch.portrait)),
            ("touch.landscape", spots(&touch.landscape)),
            ("look.theme", word(look.theme)),
            ("look.scenery", plain(look.scenery)),
            ("look.skin", plain(look.skin.name())),
            ("look.board_size", number(look.board_size.into())),
            ("look.ghost", number(look.ghost.into())),
            ("look.grid", number(look.grid.into())),
            ("look.shake", number(look.shake.into())),
            ("look.figures", words(&look.figures)),
            ("look.solo_figures", words(&look.solo_figures)),
            ("look.palette", word(look.palette)),
            ("look.patterns", plain(look.patterns)),
            ("look.reduced_motion", plain(look.reduced_motion)),
            ("look.full_screen", plain(look.full_screen)),
            ("sound.volume", number(sound.volume.into())),
            ("sound.moves", number(sound.moves.into())),
            ("sound.opponents", number(sound.opponents.into())),
            ("sound.music", number(sound.music.into())),
            ("sound.menu_music", plain(sound.menu_music.as_str())),
            ("sound.match_music", plain(sound.match_music.as_str())),
            ("sound.pack", plain(sound.pack.as_str())),
            ("guest.name", plain(self.guest.name.as_str())),
            ("cpu.opponent", cpu.opponent.as_deref().and_then(plain)),
            ("cpu.pace", cpu.pace.and_then(number)),
            ("cpu.rules", plain(cpu.rules.as_str())),
            ("cpu.first_to", number(cpu.first_to.into())),
            ("online.server", plain(self.online.server.as_str())),
            ("import.me", plain(self.import.me.as_str())),
            ("import.asked", plain(self.import.asked)),
            ("import.watch", plain(self.import.watch.as_str())),
            (
                "online.last_invite",
                plain(self.online.last_invite.as_str()),
            ),
        ];
        let keys = KeySet::ALL.into_iter().flat_map(|set| {
            Control::ALL.map(|control| {
                let names = self
                    .keys
                    .chosen(set, control)
                    .map(|keys| keys.iter().map(|key| key.name()).collect());
                (format!("{}.{}", set.table(), control.key()), names)
            })
        });
        (simple
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value)))
        .chain(handling_entries("handling", &self.handling, units[0]))
        .chain(handling_entries(
            "guest.handling",
            &self.guest.handling,
            units[1],
        ))
        .chain(keys)
        .collect()
    }

    /// Writes what differs from `before` into the file as it now is, so that comments, and edits
    /// made while the game runs, are kept.
    pub(crate) fn save(&self, before: &Self, home: &Home) -> Result<(), FileError> {
        let path = Self::path(home);
        let text = files::read_or_create(&path, || TEMPLATE.to_owned())?;
        Self::parse(&path, &text)?;
        let mut document: DocumentMut = text::tidy_toml(&text)
            .parse()
            .map_err(|error| FileError::contents(&path, Cause::worded(error)))?;
        let written = |value: &Option<Value>| value.as_ref().map(Value::to_string);
        let units = [self.handling.unit, self.guest.handling.unit];
        for ((key, value), (_, old)) in self.entries(units).into_iter().zip(before.entries(units)) {
            if written(&value) != written(&old) {
                put(document.as_item_mut(), &key, value);
            }
        }
        // A key that was bound here may meanwhile have been given to another control by hand.
        let text = document.to_string();
        Self::parse(&path, &text)?;
        files::write(&path, text.as_bytes())
    }
}

fn put(table: &mut Item, key: &str, value: Option<Value>) {
    if let Some((outer, rest)) = key.split_once('.') {
        let new = if table.is_table() {
            toml_edit::table()
        } else {
            toml_edit::value(toml_edit::InlineTable::new())
        };
        return put(table[outer].or_insert(new), rest, value);
    }
    let comment = table
        .get(key)
        .and_then(Item::as_value)
        .map(|old| old.decor().clone());
    table[key] = value.map_or(Item::None, |mut value| {
        *value.decor_mut() = comment.unwrap_or_default();
        Item::Value(value)
    });
}
