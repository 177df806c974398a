//! Names and language.

use counterstack_shared::{Name, text};
use macroquad::math::Rect;

use super::LINE;
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style};
use crate::platform::IS_BROWSER;
use crate::profile::settings::Settings;
use crate::screens::Next;
use crate::screens::shell::Shell;
use crate::ui::{Field, GAP, Ui};

const ROW: f32 = LINE + 5.0;

pub(super) fn show(
    shell: &mut Shell,
    ui: &mut Ui,
    mut column: Rect,
    [name, imported_name]: &mut [Field; 2],
) -> Next {
    let settings = &mut shell.profile.settings;
    let mut place = column.cut_top(ui.target(ROW), GAP);
    let other_place = match ui.canvas.is_short() {
        true => place.cut_right(place.w / 2.0, 0.0),
        false => column.cut_top(ui.target(ROW), GAP),
    };
    ui.labelled_field("name", place, tr("your_name"), name);
    ui.labelled_field(
        "imported name",
        other_place,
        tr("settings_imported_name"),
        imported_name,
    );
    settings.import.me = imported_name.text();
    settings.name = Name::new(&name.text());
    let next = super::language::row(ui, column.cut_top(ui.target(ROW), GAP));
    let file = match IS_BROWSER {
        true => tr("settings_in_browser").to_owned(),
        false => tr_with(
            "settings_file",
            &[(
                "file",
                &text::printable(&Settings::path(&shell.profile.home)),
            )],
        ),
    };
    ui.canvas.paragraph(
        column.inset(0.0, GAP),
        &file,
        Style::body(14.0).muted().centre(),
    );
    next
}
