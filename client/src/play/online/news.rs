//! What the server's news does to the place, the recording and the note of the last room.

use counterstack_shared::Name;
use counterstack_shared::files::{self, Recorder};
use counterstack_shared::net::{Refusal, RoomRequest, RoomSettings, SessionEvent};
use counterstack_shared::sim::Timeline;

use super::{OnlineEvent, OnlineGame, Place};
use crate::platform;
use crate::play::FinishedRound;
use crate::profile::last_room::{self, LastRoom};
use crate::profile::{Profile, library};

impl OnlineGame {
    pub(super) fn take_news(&mut self, profile: &mut Profile) {
        while let Some(news) = self.client.session_mut().poll_event() {
            let stays_put = self.session().room().is_some() || self.server_replays.is_some();
            match news {
                SessionEvent::Entered => self.entered(profile),
                SessionEvent::Refused(refusal) if stays_put => {
                    self.events.push(OnlineEvent::Refused(refusal))
                }
                SessionEvent::Refused(refusal) | SessionEvent::Removed(refusal) => {
                    self.turned_out(profile, refusal)
                }
                SessionEvent::Answer(query, answer) => self.take_answer(profile, query, answer),
                SessionEvent::Rooms(rooms) => self.listed_rooms = Some(rooms),
                SessionEvent::Notice(notice) => self.events.push(OnlineEvent::Notice(notice)),
                SessionEvent::RoundMissed => self.events.push(OnlineEvent::RoundMissed),
                SessionEvent::RoundStarted { seat } => self.round_started(profile, seat),
                SessionEvent::Game(event) => self.events.push(OnlineEvent::Game(event)),
                SessionEvent::RoundOver(timeline) => self.round_over(profile, &timeline),
                SessionEvent::RoundCalledOff { played } => {
                    self.round_called_off(profile, played.as_deref())
                }
                SessionEvent::Replays(page) => {
                    if let Some(replays) = &mut self.server_replays {
                        replays.add(&page);
                    }
                }
                SessionEvent::Replay(file) => {
                    if self.server_replays.is_some() {
                        self.events.push(OnlineEvent::Replay(file));
                    }
                }
            }
        }
    }

    fn entered(&mut self, profile: &mut Profile) {
        if let Some((member, room)) = self.returning_as.take().zip(self.session().room())
            && room.event.is_none()
            && (member != room.you || room.roster.members.len() == 1)
        {
            last_room::forget(&profile.home);
            self.events.push(OnlineEvent::RoundMissed);
        }
        self.place = Place::Room;
        self.finished = None;
        self.was_rated = self.stage().is_some();
        if self.was_rated {
            self.came_by_lobby = true;
            self.recorder.end_set();
        }
        self.refusal = None;
        self.events.push(OnlineEvent::Entered);
        profile.rulebook.read_again();
        platform::note_room(self.invite().room.as_ref());
        if let Some(rules) = self.own_rules.clone().filter(|_| self.event().is_none()) {
            let mut settings = RoomSettings::default();
            settings.set_rules(rules);
            self.client
                .session_mut()
                .request(RoomRequest::Configure(Box::new(settings)));
        }
    }

    fn turned_out(&mut self, profile: &Profile, refusal: Refusal) {
        if std::mem::take(&mut self.was_rated) && refusal == Refusal::NoSuchRoom {
            self.events.push(OnlineEvent::RatedSetGone);
            return self.go_to_lobby(profile);
        }
        eprintln!("warning: {refusal}");
        self.events
            .extend(self.invited_to.take().map(OnlineEvent::TurnedAway));
        self.refusal = Some(refusal);
        self.go_to_lobby(profile);
    }

    fn round_started(&mut self, profile: &mut Profile, seat: Option<usize>) {
        self.place = Place::Round;
        self.own_seat = seat;
        self.finished = None;
        self.server_replays = None;
        self.events.push(OnlineEvent::RoundStarted);
        self.is_recording = !self.only_watches_an_event();
        if self.is_recording {
            self.begin_recording(profile);
        }
        if seat.is_some() {
            self.remember_room(profile);
        }
    }

    pub(super) fn remember_room(&self, profile: &mut Profile) {
        // A hosted server ends with the game, so there would be nothing to return to.
        if let Some(room) = self.session().room()
            && !self.is_hosted_here()
        {
            profile.remember_room(&LastRoom {
                invite: self.invite(),
                name: profile.settings.name.clone(),
                member: room.you,
                replay: self.recorder.path().map(library::name_of),
            });
        }
    }

    /// A round joins the last file if the room's score is the one that the file adds up to.
    fn begin_recording(&mut self, profile: &mut Profile) {
        let session = self.client.session();
        let Some((room, round)) = session.room().zip(session.round()) else {
            return;
        };
        let earlier = self.recorder.results();
        let played_all = |name: &Name| {
            earlier
                .iter()
                .all(|round| round.players.iter().any(|player| player.name == *name))
        };
        let mut players = round
            .members()
            .iter()
            .filter_map(|&id| room.roster.member(id));
        let adds_up = players.all(|player| {
            played_all(&player.name)
                && library::wins(earlier, &player.name) == u32::from(player.wins)
        });
        if let Some(interrupted) = interrupted_recording(profile, round.settled()) {
            self.recorder = interrupted;
        } else if room.settings.first_to <= 1 || !adds_up {
            self.recorder.end_set();
        }
        profile.begin_recording(&mut self.recorder, round.settled(), self.own_seat);
    }

    fn round_over(&mut self, profile: &mut Profile, timeline: &Timeline) {
        if !self.is_recording {
            return;
        }
        let has_played = self.own_seat.is_some();
        profile.settings.welcomed |= has_played;
        self.finished = Some(FinishedRound::save(
            profile,
            &mut self.recorder,
            timeline,
            self.own_seat,
        ));
        self.events.push(OnlineEvent::RoundOver);
        // A player who went out early and is waiting in the room still gets the result.
        if self.place == Place::Room && has_played {
            self.place = Place::Round;
        }
    }

    fn round_called_off(&mut self, profile: &mut Profile, played: Option<&Timeline>) {
        match played {
            _ if !self.is_recording => {}
            Some(timeline) => {
                let (_, saved) = self.recorder.finish(timeline);
                profile.note_write(saved);
                // Its set was aborted with it.
                self.recorder.end_set();
            }
            None => self.recorder.discard(),
        }
        // A game that is closed in the countdown keeps its seat.
        if self.session().is_connected() && !self.came_to_an_event() {
            last_room::forget(&profile.home);
        }
        if self.place == Place::Round {
            self.place = Place::Room;
        }
    }
}

/// The file that an earlier run of the game was writing `round` to.
fn interrupted_recording(profile: &Profile, round: &Timeline) -> Option<Recorder> {
    let name = last_room::recall(&profile.home)?.replay?;
    let path = profile.library.path(&name);
    let claim = library::claim(&path).ok()?;
    let recording = files::load_recording(&path).ok()?;
    if recording.last().setup() != round.game().setup() {
        return None;
    }
    profile
        .library
        .recorder()
        .resume(path, claim, &recording)
        .ok()
}
