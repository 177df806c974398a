//! The dialogs over an event: about a person or a match, the rest of its menu, and second thoughts.

use counterstack_shared::Name;
use counterstack_shared::net::{ChatText, EventRequest, Member, RoomRequest, Ruling, Viewing};
use counterstack_shared::tournament::{Act, Entrant, EntrantId, MatchId, Stage, Tournament};

use super::{Button, Choice, Scene, ask, button, opener, rule};
use crate::messages::{tr, tr_with};
use crate::play::online::{self, Prospect};
use crate::screens::online::room::{RoomAction, RoomView};
use crate::screens::shell::Shell;
use crate::ui::{Field, Intent, Rows, Ui, cycle};
use crate::view::event::{round_name, score_line, side_name, state};

pub(super) enum Dialog {
    More,
    Organise,
    Person(Name),
    /// The member, and the entrant whose place is on offer.
    Substitute(Name, usize),
    Match(MatchId),
    Cpu,
    Share,
    Password(Field),
    /// The question, what it would mean, and what agreeing does.
    Confirm(String, String, Option<RoomAction>),
    /// The same for a ruling on a match, whose meaning is worked out when it is first shown.
    Rule(String, Ruling),
}

/// What was chosen, and whether the dialog stays open.
type Outcome = (Option<Choice>, bool);

fn confirmed(id: &'static str, label: &str, detail: &str, action: RoomAction) -> Button {
    opener(
        id,
        label,
        Dialog::Confirm(label.to_owned(), detail.to_owned(), Some(action)),
    )
}

/// Draws the buttons and one to go back, which has the focus so that Enter twice does nothing.
fn menu(ui: &mut Ui, mut rows: Rows, buttons: Vec<Button>) -> Outcome {
    ui.prefer_focus("cancel");
    let mut choice = None;
    for (id, label, chosen) in buttons {
        choice = ui
            .button(id, rows.take(), &label)
            .then_some(chosen)
            .or(choice);
    }
    let stays = !ui.button("cancel", rows.take(), tr("back")) && choice.is_none();
    (choice, stays)
}

fn plain_menu(ui: &mut Ui, title: &str, text: &str, buttons: Vec<Button>) -> Outcome {
    let rows = ui.dialog_rows(title, text, buttons.len() + 1);
    menu(ui, rows, buttons)
}

impl Dialog {
    pub(super) fn leave(scene: Scene<'_>) -> Self {
        let detail = match scene.prospect {
            _ if scene.event.tournament.is_over() => "",
            _ if scene.is_organiser() => tr("event_leave_organiser"),
            Prospect::AwaitingStart => tr("event_leave_entry"),
            prospect if prospect.has_more_to_play() => tr("event_leave_entrant"),
            _ => "",
        };
        let leave = RoomAction::Send(online::Intent::LeaveRoom);
        Self::Confirm(tr("round_leave").to_owned(), detail.to_owned(), Some(leave))
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &Shell,
        scene: Scene<'_>,
        lender: &mut RoomView,
    ) -> Outcome {
        let lent = |(action, stays): (Option<RoomAction>, bool)| (action.map(Choice::Act), stays);
        let (choice, stays) = match self {
            Self::More => plain_menu(ui, tr("event_more"), "", more(scene)),
            Self::Organise => plain_menu(ui, tr("event_organise"), "", desk(scene)),
            Self::Person(name) => person(ui, scene, name),
            Self::Substitute(name, place) => substitute(ui, scene, name, place),
            Self::Match(id) => pairing(ui, scene, *id).unwrap_or((None, false)),
            Self::Cpu => lent(lender.cpu_dialog(ui, shell)),
            Self::Share => lent(lender.invitation.dialog(ui)),
            Self::Password(field) => {
                let mut rows = ui.dialog_rows(tr("event_organise"), "", 3);
                let is_sent = ui.field("password", rows.take(), field, tr("event_password"))
                    | ui.button("agree", rows.take(), tr("ok"));
                let request = EventRequest::Organise(ChatText::new(&field.text()));
                lent((
                    is_sent.then(|| ask(request)),
                    !ui.button("cancel", rows.take(), tr("cancel")) && !is_sent,
                ))
            }
            Self::Rule(question, ruling) => {
                *self = Self::Confirm(
                    question.clone(),
                    consequence(scene, ruling),
                    Some(rule(ruling.clone())),
                );
                return self.show(ui, shell, scene, lender);
            }
            Self::Confirm(question, detail, action) => {
                match ui.question(question, detail, &[("agree", question)]) {
                    Some(answer) => lent((action.take().filter(|_| answer == "agree"), false)),
                    None => (None, true),
                }
            }
        };
        (choice, stays && !ui.take(Intent::Back))
    }
}

