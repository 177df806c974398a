//! The puzzles that come with the game.

use std::sync::OnceLock;

use counterstack_bot::puzzle::Shipped;

use crate::platform::asset;

/// The easiest first. A page has none until they have arrived.
pub(crate) fn shipped_puzzles() -> &'static [Shipped] {
    static READ: OnceLock<Vec<Shipped>> = OnceLock::new();
    let Some(file) = asset!("../../bot/assets/puzzles.txt").bytes() else {
        return &[];
    };
    READ.get_or_init(|| Shipped::read_all(&String::from_utf8_lossy(file)).unwrap_or_default())
}
