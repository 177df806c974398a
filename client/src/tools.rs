//! The commands that need no window.

use std::io::Write;
use std::path::Path;

use counterstack_shared::files::{self, FileError, load_rules};
use counterstack_shared::replay::Summary;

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

pub(crate) fn check_rules(given: &str) -> anyhow::Result<()> {
    print(&format!("The rules \"{}\" are valid.", load_rules(given)?.name))
}

pub(crate) fn show_rules(given: &str) -> anyhow::Result<()> {
    print(load_rules(given)?.to_toml().trim_end())
}
