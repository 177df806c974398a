//! A world that holds an event, and players who get on with it.

use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::net::{EventRequest, LiveEvent, Refusal, RoomRequest, Ruling, Session};
use counterstack_shared::sim::Action;
use counterstack_shared::tournament::{Act, Format, Plan, Seeding, TournamentError};

use super::world::World;
use super::{join, ms};
use crate::event_file::EventFile;

pub(super) fn name(player: usize) -> Name {
    Name::new(&format!("P{player}"))
}

pub(super) fn plan(format: Format, first_to: u8) -> Plan {
    Plan {
        format,
        first_to,
        final_first_to: first_to,
        seeding: Seeding::ByHand,
        ..Plan::default()
    }
}

pub(super) fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// Is always ready, and gives up after `lasts` ticks of each round.
fn eager(lasts: u32) -> Box<dyn FnMut(&mut Session)> {
    let mut frames = 0u32;
    Box::new(move |session| {
        frames += 1;
        let me = session.room().and_then(|room| room.me());
        if frames.is_multiple_of(30) && me.is_some_and(|me| !me.ready) {
            session.request(RoomRequest::Ready(true));
        }
        let own = session
            .round()
            .and_then(|it| Some(it.seat(it.own_seat()?).1));
        if own.is_some_and(|tick| tick >= lasts) {
            session.act(Action::Forfeit);
        }
    })
}

impl World {
    /// Player 0 organises, and all have entered.
    pub(super) fn club(seed: u64, plan: Plan, count: usize) -> Self {
        let mut world = Self::new(seed);
        world.arrive(join("club"));
        world.ask(0, EventRequest::Plan(plan));
        (1..count).for_each(|_| _ = world.arrive(join("club")));
        world
    }

    pub(super) fn begun(seed: u64, plan: Plan, count: usize) -> Self {
        let mut world = Self::club(seed, plan, count);
        world.rule(Ruling::Start);
        world
    }

    pub(super) fn with_file(seed: u64, file: &EventFile) -> Self {
        let mut world = Self::new(seed);
        assert_eq!(world.hub.hold_event(file), Ok(false));
        world
    }

    pub(super) fn rule(&mut self, ruling: Ruling) {
        self.ask(0, EventRequest::Rule(ruling));
    }

    pub(super) fn ready(&mut self, players: &[usize]) {
        players
            .iter()
            .for_each(|&it| self.ask(it, RoomRequest::Ready(true)));
    }

    pub(super) fn event(&self, player: usize) -> &LiveEvent {
        self[player]
            .room()
            .event
            .as_ref()
            .expect("the room has an event")
    }

    /// The lower a player's number, the longer they last.
    pub(super) fn let_them_play(&mut self) {
        let count = self.players.len();
        for (at, player) in self.players.iter_mut().enumerate() {
            player.controller = eager(20 + 15 * (count - at) as u32);
            player.frame = ms(16);
        }
    }

    #[track_caller]
    pub(super) fn until_over(&mut self, player: usize) {
        self.until("the event's end", 1500, |world| {
            let room = world[player].session.room();
            room.is_some_and(|room| room.event.is_some() && !room.is_mid_event())
        });
        self.run(ms(200));
    }

    pub(super) fn acts(&self) -> Vec<Act> {
        Vec::from_iter(
            self.event(0)
                .tournament
                .acts()
                .iter()
                .map(|it| it.1.clone()),
        )
    }

    pub(super) fn order(&self) -> Vec<Name> {
        let event = self.event(0);
        Vec::from_iter(
            event
                .standings
                .iter()
                .map(|it| event.tournament[it.entrant].name.clone()),
        )
    }

    pub(super) fn refused(&self, player: usize) -> Option<TournamentError> {
        match self[player].seen.refused.last()? {
            Refusal::Event(error) => Some(*error),
            _ => None,
        }
    }
}

pub(super) fn file(text: &str) -> EventFile {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("event.toml");
    std::fs::write(&path, format!("room = \"club\"\nfirst_to = 1\n{text}")).unwrap();
    EventFile::read(&path).unwrap()
}
