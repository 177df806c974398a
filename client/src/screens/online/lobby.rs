//! A server's listed rooms, and the ways into any other.

use std::time::Duration;

use counterstack_shared::net::{Listing, RoomName};

use macroquad::math::Rect;

use crate::messages::{explain, rules_name, sentence, tr};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::online::{Intent, OnlineGame};
use crate::ui::{Field, GAP, List, ROW, Ui};

const REFRESH: Duration = Duration::from_secs(3);
const ROW_HEIGHT: f32 = 62.0;

pub(super) struct Lobby {
    name: Field,
    list: List,
    refresh_at: Duration,
}

impl Lobby {
    pub(super) fn new() -> Self {
        Self {
            name: Field::new("", RoomName::MAX_CHARS),
            list: List::default(),
            refresh_at: Duration::ZERO,
        }
    }

    pub(super) fn offer(&mut self, room: &RoomName) {
        self.name = Field::new(room.as_str(), RoomName::MAX_CHARS);
    }

    /// Whether it is time to ask for the list again.
    pub(super) fn is_stale(&mut self, now: Duration) -> bool {
        let is_stale = now >= self.refresh_at;
        if is_stale {
            self.refresh_at = now + REFRESH;
        }
        is_stale
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        game: &OnlineGame,
        mut column: Rect,
    ) -> Option<Intent> {
        if let Some(refusal) = game.refusal() {
            let banner = column.cut_top(60.0, GAP);
            let style = Style::body(18.0).color(theme::CORAL).centre();
            ui.canvas.card(banner, 10.0, theme::CORAL.with_alpha(0.16));
            ui.canvas
                .text(banner.inset(16.0, 0.0), &sentence(&explain(refusal)), style);
        }
        if game.session().account().is_none() {
            ui.prefer_focus("room");
        }
        let wants_replays = game.session().keeps_replays()
            && ui.button("kept", column.cut_bottom(ui.target(ROW), GAP), tr("kept"));
        let by_name = self.show_name(ui, &mut column);
        let from_list = self.show_listed(ui, column, game.listed_rooms());
        from_list
            .or(by_name)
            .or(wants_replays.then_some(Intent::ListReplays))
    }

    fn show_name(&mut self, ui: &mut Ui, column: &mut Rect) -> Option<Intent> {
        let place = column.cut_top(ui.target(ROW), GAP);
        let entered = ui.field("room", place, &mut self.name, tr("lobby_hint"));
        let [join, watch, create] = column.cut_top(ui.target(ROW), 24.0).columns(GAP);
        let join = ui.button("join", join, tr("join")) || entered;
        let watch = ui.button("watch", watch, tr("watch"));
        if ui.button("create", create, tr("lobby_create")) {
            return Some(Intent::CreateRoom);
        }
        (join || watch).then(|| Intent::Join {
            room: RoomName::new(&self.name.text()),
            watch,
        })
    }

    fn show_listed(&mut self, ui: &mut Ui, mut column: Rect, rooms: &[Listing]) -> Option<Intent> {
        let heading = if rooms.is_empty() {
            tr("lobby_empty")
        } else {
            tr("lobby_listed")
        };
        ui.canvas.text(
            column.cut_top(24.0, GAP),
            heading,
            Style::body(16.0).muted(),
        );
        let draw_row = |canvas: &mut Canvas, row, index: usize| draw(canvas, row, &rooms[index]);
        let chosen = ui.list(
            "rooms",
            column,
            &mut self.list,
            (rooms.len(), ROW_HEIGHT),
            draw_row,
        )?;
        let listing = &rooms[chosen];
        let is_full = listing.players >= listing.seats;
        Some(Intent::Join {
            room: listing.room.clone(),
            watch: is_full && listing.spectators,
        })
    }
}

pub(super) fn draw(canvas: &mut Canvas, row: Rect, listing: &Listing) {
    let large = Style::display(19.0);
    let small = Style::body(14.0);
    let mut lower = row.inset(0.0, 8.0);
    let mut upper = lower.cut_top(26.0, 0.0);
    let seats = format!("{} / {}", listing.players, listing.seats);
    canvas.text(upper.cut_right(80.0, GAP), &seats, large.right());
    canvas.text(upper, listing.room.as_str(), large);
    let state = if listing.playing {
        tr("lobby_playing")
    } else {
        ""
    };
    canvas.text(
        lower.cut_right(100.0, GAP),
        state,
        small.color(theme::AMBER).right(),
    );
    let about = format!("{}  ·  {}", listing.host, rules_name(&listing.rules));
    canvas.text(lower, &about, small.muted());
}
