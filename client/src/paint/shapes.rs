//! The game's art, computed from distances so that it is smooth at every size.

use counterstack_shared::rules::{Block, Piece};
use macroquad::math::{Vec2, vec2};

use super::atlas::Picture;

/// Sizes are in pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Solid,
    /// A rounded square whose middle row and column stretch. It is filled if `stroke` is 0.
    Rounded {
        radius: u16,
        stroke: u16,
    },
    /// With the mark of a kind of block, or plain.
    Block(Option<Block>, u16),
    Glow,
    Icon(Icon, u16),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Icon {
    Left,
    Right,
    Tick,
    Play,
    Pause,
    StepBack,
    Step,
    ToStart,
    ToEnd,
    Star,
    Down,
    Drop,
    Clockwise,
    Anticlockwise,
    Up,
    Warning,
    /// Pointing left, and turned clockwise by so many quarters.
    Arrow(u8),
}

impl Shape {
    pub(super) fn picture(self) -> Picture {
        let side = match self {
            Self::Solid => 3,
            Self::Rounded { radius, .. } => 2 * radius + 3,
            Self::Block(_, side) | Self::Icon(_, side) => side,
            Self::Glow => 128,
        };
        let (side, half) = (usize::from(side), f32::from(side) / 2.0);
        let from_centre =
            |index: usize| vec2((index % side) as f32, (index / side) as f32) + 0.5 - half;
        let pixels = (0..side * side)
            .map(|index| self.shade(from_centre(index), half))
            .collect();
        Picture {
            width: side,
            height: side,
            offset: Vec2::ZERO,
            pixels,
        }
    }

    /// Brightness and opacity at a point, in a square that reaches `half` from its centre.
    fn shade(self, at: Vec2, half: f32) -> (f32, f32) {
        match self {
            Self::Solid => (1.0, 1.0),
            Self::Rounded { radius, stroke } => {
                let edge = rounded_square(at, half, radius.into());
                (
                    1.0,
                    inside(edge)
                        - if stroke == 0 {
                            0.0
                        } else {
                            inside(edge + f32::from(stroke))
                        },
                )
            }
            Self::Block(mark, _) => {
                // A bright rim, lit from above, around a sunken face.
                let edge = rounded_square(at, half - (half * 0.05).max(0.5), half * 0.26);
                let face = inside(rounded_square(at, half * 0.62, half * 0.16));
                let down = at.y / half;
                let plain = (0.9 - 0.11 * down) * (1.0 - face) + (0.78 + 0.04 * down) * face;
                let ink = mark.map_or(0.0, |block| inside(pattern(block, at / half) * half));
                (
                    plain
                        * (1.0
                            - ink
                                * if mark == Some(Block::Garbage) {
                                    0.3 * face
                                } else {
                                    0.7
                                }),
                    inside(edge),
                )
            }
            Self::Glow => (
                1.0,
                (1.0 - at.length_squared() / (half * half)).max(0.0).powi(3),
            ),
            Self::Icon(icon, _) => (1.0, inside(icon.distance(at / half) * half)),
        }
    }
}

