//! The landscape behind everything: stepped ridges under a low sun, which answer the play.

use std::f32::consts::TAU;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::theme::{self, Theme};
use super::{Canvas, SLANT};

/// What the landscape shows. Each level runs from 0 to 1, and the default is still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Weather {
    /// At 0 it is dim enough for any text to lie on it.
    pub(crate) sun: f32,
    /// How far the horizon is above its usual place, as a share of the screen.
    pub(crate) lift: f32,
    /// The sun sinks and reddens.
    pub(crate) danger: f32,
    /// Of a streak: the sun has rays, and the stars rise.
    pub(crate) heat: f32,
    /// How far they have turned and risen.
    pub(crate) drift: f32,
    pub(crate) wave: Option<Wave>,
}

impl Weather {
    /// As a share of the way down the screen.
    pub(crate) const HORIZON: f32 = 0.7;

    /// In a crowd, small names lie all over the sun.
    pub(crate) fn over_boards(count: usize) -> Self {
        Self {
            sun: if count > 2 { 0.15 } else { 0.6 },
            ..Self::default()
        }
    }
}

/// Light that runs outwards along the ridges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wave {
    pub(crate) from_x: f32,
    pub(crate) color: Color,
    pub(crate) strength: f32,
    pub(crate) seconds: f32,
}

const SKY_BANDS: u8 = 7;

/// A fixed scatter in -1..1.
pub(crate) fn scatter(seed: u32) -> f32 {
    let mixed = (seed.wrapping_mul(0x9e37_79b9) ^ seed >> 3).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 16) as f32 / 32_768.0 - 1.0
}

/// The brightest that lies behind a screen's words.
pub(super) fn sun_color(weather: &Weather) -> Color {
    let lit = theme::mix(theme::sun(), theme::RED, weather.danger);
    theme::mix(theme::sky_bottom(), lit, 0.1 + 0.9 * weather.sun)
}

/// The steps in a ridge's column, counted from the middle of the screen, where there is a valley.
fn steps(theme: Theme, ridge: u8, column: i16) -> f32 {
    let (x, phase) = (f32::from(column), f32::from(ridge) * 2.1);
    let noise =
        |width: i16| scatter((column.div_euclid(width) + 500) as u32 * 7 + u32::from(ridge));
    let sides = (x.abs() / 9.0).min(2.6);
    let height = match theme {
        Theme::Dusk => 1.3 * sides + 1.7 * noise(2) + 0.6 * noise(3),
        Theme::Ember => {
            sides + 5.0 * (((x + 4.0 * phase) / 13.0).rem_euclid(1.0) - 0.5).abs() * sides.min(1.6)
                - 1.0
        }
        Theme::Reef => sides + (0.55 * x + phase).sin() + 4.0 * (noise(1) - 0.45).max(0.0) * sides,
        Theme::Slate => sides + 0.9 * noise(5),
    };
    height.round()
}

impl Canvas {
    pub(crate) fn scenery(&mut self, weather: &Weather) {
        let all = self.bounds();
        let alarm = |color| theme::mix(color, Color::from_hex(0x4a0618), 0.55 * weather.danger);
        if !self.look.scenery {
            return self.fill(all, theme::mix(theme::sky_top(), theme::sky_bottom(), 0.25));
        }
        let horizon = all.h * (Weather::HORIZON - weather.lift);
        // In bands, which a clip's few colours show as they are.
        for band in 0..SKY_BANDS {
            let share = |band: u8| f32::from(band) / f32::from(SKY_BANDS);
            let edge = |band| horizon * share(band).powf(0.75);
            let bottom = if band + 1 == SKY_BANDS {
                horizon * 1.04 + 70.0
            } else {
                edge(band + 1)
            };
            let color = theme::mix(
                theme::sky_top(),
                theme::sky_bottom(),
                share(band + 1).powf(1.4),
            );
            self.fill(
                Rect::new(0.0, edge(band), all.w, bottom - edge(band)),
                alarm(color),
            );
        }
        self.stars(horizon, weather);
        self.sun(horizon, weather);
        for ridge in 0..3 {
            let depth = [0.34, 0.66, 0.9][usize::from(ridge)];
            let color = alarm(theme::mix(theme::sky_bottom(), theme::well(), depth));
            self.ridge(ridge, horizon, color, weather);
        }
    }

