//! The library of saved matches.

mod browse;
mod entry;
mod trends;

use std::path::Path;

use counterstack_shared::files::FileError;
use counterstack_shared::text;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::{Next, Screen, Viewer};
use crate::library::{self, CAP, Digest, Title};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform::{self, Background};
use crate::shell::Shell;
use crate::ui::{Field, GAP, Intent, List, ROW, Ui};
use browse::Browse;
use entry::{Entry, Shelf};
use trends::Trends;

const LINE: f32 = 42.0;

enum Dialog {
    Rename(Field),
    Delete,
}

pub(super) struct Replays {
    entries: Vec<Entry>,
    /// Files are played through in the background, newest first, so that a long list opens at once.
    digests: Background<(usize, Result<Digest, FileError>)>,
    filter: Field,
    shelf: Shelf,
    list: List,
    /// With the entry that it is about.
    dialog: Option<(usize, Dialog)>,
}

impl Replays {
    pub(super) fn new(shell: &mut Shell) -> Self {
        let paths =
            shell.library.files().inspect_err(|error| shell.complain(error)).unwrap_or_default();
        let mut notes =
            shell.library.notes().inspect_err(|error| shell.complain(error)).unwrap_or_default();
        let entries = paths
            .iter()
            .map(|path| Entry::new(path.clone(), std::mem::take(notes.of(path))))
            .collect();
        let digest = |path: std::path::PathBuf| Digest::read(&path).map(|(_, digest)| digest);
        let digests = Background::start(paths.into_iter().map(digest).enumerate());
        Self {
            entries,
            digests,
            filter: Field::new("", 60),
            shelf: Shelf::All,
            list: List::selecting(0),
            dialog: None,
        }
    }

    fn shelves(&mut self, shell: &mut Shell, ui: &mut Ui, column: &mut Rect) -> Next {
        let mut line = column.cut_top(LINE, 6.0);
        let [open, trends] = line.cut_right((line.w * 0.52).min(290.0), 6.0).columns(6.0);
        ui.field("filter", line, &mut self.filter, tr("replays_filter"));
        let mut next = Next::Stay;
        if ui.button("open", open, tr("replays_open")) && !platform::ask_for_file() {
            next = Next::open(Browse::new(shell));
        }
        if ui.button("trends", trends, tr("trends")) {
            self.digests
                .wait()
                .into_iter()
                .for_each(|(index, digest)| self.entries[index].describe(digest));
            next = Next::open(Trends::of(&self.entries));
        }
        let shelves = [
            (Shelf::All, "all", tr("replays_all")),
            (Shelf::Starred, "starred", tr("replays_starred")),
            (Shelf::Won, "won", tr("replays_won")),
            (Shelf::Lost, "lost", tr("replays_lost")),
        ];
        for ((shelf, id, label), place) in
            shelves.into_iter().zip(column.cut_top(36.0, GAP).columns::<4>(6.0))
        {
            if ui.tab(id, place, label, self.shelf == shelf) {
                self.shelf = shelf;
            }
        }
        next
    }

