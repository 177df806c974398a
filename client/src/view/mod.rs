//! Drawing and sounding a match. It reads state and events and decides nothing, so live play, spectating and
//! replays all look the same.

mod cards;
mod chart;
pub(crate) mod commentary;
mod effects;
pub(crate) mod event;
mod field;
pub(crate) mod findings;
pub(crate) mod graphs;
pub(crate) mod habits;
mod hud;
mod layout;
pub(crate) mod puzzles;
mod sounds;
pub(crate) mod wall;

use std::time::Duration;

use counterstack_bot::Ghost;
use counterstack_shared::formats::replay::Out;
use counterstack_shared::rules::Placement;
use counterstack_shared::sim::{Event, ExitCause, Lock, Match, Outcome, Player, Seat, Setup};
use counterstack_shared::{TICKS_PER_SECOND, Tick, time_of};
use macroquad::color::Color;
use macroquad::math::Rect;

use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::ui::Ui;
pub(crate) use chart::{Chart, sign, symbol};
use layout::Place;

/// More than a busy room produces while its effects last.
const MOST_EVENTS: usize = 256;

/// One seat, as it is to be drawn.
pub(crate) struct SeatView<'a> {
    pub(crate) player: &'a Player,
    pub(crate) seat: &'a Seat,
    pub(crate) tick: Tick,
    /// Shown beside the name.
    pub(crate) note: String,
    /// A hint, or what a CPU has in mind: the piece in play and then those after it.
    pub(crate) plan: &'a [Ghost],
    /// A shape to build, and how strongly it shows, from 0 to 1.
    pub(crate) shape: (&'a [Ghost], f32),
    /// In a replay, where the piece in play is going to lock.
    pub(crate) fate: Option<Placement>,
}

pub(crate) struct Scene<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) seats: Vec<SeatView<'a>>,
    /// The seat of the person at the keys.
    pub(crate) own: Option<usize>,
    pub(crate) outcome: Option<&'a Outcome>,
    /// Time until play starts or resumes.
    pub(crate) countdown: Option<Duration>,
}

impl<'a> Scene<'a> {
    pub(crate) fn of(game: &'a Match, own: Option<usize>) -> Self {
        let shown = |(player, seat)| SeatView {
            player,
            seat,
            tick: game.tick(),
            note: String::new(),
            plan: &[],
            shape: (&[], 0.0),
            fate: None,
        };
        let seats = game
            .setup()
            .players()
            .iter()
            .zip(game.seats())
            .map(shown)
            .collect();
        Self {
            setup: game.setup(),
            seats,
            own,
            outcome: game.outcome(),
            countdown: None,
        }
    }
}

pub(crate) fn team_letter(team: u8) -> char {
    char::from(b'A' + team % 26)
}

/// The colour of a seat's side.
pub(crate) fn color_of(setup: &Setup, own: Option<usize>, seat: usize) -> Color {
    match setup.players()[seat].team {
        Some(team) => theme::of_team(team, own.and_then(|own| setup.players()[own].team)),
        None if seat == own.unwrap_or(0) => theme::accent(),
        None => theme::rival(),
    }
}

/// The area, the number of seats, the largest, whether there are cards, and the pixels in a unit.
type Arrangement = (Rect, usize, Option<usize>, bool, f32);

#[derive(Default)]
pub(crate) struct MatchView {
    /// Whether names and figures are left out.
    is_bare: bool,
    recent: Vec<(Duration, Event)>,
    counted_down_at: Option<Duration>,
    sounds: sounds::MatchSounds,
    /// The last layout and what it was made from, since finding one takes hundreds of trials.
    laid_out: Option<(Arrangement, Vec<Place>)>,
}

impl MatchView {
    /// For a position that is taken out of its match, whose time and figures would mean nothing.
    pub(crate) fn of_a_position() -> Self {
        Self {
            is_bare: true,
            ..Self::default()
        }
    }

    pub(crate) fn observe(&mut self, now: Duration, event: Event) {
        if self.recent.len() < MOST_EVENTS {
            self.recent.push((now, event));
            self.sounds.unheard.push(event);
        }
    }

