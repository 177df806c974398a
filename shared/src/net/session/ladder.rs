//! A session's dealings with a server's ladder: the queue, and queries.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Seeking, Session, SessionEvent};
use crate::net::{
    Account, Answer, LadderRequest, LobbyRequest, MAX_UPLOAD_BYTES, Query, RatedStage, Refusal,
    RoomName,
};

/// Decoding may take eight times as much, and that must be within a message's limit.
const UPLOAD_PART_BYTES: usize = 4 << 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Ladder {
    pub(super) account: Option<Account>,
    pub(super) seeking: Option<Seeking>,
    /// With their files. Only the first is with the server, so that a burst is never refused.
    queries: VecDeque<(Query, Vec<u8>)>,
    is_first_sent: bool,
}

impl Session {
    /// There is one once a server with a ladder has been greeted.
    pub fn account(&self) -> Option<&Account> {
        self.ladder.account.as_ref()
    }

    /// The wait for a rated set, while it lasts.
    pub fn seeking(&self) -> Option<Seeking> {
        self.ladder.seeking
    }

    /// How long is left for confirming a rated set.
    pub fn time_to_confirm(&self) -> Option<Duration> {
        let RatedStage::Confirming(until_ms) = self.room.as_ref()?.rated.as_ref()?.stage else {
            return None;
        };
        self.time_until(until_ms)
    }

    /// Leaves any room, and waits for a rated set. The wait outlasts a lost connection, and a rival
    /// who does not confirm.
    pub fn seek(&mut self) {
        self.request(LobbyRequest::Leave);
        self.ladder.seeking = Some(Seeking::default());
        self.request(LadderRequest::Seek);
    }

    /// Ends that wait.
    pub fn stop_seeking(&mut self) {
        if self.ladder.seeking.take().is_some() {
            self.request(LadderRequest::StopSeeking);
            // A pairing may be on its way.
            self.request(LobbyRequest::Leave);
        }
    }

    /// Asks the ladder, as soon as there is a connection.
    pub fn ask(&mut self, query: Query) {
        self.ask_about(query, Vec::new());
    }

    /// The same, for a query that takes a file.
    pub fn ask_about(&mut self, query: Query, file: Vec<u8>) {
        if file.len() > MAX_UPLOAD_BYTES {
            let refused = SessionEvent::Answer(query, Err(Refusal::UploadTooLarge));
            return self.events.push_back(refused);
        }
        self.ladder.queries.push_back((query, file));
        self.send_next_query();
    }

    fn send_next_query(&mut self) {
        if self.is_connected()
            && !self.ladder.is_first_sent
            && let Some((query, file)) = self.ladder.queries.front().cloned()
        {
            self.ladder.is_first_sent = true;
            for part in file.chunks(UPLOAD_PART_BYTES) {
                self.request(LadderRequest::Upload(part.to_vec()));
            }
            self.request(LadderRequest::Ask(query));
        }
    }

    /// On a new connection, asks again for whatever has had no answer.
    pub(super) fn resume_ladder(&mut self) {
        if self.ladder.seeking.is_some() && self.entering.is_none() {
            self.request(LadderRequest::Seek);
        }
        self.ladder.is_first_sent = false;
        self.send_next_query();
    }

    pub(super) fn take_query_answer(&mut self, answer: Result<Answer, Refusal>) {
        if std::mem::take(&mut self.ladder.is_first_sent)
            && let Some((query, _)) = self.ladder.queries.pop_front()
        {
            self.events.push_back(SessionEvent::Answer(query, answer));
        }
        self.send_next_query();
    }

    pub(super) fn take_queue_news(&mut self, news: Result<u32, Refusal>) {
        match (&mut self.ladder.seeking, news) {
            (None, _) => {}
            (Some(seeking), Ok(others)) => seeking.others = Some(others),
            (Some(_), Err(refusal)) => {
                self.ladder.seeking = None;
                self.events.push_back(SessionEvent::Refused(refusal));
            }
        }
    }

    /// The wait goes on until the room has been entered, which can fail if the rival is quick to decline.
    pub(super) fn take_pairing(&mut self, room: RoomName) {
        if self.ladder.seeking.is_some() {
            self.request(LobbyRequest::Join { room, watch: false });
        }
    }
}
