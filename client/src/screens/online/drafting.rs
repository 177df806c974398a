//! A room's draft, as this player sees it.

use counterstack_shared::net::{Room, RoomRequest, Session};

use super::{Online, caption};
use crate::messages::{tr, tr_with};
use crate::play::CardOffer;
use crate::play::online::Intent;
use crate::screens::Next;
use crate::screens::draft::{self, Choice};
use crate::screens::rules::RulesSummary;
use crate::screens::shell::Shell;
use crate::ui::Ui;

impl Online {
    pub(super) fn show_draft(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let session = self.game.session();
        let offers = self.game.offers();
        let Some((room, shown)) = session.room().zip(offers.first()) else {
            return Next::Stay;
        };
        let status = status(session, room, offers);
        let others = draft::other_picks(offers, 0);
        let Some(choice) = shown.show(ui, &status, &others, Some(tr("draft_result"))) else {
            return Next::Stay;
        };
        let intent = match (choice, session.round()) {
            (Choice::SeeCards, Some(round)) => {
                return Next::open(RulesSummary::of_match(round.setup(), offers));
            }
            (Choice::Pick(place), _) => Intent::Ask(RoomRequest::Pick(place as u8)),
            (Choice::Go, _) => Intent::LeaveDraft,
            (Choice::SeeCards | Choice::Back, _) => Intent::ShowRoom,
        };
        self.send(shell, intent);
        Next::Stay
    }
}

/// How the round went, the score, and how long there is to choose.
fn status(session: &Session, room: &Room, offers: &[CardOffer]) -> String {
    let has_won = session
        .round()
        .and_then(|round| Some(round.outcome()?.winners.contains(&round.own_seat()?)));
    let result = has_won.map(|won| {
        if won {
            tr("result_round_won")
        } else {
            tr("result_round_lost")
        }
    });
    let score = caption::of(session, room).score;
    let score = tr_with(
        "draft_score",
        &[("score", &score), ("goal", &room.settings.first_to)],
    );
    let is_open = offers.iter().any(|offer| offer.picked.is_none());
    let wait = match session.time_to_draft().filter(|_| is_open) {
        Some(left) => tr_with("draft_time", &[("seconds", &(left.as_secs() + 1))]),
        None if room.roster.players().all(|player| player.ready) => {
            tr("result_next_round").to_owned()
        }
        None => String::new(),
    };
    let mut parts = Vec::from_iter(result.into_iter().chain([score.as_str(), &wait]));
    parts.retain(|part| !part.is_empty());
    parts.join("  ·  ")
}
