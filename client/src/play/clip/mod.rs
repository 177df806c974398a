//! Making a clip: a stretch of a round as a GIF that a chat program takes. It needs no window.

mod animation;
mod colors;
mod film;
mod stretch;
#[cfg(test)]
mod tests;

use counterstack_shared::formats::replay::Playback;
use counterstack_shared::{TICKS_PER_SECOND, Tick};

use crate::messages::{self, Language};
use crate::paint::Look;
use animation::Animation;
use colors::Census;
use film::Film;
pub(crate) use stretch::Stretch;

/// The bytes that chat programs commonly take.
pub(crate) const CHAT_LIMIT: usize = 8_000_000;
/// How long the last picture stays before the clip starts again.
const HOLD: Tick = TICKS_PER_SECOND;
/// At the end of a round, the time that the knock-out gets to fade.
const AFTERMATH: Tick = TICKS_PER_SECOND;
/// The most frames that the colours are chosen from, and the share of the work that this is.
const SAMPLES: Tick = 24;
const SAMPLING: f32 = 0.1;

#[derive(Clone, Copy)]
struct Quality {
    /// The longest duel, in seconds, that usually fits [`CHAT_LIMIT`].
    seconds: Tick,
    ticks_per_frame: Tick,
    /// The picture's size.
    quarters: u16,
    /// With reduced motion. A board that shakes has to be stored again whole.
    is_calm: bool,
}

/// Best first.
const QUALITIES: [Quality; 5] = {
    const fn quality(seconds: Tick, per_second: Tick, quarters: u16, is_calm: bool) -> Quality {
        Quality {
            seconds,
            ticks_per_frame: TICKS_PER_SECOND / per_second,
            quarters,
            is_calm,
        }
    }
    [
        quality(40, 30, 4, false),
        quality(60, 20, 4, false),
        quality(120, 20, 4, true),
        quality(240, 15, 3, true),
        quality(Tick::MAX, 10, 3, true),
    ]
};

/// What a clip is to show.
pub(crate) struct Subject {
    pub(crate) playback: Playback,
    pub(crate) stretch: Stretch,
    /// The seat that comes first and, in a crowd, is the largest.
    pub(crate) followed: Option<usize>,
    pub(crate) look: Look,
}

impl Subject {
    fn size(&self, quality: Quality) -> [u16; 2] {
        let full = match self.playback.game().seats().len() {
            1 => [480, 540],
            2 => [768, 432],
            _ => [960, 540],
        };
        full.map(|side| side / 4 * quality.quarters)
    }

    fn film(&self, quality: Quality) -> Film {
        let look = Look {
            reduced_motion: self.look.reduced_motion || quality.is_calm,
            // A clip has no room to spare.
            board_size: 100,
            ..self.look.clone()
        };
        Film::new(
            self.playback.clone(),
            self.followed,
            look,
            self.size(quality),
        )
    }

    fn last_tick(&self) -> Tick {
        let ends_the_round = self.stretch.to == self.playback.replay().ticks();
        self.stretch.to + if ends_the_round { AFTERMATH } else { 0 }
    }
}

#[derive(Default)]
pub(crate) struct Clip {
    pub(crate) gif: Vec<u8>,
    pub(crate) size: [u16; 2],
    pub(crate) frames_per_second: Tick,
}

pub(crate) enum Progress {
    /// From 0 to 1. It never goes back.
    Working(f32),
    Done(Clip),
}

enum Stage {
    Sampling(Census),
    Writing(Animation),
}

/// Each item is one frame's work, and the last is the clip. One that outgrows its limit is begun
/// again at the next quality, while there is one.
pub(crate) struct Making {
    subject: Subject,
    /// That of the thread that asked.
    language: &'static Language,
    limit: usize,
    quality: usize,
    film: Film,
    stage: Option<Stage>,
    /// How many frames this stage has drawn.
    drawn: Tick,
    /// The progress that had been shown when this attempt began.
    begun_at: f32,
}

impl Making {
    pub(crate) fn new(subject: Subject) -> Self {
        let seconds = subject.stretch.ticks() / TICKS_PER_SECOND;
        let quality = QUALITIES
            .iter()
            .take_while(|it| it.seconds < seconds)
            .count();
        Self {
            language: messages::spoken(),
            limit: CHAT_LIMIT,
            quality,
            film: subject.film(QUALITIES[quality]),
            stage: Some(Stage::Sampling(Census::new())),
            drawn: 0,
            begun_at: 0.0,
            subject,
        }
    }

    fn begin(&mut self, stage: Stage) {
        self.film = self.subject.film(QUALITIES[self.quality]);
        self.stage = Some(stage);
        self.drawn = 0;
    }

    /// Returns whether it was too large, and there was a lower quality to try.
    fn begins_again(&mut self, bytes: usize, progress: f32) -> bool {
        let again = bytes > self.limit && self.quality + 1 < QUALITIES.len();
        if again {
            self.quality += 1;
            self.begun_at = progress;
            self.begin(Stage::Sampling(Census::new()));
        }
        again
    }

    /// `share` is how much of this attempt is done.
    fn progress(&self, share: f32) -> f32 {
        self.begun_at + (1.0 - self.begun_at) * share
    }
}

impl Iterator for Making {
    type Item = Progress;

    fn next(&mut self) -> Option<Progress> {
        messages::speak_in(self.language);
        let quality = QUALITIES[self.quality];
        let size = self.subject.size(quality);
        let from = self.subject.stretch.from;
        let length = self.subject.last_tick() - from;
        let stage = self.stage.take()?;
        // Samples are counted back from the end, so that one of them has the knock-out's flash.
        let between_samples = length.div_ceil(SAMPLES).max(6);
        let first_sample = self.subject.stretch.ticks() % between_samples;
        let elapsed = match stage {
            Stage::Sampling(_) => first_sample + self.drawn * between_samples,
            Stage::Writing(_) => self.drawn * quality.ticks_per_frame,
        };
        let elapsed = elapsed.min(length);
        let share = elapsed as f32 / length as f32;
        self.drawn += 1;
        let picture = self.film.frame(from + elapsed);
        match stage {
            Stage::Sampling(mut census) => {
                census.count(&picture.pixels);
                match elapsed == length {
                    true => self.begin(Stage::Writing(Animation::new(size, census.colors()))),
                    false => self.stage = Some(Stage::Sampling(census)),
                }
                Some(Progress::Working(self.progress(SAMPLING * share)))
            }
            Stage::Writing(mut animation) => {
                animation.show(picture, elapsed);
                let progress = self.progress(SAMPLING + (0.99 - SAMPLING) * share);
                if elapsed == length {
                    let gif = animation.finish(length + HOLD);
                    if !self.begins_again(gif.len(), progress) {
                        return Some(Progress::Done(Clip {
                            gif,
                            size,
                            frames_per_second: TICKS_PER_SECOND / quality.ticks_per_frame,
                        }));
                    }
                } else {
                    // A round gets busier as it goes on, so its first part seldom overstates it.
                    let expected = animation.bytes_so_far() as f32 / share.max(0.3);
                    if !self.begins_again(expected as usize, progress) {
                        self.stage = Some(Stage::Writing(animation));
                    }
                }
                Some(Progress::Working(progress))
            }
        }
    }
}

/// A file's size, as in `1.4`.
pub(crate) fn megabytes(bytes: usize) -> String {
    let tenths = ((bytes + 50_000) / 100_000).max(1);
    format!("{}.{}", tenths / 10, tenths % 10)
}
