//! Notes into samples.

use std::f32::consts::TAU;

use crate::platform::RATE;

#[derive(Clone, Copy)]
pub(super) enum Voice {
    Sine,
    /// Struck glass: its overtones die first.
    Bell,
    /// A struck bar, with a knock at its start.
    Wood,
    /// Every overtone, dulling as it dies.
    Brass,
    /// Odd overtones, for warnings.
    Reed,
    /// Noise, with what is above the note's pitch filtered out.
    Breath,
}

/// It starts at once and dies away.
#[derive(Clone, Copy)]
pub(super) struct Note {
    pub(super) voice: Voice,
    pub(super) start_ms: u16,
    pub(super) length_ms: u16,
    /// The pitch at its start and its end, in hertz.
    pub(super) glide: (f32, f32),
    pub(super) gain: f32,
}

/// Long enough not to click, and too short to hear as a delay.
const ATTACK_SAMPLES: f32 = 48.0;

fn samples_in(ms: u16) -> usize {
    usize::from(ms) * RATE as usize / 1000
}

pub(super) fn render(notes: &[Note]) -> Vec<f32> {
    let end = notes
        .iter()
        .map(|note| note.start_ms + note.length_ms)
        .max()
        .unwrap_or(0);
    let mut samples = vec![0.0; samples_in(end)];
    for &Note {
        voice,
        start_ms,
        length_ms,
        glide: (mut hertz, last),
        gain,
    } in notes
    {
        let length = samples_in(length_ms);
        let bend = (last / hertz).powf(1.0 / length as f32);
        let mut angle = 0.0;
        let mut chance = 0x9e37_79b9u32;
        let mut filtered = 0.0;
        for (index, sample) in samples[samples_in(start_ms)..][..length]
            .iter_mut()
            .enumerate()
        {
            let left = 1.0 - index as f32 / length as f32;
            let step = TAU * hertz / RATE as f32;
            hertz *= bend;
            angle = (angle + step) % TAU;
            let wave = match voice {
                Voice::Sine => angle.sin(),
                Voice::Bell => (angle + 1.3 * left.powi(4) * (3.0 * angle).sin()).sin(),
                Voice::Wood => angle.sin() + 0.5 * left.powi(12) * (4.0 * angle).sin(),
                Voice::Brass => (angle + (0.8 + 2.2 * left) * angle.sin()).sin(),
                Voice::Reed => angle.sin() + (3.0 * angle).sin() / 3.0 + (5.0 * angle).sin() / 6.0,
                Voice::Breath => {
                    chance = chance.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    let pull = step.min(1.0);
                    filtered += pull * (chance as i32 as f32 / i32::MAX as f32 - filtered);
                    filtered / pull.sqrt()
                }
            };
            *sample += gain * wave * left.powi(3) * (index as f32 / ATTACK_SAMPLES).min(1.0);
        }
    }
    samples
}
