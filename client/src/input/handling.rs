//! DAS, ARR and soft drop: held keys become actions here, in real time, outside the simulation.

use std::time::Duration;

use counterstack_shared::rules::{HEIGHT, Turn};
use counterstack_shared::sim::{Action, Aim, Side, Stroke};
use serde::Deserialize;

use super::{Bindings, Control, Input, Source};

/// The `[handling]` table of the settings file, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Handling {
    /// How long a direction is held before it repeats.
    pub(crate) das_ms: f64,
    /// The time between repeats; 0 goes straight to the wall.
    pub(crate) arr_ms: f64,
    /// The time a row while soft-dropping; 0 goes straight to the floor.
    pub(crate) soft_drop_ms: f64,
}

impl Default for Handling {
    fn default() -> Self {
        Self { das_ms: 150.0, arr_ms: 30.0, soft_drop_ms: 25.0 }
    }
}

impl Handling {
    pub(crate) const MOST_MS: f64 = 1000.0;

    pub(crate) fn check(&self) -> Result<(), String> {
        [("das_ms", self.das_ms), ("arr_ms", self.arr_ms), ("soft_drop_ms", self.soft_drop_ms)]
            .into_iter()
            .try_for_each(|(key, ms)| {
                counterstack_shared::text::within(
                    &format!("handling.{key}"),
                    ms,
                    0.0..=Self::MOST_MS,
                )
            })
    }
}

fn millis(ms: f64) -> Duration {
    Duration::from_micros((ms * 1000.0).round() as u64)
}

/// A held key that repeats.
#[derive(Clone, Copy, Debug)]
struct Held {
    source: Source,
    control: Control,
    /// How long it has counted.
    charge: Duration,
    /// The repeats that this has been good for so far.
    repeats: u128,
}

impl Held {
    /// The repeats that have come due since the last call. One that is blocked is not saved up.
    fn repeats_due(&mut self, delay: Duration, interval: Duration) -> u32 {
        const ENOUGH: u32 = HEIGHT as u32;
        let Some(over) = self.charge.checked_sub(delay) else { return 0 };
        let Some(further) = over.as_nanos().checked_div(interval.as_nanos()) else { return ENOUGH };
        let before = std::mem::replace(&mut self.repeats, further + 1);
        self.repeats.saturating_sub(before).min(ENOUGH.into()) as u32
    }
}

/// Turns key events into actions. `act` applies one and says whether it had any effect.
#[derive(Debug, Default)]
pub(crate) struct Controls {
    /// Oldest first. Of several directions, only the newest counts.
    held: Vec<Held>,
    now: Duration,
}

impl Controls {
    /// Handles one frame's events, in order. `aim` is the player's current choice of target.
    pub(crate) fn update(
        &mut self,
        now: Duration,
        events: &[Input],
        (handling, bindings): (&Handling, &Bindings),
        aim: Aim,
        mut act: impl FnMut(Action) -> bool,
    ) {
        let meaning = |&event: &Input| match event {
            Input::KeyDown { key, repeat: false, .. } => {
                Some(Input::Press(Source::Key(key), bindings.control(key)?))
            }
            Input::KeyUp(key) => Some(Input::Release(Source::Key(key))),
            other => Some(other),
        };
        let events = || events.iter().filter_map(meaning);
        // Events carry no time. A key that is released in this frame gets no credit for it, so that
        // a slow frame cannot turn a tap into a slide.
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        for index in self.active().into_iter().flatten() {
            let held = &mut self.held[index];
            if !events()
                .any(|event| event == Input::Release(held.source) || event == Input::FocusLost)
            {
                held.charge += elapsed;
            }
        }
        self.repeat(handling, &mut act);
        for event in events() {
            match event {
                Input::Press(source, control) => {
                    press(control, handling, aim).map(&mut act);
                    if matches!(control, Control::Left | Control::Right | Control::SoftDrop) {
                        self.held.push(Held {
                            source,
                            control,
                            charge: Duration::ZERO,
                            repeats: 0,
                        });
                    }
                }
                Input::Release(source) => self.held.retain(|held| held.source != source),
                Input::FocusLost => self.held.clear(),
                _ => continue,
            }
            self.repeat(handling, &mut act);
        }
    }

    /// The direction and the soft-drop key that count.
    fn active(&self) -> [Option<usize>; 2] {
        [false, true].map(|dropping| {
            self.held.iter().rposition(|held| (held.control == Control::SoftDrop) == dropping)
        })
    }

    fn repeat(&mut self, handling: &Handling, act: &mut impl FnMut(Action) -> bool) {
        let [direction, drop] = self.active();
        let (das, arr, per_row) =
            (millis(handling.das_ms), millis(handling.arr_ms), millis(handling.soft_drop_ms));
        let mut shifts = direction.map_or(0, |index| self.held[index].repeats_due(das, arr));
        let mut drops = drop.map_or(0, |index| self.held[index].repeats_due(per_row, per_row));
        let side = if direction.is_some_and(|index| self.held[index].control == Control::Left) {
            Side::Left
        } else {
            Side::Right
        };
        let fall = if per_row.is_zero() {
            Action::SonicDrop(Stroke::Repeat)
        } else {
            Action::SoftDrop(Stroke::Repeat)
        };
        // They take turns, because a fall can open the way to the side and the reverse.
        loop {
            let fell = drops > 0 && act(fall);
            let shifted = shifts > 0 && act(Action::Shift(side, Stroke::Repeat));
            drops -= u32::from(fell);
            shifts -= u32::from(shifted);
            if !(fell || shifted) {
                break;
            }
        }
    }
}

