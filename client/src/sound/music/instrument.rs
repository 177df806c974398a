//! The one synthesiser that every instrument is a setting of.

use std::f32::consts::{FRAC_PI_4, PI};

use super::Layer;
use super::score::Note;
use crate::platform::BLOCK;

#[derive(Clone, Copy, Default)]
enum Wave {
    #[default]
    Sine,
    Saw,
    Pulse,
}

/// Times are in seconds, and frequencies in hertz. `docs/contributing/sound.md` says what each does.
#[derive(Clone, Copy, Default)]
pub(super) struct Instrument {
    pub(super) layer: usize,
    wave: Wave,
    gain: f32,
    pan: f32,
    pub(super) pitch: f32,
    pub(super) shift: f32,
    detune: f32,
    vibrato: f32,
    drop: f32,
    width: f32,
    ratio: f32,
    index: f32,
    noise: f32,
    attack: f32,
    decay: f32,
    sustain: f32,
    release: f32,
    cutoff: f32,
    sweep: f32,
    fall: f32,
    resonance: f32,
    highpass: f32,
    pub(super) echo: f32,
    pub(super) room: f32,
    pub(super) duck: f32,
}

impl Instrument {
    pub(super) fn read<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut it = Self {
            layer: Layer::named(words.next()?)? as usize,
            wave: match words.next()? {
                "sine" => Wave::Sine,
                "saw" => Wave::Saw,
                "pulse" => Wave::Pulse,
                _ => return None,
            },
            width: 0.5,
            ratio: 1.0,
            attack: 0.002,
            decay: 0.2,
            release: 0.03,
            cutoff: 12_000.0,
            fall: 0.1,
            ..Self::default()
        };
        for word in words {
            let (name, value) = word.split_once('=')?;
            let (setting, least, most) = match name {
                "gain" => (&mut it.gain, 0.0, 4.0),
                "pan" => (&mut it.pan, -1.0, 1.0),
                "pitch" => (&mut it.pitch, 0.0, 120.0),
                "shift" => (&mut it.shift, -36.0, 36.0),
                "detune" => (&mut it.detune, 0.0, 50.0),
                "vibrato" => (&mut it.vibrato, 0.0, 100.0),
                "drop" => (&mut it.drop, -48.0, 48.0),
                "width" => (&mut it.width, 0.1, 0.9),
                "ratio" => (&mut it.ratio, 0.0, 16.0),
                "index" => (&mut it.index, 0.0, 8.0),
                "noise" => (&mut it.noise, 0.0, 1.0),
                "attack" => (&mut it.attack, 0.0005, 4.0),
                "decay" => (&mut it.decay, 0.005, 8.0),
                "sustain" => (&mut it.sustain, 0.0, 1.0),
                "release" => (&mut it.release, 0.005, 2.0),
                "cutoff" => (&mut it.cutoff, 20.0, 20_000.0),
                "sweep" => (&mut it.sweep, 0.0, 20_000.0),
                "fall" => (&mut it.fall, 0.002, 8.0),
                "resonance" => (&mut it.resonance, 0.0, 0.9),
                "highpass" => (&mut it.highpass, 0.0, 20_000.0),
                "echo" => (&mut it.echo, 0.0, 1.0),
                "room" => (&mut it.room, 0.0, 1.0),
                "duck" => (&mut it.duck, 0.0, 1.0),
                _ => return None,
            };
            *setting = value
                .parse()
                .ok()
                .filter(|it| (least..=most).contains(it))?;
        }
        Some(it)
    }

    /// Whether it is a kick drum, which those that `duck` make way for.
    pub(super) fn is_a_kick(&self) -> bool {
        self.drop > 0.0 && (1.0..36.0).contains(&self.pitch)
    }
}

/// Of `turns`, which is above -4. It is within 0.0001 of the library's, and several times cheaper.
fn sine(turns: f32) -> f32 {
    let turns = turns + 4.25;
    let x = 0.25 - (turns - turns as i32 as f32 - 0.5).abs();
    let square = x * x;
    x * (6.281_28 + square * (-41.095_26 + square * 73.585_5))
}

/// A saw whose corner is rounded over two samples, so that little folds back from above the highest frequency.
fn saw(phase: f32, step: f32) -> f32 {
    let corner = if phase < step {
        let x = 1.0 - phase / step;
        x * x
    } else if phase > 1.0 - step {
        let x = 1.0 + (phase - 1.0) / step;
        -x * x
    } else {
        0.0
    };
    2.0 * phase - 1.0 + corner
}

fn wrapped(phase: f32) -> f32 {
    phase - phase as i32 as f32
}

/// A state-variable filter, which stays stable while its frequency moves.
#[derive(Clone, Copy, Default)]
struct Filter {
    band: f32,
    low: f32,
}

/// Its warped frequency, its damping, and what follows from them.
#[derive(Clone, Copy)]
struct Tuning(f32, f32, f32);

