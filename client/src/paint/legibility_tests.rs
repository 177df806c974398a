//! Whether every theme and skin can be read, by any eyes.

use counterstack_shared::rules::{Block, Piece};
use macroquad::color::Color;
use macroquad::math::{Vec3, vec2, vec3};

use super::theme::{self, Theme};
use super::{Joins, Look, Palette, Skin, Weather, scenery};

type Eye = [[f32; 3]; 3];

const USUAL: Eye = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// Linear light as it is seen with no red, green or blue cones (Machado, Oliveira and Fernandes, 2009).
const PROTAN: Eye = [
    [0.152, 1.053, -0.205],
    [0.115, 0.786, 0.099],
    [-0.004, -0.048, 1.052],
];
const DEUTAN: Eye = [
    [0.367, 0.861, -0.228],
    [0.280, 0.673, 0.047],
    [-0.012, 0.043, 0.969],
];
const TRITAN: Eye = [
    [1.256, -0.077, -0.179],
    [-0.078, 0.931, 0.148],
    [0.005, 0.691, 0.304],
];
/// To XYZ, as shares of white.
const XYZ: Eye = [
    [0.434, 0.376, 0.190],
    [0.213, 0.715, 0.072],
    [0.018, 0.109, 0.873],
];

const FOR_WHOM: [(Palette, Eye); 4] = [
    (Palette::Standard, USUAL),
    (Palette::RedGreen, PROTAN),
    (Palette::RedGreen, DEUTAN),
    (Palette::BlueYellow, TRITAN),
];

fn xyz(color: Color, eye: Eye) -> [f32; 3] {
    let through = |rows: Eye, light: [f32; 3]| {
        rows.map(|row| Vec3::from(row).dot(light.into()).clamp(0.0, 1.0))
    };
    let linear = [color.r, color.g, color.b].map(|level| ((level + 0.055) / 1.055).powf(2.4));
    through(XYZ, through(eye, linear))
}

/// The distance between the two most alike, in CIELAB.
fn closest(colors: &[Color], eye: Eye) -> f32 {
    let lab = |index: usize| {
        let [x, y, z] = xyz(colors[index], eye).map(f32::cbrt);
        vec3(116.0 * y, 500.0 * (x - y), 200.0 * (y - z))
    };
    let pairs = (0..colors.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    pairs
        .map(|(first, second)| lab(first).distance(lab(second)))
        .fold(f32::MAX, f32::min)
}

/// WCAG's ratio.
fn contrast(first: Color, second: Color) -> f32 {
    let [first, second] = [first, second].map(|color| xyz(color, USUAL)[1] + 0.05);
    first.max(second) / first.min(second)
}

fn blocks(palette: Palette) -> Vec<Color> {
    let look = Look {
        palette,
        ..Look::default()
    };
    let blocks = Piece::ALL
        .map(Block::Piece)
        .into_iter()
        .chain([Block::Garbage]);
    blocks.map(|block| look.of_block(block)).collect()
}

#[test]
fn each_palette_keeps_every_block_apart_for_the_eyes_that_it_is_for() {
    for (palette, eye) in &FOR_WHOM[1..] {
        assert!(closest(&blocks(*palette), *eye) > 30.0, "{palette:?}");
        assert!(closest(&blocks(Palette::Standard), *eye) < 30.0);
    }
}

#[test]
fn every_skin_keeps_the_blocks_apart_and_clear_of_the_well_in_every_theme() {
    for skin in Skin::ALL {
        let at = |index: u16| (vec2((index % 24).into(), (index / 24).into()) - 11.5) / 12.0;
        let shades = (0..24 * 24).map(|index| skin.shade(Joins::default(), false, at(index), 12.0));
        let mut levels = Vec::from_iter(shades.filter(|it| it.1 == 1.0).map(|it| it.0));
        levels.sort_by(f32::total_cmp);
        // A colour is told by the middle of the range, and an outline by the brightest fifth.
        let [usual, bright] = [levels[levels.len() / 2], levels[levels.len() * 4 / 5]];
        for (palette, eye) in FOR_WHOM {
            let lit = |level: f32| {
                let dimmed = |color: Color| theme::mix(macroquad::color::BLACK, color, level);
                Vec::from_iter(blocks(palette).into_iter().map(dimmed))
            };
            let apart = closest(&lit(usual), eye);
            assert!(apart > 20.0, "{skin:?}, {palette:?}: {apart}");
            for theme in Theme::ALL {
                theme.apply();
                for color in lit(bright) {
                    let ratio = contrast(color, theme::well());
                    assert!(ratio >= 3.0, "{skin:?}, {palette:?}, {theme:?}: {ratio}");
                }
            }
        }
    }
}

#[test]
fn every_theme_has_words_that_can_be_read_and_sides_that_anyone_can_tell_apart() {
    for theme in Theme::ALL {
        theme.apply();
        let sun = scenery::sun_color(&Weather::default());
        let grounds = [
            theme::sky_top(),
            theme::sky_bottom(),
            sun,
            theme::well(),
            theme::panel(),
            theme::control(),
        ];
        let inks = [
            theme::TEXT,
            theme::muted(),
            theme::accent(),
            theme::rival(),
            theme::AMBER,
            theme::CORAL,
        ];
        for (index, ink) in inks.into_iter().enumerate() {
            for (place, ground) in grounds.into_iter().chain([theme::INK]).enumerate() {
                let ratio = contrast(ink, ground);
                assert!(
                    ratio >= 4.5,
                    "{theme:?}: ink {index} on ground {place} is {ratio}"
                );
            }
        }
        for eye in [USUAL, PROTAN, DEUTAN, TRITAN] {
            let apart = closest(&[theme::accent(), theme::rival(), theme::RED], eye);
            assert!(apart > 30.0, "{theme:?}: {apart}");
        }
    }
}
