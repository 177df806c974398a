//! The 255 colours of one clip. They are the same in every frame, so that nothing still flickers,
//! and are never dithered, so that what is flat stays small.

use macroquad::math::{Vec3, vec3};

/// One more index is for "as it was".
pub(super) const MOST: usize = 255;
/// Colours are told apart to six bits of each of red, green and blue.
const SHADES: usize = 1 << 18;
/// How much the eye makes of a difference in each.
const WEIGHTS: Vec3 = vec3(1.5, 2.0, 1.0);

fn shade_of([red, green, blue]: [u8; 3]) -> usize {
    usize::from(red >> 2) << 12 | usize::from(green >> 2) << 6 | usize::from(blue >> 2)
}

fn point_of(shade: usize) -> Vec3 {
    let level = |shift: usize| ((shade >> shift & 63) * 4 + 2) as f32;
    vec3(level(12), level(6), level(0)) * WEIGHTS
}

/// How many pixels of each shade some frames have.
pub(super) struct Census(Vec<u32>);

impl Census {
    pub(super) fn new() -> Self {
        Self(vec![0; SHADES])
    }

    pub(super) fn count(&mut self, pixels: &[[u8; 3]]) {
        for &pixel in pixels {
            self.0[shade_of(pixel)] += 1;
        }
    }

    /// Halves whichever group of shades its mean serves worst, until there are enough groups.
    pub(super) fn colors(&self) -> Colors {
        // By the root of its count, or the backdrop would outweigh all that moves.
        let seen = (0..SHADES).filter(|&shade| self.0[shade] > 0);
        let weighed = seen.map(|shade| (point_of(shade), (self.0[shade] as f32).sqrt()));
        let mut groups = vec![Group::of(weighed.collect())];
        while groups.len() < MOST {
            let error = |index: usize| groups[index].error.max_element();
            let worst = (0..groups.len())
                .filter(|&index| groups[index].shades.len() > 1)
                .max_by(|&a, &b| error(a).total_cmp(&error(b)));
            let Some(worst) = worst else { break };
            let halves = groups.swap_remove(worst).halves();
            groups.extend(halves.map(Group::of));
        }
        Colors {
            points: groups.iter().map(|group| group.mean).collect(),
            nearest: vec![u8::MAX; SHADES],
        }
    }
}

struct Group {
    /// Each with its weight.
    shades: Vec<(Vec3, f32)>,
    mean: Vec3,
    error: Vec3,
}

impl Group {
    fn of(shades: Vec<(Vec3, f32)>) -> Self {
        let (mut sum, mut all, mut error) = (Vec3::ZERO, 0.0, Vec3::ZERO);
        for &(point, weight) in &shades {
            sum += point * weight;
            all += weight;
        }
        let mean = sum / all;
        for &(point, weight) in &shades {
            error += (point - mean) * (point - mean) * weight;
        }
        Self {
            shades,
            mean,
            error,
        }
    }

    fn halves(self) -> [Vec<(Vec3, f32)>; 2] {
        let is_widest = |&axis: &usize| self.error[axis] == self.error.max_element();
        let axis = (0..3).find(is_widest).unwrap_or(0);
        let shades = self.shades.into_iter();
        shades
            .partition(|shade| shade.0[axis] < self.mean[axis])
            .into()
    }
}

pub(super) struct Colors {
    points: Vec<Vec3>,
    /// For each shade, once it has been asked for.
    nearest: Vec<u8>,
}

impl Colors {
    /// Red, green and blue for each of 256 indices.
    pub(super) fn table(&self) -> Vec<u8> {
        let levels = |&point: &Vec3| (point / WEIGHTS).to_array().map(|it| (it + 0.5) as u8);
        let mut table = Vec::from_iter(self.points.iter().flat_map(levels));
        table.resize(3 * (MOST + 1), 0);
        table
    }

    pub(super) fn index_of(&mut self, pixel: [u8; 3]) -> u8 {
        let shade = shade_of(pixel);
        if self.nearest[shade] == u8::MAX {
            let point = point_of(shade);
            let distance = |&index: &usize| self.points[index].distance_squared(point) as u32;
            self.nearest[shade] = (0..self.points.len()).min_by_key(distance).unwrap_or(0) as u8;
        }
        self.nearest[shade]
    }
}
