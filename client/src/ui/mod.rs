//! Immediate-mode controls that work by focus or by pointing.
//!
//! A control sees only [`Intent`]s and one pointer, never a device, so a keyboard, a pad, a mouse
//! and a finger all drive the same screens. Arrows move the focus by where the controls lie.

mod controls;
mod dial;
mod field;
mod grid;
mod list;
mod outlook;
mod page;

use std::ops::Range;
use std::time::Duration;

use macroquad::input::KeyCode;
use macroquad::math::{Rect, Vec2, vec2};

pub(crate) use crate::input::Intent;
use crate::input::{Bindings, Control, Device, Inbox, Input, Motion, Push};
use crate::paint::{Canvas, Weather};
use crate::platform::{self, StorageTrouble};
use crate::sound::{Cue, Mood, SoundRequest};
pub(crate) use controls::Emblem;
pub(crate) use dial::{Reading, Turned};
pub(crate) use field::Field;
pub(crate) use grid::Grid;
pub(crate) use list::List;
pub(crate) use page::{GAP, ROW, Rows};

/// After a longer hitch than this, a game waits for the player rather than racing to catch up.
pub(crate) const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// After play ends, a thumb may go on pressing what is now Accept or Back for this long.
const THUMBS_STOP_IN: Duration = Duration::from_millis(1200);

/// The least size of anything that is to be tapped.
const FINGER_POINTS: f32 = 44.0;

/// Names a control within its screen.
pub(crate) type Id = &'static str;

#[derive(Clone, Copy, Default)]
struct Pointer {
    at: Vec2,
    moved: bool,
    pressed: bool,
    released: bool,
    /// Where the press that is still held began.
    held_from: Option<Vec2>,
    wheel: f32,
    /// Whether the press has scrolled something, and so is no click.
    scrolled: bool,
}

/// What a control needs in order to draw and act.
#[derive(Clone, Copy)]
struct Response {
    focused: bool,
    hovered: bool,
    /// Clicked, or accepted while it has the focus.
    activated: bool,
}

pub(crate) struct Ui {
    pub(crate) canvas: Canvas,
    pub(crate) inbox: Inbox,
    /// This frame's events.
    pub(crate) events: Vec<Input>,
    pub(crate) now: Duration,
    /// The time that this frame plays, which ends now.
    pub(crate) span: Range<Duration>,
    /// Whether the player last used a finger, rather than keys or a mouse.
    pub(crate) by_touch: bool,
    /// Or a gamepad.
    pub(crate) by_pad: bool,
    /// What is to be heard of this frame.
    pub(crate) sounds: Vec<SoundRequest>,
    /// What this frame asks of the landscape, and what that has come to.
    pub(crate) weather: Weather,
    sky: Weather,
    /// Whether the pointer has moved since the last intent.
    is_pointing: bool,
    /// How the match that this frame shows stands, for the music.
    pub(crate) mood: Option<Mood>,
    playing: bool,
    /// When play last went on, unless the player ended it.
    played_at: Option<Duration>,
    /// Places that take touches but never the focus.
    marks: Vec<(Id, Rect)>,
    /// Until a control takes it.
    intent: Option<Intent>,
    is_leaving: bool,
    pointer: Pointer,
    /// The first control of a screen has the focus until it is moved.
    focus: Option<Id>,
    controls: Vec<(Id, Rect)>,
    screen_changed: bool,
    /// The intent that moved the focus at the end of the last frame.
    moved_by: Option<Intent>,
    /// False while drawing what a dialog covers.
    live: bool,
    typing: Option<dial::Typing>,
}

impl Ui {
    pub(crate) fn new() -> Self {
        Self::on(Canvas::new())
    }

    pub(crate) fn on(canvas: Canvas) -> Self {
        Self {
            canvas,
            inbox: Inbox::default(),
            events: Vec::new(),
            now: Duration::ZERO,
            span: Range::default(),
            by_touch: platform::is_for_touch(),
            by_pad: false,
            sounds: Vec::new(),
            weather: Weather::default(),
            sky: Weather::default(),
            is_pointing: false,
            mood: None,
            playing: false,
            played_at: None,
            marks: Vec::new(),
            intent: None,
            is_leaving: false,
            pointer: Pointer {
                at: Vec2::NEG_ONE,
                ..Pointer::default()
            },
            focus: None,
            controls: Vec::new(),
            screen_changed: false,
            moved_by: None,
            live: true,
            typing: None,
        }
    }

