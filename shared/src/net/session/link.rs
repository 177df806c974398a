//! Keeping a session connected: the greeting, the hello, pings, and dialling again.

use std::time::Duration;

use super::{Command, Profile, Room, Session, SessionError};
use crate::net::clock::ServerClock;
use crate::net::{
    Challenge, Channel, ClientMessage, Fingerprint, Hello, LobbyRequest, Message, Packet,
    RETURN_GRACE, Refusal, ServerMessage, Whereabouts, negotiate,
};
use crate::{Cause, Explain, cause};

const PING_INTERVAL: Duration = Duration::from_millis(500);
/// The first pings come quickly, so that the clock is right before a countdown ends.
const EARLY_PINGS: usize = 6;
const EARLY_PING_INTERVAL: Duration = Duration::from_millis(100);
/// In a round, a ping waits up to this long for actions whose packet it can share.
const PING_PATIENCE: Duration = Duration::from_millis(150);
/// Being sent on this often without arriving means that the other server cannot be reached.
const MAX_MOVES: u8 = 8;
/// A connection that has been silent this long is given up for a new one. That recovers sooner than
/// the transport's own backoff, and also from a change of address or a restarted server.
const SILENCE_BEFORE_REDIAL: Duration = Duration::from_secs(3);
const PAUSE_BEFORE_REDIAL: Duration = Duration::from_millis(250);
/// A little longer than the server keeps a seat, so that the server has the last word.
const REDIAL_FOR: Duration = RETURN_GRACE.saturating_add(Duration::from_secs(5));
/// An event outlives its server, so this is time to start that again.
const REDIAL_FOR_AN_EVENT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub(super) enum Link {
    /// Waiting to dial again.
    Down {
        until: Duration,
    },
    Dialling,
    Up {
        /// Until the hello has been sent.
        introducing: Option<Introduction>,
        heard_at: Duration,
        pinged_at: Option<Duration>,
    },
    Ended(Option<SessionError>),
}

#[derive(Clone, Debug)]
pub(super) struct Introduction {
    server: Fingerprint,
    known_as: String,
    is_greeted: bool,
}

/// Another server that the first has sent the player to.
#[derive(Clone, Debug)]
pub(super) struct Detour {
    to: Whereabouts,
    /// The two are tried in turn, since either may be the one that has gone.
    is_next: bool,
    /// Since the session was last where it wanted to be.
    moves: u8,
}

impl Session {
    /// The server to dial, if not the one that the session began with.
    pub fn detour(&self) -> Option<&Whereabouts> {
        self.detour
            .as_ref()
            .filter(|it| it.is_next)
            .map(|it| &it.to)
    }

    /// The transport has connected to the server that has the key `server`. `known_as` is for
    /// [`PlayerKey::as_first_known_to`](crate::net::PlayerKey::as_first_known_to).
    pub fn connected(&mut self, now: Duration, server: Fingerprint, known_as: &str) {
        if !matches!(self.link, Link::Dialling) {
            return;
        }
        self.link = Link::Up {
            introducing: Some(Introduction {
                server,
                known_as: known_as.to_owned(),
                is_greeted: false,
            }),
            heard_at: now,
            pinged_at: None,
        };
        // A restarted server has another clock, and may have another policy.
        self.clock = ServerClock::default();
        self.keeps_replays = false;
        self.page = None;
        self.commands.push_back(Command::Send(Packet::greeting()));
    }

    /// Says who the player is, and asks again for what the last connection did not give.
    pub(super) fn answer_challenge(&mut self, challenge: Challenge) {
        let Link::Up { introducing, .. } = &mut self.link else {
            return;
        };
        let Some(Introduction {
            server, known_as, ..
        }) = introducing.take()
        else {
            return;
        };
        let Profile { name, key, cpu } = self.profile.clone();
        self.send(&ClientMessage::Hello(Box::new(Hello {
            proof: key.prove(server, challenge),
            earlier: key.as_first_known_to(&known_as).prove(server, challenge),
            instance: self.instance,
            name,
            cpu,
        })));
        if let Some(room) = &self.room {
            let watch = room.only_watches();
            self.entering = Some(LobbyRequest::Join {
                room: room.name.clone(),
                watch,
            });
        }
        self.unanswered = u32::from(self.entering.is_some());
        if let Some(request) = self.entering.clone() {
            self.send(&ClientMessage::Request(request.into()));
        }
        self.resume_ladder();
    }

