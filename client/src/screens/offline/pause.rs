//! The pause menu, and the ways out of a game that is not over.

use super::Offline;
use crate::input::Control;
use crate::messages::tr;
use crate::play::local_set::Intent;
use crate::screens::editor::Editor;
use crate::screens::rules::RulesSummary;
use crate::screens::settings::SettingsForm;
use crate::screens::shell::Shell;
use crate::screens::{Next, keys};
use crate::ui::{Id, Ui};

#[derive(Clone, Copy)]
enum Item {
    Resume,
    Restart,
    Cards,
    Edit,
    Settings,
    GiveUp,
    Quit,
    Leave,
}

impl Offline {
    fn items(&self, shell: &Shell, ui: &Ui) -> Vec<(Item, Id, String)> {
        let is_at_stake = self.set.is_at_stake();
        let restart = if is_at_stake {
            tr("give_up_and_restart")
        } else {
            tr("control_restart")
        };
        let restart = keys::with_key(ui, restart, &shell.profile.settings.keys, Control::Restart);
        let has_cards = self.set.round().game().setup().has_cards();
        let is_in_a_run = self.set.round().mode().is_a_run();
        let give_up = if is_in_a_run {
            tr("run_concede")
        } else {
            tr("give_up")
        };
        let items = [
            (true, Item::Resume, "resume", tr("resume")),
            (!is_in_a_run, Item::Restart, "restart", &restart),
            (has_cards, Item::Cards, "cards", tr("cards_in_play")),
            (
                self.set.is_free_play(),
                Item::Edit,
                "edit",
                tr("edit_position"),
            ),
            (true, Item::Settings, "settings", tr("settings")),
            (is_at_stake, Item::GiveUp, "quit", give_up),
            (!is_at_stake, Item::Quit, "quit", tr("menu_quit")),
            (
                self.set.can_be_resumed(),
                Item::Leave,
                "leave",
                tr("leave_for_now"),
            ),
        ];
        let offered = items.into_iter().filter(|&(is_offered, ..)| is_offered);
        offered
            .map(|(_, item, id, label)| (item, id, label.to_owned()))
            .collect()
    }

    pub(super) fn pause_menu(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let items = self.items(shell, ui);
        let mut rows = ui.dialog_rows(tr("paused"), "", items.len());
        let mut chosen = None;
        for (item, id, label) in items {
            if ui.button(id, rows.take(), &label) {
                chosen = Some(item);
            }
        }
        let keys = &shell.profile.settings.keys;
        if ui.leaves() {
            chosen = Some(Item::Leave);
        } else if ui.pauses(keys) {
            chosen = Some(Item::Resume);
        } else if ui.commanded(keys, Control::Restart) {
            chosen = Some(Item::Restart);
        }
        chosen.map_or(Next::Stay, |item| self.obey(shell, ui, item))
    }

    fn obey(&mut self, shell: &mut Shell, ui: &mut Ui, item: Item) -> Next {
        match item {
            Item::Resume => self.send(shell, Intent::Resume),
            Item::Restart => self.send(shell, Intent::PlayAgain),
            Item::GiveUp => self.send(shell, Intent::GiveUp),
            Item::Cards => {
                return Next::open(RulesSummary::of_match(self.set.round().game().setup(), &[]));
            }
            Item::Settings => return Next::open(SettingsForm::new(shell)),
            Item::Edit => {
                self.send(shell, Intent::Quit);
                shell.position = Some(self.set.round().game().clone());
                return if self.over_editor {
                    Next::Back
                } else {
                    Next::Replace(Box::new(Editor::new(shell)))
                };
            }
            Item::Quit if self.set.is_mid_set() => {
                self.is_quitting = true;
                ui.change_screen(None);
            }
            Item::Quit => {
                self.send(shell, Intent::Quit);
                return Next::Back;
            }
            Item::Leave => return Next::Back,
        }
        Next::Stay
    }

    pub(super) fn ask_about_the_set(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let answers = [("leave", tr("leave_for_now")), ("end set", tr("end_set"))];
        let answer = ui.question(tr("end_set_question"), tr("end_set_detail"), &answers);
        self.is_quitting = answer.is_none();
        if answer == Some("end set") {
            self.send(shell, Intent::Quit);
        }
        Next::back_if(matches!(answer, Some("leave" | "end set")))
    }
}
