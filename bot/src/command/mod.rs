//! The `counterstack-bot` command. It is in the library so that it can use what is private there.

mod join;
mod load;
mod train;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde_json::json;

use crate::Opponent;

/// Counterstack's CPU, without a window.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play in an online room.
    #[command(
        after_help = "Example: counterstack-bot join localhost/club --opponent hard --rounds 3"
    )]
    Join(Box<join::Arguments>),
    /// Measure a server under real play, on this machine alone.
    #[command(after_help = "Example: counterstack-bot load --duels 30,300 --seconds 20")]
    Load(load::Arguments),
    /// The process that `load` starts and measures.
    #[command(hide = true)]
    LoadSubject { role: load::Role, core: Option<usize> },
    /// List the opponents, weakest first.
    #[command(after_help = "Example: counterstack-bot opponents --json")]
    Opponents {
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Fit the engine's evaluation by self-play.
    #[command(after_help = "Example: counterstack-bot train --out training")]
    Train(train::Arguments),
}

fn opponents(as_json: bool) -> String {
    let all = Opponent::all();
    if as_json {
        let entry = |opponent: &Opponent| json!({ "name": opponent.name(), "pps": opponent.pieces_per_second() });
        return json!({ "opponents": all.iter().map(entry).collect::<Vec<_>>() }).to_string();
    }
    let line = |opponent: &Opponent| {
        format!("{:<8} {:.1} pieces a second", opponent.name(), opponent.pieces_per_second())
    };
    all.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Does what the command line asks.
pub fn run_command() -> ExitCode {
    let report = match Arguments::parse().command {
        Command::Join(arguments) => join::run(*arguments),
        Command::Load(arguments) => load::run(arguments),
        Command::LoadSubject { role, core } => role.serve(core),
        Command::Opponents { json } => Ok(opponents(json)),
        Command::Train(arguments) => train::run(&arguments),
    };
    match report.and_then(|report| Ok(writeln!(std::io::stdout(), "{report}")?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
