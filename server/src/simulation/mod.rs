//! The real [`Hub`](crate::hub::Hub) and real sessions, joined by a seeded network on a fake clock.
//!
//! `world`, `link`, `player`, `controllers`, `club` and `records` are the apparatus; the other files are tests.

mod call_offs;
mod cards;
mod cheats;
mod club;
mod controllers;
mod events;
mod fuzz;
mod ladder;
mod lag;
mod limits;
mod link;
mod names;
mod owner;
mod personal;
mod player;
mod records;
mod replays;
mod returns;
mod rooms;
mod score;
mod storm;
mod tournaments;
mod world;

use std::time::Duration;

use counterstack_shared::net::{Fingerprint, LobbyRequest, RoomName, RoomSettings};

fn fingerprint() -> Fingerprint {
    Fingerprint::of_public_key(b"server")
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn join(room: &str) -> LobbyRequest {
    LobbyRequest::Join {
        room: RoomName::new(room),
        watch: false,
    }
}

fn watch(room: &str) -> LobbyRequest {
    LobbyRequest::Join {
        room: RoomName::new(room),
        watch: true,
    }
}

fn settings(change: impl FnOnce(&mut RoomSettings)) -> Box<RoomSettings> {
    let mut settings = Box::<RoomSettings>::default();
    change(&mut settings);
    settings
}
