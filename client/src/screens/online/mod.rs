//! Online play on the screen: whichever of lobby, room, round, result and draft it is in.

mod caption;
mod chat;
mod conduct;
mod drafting;
mod event;
mod hosting;
mod invitation;
mod join_form;
mod keyplay;
mod ladder;
mod lobby;
mod nearby;
mod rated;
mod reach;
mod room;
mod room_dialogs;
mod room_settings;
mod round;
mod round_menu;
mod server_replays;
mod versus;

use std::time::Duration;

use conduct::Conduct;
use counterstack_shared::net::{
    Invite, Notice, RatedStage, Room, RoomRequest, RoundStatus, SessionError, WireError,
};
use counterstack_shared::rules::Rules;
use counterstack_shared::sim::Drill;
use counterstack_shared::{Cause, text};
use event::EventView;
pub(super) use hosting::HostingStatus;
pub(crate) use join_form::JoinForm;
use ladder::LadderView;
use lobby::Lobby;
use rated::RatedView;
use room::{RoomAction, RoomView};
use round::Boards;
use round_menu::RoundDialog;

use super::broadcast::ScreenLinkForm;
use super::player_input::PlayerInput;
use super::replays::Opening;
use super::result::{Choice, ResultView};
use super::rules::{Editor, RulesSummary};
use super::settings::SettingsForm;
use super::shell::Shell;
use super::{Alert, Next, Offline, Screen};
use crate::input::{Control, Input};
use crate::messages::{explain, tr, tr_with};
use crate::paint::{Cut, Icon, theme};
use crate::platform;
use crate::play::LocalGame;
use crate::play::online::{Errand, Intent, OnlineEvent, OnlineGame, Place};
use crate::sound::Cue;
use crate::ui::{self, List, Ui};

pub(crate) struct Online {
    game: OnlineGame,
    lobby: Lobby,
    ladder: LadderView,
    room: RoomView,
    rated: RatedView,
    event: EventView,
    conduct: Conduct,
    boards: Boards,
    input: PlayerInput,
    /// What covers the round, which goes on meanwhile.
    dialog: Option<RoundDialog>,
    result: Option<ResultView>,
    server_replays: List,
    /// A replay that has just come from the server.
    fetched: Option<Vec<u8>>,
    /// Whether the key has changed, so that the connection is another player's.
    has_new_identity: bool,
}

impl From<OnlineGame> for Online {
    fn from(game: OnlineGame) -> Self {
        Self {
            game,
            lobby: Lobby::new(),
            ladder: LadderView::default(),
            room: RoomView::new(),
            rated: RatedView::default(),
            event: EventView::default(),
            conduct: Conduct::default(),
            boards: Boards::default(),
            input: PlayerInput::default(),
            dialog: None,
            result: None,
            server_replays: List::default(),
            fetched: None,
            has_new_identity: false,
        }
    }
}

impl Online {
    /// Opens the game or, if it could not be begun, says why under `title`.
    pub(super) fn open(game: Result<OnlineGame, Cause>, title: &str) -> Next {
        Next::open_or_explain(game.map(Self::from), title)
    }

    pub(crate) fn for_errand(mut self, errand: Option<Errand>) -> Self {
        self.ladder.errand = errand;
        self
    }

    /// Opens a server's lobby, to do one thing there.
    pub(super) fn visit(shell: &Shell, server: Invite, errand: Errand) -> Next {
        let game = OnlineGame::join(&shell.profile, server, false);
        Next::open_or_explain(
            game.map(|it| Self::from(it).for_errand(Some(errand))),
            tr("cannot_join"),
        )
    }

    fn send(&mut self, shell: &mut Shell, intent: Intent) {
        if matches!(intent, Intent::ListReplays) {
            self.server_replays = List::default();
        }
        self.game.handle(&mut shell.profile, intent);
    }

    /// Takes in this frame's keys, then the network, then all that they caused.
    fn update(&mut self, shell: &mut Shell, ui: &mut Ui, is_covered: bool) {
        // The keys may be those of a game on top of this screen.
        if self.game.session().room().is_some() && !is_covered {
            keyplay::play(
                &mut self.input,
                self.game.client_mut(),
                ui,
                &shell.profile.settings,
            );
        }
        self.follow_run(shell, false);
        self.game.update(&mut shell.profile);
        if ui.events.contains(&Input::FocusLost) {
            self.game.save();
        }
        for event in self.game.take_events() {
            if matches!(event, OnlineEvent::Entered) && self.game.stage().is_some() {
                ui.sound(Cue::Go);
            }
            self.take_event(shell, event, ui.now);
        }
        self.game
            .session()
            .room()
            .into_iter()
            .for_each(|room| self.rated.note(room));
        if self.game.finished().is_none() {
            self.result = None;
        }
        if self.game.place() != Place::Round || self.result.is_some() {
            self.dialog = None;
        }
    }

