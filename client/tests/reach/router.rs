//! Asking miniupnpd for the ports, and coming in through them.

use std::time::Duration;

use counterstack_server::{Config, PortMapper, Server};
use counterstack_shared::files::Home;
use counterstack_shared::net::{Invite, MappingProtocol, PageAt, Reach};

use crate::browser::{Browser, describe};
use crate::network::{DESK, FRIEND, House, ROUTER};
use crate::programs::{PAGE, Program};
use crate::rig::{Desk, Process, eventually};

const OPEN: &str = "--open-port --web [::]:7450";
const INVITE: &str = "From outside: counterstack join ";
const BARRED: &str = "no way in from outside: ";
const EVERY_PROTOCOL: &str = "enable_natpmp=yes";

/// miniupnpd has one switch for PCP and NAT-PMP. A packet's first byte tells them apart.
fn speaking(house: &House, protocol: MappingProtocol, settings: &str) -> Process {
    match protocol {
        MappingProtocol::Upnp => return house.miniupnpd(settings),
        MappingProtocol::Pcp => house.ignore("udp dport 5351 @th,64,8 0"),
        MappingProtocol::NatPmp => house.ignore("udp dport 5351 @th,64,8 2"),
    }
    house.miniupnpd(&format!("enable_natpmp=yes\nenable_upnp=no\n{settings}"))
}

/// The sofa's server has the usual port, so the desk's gets another.
fn a_bot_comes_in_from_outside(protocol: MappingProtocol) {
    let house = House::new();
    let _router = speaking(&house, protocol, "");
    let page = format!("http://{ROUTER}:7450/");
    assert!(house.friend.fetch(&page).is_err());
    let first = Program::server(&house.sofa, OPEN);
    assert!(first.says(INVITE).starts_with(&format!("{ROUTER}:7450/")));
    assert_eq!(house.friend.fetch(&page).unwrap(), PAGE);

    // What a crash leaves is taken over.
    let server = Program::server(&house.desk, OPEN);
    let before = server.says(INVITE);
    let mut server = server.crash(&house.desk, OPEN);
    let invite = server.says(INVITE);
    assert_eq!(invite, before);
    server.says(&format!("The router has agreed by {protocol} "));
    assert_eq!(house.mappings_to(DESK), 2);
    let outside: Invite = invite.parse().unwrap();
    let port = outside.address.port;
    assert_ne!(port, 7450);
    let link = server.says("From outside, in a browser: ");
    assert_eq!(link, format!("http://{ROUTER}:{port}/#ROOM"));
    let (from_outside, at_home) = (outside.address.to_string(), format!("{DESK}:7450"));
    assert_eq!(describe(&house.friend, &from_outside)["port"], port);
    assert_eq!(describe(&house.sofa, &at_home)["port"], 7450);

    let mut player = Browser::visit(&house.sofa, &at_home, "ROOM");
    assert_eq!(player.session.page(), Some(&PageAt::Port(7450)));
    let mut bot = Program::bot(&house.friend, &invite);
    assert_eq!(player.lose(), "CPU Sprout");
    let guest = Browser::visit(&house.friend, &from_outside, "aside");
    assert_eq!(guest.session.page(), Some(&PageAt::Port(port)));
    bot.succeeds();

    server.process.signal("INT");
    server.succeeds();
    assert_eq!(house.mappings_to(DESK), 0);
    assert_eq!(house.friend.fetch(&page).unwrap(), PAGE);
}

