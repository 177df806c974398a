//! Choosing the language. It is a list, so that a page fetches none but the one that is picked.

use macroquad::math::Rect;

use crate::messages::{self, Offer, tr};
use crate::paint::Cut;
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::ui::{GAP, Id, Ui};

const ROW: f32 = 70.0;
const SYSTEM: Id = "system language";

/// The button that opens the list.
pub(super) fn row(ui: &mut Ui, place: Rect) -> Next {
    let label = format!("{} · {}", tr("settings_language"), messages::spoken().name);
    match ui.button("language", place, &label) {
        true => Next::open(Languages {
            system: messages::language_for(None),
            has_picked: false,
        }),
        false => Next::Stay,
    }
}

struct Languages {
    system: Offer,
    has_picked: bool,
}

impl Screen for Languages {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let chosen = &mut shell.profile.settings.language;
        let current = chosen
            .as_deref()
            .map_or(SYSTEM, |code| messages::language_for(Some(code)).code);
        let width = if ui.canvas.is_short() { 900.0 } else { 600.0 };
        let (mut area, back) = ui.page(tr("settings_language"), width);
        let offers = messages::languages().into_iter().map(|offer| {
            let note = offer.is_by_a_model().then(|| tr("language_by_model"));
            (offer.code, offer.name, note.unwrap_or_default())
        });
        let system = (SYSTEM, tr("settings_system"), self.system.name);
        let entries = Vec::from_iter([system].into_iter().chain(offers));
        // In columns of about one length, where one is too short.
        let pitch = ui.target(ROW) + GAP;
        let fit = (((area.h + GAP) / pitch) as usize).max(1);
        let tall = entries.len().div_ceil(entries.len().div_ceil(fit));
        let area = area.cut_top(tall as f32 * pitch - GAP, 0.0);
        let mut rows = ui.spread(area, entries.len(), ROW, GAP);
        ui.prefer_focus(current);
        for (id, name, note) in entries {
            let is_on_its_way = id == current && messages::is_awaited();
            let note = if is_on_its_way { tr("loading") } else { note };
            if ui.entry(id, rows.take(), name, note) {
                *chosen = (id != SYSTEM).then(|| id.to_owned());
                messages::speak(chosen.as_deref());
                self.has_picked = true;
            }
        }
        Next::back_if(back || (self.has_picked && !messages::is_awaited()))
    }
}
