//! A run up the ladder: choosing a seed, the way so far, the draft, and the result to send on.

mod history;

use std::time::Duration;

use counterstack_shared::cards::Card;
use counterstack_shared::files::{self, Claim};
use macroquad::math::Rect;

use super::draft::Choice;
use super::rules::RulesSummary;
use super::shell::Shell;
use super::{Alert, Next, Offline, Screen};
use crate::messages::{about, card_name, explain, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::platform;
use crate::play::CardOffer;
use crate::play::local_set::LocalSet;
use crate::play::run::{self, seed};
use crate::profile::records::{Climb, Records, Stage};
use crate::ui::{Field, GAP, Ui};
use crate::view::card_art;
use crate::view::faces::{Face, Mood, prop};
use crate::view::journey::{Journey, Stop};
use history::History;

/// Another copy of the game can move the run on.
const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(2);
/// Room for a whole result, with what a chat puts round it.
const LONGEST_PASTE: usize = 600;
const LINE: f32 = 44.0;

enum Question {
    Retire,
    /// With the reason that the match cannot be gone on with.
    Concede(String),
}

pub(super) struct Run {
    /// The run that is open or, if none is, the last that was while this screen was.
    climb: Option<Climb>,
    offer: Option<CardOffer>,
    /// The names of the next opponent's cards.
    their_cards: String,
    hand: Vec<Card>,
    /// What a friend got on the seed that was pasted.
    to_beat: Option<(String, String)>,
    is_drafting: bool,
    question: Option<Question>,
    seed: Field,
    looked_at: Duration,
}

impl Run {
    pub(super) fn new(shell: &mut Shell) -> Self {
        let mut screen = Self {
            climb: None,
            offer: None,
            their_cards: String::new(),
            hand: Vec::new(),
            to_beat: None,
            is_drafting: false,
            question: None,
            seed: Field::new("", LONGEST_PASTE),
            looked_at: platform::now(),
        };
        screen.look(shell);
        screen
    }

    /// For one who has finished its match elsewhere than over this screen.
    pub(super) fn after(shell: &mut Shell, climb: Option<Climb>) -> Self {
        let mut screen = Self::new(shell);
        screen.climb = screen.climb.or(climb);
        screen.is_drafting = true;
        screen
    }

    /// One line for a menu.
    pub(super) fn status(shell: &Shell) -> String {
        run::status(shell.profile.records(), files::unix_time())
    }

    fn look(&mut self, shell: &mut Shell) {
        self.looked_at = platform::now();
        shell.profile.read_records_again();
        let records = shell.profile.records();
        let id = self.climb.as_ref().map(|climb| climb.id);
        let last = || records.climbs().iter().find(|it| Some(it.id) == id);
        let climb = records.open_climb().or_else(last).cloned();
        if climb != self.climb {
            self.offer = climb
                .as_ref()
                .and_then(|it| run::offer(&mut shell.profile, it));
            let theirs = Vec::from_iter(climb.iter().flat_map(run::passed_over));
            self.their_cards = Vec::from_iter(theirs.iter().map(card_name)).join(", ");
            self.hand = climb.as_ref().map(run::held).unwrap_or_default();
            self.question = None;
            self.climb = climb;
        }
    }

    /// After a step, which leads straight to any draft.
    fn move_on(&mut self, shell: &mut Shell, ui: &mut Ui) {
        self.look(shell);
        self.is_drafting = true;
        ui.change_screen(None);
    }

    fn draft(&mut self, shell: &mut Shell, ui: &mut Ui, climb: &Climb) -> Option<Next> {
        let offer = self.offer.as_ref().filter(|_| self.is_drafting)?;
        let status = run::status(shell.profile.records(), 0);
        match offer.show(ui, &status, &run::card_list(climb), None) {
            Some(Choice::Pick(place)) => {
                run::take(&mut shell.profile, climb, &offer.cards[place]);
                self.move_on(shell, ui);
            }
            Some(Choice::SeeCards) => return Some(cards(shell, climb)),
            Some(_) => {
                self.is_drafting = false;
                ui.change_screen(None);
            }
            None => {}
        }
        Some(Next::Stay)
    }

    /// The controls of a run that is open.
    fn onward(&mut self, shell: &mut Shell, ui: &mut Ui, mut rect: Rect, climb: &Climb) -> Next {
        let label = match climb.stage() {
            Stage::Drafting => tr("draft_pick").to_owned(),
            Stage::Playing(_) => tr("run_resume").to_owned(),
            _ => tr_with("run_fight", &[("name", &run::opponent(climb).0.name())]),
        };
        let goes_on = ui.button("start", rect.cut_top(ui.target(60.0), GAP), &label);
        let [hand, end] = rect.cut_top(ui.target(LINE), GAP).columns(GAP);
        let sees_cards = ui.button("cards", hand, tr("cards_in_play"));
        let retires = ui.button("retire", end, tr("run_retire"));
        if let Stage::Playing(name) = climb.stage()
            && (goes_on || retires)
            && Claim::is_taken(&run::replay_path(&shell.profile, name))
        {
            return Next::open(Alert::notice(tr("run"), tr("run_open_elsewhere")));
        } else if retires {
            self.question = Some(Question::Retire);
            ui.change_screen(None);
        }
        let style = Style::body(14.0).muted();
        ui.canvas
            .fitted_paragraph(rect.inset(4.0, 0.0), tr("run_terms"), style);
        if sees_cards {
            return cards(shell, climb);
        }
        if !goes_on {
            return Next::Stay;
        }
        let set = match climb.stage() {
            Stage::Playing(name) => {
                let replay = run::replay_path(&shell.profile, name);
                match LocalSet::resume(&mut shell.profile, &replay) {
                    Ok(set) => Some(set),
                    Err(why) => {
                        self.question = Some(Question::Concede(explain(&why)));
                        None
                    }
                }
            }
            _ => run::fight(&mut shell.profile, climb),
        };
        self.move_on(shell, ui);
        set.map_or(Next::Stay, |set| Next::open(Offline::of_run(shell, set)))
    }

    /// The controls when no run is open.
    fn outset(&mut self, shell: &mut Shell, ui: &mut Ui, mut rect: Rect) -> Next {
        let records = shell.profile.records();
        let today = seed::of_day(files::unix_time());
        let (mut chosen, mut next) = (None, Next::Stay);
        let mut row = rect.cut_top(ui.target(60.0), GAP);
        if let Some(climb) = &self.climb
            && ui.button("copy", row.cut_left(row.w * 0.42, GAP), tr("run_copy"))
        {
            copy(shell, &run::line(shell.profile.records(), climb));
            return Next::Stay;
        }
        let attempt = 1 + records
            .climbs()
            .iter()
            .filter(|it| it.seed == today)
            .count();
        let detail = format!(
            "{today} · {}",
            tr_with("run_attempt", &[("count", &attempt)])
        );
        if ui.entry("start", row, tr("run_today"), &detail) {
            chosen = Some(today);
        }
        let mut row = rect.cut_top(ui.target(LINE), GAP);
        let play = row.cut_right(row.w * 0.24, GAP);
        let paste = row.cut_right(play.w, GAP);
        let is_entered = ui.field("seed", row, &mut self.seed, tr("run_seed_hint"));
        if ui.button("paste", paste, tr("paste")) {
            let pasted = ui.inbox.paste(tr("run_seed_hint"));
            self.to_beat = seed::result_in(&pasted);
            self.seed.set(&seed::find(&pasted).unwrap_or(pasted));
            ui.change_screen(Some("play seed"));
        }
        if ui.button("play seed", play, tr("start")) || is_entered {
            self.to_beat = seed::result_in(&self.seed.text()).or(self.to_beat.take());
            chosen = seed::find(&self.seed.text());
            if chosen.is_none() {
                let why = tr_with("run_no_seed_detail", &[("count", &seed::LONGEST)]);
                next = Next::open(Alert::notice(tr("run_no_seed"), &why));
            }
        }
        let [free, past] = rect.cut_top(ui.target(LINE), GAP).columns(GAP);
        if ui.button("free", free, tr("run_free")) {
            chosen = Some(seed::fresh());
        }
        if ui.button("history", past, tr("run_history")) {
            next = Next::open(History::default());
        }
        if let Some(seed) = chosen {
            run::begin(&mut shell.profile, &seed);
            self.move_on(shell, ui);
        }
        next
    }

    fn page(&mut self, shell: &mut Shell, ui: &mut Ui, climb: Option<&Climb>) -> Next {
        let (mut column, back) = ui.page(tr("run"), 1000.0);
        let height = ui.target(60.0) + 2.0 * (ui.target(LINE) + GAP);
        let (panel, controls) = if column.w >= 760.0 {
            let [panel, controls] = column.cut_bottom(height.max(190.0), GAP).columns(20.0);
            (panel, controls)
        } else {
            let controls = column.cut_bottom(height, GAP);
            (column.cut_bottom(190.0, GAP), controls)
        };
        map(ui, column, climb);
        let mut panel = ui.panel(panel);
        if !self.hand.is_empty() {
            hand(&mut ui.canvas, panel.cut_bottom(38.0, 6.0), &self.hand);
        }
        if let Some((seed, result)) = &self.to_beat
            && climb.is_none_or(|it| it.seed == *seed || it.stage() == Stage::Over)
        {
            let text = tr_with("run_to_beat", &[("result", &format!("#{seed} · {result}"))]);
            let style = Style::body(16.0).color(theme::AMBER);
            let strip = column
                .cut_top(30.0, 0.0)
                .cut_left((style.width(&text) + 30.0).min(column.w), 0.0);
            ui.canvas.plate(strip, theme::INK);
            ui.canvas.text(strip.inset(14.0, 0.0), &text, style);
        }
        let records = shell.profile.records();
        let open = climb.filter(|it| it.stage() != Stage::Over);
        match (open, climb) {
            (Some(climb), _) => prospect(&mut ui.canvas, panel, climb, &self.their_cards),
            (None, Some(climb)) => ending(&mut ui.canvas, panel, records, climb),
            (None, None) => introduction(&mut ui.canvas, panel, records),
        }
        let next = match open {
            Some(climb) => self.onward(shell, ui, controls, climb),
            None => self.outset(shell, ui, controls),
        };
        if back { Next::Back } else { next }
    }

    fn ask(&mut self, shell: &mut Shell, ui: &mut Ui, climb: &Climb) {
        let (title, detail, label, act): (_, _, _, fn(&mut _, &_)) = match &self.question {
            None => return,
            Some(Question::Retire) => {
                let detail = tr("run_retire_detail");
                (tr("run_retire"), detail, tr("run_retire"), run::retire)
            }
            Some(Question::Concede(why)) => (
                tr("cannot_resume"),
                why.as_str(),
                tr("run_concede"),
                run::concede,
            ),
        };
        let Some(answer) = ui.question(title, detail, &[("agree", label)]) else {
            return;
        };
        self.question = None;
        if answer == "agree" {
            act(&mut shell.profile, climb);
            self.move_on(shell, ui);
        }
    }
}

impl Screen for Run {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if ui.now > self.looked_at + LOOK_AGAIN_AFTER {
            self.look(shell);
        }
        let climb = self.climb.clone();
        if let Some(next) = climb.as_ref().and_then(|it| self.draft(shell, ui, it)) {
            return next;
        }
        let is_asking = self.question.is_some();
        let next = ui.beneath(is_asking, |ui| self.page(shell, ui, climb.as_ref()));
        if let Some(climb) = climb.filter(|_| is_asking) {
            self.ask(shell, ui, &climb);
        }
        next
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        self.look(shell);
    }
}

