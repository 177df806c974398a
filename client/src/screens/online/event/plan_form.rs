//! Choosing an event's format and terms, and saying what has been chosen.

use counterstack_shared::net::{EventRequest, LiveEvent, Room, RoomRequest, RoomSettings};
use counterstack_shared::tournament::{Format, Plan, Seeding, Stage, Title};

use super::ask;
use crate::messages::{explain, sentence, tr, tr_with};
use crate::paint::{Cut, Style};
use crate::profile::rulebook::Rulebook;
use crate::screens::online::room::RoomAction;
use crate::screens::rules;
use crate::ui::{Field, GAP, ROW, Ui};
use crate::view::event::format_name;

const WAITS: [u16; 6] = [30, 60, 90, 180, 300, 0];

pub(super) struct PlanForm {
    plan: Plan,
    title: Field,
}

fn about(format: Format) -> String {
    let how = match format {
        Format::RoundRobin => tr("event_round_robin_detail"),
        Format::Single => tr("event_single_detail"),
        Format::Double => tr("event_double_detail"),
        Format::Swiss => tr("event_swiss_detail"),
        Format::WinnerStays => tr("event_winner_stays_detail"),
    };
    format!("{how} {}", sentence(&explain(&format.tie_breaks())))
}

fn seedings() -> [(Seeding, &'static str); 3] {
    [
        (Seeding::Random, tr("event_at_random")),
        (Seeding::Rating, tr("event_by_rating")),
        (Seeding::ByHand, tr("event_by_hand")),
    ]
}

/// What an entrant should know before the start.
pub(super) fn summary(room: &Room, event: &LiveEvent) -> String {
    let plan = event.tournament.plan();
    let seeding = seedings()
        .into_iter()
        .find(|it| it.0 == plan.seeding)
        .map_or("", |it| it.1);
    let has_longer_final = plan.format.eliminates() && plan.final_first_to != plan.first_to;
    let terms = [
        Some(format_name(plan.format).to_owned()),
        Some(tr_with("result_first_to", &[("goal", &plan.first_to)])),
        has_longer_final.then(|| tr_with("event_final_to", &[("goal", &plan.final_first_to)])),
        Some(rules::label(&room.settings.rules)),
        Some(format!("{}: {seeding}", tr("event_seeds"))),
    ];
    let seen_by = if plan.public {
        tr("event_is_public")
    } else {
        tr("event_is_private")
    };
    format!(
        "{}\n{seen_by}",
        Vec::from_iter(terms.into_iter().flatten()).join(" · ")
    )
}

impl PlanForm {
    pub(super) fn of(room: &Room) -> Self {
        let plan = room
            .event
            .as_ref()
            .map(|it| it.tournament.plan().clone())
            .unwrap_or_default();
        Self {
            title: Field::new(plan.title.as_str(), Title::MAX_CHARS),
            plan,
        }
    }

    /// Returns what was asked for, and whether it stays open. The room's own settings change at once.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        book: &Rulebook,
        room: &Room,
    ) -> (Option<RoomAction>, bool) {
        let has_begun = room
            .event
            .as_ref()
            .is_some_and(|it| it.tournament.stage() != Stage::Entry);
        let (mut column, back) = ui.page(
            tr("event_plan"),
            if ui.canvas.is_short() { 920.0 } else { 640.0 },
        );
        let (plan, mut settings) = (&mut self.plan, room.settings.clone());
        let mut foot = column.cut_bottom(ui.target(ROW), GAP);
        let help = match ui.canvas.is_short() {
            true => foot.cut_left(foot.w * 0.7, GAP),
            false => column.cut_bottom(62.0, 4.0),
        };
        let count = if has_begun { 3 } else { 9 };
        let mut rows = ui.rows(&mut column, count, 44.0, 6.0);
        ui.prefer_focus(if has_begun { "wait" } else { "format" });
        ui.labelled_field("title", rows.take(), tr("event_name"), &mut self.title);
        let mut action = None;
        if !has_begun {
            ui.pick(
                "format",
                rows.take(),
                tr("event_format"),
                &mut plan.format,
                &Format::ALL.map(|it| (it, format_name(it))),
            );
            let stepped = |goal: u8, step: i32| {
                goal.saturating_add_signed(step as i8)
                    .clamp(1, RoomSettings::MAX_FIRST_TO)
            };
            if let Some(step) = ui.stepper(
                "first to",
                rows.take(),
                tr("room_first_to"),
                &plan.first_to.to_string(),
            ) {
                plan.first_to = stepped(plan.first_to, step);
                plan.final_first_to = plan.final_first_to.max(plan.first_to);
            }
            let row = rows.take();
            let or_auto =
                |value: Option<u16>, auto: &str| value.map_or(auto.to_owned(), |it| it.to_string());
            match plan.format {
                Format::Single | Format::Double => {
                    let step = ui.stepper(
                        "final",
                        row,
                        tr("event_final_first_to"),
                        &plan.final_first_to.to_string(),
                    );
                    plan.final_first_to = stepped(plan.final_first_to, step.unwrap_or(0));
                }
                Format::Swiss => {
                    let shown = or_auto(plan.rounds.map(u16::from), tr("event_enough_rounds"));
                    let step = ui
                        .stepper("rounds", row, tr("event_round_count"), &shown)
                        .unwrap_or(0);
                    let rounds = plan.rounds.unwrap_or(0).saturating_add_signed(step as i8);
                    plan.rounds = Some(rounds.min(Plan::MAX_ROUNDS)).filter(|&it| it > 0);
                }
                Format::WinnerStays => {
                    let shown = or_auto(plan.matches, tr("event_until_ended"));
                    let step = ui
                        .stepper("matches", row, tr("event_matches"), &shown)
                        .unwrap_or(0);
                    let matches = plan
                        .matches
                        .unwrap_or(0)
                        .saturating_add_signed(5 * step as i16);
                    plan.matches = Some(matches.min(500)).filter(|&it| it > 0);
                }
                Format::RoundRobin => {
                    ui.fact(row, tr("event_round_count"), tr("event_everyone_once"))
                }
            }
            ui.pick(
                "seeding",
                rows.take(),
                tr("event_seeds"),
                &mut plan.seeding,
                &seedings(),
            );
            let mut row = rows.take();
            let edit = row.cut_right(row.w * 0.25, 6.0);
            if let Some(rules) = rules::choice(ui, row, book, &settings.rules) {
                settings.rules = rules;
            }
            action = ui
                .button("open rules", edit, tr("event_edit_rules"))
                .then_some(RoomAction::EditRules);
            ui.switch(
                "listed",
                rows.take(),
                tr("room_listed"),
                &mut settings.listed,
            );
        }
        let wait = match plan.no_show_seconds {
            0 => tr("event_for_ever").to_owned(),
            seconds => tr_with("event_seconds", &[("seconds", &seconds)]),
        };
        if let Some(&seconds) = ui.choice(
            "wait",
            rows.take(),
            tr("event_wait"),
            &wait,
            &WAITS,
            |&it| it == plan.no_show_seconds,
        ) {
            plan.no_show_seconds = seconds;
        }
        ui.switch("public", rows.take(), tr("event_public"), &mut plan.public);
        let words = match ui.focus() {
            Some("wait") => tr("event_wait_detail").to_owned(),
            Some("public") => tr("event_public_detail").to_owned(),
            Some("seeding") => tr("event_seeds_detail").to_owned(),
            _ => about(plan.format),
        };
        ui.canvas
            .fitted_paragraph(help, &words, Style::body(14.0).muted());

        let label = if room.event.is_some() {
            tr("ok")
        } else {
            tr("event_open_entries")
        };
        // Going back keeps changes to an event that exists, as every other form does.
        if ui.button("done", foot, label) || (back && room.event.is_some()) {
            plan.title = Title::new(&self.title.text());
            return (Some(ask(EventRequest::Plan(plan.clone()))), false);
        }
        let configure = (settings != room.settings)
            .then(|| RoomAction::ask(RoomRequest::Configure(Box::new(settings))));
        (action.or(configure), !back)
    }
}
