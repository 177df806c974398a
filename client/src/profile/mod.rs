//! What the player has stored, and keeping it saved.

pub(crate) mod index;
pub(crate) mod last_room;
pub(crate) mod library;
pub(crate) mod notebook;
pub(crate) mod openers;
pub(crate) mod progress;
pub(crate) mod records;
pub(crate) mod rulebook;
pub(crate) mod settings;
pub(crate) mod skins;
pub(crate) mod stored;

use std::path::{Path, PathBuf};
use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::files::{self, Backlog, FileError, Home, Recorder};
use counterstack_shared::rules::{Preset, Rules};
use counterstack_shared::sim::Timeline;
use library::{CheckedReplay, Library, Note};
use notebook::{News, Notebook};
use progress::Progress;
use records::{RecordBook, RecordEntry, Records};
use rulebook::Rulebook;
use settings::Settings;

/// How soon a write that failed is tried again.
const RETRY_AFTER: Duration = Duration::from_secs(3);

/// Something about their files that the player should hear of.
#[derive(Debug)]
pub(crate) enum StorageEvent {
    RecordsNotRead(FileError),
    NotesNotRead(FileError),
    /// A damaged file is now here.
    RecordsSetAside(PathBuf),
    NotesSetAside(PathBuf),
    ProgressSetAside(PathBuf),
    /// No rules have the name that the settings give.
    RulesMissing(String),
    SettingsNotSaved(FileError),
    RoomNotNoted(FileError),
    /// A write failed, and will be tried again.
    Delayed(FileError),
    /// Every write that had failed has now been made.
    CaughtUp,
    /// The last try failed too.
    Lost(FileError),
}

pub(crate) struct Profile {
    pub(crate) home: Home,
    pub(crate) library: Library,
    pub(crate) rulebook: Rulebook,
    pub(crate) settings: Settings,
    /// The settings as they were last read or written.
    saved_settings: Settings,
    /// Settings that could not be written, which need not be reported again.
    unsaved_settings: Option<Settings>,
    /// Those of offline play.
    rules: Rules,
    records: RecordBook,
    progress: Notebook<Progress>,
    backlog: Backlog,
    retried_at: Duration,
    /// Whether the player has been told of a write that still waits.
    has_told_of_delay: bool,
    events: Vec<StorageEvent>,
}

impl Profile {
    pub(crate) fn open(home: Home, settings: Settings) -> Self {
        let backlog = Backlog::default();
        let (library, news) = Library::open(&home, &backlog);
        let (records, problem) = RecordBook::open(&home);
        let mut events = Vec::from_iter(problem.map(StorageEvent::RecordsNotRead));
        let rulebook = Rulebook::open(&home);
        let rules = rulebook
            .named(&settings.cpu.rules)
            .cloned()
            .unwrap_or_else(|| {
                events.push(StorageEvent::RulesMissing(settings.cpu.rules.clone()));
                Preset::default().rules()
            });
        let mut profile = Self {
            progress: Notebook::new(home.path("progress.json")),
            home,
            library,
            rulebook,
            saved_settings: settings.clone(),
            unsaved_settings: None,
            settings,
            rules,
            records,
            backlog,
            retried_at: Duration::ZERO,
            has_told_of_delay: false,
            events,
        };
        profile.hear(news);
        let news = profile.progress.wait();
        profile.hear_of_progress(news);
        profile
    }

    /// With the settings that `folder` has.
    #[cfg(test)]
    pub(crate) fn at(folder: &Path) -> Self {
        let home = Home::at(folder);
        let settings = Settings::load(&home).unwrap();
        Self::open(home, settings)
    }

