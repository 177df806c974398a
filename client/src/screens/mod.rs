//! The screens, and the stack that they sit on.

mod alert;
mod bench;
mod broadcast;
mod coach;
mod comparison;
mod draft;
mod editor;
mod keys;
mod ladder;
mod lesson;
mod lineup;
mod menu;
mod new_sounds;
mod offline;
mod online;
mod pair;
mod player_input;
mod practice;
mod progress;
mod puzzles;
mod quit;
mod replays;
mod result;
mod rules;
mod run;
mod settings;
mod shell;
mod today;
mod training;
mod viewer;
mod welcome;

pub(crate) use alert::Alert;
pub(crate) use broadcast::Projector;
#[cfg(target_family = "wasm")]
pub(crate) use editor::Editor;
pub(crate) use menu::Menu;
pub(crate) use offline::Offline;
#[cfg(target_family = "wasm")]
pub(crate) use online::JoinForm;
pub(crate) use online::Online;
pub(crate) use shell::Shell;
pub(crate) use viewer::Viewer;
pub(crate) use welcome::Welcome;

use std::path::{Path, PathBuf};

use crate::profile::progress::transfer;
use crate::profile::{library, rulebook, skins};
use crate::ui::{Id, Ui};

pub(crate) trait Screen {
    /// Handles this frame's input, and draws.
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next;

    /// Whether the keys belong to a falling piece.
    fn is_playing(&self) -> bool {
        false
    }

    /// Whether it is talking to a server.
    fn is_connected(&self) -> bool {
        false
    }

    /// Whether closing it would lose something that the player has made.
    fn has_unkept_work(&self) -> bool {
        false
    }

    /// Offered a file that the player has opened. Returns what to do, if it is for this screen.
    fn take_file(&mut self, _shell: &mut Shell, _file: &Path) -> Option<Next> {
        None
    }

    /// Called on each frame while another screen covers this one. Returns whether it needs the
    /// player back at once.
    fn covered_frame(&mut self, _shell: &mut Shell, _ui: &mut Ui) -> bool {
        false
    }

    /// Called when it is on top again.
    fn uncovered(&mut self, _shell: &mut Shell) {}

    /// Called before it is dropped, also when the window closes.
    fn close(&mut self, _shell: &mut Shell) {}
}

pub(crate) enum Next {
    Stay,
    Open(Box<dyn Screen>),
    Replace(Box<dyn Screen>),
    Back,
    Quit,
}

impl Next {
    fn open(screen: impl Screen + 'static) -> Self {
        Self::Open(Box::new(screen))
    }

    /// Opens a screen or, if it could not be made, says why under `title`.
    fn open_or_explain(
        screen: Result<impl Screen + 'static, impl counterstack_shared::Explain>,
        title: &str,
    ) -> Self {
        screen.map_or_else(|error| Self::open(Alert::new(title, &error)), Self::open)
    }

    fn or(self, other: Self) -> Self {
        if matches!(self, Self::Stay) {
            other
        } else {
            self
        }
    }

    fn back_if(asked: bool) -> Self {
        if asked { Self::Back } else { Self::Stay }
    }
}

pub(crate) struct Screens {
    /// Each is kept with the focus to give back to it.
    stack: Vec<(Box<dyn Screen>, Option<Id>)>,
    /// Files that came during a game or as the screen changed wait here.
    opened: Vec<PathBuf>,
}

impl Screens {
    pub(crate) fn new(screens: Vec<Box<dyn Screen>>) -> Self {
        Self {
            stack: screens.into_iter().map(|screen| (screen, None)).collect(),
            opened: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.stack.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.stack.is_empty()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.stack
            .last()
            .is_some_and(|(screen, _)| screen.is_playing())
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.stack.iter().any(|(screen, _)| screen.is_connected())
    }

    pub(crate) fn has_unkept_work(&self) -> bool {
        self.stack
            .iter()
            .any(|(screen, _)| screen.has_unkept_work())
    }

    /// Answers the window's own close button, with a question if anything would be lost.
    pub(crate) fn agrees_to_quit(&mut self, shell: &Shell, ui: &mut Ui) -> bool {
        let question = quit::Question::of(shell, self.is_connected())
            .or(self.has_unkept_work().then_some(quit::Question::NotKept))
            .filter(|_| !self.is_playing() && ui.focus() != Some(quit::STAY));
        if let Some(question) = question {
            self.stack.push((Box::new(question), None));
            ui.change_screen(None);
        }
        question.is_none()
    }

    pub(crate) fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) {
        let Some(((top, focus), covered)) = self.stack.split_last_mut() else {
            return;
        };
        let wanted_back = covered.iter_mut().fold(false, |wanted, (screen, _)| {
            screen.covered_frame(shell, ui) | wanted
        });
        let mut next = top.frame(shell, ui);
        self.opened.extend(crate::platform::opened_files());
        let is_free = !top.is_playing() && matches!(next, Next::Stay);
        // A dialog would cover a room, and a file being read could cost a game some frames.
        let is_at_leisure = is_free && !top.is_connected();
        if top.is_playing() {
            shell.coaching.rest(&shell.profile);
        }
        shell.watch_folder(ui.now, is_at_leisure);
        if !self.opened.is_empty() && is_free {
            next = open_files(top.as_mut(), shell, std::mem::take(&mut self.opened));
        } else if let Some(question) = shell.name_question.take_if(|_| is_at_leisure) {
            next = Next::open(question);
        } else if let Some((title, text)) = shell.alert.take_if(|_| is_free) {
            next = Next::open(Alert::notice(title, &text));
        }
        *focus = ui.focus();
        match if wanted_back { Next::Back } else { next } {
            Next::Stay => return,
            Next::Quit => self.close(shell),
            Next::Open(screen) => self.stack.push((screen, None)),
            Next::Replace(screen) => {
                self.pop(shell);
                self.stack.push((screen, None));
            }
            Next::Back => {
                self.pop(shell);
                self.stack
                    .last_mut()
                    .into_iter()
                    .for_each(|(screen, _)| screen.uncovered(shell));
            }
        }
        ui.change_screen(self.stack.last().and_then(|&(_, focus)| focus));
    }

    pub(crate) fn close(&mut self, shell: &mut Shell) {
        while !self.is_empty() {
            self.pop(shell);
        }
        shell.coaching.rest(&shell.profile);
    }

    fn pop(&mut self, shell: &mut Shell) {
        self.stack
            .pop()
            .into_iter()
            .for_each(|(mut screen, _)| screen.close(shell));
    }
}

/// One file may be for the screen that is on top, or be rules, a skin or progress. Anything else is for the library.
fn open_files(top: &mut dyn Screen, shell: &mut Shell, paths: Vec<PathBuf>) -> Next {
    if let [file] = &paths[..]
        && transfer::is_named_as_one(file)
    {
        return Next::open(progress::import(shell, file));
    }
    if let [file] = &paths[..]
        && !library::could_be_a_replay(file)
    {
        if let Some(next) = top.take_file(shell, file) {
            return next;
        }
        if skins::is_a_picture(file) {
            return settings::import_skin(shell, file);
        }
        if rulebook::is_rule_file(file) {
            return Next::open(rules::import(shell, file));
        }
    }
    if let Some(sounds) = new_sounds::NewSounds::among(&paths) {
        return Next::open(sounds);
    }
    Next::open(replays::Opening::files(shell, paths))
}
