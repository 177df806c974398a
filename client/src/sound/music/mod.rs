//! The game's own music, which is played from scores as it is heard.

mod band;
mod instrument;
mod layer;
mod score;
mod space;
#[cfg(test)]
mod tests;

pub(crate) use layer::Layer;
#[cfg(not(target_family = "wasm"))]
pub(crate) use score::Mistake;
pub(crate) use score::Score;

use crate::platform::{Asset, Music, asset};

pub(crate) struct Piece {
    /// As the settings file has it.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) score: Asset,
}

macro_rules! piece {
    ($name:literal, $title:literal) => {
        Piece {
            name: $name,
            title: $title,
            score: asset!(concat!("music/", $name, ".score")),
        }
    };
}

/// The first is for the menus, and the rest take turns in matches.
pub(crate) static PIECES: [Piece; 5] = [
    piece!("lanterns", "Lanterns"),
    piece!("ridgeline", "Ridgeline"),
    piece!("kites", "Paper Kites"),
    piece!("undertow", "Undertow"),
    piece!("switchback", "Switchback"),
];

impl Piece {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        PIECES.iter().find(|it| {
            [it.name, it.title]
                .iter()
                .any(|its| its.eq_ignore_ascii_case(name))
        })
    }
}

pub(super) fn band(score: &[u8], rate: u32) -> Option<Box<dyn Music>> {
    let score = Score::read(str::from_utf8(score).ok()?).ok()?;
    Some(Box::new(band::Band::new(score, rate)))
}
