//! A room that holds an event: what comes next for the player, the bracket, and the organiser's desk.

mod dialogs;
mod lists;
mod plan_form;
mod prospect;

use std::time::Duration;

use counterstack_shared::net::{
    EventRequest, LiveEvent, Member, Room, RoomRequest, Ruling, Viewing,
};
use counterstack_shared::tournament::{Bench, Entrant, Format, MatchId, Stage};
use dialogs::Dialog;
use macroquad::math::Rect;
use plan_form::PlanForm;
pub(super) use prospect::headline;

use super::room::{RoomAction, RoomView};
use crate::messages::tr;
use crate::paint::{Cut, Style, theme};
use crate::play::online::{Intent, OnlineGame, Prospect};
use crate::screens::shell::Shell;
use crate::sound::Cue;
use crate::ui::{GAP, Id, List, ROW, Ui, cycle};
use crate::view::event::{agenda, bracket, format_name};

const LAST_CALL: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    About,
    Bracket,
    Players,
    Matches,
    Chat,
    Record,
}

impl Tab {
    fn id_and_title(self, stage: Stage) -> (Id, &'static str) {
        match self {
            Self::About => ("about tab", tr("event_about")),
            Self::Bracket => ("bracket tab", tr("event_bracket")),
            Self::Players if stage == Stage::Entry => ("players tab", tr("room_players")),
            Self::Players => ("players tab", tr("event_standings")),
            Self::Matches => ("matches tab", tr("event_matches")),
            Self::Chat => ("chat tab", tr("room_chat")),
            Self::Record => ("record tab", tr("event_record")),
        }
    }
}

/// All that the screen reads.
#[derive(Clone, Copy)]
struct Scene<'a> {
    game: &'a OnlineGame,
    room: &'a Room,
    event: &'a LiveEvent,
    prospect: Prospect,
}

impl Scene<'_> {
    fn is_organiser(&self) -> bool {
        self.room.roster.host == self.room.you
    }

    fn stage(&self) -> Stage {
        self.event.tournament.stage()
    }

    fn may_resume(&self) -> bool {
        let is_left = self.room.roster.member(self.room.roster.host).is_none();
        self.stage() == Stage::Paused
            && (self.is_organiser() || (is_left && self.room.own_entry().is_some()))
    }
}

/// What a button does.
enum Choice {
    Act(RoomAction),
    Open(Dialog),
    EditPlan,
}

fn ask(request: EventRequest) -> RoomAction {
    RoomAction::ask(RoomRequest::Event(request))
}

fn rule(ruling: Ruling) -> RoomAction {
    ask(EventRequest::Rule(ruling))
}

type Button = (Id, String, Choice);

fn button(id: Id, label: &str, action: RoomAction) -> Button {
    (id, label.to_owned(), Choice::Act(action))
}

fn opener(id: Id, label: &str, dialog: Dialog) -> Button {
    (id, label.to_owned(), Choice::Open(dialog))
}

#[derive(Default)]
pub(super) struct EventView {
    form: Option<PlanForm>,
    dialog: Option<Dialog>,
    /// The last to be chosen comes first.
    tabs: Vec<Tab>,
    lists: [List; 3],
    /// Until the player turns one, the page with their own match is shown.
    page: Option<usize>,
    /// The match at which the player is being waited for, and whether that is nearly over.
    called_for: Option<(MatchId, bool)>,
    stage: Option<Stage>,
}

impl EventView {
    /// Opens the form from which a room's host begins an event.
    pub(super) fn plan(&mut self, ui: &mut Ui, room: &Room) {
        self.form = Some(PlanForm::of(room));
        ui.change_screen(None);
    }

    pub(super) fn is_wanted(&self, room: &Room) -> bool {
        self.form.is_some() || room.event.is_some()
    }

    /// Call it on every frame, whatever is shown. Returns whether a wait for the player has just begun, or is about to end.
    pub(super) fn hear_call(&mut self, ui: &mut Ui, game: &OnlineGame) -> bool {
        let is_ready = game
            .session()
            .room()
            .and_then(Room::me)
            .is_some_and(|me| me.ready);
        let call = match Prospect::of(game.session()) {
            Some(Prospect::Due(id, Some(left))) if !is_ready => Some((id, left < LAST_CALL)),
            _ => None,
        };
        let is_new = std::mem::replace(&mut self.called_for, call) != call && call.is_some();
        if is_new {
            ui.sound(Cue::Go);
            // So that the focus goes to the button that answers it.
            self.stage = None;
        }
        is_new
    }

