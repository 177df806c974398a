//! Choosing an opponent, its pace and the rules.

mod history;
mod map;

use counterstack_bot::{Opponent, slowest_pace};
use counterstack_shared::cards::Handicap;
use counterstack_shared::files::{self, Home};
use counterstack_shared::rules::Preset;
use counterstack_shared::text;
use macroquad::math::Rect;

use super::lineup::Lineup;
use super::{Alert, Next, Offline, Screen, keys, rules};
use crate::messages::{explain, tr, tr_with};
use crate::paint::{Cut, Style};
use crate::play::{LocalGame, Mode, Unrated};
use crate::profile::records::{Honours, Rating};
use crate::profile::rulebook;
use crate::profile::settings::CpuSettings;
use crate::screens::shell::Shell;
use crate::ui::{GAP, Ui, cycle};

const LINE: f32 = 42.0;
/// The rating points of one step of the dial.
const NOTCH: u16 = 50;

pub(super) struct Ladder {
    roster: Vec<Opponent>,
    /// Why some of the player's own files are not in it.
    mistakes: Vec<String>,
    selected: usize,
    /// That of the selected opponent, if it is not its own.
    pace: Option<f64>,
    /// The CPU's level of handicap or, below zero, the player's.
    handicap: i32,
    /// The same, as a seat and its handicap.
    held_back: (usize, Handicap),
    suggestion: Opponent,
    ratings: Vec<Rating>,
    /// For each of the twelve.
    honours: Vec<Honours>,
    /// The rung whose crest is worn.
    crest: Option<usize>,
}

impl Ladder {
    /// It opens on the opponent that was last played, or else on the suggestion.
    pub(super) fn new(shell: &mut Shell) -> Self {
        shell.profile.read_rules_again();
        let (mut roster, errors) = Opponent::roster(&shell.profile.home);
        let partner = shell.profile.records().sparring_partner();
        let dialled = shell.profile.settings.cpu.opponent(&[]);
        let dialled = dialled
            .filter(|it| !it.is_sparring_partner())
            .and_then(|it| it.level());
        let level = dialled.or_else(|| shell.profile.records().last_level());
        let level = level.or(partner.level().map(|level| level / NOTCH * NOTCH));
        let rungs = Opponent::all().len();
        roster.splice(
            rungs..rungs,
            [partner].into_iter().chain(level.map(Opponent::at_level)),
        );
        let suggestion = shell.profile.records().suggestion();
        let last = shell
            .profile
            .settings
            .cpu
            .opponent(&roster)
            .unwrap_or_else(|| suggestion.clone());
        let selected = roster
            .iter()
            .position(|other| other.name() == last.name())
            .unwrap_or(0);
        Self {
            pace: Some(last.pieces_per_second())
                .filter(|_| last.rating().is_none())
                .filter(|&pace| pace != roster[selected].pieces_per_second()),
            selected,
            honours: roster[..rungs]
                .iter()
                .map(|it| shell.profile.records().honours(it.name()))
                .collect(),
            crest: shell.profile.records().crest(),
            roster,
            mistakes: errors.iter().map(|error| explain(&error)).collect(),
            handicap: 0,
            held_back: Default::default(),
            suggestion,
            ratings: shell.profile.records().ratings(),
        }
    }

    fn opponent(&self) -> Opponent {
        let own = &self.roster[self.selected];
        self.pace
            .and_then(|pace| own.clone().at_pace(pace).ok())
            .unwrap_or_else(|| own.clone())
    }

    /// Places for the map, the card, the terms, and whatever else there is room for.
    fn arrange(&self, ui: &Ui, mut column: Rect) -> [Rect; 4] {
        let extras =
            (ui.target(LINE - 4.0) + GAP) * if self.mistakes.is_empty() { 1.0 } else { 2.0 };
        let needed = 3.0 * ui.target(LINE) + 46.0 + ui.target(54.0) + extras;
        if column.w < 760.0 {
            let spare = column.h - needed - 2.0 * GAP;
            let has_rating = self.ratings.len() > 1 && spare > 340.0;
            let rest = column.cut_bottom(if has_rating { history::LINE + GAP } else { 0.0 }, 0.0);
            let terms = column.cut_bottom(needed, GAP);
            let card = column.cut_bottom((column.h * 0.36).clamp(132.0, 156.0), GAP);
            [column, card, terms, rest.inset(0.0, rest.h.min(GAP) / 2.0)]
        } else if ui.canvas.is_short() {
            let [mut left, mut right] = column.columns(20.0);
            let card = left.cut_bottom(146.0, GAP);
            [left, card, right.cut_top(needed, GAP), right]
        } else {
            let [mut left, terms] = column.cut_bottom(needed.max(316.0), GAP).columns(20.0);
            [column, left.cut_top(132.0, 6.0), terms, left]
        }
    }