impl Icon {
    /// The distance from its outline, in a square from -1 to 1.
    fn distance(self, at: Vec2) -> f32 {
        let stroke = |from: Vec2, to: Vec2| {
            let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            at.distance(from.lerp(to, along)) - 0.17
        };
        let triangle =
            |left: f32, tip: f32| (left - at.x).max((at.x - tip) * 0.5 + at.y.abs() * 0.866);
        match self {
            Self::Right => stroke(vec2(-0.3, -0.65), vec2(0.35, 0.0))
                .min(stroke(vec2(-0.3, 0.65), vec2(0.35, 0.0))),
            Self::Tick => stroke(vec2(-0.7, 0.05), vec2(-0.2, 0.55))
                .min(stroke(vec2(-0.2, 0.55), vec2(0.7, -0.5))),
            Self::Play => triangle(-0.6, 0.85),
            Self::Pause => ((at.x.abs() - 0.42).abs() - 0.22).max(at.y.abs() - 0.75),
            Self::ToEnd => triangle(-0.95, 0.1).min(triangle(-0.05, 1.0)),
            Self::StepBack => Self::Step.distance(-at),
            Self::Star => {
                // Folded into one side of one of its five points.
                let fifth = std::f32::consts::TAU / 5.0;
                let turn = (at.x.atan2(-at.y) + fifth / 2.0).rem_euclid(fifth) - fifth / 2.0;
                (Vec2::from_angle(turn.abs()) * at.length() - Vec2::X).dot(vec2(0.39, 0.92))
            }
            Self::Step => triangle(-0.75, 0.5).min(stroke(vec2(0.6, -0.55), vec2(0.6, 0.55))),
            Self::Down => Self::Right.distance(vec2(at.y, at.x)),
            Self::Up => Self::Down.distance(-at),
            Self::Arrow(0) => [vec2(0.75, 0.0), vec2(-0.15, 0.55), vec2(-0.15, -0.55)]
                .map(|end| stroke(vec2(-0.72, 0.0), end) + 0.04)
                .into_iter()
                .fold(f32::MAX, f32::min),
            Self::Arrow(quarters) => Self::Arrow(quarters - 1).distance(-at.perp()),
            Self::Warning => {
                let sign = (at.y - 0.8).max(at.x.abs() * 0.87 - (at.y + 0.95) * 0.49);
                let mark = (stroke(vec2(0.0, -0.28), vec2(0.0, 0.16)) + 0.06)
                    .min(at.distance(vec2(0.0, 0.52)) - 0.13);
                sign.max(-mark)
            }
            Self::Drop => Self::Step.distance(vec2(at.y, at.x)),
            Self::Clockwise => {
                // Three quarters of a ring, with a head at the top that points into the gap.
                let ring = ((at.length() - 0.6).abs() - 0.14).max(at.x.min(-at.y));
                ring.min((-at.x).max((at.x - 0.6) * 0.55 + (at.y + 0.6).abs() * 0.84))
            }
            Self::Anticlockwise => Self::Clockwise.distance(vec2(-at.x, at.y)),
            Self::Left => Self::Right.distance(-at),
            Self::ToStart => Self::ToEnd.distance(-at),
        }
    }
}

/// The distance from a block's mark, in a square from -1 to 1.
fn pattern(block: Block, at: Vec2) -> f32 {
    let bar = |at: Vec2| (at.abs() - vec2(0.48, 0.13)).max_element();
    let slanted = vec2(at.x - at.y, at.x + at.y) * std::f32::consts::FRAC_1_SQRT_2;
    match block {
        Block::Piece(Piece::I) => bar(at),
        Block::Piece(Piece::O) => (at.length() - 0.36).abs() - 0.11,
        Block::Piece(Piece::T) => (at.y - 0.34).max(at.x.abs() * 0.87 - (at.y + 0.46) * 0.5),
        Block::Piece(Piece::J) => at.length() - 0.22,
        Block::Piece(Piece::L) => bar(at).min(bar(at.perp())),
        Block::Piece(Piece::S) => bar(slanted),
        Block::Piece(Piece::Z) => bar(vec2(at.y, at.x.abs() - 0.26)),
        Block::Garbage => (slanted.y.rem_euclid(0.44) - 0.22).abs() - 0.09,
    }
}

/// A T in the game's own colour, as rows of red, green, blue and opacity.
pub(crate) fn window_icon<const BYTES: usize>() -> [u8; BYTES] {
    let side = (BYTES / 4).isqrt();
    let cell = side as f32 / 3.0;
    let mut bytes = [0; BYTES];
    for (index, pixel) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
        let at = vec2((index % side) as f32, (index / side) as f32) + 0.5;
        let blocks = [(0.5, 1.0), (1.5, 1.0), (2.5, 1.0), (1.5, 2.0)]
            .map(|centre| Shape::Block(None, 0).shade(at - Vec2::from(centre) * cell, cell / 2.0));
        let opacity = blocks.iter().map(|shade| shade.1).sum();
        *pixel = super::theme::accent().with_alpha(opacity).into();
    }
    bytes
}

fn rounded_square(at: Vec2, half: f32, radius: f32) -> f32 {
    let beyond = at.abs() - (half - radius);
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - radius
}

/// How much of a pixel is covered, given its centre's distance from an outline.
fn inside(distance: f32) -> f32 {
    (0.5 - distance).clamp(0.0, 1.0)
}
