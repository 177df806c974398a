//! From where a server can be reached, and the rooms that are found on a local network.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use super::{Invite, Listing, PageAt};
use crate::{Cause, Explain, cause, errors};

/// How far a server's invites are good, as its owner is shown. It is never sent to a client.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// The router has not been asked.
    #[default]
    Local,
    /// It is being asked.
    Asking,
    /// There is a way in from outside. A firewall can still bar it.
    Open(Entrance),
    /// There is none, and the router is asked again from time to time.
    Barred(Obstacle),
}

/// A server's address on the internet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrance {
    /// With the UDP port.
    pub address: SocketAddr,
    /// The TCP port of the page, if that is open too.
    pub page: Option<u16>,
    /// How the router was asked. A machine with a public address has none to ask.
    pub by: Option<MappingProtocol>,
}

/// A way to ask a router for a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MappingProtocol {
    /// RFC 6887.
    Pcp,
    /// RFC 6886.
    NatPmp,
    /// The Internet Gateway Device protocol.
    Upnp,
}

/// Why there is no way in. Of several routers' answers, the last in this order says most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// The server listens only on this address, which no router leads to.
    ListensOn(IpAddr),
    /// There is no IPv4 route to the internet.
    NoRouter,
    /// Nothing answers.
    Silent,
    /// The router says no.
    Refused,
    /// It says no to each port in turn.
    PortsTaken,
    /// It would keep the port open after the server had crashed.
    OnlyForEver,
    /// It will not say what its outside address is.
    NoOutsideAddress,
    /// The outermost address that can be seen is this one, which is not public.
    SecondRouter(IpAddr),
}

/// A listed room that another machine announces. Anyone on the network can make one up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearbyRoom {
    /// It has a fingerprint, and an address on one of this machine's own networks.
    pub invite: Invite,
    /// As its server's lobby would show it.
    pub listing: Listing,
}

impl Reach {
    /// The way in from outside, if there is one.
    pub fn entrance(self) -> Option<Entrance> {
        match self {
            Self::Open(entrance) => Some(entrance),
            _ => None,
        }
    }
}

impl Entrance {
    /// `invite`, for someone outside.
    pub fn invite(&self, invite: Invite) -> Invite {
        Invite {
            address: self.address.into(),
            ..invite
        }
    }

    /// Where someone outside finds the page that is at `inside`, if they can.
    pub fn page_at(&self, inside: &PageAt) -> Option<PageAt> {
        match inside {
            PageAt::Port(_) => self.page.map(PageAt::Port),
            PageAt::Url(_) => Some(inside.clone()),
        }
    }
}

impl fmt::Display for MappingProtocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pcp => "PCP",
            Self::NatPmp => "NAT-PMP",
            Self::Upnp => "UPnP",
        })
    }
}

impl Explain for Obstacle {
    fn explain(&self) -> Cause {
        match self {
            Self::ListensOn(address) => cause!(
                "the server listens only on {0}, which the router does not lead to",
                address
            ),
            Self::NoRouter => cause!("this machine has no IPv4 route to the internet"),
            Self::Silent => cause!(
                "the router does not answer by UPnP, NAT-PMP or PCP; they may be switched off in its settings"
            ),
            Self::Refused => cause!("the router refuses to open a port"),
            Self::PortsTaken => {
                cause!("the router says that each port asked for is taken or not allowed")
            }
            Self::OnlyForEver => cause!(
                "the router opens ports only with no time limit, so a crash would leave this one open"
            ),
            Self::NoOutsideAddress => cause!(
                "the router has no public address: it is offline, or behind another router or the provider's own NAT"
            ),
            Self::SecondRouter(address) => cause!(
                "the outside address {0} is not public: another router or the provider's own NAT is in the way, so opening a port will not work",
                address
            ),
        }
    }
}

errors!(Obstacle);
