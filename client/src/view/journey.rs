//! The ladder as a path that climbs through a landscape, with an opponent on each terrace.

use std::time::Duration;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::faces::{Face, Mood, prop};
use crate::paint::{Canvas, Cut, Icon, Style, theme};

pub(crate) const STOPS: usize = LANDS.len();

/// Each rung's ground, and what grows there.
const LANDS: [(u32, &str); 12] = [
    (0x7ccf6a, "Grass"),
    (0x9ac95c, "Toadstools"),
    (0xf0cf8a, "Palm"),
    (0xb9825a, "Crag"),
    (0x58b5d8, "Reeds"),
    (0x49c2b4, "Coral"),
    (0x9a7ad0, "Toadstools"),
    (0x4fae7c, "Pine"),
    (0xb9cdec, "Pine"),
    (0x7f86d8, "Pine"),
    (0x3f8fd0, "Coral"),
    (0xe9e4f6, "Crag"),
];

pub(crate) struct Stop {
    pub(crate) mood: Mood,
    /// Its land takes its colours once it has been.
    pub(crate) is_beaten: bool,
    /// How many of three have been earned, where any can be.
    pub(crate) stars: Option<usize>,
}

/// Where everything is. The path runs in one row if there is room, and otherwise in several, from the lowest.
pub(crate) struct Journey {
    area: Rect,
    across: usize,
    /// The side of a face.
    side: f32,
}

impl Journey {
    pub(crate) fn within(area: Rect) -> Self {
        let rows = match area {
            Rect { w: 760.0.., .. } => 1,
            Rect { h: 300.0.., .. } => 3,
            _ => 2,
        };
        let across = STOPS / rows;
        let side = (area.w / across as f32 * 0.78).min(area.h / rows as f32 * 0.54);
        Self {
            area,
            across,
            side: side.floor(),
        }
    }

    fn pitch(&self) -> f32 {
        self.area.w / self.across as f32
    }

    /// The middle of the top of a rung's terrace.
    fn foot(&self, rung: usize) -> Vec2 {
        let (row, step) = (rung / self.across, rung % self.across);
        let rows = STOPS / self.across;
        let lowest = self.area.bottom() - if rows == 1 { 46.0 } else { 22.0 };
        let rise = lowest - self.area.y - self.side - 24.0;
        let along = step as f32 / (self.across - 1) as f32;
        let share = match rows {
            1 => along * (0.6 + 0.4 * along),
            _ => (row as f32 + 0.08 * along) / (rows as f32 - 0.92),
        };
        let x = self.area.x + (step as f32 + 0.5) * self.pitch();
        vec2(x, (lowest - rise * share).round())
    }

    /// Where a rung's face is.
    pub(crate) fn spot(&self, rung: usize) -> Rect {
        let corner = self.foot(rung) - vec2(0.5, 0.97) * self.side;
        Rect::new(corner.x, corner.y, self.side, self.side)
    }

    pub(crate) fn rung_at(&self, point: Vec2) -> Option<usize> {
        let spare = (self.side - self.pitch()) / 2.0;
        (0..STOPS).find(|&rung| self.spot(rung).inset(spare, -18.0).contains(point))
    }

    /// The corner of the sky that the path leaves free, if it does.
    pub(crate) fn sky(&self) -> Option<Rect> {
        let size = vec2(self.area.w * 0.5, 76.0);
        (self.across == STOPS).then(|| Rect::new(self.area.x, self.area.y, size.x, size.y))
    }

