//! Volumes, the choice of music and of sounds, and the player's own files.

use std::path::PathBuf;
use std::time::Duration;

use counterstack_shared::{files, text};
use macroquad::math::Rect;

use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform::{self, IS_BROWSER};
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::sound::music::{Layer, PIECES};
use crate::sound::own::{self, OwnSounds};
use crate::sound::{Cue, Mood, SoundRequest, SoundSettings};
use crate::ui::{GAP, Id, List, Ui};

const ROW: f32 = 46.0;
/// How often the folders are looked at, while the player may be filling them.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct SoundForm {
    looked_at: Option<Duration>,
    /// When to play a sound of the pack that has just been chosen, which takes a moment to load.
    sample_at: Option<Duration>,
}

/// `options` are values with their labels. A value that is none of them, such as a file that is
/// missing, is shown as it is. Returns whether it has changed.
fn choose(
    ui: &mut Ui,
    id: Id,
    place: Rect,
    label: &str,
    value: &mut String,
    options: &[(String, String)],
) -> bool {
    let shown = options
        .iter()
        .find(|it| it.0 == *value)
        .map_or(&*value, |it| &it.1);
    let chosen = ui.choice(id, place, label, &text::plain(shown, 26), options, |it| {
        it.0 == *value
    });
    chosen.map(|it| value.clone_from(&it.0)).is_some()
}

fn kinds_of_music(own: &OwnSounds) -> Vec<(String, String)> {
    let mut options = vec![(SoundSettings::ALL.to_owned(), tr("sound_all").to_owned())];
    let mut add = |value: &str, label: &str| options.push((value.to_owned(), label.to_owned()));
    PIECES.iter().for_each(|it| add(it.name, it.title));
    if !own.music.is_empty() {
        add(SoundSettings::OWN, tr("sound_own"));
    }
    for name in own.music.iter().map(|it| own::file_name(it)) {
        add(&name, name.rsplit_once('.').map_or("", |it| it.0));
    }
    add(SoundSettings::OFF, tr("off"));
    options
}

fn packs(own: &OwnSounds) -> Vec<(String, String)> {
    let mut options = vec![(String::new(), tr("sound_usual").to_owned())];
    for pack in own.clips.iter().map(|it| own::pack_of(it)) {
        if options.iter().all(|it| it.0 != pack) {
            options.push((pack.clone(), pack));
        }
    }
    options
}

impl SoundForm {
    pub(super) fn show(&mut self, shell: &mut Shell, ui: &mut Ui, area: Rect) -> Next {
        if self.looked_at.is_none_or(|at| ui.now > at + LOOK_AGAIN) {
            self.looked_at = Some(ui.now);
            shell.own_sounds = OwnSounds::find(&shell.profile.home);
        }
        let (settings, own) = (&mut shell.profile.settings.sound, &shell.own_sounds);
        let is_short = ui.canvas.is_short();
        let mut area = area.centred(if is_short { area.w } else { 600.0 }, area.h);
        let height = (if is_short { 4.0 } else { 8.0 }) * (ui.target(ROW) + GAP) - GAP;
        let mut rows = ui.spread(area.cut_top(height, 2.0 * GAP), 8, ROW, GAP);

        let theirs = SoundRequest {
            is_an_opponents: true,
            ..Cue::Double.into()
        };
        for (id, label, percent, sample) in [
            (
                "volume",
                tr("settings_volume"),
                &mut settings.volume,
                Some(Cue::Double.into()),
            ),
            ("music", tr("sound_music"), &mut settings.music, None),
            (
                "moves",
                tr("settings_moves"),
                &mut settings.moves,
                Some(Cue::Drop.into()),
            ),
            (
                "opponents",
                tr("settings_opponents"),
                &mut settings.opponents,
                Some(theirs),
            ),
        ] {
            let has_changed = ui.percent(id, rows.take(), label, percent);
            ui.sounds.extend(sample.filter(|_| has_changed));
        }
        let music = kinds_of_music(own);
        choose(
            ui,
            "menu music",
            rows.take(),
            tr("sound_in_menus"),
            &mut settings.menu_music,
            &music,
        );
        choose(
            ui,
            "match music",
            rows.take(),
            tr("sound_in_matches"),
            &mut settings.match_music,
            &music,
        );
        if ui.focus() == Some("match music") {
            ui.mood = Some(Mood::Live(Layer::Streak.bit()));
        }
        if choose(
            ui,
            "pack",
            rows.take(),
            tr("sound_pack"),
            &mut settings.pack,
            &packs(own),
        ) {
            self.sample_at = Some(ui.now + Duration::from_millis(400));
        }
        if self.sample_at.take_if(|at| ui.now >= *at).is_some() {
            ui.sound(Cue::Quad);
        }

        let folder = |name| text::printable(&shell.profile.home.path(name));
        let help = match IS_BROWSER {
            true => tr("sound_help_page").to_owned(),
            false => tr_with(
                "sound_help",
                &[
                    ("music", &folder(own::MUSIC_FOLDER)),
                    ("sounds", &folder(own::PACKS_FOLDER)),
                ],
            ),
        };
        let mut kept = rows.take();
        if IS_BROWSER
            && ui.button(
                "open",
                kept.cut_left((kept.w - GAP) / 2.0, GAP),
                tr("sound_add"),
            )
        {
            platform::ask_for_file();
        }
        let count = own.music.len() + own.clips.len();
        if ui.button("files", kept, &format!("{} · {count}", tr("sound_files"))) {
            return Next::open(OwnFiles::default());
        }
        ui.canvas
            .fitted_paragraph(area, &help, Style::body(14.0).muted().centre());
        Next::Stay
    }
}

