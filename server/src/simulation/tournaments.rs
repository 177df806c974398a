//! Events, through real sessions: whole evenings, and all that goes wrong in one.

use std::collections::BTreeSet;

use counterstack_shared::Name;
use counterstack_shared::net::{
    ChatText, EventRequest, LobbyRequest, MemberId, Notice, Refusal, Request, RoomRequest, Ruling,
    Viewing,
};
use counterstack_shared::rules::Preset;
use counterstack_shared::tournament::{
    Act, Bench, Format, MatchId, Plan, Stage, TournamentError, Way,
};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::club::{file, name, plan, seconds};
use super::world::World;
use super::{join, ms, settings, watch};
use crate::limits::Limits;

#[test]
fn every_format_runs_itself_side_by_side_and_everyone_has_the_same_bracket() {
    for format in Format::ALL {
        let mut world = World::begun(
            1,
            Plan {
                matches: Some(6),
                ..plan(format, 1)
            },
            5,
        );
        world.let_them_play();
        let mut most_at_once = 0;
        world.until("the end", 600, |world| {
            most_at_once = most_at_once.max(world.metrics.rounds_running.get());
            !world[0].room().is_mid_event()
        });
        world.run(ms(200));
        assert_eq!(
            most_at_once,
            if format == Format::WinnerStays { 1 } else { 2 },
            "{format:?}"
        );
        assert_eq!(world.order()[0], name(0));
        let stored = &world.shelf.values().next().unwrap().tournament;
        assert!((0..5).all(|it| world.event(it).tournament == *stored));
        let mut played = stored.matches().filter(|it| !it.1.is_bye());
        assert!(played.all(|(_, it)| it.has_replay && it.decision.unwrap().way == Way::Played));
        assert!(
            world
                .players
                .iter()
                .all(|it| it.seen.refused.is_empty() && it.seen.called_off.is_empty())
        );
        world.check_records();
    }
}

#[test]
fn a_match_waits_for_both_and_a_final_is_longer_with_handicaps_throughout() {
    let mut world = World::club(
        2,
        Plan {
            final_first_to: 2,
            ..plan(Format::Single, 1)
        },
        3,
    );
    let member = world[1].me().id;
    world.ask(
        1,
        RoomRequest::Handicap {
            member,
            handicap: 2.into(),
        },
    );
    world.rule(Ruling::Start);
    world.ask(
        1,
        RoomRequest::Handicap {
            member,
            handicap: 0.into(),
        },
    );
    assert_eq!(world.refused(1), Some(TournamentError::NotOrganiser));
    world.ready(&[0, 1]);
    world.run(seconds(10));
    assert_eq!(world.metrics.rounds_running.get(), 0);
    world.ready(&[2]);
    world.win(1, &[1, 2]);
    world.ready(&[1]);
    world.win(1, &[0, 1]);
    assert_eq!(
        (
            world[0].room().settings.first_to,
            world.event(0).tournament.stage()
        ),
        (2, Stage::Running)
    );
    world.win(1, &[0, 1]);
    world.run(ms(100));
    assert_eq!(world.order(), [1, 0, 2].map(name));
    for record in &world[1].seen.records {
        let players = record.game().setup().players();
        assert!(
            players
                .iter()
                .all(|it| it.cards.len() == usize::from(it.name == name(1)))
        );
    }
}

#[test]
fn a_no_show_is_benched_after_the_wait_but_not_in_a_pause_and_can_be_given_the_match_again() {
    let mut world = World::begun(3, plan(Format::Single, 1), 2);
    world.run(seconds(100));
    world.ready(&[0]);
    world.run(seconds(80));
    world.rule(Ruling::Pause);
    world.run(seconds(100));
    world.ask(1, EventRequest::Resume);
    assert_eq!(world.refused(1), Some(TournamentError::NotOrganiser));
    world.ask(0, EventRequest::Resume);
    world.run(seconds(89));
    assert!(world[1].room().is_mid_event());
    world.run(seconds(2));
    assert_eq!(
        world.event(1).tournament[MatchId(0)].decision.unwrap().way,
        Way::Walkover
    );

    world.rule(Ruling::Replay(MatchId(0), [0, 1].map(name)));
    world.ready(&[0, 1]);
    world.win(1, &[0, 1]);
    world.run(ms(100));
    assert_eq!(world.order(), [1, 0].map(name));
    let acts = [
        Act::Started,
        Act::Paused,
        Act::Resumed(name(0)),
        Act::Benched(name(1), Bench::NoShow),
        Act::Replayed {
            players: [0, 1].map(name),
            undone: 0,
        },
    ];
    assert_eq!(world.acts(), acts);
    assert!(
        acts.into_iter()
            .all(|act| world[1].seen.notices.contains(&Notice::Act(act)))
    );
}

