//! The list of saved matches.

use std::cell::OnceCell;
use std::path::PathBuf;

use counterstack_shared::files::{self, FileError, REPLAY_EXTENSION};
use counterstack_shared::replay::Summary;
use counterstack_shared::text;
use macroquad::math::Rect;

use super::result::headline;
use super::{Next, Screen, Viewer};
use crate::messages::{clock, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::shell::Shell;
use crate::tools::summarise;
use crate::ui::{GAP, List, Ui};

struct Entry {
    path: PathBuf,
    /// Its date and figures. A file is read when it first scrolls into view, so a long list opens at once.
    details: OnceCell<Result<(String, Summary), FileError>>,
}

pub(super) struct Replays {
    folder: PathBuf,
    entries: Vec<Entry>,
    list: List,
}

impl Replays {
    pub(super) fn new(shell: &mut Shell) -> Self {
        let folder = shell.home.path("replays");
        let listing = folder.read_dir().inspect_err(|error| {
            if error.kind() != std::io::ErrorKind::NotFound {
                shell.complain(&FileError::contents(&folder, error));
            }
        });
        let mut paths: Vec<PathBuf> =
            listing.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case(REPLAY_EXTENSION))
        });
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse((path.metadata().and_then(|file| file.modified()).ok(), path.clone()))
        });
        Self {
            folder,
            entries: paths
                .into_iter()
                .map(|path| Entry { path, details: OnceCell::new() })
                .collect(),
            list: List::default(),
        }
    }
}

impl Entry {
    fn draw(&self, canvas: &mut Canvas, row: Rect) {
        let read = || {
            summarise(&self.path)
                .map(|(ended_at, summary)| (files::local_time(ended_at, "%Y-%m-%d %H:%M"), summary))
        };
        let mut lower = row.inset(0.0, 8.0);
        let mut upper = lower.cut_top(26.0, 0.0);
        let Ok((date, summary)) = self.details.get_or_init(read) else {
            canvas.text(
                upper,
                &text::printable(self.path.file_name().unwrap_or_default().as_ref()),
                Style::display(19.0).muted(),
            );
            return canvas.text(
                lower,
                tr("replays_unreadable"),
                Style::body(14.0).color(theme::CORAL),
            );
        };
        let players = match &summary.players[..] {
            [first, second] => {
                tr_with("replays_duel", &[("first", &first.name), ("second", &second.name)])
            }
            [alone] => alone.name.to_string(),
            players => tr_with("replays_many", &[("count", &players.len())]),
        };
        canvas.text(
            upper.cut_right(64.0, GAP),
            &clock(summary.ticks),
            Style::display(19.0).right(),
        );
        canvas.text(upper, &players, Style::display(19.0));
        canvas.text(lower.cut_right(134.0, GAP), date, Style::body(14.0).muted().right());
        canvas.text(
            lower,
            &format!("{}  ·  {}", headline(summary), summary.rules),
            Style::body(14.0).muted(),
        );
    }
}

impl Screen for Replays {
    fn frame(&mut self, _: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("menu_replays"), 720.0);
        let kept_in = tr_with("replays_folder", &[("folder", &text::printable(&self.folder))]);
        ui.canvas.paragraph(
            column.cut_bottom(38.0, GAP),
            &kept_in,
            Style::body(13.0).muted().centre(),
        );
        if self.entries.is_empty() {
            ui.canvas.paragraph(
                column.centred(400.0, 100.0),
                tr("replays_empty"),
                Style::body(19.0).centre(),
            );
        }
        match ui.list(
            "replays",
            column,
            &mut self.list,
            (self.entries.len(), 62.0),
            |canvas, row, index| self.entries[index].draw(canvas, row),
        ) {
            Some(index) => Next::open_or_explain(
                Viewer::open(&self.entries[index].path),
                tr("cannot_open_replay"),
            ),
            None => Next::back_if(back),
        }
    }
}