fn only_if(buttons: impl IntoIterator<Item = (bool, Button)>) -> Vec<Button> {
    buttons
        .into_iter()
        .filter(|it| it.0)
        .map(|it| it.1)
        .collect()
}

fn bench_detail(scene: Scene<'_>) -> &'static str {
    match scene.event.tournament.plan().format.eliminates() {
        true => tr("event_bench_bracket"),
        false => tr("event_bench_detail"),
    }
}

fn more(scene: Scene<'_>) -> Vec<Button> {
    let has_begun = scene.stage() != Stage::Entry;
    let sit_out = match has_begun {
        true => confirmed(
            "sit out",
            tr("event_sit_out"),
            bench_detail(scene),
            ask(EventRequest::SitOut),
        ),
        false => button("sit out", tr("event_withdraw"), ask(EventRequest::SitOut)),
    };
    let password = Dialog::Password(Field::new("", ChatText::MAX_CHARS));
    let may_play = scene.prospect.has_more_to_play();
    only_if([
        (
            scene.is_organiser(),
            opener("organise", tr("event_organise"), Dialog::Organise),
        ),
        (
            !scene.is_organiser() && scene.event.floor.has_password,
            opener("organise", tr("event_organise"), password),
        ),
        (true, opener("invite", tr("event_invite"), Dialog::Share)),
        (
            true,
            button("screen", tr("event_screen"), RoomAction::ScreenLink),
        ),
        (
            has_begun,
            button(
                "export",
                tr("event_export"),
                RoomAction::Send(online::Intent::ExportEvent),
            ),
        ),
        (
            true,
            button("open rules", tr("room_read_rules"), RoomAction::ReadRules),
        ),
        (
            true,
            button(
                "own settings",
                tr("room_own_settings"),
                RoomAction::Settings,
            ),
        ),
        (may_play, sit_out),
    ])
}

fn desk(scene: Scene<'_>) -> Vec<Button> {
    let (stage, is_over) = (scene.stage(), scene.event.tournament.is_over());
    let close_detail = if is_over {
        tr("event_close_detail")
    } else {
        ""
    };
    only_if([
        (
            stage == Stage::Running,
            button("pause", tr("event_pause"), rule(Ruling::Pause)),
        ),
        (
            matches!(stage, Stage::Paused | Stage::Stopped),
            button("resume", tr("resume"), ask(EventRequest::Resume)),
        ),
        (
            true,
            ("plan", tr("event_plan").to_owned(), Choice::EditPlan),
        ),
        (!is_over, opener("cpu", tr("room_add_cpu"), Dialog::Cpu)),
        (
            !is_over && stage != Stage::Entry,
            confirmed(
                "stop",
                tr("event_stop"),
                tr("event_stop_detail"),
                rule(Ruling::Stop),
            ),
        ),
        (
            is_over || stage == Stage::Entry,
            confirmed(
                "close",
                tr("event_close"),
                close_detail,
                rule(Ruling::Close),
            ),
        ),
    ])
}

/// Another who has the same place, once nothing else is left to play.
fn tied_with(scene: Scene<'_>, id: EntrantId) -> Option<&Name> {
    let standings = &scene.event.standings;
    let at = standings
        .iter()
        .position(|it| it.entrant == id)
        .filter(|_| scene.stage() == Stage::Complete)?;
    let mut others = standings[at + 1..].iter().chain(&standings[..at]);
    let other = others.find(|it| it.place == standings[at].place)?;
    Some(&scene.event.tournament[other.entrant].name)
}

fn person(ui: &mut Ui, scene: Scene<'_>, name: &Name) -> Outcome {
    let (room, tournament) = (scene.room, &scene.event.tournament);
    let member: Option<&Member> = room.roster.members.iter().find(|it| it.name == *name);
    let id = tournament.find(name);
    let (is_entry, is_self) = (
        scene.stage() == Stage::Entry,
        member.is_some_and(|it| it.id == room.you),
    );
    let rules = scene.is_organiser() && !tournament.is_over();
    let plays = id.is_some_and(|id| tournament[id].bench.is_none());
    let bench = match is_entry {
        true => button(
            "bench",
            tr("event_take_off"),
            rule(Ruling::Bench(name.clone())),
        ),
        false => confirmed(
            "bench",
            &tr_with("event_bench_name", &[("name", name)]),
            bench_detail(scene),
            rule(Ruling::Bench(name.clone())),
        ),
    };
    let is_missing = |it: &Entrant| {
        it.bench.is_some()
            || room
                .roster
                .members
                .iter()
                .all(|member| member.away || member.name != it.name)
    };
    let mut buttons = only_if([
        (rules && plays, bench),
        (
            rules && !plays,
            button("seat", tr("event_seat"), rule(Ruling::Seat(name.clone()))),
        ),
        (
            rules && id.is_none() && !is_entry,
            opener(
                "substitute",
                tr("event_substitute"),
                Dialog::Substitute(
                    name.clone(),
                    tournament
                        .entrants()
                        .iter()
                        .position(is_missing)
                        .unwrap_or(0),
                ),
            ),
        ),
    ]);
    if let Some(other) = id
        .and_then(|id| tied_with(scene, id))
        .filter(|_| scene.is_organiser())
    {
        let label = tr_with("event_play_off_with", &[("name", other)]);
        buttons.push(confirmed(
            "play-off",
            &label,
            tr("event_is_shown"),
            rule(Ruling::PlayOff([name.clone(), other.clone()])),
        ));
    }
    if let Some(&Member { id: member, .. }) = member.filter(|_| !is_self) {
        let kick = |ban| RoomAction::ask(RoomRequest::Kick { member, ban });
        buttons.extend(only_if([
            (
                scene.is_organiser(),
                confirmed("kick", tr("room_kick"), "", kick(false)),
            ),
            (
                scene.is_organiser(),
                confirmed("ban", tr("room_ban"), "", kick(true)),
            ),
            (
                true,
                button(
                    "conduct",
                    tr("conduct"),
                    RoomAction::Conduct(member, name.clone()),
                ),
            ),
        ]));
    }
    let seed = id.filter(|_| rules && is_entry);
    let held_back = member.filter(|_| id.is_some() && (rules || (is_self && is_entry)));
    let count = buttons.len() + 1 + usize::from(seed.is_some()) + usize::from(held_back.is_some());
    let mut rows = ui.dialog_rows(name.as_str(), "", count);
    ui.prefer_focus("cancel");
    let mut stepped = None;
    if let Some(EntrantId(seed)) = seed
        && let Some(step) = ui.stepper(
            "seed",
            rows.take(),
            tr("event_seed"),
            &(seed + 1).to_string(),
        )
    {
        stepped = Some(rule(Ruling::Seed(
            name.clone(),
            seed.saturating_add_signed(step as i8),
        )));
    }
    if let Some(&Member {
        id: member,
        handicap,
        ..
    }) = held_back
        && let Some(step) = ui.stepper(
            "handicap",
            rows.take(),
            tr("handicap"),
            &handicap.level().to_string(),
        )
    {
        let handicap = handicap.level().saturating_add_signed(step as i8).into();
        stepped = Some(RoomAction::ask(RoomRequest::Handicap { member, handicap }));
    }
    let (choice, stays) = menu(ui, rows, buttons);
    (choice.or(stepped.map(Choice::Act)), stays)
}

fn substitute(ui: &mut Ui, scene: Scene<'_>, name: &Name, place: &mut usize) -> Outcome {
    let entrants = scene.event.tournament.entrants();
    let member = scene.room.roster.members.iter().find(|it| it.name == *name);
    let Some((member, out)) = member.zip(entrants.get(*place)) else {
        return (None, false);
    };
    let mut rows = ui.dialog_rows(name.as_str(), tr("event_substitute_detail"), 3);
    if let Some(step) = ui.stepper(
        "place",
        rows.take(),
        tr("event_in_place_of"),
        out.name.as_str(),
    ) {
        *place = cycle(*place, step, entrants.len());
    }
    let ruling = Ruling::Substitute(out.name.clone(), member.id);
    menu(
        ui,
        rows,
        vec![button("agree", tr("event_substitute"), rule(ruling))],
    )
}

/// What a ruling would undo is found by making it on a copy.
fn consequence(scene: Scene<'_>, ruling: &Ruling) -> String {
    let mut copy: Tournament = scene.event.tournament.clone();
    let act = match ruling.clone() {
        Ruling::Overrule(id, players, side) => copy.overrule(id, players, side).ok(),
        Ruling::Replay(id, players) => copy.replay(id, players).ok(),
        _ => None,
    };
    match act {
        Some(Act::Overruled { undone, .. } | Act::Replayed { undone, .. }) if undone > 0 => {
            tr_with("event_undoes", &[("count", &undone)])
        }
        _ => tr("event_is_shown").to_owned(),
    }
}

fn pairing(ui: &mut Ui, scene: Scene<'_>, id: MatchId) -> Option<Outcome> {
    let Scene { game, event, .. } = scene;
    let tournament = &event.tournament;
    let pairing = tournament.get(id)?;
    let mut buttons = Vec::new();
    if event.call(id).is_some_and(|it| it.is_under_way)
        && !matches!(scene.prospect, Prospect::Playing(_))
    {
        buttons.push(button(
            "watch",
            tr("event_watch"),
            RoomAction::Send(online::Intent::View(Viewing::Match(id))),
        ));
    }
    if let Some(link) = pairing
        .take
        .filter(|_| pairing.has_replay)
        .and_then(|take| game.replay_link(take))
    {
        let copy = RoomAction::Copy(link.on(&game.link_start()));
        buttons.push(button(
            "replay",
            tr("event_watch_replay"),
            RoomAction::WatchReplay(link),
        ));
        buttons.push(button("copy", tr("event_copy_replay"), copy));
    }
    let mut rulings = Vec::new();
    if let Some(players) = tournament
        .names(pairing)
        .map(|it| it.map(Name::clone))
        .filter(|_| scene.is_organiser())
    {
        for (side, button) in [(0, "give first"), (1, "give second")] {
            let label = tr_with("event_give_to", &[("name", &players[usize::from(side)])]);
            let is_theirs = pairing.decision.is_some_and(|it| it.winner == Some(side));
            rulings.extend(
                (!is_theirs).then(|| (button, label, Ruling::Overrule(id, players.clone(), side))),
            );
        }
        rulings.extend(pairing.is_touched().then(|| {
            (
                "again",
                tr("event_play_again").to_owned(),
                Ruling::Replay(id, players),
            )
        }));
    }
    buttons.extend(
        rulings
            .into_iter()
            .map(|(id, label, ruling)| opener(id, &label, Dialog::Rule(label.clone(), ruling))),
    );
    let [one, other] = [0, 1].map(|side| side_name(tournament, pairing, side));
    let text = format!(
        "{one}  {}  {other}\n{}",
        score_line(pairing),
        state(event, id).map_or("", |it| it.0)
    );
    Some(plain_menu(
        ui,
        &round_name(tournament, pairing),
        text.trim_end(),
        buttons,
    ))
}
