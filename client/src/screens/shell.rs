//! What outlives any one screen: the player's profile, a hosted server, and notices.

use std::time::Duration;

use counterstack_shared::rules::Rules;
use counterstack_shared::sim::Match;
use counterstack_shared::{Explain, text, tick_at};

use super::replays::{self, NameQuestion};
use crate::messages::{clock, explain, sentence, tr, tr_with};
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::platform::{Host, IS_BROWSER, StorageTrouble};
use crate::play::coaching::Coaching;
use crate::profile::{Profile, StorageEvent};
use crate::sound::own::OwnSounds;

pub(crate) struct Shell {
    pub(crate) profile: Profile,
    pub(crate) own_sounds: OwnSounds,
    /// It works only while a screen polls it.
    pub(super) coaching: Coaching,
    /// Kept while anyone is on it, so that a host who leaves their room does not end it for others.
    pub(crate) host: Option<Host>,
    /// A position of free play, on its way to the editor.
    pub(super) position: Option<Match>,
    /// Rules on their way back from the rules editor.
    pub(super) edited_rules: Option<Rules>,
    /// What a run on a server's seed has come to, on its way to the screen that is connected.
    pub(super) dealt_run: DealtRun,
    /// How long the player has waited for a rated set, while they play something else.
    pub(super) queued_for: Option<Duration>,
    /// What comes next for them at an event, while they look at something else.
    pub(super) event_mark: Option<String>,
    /// A title and a text for the player to read, once they are not playing.
    pub(super) alert: Option<(&'static str, String)>,
    /// One that the watched folder has raised, and whether that has happened in this run.
    pub(super) name_question: Option<NameQuestion>,
    has_asked_name: bool,
    storage_trouble: Option<StorageTrouble>,
    toast: Option<Toast>,
}

#[derive(Default)]
pub(super) struct DealtRun {
    /// Its result, and its replay.
    pub(super) finished: Option<(u64, Vec<u8>)>,
    pub(super) wants_another: bool,
}

struct Toast {
    text: String,
    is_error: bool,
    shown_at: Option<Duration>,
}

impl Shell {
    pub(crate) fn new(profile: Profile) -> Self {
        Self {
            own_sounds: OwnSounds::find(&profile.home),
            profile,
            coaching: Coaching::default(),
            host: None,
            position: None,
            edited_rules: None,
            dealt_run: DealtRun::default(),
            queued_for: None,
            event_mark: None,
            alert: None,
            name_question: None,
            has_asked_name: false,

            storage_trouble: None,
            toast: None,
        }
    }

    /// Call it on every frame. Files are taken up only while the player is at leisure.
    pub(super) fn watch_folder(&mut self, now: Duration, is_at_leisure: bool) {
        let setting = self.profile.settings.import.watch.trim();
        let folder =
            (is_at_leisure && !IS_BROWSER && !setting.is_empty()).then(|| replays::meant(setting));
        if let Some(tally) = self.profile.library.watch(now, folder.as_deref())
            && let Some(question) = replays::tell_of_watched(self, &tally)
            && !std::mem::replace(&mut self.has_asked_name, true)
        {
            self.name_question = Some(question);
        }
    }

    /// Passes on what the profile has to say of the player's files.
    pub(crate) fn tell_of_storage(&mut self) {
        for event in self.profile.take_events() {
            match event {
                StorageEvent::RecordsNotRead(error) => {
                    self.complain(&tr_with("records_not_read", &[("error", &explain(&error))]));
                }
                StorageEvent::NotesNotRead(error) | StorageEvent::RoomNotNoted(error) => {
                    self.report(&error)
                }
                StorageEvent::RecordsSetAside(backup) => {
                    self.complain(&tr_with(
                        "records_set_aside",
                        &[("file", &text::printable(&backup))],
                    ));
                }
                StorageEvent::NotesSetAside(backup) => {
                    let text = tr_with("notes_set_aside", &[("file", &text::printable(&backup))]);
                    eprintln!("warning: {text}");
                    self.alert = Some((tr("notes_damaged"), text));
                }
                StorageEvent::ProgressSetAside(backup) => {
                    let text =
                        tr_with("progress_set_aside", &[("file", &text::printable(&backup))]);
                    eprintln!("warning: {text}");
                    self.alert = Some((tr("progress_damaged"), text));
                }
                StorageEvent::RulesMissing(name) => {
                    self.complain(&tr_with("rules_missing", &[("name", &name)]))
                }
                StorageEvent::SettingsNotSaved(error) => {
                    self.complain(&tr_with(
                        "settings_not_saved",
                        &[("error", &explain(&error))],
                    ));
                }
                StorageEvent::Delayed(error) => {
                    self.complain(&tr_with("not_saved_yet", &[("error", &explain(&error))]))
                }
                StorageEvent::CaughtUp => self.inform(tr("saved_after_all")),
                StorageEvent::Lost(error) => eprintln!("error: not everything was saved: {error}"),
            }
        }
    }

