//! Gamepads from the kernel's event devices, each read by a thread and timed by the kernel.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, InputEvent, KeyCode as Key};

use crate::input::{PadButton, PadChange, PadEvent};
use crate::platform::time_of;

const SCAN_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Gamepads {
    inbox: Receiver<PadEvent>,
    waiting: Vec<PadEvent>,
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        let (outbox, inbox) = channel();
        std::thread::spawn(move || scan(&outbox));
        Self { inbox, waiting: Vec::new() }
    }

    pub(crate) fn events(&mut self) -> Vec<PadEvent> {
        self.waiting.drain(..).chain(self.inbox.try_iter()).collect()
    }

    /// A stick at rest is never quite still, and that is no stir.
    pub(super) fn has_stirred(&mut self) -> bool {
        self.waiting.extend(self.inbox.try_iter());
        self.waiting.iter().any(|event| !matches!(event.change, PadChange::Level(_, ..0.5)))
    }
}

/// A device that cannot be opened is tried again, since its permissions come a moment after it.
fn scan(outbox: &Sender<PadEvent>) {
    let mut known: HashMap<PathBuf, Option<JoinHandle<()>>> = HashMap::new();
    let mut ids = 0..;
    loop {
        let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries
            .filter(|it| it.file_name().as_encoded_bytes().starts_with(b"event"))
            .map(|it| it.path())
            .collect();
        paths.sort();
        known.retain(|path, reader| {
            paths.contains(path) && !reader.as_ref().is_some_and(JoinHandle::is_finished)
        });
        paths.retain(|path| !known.contains_key(path));
        for ((device, path), id) in paths
            .into_iter()
            .filter_map(|path| Some((Device::open(&path).ok()?, path)))
            .zip(&mut ids)
        {
            let has = |key| device.supported_keys().is_some_and(|keys| keys.contains(key));
            let (is_a_pad, outbox) = (has(Key::BTN_SOUTH) || has(Key::BTN_TRIGGER), outbox.clone());
            known.insert(
                path,
                is_a_pad.then(|| std::thread::spawn(move || read(device, id, &outbox))),
            );
        }
        std::thread::sleep(SCAN_INTERVAL);
    }
}

fn read(mut device: Device, id: usize, outbox: &Sender<PadEvent>) {
    let send = |at, change| _ = outbox.send(PadEvent { id, at, change });
    let axes = device.get_absinfo().into_iter().flatten();
    let layout = Layout {
        ranges: axes.map(|(axis, info)| (axis, info.minimum(), info.maximum())).collect(),
        is_xbox: device.input_id().vendor() == 0x045e,
    };
    send(crate::platform::now(), PadChange::Plugged(device.name().unwrap_or_default().to_owned()));
    while let Ok(events) = device.fetch_events() {
        for event in events {
            layout
                .changes(event)
                .into_iter()
                .for_each(|change| send(time_of(event.timestamp()), change));
        }
    }
    send(crate::platform::now(), PadChange::Unplugged);
}

struct Layout {
    /// The least and most of each axis that the device has.
    ranges: Vec<(Axis, i32, i32)>,
    /// Their driver reports the left face button as north, and the top one as west.
    is_xbox: bool,
}

impl Layout {
    fn range(&self, axis: Axis) -> Option<(i32, i32)> {
        self.ranges.iter().find(|it| it.0 == axis && it.1 < it.2).map(|it| (it.1, it.2))
    }

    /// Otherwise these two axes, if it has them, are the right stick.
    fn has_triggers_on_z(&self) -> bool {
        self.range(Axis::ABS_RX).and(self.range(Axis::ABS_Z)).is_some()
    }

    fn changes(&self, event: InputEvent) -> Vec<PadChange> {
        match event.destructure() {
            EventSummary::Key(_, key, value) => {
                Vec::from_iter(self.button(key).map(|it| PadChange::Level(it, value.min(1) as f32)))
            }
            EventSummary::AbsoluteAxis(_, axis, value) => {
                let Some((least, most)) = self.range(axis) else { return Vec::new() };
                let share = (value as f32 - least as f32) / (most as f32 - least as f32);
                let less = match axis {
                    Axis::ABS_Z if self.has_triggers_on_z() => {
                        return vec![PadChange::Level(PadButton::L2, share)];
                    }
                    Axis::ABS_RZ if self.has_triggers_on_z() => {
                        return vec![PadChange::Level(PadButton::R2, share)];
                    }
                    Axis::ABS_BRAKE => return vec![PadChange::Level(PadButton::L2, share)],
                    Axis::ABS_GAS => return vec![PadChange::Level(PadButton::R2, share)],
                    Axis::ABS_X => PadButton::StickLeft,
                    Axis::ABS_Y => PadButton::StickUp,
                    Axis::ABS_RX | Axis::ABS_Z => PadButton::RightStickLeft,
                    Axis::ABS_RY | Axis::ABS_RZ => PadButton::RightStickUp,
                    Axis::ABS_HAT0X => PadButton::Left,
                    Axis::ABS_HAT0Y => PadButton::Up,
                    _ => return Vec::new(),
                };
                PadChange::of_axis(less, 2.0 * share - 1.0).into()
            }
            _ => Vec::new(),
        }
    }

