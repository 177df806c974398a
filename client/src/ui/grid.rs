//! A board whose cells can be painted, by pointer or with a cursor.

use counterstack_bot::Ghost;
use counterstack_shared::rules::{Block, VISIBLE_HEIGHT, WIDTH};
use macroquad::input::KeyCode;
use macroquad::math::{Rect, Vec2, vec2};

use super::{Id, Intent, Ui};
use crate::paint::{Cut, theme};

const SIZE: Vec2 = vec2(WIDTH as f32, VISIBLE_HEIGHT as f32);

#[derive(Default)]
pub(crate) struct Grid {
    /// Bottom row first.
    pub(crate) rows: [[Option<Block>; WIDTH]; VISIBLE_HEIGHT],
    cursor: (usize, usize),
    /// What the drag in progress paints, and where it has got to, in cells.
    stroke: Option<(Option<Block>, Vec2)>,
}

impl Grid {
    /// Painting a cell that already has the brush's colour rubs it out.
    fn paint_for(&self, (x, y): (usize, usize), brush: Block) -> Option<Block> {
        Some(brush).filter(|&brush| self.rows[y][x] != Some(brush))
    }

    /// Every cell on the way is painted, however far the pointer went in one frame.
    fn drag_to(&mut self, to: Vec2, brush: Block) {
        let cell = |at: Vec2| {
            let at = at.clamp(Vec2::ZERO, SIZE - 0.5);
            (at.x as usize, at.y as usize)
        };
        let (paint, from) = self.stroke.unwrap_or((self.paint_for(cell(to), brush), to));
        let steps = (from.distance(to) * 3.0).ceil().max(1.0) as u16;
        for step in 1..=steps {
            self.cursor = cell(from.lerp(to, f32::from(step) / f32::from(steps)));
            self.rows[self.cursor.1][self.cursor.0] = paint;
        }
        self.stroke = Some((paint, to));
    }
}

impl Ui {
    /// `plan` is drawn over the empty cells, with its pieces numbered.
    pub(crate) fn grid(
        &mut self,
        id: Id,
        area: Rect,
        grid: &mut Grid,
        brush: Block,
        plan: &[Ghost],
    ) {
        let scale = self.canvas.pixels_per_unit();
        let cell = ((area.size() / SIZE).min_element() * scale).floor() / scale;
        let mut rect = area.centred(SIZE.x * cell, SIZE.y * cell);
        rect.move_to((rect.point() * scale).round() / scale);
        let response = self.control(id, rect);
        if self.live
            && self
                .pointer
                .held_from
                .is_some_and(|from| rect.contains(from))
        {
            let at = self.pointer.at;
            grid.drag_to(vec2(at.x - rect.x, rect.bottom() - at.y) / cell, brush);
        } else if response.focused {
            self.move_cursor(grid);
            if response.activated || self.pressed(KeyCode::Space) {
                grid.rows[grid.cursor.1][grid.cursor.0] = grid.paint_for(grid.cursor, brush);
            }
        }
        grid.stroke.take_if(|_| self.pointer.released);

        self.canvas.fill(rect, theme::well());
        let rim = if response.focused {
            theme::accent()
        } else {
            theme::line()
        };
        self.canvas.outline(rect.inset(-3.0, -3.0), 4.0, 2.0, rim);
        for (y, row) in grid.rows.iter().enumerate() {
            for (x, block) in row.iter().enumerate() {
                let place = Rect::new(
                    rect.x + x as f32 * cell,
                    rect.bottom() - (y + 1) as f32 * cell,
                    cell,
                    cell,
                );
                match block {
                    Some(block) => self.canvas.block(place, *block),
                    None => self.canvas.rounded(
                        place.inset(1.0, 1.0),
                        2.0,
                        theme::panel().with_alpha(0.55),
                    ),
                }
                let is_here = |ghost: &Ghost| ghost.cells.contains(&(x as i8, y as i8));
                if let Some(index) = plan.iter().position(is_here) {
                    self.canvas
                        .planned(place, plan[index].piece, index + 1, 1.0);
                }
                if response.focused && grid.cursor == (x, y) {
                    self.canvas.outline(place, cell * 0.14, 2.0, theme::TEXT);
                }
            }
        }
    }

    /// At an edge the arrows leave the grid.
    fn move_cursor(&mut self, grid: &mut Grid) {
        let (x, y) = grid.cursor;
        grid.cursor = if x > 0 && self.take(Intent::Left) {
            (x - 1, y)
        } else if x + 1 < WIDTH && self.take(Intent::Right) {
            (x + 1, y)
        } else if y > 0 && self.take(Intent::Down) {
            (x, y - 1)
        } else if y + 1 < VISIBLE_HEIGHT && self.take(Intent::Up) {
            (x, y + 1)
        } else {
            (x, y)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_drag_skips_no_cell_and_one_from_a_painted_cell_rubs_out() {
        let mut grid = Grid::default();
        let filled = |grid: &Grid| grid.rows[0].iter().flatten().count();
        [0.5, 40.0]
            .into_iter()
            .for_each(|x| grid.drag_to(vec2(x, 0.5), Block::Garbage));
        assert_eq!(filled(&grid), 10);
        grid.stroke = None;
        [2.5, 4.5]
            .into_iter()
            .for_each(|x| grid.drag_to(vec2(x, 0.5), Block::Garbage));
        assert_eq!(filled(&grid), 7);
    }
}
