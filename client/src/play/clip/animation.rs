//! Pictures as a GIF that loops, in which each frame holds only what has changed.

use counterstack_shared::{TICKS_PER_SECOND, Tick};
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::colors::{self, Colors};
use crate::paint::Raster;

const AS_IT_WAS: u8 = colors::MOST as u8;
/// In hundredths of a second. Browsers show anything shorter for a tenth.
const SHORTEST_DELAY: u32 = 2;
const IN_MEMORY: &str = "a well-formed frame can be written to memory";

pub(super) struct Animation {
    encoder: Encoder<Vec<u8>>,
    colors: Colors,
    /// The index of each pixel, as a viewer has it after the last frame.
    shown: Vec<u8>,
    /// The last frame, which waits to learn how long it lasts.
    waiting: Option<Frame<'static>>,
    /// The sum of the delays that are written, so that their rounding never adds up.
    hundredths: u32,
}

impl Animation {
    pub(super) fn new([width, height]: [u16; 2], colors: Colors) -> Self {
        let mut encoder =
            Encoder::new(Vec::new(), width, height, &colors.table()).expect(IN_MEMORY);
        encoder.set_repeat(Repeat::Infinite).expect(IN_MEMORY);
        Self {
            encoder,
            colors,
            shown: vec![AS_IT_WAS; usize::from(width) * usize::from(height)],
            waiting: None,
            hundredths: 0,
        }
    }

    pub(super) fn bytes_so_far(&self) -> usize {
        self.encoder.get_ref().len()
    }

    /// Shows `picture` from `elapsed` on. It must be given every frame that the raster has had.
    pub(super) fn show(&mut self, picture: &Raster, elapsed: Tick) {
        let width = picture.width;
        let mut changes = vec![AS_IT_WAS; self.shown.len()];
        let (mut left, mut right, mut top, mut bottom) = (width, 0, usize::MAX, 0);
        for run in picture.repainted() {
            let y = run.start / width;
            let mut previous = AS_IT_WAS;
            for at in run {
                let index = self.colors.index_of(picture.pixels[at]);
                if index != std::mem::replace(&mut self.shown[at], index) {
                    let x = at - y * width;
                    (left, right) = (left.min(x), right.max(x + 1));
                    (top, bottom) = (top.min(y), y + 1);
                    previous = index;
                } else if index != previous {
                    // Otherwise saying it again lengthens a run, which costs less than ending one.
                    previous = AS_IT_WAS;
                }
                changes[at] = previous;
            }
        }
        if left >= right {
            return;
        }
        let mut buffer = Vec::new();
        for y in top..bottom {
            buffer.extend_from_slice(&changes[y * width..][left..right]);
        }
        self.write_waiting(elapsed);
        self.waiting = Some(Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left) as u16,
            height: (bottom - top) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(AS_IT_WAS),
            buffer: buffer.into(),
            ..Frame::default()
        });
    }

    fn write_waiting(&mut self, until: Tick) {
        if let Some(mut frame) = self.waiting.take() {
            let due = (until * 100 + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND;
            let delay = due.saturating_sub(self.hundredths).max(SHORTEST_DELAY);
            self.hundredths += delay;
            frame.delay = u16::try_from(delay).unwrap_or(u16::MAX);
            self.encoder.write_frame(&frame).expect(IN_MEMORY);
        }
    }

    /// The file, which starts again at `elapsed`.
    pub(super) fn finish(mut self, elapsed: Tick) -> Vec<u8> {
        self.write_waiting(elapsed);
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}
