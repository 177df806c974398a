//! The music and the sounds that the player has brought.

use std::path::{Path, PathBuf};
use std::time::Duration;

use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::{Cause, cause, text};

use super::Cue;
use crate::platform::{
    self, LARGEST_RECORDING_MB, LONGEST_CLIP_SECONDS, LONGEST_MUSIC_SECONDS, SoundFault,
};

pub(crate) const MUSIC_FOLDER: &str = "music";
pub(crate) const PACKS_FOLDER: &str = "sounds";
/// The pack for sounds that come in no folder. A page has no other.
const LOOSE_PACK: &str = "mine";
/// Anything shorter is a sound that was given the wrong name.
const SHORTEST_MUSIC_SECONDS: f32 = 10.0;

/// The last five are here so that a desktop can say that it does not play them. Most browsers do.
const EXTENSIONS: [&str; 10] = [
    "wav", "ogg", "oga", "mp3", "flac", "opus", "m4a", "aac", "aiff", "wma",
];

/// What packs for other games call them.
const OTHER_NAMES: [(&str, Cue); 14] = [
    ("move", Cue::Shift),
    ("rotate", Cue::Turn),
    ("spin", Cue::Twist),
    ("clearspin", Cue::SpinDouble),
    ("btb", Cue::BackToBack),
    ("combobreak", Cue::ComboEnd),
    ("lock", Cue::Settle),
    ("harddrop", Cue::Drop),
    ("clearline", Cue::Single),
    ("clearquad", Cue::Quad),
    ("clearbtb", Cue::BackToBack),
    ("btbbreak", Cue::ChainEnd),
    ("garbagerise", Cue::Rise),
    ("topout", Cue::KnockOut),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OwnSounds {
    pub(crate) music: Vec<PathBuf>,
    /// Those of every pack. A pack is a folder.
    pub(crate) clips: Vec<PathBuf>,
    /// When the latest of those was written, so that a change to one is a change to the whole.
    pub(crate) modified: Option<Duration>,
}

/// A file that has been kept.
#[derive(Debug, PartialEq)]
pub(crate) enum Kept {
    Music(PathBuf),
    Clip(PathBuf),
}

pub(crate) fn is_a_recording(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}

pub(crate) fn file_name(path: &Path) -> String {
    text::printable(path.file_name().unwrap_or_default().as_ref())
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

pub(crate) fn pack_of(clip: &Path) -> String {
    file_name(clip.parent().unwrap_or(clip))
}

/// Only its letters count, so `All clear (2).wav` is an all clear.
pub(crate) fn cue_of(path: &Path) -> Option<Cue> {
    let letters = |name: &str| -> Vec<u8> {
        let kept = name
            .bytes()
            .filter(|it| it.is_ascii_alphabetic() || !it.is_ascii());
        kept.map(|it| it.to_ascii_lowercase()).collect()
    };
    let given = letters(&stem(path));
    let own = Cue::ALL.iter().map(|&(cue, name)| (name, cue));
    Some(own.chain(OTHER_NAMES).find(|it| letters(it.0) == given)?.1)
}

pub(crate) fn cause_of(fault: SoundFault) -> Cause {
    match fault {
        SoundFault::Unreadable => cause!("it is missing, or cannot be read"),
        SoundFault::NotSound => cause!("it is damaged, or is not WAV, Ogg Vorbis, MP3 or FLAC"),
        SoundFault::Silent => cause!("it holds only silence"),
        SoundFault::TooLarge => cause!("it is larger than {0} MB", LARGEST_RECORDING_MB),
        SoundFault::TooLongForMusic => cause!(
            "music may last {0} minutes at most",
            LONGEST_MUSIC_SECONDS / 60
        ),
        SoundFault::TooLongForAClip => {
            cause!("a sound may last {0} seconds at most", LONGEST_CLIP_SECONDS)
        }
    }
}

impl OwnSounds {
    pub(crate) fn find(home: &Home) -> Self {
        let within = |folder: &str, in_a_page: &str| {
            let mut paths = match platform::files_within(&home.path(folder)) {
                Some(found) => found.into_iter().flatten().collect(),
                None => files::list(&home.path(in_a_page)).unwrap_or_default(),
            };
            paths.retain(|path| is_a_recording(path));
            paths
        };
        let clips = within(PACKS_FOLDER, &format!("{PACKS_FOLDER}/{LOOSE_PACK}"));
        Self {
            music: within(MUSIC_FOLDER, MUSIC_FOLDER),
            modified: clips.iter().filter_map(|it| files::modified(it)).max(),
            clips,
        }
    }

    /// For each cue that `pack` has, its number and the latest of its files.
    pub(crate) fn pack(&self, pack: &str) -> Vec<(usize, PathBuf)> {
        let mut found: Vec<(usize, PathBuf)> = Vec::new();
        for path in self.clips.iter().filter(|it| pack_of(it) == pack) {
            let Some(cue) = cue_of(path) else { continue };
            match found.iter_mut().find(|it| it.0 == cue as usize) {
                Some(other) if files::modified(&other.1) <= files::modified(path) => {
                    other.1 = path.clone()
                }
                Some(_) => {}
                None => found.push((cue as usize, path.clone())),
            }
        }
        found
    }
}

/// Copies a file that lasts so many seconds to the player's music or, by its name and length, to a
/// pack. It replaces nothing, and makes no second copy.
pub(crate) fn keep(
    home: &Home,
    file: &Path,
    seconds: f32,
    pack: Option<&str>,
) -> Result<Kept, FileError> {
    let refuse = |why| Err(FileError::contents(file, why));
    let is_music = seconds >= SHORTEST_MUSIC_SECONDS;
    let folder = match cue_of(file) {
        _ if is_music => home.path(MUSIC_FOLDER),
        None => {
            return refuse(cause!(
                "it is too short to be music, and has the name of no sound, such as drop or quad"
            ));
        }
        Some(_) if seconds > LONGEST_CLIP_SECONDS as f32 => {
            return refuse(cause_of(SoundFault::TooLongForAClip));
        }
        Some(_) => home.path(PACKS_FOLDER).join(pack.unwrap_or(LOOSE_PACK)),
    };
    let read = |path: &Path| files::read_up_to(path, LARGEST_RECORDING_MB << 20);
    let bytes = read(file)?;
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    let usual = stem(&files::usual_path(&folder, &stem(file), &extension));
    let is_the_same = |other: &PathBuf| {
        (other == file || stem(other).starts_with(&usual))
            && read(other).is_ok_and(|it| it == bytes)
    };
    let kept = match files::list(&folder)?.into_iter().find(is_the_same) {
        // It is wanted again, rather than any that came since.
        Some(same) if !is_music => {
            let now = Duration::from_secs(files::unix_time() as u64 + 1);
            files::set_modified(&same, now).map(|()| same)
        }
        Some(same) => Ok(same),
        None if bytes.len() > platform::room_for_recordings() => {
            return refuse(cause!("there is no room for more music; delete some first"));
        }
        None => files::save_new(&folder, &stem(file), &extension, &bytes),
    };
    let kept = kept.map_err(|error| error.in_copying(file))?;
    Ok(if is_music {
        Kept::Music(kept)
    } else {
        Kept::Clip(kept)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_known_by_the_letters_of_its_name() {
        for (name, cue) in [
            ("All clear (2).WAV", Some(Cue::AllClear)),
            ("hard_drop.ogg", Some(Cue::Drop)),
            ("quad_3.mp3", Some(Cue::Quad)),
            ("quadの歌.mp3", None),
            ("01.mp3", None),
        ] {
            assert_eq!(cue_of(Path::new(name)), cue, "{name}");
        }
    }

    #[test]
    fn files_are_sorted_by_name_and_length_and_none_is_replaced_or_kept_twice() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().join("home"));
        let bring = |name: &str, contents: &str, seconds, pack| {
            let file = folder.path().join(name);
            std::fs::write(&file, contents).unwrap();
            keep(&home, &file, seconds, pack).map_err(|error| error.reason().to_string())
        };
        let music = |name| Ok(Kept::Music(home.path(name)));
        assert_eq!(
            bring("Victory.mp3", "a", 180.0, None),
            music("music/Victory.mp3")
        );
        for _ in 0..2 {
            assert_eq!(
                bring("Victory.mp3", "b", 180.0, None),
                music("music/Victory_2.mp3")
            );
        }
        assert!(
            bring("boing.wav", "c", 1.0, None)
                .unwrap_err()
                .contains("name of no sound")
        );
        assert!(
            bring("quad.wav", "c", 7.0, None)
                .unwrap_err()
                .contains("5 seconds")
        );
        bring("quad.wav", "c", 1.0, None).unwrap();
        bring("quad.wav", "d", 1.0, None).unwrap();
        bring("move.ogg", "e", 1.0, Some("soft")).unwrap();

        let own = OwnSounds::find(&home);
        assert_eq!((own.music.len(), own.clips.len()), (2, 3));
        assert_eq!(
            own.pack("soft"),
            [(Cue::Shift as usize, home.path("sounds/soft/move.ogg"))]
        );
        let quad = |name| [(Cue::Quad as usize, home.path(name))];
        assert_eq!(own.pack("mine"), quad("sounds/mine/quad_2.wav"));
        bring("quad.wav", "c", 1.0, None).unwrap();
        assert_eq!(own.pack("mine"), quad("sounds/mine/quad.wav"));
    }
}
