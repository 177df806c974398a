//! Whole events of every format and size, with all that can go wrong in an evening.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

fn name(number: usize) -> Name {
    Name::new(&format!("P{number}"))
}

fn open(format: Format, count: usize) -> Tournament {
    let plan = Plan {
        format,
        first_to: 2,
        final_first_to: 3,
        seeding: Seeding::ByHand,
        matches: Some(2 * count as u16),
        ..Plan::default()
    };
    let mut event = Tournament::new(plan).unwrap();
    (0..count).for_each(|it| event.enter(Entrant::new(name(it), false)).unwrap());
    event
}

fn started(format: Format, count: usize) -> Tournament {
    let mut event = open(format, count);
    event.start(0).unwrap();
    event
}

fn due(event: &Tournament) -> Vec<MatchId> {
    event.due(&event.next_matches(|_| false, |_| true))
}

fn players(event: &Tournament, id: MatchId) -> [Name; 2] {
    event.names(&event[id]).unwrap().map(Name::clone)
}

fn win(event: &mut Tournament, id: MatchId, side: usize) {
    event.begin(id);
    while event[id].decision.is_none() {
        event.count_round(id, Some(side));
    }
}

/// `winner` picks a side from the two seeds.
fn play_out(event: &mut Tournament, mut winner: impl FnMut([EntrantId; 2]) -> usize) {
    while !event.is_over() {
        let due = due(event);
        assert!(!due.is_empty(), "nothing can be played");
        let playing = BTreeSet::from_iter(due.iter().flat_map(|&id| event[id].pair().unwrap()));
        assert_eq!(playing.len(), 2 * due.len(), "someone is in two matches");
        for id in due {
            win(event, id, winner(event[id].pair().unwrap()));
        }
    }
}

fn better_seed([one, other]: [EntrantId; 2]) -> usize {
    usize::from(other < one)
}

fn places(event: &Tournament) -> Vec<(u8, u8)> {
    Vec::from_iter(event.standings().iter().map(|it| (it.entrant.0, it.place)))
}

