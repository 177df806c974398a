//! The player's hands in a match: keys and fingers in, actions out, and the buttons on the screen.

use counterstack_shared::sim::{Action, Aim, Seat};
use macroquad::math::Rect;

use crate::input::{Control, Controls, Fingers, Pad};
use crate::messages::tr;
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::settings::Settings;
use crate::ui::Ui;

/// What handling needs to know of the player's seat.
#[derive(Clone, Copy, Default)]
pub(super) struct Grip {
    aim: Aim,
    pieces: u32,
    in_a_crowd: bool,
}

impl Grip {
    pub(super) fn of(seat: &Seat, players: usize) -> Self {
        Self { aim: seat.aim(), pieces: seat.stats().pieces, in_a_crowd: players > 2 }
    }
}

#[derive(Default)]
pub(super) struct Hands {
    controls: Controls,
    fingers: Fingers,
    grip: Grip,
}

impl Hands {
    fn pad(&self, ui: &Ui, settings: &Settings) -> Pad {
        Pad::new(&settings.touch, ui.canvas.bounds().size(), self.grip.in_a_crowd)
    }

    /// `act` applies an action, and says whether it had any effect.
    pub(super) fn update(
        &mut self,
        ui: &Ui,
        settings: &Settings,
        grip: Option<Grip>,
        act: impl FnMut(Action) -> bool,
    ) {
        self.grip = grip.unwrap_or_default();
        let surface = (&self.pad(ui, settings), &settings.touch, ui.canvas.pixels_per_unit());
        let events = self.fingers.translate(&ui.events, surface, self.grip.pieces, ui.now);
        self.controls.update(
            ui.now,
            &events,
            (&settings.handling, &settings.keys),
            self.grip.aim,
            act,
        );
    }

    /// The part of `area` that is left for the boards.
    pub(super) fn room_for_boards(&self, ui: &Ui, settings: &Settings, area: Rect) -> Rect {
        if ui.by_touch { self.pad(ui, settings).free_part(area) } else { area }
    }

    /// Draws the buttons or, before play starts, says what the gestures are.
    pub(super) fn draw(&self, ui: &mut Ui, settings: &Settings, counting_down: bool) {
        if !ui.by_touch {
            return;
        }
        for (control, rect) in self.pad(ui, settings).buttons {
            button(&mut ui.canvas, rect, control, self.fingers.holds(control));
            ui.mark(control.key(), rect);
        }
        if settings.touch.gestures && counting_down {
            let note =
                ui.canvas.bounds().inset(12.0, 12.0).cut_bottom(72.0, 0.0).centred(560.0, 72.0);
            ui.canvas.rounded(note, 12.0, theme::WELL.with_alpha(0.9));
            ui.canvas.fitted_paragraph(
                note.inset(12.0, 6.0),
                tr("touch_gestures_help"),
                Style::body(16.0).centre(),
            );
        }
    }
}

/// It lets a board under it show through.
pub(super) fn button(canvas: &mut Canvas, rect: Rect, control: Control, lit: bool) {
    let rim = if control == Control::HardDrop { theme::AMBER } else { theme::MUTED };
    canvas.rounded(
        rect,
        rect.w * 0.24,
        if lit { theme::MINT.with_alpha(0.55) } else { theme::CONTROL.with_alpha(0.6) },
    );
    canvas.outline(rect, rect.w * 0.24, 2.0, rim.with_alpha(0.6));
    let icon = match control {
        Control::Left => Ok(Icon::Left),
        Control::Right => Ok(Icon::Right),
        Control::SoftDrop => Ok(Icon::Down),
        Control::HardDrop => Ok(Icon::Drop),
        Control::TurnClockwise => Ok(Icon::Clockwise),
        Control::TurnAnticlockwise => Ok(Icon::Anticlockwise),
        Control::TurnHalf => Err("180"),
        Control::Hold => Err(tr("hud_hold")),
        _ => Err(tr("hud_aim")),
    };
    match icon {
        Ok(icon) => canvas.icon(icon, rect.center(), rect.w * 0.42, theme::TEXT),
        Err(word) => {
            canvas.text(rect.inset(4.0, 0.0), word, Style::display(rect.w * 0.25).centre())
        }
    }
}
