//! Files, the clock and chance, from the page that the program runs in.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

static BROWSER: OnceLock<&dyn Browser> = OnceLock::new();

/// What a page has in place of an operating system. Its files are a flat map from path to bytes.
pub trait Browser: Sync {
    /// A file's contents.
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    /// Replaces a file or, with no contents, deletes it.
    ///
    /// # Errors
    /// A phrase that says why there is no room.
    fn write(&self, path: &str, contents: Option<&[u8]>) -> Result<(), String>;
    /// Every file's path.
    fn paths(&self) -> Vec<String>;
    /// When a file was last written, since 1970.
    fn modified(&self, path: &str) -> Option<Duration>;
    /// The time since 1970.
    fn now(&self) -> Duration;
    /// A moment in local time, as in `2026-12-25 18:30:59`.
    fn local_time(&self, unix_time: i64) -> String;
    /// Bytes that are good enough for a key.
    fn entropy(&self, count: usize) -> Vec<u8>;
}

/// Call this before anything else in the module.
pub fn use_browser(browser: &'static dyn Browser) {
    _ = BROWSER.set(browser);
}

fn browser() -> &'static dyn Browser {
    *BROWSER.get().expect("use_browser comes first")
}

pub(super) fn home() -> PathBuf {
    PathBuf::new()
}

pub(super) fn read(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = browser().read(&path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?;
    bytes.truncate(most);
    Ok(bytes)
}

pub(super) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = browser().paths().into_iter().map(PathBuf::from);
    Ok(paths.filter(|path| path.parent() == Some(folder)).collect())
}

pub(super) fn modified(path: &Path) -> Option<Duration> {
    browser().modified(&path.to_string_lossy())
}

pub(super) fn remove(path: &Path) -> io::Result<()> {
    browser().write(&path.to_string_lossy(), None).map_err(io::Error::other)
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    write(to, &read(from, usize::MAX)?).and_then(|()| remove(from))
}

pub(super) fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    browser().write(&path.to_string_lossy(), Some(contents)).map_err(io::Error::other)
}

pub(super) fn create(path: &Path, contents: &[u8]) -> io::Result<bool> {
    if modified(path).is_some() { Ok(false) } else { write(path, contents).map(|()| true) }
}

pub(super) fn write_after(path: &Path, length: usize, contents: &[u8]) -> io::Result<()> {
    write(path, &[&read(path, length)?, contents].concat())
}

pub(super) fn now() -> Duration {
    browser().now()
}

pub(super) fn local_time(unix_time: i64) -> String {
    browser().local_time(unix_time)
}

pub(super) fn fill_with_entropy(bytes: &mut [u8]) {
    bytes.copy_from_slice(&browser().entropy(bytes.len()));
}
