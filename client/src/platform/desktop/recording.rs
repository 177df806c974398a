//! The player's own music and sounds: decoding them, and making them as loud as the game's.
//! `web/speakers.js` levels by the same measure.

use std::fs::File;
use std::path::Path;

use symphonia::core::audio::SampleBuffer;
use symphonia::core::errors::Error;
use symphonia::core::formats::FormatOptions;
use symphonia::core::io::MediaSourceStream;

use super::mixer::Resampler;
use crate::platform::{
    BLOCK, LARGEST_RECORDING_MB, LONGEST_CLIP_SECONDS, LONGEST_MUSIC_SECONDS, Music, RATE,
    SoundFault,
};

/// The loudness of the game's own pieces at their loudest, in one channel.
const MUSIC_LOUDNESS: f32 = 0.09;
/// In seconds. Loudness is that of the loudest stretch of this length.
const MUSIC_WINDOW: f32 = 0.4;
const CLIP_WINDOW: f32 = 0.1;
/// More would turn a quiet file's hiss into a noise.
const MOST_GAIN: f32 = 4.0;
const HIGHEST_PEAK: f32 = 0.9;

pub(super) struct Recording {
    frames: Vec<[i16; 2]>,
    rate: u32,
}

fn as_levels([left, right]: [i16; 2]) -> [f32; 2] {
    [f32::from(left) / 32_768.0, f32::from(right) / 32_768.0]
}

/// The peak, and the root mean square of the loudest `window` with treble counted more, as the ear does.
fn measure(samples: impl Iterator<Item = f32>, rate: u32, window: f32) -> (f32, f32) {
    let length = (window * rate as f32) as u32;
    let pull = (9000.0 / rate as f32).min(1.0);
    let (mut peak, mut loudest, mut energy, mut dull) = (0.0f32, 0.0f32, 0.0, 0.0);
    for (level, count) in samples.zip(1..) {
        dull += pull * (level + 1e-9 - dull);
        let weighted = level + 0.6 * (level - dull);
        energy += weighted * weighted;
        (peak, loudest) = (peak.max(level.abs()), loudest.max(energy));
        if count % length == 0 {
            energy = 0.0;
        }
    }
    (peak, (loudest / length as f32).sqrt())
}

fn gain_for((peak, loudness): (f32, f32), wanted: f32) -> f32 {
    (wanted / loudness).min(HIGHEST_PEAK / peak).min(MOST_GAIN)
}

impl Recording {
    pub(super) fn read(path: &Path, is_a_clip: bool) -> Result<Self, SoundFault> {
        // Opening a pipe would wait for ever.
        let about = path.metadata().ok().filter(|it| it.is_file());
        if about.ok_or(SoundFault::Unreadable)?.len() > (LARGEST_RECORDING_MB as u64) << 20 {
            return Err(SoundFault::TooLarge);
        }
        let file = File::open(path).map_err(|_| SoundFault::Unreadable)?;
        let limit = match is_a_clip {
            true => (LONGEST_CLIP_SECONDS, SoundFault::TooLongForAClip),
            false => (LONGEST_MUSIC_SECONDS, SoundFault::TooLongForMusic),
        };
        // The decoders panic on some damaged headers.
        let decoded = std::panic::catch_unwind(|| Self::decode(file, limit));
        let recording = decoded.ok().flatten().ok_or(SoundFault::NotSound)??;
        match recording
            .frames
            .as_flattened()
            .iter()
            .any(|it| it.unsigned_abs() > 32)
        {
            true => Ok(recording),
            false => Err(SoundFault::Silent),
        }
    }

