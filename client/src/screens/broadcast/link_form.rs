//! The dialog that gives a room's screen link, with its options.

use counterstack_shared::net::Invite;

use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform;
use crate::play::broadcast::ScreenOptions;
use crate::play::online::OnlineGame;
use crate::screens::{Next, Screen, Shell};
use crate::ui::{GAP, Ui};

const DELAYS: [u16; 11] = [0, 5, 10, 15, 30, 45, 60, 90, 120, 300, 600];

pub(in crate::screens) struct ScreenLinkForm {
    invite: Invite,
    /// The players' link, if the server has a page.
    link: Option<String>,
    allows_spectators: bool,
    options: ScreenOptions,
}

impl ScreenLinkForm {
    pub(in crate::screens) fn new(game: &OnlineGame) -> Self {
        Self {
            invite: game.invite(),
            link: game.link(),
            allows_spectators: game
                .session()
                .room()
                .is_none_or(|it| it.settings.spectators),
            options: ScreenOptions::default(),
        }
    }
}

impl Screen for ScreenLinkForm {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("screen_link"), 760.0);
        let (about, color) = match (self.allows_spectators, self.options.invite) {
            (false, _) => (tr("screen_needs_spectators"), theme::AMBER),
            (true, true) => (tr("screen_invite_warning"), theme::AMBER),
            (true, false) => (tr("screen_about"), theme::muted()),
        };
        let words = column.cut_top(if column.w < 600.0 { 72.0 } else { 48.0 }, GAP);
        ui.canvas
            .fitted_paragraph(words, about, Style::body(16.0).color(color));

        let height = if ui.canvas.is_short() { 44.0 } else { 50.0 };
        let copies = 1 + usize::from(self.link.is_some());
        let mut foot = column.cut_bottom(copies as f32 * (ui.target(height) + GAP), 0.0);
        let mut rows = ui.rows(&mut column, 5, height, GAP);
        foot.y = column.y + GAP;
        let options = &mut self.options;
        let delay = tr_with("screen_seconds", &[("seconds", &options.delay)]);
        let chosen = ui.choice(
            "delay",
            rows.take(),
            tr("screen_delay"),
            &delay,
            &DELAYS,
            |it| *it == options.delay,
        );
        options.delay = chosen.copied().unwrap_or(options.delay);
        let labels = [
            tr("screen_transparent"),
            tr("screen_chance"),
            tr("screen_invite"),
            tr("screen_sound"),
        ];
        for ((id, is_on), label) in options.switches().into_iter().zip(labels) {
            let value = if *is_on { tr("on") } else { tr("off") };
            *is_on ^= ui.stepper(id, rows.take(), label, value).is_some();
        }

        let link = self
            .link
            .as_ref()
            .map(|it| ("copy", options.link(it), tr("room_copy_link")));
        let command = (
            "copy command",
            options.command(&self.invite),
            tr("screen_copy_command"),
        );
        for (id, text, label) in link.into_iter().chain([command]) {
            let mut rect = foot.cut_top(ui.target(height), GAP);
            if ui.button(id, rect.cut_right(170.0, GAP), label) {
                platform::copy(&text);
                shell.inform(tr("screen_copied"));
            }
            ui.canvas.card(rect, 10.0, theme::well());
            ui.canvas.text(
                rect.inset(12.0, 0.0),
                &text,
                Style::body(17.0).color(theme::accent()),
            );
        }
        Next::back_if(back)
    }
}
