//! The card before a set: who meets whom, and on what terms.

use std::time::Duration;

use macroquad::math::{Rect, Vec2, vec2};

use super::faces::{Face, Mood, Speech, prop};
use super::{Scene, color_of};
use crate::messages::{card_name, rules_name, tr, tr_with};
use crate::paint::{Canvas, Cut, SLANT, Style, Weather, theme};

/// Seconds for which the banners slide in.
const ENTRANCE: f32 = 0.22;
const SHADOW: Vec2 = vec2(6.0, 8.0);

/// What the card says that the match itself does not.
#[derive(Default)]
pub(crate) struct Versus {
    /// By seat, as far as any are known.
    pub(crate) ratings: Vec<Option<i32>>,
    /// The opponent whose crest the player wears.
    pub(crate) crest: Option<Face>,
    pub(crate) first_to: Option<u8>,
    /// What kind of match it is, or nothing.
    pub(crate) occasion: String,
}

impl Versus {
    /// Over the whole screen. It has been up for `age`.
    pub(crate) fn draw(&self, canvas: &mut Canvas, scene: &Scene<'_>, age: Duration) {
        let all = canvas.bounds();
        canvas.scenery(&Weather {
            sun: 1.0,
            ..Weather::default()
        });
        let away = match canvas.look.reduced_motion {
            true => 0.0,
            false => (1.0 - age.as_secs_f32() / ENTRANCE).max(0.0).powi(3) * all.w,
        };
        let mut room = all.inset(16.0, 12.0).centred(1000.0, 660.0);
        self.terms(canvas, room.cut_bottom(36.0, 12.0), scene);
        let mut seats = Vec::from_iter(0..scene.seats.len());
        seats[..=scene.own.unwrap_or(0)].rotate_right(1);
        let &[first, second] = &seats[..] else {
            return self.crowd(canvas, room, scene, &seats, away);
        };

        let height = (room.h * 0.31).min(room.w * 0.33);
        let mut room = room.centred(room.w, 2.0 * height + 190.0);
        room.cut_top(20.0, 0.0);
        let upper = room.cut_top(height, 0.0);
        let between = room.cut_top(92.0, 0.0);
        let lower = room.cut_top(height, 22.0);
        // Each runs off its own side of the screen, and the two end on one slant.
        for (seat, rect, way) in [(first, upper, -1.0), (second, lower, 1.0)] {
            let rect = rect.offset(vec2(way * away, 0.0));
            let short = rect.w * 0.1;
            let x = if way < 0.0 { -all.w - short } else { short };
            let band = Rect {
                x: rect.x + x,
                w: rect.w + all.w,
                ..rect
            };
            let mut inner = rect;
            let near = short + height * SLANT;
            if way < 0.0 {
                inner.cut_right(near, 0.0);
            } else {
                inner.cut_left(near, 0.0);
            }
            self.side(canvas, [band, inner], (scene, seat), way, age);
        }
        let style = Style::display(76.0).centre();
        let shadow = style.color(theme::INK);
        canvas.text(between.offset(vec2(4.0, 9.0)), tr("versus"), shadow);
        canvas.text(between.offset(vec2(0.0, 4.0)), tr("versus"), style);
        if let Some(face) = &scene.seats[second].face {
            let mut slip = room.cut_top(56.0, 0.0).offset(vec2(away, 0.0));
            let width = (Style::body(18.0).width(face.greeting()) + 60.0).min(slip.w - 12.0);
            let tip = vec2(slip.right() - height * 0.5, slip.y - 16.0);
            Speech::bubble(canvas, slip.cut_right(width, 0.0), face.greeting(), tip);
        }
    }

    fn crowd(&self, canvas: &mut Canvas, room: Rect, scene: &Scene, seats: &[usize], away: f32) {
        let columns = 1 + usize::from(seats.len() > 6);
        let rows = seats.len().div_ceil(columns) as f32;
        let room = room.centred(560.0 * columns as f32, 124.0 * rows);
        let size = room.size() / vec2(columns as f32, rows);
        for (at, &seat) in seats.iter().enumerate() {
            let corner = room.point() + size * vec2((at % columns) as f32, (at / columns) as f32);
            let way = if at % 2 == 0 { -1.0 } else { 1.0 };
            let band = Rect::new(corner.x + way * away, corner.y, size.x, size.y).inset(4.0, 9.0);
            let inner = band.inset(band.h * SLANT, 0.0);
            self.side(canvas, [band, inner], (scene, seat), -1.0, Duration::ZERO);
        }
    }

