//! The library of saved matches.

mod browse;
mod catalogue;
mod entry;
mod import_report;
mod name_question;
mod opening;

use std::path::{Path, PathBuf};

pub(super) use browse::meant;
use counterstack_shared::{files, text};
pub(super) use entry::players;
use macroquad::input::KeyCode;
use macroquad::math::Rect;
pub(super) use name_question::NameQuestion;
pub(super) use opening::{Opening, tell_of_watched};

use super::{Next, Online, Screen, Viewer, menu};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform;
use crate::play::online::Errand;
use crate::profile::library::Title;
use crate::screens::shell::Shell;
use crate::ui::{Field, GAP, Intent, List, ROW, Ui};
pub(super) use browse::Browse;
use catalogue::{Catalogue, Shelf};

const LINE: f32 = 42.0;

/// About the selected row.
enum Dialog {
    Rename(Field),
    DeleteForGood,
}

pub(super) struct Replays {
    catalogue: Catalogue,
    /// The library's, when the catalogue was last true.
    edition: u32,
    filter: Field,
    shelf: Shelf,
    list: List,
    in_view: Vec<usize>,
    /// The selected replay, and whether its game can be gone on with.
    selected: (PathBuf, bool),
    /// Where each replay that was deleted from this screen is, the latest last.
    deleted: Vec<PathBuf>,
    dialog: Option<Dialog>,
}

/// By the platform's own dialog, where it has one.
pub(super) fn choose_files(shell: &mut Shell) -> Next {
    match platform::ask_for_file() {
        true => Next::Stay,
        false => Next::open(Browse::new(shell)),
    }
}

impl Replays {
    pub(super) fn new(shell: &mut Shell) -> Self {
        shell.profile.library.refresh();
        Self {
            catalogue: Catalogue::of(shell.profile.library.folder.clone()),
            edition: shell.profile.library.edition(),
            filter: Field::new("", 60),
            shelf: Shelf::All,
            list: List::selecting(0),
            in_view: Vec::new(),
            selected: Default::default(),
            deleted: Vec::new(),
            dialog: None,
        }
    }

    fn list_again(&mut self, shell: &Shell) {
        let library = &shell.profile.library;
        let folder = if self.shelf == Shelf::Deleted {
            &library.deleted
        } else {
            &library.folder
        };
        self.catalogue = Catalogue::of(folder.clone());
        self.edition = library.edition();
        self.list = List::selecting(0);
    }

    fn shelves(&mut self, shell: &mut Shell, ui: &mut Ui, column: &mut Rect) -> Next {
        let mut line = column.cut_top(ui.target(LINE), 6.0);
        let [open, trends] = line.cut_right((line.w * 0.52).min(290.0), 6.0).columns(6.0);
        ui.field("filter", line, &mut self.filter, tr("replays_filter"));
        let mut next = Next::Stay;
        if ui.button("open", open, tr("replays_open")) {
            next = choose_files(shell);
        }
        if ui.button("trends", trends, tr("progress")) {
            next = Next::open(super::progress::ProgressScreen::new(shell));
        }
        let shelves = [
            (Shelf::All, "all", tr("replays_all")),
            (Shelf::Starred, "starred", tr("replays_starred")),
            (Shelf::Won, "won", tr("replays_won")),
            (Shelf::Lost, "lost", tr("replays_lost")),
            (Shelf::Deleted, "deleted", tr("replays_deleted")),
        ];
        let places = column.cut_top(ui.target(36.0), GAP).columns::<5>(6.0);
        for ((shelf, id, label), place) in shelves.into_iter().zip(places) {
            if ui.tab(id, place, label, self.shelf == shelf) {
                let before = std::mem::replace(&mut self.shelf, shelf);
                if (before == Shelf::Deleted) != (shelf == Shelf::Deleted) {
                    self.list_again(shell);
                }
            }
        }
        next
    }