    pub(crate) fn draw(&mut self, ui: &mut Ui, area: Rect, scene: &Scene<'_>) {
        // A player who has been out for a moment no longer needs the largest board.
        let long_out = |own: &SeatView<'_>| {
            own.seat.exit().is_some_and(|exit| {
                scene
                    .seats
                    .iter()
                    .any(|other| other.tick > exit.tick + 2 * TICKS_PER_SECOND)
            })
        };
        let featured = scene.own.filter(|&own| !long_out(&scene.seats[own]));
        let places = self.places((
            area,
            scene.seats.len(),
            featured,
            scene.setup.has_cards(),
            ui.canvas.pixels_per_unit(),
        ));
        let look = |seat| {
            let in_a_crowd = featured == Some(seat) && places.len() > 2;
            (color_of(scene.setup, scene.own, seat), in_a_crowd)
        };
        self.draw_at(ui, area, &places, scene, look);
        // On the player's board or, in a duel that is not one player's, on both.
        let first = scene.own.unwrap_or(0);
        let counting = if scene.own.is_none() && places.len() == 2 {
            &places
        } else {
            &places[first..=first]
        };
        self.countdown(&mut ui.canvas, counting, scene, ui.now);
    }

    /// `look` gives a seat's colour, and whether it is the player's own in a crowd.
    fn draw_at(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        places: &[Place],
        scene: &Scene<'_>,
        look: impl Fn(usize) -> (Color, bool),
    ) {
        let (canvas, now) = (&mut ui.canvas, ui.now);
        self.recent
            .retain(|&(at, _)| age(at, now) < effects::LONGEST);
        let travel = time_of(scene.setup.rules().garbage.travel_ticks).as_secs_f32();
        for &(at, event) in &self.recent {
            if let Event::Sent { from, to, lines } = event {
                effects::attack(
                    canvas,
                    (&places[from], &places[to]),
                    lines,
                    age(at, now),
                    travel,
                );
            }
        }
        for (seat, place) in places.iter().enumerate() {
            self.draw_seat(canvas, place, (scene, seat), look(seat), now);
        }
        let pan_of = |seat: usize| (places[seat].well().center().x - area.center().x) / area.w;
        self.sounds.hear(scene, pan_of, &mut ui.sounds);
    }

    fn places(&mut self, wanted @ (area, count, own, has_cards, scale): Arrangement) -> Vec<Place> {
        self.laid_out.take_if(|(made_from, _)| *made_from != wanted);
        self.laid_out
            .get_or_insert_with(|| (wanted, layout::arrange(area, count, own, has_cards, scale)))
            .1
            .clone()
    }

    fn draw_seat(
        &self,
        canvas: &mut Canvas,
        place: &Place,
        (scene, index): (&Scene<'_>, usize),
        (color, in_a_crowd): (Color, bool),
        now: Duration,
    ) {
        let shown = &scene.seats[index];
        let locks = self.recent.iter().filter_map(|(at, event)| match event {
            Event::Locked { seat, lock } if *seat == index => Some((lock, age(*at, now))),
            _ => None,
        });
        let mut well = *place;
        let scale = canvas.pixels_per_unit();
        if place.full && !canvas.look.reduced_motion {
            let cells: f32 = locks
                .clone()
                .map(|(lock, age)| effects::jolt(lock, age))
                .sum();
            well.origin.y += (cells.clamp(-0.4, 0.3) * place.cell * scale).round() / scale;
        }
        field::draw(
            canvas,
            &well,
            scene.setup.rules(),
            shown,
            color,
            (now.as_millis() % 900_000) as f32 / 1000.0,
        );
        if !self.is_bare {
            hud::name_plate(canvas, place, shown, color);
        }
        cards::hand(canvas, place, shown);
        locks
            .clone()
            .for_each(|(lock, age)| effects::lock(canvas, &well, lock, age));
        if place.full {
            hud::sides(canvas, &place.panels(), scene.setup.rules(), shown);
            if !self.is_bare {
                hud::figures(canvas, &place.panels(), scene.setup, shown);
            }
            cards::terms(
                canvas,
                &place.panels(),
                shown,
                if in_a_crowd { -1.3 } else { -0.15 },
            );
            // Words have one place each, so only the latest of a kind is shown.
            let latest = |wanted: fn(&Lock) -> bool| locks.clone().rfind(|(lock, _)| wanted(lock));
            if let Some((lock, age)) = latest(effects::has_name) {
                effects::clear_name(canvas, &place.panels(), lock, age);
            }
            if let Some((lock, age)) = latest(|lock| lock.cancelled > 0) {
                effects::offset(canvas, place, lock.cancelled, age);
            }
            if let Some((_, age)) = latest(|lock| lock.sent > 0) {
                let burst = locks.filter(|(_, older)| *older < age + effects::BURST);
                effects::spike(canvas, place, burst.map(|(lock, _)| lock.sent).sum(), age);
            }
        }
        if in_a_crowd {
            let standing = scene
                .seats
                .iter()
                .filter(|other| other.seat.exit().is_none())
                .count();
            hud::crowd(canvas, &place.panels(), shown.seat.aim(), standing);
        }
        for &(at, event) in &self.recent {
            if matches!(event, Event::Out { seat, exit } if seat == index && exit.cause != ExitCause::Finished)
            {
                effects::knock_out(canvas, place, age(at, now));
            }
        }
        verdict(canvas, place, scene, index);
    }

    fn countdown(
        &mut self,
        canvas: &mut Canvas,
        places: &[Place],
        scene: &Scene<'_>,
        now: Duration,
    ) {
        let (text, color, strength) = match (scene.countdown, self.counted_down_at) {
            (Some(left), _) => {
                self.counted_down_at = Some(now + left);
                let seconds = left.as_secs_f32();
                (
                    seconds.ceil().max(1.0).to_string(),
                    theme::TEXT,
                    (0.35 + seconds.fract()).min(1.0),
                )
            }
            (None, Some(at)) if at <= now => (
                tr("go").to_owned(),
                theme::accent(),
                1.0 - (now - at).as_secs_f32() * 2.5,
            ),
            _ => return,
        };
        for place in places.iter().filter(|_| strength > 0.0) {
            canvas.glow(
                place.rect(0.0, 4.0, 10.0, 10.0),
                theme::accent().with_alpha(0.22 * strength),
            );
            canvas.text(
                place.rect(0.0, 6.0, 10.0, 6.0),
                &text,
                Style::display(place.cell * 4.5)
                    .color(color.with_alpha(strength))
                    .centre(),
            );
        }
    }
}

