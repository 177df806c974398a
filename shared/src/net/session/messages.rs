//! What a session makes of each of the server's messages.

use std::sync::Arc;
use std::time::Duration;

use super::{Room, Session, SessionError, SessionEvent};
use crate::net::{
    Draft, EventNews, LadderRequest, LiveEvent, MemberId, MessageFault, Refusal, Round, RoundId,
    RoundState, ServerMessage, WireError,
};

fn follow_event(
    copy: Option<Arc<LiveEvent>>,
    news: Option<Box<EventNews>>,
) -> Result<Option<Arc<LiveEvent>>, WireError> {
    let broken = WireError::Malformed(MessageFault::Bracket);
    news.map(|news| news.applied_to(copy).ok_or(broken))
        .transpose()
}

impl Session {
    pub(super) fn handle(
        &mut self,
        now: Duration,
        message: ServerMessage,
    ) -> Result<(), SessionError> {
        match message {
            ServerMessage::Goodbye(refusal) => return Err(SessionError::Closed(refusal)),
            ServerMessage::Pong { sent_ms, server_ms } => {
                let sent = Duration::from_millis(sent_ms);
                self.clock
                    .record(sent, Duration::from_millis(server_ms), now);
            }
            ServerMessage::Challenge(challenge) => self.answer_challenge(challenge),
            ServerMessage::Moved(to) => self.follow(now, to)?,
            ServerMessage::Account(account) => self.ladder.account = Some(account),
            ServerMessage::Queue(news) => self.take_queue_news(news),
            ServerMessage::Paired(room) => self.take_pairing(room),
            ServerMessage::Answer(answer) => self.take_query_answer(answer),
            ServerMessage::Rooms(rooms) => self.events.push_back(SessionEvent::Rooms(rooms)),
            ServerMessage::Page(page) => self.page = Some(page),
            ServerMessage::KeepsReplays => self.keeps_replays = true,
            ServerMessage::Replays(kept) => self.events.push_back(SessionEvent::Replays(kept)),
            ServerMessage::Replay(file) => self.events.push_back(SessionEvent::Replay(file)),
            ServerMessage::Refused(refusal) => {
                self.events.push_back(SessionEvent::Refused(refusal))
            }
            ServerMessage::Denied(refusal @ Refusal::ShuttingDown) if self.is_mid_event() => {
                return Err(SessionError::Closed(refusal));
            }
            ServerMessage::Denied(refusal) if self.take_answer() => self.take_denial(refusal),
            ServerMessage::Entered {
                room,
                you,
                settings,
                roster,
                round,
                score,
                rated,
                event,
            } if self.take_answer() => {
                let room = Room {
                    name: room,
                    you,
                    settings: *settings,
                    roster,
                    draft: Draft::default(),
                    score,
                    rated,
                    event: follow_event(None, event)?,
                };
                self.enter(room, round);
            }
            _ if self.left => {}
            message => return self.handle_in_room(message),
        }
        Ok(())
    }

    /// Counts an answer to a request to enter a room. Returns whether it is the one awaited.
    fn take_answer(&mut self) -> bool {
        self.unanswered = self.unanswered.saturating_sub(1);
        self.unanswered == 0 && self.entering.take().is_some()
    }

    fn take_denial(&mut self, refusal: Refusal) {
        if self.ladder.seeking.is_some() {
            return self.request(LadderRequest::Seek);
        }
        let was_returning = self.room.is_some();
        self.exit_room();
        self.events.push_back(if was_returning {
            SessionEvent::Removed(refusal)
        } else {
            SessionEvent::Refused(refusal)
        });
    }

    /// `coming` is the round that the server is about to send.
    fn enter(&mut self, room: Room, coming: Option<RoundId>) {
        if let Some(ours) = &self.round
            && ours.outcome().is_none()
            && Some(ours.id()) != coming
        {
            self.abandon_round();
            self.events.push_back(SessionEvent::RoundMissed);
        }
        self.left = false;
        self.ladder.seeking = None;
        self.note_arrival();
        let was_returning = self.room.replace(room).is_some();
        if !was_returning {
            self.events.push_back(SessionEvent::Entered);
        }
    }

    fn handle_in_room(&mut self, message: ServerMessage) -> Result<(), SessionError> {
        let Some(room) = &mut self.room else {
            return Ok(());
        };
        match message {
            ServerMessage::Removed(refusal) => {
                self.exit_room();
                if refusal == Refusal::RivalNotConfirmed {
                    self.seek();
                }
                self.events.push_back(SessionEvent::Removed(refusal));
            }
            ServerMessage::Settings(settings) => room.settings = *settings,
            ServerMessage::Roster(roster) => room.roster = roster,
            ServerMessage::Rated(rated) => room.rated = Some(rated),
            ServerMessage::Draft(draft) => room.draft = draft,
            ServerMessage::Event(news) => room.event = follow_event(room.event.take(), news)?,
            ServerMessage::Table { first_to, score } => {
                (room.settings.first_to, room.score) = (first_to, score);
                room.draft = Draft::default();
                if self.round.as_ref().is_some_and(|it| it.outcome().is_none()) {
                    self.abandon_round();
                }
            }
            ServerMessage::Score(score) => room.score = Some(score),
            ServerMessage::Notice(notice) => self.events.push_back(SessionEvent::Notice(notice)),
            ServerMessage::Round(state) => {
                let you = room.you;
                self.take_round(*state, you)?;
            }
            message => return self.handle_in_round(message),
        }
        Ok(())
    }

    fn handle_in_round(&mut self, message: ServerMessage) -> Result<(), SessionError> {
        let Some(round) = self.round.as_mut().filter(|it| it.outcome().is_none()) else {
            return Ok(());
        };
        match message {
            ServerMessage::Feed(feed) => round.take_feed(&feed)?,
            ServerMessage::Clock(clock) => round.set_clock(clock),
            ServerMessage::Check(checkpoint) => round.take_check(checkpoint),
            ServerMessage::RoundCalledOff(id) if id == round.id() => {
                let played = round.confirmed();
                self.round = None;
                self.events
                    .push_back(SessionEvent::RoundCalledOff { played });
            }
            ServerMessage::RoundEnded {
                rest,
                last,
                outcome,
            } => {
                round.take_feed(&rest)?;
                let on_event = &mut |event| self.events.push_back(SessionEvent::Game(event));
                if !round.finish(&last, outcome, on_event) {
                    return self.ask_for_resync();
                }
                let record = Box::new(round.settled().clone());
                self.events.push_back(SessionEvent::RoundOver(record));
            }
            _ => {}
        }
        Ok(())
    }

    fn take_round(&mut self, state: RoundState, you: MemberId) -> Result<(), WireError> {
        if let Some(ours) = self.round.as_ref().filter(|ours| ours.id() == state.id) {
            if ours.outcome().is_none() {
                self.round = Some(Round::new(state, you, Some(ours.clone()))?);
            }
            return Ok(());
        }
        let round = Round::new(state, you, None)?;
        self.abandon_round();
        let seat = round.own_seat();
        self.events.push_back(SessionEvent::RoundStarted { seat });
        self.round = Some(round);
        self.resyncs = 0;
        Ok(())
    }
}