    pub(super) fn follow(&mut self, now: Duration, to: Whereabouts) -> Result<(), SessionError> {
        let moves = self.detour.as_ref().map_or(0, |it| it.moves) + 1;
        if moves > MAX_MOVES || to.invite().is_none() {
            let why = cause!(
                "the room is on the server at {0}, which does not answer",
                to.address
            );
            return Err(SessionError::Unreachable(why));
        }
        self.detour = Some(Detour {
            to,
            is_next: true,
            moves,
        });
        // Two servers can each think for a moment that the other has the room.
        let until = now + PAUSE_BEFORE_REDIAL * u32::from(moves - 1);
        self.link = Link::Down { until };
        Ok(())
    }

    pub(super) fn note_arrival(&mut self) {
        if let Some(detour) = &mut self.detour {
            detour.moves = 0;
        }
    }

    /// The transport could not connect, or has lost its connection, for the reason given.
    pub fn disconnected(&mut self, now: Duration, why: Cause) {
        // The silence was this program's own, as when a laptop sleeps, so the server gets a fair try.
        if now >= self.updated_at + SILENCE_BEFORE_REDIAL {
            self.contact = self.contact.and(Some(now));
        }
        if let (Link::Dialling, Some(detour)) = (&self.link, &mut self.detour) {
            detour.is_next = !detour.is_next;
        }
        let patience = match self.is_mid_event() {
            true => REDIAL_FOR_AN_EVENT,
            false => REDIAL_FOR,
        };
        match self.contact {
            _ if matches!(self.link, Link::Ended(_)) => {}
            None => self.end(Some(SessionError::Unreachable(why))),
            Some(contact) if now >= contact + patience => self.end(Some(SessionError::Lost(why))),
            Some(_) => {
                self.link = Link::Down {
                    until: now + PAUSE_BEFORE_REDIAL,
                }
            }
        }
    }

    /// Takes a packet that arrived at the time given.
    pub fn receive(&mut self, arrived: Duration, packet: &Packet) {
        let Link::Up {
            introducing,
            heard_at,
            ..
        } = &mut self.link
        else {
            return;
        };
        *heard_at = arrived;
        // A server that greets and then turns the player away must not keep them redialling for ever.
        let counts_as_contact = introducing.is_none() || self.contact.is_none();
        let ungreeted = introducing.as_mut().filter(|it| !it.is_greeted);
        let handled = match (ungreeted, packet.channel) {
            (None, _) => ServerMessage::from_bytes(&packet.bytes)
                .map_err(SessionError::from)
                .and_then(|message| self.handle(arrived, message)),
            (Some(introduction), Channel::Reliable) => negotiate(&packet.bytes)
                .map(|_| introduction.is_greeted = true)
                .map_err(SessionError::from),
            (Some(_), Channel::Unreliable) => return,
        };
        match handled {
            Ok(()) if counts_as_contact => self.contact = Some(arrived),
            Ok(()) => {}
            // The place that is lacking may be the one that the player's last connection still holds.
            Err(SessionError::Closed(
                why @ (Refusal::ServerFull | Refusal::TooManyConnections),
            )) if self.room.is_some() => self.disconnected(arrived, why.explain()),
            Err(SessionError::Closed(why @ (Refusal::ShuttingDown | Refusal::HostingStopped)))
                if self.is_mid_event() =>
            {
                self.disconnected(arrived, why.explain())
            }
            Err(error) => self.end(Some(error)),
        }
    }

    pub(super) fn is_mid_event(&self) -> bool {
        self.room.as_ref().is_some_and(Room::is_mid_event)
    }

    /// Dials or gives up on a silent connection, if either is due.
    pub(super) fn tend_link(&mut self, now: Duration) {
        match self.link {
            Link::Down { until } if now >= until => {
                self.link = Link::Dialling;
                self.commands.push_back(Command::Dial);
            }
            Link::Up { heard_at, .. } if now >= heard_at + SILENCE_BEFORE_REDIAL => {
                self.disconnected(now, cause!("the server stopped answering"));
            }
            _ => {}
        }
    }

    pub(super) fn ping_if_due(&mut self, now: Duration, actions_will_follow: bool) {
        let Link::Up {
            pinged_at,
            introducing: None,
            ..
        } = &mut self.link
        else {
            return;
        };
        let interval = if self.clock.samples() < EARLY_PINGS {
            EARLY_PING_INTERVAL
        } else if actions_will_follow {
            PING_INTERVAL + PING_PATIENCE
        } else {
            PING_INTERVAL
        };
        if pinged_at.is_none_or(|last| now >= last + interval) {
            *pinged_at = Some(now);
            let round_trip_ms = self
                .clock
                .round_trip()
                .as_millis()
                .try_into()
                .unwrap_or(u16::MAX);
            self.send(&ClientMessage::Ping {
                sent_ms: now.as_millis() as u64,
                round_trip_ms,
            });
        }
    }
}
