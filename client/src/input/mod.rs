//! The window's events, in the order that they happened, and what the keys mean in play.

mod bindings;
mod gestures;
mod handling;
mod pad;
mod touch;

use std::collections::VecDeque;

use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Vec2, vec2};
use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase};

pub(crate) use bindings::{Bindings, Control};
pub(crate) use handling::{Controls, Handling};
pub(crate) use pad::{Moved, Pad, Spot};
pub(crate) use touch::{Fingers, TouchSettings};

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
    /// In pixels.
    PointerMoved(Vec2),
    PointerDown(Vec2),
    PointerUp(Vec2),
    /// The press is over, and was no click.
    PointerCancelled,
    /// Positive is up.
    Wheel(f32),
    /// No release will come for any key that is down.
    FocusLost,
    /// A finger, at a point in pixels. The first one down is the pointer too.
    Touch(u64, TouchPhase, Vec2),
    /// What a finger has come to mean.
    Press(Source, Control),
    Release(Source),
}

/// Something that can hold a control down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Key(KeyCode),
    Finger(u64),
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
    /// The finger that is the pointer.
    pointing: Option<u64>,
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
    pub(crate) fn paste(&mut self, what: &str) -> String {
        let text = crate::platform::paste(what);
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

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        let at = vec2(x, y);
        self.events.push_back(Input::Touch(id, phase, at));
        if phase == TouchPhase::Started && self.pointing.is_none() {
            self.pointing = Some(id);
        }
        if self.pointing == Some(id) {
            self.events.push_back(match phase {
                TouchPhase::Started => Input::PointerDown(at),
                TouchPhase::Moved => Input::PointerMoved(at),
                TouchPhase::Ended => Input::PointerUp(at),
                TouchPhase::Cancelled => Input::PointerCancelled,
            });
            self.pointing.take_if(|_| matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled));
        }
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
        self.pointing = None;
        self.events.push_back(Input::FocusLost);
    }
}
