//! The game's port and the page's on one router, under one number if it can be had.

use std::time::Duration;

use counterstack_shared::net::{Entrance, Obstacle};

use super::addresses::check_outside;
use super::router::{Grant, Router, Transport};

/// How many other numbers are tried when the first is taken.
const SPARE_PORTS: u16 = 5;

/// Dropping it gives the ports back.
pub(super) struct Lease {
    router: Box<dyn Router>,
    game: Mapping,
    page: Option<Mapping>,
}

struct Mapping {
    transport: Transport,
    inside: u16,
    held: Option<Grant>,
}

impl Mapping {
    fn new(transport: Transport, inside: u16) -> Self {
        Self {
            transport,
            inside,
            held: None,
        }
    }

    fn ask(&mut self, router: &dyn Router, wanted: u16) -> Result<Grant, Obstacle> {
        let grant = router.map(self.transport, self.inside, wanted)?;
        self.held = Some(grant);
        check_outside(grant.outside.ip())?;
        Ok(grant)
    }

    fn give_back(&mut self, router: &dyn Router) {
        if let Some(grant) = self.held.take() {
            router.unmap(self.transport, self.inside, grant.outside.port());
        }
    }
}

impl Lease {
    /// `game` and `page` are the ports on this machine, and `wanted` is the one to try first outside.
    pub(super) fn take(
        router: Box<dyn Router>,
        (game, page): (u16, Option<u16>),
        wanted: u16,
    ) -> Result<Self, Obstacle> {
        let mut lease = Self {
            router,
            game: Mapping::new(Transport::Udp, game),
            page: page.map(|port| Mapping::new(Transport::Tcp, port)),
        };
        // Not its neighbours, which a second game on this machine listens on.
        let spares = (1..=SPARE_PORTS).map(|step| 20_000 + 1000 * step + game % 1000);
        let mut second_best = None;
        for port in [wanted].into_iter().chain(spares) {
            match lease.ask(port) {
                Ok(true) => return Ok(lease),
                Ok(false) => second_best = second_best.or(Some(port)),
                Err(Obstacle::PortsTaken) => {}
                Err(obstacle) => return Err(obstacle),
            }
            lease.give_back();
        }
        lease.ask(second_best.ok_or(Obstacle::PortsTaken)?)?;
        Ok(lease)
    }

    /// Returns whether the page, if there is one, has the game's number. A link is then an invite too.
    fn ask(&mut self, wanted: u16) -> Result<bool, Obstacle> {
        let port = self.game.ask(&*self.router, wanted)?.outside.port();
        match self.page.as_mut().map(|page| page.ask(&*self.router, port)) {
            None => Ok(true),
            Some(Err(Obstacle::Silent)) => Err(Obstacle::Silent),
            Some(page) => Ok(page.is_ok_and(|grant| grant.outside.port() == port)),
        }
    }

    fn mappings(&mut self) -> (&dyn Router, impl Iterator<Item = &mut Mapping>) {
        let mappings = [&mut self.game].into_iter().chain(&mut self.page);
        (&*self.router, mappings)
    }

    fn give_back(&mut self) {
        let (router, mappings) = self.mappings();
        mappings.for_each(|mapping| mapping.give_back(router));
    }

    /// Afterwards the address may be another, as when the provider has changed it.
    pub(super) fn renew(&mut self) -> Result<(), Obstacle> {
        let (router, mut mappings) = self.mappings();
        mappings.try_for_each(|mapping| match mapping.held {
            Some(grant) => mapping.ask(router, grant.outside.port()).map(drop),
            None => Ok(()),
        })
    }

    fn grants(&self) -> (Grant, Option<Grant>) {
        let game = self.game.held.expect("a lease has the game's port");
        (game, self.page.as_ref().and_then(|page| page.held))
    }

    /// From when it was last renewed.
    pub(super) fn lasts(&self) -> Duration {
        let (game, page) = self.grants();
        page.map_or(game.lasts, |page| page.lasts.min(game.lasts))
    }

