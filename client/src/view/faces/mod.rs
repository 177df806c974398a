//! The opponents' faces: whose a seat has, what mood it is in, and where it goes.

mod art;
mod lines;

use std::rc::Rc;
use std::time::Duration;

use counterstack_bot::Opponent;
use counterstack_shared::sim::{Event, Setup};
use macroquad::math::{Rect, Vec2, vec2};

use super::layout::Place;
use super::{MatchView, Scene, age, field};
use crate::paint::{Canvas, Cut};
pub(crate) use art::{Mood, prop};
pub(crate) use lines::Speech;

/// The ladder's twelve, and then the stand-ins. Each has a picture of this name.
const CAST: [&str; 14] = [
    "Sprout",
    "Snail",
    "Crab",
    "Mole",
    "Beaver",
    "Urchin",
    "Spider",
    "Woodpecker",
    "Wolf",
    "Owl",
    "Kraken",
    "Monolith",
    "Sparring partner",
    "Level",
];
/// Seconds for which an attack shows on the faces at its two ends.
const REACTION: f32 = 0.8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Face {
    /// A place in [`CAST`].
    Drawn(usize),
    /// The blocks in a player's own file, which are shown on a screen.
    Blocks(Rc<[String]>),
}

impl Face {
    /// For any program of which nothing more is known.
    pub(crate) const ROBOT: Self = Self::Drawn(CAST.len() - 1);

    pub(crate) fn of_the_ladder() -> impl Iterator<Item = Self> {
        (0..CAST.len() - 2).map(Self::Drawn)
    }

    pub(crate) fn of(opponent: &Opponent) -> Self {
        Self::called(opponent.name()).unwrap_or_else(|| match opponent.face() {
            [] => Self::ROBOT,
            blocks => Self::Blocks(blocks.into()),
        })
    }

    /// That of one of the game's own opponents. A number may follow its name.
    pub(crate) fn called(name: &str) -> Option<Self> {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        CAST.iter().position(|&it| it == name).map(Self::Drawn)
    }

    /// For a member of a room who has said that they are a program.
    pub(crate) fn of_program(name: &str) -> Self {
        // The bot command puts that before an opponent's name.
        Self::called(name.trim_start_matches("CPU ")).unwrap_or(Self::ROBOT)
    }

    /// A replay does not say who is a program, and online anyone may call themselves Wolf. So only
    /// a match that was set up on one machine, whose keys count from 0, is taken at its word.
    pub(super) fn in_record(setup: &Setup, seat: usize, own: Option<usize>) -> Option<Self> {
        let players = setup.players();
        let is_local = setup.import().is_none() && players[0].key == 0;
        Self::called(players[seat].name.as_str()).filter(|_| is_local && own != Some(seat))
    }

    /// Still, and as large as fits.
    pub(crate) fn draw(&self, canvas: &mut Canvas, rect: Rect, mood: Mood) {
        self.draw_stretched(canvas, rect, mood, Vec2::ONE);
    }

    /// It breathes, and blinks if it is calm. Each has a rhythm of its own.
    pub(crate) fn live(&self, canvas: &mut Canvas, rect: Rect, mood: Mood, now: Duration) {
        if canvas.look.reduced_motion || mood == Mood::Out {
            return self.draw(canvas, rect, mood);
        }
        let own = if let Self::Drawn(at) = self { *at } else { 0 };
        let seconds = (now.as_millis() % 900_000) as f32 / 1000.0 + own as f32 * 0.7;
        let (rate, depth) = match mood {
            Mood::Worried => (30.0, 0.008),
            Mood::Won => (9.0, 0.035),
            _ => (2.4, 0.012),
        };
        let swell = (seconds * rate).sin() * depth;
        let blinks = mood == Mood::Calm && seconds % 3.6 < 0.14;
        let mood = if blinks { Mood::Blink } else { mood };
        self.draw_stretched(canvas, rect, mood, vec2(1.0 - swell, 1.0 + swell));
    }

    fn draw_stretched(&self, canvas: &mut Canvas, rect: Rect, mood: Mood, stretch: Vec2) {
        match self {
            Self::Drawn(at) => art::draw(canvas, rect, CAST[*at], mood, stretch),
            Self::Blocks(rows) => {
                art::draw(canvas, rect, "Screen", mood, Vec2::ONE);
                let side = rect.size().min_element() * 0.54;
                canvas.mosaic(rect.centred(side, side), rows);
            }
        }
    }
}

/// With the seconds since whatever caused it, if that was an attack.
fn mood(
    scene: &Scene<'_>,
    seat: usize,
    recent: &[(Duration, Event)],
    now: Duration,
) -> (Mood, f32) {
    let state = scene.seats[seat].seat;
    if scene.outcome.is_some_and(|it| it.winners.contains(&seat)) {
        return (Mood::Won, REACTION);
    }
    if state.exit().is_some() {
        return (Mood::Out, REACTION);
    }
    let reaction = |&(at, event): &(Duration, Event)| match event {
        Event::Sent { from, .. } if from == seat => Some((Mood::Pleased, age(at, now))),
        Event::Sent { to, lines: 3.., .. } if to == seat => Some((Mood::Hit, age(at, now))),
        Event::Locked { seat: own, lock } if own == seat && lock.risen > 0 => {
            Some((Mood::Hit, age(at, now)))
        }
        _ => None,
    };
    match recent.iter().rev().find_map(reaction) {
        Some((mood, age)) if age < REACTION => (mood, age),
        _ if field::is_in_danger(state) => (Mood::Worried, REACTION),
        _ => (Mood::Calm, REACTION),
    }
}

