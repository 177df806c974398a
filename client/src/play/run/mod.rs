//! A run: up the ladder on three lives, with a card at the start and after each win.
//!
//! Each step goes in the records as it is taken, and each match is a [`LocalSet`] that cannot be
//! restarted. So a run has no state of its own to lose.

pub(crate) mod seed;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use counterstack_bot::Opponent;
use counterstack_shared::cards::{Card, Handicap};
use counterstack_shared::rules::Preset;
use counterstack_shared::sim::{Setup, Undoable};
use counterstack_shared::{Name, files};

use super::local_set::LocalSet;
use super::{CardOffer, LocalGame, Mode, random};
use crate::messages::{card_called, clock, tr, tr_with};
use crate::profile::records::{Climb, RecordEntry, Records, Stage, Step, Verdict};
use crate::profile::{Profile, library};

const OFFER: usize = 3;
/// The levels of handicap that an opponent takes on for each life that it has cost.
const TIRING: u8 = 3;
/// Each opponent above this rung holds two more cards. With none, a strong player's hand would win by itself.
const LAST_WITHOUT_CARDS: usize = 6;

/// Nothing begins while another run is open.
pub(crate) fn begin(profile: &mut Profile, seed: &str) {
    profile.read_records_again();
    if profile.records().open_climb().is_none() {
        let latest = profile.records().climbs().last().map_or(0, |it| it.at);
        profile.record(RecordEntry::Climb(Climb {
            id: random(),
            // A clock that is put back must not make a later attempt the first.
            at: files::unix_time().max(latest),
            seed: seed.to_owned(),
            deal: seed::deal(seed, Card::shipped(), OFFER * Climb::RUNGS),
            steps: Vec::new(),
        }));
    }
}

/// Returns whether the step stands. It does not if another copy has moved the run on.
fn step(profile: &mut Profile, climb: &Climb, step: Step) -> bool {
    let next = climb.then(step);
    profile.record(RecordEntry::Climb(next.clone()));
    profile.records().climbs().contains(&next)
}

fn card(text: &str) -> Option<Card> {
    // If the language no longer has its words, the game's own card of that name stands in.
    let cards = Card::read_all(text).or_else(|_| Card::read_all(text.lines().next().unwrap_or("")));
    cards.ok()?.pop()
}

fn offered(climb: &Climb, draft: usize) -> Vec<Card> {
    let texts = climb.deal.iter().skip(draft * OFFER).take(OFFER);
    texts.filter_map(|text| card(text)).collect()
}

/// The choice that is due, with what each card would have done in the match just won.
pub(crate) fn offer(profile: &mut Profile, climb: &Climb) -> Option<CardOffer> {
    if climb.stage() != Stage::Drafting {
        return None;
    }
    let cards = offered(climb, climb.card_names().len());
    if cards.is_empty() {
        step(profile, climb, Step::Took(String::new()));
        return None;
    }
    let mut offer = CardOffer::new(profile.settings.name.clone(), true, cards);
    if let [.., Step::Began(name), _] = &climb.steps[..]
        && let Ok(replay) = files::load_replay(&replay_path(profile, name))
        && let Ok(last) = replay.resume(0)
    {
        offer.rehearse(last.timeline(), 0);
    }
    Some(offer)
}

pub(crate) fn take(profile: &mut Profile, climb: &Climb, card: &Card) {
    step(profile, climb, Step::Took(card.name().to_string()));
}

/// Who is next, and how far the lives that they have taken hold them back.
pub(crate) fn opponent(climb: &Climb) -> (Opponent, Handicap) {
    let rung = climb.beaten().min(Climb::RUNGS - 1);
    let losses = climb.tries().1.min(Climb::LIVES) as u8;
    (Opponent::all().swap_remove(rung), (losses * TIRING).into())
}

/// The next opponent's own: from each of the first drafts, the first card that the player left.
pub(crate) fn passed_over(climb: &Climb) -> Vec<Card> {
    let drafts = climb.card_names().into_iter().enumerate();
    let left = |(draft, taken)| {
        offered(climb, draft)
            .into_iter()
            .find(|it| !it.is_called(taken))
    };
    let count = 2 * climb.beaten().saturating_sub(LAST_WITHOUT_CARDS);
    drafts.take(count).filter_map(left).collect()
}

