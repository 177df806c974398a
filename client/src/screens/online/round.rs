//! An online round on the screen: the boards, and why they have stopped if they have.

use std::time::Duration;

use counterstack_shared::net::{Room, Round, RoundStatus};
use counterstack_shared::sim::Event;

use macroquad::math::Rect;

use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::broadcast::score::{absence, score_of};
use crate::ui::Ui;
use crate::view::event::occasion;
use crate::view::wall::{Billing, Wall};
use crate::view::{MatchView, Scene, SeatView};

/// A round is drawn in one of two ways from start to end.
#[derive(Default)]
pub(super) struct Boards {
    playing: MatchView,
    /// Once the round has turned out to be one that the player only watches.
    watching: Option<Wall>,
}

impl Boards {
    pub(super) fn observe(&mut self, now: Duration, event: Event) {
        match &mut self.watching {
            Some(wall) => wall.observe(now, event),
            None => self.playing.observe(now, event),
        }
    }
}

pub(super) fn draw(
    ui: &mut Ui,
    mut area: Rect,
    boards: &mut Boards,
    room: &Room,
    round: &Round,
    connected: bool,
    records: &crate::profile::records::Records,
) {
    let shown = |(index, player)| {
        let (seat, tick) = round.seat(index);
        let id = round.members()[index];
        let note = match room.roster.member(id) {
            _ if round.own_seat().is_none() && seat.exit().is_some() => String::new(),
            _ if round.own_seat().is_none() => absence(room, id).to_owned(),
            Some(member) if member.away => tr("room_away").to_owned(),
            Some(member) if round.members().len() > 4 && member.id != room.you => String::new(),
            Some(member) => {
                let wins = score_of(room, member);
                let goal = room.settings.first_to;
                let wins = if goal > 1 {
                    tr_with("note_wins_of", &[("wins", &wins), ("goal", &goal)])
                } else {
                    tr_with("note_wins", &[("wins", &wins)])
                };
                tr_with("note_ping", &[("wins", &wins), ("ms", &member.ping_ms)])
            }
            None => tr("note_left").to_owned(),
        };
        SeatView {
            player,
            seat,
            tick,
            note,
            plan: &[],
            shape: (&[], 0.0),
            fate: None,
            face: super::versus::face(room, id),
        }
    };
    let scene = Scene {
        setup: round.setup(),
        seats: round
            .setup()
            .players()
            .iter()
            .enumerate()
            .map(shown)
            .collect(),
        own: round.own_seat(),
        outcome: round.outcome(),
        countdown: if let RoundStatus::Countdown(left) = round.status() {
            Some(left)
        } else {
            None
        },
    };

    let out_of_a_crowd = |own| round.members().len() > 2 && round.seat(own).0.exit().is_some();
    if round.own_seat().is_none_or(out_of_a_crowd) {
        ui.canvas.text(
            area.cut_bottom(22.0, 0.0),
            if ui.by_touch {
                tr("round_watching_touch")
            } else {
                tr("round_watching")
            },
            Style::body(14.0).muted().centre(),
        );
    }
    if round.own_seat().is_some() {
        boards.playing.draw(ui, area, &scene);
    } else {
        let points = |&id| room.roster.member(id).map_or(0, |it| score_of(room, it));
        let billing = Billing {
            points: &Vec::from_iter(round.members().iter().map(points)),
            first_to: room.settings.first_to,
            occasion: occasion(room, round.setup()),
            ..Billing::default()
        };
        let wall = boards.watching.get_or_insert_default();
        wall.draw(ui, area, &scene, &billing);
    }
    super::versus::draw(ui, &scene, room, round, records);

    match round.status() {
        _ if !connected => banner(
            &mut ui.canvas,
            tr("round_reconnecting"),
            tr("round_seat_kept"),
        ),
        RoundStatus::Stalled => banner(&mut ui.canvas, tr("round_stalled"), tr("round_seat_kept")),
        RoundStatus::Paused(left) => {
            // The player who holds a duel up is the one whose actions stop first.
            let behind = (0..round.members().len()).min_by_key(|&seat| {
                (
                    round.settled().log().track(seat).ticks(),
                    Some(seat) == round.own_seat(),
                )
            });
            let name = &round.setup().players()[behind.unwrap_or(0)].name;
            let title = tr_with("notice_dropped", &[("name", name)]);
            banner(
                &mut ui.canvas,
                &title,
                &tr_with("round_paused", &[("seconds", &(left.as_secs() + 1))]),
            );
        }
        _ => {}
    }
}

fn banner(canvas: &mut Canvas, title: &str, detail: &str) {
    let band = canvas.bounds().centred(f32::MAX, 110.0);
    canvas.fill(band, theme::well().with_alpha(0.92));
    let mut inner = band.inset(16.0, 18.0);
    canvas.text(
        inner.cut_top(44.0, 0.0),
        title,
        Style::display(28.0).color(theme::AMBER).centre(),
    );
    canvas.text(inner, detail, Style::body(17.0).centre());
}
