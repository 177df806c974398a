use std::time::{Duration, Instant};

use counterstack_shared::TICKS_PER_SECOND;
use counterstack_shared::files::REPLAY_EXTENSION;
use counterstack_shared::net::{EventRequest, RoomSettings, RoundStatus, Ruling};
use counterstack_shared::rules::Preset;
use counterstack_shared::tournament::{Format, Plan, Seeding, Stage};
use tempfile::TempDir;

use super::*;
use crate::platform::Host;

struct Person {
    game: OnlineGame,
    profile: Profile,
    home: TempDir,
}

impl Person {
    fn new(name: &str, arrive: impl FnOnce(&mut Profile) -> Result<OnlineGame, Cause>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut profile = Profile::at(home.path());
        profile.play_as(Name::new(name));
        Self {
            game: arrive(&mut profile).unwrap(),
            profile,
            home,
        }
    }

    fn ask(&mut self, intent: Intent) {
        self.game.handle(&mut self.profile, intent);
    }

    fn replays(&self) -> usize {
        let files = std::fs::read_dir(self.home.path().join("replays"))
            .into_iter()
            .flatten()
            .flatten();
        files
            .filter(|file| {
                file.path()
                    .extension()
                    .is_some_and(|it| it == REPLAY_EXTENSION)
            })
            .count()
    }
}

/// People in one room on loopback. The first is its host.
struct Table {
    people: Vec<Person>,
    server: Option<Host>,
}

impl Table {
    fn of_two(rules: Preset, first_to: u8) -> Self {
        let mut server = None;
        let hosting = Hosting {
            listen: Some("127.0.0.1:0".parse().unwrap()),
            ..Hosting::default()
        };
        let host = Person::new("Ann", |profile| {
            OnlineGame::host(profile, &mut server, hosting)
        });
        let mut table = Self {
            people: vec![host],
            server,
        };
        table.until(|people| people[0].game.place() == Place::Room);
        let mut settings = RoomSettings::default();
        settings.set_rules(rules.rules());
        settings.first_to = first_to;
        table.people[0].ask(Intent::Ask(RoomRequest::Configure(Box::new(settings))));
        table
            .until(|people| people[0].game.session().room().unwrap().settings.first_to == first_to);
        table.invite("Bo");
        table
    }

