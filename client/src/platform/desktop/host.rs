//! The server that runs inside the game.

use std::net::SocketAddr;
use std::sync::Arc;

use counterstack_server::{Config, Page, Server, StartError, Web};
use counterstack_shared::files::{Home, load_or_create_key};
use counterstack_shared::net::{Address, Invite, Presence, Reach, RoomName};
use counterstack_shared::{Cause, Explain};

use super::{nearby, router};

/// Only this game's player can open rooms on it. Dropping it tells the guests that hosting has
/// stopped, waits up to a second for them to hear, and frees the ports, on the router too.
pub(crate) struct Host(Server);

impl Host {
    /// It serves the page too, if that has been built. Unless `insists`, any port will do when the
    /// one in `listen` is taken, since invites carry it.
    pub(crate) fn start(home: &Home, listen: SocketAddr, insists: bool) -> Result<Self, Cause> {
        let owner = load_or_create_key(home).map_err(|error| error.explain())?;
        let page = Page::locate(home)
            .inspect_err(|why| eprintln!("note: {why}"))
            .ok();
        let start = |port: u16| {
            let mut config = Config::default();
            config.listen = SocketAddr::new(listen.ip(), port);
            config.web = page.clone().map(|page| Web::new(config.listen, page));
            config.owner = Some(owner.clone());
            config.announce = nearby::uses_mdns();
            Server::start(&config, home)
        };
        // One number for both, so that a link is an invite for the desktop game as well.
        let spare = (1..20)
            .filter_map(|step| listen.port().checked_add(step))
            .chain([0]);
        let mut started = start(listen.port());
        for port in spare.filter(|_| !insists) {
            if matches!(
                started,
                Err(StartError::PortInUse(_) | StartError::WebPortInUse(_))
            ) {
                started = start(port);
            }
        }
        started.map(Self).map_err(|error| error.explain())
    }

    /// The room and the title of an event that this game has held and not closed.
    pub(crate) fn open_event(home: &Home) -> Option<(RoomName, String)> {
        counterstack_server::open_event(home)
    }

    /// The way in for this game, and the address for others if that differs.
    pub(crate) fn ways_in(&self) -> (Invite, Option<Address>) {
        (self.0.local_invite(), Some(self.0.invite().address))
    }

    pub(crate) fn connections(&self) -> usize {
        self.0.connections()
    }

    /// Who is on it, as of at most half a second ago. It is cheap enough for every frame.
    pub(crate) fn presence(&self) -> Arc<Presence> {
        self.0.presence()
    }

    /// Starts to ask the router to let people in from outside.
    pub(crate) fn open_port(&self) {
        router::mapper().open(self.0.reachability());
    }

    pub(crate) fn close_port(&self) {
        router::mapper_in_use().inspect(|mapper| mapper.close(self.0.reachability()));
    }

    pub(crate) fn reach(&self) -> Reach {
        self.0.reachability().reach()
    }

    /// Whether games on the local network are being told of `room`.
    pub(crate) fn announces(&self, room: &RoomName) -> bool {
        self.0.reachability().announces(room)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.close_port();
    }
}