    /// While `playing`, keys belong to the game and only Escape is an intent.
    pub(crate) fn begin(&mut self, now: Duration, playing: bool) {
        self.span = self.now.max(now.saturating_sub(LONGEST_FRAME))..now;
        self.now = now;
        self.events = self.inbox.take(playing);
        self.live = true;
        // A thumb that was on the board when play ended must not click what appears under it.
        let has_ended = std::mem::replace(&mut self.playing, playing) && !playing;
        let goes_on = !has_ended && !self.pointer.released;
        let held_from = self.pointer.held_from.filter(|_| goes_on);
        let scrolled = self.pointer.scrolled && goes_on;
        // A finger that has lifted hovers over nothing.
        let at = if self.by_touch && held_from.is_none() {
            Vec2::NEG_ONE
        } else {
            self.pointer.at
        };
        self.played_at = if playing { Some(now) } else { self.played_at };
        let mut pointer = Pointer {
            at,
            held_from,
            scrolled,
            ..Pointer::default()
        };
        for &event in &self.events {
            if let Input::PointerMoved(at) | Input::PointerDown(at) | Input::PointerUp(at) = event {
                pointer.at = at / self.canvas.pixels_per_unit();
                pointer.moved = true;
            }
            match event {
                Input::PointerDown(_) => {
                    (pointer.pressed, pointer.held_from) = (true, Some(pointer.at))
                }
                Input::PointerUp(_) => pointer.released = true,
                Input::PointerCancelled => pointer.held_from = None,
                Input::Touch(_) => (self.by_touch, self.by_pad) = (true, false),
                Input::Push(Push {
                    button,
                    motion: Motion::Down,
                    ..
                }) => (self.by_touch, self.by_pad) = (false, button.is_on_a_pad()),
                Input::Steer(intent)
                    if !playing && self.played_at.is_none_or(|at| now >= at + THUMBS_STOP_IN) =>
                {
                    self.intent = Some(intent)
                }
                Input::Wheel(turn) => pointer.wheel += turn,
                Input::KeyDown {
                    key, repeat, shift, ..
                } => {
                    self.intent = Intent::of_key(key, repeat, shift)
                        .filter(|&intent| !playing || intent == Intent::Back);
                }
                _ => {}
            }
        }
        self.is_pointing = (self.is_pointing || pointer.moved) && self.intent.is_none();
        self.pointer = pointer;
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing
    }

    /// Whether the player asks to leave play for its menu, or the reverse.
    pub(crate) fn pauses(&mut self, keys: &Bindings) -> bool {
        let asked = self.take(Intent::Back) || self.commanded(keys, Control::Pause);
        asked.then(|| self.take_thumbs_as_stopped());
        asked
    }

    /// Play has ended at the player's wish, so a gamepad may steer the menu at once.
    pub(crate) fn take_thumbs_as_stopped(&mut self) {
        self.played_at = None;
    }

    pub(crate) fn sound(&mut self, noise: impl Into<SoundRequest>) {
        self.sounds.push(noise.into());
    }

    /// Returns any trouble that the platform has for the player.
    pub(crate) fn end(&mut self) -> Option<StorageTrouble> {
        self.canvas.flush();
        let shown = self
            .controls
            .iter()
            .chain(&self.marks)
            .map(|&(id, rect)| (id, self.canvas.in_points(rect)));
        let trouble = platform::frame_drawn(&shown.collect::<Vec<_>>(), self.playing);
        self.marks.clear();
        self.move_focus();
        trouble
    }

    /// `usual`, or more where a finger needs that.
    pub(crate) fn target(&self, usual: f32) -> f32 {
        let unit = self.canvas.in_points(Rect::new(0.0, 0.0, 1.0, 1.0)).h;
        if self.by_touch {
            usual.max((FINGER_POINTS / unit).ceil())
        } else {
            usual
        }
    }

