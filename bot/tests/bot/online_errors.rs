//! Servers that are missing, not who they should be, or broken: each gets a message with its cause.

use std::net::UdpSocket;
use std::path::Path;
use std::sync::Arc;

use counterstack_server::{Certificate, Config, Server};
use counterstack_shared::files::Home;
use counterstack_shared::net::{Fingerprint, Packet};
use counterstack_shared::quic::{ALPN, crypto};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tempfile::tempdir;

use crate::support::online::{Bot, invite, start_server};

/// A room code that does not exist. Being told so shows that the server was reached and trusted.
const NO_ROOM: &str = "222-222-222";
const REACHED: &str = "there is no such room";

#[test]
fn an_unreachable_server_is_named() {
    let home = tempdir().unwrap();
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    Bot::join(home.path(), &format!("{address}/a"), &[])
        .fails_with(&format!("cannot reach a server at {address}: no answer"));
}

#[test]
fn a_wrong_fingerprint_is_refused_and_not_pinned() {
    let home = tempdir().unwrap();
    let server = start_server(home.path());
    let wrong = format!(
        "{}/a#{}",
        server.address(),
        Fingerprint::of_public_key(b"another")
    );
    Bot::join(home.path(), &wrong, &[]).fails_with("is not the one in the invite");
    assert!(!home.path().join("known_servers").exists());
}

#[test]
fn a_changed_identity_is_refused_until_an_invite_vouches_for_it() {
    let [home, host] = [(); 2].map(|()| tempdir().unwrap());
    let server = start_server(host.path());
    let bare = format!("{}/{NO_ROOM}", server.address());
    Bot::join(home.path(), &bare, &[]).fails_with(REACHED);

    let pins = home.path().join("known_servers");
    let first = server.invite().fingerprint.unwrap();
    let other = Fingerprint::of_public_key(b"old");
    let text = std::fs::read_to_string(&pins).unwrap();
    std::fs::write(&pins, text.replace(&first.to_string(), &other.to_string())).unwrap();
    Bot::join(home.path(), &bare, &[]).fails_with("has changed, so someone may be posing as it");
    Bot::join(home.path(), &invite(&server, NO_ROOM), &[]).fails_with(REACHED);
    Bot::join(home.path(), &bare, &[]).fails_with(REACHED);
}

#[test]
fn a_certificate_from_a_trusted_authority_may_change() {
    let [trusting, wary, host] = [(); 3].map(|()| tempdir().unwrap());
    let mut authority = CertificateParams::new([]).unwrap();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority
        .distinguished_name
        .push(rcgen::DnType::CommonName, "Test authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    std::fs::write(trusting.path().join("authority.pem"), authority.pem()).unwrap();

    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["localhost".to_owned()]).unwrap();
    let files = Certificate::new(host.path().join("chain"), host.path().join("key"));
    std::fs::write(
        &files.chain,
        leaf.signed_by(&key, &authority).unwrap().pem(),
    )
    .unwrap();
    std::fs::write(&files.key, key.serialize_pem()).unwrap();
    let config = Config {
        listen: "127.0.0.1:0".parse().unwrap(),
        certificate: Some(files),
        ..Config::default()
    };
    let server = Server::start(&config, &Home::at(host.path())).unwrap();

    let join_after_renewal = |home: &Path, host: &str| {
        let address = format!("{host}:{}", server.address().port());
        let pin = format!("{address} {}", Fingerprint::of_public_key(b"last year's"));
        std::fs::write(home.join("known_servers"), pin).unwrap();
        Bot::join(home, &format!("{address}/{NO_ROOM}"), &[])
    };
    join_after_renewal(trusting.path(), "localhost").fails_with(REACHED);
    join_after_renewal(trusting.path(), "127.0.0.1").fails_with("has changed");
    join_after_renewal(wary.path(), "localhost").fails_with("has changed");
}

/// Joins a QUIC server that answers every connection with `stream`.
#[track_caller]
fn check_impostor(protocol: &[u8], stream: Vec<u8>, cause: &str) {
    let made = rcgen::generate_simple_self_signed(["impostor".to_owned()]).unwrap();
    let mut tls = rustls::ServerConfig::builder_with_provider(crypto())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], made.signing_key.into())
        .unwrap();
    tls.alpn_protocols = vec![protocol.to_vec()];
    let crypto = quinn::crypto::rustls::QuicServerConfig::try_from(tls).unwrap();
    let config = quinn::ServerConfig::with_crypto(Arc::new(crypto));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let _inside = runtime.enter();
    let endpoint = quinn::Endpoint::server(config, "127.0.0.1:0".parse().unwrap()).unwrap();
    let home = tempdir().unwrap();
    let bot = Bot::join(
        home.path(),
        &format!("{}/a", endpoint.local_addr().unwrap()),
        &[],
    );
    runtime.spawn(async move {
        while let Some(incoming) = endpoint.accept().await {
            if let Ok(connection) = incoming.await
                && let Ok((mut send, _receive)) = connection.accept_bi().await
            {
                _ = send.write_all(&stream).await;
                connection.closed().await;
            }
        }
    });
    let cause = cause.to_owned();
    runtime
        .block_on(runtime.spawn_blocking(move || bot.fails_with(&cause)))
        .unwrap();
}

fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

#[test]
fn another_protocol_or_version_is_named() {
    check_impostor(b"h3", Vec::new(), "is not a Counterstack server");
    check_impostor(
        ALPN,
        frame(b"hello"),
        "does not speak Counterstack's protocol",
    );
    check_impostor(
        ALPN,
        frame(b"CSTK\x08\0\x09\0"),
        "version 9 and this side version 4; update",
    );
}

#[test]
fn a_malformed_or_oversized_message_is_named() {
    let after_greeting = |bytes: &[u8]| [&frame(&Packet::greeting().bytes), bytes].concat();
    check_impostor(
        ALPN,
        after_greeting(&frame(&[200, 1, 2])),
        "a message is malformed",
    );
    check_impostor(
        ALPN,
        after_greeting(&[0xff; 4]),
        "4294967295 bytes is over the limit",
    );
}