fn real_matches(event: &Tournament) -> Vec<[EntrantId; 2]> {
    let pairs = event.matches.iter().filter_map(Pairing::pair);
    pairs.map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

/// What holds of any complete event, whatever happened in it.
fn check_complete(event: &Tournament) {
    let (count, standings, met) = (event.entrants.len(), event.standings(), real_matches(event));
    assert!(event.is_sound() && event.stage == Stage::Complete);
    assert!(event.matches.iter().all(|it| it.decision.is_some()));
    assert!(met.iter().all(|[one, other]| one != other));
    let sum = |figure: fn(&Line) -> u16| standings.iter().map(figure).sum::<u16>();
    assert_eq!(sum(|it| it.wins), sum(|it| it.losses));
    assert_eq!(
        BTreeSet::from_iter(standings.iter().map(|it| it.entrant)).len(),
        count
    );
    for (at, line) in standings.iter().enumerate() {
        assert!(usize::from(line.place) == at + 1 || line.place == standings[at - 1].place);
    }
    match event.plan.format {
        Format::RoundRobin => {
            assert_eq!(met.len(), count * (count - 1) / 2);
            assert_eq!(BTreeSet::from_iter(&met).len(), met.len());
            assert!(standings.is_sorted_by(|a, b| a.wins >= b.wins));
        }
        Format::Single | Format::Double => {
            let lives = 1 + u16::from(event.plan.format == Format::Double);
            assert!(standings[0].losses < lives);
            assert!(standings[1..].iter().all(|it| it.losses == lives));
            assert_eq!([standings[0].place, standings[1].place], [1, 2]);
            assert!(standings.get(2).is_none_or(|third| third.place == 3));
        }
        Format::Swiss => {
            let seats = event
                .matches
                .iter()
                .flat_map(|it| it.players.map(|slot| (it.round, slot)));
            let seats =
                Vec::from_iter(seats.filter_map(|(round, slot)| Some((round, slot.entrant()?))));
            assert_eq!(BTreeSet::from_iter(&seats).len(), seats.len());
            assert!(standings.is_sorted_by(|a, b| a.points() >= b.points()));
        }
        Format::WinnerStays => assert_eq!(Some(met.len() as u16), event.plan.matches),
    }
}

/// Every format at every size, with a quarter of the field dropping out on the way.
#[test]
fn every_format_ends_properly_from_2_to_128_entrants_with_drop_outs() {
    for (format, count) in Format::ALL
        .into_iter()
        .flat_map(|it| (2..=128).map(move |n| (it, n)))
    {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(count as u64);
        let mut event = started(format, count);
        let mut leavers = (0..count / 4).map(|it| name(3 * it + 1));
        while !event.is_over() {
            let due = due(&event);
            assert!(!due.is_empty(), "{format:?} of {count} is stuck");
            // A result that is not the last of its wave changes nothing but its own match.
            for &id in &due[1..] {
                event
                    .pairing_mut(id)
                    .decide(Some(random.random_range(0..2)), Way::Overruled);
            }
            win(&mut event, due[0], random.random_range(0..2));
            for leaver in leavers.by_ref().take(1 + count / 16) {
                _ = event.bench(&leaver, Bench::NoShow);
            }
        }
        check_complete(&event);
    }
}

#[test]
fn with_no_upsets_the_seeds_hold_and_nobody_meets_twice_or_rests_twice() {
    for count in (2..=33).chain([63, 64, 65, 127, 128]) {
        for format in [Format::Single, Format::Double, Format::Swiss] {
            let mut event = started(format, count);
            play_out(&mut event, better_seed);
            check_complete(&event);
            let (standings, met) = (event.standings(), real_matches(&event));
            assert_eq!(standings[0].entrant, EntrantId(0));
            if format == Format::Swiss {
                assert_eq!(BTreeSet::from_iter(&met).len(), met.len());
                assert!(standings.iter().all(|it| it.byes <= 1));
                assert!(standings.is_sorted_by(|a, b| a.wins >= b.wins));
                assert_eq!(standings.iter().filter(|it| it.losses == 0).count(), 1);
                assert_eq!(event.last_round(), count.next_power_of_two().ilog2() as u16);
            } else {
                assert_eq!(standings[1].entrant, EntrantId(1));
                assert_eq!(
                    met.len(),
                    (count - 1) * (1 + usize::from(format == Format::Double))
                );
            }
        }
    }
}

#[test]
fn a_round_robin_plays_side_by_side_and_keeps_the_top_seeds_for_last() {
    for count in 2..=17 {
        let event = started(Format::RoundRobin, count);
        assert_eq!(event.last_round() as usize, count.next_multiple_of(2) - 1);
        assert_eq!(due(&event).len(), count / 2);
        let top = event
            .matches
            .iter()
            .find(|it| it.pair() == Some([0, 1].map(EntrantId)));
        assert_eq!(top.unwrap().round, event.last_round());
    }
}

#[derive(Clone, Debug)]
enum Step {
    Round(Option<usize>),
    Bench,
    Unbench,
    Late,
    Substitute,
    Replay,
    Overrule(u8),
    Pause,
    Resume,
}

fn steps() -> impl Strategy<Value = Vec<(Step, prop::sample::Index)>> {
    let step = prop_oneof![
        30 => prop::option::weighted(0.9, 0..2usize).prop_map(Step::Round),
        3 => Just(Step::Bench),
        2 => Just(Step::Unbench),
        2 => Just(Step::Late),
        1 => Just(Step::Substitute),
        1 => Just(Step::Replay),
        2 => (0..2u8).prop_map(Step::Overrule),
        1 => Just(Step::Pause),
        3 => Just(Step::Resume),
    ];
    prop::collection::vec((step, any::<prop::sample::Index>()), 0..150)
}

fn take(
    event: &mut Tournament,
    step: &Step,
    pick: prop::sample::Index,
    newcomer: Entrant,
) -> Option<()> {
    let someone = pick.get(&event.entrants).name.clone();
    let drawn = Vec::from_iter(
        event
            .matches()
            .filter(|it| it.1.pair().is_some())
            .map(|it| it.0),
    );
    let one_of = |ids: Vec<MatchId>| (!ids.is_empty()).then(|| *pick.get(&ids));
    let before = event.clone();
    let done = match *step {
        Step::Round(winner) => {
            let id = one_of(due(event))?;
            event.begin(id);
            event.count_round(id, winner);
            Ok(())
        }
        Step::Bench => event.bench(&someone, Bench::Own),
        Step::Unbench => event.unbench(&someone),
        Step::Late => event.enter(newcomer),
        Step::Substitute => event.substitute(&someone, newcomer),
        Step::Replay => one_of(drawn).map(|id| event.replay(id, players(event, id)).map(drop))?,
        Step::Overrule(side) => {
            one_of(drawn).map(|id| event.overrule(id, players(event, id), side).map(drop))?
        }
        Step::Pause => event.pause(),
        Step::Resume => event.resume(),
    };
    assert!(
        done.is_ok() || *event == before,
        "a refusal changed something"
    );
    if !matches!(step, Step::Replay | Step::Overrule(_)) {
        let played = before
            .matches()
            .filter(|(_, it)| it.decision.is_some() && it.is_touched());
        assert!(
            played.clone().all(|(id, it)| event[id] == *it),
            "{step:?} undid a result"
        );
    }
    Some(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 250, rng_seed: RngSeed::Fixed(21), ..Default::default() })]

    #[test]
    fn any_evening_can_be_played_to_its_end_and_a_copy_keeps_up(
        format in prop::sample::select(&Format::ALL[..]),
        count in prop_oneof![30 => 2..12usize, 5 => 12..40usize, 1 => 40..=128usize],
        steps in steps(),
    ) {
        let mut event = started(format, count);
        let mut copy = event.changes_since(None).applied_to(None);
        for (number, (step, pick)) in (1000..).zip(steps) {
            take(&mut event, &step, pick, Entrant::new(name(number), false));
            event.note(number as i64, Act::Paused);
            copy = event.changes_since(copy.as_ref()).applied_to(copy);
            prop_assert_eq!(copy.as_ref(), Some(&event));
        }
        _ = event.resume();
        if format == Format::WinnerStays {
            event.ids().for_each(|id| event.unbench(&event[id].name.clone()).unwrap());
        }
        play_out(&mut event, |[one, other]| usize::from(one.0 ^ other.0) % 2);
        check_complete(&event);
    }
}

