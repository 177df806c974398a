//! The settings file. A file with a mistake is reported and left alone, never overwritten.

use std::net::{Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use counterstack_bot::Opponent;
use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::net::DEFAULT_PORT;
use counterstack_shared::rules::Preset;
use counterstack_shared::{Name, text};
use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Value};

use crate::input::{Bindings, Control, Handling, Moved, Spot, TouchSettings};

const VERSION: u32 = 1;
const TEMPLATE: &str = include_str!("../assets/settings.toml");

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    version: u32,
    pub(crate) name: Name,
    pub(crate) handling: Handling,
    pub(crate) keys: Bindings,
    pub(crate) touch: TouchSettings,
    pub(crate) cpu: CpuSettings,
    pub(crate) online: OnlineSettings,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CpuSettings {
    opponent: Option<String>,
    /// Pieces a second, if not the opponent's own.
    pace: Option<f64>,
    /// The name of a preset, or of the rules in one of the player's files.
    pub(crate) rules: String,
}

impl Default for CpuSettings {
    fn default() -> Self {
        Self { opponent: None, pace: None, rules: Preset::default().name().to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OnlineSettings {
    pub(crate) listen: SocketAddr,
    pub(crate) last_invite: String,
}

impl Default for OnlineSettings {
    fn default() -> Self {
        Self { listen: (Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into(), last_invite: String::new() }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: Name::new(""),
            handling: Handling::default(),
            keys: Bindings::default(),
            touch: TouchSettings::default(),
            cpu: CpuSettings::default(),
            online: OnlineSettings::default(),
        }
    }
}

impl CpuSettings {
    /// The last opponent played, if it is still among `roster`, at the pace that it was played at.
    pub(crate) fn opponent(&self, roster: &[Opponent]) -> Option<Opponent> {
        let name = self.opponent.as_deref()?;
        let listed = || roster.iter().find(|opponent| opponent.is_called(name)).cloned();
        let opponent = name.parse().ok().or_else(listed)?;
        let pace = self.pace.unwrap_or(opponent.pieces_per_second());
        opponent.at_pace(pace).ok()
    }

    /// `pace` is `None` for its own.
    pub(crate) fn set_opponent(&mut self, name: &str, pace: Option<f64>) {
        (self.opponent, self.pace) = (Some(name.to_owned()), pace);
    }

    fn check(&self) -> Result<(), String> {
        self.pace.map_or(Ok(()), |pace| text::within("cpu.pace", pace, Opponent::PACES))
    }
}

impl Settings {
    pub(crate) fn path(home: &Home) -> PathBuf {
        home.path("settings.toml")
    }

    /// Reads the file, first writing the defaults there if there is none.
    pub(crate) fn load(home: &Home) -> Result<Self, FileError> {
        let path = Self::path(home);
        Self::parse(&path, &files::read_or_create(&path, || TEMPLATE.to_owned())?)
    }

    fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let complain = |problem: &dyn ToString| FileError::contents(path, problem.to_string());
        // A newer file may have keys that this release would report as mistakes.
        if let Ok(Versioned { version: Some(version) }) = text::from_toml(text)
            && version > VERSION
        {
            return Err(complain(&format!(
                "it has version {version}, and this game knows up to {VERSION}; update Counterstack"
            )));
        }
        let settings: Self = text::from_toml(text).map_err(|error| complain(&error))?;
        settings
            .handling
            .check()
            .and_then(|()| settings.keys.check())
            .and_then(|()| settings.touch.check())
            .and_then(|()| settings.cpu.check())
            .map_err(|why| complain(&why))?;

        Ok(settings)
    }

    /// Everything that the game itself can change, as table, key and value.
    fn values(&self) -> [(Option<&'static str>, &'static str, Option<Value>); 13] {
        let number = |number: f64| {
            if number.fract() == 0.0 { Value::from(number as i64) } else { Value::from(number) }
        };
        let spots = |moved: &Moved| {
            let entry = |(control, spot): (&Control, &Spot)| {
                (
                    control.key(),
                    Value::from_iter([spot.x, spot.y, spot.size].map(|it| it.round() as i64)),
                )
            };
            (!moved.is_empty()).then(|| Value::from_iter(moved.iter().map(entry)))
        };
        [
            (Some("touch"), "gestures", Some(self.touch.gestures.into())),
            (Some("touch"), "drop_guard_ms", Some(i64::from(self.touch.drop_guard_ms).into())),
            (Some("touch"), "swipe", Some(i64::from(self.touch.swipe).into())),
            (Some("touch"), "portrait", spots(&self.touch.portrait)),
            (Some("touch"), "landscape", spots(&self.touch.landscape)),
            (None, "name", Some(self.name.as_str().into())),
            (Some("handling"), "das_ms", Some(number(self.handling.das_ms))),
            (Some("handling"), "arr_ms", Some(number(self.handling.arr_ms))),
            (Some("handling"), "soft_drop_ms", Some(number(self.handling.soft_drop_ms))),
            (Some("cpu"), "opponent", self.cpu.opponent.as_deref().map(Value::from)),
            (Some("cpu"), "pace", self.cpu.pace.map(number)),
            (Some("cpu"), "rules", Some(self.cpu.rules.as_str().into())),
            (Some("online"), "last_invite", Some(self.online.last_invite.as_str().into())),
        ]
    }

    /// Writes what differs from `before` into the file as it now is, so that comments, and edits
    /// made while the game runs, are kept.
    pub(crate) fn save(&self, before: &Self, home: &Home) -> Result<(), FileError> {
        let path = Self::path(home);
        let text = files::read_or_create(&path, || TEMPLATE.to_owned())?;
        Self::parse(&path, &text)?;
        let mut document: DocumentMut =
            text::tidy_toml(&text).parse().map_err(|error| FileError::contents(&path, error))?;
        let written = |value: &Option<Value>| value.as_ref().map(Value::to_string);
        for ((table, key, value), (.., old)) in self.values().into_iter().zip(before.values()) {
            if written(&value) == written(&old) {
                continue;
            }
            let table = match table {
                Some(table) => document.entry(table).or_insert_with(toml_edit::table),
                None => document.as_item_mut(),
            };
            let comment = table.get(key).and_then(Item::as_value).map(|old| old.decor().clone());
            table[key] = value.map_or(Item::None, |mut value| {
                *value.decor_mut() = comment.unwrap_or_default();
                Item::Value(value)
            });
        }
        files::write(&path, document.to_string().as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use macroquad::input::KeyCode;

    use super::*;

    fn parse(text: &str) -> Result<Settings, String> {
        Settings::parse(Path::new("settings.toml"), text).map_err(|error| error.to_string())
    }

    #[test]
    fn the_template_says_what_an_empty_file_means() {
        let (template, empty) = (parse(TEMPLATE).unwrap(), parse("").unwrap());
        let meaning = |settings: &Settings| {
            let keys = Control::ALL.map(|control| settings.keys.names(control));
            (
                settings.name.clone(),
                settings.handling,
                keys,
                settings.cpu.opponent(&[]),
                settings.cpu.rules.clone(),
                settings.online.clone(),
            )
        };
        assert_eq!(meaning(&template), meaning(&empty));
    }

    #[test]
    fn keys_are_named_loosely_and_take_over_from_defaults() {
        let keys =
            parse("[keys]\nleft = 'a'\nhold = ['left shift', 'Numpad 0', 'ArrowUp']").unwrap().keys;
        assert_eq!(keys.control(KeyCode::A), Some(Control::Left));
        assert_eq!(keys.control(KeyCode::Left), None);
        assert_eq!(keys.names(Control::Hold), ["Up", "LeftShift", "Kp0"]);
        assert_eq!(keys.names(Control::TurnClockwise), ["X"]);
    }

    #[test]
    fn mistakes_name_the_file_and_the_cause() {
        for (text, expected) in [
            ("[handling]\ndas = 100", "settings.toml: line 2, column 1: unknown field `das`"),
            (
                "[handling]\narr_ms = -1",
                "settings.toml: handling.arr_ms is -1, but must be from 0 to 1000",
            ),
            ("[handling]\narr_ms = nan", "settings.toml: handling.arr_ms is NaN"),
            ("[keys]\nhold = ['Cee']", "settings.toml: line 2, column 8: no key is called \"Cee\""),
            (
                "[keys]\nhold = 'Q'\nleft = 'q'",
                "settings.toml: under [keys], Q is given to two controls",
            ),
            (
                "[touch.portrait]\nhold = [1, 1, 5]",
                "settings.toml: the size of the hold button is 5, but must be from 40 to 240",
            ),
            ("[cpu]\npace = 99", "settings.toml: cpu.pace is 99, but must be from 0.2 to 20"),
            (
                "version = 2\nnew_thing = 1",
                "settings.toml: it has version 2, and this game knows up to 1",
            ),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn saving_keeps_comments_and_edits_and_never_touches_a_broken_file() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let before = Settings::load(&home).unwrap();
        let mut changed = before.clone();
        (changed.name, changed.handling.das_ms) = (Name::new("\"ねこ\" #1"), 83.5);
        changed.cpu.set_opponent("Owl", Some(3.0));
        changed.touch.landscape.insert(Control::TurnHalf, [-70.0, 300.0, 88.0].into());

        let path = Settings::path(&home);
        std::fs::write(
            &path,
            format!(
                "\u{feff}{}",
                TEMPLATE.replace("arr_ms = 30", "arr_ms = 0").replace('\n', "\r\n")
            ),
        )
        .unwrap();
        changed.save(&before, &home).unwrap();
        changed.handling.arr_ms = 0.0;
        assert_eq!(Settings::load(&home).unwrap(), changed);
        assert!(
            std::fs::read_to_string(&path).unwrap().contains("das_ms = 83.5        # how long")
        );

        std::fs::write(&path, "name = oops").unwrap();
        assert!(changed.save(&before, &home).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "name = oops");
    }
}
