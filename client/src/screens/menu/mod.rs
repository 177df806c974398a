//! The first screen: play, improve and watch, under the sun.

mod entries;
mod icons;
mod offers;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};

use super::settings::SettingsForm;
use super::{Next, Screen, quit};
use crate::messages::tr;
use crate::paint::{Canvas, Cut, SLANT, Style, Weather, theme};
use crate::platform;
use crate::screens::shell::Shell;
use crate::ui::{Emblem, Ui};
use crate::view::faces::{Face, Mood};
use entries::Entry;
use offers::Offers;
pub(super) use offers::resume;

const GAP: f32 = 7.0;
const HEADING: f32 = 26.0;

pub(crate) struct Menu {
    offers: Offers,
}

struct Section {
    title: &'static str,
    color: Color,
    entries: Vec<Entry>,
    /// How many stand in each row.
    rows: Vec<usize>,
}

impl Section {
    /// The first stands alone, and the rest go `across` to a row.
    fn new(title: &'static str, color: Color, entries: Vec<Entry>, across: usize) -> Self {
        let rest = entries[1..].chunks(across).map(<[Entry]>::len);
        Self {
            title,
            color,
            rows: [1].into_iter().chain(rest).collect(),
            entries,
        }
    }

    /// Returns where the player went, and notes the `detail` of an entry that has no room for it.
    fn show(&self, shell: &mut Shell, ui: &mut Ui, mut area: Rect, detail: &mut String) -> Next {
        let style = Style::display(17.0).color(theme::INK).centre();
        let title = self.title.to_uppercase();
        let heading = area
            .cut_top(HEADING - 4.0, 4.0)
            .cut_left(style.width(&title) + 36.0, 0.0);
        ui.canvas.plate(heading, self.color);
        ui.canvas.text(heading, &title, style);
        let height = (area.h + GAP) / self.rows.len() as f32 - GAP;
        let (mut entries, mut next) = (self.entries.iter(), Next::Stay);
        for &count in &self.rows {
            let mut row = area.cut_top(height, GAP);
            let width = (row.w + GAP) / count as f32 - GAP;
            for entry in entries.by_ref().take(count) {
                let place = row.cut_left(width, GAP);
                let has_room = width > 330.0;
                if !has_room && ui.is_regarded(entry.id, place) {
                    detail.clone_from(&entry.detail);
                }
                let emblem = Emblem {
                    drawing: icons::of(entry.id),
                    color: self.color,
                };
                let words = (
                    entry.title,
                    if has_room { entry.detail.as_str() } else { "" },
                );
                if ui.pictured_entry(entry.id, place, emblem, words) {
                    next = (entry.open)(shell);
                }
            }
        }
        next
    }
}

impl Menu {
    pub(crate) fn new(shell: &Shell) -> Self {
        Self {
            offers: Offers::new(shell),
        }
    }
}