/// There is no action for a control that is about the game rather than in it.
fn press(control: Control, handling: &Handling, aim: Aim) -> Option<Action> {
    Some(match control {
        Control::Left => Action::Shift(Side::Left, Stroke::Press),
        Control::Right => Action::Shift(Side::Right, Stroke::Press),
        Control::SoftDrop if millis(handling.soft_drop_ms).is_zero() => {
            Action::SonicDrop(Stroke::Press)
        }
        Control::SoftDrop => Action::SoftDrop(Stroke::Press),
        Control::HardDrop => Action::HardDrop,
        Control::TurnClockwise => Action::Turn(Turn::Clockwise),
        Control::TurnAnticlockwise => Action::Turn(Turn::Anticlockwise),
        Control::TurnHalf => Action::Turn(Turn::Half),
        Control::Hold => Action::Hold,
        Control::Aim => Action::Aim(Aim::ALL[(aim as usize + 1) % Aim::ALL.len()]),
        Control::Hint | Control::Undo | Control::Redo | Control::Restart => return None,
    })
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::rules::{Facing, Placement, Preset};
    use counterstack_shared::sim::{Event, Match, Setup};
    use macroquad::input::KeyCode::{self, Down, Left, Right, Space, X};

    use super::*;

    fn down(key: KeyCode) -> Input {
        Input::KeyDown { key, repeat: false, shift: false, command: false }
    }

    struct Player {
        controls: Controls,
        handling: Handling,
        game: Match,
        /// False during a countdown.
        running: bool,
        locked: Vec<Placement>,
    }

    impl Player {
        fn new(das_ms: f64, arr_ms: f64, soft_drop_ms: f64) -> Self {
            // This seed starts with S and T, whose boxes appear in column 3.
            let game = Match::new(
                Setup::free_for_all(Preset::Standard.rules(), 1, [Name::new("")]).unwrap(),
            );
            Self {
                controls: Controls::default(),
                handling: Handling { das_ms, arr_ms, soft_drop_ms },
                game,
                running: true,
                locked: Vec::new(),
            }
        }

        /// One frame; returns where the piece then is.
        fn frame(&mut self, ms: u64, events: &[Input]) -> Placement {
            let on_event = &mut |event| {
                if let Event::Locked { lock, .. } = event {
                    self.locked.push(lock.placement);
                }
            };
            let settings = (&self.handling, &Bindings::default());
            self.controls.update(
                Duration::from_millis(ms),
                events,
                settings,
                Aim::Even,
                |action| self.running && self.game.act(0, action, on_event),
            );
            self.game.seats()[0].falling().unwrap().placement()
        }
    }

    #[test]
    fn a_press_shifts_at_once_then_after_das_then_every_arr() {
        let mut player = Player::new(100.0, 20.0, 25.0);
        assert_eq!(player.frame(1000, &[down(Right)]).x, 4);
        assert_eq!(
            [1099, 1100, 1119, 1120, 1500].map(|ms| player.frame(ms, &[]).x),
            [4, 5, 5, 6, 7]
        );
    }

    #[test]
    fn arr_may_be_longer_than_das() {
        let mut player = Player::new(10.0, 100.0, 25.0);
        player.frame(0, &[down(Right)]);
        assert_eq!([10, 20, 109, 110].map(|ms| player.frame(ms, &[]).x), [5, 5, 5, 6]);
    }

    #[test]
    fn keys_within_one_frame_apply_in_order() {
        let mut player = Player::new(100.0, 20.0, 25.0);
        let next = player.frame(0, &[down(X), down(Space), down(Left)]);
        assert_eq!((player.locked[0].facing, player.locked[0].x), (Facing::East, 3));
        assert_eq!((next.facing, next.x), (Facing::North, 2));
    }

    #[test]
    fn a_stalled_frame_does_not_turn_a_tap_into_a_slide() {
        let mut player = Player::new(100.0, 0.0, 25.0);
        player.frame(0, &[down(Right)]);
        assert_eq!(player.frame(200, &[Input::KeyUp(Right)]).x, 4);
    }

    #[test]
    fn tapping_the_other_way_returns_to_the_wall() {
        let mut player = Player::new(100.0, 0.0, 25.0);
        player.frame(0, &[down(Right)]);
        assert_eq!(player.frame(100, &[]).x, 7);
        assert_eq!(player.frame(110, &[down(Left)]).x, 6);
        assert_eq!(player.frame(150, &[Input::KeyUp(Left)]).x, 7);
    }

    #[test]
    fn charge_carries_from_the_countdown_and_to_the_next_piece() {
        let mut player = Player::new(100.0, 0.0, 25.0);
        player.running = false;
        player.frame(0, &[down(Left)]);
        player.frame(60, &[]);
        player.running = true;
        assert_eq!([99, 100].map(|ms| player.frame(ms, &[]).x), [3, 0]);
        assert_eq!(player.frame(101, &[down(Space)]).x, 0);
    }

    #[test]
    fn soft_drop_keeps_its_rate_and_stops_when_focus_is_lost() {
        let mut player = Player::new(100.0, 20.0, 25.0);
        assert_eq!(player.frame(0, &[down(Down)]).bottom(), 18);
        assert_eq!(player.frame(110, &[]).bottom(), 14);
        assert_eq!(player.frame(120, &[Input::FocusLost]).bottom(), 14);
        assert_eq!(player.frame(900, &[]).bottom(), 14);
        assert_eq!(Player::new(100.0, 20.0, 0.0).frame(0, &[down(Down)]).bottom(), 0);
    }
}
