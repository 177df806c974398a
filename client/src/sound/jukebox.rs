//! Which music plays, and with which layers. What the screen shows goes in, and orders come out.

use std::path::PathBuf;
use std::time::Duration;

use super::SoundSettings;
use super::music::{Layer, PIECES, Piece};
use super::own::OwnSounds;
use crate::platform::{Order, SoundNews, Tune};

/// A layer outlasts its reason by this, so that a stack which hovers at a height does not make it flutter.
const LINGER: Duration = Duration::from_millis(2500);
/// A screen that is only passed through does not change the music.
const BETWEEN_SCREENS: Duration = Duration::from_millis(1200);
/// Nor does a result or a draft between two rounds, unless the player stays there.
const BETWEEN_ROUNDS: Duration = Duration::from_secs(15);
/// A new round brings the next piece once this one has had so long.
const SHORTEST_TURN: Duration = Duration::from_secs(60);
/// A recording has no layers to lose in a pause, so it is turned down to this.
const HUSHED: f32 = 0.4;

/// How the match on the screen stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mood {
    Starting,
    /// With a bit for each [`Layer`] that it calls for, beyond those that always play.
    Live(u8),
    /// Paused, or over.
    Still,
}

#[derive(Clone, PartialEq)]
enum Track {
    Piece(&'static str),
    File { path: PathBuf, loops: bool },
}

#[derive(Default)]
pub(crate) struct Jukebox {
    /// The last time that a match was seen, while its music is on.
    in_a_match: Option<Duration>,
    mood: Option<Mood>,
    /// Until when each layer is wanted.
    layers_until: [Duration; Layer::ALL.len()],
    /// How far the menus' list and the matches' have come.
    turns: [usize; 2],
    /// What has been ordered, and when.
    playing: Option<Track>,
    since: Duration,
    mix: Option<Order>,
    /// Files that cannot be played. They are passed over until the folder changes.
    refused: Vec<PathBuf>,
    /// What the speakers' clips were chosen from.
    known: Option<(String, OwnSounds)>,
}

impl Jukebox {
    /// Lists start at `turn`, so that each run need not open with the same piece.
    pub(crate) fn starting_at(turn: usize) -> Self {
        Self {
            turns: [turn; 2],
            ..Self::default()
        }
    }

    pub(crate) fn hear(&mut self, news: &SoundNews) {
        match news {
            SoundNews::Ended => {
                self.turns[usize::from(self.in_a_match.is_some())] += 1;
                self.playing = None;
            }
            SoundNews::Refused(path, _) => self.refused.push(path.clone()),
        }
    }

    /// The clips to change to, if the pack or its files have changed.
    pub(crate) fn pack(&mut self, settings: &SoundSettings, own: &OwnSounds) -> Option<Order> {
        if self
            .known
            .as_ref()
            .is_some_and(|it| it.0 == settings.pack && it.1 == *own)
        {
            return None;
        }
        self.known = Some((settings.pack.clone(), own.clone()));
        self.refused.clear();
        Some(Order::Pack(own.pack(&settings.pack)))
    }

    /// Call it on every frame. `mood` is `None` where no match shows.
    pub(crate) fn music(
        &mut self,
        now: Duration,
        mood: Option<Mood>,
        settings: &SoundSettings,
        own: &OwnSounds,
    ) -> [Option<Order>; 2] {
        self.follow(now, mood);
        let tune = self.change_to(self.track(settings, own), now);
        let is_hushed = self.in_a_match.is_some() && !matches!(self.mood, Some(Mood::Live(_)));
        let mut layers = Layer::Bed.bit();
        if !is_hushed {
            layers |= Layer::Play.bit();
            for (layer, &until) in self.layers_until.iter().enumerate() {
                layers |= u8::from(now < until) << layer;
            }
        }
        let is_a_file = matches!(self.playing, Some(Track::File { .. }));
        let gain = settings.music_gain() * if is_hushed && is_a_file { HUSHED } else { 1.0 };
        let mix = Some(Order::Mix { gain, layers });
        let has_changed = std::mem::replace(&mut self.mix, mix.clone()) != mix;
        [mix.filter(|_| has_changed), tune]
    }

    fn follow(&mut self, now: Duration, mood: Option<Mood>) {
        let Some(mood) = mood else {
            let patience = match self.mood {
                Some(Mood::Still) => BETWEEN_ROUNDS,
                _ => BETWEEN_SCREENS,
            };
            if self
                .in_a_match
                .take_if(|seen| now > *seen + patience)
                .is_some()
            {
                self.turns[1] += 1;
                self.layers_until = Default::default();
            }
            return;
        };
        let is_new = self.mood.replace(mood) != Some(mood);
        match mood {
            Mood::Starting if is_new && self.in_a_match.is_some() => {
                // A player's song is heard to its end.
                let is_a_piece = matches!(self.playing, Some(Track::Piece(_)));
                self.turns[1] += usize::from(is_a_piece && now >= self.since + SHORTEST_TURN);
            }
            Mood::Live(layers) => {
                for (layer, until) in self.layers_until.iter_mut().enumerate() {
                    if layers >> layer & 1 == 1 {
                        *until = now + LINGER;
                    }
                }
            }
            _ => {}
        }
        if mood != Mood::Still || self.in_a_match.is_some() {
            self.in_a_match = Some(now);
        }
    }