    /// A file that is cut short, or has a bad stretch, gives what is good in it.
    fn decode(
        file: File,
        (most_seconds, too_long): (u32, SoundFault),
    ) -> Option<Result<Self, SoundFault>> {
        let source = MediaSourceStream::new(Box::new(file), Default::default());
        let options = FormatOptions {
            enable_gapless: true,
            ..FormatOptions::default()
        };
        let probed = symphonia::default::get_probe().format(
            &Default::default(),
            source,
            &options,
            &Default::default(),
        );
        let mut format = probed.ok()?.format;
        let codecs = symphonia::default::get_codecs();
        let (track, mut decoder) = format.tracks().iter().find_map(|track| {
            Some((
                track.clone(),
                codecs.make(&track.codec_params, &Default::default()).ok()?,
            ))
        })?;
        let rate = track
            .codec_params
            .sample_rate
            .filter(|it| (4000..=384_000).contains(it))?;
        // A studio's rates would only take memory, so several of their frames become one.
        let merged = (rate / 44_100).max(1) as usize;
        let rate = rate / merged as u32;
        let (mut frames, mut pending) = (Vec::new(), Vec::new());
        while let Ok(packet) = format.next_packet() {
            if packet.track_id() != track.id {
                continue;
            }
            let decoded = match decoder.decode(&packet) {
                Ok(decoded) if decoded.frames() > 0 => decoded,
                Ok(_) | Err(Error::DecodeError(_)) => continue,
                Err(_) => break,
            };
            let channels = decoded.spec().channels.count();
            let mut samples = SampleBuffer::<i16>::new(decoded.capacity() as u64, *decoded.spec());
            samples.copy_interleaved_ref(decoded);
            // Of surround sound, the centre goes to both sides, and the rest is left out.
            pending.extend(
                samples
                    .samples()
                    .chunks_exact(channels)
                    .map(|frame| match *frame {
                        [left, right, centre, ..] => {
                            [left / 2 + centre / 2, right / 2 + centre / 2]
                        }
                        _ => [frame[0], frame[channels - 1]],
                    }),
            );
            if merged == 1 {
                frames.append(&mut pending);
            }
            let mean = |group: &[[i16; 2]]| {
                [0, 1].map(|side| group.iter().map(|it| it[side] / merged as i16).sum())
            };
            frames.extend(pending.chunks_exact(merged).map(mean));
            pending.drain(..pending.len() / merged * merged);
            if frames.len() > (most_seconds * rate) as usize {
                return Some(Err(too_long));
            }
        }
        (!frames.is_empty()).then_some(Ok(Self { frames, rate }))
    }

    pub(super) fn seconds(&self) -> f32 {
        self.frames.len() as f32 / self.rate as f32
    }

    /// In one channel at [`RATE`], as loud as `usual`, and without the silence that would make it late.
    pub(super) fn into_clip(self, usual: &[f32]) -> Vec<f32> {
        const FADE_SAMPLES: f32 = 96.0;
        let mut resampler = Resampler::new(self.rate, RATE);
        let length = (self.seconds() * RATE as f32) as usize + 4;
        let mut source = self.frames.into_iter().map(as_levels);
        let mut next = || resampler.next_frame(|| source.next().unwrap_or_default());
        let mut clip = Vec::from_iter((0..length).map(|_| next().iter().sum::<f32>() / 2.0));
        let peak = measure(clip.iter().copied(), RATE, CLIP_WINDOW).0;
        clip.drain(
            ..clip
                .iter()
                .position(|it| it.abs() > peak / 100.0)
                .unwrap_or(0),
        );
        let [own, usual] = [&clip, usual].map(|it| measure(it.iter().copied(), RATE, CLIP_WINDOW));
        let gain = gain_for(own, usual.1);
        for (level, left) in clip.iter_mut().rev().zip(0..) {
            *level *= gain * (left as f32 / FADE_SAMPLES).min(1.0);
        }
        clip
    }

    pub(super) fn into_music(self, loops: bool) -> impl Music {
        let gain_of = |side: usize| {
            let samples = self.frames.iter().map(|&frame| as_levels(frame)[side]);
            gain_for(measure(samples, self.rate, MUSIC_WINDOW), MUSIC_LOUDNESS)
        };
        Turntable {
            gain: gain_of(0).min(gain_of(1)),
            resampler: Resampler::new(self.rate, RATE),
            frames: self.frames,
            next: 0,
            loops,
        }
    }
}

