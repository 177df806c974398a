//! The player's name and handling.

use counterstack_shared::{Name, TICKS_PER_SECOND, text};
use macroquad::math::Rect;

use super::touch_layout::TouchLayout;
use super::{Next, Screen, keys};
use crate::input::{Control, Handling, Input, TouchSettings};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style};
use crate::settings::Settings;
use crate::shell::Shell;
use crate::ui::{Field, GAP, ROW, Ui};

pub(super) struct SettingsForm {
    name: Field,
}

impl SettingsForm {
    pub(super) fn new(shell: &Shell) -> Self {
        Self { name: Field::new(shell.settings.name.as_str(), Name::MAX_CHARS) }
    }
}

impl Screen for SettingsForm {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let is_short = ui.canvas.is_short();
        let (mut column, back) = ui.page(tr("settings"), if is_short { 1000.0 } else { 560.0 });
        let beside = is_short.then(|| column.cut_right(column.w / 2.0, 2.0 * GAP));
        let done =
            ui.labelled_field("name", column.cut_top(ROW, GAP), tr("your_name"), &mut self.name);
        shell.settings.name = Name::new(&self.name.text());

        let Handling { das_ms, arr_ms, soft_drop_ms } = &mut shell.settings.handling;
        for (ids, label, ms, usual_most) in [
            (["das", "das bar"], tr("settings_das"), das_ms, 300.0),
            (["arr", "arr bar"], tr("settings_arr"), arr_ms, 100.0),
            (["soft", "soft bar"], tr("settings_soft_drop"), soft_drop_ms, 100.0),
        ] {
            let frames = format!("{:.1}", *ms * f64::from(TICKS_PER_SECOND) / 1000.0);
            let value = if *ms == 0.0 {
                tr("settings_instant").to_owned()
            } else {
                tr_with("settings_time", &[("ms", ms), ("frames", &frames)])
            };
            if let Some(step) = ui.stepper(ids[0], column.cut_top(44.0, 0.0), label, &value) {
                // A fraction from the file is kept.
                *ms = (((*ms + f64::from(step)) * 1000.0).round() / 1000.0)
                    .clamp(0.0, Handling::MOST_MS);
            }
            if let Some(position) = ui.slider(
                ids[1],
                column.cut_top(28.0, 4.0),
                (*ms / usual_most).min(1.0) as f32,
                0.05,
            ) {
                *ms = (f64::from(position) * usual_most).round();
            }
        }
        // A drag or a held key is one change, saved when it ends.
        if done
            || ui.events.iter().any(|event| matches!(event, Input::KeyUp(_) | Input::PointerUp(_)))
        {
            shell.save_settings();
        }
        column = beside.unwrap_or(column);
        if ui.by_touch {
            return touch_settings(ui, column, &mut shell.settings.touch).or(Next::back_if(back));
        }
        let used = keys::guide(ui, column, &shell.settings.keys, &Control::ALL);
        column.cut_top(used, 6.0);
        let file = match crate::platform::IS_BROWSER {
            true => tr("settings_in_browser").to_owned(),
            false => tr_with(
                "settings_file",
                &[("file", &text::printable(&Settings::path(&shell.home)))],
            ),
        };
        ui.canvas.paragraph(column, &file, Style::body(14.0).muted().centre());
        Next::back_if(back)
    }
}

fn touch_settings(ui: &mut Ui, mut column: Rect, touch: &mut TouchSettings) -> Next {
    let stepped =
        |value: u16, step: Option<i32>, size: i32, range: std::ops::RangeInclusive<u16>| {
            value
                .saturating_add_signed((step.unwrap_or(0) * size) as i16)
                .clamp(*range.start(), *range.end())
        };
    let scheme = if touch.gestures { tr("touch_gestures") } else { tr("touch_buttons") };
    touch.gestures ^= ui.stepper("scheme", column.cut_top(ROW, GAP), tr("touch"), scheme).is_some();
    let guard = tr_with("milliseconds", &[("ms", &touch.drop_guard_ms)]);
    let step = ui.stepper("guard", column.cut_top(ROW, GAP), tr("touch_guard"), &guard);
    touch.drop_guard_ms = stepped(touch.drop_guard_ms, step, 25, TouchSettings::GUARDS);
    if !touch.gestures {
        let asked = ui.button("layout", column.cut_top(ROW, GAP), tr("touch_layout"));
        return if asked { Next::open(TouchLayout::new()) } else { Next::Stay };
    }
    let step =
        ui.stepper("swipe", column.cut_top(ROW, GAP), tr("touch_swipe"), &touch.swipe.to_string());
    touch.swipe = stepped(touch.swipe, step, 2, TouchSettings::SWIPES);
    ui.canvas.fitted_paragraph(
        column,
        tr("touch_gestures_help"),
        Style::body(16.0).muted().centre(),
    );
    Next::Stay
}