    /// Where the player's files are missing or cannot be played, it is the game's own music.
    fn track(&self, settings: &SoundSettings, own: &OwnSounds) -> Option<Track> {
        let is_a_match = self.in_a_match.is_some();
        let choice = if is_a_match {
            &settings.match_music
        } else {
            &settings.menu_music
        };
        if settings.music_gain() == 0.0 || choice == SoundSettings::OFF {
            return None;
        }
        let turn = self.turns[usize::from(is_a_match)];
        let is_chosen = |path: &&PathBuf| {
            let is_named = || path.file_name().is_some_and(|it| it == choice.as_str());
            (choice == SoundSettings::OWN || is_named()) && !self.refused.contains(path)
        };
        let files = Vec::from_iter(own.music.iter().filter(is_chosen));
        if !files.is_empty() {
            return Some(Track::File {
                path: files[turn % files.len()].clone(),
                loops: files.len() == 1,
            });
        }
        let usual = match is_a_match || choice == SoundSettings::ALL {
            true => &PIECES[1 + turn % (PIECES.len() - 1)],
            false => &PIECES[0],
        };
        Some(Track::Piece(Piece::named(choice).unwrap_or(usual).name))
    }

    /// What is playing goes on until the next score has arrived.
    fn change_to(&mut self, track: Option<Track>, now: Duration) -> Option<Order> {
        if track == self.playing {
            return None;
        }
        let tune = match track.clone() {
            None => None,
            Some(Track::Piece(name)) => Some(Tune::Score(Piece::named(name)?.score.bytes()?)),
            Some(Track::File { path, loops }) => Some(Tune::Recording { path, loops }),
        };
        (self.playing, self.since) = (track, now);
        Some(Order::Tune(tune))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::SoundFault;
    use crate::sound::own;

    #[derive(Default)]
    struct Listener {
        jukebox: Jukebox,
        settings: SoundSettings,
        own: OwnSounds,
        now: Duration,
        layers: u8,
    }

    impl Listener {
        /// What starts to play over so many seconds.
        fn wait(&mut self, seconds: u32, mood: Option<Mood>) -> String {
            let mut started = Vec::new();
            for _ in 0..10 * seconds {
                self.now += Duration::from_millis(100);
                for order in self
                    .jukebox
                    .music(self.now, mood, &self.settings, &self.own)
                {
                    match order {
                        Some(Order::Mix { layers, .. }) => self.layers = layers,
                        Some(Order::Tune(None)) => started.push("silence".to_owned()),
                        Some(Order::Tune(Some(Tune::Recording { path, .. }))) => {
                            started.push(own::file_name(&path))
                        }
                        Some(Order::Tune(Some(Tune::Score(score)))) => {
                            let piece = PIECES.iter().find(|it| it.score.bytes() == Some(score));
                            started.push(piece.unwrap().name.to_owned());
                        }
                        _ => {}
                    }
                }
            }
            started.join(" ")
        }
    }

    const CALM: Option<Mood> = Some(Mood::Live(0));

    #[test]
    fn pieces_take_turns_between_rounds_and_the_menus_have_their_own() {
        let mut it = Listener::default();
        for (seconds, mood, started) in [
            (5, None, "lanterns"),
            (5, Some(Mood::Still), ""),
            (3, Some(Mood::Starting), "ridgeline"),
            (20, CALM, ""),
            (1, None, ""),
            (3, Some(Mood::Starting), ""),
            (200, CALM, ""),
            (2, Some(Mood::Still), ""),
            (14, None, ""),
            (3, Some(Mood::Starting), "kites"),
            (2, None, "lanterns"),
            (1, CALM, "undertow"),
            (1, Some(Mood::Still), ""),
            (16, None, "lanterns"),
            (1, CALM, "switchback"),
        ] {
            assert_eq!(it.wait(seconds, mood), started, "at {:?}", it.now);
        }
        it.settings.match_music = "Kites".to_owned();
        assert_eq!(it.wait(1, CALM), "kites");
        it.settings.music = 0;
        assert_eq!(it.wait(1, CALM), "silence");
    }

    #[test]
    fn a_layer_lingers_and_a_pause_leaves_only_the_bed() {
        let mut it = Listener::default();
        let danger = Some(Mood::Live(Layer::Danger.bit()));
        for (seconds, mood, layers) in [
            (1, None, 0b11),
            (1, Some(Mood::Starting), 0b1),
            (1, danger, 0b1_0011),
            (2, CALM, 0b1_0011),
            (1, CALM, 0b11),
            (1, danger, 0b1_0011),
            (1, Some(Mood::Still), 0b1),
        ] {
            it.wait(seconds, mood);
            assert_eq!(it.layers, layers, "at {:?}", it.now);
        }
    }

    #[test]
    fn own_files_follow_each_other_and_those_that_fail_are_passed_over() {
        let mut it = Listener::default();
        it.own.music = ["a.ogg", "b.ogg"].map(PathBuf::from).into();
        it.settings.menu_music = SoundSettings::OWN.to_owned();
        assert_eq!(it.wait(1, None), "a.ogg");
        let refused = |name: &str| SoundNews::Refused(name.into(), SoundFault::NotSound);
        for (news, started) in [
            (SoundNews::Ended, "b.ogg"),
            (refused("b.ogg"), "a.ogg"),
            (refused("a.ogg"), "lanterns"),
        ] {
            it.jukebox.hear(&news);
            assert_eq!(it.wait(1, None), started);
        }
    }
}
