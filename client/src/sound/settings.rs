//! What the player has chosen to hear.

use counterstack_shared::cause;
use serde::Deserialize;

use super::SoundRequest;
use super::music::{PIECES, Piece};
use crate::bad_setting::BadSetting;
use crate::platform::Sound;

/// The `[sound]` table of the settings file. Volumes are in per cent.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SoundSettings {
    pub(crate) volume: u16,
    pub(crate) music: u16,
    /// Of the piece's own moves, and the menus'.
    pub(crate) moves: u16,
    pub(crate) opponents: u16,
    /// A piece's name, a file's name, or one of the three words below.
    pub(crate) menu_music: String,
    pub(crate) match_music: String,
    /// A folder of the player's own sounds. It is empty for the game's.
    pub(crate) pack: String,
}

impl Default for SoundSettings {
    fn default() -> Self {
        Self {
            volume: 70,
            music: 75,
            moves: 70,
            opponents: 50,
            menu_music: PIECES[0].name.to_owned(),
            match_music: Self::ALL.to_owned(),
            pack: String::new(),
        }
    }
}

/// Squared, since that is nearer to how loudness is heard.
fn share(percent: u16) -> f32 {
    (f32::from(percent) / 100.0).powi(2)
}

impl SoundSettings {
    /// The game's pieces for matches, in turn.
    pub(crate) const ALL: &str = "all";
    /// The player's files, in turn.
    pub(crate) const OWN: &str = "own";
    pub(crate) const OFF: &str = "off";

    pub(crate) fn check(&self) -> Result<(), BadSetting> {
        for (key, choice) in [
            ("sound.menu_music", &self.menu_music),
            ("sound.match_music", &self.match_music),
        ] {
            // A file may be missing for a while, which is no mistake.
            let is_a_word = [Self::ALL, Self::OWN, Self::OFF].contains(&choice.as_str());
            if !is_a_word && !choice.contains('.') && Piece::named(choice).is_none() {
                let names = PIECES.each_ref().map(|it| it.name).join(", ");
                return Err(BadSetting {
                    key: key.to_owned(),
                    problem: cause!(
                        "{0} must be all, own, off, a file's whole name, or one of {1}",
                        key,
                        names
                    ),
                });
            }
        }
        [
            ("sound.volume", self.volume),
            ("sound.music", self.music),
            ("sound.moves", self.moves),
            ("sound.opponents", self.opponents),
        ]
        .into_iter()
        .try_for_each(|(key, volume)| BadSetting::within(key, volume, 0..=100))
    }

    pub(super) fn music_gain(&self) -> f32 {
        share(self.volume) * share(self.music)
    }

    /// One frame's sounds. Each cue is played once for a side, so that a slide to the wall, or a
    /// crowd, is no louder than one.
    pub(crate) fn apply(&self, requests: &[SoundRequest]) -> impl Iterator<Item = Sound> {
        let is_first = |(index, request): &(usize, &SoundRequest)| {
            let is_alike = |other: &SoundRequest| {
                other.cue == request.cue && other.is_an_opponents == request.is_an_opponents
            };
            !requests[..*index].iter().any(is_alike)
        };
        let firsts = requests.iter().enumerate().filter(is_first);
        firsts
            .map(|(_, request)| self.sound_for(request))
            .filter(|sound| sound.gain > 0.0)
    }

    fn sound_for(&self, request: &SoundRequest) -> Sound {
        const SEMITONES_AN_OCTAVE: f32 = 12.0;
        let mut gain = share(self.volume) * request.force;
        if request.cue.is_a_move() {
            gain *= share(self.moves);
        }
        if request.is_an_opponents {
            gain *= share(self.opponents);
        }
        Sound {
            clip: request.cue as usize,
            gain,
            pan: request.pan,
            pitch: (f32::from(request.semitones) / SEMITONES_AN_OCTAVE).exp2(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::Cue;

    #[test]
    fn volumes_multiply_and_a_cue_sounds_once_a_frame() {
        let theirs = SoundRequest {
            is_an_opponents: true,
            ..Cue::Quad.into()
        };
        let sounds = [
            Cue::Shift.into(),
            Cue::Shift.into(),
            Cue::Quad.into(),
            theirs,
        ];
        let gains = |volume, moves, opponents| {
            let settings = SoundSettings {
                volume,
                moves,
                opponents,
                ..SoundSettings::default()
            };
            Vec::from_iter(settings.apply(&sounds).map(|it| it.gain))
        };
        assert_eq!(gains(100, 50, 100), [0.25, 1.0, 1.0]);
        assert_eq!(gains(50, 0, 50), [0.25, 0.0625]);
        assert_eq!(gains(0, 100, 100), [0.0; 0]);
    }
}
