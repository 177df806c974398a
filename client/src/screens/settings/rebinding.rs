//! Choosing keys and buttons by pressing them.

use std::time::Duration;

use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::LINE;
use crate::input::{Bindings, Control, KeySet, Motion, Push};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::screens::shell::Shell;
use crate::screens::{Next, keys};
use crate::ui::{GAP, Intent, List, Ui};

/// Every button of a gamepad can be bound, so only time can call the wait off.
const PATIENCE: Duration = Duration::from_secs(6);

pub(super) struct Rebinding {
    /// Until the player chooses, it is the one that they are using.
    set: Option<KeySet>,
    list: List,
    /// What a key is awaited for, and until when.
    waiting: Option<(KeySet, Control, Duration)>,
}

impl Rebinding {
    pub(super) fn new() -> Self {
        Self {
            set: None,
            list: List::selecting(0),
            waiting: None,
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, mut column: Rect, bindings: &mut Bindings) -> Next {
        let set = self.set.get_or_insert(keys::set_in_use(ui));
        ui.pick(
            "set",
            column.cut_top(ui.target(LINE), 6.0),
            tr("keys_for"),
            set,
            &KeySet::ALL.map(|it| (it, keys::set_label(it))),
        );
        let (set, controls) = (*set, set.controls());
        ui.canvas.text(
            column.cut_bottom(22.0, 4.0),
            tr("keys_help"),
            Style::body(14.0).muted().centre(),
        );
        let [clear, reset] = column
            .cut_bottom(ui.target(LINE), 6.0)
            .centred(560.0, f32::MAX)
            .columns(GAP);
        let chosen = ui.list(
            "controls",
            column,
            &mut self.list,
            (controls.len(), 38.0),
            |canvas, mut row, index| {
                let listed = keys::listed(bindings, set, controls[index]);
                canvas.text(
                    row.cut_left(row.w * 0.35, GAP),
                    keys::label(controls[index]),
                    Style::body(16.0),
                );
                match listed.is_empty() {
                    true => canvas.text(
                        row,
                        tr("keys_none"),
                        Style::body(15.0).color(theme::CORAL).right(),
                    ),
                    false => canvas.text(row, &listed, Style::display(18.0).right()),
                }
            },
        );
        if let Some(index) = chosen {
            self.waiting = Some((set, controls[index], ui.now + PATIENCE));
            ui.change_screen(None);
        }
        if ui.button("clear", clear, &ui.with_key(tr("keys_clear"), "Del"))
            || ui.pressed(KeyCode::Delete)
        {
            bindings.unbind(set, controls[self.list.selected()]);
        }
        if ui.button("reset", reset, tr("keys_reset")) {
            bindings.reset(set);
        }
        Next::Stay
    }

    pub(super) fn wait(&mut self, shell: &mut Shell, ui: &mut Ui) {
        let Some((set, control, until)) = self.waiting else {
            return;
        };
        let seconds = until.saturating_sub(ui.now).as_secs() + 1;
        let now = keys::listed(&shell.profile.settings.keys, set, control);
        let text = tr_with(
            "keys_press",
            &[
                (
                    "keys",
                    &if now.is_empty() {
                        tr("keys_none")
                    } else {
                        &now
                    },
                ),
                ("seconds", &seconds),
            ],
        );
        // Enter and Tab are keys to bind like any other, so nothing here has the focus.
        let cancel = ui.dialog((keys::label(control), theme::accent()), &text, 1);
        ui.mark("cancel", cancel);
        let is_the_wrong_device = |push: &Push| {
            push.motion == Motion::Down && push.button.is_on_a_pad() != (set == KeySet::Gamepad)
        };
        let is_called_off = ui.link(cancel, &ui.with_key(tr("cancel"), "Esc"))
            || ui.take(Intent::Back)
            || ui.pushes().any(is_the_wrong_device)
            || ui.now >= until;
        let pressed = ui
            .pushes()
            .find(|push| push.motion == Motion::Down && set.takes(push.button))
            .map(|push| push.button);
        if let Some(button) = pressed
            && let Some(loser) = shell.profile.settings.keys.toggle(set, control, button)
        {
            shell.inform(&tr_with(
                "keys_taken",
                &[("key", &button.label()), ("control", &keys::label(loser))],
            ));
        }
        if is_called_off || pressed.is_some() {
            self.waiting = None;
            ui.change_screen(Some("controls"));
            ui.take_thumbs_as_stopped();
        }
    }
}
