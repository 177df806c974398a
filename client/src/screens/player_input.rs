//! A player's input in a match: keys, buttons and fingers in, actions out, and the buttons on the screen.

use counterstack_shared::rules::Spin;
use counterstack_shared::sim::{Action, Seat, Stroke};
use macroquad::math::Rect;

use super::keys;
use crate::input::{
    Control, Controls, Device, Fingers, Handling, Input, Intent, Motion, Signal, Source,
    TouchButtons,
};
use crate::messages::tr;
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::profile::settings::Settings;
use crate::sound::Cue;
use crate::ui::Ui;

#[derive(Default)]
pub(super) struct PlayerInput {
    pub(super) controls: Controls,
    device: Device,
    fingers: Fingers,
    in_a_crowd: bool,
}

impl PlayerInput {
    pub(super) fn on(device: Device) -> Self {
        Self {
            device,
            ..Self::default()
        }
    }

    fn pad(&self, ui: &Ui, settings: &Settings) -> TouchButtons {
        TouchButtons::new(&settings.touch, ui.canvas.bounds().size(), self.in_a_crowd)
    }

    fn has_buttons(&self, ui: &Ui) -> bool {
        ui.by_touch && self.device == Device::Any
    }

    /// Takes this frame's events. `seat` comes with the number of players.
    pub(super) fn listen(
        &mut self,
        ui: &Ui,
        settings: &Settings,
        handling: Handling,
        seat: Option<(&Seat, usize)>,
    ) {
        // A key that steers a menu does only that, and its release might never be heard here.
        if !ui.is_playing() {
            self.fingers = Fingers::default();
            return self.controls.let_go();
        }
        self.in_a_crowd = seat.is_some_and(|(_, players)| players > 2);
        let signal = |event: &Input| {
            let Input::Push(push) = event else {
                return None;
            };
            let control = match push.motion {
                Motion::Down => Some(settings.keys.control(self.device, push)?),
                Motion::Repeat => return None,
                Motion::Up => None,
            };
            Some(Signal {
                at: push.at,
                source: Source::Button(push.button, push.pad),
                control,
            })
        };
        self.controls
            .feed(handling, ui.events.iter().filter_map(signal));
        if self.device == Device::Any {
            let surface = (
                &self.pad(ui, settings),
                &settings.touch,
                ui.canvas.pixels_per_unit(),
            );
            let pieces = seat.map_or(0, |(seat, _)| seat.stats().pieces);
            self.controls.feed(
                handling,
                self.fingers.translate(&ui.events, surface, pieces, ui.now),
            );
        }
    }

    /// Lets a player who has no arrows choose among a row of things with their own keys.
    pub(super) fn steer(&self, ui: &mut Ui, settings: &Settings) {
        let own = ui
            .pushes()
            .filter(|push| push.motion == Motion::Down && Intent::of_button(push.button).is_none());
        let intent = own
            .filter_map(|push| settings.keys.control(self.device, push))
            .find_map(|control| match control {
                Control::Left => Some(Intent::Left),
                Control::Right => Some(Intent::Right),
                Control::HardDrop => Some(Intent::Accept),
                _ => None,
            });
        intent.inspect(|&intent| ui.intend(intent));
    }

    /// Sounds the moves that have been made. A lock is the view's to sound.
    pub(super) fn sound(&mut self, ui: &mut Ui, seat: Option<&Seat>) {
        let has_spun = seat
            .and_then(Seat::falling)
            .is_some_and(|piece| piece.spin() != Spin::None);
        for action in self.controls.take_done() {
            ui.sound(match action {
                Action::Shift(..)
                | Action::SoftDrop(Stroke::Press)
                | Action::SonicDrop(Stroke::Press) => Cue::Shift,
                Action::Turn(_) if has_spun => Cue::Twist,
                Action::Turn(_) => Cue::Turn,
                Action::Hold => Cue::Hold,
                Action::Aim(_) => Cue::Focus,
                _ => continue,
            });
        }
    }

    /// The part of `area` that is left for the boards.
    pub(super) fn room_for_boards(&self, ui: &Ui, settings: &Settings, area: Rect) -> Rect {
        if self.has_buttons(ui) {
            self.pad(ui, settings).free_part(area)
        } else {
            area
        }
    }

    /// Draws the buttons. Before play starts, it tells the gestures, or a newcomer the keys.
    pub(super) fn draw(&self, ui: &mut Ui, settings: &Settings, counting_down: bool) {
        let mut foot = ui.canvas.bounds().inset(12.0, 12.0);
        if !self.has_buttons(ui) {
            if counting_down && !settings.welcomed && self.device == Device::Any {
                let place = foot.cut_bottom(200.0, 0.0).centred(520.0, 200.0);
                keys::guide(
                    ui,
                    place,
                    (&settings.keys, keys::set_in_use(ui)),
                    Control::BASICS,
                );
            }
            return;
        }
        for (control, rect) in self.pad(ui, settings).buttons {
            button(&mut ui.canvas, rect, control, self.fingers.holds(control));
            ui.mark(control.key(), rect);
        }
        if settings.touch.gestures && counting_down {
            let note = foot.cut_bottom(72.0, 0.0).centred(560.0, 72.0);
            ui.canvas.card(note, 12.0, theme::well().with_alpha(0.9));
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
    let rim = if control == Control::HardDrop {
        theme::AMBER
    } else {
        theme::muted()
    };
    canvas.rounded(
        rect,
        rect.w * 0.24,
        if lit {
            theme::accent().with_alpha(0.55)
        } else {
            theme::control().with_alpha(0.6)
        },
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
        Err(word) => canvas.text(
            rect.inset(4.0, 0.0),
            word,
            Style::display(rect.w * 0.25).centre(),
        ),
    }
}
