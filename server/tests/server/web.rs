//! The web listener, on loopback. Real browsers are in the game's own tests.

use std::io::{Read, Write};
use std::net::TcpStream;

use counterstack_server::{Config, Page, Server, Web};
use counterstack_shared::files::Home;
use counterstack_shared::net::{
    ClientMessage, LobbyRequest, Message, Packet, PageAt, Refusal, RoomName, ServerMessage,
};
use tungstenite::{ClientRequestBuilder, WebSocket};

use crate::support::hello;

struct Site {
    server: Server,
    port: u16,
    _home: tempfile::TempDir,
}

impl Site {
    fn new(per_address: usize) -> Self {
        Self::trusting(&[], per_address)
    }

    fn trusting(proxies: &[&str], per_address: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        for name in [
            "index.html",
            "game-0a1b.wasm.xz",
            "notes.txt",
            "page-old.js",
            "inner/page.js",
        ] {
            counterstack_shared::files::write(&home.path(name), name.as_bytes()).unwrap();
        }
        let mut config = Config {
            listen: "127.0.0.1:0".parse().unwrap(),
            ..Config::default()
        };
        config.limits.connections_per_address = per_address;
        // The page shares a folder with the server's private key.
        let web = config
            .web
            .insert(Web::new(config.listen, Page::read(folder.path()).unwrap()));
        web.trusted_proxies = proxies.iter().map(|range| range.parse().unwrap()).collect();
        let server = Server::start(&config, &home).unwrap();
        let Some(&PageAt::Port(port)) = server.page() else {
            panic!("there is no page")
        };
        Self {
            server,
            port,
            _home: folder,
        }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(30)))
            .unwrap();
        stream
    }

    fn ask(&self, line: &str, headers: &str) -> String {
        let (mut stream, mut answer) = (self.connect(), String::new());
        write!(
            stream,
            "{line} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n{headers}\r\n"
        )
        .unwrap();
        _ = stream.read_to_string(&mut answer);
        answer
    }

    /// A socket that has exchanged greetings and said hello.
    fn play(&self) -> WebSocket<TcpStream> {
        self.play_for("203.0.113.1")
    }

    /// As a proxy would open it.
    fn play_for(&self, forwarded: &str) -> WebSocket<TcpStream> {
        self.try_for(forwarded).unwrap()
    }

    fn try_for(&self, forwarded: &str) -> Result<WebSocket<TcpStream>, Box<ServerMessage>> {
        let request = ClientRequestBuilder::new("ws://x/play".parse().unwrap())
            .with_header("X-Forwarded-For", forwarded);
        let (mut socket, _) = tungstenite::client(request, self.connect()).unwrap();
        let say = |socket: &mut WebSocket<_>, packet: Packet| {
            socket
                .send([&[0], &packet.bytes[..]].concat().into())
                .unwrap();
        };
        say(&mut socket, Packet::greeting());
        assert_eq!(
            socket.read().unwrap().into_data()[1..],
            Packet::greeting().bytes
        );
        match hear(&mut socket) {
            ServerMessage::Challenge(challenge) => {
                say(&mut socket, hello(&self.server, 1, challenge).to_packet())
            }
            other => return Err(other.into()),
        }
        Ok(socket)
    }
}

fn hear(socket: &mut WebSocket<TcpStream>) -> ServerMessage {
    ServerMessage::from_bytes(&socket.read().unwrap().into_data()[1..]).unwrap()
}

#[test]
fn it_serves_the_pages_own_files_and_nothing_else() {
    let site = Site::new(64);
    assert!(site.ask("GET /?from=chat", "").ends_with("index.html"));
    let game = site.ask("GET /game-0a1b.wasm.xz", "");
    let tag = game
        .lines()
        .find_map(|line| line.strip_prefix("etag: "))
        .unwrap();
    assert!(
        site.ask(
            "GET /game-0a1b.wasm.xz",
            &format!("If-None-Match: {tag}\r\n")
        )
        .starts_with("HTTP/1.1 304")
    );
    assert!(site.ask("HEAD /", "").ends_with("\r\n\r\n"));
    for path in [
        "/server.pem",
        "/notes.txt",
        "/page-old.js",
        "/inner/page.js",
        "/../index.html",
        "/%2e%2e/",
        "//",
        "/play",
        "/metrics",
    ] {
        assert!(
            site.ask(&format!("GET {path}"), "")
                .starts_with("HTTP/1.1 404"),
            "{path}"
        );
    }
    assert!(site.ask("POST /", "").starts_with("HTTP/1.1 405"));

    let answer = site.ask("GET /server.json", "");
    let server: serde_json::Value =
        serde_json::from_str(answer.split("\r\n\r\n").nth(1).unwrap()).unwrap();
    assert_eq!(server["port"], site.server.address().port());
    assert_eq!(
        server["fingerprint"],
        site.server.invite().fingerprint.unwrap().to_string()
    );
}

