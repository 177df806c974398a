//! Starting the game in a browser.

use std::process::ExitCode;

use counterstack_shared::{Cause, Name};

use crate::messages::tr;
use crate::play::broadcast::ScreenLink;
use crate::play::online::{Errand, OnlineGame};
use crate::profile::last_room;
use crate::screens::{Alert, Editor, JoinForm, Online, Screen, Shell};
use crate::{platform, window};

/// Returns once the page has been set to call for each frame.
pub fn run() -> ExitCode {
    platform::install();
    let opened = match ScreenLink::is_in(&platform::linked_text()) {
        true => window::project(screen_link()),
        false => window::open(None, |shell| Ok(linked_screen(shell))),
    };
    match opened {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

/// A page dials only where it came from, so the address in the link is never used.
fn screen_link() -> Result<ScreenLink, Cause> {
    format!("http://page/{}", platform::linked_text()).parse()
}

/// A link with a position in it opens into the editor, and one with a replay into the viewer.
/// One with a room opens into that room, once the player has given a name.
fn linked_screen(shell: &mut Shell) -> Option<Box<dyn Screen>> {
    if let Some(fumen) = platform::linked_fumen() {
        return Some(Box::new(Editor::of_fumen(shell, fumen)));
    }
    if let Some(errand) = Errand::in_link(&platform::linked_text()) {
        // A code is good for one use, and is no address to keep.
        if matches!(errand, Errand::Collect(_)) {
            platform::note_room(None);
        }
        return Some(match OnlineGame::join_here(&shell.profile, None, false) {
            Ok(game) => Box::new(Online::from(game).for_errand(Some(errand))),
            Err(error) => Box::new(Alert::new(tr("cannot_join"), &error)),
        });
    }
    let room = platform::linked_room()?;
    let profile = &shell.profile;
    let is_nameless =
        profile.settings.name == Name::new("") && last_room::recall(&profile.home).is_none();
    if (!profile.settings.welcomed || is_nameless) && platform::home_server().is_some() {
        return Some(Box::new(JoinForm::for_link(shell, room)));
    }
    Some(
        match OnlineGame::join_here(&shell.profile, Some(room), false) {
            Ok(online) => Box::new(Online::from(online)),
            Err(error) => Box::new(Alert::new(tr("cannot_join"), &error)),
        },
    )
}

/// What the worker that makes sound calls instead of `main`.
#[expect(unsafe_code, reason = "platform glue")]
// SAFETY: nothing else in the program exports this name.
#[unsafe(no_mangle)]
extern "C" fn counterstack_sound(score_length: usize, which: usize, blocks: usize, rate: u32) {
    platform::work_on_sound(crate::sound::BANK, score_length, which, blocks, rate);
}
