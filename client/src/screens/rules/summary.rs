//! Rules to read: how they differ from a preset, and every card in them or in play.

use counterstack_shared::cards::Card;
use counterstack_shared::rules::{Preset, Rules};
use counterstack_shared::sim::Setup;

use super::numbers;
use crate::messages::{card_name, describe, rules_name, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::play::CardOffer;
use crate::profile::rulebook::dials::{self, Reading};
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::ui::{GAP, List, Ui};

pub(in crate::screens) struct RulesSummary {
    title: String,
    nearest: Preset,
    changes: Vec<Reading>,
    /// Each with who holds it.
    cards: Vec<(Card, String)>,
    lists: [List; 2],
}

impl RulesSummary {
    pub(in crate::screens) fn of_rules(rules: &Rules) -> Self {
        let is_dealt = |card: &Card| {
            rules
                .deck()
                .chain(rules.common_cards())
                .any(|it| it.name() == card.name())
        };
        let bans = rules.draft.as_ref().is_some_and(|draft| draft.shipped);
        let banned = Card::shipped()
            .iter()
            .filter(|card| bans && !is_dealt(card));
        let dealt = rules.deck().map(|card| {
            (
                card,
                if Card::shipped().contains(card) {
                    tr("card_dealt")
                } else {
                    tr("card_dealt_own")
                },
            )
        });
        let listed = banned.map(|card| (card, tr("card_unused"))).chain(dealt);
        Self::new(
            rules,
            listed.map(|(card, label)| (card.clone(), label.to_owned())),
        )
    }

    /// With what has been taken from `drafted` since.
    pub(in crate::screens) fn of_match(setup: &Setup, drafted: &[CardOffer]) -> Self {
        let hands = setup.players().iter().flat_map(|player| {
            player
                .cards
                .iter()
                .map(|card| (card.clone(), player.name.to_string()))
        });
        let taken = drafted
            .iter()
            .filter_map(|it| Some((it.cards.get(it.picked?)?.clone(), it.chooser.to_string())));
        Self {
            title: tr("cards_in_play").to_owned(),
            ..Self::new(setup.rules(), hands.chain(taken))
        }
    }

    fn new(rules: &Rules, others: impl Iterator<Item = (Card, String)>) -> Self {
        let (nearest, mut changes) = dials::readings(rules);
        changes.retain(|reading| reading.usual.is_some());
        let common = rules
            .common_cards()
            .map(|card| (card.clone(), tr("card_everyone").to_owned()));
        Self {
            title: tr_with("rules_title", &[("name", &rules_name(&rules.name))]),
            nearest,
            changes,
            cards: common.chain(others).collect(),
            lists: Default::default(),
        }
    }
}

impl Screen for RulesSummary {
    fn frame(&mut self, _: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(&self.title, 720.0);
        let summary = match self.changes.len() {
            0 => tr_with(
                "rules_unchanged",
                &[("preset", &super::label(&self.nearest.rules()))],
            ),
            count => tr_with(
                "rules_changes",
                &[
                    ("preset", &super::label(&self.nearest.rules())),
                    ("count", &count),
                ],
            ),
        };
        ui.canvas.text(
            column.cut_top(24.0, GAP),
            &summary,
            Style::body(16.0).muted(),
        );
        let pitch = ui.target(38.0) + 6.0;
        let most = if self.cards.is_empty() {
            column.h
        } else {
            220.0
        };
        let place = column.cut_top((self.changes.len() as f32 * pitch).min(most), GAP);
        let [changes, cards] = &mut self.lists;
        ui.list(
            "changes",
            place,
            changes,
            (self.changes.len(), 38.0),
            |canvas, rect, index| numbers::row(canvas, rect, &self.changes[index]),
        );
        ui.list(
            "cards",
            column,
            cards,
            (self.cards.len(), 92.0),
            |canvas, rect, index| {
                let (card, holder) = &self.cards[index];
                let mut rect = rect.inset(0.0, 6.0);
                crate::view::card_art::picture(canvas, rect.cut_left(rect.h, GAP), card);
                let mut heading = rect.cut_top(24.0, 0.0);
                canvas.text(
                    heading.cut_right(160.0, GAP),
                    holder,
                    Style::body(14.0).muted().right(),
                );
                canvas.text(
                    heading,
                    card_name(card),
                    Style::display(18.0).color(theme::AMBER),
                );
                canvas.fitted_paragraph(rect, &describe(card), Style::body(15.0));
            },
        );
        Next::back_if(back)
    }
}
