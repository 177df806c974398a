//! One seat of a match, drawn in three layers.

use counterstack_shared::sim::{Event, ExitCause, Lock};
use macroquad::color::Color;
use macroquad::math::Vec2;

use super::effects::{LONGEST, callouts, ending, landing};
use super::layout::Place;
use super::{Scene, SeatView, cards, field, gauges, hud};
use crate::paint::Canvas;

pub(super) struct Board<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) index: usize,
    pub(super) place: &'a Place,
    pub(super) color: Color,
    /// Whether it is the player's own among several.
    pub(super) in_a_crowd: bool,
    /// The whole match's events with their ages, the oldest first.
    pub(super) recent: &'a [(f32, Event)],
    /// The age and the lines of its latest run of attacks.
    pub(super) spike: Option<(f32, u32)>,
    pub(super) is_bare: bool,
    /// Whether one stands under its next queue.
    pub(super) has_a_face: bool,
}

impl Board<'_> {
    fn shown(&self) -> &SeatView<'_> {
        &self.scene.seats[self.index]
    }

    fn locks(&self) -> impl DoubleEndedIterator<Item = (&Lock, f32)> {
        self.recent.iter().filter_map(|(age, event)| match event {
            Event::Locked { seat, lock } if *seat == self.index => Some((lock, *age)),
            _ => None,
        })
    }

    /// The age of the latest exit that is `wanted`, by its seat and cause.
    fn exit_age(&self, wanted: impl Fn(usize, ExitCause) -> bool) -> Option<f32> {
        self.recent
            .iter()
            .rev()
            .find_map(|&(age, event)| match event {
                Event::Out { seat, exit } if wanted(seat, exit.cause) => Some(age),
                _ => None,
            })
    }

    fn knocked_out(&self) -> Option<f32> {
        self.exit_age(|seat, cause| seat == self.index && cause != ExitCause::Finished)
    }

    /// Where its well has been shaken to.
    fn well(&self, canvas: &Canvas) -> Place {
        let mut well = *self.place;
        if well.full && !canvas.look.reduced_motion {
            let jolts: Vec2 = self
                .locks()
                .map(|(lock, age)| landing::jolt(lock, age))
                .sum();
            let cells =
                jolts.clamp_length_max(0.8) + self.knocked_out().map_or(Vec2::ZERO, ending::quake);
            let scale = canvas.pixels_per_unit();
            well.origin +=
                (cells * f32::from(canvas.look.shake) / 100.0 * well.cell * scale).round() / scale;
        }
        well
    }

    pub(super) fn ground(&self, canvas: &mut Canvas, seconds: f32) {
        let (shown, well) = (self.shown(), self.well(canvas));
        field::ground(canvas, &well, shown.seat, self.color, seconds);
        if self.place.full {
            let (panels, setup) = (self.place.panels(), self.scene.setup);
            hud::trays(canvas, &panels, setup.rules(), shown);
            if !self.is_bare {
                // The fourth place is the target's in a crowd, and the faults' in a drill.
                let on_the_left = if self.in_a_crowd || setup.drill().is_some() {
                    3
                } else {
                    4
                };
                gauges::draw(
                    canvas,
                    &panels,
                    setup,
                    shown,
                    setup.players().len() == 1,
                    on_the_left,
                    !self.has_a_face,
                );
                setup
                    .drill()
                    .into_iter()
                    .for_each(|drill| gauges::progress(canvas, &panels, drill, shown));
            }
        }
        if self.in_a_crowd {
            let standing = self
                .scene
                .seats
                .iter()
                .filter(|it| it.seat.exit().is_none());
            gauges::crowd(
                canvas,
                &self.place.panels(),
                shown.seat.aim(),
                standing.count(),
            );
        }
    }

    pub(super) fn flourishes(&self, canvas: &mut Canvas) {
        let well = self.well(canvas);
        self.locks()
            .for_each(|(lock, age)| landing::draw(canvas, &well, lock, age));
    }

    pub(super) fn contents(&self, canvas: &mut Canvas) {
        let (shown, place, well) = (self.shown(), self.place, self.well(canvas));
        let rules = self.scene.setup.rules();
        if place.full {
            self.words(canvas);
            hud::queues(canvas, &place.panels(), rules, shown);
        }
        field::contents(canvas, &well, rules, shown);
        if !self.is_bare {
            hud::name_plate(canvas, place, shown, self.color);
        }
        cards::hand(canvas, place, shown);
        if let Some(age) = self.knocked_out() {
            ending::knock_out(canvas, place, shown.seat, age);
        }
        let has_won = self
            .scene
            .outcome
            .is_some_and(|it| it.winners.contains(&self.index));
        let ended = self.exit_age(|seat, _| seat == self.index || has_won);
        if let Some(age) = ended.filter(|_| has_won) {
            ending::confetti(canvas, place, self.color, age);
        }
        ending::verdict(
            canvas,
            place,
            (self.scene, self.index),
            self.color,
            ended.unwrap_or(LONGEST),
        );
    }

    fn words(&self, canvas: &mut Canvas) {
        let (shown, panels) = (self.shown(), self.place.panels());
        hud::streaks(canvas, &panels, self.scene.setup.rules(), shown);
        cards::terms(
            canvas,
            &panels,
            shown,
            if self.in_a_crowd { -1.3 } else { -0.15 },
        );
        // Words have one place each, so only the latest of a kind is shown.
        let latest = |wanted: fn(&Lock) -> bool| self.locks().rfind(|(lock, _)| wanted(lock));
        if let Some((lock, age)) = latest(callouts::has_name) {
            callouts::clear_name(canvas, &panels, lock, age);
        }
        let offset = latest(|lock| lock.cancelled > 0).filter(|it| it.1 < callouts::OFFSET);
        if let Some((lock, age)) = offset {
            callouts::offset(canvas, &panels, lock.cancelled, self.color, age);
        }
        // A card that fires has the place over the hold, so then a spike shares the offset's.
        let foot = match shown.seat.cards() {
            [] => Some(-0.3),
            _ => offset.is_none().then_some(13.0),
        };
        let spike = self
            .spike
            .filter(|&(age, lines)| lines > 0 && age < LONGEST);
        if let Some(((age, lines), foot)) = spike.zip(foot) {
            callouts::spike(canvas, &panels, foot, lines, age);
        }
    }
}
