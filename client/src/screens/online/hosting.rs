//! The server inside the game, once its host has left the room: who is on it, and stopping it.

use counterstack_shared::net::{Reach, RoomName};

use super::{Online, reach};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style};
use crate::platform::Host;
use crate::play::online::{Hosting, OnlineGame};
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::ui::{GAP, List, ROW, Ui};

#[derive(Default)]
pub(in crate::screens) struct HostingStatus {
    list: List,
    is_stopping: bool,
}

/// A room, or a connection that is in none.
struct Row {
    room: Option<RoomName>,
    title: String,
    people: String,
}

fn rows(host: &Host) -> Vec<Row> {
    let presence = host.presence();
    let rooms = presence.rooms.iter().map(|room| Row {
        room: Some(room.name.clone()),
        title: match host.announces(&room.name) {
            true => tr_with("hosting_announced", &[("name", &room.name)]),
            false => tr_with("room_title", &[("name", &room.name)]),
        },
        people: Vec::from_iter(room.members.iter().map(|member| member.name.as_str())).join(", "),
    });
    let visitors = presence.visitors.iter().map(|visitor| Row {
        room: None,
        title: visitor
            .name
            .as_ref()
            .map_or("…".to_owned(), ToString::to_string),
        people: tr_with("hosting_visitor", &[("address", &visitor.address)]),
    });
    rooms.chain(visitors).collect()
}

impl HostingStatus {
    fn page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("hosting"), 720.0);
        let rows = shell.host.as_ref().map(rows).unwrap_or_default();
        ui.canvas.paragraph(
            column.cut_top(44.0, GAP),
            tr("hosting_help"),
            Style::body(15.0).muted(),
        );
        let mut stop = column.cut_bottom(ui.target(ROW), GAP);
        let reach = shell.host.as_ref().map_or(Reach::Local, Host::reach);
        if reach != Reach::Local {
            ui.fact(column.cut_top(ROW, GAP), tr("reach"), reach::summary(reach));
        }
        let chosen = ui.list(
            "rooms",
            column,
            &mut self.list,
            (rows.len(), 58.0),
            |canvas, row, index| {
                let mut lower = row.centred(row.w, 46.0);
                canvas.text(
                    lower.cut_top(26.0, 0.0),
                    &rows[index].title,
                    Style::display(19.0),
                );
                canvas.text(lower, &rows[index].people, Style::body(14.0).muted());
            },
        );
        if reach.entrance().is_some_and(|it| it.by.is_some()) {
            let place = stop.cut_left(stop.w / 2.0, GAP);
            if ui.button("close port", place, tr("reach_close")) {
                shell.host.iter().for_each(Host::close_port);
            }
        }
        if ui.button("stop", stop, tr("hosting_stop")) {
            self.is_stopping = true;
            ui.change_screen(None);
        }
        match chosen.and_then(|index| rows[index].room.clone()) {
            Some(room) => {
                let hosting = Hosting {
                    room: Some(room),
                    ..Hosting::default()
                };
                Online::open(
                    OnlineGame::host(&mut shell.profile, &mut shell.host, hosting),
                    tr("cannot_join"),
                )
            }
            None => Next::back_if(back),
        }
    }
}

impl Screen for HostingStatus {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if !self.is_stopping {
            return self.page(shell, ui);
        }
        ui.beneath(true, |ui| self.page(shell, ui));
        let answer = ui.question(
            tr("hosting_stop"),
            tr("hosting_stop_detail"),
            &[("agree", tr("hosting_stop"))],
        );
        self.is_stopping = answer.is_none();
        shell.host.take_if(|_| answer == Some("agree"));
        Next::back_if(shell.host.is_none())
    }
}
