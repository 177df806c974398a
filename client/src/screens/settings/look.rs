//! The look, and what a match shows, beside a board that shows each change.

use std::path::Path;

use counterstack_shared::Name;
use counterstack_shared::files::Home;
use counterstack_shared::rules::{Block, Piece, Preset, WIDTH};
use counterstack_shared::sim::{Drill, Match, Setup};
use macroquad::math::Rect;

use super::LINE;
use crate::messages::{tr, tr_with};
use crate::paint::theme::Theme;
use crate::paint::{Cut, Gauge, Look, Palette, Skin, SkinChoice, Style};
use crate::platform::IS_BROWSER;
use crate::profile::skins;
use crate::screens::shell::Shell;
use crate::screens::{Alert, Next};
use crate::ui::{GAP, Id, Ui};
use crate::view;

/// Bottom row first.
const SAMPLE: [&str; 8] = [
    "GGGG.GGGGG",
    "GGGG.GGGGG",
    "IJJJ.SSLLL",
    "IJZ...SSZL",
    "ILZZ..OOZZ",
    "IL.Z..OO.Z",
    "LL.....TTT",
    "........T.",
];
const GAUGES: [Id; Gauge::ALL.len()] = [
    "time", "apm", "pps", "vs", "app", "kpp", "pieces", "sent", "lines", "level", "score",
];

pub(super) struct LookForm {
    skins: Vec<SkinChoice>,
    sample: Match,
    /// Whether the figures that are being chosen are those of a player alone.
    is_solo: bool,
}

/// Puts a PNG from anywhere in use.
pub(in crate::screens) fn import_skin(shell: &mut Shell, path: &Path) -> Next {
    let look = &mut shell.profile.settings.look;
    if let Err(error) = skins::import(&shell.profile.home, path, look) {
        return Next::open(Alert::new(tr("skin_refused"), &error));
    }
    let text = tr_with("skin_imported", &[("name", &skin_name(&look.skin))]);
    shell.inform(&text);
    Next::Stay
}

fn skin_name(skin: &SkinChoice) -> &str {
    match skin {
        SkinChoice::Ours(Skin::Paper) => tr("skin_paper"),
        SkinChoice::Ours(Skin::Neon) => tr("skin_neon"),
        SkinChoice::Ours(Skin::Pebble) => tr("skin_pebble"),
        SkinChoice::Ours(Skin::Tile) => tr("skin_tile"),
        SkinChoice::Ours(Skin::Flat) => tr("skin_flat"),
        SkinChoice::Ours(Skin::Gem) => tr("skin_gem"),
        SkinChoice::Ours(Skin::Stud) => tr("skin_stud"),
        SkinChoice::File(name) => name,
    }
}

fn skins_on_offer(home: &Home) -> Vec<SkinChoice> {
    let ours = Skin::ALL.map(SkinChoice::Ours);
    ours.into_iter().chain(skins::list(home)).collect()
}

fn sample() -> Match {
    let block = |letter: u8| match letter {
        b'G' => Some(Block::Garbage),
        _ => Piece::from_letter(letter.into()).map(Block::Piece),
    };
    let row = |row: &str| std::array::from_fn::<_, WIDTH, _>(|x| block(row.as_bytes()[x]));
    let drill = Drill {
        board: SAMPLE.map(row).into(),
        ..Drill::default()
    };
    let setup = Setup::free_for_all(Preset::default().rules(), 1, [Name::new("")]);
    let setup = setup.and_then(|setup| setup.with_drill(drill));
    Match::new(setup.expect("the sample is a position"))
}

impl LookForm {
    pub(super) fn new(shell: &Shell) -> Self {
        Self {
            skins: skins_on_offer(&shell.profile.home),
            sample: sample(),
            is_solo: false,
        }
    }

    /// Draws the sample beside `count` rows or, in a narrow window, under them. Returns their
    /// room, and their height.
    fn beside_the_sample(&self, ui: &mut Ui, mut area: Rect, count: f32) -> (Rect, f32) {
        let height = ui.target((area.h / count - 6.0).min(LINE + 5.0));
        let needed = count * (height + 6.0);
        let place = match area.w > 800.0 {
            true => area.cut_right(
                area.w * if needed > area.h + 1.0 { 0.2 } else { 0.42 },
                2.0 * GAP,
            ),
            false => area.cut_bottom((area.h - needed).max(0.0), 0.0),
        };
        if place.h > 150.0 {
            view::draw_sample(&mut ui.canvas, place, &self.sample, self.is_solo);
        }
        (area, height)
    }