    fn take_event(&mut self, shell: &mut Shell, event: OnlineEvent, now: Duration) {
        match event {
            OnlineEvent::Entered => {
                self.room = RoomView::new();
                self.rated = RatedView::default();
                self.event = EventView::default();
                self.conduct = Conduct::default();
                self.ladder.put_away();
                if self.game.is_hosted_here() {
                    platform::print(&self.game.invite().to_string());
                    self.game.link().inspect(|link| platform::print(link));
                }
            }
            OnlineEvent::TurnedAway(room) => self.lobby.offer(&room),
            OnlineEvent::Refused(refusal) => shell.report(&refusal),
            OnlineEvent::RoundMissed => shell.inform(tr("round_missed")),
            OnlineEvent::Notice(notice) => {
                if self.needs_a_toast(&notice, now) {
                    shell.inform(&chat::wording(&notice));
                }
                self.room.chat.add(notice);
            }
            OnlineEvent::RoundStarted => {
                self.boards = Boards::default();
                self.dialog = None;
            }
            OnlineEvent::Game(event) => self.boards.observe(now, event),
            OnlineEvent::RoundOver => {
                self.result = self
                    .game
                    .finished()
                    .map(|round| ResultView::new(round.clone(), now));
                if let Some(result) = &mut self.result {
                    result.speech = versus::last_word(&self.game);
                }
            }
            OnlineEvent::Answer(query, answer) => self.take_answer(shell, query, answer),
            OnlineEvent::RatedSetGone => {
                shell.alert = Some((tr("rated_title"), tr("rated_gone").to_owned()))
            }
            OnlineEvent::Downloaded(_) | OnlineEvent::Exported(_) if platform::IS_BROWSER => {}
            OnlineEvent::Exported(folder) => {
                let text = tr_with("event_exported", &[("folder", &text::printable(&folder))]);
                shell.alert = Some((tr("event_export"), text));
            }
            OnlineEvent::Downloaded(folder) => {
                let text = tr_with(
                    "account_downloaded",
                    &[("folder", &text::printable(&folder))],
                );
                shell.alert = Some((tr("account_download"), text));
            }
            OnlineEvent::IdentityOffered(code) => {
                self.ladder
                    .tell_of_code(code.to_string(), &code.link(&self.game.link_start()));
            }
            OnlineEvent::IdentityTaken => self.has_new_identity = true,
            OnlineEvent::Failed(cause) => shell.report(&cause),
            OnlineEvent::Replay(file) => self.fetched = Some(file),
            OnlineEvent::CpuFailed(cause) => {
                shell.complain(&tr_with("room_cpu_failed", &[("error", &explain(&cause))]))
            }
        }
    }

    /// Whether the player would miss a notice that went only to the room's chat.
    fn needs_a_toast(&self, notice: &Notice, now: Duration) -> bool {
        match (notice, self.game.place()) {
            // These explain why the screen is not the one that was expected.
            (Notice::CalledOff(_) | Notice::Aborted(_) | Notice::WatchingInstead, _) => true,
            (Notice::Act(_), Place::Round) if self.game.is_standing() => false,
            (Notice::Act(_), _) => true,
            (Notice::Chat(..), Place::Round) | (Notice::Drafted(..), Place::Draft) => false,
            (Notice::Chat(..), Place::Room) => !self.room.chat.was_shown(now),
            // At an event people come and go all the time.
            (_, place) => place != Place::Room && self.game.event().is_none(),
        }
    }

    fn show_server_replays(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if let Some(replays) = self.game.server_replays()
            && let Some(intent) = server_replays::show(ui, replays, &mut self.server_replays)
        {
            self.send(shell, intent);
        }
        match self.fetched.take() {
            Some(file) => Next::open(Opening::bytes(
                shell,
                file,
                self.game.server().to_string().into(),
            )),
            None => Next::Stay,
        }
    }

