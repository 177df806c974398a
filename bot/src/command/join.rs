//! `counterstack-bot join`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::bail;
use counterstack_shared::files::{self, Backlog, Home, Recorder, load_or_create_key};
use counterstack_shared::formats::replay::Summary;
use counterstack_shared::net::{
    Invite, LiveEvent, LobbyRequest, Notice, Profile, RatedStage, Refusal, Room, RoomName, Round,
    SessionEvent,
};
use counterstack_shared::quic::Client;
use counterstack_shared::tournament::Stage;
use counterstack_shared::{Name, text};

use crate::players::Threaded;
use crate::players::cpu::Cpu;
use crate::players::room_player::RoomPlayer;

/// A fraction of a tick, so that no tick is noticed late.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

/// How soon a replay that could not be written, or a queue that could not be joined, is tried again.
const RETRY_AFTER: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// HOST[:PORT]/ROOM, or an invite copied from the game. With --quick, it names no room.
    invite: Invite,
    /// Play rated rounds against other programs. They are public, and each name has a rating of its own.
    #[arg(long)]
    quick: bool,
    /// Who plays: a name that `counterstack-bot opponents` lists, a file, or tbp:COMMAND.
    #[arg(long, default_value = "medium")]
    opponent: Cpu,
    /// Its pace in pieces a second, instead of its own.
    #[arg(long)]
    pps: Option<f64>,
    /// The name that the room sees [default: CPU and the opponent's name].
    #[arg(long)]
    name: Option<String>,
    /// How many rounds to play before leaving. In an event it stays to the end.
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
    let Arguments {
        invite,
        quick,
        opponent,
        pps,
        name,
        rounds,
        replays,
        json,
    } = arguments;
    let room = invite.room.clone();
    match (&room, quick) {
        (None, false) => bail!("the invite names no room; write it as HOST/ROOM, or add --quick"),
        (Some(_), true) => bail!("--quick finds a room by itself; give just HOST or HOST:PORT"),
        _ => {}
    }
    let opponent = opponent.at_pace(pps)?;
    let home = Home::locate();
    let replays = replays.unwrap_or_else(|| home.path("replays"));
    super::make_replay_folder(&replays)?;
    let name = Name::new(&name.unwrap_or_else(|| format!("CPU {}", opponent.name())));
    let key = load_or_create_key(&home)?;
    let profile = Profile {
        name: name.clone(),
        key: if quick { key.of_program(&name) } else { key },
        cpu: true,
    };

    // A program has to be ended, which leaving by a signal would skip.
    let interrupted = super::flag_set_by_ctrl_c()?;
    let player = opponent.into_room_player(u64::from_le_bytes(files::entropy()));
    let client = Client::new(invite, profile, home);
    let backlog = Backlog::default();
    let recorder = Recorder::new(&replays, &backlog);
    let mut visit = Visit {
        client,
        player,
        name,
        room,
        recorder,
        backlog,
        seated: false,
        seek_at: None,
    };
    let played = visit.play(rounds, &interrupted);
    visit.leave();

    let report = played.and_then(|summary| match summary {
        Some(summary) => super::render(&summary, json),
        None if json => Ok(r#"{"complete":false}"#.to_owned()),
        None => Ok("No round was played.".to_owned()),
    });
    match (report, visit.backlog.retry()) {
        (report, Ok(())) => report,
        (Ok(report), Err(error)) => {
            writeln!(std::io::stdout(), "{report}")?;
            bail!("the replay was not saved: {error}")
        }
        (Err(cause), Err(error)) => bail!("{cause:#}; the replay was not saved: {error}"),
    }
}

fn print_standings(event: &LiveEvent) {
    eprintln!("the event is over");
    for line in &event.standings {
        let name = &event.tournament[line.entrant].name;
        eprintln!(
            "{:>3}. {name}: won {}, lost {}",
            line.place, line.wins, line.losses
        );
    }
}

