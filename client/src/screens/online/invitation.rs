//! How a room is shared: its invite for the game, its link and QR code for a browser, and from where they work.

use counterstack_shared::net::{Address, Reach};
use macroquad::math::Rect;

use super::reach::{self, ReachAction, ReachDialog};
use super::room::RoomAction;
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Qr, Style, theme};
use crate::platform;
use crate::play::online::OnlineGame;
use crate::screens::shell::Shell;
use crate::ui::{GAP, Id, Intent, ROW, Ui};

#[derive(Default)]
pub(super) struct Invitation {
    invite: String,
    link: Option<(String, Option<Qr>)>,
    /// There is one if the server is this game's own.
    reach: Option<Reach>,
    has_page: bool,
    /// Whether games on the local network are being told of the room.
    is_announced: bool,
    /// Many routers do not turn their own network's packets round, so those at home need this one.
    shows_local: bool,
    saved_server: Option<Address>,
    moved_to: Option<Address>,
    is_moving: bool,
    /// Which of the two dialogs was last asked for.
    asks_about_reach: bool,
}

fn copyable(ui: &mut Ui, id: Id, mut rect: Rect, text: &str, label: &str) -> Option<RoomAction> {
    // Too little of the text would show.
    if rect.w < 280.0 {
        let asked = ui.button(id, rect, label);
        return asked.then(|| RoomAction::Copy(text.to_owned()));
    }
    let asked = ui.button(id, rect.cut_right((rect.w * 0.34).min(150.0), GAP), label);
    ui.canvas.card(rect, 10.0, theme::well());
    ui.canvas.text(
        rect.inset(12.0, 0.0),
        text,
        Style::body(18.0).color(theme::accent()),
    );
    asked.then(|| RoomAction::Copy(text.to_owned()))
}

/// After a move, the game's own server and its port go with the last guest. A port that is not
/// open yet is no longer wanted.
fn wind_down(host: &mut Option<platform::Host>) {
    host.take_if(|host| host.connections() == 0);
    if let Some(host) = host
        && matches!(host.reach(), Reach::Asking | Reach::Barred(_))
    {
        host.close_port();
    }
}

impl Invitation {
    /// Call it on each frame before drawing. It tells the player of what has changed meanwhile.
    pub(super) fn update(&mut self, game: &OnlineGame, shell: &mut Shell) {
        let (mut invite, mut link) = (game.invite(), game.link());
        self.has_page = link.is_some();
        // A page can neither host nor leave its own server.
        if !platform::IS_BROWSER {
            if !game.is_hosted_here() {
                wind_down(&mut shell.host);
            }
            let host = shell.host.as_ref().filter(|_| game.is_hosted_here());
            let reach = host.map(platform::Host::reach);
            let room = host.zip(invite.room.as_ref());
            let is_announced = room.is_some_and(|(host, room)| host.announces(room));
            let is_new = std::mem::replace(&mut self.reach, reach) != reach;
            self.shows_local &= !is_new;
            match reach {
                Some(Reach::Open(entrance)) if !self.shows_local => {
                    invite = entrance.invite(invite);
                    let page = game.session().page().and_then(|it| entrance.page_at(it));
                    link = page.map(|page| invite.link(&page));
                    if is_new {
                        shell.inform(tr("reach_new_invite"));
                        platform::print(&invite.to_string());
                        link.as_deref().map(platform::print);
                    }
                }
                Some(Reach::Barred(obstacle)) if is_new => {
                    eprintln!("warning: {obstacle}");
                    shell.complain(tr("reach_failed"));
                }
                _ => {}
            }
            if !std::mem::replace(&mut self.is_announced, is_announced) && is_announced {
                shell.inform(tr("reach_announced"));
            }
            let saved = platform::ladder_server(&shell.profile.settings.online.server);
            self.saved_server = saved.map(|server| server.address);
            self.moved_to = game.moved_to().map(|invite| invite.address.clone());
            self.is_moving = game.is_moving();
        }
        self.invite = invite.to_string();
        if self.link.as_ref().map(|(known, _)| known) != link.as_ref() {
            self.link = link.map(|link| (link.clone(), Qr::of(&link)));
        }
    }

