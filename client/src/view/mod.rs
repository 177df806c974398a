//! Drawing and sounding a match. It reads state and events and decides nothing, so live play, spectating and
//! replays all look the same.

mod board;
pub(crate) mod card_art;
mod cards;
mod chart;
pub(crate) mod commentary;
mod effects;
pub(crate) mod event;
pub(crate) mod faces;
mod field;
pub(crate) mod findings;
mod gauges;
pub(crate) mod graphs;
pub(crate) mod habits;
mod hud;
pub(crate) mod journey;
mod layout;
pub(crate) mod puzzles;
mod sounds;
#[cfg(test)]
mod tests;
pub(crate) mod versus;
pub(crate) mod wall;

use std::time::Duration;

use counterstack_bot::Ghost;
use counterstack_shared::rules::Placement;
use counterstack_shared::sim::{Event, Match, Outcome, Player, Seat, Setup};
use counterstack_shared::{TICKS_PER_SECOND, Tick, time_of};
use macroquad::color::Color;
use macroquad::math::Rect;

use crate::messages::tr;
use crate::paint::{Canvas, Cut, theme};
use crate::ui::Ui;
use board::Board;
pub(crate) use chart::{Chart, sign, symbol};
use effects::{attacks, callouts, ending, weather};
pub(crate) use gauges::name as gauge_name;
use layout::Place;

/// More than a busy room produces while its effects last.
const MOST_EVENTS: usize = 256;
/// The seconds for which the word that starts play fades.
const GO: f32 = 0.4;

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
    /// If a CPU is known to sit here.
    pub(crate) face: Option<faces::Face>,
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
        let shown = |(index, (player, seat))| SeatView {
            player,
            seat,
            tick: game.tick(),
            note: String::new(),
            plan: &[],
            shape: (&[], 0.0),
            fate: None,
            face: faces::Face::in_record(game.setup(), index, own),
        };
        let seats = game
            .setup()
            .players()
            .iter()
            .zip(game.seats())
            .enumerate()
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
    /// By seat: when it last attacked, and the lines of the run of attacks that this was part of.
    spikes: Vec<(Duration, u32)>,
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
        if let Event::Locked { seat, lock } = event
            && lock.sent + lock.cancelled > 0
        {
            self.spikes
                .resize(self.spikes.len().max(seat + 1), (now, 0));
            let (at, lines) = self.spikes[seat];
            let before = if age(at, now) <= callouts::SPIKE_GAP {
                lines
            } else {
                0
            };
            self.spikes[seat] = (now, before.saturating_add(lock.sent + lock.cancelled));
        }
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
            sized(&ui.canvas, area),
            scene.seats.len(),
            featured,
            scene.setup.has_cards(),
            ui.canvas.pixels_per_unit(),
        ));
        let look = |seat| {
            let in_a_crowd = featured == Some(seat) && places.len() > 2;
            (color_of(scene.setup, scene.own, seat), in_a_crowd)
        };
        if scene.countdown.is_some() && self.counted_down_at.is_none() {
            ui.canvas
                .prepare_blocks(places[scene.own.unwrap_or(0)].cell);
            faces::prepare(&mut ui.canvas, &places, scene);
        }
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
        let now = ui.now;
        self.recent
            .retain(|&(at, _)| age(at, now) < effects::LONGEST);
        let recent = Vec::from_iter(self.recent.iter().map(|&(at, event)| (age(at, now), event)));
        let seconds = (now.as_millis() % 900_000) as f32 / 1000.0;
        if !self.is_bare {
            ui.weather = weather::of(&ui.canvas, scene, places, &recent);
            let danger = ui.danger();
            weather::vignette(&mut ui.canvas, danger, seconds);
        }
        let canvas = &mut ui.canvas;
        let boards = Vec::from_iter(places.iter().enumerate().map(|(index, place)| {
            let (color, in_a_crowd) = look(index);
            let spike = self
                .spikes
                .get(index)
                .map(|&(at, lines)| (age(at, now), lines));
            Board {
                scene,
                index,
                place,
                color,
                in_a_crowd,
                recent: &recent,
                spike,
                is_bare: self.is_bare,
                has_a_face: (0..places.len())
                    .any(|seat| faces::host(scene, places, seat) == Some(index)),
            }
        }));
        // Everything that flies goes between the wells and the blocks, so it is seen and hides nothing.
        boards
            .iter()
            .for_each(|board| board.ground(canvas, seconds));
        if !self.is_bare {
            self.faces(canvas, places, scene, now);
        }
        boards.iter().for_each(|board| board.flourishes(canvas));
        let travel = time_of(scene.setup.rules().garbage.travel_ticks).as_secs_f32();
        attacks::draw(canvas, places, &recent, travel, |seat| look(seat).0);
        // The burst of one who is out passes behind the blocks of those who play on.
        for is_out in [true, false] {
            let is_due =
                |board: &&Board<'_>| scene.seats[board.index].seat.exit().is_some() == is_out;
            boards
                .iter()
                .filter(is_due)
                .for_each(|board| board.contents(canvas));
        }
        let pan_of = |seat: usize| (places[seat].well().center().x - area.center().x) / area.w;
        self.sounds.hear(scene, pan_of, ui);
        ui.mood.take_if(|_| self.is_bare);
    }

    fn places(&mut self, wanted @ (area, count, own, has_cards, scale): Arrangement) -> Vec<Place> {
        self.laid_out.take_if(|(made_from, _)| *made_from != wanted);
        self.laid_out
            .get_or_insert_with(|| (wanted, layout::arrange(area, count, own, has_cards, scale)))
            .1
            .clone()
    }

    fn countdown(
        &mut self,
        canvas: &mut Canvas,
        places: &[Place],
        scene: &Scene<'_>,
        now: Duration,
    ) {
        let (text, color, age) = match (scene.countdown, self.counted_down_at) {
            (Some(left), _) => {
                self.counted_down_at = Some(now + left);
                let seconds = left.as_secs_f32();
                let whole = seconds.ceil().max(1.0);
                (whole.to_string(), theme::TEXT, whole - seconds)
            }
            (None, Some(at)) if at <= now && age(at, now) < GO => {
                let color = theme::accent().with_alpha(1.0 - age(at, now) / GO);
                (tr("go").to_owned(), color, age(at, now))
            }
            _ => return,
        };
        for place in places {
            ending::count(canvas, place, &text, color, age);
        }
    }
}