    fn stars(&mut self, horizon: f32, weather: &Weather) {
        let width = self.bounds().w;
        for star in 0..24 {
            let near = 0.5 + 0.5 * scatter(star + 200);
            let risen = scatter(star + 100) - weather.drift * (0.1 + 0.25 * near);
            let at = vec2(
                width * (0.5 + 0.5 * scatter(star)),
                horizon * risen.rem_euclid(1.0),
            );
            let side = 1.5 + 1.8 * near;
            let color = theme::mix(theme::sun(), theme::TEXT, near);
            let strength = (0.1 + 0.2 * near) * (1.0 + weather.sun + weather.heat);
            let streak = Rect::new(at.x, at.y, side, side * (1.0 + 9.0 * weather.heat));
            self.fill(streak, color.with_alpha(strength));
        }
    }

    fn sun(&mut self, horizon: f32, weather: &Weather) {
        let all = self.bounds();
        let swell = weather.wave.map_or(0.0, |wave| {
            0.07 * wave.strength * (1.0 - wave.seconds / 0.6).max(0.0).powi(2)
        });
        let radius = (all.h * 0.3).min(all.w * 0.42).min(horizon * 0.58)
            * (1.0 + swell + 0.1 * weather.heat);
        let centre = vec2(
            all.w / 2.0,
            horizon - radius * (0.62 - 0.5 * weather.danger),
        );
        let color = sun_color(weather);
        for ray in (0..12u8).filter(|_| weather.heat > 0.02) {
            let angle = f32::from(ray) * TAU / 12.0 + 0.25 * weather.drift;
            let [from, to] =
                [angle, angle + 0.2].map(|it| centre + Vec2::from_angle(it) * all.size().length());
            self.shard(
                [centre, centre, from, to],
                theme::sun().with_alpha(0.075 * weather.heat),
            );
        }
        for (reach, strength) in [(1.62, 0.07), (1.28, 0.13), (1.0, 1.0)] {
            self.disc(centre, radius * reach, color.with_alpha(strength));
        }
        let core = theme::mix(
            color,
            theme::AMBER,
            0.22 * weather.sun * (1.0 - weather.danger),
        );
        self.disc(centre - 0.1 * radius, radius * 0.8, core);
        // Thin clouds, which lean as all the game's banners do.
        let cloud = theme::mix(theme::sky_bottom(), color, 0.3);
        for (x, y, length) in [(-1.5, -0.3, 1.15), (0.45, 0.02, 1.3), (-1.1, 0.24, 0.7)] {
            let at = centre + vec2(x - SLANT * y, y) * radius;
            self.plate(
                Rect::new(at.x, at.y, length * radius, 0.075 * radius),
                cloud,
            );
        }
    }

    fn ridge(&mut self, ridge: u8, horizon: f32, color: Color, weather: &Weather) {
        let all = self.bounds();
        let step = [22.0, 30.0, 42.0][usize::from(ridge)];
        let base = horizon * [1.04, 1.21, 1.4][usize::from(ridge)];
        let rim = theme::mix(color, sun_color(weather), 0.34 - 0.08 * f32::from(ridge));
        let reach = (all.w / 2.0 / step).ceil() as i16;
        let theme = self.look.theme;
        let mut column = -reach;
        while column < reach {
            let height = steps(theme, ridge, column);
            let is_level = |next: &i16| steps(theme, ridge, *next) == height;
            let columns = (column..reach.min(column + 8)).take_while(is_level).count() as i16;
            let (x, top) = (all.w / 2.0 + f32::from(column) * step, base - height * step);
            // No valley of the next ridge is deeper, and every pixel costs a phone something.
            let bottom = if ridge == 2 {
                all.h
            } else {
                (base + 0.2 * horizon + 130.0).min(all.h)
            };
            let stack = Rect::new(x, top, f32::from(columns) * step, bottom - top);
            self.fill(stack, color);
            // The furthest is too far off to show its lit edge.
            if ridge > 0 {
                self.fill(
                    Rect {
                        h: 0.12 * step,
                        ..stack
                    },
                    rim,
                );
            }
            if let Some(wave) = weather.wave {
                let front = (stack.center().x - wave.from_x).abs() - 1100.0 * wave.seconds;
                let lit = (1.0 - front.abs() / 220.0).max(0.0) * wave.strength;
                let light = wave
                    .color
                    .with_alpha(0.5 * lit * (1.0 - wave.seconds).max(0.0));
                self.gradient(
                    Rect {
                        h: 2.5 * step,
                        ..stack
                    },
                    light,
                    light.with_alpha(0.0),
                );
            }
            column += columns;
        }
    }
}