/// The seat under whose next queue this one's face stands. A lone opponent on a small board
/// borrows the player's place, which is beside it.
pub(super) fn host(scene: &Scene<'_>, places: &[Place], seat: usize) -> Option<usize> {
    scene.seats[seat].face.as_ref()?;
    let lender = scene.own.filter(|_| places.len() == 2);
    [Some(seat), lender]
        .into_iter()
        .flatten()
        .find(|&host| places[host].full)
}

fn square(host: &Place) -> Rect {
    host.panels().right(15.4, 4.4)
}

/// Draws each large face in every mood and at no size, so that no frame of play has to rasterise one.
pub(super) fn prepare(canvas: &mut Canvas, places: &[Place], scene: &Scene<'_>) {
    for (seat, shown) in scene.seats.iter().enumerate() {
        if let Some((Face::Drawn(at), host)) = shown.face.clone().zip(host(scene, places, seat)) {
            for mood in [
                Mood::Blink,
                Mood::Pleased,
                Mood::Hit,
                Mood::Worried,
                Mood::Out,
                Mood::Won,
            ] {
                art::draw(canvas, square(&places[host]), CAST[at], mood, Vec2::ZERO);
            }
        }
    }
}

impl MatchView {
    /// Call it before the blocks are drawn, so that no face can hide a cell.
    pub(super) fn faces(
        &self,
        canvas: &mut Canvas,
        places: &[Place],
        scene: &Scene,
        now: Duration,
    ) {
        for (seat, (place, shown)) in places.iter().zip(&scene.seats).enumerate() {
            let Some(face) = &shown.face else { continue };
            let rect = match host(scene, places, seat) {
                Some(host) => square(&places[host]),
                None => place.rect(7.0, -3.0, 3.0, 3.0),
            };
            let (mood, age) = mood(scene, seat, &self.recent, now);
            if age >= REACTION || canvas.look.reduced_motion {
                face.live(canvas, rect, mood, now);
                continue;
            }
            // A blow flattens it and an attack draws it up, and either way it springs back.
            let spring = (age * 22.0).cos() * (-age * 7.0).exp() * 0.14;
            let spring = if mood == Mood::Hit { -spring } else { spring };
            face.draw_stretched(canvas, rect, mood, vec2(1.0 - spring, 1.0 + spring));
        }
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::rules::Preset;
    use counterstack_shared::sim::{Action, Match, Player};

    use super::*;

    fn setup(players: [(&str, u64); 2]) -> Setup {
        let players = players.map(|(name, key)| Player::new(Name::new(name), key));
        Setup::new(Preset::Standard.rules(), 1, players.into()).unwrap()
    }

    #[test]
    fn each_opponent_has_its_own_face_and_a_namesake_online_has_none() {
        let dial = [Opponent::sparring_partner(900), Opponent::at_level(1250)];
        for (at, opponent) in Opponent::all().iter().chain(&dial).enumerate() {
            assert_eq!(Face::of(opponent), Face::Drawn(at), "{}", opponent.name());
        }
        assert_eq!(Face::of_program("CPU Sprout"), Face::Drawn(0));
        let local = setup([("Owl", 0), ("Wolf 2", 1)]);
        let faces = [0, 1].map(|seat| Face::in_record(&local, seat, Some(0)));
        assert_eq!(faces, [None, Face::called("Wolf")]);
        let online = setup([("Ann", 1), ("Wolf", 2)]);
        assert_eq!(Face::in_record(&online, 1, Some(0)), None);
    }

    #[test]
    fn a_mood_follows_the_latest_attack_and_then_the_board() {
        let mut game = Match::new(setup([("Ann", 0), ("Crab", 1)]));
        let moods = |game: &Match, recent: &[_], millis| {
            let now = Duration::from_millis(millis);
            [0, 1].map(|seat| mood(&Scene::of(game, None), seat, recent, now).0)
        };
        let quad = Event::Sent {
            from: 0,
            to: 1,
            lines: 4,
        };
        let recent = [(Duration::ZERO, quad)];
        assert_eq!(moods(&game, &recent, 100), [Mood::Pleased, Mood::Hit]);
        assert_eq!(moods(&game, &recent, 2000), [Mood::Calm; 2]);
        let mut seen = Vec::new();
        while game.outcome().is_none() {
            game.act(1, Action::HardDrop, &mut drop);
            game.end_tick(&mut drop);
            seen.push(moods(&game, &[], 0));
        }
        seen.dedup();
        let end = [[Mood::Calm, Mood::Worried], [Mood::Won, Mood::Out]];
        assert_eq!(seen[1..], end);
    }
}