    /// The room's own view lends its chat and its invitation.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &Shell,
        game: &OnlineGame,
        lender: &mut RoomView,
    ) -> Option<RoomAction> {
        let room = game.session().room()?;
        if let Some(form) = &mut self.form {
            let (action, stays) = form.show(ui, &shell.profile.rulebook, room);
            if !stays {
                self.form = None;
                ui.change_screen(None);
            }
            return action;
        }
        let scene = Scene {
            game,
            room,
            event: game.event()?,
            prospect: Prospect::of(game.session())?,
        };
        // Each stage has other buttons.
        let is_new = self.stage.replace(scene.stage()) != Some(scene.stage());
        if is_new && self.dialog.is_none() && ui.focus() != Some("chat") {
            ui.change_screen(Some("main"));
        }
        let mut choice = ui.beneath(self.dialog.is_some(), |ui| self.hall(ui, scene, lender));
        if let Some(dialog) = &mut self.dialog {
            let stays;
            (choice, stays) = dialog.show(ui, shell, scene, lender);
            if !stays {
                self.dialog = None;
                ui.change_screen(None);
            }
        }
        match choice? {
            Choice::Act(action) => return Some(action),
            Choice::Open(dialog) => self.dialog = Some(dialog),
            Choice::EditPlan => self.plan(ui, room),
        }
        ui.change_screen(None);
        None
    }

    fn hall(&mut self, ui: &mut Ui, scene: Scene<'_>, lender: &mut RoomView) -> Option<Choice> {
        let plan = scene.event.tournament.plan();
        let title = match plan.title.is_empty() {
            true => format!("{} · {}", format_name(plan.format), scene.room.name),
            false => plan.title.to_string(),
        };
        let (mut column, back) = ui.page(&title, 1240.0);
        let mut choice = back.then(|| Choice::Open(Dialog::leave(scene)));
        let is_short = ui.canvas.is_short();
        ui.prefer_focus("main");
        let mut foot = column.cut_bottom(ui.target(54.0), if is_short { 6.0 } else { GAP });
        let notice = match (is_short, column.w >= 1000.0) {
            (true, _) | (_, true) => foot.cut_left(foot.w * 0.44, GAP),
            _ => column.cut_bottom(58.0, GAP),
        };
        prospect::draw(&mut ui.canvas, notice, scene);
        let buttons = buttons(scene);
        let share = (foot.w + GAP) / (buttons.len() as f32 + 0.4);
        for (at, (id, label, chosen)) in buttons.into_iter().enumerate() {
            let width = share * if at == 0 { 1.4 } else { 1.0 } - GAP;
            choice = ui
                .button(id, foot.cut_left(width, GAP), &label)
                .then_some(chosen)
                .or(choice);
        }
        if scene.stage() == Stage::Entry {
            let line = column.cut_top(ui.target(if is_short { 44.0 } else { ROW }), GAP);
            let (action, shares) = lender.invitation.line(ui, line);
            choice = choice
                .or(action.map(Choice::Act))
                .or(shares.then_some(Choice::Open(Dialog::Share)));
        }

        let has_bracket = plan.format.eliminates();
        let groups = match (scene.stage(), has_bracket) {
            (Stage::Entry, _) => vec![vec![Tab::About], vec![Tab::Players], vec![Tab::Chat]],
            (_, true) => vec![
                vec![Tab::Bracket],
                vec![Tab::Matches, Tab::Players, Tab::Chat, Tab::Record],
            ],
            (_, false) => vec![
                vec![Tab::Players],
                vec![Tab::Matches, Tab::Chat, Tab::Record],
            ],
        };
        let groups = if column.w >= 1000.0 && !(is_short && ui.by_touch) {
            groups
        } else {
            vec![groups.concat()]
        };
        let even = (column.w + GAP) / groups.len() as f32 - GAP;
        for (at, tabs) in groups.iter().enumerate() {
            let width = match tabs[..] {
                [Tab::Bracket] => column.w * 0.63,
                _ if at + 1 == groups.len() => column.w,
                _ => even,
            };
            choice = self
                .panel(ui, column.cut_left(width, GAP), tabs, scene, lender)
                .or(choice);
        }
        choice
    }

    fn panel(
        &mut self,
        ui: &mut Ui,
        mut area: Rect,
        tabs: &[Tab],
        scene: Scene<'_>,
        lender: &mut RoomView,
    ) -> Option<Choice> {
        let open = *self
            .tabs
            .iter()
            .find(|it| tabs.contains(it))
            .unwrap_or(&tabs[0]);
        if tabs.len() > 1 {
            let mut row = area.cut_top(ui.target(40.0), 6.0);
            let width = (row.w + 4.0) / tabs.len() as f32 - 4.0;
            for &tab in tabs {
                let (id, title) = tab.id_and_title(scene.stage());
                if ui.tab(id, row.cut_left(width, 4.0), title, tab == open) {
                    self.tabs.retain(|&it| it != tab);
                    self.tabs.insert(0, tab);
                }
            }
        }
        let mut inner = ui.panel(area);
        let [players, matches, record] = &mut self.lists;
        match open {
            Tab::About => {
                let height = ui.canvas.paragraph(
                    inner,
                    &plan_form::summary(scene.room, scene.event),
                    Style::body(15.0),
                );
                inner.cut_top(height, GAP);
                lender.invitation.poster(ui, inner);
                None
            }
            Tab::Bracket => self.bracket(ui, inner, scene),
            Tab::Players => lists::players(ui, inner, players, scene),
            Tab::Matches => lists::matches(ui, inner, matches, scene),
            Tab::Chat => lender
                .chat
                .show(ui, inner)
                .map(|it| Choice::Act(RoomAction::ask(it))),
            Tab::Record => lists::record(ui, inner, record, scene),
        }
    }

    fn bracket(&mut self, ui: &mut Ui, mut area: Rect, scene: Scene<'_>) -> Option<Choice> {
        let Scene { event, room, .. } = scene;
        let mut pages = bracket::pages(&event.tournament, area, 1.0);
        let mut at = 0;
        if pages.len() > 1 {
            let pager = area
                .cut_bottom(ui.target(38.0), 6.0)
                .centred(340.0, f32::MAX);
            pages = bracket::pages(&event.tournament, area, 1.0);
            let own = room.own_entry().and_then(|id| event.floor.next[id]);
            let latest = agenda(event).first().copied();
            let usual = own
                .or(latest)
                .and_then(|id| pages.iter().position(|it| it.has(id)));
            at = self.page.or(usual).unwrap_or(0).min(pages.len() - 1);
            if let Some(step) = ui.stepper(
                "page",
                pager,
                tr("event_page"),
                &format!("{} / {}", at + 1, pages.len()),
            ) {
                self.page = Some(cycle(at, step, pages.len()));
            }
        }
        let places = pages
            .get(at)?
            .draw(&mut ui.canvas, area, event, room.own_entry());
        let (id, _) = places
            .into_iter()
            .find(|&(_, place)| ui.clicked_across(place).is_some())?;
        Some(Choice::Open(Dialog::Match(id)))
    }
}

