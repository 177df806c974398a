//! The palette.

use counterstack_shared::rules::{Block, Piece};
use macroquad::color::Color;

pub(crate) const SKY_TOP: Color = Color::from_hex(0x0b1020);
pub(crate) const SKY_BOTTOM: Color = Color::from_hex(0x161a36);
pub(crate) const WELL: Color = Color::from_hex(0x070a15);
pub(crate) const PANEL: Color = Color::from_hex(0x171d38);
pub(crate) const CONTROL: Color = Color::from_hex(0x232b4e);
pub(crate) const LINE: Color = Color::from_hex(0x39446f);

pub(crate) const TEXT: Color = Color::from_hex(0xf1f4ff);
pub(crate) const MUTED: Color = Color::from_hex(0x97a2cc);
pub(crate) const INK: Color = Color::from_hex(0x0b1020);

/// The player's own side, and whatever has the focus.
pub(crate) const MINT: Color = Color::from_hex(0x4ff0c4);
/// The other side. It is far from red, which on a board means danger.
pub(crate) const IRIS: Color = Color::from_hex(0xa99bff);
/// A defeat, or a problem.
pub(crate) const CORAL: Color = Color::from_hex(0xff7a6b);
/// Garbage on its way, and warnings.
pub(crate) const AMBER: Color = Color::from_hex(0xffc857);
/// Garbage about to rise, and errors.
pub(crate) const RED: Color = Color::from_hex(0xff4560);

pub(crate) const GARBAGE: Color = Color::from_hex(0x7d86a6);

pub(crate) fn of_piece(piece: Piece) -> Color {
    Color::from_hex(match piece {
        Piece::I => 0x46dcf0,
        Piece::O => 0xffd953,
        Piece::T => 0xc67bff,
        Piece::J => 0x5b8cff,
        Piece::L => 0xffa04a,
        Piece::S => 0x72e56f,
        Piece::Z => 0xff6480,
    })
}

pub(crate) fn of_block(block: Block) -> Color {
    match block {
        Block::Piece(piece) => of_piece(piece),
        Block::Garbage => GARBAGE,
    }
}

/// The player's own team has the player's own colour.
pub(crate) fn of_team(team: u8, own: Option<u8>) -> Color {
    [MINT, IRIS, AMBER, of_piece(Piece::J)][usize::from(team ^ own.unwrap_or(0)) % 4]
}

/// `from` at 0 and `to` at 1.
pub(crate) fn mix(from: Color, to: Color, amount: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), amount.clamp(0.0, 1.0)))
}
