//! One texture that holds every picture, each made when it is first needed.

use std::collections::HashMap;

use counterstack_shared::rules::Block;
use foldhash::fast::FixedState;
use macroquad::math::{Rect, Vec2};
use macroquad::texture::{Image, Texture2D};

use super::shapes::Shape;
use super::text::Face;

pub(super) const SIDE: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Shape(Shape),
    /// A character, at a size in quarter pixels.
    Glyph(Face, char, u16),
    /// One layer of a drawing, by the hash of its text, at a size in pixels.
    Layer(u64, u16),
    /// A block of a player's own skin.
    Tile(u32, Block, u16),
}

/// A grey picture, which is tinted when it is drawn.
pub(super) struct Picture {
    pub(super) width: usize,
    pub(super) height: usize,
    /// From the point at which it is drawn to its top-left corner.
    pub(super) offset: Vec2,
    /// Brightness and opacity, row by row.
    pub(super) pixels: Vec<(f32, f32)>,
}

/// A picture in colour.
pub(super) struct Bitmap {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) offset: Vec2,
    pub(super) pixels: Vec<[u8; 4]>,
}

impl From<Picture> for Bitmap {
    fn from(picture: Picture) -> Self {
        let pixel = |&(brightness, opacity): &(f32, f32)| {
            let [grey, alpha] = [brightness, opacity].map(|level| (level * 255.0 + 0.5) as u8);
            [grey, grey, grey, alpha]
        };
        Self {
            width: picture.width,
            height: picture.height,
            offset: picture.offset,
            pixels: picture.pixels.iter().map(pixel).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sprite {
    /// Its place in the texture, in pixels.
    pub(super) source: Rect,
    pub(super) offset: Vec2,
}

pub(super) struct Atlas {
    /// With none, the pictures are in `texels`.
    pub(super) texture: Option<Texture2D>,
    /// In as many rows of [`SIDE`] as it takes.
    pub(super) texels: Vec<[u8; 4]>,
    sprites: HashMap<Key, Sprite, FixedState>,
    /// The free corner and the height of each row of pictures.
    shelves: Vec<(usize, usize, usize)>,
    next_shelf: usize,
}

impl Atlas {
    pub(super) fn new() -> Self {
        let texture = Texture2D::from_rgba8(SIDE as u16, SIDE as u16, &vec![0; SIDE * SIDE * 4]);
        Self {
            texture: Some(texture),
            ..Self::in_memory()
        }
    }

    /// It is never full.
    pub(super) fn in_memory() -> Self {
        Self {
            texture: None,
            texels: Vec::new(),
            sprites: HashMap::default(),
            shelves: Vec::new(),
            next_shelf: 0,
        }
    }

    pub(super) fn get(&self, key: Key) -> Option<Sprite> {
        self.sprites.get(&key).copied()
    }

    /// Returns `None` if the texture is full.
    pub(super) fn insert(&mut self, key: Key, picture: &Bitmap) -> Option<Sprite> {
        // A clear border keeps filtering from picking up a neighbour.
        let width = picture.width + 2;
        let height = picture.height + 2;
        // Like heights share a shelf, or one tall picture would waste most of a row of small ones.
        let fresh = height.next_multiple_of(8);
        let has_room = width <= SIDE && (self.next_shelf + fresh <= SIDE || self.texture.is_none());
        let suits = |&(x, _, tall): &(usize, usize, usize)| {
            x + width <= SIDE && height <= tall && (tall <= fresh * 3 / 2 || !has_room)
        };
        if has_room && !self.shelves.iter().any(suits) {
            self.shelves.push((0, self.next_shelf, fresh));
            self.next_shelf += fresh;
        }
        let shelves = self.shelves.iter_mut().filter(|shelf| suits(shelf));
        let shelf = shelves.min_by_key(|shelf| shelf.2)?;
        let (x, y) = (shelf.0, shelf.1);
        shelf.0 += width;

        let mut bytes = [255, 255, 255, 0].repeat(width * height);
        for (index, pixel) in picture.pixels.iter().enumerate() {
            let at = 4 * ((index / picture.width + 1) * width + index % picture.width + 1);
            bytes[at..at + 4].copy_from_slice(pixel);
        }
        if let Some(texture) = &self.texture {
            let image = Image {
                bytes,
                width: width as u16,
                height: height as u16,
            };
            texture.update_part(&image, x as i32, y as i32, width as i32, height as i32);
        } else {
            self.texels.resize(self.next_shelf * SIDE, [0; 4]);
            for (index, &texel) in bytes.as_chunks().0.iter().enumerate() {
                self.texels[(y + index / width) * SIDE + x + index % width] = texel;
            }
        }
        let source = Rect::new(
            (x + 1) as f32,
            (y + 1) as f32,
            picture.width as f32,
            picture.height as f32,
        );
        let sprite = Sprite {
            source,
            offset: picture.offset,
        };
        self.sprites.insert(key, sprite);
        Some(sprite)
    }
}
