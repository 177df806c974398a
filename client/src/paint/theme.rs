//! The colours. A theme is a place, and sets the ground and the two sides. Whatever warns is the
//! same in all of them.

use std::cell::Cell;

use macroquad::color::Color;
use serde::Deserialize;

pub(crate) const TEXT: Color = Color::from_hex(0xf6f4ff);
pub(crate) const INK: Color = Color::from_hex(0x0b0d1c);

/// A fourth side, and a quad.
pub(crate) const AZURE: Color = Color::from_hex(0x5bc8ff);
/// A defeat, or a problem.
pub(crate) const CORAL: Color = Color::from_hex(0xff7a6b);
/// Garbage on its way, and warnings.
pub(crate) const AMBER: Color = Color::from_hex(0xffc857);
/// Garbage about to rise, and errors.
pub(crate) const RED: Color = Color::from_hex(0xff4560);

pub(crate) const GARBAGE: Color = Color::from_hex(0x7d86a6);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    #[default]
    Dusk,
    Ember,
    Reef,
    Slate,
}

thread_local! {
    static IN_USE: Cell<Theme> = const { Cell::new(Theme::Dusk) };
}

impl Theme {
    pub(crate) const ALL: [Self; 4] = [Self::Dusk, Self::Ember, Self::Reef, Self::Slate];

    /// For all that this thread draws from now on.
    pub(crate) fn apply(self) {
        IN_USE.set(self);
    }
}

fn by_theme(colors: [u32; Theme::ALL.len()]) -> Color {
    Color::from_hex(colors[IN_USE.get() as usize])
}

pub(crate) fn sky_top() -> Color {
    by_theme([0x0d0f2b, 0x170b14, 0x04161f, 0x060607])
}

pub(crate) fn sky_bottom() -> Color {
    by_theme([0x3a1f5c, 0x4f1c22, 0x052b37, 0x1c1d22])
}

pub(crate) fn sun() -> Color {
    by_theme([0xff7e8a, 0xff8f3c, 0x4cd2cc, 0xb4bacb])
}

pub(crate) fn well() -> Color {
    by_theme([0x080919, 0x0f070c, 0x030e14, 0x000000])
}

pub(crate) fn panel() -> Color {
    by_theme([0x181a3d, 0x27141e, 0x0a2531, 0x17181c])
}

pub(crate) fn control() -> Color {
    by_theme([0x282a5a, 0x3e212d, 0x103545, 0x2a2c33])
}

pub(crate) fn line() -> Color {
    by_theme([0x434680, 0x653b47, 0x285c6e, 0x50535e])
}

pub(crate) fn muted() -> Color {
    by_theme([0xaaaedb, 0xd2adb2, 0x9cc3cf, 0xb9bcc7])
}

/// The player's own side, and whatever has the focus.
pub(crate) fn accent() -> Color {
    by_theme([0x4ff0c4, 0x8df5d8, 0x9ffcc4, 0x7cf5e6])
}

/// The other side. It is far from red, which on a board means danger.
pub(crate) fn rival() -> Color {
    by_theme([0xa99bff, 0xbf94ff, 0xb79bff, 0xa595ff])
}

/// The player's own team has the player's own colour.
pub(crate) fn of_team(team: u8, own: Option<u8>) -> Color {
    [accent(), rival(), AMBER, AZURE][usize::from(team ^ own.unwrap_or(0)) % 4]
}

/// `from` at 0 and `to` at 1.
pub(crate) fn mix(from: Color, to: Color, amount: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), amount.clamp(0.0, 1.0)))
}
