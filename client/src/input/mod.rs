//! The window's events, in the order that they happened, and what the keys mean in play.

mod bindings;
mod handling;

use std::collections::VecDeque;

use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Vec2, vec2};
use macroquad::miniquad::{self, EventHandler, KeyMods};

pub(crate) use bindings::{Bindings, Control};
pub(crate) use handling::{Controls, Handling};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    KeyDown {
        key: KeyCode,
        repeat: bool,
        shift: bool,
        command: bool,
    },
    KeyUp(KeyCode),
    Char(char),
    /// In pixels. A finger is a pointer too.
    PointerMoved(Vec2),
    PointerDown(Vec2),
    PointerUp(Vec2),
    /// Positive is up.
    Wheel(f32),
    /// No release will come for any key that is down.
    FocusLost,
}

impl Input {
    /// Whether it can change which control or screen the events after it are meant for.
    fn is_decisive(&self) -> bool {
        use KeyCode::{Down, Enter, Escape, KpEnter, Left, Right, Tab, Up};
        matches!(
            self,
            Self::KeyDown { key: Up | Down | Left | Right | Tab | Enter | KpEnter | Escape, .. }
                | Self::PointerDown(_)
                | Self::PointerUp(_)
        )
    }
}

#[derive(Default)]
pub(crate) struct Inbox {
    events: VecDeque<Input>,
    /// Kept here because the platform's own repeat flag is wrong after a change of focus.
    held: Vec<KeyCode>,
    unfocused: bool,
}

impl Inbox {
    /// The events for one frame. Play takes all that there are. A menu takes one decision a frame,
    /// so that fast keys land on the control that they were aimed at.
    pub(crate) fn take(&mut self, playing: bool) -> Vec<Input> {
        let ends_frame = |event: &Input| {
            if playing {
                matches!(event, Input::KeyDown { key: KeyCode::Escape, .. })
            } else {
                event.is_decisive()
            }
        };
        let count =
            self.events.iter().position(ends_frame).map_or(self.events.len(), |last| last + 1);
        self.events.drain(..count).collect()
    }

    /// X11 can take the focus and give it straight back, which is no reason to pause.
    pub(crate) fn is_unfocused(&self) -> bool {
        self.unfocused
    }

    /// Reads the clipboard. Releases are lost while that waits, so every key counts as released.
    pub(crate) fn paste(&mut self) -> String {
        let text = miniquad::window::clipboard_get().unwrap_or_default();
        self.events.extend(self.held.drain(..).map(Input::KeyUp));
        text
    }
}

impl EventHandler for Inbox {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, _: bool) {
        let repeat = self.held.contains(&key);
        if !repeat {
            self.held.push(key);
        }
        self.events.push_back(Input::KeyDown {
            key,
            repeat,
            shift: mods.shift,
            command: mods.ctrl || mods.logo,
        });
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.held.retain(|&held| held != key);
        self.events.push_back(Input::KeyUp(key));
    }

    fn char_event(&mut self, c: char, mods: KeyMods, _: bool) {
        // Windows reports AltGr as Ctrl and Alt; macOS reports function keys as private-use characters.
        let shortcut = mods.logo || (mods.ctrl && !mods.alt);
        if !(shortcut || c.is_control() || ('\u{e000}'..='\u{f8ff}').contains(&c)) {
            self.events.push_back(Input::Char(c));
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push_back(Input::PointerMoved(vec2(x, y)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.extend((button == MouseButton::Left).then_some(Input::PointerDown(vec2(x, y))));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.extend((button == MouseButton::Left).then_some(Input::PointerUp(vec2(x, y))));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.events.extend((y != 0.0).then_some(Input::Wheel(y.signum())));
    }

    fn window_restored_event(&mut self) {
        self.unfocused = false;
    }

    fn window_minimized_event(&mut self) {
        self.unfocused = true;
        self.held.clear();
        self.events.push_back(Input::FocusLost);
    }
}
