//! Online play: one connection, and where in lobby, room, round, result and draft it has got to.

mod arrival;
mod cpus;
mod destination;
mod drafting;
mod event;
mod ladder;
mod moving;
mod news;
mod server_replays;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use arrival::Hosting;
use counterstack_bot::Opponent;
use counterstack_shared::files::Recorder;
use counterstack_shared::net::{
    Address, Answer, Invite, Listing, LobbyRequest, MemberId, MoveCode, Notice, Query, RatedStage,
    Refusal, Room, RoomName, RoomRequest, Round, Session, Viewing,
};
use counterstack_shared::rules::Rules;
use counterstack_shared::sim::{Action, Event};
use counterstack_shared::{Cause, Name};
use cpus::Cpus;
pub(crate) use destination::{Destination, Errand};
use drafting::Drafting;
use event::Attendance;
pub(crate) use event::Prospect;
use ladder::Download;
pub(crate) use ladder::rated_stage;
use moving::Moving;
pub(crate) use server_replays::ServerReplays;

use super::{CardOffer, FinishedRound};
use crate::platform::{self, Client};
use crate::profile::{Profile, last_room};

/// What the player is looking at. A round goes on wherever they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Connecting,
    Lobby,
    Room,
    Round,
    Result,
    Draft,
}

/// What the player asks for.
pub(crate) enum Intent {
    /// Something that is the server's alone to answer.
    Ask(RoomRequest),
    ListRooms,
    Join {
        room: RoomName,
        watch: bool,
    },
    CreateRoom,
    LeaveRoom,
    Rename(Name),
    SeatCpu(Box<Opponent>),
    /// With the change of settings that had to wait for that, if one did.
    EndSet(Option<RoomRequest>),
    GiveUp,
    /// The result's main button, whatever it offers just now.
    Rematch,
    ShowRoom,
    ShowRound,
    ShowDraft,
    /// Watch one of an event's matches, or stop.
    View(Viewing),
    ExportEvent,
    /// From the boards of a round that is over, to its draft or else its result.
    LeaveBoards,
    /// To the result that the draft followed, or else the room.
    LeaveDraft,
    ListReplays,
    ListOlderReplays,
    /// By its place in the list.
    FetchReplay(usize),
    CloseReplays,
    /// Leave any room, and wait for a rated set.
    Seek,
    StopSeeking,
    /// With its file, if it takes one.
    Query(Query, Vec<u8>),
    /// All that the server holds of the player.
    Download,
    /// Get a code with which another device becomes this player.
    OfferIdentity,
    TakeIdentity(MoveCode),
}

/// What a screen should show that the state does not tell.
#[derive(Debug)]
pub(crate) enum OnlineEvent {
    Entered,
    /// The room of the invite would not have the player.
    TurnedAway(RoomName),
    Refused(Refusal),
    /// The round that the player came back for is over.
    RoundMissed,
    Notice(Notice),
    RoundStarted,
    Game(Event),
    RoundOver,
    /// A file that the server keeps.
    Replay(Vec<u8>),
    CpuFailed(Cause),
    Answer(Query, Result<Answer, Refusal>),
    /// The server no longer has the rated room that the player came back to.
    RatedSetGone,
    Downloaded(PathBuf),
    Exported(PathBuf),
    IdentityOffered(MoveCode),
    /// This connection still has the old one.
    IdentityTaken,
    Failed(Cause),
}

pub(crate) struct OnlineGame {
    /// Before the client, so that they leave first.
    cpus: Cpus,
    client: Client,
    place: Place,
    /// The address that others should use, if the server is this game's own.
    hosted_at: Option<Address>,
    /// What the host wants each room that they enter to play by.
    own_rules: Option<Rules>,
    /// Whether leaving a room goes back to the lobby, rather than ending the visit.
    came_by_lobby: bool,
    has_left: bool,
    invited_to: Option<RoomName>,
    /// The name that the server was last told.
    name: Name,
    /// Who the player was in this room, in an earlier run of the game.
    returning_as: Option<MemberId>,
    /// Once the server has given them.
    listed_rooms: Option<Vec<Listing>>,
    /// Why the player is in the lobby and not in a room.
    refusal: Option<Refusal>,
    own_seat: Option<usize>,
    recorder: Recorder,
    /// Whether the latest round goes into the library.
    is_recording: bool,
    finished: Option<FinishedRound>,
    drafting: Drafting,
    /// While they are shown over the lobby or the room.
    server_replays: Option<ServerReplays>,
    /// Whether the last room was a rated one.
    was_rated: bool,
    attendance: Attendance,
    download: Option<Download>,
    /// That of the identity that was last offered or asked for.
    move_code: Option<MoveCode>,
    moving: Moving,
    events: Vec<OnlineEvent>,
}