/// With a lease of seconds.
fn a_port_is_renewed_restored_and_given_back(protocol: MappingProtocol) {
    let (house, home) = (House::new(), tempfile::tempdir().unwrap());
    let _router = speaking(&house, protocol, "");
    let (server, mapper) = house.desk.run(|| {
        let server = Server::start(&Config::default(), &Home::at(home.path())).unwrap();
        (server, PortMapper::with_lease(Duration::from_secs(3)))
    });
    let reach = || server.reachability().reach();
    let until = |what, count| eventually(what, || (house.mappings_to(DESK) == count).then_some(()));
    assert_eq!((reach(), house.mappings_to(DESK)), (Reach::Local, 0));
    mapper.open(server.reachability());
    let entrance = eventually("the port", || reach().entrance());
    assert_eq!(entrance.by, Some(protocol));
    std::thread::sleep(Duration::from_secs(5));
    until("the port to outlast its first lease", 1);

    // As if the game had been killed.
    house.ignore(&format!("ip saddr {DESK}"));
    until("the lease's end", 0);
    eventually("the news", || reach().entrance().is_none().then_some(()));
    house.router.sh("nft flush chain inet filter input");
    let again = eventually("the port again", || reach().entrance());
    assert_eq!(again.address, entrance.address);

    mapper.finish();
    assert_eq!((reach(), house.mappings_to(DESK)), (Reach::Local, 0));
}

macro_rules! by_each {
    ($($name:ident $protocol:ident),*) => {$(
        mod $name {
            #[test]
            fn a_bot_comes_in_from_outside() {
                super::a_bot_comes_in_from_outside(super::MappingProtocol::$protocol);
            }

            #[test]
            fn a_port_is_renewed_restored_and_given_back() {
                super::a_port_is_renewed_restored_and_given_back(super::MappingProtocol::$protocol);
            }
        }
    )*};
}

by_each!(upnp Upnp, nat_pmp NatPmp, pcp Pcp);

fn why_barred(house: &House) -> String {
    let server = Program::server(&house.desk, OPEN);
    let why = server.says(BARRED);
    assert!(!server.output().contains(INVITE));
    assert_eq!(house.mappings_to(DESK), 0);
    why
}

#[test]
fn a_silent_router_is_named() {
    let house = House::new();
    house.ignore("iifname lan");
    assert!(why_barred(&house).starts_with("the router does not answer"));
}

#[test]
fn a_router_that_refuses_is_named() {
    let house = House::new();
    let _router = house.miniupnpd("deny 0-65535 0.0.0.0/0 0-65535");
    let why = why_barred(&house);
    assert!(why.starts_with("the router refuses"), "{why}");
}

#[test]
fn a_router_behind_the_providers_nat_is_named() {
    let house = House::new();
    let script = "ip address flush dev wan; ip address add 100.72.0.5/24 dev wan";
    house.router.sh(script);
    let _router = house.miniupnpd(EVERY_PROTOCOL);
    let why = why_barred(&house);
    assert!(why.contains("the provider's own NAT"), "{why}");
}

#[test]
fn a_machine_with_a_public_address_asks_nobody() {
    let house = House::new();
    house
        .friend
        .sh(&format!("ip route add default via {ROUTER}"));
    let server = Program::server(&house.friend, OPEN);
    server.says(&format!(
        "This machine has the public address {FRIEND}:7450"
    ));
}

#[test]
fn the_game_opens_the_port_only_when_asked_and_gives_it_back_however_it_ends() {
    let house = House::new();
    let _router = house.miniupnpd(EVERY_PROTOCOL);
    let desk = Desk::new("welcomed = true");
    let until = |what, open| {
        eventually(what, || {
            ((house.mappings_to(DESK) > 0) == open).then_some(())
        })
    };

    let mut game = house.desk.run(|| desk.launch(&["host", "--room", "club"]));
    desk.wait_for_focus("copy");
    desk.choose("reach");
    desk.wait_for_focus("port");
    assert_eq!(house.mappings_to(DESK), 0);
    desk.press(&["Return"]);
    until("the port", true);
    Program::bot(&house.friend, &format!("{ROUTER}/club")).says("in the room ");
    game.signal("TERM");
    assert!(game.0.wait().unwrap().success());
    std::mem::forget(game);
    assert_eq!(house.mappings_to(DESK), 0);

    let _game = house.desk.run(|| desk.launch(&["host", "--open-port"]));
    until("the port", true);
    desk.wait_for_focus("copy");
    desk.press(&["Escape"]);
    until("leaving the room to close the port", false);
}
