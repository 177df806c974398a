//! Where each board goes when nobody is at the keys: equal tiles that fill the screen.

use macroquad::math::{Rect, Vec2, vec2};

use crate::paint::Cut;
use crate::view::layout::{CARD_ROWS, HEADROOM, Place, SidePanels};

/// In cells, as are the rest: the well with its meter and walls, and the space between tiles.
const WELL: f32 = 10.9;
const GUTTER: f32 = 0.6;
/// From the top of the headroom to under the well's floor.
const BOARD: f32 = HEADROOM + 20.4;
/// The least and the most height of the name plate, and of figures that are under the board.
const PLATE: (f32, f32) = (2.8, 6.0);
const FIGURES: (f32, f32) = (2.8, 5.0);
/// A column beside the board with its margin, in its own cells.
const FLANK: f32 = SidePanels::WIDTH + 0.45;

/// In units. With smaller cells, figures are easier to read under a board than beside it.
const SMALLEST_WIDE_CELL: f32 = 11.5;

/// One player's part of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tile {
    /// For the name and the score.
    pub(super) plate: Rect,
    pub(super) place: Place,
    /// For the figures, where they are not beside the board.
    pub(super) figures: Option<Rect>,
}

/// One way to share the screen out.
#[derive(Clone, Copy)]
struct Plan {
    columns: usize,
    slot: Vec2,
    /// Whether a board has a column on each side, or only one.
    is_wide: bool,
    cards: f32,
    cell: f32,
}

impl Plan {
    fn new(area: Rect, count: usize, columns: usize, is_wide: bool, cards: f32) -> Self {
        let mut plan = Self {
            columns,
            slot: area.size() / vec2(columns as f32, count.div_ceil(columns) as f32),
            is_wide,
            cards,
            cell: 0.0,
        };
        let least = vec2(plan.width(plan.flanks().0) + GUTTER, plan.least_height());
        plan.cell = (plan.slot / least).min_element();
        plan
    }

    /// The least and the most scale of what is beside the board.
    fn flanks(self) -> (f32, f32) {
        if self.is_wide {
            (0.72, 1.1)
        } else {
            (0.52, 1.0)
        }
    }

    fn width(self, flank: f32) -> f32 {
        // The left column keeps clear of the meter.
        WELL + flank * FLANK + f32::from(self.is_wide) * (flank * SidePanels::WIDTH + 0.4)
    }

    fn least_height(self) -> f32 {
        PLATE.0 + BOARD + self.cards + f32::from(!self.is_wide) * FIGURES.0 + GUTTER
    }

    /// The scale beside the board, and the heights of the plate and the figures, which take up spare room.
    fn stretched(self) -> (f32, f32, f32) {
        let room = self.slot / self.cell;
        let (least, most) = self.flanks();
        let growth = self.width(1.0) - self.width(0.0);
        let flank = ((room.x - GUTTER - self.width(0.0)) / growth).clamp(least, most);
        let spare = (room.y - self.least_height()).max(0.0);
        let figures = f32::from(!self.is_wide) * (FIGURES.0 + spare / 2.0).min(FIGURES.1);
        let share = if self.is_wide { 1.0 } else { 0.5 };
        (flank, (PLATE.0 + spare * share).min(PLATE.1), figures)
    }

    /// Large boards count most, and then a full screen.
    fn merit(self) -> f32 {
        let (flank, plate, figures) = self.stretched();
        // A very tall plate is only padding.
        let covered = self.width(flank) * (plate.min(4.0) + BOARD + self.cards + figures);
        let liking = match self.is_wide {
            true if self.cell >= SMALLEST_WIDE_CELL => 1.05,
            true => 0.9,
            false => 1.0,
        };
        self.cell * covered.sqrt().sqrt() * liking
    }

    fn tile(self, slot: Rect, pixels_per_unit: f32) -> Tile {
        let (flank, plate, figures) = self.stretched();
        let (cell, width) = (self.cell, self.width(flank));
        let height = plate + BOARD + self.cards + figures;
        let mut rest = slot
            .inset(GUTTER * cell / 2.0, 0.0)
            .centred(f32::MAX, height * cell);
        let plate = rest.cut_top(plate * cell, 0.0);
        let figures = rest.cut_bottom(figures * cell, 0.0);
        let left = width - flank * FLANK - 10.1;
        let corner = vec2(rest.center().x - width * cell / 2.0, rest.y);
        let origin = ((corner + vec2(left, HEADROOM) * cell) * pixels_per_unit).round();
        Tile {
            plate,
            place: Place::on_a_wall(origin / pixels_per_unit, cell, self.is_wide, flank),
            figures: (!self.is_wide).then_some(figures),
        }
    }
}

/// In the order of reading.
pub(super) fn arrange(
    area: Rect,
    count: usize,
    has_cards: bool,
    pixels_per_unit: f32,
) -> Vec<Tile> {
    let cards = if has_cards { CARD_ROWS } else { 0.0 };
    let plans = (1..=count).flat_map(|rows| {
        [true, false].map(|is_wide| Plan::new(area, count, count.div_ceil(rows), is_wide, cards))
    });
    let mut plan = plans
        .max_by(|a, b| a.merit().total_cmp(&b.merit()))
        .expect("there is at least one board");
    // Cells are a whole number of pixels, so that every block looks the same.
    plan.cell = (plan.cell * pixels_per_unit).floor().max(1.0) / pixels_per_unit;
    let tile = |index: usize| {
        let (row, column) = (index / plan.columns, index % plan.columns);
        let missing = plan.columns - plan.columns.min(count - row * plan.columns);
        let at = area.point() + vec2(column as f32 + missing as f32 / 2.0, row as f32) * plan.slot;
        let slot = Rect::new(at.x, at.y, plan.slot.x, plan.slot.y);
        plan.tile(slot, pixels_per_unit)
    };
    (0..count).map(tile).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extent(tile: &Tile, has_cards: bool) -> Rect {
        let panels = tile.place.panels();
        let tall = 23.1 + if has_cards { CARD_ROWS } else { 0.0 };
        let board = tile.place.rect(-0.8, -HEADROOM, 10.9, tall);
        let parts = [board, panels.left(0.0, 3.8), panels.right(0.0, 14.6)];
        (parts.into_iter().chain(tile.figures)).fold(tile.plate, Rect::combine_with)
    }

    #[test]
    fn tiles_stay_apart_and_fill_a_screen_of_any_usual_shape() {
        let screens = [
            (1280.0, 720.0, 1.0),
            (1280.0, 720.0, 1.5),
            (1280.0, 720.0, 3.0),
            (960.0, 720.0, 768.0 / 720.0),
            (480.0, 853.0, 2.25),
        ];
        for (width, height, scale) in screens {
            for (count, has_cards) in (2..=16).flat_map(|it| [(it, false), (it, true)]) {
                let case = format!("{count} boards in {width}x{height} at {scale}");
                let area = Rect::new(0.0, 0.0, width, height);
                let tiles = arrange(area, count, has_cards, scale);
                let extents = Vec::from_iter(tiles.iter().map(|it| extent(it, has_cards)));
                assert_eq!(extents.len(), count);
                for (index, it) in extents.iter().enumerate() {
                    let inner = it.inset(0.5, 0.5);
                    assert_eq!(area.combine_with(inner).size(), area.size(), "{case}");
                    assert!(
                        !extents[..index].iter().any(|it| it.overlaps(&inner)),
                        "{case}"
                    );
                }
                let covered = extents.iter().map(|it| it.w * it.h).sum::<f32>() / (width * height);
                assert!(covered > 0.6, "{case}: {covered}");
            }
        }
    }
}
