//! What the player has chosen.

mod file;
#[cfg(test)]
mod tests;

use std::net::{Ipv6Addr, SocketAddr};

use counterstack_bot::Opponent;
use counterstack_shared::Name;
use counterstack_shared::net::DEFAULT_PORT;
use counterstack_shared::rules::Preset;
use serde::Deserialize;

use crate::bad_setting::BadSetting;
use crate::input::{Bindings, Handling, TouchSettings};
use crate::paint::Look;
use crate::sound::SoundSettings;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    version: u32,
    pub(crate) name: Name,
    /// The name of a message file. With none, the game follows the system.
    pub(crate) language: Option<String>,
    /// Whether the first launch's screen has been seen.
    pub(crate) welcomed: bool,
    pub(crate) handling: Handling,
    pub(crate) keys: Bindings,
    pub(crate) touch: TouchSettings,
    pub(crate) look: Look,
    pub(crate) sound: SoundSettings,
    pub(crate) guest: SecondPlayer,
    pub(crate) cpu: CpuSettings,
    pub(crate) online: OnlineSettings,
    pub(crate) import: ImportSettings,
}

/// Each is empty or off until the player gives it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ImportSettings {
    /// The player's name in TETR.IO.
    pub(crate) me: String,
    /// Whether they were asked for it, and gave none.
    pub(crate) asked: bool,
    /// A folder whose replays are imported as they turn up.
    pub(crate) watch: String,
}

/// The second player on this machine.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SecondPlayer {
    pub(crate) name: Name,
    pub(crate) handling: Handling,
}

impl Default for SecondPlayer {
    fn default() -> Self {
        Self {
            name: Name::new("Guest"),
            handling: Handling::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CpuSettings {
    opponent: Option<String>,
    /// Pieces a second, if not the opponent's own.
    pace: Option<f64>,
    /// The name of a preset, or of the rules in one of the player's files.
    pub(crate) rules: String,
    /// The wins that take a set. With 0 it goes on for as long as the player likes.
    pub(crate) first_to: u8,
}

impl Default for CpuSettings {
    fn default() -> Self {
        Self {
            opponent: None,
            pace: None,
            rules: Preset::default().name().to_owned(),
            first_to: 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OnlineSettings {
    pub(crate) listen: SocketAddr,
    pub(crate) last_invite: String,
    /// An invite to the server that Quick match on the menu goes to.
    pub(crate) server: String,
}

impl Default for OnlineSettings {
    fn default() -> Self {
        Self {
            listen: (Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into(),
            last_invite: String::new(),
            server: String::new(),
        }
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
            import: ImportSettings::default(),
            language: None,
            welcomed: false,
            look: Look::default(),
            sound: SoundSettings::default(),
            guest: SecondPlayer::default(),
        }
    }
}

impl CpuSettings {
    pub(crate) const LONGEST_SET: u8 = 20;

    /// The last opponent played, if it is still among `roster`, at the pace that it was played at.
    pub(crate) fn opponent(&self, roster: &[Opponent]) -> Option<Opponent> {
        let name = self.opponent.as_deref()?;
        let listed = || {
            roster
                .iter()
                .find(|opponent| opponent.is_called(name))
                .cloned()
        };
        let opponent = name.parse().ok().or_else(listed)?;
        let pace = self.pace.unwrap_or(opponent.pieces_per_second());
        opponent.at_pace(pace).ok()
    }

    /// `pace` is `None` for its own.
    pub(crate) fn set_opponent(&mut self, name: &str, pace: Option<f64>) {
        self.opponent = Some(name.to_owned());
        self.pace = pace;
    }
}

impl Settings {
    /// Which of an imported set's `players` is the player. That game shows names in capitals, and
    /// stores them in small letters.
    pub(crate) fn own_among<'a>(&self, players: &'a [Name]) -> Option<&'a Name> {
        let own = match self.import.me.trim() {
            "" => self.name.clone(),
            given => Name::new(given),
        };
        players
            .iter()
            .find(|name| name.as_str().to_lowercase() == own.as_str().to_lowercase())
    }

    /// Whether the player has yet to be asked which of `players` they are.
    pub(crate) fn needs_a_name_among(&self, players: &[Name]) -> bool {
        let is_settled = self.import.asked || !self.import.me.trim().is_empty();
        !is_settled && !players.is_empty() && self.own_among(players).is_none()
    }

    fn check(&self) -> Result<(), BadSetting> {
        self.keys.check()?;
        self.touch.check()?;
        self.sound.check()?;
        let look = &self.look;
        BadSetting::within(
            "look.board_size",
            look.board_size,
            Look::SMALLEST_BOARD..=100,
        )?;
        for (key, percent) in [
            ("look.ghost", look.ghost),
            ("look.grid", look.grid),
            ("look.shake", look.shake),
        ] {
            BadSetting::within(key, percent, 0..=100)?;
        }
        BadSetting::within(
            "cpu.first_to",
            self.cpu.first_to,
            0..=CpuSettings::LONGEST_SET,
        )?;
        self.cpu.pace.map_or(Ok(()), |pace| {
            BadSetting::within("cpu.pace", pace, Opponent::PACES)
        })
    }
}
