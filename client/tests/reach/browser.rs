//! A player who speaks as the page does by WebSocket. The game's own client would not do here,
//! since one thread makes all of a process's QUIC sockets, on one machine.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use counterstack_shared::net::{
    Channel, Command, Fingerprint, LobbyRequest, Packet, PlayerKey, Profile, RoomName, RoomRequest,
    Session, SessionEvent,
};
use counterstack_shared::sim::Action;
use counterstack_shared::{Name, files};
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use crate::network::Machine;

pub(crate) trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

pub(crate) struct Browser {
    socket: WebSocket<Box<dyn Stream>>,
    pub(crate) session: Session,
    server: Fingerprint,
    epoch: Instant,
}

/// The server's `/server.json`.
pub(crate) fn describe(machine: &Machine, address: &str) -> serde_json::Value {
    let told = machine.fetch(&format!("http://{address}/server.json"));
    serde_json::from_str(&told.unwrap()).unwrap()
}

impl Browser {
    /// Goes to `room` on the page at `address`, by plain http.
    pub(crate) fn visit(machine: &Machine, address: &str, room: &str) -> Self {
        let request = ClientRequestBuilder::new(format!("ws://{address}/play").parse().unwrap());
        let stream = machine.run(|| TcpStream::connect(address).unwrap());
        let described = describe(machine, address);
        let mut browser = Self::open(request, stream, |plain| Box::new(plain), &described);
        browser.enter(room);
        browser
    }

    pub(crate) fn open(
        request: ClientRequestBuilder,
        stream: TcpStream,
        wrap: impl FnOnce(TcpStream) -> Box<dyn Stream>,
        described: &serde_json::Value,
    ) -> Self {
        let Ok((socket, _)) = tungstenite::client(request, wrap(stream.try_clone().unwrap()))
        else {
            panic!("there is no WebSocket");
        };
        stream.set_nonblocking(true).unwrap();
        let profile = Profile {
            name: Name::new("Ann"),
            key: PlayerKey::new(files::entropy()),
            cpu: false,
        };
        let mut browser = Self {
            socket,
            session: Session::new(profile, 1),
            server: described["fingerprint"].as_str().unwrap().parse().unwrap(),
            epoch: Instant::now(),
        };
        browser.speak(Duration::ZERO);
        browser
    }

    fn step(&mut self) {
        let now = self.epoch.elapsed();
        while let Ok(message) = self.socket.read() {
            if let Message::Binary(bytes) = message {
                let channel = [Channel::Reliable, Channel::Unreliable][usize::from(bytes[0])];
                let bytes = bytes[1..].to_vec();
                self.session.receive(now, &Packet { channel, bytes });
            }
        }
        self.speak(now);
    }

    fn speak(&mut self, now: Duration) {
        self.session.update(now);
        while let Some(command) = self.session.poll_command() {
            match command {
                Command::Dial => self.session.connected(now, self.server, "page"),
                Command::Send(Packet { channel, bytes }) => {
                    let kind = u8::from(channel == Channel::Unreliable);
                    _ = self.socket.send([&[kind], &bytes[..]].concat().into());
                }
                Command::HangUp => {}
            }
        }
    }

    /// The limit only turns a hang into a failure.
    #[track_caller]
    pub(crate) fn until<T>(&mut self, mut probe: impl FnMut(&mut Session) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            self.step();
            if let Some(answer) = probe(&mut self.session) {
                return answer;
            }
            assert!(self.session.error().is_none(), "{:?}", self.session.error());
            assert!(started.elapsed() < Duration::from_secs(60), "gave up");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub(crate) fn enter(&mut self, room: &str) {
        let room = RoomName::new(room);
        self.session
            .request(LobbyRequest::Join { room, watch: false });
        self.until(|session| session.room().map(drop));
    }

    /// Drops pieces until the round is over, and returns its winner's name.
    pub(crate) fn lose(&mut self) -> String {
        let timeline = self.until(|session| {
            session.act(Action::HardDrop);
            match session.poll_event()? {
                SessionEvent::RoundOver(timeline) => return Some(timeline),
                // A busy machine can stall a player in the countdown.
                SessionEvent::RoundCalledOff { .. } => session.request(RoomRequest::Ready(true)),
                _ => {}
            }
            None
        });
        let game = timeline.game();
        let winner = game.outcome().unwrap().winners[0];
        game.setup().players()[winner].name.to_string()
    }
}
