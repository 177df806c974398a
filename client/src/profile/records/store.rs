//! The records on disk.

use std::path::PathBuf;

use counterstack_shared::files::{self, FileError, Home};

use super::{RecordEntry, Records};
use crate::profile::Profile;
use crate::profile::stored::Stored;

impl Stored for Records {
    const VERSION: u32 = 1;
}

pub(crate) struct RecordBook {
    path: PathBuf,
    records: Records,
    /// In `records`, but not yet in the file.
    unsaved: Vec<RecordEntry>,
}

impl Profile {
    /// Takes up what another copy of the game has added. Whatever is wrong with the file is told
    /// when it is next written.
    pub(crate) fn read_records_again(&mut self) {
        let book = &mut self.records;
        if book.is_saved()
            && files::exists(&book.path)
            && let Ok(stored) = Records::read(&book.path)
        {
            book.records = stored;
        }
    }
}

impl RecordBook {
    /// With the reason, if the book is empty because its file could not be read.
    pub(crate) fn open(home: &Home) -> (Self, Option<FileError>) {
        let path = home.path("records.json");
        let (records, problem) = match Records::read(&path) {
            Ok(records) => (records, None),
            Err(trouble) => (Records::default(), Some(trouble.cause())),
        };
        (
            Self {
                path,
                records,
                unsaved: Vec::new(),
            },
            problem,
        )
    }

    pub(crate) fn records(&self) -> &Records {
        &self.records
    }

    /// Counts at once, and is saved as by [`RecordBook::save`].
    pub(crate) fn add(&mut self, entry: RecordEntry) -> Result<Option<PathBuf>, FileError> {
        self.records.add(entry.clone());
        self.unsaved.push(entry);
        self.save()
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.unsaved.is_empty()
    }

    /// Writes whatever the file lacks. Returns where a damaged file was put.
    pub(crate) fn save(&mut self) -> Result<Option<PathBuf>, FileError> {
        if self.is_saved() {
            return Ok(None);
        }
        let add_unsaved = |stored: &mut Records| {
            self.unsaved
                .iter()
                .for_each(|entry| stored.add(entry.clone()))
        };
        let updated = Records::update(&self.path, || self.records.clone(), add_unsaved)?;
        self.records = updated.contents;
        self.unsaved = Vec::new();
        Ok(updated.set_aside)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::profile::records::Trial;
    use crate::profile::records::{Duel, Verdict};

    fn win() -> RecordEntry {
        let seed = Some(u64::from_le_bytes(counterstack_shared::files::entropy()));
        RecordEntry::Duel(Duel {
            seed,
            ..Duel::sample("crab", Verdict::Win)
        })
    }

    fn wins(home: &Home) -> usize {
        RecordBook::open(home).0.records().score_against("Crab")[0]
    }

    fn with_file(text: &str) -> (tempfile::TempDir, Home) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        fs::write(home.path("records.json"), text).unwrap();
        (folder, home)
    }

    #[test]
    fn a_file_of_version_1_opens_whole() {
        let (_folder, home) = with_file(concat!(
            "\u{feff}",
            r#"{"version":1,"duels":[{"at":5,"opponent":"Crab","verdict":"win","assisted":false,"against":900}],"#,
            "\r\n",
            r#""bests":{"dig_race":[{"at":6,"result":1800,"pieces":50,"finesse_faults":2,"replay":"a.csreplay"}]}}"#
        ));
        let (book, problem) = RecordBook::open(&home);
        assert!(problem.is_none());
        assert_eq!((wins(&home), book.records().ratings().len()), (1, 2));
        assert_eq!(
            book.records().bests(Trial::DigRace)[0].replay.as_deref(),
            Some("a.csreplay")
        );
    }

    #[test]
    fn two_copies_of_the_game_keep_each_others_results() {
        let (_folder, home) = with_file(r#"{"version":1}"#);
        let mut books = [(); 2].map(|()| RecordBook::open(&home).0);
        [0, 1, 0]
            .into_iter()
            .for_each(|copy| _ = books[copy].add(win()).unwrap());
        assert_eq!(wins(&home), 3);
    }

    #[test]
    fn a_damaged_file_is_named_and_set_aside() {
        let (_folder, home) = with_file(r#"{"version":1,"duels":[{"at""#);
        let (mut book, problem) = RecordBook::open(&home);
        assert!(
            problem
                .unwrap()
                .to_string()
                .contains("records.json: EOF while parsing")
        );
        let backup = book.add(win()).unwrap().unwrap();
        assert_eq!(
            fs::read_to_string(backup).unwrap(),
            r#"{"version":1,"duels":[{"at""#
        );
        assert_eq!(wins(&home), 1);
    }

    #[test]
    fn a_newer_file_is_left_alone_and_the_result_waits() {
        let (_folder, home) = with_file(r#"{"version":2,"duels":7}"#);
        let (mut book, _) = RecordBook::open(&home);
        assert!(
            book.add(win())
                .unwrap_err()
                .to_string()
                .contains("update Counterstack")
        );
        assert_eq!(
            fs::read_to_string(&book.path).unwrap(),
            r#"{"version":2,"duels":7}"#
        );
        fs::remove_file(&book.path).unwrap();
        book.save().unwrap();
        assert_eq!(wins(&home), 1);
    }

    #[test]
    fn a_match_counts_once_however_many_copies_finish_it() {
        let ((_folder, home), win) = (with_file(r#"{"version":1}"#), win());
        for mut book in [(); 2].map(|()| RecordBook::open(&home).0) {
            book.add(win.clone()).unwrap();
        }
        assert_eq!(wins(&home), 1);
    }
}
