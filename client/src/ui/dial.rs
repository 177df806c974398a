//! Rows of a form: a figure with a slider, a switch, and a choice among a few words.

use counterstack_shared::text;
use macroquad::math::Rect;

use super::{Field, Id, Intent, Ui};
use crate::input::Input;
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Icon, Style, theme};

pub(crate) enum Turned {
    /// By -1 or 1.
    By(i32),
    /// From 0 to 1.
    To(f32),
    /// To this figure.
    Typed(f64),
}

/// What a dial shows.
pub(crate) struct Reading<'a> {
    pub(crate) label: &'a str,
    /// With its unit, or in words.
    pub(crate) shown: &'a str,
    pub(crate) figure: f64,
    pub(crate) unit: &'a str,
    /// The figure at the slider's far end.
    pub(crate) usual_most: f64,
    /// The highest that can be typed.
    pub(crate) most: f64,
}

/// A figure that is being typed over a dial.
pub(super) struct Typing {
    pub(super) dial: Id,
    field: Field,
    is_refused: bool,
}

/// A figure from 0 to `most`, in any width of digit, with either decimal mark and perhaps `unit`.
fn figure(typed: &str, unit: &str, most: f64) -> Option<f64> {
    let plain = typed
        .chars()
        .map(text::narrow)
        .collect::<String>()
        .replace(',', ".")
        .to_lowercase();
    let number = plain.trim().strip_suffix(unit).unwrap_or(&plain);
    number
        .trim()
        .parse()
        .ok()
        .filter(|figure| (0.0..=most).contains(figure))
}

impl Ui {
    /// The slider is for getting near, and the arrows for getting it exact. A digit, Enter or a click
    /// on the figure lets it be typed.
    pub(crate) fn dial(&mut self, id: Id, rect: Rect, reading: &Reading<'_>) -> Option<Turned> {
        if self.live
            && let Some(typing) = self.typing.take_if(|typing| typing.dial == id)
        {
            return self.type_figure(typing, rect, reading).map(Turned::Typed);
        }
        let (label, value) = (reading.label, reading.shown);
        let position = (reading.figure / reading.usual_most) as f32;
        let response = self.control(id, rect);
        let mut inner = rect;
        self.frame(rect, response, theme::control());
        let mut figure = inner.cut_right(2.0 * rect.h + (rect.w * 0.17).min(88.0), 0.0);
        let less = figure.cut_left(rect.h, 0.0);
        let more = figure.cut_right(rect.h, 0.0);
        let lane = inner.cut_right(inner.w * 0.5, 6.0);
        let color = if response.focused {
            theme::accent()
        } else {
            theme::muted()
        };
        self.canvas.text(
            Rect {
                x: inner.x + 16.0,
                w: inner.w - 16.0,
                ..inner
            },
            label,
            Style::body(16.0),
        );
        self.canvas
            .text(figure, value, Style::display(19.0).centre());
        self.canvas.icon(Icon::Left, less.center(), 14.0, color);
        self.canvas.icon(Icon::Right, more.center(), 14.0, color);
        let bar = lane.inset(8.0, lane.h / 2.0 - 2.5);
        let filled = Rect {
            w: bar.w * position.min(1.0),
            ..bar
        };
        self.canvas.rounded(bar, 2.5, theme::well());
        self.canvas.rounded(filled, 2.5, color);
        self.canvas
            .dot((filled.right(), bar.center().y).into(), 8.0, color);
        if let Some((_, to)) = self
            .drag()
            .filter(|(from, _)| self.pointer.moved && lane.contains(*from))
        {
            return Some(Turned::To(((to.x - bar.x) / bar.w).clamp(0.0, 1.0)));
        }
        let digits = self.events.iter().filter_map(|event| match event {
            Input::Char(c) if response.focused && !self.playing => {
                Some(*c).filter(|c| c.is_numeric())
            }
            _ => None,
        });
        let digits = String::from_iter(digits);
        if !digits.is_empty()
            || self.clicked(figure)
            || (response.activated && !self.pointer.released)
        {
            let mut field = Field::new(&((reading.figure * 100.0).round() / 100.0).to_string(), 12);
            (!digits.is_empty()).then(|| field.set(&digits));
            self.typing = Some(Typing {
                dial: id,
                field,
                is_refused: false,
            });
        }
        let mut asked =
            |place, intent| self.clicked(place) || (response.focused && self.take(intent));
        let step = i32::from(asked(more, Intent::Right)) - i32::from(asked(less, Intent::Left));
        (step != 0).then_some(Turned::By(step))
    }