    /// A banner, with its face at the left of `inner` if `way` is -1 and at the right if it is 1.
    fn side(
        &self,
        canvas: &mut Canvas,
        [band, mut inner]: [Rect; 2],
        (scene, seat): (&Scene<'_>, usize),
        way: f32,
        age: Duration,
    ) {
        let (shown, height) = (&scene.seats[seat], inner.h);
        let color = color_of(scene.setup, scene.own, seat);
        let dark = theme::mix(color, theme::INK, 0.74);
        canvas.plate(band.offset(SHADOW), theme::mix(color, theme::INK, 0.6));
        canvas.plate(band, color);
        let (portrait, align): (_, fn(Style) -> Style) = match way < 0.0 {
            true => (inner.cut_left(height, height * 0.14), |style| style),
            false => (inner.cut_right(height, height * 0.14), Style::right),
        };
        let name = shown.player.name.as_str();
        match (
            &shown.face,
            self.crest.as_ref().filter(|_| scene.own == Some(seat)),
        ) {
            (Some(face), _) => {
                canvas.dot(portrait.center(), height * 0.56, dark);
                face.live(canvas, portrait, Mood::Pleased, age);
            }
            (None, Some(face)) => {
                crest(canvas, portrait.inset(-0.08 * height, -0.08 * height), face)
            }
            (None, None) => {
                canvas.dot(portrait.center(), height * 0.42, dark);
                let initial = String::from_iter(name.chars().take(1)).to_uppercase();
                let style = Style::display(height * 0.5).color(color).centre();
                canvas.text(portrait, &initial, style);
            }
        }
        let rating = self.ratings.get(seat).copied().flatten();
        let cards = shown.player.cards.iter();
        let handicap = cards.clone().find(|card| card.is_handicap());
        let drafted = cards.filter(|card| !card.is_handicap()).count();
        let facts = [
            rating.map(|rating| tr_with("ladder_rating", &[("rating", &rating)])),
            handicap.map(|card| card_name(card).to_owned()),
            (drafted > 0).then(|| tr_with("versus_cards", &[("count", &drafted)])),
        ];
        let facts = Vec::from_iter(facts.into_iter().flatten()).join("  ·  ");
        let mut words = inner.inset(0.0, height * 0.2);
        if !facts.is_empty() {
            let style = align(Style::display((height * 0.13).max(14.0)).color(dark));
            canvas.text(words.cut_bottom(height * 0.2, 0.0), &facts, style);
        }
        let size = (height * 0.36).min(words.w / Style::display(1.0).width(name).max(1.0));
        let style = Style::display(size.max(height * 0.16).floor()).color(theme::INK);
        canvas.text(words, name, align(style));
    }

    fn terms(&self, canvas: &mut Canvas, rect: Rect, scene: &Scene<'_>) {
        let goal = self.first_to.filter(|&goal| goal > 1);
        let parts = [
            Some(self.occasion.clone()).filter(|it| !it.is_empty()),
            Some(rules_name(&scene.setup.rules().name).to_owned()),
            goal.map(|goal| tr_with("result_first_to", &[("goal", &goal)])),
        ];
        let text = Vec::from_iter(parts.into_iter().flatten()).join("  ·  ");
        let style = Style::display(19.0).color(theme::INK).centre();
        let strip = rect.centred(style.width(&text) + 60.0, rect.h);
        canvas.plate(strip, theme::AMBER);
        canvas.text(strip.inset(12.0, 0.0), &text, style);
    }
}

/// A beaten opponent's face on a shield.
pub(crate) fn crest(canvas: &mut Canvas, rect: Rect, face: &Face) {
    prop(canvas, rect, "Shield", theme::TEXT);
    let side = rect.size().min_element() * 0.58;
    let within = rect.centred(side, side).offset(vec2(0.0, -0.08 * side));
    face.draw(canvas, within, Mood::Calm);
}
