//! The listed rooms of other games on the local network.

use std::net::SocketAddr;

use counterstack_server::RoomFinder;
use counterstack_shared::net::NearbyRoom;

/// Tests that run on a machine's own network must send nothing to it.
pub(super) fn uses_mdns() -> bool {
    !cfg!(test) && std::env::var_os("COUNTERSTACK_NO_MDNS").is_none()
}

/// It asks for as long as it lives.
pub(crate) struct Nearby(Option<RoomFinder>);

impl Nearby {
    /// `listen` is where this game would host. One that keeps to loopback does not look.
    pub(crate) fn look(listen: SocketAddr) -> Self {
        Self(
            uses_mdns()
                .then(|| RoomFinder::start(listen.ip()))
                .flatten(),
        )
    }

    /// There is no list if it is not looking.
    pub(crate) fn rooms(&mut self) -> Option<Vec<NearbyRoom>> {
        self.0.as_mut().map(RoomFinder::rooms)
    }
}
