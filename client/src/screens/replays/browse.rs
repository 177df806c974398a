//! Finding replays anywhere on the disk: one, a folder of them, or a folder to watch.

use std::path::{Path, PathBuf};

use counterstack_shared::text;
use macroquad::math::Rect;

use super::Opening;
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::profile::library;
use crate::profile::progress::transfer;
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen, progress};
use crate::ui::{Field, GAP, List, ROW, Ui};

const LONGEST_PATH: usize = 1000;

pub(in crate::screens) struct Browse {
    folder: PathBuf,
    typed: Field,
    /// The folder above, then the replays, then the folders. Each says whether it is a folder.
    entries: Vec<(bool, PathBuf)>,
    list: List,
    /// Whether it is exported progress that is wanted, and no replay.
    is_for_progress: bool,
}

impl Browse {
    pub(super) fn new(shell: &mut Shell) -> Self {
        Self::at(shell, Self::usual_folder(), false)
    }

    pub(in crate::screens) fn for_progress(shell: &mut Shell) -> Self {
        Self::at(shell, Self::usual_folder(), true)
    }

    fn usual_folder() -> PathBuf {
        let home = std::env::home_dir().unwrap_or_default();
        let usual = [home.join("Downloads"), home]
            .into_iter()
            .find(|folder| folder.is_dir());
        usual.unwrap_or_else(|| ".".into())
    }

    fn at(shell: &mut Shell, folder: PathBuf, is_for_progress: bool) -> Self {
        let is_wanted = if is_for_progress {
            transfer::is_named_as_one
        } else {
            library::is_named_as_a_replay
        };
        let folder = folder.canonicalize().unwrap_or(folder);
        let listing = folder
            .read_dir()
            .inspect_err(|error| shell.complain(&format!("{}: {error}", text::printable(&folder))));
        let paths = listing
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let visible = paths
            .filter(|path| !library::name_of(path).starts_with('.'))
            .map(|path| (path.is_dir(), path));
        let mut entries: Vec<_> = visible
            .filter(|(is_folder, path)| *is_folder || is_wanted(path))
            .collect();
        entries.sort();
        entries.splice(0..0, folder.parent().map(|above| (true, above.to_owned())));
        Self {
            typed: Field::new(&text::printable(&folder), LONGEST_PATH),
            folder,
            entries,
            list: List::default(),
            is_for_progress,
        }
    }

    /// Returns whether the whole folder is to be imported.
    fn foot(&self, shell: &mut Shell, ui: &mut Ui, mut foot: Rect) -> bool {
        let watched = &mut shell.profile.settings.import.watch;
        let help = match watched.trim() {
            "" => tr("browse_help").to_owned(),
            folder => tr_with(
                "browse_watching",
                &[("folder", &text::printable(folder.as_ref()))],
            ),
        };
        ui.canvas.paragraph(
            foot.cut_bottom(38.0, GAP),
            &help,
            Style::body(14.0).muted().centre(),
        );
        let [import, watch] = foot.columns(GAP);
        let imports = ui.button("import folder", import, tr("browse_import"));
        let is_watching = !watched.trim().is_empty();
        if ui.button(
            "watch folder",
            watch,
            if is_watching {
                tr("browse_unwatch")
            } else {
                tr("browse_watch")
            },
        ) {
            *watched = if is_watching {
                String::new()
            } else {
                self.folder.to_string_lossy().into()
            };
        }
        imports
    }
}

/// A path as people paste it: in quotes, as a link, or from their home.
pub(in crate::screens) fn meant(typed: &str) -> PathBuf {
    let typed = typed.trim().trim_matches(['"', '\'']);
    match (
        typed.strip_prefix("file://"),
        Path::new(typed).strip_prefix("~"),
    ) {
        (Some(link), _) => percent_encoding::percent_decode_str(link)
            .decode_utf8_lossy()
            .into_owned()
            .into(),
        (None, Ok(rest)) => std::env::home_dir().unwrap_or_default().join(rest),
        (None, Err(_)) => typed.into(),
    }
}

impl Screen for Browse {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(
            if self.is_for_progress {
                tr("progress_choose")
            } else {
                tr("replays_open")
            },
            760.0,
        );
        let foot =
            (!self.is_for_progress).then(|| column.cut_bottom(ui.target(ROW) + GAP + 38.0, GAP));
        let entered = ui.field(
            "path",
            column.cut_top(ui.target(ROW), GAP),
            &mut self.typed,
            "",
        );
        let chosen = ui.list(
            "files",
            column,
            &mut self.list,
            (self.entries.len(), 38.0),
            |canvas, row, index| {
                let (is_folder, path) = &self.entries[index];
                let name = if Some(&**path) == self.folder.parent() {
                    "..".to_owned()
                } else {
                    text::printable(library::name_of(path).as_ref())
                };
                let (slash, color) = if *is_folder {
                    ("/", theme::TEXT)
                } else {
                    ("", theme::accent())
                };
                canvas.text(
                    row,
                    &format!("{name}{slash}"),
                    Style::body(16.0).color(color),
                );
            },
        );
        let whole_folder = foot.is_some_and(|foot| self.foot(shell, ui, foot));
        let typed = entered.then(|| self.folder.join(meant(&self.typed.text())));
        match typed.or(chosen.map(|index| self.entries[index].1.clone())) {
            Some(folder) if folder.is_dir() => {
                *self = Self::at(shell, folder, self.is_for_progress)
            }
            Some(file) if self.is_for_progress => {
                return Next::Replace(Box::new(progress::import(shell, &file)));
            }
            Some(file) => return Next::Replace(Box::new(Opening::files(shell, vec![file]))),
            None if whole_folder => {
                return Next::Replace(Box::new(Opening::files(shell, vec![self.folder.clone()])));
            }
            None => {}
        }
        Next::back_if(back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_read_as_people_paste_it() {
        for typed in ["/a b/c", " \"/a b/c\" ", "'/a b/c'", "file:///a%20b/c"] {
            assert_eq!(meant(typed), Path::new("/a b/c"));
        }
        assert_eq!(
            meant("~/c"),
            std::env::home_dir().unwrap_or_default().join("c")
        );
    }
}
