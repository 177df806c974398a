//! CPUs that the host seats. Each is a player of its own, connected from the host's machine, so
//! the server checks it like anyone else.

use counterstack_bot::{Opponent, RoomPlayer, Threaded};
use counterstack_shared::files::{self, Home, load_or_create_key};
use counterstack_shared::net::{
    EventRequest, Invite, LobbyRequest, PlayerKey, Profile, SessionEvent,
};
use counterstack_shared::{Cause, Explain, Name};

use crate::platform::{Client, Poller};

/// Dropping this makes them all leave.
#[derive(Default)]
pub(super) struct Cpus(Vec<Poller<Result<(), Cause>>>);

struct Seated {
    client: Client,
    player: RoomPlayer<Threaded>,
    /// Until an event has been told it.
    rating: Option<f64>,
}

impl Seated {
    /// Returns why it has gone, once it has.
    fn step(&mut self) -> Option<Result<(), Cause>> {
        self.client.update();
        let session = self.client.session_mut();
        while let Some(event) = session.poll_event() {
            match event {
                SessionEvent::Refused(refusal) if session.room().is_none() => {
                    return Some(Err(refusal.explain()));
                }
                SessionEvent::Removed(_) => return Some(Ok(())),
                _ => {}
            }
        }
        let is_at_an_event = session.room().is_some_and(|room| room.event.is_some());
        if let Some(rating) = self.rating.take_if(|_| is_at_an_event) {
            session.request(EventRequest::Rating(rating as i32));
        }
        self.player.update(session);
        session.error().map(|error| Err(error.explain()))
    }
}

impl Drop for Seated {
    fn drop(&mut self) {
        self.client.session_mut().request(LobbyRequest::Leave);
    }
}

/// It is not the host's, so that banning it does not ban them. It is the same each time, so that it
/// can go back to its place in an event.
fn key_of(host: &PlayerKey, opponent: &Opponent) -> PlayerKey {
    host.of_program(&Name::new(opponent.name()))
}

impl Cpus {
    /// Seats those of an event's `programs` that this player seated in an earlier run of the game.
    pub(super) fn seat_again(
        &mut self,
        invite: &Invite,
        home: &Home,
        programs: &[(Name, [u8; 4])],
        opponents: &[Opponent],
    ) {
        let Some(host) = self.0.is_empty().then(|| self.key(home)).flatten() else {
            return;
        };
        for opponent in opponents {
            let id = key_of(&host, opponent).id();
            let own = programs.iter().filter(|(_, mark)| id.0.starts_with(mark));
            own.for_each(|(name, _)| {
                self.seat(invite.clone(), home, opponent.clone(), name.clone())
            });
        }
    }

    /// If it cannot be read, the next update says why.
    fn key(&mut self, home: &Home) -> Option<PlayerKey> {
        let fail = |error: files::FileError| {
            let cause = error.explain();
            self.0.push(Poller::start(move || Some(Err(cause.clone()))));
        };
        load_or_create_key(home).map_err(fail).ok()
    }

    pub(super) fn seat(&mut self, invite: Invite, home: &Home, opponent: Opponent, name: Name) {
        let Some((room, host)) = invite.room.clone().zip(self.key(home)) else {
            return;
        };
        let rating = opponent.rating();
        let profile = Profile {
            name,
            key: key_of(&host, &opponent),
            cpu: true,
        };
        let player = RoomPlayer::new(
            opponent,
            u64::from_le_bytes(files::entropy()),
            Threaded::spawn,
        );
        let mut seated = Seated {
            client: Client::new(invite, profile, home.clone()),
            player,
            rating,
        };
        seated
            .client
            .session_mut()
            .request(LobbyRequest::Join { room, watch: false });
        self.0.push(Poller::start(move || seated.step()));
    }

    /// Call it on every frame. Returns why one could not stay, if one has just gone.
    pub(super) fn update(&mut self) -> Option<Cause> {
        let mut failure = None;
        self.0.retain_mut(|cpu| match cpu.poll() {
            None => true,
            Some(Ok(())) => false,
            Some(Err(cause)) => {
                failure = Some(cause);
                false
            }
        });
        failure
    }
}
