//! What a graphics card would make of a canvas's polygons, worked out in memory.

use std::ops::Range;

use macroquad::color::Color;
use macroquad::math::{Vec2, Vec4, vec2};

use super::atlas::SIDE;

/// The side of the squares that are painted again only if what is drawn over them has changed.
const TILE: usize = 16;

/// Each corner is a pixel of the picture, a pixel of the atlas and a colour. The first two corners
/// have one colour, and so have the last two. One that is no parallelogram is convex and plain.
pub(super) type Polygon = [(Vec2, Vec2, Color); 4];

/// A picture in memory.
pub(crate) struct Raster {
    pub(crate) width: usize,
    /// Red, green and blue, row by row.
    pub(crate) pixels: Vec<[u8; 3]>,
    /// For each tile, a digest of the polygons that made it.
    digests: Vec<u64>,
    /// For each row of tiles, the columns of pixels that the last frame painted.
    painted: Vec<Vec<Range<usize>>>,
}

impl Raster {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            pixels: vec![[0; 3]; width * height],
            digests: vec![0; width.div_ceil(TILE) * height.div_ceil(TILE)],
            painted: Vec::new(),
        }
    }

    pub(crate) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The pixels that may differ from those of the frame before. No range passes the end of its row.
    pub(crate) fn repainted(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.height()).flat_map(move |y| {
            let row = y * self.width;
            let runs = self.painted[y / TILE].iter();
            runs.map(move |run| row + run.start..row + run.end)
        })
    }

    /// Makes it a picture of `polygons` on black. `texels` is the atlas.
    pub(super) fn paint(&mut self, polygons: &[Polygon], texels: &[[u8; 4]]) {
        self.clear_what_changes(polygons);
        for polygon in polygons {
            let [columns, rows] = self.reach(polygon);
            let mapping = Mapping::of(polygon);
            let [a, b, c, d] = polygon.map(|corner| corner.0);
            let is_plain = !(a + c).abs_diff_eq(b + d, 0.01);
            for y in rows {
                let columns = match is_plain {
                    true => crossing([a, b, c, d], y as f32 + 0.5),
                    false => columns.clone(),
                };
                for run in &self.painted[y / TILE] {
                    let (from, to) = (run.start.max(columns.start), run.end.min(columns.end));
                    if from < to {
                        let pixels = &mut self.pixels[y * self.width..][from..to];
                        if is_plain {
                            let ink = <[u8; 4]>::from(polygon[0].2).map(u32::from);
                            pixels.iter_mut().for_each(|pixel| blend(pixel, ink));
                        } else {
                            mapping.paint(pixels, vec2(from as f32, y as f32) + 0.5, texels);
                        }
                    }
                }
            }
        }
    }

    fn clear_what_changes(&mut self, polygons: &[Polygon]) {
        let mix = |sum: u64, more: u64| {
            (sum ^ more)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(23)
        };
        let across = self.width.div_ceil(TILE);
        let mut digests = vec![1; self.digests.len()];
        for polygon in polygons {
            let mut digest = 0;
            for &(at, texel, color) in polygon {
                let color = f32::from_le_bytes(color.into());
                for figure in [at.x, at.y, texel.x, texel.y, color] {
                    digest = mix(digest, figure.to_bits().into());
                }
            }
            let [columns, rows] = self.reach(polygon);
            for row in rows.start / TILE..rows.end.div_ceil(TILE) {
                for column in columns.start / TILE..columns.end.div_ceil(TILE) {
                    let tile = &mut digests[row * across + column];
                    *tile = mix(*tile, digest);
                }
            }
        }
        self.painted = vec![Vec::new(); digests.len() / across];
        for tile in (0..digests.len()).filter(|&tile| digests[tile] != self.digests[tile]) {
            let from = tile % across * TILE;
            let to = (from + TILE).min(self.width);
            let runs = &mut self.painted[tile / across];
            match runs.last_mut() {
                Some(run) if run.end == from => run.end = to,
                _ => runs.push(from..to),
            }
        }
        self.digests = digests;
        for run in Vec::from_iter(self.repainted()) {
            self.pixels[run].fill([0; 3]);
        }
    }

    /// The columns and the rows whose centres are within a polygon's bounds.
    fn reach(&self, polygon: &Polygon) -> [Range<usize>; 2] {
        let [a, b, c, d] = polygon.map(|corner| corner.0);
        let size = vec2(self.width as f32, self.height() as f32);
        let [from, to] = [a.min(b).min(c).min(d), a.max(b).max(c).max(d)]
            .map(|corner| (corner - 0.5).ceil().min(size));
        [
            from.x as usize..to.x as usize,
            from.y as usize..to.y as usize,
        ]
    }
}

