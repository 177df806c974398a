//! What the hub has to do with how the server is found.

use std::time::Duration;

use counterstack_shared::net::PageAt;

use super::Hub;
use crate::ids::ConnectionId;
use crate::reach::{Publicity, is_public};

impl Hub {
    /// Learns of the way in from outside, and has announced just what the lobby shows to anyone.
    pub(crate) fn publicise(&mut self, now: Duration, publicity: &mut Publicity) {
        self.entrance = publicity.entrance();
        publicity.announce(now, || self.rooms.listings());
    }

    /// Someone who came through the router needs its port for the page, which may not be the server's.
    pub(super) fn page_for(&self, id: ConnectionId) -> Option<PageAt> {
        let page = self.page.as_ref()?;
        let is_outside = is_public(self.connections.get(&id)?.address);
        match self.entrance.filter(|_| is_outside) {
            Some(entrance) => entrance.page_at(page),
            None => Some(page.clone()),
        }
    }
}
