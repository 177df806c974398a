//! The parts of a piece that come and go together.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// Harmony, which is all that is left in a pause.
    Bed,
    /// Drums, bass and melody.
    Play,
    Streak,
    /// A long streak.
    Blaze,
    Danger,
    /// A few rows from the top.
    Peril,
}

impl Layer {
    pub(crate) const ALL: [(Self, &str); 6] = [
        (Self::Bed, "bed"),
        (Self::Play, "play"),
        (Self::Streak, "streak"),
        (Self::Blaze, "blaze"),
        (Self::Danger, "danger"),
        (Self::Peril, "peril"),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(Self::ALL.iter().find(|it| it.1 == name)?.0)
    }

    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }
}
