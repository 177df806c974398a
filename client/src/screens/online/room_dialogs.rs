//! The dialogs over a room: about a member, a CPU to seat, and leaving.

use counterstack_bot::Opponent;
use counterstack_shared::net::{Member, Request, Room};

use super::room::Wish;
use crate::messages::tr;
use crate::paint::{Cut, Style, theme};
use crate::screens::{lineup, rules};
use crate::ui::{GAP, ROW, Ui};

/// What this player may do about a member.
fn deeds(room: &Room, member: &Member) -> Vec<(&'static str, Request)> {
    let (is_host, is_self) = (room.roster.host == room.you, member.id == room.you);
    let next_team = member
        .team
        .filter(|_| is_host || is_self)
        .and_then(|team| team.wrapping_add(1).checked_rem(room.settings.teams));
    let mut deeds = Vec::from_iter(
        next_team.map(|team| (tr("room_change_team"), Request::Team { member: member.id, team })),
    );
    if is_host && !is_self {
        deeds.extend(
            [(tr("room_kick"), false), (tr("room_ban"), true)]
                .map(|(label, ban)| (label, Request::Kick { member: member.id, ban })),
        );
    }
    deeds
}

/// Whether this player may set a member's handicap.
fn may_hold_back(room: &Room, member: &Member) -> bool {
    !member.watching && (room.roster.host == room.you || member.id == room.you)
}

pub(super) fn has_dialog(room: &Room, member: &Member) -> bool {
    may_hold_back(room, member) || member.handicap.level() > 0 || !deeds(room, member).is_empty()
}

/// Each dialog returns what was asked for, and whether it stays open.
pub(super) fn leave_dialog(ui: &mut Ui) -> (Option<Wish>, bool) {
    let mut rows = ui.dialog((tr("room_leave_question"), theme::TEXT), "", 2);
    let leaves = ui.button("leave", rows.cut_top(ROW, GAP), tr("round_leave"));
    (leaves.then_some(Wish::Leave), !ui.button("cancel", rows, tr("cancel")))
}

pub(super) fn member_dialog(ui: &mut Ui, room: &Room, member: &Member) -> (Option<Wish>, bool) {
    let (deeds, level) = (deeds(room, member), member.handicap.level());
    let mut rows = ui.dialog((member.name.as_str(), theme::TEXT), "", deeds.len() + 3);
    let (row, mut request, mut stays) = (rows.cut_top(ROW, GAP), None, true);
    if !may_hold_back(room, member) {
        // Enter twice must not kick anyone.
        ui.prefer_focus("cancel");
        ui.fact(row, tr("handicap"), &level.to_string());
    } else if let Some(step) = ui.stepper("handicap", row, tr("handicap"), &level.to_string()) {
        let handicap = level.saturating_add_signed(step as i8).into();
        request = Some(Request::Handicap { member: member.id, handicap });
    }
    let effect = rules::handicap_effect(member.handicap);
    ui.canvas.fitted_paragraph(rows.cut_top(ROW, GAP), &effect, Style::body(14.0).muted().centre());
    for (label, deed) in deeds {
        if ui.button(label, rows.cut_top(ROW, GAP), label) {
            (request, stays) = (Some(deed), false);
        }
    }
    (request.map(Wish::Request), !ui.button("cancel", rows, tr("back")) && stays)
}

pub(super) fn cpu_dialog(
    ui: &mut Ui,
    roster: &[Opponent],
    chosen: &mut usize,
) -> (Option<Wish>, bool) {
    let mut rows = ui.dialog((tr("room_add_cpu"), theme::TEXT), "", 4);
    lineup::picker(ui, "opponent", rows.cut_top(2.0 * ROW + GAP, GAP), roster, chosen);
    let add = ui.button("add", rows.cut_top(ROW, GAP), tr("room_seat_cpu"));
    (
        add.then(|| Wish::SeatCpu(Box::new(roster[*chosen].clone()))),
        !ui.button("cancel", rows, tr("cancel")) && !add,
    )
}
