//! The commands that need no window.

use std::io::Write;
use std::path::Path;

use anyhow::anyhow;
use counterstack_shared::files::{self, FileError};
use counterstack_shared::replay::Summary;
use counterstack_shared::rules::{Preset, Rules};

/// Unlike `println!`, this does not panic when the reader has gone.
fn print(text: &str) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

/// Plays a replay through, so that no figure comes from a match that does not check out.
pub(crate) fn summarise(path: &Path) -> Result<(i64, Summary), FileError> {
    let replay = files::load_replay(path)?;
    let game = replay.verify().map_err(|error| FileError::contents(path, error))?;
    Ok((replay.ended_at(), Summary::of(&game)))
}

fn report(path: &Path, json: bool, as_text: impl FnOnce(&Summary) -> String) -> anyhow::Result<()> {
    let (_, summary) = summarise(path)?;
    print(&if json { serde_json::to_string(&summary)? } else { as_text(&summary) })
}

pub(crate) fn verify(path: &Path, json: bool) -> anyhow::Result<()> {
    report(path, json, |summary| format!("Verified. {}.", summary.headline()))
}

pub(crate) fn stats(path: &Path, json: bool) -> anyhow::Result<()> {
    report(path, json, Summary::to_string)
}

/// A preset by name or, failing that, a file.
pub(crate) fn load_rules(given: &str) -> anyhow::Result<Rules> {
    let not_a_preset = match given.parse::<Preset>() {
        Ok(preset) => return Ok(preset.rules()),
        Err(error) => error,
    };
    let path = Path::new(given);
    match files::read_text(path) {
        Err(error) if error.is_missing() => {
            Err(anyhow!("there is no such file, and {not_a_preset}"))
        }
        text => Ok(Rules::from_toml(&text?).map_err(|error| FileError::contents(path, error))?),
    }
}

pub(crate) fn check_rules(given: &str) -> anyhow::Result<()> {
    print(&format!("The rules \"{}\" are valid.", load_rules(given)?.name))
}

pub(crate) fn show_rules(given: &str) -> anyhow::Result<()> {
    print(load_rules(given)?.to_toml().trim_end())
}
