//! The game for browsers, as the files that a server hands out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use axum::body::Bytes;
use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::{Cause, Explain, cause, errors};

const INDEX: &str = "index.html";
const MAX_FILE_BYTES: usize = 16 << 20;
/// Every file of a page has one of these names, but for a mark of its contents before the first dot,
/// or is one of the assets that the game fetches when it wants them.
const FILES: [(&str, &str); 8] = [
    (INDEX, "text/html; charset=utf-8"),
    ("page.css", "text/css; charset=utf-8"),
    ("page.js", "text/javascript; charset=utf-8"),
    ("worker.js", "text/javascript; charset=utf-8"),
    ("game.wasm.xz", "application/x-xz"),
    ("unpack.wasm.gz", "application/gzip"),
    ("weights.bin.gz", "application/gzip"),
    ("licences.txt", "text/plain; charset=utf-8"),
];

/// A built page. It is read once, so no request ever reaches the disk.
/// The default has no files, for a server whose web port is only for its API.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page(BTreeMap<String, File>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct File {
    pub(crate) kind: &'static str,
    pub(crate) tag: String,
    pub(crate) contents: Bytes,
}

/// Why there is no page to serve.
#[derive(Debug)]
pub enum PageError {
    /// It has not been built.
    NotBuilt,
    /// Its folder cannot be read.
    File(FileError),
}

impl Explain for PageError {
    fn explain(&self) -> Cause {
        match self {
            Self::NotBuilt => cause!(
                "the page for browsers has not been built. Run client/web/build in the game's source, or put a release's web folder beside this program"
            ),
            Self::File(error) => error.explain(),
        }
    }
}

errors!(PageError);

impl From<FileError> for PageError {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

impl Page {
    /// Reads the page in `folder`. Any other file there is left alone.
    ///
    /// # Errors
    /// If it cannot be read, or holds no page.
    pub fn read(folder: &Path) -> Result<Self, PageError> {
        let mut found = BTreeMap::new();
        for path in files::list(folder)? {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            if let Some(kind) = kind_of(&name) {
                let contents = files::read_up_to(&path, MAX_FILE_BYTES)?;
                let tag = format!("\"{:08x}\"", crc32fast::hash(&contents));
                found.insert(
                    name,
                    File {
                        kind,
                        tag,
                        contents: contents.into(),
                    },
                );
            }
        }
        if !found.contains_key(INDEX) {
            return Err(FileError::contents(folder, cause!("there is no built page here")).into());
        }
        Ok(Self(found))
    }

    /// The page in a folder called `web`: in `home`, beside this program, or one folder up, which
    /// is where a build from source has it.
    ///
    /// # Errors
    /// If there is none, or it cannot be read.
    pub fn locate(home: &Home) -> Result<Self, PageError> {
        let program = std::env::current_exe().unwrap_or_default();
        let near = program
            .ancestors()
            .skip(1)
            .take(2)
            .map(|folder| folder.join("web"));
        let is_built = |folder: &PathBuf| files::exists(&folder.join("licences.txt"));
        let mut folders = std::iter::once(home.path("web")).chain(near);
        let folder = folders.find(is_built).ok_or(PageError::NotBuilt)?;
        Self::read(&folder)
    }

    pub(crate) fn file(&self, path: &str) -> Option<&File> {
        match path {
            "/" => self.0.get(INDEX),
            _ => self.0.get(path.strip_prefix('/')?),
        }
    }
}

fn kind_of(name: &str) -> Option<&'static str> {
    let (stem, ending) = name.split_once('.')?;
    let is_mark = |mark: &str| mark.chars().all(|c| c.is_ascii_hexdigit());
    let stem = stem
        .split_once('-')
        .filter(|(_, mark)| is_mark(mark))
        .map_or(stem, |(stem, _)| stem);
    if stem == "asset" && ending.ends_with(".xz") {
        return Some("application/x-xz");
    }
    FILES
        .iter()
        .find(|(known, _)| known.split_once('.') == Some((stem, ending)))
        .map(|known| known.1)
}