fn age(since: Duration, now: Duration) -> f32 {
    now.saturating_sub(since).as_secs_f32()
}

/// A band across the board of a player who is out, or has won.
fn verdict(canvas: &mut Canvas, place: &Place, scene: &Scene<'_>, seat: usize) {
    let won = scene
        .outcome
        .is_some_and(|outcome| outcome.winners.contains(&seat));
    let (text, color) = match scene.seats[seat].seat.exit().map(|exit| exit.cause) {
        _ if won && scene.seats.len() > 1 => (tr("verdict_winner"), theme::accent()),
        // The winner's board in an imported duel can stop a moment before the other.
        Some(ExitCause::Finished) if scene.setup.import().is_some() && scene.seats.len() > 1 => {
            return;
        }
        Some(ExitCause::Finished) => (tr("verdict_finished"), theme::accent()),
        Some(ExitCause::Card) => (tr("verdict_card"), theme::RED),
        Some(ExitCause::Forfeit) => (tr("verdict_forfeit"), theme::muted()),
        Some(_) => (tr("verdict_out"), theme::RED),
        None => return,
    };
    let band = place.rect(0.0, 3.6, 10.0, 2.6);
    canvas.fill(band, theme::well().with_alpha(0.8));
    let top_out = scene.seats[seat]
        .seat
        .exit()
        .filter(|exit| exit.cause.is_a_top_out());
    if let Some(out) = top_out.and_then(|exit| Out::of(exit.cause)) {
        let line = place.rect(0.0, 2.0, 10.0, 1.6);
        let style = Style::display(place.cell);
        canvas.fill(line, theme::well().with_alpha(0.8));
        canvas.text(line, &commentary::out(out).to_uppercase(), style.centre());
    }
    canvas.text(
        band.inset(place.cell * 0.3, 0.0),
        text,
        Style::display(place.cell * 1.6).color(color).centre(),
    );
    if let Some(exit) = scene.seats[seat]
        .seat
        .exit()
        .filter(|_| scene.seats.len() > 2 && scene.seats[seat].player.team.is_none())
    {
        let outlasted = |other: &&SeatView<'_>| {
            other
                .seat
                .exit()
                .is_none_or(|theirs| theirs.tick > exit.tick)
        };
        let rank = tr_with(
            "verdict_place",
            &[("place", &(1 + scene.seats.iter().filter(outlasted).count()))],
        );
        canvas.fill(
            place.rect(0.0, 6.2, 10.0, 2.0),
            theme::well().with_alpha(0.8),
        );
        canvas.text(
            place.rect(0.0, 6.0, 10.0, 1.8),
            &rank,
            Style::display(place.cell * 1.4).centre(),
        );
    }
}

/// One seat's board by itself, as large as fits.
pub(crate) fn draw_board(
    canvas: &mut Canvas,
    area: Rect,
    game: &Match,
    own: Option<usize>,
    seat: usize,
) {
    let scene = Scene::of(game, own);
    let place = layout::alone(area, canvas.pixels_per_unit());
    field::draw(
        canvas,
        &place,
        game.setup().rules(),
        &scene.seats[seat],
        color_of(game.setup(), own, seat),
        0.0,
    );
}
