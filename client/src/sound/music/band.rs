//! Plays a score round and round, with the layers that are asked for.

use super::Layer;
use super::instrument::Voice;
use super::score::{STEPS_A_BAR, STEPS_A_BEAT, Score};
use super::space::Space;
use crate::platform::{BLOCK, Music};

/// Beyond this a note is left out.
const MOST_VOICES: usize = 96;
const STEPS_TO_ENTER: f64 = 0.5;
const STEPS_TO_LEAVE: f64 = 12.0;

pub(crate) struct Band {
    score: Score,
    rate: f32,
    /// In steps since it began.
    time: f64,
    /// The first step whose notes have not started.
    next: u32,
    /// The layers that are playing or entering, a bit for each.
    layers: u8,
    gains: [f32; Layer::ALL.len()],
    /// From 1 at a kick down to 0, and the same with its edge smoothed.
    kick: (f32, f32),
    voices: Vec<Voice>,
    space: Space,
}

impl Band {
    pub(crate) fn new(score: Score, rate: u32) -> Self {
        let rate = rate as f32;
        Self {
            space: Space::new(rate, 3.0 * score.seconds_a_step() as f32),
            score,
            rate,
            time: 0.0,
            next: 0,
            layers: 0,
            gains: [0.0; _],
            kick: (0.0, 0.0),
            voices: Vec::with_capacity(MOST_VOICES),
        }
    }

    /// A layer enters on a beat, and leaves on a bar.
    fn start_step(&mut self, wanted: u8) {
        if self.next.is_multiple_of(STEPS_A_BAR) {
            self.layers = wanted;
        } else if self.next.is_multiple_of(STEPS_A_BEAT) {
            self.layers |= wanted;
        }
        for &note in &self.score.steps[self.next as usize % self.score.steps.len()] {
            let instrument = &self.score.instruments[note.instrument];
            if instrument.is_a_kick() {
                self.kick.0 = note.force * self.gains[instrument.layer];
            }
            // A little short, so that a note is let go before the next is struck.
            let seconds = (note.length as f32 - 0.15) * self.score.seconds_a_step() as f32;
            if self.voices.len() < MOST_VOICES {
                self.voices.push(Voice::new(note, seconds));
            }
        }
        self.next += 1;
    }
}

impl Music for Band {
    fn next_block(&mut self, layers: u8) -> Option<[[f32; 2]; BLOCK]> {
        let seconds = BLOCK as f32 / self.rate;
        let steps = f64::from(seconds) / self.score.seconds_a_step();
        while f64::from(self.next) + f64::from(self.next % 2) * f64::from(self.score.swing)
            <= self.time
        {
            self.start_step(layers);
        }
        self.time += steps;
        for (layer, gain) in self.gains.iter_mut().enumerate() {
            let is_on = self.layers >> layer & 1 == 1;
            let change = steps
                / if is_on {
                    STEPS_TO_ENTER
                } else {
                    -STEPS_TO_LEAVE
                };
            *gain = (*gain + change as f32).clamp(0.0, 1.0);
        }
        self.kick.0 = (self.kick.0 - steps as f32 / 3.0).max(0.0);
        self.kick.1 += (self.kick.0 + 1e-9 - self.kick.1) * (seconds / 0.008).min(1.0);

        let mut block = [[0.0; 2]; BLOCK];
        let mut sends = [[0.0; 2]; BLOCK];
        for (index, it) in self.score.instruments.iter().enumerate() {
            let gain = self.gains[it.layer] * (1.0 - it.duck * self.kick.1);
            let mut own = None;
            self.voices.retain_mut(|voice| {
                voice.note.instrument != index
                    || voice.play(it, self.rate, gain, own.get_or_insert([[0.0; 2]; BLOCK]))
            });
            let Some(own) = own else { continue };
            for at in 0..BLOCK {
                let [left, right] = own[at];
                block[at][0] += left;
                block[at][1] += right;
                sends[at][0] += it.echo * (left + right);
                sends[at][1] += it.room * (left + right);
            }
        }
        for (frame, [echo, room]) in block.iter_mut().zip(sends) {
            let [left, right] = self.space.answer(echo, room);
            *frame = [frame[0] + left, frame[1] + right];
        }
        Some(block)
    }
}
