//! The weather behind the screens, which follows at its own pace what they ask for.

use super::Ui;
use crate::paint::Weather;

impl Ui {
    /// Draws the landscape as the last frame asked for it.
    pub(crate) fn backdrop(&mut self) {
        let asked = std::mem::take(&mut self.weather);
        let seconds = (self.span.end - self.span.start).as_secs_f32();
        self.sky = match self.canvas.look.reduced_motion {
            true => Weather {
                sun: asked.sun,
                lift: asked.lift,
                ..Weather::default()
            },
            false => towards(self.sky, asked, seconds),
        };
        self.canvas.scenery(&self.sky);
    }

    /// How much danger the landscape shows by now, from 0 to 1.
    pub(crate) fn danger(&self) -> f32 {
        self.sky.danger
    }
}

/// Each level arrives exactly, so that a still screen can sleep.
fn towards(now: Weather, asked: Weather, seconds: f32) -> Weather {
    let step = |from: f32, to: f32, rate: f32| match (to - from).abs() <= rate * seconds {
        true => to,
        false => from + (to - from).signum() * rate * seconds,
    };
    Weather {
        sun: step(now.sun, asked.sun, 5.0),
        lift: step(now.lift, asked.lift, 2.5),
        danger: step(now.danger, asked.danger, 1.5),
        heat: step(now.heat, asked.heat, 1.2),
        drift: (now.drift + now.heat * seconds) % 10_000.0,
        wave: asked.wave,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_match_the_weather_comes_to_rest() {
        let mut sky = Weather {
            danger: 1.0,
            heat: 1.0,
            ..Weather::default()
        };
        for _ in 0..60 {
            sky = towards(sky, Weather::default(), 1.0 / 60.0);
        }
        assert_eq!((sky.danger, sky.heat), (0.0, 0.0));
        assert_eq!(towards(sky, Weather::default(), 0.1), sky);
    }
}
