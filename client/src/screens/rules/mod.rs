//! Choosing, changing and reading rules.

mod cards;
mod numbers;
mod sheet;

use std::path::Path;

use counterstack_shared::cards::Handicap;
use counterstack_shared::rules::Rules;
use counterstack_shared::{Name, files, text};
use macroquad::math::Rect;
pub(super) use sheet::Sheet;

use super::{Alert, Next, Screen};
use crate::messages::{tr, tr_with};
use crate::paint::Cut;
use crate::platform;
use crate::rulebook::{self, Rulebook};
use crate::shell::Shell;
use crate::ui::{Field, GAP, ROW, Ui};
use cards::Cards;
use numbers::Numbers;

const LINE: f32 = 44.0;

/// A file can call itself anything, so rules that are not a preset are marked.
pub(super) fn label(rules: &Rules) -> String {
    match rulebook::is_preset(rules) {
        true => rules.name.to_string(),
        false => tr_with("rules_custom", &[("name", &rules.name)]),
    }
}

/// A stepper through the rules on offer. Returns the new choice.
pub(super) fn choice(ui: &mut Ui, rect: Rect, book: &Rulebook, rules: &Rules) -> Option<Rules> {
    ui.choice("rules", rect, tr("rules"), &label(rules), book.all(), |other| other == rules)
        .cloned()
}

/// A choice of rules, and the way to the editor. Returns any new choice, from either.
pub(super) fn choice_or_editor(
    shell: &mut Shell,
    ui: &mut Ui,
    mut rect: Rect,
    rules: &Rules,
) -> (Option<Rules>, Next) {
    let change = rect.cut_right(96.0, 6.0);
    let chosen = choice(ui, rect, &shell.rulebook, rules).or(shell.edited_rules.take());
    let edits = ui.button("edit rules", change, tr("rules_edit"));
    (chosen, if edits { Next::open(Editor::new(rules.clone(), shell)) } else { Next::Stay })
}

/// The same for the rules of play against CPUs and of free play, which are remembered.
pub(super) fn offline_choice(shell: &mut Shell, ui: &mut Ui, rect: Rect) -> Next {
    let (chosen, next) = choice_or_editor(shell, ui, rect, &shell.rules().clone());
    chosen.into_iter().for_each(|rules| shell.choose_rules(rules));
    next
}

/// Keeps a copy of a rule file from anywhere. Returns what to tell the player.
pub(super) fn import(shell: &mut Shell, path: &Path) -> Alert {
    let copy = |mut rules| shell.rulebook.save(&mut rules).map(|_| rules);
    match files::read_rules(path).and_then(copy) {
        Ok(rules) => {
            Alert::notice(tr("rules"), &tr_with("rules_imported", &[("name", &label(&rules))]))
        }
        Err(error) => Alert::new(tr("rules_not_rules"), &error),
    }
}

/// A stepper for holding one of two players back. `level` is the second's or, below zero, the
/// first's. Returns the seat and its handicap.
pub(super) fn handicap_choice(
    ui: &mut Ui,
    rect: Rect,
    rules: &Rules,
    names: [&str; 2],
    level: &mut i32,
) -> (usize, Handicap) {
    let most = if rules.allows_cards() { i32::from(Handicap::MAX.level()) } else { 0 };
    let held_back = match *level {
        0 => tr("handicap_nobody").to_owned(),
        level => tr_with(
            "handicap_of",
            &[("name", &names[usize::from(level > 0)]), ("level", &level.abs())],
        ),
    };
    *level = (*level + ui.stepper("handicap", rect, tr("handicap"), &held_back).unwrap_or(0))
        .clamp(-most, most);
    (usize::from(*level > 0), (level.unsigned_abs() as u8).into())
}

/// What a handicap does, in a line.
pub(super) fn handicap_effect(handicap: Handicap, holder: &str) -> String {
    let held = |card| {
        tr_with("handicap_held", &[("name", &holder), ("card", &crate::messages::describe(&card))])
    };
    handicap.card().map_or(tr("handicap_none").to_owned(), held)
}

/// Rules that are to be used are left in [`Shell::edited_rules`]. However else it closes, bar
/// cancelling, they stay on offer.
pub(super) struct Editor {
    given: Rules,
    /// What was last chosen to start from.
    start: Rules,
    rules: Rules,
    name: Field,
    numbers: Numbers,
    cards: Cards,
    /// Which panel is shown where there is room for only one.
    on_cards: bool,
}

impl Editor {
    pub(super) fn new(rules: Rules, shell: &mut Shell) -> Self {
        shell.rulebook.read_again();
        Self::starting_from(rules.clone(), rules, &shell.rulebook)
    }

    fn starting_from(given: Rules, rules: Rules, book: &Rulebook) -> Self {
        Self {
            name: Field::new(rules.name.as_str(), Name::MAX_CHARS),
            numbers: Numbers::new(&rules),
            cards: Cards::new(&rules, book),
            on_cards: false,
            start: rules.clone(),
            given,
            rules,
        }
    }