    /// Where the replays are, and the ways to take them all away and to undo a deletion.
    fn foot(&mut self, shell: &mut Shell, ui: &mut Ui, column: &mut Rect) {
        let mut line = column.cut_bottom(ui.target(38.0), 6.0);
        let width = (line.w * 0.3).min(170.0);
        if platform::IS_BROWSER
            && ui.button(
                "download all",
                line.cut_right(width, 6.0),
                tr("replays_download_all"),
            )
        {
            platform::download(&shell.profile.library.folder);
        }
        let is_typing = ui.focus() == Some("filter");
        if !self.deleted.is_empty()
            && (ui.button(
                "undo",
                line.cut_right(width, 6.0),
                &ui.with_key(tr("control_undo"), "U"),
            ) || (!is_typing && ui.pressed(KeyCode::U)))
            && let Some(deleted) = self.deleted.pop()
        {
            _ = shell
                .profile
                .library
                .restore(&deleted)
                .inspect_err(|error| shell.report(error));
            self.list_again(shell);
        }
        let kept = match platform::IS_BROWSER {
            true => tr("replays_in_this_browser").to_owned(),
            false => tr_with(
                "replays_in",
                &[("folder", &text::printable(&shell.profile.library.folder))],
            ),
        };
        ui.canvas
            .fitted_paragraph(line.inset(4.0, 2.0), &kept, Style::body(13.0).muted());
    }

