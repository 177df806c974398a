//! The manual's Caddyfile and command, with Caddy's own authority in place of a public one.

use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use counterstack_shared::net::PageAt;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use tungstenite::ClientRequestBuilder;

use crate::browser::Browser;
use crate::network::Machine;
use crate::programs::{PAGE, Program};
use crate::rig::eventually;

const DOMAIN: &str = "play.example.org";
const SERVER: &str = "203.0.113.1";
const MANUAL: &str = include_str!("../../../docs/hosting/browsers.md");
const CADDYFILE: &str = include_str!("../../../docs/hosting/Caddyfile");
const FLAGS: &str =
    "--web 127.0.0.1:7450 --web-url https://play.example.org/ --trusted-proxies 127.0.0.1";
const WITH_NO_INTERNET: &str = "{\nlocal_certs\nskip_install_trust\nadmin off\n}\n";

/// It claims in `X-Forwarded-For` to be at `claimed`.
fn open(machine: &Machine, root: &Path, described: &serde_json::Value, claimed: &str) -> Browser {
    let mut roots = RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_file(root).unwrap())
        .unwrap();
    let provider = counterstack_shared::quic::crypto();
    let config = ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let tls = ClientConnection::new(Arc::new(config), DOMAIN.try_into().unwrap()).unwrap();
    let stream = machine.run(|| TcpStream::connect((SERVER, 443)).unwrap());
    let request = ClientRequestBuilder::new(format!("wss://{DOMAIN}/play").parse().unwrap())
        .with_header("X-Forwarded-For", claimed);
    Browser::open(
        request,
        stream,
        |plain| Box::new(StreamOwned::new(tls, plain)),
        described,
    )
}

#[test]
fn the_page_the_api_and_a_match_go_through_caddy_with_each_players_own_address() {
    assert!(MANUAL.contains(CADDYFILE) && MANUAL.contains(FLAGS));
    let rented = Machine::new();
    let [ann, bo, cy] = [2, 3, 4].map(|number| {
        let visitor = rented.plug_in(&format!("port{number}"), &format!("198.51.{number}.2"));
        rented.sh(&format!(
            "ip address add 198.51.{number}.1/24 dev port{number}"
        ));
        visitor.sh(&format!("ip route add default via 198.51.{number}.1"));
        visitor
    });
    rented.sh(&format!("ip address add {SERVER}/32 dev lo"));
    let flags = format!("{FLAGS} --max-connections-per-address 2 --verbose");
    let server = Program::server(&rented, &flags);
    assert_eq!(
        server.says("In a browser: "),
        format!("https://{DOMAIN}/#ROOM")
    );

    let folder = tempfile::tempdir().unwrap();
    let caddyfile = folder.path().join("Caddyfile");
    std::fs::write(&caddyfile, [WITH_NO_INTERNET, CADDYFILE].concat()).unwrap();
    let mut caddy = Machine::command("caddy");
    caddy.args(["run", "--config"]).arg(caddyfile);
    let _caddy = rented.spawn(caddy.env("HOME", folder.path()).stderr(Stdio::null()));
    let root = folder
        .path()
        .join(".local/share/caddy/pki/authorities/local/root.crt");
    let curl = format!(
        "curl -fsSL --max-time 20 --cacert {} --resolve {DOMAIN}:443:{SERVER} --resolve {DOMAIN}:80:{SERVER}",
        root.display()
    );
    let page = eventually("Caddy", || {
        cy.try_sh(&format!("{curl} http://{DOMAIN}/")).ok()
    });
    assert_eq!(page, PAGE);
    let json = |path| -> serde_json::Value {
        serde_json::from_str(&cy.sh(&format!("{curl} https://{DOMAIN}/{path}"))).unwrap()
    };
    assert_eq!(json("api/leaderboard")["kind"], "people");
    let described = json("server.json");
    assert_eq!(described["port"], 7450);
    assert!(cy.try_sh(&format!("{curl} http://{SERVER}:7450/")).is_err());

    // Whoever Ann says that she is, her third is one too many, and Bo's first is not.
    let held = ["10.0.0.1", "10.0.0.2"].map(|claimed| {
        let mut browser = open(&ann, &root, &described, claimed);
        browser.until(|it| it.is_connected().then_some(()));
        browser
    });
    let mut third = open(&ann, &root, &described, "10.0.0.3");
    let why = third.until(|it| it.error().map(ToString::to_string));
    assert!(why.contains("address"), "{why}");
    let mut browser = open(&bo, &root, &described, "198.51.2.2");
    let invite = format!("{SERVER}/club");
    browser.enter("club");
    server.says("address=198.51.3.2");
    drop(held);

    let page = browser.session.page().cloned();
    assert!(matches!(page, Some(PageAt::Url(url)) if url.as_str() == format!("https://{DOMAIN}/")));
    let mut bot = Program::bot(&cy, &invite);
    assert_eq!(browser.lose(), "CPU Sprout");
    bot.succeeds();
}
