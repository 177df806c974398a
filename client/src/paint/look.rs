//! How the player wants the game to look.

use counterstack_shared::rules::{Block, Piece};
use macroquad::color::Color;
use serde::Deserialize;

use super::theme::{self, Theme};

/// The `[look]` table of the settings file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Look {
    pub(crate) theme: Theme,
    pub(crate) palette: Palette,
    /// Whether each kind of piece carries a mark of its own.
    pub(crate) patterns: bool,
    /// Nothing shakes, flies, flashes or pulses. The same things are told by still signs.
    pub(crate) reduced_motion: bool,
    pub(crate) full_screen: bool,
}

/// The last two are named for the colours that their players confuse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Palette {
    #[default]
    Standard,
    RedGreen,
    BlueYellow,
}

impl Look {
    pub(crate) fn of_piece(self, piece: Piece) -> Color {
        let colors = match piece {
            Piece::I => [0x46dcf0, 0x5bf6ff, 0x6affc4],
            Piece::O => [0xffd953, 0xffe742, 0xffdd4f],
            Piece::T => [0xc67bff, 0xc48dff, 0xc475ff],
            Piece::J => [0x5b8cff, 0x3d5af1, 0x65a4ff],
            Piece::L => [0xffa04a, 0xd38325, 0xffa148],
            Piece::S => [0x72e56f, 0x72f78a, 0xb5f67a],
            Piece::Z => [0xff6480, 0xcc5a57, 0xf45874],
        };
        Color::from_hex(colors[self.palette as usize])
    }

    pub(crate) fn of_block(self, block: Block) -> Color {
        match block {
            Block::Piece(piece) => self.of_piece(piece),
            Block::Garbage => theme::GARBAGE,
        }
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::{Vec3, vec3};

    use super::*;

    /// Linear light as it is seen with no red, green or blue cones (Machado, Oliveira and Fernandes, 2009).
    const PROTAN: [[f32; 3]; 3] = [
        [0.152, 1.053, -0.205],
        [0.115, 0.786, 0.099],
        [-0.004, -0.048, 1.052],
    ];
    const DEUTAN: [[f32; 3]; 3] = [
        [0.367, 0.861, -0.228],
        [0.280, 0.673, 0.047],
        [-0.012, 0.043, 0.969],
    ];
    const TRITAN: [[f32; 3]; 3] = [
        [1.256, -0.077, -0.179],
        [-0.078, 0.931, 0.148],
        [0.005, 0.691, 0.304],
    ];
    /// To XYZ, as shares of white.
    const XYZ: [[f32; 3]; 3] = [
        [0.434, 0.376, 0.190],
        [0.213, 0.715, 0.072],
        [0.018, 0.109, 0.873],
    ];

    fn lab(color: Color, eye: [[f32; 3]; 3]) -> Vec3 {
        let through = |rows: [[f32; 3]; 3], light: [f32; 3]| {
            rows.map(|row| Vec3::from(row).dot(light.into()).clamp(0.0, 1.0))
        };
        let linear = [color.r, color.g, color.b].map(|level| ((level + 0.055) / 1.055).powf(2.4));
        let [x, y, z] = through(XYZ, through(eye, linear)).map(f32::cbrt);
        vec3(116.0 * y, 500.0 * (x - y), 200.0 * (y - z))
    }

    /// The distance between the two most alike of the pieces and garbage.
    fn closest(palette: Palette, eye: [[f32; 3]; 3]) -> f32 {
        let blocks = Piece::ALL
            .map(Block::Piece)
            .into_iter()
            .chain([Block::Garbage]);
        let seen: Vec<Vec3> = blocks
            .map(|block| {
                lab(
                    Look {
                        palette,
                        ..Look::default()
                    }
                    .of_block(block),
                    eye,
                )
            })
            .collect();
        let pairs = (0..seen.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
        pairs
            .map(|(first, second)| seen[first].distance(seen[second]))
            .fold(f32::MAX, f32::min)
    }

    #[test]
    fn each_palette_keeps_every_block_apart_for_the_eyes_that_it_is_for() {
        for (palette, eye) in [
            (Palette::RedGreen, PROTAN),
            (Palette::RedGreen, DEUTAN),
            (Palette::BlueYellow, TRITAN),
        ] {
            assert!(
                closest(palette, eye) > 30.0,
                "{palette:?}: {}",
                closest(palette, eye)
            );
            assert!(closest(Palette::Standard, eye) < 30.0);
        }
    }
}