fn cards(shell: &Shell, climb: &Climb) -> Next {
    let setup = run::setup(climb, &shell.profile.settings.name);
    Next::open(RulesSummary::of_match(&setup, &[]))
}

fn copy(shell: &mut Shell, line: &str) {
    platform::copy(line);
    shell.inform(tr("run_copied"));
}

fn map(ui: &mut Ui, rect: Rect, climb: Option<&Climb>) {
    let beaten = climb.map_or(0, Climb::beaten);
    let has_fallen = climb.is_some_and(|it| it.stage() == Stage::Over);
    let stop = |rung: usize| Stop {
        mood: match rung.cmp(&beaten) {
            std::cmp::Ordering::Less => Mood::Out,
            std::cmp::Ordering::Equal if has_fallen => Mood::Won,
            _ => Mood::Calm,
        },
        is_beaten: rung < beaten,
        stars: None,
    };
    let journey = Journey::within(rect);
    journey.draw(&mut ui.canvas, stop, Some(beaten), ui.now);
    journey.trail(
        &mut ui.canvas,
        (beaten as f32 - 0.5).max(0.0),
        tr("ladder_you"),
    );
}

fn hand(canvas: &mut Canvas, mut row: Rect, cards: &[Card]) {
    let label = row.cut_left(76.0, 6.0);
    canvas.fitted_paragraph(label, tr("run_your_cards"), Style::body(13.0).muted());
    let side = (row.w / cards.len() as f32 - 3.0).min(row.h);
    for card in cards {
        card_art::picture(canvas, row.cut_left(side, 3.0).centred(side, side), card);
    }
}

