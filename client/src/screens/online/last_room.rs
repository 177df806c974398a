//! A note of the room that the player is in, so that a restarted game can offer the way back.

use std::path::PathBuf;
use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::net::Invite;

/// The note is renewed with each round, and no round lasts longer than this.
const STALE_AFTER: Duration = Duration::from_secs(2 * 60 * 60);

fn path(home: &Home) -> PathBuf {
    home.path("last_room")
}

/// A seat is returned to under the name that took it.
pub(super) fn remember(home: &Home, invite: &Invite, name: &Name) -> Result<(), FileError> {
    files::write(&path(home), format!("counterstack://{invite}\n{name}\n").as_bytes())
}

pub(super) fn forget(home: &Home) {
    // At worst the menu offers a room that is gone.
    _ = std::fs::remove_file(path(home));
}

pub(in crate::screens) fn recall(home: &Home) -> Option<(Invite, Name)> {
    let age = path(home).metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    let note = files::read_text(&path(home)).ok().filter(|_| age < STALE_AFTER)?;
    let (invite, name) = note.split_once('\n')?;
    Some((invite.parse().ok()?, Name::new(name)))
}
