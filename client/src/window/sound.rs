//! Joins what a frame wants heard to the speakers.

use counterstack_shared::files::{self, FileError};

use crate::platform::{Order, SoundNews, Speakers};
use crate::screens::Shell;
use crate::sound::own::{self, OwnSounds};
use crate::sound::{BANK, Jukebox, SoundSettings};
use crate::ui::Ui;

pub(super) struct Sounder {
    speakers: Speakers,
    jukebox: Jukebox,
}

impl Sounder {
    pub(super) fn open() -> Self {
        Self {
            speakers: Speakers::open(BANK),
            jukebox: Jukebox::starting_at(files::entropy::<1>()[0].into()),
        }
    }

    /// Returns any of the player's files that has turned out not to play.
    pub(super) fn play_cues(
        &mut self,
        ui: &Ui,
        settings: &SoundSettings,
        own: &OwnSounds,
    ) -> Option<FileError> {
        let pack = self.jukebox.pack(settings, own);
        for order in pack
            .into_iter()
            .chain(settings.apply(&ui.sounds).map(Order::Play))
        {
            self.speakers.obey(order);
        }
        let news = self.speakers.news()?;
        self.jukebox.hear(&news);
        let SoundNews::Refused(path, fault) = news else {
            return None;
        };
        Some(FileError::contents(
            own::file_name(&path).as_ref(),
            own::cause_of(fault),
        ))
    }

    /// Cues and music.
    pub(super) fn play(&mut self, shell: &mut Shell, ui: &mut Ui) {
        if let Some(error) = self.play_cues(ui, &shell.profile.settings.sound, &shell.own_sounds) {
            shell.report(&error);
        }
        let (settings, own) = (&shell.profile.settings.sound, &shell.own_sounds);
        let mood = ui.mood.take();
        if self.speakers.are_awake() {
            let orders = self.jukebox.music(ui.now, mood, settings, own);
            orders
                .into_iter()
                .flatten()
                .for_each(|it| self.speakers.obey(it));
        }
    }
}
