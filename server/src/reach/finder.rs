//! Hearing of the listed rooms on the local network.

use std::net::{IpAddr, Ipv4Addr, SocketAddrV4};

use counterstack_shared::net::NearbyRoom;
use if_addrs::IfAddr;
use mdns_sd::{Receiver, ResolvedService, ServiceDaemon, ServiceEvent};

use super::is_on_a_lan;
use super::record::{self, SERVICE};

const MOST_ROOMS: usize = 64;
/// So that a flood costs a frame little.
const MOST_EVENTS_AT_ONCE: usize = 16;
/// The library remembers all that it hears, so after this much it is started afresh.
const MOST_EVENTS: usize = 4096;

/// Asks by mDNS for as long as it lives. Nothing in it waits.
pub struct RoomFinder {
    daemon: ServiceDaemon,
    events: Receiver<ServiceEvent>,
    heard: usize,
    /// In the order in which they were found, each with the name of its record.
    rooms: Vec<(String, NearbyRoom)>,
}

impl RoomFinder {
    /// For a game that would host on `listen`. One that keeps to loopback sends nothing, and gets none.
    pub fn start(listen: IpAddr) -> Option<Self> {
        is_on_a_lan(listen).then(Self::new)?
    }

    fn new() -> Option<Self> {
        let daemon = record::daemon()?;
        let events = daemon.browse(SERVICE);
        Some(Self {
            events: events.inspect_err(|_| _ = daemon.shutdown()).ok()?,
            daemon,
            heard: 0,
            rooms: Vec::new(),
        })
    }

    /// Those that are announced now, the first found first.
    pub fn rooms(&mut self) -> Vec<NearbyRoom> {
        if self.heard > MOST_EVENTS
            && let Some(fresh) = Self::new()
        {
            *self = fresh;
        }
        for event in self.events.try_iter().take(MOST_EVENTS_AT_ONCE) {
            self.heard += 1;
            let (name, room) = match event {
                ServiceEvent::ServiceResolved(it) => (it.fullname.clone(), room_of(&it)),
                ServiceEvent::ServiceRemoved(_, name) => (name, None),
                _ => continue,
            };
            let known = self.rooms.iter().position(|(it, _)| *it == name);
            match (known, room) {
                (Some(index), Some(room)) => self.rooms[index].1 = room,
                (Some(index), None) => _ = self.rooms.remove(index),
                (None, Some(room)) if self.rooms.len() < MOST_ROOMS => {
                    self.rooms.push((name, room))
                }
                (None, _) => {}
            }
        }
        self.rooms.iter().map(|(_, room)| room.clone()).collect()
    }
}

impl Drop for RoomFinder {
    fn drop(&mut self) {
        _ = self.daemon.shutdown();
    }
}

/// A record cannot send a player to another network.
fn room_of(service: &ResolvedService) -> Option<NearbyRoom> {
    let interfaces = if_addrs::get_if_addrs().ok()?;
    let is_near = |address: &Ipv4Addr| {
        interfaces.iter().any(|interface| match &interface.addr {
            IfAddr::V4(own) => !own.is_loopback() && own.ip & own.netmask == *address & own.netmask,
            IfAddr::V6(_) => false,
        })
    };
    let address = service
        .get_addresses_v4()
        .into_iter()
        .filter(is_near)
        .max()?;
    record::read(
        service.get_properties(),
        SocketAddrV4::new(address, service.port),
    )
}
