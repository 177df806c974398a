//! What a match sounds like from one seat.

use std::time::Duration;

use counterstack_shared::Tick;
use counterstack_shared::rules::{Spin, Streak};
use counterstack_shared::sim::{Event, ExitCause, Lock, Seat};

use super::effects::callouts::{SPIKE, SPIKE_GAP};
use super::{Scene, field};
use crate::sound::music::Layer;
use crate::sound::{Cue, Mood, SoundRequest};
use crate::ui::Ui;

/// A combo or a chain climbs the pentatonic scale, whose notes belong to the key of every piece of music.
const SCALE: [i8; 13] = [0, 2, 4, 7, 9, 12, 14, 16, 19, 21, 24, 26, 28];
/// A match whose ticks have stopped for this long is paused.
const STILL_AFTER: Duration = Duration::from_millis(400);
/// The height, with what waits, at which the music starts to press. The warning comes later.
const UNEASY_HEIGHT: u64 = 12;

#[derive(Default)]
pub(super) struct MatchSounds {
    pub(super) unheard: Vec<Event>,
    seats: Vec<Heard>,
    count: Option<u64>,
    tick: Option<Tick>,
    moved_at: Option<Duration>,
}

/// A seat when it was last heard.
#[derive(Clone, Copy, Default)]
struct Heard {
    waiting: u64,
    is_in_danger: bool,
    card_fired_at: Option<Tick>,
    streak: Streak,
    /// The lines of its latest run of attacks, and when the last of them was.
    spike: (u32, Duration),
}

fn climbing(cue: Cue, steps: u32) -> SoundRequest {
    SoundRequest {
        semitones: SCALE[(steps as usize).min(SCALE.len() - 1)],
        ..cue.into()
    }
}

/// Lower and louder as `amount` nears `most`.
fn weighted(cue: Cue, amount: u32, most: u32) -> SoundRequest {
    let weight = amount.min(most) as f32 / most as f32;
    SoundRequest {
        semitones: (3.0 - 5.0 * weight).round() as i8,
        force: 0.6 + 0.4 * weight,
        ..cue.into()
    }
}

fn clear_of(lines: u32, spin: Spin) -> Option<Cue> {
    Some(match (lines, spin) {
        (0, _) => return None,
        (4.., _) => Cue::Quad,
        (1, Spin::None) => Cue::Single,
        (2, Spin::None) => Cue::Double,
        (3, Spin::None) => Cue::Triple,
        (1, Spin::Mini) => Cue::Mini,
        (1, Spin::Full) => Cue::SpinSingle,
        (2, _) => Cue::SpinDouble,
        (3, _) => Cue::SpinTriple,
    })
}

/// By all that waits, which is what the player has to answer.
fn warning_of(waiting: u64) -> Cue {
    match waiting {
        ..4 => Cue::Incoming,
        4..8 => Cue::IncomingMore,
        8.. => Cue::IncomingFlood,
    }
}

fn layers_of(seat: &Seat) -> u8 {
    let Streak {
        combo,
        back_to_back,
    } = seat.streak();
    let is_in = u8::from(seat.exit().is_none());
    let layer = |layer: Layer, applies| layer.bit() * u8::from(applies) * is_in;
    layer(Layer::Streak, combo >= 3 || back_to_back >= 2)
        | layer(Layer::Blaze, combo >= 6 || back_to_back >= 5)
        | layer(Layer::Danger, seat.load() >= UNEASY_HEIGHT)
        | layer(Layer::Peril, field::is_in_danger(seat))
}

