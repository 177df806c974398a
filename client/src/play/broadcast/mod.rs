//! A room on a projector or a stream: a connection that looks after itself, and what it shows.

mod director;
mod forecast;
mod keeper;
mod link;
mod reel;
pub(crate) mod score;
mod tape;
#[cfg(test)]
mod tests;

use std::time::Duration;

use counterstack_shared::files::{Home, load_or_create_key};
use counterstack_shared::net::{LobbyRequest, Profile, RoomName, Session};
use counterstack_shared::{Cause, Explain, Name};
use director::Director;
pub(crate) use director::{Picture, ScreenEvent, Tense};
use forecast::Forecast;
use keeper::Keeper;
pub(crate) use keeper::Trouble;
pub(crate) use link::{ScreenLink, ScreenOptions};
pub(crate) use reel::Reel;
use tape::Tape;

use crate::platform::{self, Client};

/// All of a broadcast but its connection.
struct Studio {
    keeper: Keeper,
    tape: Tape,
    director: Director,
}

impl Studio {
    fn new(room: RoomName, delay: u16) -> Self {
        Self {
            keeper: Keeper::new(room),
            tape: Tape::default(),
            director: Director::new(Duration::from_secs(delay.into())),
        }
    }

    /// Returns whether it is time for a new session.
    fn update(&mut self, session: &mut Session, now: Duration) -> bool {
        while let Some(event) = session.poll_event() {
            self.keeper.hear(&event, now);
            self.tape.hear(&event, now);
        }
        let has_ended = self.keeper.tend(session, now);
        self.tape.follow(session, self.keeper.trouble.as_ref(), now);
        self.director.update(&mut self.tape, now);
        has_ended
    }

    fn picture(&self) -> Picture<'_> {
        self.director
            .picture(&self.tape, self.keeper.trouble.as_ref())
    }
}

pub(crate) struct Broadcast {
    link: ScreenLink,
    profile: Profile,
    home: Home,
    client: Client,
    studio: Studio,
    forecast: Forecast,
    chance: Option<f32>,
    way_in: Option<String>,
    /// Why the last connection failed, which is for the terminal and not for the picture.
    failure: Option<String>,
}

impl Broadcast {
    pub(crate) fn start(home: Home, link: ScreenLink) -> Result<Self, Cause> {
        let name = Name::new("Screen");
        // With the player's own key, a server could take it for them and give it their seat or their room.
        let key = load_or_create_key(&home).map_err(|error| error.explain())?;
        let profile = Profile {
            key: key.of_program(&name),
            name,
            cpu: false,
        };
        Ok(Self {
            client: Client::new(link.server.clone(), profile.clone(), home.clone()),
            studio: Studio::new(link.room.clone(), link.options.delay),
            link,
            profile,
            home,
            forecast: Forecast::default(),
            chance: None,
            way_in: None,
            failure: None,
        })
    }

    /// Call it on every frame.
    pub(crate) fn update(&mut self, now: Duration) -> Vec<ScreenEvent> {
        self.client.update();
        if self.studio.update(self.client.session_mut(), now) {
            self.dial_again();
        }
        let session = self.client.session();
        if self.link.options.invite && session.room().is_some() {
            let (invite, page) = (
                self.client.invite(),
                platform::page_for_links(session.page()),
            );
            self.way_in = Some(page.map_or_else(|| invite.to_string(), |page| invite.link(&page)));
        }
        let events = std::mem::take(&mut self.studio.director.events);
        if events.iter().any(|it| matches!(it, ScreenEvent::Cut)) {
            self.forecast = Forecast::default();
        }
        self.chance = match self.studio.picture() {
            Picture::Round(reel, _) if self.link.options.chance => {
                self.forecast.follow(&reel.game, now)
            }
            _ => None,
        };
        events
    }

    fn dial_again(&mut self) {
        let failure = self.client.session().error().map(ToString::to_string);
        if let Some(failure) = failure.as_ref().filter(|_| failure != self.failure) {
            eprintln!("warning: {failure}; trying again");
        }
        self.failure = failure;
        self.client = Client::new(
            self.link.server.clone(),
            self.profile.clone(),
            self.home.clone(),
        );
    }

    pub(crate) fn picture(&self) -> Picture<'_> {
        self.studio.picture()
    }

    pub(crate) fn is_cut_off(&self) -> bool {
        self.studio.director.is_cut_off()
    }

    /// The first player's, in a duel, if it was asked for.
    pub(crate) fn chance(&self) -> Option<f32> {
        self.chance
    }

    /// The room's link or else its invite, if that was asked for.
    pub(crate) fn way_in(&self) -> Option<&str> {
        self.way_in.as_deref()
    }
}

impl Drop for Broadcast {
    fn drop(&mut self) {
        self.client.session_mut().request(LobbyRequest::Leave);
    }
}
