//! What the language's words do in a match, and the bounds on that.

use super::table::{Table, effect_of};
use crate::cards::tests::card;
use crate::sim::{Action, ExitCause, Modifier};

#[track_caller]
pub(super) fn check(cases: &[(&str, &str, &str)]) {
    for (lines, script, expected) in cases {
        assert_eq!(
            effect_of(&card(lines), script).0,
            *expected,
            "{lines} | {script}"
        );
    }
}

#[test]
fn each_trigger_fires_on_its_event_and_tells_its_facts() {
    for (trigger, fact, script, points) in [
        ("the round starts", "7", "wait 3", 7),
        ("every 2 seconds", "time", "wait 6", 2 + 4 + 6),
        ("every 3 pieces", "my pieces", "place x7", 3 + 6),
        ("a piece appears", "1", "drop, hold", 3),
        ("I hold", "1", "hold, drop, hold", 2),
        ("a piece locks", "drop", "place", 20),
        (
            "I clear rows",
            "10 * rows + dug",
            "place, clear 2, dig 3",
            20 + 33,
        ),
        ("I clear a triple", "lines", "clear 2, clear 3, clear 4", 2),
        ("I spin or I clear a double", "lines", "clear 1, spin", 4),
        ("I make an all clear", "lines", "clear 4, sweep", 10),
        (
            "my combo breaks",
            "length",
            "clear 1, place, clear 1 x4, place",
            3,
        ),
        (
            "my back-to-back breaks",
            "length",
            "clear 4, clear 1, clear 4 x3, place, clear 1",
            2,
        ),
        ("garbage rises", "rows", "they hit 11, place", 8),
        ("I send an attack", "lines", "they hit 1, clear 4", 3),
        ("I cancel garbage", "lines", "they hit 1, clear 4", 1),
        ("I am attacked", "lines", "they hit 5, they hit 2", 7),
        ("an opponent is knocked out", "opponents", "third out", 1),
        (
            "a team mate is knocked out",
            "5",
            "third mate, third out",
            5,
        ),
        (
            "I knock out an opponent",
            "5",
            "third place 9, aim knockout, hit 1, third out",
            5,
        ),
    ] {
        let found = effect_of(&card(&format!("when {trigger};score {fact}")), script).0;
        assert_eq!(found, format!("I: score +{points}"), "{trigger}");
    }
    check(&[("when I knock out an opponent;score 1", "third out", "")]);
}

#[test]
fn each_target_is_the_right_players() {
    let script = "third place 12, they place 6, they hit 1, aim knockout, wait 1, hold";
    for (target, expected) in [
        ("me", "I"),
        ("my target", "third"),
        ("the attacker", "they"),
        ("all opponents", "they third"),
        ("my team mates", ""),
        ("the highest stack", "third"),
        ("the lowest stack", "they"),
        ("everyone", "I they third"),
        ("all opponents;if their height < 10", "they"),
    ] {
        let found = effect_of(&card(&format!("when I hold;to {target};score 1")), script).0;
        assert_eq!(
            found.replace(": score +1", "").replace(';', ""),
            expected,
            "{target}"
        );
    }
    check(&[
        (
            "when I hold;to my team mates;score 1",
            "third mate, hold",
            "third: score +1",
        ),
        (
            "when I hold;to all opponents;score 1",
            "third mate, hold",
            "they: score +1",
        ),
        ("when I hold;to the attacker;score 1", "hold", ""),
    ]);
    let random = Table::play(
        &[vec![card("every second;to a random opponent;send 1")]],
        "third sits, wait 60",
    );
    let [me, a, b] = [0, 1, 2].map(|seat| random.game.seats()[seat].ledger().waiting());
    assert!(
        me == 0 && a + b == 60 && (20..=40).contains(&a),
        "{a} and {b}"
    );
}

#[test]
fn risen_garbage_is_answered_to_whoever_sent_it_and_not_to_the_last_attacker() {
    let script = "place 9, they aim knockout, third aim knockout, they hit 2, third hit 1, place";
    check(&[(
        "when garbage rises;to the attacker;score 1",
        script,
        "they: score +1",
    )]);
}

