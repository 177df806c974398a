//! The versus card of an offline set.

use std::time::Duration;

use crate::input::{Input, Motion};
use crate::messages::tr;
use crate::play::local_set::LocalSet;
use crate::profile::records::Records;
use crate::ui::Ui;
use crate::view::Scene;
use crate::view::faces::Face;
use crate::view::versus::Versus;

const LENGTH: Duration = Duration::from_millis(2200);

pub(super) struct Card {
    versus: Versus,
    shown_at: Option<Duration>,
}

impl Card {
    /// There is one for a match that has yet to start.
    pub(super) fn of(set: &LocalSet, records: &Records) -> Option<Self> {
        let (round, mode) = (set.round(), set.round().mode());
        let is_in_a_run = mode.is_a_run();
        if set.countdown().is_none() || !(mode.is_a_set() || is_in_a_run) {
            return None;
        }
        let mut ratings = vec![None; round.game().seats().len()];
        for (seat, cpu) in mode.seating(ratings.len()) {
            ratings[seat] = cpu
                .opponent()
                .and_then(|it| it.rating())
                .map(|it| it as i32);
        }
        if let (Some(own), [_, .., now]) = (mode.own(), &records.ratings()[..]) {
            ratings[own] = Some(now.value.round() as i32);
        }
        let versus = Versus {
            ratings,
            crest: records.crest().map(Face::Drawn),
            first_to: set.score().first_to,
            occasion: if is_in_a_run { tr("run") } else { "" }.to_owned(),
        };
        Some(Self {
            versus,
            shown_at: None,
        })
    }

    /// Whether it has had its time, or any key or touch has skipped it.
    pub(super) fn is_done(&mut self, ui: &Ui) -> bool {
        let is_tapped = |event: &Input| matches!(event, Input::PointerDown(_) | Input::Touch(_));
        let is_pressed = ui.pushes().any(|push| push.motion == Motion::Down);
        let shown_at = *self.shown_at.get_or_insert(ui.now);
        ui.now >= shown_at + LENGTH || is_pressed || ui.events.iter().any(is_tapped)
    }

    pub(super) fn draw(&self, ui: &mut Ui, scene: &Scene<'_>) {
        let age = self
            .shown_at
            .map_or(Duration::ZERO, |at| ui.now.saturating_sub(at));
        self.versus.draw(&mut ui.canvas, scene, age);
    }
}
