use std::fs;
use std::path::{Path, PathBuf};

use counterstack_shared::files;
use counterstack_shared::rules::Preset;
use counterstack_shared::sim::{Action, Drill};
use counterstack_shared::time_of;
use tempfile::TempDir;

use super::*;
use crate::play::{FinishedRound, Unrated};
use crate::profile::records::Trial;

/// A player with a folder of their own.
struct Desk {
    home: TempDir,
    profile: Profile,
}

impl Desk {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        Self {
            profile: Profile::at(home.path()),
            home,
        }
    }

    fn duel(&mut self, preset: Preset) -> LocalSet {
        let mode = Mode::duel("sprout".parse().unwrap());
        let round = LocalGame::new(mode, &self.profile.settings.name, preset.rules());
        LocalSet::start(&mut self.profile, round)
    }

    fn ask(&mut self, set: &mut LocalSet, intents: &[Intent]) {
        for &intent in intents {
            set.handle(&mut self.profile, intent);
        }
    }

    /// Waits out any countdown, and drops a piece on each tick, for as long as the round runs.
    fn drop_pieces(&mut self, set: &mut LocalSet, count: usize) {
        if let Phase::Countdown { left, .. } = set.phase {
            set.advance(&mut self.profile, Duration::ZERO..left, &mut []);
        }
        for _ in 0..count {
            if matches!(set.phase, Phase::Running) {
                set.round.act(Action::HardDrop, &mut drop);
                set.advance(&mut self.profile, Duration::ZERO..time_of(1), &mut []);
            }
        }
    }

    fn top_out(&mut self, set: &mut LocalSet) {
        self.drop_pieces(set, 50);
    }

    fn resume(&mut self) -> LocalSet {
        let offered = self.profile.library.unfinished.offer().unwrap();
        LocalSet::resume(&mut self.profile, &offered).unwrap()
    }

    fn replays(&self) -> Vec<PathBuf> {
        files::list(&self.profile.library.folder).unwrap()
    }

    /// As the disk has them.
    fn losses(&self) -> usize {
        Profile::at(self.home.path())
            .records()
            .score_against("Sprout")[1]
    }
}

fn rating(set: &LocalSet) -> &RatingChange {
    let Phase::Over(result) = &set.phase else {
        panic!("the round is not over")
    };
    result.rating.as_ref().unwrap()
}

#[test]
fn a_loss_is_rated_and_a_rematch_joins_its_file_and_its_score() {
    let mut desk = Desk::new();
    let mut set = desk.duel(Preset::Standard);
    assert_eq!(set.countdown(), Some(COUNTDOWN));
    desk.top_out(&mut set);
    assert!(
        matches!(rating(&set), RatingChange::Rated { before, after, .. } if after.value < before.value)
    );
    assert!(set.take_events().contains(&SetEvent::RoundOver));

    desk.ask(&mut set, &[Intent::PlayAgain]);
    desk.top_out(&mut set);
    desk.ask(&mut set, &[Intent::Leave]);
    assert_eq!((&set.score.wins[..], desk.losses()), (&[0, 2][..], 2));
    let [file] = &desk.replays()[..] else {
        panic!("there is not just one file")
    };
    assert_eq!(files::load_recording(file).unwrap().rounds().len(), 2);
    drop(set);
    assert_eq!(desk.profile.library.unfinished.offer(), None);
}

#[test]
fn a_result_has_what_it_earned_and_no_more() {
    let mut desk = Desk::new();
    let mut set = desk.duel(Preset::Standard);
    let earned = [(); 4].map(|()| {
        set.round.act_as(1, Action::Forfeit);
        desk.drop_pieces(&mut set, 1);
        let Phase::Over(result) = &set.phase else {
            panic!("the round is not over")
        };
        let stars = result.honours.unwrap().map(|it| it.stars);
        desk.ask(&mut set, &[Intent::PlayAgain]);
        stars
    });
    assert_eq!(earned, [[0, 1], [1, 2], [2, 3], [3, 3]]);
}

