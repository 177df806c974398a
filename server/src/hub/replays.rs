//! Requests for the replays that the server keeps.

use counterstack_shared::net::{Refusal, RoomName, ServerMessage};

use super::{Hub, RoomKey, too_many_guesses};
use crate::context::ConnectionId;
use crate::limits::{DOWNLOADS, WRONG_GUESSES};

impl Hub {
    /// Sends the replay that is `wanted` or, with none, the list.
    pub(super) fn serve_replays(
        &mut self,
        id: ConnectionId,
        wanted: Option<u64>,
        room: Option<&RoomName>,
    ) -> Result<(), Refusal> {
        let (now, room) = (self.context.now, room.and_then(RoomKey::of));
        let (Some(hello), Some(connection)) = (self.hello(id), self.connections.get(&id)) else {
            return Ok(());
        };
        let source = self.sources.entry(connection.address).or_default();
        if !source.downloads.spend(DOWNLOADS, now) {
            return Err(Refusal::TooManyMessages);
        }
        // A name opens replays as it opens a room, so it can be guessed no faster.
        if room.is_some() && !source.wrong_guesses.spend(WRONG_GUESSES, now) {
            let wait = source.wrong_guesses.wait(WRONG_GUESSES, now);
            return Err(too_many_guesses(wait));
        }
        let archive = self.context.archive.as_ref();
        let answer = match wanted {
            None => ServerMessage::Replays(
                archive.map(|it| it.list(hello.token, room.as_ref())).unwrap_or_default(),
            ),
            Some(replay) => {
                let file = archive.and_then(|it| it.fetch(replay, hello.token, room.as_ref()));
                ServerMessage::Replay(file.ok_or(Refusal::NoSuchReplay)?.to_vec())
            }
        };
        self.context.send(id, &answer);
        Ok(())
    }
}
