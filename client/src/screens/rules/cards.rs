//! The rules editor's list of cards.

use counterstack_shared::cards::Card;
use counterstack_shared::rules::Rules;
use counterstack_shared::{Name, text};
use macroquad::math::Rect;

use crate::messages::{card_name, describe, explain, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform;
use crate::profile::rulebook::Rulebook;
use crate::ui::{GAP, List, Ui};
use crate::view::card_art;

pub(super) struct Cards {
    list: List,
    /// The rules' own, those in the player's files, and the game's. No two have one name.
    known: Vec<Card>,
    folder: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Use {
    Unused,
    Dealt,
    Everyone,
}

fn use_of(card: &Card, rules: &Rules) -> Use {
    let is_it = |other: &Card| other.name() == card.name();
    if rules.common_cards().any(is_it) {
        Use::Everyone
    } else if rules.deck().any(is_it) {
        Use::Dealt
    } else {
        Use::Unused
    }
}

/// `rules` with `card` put to its next use.
fn advanced(card: &Card, rules: &Rules) -> Result<Rules, String> {
    let mut changed = rules.clone();
    let before = use_of(card, rules);
    changed.cards.retain(|other| other.name() != card.name());
    let banned = changed.draft.iter_mut().map(|draft| &mut draft.without);
    banned.for_each(|names| names.retain(|name| !card.is_called(name.as_str())));
    let is_shipped = changed.deck().any(|dealt| dealt.name() == card.name());
    match (before, &mut changed.draft) {
        (Use::Unused, Some(_)) if is_shipped && Card::shipped().contains(card) => {}
        (Use::Unused, Some(_)) => changed.cards.push(card.as_house_rule(false)),
        (Use::Unused | Use::Dealt, _) => changed.cards.push(card.as_house_rule(true)),
        // A rule file's words have no case.
        (Use::Everyone, Some(draft)) if is_shipped => draft
            .without
            .push(Name::new(&card.name().as_str().to_lowercase())),
        (Use::Everyone, _) => {}
    }
    changed.check().map_err(|error| explain(&error))?;
    Ok(changed)
}

impl Cards {
    pub(super) fn new(rules: &Rules, book: &Rulebook) -> Self {
        let folder = text::printable(book.folder());
        let mut cards = Self {
            list: List::selecting(0),
            known: Vec::new(),
            folder,
        };
        cards.read(rules, book);
        cards
    }

    pub(super) fn read(&mut self, rules: &Rules, book: &Rulebook) {
        let in_files = book.all().iter().flat_map(|rules| &rules.cards);
        self.known.clear();
        for card in rules.cards.iter().chain(in_files).chain(Card::shipped()) {
            if self.known.iter().all(|known| known.name() != card.name()) {
                self.known.push(card.as_house_rule(false));
            }
        }
        self.known.sort_by_cached_key(|card| {
            (Card::shipped().contains(card), card_name(card).to_owned())
        });
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        rules: &Rules,
    ) -> Option<Result<Rules, String>> {
        let mut area = ui.panel(area);
        let hint = match platform::IS_BROWSER {
            true => tr("rules_own_cards_web").to_owned(),
            false => tr_with("rules_own_cards", &[("folder", &self.folder)]),
        };
        ui.canvas.text(
            area.cut_top(20.0, 6.0).inset(4.0, 0.0),
            &hint,
            Style::body(14.0).muted(),
        );
        let mut about = area.cut_bottom(86.0, 6.0);
        let before = self.list.selected();
        let rows = (self.known.len(), 38.0);
        let chosen = ui.list(
            "cards",
            area,
            &mut self.list,
            rows,
            |canvas, mut rect, index| {
                let (label, color) = match use_of(&self.known[index], rules) {
                    Use::Unused => (tr("card_unused"), theme::muted()),
                    Use::Dealt => (tr("card_dealt"), theme::TEXT),
                    Use::Everyone => (tr("card_everyone"), theme::AMBER),
                };
                canvas.text(
                    rect.cut_right(130.0, GAP),
                    label,
                    Style::body(14.0).color(color).right(),
                );
                let art = rect.cut_left(32.0, GAP).centred(32.0, 32.0);
                card_art::picture(canvas, art, &self.known[index]);
                canvas.text(rect, card_name(&self.known[index]), Style::display(17.0));
            },
        );
        let card = &self.known[self.list.selected()];
        card_art::picture(&mut ui.canvas, about.cut_left(about.h, 6.0), card);
        ui.canvas
            .fitted_paragraph(about.inset(4.0, 0.0), &describe(card), Style::body(15.0));
        // The first click only shows what a card does.
        chosen
            .filter(|&index| index == before)
            .map(|_| advanced(card, rules))
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::rules::Preset;

    use super::*;

    #[test]
    fn a_card_goes_round_the_uses_that_the_rules_have_for_it() {
        let own = &Card::read_all("card Mine\nevery second\nscore 1").unwrap()[0];
        for (preset, card, expected) in [
            (Preset::Standard, own, &[Use::Everyone, Use::Unused][..]),
            (
                Preset::Party,
                own,
                &[Use::Dealt, Use::Everyone, Use::Unused],
            ),
            (
                Preset::Party,
                &Card::shipped()[0],
                &[Use::Everyone, Use::Unused, Use::Dealt],
            ),
        ] {
            let mut rules = preset.rules();
            for &wanted in expected {
                rules = advanced(card, &rules).unwrap();
                assert_eq!(use_of(card, &rules), wanted);
            }
            assert_eq!(rules, preset.rules());
        }
        let all = Card::shipped()
            .iter()
            .try_fold(Preset::League.rules(), |rules, card| advanced(card, &rules));
        assert!(
            all.unwrap_err()
                .ends_with("is 11, but must be from 0 to 10")
        );
    }
}
