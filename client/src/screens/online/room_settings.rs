//! A room's settings: steppers for the host, and plain facts for everyone else.

use counterstack_shared::net::RoomSettings;
use counterstack_shared::rules::{Preset, Rules};
use counterstack_shared::sim::MAX_PLAYERS;
use macroquad::math::Rect;

use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::ui::Ui;

pub(super) struct SettingsPanel {
    /// The presets, and any rules that the host brought from a file.
    rules: Vec<Rules>,
}

impl SettingsPanel {
    pub(super) fn new(own_rules: Option<Rules>) -> Self {
        let mut rules: Vec<Rules> = Preset::ALL.iter().map(|preset| preset.rules()).collect();
        rules.extend(own_rules.filter(|own| !rules.contains(own)));
        Self { rules }
    }

    /// A file can call itself anything, so rules that are not a preset are marked.
    fn label(&self, rules: &Rules) -> String {
        if self.rules[..Preset::ALL.len()].contains(rules) {
            rules.name.to_string()
        } else {
            tr_with("rules_custom", &[("name", &rules.name)])
        }
    }

    /// Returns the settings with the change that the host made, if they made one.
    pub(super) fn show(
        &self,
        ui: &mut Ui,
        mut area: Rect,
        settings: &RoomSettings,
        players: u8,
        is_host: bool,
    ) -> Option<RoomSettings> {
        let mut new = settings.clone();
        let mut row = |id, label, value: &str| {
            let rect = area.cut_top(44.0, 6.0);
            if is_host {
                return ui.stepper(id, rect, label, value).map(|step| step as i8);
            }
            ui.fact(rect, label, value);
            None
        };
        let yes_or_no = |yes| if yes { tr("yes") } else { tr("no") };
        if let Some(step) = row("rules", tr("rules"), &self.label(&settings.rules)) {
            let at = self.rules.iter().position(|rules| *rules == settings.rules).unwrap_or(0)
                + self.rules.len();
            new.rules = self.rules[at.wrapping_add_signed(step.into()) % self.rules.len()].clone();
        }
        if let Some(step) = row("first to", tr("room_first_to"), &settings.first_to.to_string()) {
            new.first_to =
                settings.first_to.saturating_add_signed(step).clamp(1, RoomSettings::MAX_FIRST_TO);
        }
        if let Some(step) = row("seats", tr("room_seats"), &settings.seats.to_string()) {
            new.seats = settings
                .seats
                .saturating_add_signed(step)
                .min(MAX_PLAYERS as u8)
                .max(players)
                .max(2);
        }
        let teams =
            if settings.teams == 0 { tr("no").to_owned() } else { settings.teams.to_string() };
        if let Some(step) = row("teams", tr("room_teams"), &teams) {
            new.teams = Some(
                settings.teams.max(1).saturating_add_signed(step).min(RoomSettings::MAX_TEAMS),
            )
            .filter(|&teams| teams > 1)
            .unwrap_or(0);
        }
        new.listed ^= row("listed", tr("room_listed"), yes_or_no(settings.listed)).is_some();
        new.spectators ^=
            row("spectators", tr("room_spectators"), yes_or_no(settings.spectators)).is_some();
        if settings.lag_can_show() {
            let warning =
                tr_with("room_short_travel", &[("ticks", &settings.rules.garbage.travel_ticks)]);
            ui.canvas.paragraph(
                area.inset(4.0, 0.0),
                &warning,
                Style::body(14.0).color(theme::AMBER),
            );
        }
        (new != *settings).then_some(new)
    }
}