impl OnlineGame {
    pub(crate) fn place(&self) -> Place {
        self.place
    }

    pub(crate) fn session(&self) -> &Session {
        self.client.session()
    }

    /// For playing keys into the round, each at its own moment.
    pub(crate) fn client_mut(&mut self) -> &mut Client {
        &mut self.client
    }

    /// The server, as this game reached it.
    pub(crate) fn server(&self) -> Address {
        self.client.invite().address
    }

    /// The way in for others.
    pub(crate) fn invite(&self) -> Invite {
        let invite = self.client.invite();
        let address = self.hosted_at.clone().unwrap_or(invite.address);
        Invite { address, ..invite }
    }

    pub(crate) fn link(&self) -> Option<String> {
        let page = platform::page_for_links(self.session().page())?;
        Some(self.invite().link(&page))
    }

    pub(crate) fn is_hosted_here(&self) -> bool {
        self.hosted_at.is_some()
    }

    /// Whether the player has left a room that they did not come to by the lobby.
    pub(crate) fn has_left(&self) -> bool {
        self.has_left
    }

    pub(crate) fn listed_rooms(&self) -> &[Listing] {
        self.listed_rooms.as_deref().unwrap_or_default()
    }

    pub(crate) fn has_listed_rooms(&self) -> bool {
        self.listed_rooms.is_some()
    }

    pub(crate) fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    pub(crate) fn own_seat(&self) -> Option<usize> {
        self.own_seat
    }

    pub(crate) fn finished(&self) -> Option<&FinishedRound> {
        self.finished.as_ref()
    }

    /// The player's own comes first.
    pub(crate) fn offers(&self) -> &[CardOffer] {
        self.drafting.offers()
    }

    pub(crate) fn server_replays(&self) -> Option<&ServerReplays> {
        self.server_replays.as_ref()
    }

    pub(crate) fn live_round(&self) -> Option<&Round> {
        self.session()
            .round()
            .filter(|round| round.outcome().is_none())
    }

    /// Whether the player has a board that is still in the round.
    pub(crate) fn is_standing(&self) -> bool {
        self.live_round()
            .zip(self.own_seat)
            .is_some_and(|(round, seat)| round.seat(seat).0.exit().is_none())
    }

    pub(crate) fn take_events(&mut self) -> Vec<OnlineEvent> {
        std::mem::take(&mut self.events)
    }

    /// Call it on every frame, after the frame's keys.
    pub(crate) fn update(&mut self, profile: &mut Profile) {
        self.client.update();
        self.take_news(profile);
        self.attend(profile);
        if let Some(round) = self.client.session().round() {
            self.recorder.note(round.settled());
        }
        if self.place == Place::Connecting && self.came_by_lobby && self.session().is_connected() {
            self.place = Place::Lobby;
        }
        if profile.settings.online.server.is_empty() {
            self.save_server(profile);
        }
        if self.place == Place::Draft {
            self.show_draft();
        }
        let failure = self.cpus.update();
        self.events.extend(failure.map(OnlineEvent::CpuFailed));
        self.keep_moving(profile);
    }

    /// Writes the round down as far as it is settled, in case the game is about to be ended.
    pub(crate) fn save(&mut self) {
        if let Some(round) = self.client.session().round() {
            self.recorder.flush(round.settled());
        }
    }

