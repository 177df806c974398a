//! Taking a room from the server inside the game to the saved one, and following a host who has.

use counterstack_shared::net::{
    ChatText, EventRequest, Invite, LobbyRequest, Notice, RoomRequest, RoomSettings, Ruling,
};
use counterstack_shared::tournament::{Plan, Stage, TournamentError};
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
    luggage: Option<Luggage>,
    /// As of the last update, since their leaving comes with their last words.
    host: Option<Name>,
    moved_to: Option<Invite>,
}

struct Luggage {
    settings: RoomSettings,
    plan: Option<Plan>,
    is_sent: bool,
}

impl OnlineGame {
    /// Opens a room like this one on the saved server, with its event if that has not begun. Once that has worked, those who are here are
    /// told where it is, and this game is in it.
    pub(crate) fn move_to_saved_server(&mut self, profile: &Profile) {
        let server = platform::ladder_server(&profile.settings.online.server);
        let Some((server, room)) = server.zip(self.session().room()) else {
            return;
        };
        let event = room.event.as_ref().map(|it| &it.tournament);
        if event.is_some_and(|it| it.stage() != Stage::Entry) {
            let why = TournamentError::HasBegun.explain();
            return self.events.push(OnlineEvent::Failed(why));
        }
        self.moving.luggage = Some(Luggage {
            settings: RoomSettings {
                // Listing it for the people at home was no wish to have strangers in.
                listed: false,
                ..room.settings.clone()
            },
            plan: event.map(|it| it.plan().clone()),
            is_sent: false,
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
            let watch = here.only_watches();
            self.moving.luggage = None;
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
        let refused = next.events.iter().find_map(|event| match event {
            OnlineEvent::Refused(refusal) => Some(refusal),
            _ => None,
        });
        if let Some(cause) = error.or(next.refusal().or(refused).map(Explain::explain)) {
            return self.events.push(OnlineEvent::Failed(cause));
        } else if next.place == Place::Connecting {
            return self.moving.next = Some(next);
        }
        if let Some(luggage) = &mut self.moving.luggage {
            let session = next.client.session_mut();
            if !std::mem::replace(&mut luggage.is_sent, true) {
                if luggage.settings != RoomSettings::default() {
                    session.request(RoomRequest::Configure(Box::new(luggage.settings.clone())));
                }
                if let Some(plan) = luggage.plan.clone() {
                    session.request(EventRequest::Plan(plan));
                }
            }
            // The event here is closed only once that server has taken the plan.
            let has_event = luggage.plan.is_some();
            if has_event && session.room().is_none_or(|it| it.event.is_none()) {
                return self.moving.next = Some(next);
            }
            self.tell_of_move(&next);
            if has_event {
                let close = EventRequest::Rule(Ruling::Close);
                self.client.session_mut().request(close);
            }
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
                let invite =
                    invite.filter(|it| it.room.is_some() && it.address.host.contains(['.', ':']));
                self.moving.moved_to = invite.or(self.moving.moved_to.take());
            }
        }
        let room = self.client.session().room();
        let host = room.and_then(|room| room.roster.member(room.roster.host));
        self.moving.host = host.map(|host| host.name.clone());
        self.moving.moved_to.take_if(|_| room.is_none());
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use counterstack_server::{Config, Server};
    use counterstack_shared::files::Home;
    use counterstack_shared::rules::Preset;
    use tempfile::TempDir;

    use super::*;
    use crate::platform::Host;
    use crate::play::online::{Hosting, Intent};

    /// Ann hosts a room that is not as it came, and Bo is in it. There is a server to save.
    struct Evening {
        people: Vec<(OnlineGame, Profile)>,
        heard: Vec<OnlineEvent>,
        settings: RoomSettings,
        server: Server,
        _host: Option<Host>,
        _folder: TempDir,
    }

    impl Evening {
        fn new() -> Self {
            Self::with(Config::default())
        }

        fn with(config: Config) -> Self {
            let folder = tempfile::tempdir().unwrap();
            let [mut ann, bo] = ["Ann", "Bo"].map(|name| {
                let mut profile = Profile::at(&folder.path().join(name));
                profile.play_as(Name::new(name));
                profile
            });
            let config = Config {
                listen: "127.0.0.1:0".parse().unwrap(),
                ..config
            };
            let server = Server::start(&config, &Home::at(folder.path())).unwrap();
            ann.settings.online.server = server.invite().to_string();
            let hosting = Hosting {
                listen: Some(config.listen),
                ..Hosting::default()
            };
            let mut host = None;
            let game = OnlineGame::host(&mut ann, &mut host, hosting).unwrap();
            let settings = RoomSettings {
                rules: Preset::League.rules(),
                first_to: 3,
                seats: 4,
                listed: true,
                ..RoomSettings::default()
            };
            let mut it = Self {
                people: vec![(game, ann)],
                heard: Vec::new(),
                settings: settings.clone(),
                server,
                _host: host,
                _folder: folder,
            };
            it.until(|it| it.game(0).place() == Place::Room);
            it.ask(0, RoomRequest::Configure(Box::new(settings)));
            it.until(|it| it.room(0).settings == it.settings);
            let guest = OnlineGame::join(&bo, it.game(0).invite(), false).unwrap();
            it.people.push((guest, bo));
            it.until(|it| it.game(1).place() == Place::Room);
            it
        }

        fn game(&self, who: usize) -> &OnlineGame {
            &self.people[who].0
        }

        fn room(&self, who: usize) -> &counterstack_shared::net::Room {
            self.game(who).session().room().unwrap()
        }

        fn ask(&mut self, who: usize, request: RoomRequest) {
            let (game, profile) = &mut self.people[who];
            game.handle(profile, Intent::Ask(request));
        }

        fn move_host(&mut self) {
            let (game, profile) = &mut self.people[0];
            game.move_to_saved_server(profile);
        }

        #[track_caller]
        fn until(&mut self, done: impl Fn(&Self) -> bool) {
            let give_up_at = Instant::now() + Duration::from_secs(30);
            while !done(self) {
                assert!(Instant::now() < give_up_at, "it never came to that");
                for (game, profile) in &mut self.people {
                    game.update(profile);
                    self.heard.extend(game.take_events());
                }
                std::thread::sleep(Duration::from_millis(2));
            }
        }
    }

    #[test]
    fn the_room_opens_unlisted_on_the_saved_server_and_a_guest_follows() {
        let mut evening = Evening::new();
        evening.move_host();
        evening.until(|it| it.game(1).moved_to().is_some() && it.room(0).settings.seats == 4);
        assert!(!evening.game(0).is_hosted_here());
        assert_eq!(evening.game(0).lobby_invite(), evening.server.invite());
        assert_eq!(evening.game(1).moved_to(), Some(&evening.game(0).invite()));
        evening.settings.listed = false;
        assert_eq!(evening.room(0).settings, evening.settings);

        let (game, profile) = &mut evening.people[1];
        game.follow_host(profile);
        evening.until(|it| it.room(0).roster.members.len() == 2 && !it.game(1).is_moving());
        assert_eq!(evening.game(1).invite(), evening.game(0).invite());
        assert_eq!(evening.room(1).roster.host, evening.room(0).you);
    }

    #[test]
    fn everyone_stays_if_the_saved_server_will_not_do() {
        let mut evening = Evening::new();
        let impostor = Invite {
            fingerprint: evening.game(0).invite().fingerprint,
            ..evening.server.invite()
        };
        evening.people[0].1.settings.online.server = impostor.to_string();
        evening.move_host();
        evening.until(|it| !it.game(0).is_moving());
        assert!(matches!(evening.heard.last(), Some(OnlineEvent::Failed(_))));
        assert!(evening.game(0).is_hosted_here());
        assert_eq!(evening.room(0).roster.members.len(), 2);
        assert_eq!(evening.game(1).moved_to(), None);
    }

    #[test]
    fn an_event_moves_if_the_saved_server_takes_it_and_otherwise_stays() {
        for room_for in [1, 0] {
            let mut config = Config::default();
            config.limits.events = room_for;
            let mut evening = Evening::with(config);
            evening.ask(0, RoomRequest::Event(EventRequest::Plan(Plan::default())));
            evening.until(|it| it.room(0).event.is_some());
            evening.move_host();
            evening.until(|it| !it.game(0).is_moving());
            assert_eq!(evening.game(0).is_hosted_here(), room_for == 0);
            assert!(evening.room(0).event.is_some());
        }
    }

    #[test]
    fn only_the_host_can_say_that_the_room_has_moved() {
        let mut evening = Evening::new();
        let line = ChatText::new(&format!("{MOVED}127.0.0.1:9/elsewhere"));
        evening.ask(1, RoomRequest::Chat(line));
        let is_chat = |it: &&OnlineEvent| matches!(it, OnlineEvent::Notice(Notice::Chat(..)));
        evening.until(|it| it.heard.iter().filter(is_chat).count() == 2);
        assert!((0..2).all(|who| evening.game(who).moved_to().is_none()));
    }
}
