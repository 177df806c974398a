//! Waiting for a clip, and then being told where it is.

use std::path::{Path, PathBuf};
use std::time::Duration;

use counterstack_shared::{files, text};

use crate::messages::{explain, sentence, tr, tr_with};
use crate::paint::{Cut, theme};
use crate::platform::{self, Background, IS_BROWSER};
use crate::play::clip::{CHAT_LIMIT, Clip, Making, Progress, Subject, megabytes};
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::ui::{GAP, Intent, ROW, Ui};

/// A page works only within its frames, and here nothing else needs their time.
const PAGE_WORK: Duration = Duration::from_millis(40);

pub(super) struct SavingClip {
    title: String,
    /// Empty until it is made.
    clip: Clip,
    state: State,
}

enum State {
    Making(Background<Progress>, f32),
    /// In a page, under this name alone.
    Saved(PathBuf),
    /// The clip is kept, to be tried again.
    NotSaved(String),
}

impl SavingClip {
    pub(super) fn start(subject: Subject, title: String) -> Self {
        Self {
            title,
            clip: Clip::default(),
            state: State::Making(Background::start(Making::new(subject)), 0.0),
        }
    }

    fn poll(&mut self, shell: &Shell, ui: &mut Ui) {
        let until = platform::now() + PAGE_WORK;
        while let State::Making(work, done) = &mut self.state {
            match work.ready().pop() {
                Some(Progress::Working(share)) => *done = share,
                Some(Progress::Done(clip)) => {
                    self.clip = clip;
                    self.save(shell, ui);
                }
                None => {}
            }
            if !IS_BROWSER || platform::now() >= until {
                break;
            }
        }
    }

    fn save(&mut self, shell: &Shell, ui: &mut Ui) {
        let saved = if IS_BROWSER {
            let name = files::usual_path(Path::new(""), &self.title, "gif");
            platform::download_bytes(&name, &self.clip.gif);
            Ok(name)
        } else {
            files::save_new(
                &shell.profile.home.path("clips"),
                &self.title,
                "gif",
                &self.clip.gif,
            )
            .map(|path| std::path::absolute(&path).unwrap_or(path))
        };
        self.state = saved.map_or_else(
            |error| State::NotSaved(sentence(&explain(&error))),
            State::Saved,
        );
        ui.change_screen(None);
    }

    fn whereabouts(&self, path: &Path) -> String {
        let file = text::printable(path);
        let place = match IS_BROWSER {
            true => tr_with("clip_downloaded", &[("file", &file)]),
            false => tr_with("clip_saved_in", &[("file", &file)]),
        };
        let figures = tr_with(
            "clip_figures",
            &[
                ("size", &megabytes(self.clip.gif.len())),
                ("width", &self.clip.size[0]),
                ("height", &self.clip.size[1]),
                ("rate", &self.clip.frames_per_second),
            ],
        );
        let told = format!("{figures}\n{place}");
        match self.clip.gif.len() > CHAT_LIMIT {
            true => format!("{told}\n{}", tr("clip_large")),
            false => told,
        }
    }
}

impl Screen for SavingClip {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        self.poll(shell, ui);
        let height = ui.target(ROW);
        let leaves = match &self.state {
            State::Making(_, done) => {
                let mut rows = ui.dialog((tr("clip_making"), theme::TEXT), "", 2);
                ui.progress(rows.cut_top(height, GAP), "", *done);
                ui.button("cancel", rows, tr("cancel"))
            }
            State::Saved(path) => {
                let text = self.whereabouts(path);
                let mut rows = ui.dialog((tr("clip_saved"), theme::TEXT), &text, 2);
                let leaves = ui.button("ok", rows.cut_top(height, GAP), tr("ok"));
                // A browser may hold back a download that no tap has asked for.
                if IS_BROWSER && ui.button("download", rows, tr("download")) {
                    platform::download_bytes(path, &self.clip.gif);
                } else if !IS_BROWSER && ui.button("copy", rows, tr("clip_copy_path")) {
                    platform::copy(&path.to_string_lossy());
                    shell.inform(tr("clip_path_copied"));
                }
                leaves
            }
            State::NotSaved(why) => {
                let mut rows = ui.dialog((tr("clip_not_saved"), theme::CORAL), why, 2);
                if ui.button("again", rows.cut_top(height, GAP), tr("clip_again")) {
                    self.save(shell, ui);
                }
                ui.button("cancel", rows, tr("cancel"))
            }
        };
        Next::back_if(leaves || ui.take(Intent::Back))
    }
}
