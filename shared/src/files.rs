//! The player's folder, and reading and writing files without losing any. Native only.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::replay::{MAX_FILE_BYTES, Recording, Replay};
use crate::rules::{Preset, Rules};
use crate::text::{self, TextError};

/// The ending of a replay's file name.
pub const REPLAY_EXTENSION: &str = "csreplay";

const MAX_TEXT_BYTES: usize = 1 << 20;

/// A problem with a file, which the message names.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", text::printable(path))]
pub struct FileError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("cannot read it: {0}")]
    Read(io::Error),
    #[error("cannot write it: {0}")]
    Write(io::Error),
    #[error("{0}")]
    Contents(String),
}

impl FileError {
    /// A complaint about what a file holds.
    pub fn contents(path: &Path, problem: impl ToString) -> Self {
        Self { path: path.to_owned(), problem: Problem::Contents(problem.to_string()) }
    }

    /// Whether there is simply no such file.
    pub fn is_missing(&self) -> bool {
        matches!(&self.problem, Problem::Read(error) if error.kind() == io::ErrorKind::NotFound)
    }

    fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self { path: path.to_owned(), problem: Problem::Read(error) }
    }

    fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self { path: path.to_owned(), problem: Problem::Write(error) }
    }
}

/// The folder of settings, replays and keys.
#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// The folder that `COUNTERSTACK_HOME` names or else the system's place for a program's data.
    /// For an account with no home, it is `.counterstack` in the working directory.
    pub fn locate() -> Self {
        let chosen = std::env::var_os("COUNTERSTACK_HOME").filter(|path| !path.is_empty());
        let usual = || Some(directories::BaseDirs::new()?.data_dir().join("counterstack"));
        Self(chosen.map(PathBuf::from).or_else(usual).unwrap_or_else(|| ".counterstack".into()))
    }

    /// A particular folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The path of something in the folder. Nothing is created until it is written.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

/// Reads at most one byte more than `limit`, so that the caller can tell a file that is too large.
///
/// # Errors
/// If it cannot be read.
pub fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map_err(FileError::reading(path))?;
    Ok(bytes)
}

/// Reads a text file of up to 1 MiB, in any encoding that [`text::decode`] knows.
///
/// # Errors
/// If it cannot be read, is larger, or is not text.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let bytes = read_up_to(path, MAX_TEXT_BYTES)?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(FileError::contents(path, "the file is larger than 1 MiB"));
    }
    text::decode(&bytes).map_err(|error| FileError::contents(path, error))
}

/// Reads a TOML file, as leniently as [`text::from_toml`].
///
/// # Errors
/// As for [`read_text`], or with the line of a mistake.
pub fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    text::from_toml(&read_text(path)?).map_err(|error: TextError| FileError::contents(path, error))
}

/// The rules of a preset by name or, failing that, of a file.
///
/// # Errors
/// If there is neither, or the file cannot be read or has a mistake.
pub fn load_rules(given: &str) -> Result<Rules, FileError> {
    let path = Path::new(given);
    given.parse().map(Preset::rules).or_else(|not_a_preset| match read_rules(path) {
        Err(error) if error.is_missing() => {
            Err(FileError::contents(path, format!("there is no such file, and {not_a_preset}")))
        }
        read => read,
    })
}

/// Reads a rule file.
///
/// # Errors
/// If it cannot be read or has a mistake.
pub fn read_rules(path: &Path) -> Result<Rules, FileError> {
    Rules::from_text(&read_text(path)?).map_err(|error| FileError::contents(path, error))
}

/// `contents`, safely on disk beside `path` and readable only by this user.
fn staged(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Replaces a file. Whatever happens meanwhile, it holds the old contents or the new.
///
/// # Errors
/// If it cannot be written.
pub fn write(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    staged(path, contents)
        .and_then(|file| Ok(file.persist(path).map(drop)?))
        .map_err(FileError::writing(path))
}

/// Reads a text file, first creating it from `make` if there is none. When two processes race to
/// create it, both end up with the winner's.
///
/// # Errors
/// If it cannot be created or read.
pub fn read_or_create(path: &Path, make: impl FnOnce() -> String) -> Result<String, FileError> {
    if !path.exists() {
        let file = staged(path, make().as_bytes()).map_err(FileError::writing(path))?;
        match file.persist_noclobber(path) {
            Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(FileError::writing(path)(lost.error));
            }
            _ => {}
        }
    }
    read_text(path)
}