    /// The rating, and the keys. A newcomer needs those more than a graph of two points.
    fn footnotes(&self, shell: &Shell, ui: &mut Ui, mut rect: Rect) {
        if self.ratings.len() > 1 && rect.h >= history::LINE {
            let has_graph = self.ratings.len() > 3 || ui.by_touch;
            let height = if has_graph { rect.h } else { history::LINE };
            history::draw(
                ui,
                rect.cut_top(height, 4.0),
                &self.ratings,
                &Opponent::all(),
            );
        }
        if rect.h >= 130.0 && !ui.by_touch {
            let bindings = (&shell.profile.settings.keys, keys::set_in_use(ui));
            keys::guide(ui, rect, bindings, crate::input::Control::BASICS);
        }
    }

    /// The dial has a level to set, of which the pace is a part. Anyone else has a pace.
    fn strength(&mut self, ui: &mut Ui, row: Rect) {
        let pps = self.opponent().pieces_per_second();
        let own = &mut self.roster[self.selected];
        if let Some(level) = own.level().filter(|_| !own.is_sparring_partner()) {
            let value = format!("{level}  ·  {}", pace(pps));
            if let Some(step) = ui.stepper("pace", row, tr("ladder_level"), &value) {
                *own = Opponent::at_level(level.saturating_add_signed(step as i16 * NOTCH as i16));
                self.pace = None;
            }
        } else if let Some(step) = ui.stepper("pace", row, tr("pace"), &pace(pps)) {
            let paced = stepped(pps, step, own.pieces_per_second());
            self.pace = Some(paced).filter(|&pace| pace != own.pieces_per_second());
        }
    }

    fn terms(&mut self, shell: &mut Shell, ui: &mut Ui, column: &mut Rect) -> Next {
        let row = column.cut_top(ui.target(LINE), 6.0);
        self.strength(ui, row);
        let own = &self.roster[self.selected];
        let pps = self.opponent().pieces_per_second();
        let next = rules::offline_choice(shell, ui, column.cut_top(ui.target(LINE), 6.0));
        let names = [shell.profile.settings.name.as_str(), own.name()];
        self.held_back = rules::handicap_choice(
            ui,
            column.cut_top(ui.target(LINE), 2.0),
            shell.profile.rules(),
            names,
            &mut self.handicap,
        );
        let rules = shell.profile.rules();
        let about = match rules
            .name
            .as_str()
            .parse()
            .ok()
            .filter(|_| rulebook::is_preset(rules))
        {
            _ if self.handicap != 0 && ui.focus() != Some("rules") => {
                &rules::handicap_effect(self.held_back.1, names[self.held_back.0])
            }
            _ if pps < slowest_pace(rules) => {
                &tr_with("ladder_too_slow", &[("pace", &pace(slowest_pace(rules)))])
            }
            Some(Preset::Standard) => tr("rules_standard"),
            Some(Preset::Guideline) => tr("rules_guideline"),
            Some(Preset::League) => tr("rules_league"),
            Some(Preset::Party) => tr("rules_party"),
            _ => tr("rules_own"),
        };
        let place = column.cut_top(30.0, 2.0).inset(16.0, 0.0);
        ui.canvas
            .fitted_paragraph(place, about, Style::body(13.0).muted());
        next
    }

    /// The ways to play other than a duel.
    fn extras(&mut self, shell: &mut Shell, ui: &mut Ui, mut row: Rect) -> Next {
        // A browser has no editor to open the copy in.
        let copy =
            (!crate::platform::IS_BROWSER).then(|| row.cut_right((row.w - 2.0 * GAP) / 3.0, GAP));
        let [watch, several] = row.columns(GAP);
        let selected = self.selected;
        let mut next = Next::Stay;
        if ui.button("watch", watch, tr("lineup_watch")) {
            next = Next::open(Lineup::to_watch(self.roster.clone(), selected));
        }
        if ui.button("several", several, tr("lineup_several")) {
            next = Next::open(Lineup::to_face(self.roster.clone(), selected));
        }
        if copy.is_some_and(|rect| ui.button("copy", rect, tr("ladder_copy"))) {
            next = Next::open(
                match copy_to_edit(&shell.profile.home, &self.roster[selected]) {
                    Ok(file) => Alert::notice(
                        tr("ladder_copied"),
                        &tr_with("ladder_copied_detail", &[("file", &file)]),
                    ),
                    Err(error) => Alert::new(tr("ladder_not_copied"), &error),
                },
            );
        }
        next
    }
}

