//! `counterstack-bot train`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use counterstack_shared::files::{self, FileError};
use counterstack_shared::text::printable;
use indicatif::{ProgressBar, ProgressStyle};

use crate::train::{Progress, Recipe, Training};

/// Above the size of a checkpoint under any recipe.
const MAX_CHECKPOINT_BYTES: usize = 1 << 30;
const ROUNDS_BETWEEN_CHECKPOINTS: u32 = 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder for the weights and the checkpoint. If it has a checkpoint, training goes on from there.
    #[arg(long, value_name = "DIR", default_value = "training")]
    out: PathBuf,
    /// Stages of your own [default: those that made the embedded weights].
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Stop once this many rounds are done in all.
    #[arg(long, value_name = "N")]
    until: Option<u32>,
}

pub(super) fn run(arguments: &Arguments) -> Result<String> {
    let recipe =
        arguments.recipe.as_deref().map_or_else(|| Ok(Recipe::embedded()), Recipe::read)?;
    let (weights, checkpoint) =
        (arguments.out.join("network.bin"), arguments.out.join("checkpoint.bin"));
    let save = |training: &Training| -> Result<(), FileError> {
        files::write(&checkpoint, &training.checkpoint())?;
        files::write(&weights, &training.weights())
    };
    let mut training = resume(&checkpoint)?;
    // A folder that cannot be written should be found before any work is done.
    save(&training)?;

    let last = recipe.rounds().min(arguments.until.unwrap_or(u32::MAX));
    let style = ProgressStyle::with_template("{bar:20} round {pos}/{len} {elapsed} {msg}")?;
    let bar =
        ProgressBar::new(last.into()).with_style(style).with_position(training.round().into());
    while training.round() < last
        && let Some(progress) = training.advance(&recipe)
    {
        bar.inc(1);
        bar.set_message(describe(&progress));
        if training.round().is_multiple_of(ROUNDS_BETWEEN_CHECKPOINTS) || training.round() == last {
            save(&training)?;
            if bar.is_hidden() {
                let seconds = bar.elapsed().as_secs();
                eprintln!("round {}/{last} after {seconds} s: {}", training.round(), bar.message());
            }
        }
    }
    bar.finish_and_clear();
    Ok(format!(
        "After {} of {} rounds, the weights are in {}",
        training.round(),
        recipe.rounds(),
        printable(&weights)
    ))
}

fn resume(checkpoint: &Path) -> Result<Training> {
    match files::read_up_to(checkpoint, MAX_CHECKPOINT_BYTES) {
        Err(error) if error.is_missing() => Ok(Training::new()),
        read => Training::resume(&read?).with_context(|| {
            let name = printable(checkpoint);
            format!(
                "{name} is damaged or from another version; move it away, or choose another --out"
            )
        }),
    }
}

fn describe(progress: &Progress) -> String {
    let Progress { attack_per_piece, pieces_per_top_out, error } = progress;
    format!(
        "{attack_per_piece:.3} lines a piece, a top-out in {pieces_per_top_out:.0} pieces, \
         errors {:.3} and {:.4}",
        error.attack, error.danger
    )
}