#[test]
fn a_final_is_longer_and_is_played_again_if_it_was_a_first_loss() {
    let mut event = started(Format::Double, 2);
    for (side, section, score) in [
        (0, Section::Main, [2, 0]),
        (1, Section::Final, [0, 3]),
        (1, Section::Reset, [0, 3]),
    ] {
        let id = due(&event)[0];
        win(&mut event, id, side);
        assert_eq!((event[id].section, event[id].score), (section, score));
    }
    assert_eq!(places(&event), [(1, 1), (0, 2)]);
    assert!(event.is_over());
}

#[test]
fn overruling_undoes_only_the_matches_whose_players_change() {
    let mut event = started(Format::Single, 8);
    play_out(&mut event, better_seed);
    let first = MatchId(0);
    let confirmed = event.overrule(first, players(&event, first), 0);
    assert!(matches!(confirmed, Ok(Act::Overruled { undone: 0, .. })) && event.is_over());
    assert_eq!(event[first].decision.unwrap().way, Way::Played);

    let act = event.overrule(first, players(&event, first), 1).unwrap();
    assert_eq!(
        act,
        Act::Overruled {
            winner: name(7),
            loser: name(0),
            undone: 2
        }
    );
    assert_eq!(
        Vec::from_iter(due(&event).iter().map(|&id| players(&event, id))),
        [[name(7), name(3)]]
    );
    let stale = event.replay(MatchId(4), [name(0), name(3)]);
    assert_eq!(stale, Err(TournamentError::NoSuchMatch));
}

#[test]
fn a_tie_goes_by_the_stated_order_and_then_to_a_play_off() {
    // 0 and 1 end on two wins, and 2 and 3 on one. In each pair the lower seed has won their match.
    let mut event = started(Format::RoundRobin, 4);
    play_out(&mut event, |[a, b]| {
        usize::from([(0, 1), (1, 2), (2, 3)].contains(&(a.0, b.0)))
    });
    assert_eq!(places(&event), [(1, 1), (0, 2), (3, 3), (2, 4)]);

    let mut event = started(Format::RoundRobin, 3);
    assert_eq!(
        event.play_off([name(0), name(1)]),
        Err(TournamentError::NotOver)
    );
    play_out(&mut event, |[a, b]| usize::from(b.0 - a.0 == 2));
    assert_eq!(places(&event), [(0, 1), (1, 1), (2, 1)]);
    event.play_off([name(1), name(2)]).unwrap();
    play_out(&mut event, |_| 1);
    assert_eq!(places(&event), [(2, 1), (0, 2), (1, 2)]);
    assert!(
        event
            .standings()
            .iter()
            .all(|it| (it.wins, it.losses) == (1, 1))
    );
    assert_eq!(
        event.play_off([name(2), name(0)]),
        Err(TournamentError::NotTied)
    );
}

#[test]
fn a_benched_players_matches_wait_for_as_long_as_anything_else_can_be_played() {
    let mut event = started(Format::RoundRobin, 6);
    event.bench(&name(2), Bench::NoShow).unwrap();
    for id in due(&event) {
        win(&mut event, id, 0);
    }
    event.unbench(&name(2)).unwrap();
    play_out(&mut event, better_seed);
    assert!(
        event
            .matches
            .iter()
            .all(|it| it.decision.unwrap().way == Way::Played)
    );
}

#[test]
fn a_bracket_that_is_ended_early_goes_by_how_far_each_got() {
    let mut event = started(Format::Double, 4);
    for id in 0..3 {
        win(&mut event, MatchId(id), 1);
    }
    event.stop().unwrap();
    assert_eq!(places(&event), [(2, 1), (3, 2), (0, 3), (1, 3)]);
}