impl Screen for Ladder {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let is_wide = ui.canvas.bounds().w >= 840.0;
        let (column, back) = ui.page(tr("menu_cpu"), if is_wide { 1100.0 } else { 560.0 });
        ui.by_touch.then(|| ui.prefer_focus("start"));
        let [map, card, mut column, rest] = self.arrange(ui, column);
        let chosen = self.map(ui, map);
        self.card(shell, ui, card);
        let editor = self.terms(shell, ui, &mut column);
        let opponent = self.opponent();
        let rules = shell.profile.rules().clone();
        let label = match Unrated::check(Some(&opponent), &rules) {
            Ok(_) if self.handicap == 0 => tr("start"),
            _ => tr("ladder_start_unrated"),
        };
        let mut row = column.cut_top(ui.target(54.0), GAP);
        let length = row.cut_right(row.w * 0.42, 6.0);
        let start = ui.button("start", row, label);
        let first_to = &mut shell.profile.settings.cpu.first_to;
        let value = match *first_to {
            0 => tr("ladder_no_goal").to_owned(),
            goal => tr_with("result_first_to", &[("goal", &goal)]),
        };
        let step = ui.stepper("first to", length, "", &value).unwrap_or(0);
        *first_to = cycle(
            (*first_to).into(),
            step,
            usize::from(CpuSettings::LONGEST_SET) + 1,
        ) as u8;
        let first_to = *first_to;
        let mut next = self.extras(shell, ui, column.cut_top(ui.target(LINE - 4.0), GAP));
        if !self.mistakes.is_empty() {
            let label = tr_with("ladder_mistakes", &[("count", &self.mistakes.len())]);
            if ui.warning(
                "mistakes",
                column.cut_top(ui.target(LINE - 4.0), GAP),
                &label,
            ) {
                next = Next::open(Alert::notice(
                    tr("ladder_not_loaded"),
                    &self.mistakes.join("\n\n"),
                ));
            }
        }
        self.footnotes(shell, ui, rest);
        if start || chosen {
            shell
                .profile
                .settings
                .cpu
                .set_opponent(opponent.name(), self.pace);
            return Next::open(Offline::start(shell, |name| {
                LocalGame::with_handicap(Mode::duel(opponent.into()), name, rules, self.held_back)
                    .played_to(first_to)
            }));
        }
        if back { Next::Back } else { editor.or(next) }
    }

    /// Files may have been edited and matches played meanwhile.
    fn uncovered(&mut self, shell: &mut Shell) {
        let selected = self.opponent();
        let mut fresh = Self::new(shell);
        for (fresh, known) in fresh.roster.iter_mut().zip(&self.roster) {
            if known.level().is_some() && !known.is_sparring_partner() {
                *fresh = known.clone();
            }
        }
        if let Some(index) = fresh
            .roster
            .iter()
            .position(|other| other.name() == selected.name())
        {
            fresh.selected = index;
            fresh.pace = self.pace;
        }
        let is_new = |opponent: &Opponent| {
            self.roster
                .iter()
                .all(|known| known.name() != opponent.name())
        };
        if let Some(index) = fresh.roster.iter().position(is_new) {
            fresh.selected = index;
            fresh.pace = None;
        }
        *self = Self {
            handicap: self.handicap,
            ..fresh
        };
    }
}

pub(super) fn pace(pieces_per_second: f64) -> String {
    tr_with(
        "pace_value",
        &[("pps", &((pieces_per_second * 100.0).round() / 100.0))],
    )
}

/// The next tenth of a piece a second, with a stop at the opponent's `own` pace on the way.
fn stepped(pace: f64, step: i32, own: f64) -> f64 {
    let tenths = (pace * 100.0).round() / 10.0;
    let next = if step > 0 {
        tenths.floor() + 1.0
    } else {
        tenths.ceil() - 1.0
    } / 10.0;
    let passes_own = (own - pace) * (next - own) > 0.0;
    if passes_own {
        own
    } else {
        next.clamp(*Opponent::PACES.start(), *Opponent::PACES.end())
    }
}

pub(super) fn why_unrated(why: Unrated) -> &'static str {
    match why {
        Unrated::Assisted => tr("unrated_assisted"),
        Unrated::Late => tr("unrated_late"),
        Unrated::Opponent => tr("unrated_opponent"),
        Unrated::Rules => tr("unrated_rules"),
    }
}

/// Writes the opponent's file among the player's own, and returns where.
fn copy_to_edit(home: &Home, opponent: &Opponent) -> Result<String, files::FileError> {
    let saved = files::save_new(
        &Opponent::folder(home),
        opponent.name(),
        "toml",
        opponent.file_text().as_bytes(),
    );
    saved.map(|path| text::printable(&path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_can_always_be_stepped_back_to_the_rated_one() {
        let walk = |steps: &[i32]| {
            steps
                .iter()
                .fold(0.69, |pace, &step| stepped(pace, step, 0.69))
        };
        assert_eq!(
            [walk(&[1]), walk(&[1, 1]), walk(&[-1]), walk(&[-1; 20])],
            [0.7, 0.8, 0.6, 0.2]
        );
        assert_eq!([walk(&[1, 1, -1, -1]), walk(&[-1, 1])], [0.69; 2]);
    }
}