    pub(crate) fn take_events(&mut self) -> Vec<StorageEvent> {
        std::mem::take(&mut self.events)
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The choice outlasts this run if the rules are a preset or in a file.
    pub(crate) fn choose_rules(&mut self, rules: Rules) {
        if self.rulebook.finds_again(&rules) {
            self.settings.cpu.rules = rules.name.to_string();
        }
        self.rules = rules;
    }

    /// Reads the rule files again, and follows the chosen one if it has been edited.
    pub(crate) fn read_rules_again(&mut self) {
        self.rulebook.read_again();
        if !self.rulebook.all().contains(&self.rules)
            && let Some(edited) = self.rulebook.named(self.rules.name.as_str())
        {
            self.rules = edited.clone();
        }
    }

    pub(crate) fn records(&self) -> &Records {
        self.records.records()
    }

    pub(crate) fn record(&mut self, entry: RecordEntry) {
        let saved = self.records.add(entry).map(|set_aside| {
            self.events
                .extend(set_aside.map(StorageEvent::RecordsSetAside));
        });
        self.note_write(saved);
    }

    pub(crate) fn progress(&self) -> &Progress {
        self.progress.notes()
    }

    /// It shows at once, and is made again to the file as that then is.
    pub(crate) fn note_progress(&mut self, change: impl Fn(&mut Progress) + Send + Sync + 'static) {
        self.progress.edit(change);
    }

    /// Takes up what another copy of the game has added to it.
    pub(crate) fn read_progress_again(&mut self) {
        self.progress.refresh();
    }

    /// The name under which the player is in a replay, if they are.
    pub(crate) fn own_name_in(&self, path: &Path, replay: &CheckedReplay) -> Option<Name> {
        self.own_among(path, &replay.players(), replay.is_imported())
    }

    /// The same, from what is known of the replay.
    pub(crate) fn own_among(
        &self,
        path: &Path,
        players: &[Name],
        is_imported: bool,
    ) -> Option<Name> {
        match is_imported {
            true => self.settings.own_among(players).cloned(),
            false => self.library.own(path, players, &self.settings.name),
        }
    }

    /// Uses a name for this run, without writing it to the settings.
    pub(crate) fn play_as(&mut self, name: Name) {
        self.saved_settings.name = name.clone();
        self.settings.name = name;
    }

    pub(crate) fn save_settings(&mut self) {
        let has_failed = self.unsaved_settings.as_ref() == Some(&self.settings);
        if self.settings != self.saved_settings
            && !has_failed
            && let Err(error) = self.write_settings()
        {
            self.events.push(StorageEvent::SettingsNotSaved(error));
        }
    }

    fn write_settings(&mut self) -> Result<(), FileError> {
        self.unsaved_settings = Some(self.settings.clone());
        self.settings.save(&self.saved_settings, &self.home)?;
        self.saved_settings = self.settings.clone();
        self.unsaved_settings = None;
        Ok(())
    }

    /// Starts to write a round down. `own` is the player's seat.
    pub(crate) fn begin_recording(
        &mut self,
        recorder: &mut Recorder,
        timeline: &Timeline,
        own: Option<usize>,
    ) {
        let earlier = recorder.path().map(PathBuf::from);
        self.note_write(recorder.begin(timeline));
        if let Some(path) = recorder
            .path()
            .filter(|&path| Some(path) != earlier.as_deref())
        {
            let players = timeline.game().setup().players();
            let note = Note {
                recorded_at: Some(files::unix_time()),
                own: own.map(|seat| players[seat].name.clone()),
                ..Note::default()
            };
            self.library.add(path, note);
        }
    }

    /// Notes the way back to a round, for a game that is killed in it.
    pub(crate) fn remember_room(&mut self, room: &last_room::LastRoom) {
        let failure = last_room::remember(&self.home, room).err();
        self.events.extend(failure.map(StorageEvent::RoomNotNoted));
    }

    /// Takes the result of a write that is tried again if it failed.
    pub(crate) fn note_write(&mut self, result: Result<(), FileError>) {
        if let Err(error) = result {
            self.has_told_of_delay = true;
            self.events.push(StorageEvent::Delayed(error));
        }
    }

    /// Whether any game, result or note is only in memory because its write failed.
    pub(crate) fn is_behind(&self) -> bool {
        let notes_wait =
            self.has_told_of_delay && !(self.library.is_saved() && self.progress.is_saved());
        notes_wait || !self.backlog.is_empty() || !self.records.is_saved()
    }

    /// Call it at the end of every frame.
    pub(crate) fn keep_saving(&mut self, now: Duration) {
        if now >= self.retried_at + RETRY_AFTER {
            self.retried_at = now;
            _ = self.retry();
        }
        let news = self.library.poll();
        self.hear(news);
        let news = self.progress.poll();
        self.hear_of_progress(news);
        if self.has_told_of_delay && !self.is_behind() {
            self.has_told_of_delay = false;
            self.events.push(StorageEvent::CaughtUp);
        }
    }

    /// The last try, as the game ends.
    pub(crate) fn save_everything(&mut self) {
        self.save_settings();
        let retried = self.retry();
        self.events.extend(retried.err().map(StorageEvent::Lost));
        match self.library.wait() {
            Some(News::Failed(error)) => self.events.push(StorageEvent::Lost(error)),
            news => self.hear(news),
        }
        match self.progress.wait() {
            Some(News::Failed(error)) if !self.progress.is_saved() => {
                self.events.push(StorageEvent::Lost(error))
            }
            news => self.hear_of_progress(news),
        }
    }

    fn retry(&mut self) -> Result<(), FileError> {
        if self.unsaved_settings.is_some() {
            // The player has been told why.
            _ = self.write_settings();
        }
        if !self.library.is_saved() {
            self.library.refresh();
        }
        if !self.progress.is_saved() {
            self.progress.refresh();
        }
        let records = self.records.save().map(|set_aside| {
            self.events
                .extend(set_aside.map(StorageEvent::RecordsSetAside));
        });
        self.backlog.retry().and(records)
    }

    fn hear_of_progress(&mut self, news: Option<News>) {
        match news {
            Some(News::SetAside(backup)) => {
                self.events.push(StorageEvent::ProgressSetAside(backup))
            }
            Some(News::Failed(error)) if self.progress.is_saved() => {
                self.events.push(StorageEvent::NotesNotRead(error))
            }
            Some(News::Failed(error)) if !self.has_told_of_delay => self.note_write(Err(error)),
            _ => {}
        }
    }

    fn hear(&mut self, news: Option<News>) {
        match news {
            Some(News::SetAside(backup)) => self.events.push(StorageEvent::NotesSetAside(backup)),
            Some(News::Failed(error)) if self.library.is_saved() => {
                self.events.push(StorageEvent::NotesNotRead(error));
            }
            Some(News::Failed(error)) if !self.has_told_of_delay => self.note_write(Err(error)),
            _ => {}
        }
    }
}
