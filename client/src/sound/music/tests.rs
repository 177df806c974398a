//! Small versions of the measurements in `docs/contributing/sound.md`, at a low rate to be quick.

use proptest::prelude::*;

use super::band::Band;
use super::score::{STEPS_A_BEAT, pitch_of};
use super::*;
use crate::platform::BLOCK;

const RATE: u32 = 4000;

fn text_of(piece: &Piece) -> &'static str {
    str::from_utf8(piece.score.bytes().unwrap()).unwrap()
}

/// The left side, with the layers that `layers` gives for each second.
fn render(score: Score, seconds: f32, layers: impl Fn(f32) -> u8) -> Vec<f32> {
    let mut band = Band::new(score, RATE);
    let starts = (0..(seconds * RATE as f32) as usize).step_by(BLOCK);
    let blocks = starts.flat_map(|at| band.next_block(layers(at as f32 / RATE as f32)).unwrap());
    blocks.map(|frame| frame[0]).collect()
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, it| it.abs().max(peak))
}

#[test]
fn each_piece_lasts_a_minute_has_every_layer_and_stays_in_a_key_of_its_own_that_suits_the_cues() {
    let mut seen = Vec::new();
    for piece in &PIECES {
        let score = Score::read(text_of(piece)).unwrap();
        assert!(score.seconds() >= 60.0, "{}", piece.name);
        let key = text_of(piece)
            .lines()
            .find_map(|it| it.strip_prefix("key "))
            .unwrap();
        let (tonic, mode) = key.split_once(' ').unwrap();
        let tonic = pitch_of(&format!("{}0", tonic.to_lowercase())).unwrap() as i32;
        let scale = if mode == "major" {
            [0, 2, 4, 5, 7, 9, 11]
        } else {
            [0, 2, 3, 5, 7, 8, 10]
        };
        let is_in_key = |pitch: i32| scale.contains(&(pitch - tonic).rem_euclid(12));
        assert!([62, 64, 66, 69, 71].into_iter().all(is_in_key), "{key}");
        let mut layers = 0;
        for note in score.steps.iter().flatten() {
            let instrument = &score.instruments[note.instrument];
            layers |= 1 << instrument.layer;
            assert!(
                note.pitch == instrument.pitch || is_in_key(note.pitch as i32),
                "{}: {note:?}",
                piece.name
            );
        }
        assert_eq!(layers, 0b11_1111, "{}", piece.name);
        assert!(
            seen.iter()
                .all(|&(other, tempo)| other != key && tempo != score.tempo)
        );
        seen.push((key, score.tempo));
    }
}

#[test]
fn with_every_layer_each_piece_is_heard_leaves_room_and_has_the_tempo_that_is_written() {
    for piece in &PIECES {
        let score = Score::read(text_of(piece)).unwrap();
        let beat = score.seconds_a_step() as f32 * STEPS_A_BEAT as f32;
        let samples = render(score, 12.0 * beat, |_| u8::MAX);
        let level = (samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32).sqrt();
        assert!(
            (0.04..0.12).contains(&level) && peak(&samples) < 0.7,
            "{}: {level}, {}",
            piece.name,
            peak(&samples)
        );

        // Onsets line up best with those a bar later.
        let peaks = Vec::from_iter(samples.chunks(2 * BLOCK).map(peak));
        let onsets = Vec::from_iter(peaks.windows(2).map(|it| (it[1] - it[0]).max(0.0)));
        let bar = 4.0 * beat * RATE as f32 / (2 * BLOCK) as f32;
        let likeness = |lag: usize| {
            onsets
                .iter()
                .zip(&onsets[lag..])
                .map(|(a, b)| a * b)
                .sum::<f32>()
        };
        let lags = (0.92 * bar) as usize..(1.08 * bar) as usize;
        let best = lags
            .max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)))
            .unwrap();
        assert!(
            (best as f32 - bar).abs() <= 1.0,
            "{}: {best} for {bar}",
            piece.name
        );
    }
}

/// A bar of two seconds, with one steady tone of 55 Hz in the layer for danger.
const DRONE: &str = "tempo 120
    instrument tone danger sine gain=1 sustain=1 attack=0.02
    section a
    chords a1:16
    tone 1:16
    form a";

#[test]
fn a_layer_enters_on_a_beat_and_leaves_from_a_bar_with_no_click_there_or_at_the_loop() {
    let layers = |at: f32| Layer::Danger.bit() * u8::from((0.2..2.7).contains(&at));
    let samples = render(Score::read(DRONE).unwrap(), 6.0, layers);
    let between = |from: f32, to: f32| {
        peak(&samples[(from * RATE as f32) as usize..(to * RATE as f32) as usize])
    };
    let full = between(0.6, 0.7);
    assert!(between(0.0, 0.5) < 1e-6 && full > 0.5);
    assert!(
        between(3.8, 3.9) > 0.99 * full
            && between(4.7, 4.8) < 0.6 * full
            && between(5.6, 6.0) < 1e-6
    );
    // The tone itself bends by 0.75% of its height in a sample.
    let bends = Vec::from_iter(samples.windows(3).map(|it| it[0] - 2.0 * it[1] + it[2]));
    assert!(peak(&bends) < 0.03 * full, "{}", peak(&bends));
}

#[test]
fn a_mistake_is_told_with_its_line() {
    for (right, wrong, line) in [
        ("120", "12", 1),
        ("sine", "flute", 2),
        ("a1:16", "a1:15", 4),
        ("tone 1", "tone 2", 5),
        ("form a", "form b", 6),
    ] {
        assert_eq!(
            Score::read(&DRONE.replace(right, wrong))
                .err()
                .map(|it| it.0),
            Some(line)
        );
    }
    assert!(Score::read(&format!("\u{feff}{}", DRONE.replace('\n', " \r\n"))).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
    #[test]
    fn any_text_is_refused_or_plays_finite_sound(at in 0..DRONE.len(), cut in 0..4usize, typed in "[-a-gXxo0-9#:|*+.!?'^= \né]{0,4}") {
        let text = [&DRONE[..at], &typed, &DRONE[(at + cut).min(DRONE.len())..]].concat();
        if let Ok(score) = Score::read(&text) {
            prop_assert!(render(score, 0.05, |_| u8::MAX).iter().all(|it| it.is_finite()));
        }
    }
}
