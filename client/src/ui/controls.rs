//! Buttons, steppers and sliders.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};

use super::{Id, Intent, Response, Ui};
use crate::paint::{Cut, Icon, Style, theme};

/// How much of two corners is cut off a control.
pub(super) const CUT: f32 = 9.0;

/// A small picture for a button.
#[derive(Clone, Copy)]
pub(crate) struct Emblem<'a> {
    pub(crate) drawing: &'a str,
    pub(crate) color: Color,
}

impl Ui {
    /// The ground of a control that holds a value. The focus is an outline as well as a colour.
    pub(super) fn frame(&mut self, rect: Rect, response: Response, ground: Color) {
        self.canvas.card(
            rect,
            CUT,
            theme::mix(
                ground,
                theme::line(),
                if response.hovered { 0.35 } else { 0.0 },
            ),
        );
        if response.focused {
            self.canvas.card_outline(rect, CUT, 2.0, theme::accent());
        }
    }

    /// Draws a button's ground, and returns the colour for what goes on it.
    fn button_ground(&mut self, rect: Rect, response: Response) -> Color {
        self.canvas.card(
            rect.offset(Vec2::splat(3.0)),
            CUT,
            theme::INK.with_alpha(0.5),
        );
        if response.focused {
            self.canvas.card(
                rect,
                CUT,
                theme::mix(
                    theme::accent(),
                    theme::TEXT,
                    if response.hovered { 0.25 } else { 0.0 },
                ),
            );
            return theme::INK;
        }
        self.frame(rect, response, theme::control());
        theme::TEXT
    }

    pub(crate) fn button(&mut self, id: Id, rect: Rect, label: &str) -> bool {
        let response = self.control(id, rect);
        let ink = self.button_ground(rect, response);
        self.canvas.text(
            rect.inset(10.0, 0.0),
            label,
            Style::display((rect.h * 0.42).min(21.0))
                .color(ink)
                .centre(),
        );
        response.activated
    }

    /// A button that leads to something wrong.
    pub(crate) fn warning(&mut self, id: Id, rect: Rect, label: &str) -> bool {
        let response = self.control(id, rect);
        self.frame(
            rect,
            response,
            theme::mix(theme::panel(), theme::CORAL, 0.15),
        );
        self.canvas.text(
            rect.inset(10.0, 0.0),
            label,
            Style::body(15.0).color(theme::CORAL).centre(),
        );
        response.activated
    }

    /// One of a row of tabs; the open one is underlined.
    pub(crate) fn tab(&mut self, id: Id, rect: Rect, label: &str, open: bool) -> bool {
        let response = self.control(id, rect);
        self.frame(
            rect,
            response,
            if open {
                theme::control()
            } else {
                theme::panel()
            },
        );
        self.canvas.text(
            rect.inset(5.0, 0.0),
            label,
            Style::display(17.0)
                .color(if open { theme::TEXT } else { theme::muted() })
                .centre(),
        );
        if open {
            self.canvas.plate(
                rect.inset(rect.w * 0.3, 3.0).cut_bottom(4.0, 0.0),
                theme::accent(),
            );
        }
        response.activated
    }

    pub(crate) fn icon_button(&mut self, id: Id, rect: Rect, icon: Icon) -> bool {
        let response = self.control(id, rect);
        let ink = self.button_ground(rect, response);
        self.canvas.icon(icon, rect.center(), rect.h * 0.42, ink);
        response.activated
    }

    /// A button for the pointer only, where the keys are busy with something else.
    pub(crate) fn corner_button(&mut self, rect: Rect, icon: Icon) -> bool {
        let is_lit = self.by_touch || rect.contains(self.pointer.at);
        let color = if is_lit {
            theme::TEXT
        } else {
            theme::muted().with_alpha(0.6)
        };
        self.mark("corner", rect);
        self.canvas.icon(icon, rect.center(), rect.h * 0.4, color);
        self.clicked(rect)
    }

    /// The same, in words.
    pub(crate) fn link(&mut self, rect: Rect, label: &str) -> bool {
        let color = if self.live && rect.contains(self.pointer.at) {
            theme::TEXT
        } else {
            theme::muted()
        };
        if self.by_touch {
            self.canvas
                .card(rect.inset(3.0, 5.0), CUT, theme::control().with_alpha(0.7));
        }
        self.canvas.text(
            rect,
            label,
            Style::body(if self.by_touch { 17.0 } else { 14.0 })
                .color(color)
                .centre(),
        );
        self.clicked(rect)
    }

