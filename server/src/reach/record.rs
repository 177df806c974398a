//! A listed room as a DNS-SD record, and back.

use std::net::SocketAddrV4;

use counterstack_shared::Name;
use counterstack_shared::net::{Fingerprint, Invite, Listing, NearbyRoom, RoomName};
use mdns_sd::{IfKind, ServiceDaemon, TxtProperties};

pub(super) const SERVICE: &str = "_counterstack._udp.local.";
/// Of the keys below. A record with another is passed over.
const VERSION: &str = "1";

/// It runs on a thread of its own until it is shut down, which dropping it does not do.
pub(super) fn daemon() -> Option<ServiceDaemon> {
    let daemon = ServiceDaemon::new().ok()?;
    _ = daemon.disable_interface(vec![IfKind::IPv6, IfKind::LoopbackV4]);
    Some(daemon)
}

pub(super) fn write(listing: &Listing, server: Fingerprint) -> [(&'static str, String); 9] {
    [
        ("txtvers", VERSION.to_owned()),
        ("key", server.to_string()),
        ("room", listing.room.to_string()),
        ("host", listing.host.to_string()),
        ("rules", listing.rules.to_string()),
        ("players", listing.players.to_string()),
        ("seats", listing.seats.to_string()),
        ("spectators", listing.spectators.to_string()),
        ("playing", listing.playing.to_string()),
    ]
}

/// Its text is cut and cleaned as that from a server is.
pub(super) fn read(record: &TxtProperties, address: SocketAddrV4) -> Option<NearbyRoom> {
    let text = |key| record.get_property_val_str(key);
    let room = RoomName::new(text("room")?);
    if text("txtvers")? != VERSION || room.is_empty() || address.port() == 0 {
        return None;
    }
    Some(NearbyRoom {
        invite: Invite {
            address: std::net::SocketAddr::from(address).into(),
            room: Some(room.clone()),
            fingerprint: Some(text("key")?.parse().ok()?),
        },
        listing: Listing {
            room,
            host: Name::new(text("host")?),
            rules: Name::new(text("rules")?),
            players: text("players")?.parse().ok()?,
            seats: text("seats")?.parse().ok()?,
            spectators: text("spectators")?.parse().ok()?,
            playing: text("playing")?.parse().ok()?,
        },
    })
}

#[cfg(test)]
mod tests {
    use mdns_sd::IntoTxtProperties;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const KEY: &str = "4rmq0c5n1d8kfj2p9o7vb3ha6s";

    fn listing() -> Listing {
        Listing {
            room: RoomName::new("金曜日 = club"),
            host: Name::new("Ann"),
            rules: Name::new("league"),
            players: 1,
            seats: 4,
            spectators: true,
            playing: false,
        }
    }

    fn heard(record: &[(&str, String)]) -> Option<NearbyRoom> {
        let address = "192.168.1.20:7450".parse().unwrap();
        read(&record.into_txt_properties(), address)
    }

    #[test]
    fn a_room_comes_back_pinned_or_not_at_all() {
        let record = write(&listing(), KEY.parse().unwrap());
        let room = heard(&record).unwrap();
        assert_eq!(room.listing, listing());
        let invite = format!("192.168.1.20:7450/金曜日---club#{KEY}");
        assert_eq!(room.invite.to_string(), invite);
        for missing in 0..record.len() {
            let mut record = record.to_vec();
            record.remove(missing);
            assert_eq!(heard(&record), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_arrives_is_short_plain_text(index in 0..9usize, value in "(?s)[\\x00-\\x1f\u{202e}a0]{0,20}.{0,200}") {
            let mut record = write(&listing(), KEY.parse().unwrap());
            record[index].1 = value;
            if let Some(NearbyRoom { listing, .. }) = heard(&record) {
                for text in [listing.room.as_str(), listing.host.as_str(), listing.rules.as_str()] {
                    prop_assert!((1..=RoomName::MAX_CHARS).contains(&text.chars().count()));
                    let is_plain = !text.contains(|c: char| c.is_control() || c == '\u{202e}');
                    prop_assert!(is_plain);
                }
            }
        }
    }
}
