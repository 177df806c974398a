//! Reading, checking and writing rules as TOML.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::timing::TWENTY_G;
use super::{Fixed, HEIGHT, Rules};
use crate::Name;
use crate::text::{self, TomlError};

const MAX_RULES_BYTES: usize = 16 * 1024;

/// A set of rules that ships with the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Preset {
    /// SRS+, T-spins, the classic attack table and margin time.
    #[default]
    Standard,
    /// Plain SRS with no margin time, as other bots expect.
    Guideline,
    /// Combo multiplier, surge, opener phase, all-mini+ and clutch.
    League,
}

impl Preset {
    /// Every preset, the default first.
    pub const ALL: &[Self] = &[Self::Standard, Self::Guideline, Self::League];

    /// Its name in settings and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Guideline => "guideline",
            Self::League => "league",
        }
    }

    /// Its rules.
    pub fn rules(self) -> Rules {
        let text = match self {
            Self::Standard => include_str!("../../presets/standard.toml"),
            Self::Guideline => include_str!("../../presets/guideline.toml"),
            Self::League => include_str!("../../presets/league.toml"),
        };
        Rules::from_toml(text).expect("the presets are valid")
    }
}

impl FromStr for Preset {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        let found = Self::ALL.iter().find(|preset| preset.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| RulesError::UnknownPreset(name.to_owned()))
    }
}

impl TryFrom<String> for Preset {
    type Error = RulesError;

    fn try_from(name: String) -> Result<Self, RulesError> {
        name.parse()
    }
}

impl From<Preset> for String {
    fn from(preset: Preset) -> String {
        preset.name().to_owned()
    }
}

impl Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Why rules were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// No preset has this name.
    #[error("there is no preset called {0:?}; try standard, guideline or league")]
    UnknownPreset(String),
    /// The text is longer than any rule file needs to be.
    #[error("the rules are longer than {MAX_RULES_BYTES} bytes")]
    TooLong,
    /// The text is not a rule file.
    #[error(transparent)]
    Toml(#[from] TomlError),
    /// A figure is outside its limits. The text names the key.
    #[error("{0}")]
    OutOfRange(String),
}

impl Rules {
    /// Reads a rule file.
    ///
    /// # Errors
    /// If the text is too long, is not a complete rule file, or has a figure outside its limits.
    pub fn from_toml(text: &str) -> Result<Self, RulesError> {
        if text.len() > MAX_RULES_BYTES {
            return Err(RulesError::TooLong);
        }
        // The name is the only free text. Every other word reads the same in any case or width.
        let fold = |line: &str| {
            line.chars().map(|c| text::narrow(c).to_ascii_lowercase()).collect::<String>()
        };
        let tidy = text::tidy_toml(text);
        let lines = tidy.split_inclusive('\n').map(|line| match line.split_once('=') {
            Some((key, value)) if fold(key).trim().trim_matches(['"', '\'']) == "name" => {
                format!("{}={value}", fold(key))
            }
            _ => fold(line),
        });
        let rules: Self = text::from_toml(&lines.collect::<String>())?;
        rules.check()?;
        Ok(rules)
    }

    /// The rules as a rule file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("rules hold only what TOML can")
    }

    /// Checks the limits that the simulation relies on.
    pub(crate) fn check(&self) -> Result<(), RulesError> {
        let Self { pieces, gravity, lock, attack, garbage, score, .. } = self;
        let chance = || Fixed::ZERO..=Fixed::ONE;
        within("pieces.previews", pieces.previews, 0..=7)?;
        within("gravity.rows_per_tick", gravity.rows_per_tick, Fixed::ZERO..=TWENTY_G)?;
        within("lock.delay_ticks", lock.delay_ticks, 1..=600)?;
        within("lock.resets", lock.resets, 1..=100)?;
        within("lock.free_turns", lock.free_turns, 0..=200)?;
        within("the length of attack.combo_table", attack.combo_table.len(), 1..=64)?;
        within("garbage.travel_ticks", garbage.travel_ticks, 1..=600)?;
        within("garbage.rows_per_lock", garbage.rows_per_lock, 1..=HEIGHT as u32)?;
        within(
            "garbage.hole_change_between_attacks",
            garbage.hole_change_between_attacks,
            chance(),
        )?;
        within("garbage.hole_change_between_rows", garbage.hole_change_between_rows, chance())?;
        within("score.start_level", score.start_level, 1..=99)?;
        within("score.lines_per_level", score.lines_per_level, 1..=1000)
    }
}

fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), RulesError> {
    text::within(key, value, range).map_err(RulesError::OutOfRange)
}

/// A blank [`Name`] would turn into a player's default one.
pub(super) fn filled_name<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Name, D::Error> {
    let name = text::plain(&String::deserialize(deserializer)?, Name::MAX_CHARS);
    if name.is_empty() {
        Err(serde::de::Error::custom("the name is empty"))
    } else {
        Ok(Name::new(&name))
    }
}

/// Stores rules as TOML text inside binary formats. The text names its keys, so rules can gain
/// keys without a new replay or protocol encoding.
pub(crate) mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Rules;

    pub(crate) fn serialize<S: Serializer>(
        rules: &Rules,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&rules.to_toml())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Rules, D::Error> {
        Rules::from_toml(&String::deserialize(deserializer)?)
            .map_err(|error| de::Error::custom(format_args!("unusable rules: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presets_carry_their_names_and_survive_a_round_trip() {
        for &preset in Preset::ALL {
            let rules = preset.rules();
            assert_eq!(rules.name.as_str().parse(), Ok(preset));
            assert_eq!(Rules::from_toml(&rules.to_toml()), Ok(rules));
        }
    }

    #[test]
    fn words_read_the_same_in_any_case_or_width_but_a_name_is_kept() {
        let mut rules = Preset::League.rules();
        rules.name = Name::new("Ｍy \"House\" it's = #1");
        let shouted = rules
            .to_toml()
            .replace("srs+", "SRS+")
            .replace("pause", "ｐａｕｓｅ")
            .replace("hold = true", "Hold = True");
        assert_eq!(Rules::from_toml(&shouted), Ok(rules));
    }

    #[test]
    fn mistakes_name_their_cause() {
        let error = |from, to| {
            let text = include_str!("../../presets/standard.toml").replace(from, to);
            Rules::from_toml(&text).unwrap_err().to_string()
        };
        assert_eq!(
            error("previews = 5", "previews = 50"),
            "pieces.previews is 50, but must be from 0 to 7"
        );
        assert!(
            error("hold = true", "hodl = true")
                .starts_with("line 6, column 1: unknown field `hodl`")
        );
        assert_eq!(error("\"standard\"", "' '"), "line 2, column 8: the name is empty (in `name`)");
        assert!(error("= 0.02", "= -1").contains("-1 is not between 0 and 1000"));
    }
}
