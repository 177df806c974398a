//! A player's side of a connection, as a state machine: packets and the time go in; packets and
//! events come out. A transport layer owns the socket, and dials when it is told to.

mod error;
mod ladder;
mod link;
mod messages;
mod types;

use std::collections::VecDeque;
use std::time::Duration;

pub use error::SessionError;
pub use types::{Command, Profile, Room, Seeking, SessionEvent};

use super::clock::ServerClock;
use super::{ClientMessage, LobbyRequest, Message, PageAt, Play, Request, Round};
use crate::sim::Action;
use ladder::Ladder;
use link::{Detour, Link};

/// Disagreeing this often in one round means that the two simulations differ.
const MAX_RESYNCS: u32 = 3;

/// A player's side of a connection. Times are since any fixed moment, and never go back.
#[derive(Clone, Debug)]
pub struct Session {
    profile: Profile,
    instance: u64,
    link: Link,
    detour: Option<Detour>,
    /// When the server was last heard, if it ever was.
    contact: Option<Duration>,
    updated_at: Duration,
    clock: ServerClock,
    /// A request to enter a room that has had no answer. It is repeated on a new connection.
    entering: Option<LobbyRequest>,
    /// Such requests on this connection. Only the answer to the last of them counts.
    unanswered: u32,
    /// Set from asking to leave until the next room is entered: news of the old one is stale.
    left: bool,
    room: Option<Room>,
    round: Option<Round>,
    resyncs: u32,
    keeps_replays: bool,
    page: Option<PageAt>,
    ladder: Ladder,
    commands: VecDeque<Command>,
    events: VecDeque<SessionEvent>,
}

impl Session {
    /// A session that is about to dial. `instance` is a random number.
    pub fn new(profile: Profile, instance: u64) -> Self {
        Self {
            profile,
            instance,
            link: Link::Dialling,
            detour: None,
            contact: None,
            updated_at: Duration::ZERO,
            clock: ServerClock::default(),
            entering: None,
            unanswered: 0,
            left: false,
            room: None,
            round: None,
            resyncs: 0,
            keeps_replays: false,
            page: None,
            ladder: Ladder::default(),
            commands: VecDeque::from([Command::Dial]),
            events: VecDeque::new(),
        }
    }

    /// The room, if the player is in one.
    pub fn room(&self) -> Option<&Room> {
        self.room.as_ref()
    }

    /// The round in progress or, until the next begins, the one just finished.
    pub fn round(&self) -> Option<&Round> {
        self.round.as_ref()
    }

    /// Whether the server is answering. If not, the session is dialling or has ended.
    pub fn is_connected(&self) -> bool {
        matches!(
            self.link,
            Link::Up {
                introducing: None,
                ..
            }
        )
    }

    /// Whether the server keeps replays. If it does, it serves one to those who played in it or
    /// watched it, and to nobody else.
    pub fn keeps_replays(&self) -> bool {
        self.keeps_replays
    }

    /// Where the server's page for browsers is, if it has one.
    pub fn page(&self) -> Option<&PageAt> {
        self.page.as_ref()
    }

    /// Why the session ended, unless it goes on or the player closed it.
    pub fn error(&self) -> Option<&SessionError> {
        match &self.link {
            Link::Ended(error) => error.as_ref(),
            _ => None,
        }
    }

    /// How long is left for choosing a card.
    pub fn time_to_draft(&self) -> Option<Duration> {
        self.time_until(self.room.as_ref()?.draft.ends_at_ms)
    }

    /// How long it is until a moment on the server's clock.
    pub fn time_until(&self, server_ms: u64) -> Option<Duration> {
        Some(Duration::from_millis(server_ms).saturating_sub(self.clock.at(self.updated_at)?))
    }

    /// The next thing for the transport to do.
    pub fn poll_command(&mut self) -> Option<Command> {
        self.commands.pop_front()
    }

    /// The next thing to show.
    pub fn poll_event(&mut self) -> Option<SessionEvent> {
        self.events.pop_front()
    }

    /// Asks the server for something. Entering a room waits for a connection; any other request is
    /// dropped while there is none.
    pub fn request(&mut self, request: impl Into<Request>) {
        let request = request.into();
        if let Request::Lobby(request) = &request {
            self.anticipate(request);
        }
        self.send(&ClientMessage::Request(request));
    }

