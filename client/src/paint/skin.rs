//! How a block is drawn. The game's own skins are computed, so they are sharp at any size, and are
//! grey, so that any palette can tint them.

use counterstack_shared::rules::{Block, Piece};
use counterstack_shared::{Cause, cause};
use macroquad::math::{Vec2, vec2};
use serde::Deserialize;

use super::shapes::inside;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Skin {
    #[default]
    Paper,
    Neon,
    Pebble,
    Tile,
    Flat,
    Gem,
    Stud,
}

/// One of the game's, or a file in the player's `skins` folder.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum SkinChoice {
    Ours(Skin),
    File(String),
}

impl Default for SkinChoice {
    fn default() -> Self {
        Self::Ours(Skin::default())
    }
}

impl SkinChoice {
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Ours(skin) => format!("{skin:?}").to_lowercase(),
            Self::File(name) => name.clone(),
        }
    }
}

impl TryFrom<String> for SkinChoice {
    type Error = Cause;

    fn try_from(name: String) -> Result<Self, Cause> {
        let plain = name.trim().to_lowercase();
        if plain.ends_with(".png") && !name.contains(['/', '\\']) {
            return Ok(Self::File(name.trim().to_owned()));
        }
        let ours = Skin::ALL.map(Self::Ours);
        let names = ours.each_ref().map(Self::name).join(", ");
        (ours.into_iter().find(|it| it.name() == plain)).ok_or_else(|| {
            cause!(
                "a skin is one of {0}, or the name of a PNG in the skins folder",
                names
            )
        })
    }
}

/// Which of a cell's eight neighbours are of one piece with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Joins(u16);

impl Joins {
    /// `is_joined` is asked about each step to the right and down.
    pub(crate) fn by(is_joined: impl Fn(i8, i8) -> bool) -> Self {
        let mut joins = Self::default();
        for (x, y) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            joins.0 |= u16::from(is_joined(x, y)) * Self::bit(x, y);
        }
        // A corner counts only between two sides, which leaves 47 pictures and not 256.
        for (x, y) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
            let is_filled = joins.has(x, 0) && joins.has(0, y) && is_joined(x, y);
            joins.0 |= u16::from(is_filled) * Self::bit(x, y);
        }
        joins
    }

    /// For one of `cells`, whose rows count upwards.
    pub(crate) fn among(cells: &[(i8, i8)], (x, y): (i8, i8)) -> Self {
        Self::by(|right, down| cells.contains(&(x + right, y - down)))
    }

    /// Every one that there is, some more than once.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..1 << 9).map(|bits: u16| Self::by(|x, y| bits & Self::bit(x, y) != 0))
    }

    fn bit(x: i8, y: i8) -> u16 {
        1 << (3 * (y + 1) + x + 1)
    }

    fn has(self, x: i8, y: i8) -> bool {
        self.0 & Self::bit(x, y) != 0
    }

    /// The distance from the piece's outline, in a cell from -1 to 1.
    fn distance(self, at: Vec2, gap: f32, radius: f32) -> f32 {
        let (x, y, out) = (at.x.signum() as i8, at.y.signum() as i8, at.abs());
        match (self.has(x, 0), self.has(0, y)) {
            (false, false) => super::shapes::rounded_square(at, 1.0 - gap, radius),
            (true, false) => out.y - 1.0 + gap,
            (false, true) => out.x - 1.0 + gap,
            (true, true) if self.has(x, y) => -1.0,
            (true, true) => gap - out.distance(Vec2::ONE),
        }
    }

    /// From 1 where the nearest edge faces the light, at the upper left, to -1.
    fn light(self, at: Vec2, gap: f32, radius: f32) -> f32 {
        let towards = vec2(-0.006, -0.008);
        let rise = self.distance(at + towards, gap, radius) - self.distance(at, gap, radius);
        (rise * 100.0).clamp(-1.0, 1.0)
    }
}

impl Skin {
    pub(crate) const ALL: [Self; 7] = [
        Self::Paper,
        Self::Neon,
        Self::Pebble,
        Self::Tile,
        Self::Flat,
        Self::Gem,
        Self::Stud,
    ];

    pub(crate) fn is_connected(self) -> bool {
        matches!(self, Self::Paper | Self::Neon | Self::Pebble)
    }

    /// The space round a piece and the radius of its corners, in half cells.
    fn outline(self, half: f32) -> (f32, f32) {
        let (gap, radius): (f32, f32) = match self {
            Self::Paper => (0.05, 0.16),
            Self::Neon => (0.08, 0.3),
            Self::Pebble => (0.06, 0.62),
            Self::Tile => (0.05, 0.26),
            Self::Flat | Self::Gem => (0.04, 0.0),
            Self::Stud => (0.04, 0.14),
        };
        (gap.max(0.5 / half), radius)
    }

