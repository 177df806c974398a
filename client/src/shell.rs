//! What outlives any one screen: settings, records, the player's folder, a hosted server, and notices.

use std::fmt::Display;
use std::time::Duration;

use counterstack_shared::files::Home;
use counterstack_shared::rules::{Preset, Rules};
use counterstack_shared::sim::{Match, Timeline};
use counterstack_shared::{Name, text};

use crate::library::{Library, Note, Notes, Recorder};
use crate::messages::{sentence, tr_with};
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::platform::Host;
use crate::records::{Feat, RecordBook, Records};
use crate::rulebook::Rulebook;
use crate::settings::Settings;

pub(crate) struct Shell {
    pub(crate) home: Home,
    pub(crate) library: Library,
    pub(crate) settings: Settings,
    /// The settings as they were last read or written.
    saved: Settings,
    /// Settings that could not be written, which need not be tried and reported again.
    unsaved: Option<Settings>,
    book: RecordBook,
    /// Kept until the game closes, so that a host who leaves their room does not end it for others.
    pub(crate) host: Option<Host>,
    /// A position of free play, on its way to the editor.
    pub(crate) position: Option<Match>,
    pub(crate) rulebook: Rulebook,
    /// Those of offline play.
    rules: Rules,
    /// Rules on their way back from the rules editor.
    pub(crate) edited_rules: Option<Rules>,
    toast: Option<Toast>,
}

struct Toast {
    text: String,
    is_error: bool,
    shown_at: Option<Duration>,
}

impl Shell {
    pub(crate) fn new(home: Home, settings: Settings) -> Self {
        let (book, problem) = RecordBook::open(&home);
        let rulebook = Rulebook::open(&home);
        let rules = rulebook.named(&settings.cpu.rules).cloned();
        let is_missing = rules.is_none();
        let mut shell = Self {
            rulebook,
            rules: rules.unwrap_or_else(|| Preset::default().rules()),
            edited_rules: None,
            library: Library::new(&home),
            home,
            saved: settings.clone(),
            unsaved: None,
            settings,
            book,
            host: None,
            position: None,
            toast: None,
        };
        if let Some(error) = problem {
            shell.complain(&tr_with("records_not_read", &[("error", &error)]));
        }
        if is_missing {
            shell.complain(&tr_with("rules_missing", &[("name", &shell.settings.cpu.rules)]));
        }
        shell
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
        if !self.rulebook.all().contains(&self.rules) {
            self.rules =
                self.rulebook.named(self.rules.name.as_str()).unwrap_or(&self.rules).clone();
        }
    }

    pub(crate) fn records(&self) -> &Records {
        self.book.records()
    }

    pub(crate) fn record(&mut self, feat: Feat) {
        match self.book.add(feat) {
            Ok(None) => {}
            Ok(Some(backup)) => {
                self.complain(&tr_with("records_set_aside", &[("file", &text::printable(&backup))]))
            }
            Err(error) => self.complain(&tr_with("records_not_saved", &[("error", &error)])),
        }
    }

    /// Uses a name for this run, without writing it to the settings.
    pub(crate) fn play_as(&mut self, name: Name) {
        self.saved.name = name.clone();
        self.settings.name = name;
    }

    pub(crate) fn save_settings(&mut self) {
        if self.settings != self.saved && self.unsaved.as_ref() != Some(&self.settings) {
            match self.settings.save(&self.saved, &self.home) {
                Ok(()) => self.saved = self.settings.clone(),
                Err(error) => {
                    self.unsaved = Some(self.settings.clone());
                    self.complain(&tr_with("settings_not_saved", &[("error", &error)]));
                }
            }
        }
    }

    /// Starts to write a round down. `own` is the player's seat.
    pub(crate) fn begin_recording(
        &mut self,
        recorder: &mut Recorder,
        timeline: &Timeline,
        own: Option<usize>,
        annotate: impl FnOnce(&mut Note),
    ) {
        let own = own.map(|seat| timeline.game().setup().players()[seat].name.clone());
        let bests: Vec<&str> = self.records().replays().collect();
        if let Err(error) = recorder.begin(timeline, &bests, |note| {
            note.own = own;
            annotate(note)
        }) {
            self.complain(&tr_with("replay_not_saved", &[("error", &error)]));
        }
    }

    pub(crate) fn edit_notes(&mut self, change: impl FnOnce(&mut Notes)) {
        self.library.edit(change).unwrap_or_else(|error| self.complain(&error));
    }

    pub(crate) fn inform(&mut self, text: &str) {
        self.toast = Some(Toast { text: text.to_owned(), is_error: false, shown_at: None });
    }

    pub(crate) fn complain(&mut self, problem: &dyn Display) {
        eprintln!("warning: {problem}");
        self.toast = Some(Toast { text: sentence(problem), is_error: true, shown_at: None });
    }

    pub(crate) fn draw_toast(&mut self, canvas: &mut Canvas, now: Duration) {
        let Some(toast) = &mut self.toast else { return };
        let reading_time = Duration::from_millis(2000 + 40 * toast.text.len() as u64);
        if now > *toast.shown_at.get_or_insert(now) + reading_time {
            self.toast = None;
            return;
        }
        let (all, style) = (canvas.bounds(), Style::body(16.0).centre());
        // In the corner, clear of any heading.
        let width = (style.width(&toast.text) + 2.0).min(310.0);
        let height = style.wrap(&toast.text, width).len() as f32 * style.line_height();
        let inner = all.inset(32.0, 20.0).cut_top(height, 0.0).cut_right(width, 0.0);
        canvas.rounded(inner.inset(-20.0, -10.0), 12.0, theme::CONTROL);
        canvas.outline(
            inner.inset(-20.0, -10.0),
            12.0,
            2.0,
            if toast.is_error { theme::RED } else { theme::MINT },
        );
        canvas.paragraph(inner, &toast.text, style);
        if toast.is_error {
            canvas.icon(Icon::Warning, inner.inset(-20.0, -10.0).point(), 26.0, theme::AMBER);
        }
    }
}
