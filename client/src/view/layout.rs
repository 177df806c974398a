//! Where each board goes, for any number of players in any shape of window.

use macroquad::math::{Rect, Vec2, vec2};

use crate::paint::Cut;

/// In cells: a board with hold, next queue and figures beside it, and one without.
const FULL: Vec2 = vec2(21.6, 25.2);
const COMPACT: Vec2 = vec2(12.0, 25.2);
/// On a phone held upright, what is beside the board is drawn at this scale, so that the board can be larger.
const SLIM_FLANKS: f32 = 0.66;
const SLIM_WIDTH: f32 = 17.4;
/// With smaller cells the figures beside a board could not be read.
const SMALLEST_FULL_CELL: f32 = 18.0;
/// Rows above the skyline that are drawn, where pieces appear.
pub(super) const HEADROOM: f32 = 3.0;

/// The cells under a name plate that cards take, in a match that has any.
pub(super) const CARD_ROWS: f32 = 2.2;

/// One player's part of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    /// The top-left corner of the visible 10 by 20 cells.
    pub(super) origin: Vec2,
    pub(super) cell: f32,
    pub(super) full: bool,
    /// The size of the cells that the columns beside the board are measured in.
    flank_cell: f32,
    /// The row at which the cards begin.
    pub(super) cards_at: f32,
}

/// The columns beside a board, which are measured in cells of their own from the board's top.
pub(super) struct SidePanels {
    board: Rect,
    pub(super) cell: f32,
    /// Whether there is only the right one, with the hold above the next queue.
    is_single: bool,
}

impl SidePanels {
    pub(super) const WIDTH: f32 = 4.4;
    const UNDER_THE_HOLD: f32 = 4.2;

    /// The row at which the board ends.
    pub(super) fn foot(&self) -> f32 {
        self.board.h / self.cell
    }

    pub(super) fn left(&self, y: f32, h: f32) -> Rect {
        if self.is_single {
            return self.right(y - Self::UNDER_THE_HOLD, h);
        }
        // The meter's width goes by the board's cells, however small these are.
        let meter = (1.1 * self.cell).max(0.096 * self.board.w);
        self.at(self.board.x - meter - Self::WIDTH * self.cell, y, h)
    }

    pub(super) fn right(&self, y: f32, h: f32) -> Rect {
        let y = y + f32::from(self.is_single) * Self::UNDER_THE_HOLD;
        self.at(self.board.right() + 0.45 * self.cell, y, h)
    }

    fn at(&self, x: f32, y: f32, h: f32) -> Rect {
        Rect::new(
            x,
            self.board.y + y * self.cell,
            Self::WIDTH * self.cell,
            h * self.cell,
        )
    }
}

impl Place {
    pub(super) fn panels(&self) -> SidePanels {
        SidePanels {
            board: self.well(),
            cell: self.flank_cell,
            is_single: !self.full,
        }
    }

    /// With the cards straight under the board, and what is beside it at `flank` times its scale.
    pub(super) fn on_a_wall(origin: Vec2, cell: f32, full: bool, flank: f32) -> Self {
        Self {
            origin,
            cell,
            full,
            flank_cell: flank * cell,
            cards_at: 20.4,
        }
    }

    /// A rectangle given in cells from the board's top-left corner.
    pub(super) fn rect(&self, x: f32, y: f32, w: f32, h: f32) -> Rect {
        Rect::new(
            self.origin.x + x * self.cell,
            self.origin.y + y * self.cell,
            w * self.cell,
            h * self.cell,
        )
    }

    /// A cell of the board, whose rows count upwards.
    pub(super) fn cell_at(&self, x: i8, y: i8) -> Rect {
        self.rect(x.into(), 19.0 - f32::from(y), 1.0, 1.0)
    }

    pub(super) fn well(&self) -> Rect {
        self.rect(0.0, 0.0, 10.0, 20.0)
    }

    /// Cells are a whole number of pixels, so that every block looks the same.
    fn within(
        slot: Rect,
        Grid {
            cell, full, footer, ..
        }: Grid,
        pixels_per_unit: f32,
    ) -> Self {
        let cell = (cell * pixels_per_unit).floor().max(1.0) / pixels_per_unit;
        let origin = slot.center() + vec2(-4.7, HEADROOM - (FULL.y + footer) / 2.0) * cell;
        Self {
            origin: (origin * pixels_per_unit).round() / pixels_per_unit,
            cell,
            full,
            flank_cell: cell,
            cards_at: 22.0,
        }
    }
}

/// Boards of one size in rows and columns.
#[derive(Clone, Copy)]
struct Grid {
    area: Rect,
    count: usize,
    columns: usize,
    cell: f32,
    full: bool,
    /// Cells kept free under each board.
    footer: f32,
}

fn extent(full: bool, footer: f32) -> Vec2 {
    (if full { FULL } else { COMPACT }) + vec2(0.0, footer)
}

impl Grid {
    fn largest(area: Rect, count: usize, full: bool, footer: f32) -> Self {
        let grids = (1..=count).map(|rows| {
            let columns = count.div_ceil(rows);
            let cells = extent(full, footer) * vec2(columns as f32, count.div_ceil(columns) as f32);
            Self {
                area,
                count,
                columns,
                cell: (area.size() / cells).min_element(),
                full,
                footer,
            }
        });
        grids
            .max_by(|a, b| a.cell.total_cmp(&b.cell))
            .expect("there is at least one board")
    }

    /// Hold and next queues are shown if that shrinks the boards only a little.
    fn best(area: Rect, count: usize, footer: f32) -> Self {
        let [full, compact] = [true, false].map(|full| Self::largest(area, count, full, footer));
        if full.cell >= (0.7 * compact.cell).max(SMALLEST_FULL_CELL) {
            full
        } else {
            compact
        }
    }

