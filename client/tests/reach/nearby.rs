//! Finding a listed room from another machine.

use std::net::{Ipv4Addr, Ipv6Addr, UdpSocket};
use std::time::{Duration, Instant};

use counterstack_server::RoomFinder;
use counterstack_shared::net::{RoomRequest, RoomSettings};

use crate::browser::Browser;
use crate::network::{House, Machine};
use crate::programs::Program;
use crate::rig::{Desk, eventually};

const ADDRESS: &str = "192.168.1.20:7450";

fn set_listed(host: &mut Browser, listed: bool) {
    let settings = RoomSettings {
        listed,
        ..RoomSettings::default()
    };
    host.session
        .request(RoomRequest::Configure(Box::new(settings)));
    host.until(|it| (it.room()?.settings.listed == listed).then_some(()));
}

/// Hears all the mDNS on a machine's network. Nothing else there can then use the port.
fn eavesdrop(machine: &Machine) -> impl Fn() -> String + use<> {
    let socket = machine.run(|| UdpSocket::bind("0.0.0.0:5353").unwrap());
    let (group, own) = (Ipv4Addr::new(224, 0, 0, 251), Ipv4Addr::new(192, 168, 1, 1));
    socket.join_multicast_v4(&group, &own).unwrap();
    socket.set_nonblocking(true).unwrap();
    move || {
        let (mut heard, mut packet) = (String::new(), [0; 9000]);
        while let Ok(length) = socket.recv(&mut packet) {
            heard += &String::from_utf8_lossy(&packet[..length]);
        }
        heard
    }
}

/// Starts a server on `address`, and returns it with the host of its room "club".
fn club(house: &House, address: &str, flags: &str) -> (Program, Browser) {
    let server = Program::server(&house.desk, &format!("--web {address} {flags}"));
    server.says("In a browser: ");
    (server, Browser::visit(&house.desk, address, "club"))
}

/// Long enough for the server to look at its rooms several times.
fn linger(host: &mut Browser) {
    let end = Instant::now() + Duration::from_millis(1500);
    host.until(|_| (Instant::now() > end).then_some(()));
}

#[test]
fn a_room_is_found_only_while_it_is_listed() {
    let house = House::new();
    let heard = eavesdrop(&house.router);
    let (server, mut host) = club(&house, ADDRESS, "--announce");
    let _unlisted = Browser::visit(&house.desk, ADDRESS, "secret");
    linger(&mut host);
    assert_eq!(heard(), "");

    house.sofa.run(|| {
        let mut finder = RoomFinder::start(Ipv6Addr::UNSPECIFIED.into()).unwrap();
        set_listed(&mut host, true);
        let found = host.until(|_| finder.rooms().pop());
        let invite = server.says("meet: counterstack join ");
        assert_eq!(found.invite.to_string(), invite.replace("ROOM", "club"));
        assert_eq!(
            (found.listing.host.as_str(), found.listing.players),
            ("Ann", 1)
        );
        host.session.request(RoomRequest::Watch(true));
        host.until(|_| finder.rooms().pop().filter(|it| it.listing.players == 0));

        set_listed(&mut host, false);
        host.until(|_| finder.rooms().is_empty().then_some(()));
        set_listed(&mut host, true);
        host.until(|_| finder.rooms().pop());
        server.process.signal("KILL");
        eventually("the room to go", || finder.rooms().is_empty().then_some(()));
    });
    let heard = heard();
    assert!(heard.contains("room=club") && !heard.contains("secret"));
}

#[test]
fn a_server_keeps_quiet_unless_told_and_on_loopback() {
    for flags in [
        "--listen 0.0.0.0:7450",
        "--announce --listen 127.0.0.1:7450",
    ] {
        let house = House::new();
        let heard = eavesdrop(&house.router);
        let (_server, mut host) = club(&house, ADDRESS, flags);
        let finder = house
            .desk
            .run(|| RoomFinder::start(Ipv4Addr::LOCALHOST.into()));
        assert!(finder.is_none());
        set_listed(&mut host, true);
        linger(&mut host);
        assert_eq!(heard(), "");
    }
}

#[test]
fn one_game_lists_its_room_and_another_joins_it_from_the_list() {
    let house = House::new();
    let [ann, bo] = [(); 2].map(|()| Desk::new("welcomed = true"));
    let _host = house.desk.run(|| ann.launch(&["host"]));
    let _guest = house.sofa.run(|| bo.launch(&[]));
    bo.choose("join");
    ann.choose("listed");
    bo.choose("nearby");
    // Both get ready, which starts a round only if they are in one room.
    bo.wait_for_focus("main");
    for desk in [&ann, &bo] {
        desk.choose("main");
    }
    bo.wait_for_go(1);
}
