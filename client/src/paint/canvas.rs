//! A surface measured in units that follow the window, with every edge on a whole pixel.

use std::sync::LazyLock;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, Vec4, vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};

use super::atlas::{self, Atlas, Bitmap, Key, Sprite};
use super::raster::{Polygon, Raster};
use super::shapes::{Icon, Shape};
use super::{Cut, Look};

/// Every screen is laid out to fit this, and the window is scaled until it does.
const LEAST_SIZE: Vec2 = vec2(480.0, 720.0);
/// A window under this many points high, such as a phone on its side, would make that too small to
/// read or touch. If it is wide enough, screens are laid out for [`SHORT_SIZE`] instead.
const SHORT_POINTS: f32 = 560.0;
const SHORT_SIZE: Vec2 = vec2(940.0, 540.0);
/// Within macroquad's default of 5000 indices for one draw call.
const QUADS_PER_MESH: usize = 800;
/// Larger pictures are stretched from this size, so that any one fits the atlas.
const LARGEST_PICTURE: f32 = 500.0;

/// Pixels in one unit. A desktop's window is short only if it has few pixels, whatever the scaling.
fn scale_for(pixels: Vec2, dpi: f32, is_a_page: bool) -> f32 {
    let points = if is_a_page { pixels.y / dpi } else { pixels.y };
    let short = if points < SHORT_POINTS {
        (pixels / SHORT_SIZE).min_element()
    } else {
        0.0
    };
    (pixels / LEAST_SIZE).min_element().max(short)
}

/// The nearest whole pixel. `round` is a call to the C library, of which a frame would make thousands.
pub(super) fn nearest(at: Vec2) -> Vec2 {
    const OFF_SCREEN: f32 = 8192.0;
    (at + (OFF_SCREEN + 0.5)).as_ivec2().as_vec2() - OFF_SCREEN
}

pub(crate) struct Canvas {
    pub(crate) look: Look,
    /// Of all that has been drawn in this frame.
    digest: u64,
    atlas: Atlas,
    /// A white texel of it, which most shapes are made of.
    solid: Option<Vec2>,
    mesh: Mesh,
    /// If it has no window: this frame's polygons, and the picture that they go to.
    memory: Option<(Vec<Polygon>, Raster)>,
    /// Pixels in one unit.
    scale: f32,
    size: Vec2,
    /// Pixels in one of macroquad's coordinates.
    dpi: f32,
}

impl Canvas {
    pub(crate) fn new() -> Self {
        Self::with(Atlas::new())
    }

    /// One that needs no window, display or graphics card. [`Canvas::develop`] ends each frame.
    pub(crate) fn in_memory(width: u16, height: u16) -> Self {
        let pixels = vec2(width.into(), height.into());
        let scale = (pixels / LEAST_SIZE).min_element();
        Self {
            memory: Some((Vec::new(), Raster::new(width.into(), height.into()))),
            scale,
            size: pixels / scale,
            ..Self::with(Atlas::in_memory())
        }
    }

    fn with(atlas: Atlas) -> Self {
        let mesh = Mesh {
            vertices: Vec::new(),
            indices: Vec::new(),
            texture: atlas.texture.clone(),
        };
        Self {
            look: Look::default(),
            digest: 0,
            atlas,
            solid: None,
            mesh,
            memory: None,
            scale: 1.0,
            size: LEAST_SIZE,
            dpi: 1.0,
        }
    }

    pub(crate) fn wear(&mut self, look: &Look) {
        look.theme.apply();
        if self.look != *look {
            self.look = look.clone();
        }
    }

    pub(crate) fn begin(&mut self, pixels: Vec2, dpi: f32) {
        let pixels = pixels.max(Vec2::splat(16.0));
        self.scale = scale_for(pixels, dpi, crate::platform::IS_BROWSER);
        self.size = pixels / self.scale;
        self.dpi = dpi;
        self.digest = 0;
    }

    /// Hands what has been drawn to macroquad.
    pub(crate) fn flush(&mut self) {
        static INDICES: LazyLock<Vec<u16>> = LazyLock::new(|| {
            let quad = |number: usize| [0, 1, 2, 0, 2, 3].map(|corner| 4 * number as u16 + corner);
            (0..QUADS_PER_MESH).flat_map(quad).collect()
        });
        let count = self.mesh.vertices.len() / 4 * 6;
        self.mesh.indices.extend_from_slice(&INDICES[..count]);
        draw_mesh(&self.mesh);
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
    }

    /// The picture of what has been drawn in memory since the last call.
    pub(crate) fn develop(&mut self) -> &Raster {
        let (polygons, raster) = self.memory.as_mut().expect("the canvas is in memory");
        raster.paint(polygons, &self.atlas.texels);
        polygons.clear();
        raster
    }

