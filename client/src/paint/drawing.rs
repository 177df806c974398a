//! Pictures in flat colours, written as text and rasterised at the size shown.
//!
//! A drawing is a square of 100 by 100, and each line is one layer of it, the lowest first:
//!
//! ```text
//! #ffc857 O 50 50 30 30
//! ink mirror stroke 4 M 30 40 Q 36 34 42 40
//! ```
//!
//! A layer has a colour, then `mirror` to repeat it from right to left, then `stroke WIDTH` for a
//! line and not a fill, and then a path. That takes SVG's `M`, `L`, `Q`, `C` and `Z`, with `O X Y
//! RX RY` for an ellipse and `R X Y W H` for a rectangle. The colour is `#rrggbb`, `#rrggbbaa`,
//! `ink`, `paper`, or `tint` for the caller's.

use std::f32::consts::TAU;
use std::hash::BuildHasher;

use ab_glyph_rasterizer::{Rasterizer, point};
use foldhash::quality::FixedState;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::atlas::{Key, Picture};
use super::{Canvas, theme};

const SIDE: f32 = 100.0;
/// A larger one is stretched from this many pixels, so that all its layers fit the atlas.
const LARGEST: f32 = 640.0;
const CURVE_STEPS: u8 = 14;

impl Canvas {
    /// As large as fits in the middle of `rect`, with the opacity of `tint`. Each new size is
    /// rasterised afresh, so to animate one, use [`Canvas::drawing_scaled`].
    pub(crate) fn drawing(&mut self, rect: Rect, drawing: &str, tint: Color) {
        self.drawing_scaled(rect, drawing, tint, Vec2::ONE);
    }

    /// Stretched about its middle. A negative `stretch` flips it.
    pub(crate) fn drawing_scaled(&mut self, rect: Rect, drawing: &str, tint: Color, stretch: Vec2) {
        let scale = self.pixels_per_unit();
        let side = (rect.size().min_element() * scale).round().max(1.0);
        let drawn = side.min(LARGEST);
        let corner = (rect.center() * scale - side / 2.0).round();
        let place = |at: Vec2| corner + side / 2.0 + (at / drawn - 0.5) * side * stretch;
        for (color, path) in layers(drawing) {
            let Some(color) = color_of(color, tint) else {
                continue;
            };
            let hash = FixedState::default().hash_one(path);
            let sprite = self.sprite(Key::Layer(hash, drawn as u16), || {
                rasterise(&outlines(path).unwrap_or_default(), drawn / SIDE)
            });
            self.polygon([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| {
                let within = share * sprite.source.size();
                let texel = sprite.source.point() + within;
                (place(sprite.offset + within), texel, color)
            }));
        }
    }
}

/// Each one's colour, and the rest of its line.
fn layers(drawing: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = drawing.lines().map(str::trim).filter(|it| !it.is_empty());
    lines.map(|line| line.split_once(' ').unwrap_or((line, "")))
}

/// The first layer that cannot be drawn.
#[cfg(test)]
pub(crate) fn faulty_layer(drawing: &str) -> Option<(&str, &str)> {
    layers(drawing).find(|&(color, path)| {
        color_of(color, theme::TEXT).is_none() || outlines(path).is_none_or(|it| it.is_empty())
    })
}

fn color_of(word: &str, tint: Color) -> Option<Color> {
    let color = match word {
        "tint" => return Some(tint),
        "ink" => theme::INK,
        "paper" => theme::TEXT,
        _ => {
            let value = u32::from_str_radix(word.strip_prefix('#')?, 16).ok()?;
            match word.len() {
                7 => Color::from_hex(value),
                9 => Color::from(value.to_be_bytes()),
                _ => return None,
            }
        }
    };
    Some(color.with_alpha(color.a * tint.a))
}

/// The closed outlines that a layer fills.
fn outlines(layer: &str) -> Option<Vec<Vec<Vec2>>> {
    let mut words = layer
        .split([' ', ','])
        .filter(|it| !it.is_empty())
        .peekable();
    let is_mirrored = words.next_if_eq(&"mirror").is_some();
    let width = match words.next_if_eq(&"stroke") {
        Some(_) => Some(words.next()?.parse::<f32>().ok()?),
        None => None,
    };
    let mut paths: Vec<Vec<Vec2>> = Vec::new();
    let mut command = "";
    while let Some(&word) = words.peek() {
        if word.starts_with(char::is_alphabetic) {
            command = words.next()?;
        }
        let mut next = || {
            Some(vec2(
                words.next()?.parse().ok()?,
                words.next()?.parse().ok()?,
            ))
        };
        match command {
            "M" => {
                paths.push(vec![next()?]);
                command = "L";
            }
            "L" => paths.last_mut()?.push(next()?),
            "Q" | "C" => {
                let path = paths.last_mut()?;
                let mut handles = vec![*path.last()?, next()?, next()?];
                if command == "C" {
                    handles.push(next()?);
                }
                let shares = (1..=CURVE_STEPS).map(|it| f32::from(it) / f32::from(CURVE_STEPS));
                path.extend(shares.map(|share| on_curve(&handles, share)));
            }
            "Z" => {
                let path = paths.last_mut()?;
                path.push(path[0]);
                command = "";
            }
            "O" => paths.push(ellipse(next()?, next()?, 48)),
            "R" => {
                let (corner, size) = (next()?, next()?);
                let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO];
                paths.push(corners.map(|share| corner + share * size).to_vec());
            }
            _ => return None,
        }
    }
    if is_mirrored {
        let mirrored = |path: &Vec<Vec2>| path.iter().map(|it| vec2(SIDE - it.x, it.y)).collect();
        paths.extend(Vec::from_iter(paths.iter().map(mirrored)));
    }
    Some(match width {
        Some(width) => paths.iter().flat_map(|it| stroked(it, width)).collect(),
        None => paths,
    })
}

