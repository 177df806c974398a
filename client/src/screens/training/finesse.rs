//! The map of the player's finesse faults, and the two ways to work on them.

use counterstack_shared::rules::{Piece, WIDTH};
use macroquad::math::Rect;

use super::TrainingScreen;
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::training::Finesse;
use crate::profile::progress::FinesseMap;
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::ui::{GAP, ROW, Ui};

pub(super) struct FinesseMenu;

fn draw_map(canvas: &mut Canvas, area: Rect, map: &FinesseMap) {
    let (width, height) = (area.w / (WIDTH + 1) as f32, (area.h / 8.0).min(52.0));
    let cell = |x: usize, y: usize| {
        Rect::new(
            area.x + width * x as f32,
            area.y + height * y as f32,
            width,
            height,
        )
        .inset(2.0, 2.0)
    };
    for column in 0..WIDTH {
        canvas.text(
            cell(column + 1, 0),
            &(column + 1).to_string(),
            Style::body(14.0).muted().centre(),
        );
    }
    for (piece, y) in Piece::ALL.into_iter().zip(1..) {
        let color = canvas.look.of_piece(piece);
        canvas.text(
            cell(0, y),
            &piece.letter().to_string(),
            Style::display(20.0).color(color).centre(),
        );
        for column in 0..WIDTH {
            let ([placed, faults], place) = (map.at(piece, column), cell(column + 1, y));
            let share = faults as f32 / placed.max(1) as f32;
            let ground = if placed == 0 {
                theme::well().with_alpha(0.4)
            } else {
                theme::mix(theme::control(), theme::RED, share.min(1.0).sqrt())
            };
            canvas.rounded(place, 6.0, ground);
            if placed > 0 {
                canvas.text(
                    place,
                    &format!("{:.0}", 100.0 * share),
                    Style::display(15.0).centre(),
                );
            }
        }
    }
}

impl Screen for FinesseMenu {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("train_finesse"), 760.0);
        column.h = column.h.min(580.0);
        let progress = shell.profile.progress();
        let [targets, stack] = column.cut_bottom(ui.target(ROW), GAP).columns(GAP);
        let map = progress.finesse_lately();
        let text = match map.total() {
            [0, _] => tr("finesse_map_empty").to_owned(),
            [placed, _] => tr_with("finesse_map", &[("count", &placed)]),
        };
        ui.canvas
            .fitted_paragraph(column.cut_top(40.0, 4.0), &text, Style::body(15.0).muted());
        let inner = ui.panel(column);
        draw_map(&mut ui.canvas, inner, &map);
        let targets = ui.button("targets", targets, tr("finesse_targets"));
        match (targets, ui.button("stack", stack, tr("finesse_stack"))) {
            (true, _) => TrainingScreen::open(Finesse::with_targets(progress, None)),
            (_, true) => TrainingScreen::open(Finesse::stacking(progress)),
            _ => Next::back_if(back),
        }
    }
}