    /// Told at the end of each frame why the platform's own writes wait, if they do.
    pub(crate) fn note_storage_trouble(&mut self, trouble: Option<StorageTrouble>) {
        let before = std::mem::replace(&mut self.storage_trouble, trouble);
        let why = match (before, trouble) {
            (None, Some(StorageTrouble::Full)) => tr("storage_full"),
            (None, Some(StorageTrouble::Refused)) => tr("storage_failed"),
            (Some(_), None) => return self.inform(tr("saved_after_all")),
            _ => return,
        };
        self.alert = Some((tr("quit_not_saved"), why.to_owned()));
    }

    pub(crate) fn inform(&mut self, text: &str) {
        self.toast = Some(Toast {
            text: text.to_owned(),
            is_error: false,
            shown_at: None,
        });
    }

    pub(crate) fn complain(&mut self, text: &str) {
        eprintln!("warning: {text}");
        self.toast = Some(Toast {
            text: sentence(text),
            is_error: true,
            shown_at: None,
        });
    }

    pub(crate) fn report(&mut self, error: &dyn Explain) {
        self.complain(&explain(error));
    }

    /// Shows on every screen that others are on this game's server, or what the player is waiting for.
    /// `is_connected` says that they are in a room themselves, where they see who is there.
    pub(crate) fn draw_online_mark(&self, canvas: &mut Canvas, is_connected: bool) {
        let guests = self
            .host
            .as_ref()
            .map(Host::connections)
            .filter(|&count| count > 0 && !is_connected);
        let hosting = guests.map(|count| tr_with("hosting_mark", &[("count", &count)]));
        let queued = self
            .queued_for
            .map(|time| format!("{}  {}", tr("quick_seeking"), clock(tick_at(time))));
        if let Some(text) = queued.or_else(|| self.event_mark.clone()).or(hosting) {
            // Clear of a match's corner button, and of a toast.
            let style = Style::body(15.0).color(theme::AMBER).centre();
            let mut strip = canvas.bounds().inset(60.0, 1.0).cut_top(22.0, 0.0);
            let place = strip.cut_left((style.width(&text) + 20.0).min(strip.w), 0.0);
            canvas.rounded(place, 11.0, theme::well());
            canvas.text(place, &text, style);
        }
    }

    pub(crate) fn draw_toast(&mut self, canvas: &mut Canvas, now: Duration) {
        let Some(toast) = &mut self.toast else { return };
        let reading_time = Duration::from_millis(2000 + 40 * toast.text.len() as u64);
        if now > *toast.shown_at.get_or_insert(now) + reading_time {
            self.toast = None;
            return;
        }
        let all = canvas.bounds();
        let style = Style::body(16.0).centre();
        // In the corner, clear of any heading.
        let width = (style.width(&toast.text) + 2.0).min(310.0);
        let height = style.wrap(&toast.text, width).len() as f32 * style.line_height();
        let inner = all
            .inset(32.0, 20.0)
            .cut_top(height, 0.0)
            .cut_right(width, 0.0);
        canvas.rounded(inner.inset(-20.0, -10.0), 12.0, theme::control());
        canvas.outline(
            inner.inset(-20.0, -10.0),
            12.0,
            2.0,
            if toast.is_error {
                theme::RED
            } else {
                theme::accent()
            },
        );
        canvas.paragraph(inner, &toast.text, style);
        if toast.is_error {
            canvas.icon(
                Icon::Warning,
                inner.inset(-20.0, -10.0).point(),
                26.0,
                theme::AMBER,
            );
        }
    }
}