    /// Notes where something can be touched.
    pub(crate) fn mark(&mut self, id: Id, rect: Rect) {
        self.marks.push((id, rect));
    }

    /// Where the press that is held began, and where it now is.
    pub(crate) fn drag(&self) -> Option<(Vec2, Vec2)> {
        Some((
            self.pointer.held_from.filter(|_| self.live)?,
            self.pointer.at,
        ))
    }

    /// `label` with the key that does the same, for someone who has keys.
    pub(crate) fn with_key(&self, label: &str, key: &str) -> String {
        if self.by_touch || self.by_pad {
            label.to_owned()
        } else {
            format!("{label} ({key})")
        }
    }

    /// With an intent that no control took.
    fn move_focus(&mut self) {
        let controls = std::mem::take(&mut self.controls);
        let intent = self.intent.take();
        self.moved_by = None;
        self.is_leaving = false;
        self.typing
            .take_if(|typing| controls.iter().all(|&(id, _)| id != typing.dial));
        if std::mem::take(&mut self.screen_changed) {
            return;
        }
        let current = controls.iter().position(|&(id, _)| Some(id) == self.focus);
        let moved = current
            .zip(intent)
            .and_then(|(current, intent)| neighbour(&controls, current, intent));
        self.sounds
            .extend(moved.map(|_| SoundRequest::from(Cue::Focus)));
        self.moved_by = moved.and(intent);
        self.focus = moved.or(current).map(|index| controls[index].0);
    }

    pub(crate) fn intend(&mut self, intent: Intent) {
        self.intent = Some(intent);
    }

    /// The browser's own Back. Unlike Escape, it never leads back into play.
    pub(crate) fn go_back(&mut self) {
        self.intent = Some(Intent::Back);
        self.is_leaving = true;
    }

    /// Takes this frame's intent, if it came from [`Ui::go_back`].
    pub(crate) fn leaves(&mut self) -> bool {
        self.is_leaving && self.take(Intent::Back)
    }

    /// Takes this frame's intent, if it is the one given.
    pub(crate) fn take(&mut self, intent: Intent) -> bool {
        let taken = self.live && self.intent.take_if(|found| *found == intent).is_some();
        self.sounds
            .extend((taken && intent != Intent::Accept).then_some(SoundRequest::from(Cue::Focus)));
        taken
    }

    /// Whether a shortcut key went down in this frame.
    pub(crate) fn pressed(&self, wanted: KeyCode) -> bool {
        self.live && self.events.iter().any(|event| matches!(*event, Input::KeyDown { key, repeat: false, .. } if key == wanted))
    }

    /// The same, for a key that repeats while it is held.
    pub(crate) fn repeated(&self, wanted: KeyCode) -> bool {
        self.live
            && self
                .events
                .iter()
                .any(|event| matches!(*event, Input::KeyDown { key, .. } if key == wanted))
    }

    /// What has gone down in this frame, or repeats.
    pub(crate) fn pushes(&self) -> impl Iterator<Item = &Push> {
        self.events.iter().filter_map(|event| match event {
            Input::Push(push) if self.live && push.motion != Motion::Up => Some(push),
            _ => None,
        })
    }

    /// Whether a key of `control` went down in this frame, or an undo or redo repeats. In a menu, the
    /// keys that steer it do only that.
    pub(crate) fn commanded(&self, keys: &Bindings, control: Control) -> bool {
        let is_free = |push: &Push| self.playing || Intent::of_button(push.button).is_none();
        let is_fresh = |push: &Push| {
            push.motion == Motion::Down || matches!(control, Control::Undo | Control::Redo)
        };
        self.pushes().any(|push| {
            is_free(push) && is_fresh(push) && keys.control(Device::Any, push) == Some(control)
        })
    }

    pub(crate) fn focus(&self) -> Option<Id> {
        self.focus
    }

    pub(crate) fn has_moved_sideways(&self) -> bool {
        matches!(self.moved_by, Some(Intent::Left | Intent::Right))
    }

