//! The command line.

mod screen;
mod tools;

use counterstack_shared::{cause, text};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use counterstack_bot::{Cpu, Opponent};
use counterstack_shared::files::load_rules;
use counterstack_shared::net::RoomName;

use crate::play::online::{Destination, Errand, Hosting, OnlineGame};
use crate::play::{LocalGame, Mode};
use crate::profile::settings::CpuSettings;
use crate::screens::{Offline, Online, Viewer};
use crate::window;

/// An open falling-block versus game. With no command, it opens the menu.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example: counterstack cpu beaver\n\nSettings, replays and keys are kept in the folder that COUNTERSTACK_HOME names, if it is set."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    player: Player,
}

#[derive(Args)]
struct Player {
    /// Play under this name, instead of the one in the settings.
    #[arg(long)]
    name: Option<String>,
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "it needs an IP address and a port, as in 0.0.0.0:7450 or [::]:7450")
}

fn pace(text: &str) -> anyhow::Result<f64> {
    let pace = text.trim().parse()?;
    text::check_range(cause!("the pace"), pace, Opponent::PACES)?;
    Ok(pace)
}

#[derive(Subcommand)]
enum Command {
    /// Go straight into a match against the CPU.
    #[command(after_help = "Example: counterstack cpu spider --pps 1.5 --rules league")]
    Cpu {
        /// An opponent's name or file, easy, medium, hard, level:RATING, sparring, or tbp:COMMAND [default: the last one chosen in the menu].
        #[arg(value_parser = |text: &str| text.parse().map(Box::<Cpu>::new))]
        opponent: Option<Box<Cpu>>,
        /// Its pace in pieces a second, instead of its own.
        #[arg(long, value_parser = pace)]
        pps: Option<f64>,
        /// Play a set that so many wins take.
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(CpuSettings::LONGEST_SET)))]
        first_to: Option<u8>,
        /// A preset or a rule file [default: the last ones played].
        #[arg(long)]
        rules: Option<String>,
        #[command(flatten)]
        player: Player,
    },
    /// Run a server in the game, open a room and show its invite.
    #[command(after_help = "Example: counterstack host --room friday")]
    Host {
        /// The room's name [default: a generated code].
        #[arg(long)]
        room: Option<String>,
        /// The address to listen on, by UDP and, for browsers, by TCP [default: the one in the settings, at first [::]:7450].
        #[arg(long, value_name = "ADDR:PORT", value_parser = socket_address)]
        listen: Option<SocketAddr>,
        /// Ask the router to let people in from outside, by PCP, NAT-PMP or UPnP, for as long as you host.
        #[arg(long)]
        open_port: bool,
        /// A preset or a rule file [default: standard].
        #[arg(long)]
        rules: Option<String>,
        #[command(flatten)]
        player: Player,
    },
    /// Join a room or, with no room named, see a server's lobby.
    #[command(after_help = "Example: counterstack join 192.168.1.20/friday")]
    Join {
        /// HOST[:PORT]/ROOM, or an invite or link copied from the game.
        invite: Destination,
        /// Go straight into the server's queue for a rated set.
        #[arg(long, conflicts_with = "watch")]
        quick: bool,
        /// Watch rather than play.
        #[arg(long)]
        watch: bool,
        #[command(flatten)]
        player: Player,
    },
    /// Show a room on a projector or a stream, with no controls.
    #[command(after_help = "Example: counterstack screen 192.168.1.20/friday --delay 30")]
    Screen(screen::Arguments),
    /// Watch, check, review, import or export a saved match, ours or one from TETR.IO.
    #[command(
        subcommand,
        after_help = "Example: counterstack replay verify match.csreplay"
    )]
    Replay(ReplayCommand),
    /// Name the habits that cost you most in your latest rounds, and the rank that you play like.
    #[command(after_help = "Example: counterstack coach --json")]
    Coach {
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// List the puzzles that have been made of your own errors.
    #[command(after_help = "Example: counterstack puzzles --json")]
    Puzzles {
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// List the openers, with your own, and the chance that a first bag builds each.
    #[command(after_help = "Example: counterstack openers --json")]
    Openers {
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Take your progress to another device, or bring it from one.
    #[command(
        subcommand,
        after_help = "Example: counterstack progress export mine.csprogress"
    )]
    Progress(ProgressCommand),
    /// Show the pages of a fumen.
    #[command(
        after_help = "Example: counterstack fumen 'https://fumen.zui.jp/?v115@vhAAgH' --json"
    )]
    Fumen {
        /// A fumen, a link with one in it, or - for standard input.
        text: String,
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Find an all clear of up to six rows, or the chance of one.
    #[command(
        after_help = "Example: counterstack solve v115@9gE8DeG8CeH8BeG8CeA8JeAgH --next 4 --rules guideline"
    )]
    Solve(tools::Puzzle),
    /// Write music or cues to a WAV file, as the game plays them at full volume.
    #[command(
        after_help = "Example: counterstack sound ridgeline.wav --music ridgeline --layers 30=all"
    )]
    Sound(tools::Rendering),
    /// Work with rule files.
    #[command(
        subcommand,
        after_help = "Example: counterstack rules check house.rules"
    )]
    Rules(RulesCommand),
}

