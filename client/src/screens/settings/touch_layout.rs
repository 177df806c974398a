//! Moving and resizing the touch buttons.

use macroquad::math::{Rect, Vec2};

use crate::input::{ButtonPlace, Control, TouchButtons, TouchSettings};
use crate::messages::tr;
use crate::paint::{Cut, Style, theme};
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen, keys, player_input};
use crate::ui::{GAP, Intent, ROW, Ui};

const SIZE_STEP: f32 = 8.0;

pub(super) struct TouchLayout {
    selected: Control,
    /// From the pointer to the corner of the button that it is dragging.
    grabbed: Option<Vec2>,
}

impl TouchLayout {
    pub(super) fn new() -> Self {
        Self {
            selected: Control::Left,
            grabbed: None,
        }
    }

    /// Where a drag has taken the selected button.
    fn drag(&mut self, ui: &Ui, pad: &TouchButtons) -> Option<Vec2> {
        let Some((from, to)) = ui.drag() else {
            return self.grabbed.take().and(None);
        };
        if self.grabbed.is_none() {
            let &(control, rect) = pad.buttons.iter().rfind(|(_, rect)| rect.contains(from))?;
            self.selected = control;
            self.grabbed = Some(rect.point() - from);
        }
        Some(to + self.grabbed?)
    }
}

impl Screen for TouchLayout {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let all = ui.canvas.bounds();
        let touch = &mut shell.profile.settings.touch;
        let pad = TouchButtons::new(
            &TouchSettings {
                gestures: false,
                ..touch.clone()
            },
            all.size(),
            true,
        );
        let moved = if all.w > all.h {
            &mut touch.landscape
        } else {
            &mut touch.portrait
        };
        ui.canvas
            .outline(pad.free_part(all).inset(8.0, 8.0), 12.0, 2.0, theme::line());
        let height = 130.0 + 2.0 * ui.target(ROW);
        let panel = all
            .inset(20.0, 24.0)
            .cut_top(height, 0.0)
            .centred(440.0, height);
        let is_on_panel =
            ui.drag().is_some_and(|(from, _)| panel.contains(from)) && self.grabbed.is_none();
        let dragged = if is_on_panel {
            None
        } else {
            self.drag(ui, &pad)
        };
        for &(control, rect) in &pad.buttons {
            player_input::button(&mut ui.canvas, rect, control, control == self.selected);
            ui.mark(control.key(), rect);
        }

        let mut rows = ui.panel(panel);
        ui.canvas.fitted_paragraph(
            rows.cut_top(80.0, GAP),
            tr("touch_layout_help"),
            Style::body(16.0).centre(),
        );
        let mut rect = pad
            .buttons
            .iter()
            .find(|it| it.0 == self.selected)
            .map_or(Rect::default(), |it| it.1);
        let step = ui.stepper(
            "size",
            rows.cut_top(ui.target(ROW), GAP),
            keys::label(self.selected),
            &rect.w.to_string(),
        );
        let size = (rect.w + SIZE_STEP * step.unwrap_or(0) as f32)
            .clamp(*ButtonPlace::SIZES.start(), *ButtonPlace::SIZES.end());
        rect = rect.inset((rect.w - size) / 2.0, (rect.w - size) / 2.0);
        rect.move_to(
            dragged
                .unwrap_or(rect.point())
                .min(all.size() - size)
                .max(Vec2::ZERO),
        );
        // Under the panel or under another, a button could not be reached again.
        let mut others = pad
            .buttons
            .iter()
            .filter(|it| it.0 != self.selected)
            .map(|it| it.1);
        let is_covered = panel.contains(rect.center())
            || others.any(|it| it.contains(rect.center()) || rect.contains(it.center()));
        if (step.is_some() || dragged.is_some()) && !is_covered {
            moved.insert(self.selected, ButtonPlace::of(rect, all.size()));
        }
        let [reset, done] = rows.cut_top(ui.target(ROW), 0.0).columns(GAP);
        if ui.button("reset", reset, tr("touch_reset")) {
            moved.clear();
        }
        Next::back_if(ui.button("done", done, tr("ok")) || ui.take(Intent::Back))
    }
}
