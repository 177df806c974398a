//! The commands that need no window.

mod clip;
mod coach;
mod export;
mod import;
mod new_file;
mod openers;
mod pages;
mod recount;
mod review;
mod solve;
mod sound;

use counterstack_shared::cause;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
pub(crate) use coach::{coach, export_progress, import_progress, puzzles};
use counterstack_shared::cards::Card;
use counterstack_shared::files::{FileError, load_rules};
use counterstack_shared::formats::replay::{Playback, Recording, Summary};
use counterstack_shared::{Explain, text};
pub(crate) use export::{Export, export};
pub(crate) use import::import;
pub(crate) use openers::openers;
pub(crate) use pages::show_fumen;
pub(crate) use recount::recount;
pub(crate) use review::review;
use serde::Serialize;
use serde_json::{Value, json};
pub(crate) use solve::{Puzzle, solve};
pub(crate) use sound::{Rendering, render_sound};

use crate::profile::library::CheckedReplay;
use crate::profile::rulebook::dials::{self, Reading};

/// One round of a replay file.
#[derive(clap::Args)]
pub(crate) struct Round {
    /// The replay.
    file: PathBuf,
    /// Which round of a set, from 1 [default: the last].
    #[arg(long, value_name = "N")]
    round: Option<usize>,
}

impl Round {
    fn open(&self) -> anyhow::Result<Playback> {
        let (recording, checked) = read(&self.file)?;
        let complaint = |why| FileError::contents(&self.file, why);
        let played = recording.rounds().len() + checked.left_out;
        let number = self.round.or(recording.numbers().last()).unwrap_or(played);
        text::check_range(cause!("the round"), number, 1..=played).map_err(complaint)?;
        let index = recording.numbers().position(|kept| kept == number);
        let index =
            index.ok_or_else(|| complaint(cause!("round {0} could not be imported", number)))?;
        Playback::new(recording.rounds()[index].clone().into())
            .context("the round cannot be played")
    }
}

/// Reads and checks a file, and warns of each round that it is without.
pub(crate) fn read(path: &Path) -> Result<(Recording, CheckedReplay), FileError> {
    let (recording, checked) = CheckedReplay::read(path)?;
    for (_, reason) in refusals(&recording, &checked) {
        eprintln!("warning: {}: {reason}", text::printable(path));
    }
    Ok((recording, checked))
}

/// Only the other game's own file still tells why.
fn refusals(recording: &Recording, checked: &CheckedReplay) -> Vec<(usize, String)> {
    let with_reason = |number: usize| {
        let refused = checked
            .refused
            .iter()
            .find(|refused| refused.round == number);
        let reason = refused.map_or(
            cause!("round {0} could not be imported", number),
            Explain::explain,
        );
        (number, reason.to_string())
    };
    recording.left_out().into_iter().map(with_reason).collect()
}

/// What a report on one round starts with.
fn origin(playback: &Playback) -> &'static str {
    playback
        .replay()
        .setup()
        .import()
        .map_or("", |_| "Imported from TETR.IO.\n\n")
}

fn rounded(figure: f32, decimals: i32) -> f64 {
    (f64::from(figure) * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

/// Unlike `println!`, this does not panic when the reader has gone.
fn print(text: &str) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

fn report(
    path: &Path,
    json: bool,
    as_text: impl Fn(&Summary) -> String,
    between: &str,
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(flatten)]
        last: &'a Summary,
        rounds: &'a [Summary],
        #[serde(skip_serializing_if = "Option::is_none")]
        refused: Option<Vec<Value>>,
    }
    let (recording, checked) = read(path)?;
    let refusal = |(round, reason)| json!({ "round": round, "reason": reason });
    let numbered = |(round, number)| format!("Round {number}: {}", as_text(round));
    print(&match &checked.rounds[..] {
        rounds if json => serde_json::to_string(&Report {
            last: checked.last(),
            rounds,
            refused: checked.is_imported().then(|| {
                refusals(&recording, &checked)
                    .into_iter()
                    .map(refusal)
                    .collect()
            }),
        })?,
        [only] if checked.left_out == 0 => as_text(only),
        rounds => {
            Vec::from_iter(rounds.iter().zip(recording.numbers()).map(numbered)).join(between)
        }
    })
}

pub(crate) fn verify(path: &Path, json: bool) -> anyhow::Result<()> {
    let line = |summary: &Summary| {
        format!(
            "{}. {}.",
            if summary.imported {
                "Imported"
            } else {
                "Verified"
            },
            summary.headline()
        )
    };
    report(path, json, line, "\n")
}

pub(crate) fn stats(path: &Path, json: bool) -> anyhow::Result<()> {
    let table = |summary: &Summary| {
        format!(
            "{}{summary}",
            if summary.imported { "Imported. " } else { "" }
        )
    };
    report(path, json, table, "\n\n")
}

pub(crate) fn check_rules(given: &str) -> anyhow::Result<()> {
    let rules = load_rules(given)?;
    let (preset, readings) = dials::readings(&rules);
    let change = |Reading { dial, value, usual }: &_| {
        Some(format!(
            "\n  {} is {value}, not {}",
            dial.key,
            usual.as_ref()?
        ))
    };
    let card = |card: &Card| format!("\n  {}. {}", card.name(), card.description());
    let banned = |name: &counterstack_shared::Name| {
        let known = Card::shipped()
            .iter()
            .find(|card| card.is_called(name.as_str()));
        known.map_or(
            format!("\n  {name}, but the game has no card of that name"),
            |it| format!("\n  {}", it.name()),
        )
    };
    let sections: [(String, String); 4] = [
        (
            format!("They differ from {preset}:"),
            readings.iter().filter_map(change).collect(),
        ),
        (
            "Everyone holds:".to_owned(),
            rules.common_cards().map(card).collect(),
        ),
        (
            "Losers draft from:".to_owned(),
            rules.deck().map(card).collect(),
        ),
        (
            "Not dealt:".to_owned(),
            rules
                .draft
                .iter()
                .flat_map(|it| &it.without)
                .map(banned)
                .collect(),
        ),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let details: String = sections
        .map(|(heading, lines)| format!("\n\n{heading}{lines}"))
        .collect();
    print(&format!("The rules \"{}\" are valid.{details}", rules.name))
}

pub(crate) fn show_rules(given: &str) -> anyhow::Result<()> {
    print(load_rules(given)?.to_text().trim_end())
}
