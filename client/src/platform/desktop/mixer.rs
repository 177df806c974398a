//! Adding up the clips and the music that are playing. In a browser `web/speakers.js` does this.

use std::f32::consts::FRAC_PI_4;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};

use crate::platform::{BLOCK, Music, RATE, Sound, SoundNews};

/// Beyond this the oldest is dropped.
const MOST_VOICES: usize = 48;
const FADE_IN_FRAMES: f32 = 0.02 * RATE as f32;
const FADE_OUT_FRAMES: f32 = 0.5 * RATE as f32;
/// How quickly the music's volume follows an order.
const GLIDE_FRAMES: f32 = 0.1 * RATE as f32;
/// Up to here a level is left as it is.
const KNEE: f32 = 0.6;
const CEILING: f32 = 0.8;

/// An order for which the slow work has been done.
pub(super) enum Signal {
    Play(Sound),
    Music(Option<Box<dyn Music>>),
    Mix { gain: f32, layers: u8 },
    Clips(Vec<Vec<f32>>),
}

struct Playing {
    clip: usize,
    /// In samples.
    position: f32,
    step: f32,
    gains: [f32; 2],
}

struct Deck {
    music: Box<dyn Music>,
    fade: f32,
    is_leaving: bool,
}

pub(super) struct Mixer {
    clips: Vec<Vec<f32>>,
    playing: Vec<Playing>,
    decks: Vec<Deck>,
    /// The music's next frames, of which `used` have gone out.
    block: [[f32; 2]; BLOCK],
    used: usize,
    gain: f32,
    wanted_gain: f32,
    layers: u8,
    news: Sender<SoundNews>,
}

impl Mixer {
    pub(super) fn new(news: Sender<SoundNews>) -> Self {
        Self {
            clips: Vec::new(),
            playing: Vec::with_capacity(MOST_VOICES),
            decks: Vec::new(),
            block: [[0.0; 2]; BLOCK],
            used: BLOCK,
            gain: 0.0,
            wanted_gain: 0.0,
            layers: 0,
            news,
        }
    }

    pub(super) fn obey(&mut self, signal: Signal) {
        match signal {
            Signal::Play(sound) => self.start(sound),
            Signal::Music(music) => {
                // With no device nothing fades, so what was never heard must not pile up.
                self.decks.retain(|deck| deck.fade > 0.0);
                self.decks
                    .iter_mut()
                    .for_each(|deck| deck.is_leaving = true);
                self.decks.extend(music.map(|music| Deck {
                    music,
                    fade: 0.0,
                    is_leaving: false,
                }));
            }
            Signal::Mix { gain, layers } => (self.wanted_gain, self.layers) = (gain, layers),
            Signal::Clips(clips) => {
                self.forget_clips();
                self.clips = clips;
            }
        }
    }

    /// Returns whether more can come.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub(super) fn obey_all(&mut self, signals: &Receiver<Signal>) -> bool {
        loop {
            match signals.try_recv() {
                Ok(signal) => self.obey(signal),
                Err(error) => return error == TryRecvError::Empty,
            }
        }
    }

    fn start(&mut self, sound: Sound) {
        let Sound {
            clip,
            gain,
            pan,
            pitch,
        } = sound;
        if self.playing.len() == MOST_VOICES {
            self.playing.remove(0);
        }
        let (right, left) = ((pan + 1.0) * FRAC_PI_4).sin_cos();
        self.playing.push(Playing {
            clip,
            position: 0.0,
            step: pitch,
            gains: [gain * left, gain * right],
        });
    }

    /// What a lost device had not finished is not for the next one.
    pub(super) fn forget_clips(&mut self) {
        self.playing.clear();
    }

    #[cfg(any(test, target_os = "linux"))]
    pub(super) fn is_silent(&self) -> bool {
        self.playing.is_empty() && self.decks.is_empty()
    }

    fn next_block(&mut self) {
        (self.block, self.used) = ([[0.0; 2]; BLOCK], 0);
        self.decks.retain_mut(|deck| {
            let Some(block) = deck.music.next_block(self.layers) else {
                _ = (!deck.is_leaving).then(|| self.news.send(SoundNews::Ended));
                return false;
            };
            let frames = if deck.is_leaving {
                -FADE_OUT_FRAMES
            } else {
                FADE_IN_FRAMES
            };
            for (sum, [left, right]) in self.block.iter_mut().zip(block) {
                deck.fade = (deck.fade + 1.0 / frames).clamp(0.0, 1.0);
                *sum = [sum[0] + left * deck.fade, sum[1] + right * deck.fade];
            }
            deck.fade > 0.0
        });
    }

    /// Left and right, at [`RATE`], each within the ceiling however much is playing.
    pub(super) fn next_frame(&mut self) -> [f32; 2] {
        if self.used == BLOCK {
            self.next_block();
        }
        self.gain += (self.wanted_gain + 1e-9 - self.gain) / GLIDE_FRAMES;
        let [mut left, mut right] = self.block[self.used];
        (left, right) = (left * self.gain, right * self.gain);
        self.used += 1;
        self.playing.retain_mut(|voice| {
            let clip = self.clips.get(voice.clip);
            let Some(&[before, after, ..]) = clip.and_then(|it| it.get(voice.position as usize..))
            else {
                return false;
            };
            let level = before + (after - before) * voice.position.fract();
            left += level * voice.gains[0];
            right += level * voice.gains[1];
            voice.position += voice.step;
            true
        });
        [limited(left), limited(right)]
    }
}

