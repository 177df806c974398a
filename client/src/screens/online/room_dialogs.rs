//! The dialogs over a room: about a member, a CPU to seat, and leaving.

use counterstack_bot::Opponent;
use counterstack_shared::Name;
use counterstack_shared::net::{Member, Room, RoomRequest};

use super::room::RoomAction;
use crate::messages::tr;
use crate::paint::{Cut, Style, theme};
use crate::play::online;
use crate::screens::{lineup, rules};
use crate::ui::{Field, GAP, ROW, Ui};

/// What this player may do about a member.
fn actions(room: &Room, member: &Member) -> Vec<(&'static str, RoomRequest)> {
    let is_host = room.roster.host == room.you;
    let is_self = member.id == room.you;
    let next_team = member
        .team
        .filter(|_| is_host || is_self)
        .and_then(|team| team.wrapping_add(1).checked_rem(room.settings.teams));
    let (is_watching, member) = (member.watching, member.id);
    let mut actions = Vec::new();
    if let Some(team) = next_team {
        actions.push((tr("room_change_team"), RoomRequest::Team { member, team }));
    }
    if is_host && !is_self {
        let label = if is_watching {
            tr("event_seat")
        } else {
            tr("event_bench")
        };
        actions.push((label, RoomRequest::Seat(member, is_watching)));
        actions.push((tr("room_kick"), RoomRequest::Kick { member, ban: false }));
        actions.push((tr("room_ban"), RoomRequest::Kick { member, ban: true }));
    }
    actions
}

/// Whether this player may set a member's handicap.
fn may_hold_back(room: &Room, member: &Member) -> bool {
    !member.watching && (room.roster.host == room.you || member.id == room.you)
}

/// Each dialog returns what was asked for, and whether it stays open.
pub(super) fn confirm(
    ui: &mut Ui,
    question: &str,
    answer: &str,
    action: RoomAction,
) -> (Option<RoomAction>, bool) {
    let mut rows = ui.dialog((question, theme::TEXT), "", 2);
    let agrees = ui.button("agree", rows.cut_top(ui.target(ROW), GAP), answer);
    (
        agrees.then_some(action),
        !ui.button("cancel", rows, tr("cancel")) && !agrees,
    )
}

pub(super) fn member_dialog(
    ui: &mut Ui,
    room: &Room,
    member: &Member,
    name: &mut Field,
) -> (Option<RoomAction>, bool) {
    let actions = actions(room, member);
    let level = member.handicap.level();
    let is_self = member.id == room.you;
    let mut rows = ui.dialog_rows(member.name.as_str(), "", actions.len() + 4);
    let entered = is_self && ui.labelled_field("name", rows.take(), tr("your_name"), name);
    let row = rows.take();
    let mut request = None;
    let mut stays = true;
    if !may_hold_back(room, member) {
        // Enter twice must not kick anyone.
        ui.prefer_focus("cancel");
        ui.fact(row, tr("handicap"), &level.to_string());
    } else if let Some(step) = ui.stepper("handicap", row, tr("handicap"), &level.to_string()) {
        let handicap = level.saturating_add_signed(step as i8).into();
        request = Some(RoomRequest::Handicap {
            member: member.id,
            handicap,
        });
    }
    let effect = rules::handicap_effect(member.handicap, member.name.as_str());
    ui.canvas
        .fitted_paragraph(rows.take(), &effect, Style::body(14.0).muted().centre());
    for (label, action) in actions {
        if ui.button(label, rows.take(), label) {
            request = Some(action);
            stays = false;
        }
    }
    if !is_self && ui.button("conduct", rows.take(), tr("conduct")) {
        return (
            Some(RoomAction::Conduct(member.id, member.name.clone())),
            false,
        );
    }
    let is_done = ui.button("cancel", rows.take(), tr("ok")) || entered;
    let name = Name::new(&name.text());
    let renamed = (is_done && is_self && name != member.name)
        .then_some(RoomAction::Send(online::Intent::Rename(name)));
    (request.map(RoomAction::ask).or(renamed), stays && !is_done)
}

pub(super) fn cpu_dialog(
    ui: &mut Ui,
    roster: &[Opponent],
    chosen: &mut usize,
) -> (Option<RoomAction>, bool) {
    let mut rows = ui.dialog((tr("room_add_cpu"), theme::TEXT), "", 4);
    lineup::picker(
        ui,
        "opponent",
        rows.cut_top(2.0 * ui.target(ROW) + GAP, GAP),
        roster,
        chosen,
    );
    let add = ui.button(
        "add",
        rows.cut_top(ui.target(ROW), GAP),
        tr("room_seat_cpu"),
    );
    (
        add.then(|| RoomAction::Send(online::Intent::SeatCpu(Box::new(roster[*chosen].clone())))),
        !ui.button("cancel", rows, tr("cancel")) && !add,
    )
}
