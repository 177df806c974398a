//! Telling the player which key does what.

use macroquad::math::Rect;

use crate::input::{Bindings, Control, KeySet};
use crate::messages::tr;
use crate::paint::{Cut, Style};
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
    if ui.by_pad { KeySet::Gamepad } else { KeySet::Keyboard }
}

/// All the keys of a control.
pub(super) fn listed(keys: &Bindings, set: KeySet, control: Control) -> String {
    let fixed = (set == KeySet::Keyboard && control == Control::Pause).then(|| "Esc".to_owned());
    Vec::from_iter(
        fixed.into_iter().chain(keys.buttons(set, control).into_iter().map(|it| it.label())),
    )
    .join("  /  ")
}

/// `words`, with the first key of `control` after them.
pub(super) fn with_key(ui: &Ui, words: &str, keys: &Bindings, control: Control) -> String {
    let key = keys.buttons(set_in_use(ui), control).into_iter().find(|_| !ui.by_touch);
    key.map_or(words.to_owned(), |key| format!("{words} ({})", key.label()))
}

/// A panel of `controls` and their keys, at the top of `area`. Returns its height.
pub(super) fn guide(
    ui: &mut Ui,
    mut area: Rect,
    (keys, set): (&Bindings, KeySet),
    controls: &[Control],
) -> f32 {
    const LINE: f32 = 26.0;
    let rows = controls.len().div_ceil(2);
    let panel = area.cut_top(rows as f32 * LINE + 28.0, 0.0);
    let columns = ui.panel(panel).inset(4.0, 0.0).columns::<2>(24.0);
    for (mut column, controls) in columns.into_iter().zip(controls.chunks(rows)) {
        for &control in controls {
            let (mut line, style) = (column.cut_top(LINE, 0.0), Style::body(14.0).muted());
            let what = line.cut_left(style.width(label(control)) + 1.0, 6.0);
            ui.canvas.text(what, label(control), style);
            ui.canvas.text(line, &listed(keys, set, control), Style::display(15.0).right());
        }
    }
    panel.h
}
