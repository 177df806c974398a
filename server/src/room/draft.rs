//! The losers' choice of cards between two rounds of a set.

use std::time::Duration;

use counterstack_shared::net::{Draft, MemberId, Notice, Offer, ServerMessage};
use counterstack_shared::sim::Outcome;

use super::Room;
use super::table::TableId;
use crate::context::Context;

/// Time to see the round's result, and to read three cards.
const TIME_TO_CHOOSE: Duration = Duration::from_secs(30);
/// Time for the others to read the last card that was chosen.
const TIME_TO_READ: Duration = Duration::from_secs(4);

impl Room {
    /// After a draw nobody has lost.
    pub(super) fn open_draft(&mut self, context: &mut Context, at: TableId, outcome: &Outcome) {
        let Some(round) = self.tables[at]
            .round
            .as_ref()
            .filter(|_| !outcome.winners.is_empty())
        else {
            return;
        };
        let seed = round.timeline().game().setup().seed();
        let offers = self.occupants.iter().filter_map(|occupant| {
            let member = occupant.member.id;
            round
                .seat_of(member)
                .filter(|seat| !outcome.winners.contains(seat))?;
            let cards = self
                .settings
                .rules
                .offer(seed, member.0.into(), &occupant.drafted);
            (!cards.is_empty()).then_some(Offer {
                member,
                cards,
                picked: None,
            })
        });
        let offers: Vec<Offer> = offers.collect();
        let ends_at_ms = context.ms_from_now(TIME_TO_CHOOSE);
        if !offers.is_empty() {
            self.tables[at].draft = Draft { offers, ends_at_ms };
            self.announce_draft(context, at);
        }
    }

    /// A pick that is late, repeated or not on offer is ignored.
    pub(super) fn pick(&mut self, context: &mut Context, member: MemberId, place: u8) {
        let Some(index) = self.index_of(member) else {
            return;
        };
        let at = self.occupants[index].table;
        let mut offers = self.tables[at].draft.offers.iter_mut();
        let open = offers.find(|offer| offer.member == member && offer.picked.is_none());
        let Some(offer) = open.filter(|offer| usize::from(place) < offer.cards.len()) else {
            return;
        };
        offer.picked = Some(place);
        let card = offer.cards[usize::from(place)].clone();
        let notice = Notice::Drafted(
            self.occupants[index].member.name.clone(),
            card.name().clone(),
        );
        self.send_to_table(context, at, &ServerMessage::Notice(notice));
        self.occupants[index].drafted.push(card);
        self.note_hands(at);
        let starts_at = &mut self.tables[at].next_round_at;
        *starts_at = (context.now + TIME_TO_READ).max(*starts_at);
        self.announce_draft(context, at);
    }

    /// Takes the first card for whoever has not chosen.
    pub(super) fn pick_for_the_rest(&mut self, context: &mut Context, at: TableId) {
        for offer in self.tables[at].draft.offers.clone() {
            self.pick(context, offer.member, 0);
        }
    }

    /// Chooses for those who have run out of time. Returns when that will be, while anyone has yet
    /// to choose.
    pub(super) fn run_draft(&mut self, context: &mut Context, at: TableId) -> Option<Duration> {
        let before = self.tables[at].draft.offers.len();
        if before == 0 {
            return None;
        }
        let seated: Vec<MemberId> = self.players(at).map(|player| player.id).collect();
        let table = &mut self.tables[at];
        let ends_at = Duration::from_millis(table.draft.ends_at_ms);
        let offers = &mut table.draft.offers;
        offers.retain(|offer| table.set.is_some() && seated.contains(&offer.member));
        if offers.len() < before {
            self.announce_draft(context, at);
        }
        if context.now >= ends_at {
            self.pick_for_the_rest(context, at);
        }
        let mut offers = self.tables[at].draft.offers.iter();
        offers
            .any(|offer| offer.picked.is_none())
            .then_some(ends_at)
    }

    pub(super) fn close_draft(&mut self, context: &mut Context, at: TableId) {
        if !std::mem::take(&mut self.tables[at].draft).offers.is_empty() {
            self.announce_draft(context, at);
        }
    }

    fn announce_draft(&self, context: &mut Context, at: TableId) {
        self.send_to_table(
            context,
            at,
            &ServerMessage::Draft(self.tables[at].draft.clone()),
        );
    }
}