#[test]
fn a_pause_stops_the_clock_and_resuming_counts_down_again() {
    let mut desk = Desk::new();
    let mut set = desk.duel(Preset::Standard);
    desk.drop_pieces(&mut set, 2);
    desk.ask(&mut set, &[Intent::Pause, Intent::Undo, Intent::Hint]);
    set.advance(
        &mut desk.profile,
        Duration::ZERO..Duration::from_secs(9),
        &mut [],
    );
    let own = set.round.own_seat().unwrap().stats();
    assert_eq!(
        (set.round.game().tick(), own.pieces, own.assisted),
        (2, 2, false)
    );
    desk.ask(&mut set, &[Intent::Resume]);
    assert!(matches!(
        set.phase,
        Phase::Countdown {
            left: QUICK_COUNTDOWN,
            ..
        }
    ));
}

#[test]
fn giving_up_at_once_is_not_counted_and_a_hint_outlasts_a_kill() {
    let mut desk = Desk::new();
    let mut set = desk.duel(Preset::Standard);
    desk.drop_pieces(&mut set, 2);
    desk.ask(&mut set, &[Intent::Pause, Intent::GiveUp]);
    desk.drop_pieces(&mut set, 1);
    assert!(matches!(rating(&set), RatingChange::FalseStart));

    desk.ask(&mut set, &[Intent::PlayAgain]);
    desk.drop_pieces(&mut set, 2);
    desk.ask(&mut set, &[Intent::Hint]);
    drop(set);
    let mut set = desk.resume();
    desk.ask(&mut set, &[Intent::Resume]);
    desk.top_out(&mut set);
    assert!(matches!(
        rating(&set),
        RatingChange::Unrated(Unrated::Assisted)
    ));
}

#[test]
fn a_party_set_drafts_between_rounds_and_a_new_one_has_no_cards() {
    let mut desk = Desk::new();
    let mut set = desk.duel(Preset::Party);
    for cards in 0..2 {
        assert_eq!(set.round.cards()[0].len(), cards);
        desk.top_out(&mut set);
        desk.ask(&mut set, &[Intent::PlayAgain, Intent::EndDraft]);
        assert!(matches!(set.phase, Phase::Drafting { .. }) && set.is_mid_set());
        desk.ask(&mut set, &[Intent::Pick(1)]);
    }
    desk.top_out(&mut set);
    assert!(set.score.is_won_by(1) && !set.can_be_resumed());
    desk.ask(&mut set, &[Intent::PlayAgain]);
    assert_eq!(
        (&set.score.wins[..], set.round.cards()[0].len()),
        (&[0, 0][..], 0)
    );
    assert_eq!(desk.replays().len(), 2);
}

#[test]
fn a_party_set_outlasts_a_kill_between_rounds_and_leaving_before_a_first_piece() {
    let mut desk = Desk::new();
    let mut set = desk.duel(Preset::Party);
    desk.top_out(&mut set);
    drop(set);

    let mut set = desk.resume();
    desk.ask(&mut set, &[Intent::Pick(0), Intent::Leave]);
    let cards = set.round.cards();
    drop(set);

    let mut set = desk.resume();
    assert_eq!(
        (&set.score.wins[..], set.round.cards(), cards[0].len()),
        (&[0, 1][..], cards.clone(), 1)
    );
    desk.ask(&mut set, &[Intent::Quit]);
    drop(set);
    assert_eq!(
        (desk.profile.library.unfinished.offer(), desk.losses()),
        (None, 1)
    );
    assert_eq!(
        files::load_recording(&desk.replays()[0])
            .unwrap()
            .rounds()
            .len(),
        1
    );
}

#[test]
fn practice_that_is_restarted_or_quit_leaves_nothing() {
    let mut desk = Desk::new();
    let name = desk.profile.settings.name.clone();
    for round in [
        LocalGame::trial(Trial::Sprint, &name),
        LocalGame::free(&name, Preset::League.rules(), Drill::default()),
    ] {
        let mut set = LocalSet::start(&mut desk.profile, round);
        for intent in [Intent::PlayAgain, Intent::Quit] {
            desk.drop_pieces(&mut set, 3);
            assert_eq!(desk.replays().len(), 1);
            desk.ask(&mut set, &[intent]);
        }
        assert!(desk.replays().is_empty());
    }
}

