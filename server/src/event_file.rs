//! The file from which a server runs an event by itself. docs/hosting/events.md has its keys.

use std::path::Path;

use counterstack_shared::files::{self, FileError};
use counterstack_shared::net::{ChatText, RoomName, RoomSettings};
use counterstack_shared::rules::{Preset, Rules};
use counterstack_shared::text::{self, TextError};
use counterstack_shared::tournament::{Format, Plan, Seeding, Title};
use counterstack_shared::{Cause, Explain, cause};
use serde::Deserialize;

use crate::event_record::Password;
use crate::room_names::RoomKey;

/// The figures are wider than a plan's, so that one which is too large is told its real limits.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    room: String,
    format: Format,
    name: Option<String>,
    first_to: Option<i64>,
    final_first_to: Option<i64>,
    entrants: Option<i64>,
    rounds: Option<i64>,
    matches: Option<i64>,
    no_show_seconds: Option<i64>,
    seeding: Option<Seeding>,
    rules: Option<String>,
    password: Option<String>,
    #[serde(default)]
    public: bool,
    #[serde(default)]
    listed: bool,
}

/// An event that a server holds from its start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventFile {
    /// Joining it enters the event.
    pub room: RoomName,
    /// What is played.
    pub plan: Plan,
    pub(crate) settings: RoomSettings,
    pub(crate) password: Option<Password>,
}

type Mistake = (&'static str, Cause);

impl EventFile {
    /// Reads one. A rule file that it names is looked for beside it first.
    ///
    /// # Errors
    /// If it cannot be read, or with the line of a mistake.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = files::read_text(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let file = text::from_toml(&text).map_err(|error| FileError::contents(path, error))?;
        Self::of(file, folder)
            .map_err(|(key, why)| FileError::contents(path, TextError::at_key(&text, key, why)))
    }

    fn of(file: File, folder: &Path) -> Result<Self, Mistake> {
        let (room, plan) = (RoomName::new(&file.room), file.plan()?);
        let password = file.password.as_deref().map(ChatText::new);
        let fits = |text: &String| text.trim().chars().count() <= RoomName::MAX_CHARS;
        if RoomKey::of(&room).is_none() {
            return Err(("room", cause!("a room's name needs a letter or a digit")));
        } else if !fits(&file.room) {
            return Err((
                "room",
                cause!(
                    "a room's name has at most {0} characters",
                    RoomName::MAX_CHARS
                ),
            ));
        } else if password.as_ref().is_some_and(ChatText::is_empty) {
            return Err(("password", cause!("the password is empty")));
        } else if plan.entrants.is_none() && password.is_none() {
            let why = cause!(
                "nothing would start the event: give entrants, or a password for an organiser"
            );
            return Err(("entrants", why));
        }
        let rules = file.rules.map(|given| rules_named(&given, folder));
        let rules = rules
            .transpose()
            .map_err(|error| ("rules", error.explain()))?;
        Ok(Self {
            room,
            plan,
            settings: RoomSettings {
                rules: rules.unwrap_or_else(|| Preset::default().rules()),
                listed: file.listed,
                ..RoomSettings::default()
            },
            password: password.as_ref().map(Password::new),
        })
    }
}

/// The rules of a file in `folder`, or else of a preset or any other file.
///
/// # Errors
/// If there are none, or they have a mistake.
pub fn rules_named(given: &str, folder: &Path) -> Result<Rules, FileError> {
    match folder.join(given) {
        path if files::exists(&path) => files::read_rules(&path),
        _ => files::load_rules(given),
    }
}

impl File {
    fn plan(&self) -> Result<Plan, Mistake> {
        let usual = Plan::default();
        let figure = |key: &'static str, value: Option<i64>, is_of_the_format: bool| match value {
            Some(_) if !is_of_the_format => {
                Err((key, cause!("{0} means nothing in this format", key)))
            }
            Some(value) => Plan::check_figure(key, value)
                .map(|()| Some(value))
                .map_err(|why| (key, why)),
            None => Ok(None),
        };
        let is_a_queue = self.format == Format::WinnerStays;
        let first_to =
            figure("first_to", self.first_to, true)?.map_or(usual.first_to, |it| it as u8);
        let final_first_to = figure(
            "final_first_to",
            self.final_first_to,
            self.format.eliminates(),
        )?;
        let no_show_seconds = figure("no_show_seconds", self.no_show_seconds, true)?;
        Ok(Plan {
            title: Title::new(self.name.as_deref().unwrap_or_default()),
            format: self.format,
            first_to,
            final_first_to: final_first_to.map_or(first_to, |it| it as u8),
            seeding: self.seeding.unwrap_or(usual.seeding),
            entrants: figure("entrants", self.entrants, true)?
                .map(|it| it as u8)
                .or(is_a_queue.then_some(2)),
            rounds: figure("rounds", self.rounds, self.format == Format::Swiss)?.map(|it| it as u8),
            matches: figure("matches", self.matches, is_a_queue)?.map(|it| it as u16),
            no_show_seconds: no_show_seconds.map_or(usual.no_show_seconds, |it| it as u16),
            public: self.public,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<EventFile, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("event.toml");
        std::fs::write(&path, text).unwrap();
        EventFile::read(&path).map_err(|error| error.reason().to_string())
    }

    const CLUB: &str = "room = \"club\"\nformat = \"single\"\n";

    #[test]
    fn what_is_left_out_is_private_and_has_no_longer_final() {
        let plan = read(&format!("{CLUB}first_to = 3\nentrants = 4"))
            .unwrap()
            .plan;
        assert_eq!(
            (plan.first_to, plan.final_first_to, plan.public),
            (3, 3, false)
        );
        let typed = read("\u{feff}room = “club”\r\nformat = \"Winner-Stays\"\r\n").unwrap();
        assert_eq!(
            (typed.plan.format, typed.plan.entrants),
            (Format::WinnerStays, Some(2))
        );
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (line, complaint) in [
            (
                "entrants = 300",
                "entrants is 300, but must be from 2 to 128",
            ),
            ("first_to = -1", "first_to is -1, but must be from 1 to 15"),
            ("rounds = 3", "rounds means nothing in this format"),
            ("password = \" \"", "the password is empty"),
            ("entrant = 4", "entrants"),
        ] {
            let error = read(&format!("{CLUB}{line}")).unwrap_err();
            assert!(
                error.contains(complaint) && error.contains("line 3"),
                "{error}"
            );
        }
        assert!(read(CLUB).unwrap_err().contains("nothing would start"));
    }
}