    fn show_lobby(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if self.lobby.is_stale(ui.now) {
            self.send(shell, Intent::ListRooms);
        }
        let is_side_by_side = ui.canvas.is_short() && self.game.session().account().is_some();
        let title = tr_with("lobby", &[("server", &self.game.server())]);
        let (mut column, back) = ui.page(&title, if is_side_by_side { 1100.0 } else { 720.0 });
        if is_side_by_side {
            let mut left = column.cut_left(column.w / 2.0, 24.0);
            self.show_ladder_entries(shell, ui, &mut left);
        } else {
            self.show_ladder_entries(shell, ui, &mut column);
        }
        if let Some(intent) = self.lobby.show(ui, &self.game, column) {
            self.send(shell, intent);
        }
        Next::back_if(back)
    }

    fn show_room(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let game = &self.game;
        let Some(room) = game.session().room() else {
            return Next::Stay;
        };
        self.room.keeps_replays = game.session().keeps_replays();
        self.room.invitation.update(game, shell);
        let edited = shell.edited_rules.take().and_then(|rules| {
            let mut settings = room.settings.clone();
            settings.set_rules(rules);
            self.room.confirmed(
                room,
                RoomAction::ask(RoomRequest::Configure(Box::new(settings))),
            )
        });
        let is_in_a_round = game.live_round().is_some();
        let action = ui.beneath(self.conduct.is_open(), |ui| match room.rated {
            Some(_) => self.rated.show(ui, game, &mut self.room.chat),
            None if self.event.is_wanted(room) => self.event.show(ui, shell, game, &mut self.room),
            None => self.room.show(ui, shell, room, is_in_a_round),
        });
        let about_another = self.conduct.show(ui, game.session().account().is_some());
        match action.or(edited).or(about_another.map(RoomAction::Send)) {
            Some(RoomAction::Conduct(member, name)) => self.conduct.open(ui, member, name),
            Some(RoomAction::PlanEvent) => {
                self.event.plan(ui, room);
                // Or the first friend to arrive would start a round.
                self.send(shell, Intent::Ask(RoomRequest::Ready(false)));
            }
            Some(RoomAction::WatchReplay(link)) => self.watch_link(shell, link),
            Some(RoomAction::WarmUp) => return warm_up(shell, room.settings.rules.clone()),
            Some(RoomAction::ReadRules) => {
                return Next::open(RulesSummary::of_rules(&room.settings.rules));
            }
            Some(RoomAction::EditRules) => {
                return Next::open(Editor::new(room.settings.rules.clone(), shell));
            }
            Some(RoomAction::Settings) => return Next::open(SettingsForm::new(shell)),
            Some(RoomAction::ScreenLink) => return Next::open(ScreenLinkForm::new(game)),
            Some(RoomAction::Copy(text)) => {
                platform::copy(&text);
                shell.inform(tr("room_copied"));
            }
            Some(RoomAction::Reach(action)) => action.carry_out(&mut self.game, shell),
            Some(RoomAction::Send(intent)) => self.send(shell, intent),
            None => {}
        }
        self.ladder.opened.take().unwrap_or(Next::Stay)
    }

    fn show_round(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let session = self.game.session();
        let Some((room, round)) = session.room().zip(session.round()) else {
            self.send(shell, Intent::ShowRoom);
            return Next::Stay;
        };
        let settings = &shell.profile.settings;
        let mut area = ui.canvas.bounds().inset(6.0, 6.0);
        if self.game.own_seat().is_some() {
            area = self.input.room_for_boards(ui, settings, area);
        }
        round::draw(
            ui,
            area,
            &mut self.boards,
            room,
            round,
            session.is_connected(),
            shell.profile.records(),
        );
        if self.is_playing() && versus::age(room, round).is_none() {
            let is_counting_down = matches!(round.status(), RoundStatus::Countdown(_));
            self.input.draw(ui, settings, is_counting_down);
        }

        if let Some(result) = &mut self.result {
            let is_due = result.is_due(ui, &settings.keys);
            if ui.commanded(&settings.keys, Control::Restart) {
                self.send(shell, Intent::Ask(RoomRequest::Ready(true)));
            }
            if is_due {
                self.send(shell, Intent::LeaveBoards);
            }
        } else if let Some(dialog) = self.dialog {
            return self.show_round_dialog(shell, ui, dialog);
        } else if ui.corner_button(ui.corner(), Icon::Left) || ui.pauses(&settings.keys) {
            match self.game.is_standing() {
                true => self.dialog = Some(RoundDialog::Menu),
                false => self.send(shell, Intent::ShowRoom),
            }
        }
        Next::Stay
    }

