//! The words for reacting to opponents, for rescues and rests, and for streaks, hold and the queue.

use super::play::check;
use super::table::Table;
use crate::cards::Card;
use crate::cards::tests::card;
use crate::rules::Piece;
use crate::sim::{Action, ExitCause, Match};

fn played(lines: &str, script: &str) -> Match {
    Table::play(&[vec![card(lines)]], script).game
}

#[test]
fn each_trigger_fires_on_its_event_alone() {
    for (trigger, value, script, points) in [
        ("I dig", "dug", "clear 2, dig 3", 3),
        ("I make a hole", "my holes", "place, holes 2, cover", 3),
        ("I uncover a hole", "1", "clear 1, cover, uncover", 1),
        (
            "my shield absorbs garbage",
            "lines",
            "they hit 2, place, they hit 5, place",
            2 + 1,
        ),
        (
            "my shield breaks",
            "lines",
            "they hit 2, place, they hit 5, place",
            1,
        ),
        (
            "an opponent clears rows",
            "rows",
            "clear 1, they clear 2, they place",
            2,
        ),
        (
            "an opponent clears a quad",
            "lines",
            "they clear 3, they clear 4",
            4,
        ),
        ("an opponent spins", "lines", "they clear 1, they spin", 4),
        (
            "an opponent holds",
            "1",
            "hold, they hold, third mate, third hold",
            1,
        ),
        (
            "a piece locks",
            "100 * column + landing",
            "place, square",
            1001 + 901,
        ),
        ("a piece locks", "presses", "place, spin", 1),
        (
            "I clear rows",
            "time taken",
            "place, ticks 29, clear 1",
            500,
        ),
        (
            "I clear rows",
            "my drought",
            "place x3, clear 1, place, clear 1",
            3 + 1,
        ),
        ("a piece locks", "100 * my well + my bumps", "place 6", 10),
        ("a piece locks", "my well", "well 6", 6),
        ("I hold", "10 * my cards + their cards", "wait 1, hold", 10),
    ] {
        let lines = format!("when the round starts;shield 3;when {trigger};score {value}");
        let score = |lines| played(lines, script).seats()[0].stats().score;
        assert_eq!(
            score(&lines) - score("when the round starts;shield 3"),
            points,
            "{trigger}"
        );
    }
}

#[test]
fn an_opponents_move_is_heard_a_travel_time_later_and_answered_to_them() {
    let toll = "when an opponent holds;to that opponent;score 1";
    check(&[(toll, "they hit 1, third hold", "third: score +1")]);
    let mut game = played(toll, "");
    game.act(1, Action::Hold, &mut drop);
    let heard = (0..100).find(|_| {
        game.end_tick(&mut drop);
        game.seats()[0].cards()[0].firings > 0
    });
    assert_eq!(heard, Some(20));
}

#[test]
fn a_word_that_the_trigger_does_not_tell_is_refused() {
    for (lines, word) in [
        ("when I hold\nto that opponent\nwin", "that opponent"),
        (
            "when an opponent holds or I hold\nsend 1 to that opponent",
            "that opponent",
        ),
        ("every second\nput the piece next", "piece"),
        ("when an opponent spins\nsend column", "column"),
    ] {
        let error = Card::read_all(&format!("card A\n{lines}")).unwrap_err();
        assert!(
            error.to_string().contains(&format!("has no \"{word}\"")),
            "{error}"
        );
    }
}

#[test]
fn only_a_card_that_lowers_the_stack_saves_its_holder() {
    for (script, cause) in [
        ("buried", ExitCause::BlockOut),
        ("perch", ExitCause::LockOut),
    ] {
        let exit = |action: &str| {
            let game = played(&format!("when I would top out;{action}"), script);
            game.seats()[0].exit().map(|exit| exit.cause)
        };
        assert_eq!(["remove 8 rows", "shield 9"].map(exit), [None, Some(cause)]);
    }
    let twice = played(
        "when I would top out;remove 8 rows;rest for the round",
        "buried x2",
    );
    assert_eq!(twice.seats()[0].stats().pieces, 2);
    assert!(twice.seats()[0].exit().is_some());
}

#[test]
fn a_card_that_rests_answers_none_of_its_triggers() {
    check(&[
        (
            "every second;score 1;rest for 3 seconds",
            "wait 7",
            "I: score +3",
        ),
        (
            "when I hold;rest for the round;every second;score 1",
            "wait 2, hold, wait 5",
            "I: score +2",
        ),
    ]);
}

#[test]
fn streaks_shields_and_offsetting_change_as_written() {
    check(&[
        ("when I hold;set combo to 3", "hold", "I: combo +4"),
        (
            "when I hold;set back-to-back to 1",
            "hold, clear 4",
            "I: attack +1, score +400, chain +2; they: received +1",
        ),
        (
            "when I hold;set back-to-back to 0",
            "clear 4, hold, clear 4",
            "I: attack -1, score -400, chain -1; they: received -1",
        ),
        ("when I hold;shield 5;drain 2", "hold", "I: shield +3"),
        (
            "when I hold;shield 1;drain 9;shield 2",
            "hold",
            "I: shield +2",
        ),
        (
            "when I hold;turn offsetting off for 9 seconds",
            "hold, they hit 3, clear 4",
            "I: cancelled -3, NoOffset 9s; they: received +3",
        ),
    ]);
}

#[test]
fn the_queue_and_the_hold_change_as_written() {
    let after = |action: &str| {
        let game = played(&format!("when I hold;{action}"), "hold");
        let seat = &game.seats()[0];
        (
            seat.held(),
            Vec::from_iter(seat.coming().unwrap().skip(1).take(12)),
        )
    };
    let (held, usual) = after("score 1");
    assert_eq!(held, Some(Piece::L));
    assert_eq!(after("skip the next piece").1[..11], usual[1..]);
    assert_eq!(
        after("turn the next piece into O").1,
        [&[Piece::O], &usual[1..]].concat()
    );
    assert_eq!(
        after("put the piece next").1,
        [&[Piece::L], &usual[..11]].concat()
    );
    assert_eq!(after("put Z in the hold"), (Some(Piece::Z), usual.clone()));
    assert_eq!(after("empty the hold"), (None, usual));
}
