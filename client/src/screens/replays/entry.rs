//! One file in the library's list.

use std::cmp::Ordering;
use std::path::PathBuf;

use counterstack_shared::files::{self, FileError};
use counterstack_shared::text;
use macroquad::math::Rect;

use crate::library::{self, Digest, Note};
use crate::messages::{clock, tr, tr_with};
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::screens::result::headline;
use crate::ui::GAP;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shelf {
    All,
    Starred,
    Won,
    Lost,
}

pub(super) struct Entry {
    pub(super) path: PathBuf,
    pub(super) note: Note,
    /// Once the file has been read.
    pub(super) digest: Option<Result<Digest, FileError>>,
    pub(super) is_gone: bool,
    /// All that the row says, in lower case.
    words: String,
}

impl Entry {
    pub(super) fn new(path: PathBuf, note: Note) -> Self {
        Self { path, note, digest: None, is_gone: false, words: String::new() }
    }

    pub(super) fn describe(&mut self, digest: Result<Digest, FileError>) {
        self.digest = Some(digest);
        self.reindex();
    }

    pub(super) fn reindex(&mut self) {
        let names = self
            .sound()
            .into_iter()
            .flat_map(|digest| &digest.last().players)
            .map(|player| player.name.to_string());
        let rest = self.sound().into_iter().flat_map(|digest| [date(digest), self.result(digest)]);
        self.words =
            names.chain(rest).chain([self.title()]).collect::<Vec<_>>().join(" ").to_lowercase();
    }

    pub(super) fn sound(&self) -> Option<&Digest> {
        self.digest.as_ref()?.as_ref().ok()
    }

    /// Every word of `filter`, which is in lower case, must be somewhere in the row.
    pub(super) fn matches(&self, shelf: Shelf, filter: &str) -> bool {
        let is_on_shelf = match shelf {
            Shelf::All => true,
            Shelf::Starred => self.note.starred,
            Shelf::Won => self.standing() == Some(Ordering::Greater),
            Shelf::Lost => self.standing() == Some(Ordering::Less),
        };
        is_on_shelf
            && !self.is_gone
            && filter.split_whitespace().all(|word| self.words.contains(word))
    }

    /// The player's wins against the most that an opponent had.
    fn standing(&self) -> Option<Ordering> {
        let (digest, own) = (self.sound()?, self.note.own.as_ref()?);
        let is_mate = |name| {
            digest
                .rounds
                .iter()
                .any(|round| round.winners.contains(own) && round.winners.contains(name))
        };
        let others = digest
            .last()
            .players
            .iter()
            .map(|player| &player.name)
            .filter(|&name| name != own && !is_mate(name));
        Some(digest.wins(own).cmp(&others.map(|name| digest.wins(name)).max()?))
    }

    fn players(&self) -> String {
        match self.sound().map(|digest| &digest.last().players[..]) {
            None => text::printable(library::name_of(&self.path).as_ref()),
            Some([alone]) => alone.name.to_string(),
            Some([first, second]) => {
                tr_with("replays_duel", &[("first", &first.name), ("second", &second.name)])
            }
            Some(players) => tr_with("replays_many", &[("count", &players.len())]),
        }
    }

    pub(super) fn title(&self) -> String {
        self.note.title.as_ref().map_or_else(|| self.players(), ToString::to_string)
    }

    fn result(&self, digest: &Digest) -> String {
        let (last, rounds) = (digest.last(), digest.rounds.len());
        let result = match &last.players[..] {
            _ if rounds == 1 => headline(last),
            [first, second] => tr_with(
                "replays_set",
                &[("first", &digest.wins(&first.name)), ("second", &digest.wins(&second.name))],
            ),
            _ => tr_with("replays_rounds", &[("rounds", &rounds)]),
        };
        let assisted =
            digest.rounds.iter().flat_map(|round| &round.players).any(|player| player.assisted);
        let parts = [
            self.note.title.as_ref().map(|_| self.players()),
            Some(result),
            Some(last.rules.to_string()),
            (rounds > 1 && !last.complete).then(|| tr("result_unfinished").to_owned()),
            self.note.retry.then(|| tr("replays_retry").to_owned()),
            (assisted && !self.note.retry).then(|| tr("note_assisted").to_owned()),
            self.note.recorded_at.is_none().then(|| tr("replays_imported").to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, row: Rect) {
        let mut lower = row.inset(0.0, 6.0);
        let mut upper = lower.cut_top(26.0, 0.0);
        if self.note.starred {
            canvas.icon(Icon::Star, upper.cut_left(18.0, 6.0).center(), 18.0, theme::AMBER);
        }
        match &self.digest {
            Some(Ok(digest)) => {
                canvas.text(
                    upper.cut_right(64.0, GAP),
                    &clock(digest.ticks()),
                    Style::display(19.0).right(),
                );
                canvas.text(upper, &self.title(), Style::display(19.0));
                canvas.text(
                    lower.cut_right(126.0, GAP),
                    &date(digest),
                    Style::body(14.0).muted().right(),
                );
                canvas.text(lower, &self.result(digest), Style::body(14.0).muted());
            }
            Some(Err(_)) => {
                canvas.text(upper, &self.title(), Style::display(19.0).muted());
                canvas.text(lower, tr("replays_unreadable"), Style::body(14.0).color(theme::CORAL));
            }
            None => canvas.text(upper, "…", Style::display(19.0).muted()),
        }
    }
}

fn date(digest: &Digest) -> String {
    files::local_time(digest.ended_at, files::Precision::Minute)
}