/// Unlike a compressor, this delays nothing.
fn limited(level: f32) -> f32 {
    const ROOM: f32 = CEILING - KNEE;
    match level.abs() - KNEE {
        ..=0.0 => level,
        over => (KNEE + ROOM * (over / ROOM).tanh()).copysign(level),
    }
}

/// From one rate to another, along a curve through four frames.
pub(super) struct Resampler {
    step: f64,
    /// Between the middle two.
    position: f64,
    frames: [[f32; 2]; 4],
}

impl Resampler {
    pub(super) fn new(from: u32, to: u32) -> Self {
        Self {
            step: f64::from(from) / f64::from(to),
            position: 0.0,
            frames: [[0.0; 2]; 4],
        }
    }

    pub(super) fn next_frame(&mut self, mut source: impl FnMut() -> [f32; 2]) -> [f32; 2] {
        self.position += self.step;
        while self.position >= 1.0 {
            self.position -= 1.0;
            let [_, b, c, d] = self.frames;
            self.frames = [b, c, d, source()];
        }
        let (t, [a, b, c, d]) = (self.position as f32, self.frames);
        let curve = |a: f32, b: f32, c: f32, d: f32| {
            let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
            b + 0.5 * t * (c - a + t * bend)
        };
        [curve(a[0], b[0], c[0], d[0]), curve(a[1], b[1], c[1], d[1])]
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    fn heard(sounds: &[Sound]) -> Vec<[f32; 2]> {
        let mut mixer = Mixer::new(channel().0);
        mixer.obey(Signal::Clips(vec![vec![0.5; 1000]]));
        sounds.iter().for_each(|&sound| mixer.start(sound));
        std::iter::from_fn(|| (!mixer.is_silent()).then(|| mixer.next_frame())).collect()
    }

    #[test]
    fn a_sound_starts_at_once_on_its_side_at_its_pitch_and_many_do_not_clip() {
        let sound = Sound {
            clip: 0,
            gain: 1.0,
            pan: -1.0,
            pitch: 1.0,
        };
        let frames = heard(&[sound]);
        assert!(frames[0][0] == 0.5 && frames.iter().all(|frame| frame[1] == 0.0));
        let higher = heard(&[Sound {
            pitch: 2.0,
            ..sound
        }]);
        assert!(higher.len().abs_diff(frames.len() / 2) <= 1);
        assert!(heard(&[sound; 99]).iter().all(|frame| frame[0] <= CEILING));
    }

    /// One level, for so many blocks.
    struct Level(f32, u32);

    impl Music for Level {
        fn next_block(&mut self, _: u8) -> Option<[[f32; 2]; BLOCK]> {
            self.1 = self.1.checked_sub(1)?;
            Some([[self.0; 2]; BLOCK])
        }
    }

    #[test]
    fn music_changes_and_stops_with_no_step_and_tells_of_its_own_end() {
        let (outbox, news) = channel();
        let mut mixer = Mixer::new(outbox);
        let music = |level, blocks| Signal::Music(Some(Box::new(Level(level, blocks))));
        let mix = |gain| Signal::Mix { gain, layers: 0 };
        mixer.obey(mix(1.0));
        let mut last = 0.0;
        for (signal, settles_at) in [
            (music(0.5, 9999), 0.5),
            (music(-0.5, 9999), -0.5),
            (mix(0.2), -0.1),
            (Signal::Music(None), 0.0),
        ] {
            mixer.obey(signal);
            for _ in 0..RATE * 6 / 10 {
                let before = std::mem::replace(&mut last, mixer.next_frame()[0]);
                assert!((last - before).abs() < 0.001);
            }
            assert!((last - settles_at).abs() < 0.01, "{last}");
        }
        assert!(mixer.is_silent() && news.try_recv().is_err());
        mixer.obey(music(0.5, 1));
        (0..3 * BLOCK).for_each(|_| _ = mixer.next_frame());
        assert_eq!(news.try_recv(), Ok(SoundNews::Ended));
    }

    #[test]
    fn a_tone_is_the_same_tone_at_another_rate() {
        let tone = |seconds: f32| (seconds * 6000.0).sin();
        let mut source = (0..).map(|frame| [tone(frame as f32 / 44_100.0); 2]);
        let mut resampler = Resampler::new(44_100, RATE);
        for frame in 1..1000 {
            let [level, _] = resampler.next_frame(|| source.next().unwrap());
            let wanted = tone(frame as f32 / RATE as f32 - 3.0 / 44_100.0);
            assert!(frame < 6 || (level - wanted).abs() < 0.001, "{frame}");
        }
    }
}