#[test]
fn a_match_is_rated_once_wherever_it_is_killed_around_its_end() {
    for is_recorded in [false, true] {
        let mut desk = Desk::new();
        let mut set = desk.duel(Preset::Standard);
        assert!(LocalSet::resume(&mut Profile::at(desk.home.path()), &desk.replays()[0]).is_err());
        while set.round.game().outcome().is_none() {
            set.round.act(Action::HardDrop, &mut drop);
            set.round.settle();
        }
        desk.ask(&mut set, &[Intent::Save]);
        if is_recorded {
            let round = FinishedRound::save(
                &mut desk.profile,
                &mut set.recorder,
                set.round.timeline(),
                Some(0),
            );
            RoundResult::record(&mut desk.profile, &set.round, round);
        }
        drop(set);

        drop(desk.resume());
        assert!(desk.losses() == 1 && desk.profile.library.unfinished.offer().is_none());
    }
}

#[test]
fn a_result_that_could_not_be_written_is_written_as_the_game_ends() {
    let mut desk = Desk::new();
    let [replays, records] = ["replays", "records.json"].map(|name| desk.home.path().join(name));
    // Each is in the way of a write, as a full disk is.
    fs::write(&replays, "").unwrap();
    fs::create_dir(&records).unwrap();
    let mut set = desk.duel(Preset::Standard);
    desk.top_out(&mut set);
    assert!(desk.profile.is_behind());

    fs::remove_file(&replays).unwrap();
    fs::remove_dir(&records).unwrap();
    desk.profile.save_everything();
    let end = files::load_replay(&desk.replays()[0])
        .unwrap()
        .verify()
        .unwrap();
    assert!(end.outcome().is_some() && desk.losses() == 1 && !desk.profile.is_behind());
}

#[test]
fn every_game_that_release_0_1_left_can_be_resumed() {
    let home = tempfile::tempdir().unwrap();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/0.1.0");
    for folder in ["", "replays"] {
        let copy = home.path().join(folder);
        fs::create_dir_all(&copy).unwrap();
        for file in files::list(&stored.join(folder)).unwrap() {
            fs::copy(&file, copy.join(file.file_name().unwrap())).unwrap();
        }
    }
    Profile::at(home.path()).save_everything();
    let mut desk = Desk {
        profile: Profile::at(home.path()),
        home,
    };
    assert!(desk.profile.library.unfinished.offer().is_some());

    let mut resumed = Vec::new();
    for replay in desk.replays() {
        let set = LocalSet::resume(&mut desk.profile, &replay).unwrap();
        let is_drafting = matches!(set.phase, Phase::Drafting { .. });
        resumed.push((
            set.score.wins.clone(),
            is_drafting,
            set.round.own_seat().unwrap().stats().assisted,
        ));
    }
    let duel = (vec![0, 1], false, true);
    let party = (vec![0, 1], true, false);
    let retries = [(vec![0], false, false), (vec![0, 0], false, true)];
    assert_eq!(resumed, [&[duel, party][..], &retries].concat());
    assert_eq!(desk.losses(), 2);
}

#[test]
fn a_sparring_partner_changes_between_rounds_and_never_within_one() {
    let mut desk = Desk::new();
    let level = |set: &LocalSet| {
        set.round.mode().cpus()[0]
            .opponent()
            .unwrap()
            .level()
            .unwrap()
    };
    let mode = Mode::duel(counterstack_bot::Opponent::sparring_partner(1234).into());
    let round = LocalGame::new(mode, &desk.profile.settings.name, Preset::Standard.rules());
    let mut set = LocalSet::start(&mut desk.profile, round);
    desk.drop_pieces(&mut set, 3);
    desk.ask(&mut set, &[Intent::Leave]);
    drop(set);

    let mut set = desk.resume();
    desk.ask(&mut set, &[Intent::Resume]);
    desk.top_out(&mut set);
    assert_eq!(level(&set), 1234);
    desk.ask(&mut set, &[Intent::PlayAgain]);
    assert_eq!(level(&set), 600);
}

#[test]
fn a_set_to_two_wins_is_rated_round_by_round_and_keeps_its_goal_when_it_is_resumed() {
    let mut desk = Desk::new();
    let mode = Mode::duel("sprout".parse().unwrap());
    let round = LocalGame::new(mode, &desk.profile.settings.name, Preset::Standard.rules());
    let mut set = LocalSet::start(&mut desk.profile, round.played_to(2));
    desk.top_out(&mut set);
    assert!(set.is_mid_set());
    desk.ask(&mut set, &[Intent::Leave]);
    drop(set);
    let mut set = desk.resume();
    desk.top_out(&mut set);
    assert_eq!((set.score().is_won_by(1), desk.losses()), (true, 2));
    assert_eq!(desk.profile.library.unfinished.offer(), None);
}
