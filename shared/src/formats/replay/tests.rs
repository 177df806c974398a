use std::sync::LazyLock;

use miniz_oxide::deflate::compress_to_vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::frame::{MAGIC, seal, unseal};
use super::*;
use crate::rules::{Preset, Turn};
use crate::sim::{Action, Side, Stroke};

fn play(timeline: &mut Timeline) {
    if timeline.game().tick().is_multiple_of(70) {
        timeline.act(0, Action::HardDrop, &mut drop);
        timeline.act(1, Action::Shift(Side::Left, Stroke::Press), &mut drop);
    }
    timeline.end_tick(&mut drop);
}

fn round(seed: u64, ticks: Tick) -> Replay {
    let mut timeline = Timeline::new(Setup::sample(Preset::Standard.rules(), seed, 2));
    (0..ticks).for_each(|_| play(&mut timeline));
    Replay::of(&timeline, 1_800_000_000)
}

fn sample() -> Replay {
    round(3, 2000)
}

/// A finished round, and a second that was written down every second, with the file's length each time.
fn journalled() -> (Vec<u8>, Vec<usize>) {
    let mut recording = Recording::from(sample());
    recording.record(round(4, 0));
    let (mut journal, mut bytes) = Journal::begin(&recording);
    let mut lengths = vec![bytes.len()];
    for second in 1..=11 {
        let (next, entry) = journal.entry(round(4, 60 * second));
        bytes.extend(entry);
        lengths.push(bytes.len());
        journal = next;
    }
    (bytes, lengths)
}

fn error(bytes: &[u8]) -> String {
    Replay::from_bytes(bytes)
        .and_then(|replay| replay.verify())
        .unwrap_err()
        .to_string()
}

#[test]
fn every_truncation_and_every_flipped_bit_is_caught() {
    let bytes = sample().to_bytes();
    assert_eq!(Replay::from_bytes(&bytes), Ok(sample()));
    for at in 1..bytes.len() {
        assert_eq!(
            Replay::from_bytes(&bytes[..at]),
            Err(ReplayError::Truncated(at))
        );
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(Replay::from_bytes(&flipped).is_err(), "byte {at}");
    }
}

#[test]
fn a_journal_that_stops_anywhere_plays_to_its_last_whole_second() {
    let (bytes, lengths) = journalled();
    for at in lengths[0]..=bytes.len() {
        let seconds = lengths.iter().rposition(|&length| length <= at).unwrap() as Tick;
        let recording = Recording::from_bytes(&bytes[..at]).unwrap();
        assert_eq!(recording.rounds()[0], sample());
        assert_eq!(
            recording.last().verify(),
            round(4, 60 * seconds).verify(),
            "{at}"
        );
        let zero_filled = [&bytes[..at], &[0; 300]].concat();
        assert!(
            Replay::from_bytes(&zero_filled).unwrap().ticks() >= 60 * seconds,
            "{at}"
        );
    }
}

#[test]
fn damage_within_a_journal_is_not_taken_for_its_end() {
    let (bytes, lengths) = journalled();
    for at in lengths[0]..lengths[10] {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(
            error(&flipped).contains("a checksum in its journal"),
            "byte {at}"
        );
    }
}

#[test]
fn a_journal_follows_a_match_back_through_an_undo() {
    let mut game = Undoable::new(Setup::sample(Preset::Standard.rules(), 1, 2));
    let (mut journal, mut bytes) = Journal::begin(&Replay::of(game.timeline(), 0).into());
    for (second, undos) in [0, 0, 0, 2, 0, 3, 0, 1].into_iter().enumerate() {
        (0..undos).for_each(|_| _ = game.undo());
        game.act(
            0,
            Action::Shift([Side::Left, Side::Right][second % 2], Stroke::Press),
            &mut drop,
        );
        game.act(0, Action::HardDrop, &mut drop);
        (0..60 + 50 * undos).for_each(|_| game.end_tick(&mut drop));
        let (next, entry) = journal.entry(Replay::of(game.timeline(), 0));
        bytes.extend(entry);
        journal = next;
        assert_eq!(
            Replay::from_bytes(&bytes).unwrap().verify().as_ref(),
            Ok(game.timeline().game())
        );
    }
}

#[test]
fn a_round_replaces_its_own_beginning_and_a_file_fills_up() {
    let mut recording = Recording::from(round(0, 10));
    assert!(recording.record(round(0, 20)));
    assert_eq!(recording.rounds(), [round(0, 20)]);
    assert_eq!(
        (1..100)
            .take_while(|&seed| recording.record(round(seed, 1)))
            .count(),
        63
    );
    assert_eq!(Recording::from_bytes(&recording.to_bytes()), Ok(recording));
}

