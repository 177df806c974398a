//! The findings of a verdict, in words.

use std::fmt::Display;

use counterstack_bot::review::{Ending, Finding, Goal, Judgement, Kind};

use super::commentary::{self, seconds};
use crate::messages::{clock, stopwatch, tr, tr_with};

type Values<'a> = [(&'a str, &'a dyn Display)];

/// One of two sentences, by whether the player's figure is the larger.
fn compared(
    [own, other]: [f32; 2],
    decimals: usize,
    ahead: impl Fn(&Values) -> String,
    behind: impl Fn(&Values) -> String,
) -> String {
    let [ours, theirs] = [own, other].map(|figure| format!("{figure:.decimals$}"));
    let values: &Values = &[("own", &ours), ("other", &theirs)];
    if own > other {
        ahead(values)
    } else {
        behind(values)
    }
}

fn of_a_move(judgement: &Judgement, goal: Goal) -> String {
    let fact = judgement
        .reasons
        .first()
        .map_or(String::new(), |&it| commentary::reason(it));
    let fact = crate::messages::in_brackets(&fact);
    let (number, cost) = (judgement.piece + 1, commentary::cost(judgement, goal));
    let values: &Values = &[("number", &number), ("cost", &cost), ("fact", &fact)];
    match judgement.kind {
        Kind::Great => tr_with("finding_great", values),
        Kind::Misdrop => tr_with("finding_misdrop", values),
        _ => tr_with("finding_error", values),
    }
}

pub(crate) fn sentence(finding: &Finding, goal: Goal) -> String {
    let two = |figure: f32| format!("{figure:.2}");
    match *finding {
        Finding::Ended {
            ending,
            ticks,
            garbage,
        } => {
            let values: &Values = &[("rows", &garbage), ("time", &clock(ticks))];
            match ending {
                Ending::Won => tr_with("finding_won", values),
                Ending::ToppedOut if goal != Goal::Versus => tr_with("finding_out", values),
                Ending::ToppedOut if garbage == 0 => tr_with("finding_own_stack", values),
                Ending::ToppedOut => tr_with("finding_topped_out", values),
                Ending::Forfeit => tr_with("finding_forfeit", values),
                Ending::Card => tr_with("finding_card", values),
                Ending::Unfinished => tr_with("finding_unfinished", values),
            }
        }
        Finding::Spiked { spike, was_high } => {
            let time = spike
                .ticks
                .div_ceil(counterstack_shared::TICKS_PER_SECOND)
                .max(1);
            let values: &Values = &[
                ("lines", &spike.lines),
                ("seconds", &time),
                ("height", &spike.height),
            ];
            match was_high {
                true => tr_with("finding_spike_high", values),
                false => tr_with("finding_spike", values),
            }
        }
        Finding::SpentAttack { lines, ticks } => tr_with(
            "finding_spent",
            &[("lines", &lines), ("seconds", &seconds(ticks))],
        ),
        Finding::Pace(both) => compared(
            both,
            2,
            |it| tr_with("finding_faster", it),
            |it| tr_with("finding_slower", it),
        ),
        Finding::Attack(both) => compared(
            both,
            2,
            |it| tr_with("finding_more_attack", it),
            |it| tr_with("finding_less_attack", it),
        ),
        Finding::Digging(both) => compared(
            both,
            1,
            |it| tr_with("finding_dug_faster", it),
            |it| tr_with("finding_dug_slower", it),
        ),
        Finding::Even { pace, attack } => {
            let [pace, attack] = [pace, attack].map(|it| it.map(two));
            let values: &Values = &[
                ("pace", &pace[0]),
                ("other_pace", &pace[1]),
                ("attack", &attack[0]),
                ("other_attack", &attack[1]),
            ];
            tr_with("finding_even", values)
        }
        Finding::Alone { pace, attack } => tr_with(
            "finding_alone",
            &[("pace", &two(pace)), ("attack", &two(attack))],
        ),
        Finding::Move(ref judgement) => of_a_move(judgement, goal),
        Finding::Cards(0) => tr("finding_cards").to_owned(),
        Finding::Cards(count) => tr_with("finding_cards_changed", &[("count", &count)]),
        Finding::Set([won, lost]) => {
            let values: &Values = &[("won", &won), ("lost", &lost)];
            match won.cmp(&lost) {
                std::cmp::Ordering::Greater => tr_with("finding_set_won", values),
                std::cmp::Ordering::Less => tr_with("finding_set_lost", values),
                std::cmp::Ordering::Equal => tr_with("finding_set_level", values),
            }
        }
        Finding::OftenSpiked {
            count,
            lost,
            was_high,
        } => {
            let values: &Values = &[("count", &count), ("lost", &lost)];
            match was_high {
                true => tr_with("finding_often_high", values),
                false => tr_with("finding_often_spiked", values),
            }
        }
        Finding::OftenMisdropped { count, lost } => tr_with(
            "finding_often_misdrop",
            &[("count", &count), ("lost", &lost)],
        ),
        Finding::Sprinted {
            ticks,
            pieces,
            wasted,
            holds,
        } => {
            let (time, holds) = (
                stopwatch(ticks),
                tr_with("count_holds", &[("count", &holds)]),
            );
            tr_with(
                "finding_sprint",
                &[
                    ("time", &time),
                    ("pieces", &pieces),
                    ("wasted", &wasted),
                    ("holds", &holds),
                ],
            )
        }
        Finding::Handling {
            faults,
            pauses,
            seconds,
        } => {
            let seconds = format!("{seconds:.1}");
            let faults = tr_with("count_faults", &[("count", &faults)]);
            let pauses = tr_with("count_pauses", &[("count", &pauses)]);
            tr_with(
                "finding_handling",
                &[
                    ("faults", &faults),
                    ("pauses", &pauses),
                    ("seconds", &seconds),
                ],
            )
        }
        Finding::Splits {
            behind,
            quarter,
            in_quarter,
        } => {
            let [all, part] = [behind, in_quarter].map(|it| seconds(it.unsigned_abs()));
            let values: &Values = &[
                ("seconds", &all),
                ("part", &part),
                ("quarter", &(quarter + 1)),
            ];
            match behind {
                ..0 => tr_with("finding_ahead", values),
                _ => tr_with("finding_behind", values),
            }
        }
        Finding::Dug {
            rows,
            pieces,
            ticks,
        } => {
            let each = format!("{:.1}", pieces as f32 / rows.max(1) as f32);
            tr_with(
                "finding_dig",
                &[
                    ("time", &stopwatch(ticks)),
                    ("pieces", &pieces),
                    ("each", &each),
                ],
            )
        }
        Finding::HardestRow { row, pieces } => {
            tr_with("finding_row", &[("pieces", &pieces), ("row", &(row + 1))])
        }
        Finding::Scored { score, pieces } => {
            let each = score / u64::from(pieces.max(1));
            tr_with("finding_score", &[("score", &score), ("each", &each)])
        }
        Finding::BigClears { share, broken } => tr_with(
            "finding_big_clears",
            &[
                ("percent", &(100.0 * share).round()),
                ("broken", &tr_with("count_breaks", &[("count", &broken)])),
            ],
        ),
    }
}
