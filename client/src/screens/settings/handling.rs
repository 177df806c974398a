//! The sliders for handling, and a board to try them on.

use counterstack_shared::Name;
use counterstack_shared::rules::Preset;
use counterstack_shared::sim::Drill;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::LINE;
use crate::input::{AtSpawn, Control, DirectionChange, Handling, Millis, Unit};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Icon, Style};
use crate::play::LocalGame;
use crate::profile::settings::Settings;
use crate::screens::keys;
use crate::screens::player_input::PlayerInput;
use crate::ui::{GAP, Reading, Turned, Ui};
use crate::view::{MatchView, Scene};

/// With less, the board and the sliders take turns.
const SIDE_BY_SIDE: f32 = 880.0;

pub(super) struct TestBoard {
    local: LocalGame,
    input: PlayerInput,
    view: MatchView,
    /// Whether the keys go to the board. A pointer can move the sliders meanwhile.
    pub(super) is_live: bool,
}

fn is_beside(ui: &Ui) -> bool {
    ui.canvas.bounds().w >= SIDE_BY_SIDE && !ui.by_touch
}

impl TestBoard {
    pub(super) fn new(player: &Name) -> Self {
        let mut rules = Preset::Standard.rules();
        rules.gravity.ramp = None;
        Self {
            local: LocalGame::free(player, rules, Drill::default()),
            input: PlayerInput::default(),
            view: MatchView::default(),
            is_live: false,
        }
    }

    /// Plays the board, if it is live. Returns whether it has had the whole screen to do so.
    pub(super) fn takes_over(
        &mut self,
        ui: &mut Ui,
        settings: &Settings,
        handling: Handling,
    ) -> bool {
        self.input.listen(
            ui,
            settings,
            handling,
            self.local.own_seat().map(|seat| (seat, 1)),
        );
        if !self.is_live {
            return false;
        }
        self.local.play(
            ui.span.clone(),
            &mut [&mut self.input.controls],
            &mut |event| self.view.observe(ui.now, event),
        );
        self.input.sound(ui, self.local.own_seat());
        if self.local.game().outcome().is_some() || ui.commanded(&settings.keys, Control::Restart) {
            self.local = self.local.again(&[]);
            self.view = MatchView::default();
        }
        self.is_live = !ui.pauses(&settings.keys);
        if !is_beside(ui) {
            let area = self
                .input
                .room_for_boards(ui, settings, ui.canvas.bounds().inset(6.0, 6.0));
            self.view
                .draw(ui, area, &Scene::of(self.local.game(), Some(0)));
            self.input.draw(ui, settings, false);
            self.is_live &= !ui.corner_button(ui.corner(), Icon::Left);
            ui.change_screen(Some("try"));
        }
        !is_beside(ui)
    }

    /// Returns the handling as the player leaves it.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        mut area: Rect,
        settings: &Settings,
        mut handling: Handling,
    ) -> Handling {
        let mut side = match area.w >= SIDE_BY_SIDE - 40.0 {
            true => area.cut_right(area.w * if ui.by_touch { 0.2 } else { 0.44 }, 2.0 * GAP),
            false => area.cut_bottom((area.h - 9.0 * (ui.target(LINE) + 5.0)).min(170.0), 0.0),
        };
        let before = handling;
        let below = rows(ui, area, &mut handling);
        // A slider that is dragged is there to be tried at once, and a key that only plays means the same.
        let plays = Control::BASICS
            .iter()
            .any(|&control| ui.commanded(&settings.keys, control));
        // Shift is also the start of Shift+Tab.
        let is_shift = ui.pressed(KeyCode::LeftShift) || ui.pressed(KeyCode::RightShift);
        self.is_live |= is_beside(ui)
            && !ui.is_playing()
            && !ui.is_typing_a_figure()
            && ((plays && !is_shift) || (handling != before && ui.drag().is_some()));
        let label = match self.is_live {
            true => format!(
                "{} ({})",
                tr("handling_stop"),
                keys::listed(&settings.keys, keys::set_in_use(ui), Control::Pause)
            ),
            false => tr("handling_try").to_owned(),
        };
        self.is_live &= !ui.is_typing_a_figure();
        self.is_live ^= ui.button("try", side.cut_top(ui.target(LINE), GAP), &label);
        let help = if below.h >= 60.0 {
            below
        } else {
            side.cut_bottom(side.h.min(if is_beside(ui) { 70.0 } else { 999.0 }), 0.0)
        };
        ui.canvas.fitted_paragraph(
            help.inset(8.0, 4.0),
            explanation(ui.focus()),
            Style::body(16.0).muted(),
        );
        if is_beside(ui) {
            self.view
                .draw(ui, side, &Scene::of(self.local.game(), Some(0)));
            // The form stands in front of the sun.
            ui.weather = Default::default();
        }
        handling
    }
}