struct Turntable {
    frames: Vec<[i16; 2]>,
    next: usize,
    loops: bool,
    gain: f32,
    resampler: Resampler,
}

impl Music for Turntable {
    fn next_block(&mut self, _: u8) -> Option<[[f32; 2]; BLOCK]> {
        if !self.loops && self.next >= self.frames.len() {
            return None;
        }
        let mut source = || {
            let at = if self.loops {
                self.next % self.frames.len()
            } else {
                self.next
            };
            self.next = at + 1;
            as_levels(self.frames.get(at).copied().unwrap_or_default())
        };
        Some(std::array::from_fn(|_| {
            self.resampler
                .next_frame(&mut source)
                .map(|level| level * self.gain)
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each is 0.3 s of 440 Hz at half of full scale, after 0.1 s of silence.
    const TONES: [&str; 5] = [
        "tone.wav",
        "tone.ogg",
        "tone.mp3",
        "tone.flac",
        "tone-96k.flac",
    ];

    fn sample(name: &str) -> std::path::PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/sounds")
            .join(name)
    }

    #[test]
    fn every_format_gives_the_same_clip_which_starts_at_once_and_is_as_loud_as_the_usual_one() {
        let usual = Vec::from_iter((0..9600).map(|at| 0.1 * (at as f32 * 0.06).sin()));
        for name in TONES {
            let clip = Recording::read(&sample(name), true)
                .unwrap()
                .into_clip(&usual);
            let steady = &clip[2400..12_000];
            let cycles = steady
                .windows(2)
                .filter(|it| it[0] < 0.0 && it[1] >= 0.0)
                .count();
            let peak = steady.iter().fold(0.0, |peak, it| it.max(peak));
            assert!(
                cycles.abs_diff(88) <= 1 && (0.09..0.11).contains(&peak),
                "{name}: {cycles}, {peak}"
            );
            assert!(clip[..720].iter().any(|&it| it > 0.05), "{name}");
        }
    }

    #[test]
    fn deafening_music_is_turned_down_and_plays_once_or_for_ever() {
        let square = |loops| {
            let frames = (0..4000).map(|at| [if at % 20 < 10 { i16::MAX } else { i16::MIN }; 2]);
            let mut music = Recording {
                frames: frames.collect(),
                rate: 8000,
            }
            .into_music(loops);
            Vec::from_iter(
                std::iter::from_fn(|| music.next_block(0))
                    .take(1500)
                    .flatten(),
            )
        };
        assert!(square(false).len().abs_diff(24_000) <= BLOCK);
        let second_time = &square(true)[24_000..];
        let peak = second_time.iter().fold(0.0, |peak, it| it[0].max(peak));
        assert!((0.07..0.13).contains(&peak), "{peak}");
    }

    #[test]
    fn what_cannot_be_played_says_why() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.wav");
        let fault = || Recording::read(&path, true).err();
        assert_eq!(fault(), Some(SoundFault::Unreadable));
        std::fs::write(&path, "<html>").unwrap();
        assert_eq!(fault(), Some(SoundFault::NotSound));
        File::create(&path).unwrap().set_len(129 << 20).unwrap();
        assert_eq!(fault(), Some(SoundFault::TooLarge));
        for (name, wanted) in [
            ("silence.flac", SoundFault::Silent),
            ("long.flac", SoundFault::TooLongForAClip),
        ] {
            assert_eq!(Recording::read(&sample(name), true).err(), Some(wanted));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_damaged_file_is_refused_or_stays_within_bounds(tone in 0..4usize, at in 0..200usize, byte: u8, kept in 200..4000usize) {
            let mut bytes = std::fs::read(sample(TONES[tone])).unwrap();
            bytes[at] = byte;
            bytes.truncate(kept);
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            if let Ok(recording) = Recording::read(file.path(), true) {
                prop_assert!(recording.into_clip(&[0.5; 4800]).iter().all(|it| it.abs() <= 1.0));
            }
        }
    }
}
