//! What an address says about where it is.

use std::net::{IpAddr, Ipv4Addr};

use counterstack_shared::net::Obstacle;

/// Whether the internet at large can route to it.
pub(crate) fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            // The last two are for IPv4 over a provider's IPv6, and for benchmarks and VPNs.
            let is_special = matches!(
                v4.octets(),
                [0 | 127 | 224.., ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            !(is_special || v4.is_private() || v4.is_link_local() || is_carriers(v4))
        }
        IpAddr::V6(v6) => v6.segments()[0] >> 13 == 1,
    }
}

/// Whether it is in 100.64.0.0/10, which providers use behind their own NAT.
pub(super) fn is_carriers(address: Ipv4Addr) -> bool {
    matches!(address.octets(), [100, 64..128, ..])
}

/// Whether a port on a router with this outside address would be of any use.
pub(super) fn check_outside(address: IpAddr) -> Result<(), Obstacle> {
    match address {
        _ if is_public(address) => Ok(()),
        _ if address.is_unspecified() => Err(Obstacle::NoOutsideAddress),
        _ => Err(Obstacle::SecondRouter(address)),
    }
}

/// Whether whoever calls the server `host` comes by way of the router's `outside` address.
pub(super) fn leads_through(host: &str, outside: IpAddr) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address == outside,
        Err(_) => host.rsplit_once('.').is_some_and(|(_, ending)| {
            !["local", "lan", "home", "arpa", "internal", "localhost"].contains(&ending)
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_and_shared_addresses_are_not_public() {
        let check = |addresses: &str, expected| {
            for address in addresses.split(' ') {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        };
        check("203.0.113.7 100.63.255.255 100.128.0.0 172.32.0.1", true);
        check("::ffff:203.0.113.7 2001:db8::1", true);
        check("10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.9 0.0.0.0", false);
        check("100.64.0.0 100.127.255.255 192.0.0.2 127.0.0.1", false);
        check("198.19.0.1 255.255.255.255 ::ffff:10.0.0.1", false);
        check("::1 fe80::1 fd00::1", false);
    }

    #[test]
    fn a_name_or_address_of_the_local_network_does_not_lead_through_the_router() {
        let through = |host| leads_through(host, [203, 0, 113, 7].into());
        assert!(["203.0.113.7", "play.example.org"].into_iter().all(through));
        let local = ["192.168.1.20", "[::1]", "localhost", "desk.local", ""];
        assert!(!local.into_iter().any(through));
    }
}
