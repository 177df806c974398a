//! The rooms that other games on the local network have listed.

use counterstack_shared::net::NearbyRoom;
use macroquad::math::Rect;

use super::lobby;
use crate::messages::tr;
use crate::paint::{Cut, Style};
use crate::platform::Nearby;
use crate::screens::shell::Shell;
use crate::ui::{GAP, List, Ui};

/// It looks from when it is first shown until it is dropped.
#[derive(Default)]
pub(super) struct NearbyList {
    nearby: Option<Nearby>,
    list: List,
}

impl NearbyList {
    /// Returns the room that was chosen.
    pub(super) fn show(
        &mut self,
        shell: &Shell,
        ui: &mut Ui,
        mut area: Rect,
    ) -> Option<NearbyRoom> {
        let look = || Nearby::look(shell.profile.settings.online.listen);
        let mut rooms = self.nearby.get_or_insert_with(look).rooms()?;
        let heading = Style::display(17.0).muted();
        ui.canvas
            .text(area.cut_top(26.0, 6.0), tr("nearby"), heading);
        if rooms.is_empty() {
            ui.canvas
                .paragraph(area, tr("nearby_none"), Style::body(15.0).muted());
            return None;
        }
        let size = (rooms.len(), 62.0);
        let chosen = ui.list(
            "nearby",
            area,
            &mut self.list,
            size,
            |canvas, mut row, index| {
                let NearbyRoom { invite, listing } = &rooms[index];
                // Anyone can give any name, but not any address.
                let address = row.cut_right(row.w * 0.25, GAP);
                canvas.text(
                    address,
                    &invite.address.host,
                    Style::body(14.0).muted().right(),
                );
                lobby::draw(canvas, row, listing);
            },
        )?;
        Some(rooms.swap_remove(chosen))
    }
}
