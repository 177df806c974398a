//! `counterstack-bot join`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, bail};
use counterstack_shared::files::{self, Home, load_or_create_key};
use counterstack_shared::net::{Invite, Notice, Profile, Request, Room, SessionEvent};
use counterstack_shared::quic::Client;
use counterstack_shared::replay::{Recording, Replay, Summary};
use counterstack_shared::{Name, text};

use crate::Cpu;

/// A fraction of a tick, so that no tick is noticed late.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// HOST[:PORT]/ROOM, or an invite copied from the game.
    invite: Invite,
    /// Who plays: a name that `counterstack-bot opponents` lists, a file, or tbp:COMMAND.
    #[arg(long, default_value = "medium")]
    opponent: Cpu,
    /// Its pace in pieces a second, instead of its own.
    #[arg(long)]
    pps: Option<f64>,
    /// The name that the room sees [default: CPU and the opponent's name].
    #[arg(long)]
    name: Option<String>,
    /// How many rounds to play before leaving.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Where to save the replays [default: with the game's own].
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Print the last round as one JSON object, as `counterstack replay stats` does.
    #[arg(long)]
    json: bool,
}

/// Plays the rounds, and returns the report of the last. Progress goes to standard error.
pub(crate) fn run(arguments: Arguments) -> anyhow::Result<String> {
    let Arguments { invite, opponent, pps, name, rounds, replays, json } = arguments;
    let room = invite.room.clone().context("the invite names no room; write it as HOST/ROOM")?;
    let opponent = opponent.at_pace(pps)?;
    let home = Home::locate();
    let replays = replays.unwrap_or_else(|| home.path("replays"));
    super::make_replay_folder(&replays)?;
    let name = Name::new(&name.unwrap_or_else(|| format!("CPU {}", opponent.name())));
    let profile = Profile { name: name.clone(), key: load_or_create_key(&home)?, cpu: true };

    // A program has to be ended, which leaving by a signal would skip.
    let interrupted = super::flag_set_by_ctrl_c()?;
    let mut guest = opponent.into_guest(u64::from_le_bytes(files::entropy()));
    let mut client = Client::new(invite, profile, home);
    client.session_mut().request(Request::Join { room: room.clone(), watch: false });
    let (mut played, mut seated, mut set) = (0, false, None);
    while !interrupted.load(Ordering::Relaxed) {
        client.update();
        let session = client.session_mut();
        while let Some(event) = session.poll_event() {
            match event {
                SessionEvent::Entered => eprintln!("in the room {room}"),
                SessionEvent::RoundMissed => eprintln!(
                    "the round is over: this player was away for too long, or the server restarted"
                ),
                SessionEvent::Notice(Notice::Chat(..)) => {}
                SessionEvent::Notice(notice) => eprintln!("{notice}"),
                SessionEvent::Refused(refusal) if session.room().is_some() => {
                    eprintln!("{refusal}")
                }
                SessionEvent::Refused(refusal) | SessionEvent::Removed(refusal) => {
                    bail!("{room}: {refusal}")
                }
                SessionEvent::RoundStarted { seat } => {
                    seated = seat.is_some();
                    let has_a_score =
                        |room: &Room| room.roster.players().any(|player| player.wins > 0);
                    set.take_if(|_| !session.room().is_some_and(has_a_score));
                }
                SessionEvent::RoundOver(timeline) if seated => {
                    let path = save(&replays, &mut set, Replay::of(&timeline, files::unix_time()))?;
                    let summary = Summary::of(timeline.game());
                    eprintln!("{}; saved {}", summary.headline(), text::printable(&path));
                    played += u32::from(summary.complete);
                    if played == rounds {
                        session.request(Request::Leave);
                        return super::render(&summary, json);
                    }
                }
                _ => {}
            }
        }
        if let Some(error) = session.error() {
            bail!("{error}");
        }
        let had_forfeited = guest.forfeit_reason().is_some();
        guest.update(session);
        if let Some(reason) = guest.forfeit_reason().filter(|_| !had_forfeited) {
            eprintln!("{name} forfeited: it {reason}");
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    client.session_mut().request(Request::Leave);
    bail!("interrupted")
}

/// Adds a round to the file of its `set`, or starts one.
fn save(
    folder: &Path,
    set: &mut Option<(PathBuf, Recording)>,
    round: Replay,
) -> Result<PathBuf, files::FileError> {
    if let Some((path, recording)) = set
        && recording.record(round.clone())
    {
        return files::write(path, &recording.to_bytes()).map(|()| path.clone());
    }
    Ok(set.insert((files::save_replay(folder, &round)?, round.into())).0.clone())
}