    /// A large button with a line of explanation.
    pub(crate) fn entry(&mut self, id: Id, rect: Rect, title: &str, detail: &str) -> bool {
        let response = self.control(id, rect);
        let ink = self.button_ground(rect, response);
        let mut inner = rect.inset(22.0, rect.h * 0.14);
        self.canvas.icon(
            Icon::Right,
            inner.cut_right(16.0, 8.0).center(),
            16.0,
            ink.with_alpha(if response.focused { 1.0 } else { 0.35 }),
        );
        // With less, the two lines would overlap.
        if rect.h < 46.0 {
            self.canvas
                .text(inner, title, Style::display(22.0).color(ink));
            return response.activated;
        }
        self.canvas.text(
            inner.cut_top(inner.h * 0.58, 0.0),
            title,
            Style::display(24.0).color(ink),
        );
        self.canvas.text(
            inner,
            detail,
            Style::body(14.0).color(if response.focused {
                ink
            } else {
                theme::muted()
            }),
        );
        response.activated
    }

    /// An entry with a picture, whose line of explanation may be empty.
    pub(crate) fn pictured_entry(
        &mut self,
        id: Id,
        rect: Rect,
        emblem: Emblem<'_>,
        (title, detail): (&str, &str),
    ) -> bool {
        let response = self.control(id, rect);
        let ink = self.button_ground(rect, response);
        let is_narrow = rect.w < 170.0;
        let mut inner = rect.inset(if is_narrow { 9.0 } else { 15.0 }, rect.h * 0.12);
        let side = (rect.h * 0.52).min(if is_narrow { 22.0 } else { 36.0 });
        let picture = inner.cut_left(side, if is_narrow { 7.0 } else { 13.0 });
        self.canvas.drawing(
            picture,
            emblem.drawing,
            if response.focused { ink } else { emblem.color },
        );
        let style = Style::display(if is_narrow { 16.0 } else { 20.0 }).color(ink);
        if detail.is_empty() || rect.h < 46.0 {
            match style.width(title) * 0.8 > inner.w && title.contains(' ') {
                true => self.canvas.fitted_paragraph(
                    inner.centred(inner.w, 42.0),
                    title,
                    Style::display(15.0).color(ink),
                ),
                false => self.canvas.text(inner, title, style),
            }
            return response.activated;
        }
        let heading = inner.cut_top(inner.h * 0.58, 0.0);
        self.canvas.text(
            heading,
            title,
            Style::display((rect.h * 0.4).min(26.0)).color(ink),
        );
        let faint = if response.focused {
            ink
        } else {
            theme::muted()
        };
        self.canvas
            .text(inner, detail, Style::body(14.0).color(faint));
        response.activated
    }

    /// One of several things that can each be chosen or not.
    pub(crate) fn toggle(&mut self, id: Id, rect: Rect, label: &str, is_on: bool) -> bool {
        let response = self.control(id, rect);
        self.frame(
            rect,
            response,
            if is_on { theme::line() } else { theme::panel() },
        );
        let mut inner = rect.inset(8.0, 0.0);
        if is_on {
            self.canvas.icon(
                Icon::Tick,
                inner.cut_left(13.0, 3.0).center(),
                13.0,
                theme::accent(),
            );
        }
        let color = if is_on { theme::TEXT } else { theme::muted() };
        self.canvas
            .text(inner, label, Style::display(16.0).color(color).centre());
        response.activated
    }

    /// Whether the pointer is on a control or, if it has not moved last, the focus is.
    pub(crate) fn is_regarded(&self, id: Id, rect: Rect) -> bool {
        match self.is_pointing {
            true => rect.contains(self.pointer.at),
            false => self.focus == Some(id),
        }
    }

    /// A large button on which the caller draws.
    pub(crate) fn tile(&mut self, id: Id, rect: Rect) -> bool {
        let response = self.control(id, rect);
        let lit = if response.focused || response.hovered {
            0.4
        } else {
            0.0
        };
        self.canvas
            .card(rect, 16.0, theme::mix(theme::control(), theme::line(), lit));
        if response.focused {
            self.canvas.card_outline(rect, 16.0, 3.0, theme::accent());
        }
        response.activated
    }

    /// A button that is a figure under its label.
    pub(crate) fn figure(&mut self, id: Id, rect: Rect, label: &str, value: &str) -> bool {
        let response = self.control(id, rect);
        let ink = self.button_ground(rect, response);
        let mut inner = rect.inset(10.0, rect.h * 0.16);
        let faint = if response.focused {
            ink
        } else {
            theme::muted()
        };
        self.canvas.text(
            inner.cut_top(inner.h * 0.4, 0.0),
            label,
            Style::body(13.0).color(faint).centre(),
        );
        self.canvas
            .text(inner, value, Style::display(22.0).color(ink).centre());
        response.activated
    }

