//! JSON files that the game keeps for the player. Each is replaced whole, and one that cannot be
//! used is never lost.

use std::path::{Path, PathBuf};

use counterstack_shared::files::{self, FileError};
use counterstack_shared::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Room for over half a million duels.
const MAX_BYTES: usize = 64 << 20;

pub(crate) enum Trouble {
    /// It is not what it should be, so it can be set aside.
    Damaged(FileError),
    /// It may be sound, so it must be left alone.
    OutOfReach(FileError),
}

impl Trouble {
    pub(crate) fn cause(self) -> FileError {
        let (Self::Damaged(cause) | Self::OutOfReach(cause)) = self;
        cause
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

pub(crate) trait Stored: Default + Serialize + DeserializeOwned {
    const VERSION: u32;

    /// With no file, the default.
    fn read(path: &Path) -> Result<Self, Trouble> {
        #[derive(Deserialize)]
        struct Anything {}
        let damaged =
            |why: &dyn ToString| Trouble::Damaged(FileError::contents(path, why.to_string()));
        let bytes = match files::read_up_to(path, MAX_BYTES) {
            Err(error) if error.is_missing() => return Ok(Self::default()),
            Ok(bytes) if bytes.len() > MAX_BYTES => {
                return Err(damaged(&"it is larger than 64 MiB"));
            }
            bytes => bytes.map_err(Trouble::OutOfReach)?,
        };
        let text = text::decode(&bytes).map_err(|error| damaged(&error))?;
        let text = text.trim_start_matches('\u{feff}');
        if let Ok(Versioned::<Anything> { version, .. }) = serde_json::from_str(text)
            && version > Self::VERSION
        {
            let why = format!(
                "it has version {version}, and this game knows up to {}; update Counterstack",
                Self::VERSION
            );
            return Err(Trouble::OutOfReach(FileError::contents(path, why)));
        }
        serde_json::from_str(text)
            .map(|file: Versioned<Self>| file.contents)
            .map_err(|error| damaged(&error))
    }

    fn write(&self, path: &Path) -> Result<(), FileError> {
        let file = Versioned { version: Self::VERSION, contents: self };
        files::write(path, &serde_json::to_vec(&file).expect("it is plain data"))
    }
}

/// Moves a damaged file out of the way, and returns where to.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf, FileError> {
    let mut names = (1..).map(|copy| path.with_extension(format!("damaged-{copy}.json")));
    let backup = names.find(|name| !files::exists(name)).expect("the numbers do not run out");
    files::rename(path, &backup)?;
    Ok(backup)
}