#[derive(Subcommand)]
enum ReplayCommand {
    /// Play a replay in the window.
    #[command(after_help = "Example: counterstack replay view match.csreplay")]
    View {
        /// The replay.
        file: PathBuf,
    },
    /// Add replays to the library: TETR.IO's .ttrm and .ttr files, or our own.
    #[command(after_help = "Example: counterstack replay import Downloads --me ann")]
    Import {
        /// Files, and folders to search for them.
        #[arg(required = true, value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,
        /// Your name in TETR.IO, which is remembered.
        #[arg(long, value_name = "NAME")]
        me: Option<String>,
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Replay a match from its actions, and say who won.
    #[command(after_help = "Example: counterstack replay verify match.csreplay --json")]
    Verify(Report),
    /// Print each player's figures.
    #[command(after_help = "Example: counterstack replay stats match.csreplay")]
    Stats(Report),
    /// Say what decided a round, judge every placement, and name the moments that mattered most.
    #[command(after_help = "Example: counterstack replay review match.csreplay")]
    Review {
        #[command(flatten)]
        round: tools::Round,
        /// Review every round, and say what decided the set.
        #[arg(long, conflicts_with = "round")]
        set: bool,
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Score the same placements under another attack table. The file is left alone.
    #[command(after_help = "Example: counterstack replay recount match.csreplay --rules league")]
    Recount {
        #[command(flatten)]
        round: tools::Round,
        /// A preset or a rule file.
        #[arg(long)]
        rules: String,
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Make a clip of a round, or print it in a form that other tools read.
    #[command(
        after_help = "Example: counterstack replay export match.csreplay --format gif --from 20 --to 30 --out clip.gif"
    )]
    Export(tools::Export),
}

#[derive(Args)]
struct Report {
    /// The replay.
    file: PathBuf,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum ProgressCommand {
    /// Write all of it to a new file.
    #[command(after_help = "Example: counterstack progress export mine.csprogress")]
    Export {
        /// The game and the page open it if its name ends in .csprogress.
        file: PathBuf,
    },
    /// Add what a file has to what is here.
    #[command(after_help = "Example: counterstack progress import mine.csprogress")]
    Import {
        /// One that was exported.
        file: PathBuf,
    },
}

#[derive(Subcommand)]
enum RulesCommand {
    /// Check a rule file and point at any mistake, or say what it changes and what its cards do.
    #[command(after_help = "Example: counterstack rules check house.rules")]
    Check {
        /// A rule file or a preset.
        rules: String,
    },
    /// Print rules as a file, to start your own from.
    #[command(after_help = "Example: counterstack rules show league > house.rules")]
    Show {
        /// A rule file or a preset.
        rules: String,
    },
}

/// Does what the command line asks.
pub fn run() -> ExitCode {
    match obey(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn obey(
    Arguments {
        command,
        player: Player { name },
    }: Arguments,
) -> anyhow::Result<()> {
    let rules_from = |given: Option<String>| given.as_deref().map(load_rules).transpose();
    match command {
        None => window::open(name, |_| Ok(None)),
        Some(Command::Cpu {
            opponent,
            pps,
            first_to,
            rules,
            player,
        }) => {
            let rules = rules_from(rules)?;
            window::open(player.name.or(name), |shell| {
                let last = || {
                    shell
                        .profile
                        .settings
                        .cpu
                        .opponent(&Opponent::own(&shell.profile.home).0)
                };
                let usual = || {
                    last()
                        .unwrap_or_else(|| shell.profile.records().suggestion())
                        .into()
                };
                let mut mode = Mode::duel(opponent.map_or_else(usual, |cpu| *cpu).at_pace(pps)?);
                mode.change_partner(&shell.profile.records().sparring_partner());
                let rules = rules.unwrap_or_else(|| shell.profile.rules().clone());
                Ok(Some(Box::new(Offline::start(shell, |name| {
                    LocalGame::new(mode, name, rules).played_to(first_to.unwrap_or(0))
                }))))
            })
        }
        Some(Command::Host {
            room,
            listen,
            open_port,
            rules,
            player,
        }) => {
            let hosting = Hosting {
                room: room.as_deref().map(RoomName::new),
                listen,
                rules: rules_from(rules)?,
            };
            window::open(player.name.or(name), |shell| {
                let game = OnlineGame::host(&mut shell.profile, &mut shell.host, hosting)?;
                if let Some(host) = shell.host.as_ref().filter(|_| open_port) {
                    host.open_port();
                }
                Ok(Some(Box::new(Online::from(game))))
            })
        }
        Some(Command::Join {
            invite: Destination { mut invite, errand },
            quick,
            watch,
            player,
        }) => window::open(player.name.or(name), |shell| {
            invite.room.take_if(|_| quick);
            let game = OnlineGame::join(&shell.profile, invite, watch)?;
            let errand = errand.or(quick.then_some(Errand::Seek));
            Ok(Some(Box::new(Online::from(game).for_errand(errand))))
        }),
        Some(Command::Screen(arguments)) => screen::show(arguments),
        Some(Command::Replay(ReplayCommand::View { file })) => {
            // A bad file is reported even where there is no display.
            tools::read(&file)?;
            window::open(name, |shell| {
                Ok(Some(Box::new(Viewer::open(shell, &file)?)))
            })
        }
        Some(Command::Replay(ReplayCommand::Import { paths, me, json })) => {
            tools::import(paths, me, json)
        }
        Some(Command::Replay(ReplayCommand::Verify(Report { file, json }))) => {
            tools::verify(&file, json)
        }
        Some(Command::Replay(ReplayCommand::Stats(Report { file, json }))) => {
            tools::stats(&file, json)
        }
        Some(Command::Replay(ReplayCommand::Review { round, set, json })) => {
            tools::review(&round, set, json)
        }
        Some(Command::Replay(ReplayCommand::Recount { round, rules, json })) => {
            tools::recount(&round, &rules, json)
        }
        Some(Command::Replay(ReplayCommand::Export(export))) => tools::export(&export),
        Some(Command::Coach { json }) => tools::coach(json),
        Some(Command::Puzzles { json }) => tools::puzzles(json),
        Some(Command::Openers { json }) => tools::openers(json),
        Some(Command::Progress(ProgressCommand::Export { file })) => tools::export_progress(&file),
        Some(Command::Progress(ProgressCommand::Import { file })) => tools::import_progress(&file),
        Some(Command::Fumen { text, json }) => tools::show_fumen(&text, json),
        Some(Command::Sound(asked)) => tools::render_sound(&asked),
        Some(Command::Solve(puzzle)) => tools::solve(&puzzle),
        Some(Command::Rules(RulesCommand::Check { rules })) => tools::check_rules(&rules),
        Some(Command::Rules(RulesCommand::Show { rules })) => tools::show_rules(&rules),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn check(command: &clap::Command) {
        let help = command
            .get_after_help()
            .map(ToString::to_string)
            .unwrap_or_default();
        let example = help.lines().find_map(|line| line.strip_prefix("Example: "));
        let words = example
            .unwrap_or_else(|| panic!("{} has no example", command.get_name()))
            .split(' ');
        if let Err(error) = Arguments::try_parse_from(words.take_while(|&word| word != ">")) {
            panic!("{error}");
        }
        command.get_subcommands().for_each(check);
    }

    #[test]
    fn every_command_has_an_example_that_it_accepts() {
        check(&Arguments::command());
    }
}