#[test]
fn values_are_what_a_player_could_see() {
    for (value, script, points) in [
        ("my height", "place 7", 7),
        ("my holes", "holes 3", 3),
        ("my garbage", "junk 5", 5),
        ("my waiting garbage", "they hit 6", 6),
        ("my combo", "clear 1 x3", 2),
        ("my back-to-back", "clear 4 x3", 2),
        ("my rows + 100 * my attack", "clear 3, clear 2", 305),
        ("their height", "they place 9", 9),
        ("my target's score", "they place", 40),
        ("the attacker's pieces", "they place x3, they hit 1", 3),
        ("2 + 3 * 4 - (7 - 1) / 2 + 17 mod 5 + -1", "", 12),
        ("my height / counter + 1", "place", 1),
        ("my height at most 5", "place 9", 5),
        ("1000000 * (counter + 1000000) at least 3", "", 100_000),
    ] {
        let found = effect_of(
            &card(&format!("every 2 seconds;score {value}")),
            &format!("{script}, wait 2"),
        );
        assert_eq!(found.0, format!("I: score +{points}"), "{value}");
    }
    check(&[
        (
            "every second;if their held piece is I;score 1",
            "they hold I, wait 1",
            "I: score +1",
        ),
        (
            "every second;if their held piece is not I or O;score 1",
            "they hold I, wait 1",
            "",
        ),
        (
            "when I hold;if 1 = 2 and 2 = 2 or piece is L;score 1",
            "hold",
            "I: score +1",
        ),
    ]);
}

#[test]
fn each_if_after_an_action_is_a_case_of_its_own() {
    let cases = "when I clear rows;if rows = 1;score 1;if rows >= 2;if rows < 4;score 10;otherwise;score 100";
    let narrowed =
        "when I hold;to all opponents;if their height > 5;score 1;if their height < 5;score 2";
    check(&[
        (cases, "clear 1", "I: score +101"),
        (cases, "clear 2", "I: score +10"),
        (cases, "clear 4", "I: score +100"),
        (
            narrowed,
            "third place 9, wait 1, hold",
            "they: score +2; third: score +1",
        ),
        (
            "when I hold, send 1 line to me;send 2",
            "hold",
            "I: received +1; they: received +2",
        ),
    ]);
}

#[test]
fn chance_is_seeded_and_about_what_it_says() {
    let score = |lines: &str| {
        Table::play(&[vec![card(lines)]], "wait 1000").game.seats()[0]
            .stats()
            .score
    };
    let coin = "every second;if chance 30%;score 1";
    let die = "every second;score random 1 to 6";
    assert!((260..=340).contains(&score(coin)) && (3350..=3650).contains(&score(die)));
    assert_eq!(score(die), score(die));
}

#[test]
fn each_action_does_what_it_says() {
    check(&[
        ("when I hold;send 3", "hold", "they: received +3"),
        (
            "when I hold;add 2 to the attack",
            "hold, place, clear 1, clear 1",
            "I: attack +2; they: received +2",
        ),
        (
            "when I clear rows;add -3 to the attack",
            "clear 2, clear 4",
            "I: attack -4; they: received -4",
        ),
        (
            "when I clear rows;scale the attack to 50%",
            "clear 2 x4",
            "I: attack -2; they: received -2",
        ),
        (
            "when I hold;shield 3",
            "hold, they hit 2, place",
            "I: cancelled +2, shield +1, height -2",
        ),
        (
            "when I hold;cancel 3",
            "they hit 5, hold",
            "I: cancelled +3",
        ),
        (
            "when I hold;delay garbage for 2 seconds",
            "they hit 5, hold, place",
            "I: height -5, Rise(0) 2s",
        ),
        (
            "when I hold;delay garbage for 2 seconds",
            "they hit 5, hold, wait 2, place",
            "I: Rise(0) 2s",
        ),
        (
            "when I hold;limit garbage to 2 rows for the round",
            "they hit 5, hold, place",
            "I: height -3, Rise(2) always",
        ),
        (
            "when a piece locks;remove 3 rows",
            "place 9",
            "I: height -3",
        ),
        (
            "when a piece locks;remove 20 top rows",
            "place 9",
            "I: height -9",
        ),
        (
            "when a piece locks;shift 2 top rows left",
            "place 9",
            "I: 2 rows differ",
        ),
        ("when I hold;put T in the queue", "hold", "I: extra T"),
        ("when I hold;win", "third sits, hold", "I: Finished"),
        ("when I hold;to my target;lose", "hold", "they: Card"),
    ]);
    let rows = |lines: &str, script| {
        let table = Table::play(&[vec![card(lines)]], script);
        table.game.seats()[0].stack().board().rows()[..6].to_vec()
    };
    let risen = "they hit 3, they hit 3, place";
    assert_eq!(
        rows(
            "when the round starts;put holes in column 3 for the round",
            risen
        ),
        [0b11_1111_1011; 6]
    );
    assert!(
        rows("when the round starts;line up holes for the round", risen)
            .array_windows()
            .all(|[a, b]| a == b)
    );
    assert!(
        rows("when the round starts;scatter holes for the round", risen)
            .array_windows()
            .all(|[a, b]| a != b)
    );
    assert_eq!(
        rows("when a piece locks;shift 1 row right", "place 2")[..2],
        [0b111, 0b10_0000_0011]
    );
    assert_eq!(
        rows("when a piece locks;shift 1 row left", "place 2")[0],
        0b11_0000_0001
    );
    assert_eq!(
        rows("when a piece locks;remove 1 top row", "holes 5")[..6].last(),
        Some(&0)
    );
}

