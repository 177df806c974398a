//! The replays that a server keeps.

use counterstack_shared::files;
use counterstack_shared::net::{KeptReplay, Request, RoomName, Session};

use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style};
use crate::ui::{GAP, List, Ui};

pub(super) struct Kept {
    /// The room whose open replays are listed beside the player's own.
    room: Option<RoomName>,
    /// Once the server has answered.
    pub(super) replays: Option<Vec<KeptReplay>>,
    list: List,
}

impl Kept {
    pub(super) fn ask(session: &mut Session, room: Option<RoomName>) -> Self {
        session.request(Request::ListReplays(room.clone()));
        Self { room, replays: None, list: List::default() }
    }

    /// Returns whether the player asked to go back.
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        let (mut column, back) = ui.page(tr("kept"), 720.0);
        let replays = self.replays.as_deref().unwrap_or_default();
        let help = if self.replays.as_ref().is_some_and(Vec::is_empty) {
            tr("kept_empty")
        } else {
            tr("kept_help")
        };
        ui.canvas.paragraph(column.cut_top(44.0, GAP), help, Style::body(15.0).muted());
        let chosen =
            ui.list("kept", column, &mut self.list, (replays.len(), 58.0), |canvas, row, index| {
                let (kept, mut lower) = (&replays[index], row.inset(0.0, 6.0));
                let names: Vec<&str> = kept.players.iter().map(|name| name.as_str()).collect();
                canvas.text(lower.cut_top(26.0, 0.0), &names.join(", "), Style::display(19.0));
                let date = files::local_time(kept.ended_at, files::Precision::Minute);
                canvas.text(lower.cut_right(126.0, GAP), &date, Style::body(14.0).muted().right());
                let rounds = tr_with("replays_rounds", &[("rounds", &kept.rounds)]);
                canvas.text(
                    lower,
                    &format!("{}  ·  {rounds}", kept.room),
                    Style::body(14.0).muted(),
                );
            });
        if let Some(index) = chosen {
            session
                .request(Request::FetchReplay { id: replays[index].id, room: self.room.clone() });
        }
        back
    }
}
