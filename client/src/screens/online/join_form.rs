//! Typing or pasting an invite, or choosing a room that is nearby.

use counterstack_shared::Name;
use counterstack_shared::net::{NearbyRoom, RoomName};

use super::Online;
use super::nearby::NearbyList;
use crate::input::Control;
use crate::messages::{explain, sentence, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform;
use crate::play::online::{Destination, OnlineGame};
use crate::screens::settings::SettingsForm;
use crate::screens::shell::Shell;
use crate::screens::{Alert, Next, Screen, keys};
use crate::ui::{Field, GAP, ROW, Ui};

pub(crate) struct JoinForm {
    /// The room that a link led to, so that only the name is asked for.
    linked: Option<RoomName>,
    invite: Field,
    name: Field,
    /// A mistake, with the text that it was found in.
    mistake: Option<(String, String)>,
    nearby: NearbyList,
}

impl JoinForm {
    pub(in crate::screens) fn new(shell: &Shell) -> Self {
        let settings = &shell.profile.settings;
        Self {
            linked: None,
            invite: Field::new(&settings.online.last_invite, 400),
            name: Field::new(settings.name.as_str(), Name::MAX_CHARS),
            mistake: None,
            nearby: NearbyList::default(),
        }
    }

    /// For a newcomer who has come by a link. A round may start as soon as they are in the room.
    #[cfg(target_family = "wasm")]
    pub(crate) fn for_link(shell: &Shell, room: RoomName) -> Self {
        Self {
            linked: Some(room),
            name: Field::new("", Name::MAX_CHARS),
            ..Self::new(shell)
        }
    }

    fn greet(&mut self, shell: &mut Shell, ui: &mut Ui, room: RoomName) -> Next {
        let (mut column, back) = ui.page(&tr_with("room_title", &[("name", &room)]), 680.0);
        let line = ui.target(ROW);
        let entered = ui.labelled_field(
            "name",
            column.cut_top(line, 24.0),
            tr("your_name"),
            &mut self.name,
        );
        shell.profile.settings.name = Name::new(&self.name.text());
        let [first, second] = column.cut_top(ui.target(56.0), GAP).columns(GAP);
        let play = ui.button("play", first, tr("join")) || entered;
        let watch = ui.button("watch", second, tr("watch"));
        if ui.button(
            "own settings",
            column.cut_top(line, 24.0),
            tr("room_own_settings"),
        ) {
            return Next::open(SettingsForm::on_handling(shell));
        }
        if !ui.by_touch {
            keys::guide(
                ui,
                column,
                (&shell.profile.settings.keys, keys::set_in_use(ui)),
                Control::BASICS,
            );
        }
        if !(play || watch) {
            return Next::back_if(back);
        }
        shell.profile.settings.welcomed = true;
        match OnlineGame::join_here(&shell.profile, Some(room), watch) {
            Ok(online) => Next::Replace(Box::new(Online::from(online))),
            Err(error) => Next::open(Alert::new(tr("cannot_join"), &error)),
        }
    }
}

impl Screen for JoinForm {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if let Some(room) = self.linked.clone() {
            return self.greet(shell, ui, room);
        }
        let (mut column, back) = ui.page(tr("menu_join"), 680.0);
        let (help, hint) = match platform::home_server() {
            Some(_) => (tr("join_help_web"), tr("lobby_hint")),
            None if platform::IS_BROWSER => (tr("join_help_static"), ""),
            None => (tr("join_help"), tr("join_hint")),
        };
        ui.canvas
            .fitted_paragraph(column.cut_top(72.0, GAP), help, Style::body(16.0).muted());
        let mut line = column.cut_top(ui.target(ROW), GAP);
        let paste = (!platform::IS_BROWSER).then(|| line.cut_right(100.0, GAP));
        let mut play = ui.field("invite", line, &mut self.invite, hint);
        if paste.is_some_and(|rect| ui.button("paste", rect, tr("paste"))) {
            self.invite.set(&ui.inbox.paste(""));
        }
        play |= ui.labelled_field(
            "name",
            column.cut_top(ui.target(ROW), 24.0),
            tr("your_name"),
            &mut self.name,
        );
        shell.profile.settings.name = Name::new(&self.name.text());
        let [first, second] = column.cut_top(ui.target(56.0), 20.0).columns(GAP);
        play |= ui.button("play", first, tr("join"));
        let watch = ui.button("watch", second, tr("watch"));

        let text = self.invite.text();
        if let Some((mistake, _)) = self
            .mistake
            .as_ref()
            .filter(|(_, found_in)| *found_in == text)
        {
            let style = Style::body(16.0).color(theme::CORAL);
            let height = ui.canvas.paragraph(column, mistake, style);
            column.cut_top(height, GAP);
        }
        if let Some(NearbyRoom { invite, listing }) = self.nearby.show(shell, ui, column) {
            let watch = listing.players >= listing.seats && listing.spectators;
            let game = OnlineGame::join(&shell.profile, invite, watch);
            return Online::open(game, tr("cannot_join"));
        }
        let is_a_room = platform::home_server().is_some() && !text.contains(['/', '／']);
        if (play || watch) && is_a_room {
            let room = Some(RoomName::new(&text)).filter(|room| !room.is_empty());
            return Online::open(
                OnlineGame::join_here(&shell.profile, room, watch),
                tr("cannot_join"),
            );
        }
        match (play || watch).then(|| text.parse::<Destination>()) {
            Some(Ok(Destination { invite, .. })) if platform::leave_for(&text, &invite) => {}
            Some(Ok(Destination { invite, errand })) => {
                let game = if platform::IS_BROWSER {
                    OnlineGame::join_here(&shell.profile, invite.room, watch)
                } else {
                    if errand.is_none() {
                        shell.profile.settings.online.last_invite = text;
                    }
                    OnlineGame::join(&shell.profile, invite, watch)
                };
                let screen = game.map(|game| Online::from(game).for_errand(errand));
                return Next::open_or_explain(screen, tr("cannot_join"));
            }
            Some(Err(_)) if text.trim().is_empty() => {
                self.mistake = Some((tr("join_empty").to_owned(), text))
            }
            Some(Err(error)) => self.mistake = Some((sentence(&explain(&error)), text)),
            None => {}
        }
        Next::back_if(back)
    }

    fn covered_frame(&mut self, _: &mut Shell, _: &mut Ui) -> bool {
        self.nearby = NearbyList::default();
        false
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        self.name = Field::new(shell.profile.settings.name.as_str(), Name::MAX_CHARS);
    }
}