    /// It is the same for two frames that look the same.
    pub(crate) fn digest(&self) -> u64 {
        self.digest
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size.x, self.size.y)
    }

    pub(crate) fn is_short(&self) -> bool {
        self.size.y < LEAST_SIZE.y - 1.0
    }

    /// In the window system's own units, which on a page are CSS pixels.
    pub(crate) fn in_points(&self, rect: Rect) -> Rect {
        let [x, y, w, h] = [rect.x, rect.y, rect.w, rect.h].map(|it| it * self.scale / self.dpi);
        Rect::new(x, y, w, h)
    }

    pub(crate) fn pixels_per_unit(&self) -> f32 {
        self.scale
    }

    pub(crate) fn fill(&mut self, rect: Rect, color: Color) {
        self.gradient(rect, color, color);
    }

    pub(crate) fn gradient(&mut self, rect: Rect, top: Color, bottom: Color) {
        let middle = self.solid();
        self.quad(
            self.to_pixels(rect),
            Rect::new(middle.x, middle.y, 0.0, 0.0),
            top,
            bottom,
        );
    }

    pub(crate) fn rounded(&mut self, rect: Rect, radius: f32, color: Color) {
        self.stretch(rect, radius, color, false, |radius| Shape::Rounded {
            radius,
            stroke: 0,
        });
    }

    pub(crate) fn outline(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        let stroke = self.stroke(width);
        self.stretch(rect, radius.max(width), color, true, |radius| {
            Shape::Rounded { radius, stroke }
        });
    }

    /// A rectangle with two corners cut off, which is the shape of every panel and control.
    pub(crate) fn card(&mut self, rect: Rect, cut: f32, color: Color) {
        let target = self.to_pixels(rect);
        let cut = self.corner(target, cut);
        let source = self
            .shape(Shape::Card {
                cut: cut as u16,
                stroke: 0,
            })
            .source;
        let middle = Rect::new(source.center().x, source.center().y, 0.0, 0.0);
        // Only two corners need their picture, so it takes five quads and not nine.
        let [mut target, mut source] = [target, source];
        let (mut top, mut bottom) = (target.cut_top(cut, 0.0), target.cut_bottom(cut, 0.0));
        let first = source.cut_top(cut, 0.0).cut_left(cut, 0.0);
        let last = source.cut_bottom(cut, 0.0).cut_right(cut, 0.0);
        self.quad(top.cut_left(cut, 0.0), first, color, color);
        self.quad(bottom.cut_right(cut, 0.0), last, color, color);
        for plain in [top, target, bottom] {
            self.quad(plain, middle, color, color);
        }
    }

    /// In whole pixels, and no larger than fits.
    fn corner(&self, target: Rect, size: f32) -> f32 {
        let pixels = (size * self.scale + 0.5).min(target.size().min_element() / 2.0);
        f32::from(pixels.min(LARGEST_PICTURE) as u16)
    }

    pub(crate) fn card_outline(&mut self, rect: Rect, cut: f32, width: f32, color: Color) {
        let stroke = self.stroke(width);
        self.stretch(rect, cut.max(width), color, true, |cut| Shape::Card {
            cut,
            stroke,
        });
    }

    fn stroke(&self, width: f32) -> u16 {
        (width * self.scale).round().max(1.0) as u16
    }

    pub(crate) fn icon(&mut self, icon: Icon, centre: Vec2, side: f32, color: Color) {
        let rect = Rect::new(centre.x - side / 2.0, centre.y - side / 2.0, side, side);
        self.square(rect, color, |canvas, side| {
            canvas.shape(Shape::Icon(icon, side))
        });
    }

    /// Stretched from one picture, so its size can change on every frame.
    pub(crate) fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        let source = self.shape(Shape::Quarter).source;
        let (centre, radius) = ((centre * self.scale).round(), radius * self.scale);
        for way in [
            vec2(1.0, 1.0),
            vec2(-1.0, 1.0),
            vec2(1.0, -1.0),
            vec2(-1.0, -1.0),
        ] {
            self.polygon([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| {
                let texel = source.point() + 0.5 + corner * (source.size() - 1.0);
                (centre + corner * way * radius, texel, color)
            }));
        }
    }

    /// A soft light that fades out towards the edges of `rect`.
    pub(crate) fn glow(&mut self, rect: Rect, color: Color) {
        let source = self.shape(Shape::Glow).source;
        self.quad(self.to_pixels(rect), source, color, color);
    }

    /// A straight line at any angle, whose edges fade over one pixel.
    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let from = from * self.scale;
        let to = to * self.scale;
        let texel = self.solid();
        let across = (to - from).normalize_or_zero().perp();
        let half = (width * self.scale - 1.0).max(0.0) / 2.0;
        let clear = color.with_alpha(0.0);
        let edges = [
            (-half - 1.0, clear),
            (-half, color),
            (half, color),
            (half + 1.0, clear),
        ];
        for [(near, inner), (far, outer)] in edges.array_windows().copied() {
            let corners = [
                (from, near, inner),
                (to, near, inner),
                (to, far, outer),
                (from, far, outer),
            ];
            self.polygon(corners.map(|(end, aside, color)| (end + across * aside, texel, color)));
        }
    }

    pub(super) fn square(
        &mut self,
        rect: Rect,
        color: Color,
        sprite: impl FnOnce(&mut Self, u16) -> Sprite,
    ) {
        let target = self.to_pixels(rect);
        let side = (rect.w * self.scale).round().max(1.0);
        let source = sprite(self, side.min(LARGEST_PICTURE) as u16).source;
        self.quad(
            Rect {
                w: side,
                h: side,
                ..target
            },
            source,
            color,
            color,
        );
    }

    /// Keeps the corners of a shape, and stretches what is between them.
    fn stretch(
        &mut self,
        rect: Rect,
        radius: f32,
        color: Color,
        is_hollow: bool,
        shape: impl FnOnce(u16) -> Shape,
    ) {
        let target = self.to_pixels(rect);
        let radius = self.corner(target, radius);
        let source = self.shape(shape(radius as u16)).source;
        // Start and length of the three bands along one axis, on the screen and in the texture.
        let bands = |to: f32, length: f32, from: f32| {
            [
                (to, radius, from, radius),
                (to + radius, length - 2.0 * radius, from + radius + 1.5, 0.0),
                (to + length - radius, radius, from + radius + 3.0, radius),
            ]
        };
        for (row, (y, h, v, tall)) in bands(target.y, target.h, source.y).into_iter().enumerate() {
            for (column, (x, w, u, wide)) in
                bands(target.x, target.w, source.x).into_iter().enumerate()
            {
                if !is_hollow || (row, column) != (1, 1) {
                    self.quad(
                        Rect::new(x, y, w, h),
                        Rect::new(u, v, wide, tall),
                        color,
                        color,
                    );
                }
            }
        }
    }

    fn to_pixels(&self, rect: Rect) -> Rect {
        let from = nearest(rect.point() * self.scale);
        let to = nearest((rect.point() + rect.size()) * self.scale);
        // A hairline stays visible however small the window is.
        let size = if rect.size().min_element() > 0.0 {
            (to - from).max(Vec2::ONE)
        } else {
            Vec2::ZERO
        };
        Rect::new(from.x, from.y, size.x, size.y)
    }

    pub(super) fn solid(&mut self) -> Vec2 {
        let texel = self
            .solid
            .unwrap_or_else(|| self.shape(Shape::Solid).source.center());
        self.solid = Some(texel);
        texel
    }

    pub(super) fn shape(&mut self, shape: Shape) -> Sprite {
        self.sprite(Key::Shape(shape), || shape.picture())
    }

    pub(super) fn sprite<P: Into<Bitmap>>(
        &mut self,
        key: Key,
        picture: impl FnOnce() -> P,
    ) -> Sprite {
        if let Some(sprite) = self.atlas.get(key) {
            return sprite;
        }
        let picture = picture().into();
        self.atlas.insert(key, &picture).unwrap_or_else(|| {
            // What is already drawn still needs the old texture, so the atlas moves to a new one.
            self.flush();
            (self.atlas, self.solid) = (Atlas::new(), None);
            self.mesh.texture = self.atlas.texture.clone();
            self.atlas
                .insert(key, &picture)
                .expect("no picture is larger than an empty atlas")
        })
    }

    /// Both rectangles are in pixels.
    pub(super) fn quad(&mut self, target: Rect, source: Rect, top: Color, bottom: Color) {
        if target.w <= 0.0 || target.h <= 0.0 || top.a.max(bottom.a) <= 0.0 {
            return;
        }
        let (from, size, texel, span) =
            (target.point(), target.size(), source.point(), source.size());
        let corner = |share: Vec2, color| (from + share * size, texel + share * span, color);
        self.polygon([
            corner(Vec2::ZERO, top),
            corner(Vec2::X, top),
            corner(Vec2::ONE, bottom),
            corner(Vec2::Y, bottom),
        ]);
    }

    pub(super) fn polygon(&mut self, corners: Polygon) {
        if let Some((polygons, _)) = &mut self.memory {
            return polygons.push(corners);
        }
        if self.mesh.vertices.len() == 4 * QUADS_PER_MESH {
            self.flush();
        }
        let [(at, texel, color), _, (far, _, last), _] = corners;
        let colors: [[u8; 4]; 2] = [color.into(), last.into()];
        let sum = (at + 3.1 * texel + 7.3 * far).dot(vec2(1.0, 1.7)).to_bits()
            ^ u32::from_le_bytes(colors[0]);
        self.digest = (self.digest ^ u64::from(sum))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(23);
        let points = self.dpi.recip();
        self.mesh
            .vertices
            .extend((0..corners.len()).map(|corner| Vertex {
                position: (corners[corner].0 * points).extend(0.0),
                uv: corners[corner].1 / atlas::SIDE as f32,
                color: colors[corner / 2],
                normal: Vec4::ZERO,
            }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phone_on_its_side_has_the_short_layout_and_a_scaled_desktop_has_not() {
        let height =
            |pixels: Vec2, dpi, is_a_page| (pixels.y / scale_for(pixels, dpi, is_a_page)).round();
        assert_eq!(height(vec2(1688.0, 780.0), 2.0, true), SHORT_SIZE.y);
        assert_eq!(height(vec2(960.0, 400.0), 1.0, false), SHORT_SIZE.y);
        for dpi in [1.0, 1.25, 1.5, 2.0] {
            assert_eq!(height(vec2(1280.0, 720.0), dpi, false), LEAST_SIZE.y);
        }
    }
}
