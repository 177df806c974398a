//! Telling the local network of a server's listed rooms.

use std::net::SocketAddr;
use std::time::Duration;

use counterstack_shared::files;
use counterstack_shared::net::{Fingerprint, Listing, RoomName};
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

use super::record::{self, SERVICE};

/// The newest are announced. The lobby has the rest.
const MOST_ROOMS: usize = 16;
/// The room of a game that was killed is shown for this long.
const TTL_SECONDS: u32 = 10;
const LONGEST_GOODBYE: Duration = Duration::from_millis(200);

pub(super) struct Announcer {
    address: SocketAddr,
    fingerprint: Fingerprint,
    /// Only while a room is listed. Until then the server neither speaks nor listens.
    daemon: Option<ServiceDaemon>,
    /// Each with the name of its record, which is random and so tells nothing.
    shown: Vec<(Listing, String)>,
}

impl Announcer {
    pub(super) fn new(address: SocketAddr, fingerprint: Fingerprint) -> Self {
        Self {
            address,
            fingerprint,
            daemon: None,
            shown: Vec::new(),
        }
    }

    pub(super) fn rooms(&self) -> Vec<RoomName> {
        self.shown.iter().map(|(it, _)| it.room.clone()).collect()
    }

    /// Announces these and no others. It does not wait.
    pub(super) fn show(&mut self, mut listings: Vec<Listing>) {
        listings.truncate(MOST_ROOMS);
        if self.daemon.is_none() && !listings.is_empty() {
            self.daemon = self.start();
        }
        let Some(daemon) = &self.daemon else { return };
        let mut before = std::mem::take(&mut self.shown);
        for listing in listings {
            let known = before.iter().position(|(it, _)| it.room == listing.room);
            let known = known.map(|index| before.swap_remove(index));
            let name = known.as_ref().map_or_else(
                || format!("counterstack-{:016x}", u64::from_le_bytes(files::entropy())),
                |(_, name)| name.clone(),
            );
            let is_current = known.as_ref().is_some_and(|(it, _)| *it == listing);
            let register = || daemon.register(self.record(&listing, &name)?);
            if is_current || register().is_ok() {
                self.shown.push((listing, name));
            } else {
                self.shown.extend(known);
            }
        }
        for (listing, name) in before {
            // One that cannot be withdrawn just now is tried again.
            if let Err(mdns_sd::Error::Again) = daemon.unregister(&format!("{name}.{SERVICE}")) {
                self.shown.push((listing, name));
            }
        }
        if self.shown.is_empty() {
            _ = daemon.shutdown();
            self.daemon = None;
        }
    }

    fn start(&self) -> Option<ServiceDaemon> {
        let daemon = record::daemon()?;
        if !self.address.ip().is_unspecified() {
            _ = daemon.disable_interface(IfKind::All);
            _ = daemon.enable_interface(self.address.ip());
        }
        Some(daemon)
    }

    fn record(&self, listing: &Listing, name: &str) -> mdns_sd::Result<ServiceInfo> {
        let (ip, port) = (self.address.ip(), self.address.port());
        let text = record::write(listing, self.fingerprint);
        let host = format!("{name}.local.");
        let mut record = match ip.is_unspecified() {
            true => ServiceInfo::new(SERVICE, name, &host, (), port, &text[..])?.enable_addr_auto(),
            false => ServiceInfo::new(SERVICE, name, &host, ip, port, &text[..])?,
        };
        // Nobody else has a name of 64 random bits.
        record.set_requires_probe(false);
        record.set_host_ttl(TTL_SECONDS)?;
        record.set_other_ttl(TTL_SECONDS)?;
        Ok(record)
    }
}

impl Drop for Announcer {
    fn drop(&mut self) {
        if let Some(Ok(stopped)) = self.daemon.as_ref().map(ServiceDaemon::shutdown) {
            _ = stopped.recv_timeout(LONGEST_GOODBYE);
        }
    }
}
