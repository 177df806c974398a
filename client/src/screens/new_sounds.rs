//! Music and sounds that the player has dropped or chosen, on their way into the game's folder.

use std::path::PathBuf;

use counterstack_shared::files::{self, FileError};
use counterstack_shared::text;

use super::{Alert, Next, Screen, Shell};
use crate::messages::{explain, tr, tr_with};
use crate::paint::{Cut, theme};
use crate::platform::{self, Audition, Background};
use crate::sound::SoundSettings;
use crate::sound::own::{self, Kept, OwnSounds};
use crate::ui::{GAP, Intent, ROW, Ui};

/// A dialog has room for no more reasons. The rest are only named.
const REFUSALS_SHOWN: usize = 3;

enum Stage {
    Waiting,
    Listening(Audition),
    Copying(Background<Result<Kept, FileError>>),
}

pub(super) struct NewSounds {
    /// Each with the name of the folder that it came in.
    files: Vec<(PathBuf, Option<String>)>,
    done: usize,
    stage: Stage,
    /// How many pieces of music, and how many sounds.
    kept: [usize; 2],
    refused: Vec<FileError>,
}

impl NewSounds {
    /// If most of the files are recordings, and none is named as a replay. A folder of downloads
    /// with a song in it is still the library's.
    pub(super) fn among(paths: &[PathBuf]) -> Option<Self> {
        let mut files = Vec::new();
        for path in paths {
            match files::list(path) {
                Ok(inside) if !inside.is_empty() => {
                    files.extend(
                        inside
                            .into_iter()
                            .map(|it| (it, Some(own::file_name(path)))),
                    );
                }
                _ => files.push((path.clone(), None)),
            }
        }
        let is_a_replay = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default();
            [files::REPLAY_EXTENSION, "ttrm", "ttr"]
                .iter()
                .any(|it| extension.eq_ignore_ascii_case(it))
        };
        let recordings = files.iter().filter(|it| own::is_a_recording(&it.0)).count();
        if 2 * recordings < files.len().max(1) || files.iter().any(|it| is_a_replay(&it.0)) {
            return None;
        }
        // An album's cover is no mistake.
        files.retain(|it| own::is_a_recording(&it.0));
        Some(Self {
            files,
            done: 0,
            stage: Stage::Waiting,
            kept: [0; 2],
            refused: Vec::new(),
        })
    }

    /// Returns what has become of the next file, once that is known.
    fn work(&mut self, shell: &Shell) -> Option<Result<Kept, FileError>> {
        let (path, pack) = self.files[self.done].clone();
        self.stage = match &mut self.stage {
            Stage::Waiting if platform::is_readable_yet(&path) => {
                Stage::Listening(Audition::start(&path))
            }
            Stage::Waiting => return None,
            Stage::Listening(audition) => match audition.verdict()? {
                Err(fault) => return Some(Err(FileError::contents(&path, own::cause_of(fault)))),
                Ok(seconds) => {
                    let home = shell.profile.home.clone();
                    let keep = move || own::keep(&home, &path, seconds, pack.as_deref());
                    Stage::Copying(Background::start(std::iter::once_with(keep)))
                }
            },
            Stage::Copying(copy) => return copy.ready().pop(),
        };
        None
    }

    fn report(&self) -> Alert {
        let mut lines = Vec::new();
        let [pieces, sounds] = self.kept;
        lines.extend((pieces > 0).then(|| tr_with("sound_added_music", &[("count", &pieces)])));
        lines.extend((sounds > 0).then(|| tr_with("sound_added_clips", &[("count", &sounds)])));
        let count = self.files.len() - pieces - sounds;
        lines.extend((count > 0).then(|| tr_with("sound_left_out", &[("count", &count)])));
        for error in self.refused.iter().take(REFUSALS_SHOWN) {
            lines.push(format!(
                "{}: {}",
                own::file_name(error.path()),
                explain(&error.reason())
            ));
        }
        let others = self.refused.iter().skip(REFUSALS_SHOWN);
        let others = Vec::from_iter(others.map(|error| own::file_name(error.path())));
        lines.extend((!others.is_empty()).then(|| text::plain(&others.join(", "), 140)));
        match pieces + sounds {
            0 => Alert::warning(tr("sound"), &lines.join("\n")),
            _ => Alert::notice(tr("sound"), &lines.join("\n")),
        }
    }
}

impl Screen for NewSounds {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if let Some(result) = self.work(shell) {
            (self.done, self.stage) = (self.done + 1, Stage::Waiting);
            // Whoever brings a file wants to hear it.
            let settings = &mut shell.profile.settings.sound;
            match result {
                Ok(Kept::Music(_)) => {
                    self.kept[0] += 1;
                    settings.match_music = SoundSettings::OWN.to_owned();
                }
                Ok(Kept::Clip(path)) => {
                    self.kept[1] += 1;
                    settings.pack = own::pack_of(&path);
                }
                Err(error) => self.refused.push(error),
            }
        }
        let mut rows = ui.dialog((tr("sound_adding"), theme::TEXT), "", 2);
        let share = self.done as f32 / self.files.len() as f32;
        ui.progress(rows.cut_top(ui.target(ROW), GAP), "", share);
        let is_stopped = ui.button("stop", rows, tr("import_stop")) || ui.take(Intent::Back);
        match is_stopped || self.done == self.files.len() {
            true => Next::Replace(Box::new(self.report())),
            false => Next::Stay,
        }
    }

    fn close(&mut self, shell: &mut Shell) {
        if let Stage::Copying(copy) = &mut self.stage {
            copy.wait();
        }
        shell.own_sounds = OwnSounds::find(&shell.profile.home);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_album_is_for_the_music_and_a_folder_of_downloads_for_the_library() {
        let taken = |names: &[&str]| {
            let folder = tempfile::tempdir().unwrap();
            names
                .iter()
                .for_each(|it| std::fs::write(folder.path().join(it), "").unwrap());
            let loose = Vec::from_iter(names.iter().map(|it| folder.path().join(it)));
            let [whole, loose] = [&[folder.path().to_owned()], &loose[..]]
                .map(|it| NewSounds::among(it).map(|it| it.files.len()));
            assert_eq!(whole, loose);
            whole
        };
        assert_eq!(taken(&["1.FLAC", "2.mp3", "cover.jpg"]), Some(2));
        assert_eq!(taken(&["1.mp3", "2.mp3", "final.ttrm"]), None);
        assert_eq!(taken(&["1.mp3", "a.pdf", "b.zip"]), None);
        assert_eq!(taken(&[]), None);
    }
}
