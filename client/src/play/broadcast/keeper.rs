//! Keeping a screen in its room, with nobody there to press a key.

use std::time::Duration;

use counterstack_shared::net::{
    EventRequest, LobbyRequest, Refusal, RoomName, Session, SessionError, SessionEvent, Viewing,
    WireError,
};

const REDIAL_AFTER: Duration = Duration::from_secs(3);
/// A server forgives an address one wrong room name in three seconds, and the players may share
/// the screen's address. So after a few quick tries it takes only a fifth of that.
const QUICK_TRIES: u32 = 4;
const ASK_SOON: Duration = Duration::from_secs(4);
const ASK_LATER: Duration = Duration::from_secs(15);
/// A server can be set to close a connection that has only pinged for a minute.
const STIR_EVERY: Duration = Duration::from_secs(40);
const FOLLOW_EVERY: Duration = Duration::from_secs(2);
/// Long enough for another screen in the room to step down as well.
const STAND_ASIDE_FOR: Duration = Duration::from_secs(1);

/// Why there is nothing to show. None of these names the room or the server, since a stream would show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    Connecting,
    WrongVersion,
    Refused(Refusal),
}

pub(super) struct Keeper {
    room: RoomName,
    pub(super) trouble: Option<Trouble>,
    ask_at: Option<Duration>,
    redial_at: Option<Duration>,
    stir_at: Duration,
    follow_at: Duration,
    /// Since it was last in the room.
    refusals: u32,
    /// Whether it has had company since it entered the room.
    has_seen_others: bool,
}

impl Keeper {
    pub(super) fn new(room: RoomName) -> Self {
        Self {
            room,
            trouble: Some(Trouble::Connecting),
            ask_at: Some(Duration::ZERO),
            redial_at: None,
            stir_at: Duration::ZERO,
            follow_at: Duration::ZERO,
            refusals: 0,
            has_seen_others: false,
        }
    }

    pub(super) fn hear(&mut self, event: &SessionEvent, now: Duration) {
        match event {
            SessionEvent::Entered => (self.refusals, self.has_seen_others) = (0, false),
            SessionEvent::Refused(refusal) | SessionEvent::Removed(refusal) => {
                self.refusals += 1;
                let wait = match refusal {
                    Refusal::TooManyGuesses(seconds) => {
                        2 * ASK_LATER + Duration::from_secs((*seconds).min(600).into())
                    }
                    _ if self.refusals <= QUICK_TRIES => ASK_SOON,
                    _ => ASK_LATER,
                };
                self.ask_at = Some(now + wait);
                self.trouble = Some(Trouble::Refused(refusal.clone()));
            }
            _ => {}
        }
    }

    /// Returns whether it is time for a new session.
    pub(super) fn tend(&mut self, session: &mut Session, now: Duration) -> bool {
        // Coming back by itself would undo what the host has done.
        if let Some(Trouble::Refused(Refusal::Kicked | Refusal::Banned)) = self.trouble {
            return false;
        }
        if let Some(error) = session.error() {
            return self.mourn(error, now);
        }
        if let Some(room) = session.room() {
            self.ask_at = None;
            self.trouble = (!session.is_connected()).then_some(Trouble::Connecting);
            self.has_seen_others |= room.roster.members.len() > 1;
            // A room passes to whoever is left in it. Nobody could run it from a screen.
            let is_idle = session.round().is_none_or(|it| it.outcome().is_some());
            if room.roster.host == room.you && self.has_seen_others && is_idle {
                session.request(LobbyRequest::Leave);
                self.ask_at = Some(now + STAND_ASIDE_FOR);
            } else if room.event.is_some() && is_idle && now >= self.follow_at {
                // Again and again, since a server that has been started afresh has forgotten.
                self.follow_at = now + FOLLOW_EVERY;
                session.request(EventRequest::View(Viewing::Closest));
            } else if now >= self.stir_at {
                self.stir_at = now + STIR_EVERY;
                session.request(LobbyRequest::ListRooms);
            }
        } else if self.ask_at.take_if(|at| now >= *at).is_some() {
            let room = self.room.clone();
            session.request(LobbyRequest::Join { room, watch: true });
        }
        false
    }

    fn mourn(&mut self, error: &SessionError, now: Duration) -> bool {
        let trouble = match error {
            SessionError::Closed(refusal) => Trouble::Refused(refusal.clone()),
            SessionError::Wire(WireError::Version { .. }) => Trouble::WrongVersion,
            _ => Trouble::Connecting,
        };
        self.trouble = Some(trouble);
        let is_due = now >= *self.redial_at.get_or_insert(now + REDIAL_AFTER);
        if is_due {
            self.redial_at = None;
            self.ask_at.get_or_insert(now);
        }
        is_due
    }
}
