//! Each of the game's own cards fires, and does what it says.

use std::collections::BTreeSet;

use super::table::effect_of;
use crate::cards::{Card, Handicap};

/// A card; a script; all that the card changes in it; and a near miss, in which it must not fire.
#[rustfmt::skip]
const CERTAIN: &[(&str, &str, &str, Option<&str>)] = &[
    ("Thorns", "they hit 8, place", "they: received +2", Some("they hit 3, place")),
    ("Heavy Quad", "clear 4", "I: attack +1; they: received +1", Some("clear 3")),
    ("Corkscrew", "spin, clear 3", "I: attack +4; they: received +4", Some("clear 4")),
    ("Double Down", "clear 2, clear 2", "I: attack +1; they: received +1", Some("clear 1, clear 2")),
    ("Metronome", "wait 41", "they: received +2", Some("wait 19")),
    ("First Blood", "clear 4, wait 40, clear 3", "I: attack +2, Attack(150) 40s; they: received +2", None),
    ("Long Game", "wait 90", "they: received +3", Some("wait 58")),
    ("Last Stand", "clear 4 12", "I: attack +3; they: received +3", Some("clear 4 11")),
    ("Low Rider", "clear 1 6", "I: attack +1; they: received +1", Some("clear 1 7")),
    ("Bully", "they place 13, clear 2", "they: received +1", Some("they place 12, clear 2")),
    ("Piggy Bank", "clear 1 x61", "they: received +6", Some("clear 1 x29")),
    ("Parting Shot", "clear 1 x4, place", "they: received +3", Some("clear 1, place")),
    ("Overload", "clear 4 x3, clear 1", "they: received +8", Some("clear 4, clear 1")),
    ("Riposte", "they hit 3, clear 4", "they: received +3", Some("clear 4")),
    ("Grudge", "they hit 8, place, they hit 7, place, clear 4", "I: attack +2; they: received +2", Some("they hit 6, place, clear 4")),
    ("Miner", "dig 2", "I: attack +1; they: received +1", Some("dig 1, clear 2")),
    ("Glass Cannon", "clear 4", "I: attack +2, Attack(150) always; they: received +2, Attack(130) always", None),
    ("Juggler", "hold, place, hold, place, hold, place, hold, place, hold, place, hold, place, hold, place, hold", "they: received +1", Some("hold, place, hold, place, hold, place, hold, place, hold, place, hold, place, hold")),
    ("Chain Reaction", "clear 1 x3", "I: attack +3; they: received +3", Some("clear 1 x2")),
    ("Supernova", "sweep", "I: attack +7; they: received +7", Some("holes 3, drop")),
    ("Square Deal", "square", "I: attack +2; they: received +2", Some("clear 1")),
    ("Tidy House", "wait 10", "they: received +2", Some("holes 2, wait 10")),
    ("Avalanche", "place x5", "they: received +2", Some("place")),
    ("High Roller", "clear 4, wait 20", "I: score +1000; they: received +1", Some("they place, wait 20")),
    ("Underdog", "place 9, third place 12, they place 6, wait 10", "they: received +2", Some("place 9, they place 7, wait 10")),
    ("Vulture", "third junk 6, wait 12", "third: received +1", Some("they junk 5, wait 12")),
    ("Scattershot", "place x50", "they: received +2", Some("place x24")),
    ("Umbrella", "they hit 5, place", "I: cancelled +5, shield +15, height -5", None),
    ("Regrowth", "wait 75", "I: shield +3", Some("wait 14")),
    ("Bulwark", "clear 4, spin", "I: shield +4", Some("clear 3")),
    ("Sponge", "they hit 4", "I: cancelled +2", Some("they hit 3")),
    ("Trapdoor", "place 16", "I: height -6", Some("place 15")),
    ("Erosion", "place x24, junk 6", "I: height -1", Some("place 6 x25")),
    ("Red Tape", "place 16, they hit 3", "I: cancelled +1, Rise(0) 1s", Some("place 15, they hit 3")),
    ("Plumb Line", "they hit 1, place", "I: Holes(LinedUp) 6s", Some("place")),
    ("Sandbags", "they hit 6, place", "I: shield +3", Some("they hit 1, place")),
    ("Drip Feed", "they hit 7, place", "I: cancelled +2, height -4, Rise(3) always", None),
    ("Haircut", "they hit 3, place 12", "I: height -1", Some("they hit 2, place 12")),
    ("Vampire", "clear 2 12, wait 1, place 9", "I: height -1", Some("clear 2 11, wait 1, place 9")),
    ("Safety Valve", "they hit 5, wait 1", "I: cancelled +2", Some("they hit 3, wait 3")),
    ("Lightning Rod", "clear 4", "I: Holes(Column(9)) 8s", Some("clear 3")),
    ("Second Wind", "they hit 1, clear 2, wait 1, clear 1", "I: attack +1; they: received +1", Some("clear 2, wait 1, clear 1")),
    ("Slow Motion", "place 14", "I: Gravity(0) 2s, LockDelay(2000) 2s, Rise(0) 2s", Some("place 13")),
    ("Guardian", "third mate, wait 13, third out", "I: shield +9; third: shield +2", Some("wait 11")),
    ("Bounty Hunter", "third place 9, wait 1, aim knockout, clear 4, wait 1, third out, wait 1, place 10", "I: shield +2, height -8", Some("they place 8, clear 4")),
    ("Lifeline", "they hit 4, place", "I: extra I", Some("they hit 3, place")),
    ("Steelworks", "place x14", "I: extra I", Some("place x13")),
    ("Crystal Ball", "hold I, place, hold I, place, hold I, place, hold I, place, hold I, place, hold I, place, hold I", "I: shield +3, Previews(7) always", None),
    ("Snake Pit", "clear 4", "they: extra Z, extra S", Some("clear 3")),
    ("Swiss Cheese", "clear 3", "they: Holes(Scattered) 8s", Some("clear 4")),
    ("Earthquake", "they place 9, wait 21, they place 9", "they: 2 rows differ", Some("wait 19")),
    ("Undertow", "they junk 6, wait 1, clear 4, wait 1, they junk 6", "they: 3 rows differ", Some("they junk 1, wait 1, clear 4")),
    ("Fog", "clear 4", "they: Previews(0) 5s", Some("clear 3")),
    ("Sticky Fingers", "clear 4", "they: Hold(false) 3s", Some("clear 3")),
    ("Lead Boots", "wait 25", "they: received +1, Gravity(15) 5s", Some("wait 24")),
    ("Wet Powder", "they hit 4", "they: Attack(40) 6s", Some("they hit 3")),
    ("Finish Line", "clear 1 x100", "I: Finished", Some("clear 1 x99")),
    ("Guillotine", "they place 18, wait 2", "they: Card", Some("they place 17, wait 2")),
    ("Phoenix", "buried", "I: height -8, saved", Some("place 19")),
    ("Nine Lives", "clear 4 x5, buried", "I: height -5, saved", Some("clear 3, buried")),
    ("Hedgehog", "they hit 3, place", "I: cancelled +3, shield +1, height -3; they: received +3", None),
    ("Shrapnel", "wait 30, they hit 3, place", "I: cancelled +1, height -1; they: received +2", Some("wait 28")),
    ("Shield Bash", "clear 2 x2, clear 4", "I: attack +2, shield +1; they: received +2", Some("clear 4")),
    ("Buried Treasure", "dig 1 x9", "I: holds Some(I)", Some("clear 1 x9")),
    ("Plasterer", "cover", "I: 1 rows differ", Some("place")),
    ("Perfectionist", "place x15", "they: received +1", Some("place x14, cover, place x13")),
    ("Fresh Air", "uncover x2", "I: shield +1", Some("clear 1")),
    ("Copycat", "they spin", "I: extra T", Some("they clear 3")),
    ("Toll Booth", "they hold I, they place, they hold I", "they: received +1", Some("they hold")),
    ("Lighthouse", "they clear 4", "I: shield +1, Rise(0) 3s", Some("they clear 3")),
    ("Bolt Cutters", "they clear 4 x2", "they: received +1, combo -2, chain -2", Some("they clear 4")),
    ("Safety Net", "clear 1 x2, place", "I: combo +4", Some("clear 1, place")),
    ("Springboard", "clear 1", "I: combo +1", Some("place")),
    ("Pilot Light", "place", "I: chain +2", Some("wait 5")),
    ("Steamroller", "ledge", "I: height -2", Some("clear 3")),
    ("Drill Rig", "they junk 9, wait 1, clear 4, wait 1, they well 6", "they: 10 rows differ", Some("they junk 8, wait 1, clear 4")),
    ("Looking Glass", "clear 3, wait 1, they place 9", "they: 4 rows differ", Some("clear 4")),
    ("Knock Knock", "clear 2, wait 1, they place 9", "they: 1 rows differ", Some("clear 3")),
    ("Cement Mixer", "they well 6, wait 2, they well 6", "they: height -4, Holes(Scattered) 4s", Some("they place 6, wait 3")),
    ("Hourglass", "well 16", "I: height -10", Some("well 15")),
    ("Alchemist", "place x2", "I: JILI for JZLI", Some("place")),
    ("Bouncer", "place x2", "I: JLIO for JZLI", Some("place")),
    ("Magpie", "they hold I, wait 1, clear 1", "I: holds Some(I); they: holds None", Some("they hold, wait 1, clear 1")),
    ("Encore", "clear 3", "I: extra I", Some("clear 2")),
    ("Berserker", "they hit 2, clear 4", "I: attack +1, cancelled -2, Attack(125) always, NoOffset always; they: received +3", None),
    ("Quick Draw", "clear 1 x2", "I: attack +1; they: received +1", Some("wait 1, clear 1")),
    ("Deep Thought", "wait 2, place, wait 2, place", "I: shield +1", Some("wait 1, place")),
    ("Feather", "clear 1 x2", "I: attack +1; they: received +1", Some("fidget, clear 1")),
    ("Bullseye", "centre", "I: attack +2; they: received +2", Some("clear 4")),
    ("Pendulum", "left, clear 1 x2", "I: attack +2; they: received +2", Some("clear 1, left")),
    ("Tightrope", "aloft", "I: shield +1", Some("clear 2 14")),
    ("Bedrock", "dig 2", "they: received +4", Some("clear 2")),
    ("Spirit Level", "wait 10", "I: shield +2", Some("place 9, wait 10")),
    ("Wishing Well", "well 5", "I: holds Some(I)", Some("well 4")),
    ("Camel", "place x16, clear 1", "I: attack +2; they: received +2", Some("place x7, clear 1")),
    ("Collector", "wait 30", "I: shield +2", Some("wait 14")),
    ("Catapult", "clear 4 x2", "I: attack +3; they: received +3", Some("clear 3")),
    ("Loan Shark", "clear 4, wait 30", "I: attack +3, received +2; they: received +3", Some("clear 3, wait 30")),
    ("Staircase", "clear 1, clear 2, clear 2", "I: attack +4; they: received +4", Some("clear 2, clear 1")),
    ("Blackjack", "clear 3 x7", "they: received +6", Some("clear 2 x11")),
    ("Tug of War", "clear 4 x3", "I: Finished", Some("they hit 3, place, clear 4 x3")),
    ("Slow Fuse", "wait 31", "they: received +3", Some("wait 10, they hit 1, wait 10")),
    ("White Flag", "they hit 3, place 12", "I: Attack(0) 10s; they: Attack(0) 10s", Some("they hit 2, place 12")),
    ("Empty Hands", "place x7, clear 1", "I: attack +3; they: received +3", Some("place x6, hold, place x5, clear 1")),
    ("Seesaw", "place 9, wait 15, place 9", "I: height -1; they: received +1", Some("place 9, they place 6, wait 15")),
    ("Ace in the Hole", "hold T, clear 1", "I: attack +3, holds None; they: received +3", Some("hold, clear 1")),
    ("Happy Hour", "wait 20, clear 4", "I: attack +3, Attack(180) 5s; they: received +3", Some("wait 18, clear 4")),
];