fn on_curve(handles: &[Vec2], share: f32) -> Vec2 {
    match handles {
        [only] => *only,
        _ => on_curve(&handles[..handles.len() - 1], share)
            .lerp(on_curve(&handles[1..], share), share),
    }
}

fn ellipse(centre: Vec2, radii: Vec2, steps: u8) -> Vec<Vec2> {
    let at = |step| centre + Vec2::from_angle(TAU * f32::from(step) / f32::from(steps)) * radii;
    (0..=steps).map(at).collect()
}

/// A band along each stretch, and a disc at the ends and wherever the line turns sharply.
fn stroked(path: &[Vec2], width: f32) -> Vec<Vec<Vec2>> {
    let disc = |at: Vec2| ellipse(at, Vec2::splat(width / 2.0), 20);
    let mut shapes = vec![disc(path[0]), disc(path[path.len() - 1])];
    let mut before: Option<Vec2> = None;
    for &[from, to] in path.array_windows().filter(|[from, to]| from != to) {
        let aside = (to - from).normalize().perp() * width / 2.0;
        let start = before.filter(|before| before.angle_between(aside).abs() < 0.35);
        if start.is_none() && before.is_some() {
            shapes.push(disc(from));
        }
        let start = start.unwrap_or(aside);
        shapes.push(vec![from + start, to + aside, to - aside, from - start]);
        before = Some(aside);
    }
    shapes
}

fn rasterise(outlines: &[Vec<Vec2>], scale: f32) -> Picture {
    // A little may hang over the edge, but nothing so far that the picture grows large.
    let placed = |at: Vec2| at.clamp(Vec2::splat(-0.2 * SIDE), Vec2::splat(1.2 * SIDE)) * scale;
    let points = || outlines.iter().flatten().map(|&at| placed(at));
    let offset = points().reduce(Vec2::min).unwrap_or_default().floor();
    let size = points().reduce(Vec2::max).unwrap_or_default().ceil() - offset + 1.0;
    let (width, height) = (size.x as usize, size.y as usize);
    let mut rasterizer = Rasterizer::new(width, height);
    for outline in outlines {
        let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
        // All go the same way round, so that where they overlap they join.
        let is_clockwise = edges().map(|(from, to)| from.perp_dot(*to)).sum::<f32>() > 0.0;
        for (&from, &to) in edges() {
            let ends = if is_clockwise { [from, to] } else { [to, from] };
            let [from, to] = ends.map(|end| placed(end) - offset);
            rasterizer.draw_line(point(from.x, from.y), point(to.x, to.y));
        }
    }
    let mut pixels = vec![(1.0, 0.0); width * height];
    rasterizer.for_each_pixel(|index, coverage| pixels[index].1 = coverage.min(1.0));
    Picture {
        width,
        height,
        offset,
        pixels,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(layer: &str) -> f32 {
        let picture = rasterise(&outlines(layer).unwrap(), 1.0);
        picture.pixels.iter().map(|pixel| pixel.1).sum()
    }

    #[test]
    fn a_layer_covers_what_its_path_encloses() {
        for (layer, expected) in [
            ("R 10 10 20 30", 600.0),
            ("mirror R 30 10 30 10", 400.0),
            ("M 0 0 L 0 40 40 0 Z", 800.0),
            ("O 50 50 20 10", 628.0),
            ("M 0 0 Q 30 60 60 0", 1200.0),
            ("stroke 10 M 20 20 L 80 20", 678.0),
        ] {
            let found = area(layer);
            assert!((found / expected - 1.0).abs() < 0.02, "{layer}: {found}");
        }
    }

    #[test]
    fn a_faulty_layer_is_found() {
        for layer in [
            "red R 1 1 2 2",
            "ink L 1 1",
            "ink M 1",
            "ink M 1 1 Z 2",
            "ink",
        ] {
            assert!(faulty_layer(layer).is_some(), "{layer}");
        }
        assert_eq!(faulty_layer("\n#10203040 R 1 1 2 2\n"), None);
    }
}
