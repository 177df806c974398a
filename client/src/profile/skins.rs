//! The player's own skins, which are PNG files in a folder.

use std::path::Path;
use std::sync::Arc;

use counterstack_shared::files::{self, FileError, Home};

use super::library::name_of;
use crate::paint::own_skin::OwnSkin;
use crate::paint::{Look, SkinChoice};

const FOLDER: &str = "skins";

fn is_named_as_one(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("png"))
}

/// It may be in a format that is not read, which the player should then be told.
pub(crate) fn is_a_picture(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["png", "gif", "jpg", "jpeg", "webp", "svg"]
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}

pub(crate) fn list(home: &Home) -> Vec<SkinChoice> {
    let paths = files::list(&home.path(FOLDER)).unwrap_or_default();
    let skins = paths.iter().filter(|path| is_named_as_one(path));
    skins
        .map(|path| SkinChoice::File(name_of(path).to_string()))
        .collect()
}

fn read(path: &Path) -> Result<(OwnSkin, Vec<u8>), FileError> {
    let file = files::read_up_to(path, OwnSkin::MOST_BYTES)?;
    let skin = OwnSkin::read(&file).map_err(|why| FileError::contents(path, why))?;
    Ok((skin, file))
}

/// Reads the file that `look` names, if it names one. Without it, a skin of the game's stands in.
pub(crate) fn load(home: &Home, look: &mut Look) -> Result<(), FileError> {
    look.own_skin = None;
    if let SkinChoice::File(name) = &look.skin {
        look.own_skin = Some(Arc::new(read(&home.path(FOLDER).join(name))?.0));
    }
    Ok(())
}

/// Keeps a copy of a skin from anywhere, unless there is one, and puts it in use.
pub(crate) fn import(home: &Home, path: &Path, look: &mut Look) -> Result<(), FileError> {
    let (skin, file) = read(path)?;
    let folder = home.path(FOLDER);
    let is_the_same = |kept: &std::path::PathBuf| {
        is_named_as_one(kept) && files::read_up_to(kept, file.len()).is_ok_and(|it| it == file)
    };
    let kept = match files::list(&folder)?.into_iter().find(is_the_same) {
        Some(kept) => kept,
        None => {
            let title = path.file_stem().unwrap_or_default().to_string_lossy();
            files::save_new(&folder, &title, "png", &file)?
        }
    };
    look.skin = SkinChoice::File(name_of(&kept).to_string());
    look.own_skin = Some(Arc::new(skin));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paint::own_skin::tests::strip;
    use crate::profile::Profile;

    #[test]
    fn a_skin_outlives_its_source_and_a_restart_and_replaces_no_other() {
        let [folder, downloads] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let mut profile = Profile::at(folder.path());
        let source = downloads.path().join("My skin.PNG");
        let mut bring = |file: &[u8]| {
            std::fs::write(&source, file).unwrap();
            import(&profile.home, &source, &mut profile.settings.look)
                .map(|()| list(&profile.home).len())
        };
        let [first, second] = [([288, 32], 32), ([372, 30], 31)]
            .map(|(size, pitch)| strip(size, pitch, png::ColorType::Rgb));
        assert_eq!(
            [&first, &second, &first].map(|it| bring(it).unwrap()),
            [1, 2, 2]
        );
        assert!(bring(b"not a picture").is_err());
        profile.save_settings();
        drop(downloads);

        let look = Profile::at(folder.path()).settings.look;
        assert_eq!(look.skin, SkinChoice::File("My-skin.png".into()));
        assert_eq!(
            look.own_skin.as_deref(),
            Some(&OwnSkin::read(&first).unwrap())
        );
    }
}
