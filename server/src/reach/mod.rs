//! Letting people find a server: a port on the router for those outside, and mDNS for those nearby.

mod addresses;
mod announcer;
mod finder;
mod lease;
mod mapper;
mod record;
mod router;

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub(crate) use addresses::is_public;
use announcer::Announcer;
use counterstack_shared::net::{Entrance, Fingerprint, Listing, PageAt, Reach, RoomName};
pub use finder::RoomFinder;
pub use mapper::PortMapper;

use crate::config::Config;

/// Where a server listens, and who it is.
#[derive(Clone, Copy, Debug)]
struct Ports {
    game: SocketAddr,
    /// There is none behind a proxy, whose own port is the one to open.
    page: Option<SocketAddr>,
    fingerprint: Fingerprint,
}

/// How one server can be found just now. It is cheap enough to ask on every frame.
#[derive(Clone, Debug)]
pub struct Reachability {
    ports: Ports,
    status: Arc<Mutex<Status>>,
}

#[derive(Debug, Default)]
struct Status {
    reach: Reach,
    /// Counts the owner's changes of mind, so that an answer to an earlier one is not shown.
    wish: u64,
    announced: Vec<RoomName>,
}

impl Reachability {
    pub(crate) fn new(
        config: &Config,
        game: SocketAddr,
        page_at: Option<&PageAt>,
        fingerprint: Fingerprint,
    ) -> Self {
        let page = match (&config.web, page_at) {
            (Some(web), Some(&PageAt::Port(port))) => Some(SocketAddr::new(web.listen.ip(), port)),
            _ => None,
        };
        Self {
            ports: Ports {
                game,
                page,
                fingerprint,
            },
            status: Arc::default(),
        }
    }

    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().expect("nothing panics while holding it")
    }

    /// From beyond the local network.
    pub fn reach(&self) -> Reach {
        self.status().reach
    }

    /// Whether games on the local network are being told of `room`.
    pub fn announces(&self, room: &RoomName) -> bool {
        self.status().announced.contains(room)
    }

    /// The UDP port for a browser that calls the server `host`.
    pub(crate) fn port_for(&self, host: &str) -> u16 {
        let entrance = self.reach().entrance();
        entrance
            .map(|entrance| entrance.address)
            .filter(|outside| addresses::leads_through(host, outside.ip()))
            .unwrap_or(self.ports.game)
            .port()
    }
}

/// The part that runs on the server's thread.
pub(crate) struct Publicity {
    reachability: Reachability,
    announcer: Option<Announcer>,
    due_at: Duration,
}

impl Publicity {
    /// A busy hub wakes far more often.
    const INTERVAL: Duration = Duration::from_millis(250);

    pub(crate) fn new(config: &Config, reachability: Reachability) -> Self {
        let ports = reachability.ports;
        let announces = config.announce && is_on_a_lan(ports.game.ip());
        Self {
            announcer: announces.then(|| Announcer::new(ports.game, ports.fingerprint)),
            reachability,
            due_at: Duration::ZERO,
        }
    }

    pub(crate) fn entrance(&self) -> Option<Entrance> {
        self.reachability.reach().entrance()
    }

    /// Tells the local network of the listed rooms, if that is wanted and due.
    pub(crate) fn announce(&mut self, now: Duration, listings: impl FnOnce() -> Vec<Listing>) {
        if let Some(announcer) = self.announcer.as_mut().filter(|_| now >= self.due_at) {
            self.due_at = now + Self::INTERVAL;
            announcer.show(listings());
            self.reachability.status().announced = announcer.rooms();
        }
    }
}

/// Whether a server that listens on `address` takes part in mDNS, which is spoken over IPv4.
fn is_on_a_lan(address: IpAddr) -> bool {
    address.is_unspecified() || (address.is_ipv4() && !address.is_loopback())
}