/// Lives, and the next opponent.
fn prospect(canvas: &mut Canvas, mut rect: Rect, climb: &Climb, their_cards: &str) {
    let mut heading = rect.cut_top(30.0, 6.0);
    for life in (0..Climb::LIVES).rev() {
        let color = if life < climb.lives() {
            theme::CORAL
        } else {
            theme::line()
        };
        prop(canvas, heading.cut_right(30.0, 2.0), "Heart", color);
    }
    let title = format!("#{} · {}/{}", climb.seed, climb.beaten(), Climb::RUNGS);
    canvas.text(heading, &title, Style::display(21.0));
    let (opponent, handicap) = run::opponent(climb);
    let mood = if handicap.level() > 0 {
        Mood::Worried
    } else {
        Mood::Pleased
    };
    Face::of(&opponent).draw(canvas, rect.cut_left(rect.h, 12.0), mood);
    let style = Style::display(22.0).color(theme::rival());
    canvas.text(rect.cut_top(28.0, 0.0), opponent.name(), style);
    let text = match handicap.card() {
        Some(card) => &tr_with("run_tired", &[("handicap", &card_name(&card))]),
        None if !their_cards.is_empty() => &tr_with("run_passed_over", &[("cards", &their_cards)]),
        None => about(&opponent),
    };
    canvas.fitted_paragraph(rect, text, Style::body(15.0));
}