    /// Focus that has come up or down onto any of a row of tabs goes to the open one.
    pub(crate) fn gather_focus(&mut self, tabs: &[Id], open: Id) {
        if matches!(self.moved_by, Some(Intent::Up | Intent::Down))
            && self.focus.is_some_and(|id| tabs.contains(&id))
        {
            self.focus = Some(open);
        }
    }

    /// Starts the focus on a control other than the first.
    pub(crate) fn prefer_focus(&mut self, id: Id) {
        if self.live {
            self.focus.get_or_insert(id);
        }
    }

    /// The next frame has other controls. `focus` is the one to start on, or `None` for the first.
    pub(crate) fn change_screen(&mut self, focus: Option<Id>) {
        self.focus = focus;
        self.screen_changed = true;
    }

    /// Draws controls that cannot be used if `covered`.
    pub(crate) fn beneath<T>(&mut self, covered: bool, draw: impl FnOnce(&mut Self) -> T) -> T {
        let live = self.live;
        self.live &= !covered;
        let result = draw(self);
        self.live = live;
        result
    }

    fn control(&mut self, id: Id, rect: Rect) -> Response {
        if !self.live {
            return Response {
                focused: false,
                hovered: false,
                activated: false,
            };
        }
        self.controls.push((id, rect));
        let hovered = rect.contains(self.pointer.at);
        if self.focus.is_none() || (hovered && self.pointer.pressed) {
            self.focus = Some(id);
        }
        let focused = self.focus == Some(id);
        let activated = self.clicked(rect) || (focused && self.take(Intent::Accept));
        self.sounds
            .extend(activated.then_some(SoundRequest::from(Cue::Choose)));
        Response {
            focused,
            hovered,
            activated,
        }
    }

    fn clicked(&self, rect: Rect) -> bool {
        self.live
            && self.pointer.released
            && !self.pointer.scrolled
            && rect.contains(self.pointer.at)
            && self
                .pointer
                .held_from
                .is_some_and(|from| rect.contains(from))
    }
}

/// Where a stepper's `step` leads among `count` choices, which wrap round.
pub(crate) fn cycle(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count as i32) as usize
}

/// The control that an intent leads to from `current`.
fn neighbour(controls: &[(Id, Rect)], current: usize, intent: Intent) -> Option<usize> {
    let way = match intent {
        Intent::Next => return Some((current + 1) % controls.len()),
        Intent::Previous => return Some((current + controls.len() - 1) % controls.len()),
        Intent::Up => vec2(0.0, -1.0),
        Intent::Down => vec2(0.0, 1.0),
        Intent::Left => vec2(-1.0, 0.0),
        Intent::Right => vec2(1.0, 0.0),
        Intent::Accept | Intent::Back => return None,
    };
    let from = controls[current].1;
    let cost = |to: Rect| {
        let apart = to.center() - from.center();
        let gap = apart.abs() - (to.size() + from.size()) / 2.0;
        let ahead = gap.dot(way.abs());
        let aside = gap.dot(way.perp().abs()).max(0.0);
        (apart.dot(way) > 0.0 && ahead > -1.0).then_some((ahead + 4.0 * aside) as u32)
    };
    (0..controls.len())
        .filter_map(|index| Some((cost(controls[index].1)?, index)))
        .min()
        .map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_move_to_the_nearest_control_that_way() {
        let controls = [
            ("wide", Rect::new(0.0, 0.0, 210.0, 40.0)),
            ("left", Rect::new(0.0, 50.0, 100.0, 40.0)),
            ("right", Rect::new(110.0, 50.0, 100.0, 40.0)),
            ("under right", Rect::new(110.0, 200.0, 100.0, 40.0)),
        ];
        let step = |from, intent| neighbour(&controls, from, intent).map(|index| controls[index].0);
        assert_eq!(step(0, Intent::Down), Some("left"));
        assert_eq!(step(1, Intent::Right), Some("right"));
        assert_eq!(step(1, Intent::Down), Some("under right"));
        assert_eq!(step(3, Intent::Up), Some("right"));
        assert_eq!(step(0, Intent::Right), None);
        assert_eq!(step(3, Intent::Next), Some("wide"));
    }
}
