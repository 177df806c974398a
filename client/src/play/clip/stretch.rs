//! The part of a round that a clip shows.

use counterstack_shared::{TICKS_PER_SECOND, Tick};

/// It starts before it ends, lies within its round, and is no longer than [`Stretch::LONGEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub(crate) from: Tick,
    pub(crate) to: Tick,
}

impl Stretch {
    pub(crate) const LONGEST: Tick = 10 * 60 * TICKS_PER_SECOND;
    const USUAL: Tick = 10 * TICKS_PER_SECOND;

    /// What has just been watched, in a round of `ticks`. A round with none has no stretch.
    pub(crate) fn up_to(playhead: Tick, ticks: Tick) -> Option<Self> {
        let to = playhead.max(Self::USUAL).min(ticks);
        let from = to.saturating_sub(Self::USUAL);
        (from < to).then_some(Self { from, to })
    }

    pub(crate) fn ticks(self) -> Tick {
        self.to - self.from
    }

    /// The end gives way if it has to.
    pub(crate) fn start_at(&mut self, tick: Tick, ticks: Tick) {
        self.from = tick.min(ticks - 1);
        if self.to <= self.from {
            self.to = (self.from + Self::USUAL).min(ticks);
        }
        self.to = self.to.min(self.from + Self::LONGEST);
    }

    /// The start gives way if it has to.
    pub(crate) fn end_at(&mut self, tick: Tick) {
        self.to = tick.max(1);
        if self.to <= self.from {
            self.from = self.to.saturating_sub(Self::USUAL);
        }
        self.from = self.from.max(self.to.saturating_sub(Self::LONGEST));
    }
}