    fn invite(&mut self, name: &str) {
        let invite = self.people[0].game.invite();
        self.people.push(Person::new(name, |profile| {
            OnlineGame::join(profile, invite, false)
        }));
        self.until(|people| people.last().unwrap().game.place() != Place::Connecting);
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&[Person]) -> bool) {
        let give_up_at = Instant::now() + Duration::from_secs(30);
        while !done(&self.people) {
            assert!(Instant::now() < give_up_at, "it never came to that");
            for person in &mut self.people {
                person.game.update(&mut person.profile);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn start_a_round(&mut self) {
        for person in &mut self.people {
            person.ask(Intent::Ask(RoomRequest::Ready(true)));
        }
        self.until(|people| people.iter().all(|person| person.game.is_standing()));
    }

    fn lose(&mut self, loser: usize) {
        self.until(|people| {
            people[loser].game.live_round().unwrap().status() == RoundStatus::Running
        });
        self.people[loser].ask(Intent::GiveUp);
        self.until(|people| people.iter().all(|person| person.game.finished().is_some()));
    }
}

#[test]
fn a_round_leads_to_its_result_and_a_rematch_needs_both() {
    let mut table = Table::of_two(Preset::Standard, 1);
    table.start_a_round();
    table.people[0].ask(Intent::ShowRoom);
    table.lose(1);
    for person in &mut table.people {
        assert_eq!(
            person.game.place(),
            Place::Round,
            "whoever played sees how it ended"
        );
        assert_eq!(
            person.game.finished().unwrap().summary.winners,
            [Name::new("Ann")]
        );
        assert_eq!(person.replays(), 1);
        person.ask(Intent::LeaveBoards);
        assert_eq!(person.game.place(), Place::Result);
    }

    table.people[0].ask(Intent::Rematch);
    table.until(|people| readiness(people[0].game.session().room().unwrap()) == Some(true));
    assert_eq!(table.people[0].game.place(), Place::Result);
    table.people[1].ask(Intent::Rematch);
    table.until(|people| people.iter().all(|person| person.game.is_standing()));
    assert!(table.people[0].game.finished().is_none());
}

#[test]
fn leaving_in_the_countdown_leaves_no_replay_and_no_way_back() {
    let mut table = Table::of_two(Preset::Standard, 1);
    table.start_a_round();
    assert!(last_room::recall(&table.people[1].profile.home).is_some());
    table.people[1].ask(Intent::LeaveRoom);
    assert!(table.people[1].game.has_left());
    table.until(|people| people[0].game.place() == Place::Room);
    assert_eq!(table.people[0].replays(), 0);
    assert!(last_room::recall(&table.people[1].profile.home).is_none());
}

#[test]
fn the_loser_of_a_party_round_drafts_and_then_sees_the_result() {
    let mut table = Table::of_two(Preset::Party, 3);
    table.start_a_round();
    table.until(|people| people[1].game.live_round().unwrap().status() == RoundStatus::Running);
    for _ in 0..2000 {
        table.people[1]
            .game
            .client_mut()
            .session_mut()
            .act(Action::HardDrop);
        if !table.people[1].game.is_standing() {
            break;
        }
        std::thread::sleep(Duration::from_millis(2));
        for person in &mut table.people {
            person.game.update(&mut person.profile);
        }
    }
    table.until(|people| {
        people[1].game.finished().is_some() && has_draft(people[1].game.session().room().unwrap())
    });

    let loser = &mut table.people[1];
    loser.ask(Intent::LeaveBoards);
    assert_eq!(loser.game.place(), Place::Draft);
    let offer = &loser.game.offers()[0];
    assert!(offer.is_own);
    assert_eq!(offer.estimates.len(), offer.cards.len());
    loser.ask(Intent::LeaveDraft);
    assert_eq!(loser.game.place(), Place::Result);
    loser.ask(Intent::Rematch);
    assert_eq!(
        loser.game.place(),
        Place::Draft,
        "a card is still to be picked"
    );
}

#[test]
fn a_game_that_returns_to_its_round_goes_on_with_the_same_replay() {
    let mut table = Table::of_two(Preset::Standard, 1);
    table.start_a_round();
    table.until(|people| {
        people[1].game.live_round().unwrap().settled().game().tick() > TICKS_PER_SECOND
    });
    let Person {
        mut game,
        mut profile,
        home,
    } = table.people.pop().unwrap();
    game.close(&mut profile);
    drop(game);
    let last = last_room::recall(&profile.home).unwrap();
    let game = OnlineGame::resume(&mut profile, &last).unwrap();
    table.people.push(Person {
        game,
        profile,
        home,
    });
    table.until(|people| people[1].game.is_standing());
    table.lose(0);
    assert_eq!(table.people[1].replays(), 1);
}

#[test]
fn closing_the_game_in_the_countdown_keeps_the_way_back() {
    let mut table = Table::of_two(Preset::Standard, 1);
    table.start_a_round();
    let guest = &mut table.people[1];
    guest.game.close(&mut guest.profile);
    assert!(last_room::recall(&guest.profile.home).is_some());
}

#[test]
fn an_aborted_round_is_no_part_of_the_next_sets_replay() {
    let mut table = Table::of_two(Preset::Standard, 3);
    table.start_a_round();
    let has_begun = |person: &Person| {
        person.game.live_round().unwrap().settled().game().tick() > TICKS_PER_SECOND
    };
    table.until(|people| people.iter().all(has_begun));
    table.people[0].ask(Intent::EndSet(None));
    table.until(|people| {
        people
            .iter()
            .all(|person| person.game.place() == Place::Room)
    });
    table.start_a_round();
    assert_eq!(table.people[1].replays(), 2);
}

#[test]
fn a_kicked_player_comes_to_the_lobby_and_is_told_why() {
    let mut table = Table::of_two(Preset::Standard, 1);
    let member = table.people[1].game.session().room().unwrap().you;
    table.people[0].ask(Intent::Ask(RoomRequest::Kick { member, ban: false }));
    table.until(|people| people[1].game.place() == Place::Lobby);
    assert_eq!(table.people[1].game.refusal(), Some(&Refusal::Kicked));
}

#[test]
fn an_event_in_a_game_outlives_that_game_with_its_cpu_and_is_exported() {
    let mut table = Table::of_two(Preset::Standard, 1);
    let ask = |request| Intent::Ask(RoomRequest::Event(request));
    let prospect = |person: &Person| Prospect::of(person.game.session());
    let plan = Plan {
        format: Format::Single,
        first_to: 1,
        seeding: Seeding::ByHand,
        ..Plan::default()
    };
    table.people[0].ask(ask(EventRequest::Plan(plan)));
    table.until(|people| {
        people
            .iter()
            .all(|it| prospect(it) == Some(Prospect::AwaitingStart))
    });
    table.people[0].ask(Intent::SeatCpu(Box::new(Opponent::all()[0].clone())));
    table.until(|people| people[0].game.event().unwrap().standings.len() == 3);
    table.people[0].ask(ask(EventRequest::Rule(Ruling::Start)));
    table.until(|people| matches!(prospect(&people[1]), Some(Prospect::Due(_, Some(_)))));
    assert!(matches!(
        prospect(&table.people[0]),
        Some(Prospect::After(_))
    ));

    let listen = table.people[0].game.server().to_string().parse().ok();
    let Person {
        mut game,
        mut profile,
        home,
    } = table.people.remove(0);
    game.close(&mut profile);
    drop((game, table.server.take()));
    let (room, _) = Host::open_event(&profile.home).unwrap();
    let hosting = Hosting {
        room: Some(room),
        listen,
        rules: None,
    };
    let game = OnlineGame::host(&mut profile, &mut table.server, hosting).unwrap();
    table.people.insert(
        0,
        Person {
            game,
            profile,
            home,
        },
    );
    table.until(|people| {
        let is_paused = |it: &Person| {
            it.game
                .event()
                .is_some_and(|it| it.tournament.stage() == Stage::Paused)
        };
        people.iter().all(is_paused)
            && people[1]
                .game
                .session()
                .room()
                .unwrap()
                .roster
                .members
                .len()
                == 3
    });
    table.people[0].ask(ask(EventRequest::Resume));
    table.people[0].ask(Intent::View(Viewing::Closest));
    table.people[1].ask(Intent::Ask(RoomRequest::Ready(true)));
    table.until(|people| people[1].game.is_standing() && people[0].game.place() == Place::Round);
    table.until(|people| people[1].game.live_round().unwrap().status() == RoundStatus::Running);
    table.people[1].ask(Intent::GiveUp);
    table.until(|people| prospect(&people[1]) == Some(Prospect::Finished(3)));
    assert_eq!(
        Vec::from_iter(table.people.iter().map(Person::replays)),
        [0, 1]
    );

    let guest = &mut table.people[1];
    guest.ask(Intent::ExportEvent);
    let Some(OnlineEvent::Exported(folder)) = guest.game.take_events().pop() else {
        panic!("nothing was exported")
    };
    let matches = std::fs::read_to_string(folder.join("matches.csv")).unwrap();
    assert!(
        matches.contains("\"Bo\",\"Sprout\",0,1,\"Sprout\",\"played\",\"")
            && matches.contains("#replay=event")
    );
}
