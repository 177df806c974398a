//! The palette.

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
/// A fourth side, and a quad.
pub(crate) const AZURE: Color = Color::from_hex(0x5bc8ff);
/// A defeat, or a problem.
pub(crate) const CORAL: Color = Color::from_hex(0xff7a6b);
/// Garbage on its way, and warnings.
pub(crate) const AMBER: Color = Color::from_hex(0xffc857);
/// Garbage about to rise, and errors.
pub(crate) const RED: Color = Color::from_hex(0xff4560);

pub(crate) const GARBAGE: Color = Color::from_hex(0x7d86a6);

/// The player's own team has the player's own colour.
pub(crate) fn of_team(team: u8, own: Option<u8>) -> Color {
    [MINT, IRIS, AMBER, AZURE][usize::from(team ^ own.unwrap_or(0)) % 4]
}

/// `from` at 0 and `to` at 1.
pub(crate) fn mix(from: Color, to: Color, amount: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), amount.clamp(0.0, 1.0)))
}
