//! Keys and gamepads in a browser. `web/devices.js` has the other end.

use std::time::Duration;

use serde_json::json;

use super::bridge::ask;
use crate::platform::{Button, PadButton, PadChange, PadEvent, Stamp, StampKind};

fn time(milliseconds: f64) -> Duration {
    Duration::from_secs_f64(milliseconds.max(0.0) / 1000.0)
}

pub(crate) fn witnessed(_: usize) -> Vec<Stamp> {
    let events: Vec<(StampKind, f64)> = ask(json!(["witnessed"])).unwrap_or_default();
    events
        .into_iter()
        .map(|(what, at)| Stamp {
            what,
            button: None,
            at: time(at),
        })
        .collect()
}

pub(crate) fn key_label(button: Button) -> Option<String> {
    ask(json!(["keyLabel", button.name()]))
}

/// A gamepad as the page last found it: its number, name, time on our clock, buttons and axes.
type Snapshot = (usize, String, f64, Vec<f32>, Vec<f32>);

/// A page is told of no button, so the gamepads are compared with the frame before.
pub(crate) struct Gamepads(Vec<Snapshot>);

fn levels((.., buttons, axes): &Snapshot) -> Vec<PadChange> {
    use PadButton::{RightStickLeft, RightStickUp, StickLeft, StickUp};
    let buttons = PadButton::ALL[..16]
        .iter()
        .zip(buttons)
        .map(|(&it, &level)| PadChange::Level(it, level));
    let axes = [StickLeft, StickUp, RightStickLeft, RightStickUp]
        .into_iter()
        .zip(axes);
    buttons
        .chain(axes.flat_map(|(less, &position)| PadChange::of_axis(less, position)))
        .collect()
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn events(&mut self) -> Vec<PadEvent> {
        let before = std::mem::replace(&mut self.0, ask(json!(["gamepads"])).unwrap_or_default());
        let gone = before
            .iter()
            .filter(|old| self.0.iter().all(|pad| pad.0 != old.0));
        let mut events: Vec<_> = gone
            .map(|old| PadEvent {
                id: old.0,
                at: super::now(),
                change: PadChange::Unplugged,
            })
            .collect();
        for pad in &self.0 {
            let known = before.iter().find(|old| old.0 == pad.0).map(levels);
            let plugged = known.is_none().then(|| PadChange::Plugged(pad.1.clone()));
            // The press that shows a gamepad to the page is not meant for the game.
            let moved = levels(pad)
                .into_iter()
                .filter(|level| known.as_ref().is_some_and(|known| !known.contains(level)));
            let at = time(pad.2).min(super::now());
            events.extend(plugged.into_iter().chain(moved).map(|change| PadEvent {
                id: pad.0,
                at,
                change,
            }));
        }
        events
    }
}
