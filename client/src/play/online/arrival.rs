//! The ways into online play: joining, hosting and returning.

use std::net::SocketAddr;

use counterstack_shared::files::load_or_create_key;
use counterstack_shared::net::{self, Invite, LobbyRequest, RoomName};
use counterstack_shared::rules::Rules;
use counterstack_shared::{Cause, Explain};

use super::event::Attendance;
use super::{Cpus, Drafting, Moving, OnlineGame, Place};
use crate::platform::{self, Client, Host};
use crate::profile::Profile;
use crate::profile::last_room::LastRoom;

/// How to host. What is left out comes from the settings, or is generated.
#[derive(Default)]
pub(crate) struct Hosting {
    pub(crate) room: Option<RoomName>,
    pub(crate) listen: Option<SocketAddr>,
    pub(crate) rules: Option<Rules>,
}

impl OnlineGame {
    pub(crate) fn join(profile: &Profile, invite: Invite, watch: bool) -> Result<Self, Cause> {
        let request = invite
            .room
            .clone()
            .map(|room| LobbyRequest::Join { room, watch });
        Self::connect(profile, invite, request)
    }

    /// Joins a room, or the lobby, of the server that the game came from.
    pub(crate) fn join_here(
        profile: &Profile,
        room: Option<RoomName>,
        watch: bool,
    ) -> Result<Self, Cause> {
        let server = platform::home_server()
            .ok_or_else(|| Cause::Value(crate::messages::tr("no_server").to_owned()))?;
        Self::join(profile, Invite { room, ..server }, watch)
    }

    /// Goes back to the room that an earlier run of the game was in.
    pub(crate) fn resume(profile: &mut Profile, last: &LastRoom) -> Result<Self, Cause> {
        profile.play_as(last.name.clone());
        let mut game = Self::join(profile, last.invite.clone(), false)?;
        game.returning_as = Some(last.member);
        Ok(game)
    }

    /// Opens a room on `server`, which is started first if it is not running.
    pub(crate) fn host(
        profile: &mut Profile,
        server: &mut Option<Host>,
        hosting: Hosting,
    ) -> Result<Self, Cause> {
        let Hosting {
            room,
            listen,
            rules,
        } = hosting;
        let server = match server {
            Some(running) => running,
            None => {
                let address = listen.unwrap_or(profile.settings.online.listen);
                server.insert(Host::start(&profile.home, address, listen.is_some())?)
            }
        };
        let (own_way_in, address_for_others) = server.ways_in();
        let request = match room {
            Some(room) => LobbyRequest::Join { room, watch: false },
            None => LobbyRequest::Create,
        };
        let mut game = Self::connect(profile, own_way_in, Some(request))?;
        if let Some(rules) = &rules {
            profile.rulebook.keep(rules);
        }
        game.hosted_at = address_for_others;
        game.own_rules = rules;
        Ok(game)
    }

    /// With no `request`, the player comes to the lobby.
    pub(super) fn connect(
        profile: &Profile,
        invite: Invite,
        request: Option<LobbyRequest>,
    ) -> Result<Self, Cause> {
        let name = profile.settings.name.clone();
        let key = load_or_create_key(&profile.home).map_err(|error| error.explain())?;
        let player = net::Profile {
            name: name.clone(),
            key,
            cpu: false,
        };
        let invited_to = invite.room.clone();
        let came_by_lobby = request.is_none();
        let mut client = Client::new(invite, player, profile.home.clone());
        if let Some(request) = request {
            client.session_mut().request(request);
        }
        Ok(Self {
            cpus: Cpus::default(),
            client,
            place: Place::Connecting,
            hosted_at: None,
            own_rules: None,
            came_by_lobby,
            has_left: false,
            invited_to,
            name,
            returning_as: None,
            listed_rooms: None,
            refusal: None,
            own_seat: None,
            recorder: profile.library.recorder(),
            is_recording: false,
            finished: None,
            drafting: Drafting::default(),
            server_replays: None,
            was_rated: false,
            attendance: Attendance::default(),
            download: None,
            move_code: None,
            moving: Moving::default(),
            events: Vec::new(),
        })
    }
}
