//! CPUs that the host seats. Each is a player of its own, connected from the host's machine, so
//! the server checks it like anyone else.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use counterstack_bot::{Guest, Opponent, Threaded};
use counterstack_shared::Name;
use counterstack_shared::files::{self, Home};
use counterstack_shared::net::{Invite, PlayerKey, Profile, Request, SessionEvent};
use counterstack_shared::quic::Client;

/// A fraction of a tick, so that no tick is noticed late.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Dropping this makes them all leave.
#[derive(Default)]
pub(super) struct Cpus(Vec<(Sender<()>, JoinHandle<Option<String>>)>);

impl Cpus {
    pub(super) fn seat(&mut self, invite: Invite, home: Home, opponent: Opponent, name: Name) {
        let (stay, dismissed) = channel();
        let play = move || {
            let join = Request::Join { room: invite.room.clone()?, watch: false };
            // A key of its own, so that banning it does not ban the host.
            let mut client = Client::new(
                invite,
                Profile { name, key: PlayerKey::new(files::entropy()), cpu: true },
                home,
            );
            let mut guest =
                Guest::new(opponent, u64::from_le_bytes(files::entropy()), Threaded::spawn);
            client.session_mut().request(join);
            while dismissed.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                client.update();
                let session = client.session_mut();
                while let Some(event) = session.poll_event() {
                    match event {
                        SessionEvent::Refused(refusal) if session.room().is_none() => {
                            return Some(refusal.to_string());
                        }
                        SessionEvent::Removed(_) => return None,
                        _ => {}
                    }
                }
                if let Some(error) = session.error() {
                    return Some(error.to_string());
                }
                guest.update(session);
            }
            client.session_mut().request(Request::Leave);
            None
        };
        self.0.push((stay, std::thread::spawn(play)));
    }

    /// Why one could not stay, if one has just gone.
    pub(super) fn poll_failure(&mut self) -> Option<String> {
        let index = self.0.iter().position(|(_, thread)| thread.is_finished())?;
        self.0.swap_remove(index).1.join().ok()?
    }
}

impl Drop for Cpus {
    fn drop(&mut self) {
        // All are dismissed before any is waited for.
        let threads: Vec<_> = self.0.drain(..).map(|(_, thread)| thread).collect();
        threads.into_iter().for_each(|thread| _ = thread.join());
    }
}