#[test]
fn a_dead_phone_loses_its_round_and_comes_back_to_the_score_and_the_cards() {
    let mut world = World::club(4, plan(Format::RoundRobin, 3), 2);
    world.ask(
        0,
        RoomRequest::Configure(settings(|it| it.set_rules(Preset::Party.rules()))),
    );
    world.rule(Ruling::Start);
    world.ready(&[0, 1]);
    world.win(1, &[0, 1]);
    world.ask(0, RoomRequest::Pick(1));
    world.until("the second round", 20, |world| {
        world[1].seen.in_round && world.due(1) > 30
    });
    world[1].profile.name = Name::new("Another name");
    world.restart(1, seconds(70), join("club"));
    world.run(seconds(72));
    assert_eq!(world[1].me().name, name(1));
    assert_eq!(world.event(1).tournament[MatchId(0)].score, [1, 1]);
    world.ready(&[1]);
    world.until("the third round", 20, |world| world[1].seen.in_round);
    assert_eq!(world[1].round().setup().players()[0].cards.len(), 1);
    assert_eq!([0, 1].map(|it| world[it].me().wins), [1, 1]);
}

#[test]
fn a_substitute_takes_over_in_the_middle_of_a_round_and_only_the_organiser_rules() {
    let mut world = World::begun(5, plan(Format::Single, 2), 2);
    let late = world.arrive(join("club"));
    assert_eq!(world[late].room().own_entry(), None);
    world.ready(&[0, 1]);
    world.win(1, &[0, 1]);
    world.until("the second round", 20, |world| world[1].seen.in_round);
    let by = world[late].me().id;
    for ruling in [
        Ruling::Substitute(name(1), by),
        Ruling::Bench(name(0)),
        Ruling::Stop,
    ] {
        world.ask(late, EventRequest::Rule(ruling));
    }
    assert_eq!(
        world[late].seen.refused,
        vec![Refusal::Event(TournamentError::NotOrganiser); 3]
    );
    world.ask(late, EventRequest::Enter);
    assert_eq!(world.refused(late), Some(TournamentError::NoPlace));

    world.rule(Ruling::Substitute(name(1), by));
    assert_eq!(world[1].seen.called_off.len(), 1);
    world.ready(&[1, late]);
    world.win(late, &[0, late]);
    world.run(ms(100));
    assert_eq!(world.order(), [late, 0].map(name));

    world.rule(Ruling::Overrule(MatchId(0), [0, late].map(name), 0));
    assert_eq!(world.order(), [0, late].map(name));
    world.rule(Ruling::Close);
    assert!(world[1].room().event.is_none());
    assert_eq!(
        [0, 1, late].map(|it| world[it].me().watching),
        [false, true, false]
    );
    world.ready(&[0, late]);
    world.win(0, &[0, late]);
}

#[test]
fn a_player_keeps_their_place_name_and_handicap_in_a_new_tab_and_on_a_new_device() {
    let mut world = World::begun(14, plan(Format::Single, 1), 2);
    let (member, handicap) = (world[1].me().id, 2.into());
    world.ask(0, RoomRequest::Handicap { member, handicap });
    let [tab, device] = [(); 2].map(|()| world.add());
    world[tab].profile = world[1].profile.clone();
    world[device].profile.name = name(1);
    for player in [tab, device] {
        world.restart(player, ms(0), join("club"));
        world.run(ms(300));
    }
    assert!(world[1].session.error().is_some() && world[tab].room().own_entry().is_some());
    world.rule(Ruling::Substitute(name(1), world[device].me().id));
    assert_eq!(world[tab].seen.removed, [Refusal::Replaced]);
    assert_eq!(
        (&world[device].me().name, world[device].me().handicap),
        (&name(1), handicap)
    );
    world.ready(&[0, device]);
    world.win(device, &[0, device]);
}

