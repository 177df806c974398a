//! A file that a command is asked to make. It replaces none, and appears whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{anyhow, ensure};
use counterstack_shared::text;

pub(super) struct NewFile<'a> {
    pub(super) path: &'a Path,
    folder: &'a Path,
}

impl<'a> NewFile<'a> {
    /// Fails now, before any long work, where it can tell that writing would. It leaves nothing behind.
    pub(super) fn at(path: &'a Path) -> anyhow::Result<Self> {
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        let file = Self { path, folder };
        ensure!(
            !path.is_dir() && !path.to_string_lossy().ends_with(std::path::is_separator),
            "{}: that is a folder; give the name of a file",
            text::printable(path)
        );
        let checked = match path.symlink_metadata() {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) => tempfile::tempfile_in(folder).map(drop),
        };
        checked.map_err(|error| file.explain(&error))?;
        Ok(file)
    }

    pub(super) fn write(&self, contents: &[u8]) -> anyhow::Result<()> {
        let write = || {
            // Unlike the library's own, a file made this way has the usual permissions.
            let mut staged =
                tempfile::Builder::new().make_in(self.folder, |path| File::create_new(path))?;
            staged.as_file_mut().write_all(contents)?;
            staged.as_file().sync_all()?;
            staged.persist_noclobber(self.path)?;
            Ok(())
        };
        write().map_err(|error| self.explain(&error))
    }

    /// Only the error's kind is told, since its words may name the temporary file.
    fn explain(&self, error: &io::Error) -> anyhow::Error {
        let path = text::printable(self.path);
        match error.kind() {
            io::ErrorKind::AlreadyExists => {
                anyhow!("{path}: there is such a file already; choose another name")
            }
            io::ErrorKind::NotFound if !self.folder.is_dir() => {
                anyhow!("{path}: cannot write it: there is no such folder")
            }
            kind => anyhow!("{path}: cannot write it: {kind}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_meanwhile_is_kept_and_nothing_is_left_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.gif");
        let count = || folder.path().read_dir().unwrap().count();
        let [first, second] = [(); 2].map(|()| NewFile::at(&path).unwrap());
        assert_eq!(count(), 0);
        first.write(b"first").unwrap();
        let refusal = second.write(b"second").unwrap_err().to_string();
        assert!(refusal.contains("such a file already"), "{refusal}");
        assert_eq!(
            (std::fs::read(&path).unwrap(), count()),
            (b"first".into(), 1)
        );
    }
}