/// Reads the last round of a replay file.
///
/// # Errors
/// If it cannot be read or is not a whole replay.
pub fn load_replay(path: &Path) -> Result<Replay, FileError> {
    load_recording(path).map(|recording| recording.last().clone())
}

/// Reads every round of a replay file.
///
/// # Errors
/// As for [`load_replay`].
pub fn load_recording(path: &Path) -> Result<Recording, FileError> {
    Recording::from_bytes(&read_up_to(path, MAX_FILE_BYTES)?)
        .map_err(|error| FileError::contents(path, error))
}

/// Saves a replay in `folder`, named after its date and players. It never replaces another.
///
/// # Errors
/// If it cannot be written.
pub fn save_replay(folder: &Path, replay: &Replay) -> Result<PathBuf, FileError> {
    save_new(folder, &replay_title(replay), REPLAY_EXTENSION, &replay.to_bytes())
}

/// As [`save_replay`], but named after its number in a series instead of its date.
///
/// # Errors
/// If it cannot be written.
pub fn save_numbered_replay(
    folder: &Path,
    number: u32,
    replay: &Replay,
) -> Result<PathBuf, FileError> {
    let title = format!("{number:04}_{}", first_names(replay));
    save_new(folder, &title, REPLAY_EXTENSION, &replay.to_bytes())
}

/// What a file that starts with `replay` is called: its date and its players.
pub fn replay_title(replay: &Replay) -> String {
    format!("{}_{}", local_time(replay.ended_at(), "%Y-%m-%d_%H-%M-%S"), first_names(replay))
}

fn first_names(replay: &Replay) -> String {
    let names = replay.setup().players().iter().take(2).map(|player| player.name.as_str());
    names.collect::<Vec<_>>().join("_vs_")
}

/// Saves a file in `folder` under a name that no other has. `title` may be anyone's text.
///
/// # Errors
/// If it cannot be written.
pub fn save_new(
    folder: &Path,
    title: &str,
    extension: &str,
    contents: &[u8],
) -> Result<PathBuf, FileError> {
    let stem = file_safe(title);
    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut file = staged(&path, contents).map_err(FileError::writing(&path))?;
    let mut copy = 1;
    loop {
        match file.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
            Err(failed) => return Err(FileError::writing(&path)(failed.error)),
        }
        copy += 1;
        path = folder.join(format!("{stem}_{copy}.{extension}"));
    }
}

/// Letters and digits of any script stay; nothing else can reach a path or a shell.
fn file_safe(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

/// Seconds since 1970, UTC.
pub fn unix_time() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// A moment in the local time zone, written with a `strftime` pattern.
pub fn local_time(unix_time: i64, pattern: &str) -> String {
    let moment = jiff::Timestamp::from_second(unix_time).unwrap_or_default();
    moment.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(pattern).to_string()
}

/// Bytes from the operating system's generator, for seeds and keys.
///
/// # Panics
/// If the system has none.
pub fn entropy<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system provides random numbers");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Name;
    use crate::rules::Preset;
    use crate::sim::{Setup, Timeline};

    #[test]
    fn replays_stay_in_their_folder_and_never_replace_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["../../x; $(y)", "ねこ\\:"].map(Name::new);
        let timeline =
            Timeline::new(Setup::free_for_all(Preset::League.rules(), 1, names).unwrap());
        let replay = Replay::of(&timeline, 1_800_000_000);
        let paths = [(); 2].map(|()| save_replay(folder.path(), &replay).unwrap());
        assert!(
            paths[0].to_str().unwrap().ends_with("_------x----y-_vs_ねこ--.csreplay"),
            "{paths:?}"
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        assert_eq!(load_replay(&paths[1]).unwrap(), replay);
    }

    #[test]
    fn an_existing_file_is_never_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deep/key");
        assert!(read_text(&path).unwrap_err().is_missing());
        assert_eq!(read_or_create(&path, || "first".into()).unwrap(), "first");
        assert_eq!(read_or_create(&path, || "second".into()).unwrap(), "first");
    }
}
