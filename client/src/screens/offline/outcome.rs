//! The result of an offline round, in words.

use std::time::Duration;

use crate::input::Bindings;
use crate::messages::{explain, tr, tr_with};
use crate::play::local_set::{Intent, LocalSet, Phase, RatingChange, RoundResult};
use crate::play::{Mode, run};
use crate::profile::records::{Climb, Stage, Verdict};
use crate::screens::result::{Caption, Choice, ResultView};
use crate::screens::run::Run;
use crate::screens::shell::Shell;
use crate::screens::{Alert, Next, ladder, practice};
use crate::ui::Ui;
use crate::view::faces::Speech;

pub(super) struct Outcome {
    view: ResultView,
    /// Why a program forfeited, until the player has been told.
    forfeit: Option<String>,
}

impl Outcome {
    /// There is none unless the set is at a result.
    pub(super) fn of(set: &LocalSet, now: Duration) -> Option<Self> {
        let Phase::Over(result) = set.phase() else {
            return None;
        };
        let players = set.round().game().setup().players();
        let forfeit = set.round().pilots().find_map(|(seat, pilot)| {
            let reason = explain(pilot.forfeit_reason()?);
            Some(tr_with(
                "cpu_forfeit_detail",
                &[("name", &players[seat].name), ("reason", &reason)],
            ))
        });
        let mut view = ResultView::new(result.round.clone(), now);
        view.speech = last_word(set, result);
        Some(Self { view, forfeit })
    }

    pub(super) fn is_due(&mut self, ui: &mut Ui, keys: &Bindings) -> bool {
        self.view.is_due(ui, keys)
    }

    pub(super) fn show(
        &mut self,
        shell: &mut Shell,
        ui: &mut Ui,
        set: &mut LocalSet,
        over_run: bool,
    ) -> Next {
        if let Some(why) = self.forfeit.take() {
            return Next::open(Alert::warning(tr("cpu_forfeit"), &why));
        }
        let Phase::Over(result) = set.phase() else {
            return Next::Stay;
        };
        let keys = &shell.profile.settings.keys;
        let choice = match *set.round().mode() {
            Mode::Trial(trial) => {
                self.view
                    .show_around(ui, keys, Some(tr("again")), |ui, column| {
                        let records = shell.profile.records();
                        practice::result(
                            ui,
                            column,
                            (trial, records),
                            result.run.as_ref(),
                            &result.round.summary,
                        );
                    })
            }
            _ => self.view.show(ui, keys, &caption(set, result)),
        };
        match choice {
            Some(Choice::Rematch) if over_run => Next::Back,
            Some(Choice::Rematch) if set.round().mode().is_a_run() => {
                Next::Replace(Box::new(Run::after(shell, result.climb.clone())))
            }
            Some(Choice::Rematch) => {
                set.handle(&mut shell.profile, Intent::PlayAgain);
                ui.change_screen(None);
                Next::Stay
            }
            Some(Choice::Watch { review }) => self.view.watch(review),
            Some(Choice::Leave) => Next::Back,
            None => Next::Stay,
        }
    }
}

/// After a duel with a CPU that someone won.
fn last_word(set: &LocalSet, result: &RoundResult) -> Option<Speech> {
    let round = set.round();
    let ([cpu], 2) = (round.mode().cpus(), round.game().seats().len()) else {
        return None;
    };
    let verdict = round.verdict().filter(|&it| it != Verdict::Draw)?;
    let [before, after] = result.honours.unwrap_or_default();
    let is_drafting = result
        .climb
        .as_ref()
        .is_some_and(|it| it.stage() == Stage::Drafting);
    let rewards = [
        (after.stars > before.stars).then(|| tr_with("earned_star", &[("stars", &after.stars)])),
        (after.has_crest && !before.has_crest)
            .then(|| tr_with("earned_crest", &[("name", &cpu.name())])),
        is_drafting.then(|| tr("earned_card").to_owned()),
    ];
    Some(Speech {
        face: super::face_of(cpu),
        has_won: verdict == Verdict::Loss,
        reward: Vec::from_iter(rewards.into_iter().flatten()).join("  ·  "),
    })
}

fn caption(set: &LocalSet, result: &RoundResult) -> Caption {
    let score = set.score();
    let has_cards = set.round().game().setup().rules().draft.is_some();
    let rating = result
        .rating
        .as_ref()
        .filter(|_| !has_cards)
        .map(rating_line);
    let (offer, remark) = match score.first_to {
        _ if set.round().mode().is_a_run() => {
            let standing = |climb: &Climb| {
                format!(
                    "{}/{}  ·  {}",
                    climb.beaten(),
                    Climb::RUNGS,
                    run::lives(climb)
                )
            };
            (
                tr("run_go_on"),
                result.climb.as_ref().map(standing).unwrap_or_default(),
            )
        }
        Some(_) if score.is_won() && has_cards => {
            (tr("new_set"), tr("result_cards_return").to_owned())
        }
        Some(_) if score.is_won() => (tr("new_set"), rating.unwrap_or_default()),
        Some(goal) => {
            let parts = [Some(tr_with("result_first_to", &[("goal", &goal)])), rating];
            (
                tr("next_round"),
                Vec::from_iter(parts.into_iter().flatten()).join("  ·  "),
            )
        }
        None if set.round().mode().is_a_set() => (tr("rematch"), rating.unwrap_or_default()),
        None => (tr("again"), String::new()),
    };
    // The player's own figure comes first, as their board does.
    let own = result.round.own.unwrap_or(0);
    Caption {
        score: match score.wins.len() {
            2 if !set.round().mode().is_a_run() => {
                format!("{} - {}", score.wins[own], score.wins[1 - own])
            }
            _ => String::new(),
        },
        remark,
        offer: Some(offer),
        in_a_set: score.first_to.is_some(),
        mid_set: score.first_to.is_some() && !score.is_won(),
    }
}

fn rating_line(change: &RatingChange) -> String {
    let (before, after, suggestion) = match change {
        RatingChange::Rated {
            before,
            after,
            suggestion,
        } => (before, after, suggestion),
        RatingChange::Unrated(why) => return ladder::why_unrated(*why).to_owned(),
        RatingChange::FalseStart => return tr("unrated_false_start").to_owned(),
    };
    let figure = after.value.round();
    let rating = if after.is_provisional() {
        tr_with("rating_provisional", &[("rating", &figure)])
    } else {
        let change = format!("{:+}", figure - before.value.round());
        tr_with("rating_change", &[("rating", &figure), ("change", &change)])
    };
    match suggestion {
        Some(next) => format!(
            "{rating}  ·  {}",
            tr_with("rating_try", &[("name", &next.name())])
        ),
        None => rating,
    }
}
