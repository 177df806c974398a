//! The queue for rated sets: this server's own, or its part of one that several share.

use std::time::Duration;

use counterstack_shared::net::{Board, PlayerId, Refusal, RoomName, RoomSettings, ServerMessage};

use super::Hub;
use super::entry::DEAD_AFTER;
use crate::ids::ConnectionId;
use crate::jobs::{Job, News, NodeReport, Question};
use crate::limits::QUERIES;
use crate::matchmaking::{self, Seeker};
use crate::room::Room;

/// One connection's place in the queue.
pub(super) struct Wait {
    since: Duration,
    /// Once the store has given it.
    seeker: Option<Box<Seeker>>,
    /// The count of others that they were last told.
    told: Option<u32>,
}

impl Hub {
    pub(super) fn seek(&mut self, id: ConnectionId) {
        if self.connections[&id].is_seeking() {
            return;
        }
        let allowed = if self.records.is_none() {
            Err(Refusal::NoLadder)
        } else if self.is_in_a_room(id) {
            Err(Refusal::LeaveRoomFirst)
        } else if self.spend(id, QUERIES, |it| &mut it.queries) {
            self.allow_enrolment(id)
        } else {
            Err(Refusal::TooManyMessages)
        };
        if allowed.is_ok() {
            let wait = Wait {
                since: self.context.now,
                seeker: None,
                told: None,
            };
            self.connections
                .entry(id)
                .and_modify(|it| it.wait = Some(wait));
            self.ask(id, Question::Enrol);
        }
        self.report(id, |why| ServerMessage::Queue(Err(why)), allowed);
    }

    fn end_wait(&mut self, id: ConnectionId, why: Refusal) {
        if self
            .connections
            .get_mut(&id)
            .and_then(|it| it.wait.take())
            .is_some()
        {
            self.report(id, |why| ServerMessage::Queue(Err(why)), Err(why));
        }
    }

    pub(super) fn take_enrolment(
        &mut self,
        id: ConnectionId,
        answer: Result<Box<Seeker>, Refusal>,
    ) {
        let seeker = match answer {
            Ok(seeker) if self.connections[&id].is_seeking() => seeker,
            Ok(_) => return,
            Err(why) => return self.end_wait(id, why),
        };
        for other in self
            .connections_of(seeker.id)
            .into_iter()
            .filter(|&it| it != id)
        {
            self.end_wait(other, Refusal::SeekingElsewhere);
        }
        if let Some(wait) = self
            .connections
            .get_mut(&id)
            .and_then(|it| it.wait.as_mut())
        {
            wait.seeker = Some(seeker);
        }
        self.ask(id, Question::SignIn);
    }

    /// Those who can be paired just now: they are being heard, and have no set to finish.
    fn seekers(&self, contenders: &[(Board, [PlayerId; 2])]) -> Vec<Seeker> {
        let now = self.context.now;
        let ready = self.connections.values().filter_map(|connection| {
            let Wait { since, seeker, .. } = connection.wait.as_ref()?;
            let seeker = Seeker {
                ping_ms: connection.ping_ms,
                waited_seconds: (now - *since).as_secs_f64(),
                ..Seeker::clone(seeker.as_ref()?)
            };
            let is_free = !contenders.iter().any(|(_, pair)| pair.contains(&seeker.id));
            let is_heard = now < connection.pulse().heard_at + DEAD_AFTER;
            (is_free && is_heard && !self.context.shutting_down).then_some(seeker)
        });
        ready.collect()
    }