#[test]
fn a_restart_neither_publishes_what_an_organiser_made_private_nor_pauses_an_event_from_a_file() {
    let file = file("format = \"single\"\nentrants = 2\npublic = true\npassword = \"sesame\"");
    let mut world = World::with_file(15, &file);
    (0..2).for_each(|_| _ = world.arrive(join("club")));
    world.ask(0, EventRequest::Organise(ChatText::new("sesame")));
    let private = Plan {
        public: false,
        ..file.plan.clone()
    };
    world.ask(0, EventRequest::Plan(private.clone()));
    assert_eq!(world.acts().last(), Some(&Act::Published(false)));
    world.restart_server();
    world.hub.hold_event(&file).unwrap();
    world.run(seconds(2));
    let stored = &world.shelf.values().next().unwrap().tournament;
    assert_eq!((stored.plan(), stored.stage()), (&private, Stage::Running));
}

#[test]
fn one_whom_the_organiser_benched_cannot_come_back_unasked() {
    let mut world = World::begun(6, plan(Format::WinnerStays, 1), 3);
    world.rule(Ruling::Bench(name(1)));
    world.ask(2, EventRequest::SitOut);
    world.ready(&[1, 2]);
    assert_eq!([1, 2].map(|it| world[it].me().ready), [false, true]);
    world.ask(1, EventRequest::Enter);
    assert_eq!(world.refused(1), Some(TournamentError::Benched));
    world.rule(Ruling::Seat(name(1)));
    let late = world.arrive(join("club"));
    let event = &world.event(0).tournament;
    assert_eq!(
        Vec::from_iter(event.queue().iter().map(|it| usize::from(it.0))),
        [1, late]
    );
}

#[test]
fn a_follower_sees_whole_rounds_of_the_closest_match_and_a_watcher_is_called_away_to_play() {
    let mut world = World::begun(7, plan(Format::RoundRobin, 3), 4);
    let screen = world.arrive(watch("club"));
    world.ask(screen, EventRequest::View(Viewing::Closest));
    let shown = |world: &World, player: usize| {
        BTreeSet::from_iter(
            world[player]
                .round()
                .setup()
                .players()
                .iter()
                .map(|it| it.name.clone()),
        )
    };
    let event = world.event(0);
    let [[a, b], [c, d]] = [0, 1].map(|at| {
        event.tournament[event.floor.calls[at].id]
            .pair()
            .unwrap()
            .map(|it| usize::from(it.0))
    });
    let first = event.floor.calls[0].id;
    world.ready(&[a, b, c]);
    world.ask(c, EventRequest::View(Viewing::Match(first)));
    world.run(seconds(5));
    assert_eq!(
        [screen, c].map(|it| shown(&world, it)),
        [(); 2].map(|()| [a, b].map(name).into())
    );
    world.ready(&[d]);
    assert_eq!(
        (shown(&world, c), world[c].round().own_seat()),
        ([c, d].map(name).into(), Some(0))
    );
    assert_eq!(shown(&world, screen), [a, b].map(name).into());
    world.win(a, &[a, b]);
    world.run(seconds(6));
    assert_eq!(world[screen].seen.winners(), [[0]]);
    assert_eq!(shown(&world, screen), [c, d].map(name).into());
    world.ask(screen, EventRequest::View(Viewing::Nothing));
    assert!(!world[screen].seen.in_round);
    world.check_records();
}

#[test]
fn kills_of_the_server_lose_no_finished_round() {
    let file = file("format = \"double\"\nfinal_first_to = 2\nentrants = 4");
    for seed in 0..6 {
        let mut world = World::with_file(seed, &file);
        (0..4).for_each(|_| _ = world.arrive(join("club")));
        world.let_them_play();
        while world[0].room().is_mid_event() {
            let wait = world.random.random_range(1000..15_000);
            world.run(ms(wait));
            world.restart_server();
            world.hub.hold_event(&file).unwrap();
        }
        world.run(seconds(2));
        let matches = world.event(0).tournament.matches();
        let rounds: u8 = matches.map(|(_, it)| it.score[0] + it.score[1]).sum();
        assert_eq!(u64::from(rounds), world.metrics.rounds_finished.get());
        assert_eq!(
            (world.order()[0].clone(), world.acts()),
            (name(0), vec![Act::Started])
        );
    }
}

