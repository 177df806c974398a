//! A scrolling list, which is one control however long it is.

use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::{Id, Intent, Response, Ui};
use crate::paint::{Canvas, Cut, theme};

const ROW_GAP: f32 = 6.0;
const ROW_MARK: Id = "row";

#[derive(Default)]
pub(crate) struct List {
    selected: usize,
    first: usize,
    /// Whether the selection matters, and so shows, while the focus is elsewhere.
    shows_selection: bool,
    /// Whether to scroll the selection to the middle when it is next drawn.
    centring: bool,
    /// The first row in view when the drag in progress began.
    dragged_from: Option<usize>,
}

impl List {
    /// A list whose selection is described beside it.
    pub(crate) fn selecting(selected: usize) -> Self {
        Self {
            selected,
            shows_selection: true,
            ..Self::default()
        }
    }

    pub(crate) fn selected(&self) -> usize {
        self.selected
    }

    pub(crate) fn centre_on(&mut self, index: usize) {
        self.selected = index;
        self.centring = true;
    }
}

impl Ui {
    /// Draws the rows that are in view, and returns the one that was chosen.
    pub(crate) fn list(
        &mut self,
        id: Id,
        mut rect: Rect,
        list: &mut List,
        (count, row_height): (usize, f32),
        mut draw_row: impl FnMut(&mut Canvas, Rect, usize),
    ) -> Option<usize> {
        let last = count.checked_sub(1)?;
        let row_height = self.target(row_height);
        let in_view = (((rect.h + ROW_GAP) / (row_height + ROW_GAP)) as usize).clamp(1, count);
        rect.h = in_view as f32 * (row_height + ROW_GAP) - ROW_GAP;
        let response = self.control(id, rect);
        if response.focused {
            self.move_selection(list, last, in_view);
        }
        list.selected = list.selected.min(last);
        if std::mem::take(&mut list.centring) {
            list.first = list.selected.saturating_sub(in_view / 2);
        }
        list.first = list
            .first
            .clamp((list.selected + 1).saturating_sub(in_view), list.selected)
            .min(count - in_view);

        if count > in_view {
            let lane = rect.cut_right(14.0, 0.0);
            let mut first = list.first as f32
                - if response.hovered {
                    self.pointer.wheel
                } else {
                    0.0
                };
            if self.live
                && self
                    .pointer
                    .held_from
                    .is_some_and(|from| lane.contains(from))
            {
                first = (self.pointer.at.y - lane.y) / lane.h * count as f32 - in_view as f32 / 2.0;
            }
            let drag = self.drag().filter(|(from, _)| rect.contains(*from));
            list.dragged_from = drag.map(|_| list.dragged_from.unwrap_or(list.first));
            if let Some(((from, to), start)) = drag.zip(list.dragged_from) {
                self.pointer.scrolled |= (from.y - to.y).abs() > row_height / 2.0;
                first = start as f32 + (from.y - to.y) / (row_height + ROW_GAP);
            }
            list.first = (first.round() as usize).min(count - in_view);
            list.selected = list.selected.clamp(list.first, list.first + in_view - 1);
            let row = lane.h / count as f32;
            let thumb = Rect::new(
                lane.x + 8.0,
                lane.y + row * list.first as f32,
                5.0,
                (row * in_view as f32).max(8.0),
            );
            self.canvas.rounded(thumb, 2.5, theme::line());
        }

        let mut chosen = (response.activated && !self.pointer.released).then_some(list.selected);
        for index in list.first..list.first + in_view {
            let row = rect.cut_top(row_height, ROW_GAP);
            self.mark(ROW_MARK, row);
            if self.clicked(row) {
                list.selected = index;
                chosen = Some(index);
            }
            let focused = response.focused && index == list.selected;
            let marked = list.shows_selection && index == list.selected;
            self.frame(
                row,
                Response {
                    focused,
                    hovered: response.hovered && row.contains(self.pointer.at),
                    ..response
                },
                if marked {
                    theme::line()
                } else {
                    theme::control()
                },
            );
            draw_row(&mut self.canvas, row.inset(16.0, 0.0), index);
        }
        chosen
    }

    /// At either end the arrows leave the list.
    fn move_selection(&mut self, list: &mut List, last: usize, page: usize) {
        let at = list.selected;
        list.selected = if at > 0 && self.take(Intent::Up) {
            at - 1
        } else if at < last && self.take(Intent::Down) {
            at + 1
        } else if self.pressed(KeyCode::PageUp) {
            at.saturating_sub(page)
        } else if self.pressed(KeyCode::PageDown) {
            at + page
        } else if self.pressed(KeyCode::Home) {
            0
        } else if self.pressed(KeyCode::End) {
            last
        } else {
            at
        };
    }
}