    /// Returns what the player asked for, and whether that is [`Invitation::dialog`].
    pub(super) fn line(&mut self, ui: &mut Ui, mut line: Rect) -> (Option<RoomAction>, bool) {
        if let Some(server) = &self.moved_to {
            let label = tr_with("reach_follow", &[("server", server)]);
            let follows = ui.button("follow", line, &label);
            let action = follows.then_some(RoomAction::Reach(ReachAction::FollowHost));
            self.asks_about_reach |= follows;
            return (action, follows);
        }
        let is_wide = line.w >= 1000.0;
        let mut opens = false;
        if let Some(reach) = self.reach {
            let place = line.cut_right((line.w * 0.27).min(160.0), GAP);
            let shown = match self.shows_local {
                true => tr("reach_for_local"),
                false => reach::summary(reach),
            };
            opens = ui.figure("reach", place, tr("reach"), shown);
            self.asks_about_reach |= opens;
        }
        let Some((link, _)) = &self.link else {
            let copied = copyable(ui, "copy", line, &self.invite, tr("room_copy"));
            return (copied, opens);
        };
        let invite = is_wide.then(|| line.cut_right(line.w * 0.45, 2.0 * GAP));
        let enlarge = line.cut_right(ui.target(60.0), GAP);
        let copied = copyable(ui, "copy", line, link, tr("room_copy_link"));
        if ui.button("qr", enlarge, tr("room_qr")) {
            (opens, self.asks_about_reach) = (true, false);
        }
        (
            invite
                .and_then(|rect| copyable(ui, "copy invite", rect, &self.invite, tr("room_copy")))
                .or(copied),
            opens,
        )
    }

    /// Fills spare room with where the invite works, and with the QR code or why there is none.
    pub(super) fn poster(&self, ui: &mut Ui, mut area: Rect) {
        let style = Style::body(14.0).muted().centre();
        let is_open = self.reach.is_some_and(|it| it.entrance().is_some());
        let is_local = self.reach.is_some() && (!is_open || self.shows_local);
        let notes = [
            (self.is_announced && is_open).then(|| tr("reach_listed_outside")),
            self.is_announced.then(|| tr("reach_announced")),
            is_local.then(|| tr("reach_only_local")),
        ];
        for note in notes.into_iter().flatten() {
            let height = style.wrap(note, area.w).len() as f32 * style.line_height() + 0.5;
            if area.h >= height {
                ui.canvas
                    .paragraph(area.cut_bottom(height, 2.0), note, style);
            }
        }
        match &self.link {
            Some((_, Some(qr))) if area.h >= 110.0 => {
                area = area.centred(area.w, 320.0);
                ui.canvas
                    .text(area.cut_bottom(20.0, 2.0), tr("room_scan"), style);
                ui.canvas.qr(area, qr);
            }
            None if self.reach.is_some() && !self.has_page => {
                _ = ui
                    .canvas
                    .paragraph(area.centred(area.w, 80.0), tr("room_no_page"), style)
            }
            _ => {}
        }
    }

    /// Returns what the player asked for, and whether it stays open.
    pub(super) fn dialog(&mut self, ui: &mut Ui) -> (Option<RoomAction>, bool) {
        if !platform::IS_BROWSER && self.asks_about_reach {
            let (action, stays) = self.reach_dialog(ui);
            return (action.map(RoomAction::Reach), stays);
        }
        let mut rows = ui.dialog((tr("room_scan"), theme::TEXT), "", 7);
        let close = rows.cut_bottom(ui.target(ROW), GAP);
        let invite = rows.cut_bottom(ui.target(ROW), GAP);
        if let Some((_, Some(qr))) = &self.link {
            ui.canvas.qr(rows, qr);
        }
        let stays = !ui.button("close", close, tr("back"));
        (
            copyable(ui, "copy invite", invite, &self.invite, tr("room_copy")),
            stays,
        )
    }

    fn reach_dialog(&mut self, ui: &mut Ui) -> (Option<ReachAction>, bool) {
        if self.is_moving {
            let server = self.moved_to.as_ref().or(self.saved_server.as_ref());
            let server = server.map(Address::to_string).unwrap_or_default();
            let row = ui.dialog((tr("connecting"), theme::TEXT), &server, 1);
            let stops = ui.button("cancel", row, tr("cancel")) || ui.take(Intent::Back);
            return (stops.then_some(ReachAction::StopMoving), true);
        }
        let dialog = self.reach.map(|reach| ReachDialog {
            reach,
            has_page: self.has_page,
            saved_server: self.saved_server.as_ref(),
            shows_local: &mut self.shows_local,
        });
        dialog.map_or((None, false), |dialog| dialog.show(ui))
    }
}
