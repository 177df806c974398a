//! What differs between a desktop and a browser, as a desktop has it. `browser` has the same items.

mod background;
mod clipboard;
mod host;
mod input_method;
mod mixer;
mod nearby;
mod recording;
#[cfg(any(test, not(target_os = "linux")))]
mod reopening;
mod router;
mod speakers;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere/mod.rs")]
mod system;
mod window;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

pub(crate) use background::{Background, Poller};
pub(crate) use clipboard::{copy, paste};
use counterstack_shared::cause;
use counterstack_shared::files::FileError;
use counterstack_shared::net::{Invite, PageAt, RoomName};
pub(crate) use counterstack_shared::quic::Client;
pub(crate) use host::Host;
pub(crate) use input_method::allow_input_method;
use macroquad::math::Rect;
use macroquad::miniquad;
pub(crate) use nearby::Nearby;
pub(crate) use router::is_told_to_quit;
pub(crate) use speakers::{Audition, Speakers, room_for_recordings, sound_of};
pub(crate) use system::{Gamepads, doze, key_label, refresh_keyboard, watch_keyboard, witnessed};
pub(crate) use window::{open_window, opened_files, require_display};

use crate::platform::{StorageTrouble, Typed, Typing};

pub(crate) const IS_BROWSER: bool = false;

/// The longest sleep where nothing can tell that the player has stirred.
const BLIND_DOZE: Duration = Duration::from_millis(50);

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Since some moment early in this run.
pub(crate) fn now() -> Duration {
    EPOCH.elapsed()
}

/// A time as [`Client`] takes it.
pub(crate) fn moment(time: Duration) -> Instant {
    *EPOCH + time
}

/// When something that has just happened did. The wall clock can jump, so it is believed only so far.
fn time_of(event: SystemTime) -> Duration {
    now().saturating_sub(
        event
            .elapsed()
            .unwrap_or_default()
            .min(Duration::from_secs(1)),
    )
}

/// The languages that the player reads, best first, as in `ja-JP`.
pub(crate) fn locales() -> Vec<String> {
    sys_locale::get_locales().collect()
}

/// A page words its own notices, and draws its text fields, in the language that is spoken.
pub(crate) fn note_language(_: &str) {}

pub(crate) fn rest_until(time: Duration) {
    std::thread::sleep(time.saturating_sub(now()));
}

/// Whether to expect fingers before any has touched.
pub(crate) fn is_for_touch() -> bool {
    false
}

/// Returns false if there is no dialog for that, so that the game has to show its own.
pub(crate) fn ask_for_file() -> bool {
    false
}

/// Gives the player a file, or a folder as one archive, that they have no other way to reach.
pub(crate) fn download(_: &Path) {}

/// The same for a file that the game does not keep.
pub(crate) fn download_bytes(_name: &Path, _: &[u8]) {}

/// Has the system edit a text field, if it does that better than the game.
pub(crate) fn edit_text(typing: &Typing<'_>) -> Option<Typed> {
    if typing.has_focus {
        input_method::want();
    }
    None
}

/// Told at the end of each frame. Returns why the platform's own writes wait, if they do.
pub(crate) fn frame_drawn(_controls: &[(&str, Rect)], playing: bool) -> Option<StorageTrouble> {
    input_method::end_frame(playing);
    None
}

/// Whether the system's own Back has been pressed. It is told what leaving would mean.
pub(crate) fn went_back(_has_screen_beneath: bool, _has_work_to_lose: bool) -> bool {
    false
}

/// `wanted` is the setting. A browser goes by what it finds, since the player can leave there at any time.
pub(crate) fn set_full_screen(wanted: bool) {
    miniquad::window::set_fullscreen(wanted);
}

/// The server that the game itself came from.
pub(crate) fn home_server() -> Option<Invite> {
    None
}

/// The server for quick match, given the invite that the settings have saved.
pub(crate) fn ladder_server(saved: &str) -> Option<Invite> {
    Some(Invite {
        room: None,
        ..saved.parse().ok()?
    })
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
pub(crate) fn ask_for_lasting_storage() {}

pub(crate) fn note_wrong_version() {}

/// For whoever started the game from a terminal. Nobody need be reading.
pub(crate) fn print(line: &str) {
    _ = writeln!(std::io::stdout(), "{line}");
}

/// Whether one of [`opened_files`] can be read without waiting.
pub(crate) fn is_readable_yet(_: &Path) -> bool {
    true
}

/// If `path` is a folder, the files in it at any depth that are not hidden, in the order of their names.
pub(crate) fn files_within(path: &Path) -> Option<Vec<Result<PathBuf, FileError>>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown);
    let file = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => Some(entry.into_path())
            .filter(|path| path.is_file())
            .map(Ok),
        Err(error) => Some(Err(FileError::contents(
            error.path().unwrap_or(path),
            cause!("cannot read it: {0}", because error.io_error()?),
        ))),
    };
    path.is_dir().then(|| entries.filter_map(file).collect())
}

/// A desktop game has no address of its own, so the link is to the usual viewer. The game reads it too.
pub(crate) fn link_to_fumen(fumen: &str) -> String {
    format!("https://fumen.zui.jp/?{fumen}")
}
