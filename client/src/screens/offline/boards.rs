//! The boards of an offline game, and the strip of commands beside them.

use macroquad::math::{Rect, vec2};

use super::Offline;
use crate::input::Control;
use crate::messages::{tr, tr_with};
use crate::paint::Cut;
use crate::play::Mode;
use crate::play::local_set::{Intent, LocalSet};
use crate::screens::keys;
use crate::screens::shell::Shell;
use crate::ui::{ROW, Ui};
use crate::view::Scene;

/// The room beside the boards that is enough for the commands.
const LEAST_STRIP_WIDTH: f32 = 200.0;

const HINT: (Control, Intent) = (Control::Hint, Intent::Hint);
const UNDO: (Control, Intent) = (Control::Undo, Intent::Undo);
const REDO: (Control, Intent) = (Control::Redo, Intent::Redo);
const RESTART: (Control, Intent) = (Control::Restart, Intent::PlayAgain);
const FREEZE: (Control, Intent) = (Control::HardDrop, Intent::Freeze);

/// What the keys beside the game's own can do now. One stray key must not give a match up.
fn commands(set: &LocalSet) -> &'static [(Control, Intent)] {
    match set.round().mode() {
        Mode::Versus { .. } if set.is_out() => &[UNDO, RESTART],
        Mode::Versus { .. } => &[HINT, UNDO, REDO],
        Mode::Free | Mode::Retry { .. } => &[HINT, UNDO, REDO, RESTART],
        Mode::Watch(_) => &[FREEZE, RESTART],
        Mode::Trial(_) => &[RESTART],
        Mode::Pair(_) | Mode::Run(_) => &[],
    }
}

/// Takes room for the commands from `area`.
fn command_strip(ui: &Ui, area: &mut Rect) -> Rect {
    if !ui.by_touch {
        return area.cut_bottom(20.0, 0.0).offset(vec2(0.0, -3.0));
    }
    let all = ui.canvas.bounds();
    let height = ui.target(ROW);
    // With a phone on its side, the corner above the right thumb is free already.
    let mut width = all.right() - area.right();
    if width <= LEAST_STRIP_WIDTH {
        width = all.w - height;
        area.cut_top(height - 12.0, 0.0);
    }
    Rect::new(all.w - width - 4.0, 0.0, width, height)
}

/// What stands beside a seat's name.
fn note(set: &LocalSet, seat: usize) -> String {
    let (round, score) = (set.round(), set.score());
    let mut parts = Vec::new();
    if round.mode().own() == Some(seat) {
        let is_assisted = round.game().seats()[seat].stats().assisted && !set.is_free_play();
        parts.extend(match round.game().pieces_to_go() {
            Some(0) => Some(tr("note_empty_the_meter").to_owned()),
            Some(count) => Some(tr_with("note_pieces_to_go", &[("count", &count)])),
            None => is_assisted.then(|| tr("note_assisted").to_owned()),
        });
    }
    if round
        .pilots()
        .any(|(its, pilot)| its == seat && pilot.is_late())
    {
        parts.push(tr("note_late").to_owned());
    }
    let wins = score.wins[seat];
    if let Some(goal) = score.first_to {
        parts.push(tr_with("note_wins_of", &[("wins", &wins), ("goal", &goal)]));
    } else if score.wins.len() > 1 && score.wins.iter().any(|&wins| wins > 0) {
        parts.push(tr_with("note_wins", &[("wins", &wins)]));
    }
    parts.join(" · ")
}

impl Offline {
    pub(super) fn show_boards(&mut self, shell: &mut Shell, ui: &mut Ui) {
        let mut area = ui.canvas.bounds().inset(6.0, 6.0);
        if let Some(input) = self.inputs.first() {
            area = input.room_for_boards(ui, &shell.profile.settings, area);
        }
        let strip = command_strip(ui, &mut area);
        let is_playing = self.set.is_playing();
        if is_playing {
            self.take_commands(shell, ui, strip);
        }
        self.draw(ui, area);
        if let Some(input) = self
            .inputs
            .first()
            .filter(|_| is_playing && self.card.is_none())
        {
            input.draw(ui, &shell.profile.settings, self.set.countdown().is_some());
        }
    }

    /// Lists the commands along `strip`, and obeys their keys and clicks.
    fn take_commands(&mut self, shell: &mut Shell, ui: &mut Ui, strip: Rect) {
        let commands = commands(&self.set);
        let count = commands.len() as f32;
        let width = (strip.w / count).min(if ui.by_touch { 116.0 } else { 150.0 });
        let mut strip = if ui.by_touch {
            Rect {
                x: strip.right() - count * width,
                ..strip
            }
        } else {
            strip.centred(count * width, strip.h)
        };
        for &(control, intent) in commands {
            let bindings = &shell.profile.settings.keys;
            let name = if intent == Intent::Freeze {
                tr("freeze")
            } else {
                keys::label(control)
            };
            let label = keys::with_key(ui, name, bindings, control);
            if ui.link(strip.cut_left(width, 0.0), &label) || ui.commanded(bindings, control) {
                self.send(shell, intent);
            }
        }
        self.take_events(shell, ui);
    }

    fn draw(&mut self, ui: &mut Ui, area: Rect) {
        let hint = self.set.hint();
        let round = self.set.round();
        let own = round.mode().own();
        let mut scene = Scene::of(round.game(), own);
        scene.countdown = self.set.countdown().filter(|_| self.card.is_none());
        match own {
            Some(own) => scene.seats[own].plan = &hint,
            None => {
                for (seat, pilot) in round.pilots() {
                    scene.seats[seat].plan = pilot.plan();
                }
            }
        }
        for (seat, shown) in scene.seats.iter_mut().enumerate() {
            shown.note = note(&self.set, seat);
        }
        for seat in round.mode().people() {
            scene.seats[seat].face = None;
        }
        for (seat, cpu) in round.mode().seating(scene.seats.len()) {
            scene.seats[seat].face = Some(super::face_of(cpu));
        }
        self.view.draw(ui, area, &scene);
        if let Some(card) = &self.card {
            card.draw(ui, &scene);
        }
    }
}