#[test]
fn a_missed_call_costs_one_life_and_sitting_out_costs_both() {
    for (why, losses) in [(Bench::NoShow, 1), (Bench::Own, 2)] {
        let mut event = started(Format::Double, 2);
        event.bench(&name(1), why).unwrap();
        assert_eq!(event.standings()[1].losses, losses);
    }
}

#[test]
fn a_late_entrant_takes_an_unused_bye_or_is_told_that_there_is_none() {
    let mut event = started(Format::Single, 6);
    let id = due(&event)[0];
    win(&mut event, id, 0);
    let semi_final = *due(&event).last().unwrap();
    assert_eq!(players(&event, semi_final), [name(0), name(3)]);
    event.begin(semi_final);
    event.enter(Entrant::new(name(6), false)).unwrap();
    assert!(
        due(&event)
            .iter()
            .any(|&id| players(&event, id) == [name(1), name(6)])
    );
    assert_eq!(
        event.enter(Entrant::new(name(7), false)),
        Err(TournamentError::NoPlace)
    );
}

#[test]
fn the_winner_stays_and_the_longest_wait_comes_next() {
    let mut event = started(Format::WinnerStays, 4);
    let mut met = Vec::new();
    for (turn, side) in [0, 1, 0, 0, 0].into_iter().enumerate() {
        if turn == 2 {
            event.enter(Entrant::new(name(4), false)).unwrap();
            event.bench(&name(3), Bench::Own).unwrap();
        }
        let id = due(&event)[0];
        met.push(event[id].pair().unwrap().map(|it| it.0));
        win(&mut event, id, side);
    }
    assert_eq!(met, [[0, 1], [0, 2], [2, 1], [2, 0], [2, 4]]);
    assert_eq!(event.standings()[0].streak, 4);
    assert_eq!(event.tally()[EntrantId(3)].losses, 0);
}

#[test]
fn seeds_go_by_rating_by_hand_or_at_random() {
    let order =
        |event: &Tournament| Vec::from_iter(event.entrants.iter().map(|it| it.name.clone()));
    let with = |event: &mut Tournament, seeding| {
        event.replan(Plan {
            seeding,
            ..event.plan.clone()
        })
    };
    let mut event = open(Format::Single, 4);
    with(&mut event, Seeding::Rating).unwrap();
    for (who, rating) in [
        (1, Rating::Own(900)),
        (2, Rating::Own(2000)),
        (3, Rating::Ladder(1400)),
        (3, Rating::Own(0)),
    ] {
        event.rate(&name(who), rating).unwrap();
    }
    assert_eq!(order(&event), [3, 2, 1, 0].map(name));
    event.reseed(&name(0), 1).unwrap();
    event.start(0).unwrap();
    assert_eq!(order(&event), [3, 0, 2, 1].map(name));
    assert_eq!(
        with(&mut event, Seeding::Random),
        Err(TournamentError::HasBegun)
    );

    let draws = (0..200).map(|seed| {
        let mut event = open(Format::Single, 4);
        with(&mut event, Seeding::Random).unwrap();
        event.start(seed).unwrap();
        order(&event)
    });
    assert_eq!(BTreeSet::from_iter(draws).len(), 24);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let names = [
        "=1+1",
        "＝SUM(A1)",
        "@a",
        "-2",
        "007",
        "TRUE",
        "Mar1",
        "a,\"b\"",
        "Mary",
        "はな",
    ];
    let mut event = open(Format::Single, 1);
    event.bench(&name(0), Bench::Own).unwrap();
    for name in names {
        event.enter(Entrant::new(Name::new(name), false)).unwrap();
    }
    let csv = report::standings_csv(&event);
    let cells = csv
        .lines()
        .skip(1)
        .map(|row| &row[2..=row.rfind('"').unwrap()]);
    assert_eq!(
        Vec::from_iter(cells).join(" "),
        r#""'=1+1" "'＝SUM(A1)" "'@a" "'-2" "'007" "'TRUE" "'Mar1" "a,""b""" "Mary" "はな""#
    );
    let json = report::json(&event, "club", &|take| take.to_string());
    assert_eq!(json["standings"][0]["name"], "=1+1");

    event.start(0).unwrap();
    play_out(&mut event, better_seed);
    let csv = report::matches_csv(&event, &|take| format!("/{take}"));
    assert_eq!(csv.lines().count(), 10);
    assert_eq!(
        csv.lines().last(),
        Some(r#""final",1,"'=1+1","'＝SUM(A1)",3,0,"'=1+1","played","/9""#)
    );
}

#[test]
fn changes_that_do_not_hold_together_are_refused() {
    let mut event = started(Format::Single, 4);
    let copy = event.clone();
    win(&mut event, MatchId(0), 0);
    assert_eq!(event.changes_since(Some(&copy)).applied_to(None), None);
    event.entrants.pop();
    assert_eq!(event.changes_since(None).applied_to(None), None);
}
