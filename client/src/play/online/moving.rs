//! Taking a room from the server inside the game to the saved one, and following a host who has.

use counterstack_shared::net::{
    ChatText, Invite, LobbyRequest, Notice, RoomRequest, RoomSettings,
};
use counterstack_shared::{Explain, Name};

use super::{OnlineEvent, OnlineGame, Place};
use crate::messages::tr;
use crate::platform;
use crate::profile::Profile;

/// A line of the host's chat that starts with this has the invite of the room that they have gone to.
const MOVED: &str = "-> ";

#[derive(Default)]
pub(super) struct Moving {
    /// The player stays where they are until this is in its room.
    next: Option<Box<OnlineGame>>,
    /// What the host is taking along. Someone who follows has none.
    settings: Option<RoomSettings>,
    /// As of the last update, since their leaving comes with their last words.
    host: Option<Name>,
    moved_to: Option<Invite>,
}

impl OnlineGame {
    /// Opens a room like this one on the saved server. Once that has worked, those who are here are
    /// told where it is, and this game is in it.
    pub(crate) fn move_to_saved_server(&mut self, profile: &Profile) {
        let server = platform::ladder_server(&profile.settings.online.server);
        let Some((server, room)) = server.zip(self.session().room()) else {
            return;
        };
        self.moving.settings = Some(RoomSettings {
            // Listing it for the people at home was no wish to have strangers in.
            listed: false,
            ..room.settings.clone()
        });
        self.set_out(profile, server, LobbyRequest::Create);
    }

    /// Where the host of this room has said that it has gone.
    pub(crate) fn moved_to(&self) -> Option<&Invite> {
        self.moving.moved_to.as_ref()
    }

    pub(crate) fn follow_host(&mut self, profile: &Profile) {
        if let Some(invite) = self.moving.moved_to.clone()
            && let Some((room, here)) = invite.room.clone().zip(self.session().room())
        {
            let watch = here.roster.member(here.you).is_some_and(|me| me.watching);
            self.moving.settings = None;
            self.set_out(profile, invite, LobbyRequest::Join { room, watch });
        }
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.moving.next.is_some()
    }

    pub(crate) fn stop_moving(&mut self) {
        self.moving.next = None;
    }

    fn set_out(&mut self, profile: &Profile, server: Invite, request: LobbyRequest) {
        match Self::connect(profile, server, Some(request)) {
            Ok(next) => self.moving.next = Some(Box::new(next)),
            Err(cause) => self.events.push(OnlineEvent::Failed(cause)),
        }
    }

    /// Part of each update, after the news.
    pub(super) fn keep_moving(&mut self, profile: &mut Profile) {
        self.hear_of_a_move();
        // A round that has begun meanwhile is not walked out of.
        let can_leave = self.session().room().is_some() && !self.is_standing();
        let Some(mut next) = self.moving.next.take().filter(|_| can_leave) else {
            return;
        };
        next.update(profile);
        let error = next.session().error().map(Explain::explain);
        if let Some(cause) = error.or(next.refusal().map(Explain::explain)) {
            return self.events.push(OnlineEvent::Failed(cause));
        } else if next.place == Place::Connecting {
            return self.moving.next = Some(next);
        }
        if let Some(settings) = self.moving.settings.take() {
            if settings != RoomSettings::default() {
                let configure = RoomRequest::Configure(Box::new(settings));
                next.client.session_mut().request(configure);
            }
            self.tell_of_move(&next);
        }
        // The note of the last room may already be the next one's.
        self.client.session_mut().request(LobbyRequest::Leave);
        *self = *next;
    }

    /// In the chat, which a browser and an older game show too.
    fn tell_of_move(&mut self, next: &Self) {
        let lines = [
            Some(tr("reach_moved_chat").to_owned()),
            Some(format!("{MOVED}{}", next.invite())),
            next.link(),
        ];
        let fits = |line: &String| line.chars().count() <= ChatText::MAX_CHARS;
        for line in lines.into_iter().flatten().filter(fits) {
            let chat = RoomRequest::Chat(ChatText::new(&line));
            self.client.session_mut().request(chat);
        }
    }

    fn hear_of_a_move(&mut self) {
        for event in &self.events {
            if let OnlineEvent::Notice(Notice::Chat(name, text)) = event
                && self.moving.host.as_ref() == Some(name)
                && let Some(invite) = text.as_str().strip_prefix(MOVED)
            {
                let invite = invite.parse::<Invite>().ok();
                let invite = invite.filter(|it| it.room.is_some() && it.address.host.contains(['.', ':']));
                self.moving.moved_to = invite.or(self.moving.moved_to.take());
            }
        }
        let room = self.client.session().room();
        let host = room.and_then(|room| room.roster.member(room.roster.host));
        self.moving.host = host.map(|host| host.name.clone());
        self.moving.moved_to.take_if(|_| room.is_none());
    }
}