    fn places(self, pixels_per_unit: f32) -> impl Iterator<Item = Place> {
        let size = extent(self.full, self.footer) * self.cell;
        let rows = self.count.div_ceil(self.columns);
        // Spare width goes between the boards, but only so much of it.
        let pitch = (self.area.w / self.columns as f32).min(size.x * 1.12);
        (0..self.count).map(move |index| {
            let row = index / self.columns;
            let column = index % self.columns;
            let in_row = self.columns.min(self.count - row * self.columns);
            let corner = self.area.center()
                + vec2(
                    (column as f32 - in_row as f32 / 2.0) * pitch,
                    (row as f32 - rows as f32 / 2.0) * size.y,
                );
            Place::within(
                Rect::new(corner.x, corner.y, pitch, size.y),
                self,
                pixels_per_unit,
            )
        })
    }
}

/// The place of one board with nothing beside it.
pub(super) fn alone(area: Rect, pixels_per_unit: f32) -> Place {
    Place::within(area, Grid::largest(area, 1, false, 0.0), pixels_per_unit)
}

/// The player's board as wide as `area` allows, with one opponent's small under the next queue.
fn slim(area: Rect, count: usize, footer: f32, pixels_per_unit: f32) -> Vec<Place> {
    let cell = (area.size() / vec2(SLIM_WIDTH, FULL.y + footer)).min_element();
    let slot = Rect {
        x: area.x - 0.1 * cell,
        ..area
    };
    let mut own = Place::within(
        slot,
        Grid {
            cell,
            ..Grid::largest(area, 1, true, footer)
        },
        pixels_per_unit,
    );
    own.flank_cell *= SLIM_FLANKS;
    let other = alone(own.rect(10.15, 13.4, 3.4, 7.4), pixels_per_unit);
    [own, other][..count].to_vec()
}

/// A place for each seat. The player's own comes first on the screen, and is never the smaller.
pub(super) fn arrange(
    area: Rect,
    count: usize,
    own: Option<usize>,
    has_cards: bool,
    pixels_per_unit: f32,
) -> Vec<Place> {
    let footer = if has_cards { CARD_ROWS } else { 0.0 };
    let alone = Grid::largest(area, 1, true, footer);
    let equal = if count == 1 {
        alone
    } else {
        Grid::best(area, count, footer)
    };
    let mut places: Vec<Place> = if own.is_none() || (equal.full && equal.cell >= 0.7 * alone.cell)
    {
        equal.places(pixels_per_unit).collect()
    } else {
        let splits = (50..=100).flat_map(|percent| {
            let size = extent(true, footer) * alone.cell * percent as f32 / 100.0;
            let (mut beside, mut above) = (area, area);
            [
                (beside.cut_left(size.x, 0.0), beside),
                (above.cut_bottom(size.y, 0.0), above),
            ]
        });
        let grids = splits.map(|(mine, theirs)| {
            (
                Grid::largest(mine, 1, true, footer),
                Grid::best(theirs, count - 1, footer),
            )
        });
        let merit = |(mine, theirs): &(Grid, Grid)| mine.cell.powi(4) * theirs.cell.min(mine.cell);
        let (mine, mut theirs) = grids
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
            .expect("there are splits");
        theirs.cell = theirs.cell.min(mine.cell);
        mine.places(pixels_per_unit)
            .chain(theirs.places(pixels_per_unit))
            .collect()
    };
    if own.is_some() && count <= 2 {
        let slim = slim(area, count, footer, pixels_per_unit);
        places = if slim[0].cell > 1.12 * places[0].cell {
            slim
        } else {
            places
        };
    }
    places[..=own.unwrap_or(0)].rotate_left(1);
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_stay_on_screen_and_apart_in_any_window() {
        for (width, height) in [
            (1280.0, 720.0),
            (480.0, 1040.0),
            (1560.0, 720.0),
            (720.0, 720.0),
            (960.0, 720.0),
            (480.0, 720.0),
            (3000.0, 720.0),
        ] {
            for (count, own) in (1..=16).flat_map(|count| [(count, None), (count, Some(count / 2))])
            {
                let area = Rect::new(0.0, 0.0, width, height);
                let has_cards = count % 3 == 2;
                let places = arrange(area, count, own, has_cards, 1.3);
                let tall = 25.0 + if has_cards { CARD_ROWS } else { 0.0 };
                let parts = |place: &Place| {
                    let panels = [SidePanels::left, SidePanels::right]
                        .map(|side| side(&place.panels(), -2.9, 22.9));
                    let board = place.rect(-0.8, -2.9, 10.9, tall);
                    panels
                        .into_iter()
                        .filter(|_| place.full)
                        .chain([board])
                        .collect::<Vec<_>>()
                };
                let extent =
                    |place: &Place| parts(place).into_iter().reduce(Rect::combine_with).unwrap();
                let touches = |place: &Place, other: &Place| {
                    parts(place)
                        .iter()
                        .any(|part| parts(other).iter().any(|it| it.overlaps(part)))
                };
                let case = format!("{count} boards in {width}x{height}");
                assert_eq!(places.len(), count);
                for (index, place) in places.iter().enumerate() {
                    assert!(
                        area.inset(-0.5, -0.5)
                            .combine_with(extent(place))
                            .size()
                            .abs_diff_eq(area.size() + 1.0, 0.01),
                        "{case}"
                    );
                    assert!(
                        places[..index].iter().all(|other| !touches(place, other)),
                        "{case}"
                    );
                    assert!(
                        own.is_none_or(|own| places[own].full && places[own].cell >= place.cell),
                        "{case}"
                    );
                }
            }
        }
    }
}