impl Tuning {
    fn new(share_of_rate: f32, resonance: f32) -> Self {
        let warped = (PI * share_of_rate.min(0.45)).tan();
        let damping = 1.414 * (1.0 - resonance);
        Self(warped, damping, 1.0 / (1.0 + warped * (warped + damping)))
    }
}

impl Filter {
    /// What is below its frequency, and what is above.
    fn split(&mut self, level: f32, Tuning(warped, damping, scale): Tuning) -> (f32, f32) {
        let band = scale * (self.band + warped * (level - self.low));
        let low = self.low + warped * band;
        self.band = 2.0 * band - self.band;
        self.low = 2.0 * low - self.low;
        (low, level - damping * band - low)
    }
}

#[derive(Clone, Copy, Default)]
struct Oscillator {
    phase: f32,
    modulator: f32,
    lowpass: Filter,
    highpass: Filter,
}

/// A note that is sounding.
pub(super) struct Voice {
    pub(super) note: Note,
    age: f32,
    /// How long it is held.
    seconds: f32,
    /// As of the end of the last block.
    level: f32,
    chance: u32,
    /// The second is for an instrument that is detuned.
    oscillators: [Oscillator; 2],
}

impl Voice {
    pub(super) fn new(note: Note, seconds: f32) -> Self {
        let chance = (note.start * 131 + note.pitch as u32).wrapping_mul(0x9e37_79b9);
        let mut oscillators = [Oscillator::default(); 2];
        // A modulator that was out of step with its tone would shift the wave off centre.
        let phase = (chance >> 24) as f32 / 1024.0;
        (oscillators[1].phase, oscillators[1].modulator) = (phase, phase);
        Self {
            note,
            age: 0.0,
            seconds,
            level: 0.0,
            chance,
            oscillators,
        }
    }

    /// Adds a block to `out`, over which its loudness moves to `gain`. Returns whether there is more.
    pub(super) fn play(
        &mut self,
        it: &Instrument,
        rate: f32,
        gain: f32,
        out: &mut [[f32; 2]; BLOCK],
    ) -> bool {
        let sweep = (-self.age / it.fall).exp();
        self.age += BLOCK as f32 / rate;
        let held =
            it.sustain + (1.0 - it.sustain) * (-(self.age - it.attack).max(0.0) / it.decay).exp();
        let shape = held * (-(self.age - self.seconds).max(0.0) / it.release).exp();
        let goes_on = shape > 0.001;
        let rise = (self.age / it.attack).min(1.0) * f32::from(goes_on);
        let from = std::mem::replace(
            &mut self.level,
            rise * shape * gain * it.gain * self.note.force,
        );
        if from == 0.0 && self.level == 0.0 {
            return goes_on;
        }
        let slope = (self.level - from) / BLOCK as f32;
        // A player starts a note straight, and lets it waver as it is held.
        let waver = it.vibrato * (2.5 * self.age).min(1.0) * sine(5.3 * self.age);
        let bright = sweep * self.note.force;
        let lowpass = Tuning::new((it.cutoff + it.sweep * bright) / rate, it.resonance);
        let highpass = Tuning::new(it.highpass / rate, 0.0);
        let index = it.index * (0.25 + bright) / (2.0 * PI);
        let sides: &[f32] = if it.detune > 0.0 {
            &[-1.0, 1.0]
        } else {
            &[0.0]
        };
        for (side, oscillator) in sides.iter().zip(&mut self.oscillators) {
            let semitones =
                self.note.pitch - 69.0 + it.drop * sweep + (waver + side * it.detune) / 100.0;
            let step = (440.0 * (semitones / 12.0).exp2() / rate).min(0.45);
            let (right, left) =
                (((it.pan + 0.6 * side).clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4).sin_cos();
            let mut level = from;
            for frame in &mut *out {
                let phase = oscillator.phase;
                let tone = match it.wave {
                    Wave::Sine if index == 0.0 => sine(phase),
                    Wave::Sine => sine(phase + index * sine(oscillator.modulator)),
                    Wave::Saw => saw(phase, step),
                    Wave::Pulse => saw(phase, step) - saw(wrapped(phase + it.width), step),
                };
                oscillator.phase = wrapped(phase + step);
                oscillator.modulator = wrapped(oscillator.modulator + step * it.ratio);
                self.chance = self
                    .chance
                    .wrapping_mul(1_664_525)
                    .wrapping_add(1_013_904_223);
                let noise = self.chance as i32 as f32 / i32::MAX as f32;
                let mut wave = oscillator
                    .lowpass
                    .split(tone + it.noise * (noise - tone), lowpass)
                    .0;
                if it.highpass > 0.0 {
                    wave = oscillator.highpass.split(wave, highpass).1;
                }
                level += slope;
                frame[0] += wave * level * left;
                frame[1] += wave * level * right;
            }
        }
        goes_on
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheap_sine_is_a_sine() {
        for turns in (-300..300).map(|it| it as f32 / 97.0) {
            assert!(
                (sine(turns) - (2.0 * PI * turns).sin()).abs() < 1e-4,
                "{turns}"
            );
        }
    }
}
