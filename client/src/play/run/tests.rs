use std::fs;
use std::time::Duration;

use counterstack_bot::{Immediate, Pilot, press_keys};
use counterstack_shared::sim::{Action, Timeline};
use counterstack_shared::{TICKS_PER_SECOND, time_of};
use proptest::prelude::*;

use super::*;
use crate::play::local_set::{Intent, Phase};

fn latest(profile: &Profile) -> Climb {
    profile.records().climbs().last().unwrap().clone()
}

/// Returns what was on offer.
fn draft(profile: &mut Profile, place: usize) -> Vec<Card> {
    let climb = latest(profile);
    let cards = offer(profile, &climb).unwrap().cards;
    take(profile, &climb, &cards[place]);
    cards
}

fn start_match(profile: &mut Profile) -> LocalSet {
    let climb = latest(profile);
    fight(profile, &climb).unwrap()
}

/// The player in `seat` gives up, so that the match is over at once.
fn finish(profile: &mut Profile, set: &mut LocalSet, seat: usize) {
    set.handle(profile, Intent::Resume);
    set.round_mut().act_as(seat, Action::Forfeit);
    set.advance(profile, Duration::ZERO..Duration::from_secs(4), &mut []);
    assert!(matches!(set.phase(), Phase::Over(_)));
}

fn play(profile: &mut Profile, loser: usize) -> Setup {
    let mut set = start_match(profile);
    finish(profile, &mut set, loser);
    set.round().game().setup().clone()
}

fn begun(seed: &str) -> (tempfile::TempDir, Profile) {
    let home = tempfile::tempdir().unwrap();
    let mut profile = Profile::at(home.path());
    begin(&mut profile, seed);
    (home, profile)
}

#[test]
fn friends_get_the_same_offers_and_pieces_whatever_they_pick_and_nothing_is_rated() {
    let [first, second] = [0, 2].map(|place| {
        let (_home, mut profile) = begun("2027-01-02");
        let mut met = Vec::new();
        for rung in Opponent::all() {
            let cards = draft(&mut profile, place);
            let setup = play(&mut profile, 1);
            assert_eq!(setup.players()[0].cards.len(), met.len() + 1);
            assert_eq!(setup.players()[0].cards.last(), Some(&cards[place]));
            assert_eq!(setup.players()[1].name.as_str(), rung.name());
            let theirs = &setup.players()[1].cards;
            assert_eq!(theirs.len(), 2 * met.len().saturating_sub(6));
            assert!(
                theirs
                    .iter()
                    .all(|it| !setup.players()[0].cards.contains(it))
            );
            met.push((cards, setup.seed()));
        }
        let climb = latest(&profile);
        assert_eq!((climb.stage(), climb.lives()), (Stage::Over, 3));
        assert_eq!(profile.records().duels(), []);
        let replays = files::list(&profile.library.folder).unwrap();
        let verified = |path: &&PathBuf| files::load_replay(path).unwrap().verify().is_ok();
        assert_eq!(replays.iter().filter(verified).count(), Climb::RUNGS);
        met
    });
    assert_eq!(first, second);
}

#[test]
fn each_loss_tires_the_opponent_and_the_third_ends_the_run_and_its_first_attempt() {
    let (_home, mut profile) = begun("OAK");
    let taken = draft(&mut profile, 0).remove(0);
    let held_back = [(); 3].map(|()| play(&mut profile, 0).players()[1].cards.clone());
    let handicaps = [0, 3, 6].map(|level| Vec::from_iter(Handicap::from(level).card()));
    assert_eq!(held_back, handicaps);
    let first = line(profile.records(), &latest(&profile));
    let expected = format!(
        "Counterstack #OAK · 0/12 · 0:00 · first attempt · {}",
        taken.name()
    );
    assert_eq!(first, expected);

    begin(&mut profile, &seed::find(&first).unwrap());
    draft(&mut profile, 0);
    play(&mut profile, 1);
    let second = latest(&profile);
    retire(&mut profile, &second);
    let best = profile.records().best_climb(Some("OAK")).unwrap();
    assert!(line(profile.records(), best).contains("#OAK · 1/12 · 0:00 · attempt 2"));
}

