//! The settings, in tabs. Each change is saved as soon as the key or the drag that made it ends.

mod general;
mod handling;
mod language;
mod look;
mod rebinding;
mod sound;
mod touch;
mod touch_layout;

use counterstack_shared::Name;

use super::{Next, Screen};

use crate::messages::{tr, tr_with};
use crate::paint::Cut;
use crate::screens::shell::Shell;
use crate::ui::{Field, GAP, Ui};
use handling::TestBoard;
use look::LookForm;
pub(super) use look::import_skin;
use rebinding::Rebinding;
use sound::SoundForm;

/// The height of a row, which lets nine of them fit a short window.
const LINE: f32 = 41.0;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    General,
    Handling,
    Keys,
    Look,
    Display,
    Sound,
}

pub(super) struct SettingsForm {
    tab: Tab,
    /// Here, and in TETR.IO.
    names: [Field; 2],

    test_board: TestBoard,
    rebinding: Rebinding,
    look: LookForm,
    sound: SoundForm,
}

impl SettingsForm {
    pub(super) fn new(shell: &Shell) -> Self {
        let name = &shell.profile.settings.name;
        Self {
            tab: Tab::General,
            names: [name.as_str(), &shell.profile.settings.import.me]
                .map(|name| Field::new(name, Name::MAX_CHARS)),
            test_board: TestBoard::new(name),
            rebinding: Rebinding::new(),
            look: LookForm::new(shell),
            sound: SoundForm::default(),
        }
    }

    pub(super) fn on_handling(shell: &Shell) -> Self {
        Self {
            tab: Tab::Handling,
            ..Self::new(shell)
        }
    }

    fn page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut area, back) = ui.page(tr("settings"), 1040.0);
        let tabs = [
            (Tab::General, "general tab", tr("settings_general")),
            (Tab::Handling, "handling tab", tr("settings_handling")),
            (
                Tab::Keys,
                "keys tab",
                if ui.by_touch {
                    tr("touch")
                } else {
                    tr("settings_keys")
                },
            ),
            (Tab::Look, "look tab", tr("settings_look")),
            (Tab::Display, "display tab", tr("settings_display")),
            (Tab::Sound, "sound", tr("sound")),
        ];
        ui.prefer_focus(tabs[self.tab as usize].1);
        ui.gather_focus(&tabs.map(|it| it.1), tabs[self.tab as usize].1);
        for ((tab, id, label), place) in tabs
            .into_iter()
            .zip(area.cut_top(ui.target(42.0), GAP).columns::<6>(4.0))
        {
            if ui.tab(id, place, label, self.tab == tab)
                || (ui.focus() == Some(id) && ui.has_moved_sideways())
            {
                self.tab = tab;
            }
        }

        let narrow = area.centred(600.0, area.h);
        let next = match self.tab {
            Tab::General => general::show(shell, ui, narrow, &mut self.names),
            Tab::Handling => {
                shell.profile.settings.handling = self.test_board.show(
                    ui,
                    area,
                    &shell.profile.settings,
                    shell.profile.settings.handling,
                );
                Next::Stay
            }
            Tab::Keys if ui.by_touch => touch::show(ui, narrow, &mut shell.profile.settings.touch),
            Tab::Keys => self.rebinding.show(
                ui,
                area.centred(720.0, area.h),
                &mut shell.profile.settings.keys,
            ),
            Tab::Look => self.look.look(shell, ui, area),
            Tab::Sound => self.sound.show(shell, ui, area),
            Tab::Display => self
                .look
                .display(ui, area, &mut shell.profile.settings.look),
        };
        next.or(Next::back_if(back))
    }
}

impl Screen for SettingsForm {
    /// A file that was dropped meanwhile may have had the player give their other name.
    fn uncovered(&mut self, shell: &mut Shell) {
        self.names[1] = Field::new(&shell.profile.settings.import.me, Name::MAX_CHARS);
    }

    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let is_waiting = self.rebinding.is_waiting();
        let next = match self.test_board.takes_over(
            ui,
            &shell.profile.settings,
            shell.profile.settings.handling,
        ) {
            true => Next::Stay,
            false => ui.beneath(is_waiting, |ui| self.page(shell, ui)),
        };
        if is_waiting {
            self.rebinding.wait(shell, ui);
        }
        self.test_board.is_live &= self.tab == Tab::Handling;

        next
    }

    fn is_playing(&self) -> bool {
        self.test_board.is_live || self.rebinding.is_waiting()
    }
}

/// The second player's handling.
pub(super) struct SecondPlayerHandling(TestBoard);

impl SecondPlayerHandling {
    pub(super) fn new(shell: &Shell) -> Self {
        Self(TestBoard::new(&shell.profile.settings.guest.name))
    }
}

impl Screen for SecondPlayerHandling {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let settings = &mut shell.profile.settings;
        if self.0.takes_over(ui, settings, settings.guest.handling) {
            return Next::Stay;
        }
        let (area, back) = ui.page(
            &tr_with("pair_handling", &[("name", &settings.guest.name)]),
            1040.0,
        );
        settings.guest.handling = self.0.show(ui, area, settings, settings.guest.handling);

        Next::back_if(back)
    }

    fn is_playing(&self) -> bool {
        self.0.is_live
    }
}