    pub(super) fn entrance(&self) -> Entrance {
        let (game, page) = self.grants();
        Entrance {
            address: game.outside,
            page: page.map(|grant| grant.outside.port()),
            by: Some(self.router.protocol()),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.give_back();
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::BTreeSet;
    use std::net::{IpAddr, SocketAddr};
    use std::rc::Rc;

    use counterstack_shared::net::MappingProtocol;

    use super::*;

    /// Each is whether it is for TCP, and the outside port.
    type Table = Rc<RefCell<BTreeSet<(bool, u16)>>>;
    type Policy = fn(bool, u16) -> Result<u16, Obstacle>;

    struct Fake(IpAddr, Policy, Table);

    impl Router for Fake {
        fn protocol(&self) -> MappingProtocol {
            MappingProtocol::Pcp
        }

        fn map(&self, transport: Transport, _: u16, wanted: u16) -> Result<Grant, Obstacle> {
            let is_tcp = matches!(transport, Transport::Tcp);
            let port = self.1(is_tcp, wanted)?;
            self.2.borrow_mut().insert((is_tcp, port));
            Ok(Grant {
                outside: SocketAddr::new(self.0, port),
                lasts: Duration::from_secs(60),
            })
        }

        fn unmap(&self, transport: Transport, _: u16, outside: u16) {
            let is_tcp = matches!(transport, Transport::Tcp);
            assert!(self.2.borrow_mut().remove(&(is_tcp, outside)));
        }
    }

    /// Also checks that the router holds just those ports, and none afterwards.
    fn ports_from(address: [u8; 4], policy: Policy) -> Result<(u16, Option<u16>), Obstacle> {
        let table = Table::default();
        let router = Box::new(Fake(address.into(), policy, table.clone()));
        let ports = Lease::take(router, (7450, Some(7450)), 7450).map(|mut lease| {
            lease.renew().unwrap();
            let Entrance { address, page, .. } = lease.entrance();
            let held = [(false, address.port())].into_iter();
            let held = held.chain(page.map(|port| (true, port)));
            assert_eq!(*table.borrow(), held.collect());
            (address.port(), page)
        });
        assert!(table.borrow().is_empty());
        ports
    }

    const PUBLIC: [u8; 4] = [203, 0, 113, 7];

    #[test]
    fn both_ports_move_when_either_is_taken() {
        let refuses: Policy = |is_tcp, port| match (is_tcp, port) {
            (false, 7450) | (true, 21450) => Err(Obstacle::PortsTaken),
            _ => Ok(port),
        };
        assert_eq!(ports_from(PUBLIC, refuses), Ok((22450, Some(22450))));
        let offers_another: Policy = |is_tcp, port| Ok(port + u16::from(is_tcp && port == 7450));
        assert_eq!(ports_from(PUBLIC, offers_another), Ok((21450, Some(21450))));
    }

    #[test]
    fn two_numbers_or_the_game_alone_are_better_than_nothing() {
        let apart: Policy = |is_tcp, port| Ok(if is_tcp { 7451 } else { port });
        assert_eq!(ports_from(PUBLIC, apart), Ok((7450, Some(7451))));
        let no_tcp: Policy = |is_tcp, port| (!is_tcp).then_some(port).ok_or(Obstacle::Refused);
        assert_eq!(ports_from(PUBLIC, no_tcp), Ok((7450, None)));
    }

    #[test]
    fn a_failure_is_named_and_leaves_nothing_open() {
        let full: Policy = |_, _| Err(Obstacle::PortsTaken);
        assert_eq!(ports_from(PUBLIC, full), Err(Obstacle::PortsTaken));
        let dies: Policy = |is_tcp, port| (!is_tcp).then_some(port).ok_or(Obstacle::Silent);
        assert_eq!(ports_from(PUBLIC, dies), Err(Obstacle::Silent));
        for address in [[100, 72, 0, 5], [192, 168, 0, 2]] {
            let expected = Err(Obstacle::SecondRouter(address.into()));
            assert_eq!(ports_from(address, |_, port| Ok(port)), expected);
        }
        let offline = ports_from([0; 4], |_, port| Ok(port));
        assert_eq!(offline, Err(Obstacle::NoOutsideAddress));
    }
}
