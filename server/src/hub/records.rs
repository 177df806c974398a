//! Putting connections' questions to the store, within their limits, and taking its replies.

use std::time::Duration;

use counterstack_shared::net::{
    Account, Answer, Board, Listing, MAX_UPLOAD_BYTES, PlayerId, Query, Refusal, RoomName,
    ServerMessage, Whereabouts,
};

use super::Hub;
use super::connection::SourceUsage;
use crate::config::Ladder;
use crate::ids::ConnectionId;
use crate::jobs::{Job, Question, Reply, Response, SignedIn};
use crate::limits::{DOWNLOADS, QUERIES, Rate, RateLimiter};
use crate::room_names::RoomKey;

/// If the store takes longer to say who a caller is, they go on under the name that they gave.
const SIGN_IN_PATIENCE: Duration = Duration::from_millis(700);

/// What the hub knows of its store, and of the other servers that share it.
pub(crate) struct Records {
    pub(super) ladder: Ladder,
    /// Where this server is, if there can be others.
    pub(super) whereabouts: Option<Whereabouts>,
    pub(super) is_beating: bool,
    /// Whether the last beat had news.
    pub(super) is_reachable: bool,
    pub(super) listings: Vec<Listing>,
    pub(super) others: Vec<Board>,
    pub(super) refuge: Option<Whereabouts>,
}

impl Records {
    pub(crate) fn new(ladder: Ladder, whereabouts: Option<Whereabouts>) -> Self {
        Self {
            ladder,
            whereabouts,
            is_beating: false,
            is_reachable: true,
            listings: Vec::new(),
            others: Vec::new(),
            refuge: None,
        }
    }

    pub(super) fn is_shared(&self) -> bool {
        self.whereabouts.is_some()
    }
}

impl Hub {
    pub(super) fn ask(&mut self, id: ConnectionId, question: Question) {
        if let Some(caller) = self.caller(id).cloned() {
            self.context
                .submit(Job::Ask(id, Box::new(caller), question));
        }
    }

    pub(super) fn spend(
        &mut self,
        id: ConnectionId,
        rate: Rate,
        limiter: fn(&mut SourceUsage) -> &mut RateLimiter,
    ) -> bool {
        let source = self
            .sources
            .entry(self.connections[&id].address)
            .or_default();
        limiter(source).spend(rate, self.context.now)
    }

    /// Counts a caller against their address, unless they are on the ladder already.
    pub(super) fn allow_enrolment(&mut self, id: ConnectionId) -> Result<(), Refusal> {
        let rate = self.context.limits.identities();
        let is_allowed =
            self.connections[&id].is_enrolled || self.spend(id, rate, |it| &mut it.identities);
        is_allowed.then_some(()).ok_or(Refusal::TooManyIdentities)
    }

    fn allow_upload(&mut self, id: ConnectionId) -> Result<(), Refusal> {
        let is_allowed = self.spend(id, self.context.limits.uploads(), |it| &mut it.uploads);
        is_allowed.then_some(()).ok_or(Refusal::TooManyUploads)
    }

    pub(super) fn begin_sign_in(&mut self, id: ConnectionId) {
        let (Some(records), Some(connection)) = (&self.records, self.connections.get_mut(&id))
        else {
            return;
        };
        // A player on the way back to a round must not wait for a database that is known to be away.
        let is_awaited = records.is_reachable;
        connection.held = Some((self.context.now + SIGN_IN_PATIENCE, Vec::new()));
        self.ask(id, Question::SignIn);
        if !is_awaited {
            self.stop_waiting_for_sign_in(id);
        }
    }

    /// The client is still told that there is a ladder, before anything is answered.
    pub(super) fn stop_waiting_for_sign_in(&mut self, id: ConnectionId) {
        self.context
            .send(id, &ServerMessage::Account(Account::default()));
        self.release_held(id);
    }

    fn release_held(&mut self, id: ConnectionId) {
        let held = self.connections.get_mut(&id).and_then(|it| it.held.take());
        for request in held.into_iter().flat_map(|(_, requests)| requests) {
            self.take_request(id, request);
        }
    }