impl Heard {
    fn lock(&mut self, lock: &Lock, now: Duration) -> impl Iterator<Item = SoundRequest> + use<> {
        let streak = lock.attack.streak;
        let before = std::mem::replace(&mut self.streak, streak);
        let lines = lock.sent + lock.cancelled;
        let earlier = if now <= self.spike.1 + Duration::from_secs_f32(SPIKE_GAP) {
            self.spike.0
        } else {
            0
        };
        if lines > 0 {
            self.spike = (earlier + lines, now);
        }
        let clear = clear_of(lock.clear.lines, lock.clear.spin);
        let cues = [
            (
                clear.is_some() && streak.combo >= 2,
                climbing(Cue::Combo, streak.combo.saturating_sub(2)),
            ),
            (before.combo >= 4 && streak.combo == 0, Cue::ComboEnd.into()),
            (
                lock.attack.back_to_back,
                climbing(Cue::BackToBack, streak.back_to_back.clamp(2, 7) - 2),
            ),
            (
                before.back_to_back >= 2 && streak.back_to_back == 0,
                Cue::ChainEnd.into(),
            ),
            (lock.clear.all_clear, Cue::AllClear.into()),
            (lock.cancelled > 0, Cue::Offset.into()),
            (lock.sent > 0, weighted(Cue::Attack, lock.sent, 8)),
            (
                (earlier + lines) / SPIKE > earlier / SPIKE,
                Cue::Spike.into(),
            ),
            (lock.risen > 0, weighted(Cue::Rise, lock.risen, 8)),
        ];
        let rest = cues
            .into_iter()
            .filter_map(|(applies, it)| applies.then_some(it));
        clear.map(SoundRequest::from).into_iter().chain(rest)
    }

    /// What has changed that no event tells of.
    fn changes(&mut self, seat: &Seat) -> [Option<Cue>; 3] {
        let before = *self;
        self.waiting = seat.ledger().waiting();
        self.is_in_danger = field::is_in_danger(seat);
        self.card_fired_at = seat.cards().iter().filter_map(|it| it.fired_at).max();
        self.streak = seat.streak();
        [
            (self.waiting > before.waiting).then(|| warning_of(self.waiting)),
            (self.is_in_danger && !before.is_in_danger).then_some(Cue::Danger),
            (self.card_fired_at > before.card_fired_at).then_some(Cue::Card),
        ]
    }
}

