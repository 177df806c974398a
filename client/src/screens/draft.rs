//! The choice of a card between two rounds, offline or online.

use counterstack_shared::cards::Card;

use macroquad::input::KeyCode;
use macroquad::math::Rect;

use crate::messages::{card_name, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::play::CardOffer;
use crate::ui::{GAP, Id, ROW, Ui};
use crate::view::card_art;

/// One for each card that rules can offer.
const PLACES: [(Id, KeyCode); 5] = [
    ("first", KeyCode::Key1),
    ("second", KeyCode::Key2),
    ("third", KeyCode::Key3),
    ("fourth", KeyCode::Key4),
    ("fifth", KeyCode::Key5),
];

pub(super) enum Choice {
    Pick(usize),
    SeeCards,
    /// The button that the caller named.
    Go,
    Back,
}

impl CardOffer {
    /// `status` goes under the title, `others` under the cards, and `go` on a button.
    pub(super) fn show(
        &self,
        ui: &mut Ui,
        status: &str,
        others: &str,
        go: Option<&str>,
    ) -> Option<Choice> {
        let is_open = self.is_own && self.picked.is_none();
        let name = ("name", &self.chooser as _);
        let taken = self.picked.and_then(|at| self.cards.get(at));
        let title = match taken {
            Some(card) => tr_with("notice_drafted", &[name, ("card", &card_name(card))]),
            None if is_open => tr_with("draft_yours", &[name]),
            None => tr_with("draft_choosing", &[name]),
        };
        let (mut column, back) = ui.page(&title, 1100.0);
        ui.canvas.text(
            column.cut_top(26.0, GAP),
            status,
            Style::body(17.0).color(theme::AMBER),
        );
        let [hands, onward] = column
            .cut_bottom(ui.target(ROW), GAP)
            .centred(520.0, f32::MAX)
            .columns(GAP);
        ui.canvas.text(
            column.cut_bottom(24.0, GAP),
            others,
            Style::body(15.0).muted().centre(),
        );
        ui.prefer_focus(if is_open {
            PLACES[0].0
        } else if go.is_some() {
            "go"
        } else {
            "hands"
        });

        let count = self.cards.len().min(PLACES.len()) as f32;
        let side_by_side = column.w >= 760.0;
        let mut table = if side_by_side {
            column.centred(count * 330.0, 470.0)
        } else {
            column
        };
        let size = (if side_by_side { table.w } else { table.h } + 14.0) / count - 14.0;
        let mut choice = back.then_some(Choice::Back);
        for (index, (card, (id, key))) in self.cards.iter().zip(PLACES).enumerate() {
            let rect = if side_by_side {
                table.cut_left(size, 14.0)
            } else {
                table.cut_top(size, 14.0)
            };
            if ui.beneath(!is_open, |ui| ui.tile(id, rect) || ui.pressed(key)) {
                choice = Some(Choice::Pick(index));
            }
            self.face(ui, rect, card, index);
        }
        let hands = if go.is_some() {
            hands
        } else {
            hands.combine_with(onward).centred(hands.w, hands.h)
        };
        let sees_hands = ui.button("hands", hands, tr("cards_in_play"));
        let goes = go.is_some_and(|label| ui.button("go", onward, label));
        choice
            .or(sees_hands.then_some(Choice::SeeCards))
            .or(goes.then_some(Choice::Go))
    }

    fn face(&self, ui: &mut Ui, rect: Rect, card: &Card, index: usize) {
        let canvas = &mut ui.canvas;
        let note = self.estimates.get(index).map(|it| match it.firings {
            0 => tr("draft_never").to_owned(),
            count => tr_with("draft_firings", &[("count", &count)]),
        });
        // The tile under it shows as a rim, which has the focus.
        let face = rect.inset(6.0, 6.0);
        card_art::face(canvas, face, card, &note.unwrap_or_default());
        let is_taken = self.picked == Some(index);
        let (mark, ground) = match is_taken {
            true => (tr("draft_taken").to_owned(), theme::AMBER),
            false => ((index + 1).to_string(), theme::TEXT),
        };
        let style = Style::display(16.0).color(theme::INK).centre();
        let tag = Rect::new(face.x + 4.0, face.y + 12.0, style.width(&mark) + 22.0, 24.0);
        canvas.plate(tag, ground);
        canvas.text(tag, &mark, style);
        if is_taken {
            canvas.outline(rect, 16.0, 4.0, theme::AMBER);
        } else if self.picked.is_some() {
            canvas.rounded(face, 10.0, theme::well().with_alpha(0.6));
        }
    }
}

/// What the losers other than `shown` have taken.
pub(super) fn other_picks(offers: &[CardOffer], shown: usize) -> String {
    let others = offers
        .iter()
        .enumerate()
        .filter(|&(index, _)| index != shown);
    let line = |(_, offer): (_, &CardOffer)| match offer.picked.and_then(|at| offer.cards.get(at)) {
        Some(card) => tr_with(
            "notice_drafted",
            &[("name", &offer.chooser), ("card", &card_name(card))],
        ),
        None => tr_with("draft_choosing", &[("name", &offer.chooser)]),
    };
    others.map(line).collect::<Vec<_>>().join("  ·  ")
}