    fn button(&self, key: Key) -> Option<PadButton> {
        const DIRECTIONS: [PadButton; 4] =
            [PadButton::Left, PadButton::Right, PadButton::Up, PadButton::Down];
        let is_analogue = self.has_triggers_on_z() || self.range(Axis::ABS_GAS).is_some();
        Some(match key {
            Key::BTN_SOUTH => PadButton::South,
            Key::BTN_EAST => PadButton::East,
            Key::BTN_NORTH | Key::BTN_WEST if (key == Key::BTN_NORTH) == self.is_xbox => {
                PadButton::West
            }
            Key::BTN_NORTH | Key::BTN_WEST => PadButton::North,
            Key::BTN_TL => PadButton::L1,
            Key::BTN_TR => PadButton::R1,
            // A trigger that is reported both ways would be pressed twice.
            Key::BTN_TL2 if !is_analogue => PadButton::L2,
            Key::BTN_TR2 if !is_analogue => PadButton::R2,
            Key::BTN_SELECT => PadButton::Select,
            Key::BTN_START => PadButton::Start,
            Key::BTN_THUMBL => PadButton::L3,
            Key::BTN_THUMBR => PadButton::R3,
            Key::BTN_DPAD_UP => PadButton::Up,
            Key::BTN_DPAD_DOWN => PadButton::Down,
            Key::BTN_DPAD_LEFT => PadButton::Left,
            Key::BTN_DPAD_RIGHT => PadButton::Right,
            // Some wireless pads have their directions here, and plain joysticks their twelve buttons.
            _ if key >= Key::BTN_TRIGGER_HAPPY1 => {
                *DIRECTIONS.get(usize::from(key.0 - Key::BTN_TRIGGER_HAPPY1.0))?
            }
            _ => *PadButton::ALL[..12].get(usize::from(key.0.checked_sub(Key::BTN_TRIGGER.0)?))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use evdev::{AbsoluteAxisEvent, KeyEvent};

    use super::*;

    #[test]
    fn the_kernels_events_become_levels_of_buttons_by_place() {
        let ranges = vec![
            (Axis::ABS_X, -32768, 32767),
            (Axis::ABS_RX, 0, 255),
            (Axis::ABS_Z, 0, 255),
            (Axis::ABS_HAT0Y, -1, 1),
        ];
        let (xbox, plain) =
            (Layout { ranges, is_xbox: true }, Layout { ranges: Vec::new(), is_xbox: false });
        let (key, axis) =
            (|key| *KeyEvent::new(key, 1), |axis, value| *AbsoluteAxisEvent::new(axis, value));
        for (layout, event, expected) in [
            (&xbox, key(Key::BTN_NORTH), Some(PadButton::West)),
            (&plain, key(Key::BTN_NORTH), Some(PadButton::North)),
            (&xbox, key(Key::BTN_TL2), None),
            (&plain, key(Key::BTN_TL2), Some(PadButton::L2)),
            (&plain, key(Key::BTN_THUMB), Some(PadButton::East)),
            (&plain, key(Key::KEY_A), None),
            (&xbox, axis(Axis::ABS_Z, 255), Some(PadButton::L2)),
            (&xbox, axis(Axis::ABS_X, 30000), Some(PadButton::StickRight)),
            (&xbox, axis(Axis::ABS_RX, 128), None),
            (&xbox, axis(Axis::ABS_HAT0Y, -1), Some(PadButton::Up)),
        ] {
            let down = layout.changes(event).into_iter().find_map(|change| match change {
                PadChange::Level(button, 0.5..) => Some(button),
                _ => None,
            });
            assert_eq!(down, expected, "{event:?}");
        }
    }
}
