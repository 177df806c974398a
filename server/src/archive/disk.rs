//! The archive's folder: `ID.csreplay`, and beside it `ID.json`, which says who may see it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::thread::JoinHandle;

use counterstack_shared::files::{self, FileError, REPLAY_EXTENSION};
use serde::{Deserialize, Serialize};

use super::{Access, Archive, Change, Kept};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Note {
    version: u32,
    access: Access,
}

/// Reads `folder`, and starts the thread that writes to it. That ends after the archive is dropped.
pub(crate) fn open(
    folder: PathBuf,
    cap_bytes: usize,
) -> Result<(Archive, JoinHandle<()>), FileError> {
    let listing = std::fs::create_dir_all(&folder).and_then(|()| folder.read_dir());
    let paths = listing
        .map_err(|error| FileError::contents(&folder, error))?
        .flatten()
        .map(|entry| entry.path());
    let notes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let ids = notes.filter_map(|path| path.file_stem()?.to_str()?.parse::<u32>().ok());
    let ids: Vec<u32> = ids.collect();
    let kept = ids.iter().filter_map(|&id| {
        read(&folder, id.into())
            .inspect_err(|error| tracing::warn!(%error, "a replay is not served"))
            .ok()
    });
    let (changes, inbox) = channel();
    let archive = Archive {
        last_found: ids.iter().max().map_or(0, |&id| id.into()),
        ..Archive::new(kept.collect(), cap_bytes, files::unix_time(), changes)
    };
    let writer = std::thread::spawn(move || {
        for change in inbox {
            apply(&folder, change)
                .unwrap_or_else(|error| tracing::warn!(%error, "a replay is not on disk"));
        }
    });
    Ok((archive, writer))
}

/// The replay's and the note's.
fn paths(folder: &Path, id: u64) -> [PathBuf; 2] {
    [REPLAY_EXTENSION, "json"].map(|extension| folder.join(format!("{id}.{extension}")))
}

fn read(folder: &Path, id: u64) -> Result<Kept, FileError> {
    let [replay, path] = paths(folder, id);
    let note = serde_json::from_str(&files::read_text(&path)?);
    match note.map_err(|error| FileError::contents(&path, error))? {
        Note { version: VERSION, access } => {
            Ok(Kept::new(id, access, &files::load_recording(&replay)?))
        }
        Note { version, .. } => {
            Err(FileError::contents(&path, format!("it has version {version}; update the server")))
        }
    }
}

fn apply(folder: &Path, change: Change) -> Result<(), FileError> {
    match change {
        Change::Put(kept) => {
            let [replay, path] = paths(folder, kept.listing.id);
            let note = Note { version: VERSION, access: kept.access.clone() };
            files::write(&replay, &kept.file)?;
            files::write(&path, &serde_json::to_vec(&note).expect("a note is plain data"))
        }
        Change::Remove(id) => paths(folder, id).iter().rev().try_for_each(|path| {
            std::fs::remove_file(path).map_err(|error| FileError::contents(path, error))
        }),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use counterstack_shared::Name;
    use counterstack_shared::net::{PlayerKey, RoomName};
    use counterstack_shared::rules::Preset;
    use counterstack_shared::sim::{Setup, Timeline};

    use super::*;

    #[test]
    fn replays_outlive_the_server_and_the_oldest_go_over_the_cap() {
        let (folder, token) =
            (tempfile::tempdir().unwrap(), PlayerKey::new([1; 32]).token("server"));
        let served_by_a_server_with = |cap_bytes, rounds| {
            let (mut archive, writer) = open(folder.path().to_owned(), cap_bytes).unwrap();
            for seed in 0..rounds {
                let setup =
                    Setup::free_for_all(Preset::Standard.rules(), seed, [Name::new("A")]).unwrap();
                let access =
                    Access { room: RoomName::new("club"), players: vec![token], open: false };
                archive.keep(None, access, &Timeline::new(setup), Duration::ZERO);
            }
            let ids: Vec<u64> = archive.list(token, None).iter().map(|kept| kept.id).collect();
            drop(archive);
            writer.join().unwrap();
            ids
        };
        assert_eq!(served_by_a_server_with(1 << 20, 4), [4, 3, 2, 1]);
        std::fs::write(folder.path().join("3.csreplay"), "damaged").unwrap();
        assert_eq!(served_by_a_server_with(1 << 20, 1), [5, 4, 2, 1]);
        assert_eq!(served_by_a_server_with(3500, 0), [5, 4]);
        assert!(!folder.path().join("2.csreplay").exists());
        std::fs::write(folder.path().join("5.csreplay"), "damaged").unwrap();
        assert_eq!(served_by_a_server_with(1 << 20, 1), [6, 4]);
    }
}
