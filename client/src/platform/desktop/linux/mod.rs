//! Keys, gamepads and sound on Linux, with no library that would need a -dev package to build.

mod alsa;
mod gamepads;
mod keyboard;
mod keys;

use std::time::Duration;

pub(super) use alsa::play_through;
pub(crate) use gamepads::Gamepads;
pub(crate) use keyboard::{key_label, refresh_keyboard, watch_keyboard, witnessed};

/// Sleeps for up to `longest`, or until the player does something.
pub(crate) fn doze(longest: Duration, gamepads: &mut Gamepads) {
    const GLANCE: Duration = Duration::from_millis(10);
    let started = super::now();
    loop {
        let (slept, stirred) = (super::now() - started, keyboard::has_stirred());
        if stirred.unwrap_or(slept >= super::BLIND_DOZE)
            || gamepads.has_stirred()
            || slept >= longest
        {
            return;
        }
        std::thread::sleep(GLANCE);
    }
}