fn ending(canvas: &mut Canvas, mut rect: Rect, records: &Records, climb: &Climb) {
    let is_best = climb.beaten() > 0 && records.best_climb(None) == Some(climb);
    let title = match climb.beaten() {
        Climb::RUNGS => tr("run_summit"),
        _ if is_best => tr("run_best_yet"),
        _ => tr("run_over"),
    };
    let style = Style::display(28.0).color(theme::AMBER);
    canvas.text(rect.cut_top(34.0, 6.0), title, style);
    best(canvas, rect.cut_bottom(20.0, 4.0), records);
    canvas.fitted_paragraph(
        rect,
        &format!("#{} · {}", climb.seed, run::figures(records, climb)),
        Style::body(19.0),
    );
}

fn introduction(canvas: &mut Canvas, mut rect: Rect, records: &Records) {
    best(canvas, rect.cut_bottom(20.0, 4.0), records);
    canvas.fitted_paragraph(rect, tr("run_about"), Style::body(17.0));
}

fn best(canvas: &mut Canvas, rect: Rect, records: &Records) {
    if let Some(best) = records.best_climb(None) {
        let result = format!("{} · #{}", run::figures(records, best), best.seed);
        let text = tr_with("run_best", &[("result", &result)]);
        canvas.text(rect, &text, Style::body(14.0).color(theme::accent()));
    }
}
