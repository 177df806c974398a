//! How the player wants the game to look.

use std::sync::Arc;

use counterstack_shared::rules::{Block, Piece};
use macroquad::color::Color;
use serde::Deserialize;

use super::own_skin::OwnSkin;
use super::theme::{self, Theme};
use super::{Gauge, Gauges, SkinChoice};

/// The `[look]` table of the settings file.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Look {
    pub(crate) theme: Theme,
    /// Whether the landscape is drawn, and not a plain ground.
    pub(crate) scenery: bool,
    pub(crate) skin: SkinChoice,
    /// The file that `skin` names, once it has been read.
    #[serde(skip)]
    pub(crate) own_skin: Option<Arc<OwnSkin>>,
    pub(crate) palette: Palette,
    /// Whether each kind of piece carries a mark of its own.
    pub(crate) patterns: bool,
    /// Nothing shakes, flies, flashes or pulses. The same things are told by still signs.
    pub(crate) reduced_motion: bool,
    pub(crate) full_screen: bool,
    /// These four are percentages.
    pub(crate) board_size: u16,
    pub(crate) ghost: u16,
    pub(crate) grid: u16,
    pub(crate) shake: u16,
    pub(crate) figures: Gauges,
    /// For a player alone.
    pub(crate) solo_figures: Gauges,
}

impl Default for Look {
    fn default() -> Self {
        use Gauge::{Apm, Level, Lines, Pps, Score, Time, Vs};
        Self {
            theme: Theme::default(),
            scenery: true,
            skin: SkinChoice::default(),
            own_skin: None,
            palette: Palette::default(),
            patterns: false,
            reduced_motion: false,
            full_screen: false,
            board_size: 100,
            ghost: 80,
            grid: 30,
            shake: 50,
            figures: Gauges(vec![Time, Apm, Pps, Vs]),
            solo_figures: Gauges(vec![Time, Apm, Pps, Score, Lines, Level]),
        }
    }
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
    pub(crate) const SMALLEST_BOARD: u16 = 60;

    pub(crate) fn of_piece(&self, piece: Piece) -> Color {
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

    pub(crate) fn of_block(&self, block: Block) -> Color {
        match block {
            Block::Piece(piece) => self.of_piece(piece),
            Block::Garbage => theme::GARBAGE,
        }
    }
}
