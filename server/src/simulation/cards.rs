//! Cards in a room: under lag, in a draft, and as handicaps.

use counterstack_shared::cards::{Card, Handicap};
use counterstack_shared::net::{LobbyRequest, Refusal, RoomRequest};
use counterstack_shared::rules::{Preset, Rules};

use super::lag::{check_online_equals_local, duel};
use super::world::World;
use super::{controllers, join, ms, settings, watch};

#[test]
fn under_each_card_a_duel_at_250_ms_is_the_local_match() {
    let links = [
        [(125, 125), (125, 125)],
        [(5, 5), (245, 245)],
        [(200, 20), (230, 50)],
    ];
    let handicaps = (1..=Handicap::MAX.level()).filter_map(|level| Handicap::from(level).card());
    for (card, first_seed) in Card::shipped()
        .iter()
        .cloned()
        .chain(handicaps)
        .zip((0..).step_by(20))
    {
        let mut rules = Preset::Standard.rules();
        rules.cards.push(card.clone());
        let fires = |seed: u64| {
            let mut world = duel(seed, &rules, links[seed as usize % links.len()]);
            // Some cards fire only for a player who takes their time.
            let pace = if seed % 4 == 3 { 0.8 } else { 3.0 };
            let local = check_online_equals_local(&mut world, &rules, [pace, 3.5]);
            local
                .game()
                .seats()
                .iter()
                .any(|seat| seat.cards()[0].firings > 0)
        };
        assert!(
            (first_seed..first_seed + 20).any(fires),
            "{} never fired",
            card.name()
        );
    }
}

fn party(seed: u64, players: usize) -> World {
    let mut world = World::new(seed);
    let chosen = settings(|settings| {
        settings.set_rules(Preset::Party.rules());
        settings.seats = players as u8;
    });
    world.gather("club", players, chosen);
    world.start();
    world
}

/// All but `winner` top out. Returns each player's cards in that round.
fn lose_to(world: &mut World, winner: usize, players: usize) -> Vec<Vec<Card>> {
    world.until("a round", 60, |world| {
        (0..players).all(|player| world[player].seen.in_round)
    });
    for player in 0..players {
        world[player].controller = if player == winner {
            controllers::scripted(vec![])
        } else {
            controllers::top_out(0)
        };
    }
    let record = world.result(&Vec::from_iter(0..players));
    world.run(ms(200));
    record
        .game()
        .setup()
        .players()
        .iter()
        .map(|player| player.cards.clone())
        .collect()
}

fn offer(world: &World, player: usize) -> Option<Vec<Card>> {
    let room = world[player].room();
    room.draft
        .open_to(room.you)
        .map(|offer| offer.cards.clone())
}

#[test]
fn each_loser_picks_one_of_three_and_keeps_it_until_the_set_is_won() {
    let mut world = party(1, 2);
    assert_eq!(lose_to(&mut world, 0, 2), [[], []]);
    let first = offer(&world, 1).unwrap();
    assert_eq!((first.len(), offer(&world, 0)), (3, None));
    assert_eq!(world[0].room().draft, world[1].room().draft);
    // The winner has nothing to pick, and nobody picks outside the offer or twice.
    for (player, place) in [(0, 0), (1, 3), (1, 2), (1, 1)] {
        world.ask(player, RoomRequest::Pick(place));
    }
    let first = first[2].clone();
    assert_eq!(lose_to(&mut world, 0, 2), [vec![], vec![first.clone()]]);

    let second = offer(&world, 1).unwrap()[0].clone();
    world.run(ms(28_000));
    assert!(!world[0].seen.in_round, "the round waits for the choice");
    assert_eq!(lose_to(&mut world, 0, 2), [vec![], vec![first, second]]);
    assert_eq!((offer(&world, 1), world[0].me().sets), (None, 1));
    world.start();
    assert_eq!(lose_to(&mut world, 1, 2), [[], []]);
}

#[test]
fn a_draft_survives_a_restart_and_does_not_wait_for_someone_who_has_left() {
    let mut world = party(2, 3);
    lose_to(&mut world, 0, 3);
    let before = offer(&world, 1);
    world.restart(1, ms(2000), join("club"));
    world.run(ms(4000));
    let onlooker = world.arrive(watch("club"));
    assert!(before.is_some() && offer(&world, 1) == before);
    assert_eq!(world[onlooker].room().draft.offers.len(), 2);
    world.ask(1, RoomRequest::Pick(1));
    world.ask(2, LobbyRequest::Leave);
    world.until("the next round", 6, |world| world[1].seen.in_round);
    assert_eq!(
        world[1].round().setup().players()[1].cards,
        before.unwrap()[1..2]
    );
}

#[test]
fn a_cpu_drafts_at_once_and_passes_over_a_card_that_would_harm_it() {
    let text = "draft = { shipped = false }\ncard Doom\nevery second\nto me\nsend 9\n\
                card Gift\nwhen a piece locks\nshield 1\ncard Idle\nwhen I make an all clear\nsend 9";
    let mut world = World::duel(
        3,
        settings(|room| room.set_rules(Rules::from_text(text).unwrap())),
    );
    (world[0].controller, world[1].controller) = (
        controllers::cpu("hard", 4.0, 1),
        controllers::cpu("easy", 4.0, 2),
    );
    world.result(&[0, 1]);
    world.until("the next round", 6, |world| world[1].seen.in_round);
    assert!(world[1].round().setup().players()[1].cards[0].is_called("Gift"));
}

#[test]
fn a_handicap_is_set_by_its_player_or_the_host_and_has_to_be_agreed_to() {
    let mut world = World::new(4);
    world.gather("club", 2, settings(|_| {}));
    let [host, guest] = [0, 1].map(|player| world[player].room().you);
    let hold_back = |member, level: u8| RoomRequest::Handicap {
        member,
        handicap: level.into(),
    };
    world.ask(1, hold_back(host, 8));
    world.ask(1, RoomRequest::Ready(true));
    world.ask(0, hold_back(guest, 200));
    assert_eq!(
        (world[1].me().handicap, world[1].me().ready),
        (Handicap::MAX, false)
    );
    world.ask(1, hold_back(guest, 3));
    world.start();
    world.ask(1, hold_back(guest, 0));
    assert_eq!(
        world[1].seen.refused,
        [Refusal::NotHost, Refusal::RoundInProgress]
    );
    assert_eq!(
        lose_to(&mut world, 0, 2),
        [vec![], Vec::from_iter(Handicap::from(3).card())]
    );

    world.ask(
        0,
        RoomRequest::Configure(settings(|room| room.rules.garbage.travel_ticks = 600)),
    );
    world.ask(1, hold_back(guest, 1));
    world.start();
    assert!(!world[1].round().setup().has_cards());
}

#[test]
fn rules_of_the_largest_size_reach_those_who_join() {
    let body = "when I hold\nscore my height + their height + my holes + their holes\n".repeat(2);
    let cards: String = (0..98)
        .map(|number| format!("card {number}\n{body}"))
        .collect();
    let rules = Rules::from_text(&format!("based_on = 'party'\n{cards}")).unwrap();
    assert!(rules.to_text().len() > 15 << 10);
    let world = World::duel(5, settings(|room| room.set_rules(rules.clone())));
    assert!(world[1].room().settings.rules == rules && *world[1].round().setup().rules() == rules);
}
