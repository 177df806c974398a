//! Which keys do what in play.

use macroquad::input::KeyCode;
use serde::Deserialize;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Control {
    Left,
    Right,
    SoftDrop,
    HardDrop,
    TurnClockwise,
    TurnAnticlockwise,
    TurnHalf,
    Hold,
    Aim,
    Hint,
    Undo,
    Redo,
    Restart,
}

impl Control {
    pub(crate) const ALL: [Self; 13] = [
        Self::Left,
        Self::Right,
        Self::SoftDrop,
        Self::HardDrop,
        Self::TurnClockwise,
        Self::TurnAnticlockwise,
        Self::TurnHalf,
        Self::Hold,
        Self::Aim,
        Self::Hint,
        Self::Undo,
        Self::Redo,
        Self::Restart,
    ];

    /// Its name in the settings file.
    pub(crate) fn key(self) -> &'static str {
        const KEYS: [&str; Control::ALL.len()] = [
            "left",
            "right",
            "soft_drop",
            "hard_drop",
            "turn_clockwise",
            "turn_anticlockwise",
            "turn_half",
            "hold",
            "aim",
            "hint",
            "undo",
            "redo",
            "restart",
        ];
        KEYS[self as usize]
    }
}

/// A key, which the settings file knows by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
struct Key(KeyCode);

/// Escape is left out: it always opens the menu.
#[rustfmt::skip]
const BINDABLE: &[KeyCode] = {
    use KeyCode::*;
    &[
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
        Left, Right, Up, Down, Space, Enter, Tab, Backspace, Insert, Delete, Home, End, PageUp, PageDown,
        LeftShift, LeftControl, LeftAlt, LeftSuper, RightShift, RightControl, RightAlt, RightSuper, CapsLock,
        Apostrophe, Comma, Minus, Period, Slash, Semicolon, Equal, LeftBracket, Backslash, RightBracket, GraveAccent,
        Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9, KpDecimal, KpDivide, KpMultiply, KpSubtract, KpAdd, KpEnter,
        F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    ]
};

impl Key {
    fn name(self) -> String {
        format!("{:?}", self.0).trim_start_matches("Key").to_owned()
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let plain = name
            .to_ascii_lowercase()
            .replace([' ', '_'], "")
            .replace("arrow", "")
            .replace("ctrl", "control")
            .replace("numpad", "kp");
        let wanted = match plain.as_str() {
            "shift" | "control" | "alt" => format!("left{plain}"),
            "return" => "enter".to_owned(),
            _ => plain,
        };
        let found = BINDABLE
            .iter()
            .map(|&code| Self(code))
            .find(|key| key.name().eq_ignore_ascii_case(&wanted));
        found.ok_or_else(|| format!("no key is called {name:?}; names look like A, 7, Left, Space, LeftShift, Comma and Kp4"))
    }
}

/// One key or several.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Keys(Vec<Key>);

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> serde::de::Visitor<'de> for OneOrMany {
            type Value = Keys;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a key's name in quotes, or a list of them")
            }

            fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<Keys, E> {
                Key::try_from(name.to_owned()).map(|key| Keys(vec![key])).map_err(E::custom)
            }

            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, list: A) -> Result<Keys, A::Error> {
                Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(list)).map(Keys)
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}

/// The `[keys]` table of the settings file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bindings {
    left: Option<Keys>,
    right: Option<Keys>,
    soft_drop: Option<Keys>,
    hard_drop: Option<Keys>,
    turn_clockwise: Option<Keys>,
    turn_anticlockwise: Option<Keys>,
    turn_half: Option<Keys>,
    hold: Option<Keys>,
    aim: Option<Keys>,
    hint: Option<Keys>,
    undo: Option<Keys>,
    redo: Option<Keys>,
    restart: Option<Keys>,
}

impl Bindings {
    /// Each control, with the keys that the file gives it and those that it has otherwise.
    fn table(&self) -> [(Control, &Option<Keys>, &'static [KeyCode]); Control::ALL.len()] {
        [
            (Control::Left, &self.left, &[KeyCode::Left]),
            (Control::Right, &self.right, &[KeyCode::Right]),
            (Control::SoftDrop, &self.soft_drop, &[KeyCode::Down]),
            (Control::HardDrop, &self.hard_drop, &[KeyCode::Space]),
            (Control::TurnClockwise, &self.turn_clockwise, &[KeyCode::X, KeyCode::Up]),
            (
                Control::TurnAnticlockwise,
                &self.turn_anticlockwise,
                &[KeyCode::Z, KeyCode::LeftControl],
            ),
            (Control::TurnHalf, &self.turn_half, &[KeyCode::A]),
            (Control::Hold, &self.hold, &[KeyCode::C, KeyCode::LeftShift]),
            (Control::Aim, &self.aim, &[KeyCode::Tab]),
            (Control::Hint, &self.hint, &[KeyCode::H]),
            (Control::Undo, &self.undo, &[KeyCode::U, KeyCode::Backspace]),
            (Control::Redo, &self.redo, &[KeyCode::Y]),
            (Control::Restart, &self.restart, &[KeyCode::R]),
        ]
    }

    /// A key that the file gives to one control is no longer the default of another.
    pub(crate) fn control(&self, code: KeyCode) -> Option<Control> {
        let table = self.table();
        let chosen = table
            .iter()
            .find(|(_, keys, _)| keys.as_ref().is_some_and(|keys| keys.0.contains(&Key(code))));
        let usual =
            || table.iter().find(|(_, keys, usual)| keys.is_none() && usual.contains(&code));
        chosen.or_else(usual).map(|&(control, ..)| control)
    }

    /// The names of a control's keys, for showing.
    pub(crate) fn names(&self, control: Control) -> Vec<String> {
        BINDABLE
            .iter()
            .filter(|&&code| self.control(code) == Some(control))
            .map(|&code| Key(code).name())
            .collect()
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let chosen = self
            .table()
            .into_iter()
            .filter_map(|(control, keys, _)| Some((control, keys.as_ref()?)));
        let mut pairs =
            chosen.flat_map(|(control, keys)| keys.0.iter().map(move |&key| (control, key)));
        match pairs.find(|&(control, key)| self.control(key.0) != Some(control)) {
            Some((_, key)) => Err(format!("under [keys], {} is given to two controls", key.name())),
            None => Ok(()),
        }
    }
}