/// The same for cards that go by chance, with the least and the most that is likely.
#[rustfmt::skip]
const BY_CHANCE: &[(&str, &str, &str, [i32; 2], &str)] = &[
    ("Small Change", "clear 1 x100", "I: attack", [20, 40], "clear 2 x20"),
    ("Loaded Dice", "clear 4 x12", "they: received", [6, 18], "clear 3 x9"),
    ("Echo", "clear 2 x60", "they: received", [3, 16], "clear 1 x20"),
    ("Dodge", "they hit 1 x80", "I: cancelled", [7, 23], "wait 9"),
];

fn shipped(name: &str) -> &'static Card {
    Card::shipped()
        .iter()
        .find(|card| card.is_called(name))
        .expect(name)
}

#[test]
fn each_card_does_what_it_says_and_no_more() {
    let mut wrong = Vec::new();
    let mut check = |name: &str, script: &str, is_right: &dyn Fn(&str, u32) -> bool| {
        let (found, firings) = effect_of(shipped(name), script);
        wrong.extend((!is_right(&found, firings)).then(|| format!("{name} | {script} | {found}")));
    };
    let is_idle = |found: &str, firings| found.is_empty() && firings == 0;
    for &(name, script, expected, near_miss) in CERTAIN {
        check(name, script, &|found, firings| {
            found == expected && firings > 0
        });
        near_miss
            .into_iter()
            .for_each(|script| check(name, script, &is_idle));
    }
    for &(name, script, what, [least, most], near_miss) in BY_CHANCE {
        let amount = |found: &str| {
            found
                .strip_prefix(what)?
                .split(';')
                .next()?
                .trim()
                .parse()
                .ok()
        };
        check(name, script, &|found, _| {
            amount(found).is_some_and(|it| (least..=most).contains(&it))
        });
        check(name, near_miss, &is_idle);
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    let tested: BTreeSet<_> = CERTAIN
        .iter()
        .map(|it| it.0)
        .chain(BY_CHANCE.iter().map(|it| it.0))
        .collect();
    assert_eq!(tested.len(), Card::shipped().len());
}

#[test]
fn there_are_a_hundred_and_no_two_differ_only_in_their_numbers() {
    let shape = |card: &Card| {
        let is_figure = |word: &&str| {
            word.trim_end_matches('%').parse::<i32>().is_ok()
                || ["O", "T", "J", "L", "S", "Z"].contains(word)
        };
        let text = card.to_string();
        let (_heading, body) = text.split_once('\n').unwrap();
        let words = body.split_whitespace().filter(|word| !is_figure(word));
        words
            .map(|word| word.trim_end_matches('s'))
            .collect::<String>()
    };
    let shapes: BTreeSet<String> = Card::shipped().iter().map(shape).collect();
    assert!(shapes.len() == Card::shipped().len() && shapes.len() >= 100);
}

#[test]
fn each_handicap_is_heavier_than_the_last() {
    let figures = |level: u8| {
        let hand = Vec::from_iter(Handicap::from(level).card());
        let game = super::table::Table::play(&[hand], "clear 4 x20, wait 60").game;
        (
            game.seats()[0].stats().attack,
            game.seats()[0].ledger().waiting(),
        )
    };
    let all: Vec<_> = (0..=Handicap::MAX.level()).map(figures).collect();
    assert!(
        all.array_windows().all(|[a, b]| b.0 < a.0 && b.1 >= a.1),
        "{all:?}"
    );
}