#[test]
fn an_organised_event_comes_back_paused_and_any_entrant_can_resume_it_without_the_organiser() {
    let mut world = World::begun(8, plan(Format::Swiss, 1), 4);
    (0..4).for_each(|it| world.cut(it, seconds(300)));
    world.ask(0, LobbyRequest::Leave);
    world.restart_server();
    world.run(seconds(305));
    assert_eq!(world.event(1).tournament.stage(), Stage::Paused);
    world.ask(1, EventRequest::Resume);
    assert_eq!(world.event(2).tournament.stage(), Stage::Running);
    world.restart(0, ms(0), join("club"));
    world.run(ms(500));
    assert_eq!(world[0].room().roster.host, world[0].room().you);
}

#[test]
fn an_event_from_a_file_has_no_organiser_but_by_its_password_and_gets_past_those_who_vanish() {
    let mut world = World::with_file(
        9,
        &file("format = \"round-robin\"\nentrants = 4\npassword = \"sesame\""),
    );
    world.arrive(join("club"));
    world.rule(Ruling::Start);
    assert_eq!(world.refused(0), Some(TournamentError::NotOrganiser));
    let walker = world.arrive(join("club"));
    world.ask(walker, LobbyRequest::Leave);
    (0..3).for_each(|_| _ = world.arrive(join("club")));
    assert_eq!(world.event(0).tournament.entrants().len(), 4);
    world.let_them_play();
    [3, 4]
        .into_iter()
        .for_each(|it| world.cut(it, seconds(10_000)));
    world.until_over(0);
    assert_eq!(world.order()[..2], [0, 2].map(name));

    world.ask(0, EventRequest::Organise(ChatText::new("barley")));
    assert_eq!(world.refused(0), Some(TournamentError::WrongPassword));
    world.ask(0, EventRequest::Organise(ChatText::new("sesame")));
    assert_eq!(world[2].room().roster.host, world[0].room().you);
}

#[test]
fn a_changed_file_never_replaces_an_unfinished_event() {
    let [first, second] =
        ["single", "swiss"].map(|it| file(&format!("format = \"{it}\"\nentrants = 2")));
    let mut world = World::with_file(10, &first);
    (0..2).for_each(|_| _ = world.arrive(join("club")));
    world.restart_server();
    assert!(
        world
            .hub
            .hold_event(&second)
            .unwrap_err()
            .to_string()
            .contains("unfinished")
    );
    world.let_them_play();
    world.until_over(0);
    world.restart_server();
    assert_eq!(
        [&first, &second].map(|it| world.hub.hold_event(it)),
        [Ok(true), Ok(false)]
    );
    world.run(ms(10));
    assert_eq!(world.shelf.len(), 2);
}

#[test]
fn a_full_server_lets_only_a_finished_event_go_and_keeps_none_that_never_began() {
    let mut world = World::with_limits(
        11,
        Limits {
            events: 1,
            ..Limits::default()
        },
    );
    let [first, second, third] = ["club", "club", "other"].map(|room| {
        let player = world.arrive(join(room));
        world.ask(0, EventRequest::Plan(plan(Format::Single, 1)));
        player
    });
    world.rule(Ruling::Start);
    let everyone_leaves =
        |world: &mut World| [first, second].map(|it| world.ask(it, LobbyRequest::Leave));
    everyone_leaves(&mut world);
    world.ask(third, EventRequest::Plan(Plan::default()));
    assert_eq!(world.refused(third), Some(TournamentError::TooManyEvents));
    world.ask(first, join("club"));
    world.rule(Ruling::Stop);
    everyone_leaves(&mut world);
    world.ask(first, EventRequest::Plan(Plan::default()));
    assert_eq!(
        world.shelf.len(),
        1,
        "a plan that is refused costs no event"
    );
    world.ask(third, EventRequest::Plan(Plan::default()));
    assert_eq!(
        Vec::from_iter(world.shelf.values().map(|it| it.room.as_str())),
        ["other"]
    );
    world.ask(third, LobbyRequest::Leave);
    assert!(world.shelf.is_empty());
}

#[test]
fn friends_who_came_before_the_event_are_entered_unless_they_came_to_watch() {
    let mut world = World::new(13);
    world.gather("club", 4, settings(|_| {}));
    world.arrive(watch("club"));
    world.ask(1, EventRequest::Plan(Plan::default()));
    assert_eq!(world[1].seen.refused, [Refusal::NotHost]);
    world.ask(0, EventRequest::Plan(Plan::default()));
    assert_eq!(world.order(), [0, 1, 2, 3].map(name));
}