/// The player's cards.
pub(crate) fn held(climb: &Climb) -> Vec<Card> {
    let held = climb.card_names().into_iter().enumerate();
    let held = held.filter_map(|(draft, name)| {
        offered(climb, draft)
            .into_iter()
            .find(|it| it.is_called(name))
    });
    held.collect()
}

fn next_match(climb: &Climb, player: &Name) -> (Mode, Setup) {
    let (opponent, handicap) = opponent(climb);
    let theirs = handicap.card().into_iter().chain(passed_over(climb));
    let cards = [held(climb), theirs.collect()];
    let mode = Mode::Run(Box::new(opponent.into()));
    let seed = seed::of_match(&climb.seed, climb.beaten(), climb.tries().0);
    let setup = mode.setup(player, Preset::Standard.rules(), &cards, seed);
    (mode, setup)
}

/// That of the next match, which has the player's cards.
pub(crate) fn setup(climb: &Climb, player: &Name) -> Setup {
    next_match(climb, player).1
}

/// Starts the next match, unless another copy has.
pub(crate) fn fight(profile: &mut Profile, climb: &Climb) -> Option<LocalSet> {
    if climb.stage() != Stage::Ready {
        return None;
    }
    let (mode, setup) = next_match(climb, &profile.settings.name);
    let mut set = LocalSet::start(
        profile,
        LocalGame::resume(Undoable::new(setup), mode, false),
    );
    let began = Step::Began(library::name_of(set.replay()?));
    if step(profile, climb, began) {
        return Some(set);
    }
    set.drop_round(profile);
    None
}

pub(crate) fn replay_path(profile: &Profile, name: &str) -> PathBuf {
    profile
        .library
        .folder
        .join(library::name_of(Path::new(name)))
}

/// Counts a match that is over towards the run that waits for it, and returns that run.
pub(super) fn count(profile: &mut Profile, replay: &Path, game: &LocalGame) -> Option<Climb> {
    profile.read_records_again();
    let name = library::name_of(replay);
    let mut climbs = profile.records().climbs().iter();
    let climb = climbs.rfind(|it| it.stage() == Stage::Playing(&name))?;
    let next = climb.then(Step::Ended(game.verdict()?, game.game().tick()));
    profile.record(RecordEntry::Climb(next.clone()));
    Some(next)
}

/// Takes as lost a match that cannot be gone on with.
pub(crate) fn concede(profile: &mut Profile, climb: &Climb) {
    close(profile, climb, Step::Ended(Verdict::Loss, 0));
}

pub(crate) fn retire(profile: &mut Profile, climb: &Climb) {
    close(profile, climb, Step::Retired);
}

fn close(profile: &mut Profile, climb: &Climb, last: Step) {
    if step(profile, climb, last)
        && let Stage::Playing(name) = climb.stage()
    {
        profile
            .library
            .unfinished
            .forget(&replay_path(profile, name));
    }
}

/// How far, in what time, and at which attempt.
pub(crate) fn figures(records: &Records, climb: &Climb) -> String {
    let mut parts = vec![
        format!("{}/{}", climb.beaten(), Climb::RUNGS),
        clock(climb.ticks()),
    ];
    if climb.beaten() == Climb::RUNGS {
        parts.push(lives(climb));
    }
    parts.push(tr_with(
        "run_attempt",
        &[("count", &records.attempt(climb))],
    ));
    parts.join(" · ")
}

pub(crate) fn lives(climb: &Climb) -> String {
    tr_with("run_lives", &[("count", &climb.lives())])
}

pub(crate) fn card_list(climb: &Climb) -> String {
    Vec::from_iter(climb.card_names().into_iter().map(card_called)).join(", ")
}

/// A result to send to a friend, who can play the same seed from it.
pub(crate) fn line(records: &Records, climb: &Climb) -> String {
    let (head, figures) = (seed::HEAD, figures(records, climb));
    let line = format!("{head}{} · {figures} · {}", climb.seed, card_list(climb));
    line.trim_end_matches([' ', '·']).to_owned()
}

/// One line for a menu.
pub(crate) fn status(records: &Records, unix_time: i64) -> String {
    if let Some(climb) = records.open_climb() {
        let name = opponent(climb).0.name().to_owned();
        return format!(
            "{} · {}",
            tr_with("run_next", &[("name", &name)]),
            lives(climb)
        );
    }
    match records.best_climb(Some(&seed::of_day(unix_time))) {
        Some(best) => tr_with("run_status_today", &[("result", &figures(records, best))]),
        None => tr("run_status_new").to_owned(),
    }
}