fn age(since: Duration, now: Duration) -> f32 {
    now.saturating_sub(since).as_secs_f32()
}

/// `area` at the size that the player wants their boards.
fn sized(canvas: &Canvas, area: Rect) -> Rect {
    let share = f32::from(canvas.look.board_size) / 100.0;
    area.centred(area.w * share, area.h * share)
}

/// A board with all that stands round it, for choosing how that looks.
pub(crate) fn draw_sample(canvas: &mut Canvas, area: Rect, game: &Match, is_solo: bool) {
    let (scene, rules) = (Scene::of(game, None), game.setup().rules());
    let place = layout::arrange(
        sized(canvas, area),
        1,
        None,
        false,
        canvas.pixels_per_unit(),
    )[0];
    let shown = &scene.seats[0];
    field::ground(canvas, &place, shown.seat, theme::accent(), 0.0);
    field::contents(canvas, &place, rules, shown);
    hud::trays(canvas, &place.panels(), rules, shown);
    hud::queues(canvas, &place.panels(), rules, shown);
    gauges::draw(
        canvas,
        &place.panels(),
        game.setup(),
        shown,
        is_solo,
        4,
        true,
    );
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
    let (shown, color) = (&scene.seats[seat], color_of(game.setup(), own, seat));
    field::ground(canvas, &place, shown.seat, color, 0.0);
    field::contents(canvas, &place, game.setup().rules(), shown);
}