    pub(super) fn begin_rename(&mut self, id: ConnectionId) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.is_renaming = true;
        }
        match self.records {
            Some(_) => self.ask(id, Question::SignIn),
            None => self.take_sign_in(id, Err(Refusal::NoLadder)),
        }
    }

    fn take_sign_in(&mut self, id: ConnectionId, answer: Result<SignedIn, Refusal>) {
        let Some(connection) = self.connections.get_mut(&id) else {
            return;
        };
        let is_renaming = std::mem::take(&mut connection.is_renaming);
        match answer {
            Ok(SignedIn {
                shown,
                blocked,
                account,
            }) => {
                connection.is_enrolled = account.standing.is_some();
                let standing = account
                    .standing
                    .as_ref()
                    .filter(|it| it.wins + it.losses > 0);
                self.change_caller(id, |caller| {
                    caller.rating = standing.map(|it| it.rating);
                    (caller.shown, caller.blocked) = (shown, blocked)
                });
                self.context.send(id, &ServerMessage::Account(account));
            }
            Err(ban @ Refusal::BannedFromServer(_)) => return self.dismiss(id, ban),
            Err(Refusal::NoLadder) => {
                self.change_caller(id, |caller| caller.shown = caller.name.clone())
            }
            Err(_) => {
                if !connection.is_enrolled {
                    self.context
                        .send(id, &ServerMessage::Account(Account::default()));
                }
                self.change_caller(id, |caller| caller.shown = caller.name.clone());
            }
        }
        if let Some(name) = self
            .caller(id)
            .filter(|_| is_renaming)
            .map(|it| it.shown.clone())
            && self.is_in_a_room(id)
        {
            let result = self.in_room(id, |room, context| room.rename(context, id, &name));
            self.report(id, ServerMessage::Refused, result.unwrap_or(Ok(())));
        }
        self.release_held(id);
    }

    pub(super) fn list_kept(
        &mut self,
        id: ConnectionId,
        before: u64,
        room: Option<&RoomName>,
    ) -> Result<(), Refusal> {
        let room = room.and_then(RoomKey::of);
        let nothing = ServerMessage::Replays(Vec::new());
        self.ask_for_kept(id, Question::ListKept { before, room }, &nothing)
    }

    pub(super) fn fetch_kept(
        &mut self,
        id: ConnectionId,
        replay: u64,
        room: Option<&RoomName>,
    ) -> Result<(), Refusal> {
        let room = room.and_then(RoomKey::of);
        let nothing = ServerMessage::Refused(Refusal::NoSuchReplay);
        self.ask_for_kept(id, Question::FetchKept { id: replay, room }, &nothing)
    }

    /// `nothing` is the answer of a server that keeps none.
    fn ask_for_kept(
        &mut self,
        id: ConnectionId,
        question: Question,
        nothing: &ServerMessage,
    ) -> Result<(), Refusal> {
        if !self.spend(id, DOWNLOADS, |it| &mut it.downloads) {
            return Err(Refusal::TooManyMessages);
        }
        match self.archive {
            Some(_) => self.ask(id, question),
            None => self.context.send(id, nothing),
        }
        Ok(())
    }

    pub(super) fn take_upload(&mut self, id: ConnectionId, part: &[u8]) {
        let begun = self
            .connections
            .get_mut(&id)
            .and_then(|it| it.upload.take());
        let file = begun.unwrap_or_else(|| match self.records {
            Some(_) => self.allow_upload(id).map(|()| Vec::new()),
            None => Err(Refusal::NoLadder),
        });
        let file = file.and_then(|mut file| {
            file.extend_from_slice(part);
            let fits = file.len() <= MAX_UPLOAD_BYTES;
            fits.then_some(file).ok_or(Refusal::UploadTooLarge)
        });
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.upload = Some(file);
        }
    }

    pub(super) fn query(&mut self, id: ConnectionId, query: Query) {
        match self.question_of(id, query) {
            Ok(question) => self.ask(id, question),
            Err(refusal) => self
                .context
                .refuse(id, |why| ServerMessage::Answer(Err(why)), refusal),
        }
    }

    fn question_of(&mut self, id: ConnectionId, query: Query) -> Result<Question, Refusal> {
        let upload = self
            .connections
            .get_mut(&id)
            .and_then(|it| it.upload.take());
        self.records.as_ref().ok_or(Refusal::NoLadder)?;
        if self.connections[&id].is_querying || !self.spend(id, QUERIES, |it| &mut it.queries) {
            return Err(Refusal::TooManyMessages);
        }
        let file = upload.transpose()?.unwrap_or_default();
        let mut subject = None;
        match query {
            Query::Block(member) | Query::Report(member, _) => {
                let found = self.in_room(id, |room, _| room.subject(id, member));
                subject = Some(found.flatten().ok_or(Refusal::NoSuchPlayer)?);
                self.allow_upload(id)?;
            }
            Query::Deposit(..) => self.allow_upload(id)?,
            Query::Deal(_) => self.allow_enrolment(id)?,
            Query::Erase if self.is_in_a_room(id) || self.connections[&id].is_seeking() => {
                return Err(Refusal::LeaveRoomFirst);
            }
            _ => {}
        }
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.is_querying = true;
        }
        Ok(Question::Query(query, file, subject))
    }

    pub(crate) fn take_reply(&mut self, now: Duration, reply: Reply) {
        self.context.now = now;
        match reply {
            Reply::To(id, _) if !self.connections.contains_key(&id) => {}
            Reply::To(id, Response::SignedIn(answer)) => self.take_sign_in(id, answer),
            Reply::To(id, Response::Enrolled(answer)) => self.take_enrolment(id, answer),
            Reply::To(id, Response::Located(room, server)) => self.take_location(id, room, server),
            Reply::To(id, Response::Kept(message)) => self.context.send(id, &message),
            Reply::To(id, Response::Answer(answer)) => {
                self.connections
                    .entry(id)
                    .and_modify(|it| it.is_querying = false);
                // These follow whatever changes an account or its blocks.
                if let Ok(Answer::Done | Answer::Dealt { .. } | Answer::Holdings(_)) = answer {
                    self.ask(id, Question::SignIn);
                }
                self.context.send(id, &ServerMessage::Answer(answer));
            }
            Reply::Stored(room, players, set) => {
                if let Some(room) = room {
                    self.rooms.with(&mut self.context, room, |room, context| {
                        room.note_stored(context, set)
                    });
                }
                for id in players
                    .into_iter()
                    .flat_map(|it| self.connections_of(it))
                    .collect::<Vec<_>>()
                {
                    self.ask(id, Question::SignIn);
                }
            }
            Reply::Beat(news) => self.take_news(news),
        }
    }

    pub(super) fn connections_of(&self, player: PlayerId) -> Vec<ConnectionId> {
        let own = self
            .connections
            .iter()
            .filter(|(_, it)| it.caller().is_some_and(|it| it.id == player));
        own.map(|(&id, _)| id).collect()
    }
}
