//! An echo in time with the music, and a room to play in.

struct Delay {
    samples: Vec<f32>,
    at: usize,
    /// The last that went in, for dulling the next.
    dulled: f32,
}

impl Delay {
    fn new(samples: f32) -> Self {
        Self {
            samples: vec![0.0; samples as usize | 1],
            at: 0,
            dulled: 0.0,
        }
    }

    fn oldest(&self) -> f32 {
        self.samples[self.at]
    }

    /// `bright` is 1 to keep all of its treble.
    fn push(&mut self, level: f32, bright: f32) {
        // A tail never quite reaches zero, since numbers very near it are slow.
        self.dulled += bright * (level + 1e-12 - self.dulled);
        self.samples[self.at] = self.dulled;
        self.at += 1;
        if self.at == self.samples.len() {
            self.at = 0;
        }
    }
}

pub(super) struct Space {
    /// Each feeds the other, so that repeats change sides.
    echoes: [Delay; 2],
    /// These smear an attack before it reaches the walls.
    diffusers: [Delay; 3],
    walls: [Delay; 8],
    bright: f32,
}

impl Space {
    pub(super) fn new(rate: f32, echo_seconds: f32) -> Self {
        let delay = |ms: f32| Delay::new(ms * rate / 1000.0);
        Self {
            echoes: [1000.0 * echo_seconds; 2].map(delay),
            diffusers: [4.7, 8.3, 13.9].map(delay),
            walls: [31.3, 37.9, 43.7, 51.1, 59.3, 67.9, 73.1, 83.9].map(delay),
            bright: (24_000.0 / rate).min(1.0),
        }
    }

    /// What comes back, left and right, of what is sent to each.
    pub(super) fn answer(&mut self, echo: f32, room: f32) -> [f32; 2] {
        let mut out = [self.echoes[0].oldest(), self.echoes[1].oldest()];
        self.echoes[0].push(echo + 0.4 * out[1], 0.6 * self.bright);
        self.echoes[1].push(0.6 * out[0], 0.6 * self.bright);
        let mut sent = 0.3 * (room + 0.3 * out[0]);
        for diffuser in &mut self.diffusers {
            let old = diffuser.oldest();
            let new = sent + 0.6 * old;
            diffuser.push(new, 1.0);
            sent = old - 0.6 * new;
        }
        // Each wall gets some of every other's sound, in a way that adds no energy.
        let mut shared = 0.0;
        for wall in &self.walls {
            shared += 0.25 * wall.oldest();
        }
        let (mut side, mut sign) = (0, 1.0);
        for wall in &mut self.walls {
            let heard = wall.oldest();
            wall.push(sign * sent + 0.82 * (heard - shared), self.bright);
            out[side] += 0.6 * heard;
            side = 1 - side;
            sign = if side == 0 { -sign } else { sign };
        }
        out
    }
}
