//! One router, asked for one port by one protocol. Every call waits for its answer.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::num::NonZeroU16;
use std::time::Duration;

use counterstack_shared::net::{Fingerprint, MappingProtocol, Obstacle};
pub(super) use crab_nat::InternetProtocol as Transport;
use crab_nat::{PortMappingOptions, PortMappingType, TimeoutConfig, natpmp, pcp};
use igd_next::{AddPortError, GetExternalIpError, PortMappingProtocol, RequestError};
use sha2::{Digest, Sha256};

use super::addresses::check_outside;

/// Three tries in 1.75 s.
const PATIENCE: TimeoutConfig = TimeoutConfig {
    initial_timeout: Duration::from_millis(250),
    max_retries: 2,
    max_retry_timeout: None,
};
/// A router may wait for up to 3 s before it answers a search.
const SEARCH_TIME: Duration = Duration::from_secs(4);
/// What the router's own pages call the mapping.
const DESCRIPTION: &str = "Counterstack";

/// This machine's way to the internet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Route {
    pub(super) own: Ipv4Addr,
    /// A point-to-point link has none.
    pub(super) gateway: Option<Ipv4Addr>,
}

impl Route {
    /// It sends nothing.
    pub(super) fn find() -> Option<Self> {
        let interface = netdev::get_default_interface().ok()?;
        let gateway = interface.gateway.and_then(|it| it.ipv4.first().copied());
        // Of several addresses, the router will see the one that the system picks.
        let source = |gateway| {
            let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
            socket.connect((gateway, crab_nat::GATEWAY_PORT)).ok()?;
            match socket.local_addr().ok()? {
                SocketAddr::V4(source) => Some(*source.ip()),
                SocketAddr::V6(_) => None,
            }
        };
        let first = interface.ipv4.first().map(|network| network.addr());
        Some(Self {
            own: gateway.and_then(source).or(first)?,
            gateway,
        })
    }
}

/// What a router has agreed to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grant {
    pub(super) outside: SocketAddr,
    pub(super) lasts: Duration,
}

pub(super) trait Router {
    fn protocol(&self) -> MappingProtocol;

    /// Asking again renews it. The router may give another port than `wanted`.
    fn map(&self, transport: Transport, inside: u16, wanted: u16) -> Result<Grant, Obstacle>;

    /// If that fails, the mapping lapses by itself.
    fn unmap(&self, transport: Transport, inside: u16, outside: u16);
}

/// Its mappings are to last for `lease`.
pub(super) fn find(
    protocol: MappingProtocol,
    (own, gateway): (Ipv4Addr, Ipv4Addr),
    server: Fingerprint,
    lease: Duration,
) -> Result<Box<dyn Router>, Obstacle> {
    let seconds = u32::try_from(lease.as_secs()).unwrap_or(u32::MAX).max(1);
    if protocol == MappingProtocol::Upnp {
        let mut options = igd_next::SearchOptions::default();
        options.bind_addr = (own, 0).into();
        options.timeout = Some(SEARCH_TIME);
        let gateway = igd_next::search_gateway(options).map_err(|_| Obstacle::Silent)?;
        return Ok(Box::new(Upnp {
            gateway,
            own,
            seconds,
        }));
    }
    // A router gives a PCP mapping only to the nonce that made it, so one that has crashed needs the same again.
    let digest = Sha256::digest(format!("{server} {own}"));
    let (words, _) = digest.as_chunks();
    let nonce = [0, 1, 2].map(|index| u32::from_le_bytes(words[index]));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    Ok(Box::new(PortControl {
        runtime: runtime.map_err(|_| Obstacle::Silent)?,
        gateway: gateway.into(),
        own: own.into(),
        nonce: (protocol == MappingProtocol::Pcp).then_some(nonce),
        seconds,
    }))
}

struct Upnp {
    gateway: igd_next::Gateway,
    own: Ipv4Addr,
    seconds: u32,
}

fn for_upnp(transport: Transport) -> PortMappingProtocol {
    match transport {
        Transport::Udp => PortMappingProtocol::UDP,
        Transport::Tcp => PortMappingProtocol::TCP,
    }
}

fn is_an_answer(error: &RequestError) -> bool {
    matches!(
        error,
        RequestError::ErrorCode(..)
            | RequestError::InvalidResponse(_)
            | RequestError::UnsupportedAction(_)
    )
}

impl Router for Upnp {
    fn protocol(&self) -> MappingProtocol {
        MappingProtocol::Upnp
    }