#[test]
fn every_answer_has_the_common_headers_and_a_request_is_bounded() {
    let site = Site::new(64);
    for line in [
        "GET /",
        "GET /server.json",
        "GET /play",
        "GET /none",
        "POST /play",
        "PUT /none",
    ] {
        let answer = site.ask(line, "");
        for header in [
            "cache-control: no-cache",
            "content-security-policy: default-src",
            "x-content-type-options: nosniff",
        ] {
            assert!(answer.contains(header), "{line}: {answer}");
        }
        assert_eq!(
            answer.contains("allow-origin: *"),
            line == "GET /server.json",
            "{line}"
        );
        let is_refused = answer.starts_with("HTTP/1.1 405") && answer.contains("allow: GET, HEAD");
        assert_eq!(is_refused, !line.starts_with("GET"), "{line}: {answer}");
    }

    // The server may reset the connection before the client has read why.
    let (mut stream, mut answer) = (site.connect(), String::new());
    let padding = "a".repeat(64 << 10);
    _ = write!(stream, "GET / HTTP/1.1\r\nX-Padding: {padding}\r\n\r\n");
    _ = stream.read_to_string(&mut answer);
    assert!(
        answer.is_empty() || answer.starts_with("HTTP/1.1 431"),
        "{answer}"
    );
}

#[test]
fn a_websocket_is_held_to_the_same_checks_and_limits() {
    let site = Site::new(1);
    let mut first = site.play();
    assert_eq!(
        hear(&mut first),
        ServerMessage::Page(PageAt::Port(site.port))
    );
    assert_eq!(
        *site.try_for("203.0.113.1").unwrap_err(),
        ServerMessage::Goodbye(Refusal::TooManyConnections)
    );

    let site = Site::new(64);
    let cases: [(tungstenite::Message, &str); 3] = [
        (
            vec![0; ClientMessage::MAX_BYTES + 2].into(),
            "over the limit",
        ),
        ("text".into(), "ends too soon"),
        (vec![1, 200].into(), "malformed"),
    ];
    for (message, cause) in cases {
        let mut socket = site.play();
        hear(&mut socket);
        socket.send(message).unwrap();
        let ServerMessage::Goodbye(refusal) = hear(&mut socket) else {
            panic!("{cause}")
        };
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
    let mut last = site.play();
    hear(&mut last);
    last.send(tungstenite::Message::Pong(Default::default()))
        .unwrap();
    let ping = ClientMessage::Ping {
        sent_ms: 7,
        round_trip_ms: 0,
    };
    last.send([&[0], &ping.to_packet().bytes[..]].concat().into())
        .unwrap();
    assert!(
        matches!(hear(&mut last), ServerMessage::Pong { sent_ms: 7, .. }),
        "a proxy's keep-alive is no fault"
    );
    drop(site);
    assert_eq!(
        hear(&mut last),
        ServerMessage::Goodbye(Refusal::ShuttingDown)
    );
}

#[test]
fn behind_a_trusted_proxy_each_browser_has_its_own_connections() {
    let is_let_in = |socket: &mut _| matches!(hear(socket), ServerMessage::Page(_));
    let site = Site::trusting(&["127.0.0.0/8"], 1);
    // More than one address may open, even to be refused.
    let mut sockets = Vec::from_iter((1..=8).map(|host| site.play_for(&format!("192.0.2.{host}"))));
    assert!(sockets.iter_mut().all(is_let_in));
    assert!(
        site.try_for("203.0.113.9, 192.0.2.8").is_err(),
        "it chose the first itself"
    );

    let site = Site::trusting(&["10.0.0.0/8"], 1);
    let sockets = ["192.0.2.1", "192.0.2.2"].map(|claimed| site.try_for(claimed));
    assert_eq!(sockets.each_ref().map(Result::is_ok), [true, false]);
}

#[test]
fn behind_a_trusted_proxy_each_browser_has_its_own_share_of_web_requests() {
    let site = Site::trusting(&["127.0.0.1"], 1);
    let held = [(); 7].map(|()| {
        let (mut stream, mut status) = (site.connect(), [0; 12]);
        write!(
            stream,
            "GET / HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n"
        )
        .unwrap();
        stream.read_exact(&mut status).unwrap();
        (stream, status)
    });
    assert_eq!([&held[5].1, &held[6].1], [b"HTTP/1.1 200", b"HTTP/1.1 429"]);
    assert!(
        site.ask("GET /", "X-Forwarded-For: 192.0.2.2\r\n")
            .ends_with("index.html")
    );
}

#[test]
fn behind_a_trusted_proxy_each_browser_has_its_own_guesses_and_downloads() {
    let guess = LobbyRequest::Join {
        room: RoomName::new("none"),
        watch: true,
    };
    for request in [guess, LobbyRequest::ListReplays(None)] {
        let site = Site::trusting(&["127.0.0.1"], 64);
        let is_limited = |socket: &mut WebSocket<TcpStream>| {
            let packet = ClientMessage::Request(request.clone().into()).to_packet();
            socket
                .send([&[0], &packet.bytes[..]].concat().into())
                .unwrap();
            matches!(
                hear(socket),
                ServerMessage::Denied(Refusal::TooManyGuesses(_))
                    | ServerMessage::Refused(Refusal::TooManyMessages)
            )
        };
        let [mut greedy, mut other] = ["192.0.2.1", "192.0.2.2"].map(|address| {
            let mut socket = site.play_for(address);
            hear(&mut socket);
            socket
        });
        assert!((0..39).any(|_| is_limited(&mut greedy)));
        assert!(!is_limited(&mut other));
    }
}
