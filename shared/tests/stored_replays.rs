//! Replays that earlier builds saved. If one fails, players' replays have stopped playing: mend the
//! change, or give it a new version and keep the old behaviour for the old one. Never regenerate these.

use counterstack_shared::replay::{Replay, Summary};

#[test]
fn every_stored_replay_plays_as_it_did_and_saves_to_the_same_bytes() {
    for (bytes, headline, attack) in [
        (
            &include_bytes!("replays/v1-standard.csreplay")[..],
            "Birch won after 4:36 under standard rules",
            &[200, 195][..],
        ),
        (
            include_bytes!("replays/v1-guideline.csreplay"),
            "Ash won after 6:05 under guideline rules",
            &[876, 845],
        ),
        (
            include_bytes!("replays/v1-league.csreplay"),
            "Ash won after 1:11 under league rules",
            &[210, 211, 111],
        ),
        (
            include_bytes!("replays/v2-drill.csreplay"),
            "Finished after 0:30 under standard rules, with hints or undo",
            &[86],
        ),
    ] {
        let replay = Replay::from_bytes(bytes).unwrap();
        let summary = Summary::of(&replay.verify().unwrap());
        assert_eq!(summary.headline(), headline);
        assert_eq!(summary.players.iter().map(|player| player.attack).collect::<Vec<_>>(), attack);
        assert_eq!(replay.to_bytes(), bytes);
    }
}