    pub(super) fn look(&mut self, shell: &mut Shell, ui: &mut Ui, area: Rect) -> Next {
        if !self.skins.contains(&shell.profile.settings.look.skin)
            && shell.profile.settings.look.own_skin.is_some()
        {
            self.skins = skins_on_offer(&shell.profile.home);
        }
        let (mut column, height) = self.beside_the_sample(ui, area, 8.0);
        let mut rows = ui.rows(&mut column, 8, height, 6.0);
        let look = &mut shell.profile.settings.look;
        let names = [
            tr("theme_dusk"),
            tr("theme_ember"),
            tr("theme_reef"),
            tr("theme_slate"),
        ];
        let themes = Vec::from_iter(Theme::ALL.into_iter().zip(names));
        ui.pick(
            "theme",
            rows.take(),
            tr("settings_theme"),
            &mut look.theme,
            &themes,
        );
        let (label, name) = (tr("settings_skin"), skin_name(&look.skin));
        let chosen = ui.choice("skin", rows.take(), label, name, &self.skins, |it| {
            *it == look.skin
        });
        let palettes = [
            (Palette::Standard, tr("palette_standard")),
            (Palette::RedGreen, tr("palette_red_green")),
            (Palette::BlueYellow, tr("palette_blue_yellow")),
        ];
        ui.pick(
            "palette",
            rows.take(),
            tr("settings_palette"),
            &mut look.palette,
            &palettes,
        );
        ui.switch(
            "patterns",
            rows.take(),
            tr("settings_patterns"),
            &mut look.patterns,
        );
        ui.switch(
            "scenery",
            rows.take(),
            tr("settings_scenery"),
            &mut look.scenery,
        );
        ui.switch(
            "motion",
            rows.take(),
            tr("settings_reduced_motion"),
            &mut look.reduced_motion,
        );
        let label = ui.with_key(tr("full_screen"), "F11");
        if IS_BROWSER {
            look.full_screen ^= ui.button("full screen", rows.take(), tr("full_screen"));
            if ui.button("own skin", rows.take(), tr("skin_choose")) {
                crate::platform::ask_for_file();
            }
        } else {
            ui.switch("full screen", rows.take(), &label, &mut look.full_screen);
            let help = rows.take().inset(4.0, 2.0);
            ui.canvas
                .fitted_paragraph(help, tr("skin_help"), Style::body(14.0).muted());
        }
        if let Some(skin) = chosen {
            look.skin = skin.clone();
            if let Err(error) = skins::load(&shell.profile.home, look) {
                shell.report(&error);
            }
        }
        Next::Stay
    }

    pub(super) fn display(&mut self, ui: &mut Ui, area: Rect, look: &mut Look) -> Next {
        let (mut column, height) = self.beside_the_sample(ui, area, 8.0);
        let mut rows = ui.rows(&mut column, 8, height, 6.0);
        for (id, label, percent, least) in [
            (
                "board size",
                tr("display_size"),
                &mut look.board_size,
                Look::SMALLEST_BOARD,
            ),
            ("ghost", tr("display_ghost"), &mut look.ghost, 0),
            ("grid", tr("display_grid"), &mut look.grid, 0),
            ("shake", tr("display_shake"), &mut look.shake, 0),
        ] {
            ui.percent(id, rows.take(), label, percent);
            *percent = least.max(*percent);
        }
        let kinds = [(false, tr("display_versus")), (true, tr("display_solo"))];
        ui.pick(
            "figures",
            rows.take(),
            tr("display_figures"),
            &mut self.is_solo,
            &kinds,
        );
        let shown = if self.is_solo {
            &mut look.solo_figures
        } else {
            &mut look.figures
        };
        let places = [(); 3].map(|()| rows.take().columns::<4>(6.0)).concat();
        for ((gauge, id), place) in Gauge::ALL.into_iter().zip(GAUGES).zip(places) {
            if ui.toggle(id, place, view::gauge_name(gauge), shown.0.contains(&gauge)) {
                shown.toggle(gauge);
            }
        }
        Next::Stay
    }
}
