//! All that differs by system. `desktop` and `browser` have the same items.

mod asset;
mod audio;
mod button;
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
mod current;
mod devices;

pub(crate) use asset::{Asset, asset};
pub(crate) use audio::*;
pub(crate) use button::Button;
pub(crate) use current::*;
pub(crate) use devices::{PadButton, PadChange, PadEvent, Stamp, StampKind, Typed, Typing};

/// Why a platform that stores files by itself is behind with that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StorageTrouble {
    Full,
    Refused,
}