    fn page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("menu_replays"), 760.0);
        let kept = match platform::IS_BROWSER {
            true => tr_with("replays_in_browser", &[("cap", &CAP)]),
            false => tr_with(
                "replays_folder",
                &[("folder", &text::printable(&shell.library.folder)), ("cap", &CAP)],
            ),
        };
        let style = Style::body(13.0).muted().centre();
        let height = style.wrap(&kept, column.w).len().min(4) as f32 * style.line_height();
        ui.canvas.paragraph(column.cut_bottom(height, 8.0), &kept, style);
        ui.prefer_focus(if self.entries.is_empty() { "open" } else { "replays" });
        let next = self.shelves(shell, ui, &mut column);
        let (filter, mut deeds) = (self.filter.text().to_lowercase(), column.cut_bottom(LINE, GAP));
        let shown: Vec<usize> = (0..self.entries.len())
            .filter(|&index| self.entries[index].matches(self.shelf, &filter))
            .collect();
        if shown.is_empty() {
            let help =
                if self.entries.is_empty() { tr("replays_empty") } else { tr("replays_no_match") };
            ui.canvas.paragraph(column.centred(400.0, 100.0), help, Style::body(19.0).centre());
            return if back { Next::Back } else { next };
        }
        let before = self.list.selected();
        let chosen = ui.list(
            "replays",
            column,
            &mut self.list,
            (shown.len(), 58.0),
            |canvas, row, index| {
                self.entries[shown[index]].draw(canvas, row);
            },
        );
        let download = platform::IS_BROWSER.then(|| deeds.cut_right(deeds.w * 0.22, 6.0));
        let (index, [watch, star, rename, delete]) =
            (shown[self.list.selected()], deeds.columns(6.0));
        let (entry, on_list) = (&mut self.entries[index], ui.focus() == Some("replays"));
        if ui.button("watch", watch, tr("replays_watch")) || chosen == Some(before) {
            let viewer =
                Viewer::open(&entry.path).map(|viewer| viewer.following(entry.note.own.as_ref()));
            return Next::open_or_explain(viewer, tr("cannot_open_replay"));
        }
        let label = if entry.note.starred { tr("replays_unstar") } else { tr("replays_star") };
        if ui.button("star", star, label) || (on_list && ui.pressed(KeyCode::S)) {
            entry.note.starred ^= true;
            shell.edit_notes(|notes| notes.of(&entry.path).starred = entry.note.starred);
        }
        if ui.button("rename", rename, tr("replays_rename")) || (on_list && ui.pressed(KeyCode::F2))
        {
            self.dialog =
                Some((index, Dialog::Rename(Field::new(&entry.title(), Title::MAX_CHARS))));
        }
        if ui.button("delete", delete, tr("replays_delete"))
            || (on_list && ui.pressed(KeyCode::Delete))
        {
            self.dialog = Some((index, Dialog::Delete));
        }
        if download.is_some_and(|rect| ui.button("download", rect, tr("download"))) {
            platform::download(&entry.path);
        }
        if self.dialog.is_some() {
            ui.change_screen(None);
        }
        if back { Next::Back } else { next }
    }

    /// Returns whether the dialog stays open.
    fn ask(shell: &mut Shell, ui: &mut Ui, entry: &mut Entry, dialog: &mut Dialog) -> bool {
        let (cancel, confirmed) = match dialog {
            Dialog::Rename(field) => {
                let mut rows = ui.dialog((tr("replays_rename"), theme::TEXT), "", 2);
                let entered = ui.field("title", rows.cut_top(ROW, GAP), field, "");
                let [cancel, confirm] = rows.columns(GAP);
                (
                    ui.button("cancel", cancel, tr("cancel")),
                    ui.button("ok", confirm, tr("ok")) || entered,
                )
            }
            Dialog::Delete => {
                let [cancel, confirm] = ui
                    .dialog((tr("replays_delete_question"), theme::CORAL), &entry.title(), 1)
                    .columns(GAP);
                (
                    ui.button("cancel", cancel, tr("cancel")),
                    ui.button("ok", confirm, tr("replays_delete")),
                )
            }
        };
        match dialog {
            Dialog::Rename(field) if confirmed => {
                // A replay that is worth a name is worth keeping.
                let title = Some(Title::new(&field.text())).filter(|title| !title.is_empty());
                let name = |note: &mut library::Note| {
                    (note.starred, note.title) = (note.starred || title.is_some(), title.clone())
                };
                shell.edit_notes(|notes| name(notes.of(&entry.path)));
                name(&mut entry.note);
                entry.reindex();
            }
            Dialog::Delete if confirmed => {
                shell.library.delete(&entry.path).unwrap_or_else(|error| shell.complain(&error));
                entry.is_gone = !counterstack_shared::files::exists(&entry.path);
            }
            _ => {}
        }
        !(cancel || confirmed || ui.take(Intent::Back))
    }
}

impl Screen for Replays {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        self.digests
            .ready()
            .into_iter()
            .for_each(|(index, digest)| self.entries[index].describe(digest));
        let covered = self.dialog.is_some();
        let next = ui.beneath(covered, |ui| self.page(shell, ui));
        if let Some((index, dialog)) = self.dialog.as_mut().filter(|_| covered)
            && !Self::ask(shell, ui, &mut self.entries[*index], dialog)
        {
            self.dialog = None;
            ui.change_screen(None);
        }
        next
    }

    /// A file may have been imported, reviewed or retried meanwhile.
    fn uncovered(&mut self, shell: &mut Shell) {
        let (fresh, list) = (Self::new(shell), std::mem::take(&mut self.list));
        let list =
            if fresh.entries.len() == self.entries.len() { list } else { List::selecting(0) };
        *self =
            Self { filter: Field::new(&self.filter.text(), 60), shelf: self.shelf, list, ..fresh };
    }
}

/// Keeps a copy of a replay from anywhere, and shows it.
pub(super) fn import(shell: &Shell, path: &Path) -> Result<Viewer, FileError> {
    Viewer::open(&shell.library.import(path)?)
}
