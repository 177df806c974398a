//! Rows of a form: a figure with a slider, a switch, and a choice among a few words.

use macroquad::math::Rect;

use super::{Id, Intent, Ui};
use crate::messages::tr;
use crate::paint::{Cut, Icon, Style, theme};

pub(crate) enum Turned {
    /// By -1 or 1.
    By(i32),
    /// From 0 to 1.
    To(f32),
}

impl Ui {
    /// The slider is for getting near, and the arrows for getting it exact.
    pub(crate) fn dial(
        &mut self,
        id: Id,
        rect: Rect,
        (label, value): (&str, &str),
        position: f32,
    ) -> Option<Turned> {
        let (response, mut inner) = (self.control(id, rect), rect);
        self.frame(rect, response, theme::CONTROL);
        let mut figure = inner.cut_right((rect.w * 0.36).min(170.0), 0.0);
        let (less, more) = (figure.cut_left(rect.h.min(42.0), 0.0), figure.cut_right(rect.h, 0.0));
        let (lane, color) = (
            inner.cut_right(inner.w * 0.5, 6.0),
            if response.focused { theme::MINT } else { theme::MUTED },
        );
        self.canvas.text(
            Rect { x: inner.x + 16.0, w: inner.w - 16.0, ..inner },
            label,
            Style::body(16.0),
        );
        self.canvas.text(figure, value, Style::display(19.0).centre());
        self.canvas.icon(Icon::Left, less.center(), 14.0, color);
        self.canvas.icon(Icon::Right, more.center(), 14.0, color);
        let bar = lane.inset(8.0, lane.h / 2.0 - 2.5);
        let filled = Rect { w: bar.w * position.min(1.0), ..bar };
        self.canvas.rounded(bar, 2.5, theme::WELL);
        self.canvas.rounded(filled, 2.5, color);
        self.canvas.dot((filled.right(), bar.center().y).into(), 8.0, color);
        if let Some((_, to)) =
            self.drag().filter(|(from, _)| self.pointer.moved && lane.contains(*from))
        {
            return Some(Turned::To(((to.x - bar.x) / bar.w).clamp(0.0, 1.0)));
        }
        let mut asked =
            |place, intent| self.clicked(place) || (response.focused && self.take(intent));
        let step = i32::from(asked(more, Intent::Right)) - i32::from(asked(less, Intent::Left));
        (step != 0).then_some(Turned::By(step))
    }

    pub(crate) fn switch(&mut self, id: Id, rect: Rect, label: &str, value: &mut bool) {
        self.pick(id, rect, label, value, &[(false, tr("off")), (true, tr("on"))]);
    }

    pub(crate) fn pick<T: Clone + PartialEq>(
        &mut self,
        id: Id,
        rect: Rect,
        label: &str,
        value: &mut T,
        options: &[(T, &str)],
    ) {
        let shown = options.iter().find(|option| option.0 == *value).map_or("", |option| option.1);
        if let Some((chosen, _)) =
            self.choice(id, rect, label, shown, options, |option| option.0 == *value)
        {
            *value = chosen.clone();
        }
    }
}
