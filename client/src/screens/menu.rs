//! The first screen.

use counterstack_shared::rules::Piece;
use macroquad::math::Rect;

use super::cpu_setup::CpuSetup;
use super::online::{
    JoinForm,
    last_room::{self, LastRoom},
};
use super::replays::Replays;
use super::settings::SettingsForm;
use super::{Hosting, Next, Online, Screen};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::shell::Shell;
use crate::ui::{GAP, Intent, ROW, Ui};

/// A T about to spin in, over garbage that it will answer. Lower case is the ghost.
#[rustfmt::skip]
const PICTURE: [&str; 11] = [
    ".....T....",
    "....TTT...",
    "..........",
    "..........",
    "LL........",
    "IL.Z..OO.Z",
    "ILZZ..OOZZ",
    "IJZtttSSZL",
    "IJJJtSSLLL",
    "GGGG.GGGGG",
    "GGGG.GGGGG",
];

pub(crate) struct Menu {
    /// The room that the game was in when it last stopped without leaving.
    interrupted: Option<LastRoom>,
    confirming_quit: bool,
}

impl Menu {
    pub(crate) fn new(shell: &Shell) -> Self {
        Self { interrupted: last_room::recall(&shell.home), confirming_quit: false }
    }

    fn entries(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let all = ui.canvas.bounds().inset(24.0, 20.0);
        let entries = 4.0 + f32::from(u8::from(self.interrupted.is_some()));
        let height = entries * (74.0 + GAP) + ROW;
        let mut column = if all.w >= 880.0 {
            let [mut left, right] = all.centred(1000.0, 520.0).columns(80.0);
            title(&mut ui.canvas, left.cut_top(110.0, 30.0));
            picture(&mut ui.canvas, left);
            right.centred(right.w, height)
        } else {
            let mut column = all.centred(460.0, height + 480.0);
            let menu = column.cut_bottom(height, 24.0);
            title(&mut ui.canvas, column.cut_top(110.0, 10.0));
            picture(&mut ui.canvas, column);
            menu
        };
        let mut next = Next::Stay;
        let mut entry = |ui: &mut Ui, id, title, detail: &str| {
            ui.entry(id, column.cut_top(74.0, GAP), title, detail)
        };
        if let Some(last) = &self.interrupted
            && entry(
                ui,
                "return",
                tr("menu_return"),
                &tr_with("menu_return_detail", &[("server", &last.invite.address)]),
            )
        {
            next = Next::open_or_explain(Online::resume(shell, last), tr("cannot_join"));
        }
        if entry(ui, "cpu", tr("menu_cpu"), tr("menu_cpu_detail")) {
            next = Next::open(CpuSetup);
        }
        if entry(ui, "host", tr("menu_host"), tr("menu_host_detail")) {
            next =
                Next::open_or_explain(Online::host(shell, Hosting::default()), tr("cannot_host"));
        }
        if entry(ui, "join", tr("menu_join"), tr("menu_join_detail")) {
            next = Next::open(JoinForm::new(shell));
        }
        if entry(ui, "replays", tr("menu_replays"), tr("menu_replays_detail")) {
            next = Next::open(Replays::new(shell));
        }
        let [settings, quit] = column.cut_top(ROW, 0.0).columns(GAP);
        if ui.button("settings", settings, tr("settings")) {
            next = Next::open(SettingsForm::new(shell));
        }
        if ui.button("quit", quit, tr("menu_quit")) {
            self.confirming_quit =
                shell.server.as_ref().is_some_and(|server| server.connections() > 0);
            return Next::back_if(!self.confirming_quit);
        }
        next
    }
}

impl Screen for Menu {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let confirming = self.confirming_quit;
        let next = ui.beneath(confirming, |ui| self.entries(shell, ui));
        if !confirming {
            return next;
        }
        let [stay, quit] = ui
            .dialog((tr("menu_quit_question"), theme::TEXT), tr("menu_quit_detail"), 1)
            .columns(GAP);
        self.confirming_quit = !(ui.button("stay", stay, tr("cancel")) || ui.take(Intent::Back));
        Next::back_if(ui.button("quit anyway", quit, tr("menu_quit")))
    }

    fn uncovered(&mut self, shell: &mut Shell) {
        *self = Self::new(shell);
    }
}

fn title(canvas: &mut Canvas, mut rect: Rect) {
    let (first, second) = ("COUNTER", "STACK");
    let size = rect.w / Style::display(1.0).width("COUNTERSTACK") * 0.99;
    let (mut line, style) = (rect.cut_top(70.0, 0.0), Style::display(size));
    canvas.text(line.cut_left(style.width(first) + 0.5, 0.0), first, style);
    canvas.text(line, second, style.color(theme::MINT));
    canvas.text(rect, tr("menu_tagline"), Style::body(18.0).muted().centre());
}

fn picture(canvas: &mut Canvas, rect: Rect) {
    let scale = canvas.pixels_per_unit();
    let cell = ((rect.w / 10.0).min(rect.h / PICTURE.len() as f32) * scale).floor() / scale;
    if cell < 12.0 {
        return;
    }
    let area = rect.centred(10.0 * cell, PICTURE.len() as f32 * cell);
    let corner = (area.point() * scale).round() / scale;
    canvas.glow(area.inset(-3.0 * cell, -2.0 * cell), theme::of_piece(Piece::T).with_alpha(0.16));
    for (y, row) in PICTURE.iter().enumerate() {
        for (x, letter) in row.chars().enumerate() {
            let block =
                Rect::new(corner.x + x as f32 * cell, corner.y + y as f32 * cell, cell, cell);
            match "IOTJLSZ".find(letter) {
                Some(index) => canvas.block(block, theme::of_piece(Piece::ALL[index])),
                None if letter == 'G' => canvas.block(block, theme::GARBAGE),
                None if letter == 't' => canvas.outline(
                    block.inset(cell * 0.05, cell * 0.05),
                    cell * 0.14,
                    cell * 0.07,
                    theme::of_piece(Piece::T),
                ),
                None => {}
            }
        }
    }
}