#[test]
fn a_match_has_no_help_and_however_it_is_left_it_is_the_same_match_that_goes_on() {
    let (home, mut profile) = begun("OAK");
    draft(&mut profile, 0);
    let mut set = start_match(&mut profile);
    // Before a piece has been placed, when any other match would be dropped.
    set.handle(&mut profile, Intent::Leave);
    let replay = set.replay().unwrap().to_owned();
    drop(set);

    let mut set = LocalSet::resume(&mut profile, &replay).unwrap();
    set.handle(&mut profile, Intent::Resume);
    set.round_mut().act_as(0, Action::HardDrop);
    let span = Duration::ZERO..Duration::from_millis(1500) + time_of(TICKS_PER_SECOND + 1);
    set.advance(&mut profile, span, &mut []);
    for intent in [Intent::Hint, Intent::Undo, Intent::PlayAgain, Intent::Quit] {
        set.handle(&mut profile, intent);
    }
    assert!(matches!(set.phase(), Phase::Running));
    // A kill.
    drop((set, profile));

    let mut profile = Profile::at(home.path());
    let climb = latest(&profile);
    assert!(fight(&mut profile, &climb).is_none());
    let mut set = LocalSet::resume(&mut profile, &replay).unwrap();
    let stats = set.round().own_seat().unwrap().stats();
    assert_eq!((stats.pieces, stats.assisted), (1, false));
    finish(&mut profile, &mut set, 0);
    assert_eq!(latest(&Profile::at(home.path())).lives(), 2);
}

#[test]
fn a_second_copy_cannot_take_a_step_again() {
    let (home, mut first) = begun("OAK");
    let mut second = Profile::at(home.path());
    let taken = draft(&mut first, 0).remove(0);
    draft(&mut second, 1);
    assert_eq!(latest(&second).card_names(), [taken.name().as_str()]);
    let stale = latest(&second);
    let _live = start_match(&mut first);
    assert!(fight(&mut second, &stale).is_none());
    begin(&mut second, "ELM");
    assert_eq!(second.records().climbs(), first.records().climbs());
    assert_eq!(files::list(&first.library.folder).unwrap().len(), 1);
}

#[test]
fn a_run_keeps_its_own_cards_when_the_deck_has_changed() {
    let (home, profile) = begun("OAK");
    let stored = |text: &str| serde_json::to_string(text).unwrap();
    let deal = latest(&profile).deal;
    let (path, gone) = (
        home.path().join("records.json"),
        "card \"Gone\"\n  every second\n  send 1",
    );
    let unreadable = format!("{}\n  frobnicate", deal[1]);
    let file = fs::read_to_string(&path)
        .unwrap()
        .replace(&stored(&deal[0]), &stored(gone));
    fs::write(&path, file.replace(&stored(&deal[1]), &stored(&unreadable))).unwrap();

    let mut profile = Profile::at(home.path());
    assert_eq!(draft(&mut profile, 0)[1].to_string(), deal[1]);
    assert_eq!(
        play(&mut profile, 1).players()[0].cards,
        Card::read_all(gone).unwrap()
    );
}

#[test]
fn the_day_turns_at_midnight_in_utc_and_its_pieces_are_pinned() {
    let days = [0, 951_868_799, 951_868_800, 1_798_761_599, 4_107_542_400].map(seed::of_day);
    let expected = [
        "1970-01-01",
        "2000-02-29",
        "2000-03-01",
        "2026-12-31",
        "2100-03-01",
    ];
    assert_eq!(days, expected);
    assert_eq!(
        seed::of_match("2027-01-02", 3, 1),
        12_806_149_115_877_649_391
    );
}

