//! Which figures stand beside a board.

use counterstack_shared::{Cause, cause};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gauge {
    Time,
    Apm,
    Pps,
    Vs,
    App,
    Kpp,
    Pieces,
    Sent,
    Lines,
    Level,
    Score,
}

impl Gauge {
    pub(crate) const ALL: [Self; 11] = [
        Self::Time,
        Self::Apm,
        Self::Pps,
        Self::Vs,
        Self::App,
        Self::Kpp,
        Self::Pieces,
        Self::Sent,
        Self::Lines,
        Self::Level,
        Self::Score,
    ];
}

/// In the order shown: up the left of the board from its foot, and then up the right.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<Gauge>")]
pub(crate) struct Gauges(pub(crate) Vec<Gauge>);

impl Gauges {
    pub(crate) const MOST: usize = 6;

    /// A new one goes last and, if there is no room, takes the place of the last.
    pub(crate) fn toggle(&mut self, gauge: Gauge) {
        if self.0.contains(&gauge) {
            self.0.retain(|it| *it != gauge);
        } else {
            self.0.truncate(Self::MOST - 1);
            self.0.push(gauge);
        }
    }
}

impl TryFrom<Vec<Gauge>> for Gauges {
    type Error = Cause;

    fn try_from(gauges: Vec<Gauge>) -> Result<Self, Cause> {
        match gauges.len() > Self::MOST {
            true => Err(cause!("there is room for {0} figures", Self::MOST)),
            false => Ok(Self(gauges)),
        }
    }
}
