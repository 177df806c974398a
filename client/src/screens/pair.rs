//! Setting up a match between two people at one machine.

use counterstack_shared::Name;
use counterstack_shared::cards::Handicap;
use counterstack_shared::rules::{Preset, Rules};
use macroquad::math::Rect;

use super::settings::{SecondPlayerHandling, SettingsForm};
use super::{Next, Offline, Screen, keys, rules};
use crate::input::{Bindings, Control, Device, KeySet};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::play::{LocalGame, Mode};
use crate::screens::shell::Shell;
use crate::ui::{Field, GAP, Id, Ui};

const LINE: f32 = 44.0;

/// The guest gets the first gamepad, and a keyboard is split only if it must be.
pub(super) fn usual_devices(gamepads: &[u8]) -> [Device; 2] {
    match *gamepads {
        [] => [KeySet::LeftHalf, KeySet::RightHalf].map(Device::Keys),
        [only] => [Device::Keys(KeySet::Keyboard), Device::Pad(only)],
        [first, second, ..] => [first, second].map(Device::Pad),
    }
}

fn label(device: Device) -> String {
    match device {
        Device::Pad(slot) => tr_with("pair_gamepad", &[("number", &(slot + 1))]),
        Device::Keys(set) => keys::set_label(set).to_owned(),
        Device::Any => keys::set_label(KeySet::Keyboard).to_owned(),
    }
}

/// Why these two cannot be played with together.
fn clash(devices: [Device; 2], keys: &Bindings) -> Option<String> {
    match devices {
        [first, second] if first == second => Some(tr("pair_same_device").to_owned()),
        [Device::Keys(first), Device::Keys(second)] => keys
            .shared_by(first, second)
            .map(|key| tr_with("pair_same_key", &[("key", &key.label())])),
        _ => None,
    }
}

pub(super) struct Pair {
    names: [Field; 2],
    devices: [Device; 2],
    /// Those that `devices` were chosen among.
    gamepads: Vec<u8>,
    rules: Rules,
    /// The guest's level or, below zero, the first player's.
    handicap: i32,
}

impl Pair {
    pub(super) fn new(shell: &Shell) -> Self {
        let names = [
            &shell.profile.settings.name,
            &shell.profile.settings.guest.name,
        ]
        .map(|name| Field::new(name.as_str(), Name::MAX_CHARS));
        Self {
            names,
            devices: usual_devices(&[]),
            gamepads: Vec::new(),
            rules: Preset::default().rules(),
            handicap: 0,
        }
    }

    fn side(&mut self, shell: &mut Shell, ui: &mut Ui, mut column: Rect, side: usize) -> Next {
        const IDS: [[Id; 3]; 2] = [
            ["first name", "first device", "first handling"],
            ["second name", "second device", "second handling"],
        ];
        let [name, device, handling] = IDS[side];
        ui.field(
            name,
            column.cut_top(ui.target(LINE), 6.0),
            &mut self.names[side],
            tr("your_name"),
        );
        *[
            &mut shell.profile.settings.name,
            &mut shell.profile.settings.guest.name,
        ][side] = Name::new(&self.names[side].text());
        let halves = [KeySet::LeftHalf, KeySet::RightHalf, KeySet::Keyboard].map(Device::Keys);
        let offered: Vec<Device> = halves
            .into_iter()
            .chain(self.gamepads.iter().copied().map(Device::Pad))
            .collect();
        let now = self.devices[side];
        self.devices[side] = *ui
            .choice(
                device,
                column.cut_top(ui.target(LINE), 6.0),
                "",
                &label(now),
                &offered,
                |it| *it == now,
            )
            .unwrap_or(&now);
        let asked = ui.button(
            handling,
            column.cut_top(ui.target(LINE - 4.0), 6.0),
            tr("settings_handling"),
        );
        if column.w >= 380.0 && column.h >= 130.0 {
            let set = if let Device::Keys(set) = now {
                set
            } else {
                KeySet::Gamepad
            };
            keys::guide(
                ui,
                column,
                (&shell.profile.settings.keys, set),
                Control::BASICS,
            );
        }
        match (asked, side) {
            (false, _) => Next::Stay,
            (true, 0) => Next::open(SettingsForm::on_handling(shell)),
            (true, _) => Next::open(SecondPlayerHandling::new(shell)),
        }
    }
}

impl Screen for Pair {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if self.gamepads != ui.inbox.gamepads() {
            self.gamepads = ui.inbox.gamepads();
            self.devices = usual_devices(&self.gamepads);
        }
        let (mut column, back) = ui.page(tr("menu_pair"), 960.0);
        let mut next = Next::back_if(back);
        ui.prefer_focus("start");
        for (side, place) in column
            .cut_top((column.h - 200.0).min(280.0), GAP)
            .columns::<2>(2.0 * GAP)
            .into_iter()
            .enumerate()
        {
            next = next.or(self.side(shell, ui, place, side));
        }
        let mut column = column.centred(560.0, column.h);
        let (chosen, editor) =
            rules::choice_or_editor(shell, ui, column.cut_top(ui.target(LINE), 6.0), &self.rules);
        chosen.into_iter().for_each(|rules| self.rules = rules);
        next = next.or(editor);
        let names = [
            &shell.profile.settings.name,
            &shell.profile.settings.guest.name,
        ]
        .map(Name::as_str);
        let held_back: (usize, Handicap) = rules::handicap_choice(
            ui,
            column.cut_top(ui.target(LINE), GAP),
            &self.rules,
            names,
            &mut self.handicap,
        );
        let start = ui.button("start", column.cut_top(54.0, 4.0), tr("start"));
        let clash = clash(self.devices, &shell.profile.settings.keys);
        let (note, color) = match &clash {
            Some(why) => (why.clone(), theme::CORAL),
            None if self.handicap != 0 => (
                rules::handicap_effect(held_back.1, names[held_back.0]),
                theme::muted(),
            ),
            None => (tr("pair_help").to_owned(), theme::muted()),
        };
        ui.canvas
            .fitted_paragraph(column, &note, Style::body(15.0).color(color).centre());
        if start && clash.is_none() {
            let mode = Mode::Pair(shell.profile.settings.guest.name.clone());
            let rules = self.rules.clone();
            return Next::open(
                Offline::start(shell, |name| {
                    LocalGame::with_handicap(mode, name, rules, held_back)
                })
                .played_on(self.devices),
            );
        }
        next
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        self.names = Self::new(shell).names;
    }
}
