//! Sounds, as a platform is given them to play.

use std::path::PathBuf;

use super::IS_BROWSER;

/// Samples a second.
pub(crate) const RATE: u32 = 48_000;
/// Music is made so many frames at a time.
pub(crate) const BLOCK: usize = 32;

/// Of one of the player's files. A page holds them all in memory.
pub(crate) const LARGEST_RECORDING_MB: usize = if IS_BROWSER { 32 } else { 128 };
pub(crate) const LONGEST_MUSIC_SECONDS: u32 = 600;
pub(crate) const LONGEST_CLIP_SECONDS: u32 = 5;

pub(crate) trait Music: Send {
    /// Left and right, or nothing once it is over. `layers` has a bit for each that is wanted.
    fn next_block(&mut self, layers: u8) -> Option<[[f32; 2]; BLOCK]>;
}

/// Makes what plays a score, at so many samples a second.
type MakeBand = fn(&[u8], u32) -> Option<Box<dyn Music>>;

/// The clips that can be played. A platform renders each when it suits.
#[derive(Clone, Copy)]
pub(crate) struct SoundBank {
    pub(crate) count: usize,
    pub(crate) render: fn(usize) -> Vec<f32>,
    pub(crate) band: MakeBand,
}

/// One clip, as it is to be played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sound {
    /// Its number in the bank.
    pub(crate) clip: usize,
    pub(crate) gain: f32,
    /// From -1 on the left to 1 on the right.
    pub(crate) pan: f32,
    /// 2 is an octave up.
    pub(crate) pitch: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tune {
    Score(&'static [u8]),
    Recording { path: PathBuf, loops: bool },
}

/// What the speakers are told. None of it is worked out on the caller's thread.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    Play(Sound),
    /// What was playing fades out.
    Tune(Option<Tune>),
    /// Of the music.
    Mix {
        gain: f32,
        layers: u8,
    },
    /// Files to play instead of the bank's clips with these numbers. Each is made as loud as its clip.
    Pack(Vec<(usize, PathBuf)>),
}

/// What the speakers tell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SoundNews {
    /// A recording that does not loop has reached its end.
    Ended,
    Refused(PathBuf, SoundFault),
}

/// Why one of the player's files cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SoundFault {
    Unreadable,
    NotSound,
    Silent,
    TooLarge,
    TooLongForMusic,
    TooLongForAClip,
}
