//! Blocks and ghosts, in the player's skin.

use counterstack_shared::rules::{Block, Piece};
use macroquad::color::{BLANK, Color, WHITE};
use macroquad::math::{Rect, Vec2, vec2};

use super::atlas::Key;
use super::shapes::Shape;
use super::{Canvas, Joins, Skin, SkinChoice, theme};

/// A colour, and how far a block is mixed towards it.
pub(crate) type Wash = (Color, f32);

impl Canvas {
    fn skin(&self) -> Skin {
        match self.look.skin {
            SkinChoice::Ours(skin) => skin,
            SkinChoice::File(_) if self.look.own_skin.is_some() => Skin::Tile,
            SkinChoice::File(_) => Skin::default(),
        }
    }

    /// The skin's own, so that one which is not connected has a single picture.
    fn joins(&self, joins: impl FnOnce() -> Joins) -> Joins {
        match self.skin().is_connected() {
            true => joins(),
            false => Joins::default(),
        }
    }

    /// One cell by itself. `rect` should be a whole number of pixels wide.
    pub(crate) fn block(&mut self, rect: Rect, block: Block) {
        self.joined_block(rect, block, Joins::default, (WHITE, 0.0));
    }

    /// Garbage always has its hatching, and pieces have their marks if the player wants them.
    pub(crate) fn joined_block(
        &mut self,
        rect: Rect,
        block: Block,
        joins: impl FnOnce() -> Joins,
        (wash, amount): Wash,
    ) {
        let is_garbage = block == Block::Garbage;
        if let Some(own) = self.look.own_skin.clone() {
            self.square(rect, theme::mix(WHITE, wash, amount), |canvas, side| {
                canvas.sprite(Key::Tile(own.id, block, side), || {
                    own.tile(block, side.into())
                })
            });
        } else {
            let (skin, joins) = (self.skin(), self.joins(joins));
            let color = theme::mix(self.look.of_block(block), wash, amount);
            self.square(rect, color, |canvas, side| {
                canvas.shape(Shape::Block(skin, joins, is_garbage, side))
            });
        }
        if self.look.patterns && !is_garbage {
            self.square(rect, theme::INK.with_alpha(0.75), |canvas, side| {
                canvas.shape(Shape::Mark(block, side))
            });
        }
    }

    /// Makes every picture that a stack of this size can need, so that no frame of play has to.
    pub(crate) fn prepare_blocks(&mut self, side: f32) {
        for joins in Joins::all() {
            let unseen = Rect::new(0.0, 0.0, side, side);
            let (skin, joins) = (self.skin(), self.joins(|| joins));
            self.square(unseen, BLANK, |canvas, side| {
                canvas.shape(Shape::Block(skin, joins, false, side))
            });
        }
    }

    /// A cell of no piece, in any colour.
    pub(crate) fn plain_block(&mut self, rect: Rect, color: Color) {
        let skin = self.skin();
        self.square(rect, color, |canvas, side| {
            canvas.shape(Shape::Block(skin, Joins::default(), false, side))
        });
    }

    /// A cell where a piece would be.
    pub(crate) fn ghost(&mut self, rect: Rect, joins: impl FnOnce() -> Joins, color: Color) {
        let (skin, joins) = (self.skin(), self.joins(joins));
        self.square(rect, color, |canvas, side| {
            canvas.shape(Shape::Ghost(skin, joins, side))
        });
    }

    /// A picture in blocks, top row first, as large as fits. A piece's letter is its colour and in
    /// lower case its ghost; `G` is garbage and `W` is white.
    pub(crate) fn mosaic(&mut self, rect: Rect, rows: &[impl AsRef<str>]) {
        let widths = rows.iter().map(|row| row.as_ref().len());
        let size = vec2(widths.max().unwrap_or(0) as f32, rows.len() as f32);
        let scale = self.pixels_per_unit();
        let cell = ((rect.size() / size.max(Vec2::ONE)).min_element() * scale)
            .floor()
            .max(1.0)
            / scale;
        let corner = ((rect.center() - size * cell / 2.0) * scale).round() / scale;
        let letter_at = |x: usize, y: usize| rows.get(y)?.as_ref().as_bytes().get(x).copied();
        for (y, row) in rows.iter().enumerate() {
            for (x, letter) in row.as_ref().bytes().enumerate() {
                let (left, top) = (corner.x + x as f32 * cell, corner.y + y as f32 * cell);
                let place = Rect::new(left, top, cell, cell);
                let block = match (letter, Piece::from_letter(letter.into())) {
                    (b'G', _) => Some(Block::Garbage),
                    (b'W', _) => None,
                    (_, Some(piece)) => Some(Block::Piece(piece)),
                    (_, None) => continue,
                };
                let joins = || {
                    Joins::by(|right, down| {
                        let x = x.wrapping_add_signed(right.into());
                        letter_at(x, y.wrapping_add_signed(down.into())) == Some(letter)
                    })
                };
                let color = block.map_or(theme::TEXT, |block| self.look.of_block(block));
                match block {
                    _ if letter.is_ascii_lowercase() => self.ghost(place, joins, color),
                    // A block's rim and corners would be all that showed.
                    _ if cell * scale < 7.0 => self.fill(place, color),
                    Some(block) => self.joined_block(place, block, joins, (WHITE, 0.0)),
                    None => self.plain_block(place, color),
                }
            }
        }
    }
}