#[test]
fn a_seed_is_found_however_it_is_pasted() {
    for (given, expected) in [
        ("\u{feff} oak\r\n", Some("OAK")),
        ("＃２０２７－０１－０２", Some("2027-01-02")),
        (
            "ann#12: “counterstack\u{a0}#2027-01-02 · 3/12”\nbeat that",
            Some("2027-01-02"),
        ),
        ("さくら", Some("さくら")),
        ("good game", None),
        ("Counterstack #", None),
        ("ABCDEFGHIJKLMNOPQRSTU", None),
    ] {
        assert_eq!(seed::find(given).as_deref(), expected, "{given}");
    }
}

proptest! {
    #[test]
    fn any_seed_is_found_again_in_its_result(given in "(Counterstack #)?\\PC{0,6}") {
        if let Some(seed) = seed::find(&given) {
            let line = format!("{}{seed} · 1/12", seed::HEAD);
            prop_assert_eq!(seed::find(&line), Some(seed));
        }
    }
}

/// With `level` in the player's seat. It is cut short after five minutes.
fn played_by(level: &Opponent, climb: &Climb, setup: Setup) -> Timeline {
    let (rules, seed) = (setup.rules().clone(), setup.seed());
    let mut pilots = [(level.clone(), seed), (opponent(climb).0, !seed)]
        .map(|(who, seed)| Pilot::new(who, &rules, seed, Immediate::default()));
    let mut round = Timeline::new(setup);
    while round.game().outcome().is_none() && round.game().tick() < 300 * TICKS_PER_SECOND {
        press_keys(&mut round, pilots.iter_mut().enumerate(), &mut drop);
        round.end_tick(&mut drop);
    }
    round
}

/// It takes the card that would have done most in its last match. Unless it `drafts`, it holds none.
fn run_by(level: &Opponent, seed: &str, drafts: bool) -> Climb {
    let mut climb = Climb {
        id: 0,
        at: 0,
        seed: seed.to_owned(),
        deal: seed::deal(seed, Card::shipped(), OFFER * Climb::RUNGS),
        steps: Vec::new(),
    };
    let mut last = None;
    loop {
        climb = climb.then(match climb.stage() {
            Stage::Over => return climb,
            Stage::Drafting if !drafts => Step::Took(String::new()),
            Stage::Drafting => {
                let cards = offered(&climb, climb.beaten());
                let place = last
                    .as_ref()
                    .map_or(0, |it| counterstack_bot::draft(it, 0, &cards));
                Step::Took(cards[place].name().to_string())
            }
            _ => {
                let game = last
                    .insert(played_by(level, &climb, setup(&climb, &Name::new("Bot"))))
                    .game();
                let verdict = match game.outcome().map(|it| &it.winners[..]) {
                    Some([0]) => Verdict::Win,
                    Some([_]) => Verdict::Loss,
                    _ => Verdict::Draw,
                };
                Step::Ended(verdict, game.tick())
            }
        });
    }
}

#[test]
#[ignore = "it takes minutes, and prints the table in docs/playing/run.md"]
fn stronger_players_climb_further_and_cards_help() {
    const RUNS: usize = 12;
    let totals = [400, 1000, 1500, 2400, 3200].map(|rating| {
        [true, false].map(|drafts| {
            let level = Opponent::at_level(rating);
            let runs =
                Vec::from_iter((0..RUNS).map(|seed| run_by(&level, &seed.to_string(), drafts)));
            let beaten = Vec::from_iter(runs.iter().map(Climb::beaten));
            let time = clock(runs.iter().map(Climb::ticks).sum::<u32>() / RUNS as u32);
            println!("level {rating}, cards {drafts}: beat {beaten:?} in {time} on average");
            beaten.iter().sum::<usize>()
        })
    });
    assert!(totals.is_sorted_by_key(|[with_cards, _]| with_cards));
    assert!(totals.iter().map(|it| it[0]).sum::<usize>() > totals.iter().map(|it| it[1]).sum());
}

#[test]
fn a_friends_result_is_read_with_its_seed() {
    let line = "> Counterstack #abc · 5/12 · 4:12 · first attempt · Umbrella";
    assert_eq!(
        seed::result_in(line),
        Some(("ABC".into(), "5/12 · 4:12".into()))
    );
    assert_eq!(seed::result_in("abc"), None);
}