#[test]
fn the_host_of_an_ordinary_room_seats_and_benches_but_not_in_a_set() {
    let mut world = World::new(12);
    world.gather("club", 3, settings(|it| it.first_to = 2));
    let [second, third] = [1, 2].map(|it| world[it].me().id);
    world.ask(2, RoomRequest::Seat(second, false));
    world.ask(0, RoomRequest::Seat(second, false));
    world.ask(0, RoomRequest::Seat(third, true));
    assert_eq!([1, 2].map(|it| world[it].me().watching), [true, false]);
    world.ready(&[0, 2]);
    world.win(2, &[0, 2]);
    world.ask(0, RoomRequest::Seat(third, false));
    assert_eq!(world[2].seen.refused, [Refusal::NotHost]);
    assert_eq!(world[0].seen.refused, [Refusal::RoundInProgress]);
}

/// Anything that someone at the event might do next, and who does it.
fn whim(world: &mut World) -> (usize, Request) {
    let count = world.players.len();
    let [who, whom] = [(); 2].map(|()| world.random.random_range(0..count));
    let member = MemberId(world.random.random_range(1..=count as u32 + 2));
    let id = MatchId(world.random.random_range(0..6));
    let stored = world.shelf.values().next().map(|it| &it.tournament);
    let players = stored.and_then(|it| Some(it.names(it.get(id)?)?.map(Name::clone)));
    let players = players.unwrap_or([who, whom].map(name));
    let rulings = [
        Ruling::Pause,
        Ruling::Seat(name(whom)),
        Ruling::Bench(name(whom)),
        Ruling::Substitute(name(whom), member),
        Ruling::Replay(id, players.clone()),
        Ruling::Overrule(id, players.clone(), whom as u8 % 2),
        Ruling::PlayOff(players),
    ];
    let mut whims = Vec::from_iter(rulings.map(|it| (0, EventRequest::Rule(it).into())));
    whims.extend([
        (0, EventRequest::Resume.into()),
        (0, EventRequest::Resume.into()),
        (0, RoomRequest::Kick { member, ban: false }.into()),
        (
            0,
            RoomRequest::Handicap {
                member,
                handicap: 1.into(),
            }
            .into(),
        ),
        (who, EventRequest::Enter.into()),
        (who, EventRequest::SitOut.into()),
        (who, EventRequest::View(Viewing::Closest).into()),
        (who, EventRequest::View(Viewing::Match(id)).into()),
        (who, RoomRequest::Ready(false).into()),
        (who, RoomRequest::Pick(0).into()),
        (who, LobbyRequest::Rename(name(whom)).into()),
        (who, join("club").into()),
        (who, join("club").into()),
    ]);
    whims.choose(&mut world.random).unwrap().clone()
}

#[test]
fn whatever_anyone_does_the_event_can_be_finished_and_all_agree_on_it() {
    for (seed, &format) in (0..25).zip(Format::ALL.iter().cycle()) {
        let plan = Plan {
            matches: Some(6),
            no_show_seconds: 10,
            ..plan(format, 2)
        };
        let mut world = World::club(seed, plan, 4);
        if seed % 4 == 0 {
            world.ask(
                0,
                RoomRequest::Configure(settings(|it| it.set_rules(Preset::Party.rules()))),
            );
        }
        world.rule(Ruling::Start);
        world.arrive(join("club"));
        world.let_them_play();
        for _ in 0..40 {
            let (who, request) = whim(&mut world);
            world[who].session.request(request);
            match world.random.random_range(0..30) {
                0 => world.restart_server(),
                1 => world.cut(who, seconds(40)),
                2 => world.restart(who, ms(500), join("club")),
                _ => {}
            }
            let wait = world.random.random_range(0..3000);
            world.run(ms(wait));
        }
        world.run(seconds(45));
        (0..5).for_each(|it| world.restart(it, ms(0), join("club")));
        world.run(seconds(3));
        for entrant in world.event(0).tournament.entrants().to_vec() {
            world.rule(Ruling::Seat(entrant.name));
        }
        world.ask(0, EventRequest::Resume);
        world.until_over(0);
        let stored = &world.shelf.values().next().unwrap().tournament;
        assert!(
            (0..5).all(
                |it| world.event(it).tournament == *stored && world[it].seen.resyncs_asked == 0
            )
        );
        assert_eq!(world[0].room().roster.players().count(), 0);
    }
}