impl Screen for Menu {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let offers = self.offers.count(shell, ui.now);
        let (bounds, is_short) = (ui.canvas.bounds(), ui.canvas.is_short());
        let is_wide = bounds.w >= 880.0;
        let mut all = match is_wide {
            true => bounds
                .inset(24.0, if is_short { 8.0 } else { 16.0 })
                .centred(1280.0, bounds.h),
            false => bounds.inset(14.0, 12.0).centred(640.0, bounds.h),
        };
        let mut sections = [
            Section::new(
                tr("menu_play"),
                theme::accent(),
                entries::play(shell, ui.by_touch),
                2,
            ),
            Section::new(tr("menu_improve"), theme::AMBER, entries::improve(), 2),
            Section::new(tr("menu_watch"), theme::rival(), entries::watch(), 1),
        ];
        if !is_wide {
            sections[2].rows = vec![sections[2].entries.len()];
        }
        let mut foot = all.cut_bottom(ui.target(40.0), GAP + 3.0);
        let counts = sections.each_ref().map(|it| it.rows.len() as f32);
        let (rows, headings) = match is_wide {
            true => (counts[0].max(counts[1]) + offers.min(1) as f32, 1.0),
            false => (counts.iter().sum::<f32>() + offers as f32, 3.0),
        };
        let fitting = |kept: f32| (all.h - kept - headings * HEADING) / rows - GAP;
        let row = ui
            .target(fitting(if is_wide { 110.0 } else { 150.0 }).clamp(42.0, 66.0))
            .min(fitting(0.0));
        let height = |rows: f32| HEADING + rows * (row + GAP) - GAP;
        let places = if is_wide {
            let mut band = all.cut_bottom(height(counts[0].max(counts[1])), GAP);
            let width = band.w - 4.0 * GAP;
            [0.41, 0.37, 0.22].map(|share| band.cut_left(width * share, 2.0 * GAP))
        } else {
            let [watch, improve, play] =
                [2, 1, 0].map(|index| all.cut_bottom(height(counts[index]), GAP));
            [play, improve, watch]
        };
        let offer_rows = if is_wide { offers.min(1) } else { offers };
        let mut offered = all.cut_bottom(offer_rows as f32 * (row + GAP), 0.0);
        let across = ((offered.w + GAP) / offers.max(1) as f32 - GAP).min(places[0].w);
        masthead(ui, all, places[0].y + HEADING / 2.0, offers == 0);
        let mut next = self.offers.show(shell, ui, || match is_wide {
            true => Rect {
                h: row,
                ..offered.cut_left(across, GAP)
            },
            false => offered.cut_top(row, GAP),
        });
        let mut detail = String::new();
        for (section, place) in sections.iter().zip(places) {
            next = next.or(section.show(shell, ui, place, &mut detail));
        }
        let [settings, leave] = foot
            .cut_right(if is_wide { 380.0 } else { foot.w }, GAP)
            .columns(GAP);
        if is_wide {
            ui.canvas.text(foot, &detail, Style::body(17.0));
        }
        if ui.button("settings", settings, tr("settings")) {
            next = Next::open(SettingsForm::new(shell));
        }
        if platform::IS_BROWSER {
            shell.profile.settings.look.full_screen ^=
                ui.button("full screen", leave, tr("full_screen"));
        } else if ui.button("quit", leave, tr("menu_quit")) {
            return quit::Question::of(shell, false).map_or(Next::Quit, Next::open);
        }
        next
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        *self = Self::new(shell);
    }
}

/// The name and the sun in `sky`, with the opponents if there is room, over plain ground from `ground` down.
pub(super) fn masthead(ui: &mut Ui, mut sky: Rect, ground: f32, has_cast: bool) {
    let all = ui.canvas.bounds();
    ui.weather.sun = 1.0;
    ui.weather.lift = Weather::HORIZON - 0.85 * ground / all.h;
    // Or the landscape would show in every gap between the buttons.
    ui.canvas.fill(Rect { y: ground, ..all }, theme::well());
    if has_cast && sky.h > 165.0 {
        cast(&mut ui.canvas, sky.cut_bottom((sky.h * 0.3).min(84.0), 0.0));
    }
    title(&mut ui.canvas, sky);
}

/// As many of the opponents as fit side by side, from the first to the last.
fn cast(canvas: &mut Canvas, row: Rect) {
    let faces = Vec::from_iter(Face::of_the_ladder());
    let count = ((row.w / (1.1 * row.h)) as usize).clamp(2, faces.len());
    let w = row.w / count as f32;
    for place in 0..count {
        let face = &faces[place * (faces.len() - 1) / (count - 1)];
        face.draw(
            canvas,
            Rect {
                x: row.x + place as f32 * w,
                w,
                ..row
            },
            Mood::Calm,
        );
    }
}

/// The game's name on two banners, in the middle of `room` and as large as suits it.
fn title(canvas: &mut Canvas, room: Rect) {
    let words = [
        ("COUNTER", theme::INK, theme::TEXT),
        ("STACK", theme::accent(), theme::INK),
    ];
    let size = (room.w / (Style::display(1.0).width("COUNTERSTACK") + 1.7))
        .min(room.h * 0.62)
        .min(76.0)
        .floor();
    if size < 18.0 {
        return;
    }
    let has_tagline = room.h > 1.3 * size + 44.0;
    let width = |word: &str| Style::display(size).width(word) + 0.85 * size;
    let (tall, lean) = (1.3 * size, 1.3 * size * SLANT);
    let mut block = room.centred(
        width("COUNTER") + width("STACK") - lean,
        tall + if has_tagline { 38.0 } else { 0.0 },
    );
    let mut line = block.cut_top(tall, 10.0);
    for (word, ground, ink) in words {
        let banner = line.cut_left(width(word), -lean);
        canvas.plate(
            banner.offset(Vec2::splat(0.08 * size)),
            theme::INK.with_alpha(0.45),
        );
        canvas.plate(banner, ground);
        canvas.text(banner, word, Style::display(size).color(ink).centre());
    }
    if has_tagline {
        let style = Style::body(17.0).centre();
        let strip = block.centred(style.width(tr("menu_tagline")) + 40.0, block.h);
        canvas.plate(strip, theme::INK);
        canvas.text(strip, tr("menu_tagline"), style);
    }
}
