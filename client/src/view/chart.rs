//! A match at a glance: each player's stack and attacks over time, and the review's marks.

use counterstack_bot::review::{Judgement, Kind, Mark, Review};
use counterstack_shared::Tick;
use counterstack_shared::formats::replay::Playback;
use counterstack_shared::rules::VISIBLE_HEIGHT;
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use crate::paint::{Canvas, Style, theme};

const COLUMNS: usize = 160;
/// An attack of this many lines fills its lane.
const FULL_ATTACK: f32 = 10.0;

pub(crate) struct Chart {
    ticks: Tick,
    /// For each seat and column, the highest that the stack was and the lines of attack.
    lanes: Vec<[(u8, u32); COLUMNS]>,
}

/// How a mark is written, as in chess, and its colour.
pub(crate) fn symbol(mark: Mark) -> (&'static str, Color) {
    match mark {
        Mark::Inaccuracy => ("?!", theme::muted()),
        Mark::Mistake => ("?", theme::AMBER),
        Mark::Blunder => ("??", theme::CORAL),
    }
}

/// The same for any move that stands out.
pub(crate) fn sign(judgement: &Judgement) -> Option<(&'static str, Color)> {
    let great = (judgement.kind == Kind::Great).then_some(("!", theme::AZURE));
    judgement.mark.map(symbol).or(great)
}

impl Chart {
    pub(crate) fn of(playback: &Playback) -> Self {
        let ticks = playback.replay().ticks().max(1);
        let start = playback
            .replay()
            .setup()
            .drill()
            .map_or(0, |drill| drill.board.len() as u8);
        let lane = |seat| {
            let mut steps = playback.steps(seat).iter().peekable();
            let mut height = start;
            std::array::from_fn(|column| {
                let (mut highest, mut attack) = (height, 0);
                while let Some(step) =
                    steps.next_if(|step| step.tick as usize * COLUMNS / ticks as usize <= column)
                {
                    height = step.height;
                    highest = highest.max(step.height);
                    attack += step.lock.attack.lines();
                }
                (highest, attack)
            })
        };
        Self {
            ticks,
            lanes: (0..playback.game().seats().len()).map(lane).collect(),
        }
    }

    /// One player's lane grows upwards. In a duel the other's hangs beneath it.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        rect: Rect,
        seat: usize,
        color_of: impl Fn(usize) -> Color,
        review: Option<&Review>,
    ) {
        let lanes = if self.lanes.len() == 2 {
            vec![(seat, true), (1 - seat, false)]
        } else {
            vec![(seat, true)]
        };
        let room = rect.h / lanes.len() as f32;
        let width = rect.w / COLUMNS as f32;
        let floor = rect.y + room;
        canvas.fill(
            Rect {
                y: floor,
                h: 1.0,
                ..rect
            },
            theme::line(),
        );
        for (seat, upwards) in lanes {
            let color = color_of(seat);
            for (column, &(height, attack)) in self.lanes[seat].iter().enumerate() {
                let bar = |share: f32| {
                    let h = room * share.min(1.0);
                    Rect::new(
                        rect.x + column as f32 * width,
                        if upwards { floor - h } else { floor + 1.0 },
                        width,
                        h,
                    )
                };
                canvas.fill(
                    bar(f32::from(height) / VISIBLE_HEIGHT as f32),
                    color.with_alpha(0.2),
                );
                canvas.fill(
                    Rect {
                        w: width.min(3.0),
                        ..bar(attack as f32 / FULL_ATTACK)
                    },
                    color,
                );
            }
            let marks = review.into_iter().flat_map(|review| review.of(seat));
            let mut written_at = f32::MIN;
            for (judgement, mark) in
                marks.filter_map(|judgement| Some((judgement, judgement.mark?)))
            {
                let x = rect.x + rect.w * judgement.tick as f32 / self.ticks as f32;
                let at = vec2(
                    x,
                    if upwards {
                        rect.y + 5.0
                    } else {
                        rect.bottom() - 5.0
                    },
                );
                let (text, color) = symbol(mark);
                // A blunder is written out unless that would overlap the last; the rest go by size.
                if mark == Mark::Blunder && x > written_at + 24.0 {
                    written_at = x;
                    canvas.text(
                        Rect::new(x - 12.0, at.y - 8.0, 24.0, 16.0),
                        text,
                        Style::display(14.0).color(color).centre(),
                    );
                } else if x > written_at + 10.0 {
                    canvas.dot(at, if mark == Mark::Inaccuracy { 1.2 } else { 2.6 }, color);
                }
            }
        }
    }
}
