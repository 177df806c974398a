//! What differs between a desktop and a browser, as a desktop has it. `browser` has the same items.

mod background;
mod host;
mod window;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub(crate) use background::{Background, Errand};
use counterstack_shared::net::{Invite, PageAt, RoomName};
pub(crate) use counterstack_shared::quic::Client;
pub(crate) use host::Host;
use macroquad::math::Rect;
use macroquad::miniquad;
pub(crate) use window::{open_window, require_display};

use crate::ui::{Id, Typed, Typing};

pub(crate) const IS_BROWSER: bool = false;

/// Since some moment early in this run.
pub(crate) fn now() -> Duration {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed()
}

pub(crate) fn rest_until(time: Duration) {
    std::thread::sleep(time.saturating_sub(now()));
}

/// Whether to expect fingers before any has touched.
pub(crate) fn is_for_touch() -> bool {
    false
}

/// The font that has every glyph, once it is to hand.
pub(crate) fn whole_font() -> Option<&'static [u8]> {
    Some(include_bytes!("../../../assets/fonts/MPLUS1-Medium.ttf"))
}

pub(crate) fn copy(text: &str) {
    miniquad::window::clipboard_set(text);
}

/// `_what` is for asking the player, where the clipboard cannot be read.
pub(crate) fn paste(_what: &str) -> String {
    miniquad::window::clipboard_get().unwrap_or_default()
}

/// A file that the player has just dropped on the window, or chosen.
pub(crate) fn opened_file() -> Option<PathBuf> {
    macroquad::input::get_dropped_files().into_iter().find_map(|file| file.path)
}

/// Returns false if there is no dialog for that, so that the game has to show its own.
pub(crate) fn ask_for_file() -> bool {
    false
}

/// Gives the player a file that they have no other way to reach.
pub(crate) fn download(_: &Path) {}

/// Has the system edit a text field, if it does that better than the game.
pub(crate) fn edit_text(_: &Typing<'_>) -> Option<Typed> {
    None
}

/// Told at the end of each frame. Returns any trouble that the player should hear of.
pub(crate) fn frame_drawn(_controls: &[(Id, Rect)], _playing: bool) -> Option<String> {
    None
}

pub(crate) fn toggle_full_screen() {}

/// The server that the game itself came from.
pub(crate) fn home_server() -> Option<Invite> {
    None
}

/// Where browsers should go, given where the server says that its page is.
pub(crate) fn page_for_links(announced: Option<&PageAt>) -> Option<PageAt> {
    announced.cloned()
}

/// Returns whether the game has left for another server's page, as `typed` needs.
pub(crate) fn leave_for(_typed: &str, _: &Invite) -> bool {
    false
}

/// Told which room the player is in.
pub(crate) fn note_room(_: Option<&RoomName>) {}

/// Told when the server speaks another version.
pub(crate) fn note_wrong_version() {}

/// For whoever started the game from a terminal. Nobody need be reading.
pub(crate) fn print(line: &str) {
    _ = writeln!(std::io::stdout(), "{line}");
}