    /// Brightness and opacity at a point, in a cell from -1 to 1 that is `half` pixels from centre to edge.
    pub(super) fn shade(self, joins: Joins, is_hatched: bool, at: Vec2, half: f32) -> (f32, f32) {
        let (gap, radius) = self.outline(half);
        let edge = joins.distance(at, gap, radius);
        let within = |distance: f32| inside(distance * half);
        let rim = |width: f32| 1.0 - within(edge + width);
        let light = joins.light(at, gap, radius);
        let square = |half, radius| within(super::shapes::rounded_square(at, half, radius));
        let brightness = match self {
            Self::Paper => {
                let face = 0.88 + 0.1 * square(0.48, 0.1);
                let cut = if light > 0.0 { 1.0 } else { 0.68 };
                face + (cut - face) * rim(if light > 0.0 { 0.14 } else { 0.22 })
            }
            Self::Neon => {
                let glow = 0.56 + 0.22 * (1.0 + edge / 0.7).clamp(0.0, 1.0).powi(2);
                glow + (1.0 - glow) * rim(0.24).max(0.6 * within(at.length() - 0.13))
            }
            Self::Pebble => {
                let slope = (1.0 + edge / 0.62).clamp(0.0, 1.0).powi(2);
                let dimple = 0.1 * within(at.length() - 0.2);
                0.92 + slope * light * if light > 0.0 { 0.1 } else { 0.36 } - dimple
            }
            Self::Tile => {
                let face = square(0.62, 0.16);
                (0.91 - 0.1 * at.y) * (1.0 - face) + (0.8 + 0.04 * at.y) * face
            }
            Self::Flat => 1.0,
            Self::Gem => {
                let (upper_right, upper_left) = (within(at.y - at.x), within(at.y + at.x));
                let facet = 0.62 + 0.14 * upper_right + 0.24 * upper_left;
                facet + (0.92 - facet) * square(0.52, 0.0)
            }
            Self::Stud => {
                let face = 0.86 + 0.14 * light * rim(0.14);
                let shadow = within((at - 0.11).length() - 0.5);
                let stud = within(at.length() - 0.5);
                (face - 0.26 * shadow) * (1.0 - stud) + stud
            }
        };
        let hatch = match is_hatched {
            true => 0.24 * within(mark(Block::Garbage, at)) * (1.0 - rim(0.24)),
            false => 0.0,
        };
        (brightness.min(1.0) * (1.0 - hatch), within(edge))
    }

    /// The same for where a piece would land: a line round it, and a faint fill.
    pub(super) fn shade_ghost(self, joins: Joins, at: Vec2, half: f32) -> (f32, f32) {
        let (gap, radius) = self.outline(half);
        let edge = joins.distance(at, gap + 0.03, radius) * half;
        (
            1.0,
            inside(edge) - 0.8 * inside(edge + (0.15 * half).max(1.0)),
        )
    }
}

/// The distance from a block's mark, in a square from -1 to 1.
pub(super) fn mark(block: Block, at: Vec2) -> f32 {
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
        // Two stripes to a cell, so that they run on into the next.
        Block::Garbage => (((at.x + at.y).rem_euclid(1.0) - 0.5).abs() - 0.2) * 0.7,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_reaches_its_edge_only_where_it_is_joined() {
        let cells = [(-1, 0), (0, 0), (1, 0), (0, 1)];
        for skin in Skin::ALL.into_iter().filter(|it| it.is_connected()) {
            let joins = Joins::among(&cells, (0, 0));
            let opacity = |x, y| skin.shade(joins, false, vec2(x, y) * 0.99, 50.0).1;
            let joined = [opacity(-1.0, 0.0), opacity(1.0, 0.0), opacity(0.0, -1.0)];
            assert_eq!(joined, [1.0; 3], "{skin:?}");
            assert_eq!(
                [opacity(0.0, 1.0), opacity(1.0, -1.0)],
                [0.0; 2],
                "{skin:?}"
            );
        }
    }

    #[test]
    fn a_choice_is_a_name_in_any_case_or_a_file_that_cannot_leave_the_folder() {
        let read = |name: &str| SkinChoice::try_from(name.to_owned()).ok();
        assert_eq!(read(" Neon"), Some(SkinChoice::Ours(Skin::Neon)));
        assert_eq!(read("A.PNG"), Some(SkinChoice::File("A.PNG".into())));
        assert_eq!([read("../a.png"), read("noen")], [None, None]);
    }
}
