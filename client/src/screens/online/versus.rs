//! Faces, the versus card and a CPU's last word, in a room.

use std::time::Duration;

use counterstack_shared::net::{MemberId, Room, Round, RoundStatus};

use crate::play::broadcast::score::score_of;
use crate::play::online::OnlineGame;
use crate::profile::records::Records;
use crate::ui::Ui;
use crate::view::event::occasion;
use crate::view::faces::{Face, Speech};
use crate::view::versus::Versus;
use crate::view::{Scene, SeatView};

/// The card has the countdown from its start to this much before its end. The rest is for the queue.
const FOR_THE_QUEUE: Duration = Duration::from_millis(1600);
const COUNTDOWN: Duration = Duration::from_secs(3);

pub(super) fn face(room: &Room, member: MemberId) -> Option<Face> {
    let member = room.roster.member(member).filter(|it| it.cpu)?;
    Some(Face::of_program(member.name.as_str()))
}

/// For how long the card has been up, if it is. It is as a set's first round is counted in.
pub(super) fn age(room: &Room, round: &Round) -> Option<Duration> {
    let RoundStatus::Countdown(left) = round.status() else {
        return None;
    };
    let has_scored = |&id: &MemberId| {
        room.roster
            .member(id)
            .is_some_and(|it| score_of(room, it) > 0)
    };
    let has_begun = round.settled().game().tick() > 0 || round.members().iter().any(has_scored);
    (left > FOR_THE_QUEUE && !has_begun && round.members().len() > 1)
        .then(|| COUNTDOWN.saturating_sub(left))
}

/// Over the boards.
pub(super) fn draw(ui: &mut Ui, scene: &Scene<'_>, room: &Room, round: &Round, records: &Records) {
    let Some(age) = age(room, round) else {
        return;
    };
    let rating = |seat: &SeatView<'_>| {
        let mut standings = room.rated.as_ref()?.players.iter();
        Some(standings.find(|it| it.name == seat.player.name)?.rating)
    };
    let versus = Versus {
        ratings: scene.seats.iter().map(rating).collect(),
        crest: records.crest().map(Face::Drawn),
        first_to: Some(room.settings.first_to),
        occasion: occasion(room, round.setup()).unwrap_or_default(),
    };
    versus.draw(&mut ui.canvas, scene, age);
}

/// After a duel between the player and a CPU.
pub(super) fn last_word(game: &OnlineGame) -> Option<Speech> {
    let (room, round) = (game.session().room()?, game.finished()?);
    let players = round.game.setup().players();
    let rival = round.own.filter(|_| players.len() == 2)? ^ 1;
    let member = room
        .roster
        .members
        .iter()
        .find(|it| it.name == players[rival].name)?;
    Some(Speech {
        face: face(room, member.id)?,
        has_won: *round.game.outcome()?.winners.first()? == rival,
        reward: String::new(),
    })
}
