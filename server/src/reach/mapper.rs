//! The thread that asks the router for a server's ports, renews them and gives them back.

use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use counterstack_shared::net::{Entrance, MappingProtocol, Obstacle, Reach};

use super::addresses::{is_carriers, is_public};
use super::lease::Lease;
use super::router::{self, Route};
use super::{Ports, Reachability};

/// A router that has restarted has forgotten its mappings, and says nothing of it.
const LONGEST_REST: Duration = Duration::from_secs(60);
/// However short a lease the router gives.
const SHORTEST_REST: Duration = Duration::from_millis(500);
/// A router that has stopped answering does not hold up an exit for longer.
const LONGEST_FAREWELL: Duration = Duration::from_secs(3);

/// Keeps the router's ports open for one server at a time. It does one thing after another, so
/// closing them never undoes a later opening. Dropping it [finishes](Self::finish).
#[derive(Debug)]
pub struct PortMapper(mpsc::Sender<Order>);

enum Order {
    /// With the number of the wish.
    Open(Reachability, u64),
    /// The sender is dropped when that is done.
    Close(Option<mpsc::Sender<()>>),
}

impl Default for PortMapper {
    fn default() -> Self {
        Self::with_lease(Duration::from_secs(600))
    }
}

impl PortMapper {
    /// `lease` is how long the ports stay open after a crash. Nothing is sent until they are asked for.
    pub fn with_lease(lease: Duration) -> Self {
        let (orders, inbox) = mpsc::channel();
        std::thread::spawn(move || obey(&inbox, lease));
        Self(orders)
    }

    /// Starts to ask. It returns at once, and [`Reachability::reach`] tells how it goes.
    pub fn open(&self, server: &Reachability) {
        let wish = change_mind(server, Reach::Asking);
        _ = self.0.send(Order::Open(server.clone(), wish));
    }

    /// Starts to give the ports back. It returns at once.
    pub fn close(&self, server: &Reachability) {
        change_mind(server, Reach::Local);
        _ = self.0.send(Order::Close(None));
    }

    /// Gives back whatever is open, and waits up to three seconds for the router to hear.
    pub fn finish(&self) {
        let (done, wait) = mpsc::channel();
        _ = self.0.send(Order::Close(Some(done)));
        _ = wait.recv_timeout(LONGEST_FAREWELL);
    }
}

impl Drop for PortMapper {
    fn drop(&mut self) {
        self.finish();
    }
}

fn change_mind(server: &Reachability, reach: Reach) -> u64 {
    let mut status = server.status();
    status.reach = reach;
    status.wish += 1;
    status.wish
}

fn obey(inbox: &mpsc::Receiver<Order>, lease: Duration) {
    let mut keeper: Option<Keeper> = None;
    loop {
        let order = match &mut keeper {
            Some(keeper) => inbox.recv_timeout(keeper.tend(lease)),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match order {
            Ok(Order::Open(server, wish)) => keeper = Some(Keeper::new(server, wish)),
            Ok(Order::Close(_done)) => keeper = None,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

/// One server's wish for a way in.
struct Keeper {
    server: Reachability,
    wish: u64,
    held: Option<Held>,
    /// The outside port to try first: the one that is in the invites which have been sent.
    port: u16,
}

struct Held {
    lease: Lease,
    route: Route,
    renewed_at: Instant,
    has_missed_one: bool,
}

impl Held {
    /// Returns whether the ports can still be taken to be open. One renewal may get lost.
    fn renew(&mut self) -> bool {
        match self.lease.renew() {
            Ok(()) => (self.renewed_at, self.has_missed_one) = (Instant::now(), false),
            Err(Obstacle::Silent) if !self.has_missed_one => self.has_missed_one = true,
            Err(_) => return false,
        }
        self.renewed_at.elapsed() < self.lease.lasts()
    }
}

impl Keeper {
    fn new(server: Reachability, wish: u64) -> Self {
        Self {
            port: server.ports.game.port(),
            server,
            wish,
            held: None,
        }
    }

    fn report(&self, reach: Reach) {
        let mut status = self.server.status();
        if status.wish == self.wish {
            status.reach = reach;
        }
    }

    /// Returns how long to rest.
    fn tend(&mut self, lease: Duration) -> Duration {
        let way_in = self.way_in(lease);
        self.report(way_in.map_or_else(Reach::Barred, Reach::Open));
        let lasts = self.held.as_ref().map_or(lease, |held| held.lease.lasts());
        (lasts / 3).clamp(SHORTEST_REST, LONGEST_REST)
    }

    fn way_in(&mut self, lasting: Duration) -> Result<Entrance, Obstacle> {
        let Ports {
            game,
            page,
            fingerprint,
        } = self.server.ports;
        let is_on = |socket: &SocketAddr, own| socket.ip().is_unspecified() || socket.ip() == own;
        let page_on = |own| page.filter(|it| is_on(it, own)).map(|it| it.port());
        let direct = |own| Entrance {
            address: SocketAddr::new(own, game.port()),
            page: page_on(own),
            by: None,
        };
        if is_public(game.ip()) {
            return Ok(direct(game.ip()));
        } else if game.ip().is_loopback() {
            return Err(Obstacle::ListensOn(game.ip()));
        }

        let route = Route::find();
        if let Some(held) = &mut self.held
            && Some(held.route) == route
            && held.renew()
        {
            return Ok(held.lease.entrance());
        }
        if self.held.is_some() {
            self.report(Reach::Asking);
            self.held = None;
        }
        let route = route.ok_or(Obstacle::NoRouter)?;
        let own = IpAddr::from(route.own);
        if !is_on(&game, own) {
            return Err(Obstacle::ListensOn(game.ip()));
        } else if is_public(own) {
            return Ok(direct(own));
        }

        let ends = (route.own, route.gateway.ok_or(Obstacle::NoRouter)?);
        let mut obstacle = Obstacle::Silent;
        // The first two answer at once, and a search for the last takes seconds.
        let protocols = [
            MappingProtocol::Pcp,
            MappingProtocol::NatPmp,
            MappingProtocol::Upnp,
        ];
        for protocol in protocols {
            if self.server.status().wish != self.wish {
                break;
            }
            let taken = router::find(protocol, ends, fingerprint, lasting)
                .and_then(|router| Lease::take(router, (game.port(), page_on(own)), self.port));
            match taken {
                Ok(lease) => {
                    let entrance = lease.entrance();
                    self.port = entrance.address.port();
                    self.held = Some(Held {
                        lease,
                        route,
                        renewed_at: Instant::now(),
                        has_missed_one: false,
                    });
                    return Ok(entrance);
                }
                Err(found) => obstacle = obstacle.max(found),
            }
        }
        Err(match obstacle {
            Obstacle::Silent if is_carriers(route.own) => Obstacle::SecondRouter(own),
            _ => obstacle,
        })
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.report(Reach::Local);
    }
}
