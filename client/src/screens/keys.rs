//! Telling the player which key does what.

use macroquad::math::Rect;

use crate::input::{Bindings, Button, Control, KeySet};
use crate::messages::tr;
use crate::paint::{Cut, Style, theme};
use crate::ui::Ui;

pub(super) fn label(control: Control) -> &'static str {
    match control {
        Control::Left => tr("control_left"),
        Control::Right => tr("control_right"),
        Control::SoftDrop => tr("control_soft_drop"),
        Control::HardDrop => tr("control_hard_drop"),
        Control::TurnClockwise => tr("control_clockwise"),
        Control::TurnAnticlockwise => tr("control_anticlockwise"),
        Control::TurnHalf => tr("control_half"),
        Control::Hold => tr("control_hold"),
        Control::Aim => tr("control_aim"),
        Control::Hint => tr("control_hint"),
        Control::Undo => tr("control_undo"),
        Control::Redo => tr("control_redo"),
        Control::Restart => tr("control_restart"),
        Control::Pause => tr("control_pause"),
    }
}

pub(super) fn set_label(set: KeySet) -> &'static str {
    match set {
        KeySet::Keyboard => tr("keys_keyboard"),
        KeySet::Gamepad => tr("keys_gamepad"),
        KeySet::LeftHalf => tr("keys_left_half"),
        KeySet::RightHalf => tr("keys_right_half"),
    }
}

pub(super) fn set_in_use(ui: &Ui) -> KeySet {
    if ui.by_pad {
        KeySet::Gamepad
    } else {
        KeySet::Keyboard
    }
}

/// All the keys of a control.
pub(super) fn listed(keys: &Bindings, set: KeySet, control: Control) -> String {
    let fixed = (set == KeySet::Keyboard && control == Control::Pause).then(|| "Esc".to_owned());
    Vec::from_iter(
        fixed
            .into_iter()
            .chain(keys.buttons(set, control).into_iter().map(|it| it.label())),
    )
    .join("  /  ")
}

/// `words`, with the first key of `control` after them.
pub(super) fn with_key(ui: &Ui, words: &str, keys: &Bindings, control: Control) -> String {
    let key = keys
        .buttons(set_in_use(ui), control)
        .into_iter()
        .find(|_| !ui.by_touch);
    key.map_or(words.to_owned(), |key| format!("{words} ({})", key.label()))
}

/// A panel of `controls` and their keys, at the top of `area`.
pub(super) fn guide(
    ui: &mut Ui,
    mut area: Rect,
    (keys, set): (&Bindings, KeySet),
    controls: &[Control],
) {
    let rows = controls.len().div_ceil(2);
    let height = ((area.h - 28.0) / rows as f32)
        .min(area.w / 14.0)
        .clamp(26.0, 44.0);
    let panel = area.cut_top(rows as f32 * height + 28.0, 0.0);
    let columns = ui.panel(panel).inset(4.0, 0.0).columns::<2>(24.0);
    for (mut column, controls) in columns.into_iter().zip(controls.chunks(rows)) {
        for &control in controls {
            let mut line = column.cut_top(height, 0.0);
            let style = Style::display(7.0 + height * 0.27).centre();
            for (index, key) in keys
                .buttons(set, control)
                .into_iter()
                .map(Button::label)
                .enumerate()
            {
                let width = (style.width(&key) + 14.0).max(height - 4.0);
                // The first key always shows, and others as far as they leave room for the words.
                if line.w - width >= 0.45 * column.w || index == 0 {
                    let cap = line.cut_right(width.min(0.6 * line.w), 4.0).inset(0.0, 2.5);
                    ui.canvas.rounded(cap, 6.0, theme::line());
                    ui.canvas.text(cap.inset(3.0, 0.0), &key, style);
                }
            }
            ui.canvas.text(
                line,
                label(control),
                Style::body(8.0 + height * 0.22).muted(),
            );
        }
    }
}