#[test]
fn terms_change_the_piece_in_play_and_the_later_holds_while_it_lasts() {
    let lines = "when the round starts;set previews to 7 for the round;when I hold;set previews to 1 for 2 seconds;turn hold off for 2 seconds";
    let after = |script| Table::play(&[vec![card(lines)]], script).game;
    let previews = |script| after(script).seats()[0].previews().len();
    assert_eq!(["", "hold", "hold, wait 2"].map(previews), [7, 1, 7]);
    let can_hold = |script| after(script).act(0, Action::Hold, &mut drop);
    assert_eq!(
        ["hold, place", "hold, place, wait 2"].map(can_hold),
        [false, true]
    );

    let heavy = card(
        "when the round starts;set gravity to 1200 for the round;set lock delay to 250 ms for the round",
    );
    assert_eq!(
        Table::play(&[vec![heavy]], "").game.seats()[0]
            .stats()
            .pieces,
        46 / 15
    );
    let next = Table::play(
        &[vec![card("when I hold;put O next;put Z in the queue")]],
        "hold",
    )
    .game;
    let mut coming = next.seats()[0].coming().unwrap();
    assert_eq!(
        format!("{:?}", (coming.nth(1), coming.nth(4))),
        "(Some(O), Some(Z))"
    );
}

#[test]
fn scaling_multiplies_across_cards_but_a_card_only_renews_its_own() {
    let halving = card("when a piece locks;scale attacks to 50% for 9 seconds");
    let tripling = card("when the round starts;scale attacks to 300% for the round");
    let game = Table::play(&[vec![halving, tripling]], "place x5, clear 4").game;
    assert_eq!(game.seats()[0].stats().attack, 6);
}

#[test]
fn an_effect_on_another_player_takes_the_travel_time_and_never_moves_rows_under_a_piece() {
    let mut game = Table::play(
        &[vec![card(
            "when I hold;to my target;turn hold off for 1 second;remove 2 rows",
        )]],
        "they place 6",
    )
    .game;
    game.act(0, Action::Hold, &mut drop);
    let arrived = (0..).find(|_| {
        game.end_tick(&mut drop);
        game.seats()[1]
            .modifiers()
            .any(|(modifier, _)| modifier == Modifier::Hold(false))
    });
    assert_eq!(
        (arrived, game.seats()[1].stack().board().height()),
        (Some(20), 6)
    );
    game.act(1, Action::HardDrop, &mut drop);
    assert_eq!(game.seats()[1].stack().board().height(), 4);

    let seen = |wait| {
        effect_of(
            &card("when a piece locks;score their height"),
            &format!("they place 9, ticks {wait}, place"),
        )
        .0
    };
    assert_eq!([18, 19].map(seen), ["", "I: score +9"]);
}

#[test]
fn two_who_win_or_strike_on_one_tick_draw() {
    for (lines, cause) in [
        ("every second;win", ExitCause::Finished),
        ("every second;to my target;lose", ExitCause::Card),
    ] {
        let game = Table::play(&vec![vec![card(lines)]; 2], "wait 2").game;
        let outcome = game.outcome().unwrap();
        assert_eq!((&outcome.winners, &outcome.places), (&vec![], &vec![1, 1]));
        assert!(
            game.seats()
                .iter()
                .all(|seat| seat.exit().unwrap().cause == cause)
        );
    }
    let game = Table::play(&[vec![card("when I hold;win")]], "third mate, hold").game;
    assert_eq!(game.outcome().unwrap().winners, [0, 2]);
}

#[test]
fn effects_that_set_off_effects_stop_at_the_third() {
    let mirror = card("when I am attacked;to the attacker;send lines");
    let game = Table::play(&vec![vec![mirror]; 2], "hit 1, wait 10").game;
    assert_eq!(
        game.seats()
            .iter()
            .map(|seat| seat.cards()[0].firings)
            .sum::<u32>(),
        3
    );
}

#[test]
fn a_greedy_card_runs_out_of_words_and_cannot_fill_a_meter_for_ever() {
    let line = format!(";send {}1", "my holes + ".repeat(4));
    let greedy = card(&format!("when a piece locks{}", line.repeat(12)));
    let game = Table::play(
        &[vec![greedy, card("when a piece locks;score 1")]],
        "place x500",
    )
    .game;
    let [greedy, modest] = [0, 1].map(|index| game.seats()[0].cards()[index].firings);
    assert_eq!(
        (greedy, modest),
        ((1200 + 499 * 16u32).div_ceil(12 * 14), 500)
    );
    assert_eq!(game.seats()[1].ledger().waiting(), 100);
}