/// Returns the room under them.
fn rows(ui: &mut Ui, mut column: Rect, handling: &mut Handling) -> Rect {
    let mut rows = ui.rows(&mut column, 9, LINE, 5.0);
    let Handling {
        das_ms,
        arr_ms,
        das_cut_ms,
        soft_drop_ms,
        drop_guard_ms,
        unit,
        ..
    } = handling;
    for (id, label, time, usual_most, at_zero) in [
        (
            "das",
            tr("handling_das"),
            das_ms,
            300.0,
            tr("handling_instant"),
        ),
        (
            "arr",
            tr("handling_arr"),
            arr_ms,
            100.0,
            tr("handling_instant"),
        ),
        ("cut", tr("handling_cut"), das_cut_ms, 200.0, tr("off")),
        (
            "soft",
            tr("handling_soft_drop"),
            soft_drop_ms,
            100.0,
            tr("handling_instant"),
        ),
        (
            "guard",
            tr("handling_guard"),
            drop_guard_ms,
            300.0,
            tr("off"),
        ),
    ] {
        let value = match *unit {
            _ if time.0 == 0.0 => at_zero.to_owned(),
            Unit::Ms => tr_with("milliseconds", &[("ms", &((time.0 * 10.0).round() / 10.0))]),
            Unit::Frames => tr_with(
                "handling_frames",
                &[("frames", &format!("{:.1}", time.frames()))],
            ),
        };
        let reading = Reading {
            label,
            shown: &value,
            figure: time.in_unit(*unit),
            unit: if *unit == Unit::Ms { "ms" } else { "f" },
            usual_most: Millis(usual_most).in_unit(*unit),
            most: Millis(Millis::MOST).in_unit(*unit).round(),
        };
        match ui.dial(id, rows.take(), &reading) {
            Some(Turned::Typed(figure)) => *time = Millis::counting(figure, *unit),
            Some(Turned::By(step)) => *time = time.stepped(*unit, step),
            Some(Turned::To(share)) => {
                *time = Millis(f64::from(share) * usual_most).stepped(*unit, 0)
            }
            None => {}
        }
    }
    let mut row = || rows.take();
    ui.pick(
        "unit",
        row(),
        tr("handling_unit"),
        unit,
        &[(Unit::Ms, tr("unit_ms")), (Unit::Frames, tr("unit_frames"))],
    );
    let changes = [
        (DirectionChange::Resume, tr("change_resume")),
        (DirectionChange::Recharge, tr("change_recharge")),
        (DirectionChange::Keep, tr("change_keep")),
    ];
    ui.pick(
        "change",
        row(),
        tr("handling_change"),
        &mut handling.direction_change,
        &changes,
    );
    let whens = [
        (AtSpawn::Off, tr("off")),
        (AtSpawn::Tap, tr("spawn_tap")),
        (AtSpawn::Held, tr("spawn_held")),
    ];
    ui.pick(
        "turn",
        row(),
        tr("handling_turn"),
        &mut handling.turn_at_spawn,
        &whens,
    );
    ui.pick(
        "hold",
        row(),
        tr("handling_hold"),
        &mut handling.hold_at_spawn,
        &whens,
    );
    column
}

fn explanation(focus: Option<&str>) -> &'static str {
    match focus.unwrap_or_default() {
        "das" => tr("handling_das_help"),
        "arr" => tr("handling_arr_help"),
        "cut" => tr("handling_cut_help"),
        "soft" => tr("handling_soft_drop_help"),
        "guard" => tr("handling_guard_help"),
        "unit" => tr("handling_unit_help"),
        "change" => tr("handling_change_help"),
        "turn" | "hold" => tr("handling_spawn_help"),
        _ => tr("handling_help"),
    }
}
