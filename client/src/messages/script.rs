//! The kinds of writing that have a font of their own.

use super::locale::Locale;
use crate::platform::{Asset, asset};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Script {
    Japanese,
    Korean,
    Chinese,
}

impl Script {
    pub(super) fn of(code: &str) -> Option<Self> {
        match Locale::new(code).language() {
            "ja" => Some(Self::Japanese),
            "ko" => Some(Self::Korean),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    /// It has just what the game's own words need.
    pub(crate) fn small_font(self) -> Asset {
        match self {
            Self::Japanese => asset!("fonts/cut/japanese.ttf"),
            Self::Korean => asset!("fonts/cut/korean.otf"),
            Self::Chinese => asset!("fonts/cut/chinese.otf"),
        }
    }

    /// For names and chat.
    pub(crate) fn whole_font(self) -> Asset {
        match self {
            Self::Japanese => asset!("fonts/MPLUS1-Medium.ttf"),
            Self::Korean => asset!("fonts/NotoSansKR-Medium.otf"),
            Self::Chinese => asset!("fonts/NotoSansSC-Medium.otf"),
        }
    }
}