    /// Whether a figure is being typed, so that keys mean nothing else.
    pub(crate) fn is_typing_a_figure(&self) -> bool {
        self.typing.is_some()
    }

    /// Enter or moving on takes the figure, and going back leaves the dial as it was.
    fn type_figure(
        &mut self,
        mut typing: Typing,
        mut rect: Rect,
        reading: &Reading<'_>,
    ) -> Option<f64> {
        let place = rect.cut_right(rect.w * 0.36, 0.0);
        let entered = self.field(typing.dial, place, &mut typing.field, "");
        let (label, color) = match typing.is_refused {
            true => (
                tr_with("dial_range", &[("most", &reading.most)]),
                theme::CORAL,
            ),
            false => (format!("{} ({})", reading.label, reading.unit), theme::TEXT),
        };
        self.canvas.text(
            rect.inset(16.0, 0.0),
            &label,
            Style::body(16.0).color(color),
        );
        let figure = figure(&typing.field.text(), reading.unit, reading.most);
        let clicks_away = self.pointer.pressed && !place.contains(self.pointer.at);
        if self.focus != Some(typing.dial) || clicks_away || (entered && figure.is_some()) {
            return figure;
        }
        typing.is_refused |= entered;
        self.typing = (!self.take(Intent::Back)).then_some(typing);
        None
    }

    /// A dial from 0 to 100, in fives. Returns whether it was changed.
    pub(crate) fn percent(&mut self, id: Id, rect: Rect, label: &str, percent: &mut u16) -> bool {
        let reading = Reading {
            label,
            shown: &format!("{percent}%"),
            figure: f64::from(*percent),
            unit: "%",
            usual_most: 100.0,
            most: 100.0,
        };
        let wanted = match self.dial(id, rect, &reading) {
            Some(Turned::Typed(figure)) => figure.round() as u16,
            Some(Turned::By(step)) => percent.saturating_add_signed(5 * step as i16).min(100),
            Some(Turned::To(share)) => 5 * (share * 20.0).round() as u16,
            None => return false,
        };
        std::mem::replace(percent, wanted) != wanted
    }

    pub(crate) fn switch(&mut self, id: Id, rect: Rect, label: &str, value: &mut bool) {
        self.pick(
            id,
            rect,
            label,
            value,
            &[(false, tr("off")), (true, tr("on"))],
        );
    }

    pub(crate) fn pick<T: Clone + PartialEq>(
        &mut self,
        id: Id,
        rect: Rect,
        label: &str,
        value: &mut T,
        options: &[(T, &str)],
    ) {
        let shown = options
            .iter()
            .find(|option| option.0 == *value)
            .map_or("", |option| option.1);
        if let Some((chosen, _)) =
            self.choice(id, rect, label, shown, options, |option| option.0 == *value)
        {
            *value = chosen.clone();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_is_read_as_people_type_it() {
        for typed in ["116.5", " 116,5 ", "１１６．５", "116.5 MS"] {
            assert_eq!(figure(typed, "ms", 1000.0), Some(116.5), "{typed}");
        }
        for typed in ["", "7f", "-1", "1001", "NaN"] {
            assert_eq!(figure(typed, "ms", 1000.0), None, "{typed}");
        }
    }
}