#[test]
fn errors_name_their_cause() {
    assert_eq!(error(b""), "the file is empty");
    assert_eq!(
        error(b"\x89PNG"),
        "this is not a Counterstack replay, nor one from TETR.IO"
    );
    assert!(error(&MAGIC.repeat(MAX_FILE_BYTES / 8 + 1)).contains("larger than 16 MiB"));
    assert!(
        error(&seal(3, &compress_to_vec(&vec![0; 17 << 20], 1))).contains("larger than 16 MiB")
    );
    assert!(error(&[sample().to_bytes(), vec![0]].concat()).contains("something follows its end"));
    for (at, what, known) in [(8, "format", 4), (10, "simulation", 3)] {
        let mut newer = sample().to_bytes();
        newer[at] = 9;
        assert!(error(&newer).contains(&format!(
            "{what} version 9, and this game knows up to {known}; update"
        )));
    }

    assert!(error(b"C").ends_with("the file ends after 1 byte"));
    assert!(error(b"CS").ends_with("the file ends after 2 bytes"));
    for format in [1, 2] {
        let cause = format!("format version {format}, from before the first release");
        assert!(error(&seal(format, b"anything")).contains(&cause));
    }

    let mut endless = sample();
    let far = crate::codec::encode(&(1_000_000_000u32, vec![[0u64; 6]; 2]));
    endless
        .checkpoints
        .push(crate::codec::decode::<_, 999>(&far).unwrap());
    assert!(error(&endless.to_bytes()).contains("it claims 1000000000 ticks"));
}

#[test]
fn an_edited_match_is_not_passed_off_as_the_recorded_one() {
    let mut swapped = sample();
    let first = swapped.log.track(0).clone();
    *swapped.log.track_mut(1) = first;
    assert_eq!(
        error(&swapped.to_bytes()),
        "the replay does not play as it was recorded: at tick 600, P1's pieces is 9 but was recorded as 0"
    );
    let mut shortened = sample();
    shortened.log.track_mut(1).cut(100);
    assert!(error(&shortened.to_bytes()).contains("it stops at tick 100 of"));
}

/// A journal as format 3 wrote it, with each checkpoint taken after `keys`.
fn journal_of_format_3(keys: &[Action], seconds: Tick) -> (Replay, Timeline) {
    let mut timeline = Timeline::new(Setup::sample(Preset::Standard.rules(), 3, 2));
    let mut replay = Replay::of(&timeline, 0);
    for _ in 0..seconds {
        (0..60).for_each(|_| timeline.end_tick(&mut drop));
        replay.log = timeline.log().clone();
        keys.iter()
            .for_each(|&key| _ = timeline.act(0, key, &mut drop));
        replay.checkpoints.push(Checkpoint::of(timeline.game()));
    }
    (replay, timeline)
}

#[test]
fn checkpoints_that_format_3_took_mid_tick_are_mended_and_no_others() {
    let left = Action::Shift(Side::Left, Stroke::Press);
    let turn = Action::Turn(Turn::Clockwise);
    for keys in [
        &[left][..],
        &[left; 9],
        &[Action::Hold, turn, Action::SoftDrop(Stroke::Press)],
        &[Action::Hold, turn, left, Action::HardDrop, turn],
    ] {
        let (mut replay, timeline) = journal_of_format_3(keys, 3);
        assert!(replay.verify().is_err());
        let mut edited = replay.clone();
        mend::checkpoints_taken_mid_tick(&mut replay);
        assert_eq!(replay.verify().unwrap().tick(), 180, "{keys:?}");

        *edited.log.track_mut(1) = timeline.log().track(0).clone();
        edited.log.track_mut(1).cut(180);
        mend::checkpoints_taken_mid_tick(&mut edited);
        assert!(
            matches!(edited.verify(), Err(ReplayError::Mismatch(_))),
            "{keys:?}"
        );
    }

    // No keys of one tick take a piece back.
    let (mut replay, _) = journal_of_format_3(&[], 1);
    replay.log = round(3, 60).log;
    mend::checkpoints_taken_mid_tick(&mut replay);
    assert!(matches!(replay.verify(), Err(ReplayError::Mismatch(_))));
}

/// `bytes` with `edit` made to one of its parts, and the checksums made good, so that the damage
/// reaches the parser and the simulation.
fn tampered(bytes: &[u8], part: Index, edit: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let frame = unseal(bytes).unwrap();
    let mut parts = vec![file::inflate(frame.body).unwrap()];
    let mut tail = frame.tail;
    while let Some([body, rest]) = journal::unframe(tail).unwrap() {
        parts.push(body.to_vec());
        tail = rest;
    }
    edit(part.get_mut(&mut parts));
    let body = compress_to_vec(&parts[0], 1);
    let entries = parts[1..].iter().flat_map(|entry| journal::frame(entry));
    seal(frame.format, &body)
        .into_iter()
        .chain(entries)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn whatever_is_accepted_is_saved_and_played_alike(file: Index, part: Index, edits in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        static FILES: LazyLock<[Vec<u8>; 5]> = LazyLock::new(|| [
            sample().to_bytes(),
            journalled().0,
            Replay::of(Playback::new(sample().into()).unwrap().retry(0, Against::RecordedAttacks, &[]).unwrap().timeline(), 0).to_bytes(),
            include_bytes!("../../../tests/replays/v3-league.csreplay").into(),
            include_bytes!("../../../tests/replays/v3-drill.csreplay").into(),
        ]);
        let bytes = tampered(file.get::<Vec<u8>>(&*FILES), part, |body| edits.iter().for_each(|(at, byte)| *at.get_mut(body) = *byte));
        if let Ok(recording) = Recording::from_bytes(&bytes) {
            prop_assert_eq!(&Recording::from_bytes(&recording.to_bytes()).unwrap(), &recording);
            let verified = recording.last().verify();
            prop_assert_eq!(Playback::new(recording.last().clone().into()).err(), verified.err());
        }
    }
}
