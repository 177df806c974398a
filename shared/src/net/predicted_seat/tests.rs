//! Under any cards at all, a seat that runs ahead is the seat that the settled match comes to.
//! This is also what fuzzes the cards' interpreter.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::Name;
use crate::cards::tests::random;
use crate::formats::replay::Replay;
use crate::rules::{Facing, Placement, Preset, Turn};
use crate::sim::{Aim, Match, Player, Setup, Side, Stroke};

const TICKS: Tick = 700;

/// Keys that put the piece low, which clears rows often enough.
fn keys(seat: &Seat, random: &mut Xoshiro256PlusPlus) -> Vec<Action> {
    let Some(start) = seat.falling().map(|falling| falling.placement()) else {
        return Vec::new();
    };
    match random.random_range(0..40) {
        0 => return vec![Action::Hold],
        1 => return vec![Action::Aim(Aim::ALL[random.random_range(0..4)])],
        2..8 => {}
        _ => return Vec::new(),
    }
    let board = seat.stack().board();
    let all = (0..4).flat_map(|turns| (-5..=5).map(move |right| (turns, right)));
    let at = |&(turns, right): &(usize, i8)| Placement {
        facing: Facing::ALL[turns],
        ..start.moved(right, 0)
    };
    let cost = |option: &(usize, i8)| {
        let cells = board.landing(at(option)).cells();
        let covers =
            |&(x, y): &(i8, i8)| !board.is_filled(x, y - 1) && !cells.contains(&(x, y - 1));
        cells
            .iter()
            .map(|cell| i32::from(cell.1) + 10 * i32::from(covers(cell)))
            .sum::<i32>()
    };
    let (turns, right) = all
        .filter(|option| board.fits(at(option)))
        .min_by_key(cost)
        .unwrap_or((0, 0));
    let shift = Action::Shift(
        if right < 0 { Side::Left } else { Side::Right },
        Stroke::Press,
    );
    [
        vec![Action::Turn(Turn::Clockwise); turns],
        vec![shift; right.unsigned_abs().into()],
        vec![Action::HardDrop],
    ]
    .concat()
}

fn any_setup(random: &mut Xoshiro256PlusPlus) -> Setup {
    let mut rules = Preset::ALL[random.random_range(0..3)].rules();
    rules.attack.clears = [1, 2, 3, 4];
    rules.garbage.travel_ticks = [1, 7, 20, 20][random.random_range(0..4)];
    let count = random.random_range(2..=4);
    let player = |key| Player {
        team: (count == 4).then_some(key as u8 % 2),
        cards: (0..random.random_range(0..4))
            .map(|_| random::card(random))
            .collect(),
        ..Player::new(Name::new("P"), key)
    };
    let players = (0..count).map(player).collect();
    Setup::new(rules, random.random(), players).unwrap()
}

/// Each player's copy hears of the others up to `lag` ticks late. Returns the match that their
/// logs make, and how often cards fired in it.
fn play(seed: u64, lag: impl Fn(&Setup) -> Tick) -> (Timeline, u32) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let setup = any_setup(&mut random);
    let seats = 0..setup.players().len();
    let lag = lag(&setup);
    let mut copies = vec![Timeline::new(setup.clone()); seats.len()];
    let mut predictions: Vec<PredictedSeat> = seats
        .clone()
        .map(|seat| PredictedSeat::new(&copies[seat], seat))
        .collect();
    let mut shown = vec![Vec::new(); seats.len()];
    for tick in 0..TICKS {
        for (seat, other) in seats
            .clone()
            .flat_map(|seat| seats.clone().map(move |it| (seat, it)))
        {
            let slice = copies[other]
                .log()
                .track(other)
                .slice(copies[seat].log().track(other).ticks(), usize::MAX);
            let delay = if random.random_ratio(1, 30) {
                random.random_range(0..=lag)
            } else {
                lag
            };
            copies[seat]
                .merge(other, &slice, tick.saturating_sub(delay))
                .unwrap();
        }
        for (seat, (copy, predicted)) in copies.iter_mut().zip(&mut predictions).enumerate() {
            while copy.settle_tick(&mut drop) {}
            // Now and then the player returns, and has only the log to go by.
            if random.random_ratio(1, 100) && predicted.seat.exit().is_none() {
                *predicted = PredictedSeat::new(copy, seat);
            }
            predicted.rebase(copy);
            keys(&predicted.seat, &mut random)
                .into_iter()
                .for_each(|key| _ = predicted.act(copy, key, &mut drop));
            if predicted.end_tick(copy, &mut drop) {
                shown[seat].push((predicted.tick, predicted.seat.clone()));
            }
        }
    }

    let mut record = Timeline::new(setup);
    for (seat, copy) in copies.iter().enumerate() {
        record
            .merge(
                seat,
                &copy.log().track(seat).slice(0, usize::MAX),
                MAX_TICKS,
            )
            .unwrap();
    }
    while record.settle_tick(&mut drop) {
        let game = record.game();
        for (seat, settled) in game.seats().iter().enumerate() {
            let Some((_, ahead)) = shown[seat].iter_mut().find(|it| it.0 == game.tick()) else {
                continue;
            };
            // All but the garbage still on its way, which the player could not know of.
            ahead.rebase_ledger(game.setup().rules(), settled, []);
            assert!(
                ahead == settled,
                "seed {seed}, seat {seat}, tick {}",
                game.tick()
            );
        }
    }
    let firings = record
        .game()
        .seats()
        .iter()
        .flat_map(Seat::cards)
        .map(|held| held.firings)
        .sum();
    (record, firings)
}

fn has_late_news(record: &Timeline) -> bool {
    let mut actions = (0..TICKS).flat_map(|tick| record.log().track(0).actions_at(tick));
    actions.any(|action| matches!(action, Action::Late(_)))
}

#[test]
fn within_the_travel_time_lag_changes_nothing_and_the_seats_can_be_swapped() {
    let mut firings = 0;
    for seed in 0..180 {
        let (record, fired) = play(seed, |setup| setup.rules().garbage.travel_ticks - 1);
        assert!(!has_late_news(&record), "seed {seed}");
        firings += fired;

        let game = record.game();
        let setup = record.game().setup();
        let players = setup.players().iter().rev().cloned().collect();
        let mut swapped =
            Match::new(Setup::new(setup.rules().clone(), setup.seed(), players).unwrap());
        for tick in 0..game.tick() {
            for (to, from) in (0..game.seats().len()).rev().enumerate() {
                record
                    .log()
                    .track(from)
                    .actions_at(tick)
                    .for_each(|key| _ = swapped.act(to, key, &mut drop));
            }
            swapped.end_tick(&mut drop);
        }
        assert!(swapped.seats().iter().rev().eq(game.seats()), "seed {seed}");
    }
    assert!(firings > 10_000, "only {firings} firings");
}

#[test]
fn beyond_it_every_copy_still_agrees_and_the_replay_carries_the_cards() {
    let mut late = 0;
    for seed in 1000..1150 {
        let (record, _) = play(seed, |setup| setup.rules().garbage.travel_ticks + 25);
        late += u32::from(has_late_news(&record));
        let replay = Replay::from_bytes(&Replay::of(&record, 0).to_bytes()).unwrap();
        assert!(replay.verify().unwrap() == *record.game(), "seed {seed}");
    }
    assert!(late > 100, "{late}");
}