    /// Changed rules do not go by a preset's name.
    fn adopt(&mut self, mut rules: Rules) {
        if rulebook::is_preset(&self.rules) && rules != self.rules {
            rules.name = Name::new(tr("rules_usual_name"));
            self.name = Field::new(rules.name.as_str(), Name::MAX_CHARS);
        }
        self.numbers.read(&rules);
        self.rules = rules;
    }

    fn heading(&mut self, shell: &Shell, ui: &mut Ui, column: &mut Rect) {
        let [first, second] = match column.w >= 800.0 {
            true => column.cut_top(LINE, GAP).columns(GAP),
            false => [6.0, GAP].map(|gap| column.cut_top(LINE, gap)),
        };
        let (all, shown) = (shell.rulebook.all(), label(&self.start));
        let chosen =
            ui.choice("start", first, tr("rules_start"), &shown, all, |it| *it == self.start);
        if let Some(start) = chosen {
            let fresh = Self::starting_from(self.given.clone(), start.clone(), &shell.rulebook);
            *self = Self { on_cards: self.on_cards, ..fresh };
        }
        ui.labelled_field("name", second, tr("rules_name"), &mut self.name);
        if !self.name.text().trim().is_empty() {
            self.rules.name = Name::new(&self.name.text());
        }
    }

    fn panels(&mut self, ui: &mut Ui, mut column: Rect) -> Option<Result<Rules, String>> {
        if column.w >= 800.0 {
            let [left, right] = column.columns(GAP);
            let turned = self.numbers.show(ui, left, &self.rules);
            return self.cards.show(ui, right, &self.rules).or(turned);
        }
        let [numbers, cards] = column.cut_top(40.0, GAP).columns(GAP);
        self.on_cards &= !ui.tab("numbers tab", numbers, tr("rules_numbers"), !self.on_cards);
        self.on_cards |= ui.tab("cards tab", cards, tr("cards"), self.on_cards);
        match self.on_cards {
            true => self.cards.show(ui, column, &self.rules),
            false => self.numbers.show(ui, column, &self.rules),
        }
    }

    fn save(&mut self, shell: &mut Shell) -> Next {
        let saved = shell.rulebook.save(&mut self.rules);
        self.name = Field::new(self.rules.name.as_str(), Name::MAX_CHARS);
        Next::open(match saved {
            Ok(path) => {
                self.start = self.rules.clone();
                platform::download(&path);
                let detail = match platform::IS_BROWSER {
                    true => tr("rules_saved_web").to_owned(),
                    false => tr_with("rules_saved_detail", &[("file", &text::printable(&path))]),
                };
                Alert::notice(tr("rules_saved"), &detail)
            }
            Err(error) => Alert::new(tr("rules_not_saved"), &error),
        })
    }

    fn page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("rules"), 1100.0);
        let mut buttons = column.cut_bottom(ROW, GAP).centred(700.0, ROW);
        let open = platform::IS_BROWSER.then(|| buttons.cut_left(buttons.w * 0.2, GAP));
        let [done, save, cancel] = buttons.columns(GAP);
        let mistakes = &shell.rulebook.mistakes;
        let warning = (!mistakes.is_empty()).then(|| column.cut_bottom(36.0, GAP));
        self.heading(shell, ui, &mut column);
        match self.panels(ui, column) {
            Some(Ok(rules)) => self.adopt(rules),
            Some(Err(why)) => shell.complain(&why),
            None => {}
        }
        if let Some(next) = warning.and_then(|rect| mistakes_button(ui, rect, &shell.rulebook)) {
            return next;
        }
        if ui.button("done", done, tr("rules_use")) {
            shell.rulebook.keep(&self.rules);
            shell.edited_rules = Some(self.rules.clone()).filter(|rules| *rules != self.given);
            return Next::Back;
        }
        if open.is_some_and(|rect| ui.button("open", rect, tr("open"))) {
            platform::ask_for_file();
        }
        if ui.button("save", save, tr("rules_save")) {
            return self.save(shell);
        }
        if ui.button("cancel", cancel, tr("cancel")) {
            self.rules = self.given.clone();
            return Next::Back;
        }
        Next::back_if(back)
    }
}

fn mistakes_button(ui: &mut Ui, rect: Rect, book: &Rulebook) -> Option<Next> {
    let label = tr_with("rules_mistakes", &[("count", &book.mistakes.len())]);
    let alert = || Alert::new(tr("ladder_not_loaded"), &book.mistakes.join("\n\n"));
    ui.warning("mistakes", rect, &label).then(|| Next::open(alert()))
}

impl Screen for Editor {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let is_typing = self.numbers.is_typing();
        let next = ui.beneath(is_typing, |ui| self.page(shell, ui));
        if is_typing && let Some(rules) = self.numbers.dialog(ui, &self.rules) {
            self.adopt(rules);
        }
        next
    }

    fn close(&mut self, shell: &mut Shell) {
        if self.rules != self.given && !shell.rulebook.all().contains(&self.rules) {
            shell.rulebook.keep(&self.rules);
            shell.inform(&tr_with("rules_kept", &[("name", &label(&self.rules))]));
        }
    }

    /// A file may have been written or mended meanwhile.
    fn uncovered(&mut self, shell: &mut Shell) {
        shell.rulebook.read_again();
        self.cards.read(&self.rules, &shell.rulebook);
    }
}