    /// A labelled value with an arrow on each side. Returns -1 or 1 when it is stepped.
    pub(crate) fn stepper(&mut self, id: Id, rect: Rect, label: &str, value: &str) -> Option<i32> {
        let response = self.control(id, rect);
        self.frame(rect, response, theme::control());
        let mut inner = rect;
        let (mut choice, arrow) = if label.is_empty() {
            (inner.cut_right(rect.w, 0.0), 36.0)
        } else if rect.w < 300.0 {
            (inner.cut_right(rect.w * 0.62, 0.0), 32.0)
        } else {
            (inner.cut_right((rect.w * 0.55).min(250.0), 0.0), rect.h)
        };

        let less = choice.cut_left(arrow, 0.0);
        let more = choice.cut_right(arrow, 0.0);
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
            .text(choice, value, Style::display(19.0).centre());
        for (icon, place) in [(Icon::Left, less), (Icon::Right, more)] {
            self.canvas.icon(
                icon,
                place.center(),
                14.0,
                if response.focused {
                    theme::accent()
                } else {
                    theme::muted()
                },
            );
        }
        // The rest of the row steps forwards, so only this arrow has to be grown for a finger.
        let less = less.inset((less.w - self.target(less.w)) / 2.0, 0.0);
        if self.clicked(less) || (response.focused && self.take(Intent::Left)) {
            return Some(-1);
        }
        let on_label = self.clicked(inner);
        ((response.activated && !on_label) || (response.focused && self.take(Intent::Right)))
            .then_some(1)
    }

    /// A stepper through `options`, which wraps round. Returns the new choice.
    pub(crate) fn choice<'a, T>(
        &mut self,
        id: Id,
        rect: Rect,
        label: &str,
        value: &str,
        options: &'a [T],
        is_current: impl Fn(&T) -> bool,
    ) -> Option<&'a T> {
        let step = self.stepper(id, rect, label, value)?;
        let next = options
            .iter()
            .position(is_current)
            .map_or(0, |index| super::cycle(index, step, options.len()));
        options.get(next)
    }

    /// A value as a stepper shows it, for someone who cannot change it.
    pub(crate) fn fact(&mut self, rect: Rect, label: &str, value: &str) {
        let mut inner = rect.inset(16.0, 0.0);
        self.canvas
            .card(rect, CUT, theme::control().with_alpha(0.4));
        self.canvas.text(
            inner.cut_left(inner.w * 0.45, 0.0),
            label,
            Style::body(16.0).muted(),
        );
        self.canvas.text(inner, value, Style::display(19.0).right());
    }

    /// How far across `rect` the pointer has been pressed or dragged, from 0 to 1.
    pub(crate) fn scrub(&self, rect: Rect) -> Option<f32> {
        let dragged = self.live
            && self.pointer.moved
            && self
                .pointer
                .held_from
                .is_some_and(|from| rect.contains(from));
        dragged.then(|| ((self.pointer.at.x - rect.x) / rect.w).clamp(0.0, 1.0))
    }

    /// How far across `rect` it was clicked, from 0 to 1.
    pub(crate) fn clicked_across(&mut self, rect: Rect) -> Option<f32> {
        self.clicked(rect)
            .then(|| (self.pointer.at.x - rect.x) / rect.w)
    }

    /// How much of a job is done, from 0 to 1.
    pub(crate) fn progress(&mut self, rect: Rect, label: &str, done: f32) {
        self.canvas
            .card(rect, CUT, theme::control().with_alpha(0.4));
        self.canvas.card(
            Rect {
                w: (rect.w * done).max(2.0 * CUT),
                ..rect
            },
            CUT,
            theme::accent().with_alpha(0.3),
        );
        self.canvas.text(
            rect.inset(8.0, 0.0),
            &format!("{label} {:.0}%", 100.0 * done),
            Style::display(16.0).centre(),
        );
    }

    /// A bar from 0 to 1. Returns the new position when it is dragged, or moved by `step`.
    pub(crate) fn slider(&mut self, id: Id, rect: Rect, position: f32, step: f32) -> Option<f32> {
        let response = self.control(id, rect);
        let bar = rect.inset(10.0, rect.h / 2.0 - 3.0);
        let (color, knob) = if response.focused {
            (theme::accent(), 20.0)
        } else {
            (theme::muted(), 14.0)
        };
        self.canvas.rounded(bar, 3.0, theme::control());
        self.canvas.rounded(
            Rect {
                w: bar.w * position,
                ..bar
            },
            3.0,
            color,
        );
        self.canvas.rounded(
            Rect::new(
                bar.x + bar.w * position - knob / 2.0,
                bar.center().y - knob / 2.0,
                knob,
                knob,
            ),
            knob / 2.0,
            color,
        );
        let moved = if self.pointer.moved
            && self
                .pointer
                .held_from
                .is_some_and(|from| rect.contains(from))
        {
            (self.pointer.at.x - bar.x) / bar.w
        } else if response.focused && self.take(Intent::Left) {
            position - step
        } else if response.focused && self.take(Intent::Right) {
            position + step
        } else {
            return None;
        };
        Some(moved.clamp(0.0, 1.0))
    }
}