    /// Does all that is due of the store and the queue. Call it twice a second.
    pub(super) fn tend_records(&mut self) {
        let Some(records) = &self.records else { return };
        let now = self.context.now;
        let contenders = Vec::from_iter(self.rooms.each(Room::contenders).flatten());
        let seekers = self.seekers(&contenders);
        let playing = Vec::from_iter(contenders.iter().flat_map(|&(board, _)| [board; 2]));
        let is_draining = self.context.shutting_down;
        let rooms = || {
            let open = self.rooms.digests(|room| !is_draining || room.is_busy(now));
            Vec::from_iter(open.into_iter().chain(self.calendar.digests()))
        };
        let report = records.whereabouts.clone().map(|whereabouts| NodeReport {
            whereabouts,
            is_draining,
            seekers: seekers.clone(),
            playing: playing.clone(),
            listings: if is_draining {
                Vec::new()
            } else {
                self.rooms.listings()
            },
            rooms: rooms(),
        });
        let is_beating = records.is_beating;
        // One who queues from a game that has been started again has a set to finish first.
        for (player, room) in Vec::from_iter(self.rooms.each(Room::awaited).flatten()) {
            self.summon(player, &room);
        }
        self.tell_counts(playing);
        if report.is_none() {
            for pair in matchmaking::pair(&seekers, seekers.len()) {
                self.host(None, pair.map(|at| seekers[at].clone()));
            }
        }
        if !is_beating && let Some(records) = &mut self.records {
            records.is_beating = true;
            self.context.submit(Job::Beat(report.map(Box::new)));
        }
        let is_overdue = |held: &(Duration, _)| now >= held.0;
        let overdue = self
            .connections
            .iter()
            .filter(|(_, it)| it.held.as_ref().is_some_and(is_overdue));
        for id in Vec::from_iter(overdue.map(|(&id, _)| id)) {
            self.stop_waiting_for_sign_in(id);
        }
    }

    fn tell_counts(&mut self, mut boards: Vec<Board>) {
        let waiting = self
            .connections
            .values()
            .filter_map(|it| it.wait.as_ref()?.seeker.as_ref());
        boards.extend(waiting.map(|seeker| seeker.board));
        boards.extend(self.records.iter().flat_map(|it| &it.others));
        let programs = boards.iter().filter(|&&it| it == Board::Programs).count();
        for (&id, connection) in &mut self.connections {
            let Some(Wait {
                seeker: Some(seeker),
                told,
                ..
            }) = &mut connection.wait
            else {
                continue;
            };
            let alike = if seeker.board == Board::Programs {
                programs
            } else {
                boards.len() - programs
            };
            let others = alike as u32 - 1;
            if told.replace(others) != Some(others) {
                self.context.send(id, &ServerMessage::Queue(Ok(others)));
            }
        }
    }

    /// Opens a pair's room. If there is no place for one, they go on waiting.
    fn host(&mut self, name: Option<RoomName>, pair: [Seeker; 2]) {
        let Some(records) = &self.records else { return };
        let settings = RoomSettings {
            rules: records.ladder.rules.clone(),
            first_to: if pair[0].board == Board::Programs {
                1
            } else {
                records.ladder.first_to
            },
            spectators: false,
            ..RoomSettings::default()
        };
        let players = pair.each_ref().map(|seeker| seeker.id);
        let opened = self
            .rooms
            .open(&mut self.context, name)
            .ok()
            .and_then(|id| {
                self.rooms.with(&mut self.context, id, |room, context| {
                    room.make_rated(context, pair, settings);
                    room.name().clone()
                })
            });
        if let Some(room) = opened {
            players
                .into_iter()
                .for_each(|player| self.summon(player, &room));
        }
    }

    fn summon(&mut self, player: PlayerId, room: &RoomName) {
        for id in self.connections_of(player) {
            if self
                .connections
                .get_mut(&id)
                .and_then(|it| it.wait.take())
                .is_some()
            {
                self.context.send(id, &ServerMessage::Paired(room.clone()));
            }
        }
    }

    pub(super) fn take_news(&mut self, news: Option<Box<News>>) {
        let Some(records) = &mut self.records else {
            return;
        };
        records.is_beating = false;
        records.is_reachable = news.is_some();
        let News {
            banned,
            hosted,
            summoned,
            listings,
            others,
            refuge,
        } = *news.unwrap_or_default();
        (records.listings, records.others, records.refuge) = (listings, others, refuge);
        for (player, why) in banned {
            for id in self.connections_of(player) {
                self.dismiss(id, Refusal::BannedFromServer(why.clone()));
            }
        }
        for (room, pair) in hosted {
            self.host(Some(room), pair);
        }
        for (player, room) in summoned {
            self.summon(player, &room);
        }
    }

    /// Sends a client on to another server, if there is one that is not stopping.
    pub(super) fn send_to_refuge(&mut self, id: ConnectionId) -> Option<()> {
        let refuge = self.records.as_ref()?.refuge.clone()?;
        self.context.send(id, &ServerMessage::Moved(refuge));
        Some(())
    }
}