#[derive(Default)]
struct OwnFiles {
    list: List,
    /// The one whose deletion is being asked about.
    doomed: Option<PathBuf>,
}

impl OwnFiles {
    fn page(&mut self, own: &OwnSounds, ui: &mut Ui) -> Next {
        let (mut area, back) = ui.page(tr("sound_files"), 720.0);
        let paths = Vec::from_iter(own.music.iter().chain(&own.clips));
        let help = if paths.is_empty() {
            tr("sound_no_files")
        } else {
            tr("sound_choose_to_delete")
        };
        ui.canvas
            .text(area.cut_top(24.0, GAP), help, Style::body(15.0).muted());
        let chosen = ui.list(
            "list",
            area,
            &mut self.list,
            (paths.len(), ROW),
            |canvas, mut row, index| {
                let path = paths[index];
                let (role, color) = match own::cue_of(path) {
                    _ if index < own.music.len() => (tr("sound_music").to_owned(), theme::accent()),
                    Some(_) => (own::pack_of(path), theme::muted()),
                    None => (tr("sound_unused").to_owned(), theme::AMBER),
                };
                canvas.text(
                    row.cut_right(row.w * 0.35, GAP),
                    &role,
                    Style::body(14.0).color(color).right(),
                );
                canvas.text(row, &own::file_name(path), Style::body(17.0));
            },
        );
        if let Some(index) = chosen {
            self.doomed = Some(paths[index].clone());
            ui.change_screen(None);
        }
        Next::back_if(back)
    }
}

impl Screen for OwnFiles {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let doomed = self.doomed.clone();
        let next = ui.beneath(doomed.is_some(), |ui| self.page(&shell.own_sounds, ui));
        let Some(path) = doomed else { return next };
        let text = tr_with("sound_delete_detail", &[("file", &own::file_name(&path))]);
        let answer = ui.question(tr("sound_delete"), &text, &[("delete", tr("sound_delete"))]);
        self.doomed.take_if(|_| answer.is_some());
        if answer == Some("delete") {
            if let Err(error) = files::remove(&path) {
                shell.report(&error);
            }
            shell.own_sounds = OwnSounds::find(&shell.profile.home);
            let (settings, usual) = (&mut shell.profile.settings.sound, SoundSettings::default());
            let is_gone = |value: &String, options: Vec<(String, String)>| {
                options.iter().all(|it| it.0 != *value)
            };
            for (value, options, usual) in [
                (
                    &mut settings.menu_music,
                    kinds_of_music(&shell.own_sounds),
                    usual.menu_music,
                ),
                (
                    &mut settings.match_music,
                    kinds_of_music(&shell.own_sounds),
                    usual.match_music,
                ),
                (&mut settings.pack, packs(&shell.own_sounds), usual.pack),
            ] {
                if is_gone(value, options) {
                    *value = usual;
                }
            }
        }
        next
    }
}
