//! Sound. Every cue is computed from a few notes, and the music from scores, so the game carries no recording.

mod cues;
mod jukebox;
pub(crate) mod music;
pub(crate) mod own;
mod settings;
mod synth;

pub(crate) use cues::Cue;
pub(crate) use jukebox::{Jukebox, Mood};
pub(crate) use settings::SoundSettings;

use crate::platform::SoundBank;

/// Every cue, by its number.
pub(crate) const BANK: SoundBank = SoundBank {
    count: Cue::ALL.len(),
    render: |clip| Cue::ALL[clip].0.samples(),
    band: music::band,
};

/// A cue that something on the screen asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SoundRequest {
    pub(crate) cue: Cue,
    pub(crate) is_an_opponents: bool,
    pub(crate) pan: f32,
    pub(crate) semitones: i8,
    /// Up to 1.
    pub(crate) force: f32,
}

impl From<Cue> for SoundRequest {
    fn from(cue: Cue) -> Self {
        Self {
            cue,
            is_an_opponents: false,
            pan: 0.0,
            semitones: 0,
            force: 1.0,
        }
    }
}