    fn show_result(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let Some((result, room)) = self.result.as_ref().zip(self.game.session().room()) else {
            return Next::Stay;
        };
        match result.show(
            ui,
            &shell.profile.settings.keys,
            &caption::of(self.game.session(), room),
        ) {
            Some(Choice::Watch { review }) => return result.watch(review),
            Some(Choice::Rematch) => self.send(shell, Intent::Rematch),
            Some(Choice::Leave) => self.send(shell, Intent::ShowRoom),
            None => {}
        }
        Next::Stay
    }
}

/// Free play, over the screen that is connected.
fn warm_up(shell: &mut Shell, rules: Rules) -> Next {
    let free = |name: &_| LocalGame::free(name, rules.without_gravity(), Drill::default());
    Next::open(Offline::start(shell, free))
}

fn explain_the_end(error: &SessionError, was_connecting: bool) -> Alert {
    eprintln!("error: {error}");
    if matches!(error, SessionError::Wire(WireError::Version { .. })) {
        platform::note_wrong_version();
    }
    let title = if was_connecting {
        tr("cannot_join")
    } else {
        tr("disconnected")
    };
    match error {
        // How the last of many redials failed would only mislead.
        SessionError::Lost(_) => Alert::warning(title, tr("connection_lost")),
        _ => Alert::new(title, error),
    }
}

impl Screen for Online {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let before = (self.game.place(), self.dialog);
        let was_connecting = self.game.place() == Place::Connecting;
        self.update(shell, ui, false);
        let is_awaited = self.event.hear_call(ui, &self.game);
        if is_awaited && self.game.is_viewing() {
            self.send(shell, Intent::ShowRoom);
        }
        let is_watching = self.game.place() == Place::Round && self.game.own_seat().is_none();
        let is_entrant = self
            .game
            .session()
            .room()
            .and_then(Room::own_entry)
            .is_some();
        shell.event_mark = (is_watching && is_entrant)
            .then(|| event::headline(self.game.session()))
            .flatten();
        if let Some(error) = self.game.session().error() {
            return Next::Replace(Box::new(explain_the_end(error, was_connecting)));
        }
        if self.has_new_identity {
            return match Self::visit(shell, self.game.lobby_invite(), Errand::TakeName) {
                Next::Open(screen) => Next::Replace(screen),
                other => other,
            };
        }
        let next = match self.game.place() {
            Place::Connecting => {
                let rect = ui.dialog(
                    (tr("connecting"), theme::TEXT),
                    &self.game.server().to_string(),
                    1,
                );
                Next::back_if(ui.button("cancel", rect, tr("cancel")) || ui.take(ui::Intent::Back))
            }
            _ if self.game.server_replays().is_some() => self.show_server_replays(shell, ui),
            Place::Lobby => self.show_ladder(shell, ui),
            Place::Room => self.show_room(shell, ui),
            Place::Round => self.show_round(shell, ui),
            Place::Result => self.show_result(shell, ui),
            Place::Draft => self.show_draft(shell, ui),
        };
        // A round says so itself.
        let says_nothing = !matches!(self.game.place(), Place::Connecting | Place::Round);
        if says_nothing && !self.game.session().is_connected() {
            shell.inform(tr("round_reconnecting"));
        }
        if (self.game.place(), self.dialog) != before {
            ui.change_screen(None);
        }
        next.or(Next::back_if(self.game.has_left()))
    }

    fn is_playing(&self) -> bool {
        self.game.place() == Place::Round && self.dialog.is_none() && self.game.is_standing()
    }

    fn is_connected(&self) -> bool {
        true
    }

    fn covered_frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> bool {
        self.update(shell, ui, true);
        let is_awaited = self.event.hear_call(ui, &self.game);
        let session = self.game.session();
        shell.event_mark = event::headline(session);
        let seeking = session.seeking().filter(|_| session.error().is_none());
        // However the wait has ended, the player must be shown.
        let wait_has_ended = shell.queued_for.is_some() && seeking.is_none();
        shell.queued_for = seeking.map(|it| it.waited);
        self.is_playing()
            || is_awaited
            || wait_has_ended
            || matches!(self.game.stage(), Some(RatedStage::Confirming(_)))
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        self.game.follow_name(&shell.profile);
        self.follow_run(shell, true);
        shell.queued_for = None;
    }

    fn close(&mut self, shell: &mut Shell) {
        shell.event_mark = None;
        self.game.close(&mut shell.profile);
    }
}