    /// Leaving and renaming take effect here at once, whatever the server answers.
    fn anticipate(&mut self, request: &LobbyRequest) {
        if matches!(
            request,
            LobbyRequest::Join { .. } | LobbyRequest::Create | LobbyRequest::Leave
        ) {
            self.left = true;
            self.exit_room();
            self.entering = Some(request.clone()).filter(|request| *request != LobbyRequest::Leave);
            self.unanswered += u32::from(self.entering.is_some());
        }
        // A seat is returned to under the name that the server has for it.
        if let LobbyRequest::Rename(name) = request
            && self.is_connected()
        {
            self.profile.name = name.clone();
        }
    }

    /// Applies one of the player's actions at once. Returns whether it had any effect.
    pub fn act(&mut self, action: Action) -> bool {
        let on_event = &mut |event| self.events.push_back(SessionEvent::Game(event));
        self.round
            .as_mut()
            .is_some_and(|round| round.act(action, on_event))
    }

    /// Ends the session without leaving the room: the server keeps the seat for a while.
    pub fn hang_up(&mut self) {
        self.end(None);
    }

    /// Runs the ticks that are due, and sends what is due. Call it at least once a tick.
    pub fn update(&mut self, now: Duration) {
        if matches!(self.link, Link::Ended(_)) {
            return;
        }
        self.tend_link(now);
        if let Some(seeking) = &mut self.ladder.seeking {
            seeking.waited += now.saturating_sub(self.updated_at);
        }
        self.updated_at = now;
        let play = self.advance_round(now);
        let is_streaming = self.round.as_ref().is_some_and(|it| it.outcome().is_none());
        self.ping_if_due(now, is_streaming && play.is_none());
        if let Some(play) = play {
            self.send(&ClientMessage::Play(play));
        }
    }

    /// Returns the packet that is due, if one is.
    fn advance_round(&mut self, now: Duration) -> Option<Play> {
        let lag = self.lag_to_others();
        let round = self.round.as_mut()?;
        if let Some(server_time) = self.clock.at(now) {
            round.advance(server_time, &mut |event| {
                self.events.push_back(SessionEvent::Game(event))
            });
        }
        // A round counts as heard only once its clock is known, so that play can follow at once.
        let play = round
            .poll_play(now, lag)
            .filter(|_| self.clock.samples() > 0 && self.entering.is_none());
        if round.diverged()
            && let Err(error) = self.ask_for_resync()
        {
            self.end(Some(error));
        }
        play
    }

    /// How long news takes to reach the furthest other player.
    fn lag_to_others(&self) -> Duration {
        let others = self.room.iter().zip(&self.round).flat_map(|(room, round)| {
            let others = round.members().iter().filter(|&&id| id != room.you);
            others.filter_map(|&id| Some(room.roster.member(id)?.ping_ms))
        });
        let furthest = Duration::from_millis(others.max().unwrap_or(0).into());
        (self.clock.round_trip() + furthest) / 2
    }

    /// Runs the ticks that were due by `moment`, and sends nothing. Before an update, this lets a
    /// key act on the tick in which it was pressed. Returns the time from then to the player's next.
    pub fn play_until(&mut self, moment: Duration) -> Option<Duration> {
        let round = self.round.as_mut()?;
        let late = self.updated_at.saturating_sub(moment);
        let on_event = &mut |event| self.events.push_back(SessionEvent::Game(event));
        round.advance(self.clock.at(moment + late)?, on_event);
        Some(round.until_next_tick()? + late)
    }

    fn ask_for_resync(&mut self) -> Result<(), SessionError> {
        self.resyncs += 1;
        if self.resyncs > MAX_RESYNCS {
            return Err(SessionError::Diverged);
        }
        self.send(&ClientMessage::Resync);
        Ok(())
    }

    fn exit_room(&mut self) {
        self.abandon_round();
        self.room = None;
    }

    fn abandon_round(&mut self) {
        if let Some(round) = self.round.take().filter(|round| round.outcome().is_none()) {
            self.events.push_back(match round.confirmed() {
                Some(played) => SessionEvent::RoundOver(played),
                None => SessionEvent::RoundCalledOff { played: None },
            });
        }
    }

    pub(crate) fn end(&mut self, error: Option<SessionError>) {
        if !matches!(self.link, Link::Ended(_)) {
            self.exit_room();
            self.link = Link::Ended(error);
            self.commands.push_back(Command::HangUp);
        }
    }

    fn send(&mut self, message: &ClientMessage) {
        if self.is_connected() {
            self.commands.push_back(Command::Send(message.to_packet()));
        }
    }
}