/// The columns whose centres are within a convex shape at a height.
fn crossing(corners: [Vec2; 4], y: f32) -> Range<usize> {
    let (mut left, mut right) = (f32::MAX, f32::MIN);
    for index in 0..corners.len() {
        let (from, to) = (corners[index], corners[(index + 1) % corners.len()]);
        if (from.y <= y) != (to.y <= y) {
            let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            (left, right) = (left.min(x), right.max(x));
        }
    }
    (left - 0.5).ceil() as usize..(right - 0.5).ceil() as usize
}

/// From a pixel to its place in a polygon, which runs from 0 to 1 along and down it.
struct Mapping {
    corner: Vec2,
    /// How the place changes from one column to the next, and from one row to the next.
    by_column: Vec2,
    by_row: Vec2,
    texel: Vec2,
    texels_along: Vec2,
    texels_down: Vec2,
    colors: [Vec4; 2],
}

impl Mapping {
    fn of(&[first, second, _, last]: &Polygon) -> Self {
        let (along, down) = (second.0 - first.0, last.0 - first.0);
        let area = along.perp_dot(down);
        Self {
            corner: first.0,
            by_column: vec2(down.y, -along.y) / area,
            by_row: vec2(-down.x, along.x) / area,
            texel: first.1,
            texels_along: second.1 - first.1,
            texels_down: last.1 - first.1,
            colors: [first.2, last.2].map(|color| color.to_vec()),
        }
    }

    /// Paints part of a row, whose first pixel has its centre at `start`.
    fn paint(&self, pixels: &mut [[u8; 3]], start: Vec2, texels: &[[u8; 4]]) {
        let start = start - self.corner;
        let place = self.by_column * start.x + self.by_row * start.y;
        let texel_at =
            |place: Vec2| self.texel + self.texels_along * place.x + self.texels_down * place.y;
        let color_at = |place: Vec2| {
            <[u8; 4]>::from(Color::from_vec(
                self.colors[0].lerp(self.colors[1], place.y),
            ))
        };
        let is_upright = self.by_column.y == 0.0 && self.by_row.x == 0.0;
        if !is_upright {
            for (pixel, column) in pixels.iter_mut().zip(0u16..) {
                let place = place + self.by_column * f32::from(column);
                if place.min_element() >= 0.0 && place.max_element() < 1.0 {
                    let texel = texel_at(place);
                    blend(
                        pixel,
                        tint(sample(texels, texel.x, texel.y), color_at(place)),
                    );
                }
            }
            return;
        }
        let color = color_at(place);
        let texel = texel_at(place);
        let step = self.texels_along.x * self.by_column.x;
        if step == 0.0 {
            match tint(sample(texels, texel.x, texel.y), color) {
                [red, green, blue, 255] => pixels.fill([red as u8, green as u8, blue as u8]),
                ink => pixels.iter_mut().for_each(|pixel| blend(pixel, ink)),
            }
            return;
        }
        // Counted from the polygon's own edge, so that where a run starts makes no difference.
        let mut column = start.x;
        for pixel in pixels {
            let shade = sample(texels, self.texel.x + step * column, texel.y);
            if shade[3] > 0 {
                blend(pixel, tint(shade, color));
            }
            column += 1.0;
        }
    }
}

/// The colour at a point of the atlas, between the four nearest texels.
fn sample(texels: &[[u8; 4]], x: f32, y: f32) -> [u32; 4] {
    // In 256ths, from the centre of the first texel.
    let (x, y) = ((x * 256.0 - 127.5) as u32, (y * 256.0 - 127.5) as u32);
    let at = (y >> 8) as usize * SIDE + (x >> 8) as usize;
    let (right, down) = (x & 255, y & 255);
    if right == 0 && down == 0 {
        return texels[at].map(u32::from);
    }
    let level = |channel: usize| {
        let row = |at: usize| {
            u32::from(texels[at][channel]) * (256 - right)
                + u32::from(texels[at + 1][channel]) * right
        };
        (row(at) * (256 - down) + row(at + SIDE) * down + (1 << 15)) >> 16
    };
    [0, 1, 2, 3].map(level)
}

fn tint(texel: [u32; 4], [red, green, blue, alpha]: [u8; 4]) -> [u32; 4] {
    let times = |level: u8, share: u32| (u32::from(level) * share + 127) / 255;
    [
        times(red, texel[0]),
        times(green, texel[1]),
        times(blue, texel[2]),
        times(alpha, texel[3]),
    ]
}

