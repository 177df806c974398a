//! `--open-port`: asking the router, and saying what has come of it.

use std::convert::Infallible;
use std::io::Write;
use std::time::Duration;

use counterstack_server::{PortMapper, Server};
use counterstack_shared::net::{Entrance, Reach, RoomName};

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Tells of each change, since the router may be asked many times. With no `mapper` it does nothing.
pub(crate) async fn open_port(mapper: Option<&PortMapper>, server: &Server) -> Infallible {
    let Some(mapper) = mapper else {
        return std::future::pending().await;
    };
    mapper.open(server.reachability());
    let mut told = Reach::Asking;
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        match server.reachability().reach() {
            reach if std::mem::replace(&mut told, reach) == reach => {}
            Reach::Open(entrance) => tell(server, entrance),
            Reach::Barred(obstacle) => tracing::warn!("no way in from outside: {obstacle}"),
            Reach::Local | Reach::Asking => {}
        }
    }
}

fn tell(server: &Server, entrance: Entrance) {
    let mut invite = entrance.invite(server.invite());
    invite.room = Some(RoomName::new("ROOM"));
    let how = match entrance.by {
        Some(protocol) => format!("The router has agreed by {protocol} to pass on"),
        None => "This machine has the public address".to_owned(),
    };
    let link = match server.page().map(|page| entrance.page_at(page)) {
        Some(Some(page)) => format!("\nFrom outside, in a browser: {}", invite.link(&page)),
        Some(None) => "\nThe page's port is not open to the outside.".to_owned(),
        None => String::new(),
    };
    // Nobody need be reading.
    _ = writeln!(
        std::io::stdout(),
        "{how} {}. A firewall can still keep players out.\nFrom outside: counterstack join {invite}{link}",
        entrance.address
    );
}