    fn map(&self, transport: Transport, inside: u16, wanted: u16) -> Result<Grant, Obstacle> {
        let address = self
            .gateway
            .get_external_ip()
            .map_err(|error| match error {
                GetExternalIpError::ActionNotAuthorized => Obstacle::Refused,
                GetExternalIpError::RequestError(it) if is_an_answer(&it) => {
                    Obstacle::NoOutsideAddress
                }
                GetExternalIpError::RequestError(_) => Obstacle::Silent,
            })?;
        check_outside(address)?;
        let (transport, own) = (for_upnp(transport), (self.own, inside).into());
        self.gateway
            .add_port(transport, wanted, own, self.seconds, DESCRIPTION)
            .map_err(|error| match error {
                AddPortError::PortInUse | AddPortError::SamePortValuesRequired => {
                    Obstacle::PortsTaken
                }
                AddPortError::OnlyPermanentLeasesSupported => Obstacle::OnlyForEver,
                AddPortError::RequestError(it) if !is_an_answer(&it) => Obstacle::Silent,
                _ => Obstacle::Refused,
            })?;
        Ok(Grant {
            outside: SocketAddr::new(address, wanted),
            lasts: Duration::from_secs(self.seconds.into()),
        })
    }

    fn unmap(&self, transport: Transport, _: u16, outside: u16) {
        _ = self.gateway.remove_port(for_upnp(transport), outside);
    }
}

/// PCP or, with no nonce, NAT-PMP, from which it grew.
struct PortControl {
    runtime: tokio::runtime::Runtime,
    gateway: crab_nat::GatewayAddress,
    own: IpAddr,
    nonce: Option<pcp::Nonce>,
    seconds: u32,
}

fn of_pcp(failure: pcp::Failure) -> Obstacle {
    use pcp::Failure::*;
    match failure {
        Socket(_) | Timeout | UnsupportedVersion(_) => Obstacle::Silent,
        NetworkFailure(_) => Obstacle::NoOutsideAddress,
        CannotProvideExternal(_) => Obstacle::PortsTaken,
        _ => Obstacle::Refused,
    }
}

fn of_nat_pmp(failure: natpmp::Failure) -> Obstacle {
    use natpmp::Failure::*;
    match failure {
        Socket(_) | Timeout | UnsupportedVersion(_) => Obstacle::Silent,
        NetworkFailure => Obstacle::NoOutsideAddress,
        _ => Obstacle::Refused,
    }
}

impl Router for PortControl {
    fn protocol(&self) -> MappingProtocol {
        match self.nonce {
            Some(_) => MappingProtocol::Pcp,
            None => MappingProtocol::NatPmp,
        }
    }

    fn map(&self, transport: Transport, inside: u16, wanted: u16) -> Result<Grant, Obstacle> {
        let inside = NonZeroU16::new(inside).expect("a bound socket has a port");
        let options = PortMappingOptions {
            external_port: NonZeroU16::new(wanted),
            lifetime_seconds: Some(self.seconds),
            timeout_config: Some(PATIENCE),
        };
        let (address, mapping) = self.runtime.block_on(async {
            if self.nonce.is_none() {
                let address = natpmp::external_address(self.gateway, Some(PATIENCE)).await;
                let address = address.map_err(of_nat_pmp)?.into();
                check_outside(address)?;
                let mapping = natpmp::port_mapping(self.gateway, transport, inside, options).await;
                return Ok((address, mapping.map_err(of_nat_pmp)?));
            }
            let request = pcp::BaseMapRequest::new(self.gateway, self.own, transport, inside);
            let mapping = pcp::port_mapping(request, self.nonce, None, options).await;
            let mapping = mapping.map_err(of_pcp)?;
            match mapping.mapping_type() {
                PortMappingType::Pcp { external_ip, .. } => Ok((external_ip, mapping)),
                PortMappingType::NatPmp => Err(Obstacle::Refused),
            }
        })?;
        Ok(Grant {
            outside: SocketAddr::new(address.to_canonical(), mapping.external_port().get()),
            lasts: Duration::from_secs(mapping.lifetime().into()),
        })
    }

    fn unmap(&self, protocol: Transport, inside: u16, _: u16) {
        // To NAT-PMP, no port would mean all of this machine's.
        let internal_port = NonZeroU16::new(inside).expect("a bound socket has a port");
        let (gateway, patience) = (self.gateway, Some(PATIENCE));
        self.runtime.block_on(async {
            let Some(nonce) = self.nonce else {
                _ = natpmp::try_drop_mapping(gateway, protocol, Some(internal_port), patience)
                    .await;
                return;
            };
            let one = pcp::DropMappingRange::Single {
                internal_port,
                protocol,
            };
            _ = pcp::try_drop_mapping(gateway, self.own, nonce, one, patience).await;
        });
    }
}