    pub(crate) fn handle(&mut self, profile: &mut Profile, intent: Intent) {
        let session = self.client.session_mut();
        match intent {
            Intent::Ask(request) => session.request(request),
            Intent::ListRooms => session.request(LobbyRequest::ListRooms),
            Intent::Join { room, watch } => {
                self.refusal = None;
                session.request(LobbyRequest::Join { room, watch });
            }
            Intent::CreateRoom => {
                self.refusal = None;
                session.request(LobbyRequest::Create);
            }
            Intent::LeaveRoom => self.leave_room(profile),
            Intent::Rename(name) => {
                profile.settings.name = name;
                self.announce_name(profile);
            }
            Intent::SeatCpu(opponent) => {
                let name = Name::new(opponent.name());
                self.cpus
                    .seat(self.client.invite(), &profile.home, *opponent, name)
            }
            Intent::EndSet(then) => {
                session.request(RoomRequest::Abort);
                if let Some(request) = then {
                    session.request(request);
                }
            }
            Intent::GiveUp => _ = session.act(Action::Forfeit),
            Intent::Rematch => match session.room().and_then(rated_stage) {
                None | Some(RatedStage::Playing) => self.rematch(),
                Some(_) => self.seek(profile),
            },
            Intent::ShowRoom => {
                self.place = Place::Room;
                if self.is_viewing() {
                    self.view(Viewing::Nothing);
                }
            }
            Intent::View(viewing) => self.view(viewing),
            Intent::ExportEvent => self.export_event(profile),
            Intent::ShowRound => self.place = Place::Round,
            Intent::ShowDraft => self.show_draft(),
            Intent::LeaveBoards if session.room().is_some_and(has_draft) => self.show_draft(),
            Intent::LeaveBoards | Intent::LeaveDraft if self.finished.is_some() => {
                self.place = Place::Result
            }
            Intent::LeaveBoards | Intent::LeaveDraft => self.place = Place::Room,
            Intent::ListReplays => self.server_replays = Some(ServerReplays::ask(session)),
            Intent::ListOlderReplays => {
                if let Some(replays) = &mut self.server_replays {
                    replays.ask_for_older(session);
                }
            }
            Intent::FetchReplay(index) => {
                if let Some(replays) = &self.server_replays {
                    replays.fetch(index, session);
                }
            }
            Intent::CloseReplays => self.server_replays = None,
            Intent::Seek => self.seek(profile),
            Intent::StopSeeking => session.stop_seeking(),
            Intent::Query(query, file) => session.ask_about(query, file),
            Intent::Download => self.begin_download(profile),
            Intent::OfferIdentity => self.offer_identity(profile),
            Intent::TakeIdentity(code) => {
                session.ask(Query::Collect(code.tag()));
                self.move_code = Some(code);
            }
        }
    }

    /// Tells the server of a name that was changed in the settings, unless a round is using it.
    pub(crate) fn follow_name(&mut self, profile: &Profile) {
        if profile.settings.name != self.name && !self.is_standing() {
            self.announce_name(profile);
        }
    }

    /// Closing the game in the middle of a round, a rated set or an event keeps the seat, as a crash would. Otherwise the
    /// player leaves.
    pub(crate) fn close(&mut self, profile: &mut Profile) {
        let is_at_stake = self.stage() == Some(&RatedStage::Playing)
            || self.session().room().is_some_and(Room::is_mid_event);
        if self.session().room().is_some() && !self.is_standing() && !is_at_stake {
            self.leave_room(profile);
        } else if self.session().error().is_some() && !self.came_to_an_event() {
            last_room::forget(&profile.home);
        }
        self.client.session_mut().hang_up();
        self.take_news(profile);
    }

    fn seek(&mut self, profile: &mut Profile) {
        self.go_to_lobby(profile);
        self.refusal = None;
        self.was_rated = false;
        self.client.session_mut().seek();
        self.save_server(profile);
    }

    fn announce_name(&mut self, profile: &Profile) {
        self.name = profile.settings.name.clone();
        self.client
            .session_mut()
            .request(LobbyRequest::Rename(self.name.clone()));
    }

    fn leave_room(&mut self, profile: &Profile) {
        self.go_to_lobby(profile);
        self.was_rated = false;
        self.client.session_mut().request(LobbyRequest::Leave);
        self.has_left = !self.came_by_lobby;
    }

    fn go_to_lobby(&mut self, profile: &Profile) {
        self.cpus = Cpus::default();
        self.attendance = Attendance::default();
        self.place = Place::Lobby;
        platform::note_room(None);
        last_room::forget(&profile.home);
    }

    /// Goes to the room if there is no draft.
    fn show_draft(&mut self) {
        self.drafting.follow(self.client.session());
        self.place = if self.offers().is_empty() {
            Place::Room
        } else {
            Place::Draft
        };
    }

    fn rematch(&mut self) {
        let Some(room) = self.session().room() else {
            return;
        };
        let is_ready = readiness(room);
        // Out of habit, a player would hold up a set that goes on by itself.
        let goes_on_by_itself = room.roster.mid_set && is_ready == Some(true);
        if has_draft(room) {
            self.show_draft();
        } else if let Some(prospect) = Prospect::of(self.session()) {
            if prospect.has_more_to_play() {
                self.client.session_mut().request(RoomRequest::Ready(true));
            }
            if !matches!(prospect, Prospect::Playing(_)) {
                self.place = Place::Room;
            }
        } else if !goes_on_by_itself {
            self.client
                .session_mut()
                .request(RoomRequest::Ready(is_ready == Some(false)));
        }
    }
}

fn has_draft(room: &Room) -> bool {
    !room.draft.offers.is_empty()
}

/// Whether the player is ready, if they have a seat and someone to play.
pub(crate) fn readiness(room: &Room) -> Option<bool> {
    let me = room.roster.players().find(|player| player.id == room.you)?;
    (room.roster.players().count() > 1).then_some(me.ready)
}