    /// The `chosen` one stands before a sun of its own, and moves.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        stop: impl Fn(usize) -> Stop,
        chosen: Option<usize>,
        now: Duration,
    ) {
        self.horizon(canvas);
        // From the back to the front.
        for rung in (0..STOPS).rev() {
            let (stop, spot) = (stop(rung), self.spot(rung));
            let is_chosen = chosen == Some(rung);
            if is_chosen {
                canvas.dot(spot.center(), self.side * 0.62, theme::accent());
                canvas.dot(spot.center(), self.side * 0.56, theme::panel());
            }
            self.terrace(canvas, rung, &stop);
            match is_chosen {
                true => Face::Drawn(rung).live(canvas, spot, stop.mood, now),
                false => Face::Drawn(rung).draw(canvas, spot, stop.mood),
            }
        }
    }

    fn horizon(&self, canvas: &mut Canvas) {
        let area = self.area;
        let glow = theme::mix(theme::sky_bottom(), theme::CORAL, 0.5);
        canvas.gradient(area, theme::sky_top(), glow);
        let radius = area.h.min(area.w * 0.4) * 0.4;
        let centre = area.point() + vec2(area.w * 0.62, radius + 12.0);
        canvas.disc(centre, radius, theme::mix(theme::CORAL, glow, 0.55));
        canvas.disc(
            centre,
            radius * 0.8,
            theme::mix(theme::CORAL, theme::AMBER, 0.35),
        );
        for (phase, base, shade) in [(0.0, 0.34, 0.25), (2.2, 0.2, 0.55)] {
            let color = theme::mix(theme::sky_bottom(), theme::well(), shade);
            for step in 0..40 {
                let along = step as f32 / 40.0;
                let swell = (along * 15.0 + phase).sin() * 0.07 + (along * 37.0).sin() * 0.025;
                let share = base + swell + 0.34 * along;
                let height = (share * 22.0).round() / 22.0 * area.h;
                let (x, y) = (area.x + along * area.w, area.bottom() - height);
                canvas.fill(Rect::new(x, y, area.w / 40.0, height), color);
            }
        }
    }

    fn terrace(&self, canvas: &mut Canvas, rung: usize, stop: &Stop) {
        let (foot, pitch) = (self.foot(rung), self.pitch());
        let (land, growth) = LANDS[rung];
        let dusk = if stop.is_beaten { 0.0 } else { 0.4 };
        let turf = theme::mix(Color::from_hex(land), theme::panel(), dusk);
        let rock = theme::mix(turf, theme::well(), 0.6);
        let size = (self.side * 0.66).round();
        let beside = Rect::new(foot.x + pitch / 2.0 - size, foot.y - size, size, size);
        prop(canvas, beside, growth, turf);
        let height = self.area.bottom() - foot.y;
        let mut cliff = Rect::new(foot.x - pitch / 2.0, foot.y, pitch, height);
        canvas.fill(cliff, rock);
        canvas.fill(cliff.cut_top(5.0, 0.0), turf);
        let ledge = cliff.cut_top(17.0, 0.0);
        canvas.fill(cliff, theme::mix(rock, theme::well(), 0.3));
        canvas.fill(
            cliff.cut_right(pitch * 0.12, 0.0),
            theme::INK.with_alpha(0.25),
        );
        if let Some(earned) = stop.stars {
            stars(canvas, ledge.centred(45.0, 15.0), earned);
        }
    }

    /// A flag over a rung's head.
    pub(crate) fn tag(&self, canvas: &mut Canvas, rung: usize, text: &str) {
        let style = Style::display(12.0).color(theme::INK).centre();
        let (spot, width) = (self.spot(rung), style.width(text) + 20.0);
        let x = (spot.center().x - width / 2.0).min(self.area.right() - width);
        let strip = Rect::new(x.max(self.area.x), spot.y - 21.0, width, 18.0);
        canvas.plate(strip, theme::AMBER);
        canvas.text(strip, text, style);
    }

    /// The trail, lit as far as `place`, where the player stands. That is in rungs from the first.
    pub(crate) fn trail(&self, canvas: &mut Canvas, place: f32, label: &str) {
        let is_one_row = self.across == STOPS;
        let at = |place: f32| {
            let rung = (place as usize).min(STOPS - 2);
            let (from, to, share) = (self.foot(rung), self.foot(rung + 1), place - rung as f32);
            // From the end of a row it leaves by the right, and comes back by the left.
            let point = match share {
                _ if to.x > from.x => from.lerp(to, share),
                ..0.5 => from + Vec2::X * share * self.pitch() * 0.8,
                _ => to - Vec2::X * (1.0 - share) * self.pitch() * 0.8,
            };
            point + vec2(0.0, if is_one_row { 34.0 } else { 2.5 })
        };
        for step in 0..=(STOPS - 1) * 6 {
            let along = step as f32 / 6.0;
            let color = match along <= place {
                true => theme::accent(),
                false => theme::TEXT.with_alpha(0.35),
            };
            if is_one_row || (2..=4).contains(&(step % 6)) {
                canvas.dot(at(along), 2.5, color);
            }
        }
        let here = at(place.clamp(0.0, (STOPS - 1) as f32));
        let style = Style::display(12.0).color(theme::INK).centre();
        let width = style.width(label) + 18.0;
        let lift = if is_one_row { 9.0 } else { 4.0 };
        let x = (here.x - width / 2.0).min(self.area.right() - width);
        let strip = Rect::new(x.max(self.area.x), here.y - lift, width, 18.0);
        canvas.plate(strip, theme::accent());
        canvas.text(strip, label, style);
    }
}

/// Three, of which `earned` are lit.
pub(crate) fn stars(canvas: &mut Canvas, rect: Rect, earned: usize) {
    for (at, place) in rect.columns::<3>(0.0).into_iter().enumerate() {
        let color = match at < earned {
            true => theme::AMBER,
            false => theme::TEXT.with_alpha(0.22),
        };
        canvas.icon(Icon::Star, place.center(), rect.h, color);
    }
}