/// Whether the player could still enter, which is found by trying it on a copy.
fn has_a_place(scene: Scene<'_>) -> bool {
    let tournament = &scene.event.tournament;
    let fits = |me: &Member| {
        tournament
            .clone()
            .enter(Entrant::new(me.name.clone(), false))
            .is_ok()
    };
    matches!(
        tournament.plan().format,
        Format::RoundRobin | Format::WinnerStays
    ) || scene.room.me().is_some_and(fits)
}

/// The first is the one that the player most likely wants.
fn buttons(scene: Scene<'_>) -> Vec<Button> {
    let Scene {
        game,
        room,
        event,
        prospect,
    } = scene;
    let is_ready = room.me().is_some_and(|me| me.ready);
    let send = RoomAction::Send;
    let readiness = |id| {
        let label = if is_ready {
            tr("room_unready")
        } else {
            tr("room_ready")
        };
        button(id, label, RoomAction::ask(RoomRequest::Ready(!is_ready)))
    };
    let mut buttons = Vec::new();
    match scene.stage() {
        Stage::Entry if scene.is_organiser() => {
            buttons.push(button("start", tr("event_start"), rule(Ruling::Start)))
        }
        _ if scene.may_resume() => {
            buttons.push(button("resume", tr("resume"), ask(EventRequest::Resume)))
        }
        _ => {}
    }
    buttons.extend(match prospect {
        _ if event.tournament.is_over() => Some(button(
            "main",
            tr("event_export"),
            send(Intent::ExportEvent),
        )),
        _ if game.own_seat().is_some() && game.live_round().is_some() => Some(button(
            "main",
            tr("room_watch_round"),
            send(Intent::ShowRound),
        )),
        _ if room.draft.open_to(room.you).is_some() => {
            Some(button("main", tr("draft_pick"), send(Intent::ShowDraft)))
        }
        Prospect::Spectating if !has_a_place(scene) => None,
        Prospect::Spectating => Some(button("main", tr("event_enter"), ask(EventRequest::Enter))),
        Prospect::Benched(Bench::Own | Bench::NoShow) => Some(button(
            "main",
            tr("event_come_back"),
            ask(EventRequest::Enter),
        )),
        Prospect::Benched(Bench::Organiser) | Prospect::Finished(_) => None,
        _ => Some(readiness("main")),
    });
    let is_free = !matches!(prospect, Prospect::Playing(_));
    if is_free && matches!(scene.stage(), Stage::Running | Stage::Paused) {
        buttons.push(match game.is_viewing() {
            true => button(
                "watch",
                tr("event_stop_watching"),
                send(Intent::View(Viewing::Nothing)),
            ),
            false => button(
                "watch",
                tr("event_watch"),
                send(Intent::View(Viewing::Closest)),
            ),
        });
    }
    if scene.is_organiser() && scene.stage() == Stage::Entry {
        buttons.push(opener("cpu", tr("room_add_cpu"), Dialog::Cpu));
    } else if is_free && prospect.has_more_to_play() && buttons.len() < 3 {
        buttons.push(button("warm up", tr("event_warm_up"), RoomAction::WarmUp));
    }
    buttons.push(opener("more", tr("event_more"), Dialog::More));
    buttons
}

fn note(ui: &mut Ui, area: &mut Rect, text: &str) {
    let style = Style::body(13.0).color(theme::muted());
    let height = style.wrap(text, area.w).len() as f32 * style.line_height() + 0.5;
    ui.canvas
        .paragraph(area.cut_bottom(height, 6.0), text, style);
}