impl MatchSounds {
    /// Of a crowd, only the knock-outs are heard. `pan_of` tells where a seat is.
    pub(super) fn hear(&mut self, scene: &Scene<'_>, pan_of: impl Fn(usize) -> f32, ui: &mut Ui) {
        let (out, now) = (&mut ui.sounds, ui.now);
        let is_a_crowd = scene.seats.len() > 2;
        let is_near = |seat| scene.own.map_or(!is_a_crowd, |own| own == seat);
        let from = |seat, request| SoundRequest {
            is_an_opponents: !is_near(seat),
            pan: pan_of(seat),
            ..request
        };
        // How a match stands when it is first seen is no news.
        let known = self.seats.len();
        self.seats.resize(scene.seats.len(), Heard::default());
        for event in self.unheard.drain(..) {
            match event {
                Event::Locked { seat, lock } if is_near(seat) || !is_a_crowd => {
                    let cues = self.seats.get_mut(seat).map(|it| it.lock(&lock, now));
                    out.extend(cues.into_iter().flatten().map(|it| from(seat, it)));
                    let landing = match lock.dropped_rows {
                        0 => Cue::Settle.into(),
                        rows => weighted(Cue::Drop, rows, 18),
                    };
                    out.extend(is_near(seat).then(|| from(seat, landing)));
                }
                Event::Out { seat, exit } => {
                    let is_knocked_out = exit.cause != ExitCause::Finished;
                    out.extend(is_knocked_out.then(|| SoundRequest {
                        // The blow that wins a duel is the player's own.
                        is_an_opponents: is_a_crowd && !is_near(seat),
                        ..from(seat, Cue::KnockOut.into())
                    }));
                    let end = scene.outcome.map(|it| match scene.own {
                        Some(own) if !it.winners.contains(&own) => Cue::Defeat,
                        _ => Cue::Victory,
                    });
                    out.extend(end.map(SoundRequest::from));
                }
                _ => {}
            }
        }
        let mut layers = 0;
        for (seat, (heard, shown)) in self.seats.iter_mut().zip(&scene.seats).enumerate() {
            let is_heard =
                |&cue: &Cue| seat < known && (is_near(seat) || (cue == Cue::Card && !is_a_crowd));
            let changes = heard
                .changes(shown.seat)
                .into_iter()
                .flatten()
                .filter(is_heard);
            out.extend(changes.map(|cue| from(seat, cue.into())));
            layers |= if is_near(seat) {
                layers_of(shown.seat)
            } else {
                0
            };
        }
        let count = scene.countdown.map(|left| left.as_secs().min(2));
        if std::mem::replace(&mut self.count, count) != count {
            out.push(if count.is_some() { Cue::Count } else { Cue::Go }.into());
        }
        let tick = scene.seats.iter().map(|it| it.tick).max();
        if std::mem::replace(&mut self.tick, tick).is_some_and(|before| Some(before) != tick) {
            self.moved_at = Some(now);
        }
        let is_moving = self.moved_at.is_some_and(|at| now < at + STILL_AFTER);
        ui.mood = Some(match count {
            Some(_) => Mood::Starting,
            None if is_moving && scene.outcome.is_none() => Mood::Live(layers),
            None => Mood::Still,
        });
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::rules::Preset;
    use counterstack_shared::sim::{Action, Match, Setup};

    use super::*;
    use crate::paint::Canvas;

    fn duel() -> Match {
        let names = ["a", "b"].map(Name::new);
        Match::new(Setup::free_for_all(Preset::Standard.rules(), 1, names).unwrap())
    }

    #[test]
    fn a_run_of_clears_tells_what_each_was_how_long_the_streaks_are_and_when_they_end() {
        let (mut game, mut events) = (duel(), Vec::new());
        game.act(0, Action::HardDrop, &mut |it| events.push(it));
        let Some(&Event::Locked { mut lock, .. }) = events.first() else {
            panic!("a hard drop locks");
        };
        let (mut heard, mut now) = (Heard::default(), Duration::ZERO);
        for (lines, spin, combo, back_to_back, sent, wanted) in [
            (4, Spin::None, 1, 1, 4, "Quad0 Attack1"),
            (
                2,
                Spin::Full,
                2,
                2,
                6,
                "SpinDouble0 Combo0 BackToBack0 Attack-1 Spike0",
            ),
            (1, Spin::Mini, 3, 3, 0, "Mini0 Combo2 BackToBack2"),
            (3, Spin::None, 4, 0, 0, "Triple0 Combo4 ChainEnd0"),
            (0, Spin::None, 0, 0, 0, "ComboEnd0"),
            (1, Spin::None, 1, 0, 9, "Single0 Attack-2"),
        ] {
            now += Duration::from_millis(500);
            (lock.clear.lines, lock.clear.spin, lock.sent) = (lines, spin, sent);
            lock.attack.streak = Streak {
                combo,
                back_to_back,
            };
            lock.attack.back_to_back = back_to_back > 1;
            let cues = heard
                .lock(&lock, now)
                .map(|it| format!("{:?}{}", it.cue, it.semitones));
            assert_eq!(Vec::from_iter(cues).join(" "), wanted);
        }
    }

    #[test]
    fn the_music_presses_as_the_stack_rises_and_rests_in_a_pause_and_at_the_end() {
        let (mut game, mut sounds) = (duel(), MatchSounds::default());
        let (mut ui, mut moods) = (Ui::on(Canvas::in_memory(64, 64)), Vec::new());
        for frame in 0..60 {
            if !(3..9).contains(&frame) {
                game.act(0, Action::HardDrop, &mut drop);
                game.end_tick(&mut drop);
            }
            ui.now += Duration::from_millis(100);
            sounds.hear(&Scene::of(&game, Some(0)), |_| 0.0, &mut ui);
            moods.extend(ui.mood);
        }
        moods.dedup();
        let (danger, peril) = (Layer::Danger.bit(), Layer::Peril.bit());
        let (still, live) = (Mood::Still, Mood::Live);
        assert_eq!(
            moods,
            [
                still,
                live(0),
                still,
                live(0),
                live(danger),
                live(danger | peril),
                still
            ]
        );
    }
}