/// One stay in a room, or on the ladder.
struct Visit {
    client: Client,
    player: RoomPlayer<Threaded>,
    name: Name,
    /// There is none on the ladder.
    room: Option<RoomName>,
    /// When to queue again, after a refusal that will pass.
    seek_at: Option<Instant>,
    recorder: Recorder,
    backlog: Backlog,
    /// Whether it plays in the round that is running.
    seated: bool,
}

impl Visit {
    /// Returns the last round's figures, unless an event gave it no round to play. A replay that
    /// cannot be written stops nothing.
    fn play(
        &mut self,
        mut rounds: u32,
        interrupted: &AtomicBool,
    ) -> anyhow::Result<Option<Summary>> {
        match self.room.clone() {
            Some(room) => self
                .client
                .session_mut()
                .request(LobbyRequest::Join { room, watch: false }),
            None => {
                eprintln!("waiting for another program; the results and replays will be public");
                self.client.session_mut().seek();
            }
        }
        let mut retried_at = Instant::now();
        let mut last = None;
        while !interrupted.load(Ordering::Relaxed) {
            self.client.update();
            while let Some(event) = self.client.session_mut().poll_event() {
                if let Some(summary) = self.take(event)?.filter(|summary| summary.complete) {
                    rounds = rounds.saturating_sub(1);
                    last = Some(summary);
                }
            }
            if let Some(event) = self
                .client
                .session()
                .room()
                .and_then(|it| it.event.as_ref())
            {
                if event.tournament.is_over() {
                    print_standings(event);
                    return Ok(last);
                }
            } else if (self.room.is_some() || self.is_between_sets()) && rounds == 0 {
                return Ok(last);
            }
            if self.room.is_none() {
                if let Some(reason) = self.player.forfeit_reason()
                    && self.client.session().room().is_none()
                {
                    bail!("{} is not queued again, since it {reason}", self.name);
                }
                self.queue_again_if_due();
            }
            let session = self.client.session_mut();
            if let Some(error) = session.error() {
                bail!("{error}");
            }
            let had_forfeited = self.player.forfeit_reason().is_some();
            self.player.update(session);
            if let Some(reason) = self.player.forfeit_reason().filter(|_| !had_forfeited) {
                eprintln!("{} forfeited: it {reason}", self.name);
            }
            if let Some(round) = session.round() {
                self.recorder.note(round.settled());
            }
            if retried_at.elapsed() >= RETRY_AFTER {
                retried_at = Instant::now();
                _ = self.backlog.retry();
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        bail!("interrupted")
    }

    /// On the ladder it leaves only once the server has stored the result, and then says what that was.
    fn is_between_sets(&mut self) -> bool {
        let session = self.client.session_mut();
        let Some(rated) = session.room().and_then(|room| room.rated.as_ref()) else {
            return true;
        };
        match &rated.stage {
            RatedStage::Stored(set) => {
                let [winner, loser] = set
                    .sides
                    .each_ref()
                    .map(|it| format!("{} ({}, {:+})", it.name, it.after, it.after - it.before));
                eprintln!("rated set {}: {winner} beat {loser}", set.number);
            }
            RatedStage::Void => eprintln!("the set has no result"),
            _ => return false,
        }
        session.request(LobbyRequest::Leave);
        true
    }

    fn queue_again_if_due(&mut self) {
        let session = self.client.session_mut();
        let is_idle = session.room().is_none() && session.seeking().is_none();
        if is_idle && self.seek_at.is_none_or(|at| Instant::now() >= at) {
            session.seek();
        }
    }

    /// Returns the figures of a round that it has played.
    fn take(&mut self, event: SessionEvent) -> anyhow::Result<Option<Summary>> {
        let session = self.client.session();
        match event {
            SessionEvent::Entered => {
                match (&self.room, session.room().and_then(|it| it.rated.as_ref())) {
                    (Some(room), _) => {
                        let event = session.room().and_then(|it| it.event.as_ref());
                        let is_paused =
                            event.is_some_and(|it| it.tournament.stage() == Stage::Paused);
                        eprintln!(
                            "in the room {room}{}",
                            if is_paused {
                                ", whose event is paused"
                            } else {
                                ""
                            }
                        )
                    }
                    (None, rated) => {
                        let players = rated.iter().flat_map(|it| &it.players);
                        let players = Vec::from_iter(
                            players.map(|it| format!("{} ({})", it.name, it.rating)),
                        );
                        eprintln!("{}", players.join(" meets "));
                    }
                }
            }
            SessionEvent::RoundMissed => eprintln!(
                "the round is over: this player was away for too long, or the server restarted"
            ),
            SessionEvent::Notice(Notice::Chat(..)) => {}
            SessionEvent::Notice(notice) => eprintln!("{notice}"),
            SessionEvent::Refused(refusal) if session.room().is_some() => eprintln!("{refusal}"),
            SessionEvent::Refused(refusal) | SessionEvent::Removed(refusal) => {
                match (&self.room, refusal) {
                    (Some(room), refusal) => bail!("{room}: {refusal}"),
                    (None, Refusal::NoSuchRoom) => eprintln!("the server no longer has the set"),
                    (None, refusal @ Refusal::SeekingElsewhere) => {
                        bail!("{refusal}; give each program its own --name")
                    }
                    (None, refusal @ (Refusal::NoLadder | Refusal::TooManyIdentities)) => {
                        bail!("{refusal}")
                    }
                    (None, refusal) => {
                        eprintln!("{refusal}");
                        self.seek_at = Some(Instant::now() + RETRY_AFTER);
                    }
                }
            }
            SessionEvent::RoundStarted { seat } => {
                self.seated = seat.is_some();
                let has_a_score = |room: &Room| {
                    let members = session.round().into_iter().flat_map(|it| it.members());
                    members
                        .filter_map(|&id| room.roster.member(id))
                        .any(|it| it.wins > 0)
                };
                // In an event, a match with a score may be one that was interrupted by another.
                let has_the_same_players = |(last, round): (&Summary, &Round)| {
                    let names = round.setup().players().iter().map(|it| &it.name);
                    names.eq(last.players.iter().map(|it| &it.name))
                };
                let is_another_match = session.room().is_some_and(|it| it.event.is_some())
                    && !self
                        .recorder
                        .results()
                        .last()
                        .zip(session.round())
                        .is_some_and(has_the_same_players);
                if is_another_match || !(self.seated && session.room().is_some_and(has_a_score)) {
                    self.recorder.end_set();
                }
                if let Some(round) = session.round().filter(|_| self.seated) {
                    // The round's end says so if this cannot be written.
                    _ = self.recorder.begin(round.settled());
                }
            }
            SessionEvent::RoundOver(timeline) if self.seated => {
                let summary = Summary::of(timeline.game());
                let (_, saved) = self.recorder.finish(&timeline);
                let path = self
                    .recorder
                    .path()
                    .map(text::printable)
                    .unwrap_or_default();
                match saved {
                    Ok(()) => eprintln!("{}; saved {path}", summary.headline()),
                    Err(error) => eprintln!("{}; not saved yet: {error}", summary.headline()),
                }
                return Ok(Some(summary));
            }
            SessionEvent::RoundCalledOff {
                played: Some(timeline),
            } if self.seated => {
                _ = self.recorder.finish(&timeline);
            }
            SessionEvent::RoundCalledOff { .. } => self.recorder.discard(),
            _ => {}
        }
        Ok(None)
    }

    /// However the stay ends, the room is told, and a round that is cut short is kept.
    fn leave(&mut self) {
        let session = self.client.session_mut();
        if let Some(round) = session.round() {
            self.recorder.flush(round.settled());
        }
        session.request(LobbyRequest::Leave);
    }
}
