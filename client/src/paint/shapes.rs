//! The game's art, computed from distances so that it is smooth at every size.

use counterstack_shared::rules::Block;
use macroquad::math::{Vec2, vec2};

use super::atlas::Picture;
use super::skin::{self, Joins, Skin};

/// The radius at which a large disc is kept.
const QUARTER: u16 = 384;

/// Sizes are in pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Solid,
    /// A rounded square whose middle row and column stretch. It is filled if `stroke` is 0.
    Rounded {
        radius: u16,
        stroke: u16,
    },
    /// The same, with its top-left and bottom-right corners cut off.
    Card {
        cut: u16,
        stroke: u16,
    },
    /// With garbage's hatching, or plain.
    Block(Skin, Joins, bool, u16),
    Ghost(Skin, Joins, u16),
    Mark(Block, u16),
    /// The lower right of a disc.
    Quarter,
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
            Self::Rounded { radius, .. } | Self::Card { cut: radius, .. } => 2 * radius + 3,
            Self::Block(.., side)
            | Self::Ghost(.., side)
            | Self::Mark(_, side)
            | Self::Icon(_, side) => side,
            Self::Quarter => QUARTER,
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
                band(rounded_square(at, half, radius.into()), stroke)
            }
            Self::Card { cut, stroke } => {
                let corner = (at.x + at.y).abs() - 2.0 * half + f32::from(cut);
                let sides = at.abs().max_element() - half;
                band(sides.max(corner * std::f32::consts::FRAC_1_SQRT_2), stroke)
            }
            Self::Block(skin, joins, is_hatched, _) => {
                skin.shade(joins, is_hatched, at / half, half)
            }
            Self::Ghost(skin, joins, _) => skin.shade_ghost(joins, at / half, half),
            Self::Mark(block, _) => (1.0, inside(skin::mark(block, at / half) * half)),
            Self::Quarter => (1.0, inside((at + half).length() - 2.0 * half + 1.0)),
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

/// A shape's fill or, with a `stroke`, the line just within its edge.
fn band(edge: f32, stroke: u16) -> (f32, f32) {
    let hollow = if stroke == 0 {
        0.0
    } else {
        inside(edge + f32::from(stroke))
    };
    (1.0, inside(edge) - hollow)
}

/// A T in the game's own colour, as rows of red, green, blue and opacity.
pub(crate) fn window_icon<const BYTES: usize>() -> [u8; BYTES] {
    let side = (BYTES / 4).isqrt();
    let cell = side as f32 / 3.0;
    let mut bytes = [0; BYTES];
    for (index, pixel) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
        let at = vec2((index % side) as f32, (index / side) as f32) + 0.5;
        let blocks = [(0.5, 1.0), (1.5, 1.0), (2.5, 1.0), (1.5, 2.0)].map(|centre| {
            Skin::Tile.shade(
                Joins::default(),
                false,
                2.0 * (at / cell - Vec2::from(centre)),
                cell / 2.0,
            )
        });
        let opacity = blocks.iter().map(|shade| shade.1).sum();
        *pixel = super::theme::accent().with_alpha(opacity).into();
    }
    bytes
}

pub(super) fn rounded_square(at: Vec2, half: f32, radius: f32) -> f32 {
    let beyond = at.abs() - (half - radius);
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - radius
}

/// How much of a pixel is covered, given its centre's distance from an outline.
pub(super) fn inside(distance: f32) -> f32 {
    (0.5 - distance).clamp(0.0, 1.0)
}
