//! Choosing an opponent, its pace and the rules.

mod history;

use counterstack_bot::{Opponent, slowest_pace};
use counterstack_shared::cards::Handicap;
use counterstack_shared::files::{self, Home};
use counterstack_shared::rules::Preset;
use counterstack_shared::text;
use macroquad::math::Rect;

use super::lineup::Lineup;
use super::{Alert, Next, Offline, Screen, keys, rules};
use crate::messages::{about, explain, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::{LocalGame, Mode, Unrated};
use crate::profile::records::{Rating, Records};
use crate::profile::rulebook;
use crate::profile::settings::CpuSettings;
use crate::screens::shell::Shell;
use crate::ui::{GAP, List, Ui, cycle};

const LINE: f32 = 44.0;
/// The rating points of one step of the dial.
const NOTCH: u16 = 50;

pub(super) struct Ladder {
    roster: Vec<Opponent>,
    /// Why some of the player's own files are not in it.
    mistakes: Vec<String>,
    list: List,
    /// That of the selected opponent, if it is not its own.
    pace: Option<f64>,
    /// The CPU's level of handicap or, below zero, the player's.
    handicap: i32,
    /// The same, as a seat and its handicap.
    held_back: (usize, Handicap),
    suggestion: Opponent,
    ratings: Vec<Rating>,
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
            list: List::selecting(selected),
            roster,
            mistakes: errors.iter().map(|error| explain(&error)).collect(),
            handicap: 0,
            held_back: Default::default(),
            suggestion,
            ratings: shell.profile.records().ratings(),
        }
    }

    fn opponent(&self) -> Opponent {
        let own = &self.roster[self.list.selected()];
        self.pace
            .and_then(|pace| own.clone().at_pace(pace).ok())
            .unwrap_or_else(|| own.clone())
    }

    /// Returns whether the opponent that was already selected was chosen again.
    fn choose(&mut self, records: &Records, ui: &mut Ui, column: &mut Rect) -> bool {
        let before = self.list.selected();
        let count = self.roster.len();
        let mut chosen = None;
        if column.w >= 800.0 {
            let rect = column.cut_left(column.w * 0.42, 20.0);
            chosen = ui.list(
                "opponent",
                rect,
                &mut self.list,
                (count, LINE),
                |canvas, row, index| {
                    let opponent = &self.roster[index];
                    draw_row(canvas, row, opponent, records, *opponent == self.suggestion);
                },
            );
        } else if let Some(step) = ui.stepper(
            "opponent",
            column.cut_top(ui.target(LINE), GAP),
            tr("opponent"),
            self.roster[before].name(),
        ) {
            self.list.select(cycle(before, step, count));
        }
        self.pace.take_if(|_| self.list.selected() != before);
        chosen == Some(before)
    }

    fn card(&self, records: &Records, ui: &mut Ui, rect: Rect) {
        let opponent = &self.roster[self.list.selected()];
        let mut inner = ui.panel(rect);
        ui.canvas
            .mosaic(inner.cut_left(inner.h, 18.0), opponent.face());
        let mut heading = inner.cut_top(34.0, 2.0);
        if *opponent == self.suggestion {
            suggested(&mut ui.canvas, heading.cut_right(96.0, 4.0));
        }
        ui.canvas.text(
            heading,
            opponent.name(),
            Style::display(30.0).color(theme::rival()),
        );
        let [wins, losses] = records.score_against(opponent.name());
        let facts = [
            opponent
                .rating()
                .map(|rating| tr_with("ladder_rating", &[("rating", &rating)])),
            opponent
                .rank()
                .map(|rank| tr_with("ladder_rank", &[("rank", &rank)])),
            (wins + losses > 0)
                .then(|| tr_with("ladder_record", &[("wins", &wins), ("losses", &losses)])),
        ];
        let facts = facts
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("  ·  ");
        ui.canvas.text(
            inner.cut_bottom(20.0, 0.0),
            &facts,
            Style::body(14.0).muted(),
        );
        ui.canvas
            .paragraph(inner, about(opponent), Style::body(15.0));
    }

    /// The dial has a level to set, of which the pace is a part. Anyone else has a pace.
    fn strength(&mut self, ui: &mut Ui, row: Rect) {
        let pps = self.opponent().pieces_per_second();
        let own = &mut self.roster[self.list.selected()];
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
        let own = &self.roster[self.list.selected()];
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
        let selected = self.list.selected();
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
        let (mut column, back) = ui.page(
            tr("menu_cpu"),
            if ui.canvas.bounds().w >= 840.0 {
                1000.0
            } else {
                560.0
            },
        );
        ui.by_touch.then(|| ui.prefer_focus("start"));
        let chosen = self.choose(shell.profile.records(), ui, &mut column);
        // A phone on its side has no room for the card beside controls that a finger can hit.
        let is_cramped = ui.canvas.is_short() && ui.by_touch;
        if !is_cramped {
            self.card(shell.profile.records(), ui, column.cut_top(150.0, GAP));
        }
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
        // A newcomer needs the keys more than a graph of two points, so the rating takes one line.
        if self.ratings.len() > 1 {
            let has_graph = self.ratings.len() > 3 || ui.by_touch;
            let height = if has_graph {
                column.h.max(history::LINE)
            } else {
                history::LINE
            };
            history::draw(
                ui,
                Rect {
                    h: height,
                    ..column
                },
                &self.ratings,
                &Opponent::all(),
            );
            column.cut_top(height.min(column.h), 4.0);
        }
        if column.h >= 70.0 && !ui.by_touch {
            keys::guide(
                ui,
                column,
                (&shell.profile.settings.keys, keys::set_in_use(ui)),
                crate::input::Control::BASICS,
            );
        }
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
            fresh.list = List::selecting(index);
            fresh.pace = self.pace;
        }
        let is_new = |opponent: &Opponent| {
            self.roster
                .iter()
                .all(|known| known.name() != opponent.name())
        };
        if let Some(index) = fresh.roster.iter().position(is_new) {
            fresh.list = List::selecting(index);
            fresh.pace = None;
        }
        *self = Self {
            handicap: self.handicap,
            ..fresh
        };
    }
}

fn draw_row(
    canvas: &mut Canvas,
    mut row: Rect,
    opponent: &Opponent,
    records: &Records,
    is_next: bool,
) {
    canvas.mosaic(row.cut_left(34.0, 12.0).inset(0.0, 5.0), opponent.face());
    let score @ [wins, losses] = records.score_against(opponent.name());
    let place = row.cut_right(52.0, GAP);
    if score != [0; 2] {
        canvas.text(
            place,
            &format!("{wins} - {losses}"),
            Style::display(16.0).right(),
        );
    }
    canvas.text(
        row.cut_right(30.0, 4.0),
        opponent.rank().unwrap_or_default(),
        Style::display(16.0).muted().centre(),
    );
    if is_next {
        suggested(canvas, row.cut_right(96.0, 4.0));
    }
    canvas.text(row, opponent.name(), Style::display(19.0));
}

fn suggested(canvas: &mut Canvas, rect: Rect) {
    let badge = rect.centred(rect.w, 22.0);
    canvas.rounded(badge, 11.0, theme::AMBER);
    canvas.text(
        badge.inset(6.0, 0.0),
        tr("ladder_suggested"),
        Style::display(13.0).color(theme::INK).centre(),
    );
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