    fn page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("menu_replays"), 760.0);
        let rows = self.catalogue.rows();
        let is_searching = self.catalogue.is_searching();
        let is_bare = self.catalogue.is_empty() && !is_searching;
        ui.prefer_focus(if is_bare { "open" } else { "replays" });
        let next = Next::back_if(back).or(self.shelves(shell, ui, &mut column));
        self.foot(shell, ui, &mut column);
        // A shelf or an undo may just have started the list again.
        if rows == 0 || self.catalogue.rows() == 0 {
            let percent = self
                .catalogue
                .percent_searched()
                .map(|percent| format!(" {percent}%"));
            let loading = format!("{}{}", tr("loading"), percent.unwrap_or_default());
            let help = match self.shelf {
                _ if self.catalogue.is_searching() => &loading,
                Shelf::Deleted if is_bare => tr("replays_none_deleted"),
                _ if is_bare => tr("replays_empty"),
                _ => tr("replays_no_match"),
            };
            ui.canvas.paragraph(
                column.centred(400.0, 100.0),
                help,
                Style::body(19.0).centre(),
            );
            return next;
        }

        let lines = if column.w < 600.0 { 2.0 } else { 1.0 };
        let actions = column.cut_bottom(lines * (ui.target(LINE) + 6.0) - 6.0, GAP);
        let before = self.list.selected();
        self.in_view.clear();
        let chosen = ui.list(
            "replays",
            column,
            &mut self.list,
            (rows, 58.0),
            |canvas, rect, row| {
                let entry = self.catalogue.row(row);
                entry.draw(canvas, rect, shell.profile.library.note(&entry.path));
                self.in_view.push(row);
            },
        );
        let path = self.catalogue.row(self.list.selected()).path.clone();
        if path != self.selected.0 {
            self.selected = (
                path.clone(),
                shell.profile.library.unfinished.of(&path).is_some(),
            );
        }
        let action = match self.shelf {
            Shelf::Deleted => self.actions_for_the_deleted(shell, ui, actions, &path),
            _ => self.actions(shell, ui, actions, &path),
        };
        if self.dialog.is_some() {
            ui.change_screen(None);
        }
        next.or(action).or(if chosen == Some(before) {
            watch(shell, &path)
        } else {
            Next::Stay
        })
    }

    fn actions(&mut self, shell: &mut Shell, ui: &mut Ui, area: Rect, path: &Path) -> Next {
        let can_resume = self.selected.1;
        let on_list = ui.focus() == Some("replays");
        let server = platform::ladder_server(&shell.profile.settings.online.server);
        let others = [can_resume, server.is_some(), platform::IS_BROWSER].map(usize::from);
        let count = 4 + others.iter().sum::<usize>();
        let mut places = ui.spread(area, count, LINE, 6.0);
        let mut asked = |ui: &mut Ui, id, label, key: Option<KeyCode>| {
            ui.button(id, places.take(), label) || key.is_some_and(|key| on_list && ui.pressed(key))
        };
        let note = shell
            .profile
            .library
            .note(path)
            .cloned()
            .unwrap_or_default();
        let mut next = Next::Stay;
        if asked(ui, "watch", tr("replays_watch"), None) {
            next = watch(shell, path);
        }
        if can_resume && asked(ui, "resume", tr("resume"), None) {
            next = menu::resume(shell, ui, path);
        }
        let starred = !note.starred;
        let label = if note.starred {
            tr("replays_unstar")
        } else {
            tr("replays_star")
        };
        if asked(ui, "star", label, Some(KeyCode::S)) {
            shell
                .profile
                .library
                .annotate(path, move |note| note.starred = starred);
        }
        if asked(ui, "rename", tr("replays_rename"), Some(KeyCode::F2)) {
            let title = self.catalogue.row(self.list.selected()).title(Some(&note));
            self.dialog = Some(Dialog::Rename(Field::new(&title, Title::MAX_CHARS)));
        }
        if asked(ui, "delete", tr("replays_delete"), Some(KeyCode::Delete)) {
            let deleted = shell.profile.library.delete(path);
            self.deleted.extend(deleted.as_ref().ok().cloned());
            self.take_out(shell, deleted.map(drop));
        }
        if let Some(server) = server
            && asked(ui, "publish", tr("publish"), None)
        {
            match files::load_recording(path) {
                Ok(recording) => {
                    next = Online::visit(shell, server, Errand::Publish(recording.to_bytes()))
                }
                Err(error) => shell.report(&error),
            }
        }
        if platform::IS_BROWSER && asked(ui, "download", tr("download"), None) {
            match files::read_up_to(path, 0) {
                Ok(_) => platform::download(path),
                Err(error) => shell.report(&error),
            }
        }
        next
    }

    fn actions_for_the_deleted(
        &mut self,
        shell: &mut Shell,
        ui: &mut Ui,
        line: Rect,
        path: &Path,
    ) -> Next {
        let [view, restore, for_good] = Rect {
            h: ui.target(LINE),
            ..line
        }
        .columns(6.0);
        let watches = ui.button("watch", view, tr("replays_watch"));
        if ui.button("restore", restore, tr("replays_restore")) {
            let restored = shell.profile.library.restore(path);
            self.deleted.retain(|deleted| deleted != path);
            self.take_out(shell, restored.map(drop));
        }
        if ui.button("for good", for_good, tr("replays_for_good")) {
            self.dialog = Some(Dialog::DeleteForGood);
        }
        if watches {
            watch(shell, path)
        } else {
            Next::Stay
        }
    }

    /// Takes the selected row out of the list, if its file has been moved.
    fn take_out(&mut self, shell: &mut Shell, moved: Result<(), files::FileError>) {
        match moved {
            Ok(()) => self.catalogue.remove(self.list.selected()),
            Err(error) => shell.report(&error),
        }
        self.edition = shell.profile.library.edition();
    }

    /// Returns whether the dialog stays open.
    fn ask(&mut self, shell: &mut Shell, ui: &mut Ui, dialog: &mut Dialog) -> bool {
        let entry = self.catalogue.row(self.list.selected());
        let path = entry.path.clone();
        let Dialog::Rename(field) = dialog else {
            let title = entry.title(shell.profile.library.note(&path));
            let answers = [("ok", tr("replays_for_good"))];
            let answer = ui.question(tr("replays_for_good_question"), &title, &answers);
            if answer == Some("ok") {
                let removed = shell.profile.library.delete_for_good(&path);
                self.deleted.retain(|deleted| *deleted != path);
                self.take_out(shell, removed);
            }
            return answer.is_none();
        };
        let mut rows = ui.dialog((tr("replays_rename"), theme::TEXT), "", 2);
        let entered = ui.field("title", rows.cut_top(ui.target(ROW), GAP), field, "");
        let [cancel, confirm] = rows.columns(GAP);
        let cancelled = ui.button("cancel", cancel, tr("cancel")) || ui.take(Intent::Back);
        let confirmed = ui.button("ok", confirm, tr("ok")) || entered;
        if confirmed {
            let title = Some(Title::new(&field.text())).filter(|title| !title.is_empty());
            shell
                .profile
                .library
                .annotate(&path, move |note| note.title = title.clone());
        }
        !(cancelled || confirmed)
    }
}

fn watch(shell: &Shell, replay: &Path) -> Next {
    Next::open_or_explain(Viewer::open(shell, replay), tr("cannot_open_replay"))
}

impl Screen for Replays {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        platform::ask_for_lasting_storage();
        // The watched folder may have given more.
        if self.edition != shell.profile.library.edition() && self.dialog.is_none() {
            self.list_again(shell);
        }

        self.catalogue
            .update(shell, self.shelf, &self.filter.text(), &self.in_view);

        let dialog = self.dialog.take();
        let next = ui.beneath(dialog.is_some(), |ui| self.page(shell, ui));
        if let Some(mut dialog) = dialog {
            match self.ask(shell, ui, &mut dialog) {
                true => self.dialog = Some(dialog),
                false => ui.change_screen(None),
            }
        }
        next
    }

    /// The selected game may have been played to its end meanwhile.
    fn uncovered(&mut self, shell: &mut Shell) {
        if std::mem::take(&mut self.selected).1 {
            self.list_again(shell);
        }
    }
}
