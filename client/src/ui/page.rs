//! What screens have in common: a titled page, a panel and a dialog.

use macroquad::color::Color;
use macroquad::math::Rect;

use super::{Id, Intent, Ui};
use crate::messages::tr;
use crate::paint::{Cut, Icon, Style, theme};

/// The height of an ordinary control.
pub(crate) const ROW: f32 = 50.0;
/// The space between controls.
pub(crate) const GAP: f32 = 10.0;

/// Places for controls, the last first.
pub(crate) struct Rows(Vec<Rect>);

impl Rows {
    pub(crate) fn take(&mut self) -> Rect {
        self.0.pop().expect("as many are taken as were asked for")
    }
}

impl Ui {
    /// A heading with a way back, over a column at most `width` wide. Returns the column, and
    /// whether the player asked to go back.
    pub(crate) fn page(&mut self, title: &str, width: f32) -> (Rect, bool) {
        let all = self.canvas.bounds();
        let is_short = self.canvas.is_short();
        // On a phone, the buttons at the foot of a page belong by the thumbs.
        let tallest = if all.w < 600.0 { 1100.0 } else { 760.0 };
        let mut column = all
            .inset(20.0, if is_short { 8.0 } else { 24.0 })
            .centred(width, tallest);
        let size = self.target(44.0);
        let mut heading = if is_short {
            column.cut_top(size, 6.0)
        } else {
            column.cut_top(size.max(56.0), 16.0)
        };
        let arrow = heading.cut_left(size, 12.0).centred(size, size);
        self.mark("back", arrow);
        let is_lit = self.live && arrow.contains(self.pointer.at);
        self.canvas.plate(
            arrow.inset(-4.0, 0.0),
            if is_lit { theme::TEXT } else { theme::accent() },
        );
        self.canvas
            .icon(Icon::Left, arrow.center(), 18.0, theme::INK);
        let style = Style::display(29.0);
        let width = (style.width(title) + 48.0).min(heading.w + 12.0);
        let banner = Rect {
            x: heading.x - 12.0,
            w: width,
            ..arrow
        };
        self.canvas.plate(banner, theme::well());
        self.canvas.text(banner.inset(23.0, 0.0), title, style);
        (
            column,
            self.clicked(arrow.inset(-12.0, -6.0))
                || (self.typing.is_none() && self.take(Intent::Back)),
        )
    }

    /// The button in the top left corner, over a match or a replay.
    pub(crate) fn corner(&self) -> Rect {
        Rect::new(0.0, 0.0, self.target(ROW), self.target(ROW))
    }

    /// Cuts places for `count` controls off the top of `area`. They run on into further columns
    /// where a finger needs them taller than `usual`, and one column is then too short.
    pub(crate) fn rows(&self, area: &mut Rect, count: usize, usual: f32, gap: f32) -> Rows {
        let pitch = self.target(usual) + gap;
        let fit = if self.by_touch {
            ((area.h + gap) / pitch) as usize
        } else {
            count
        };
        let tall = count.div_ceil(count.div_ceil(fit.max(1)).max(1));
        self.spread(
            area.cut_top(tall as f32 * pitch - gap, gap),
            count,
            usual,
            gap,
        )
    }

    /// Places for `count` controls that fill `all`, column by column.
    pub(crate) fn spread(&self, all: Rect, count: usize, usual: f32, gap: f32) -> Rows {
        let height = self.target(usual);
        let tall = (((all.h + gap) / (height + gap)).round() as usize).max(1);
        let columns = count.div_ceil(tall);
        let width = (all.w + gap) / columns as f32 - gap;
        let place = |index: usize| {
            let column = (index / tall) as f32;
            let row = (index % tall) as f32;
            Rect::new(
                all.x + column * (width + gap),
                all.y + row * (height + gap),
                width,
                height,
            )
        };
        Rows((0..count).rev().map(place).collect())
    }

    /// A dialog, with a place for each of `count` controls.
    pub(crate) fn dialog_rows(&mut self, title: &str, text: &str, count: usize) -> Rows {
        let is_too_tall = self.canvas.is_short() && self.by_touch && count > 5;
        let (tall, width) = if is_too_tall {
            (count.div_ceil(2), 800.0)
        } else {
            (count, 0.0)
        };
        let mut room = self.dialog_at_least(width, (title, theme::TEXT), text, tall);
        room.h += 1.0;
        self.rows(&mut room, count, ROW, GAP)
    }

    /// Returns the room inside it.
    pub(crate) fn panel(&mut self, rect: Rect) -> Rect {
        self.canvas.card(rect, 16.0, theme::panel());
        rect.inset(14.0, 14.0)
    }

    /// Dims the screen, and opens a box with a title, some text and room for `rows` of controls.
    pub(crate) fn dialog(&mut self, title: (&str, Color), text: &str, rows: usize) -> Rect {
        self.dialog_at_least(0.0, title, text, rows)
    }

    fn dialog_at_least(
        &mut self,
        width: f32,
        (title, color): (&str, Color),
        text: &str,
        rows: usize,
    ) -> Rect {
        let all = self.canvas.bounds();
        let width = (all.w - 32.0).min(width.max(if text.len() > 120 { 600.0 } else { 440.0 }));
        let style = Style::body(17.0).centre();
        let text_height = style.wrap(text, width - 56.0).len().min(14) as f32 * style.line_height();
        let text_gap = if text.is_empty() { 0.0 } else { 20.0 };
        let rect = all.centred(
            width,
            108.0 + text_height + text_gap + rows as f32 * (self.target(ROW) + GAP) - GAP,
        );
        self.canvas.fill(all, theme::well().with_alpha(0.72));
        self.canvas.card(rect, 18.0, theme::panel());
        self.canvas.card_outline(rect, 18.0, 1.0, theme::line());
        let stripe = if color == theme::TEXT {
            theme::accent()
        } else {
            color
        };
        self.canvas
            .plate(rect.inset(rect.w * 0.36, -3.0).cut_top(7.0, 0.0), stripe);
        let mut inner = rect.inset(28.0, 26.0);
        self.canvas.text(
            inner.cut_top(40.0, 16.0),
            title,
            Style::display(28.0).color(color).centre(),
        );
        self.canvas
            .paragraph(inner.cut_top(text_height, text_gap), text, style);
        inner
    }

    /// A dialog with a button for each of `answers` and one for `"cancel"`, which has the focus and
    /// is what going back gives. Returns the answer, once there is one.
    pub(crate) fn question(
        &mut self,
        title: &str,
        text: &str,
        answers: &[(Id, &str)],
    ) -> Option<Id> {
        let mut rows = self.dialog_rows(title, text, answers.len() + 1);
        self.prefer_focus("cancel");
        let mut answer = None;
        for &(id, label) in answers.iter().chain(&[("cancel", tr("cancel"))]) {
            answer = self.button(id, rows.take(), label).then_some(id).or(answer);
        }
        let answer = answer.or_else(|| self.take(Intent::Back).then_some("cancel"))?;
        self.change_screen(None);
        Some(answer)
    }
}