fn blend(pixel: &mut [u8; 3], [red, green, blue, alpha]: [u32; 4]) {
    let over =
        |under: u8, ink: u32| ((ink * alpha + u32::from(under) * (255 - alpha) + 127) / 255) as u8;
    *pixel = [
        over(pixel[0], red),
        over(pixel[1], green),
        over(pixel[2], blue),
    ];
}

#[cfg(test)]
mod tests {
    use macroquad::color::{BLACK, WHITE};
    use macroquad::math::Rect;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::{Canvas, Style};
    use super::*;

    /// 48 by 72 pixels, so ten units to each.
    fn canvas() -> Canvas {
        Canvas::in_memory(48, 72)
    }

    #[test]
    fn a_fill_covers_just_its_pixels_and_blends_with_what_is_under_it() {
        let mut canvas = canvas();
        canvas.fill(Rect::new(-50.0, 100.0, 250.0, 9000.0), WHITE);
        let red = Color::new(1.0, 0.0, 0.0, 0.5);
        canvas.fill(Rect::new(100.0, 0.0, 200.0, 200.0), red);
        let raster = canvas.develop();
        let at = |x: usize, y: usize| raster.pixels[y * raster.width + x];
        assert_eq!([at(0, 9), at(20, 71), at(30, 0)], [[0; 3]; 3]);
        assert_eq!([at(0, 10), at(19, 71), at(10, 20)], [[255; 3]; 3]);
        assert_eq!([at(10, 19), at(29, 0)], [[255, 128, 128], [127, 0, 0]]);
    }

    #[test]
    fn a_gradient_runs_down_and_a_slanted_line_keeps_to_its_path() {
        let mut canvas = canvas();
        canvas.gradient(Rect::new(0.0, 0.0, 10.0, 720.0), BLACK, WHITE);
        canvas.trace(&[vec2(100.0, 100.0), vec2(400.0, 400.0)], 30.0, WHITE);
        let raster = canvas.develop();
        let at = |x: usize, y: usize| raster.pixels[y * raster.width + x][0];
        assert_eq!([at(0, 0), at(0, 36), at(0, 71)], [1, 129, 253]);
        assert_eq!([at(25, 25), at(25, 30), at(42, 42)], [255, 0, 0]);
        assert!((100..200).contains(&at(25, 27)), "its edge fades");
    }

    #[test]
    fn a_triangle_covers_half_of_its_square() {
        let mut canvas = canvas();
        let corners = [(0.0, 0.0), (0.0, 0.0), (400.0, 0.0), (0.0, 400.0)];
        canvas.patch(corners.map(|at| (at.into(), WHITE)));
        let raster = canvas.develop();
        let lit = raster.pixels.iter().filter(|it| **it == [255; 3]).count();
        assert_eq!(
            (lit, raster.pixels[38], raster.pixels[48 * 30 + 30]),
            (780, [255; 3], [0; 3])
        );
    }

    fn draw(canvas: &mut Canvas, things: &[(u8, [i16; 4], [u8; 4])]) {
        for &(kind, figures, color) in things {
            let [x, y, w, h] = figures.map(f32::from);
            let (rect, color) = (Rect::new(x, y, w, h), Color::from(color));
            match kind {
                0 => canvas.gradient(rect, color, WHITE),
                1 => canvas.outline(rect, 40.0, 10.0, color),
                2 => canvas.glow(rect, color),
                3 => canvas.plain_block(rect, color),
                4 => canvas.trace(&[rect.point(), rect.size()], 20.0, color),
                _ => canvas.text(rect, "Aね", Style::body(150.0).color(color)),
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn a_frame_is_the_same_whatever_came_before_it(
            things in prop::collection::vec((0..6u8, prop::array::uniform4(-100..600i16), any::<[u8; 4]>()), 2..8),
        ) {
            let (mut used, mut fresh) = (canvas(), canvas());
            draw(&mut used, &things[..things.len() - 1]);
            let mut patched = used.develop().pixels.clone();
            draw(&mut used, &things[1..]);
            let raster = used.develop();
            for run in raster.repainted() {
                patched[run.clone()].copy_from_slice(&raster.pixels[run]);
            }
            draw(&mut fresh, &things[1..]);
            // A picture's place in the atlas can tip a rounding.
            let is_close = |(a, b): (&u8, &u8)| a.abs_diff(*b) <= 2;
            prop_assert!(patched.as_flattened().iter().zip(fresh.develop().pixels.as_flattened()).all(is_close));
            draw(&mut used, &things[1..]);
            prop_assert_eq!(used.develop().repainted().count(), 0);
        }
    }
}
