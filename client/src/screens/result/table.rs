//! The players' figures on a result.

use counterstack_shared::formats::replay::PlayerSummary;
use macroquad::math::Rect;

use super::ResultView;
use crate::messages::tr;
use crate::paint::{Canvas, Cut, Style, theme};
use crate::ui::GAP;
use crate::view::color_of;
use crate::view::commentary;

/// A figure's label and how it is written.
type Figure = (&'static str, fn(&PlayerSummary) -> String);

fn figures() -> [Figure; 9] {
    [
        (tr("stat_pps"), |player| format!("{:.2}", player.pps)),
        (tr("stat_apm"), |player| format!("{:.1}", player.apm)),
        (tr("stat_vs"), |player| format!("{:.1}", player.vs)),
        (tr("stat_app"), |player| format!("{:.2}", player.app)),
        (tr("stat_pieces"), |player| player.pieces.to_string()),
        (tr("stat_sent"), |player| player.sent.to_string()),
        (tr("stat_received"), |player| player.received.to_string()),
        (tr("stat_cancelled"), |player| player.cancelled.to_string()),
        (tr("stat_score"), |player| player.score.to_string()),
    ]
}

impl ResultView {
    /// A duel's figures face to face, or those of a player alone.
    pub(super) fn compare(&self, canvas: &mut Canvas, mut table: Rect) {
        let names = table.cut_top(40.0, 4.0).columns::<2>(GAP);
        let height = table.h / figures().len() as f32;
        let row = |index: usize| Rect {
            y: table.y + index as f32 * height,
            h: height,
            ..table
        };
        for (index, (label, _)) in figures().into_iter().enumerate() {
            canvas.fill(
                Rect {
                    h: 1.0,
                    ..row(index)
                },
                theme::line().with_alpha(0.5),
            );
            canvas.text(row(index), label, Style::body(15.0).muted().centre());
        }
        let sides = self
            .left_and_right()
            .into_iter()
            .zip(names)
            .zip([|style| style, Style::right]);
        for ((seat, heading), align) in sides.take(self.round.summary.players.len()) {
            let player = &self.round.summary.players[seat];
            let color = color_of(self.round.game.setup(), self.round.own, seat);
            canvas.text(
                heading,
                player.name.as_str(),
                align(Style::display(22.0).color(color)),
            );
            for (index, (_, write)) in figures().into_iter().enumerate() {
                canvas.text(row(index), &write(player), align(Style::display(20.0)));
            }
        }
    }

    /// Everyone in order of place, with as many figures as there is room for.
    pub(super) fn rank(&self, canvas: &mut Canvas, mut table: Rect) {
        let mut seats: Vec<usize> = (0..self.round.summary.players.len()).collect();
        seats.sort_by_key(|&seat| self.round.summary.players[seat].place);
        let height = (table.h / (seats.len() + 1) as f32).min(40.0);
        let size = (height * 0.68).min(19.0);
        let shown = &figures()[..3];
        let mut heading = table.cut_top(height, 0.0);
        shown.iter().rev().for_each(|(label, _)| {
            canvas.text(
                heading.cut_right(72.0, 0.0),
                label,
                Style::body(size * 0.8).muted().right(),
            )
        });
        for seat in seats {
            let mut row = table.cut_top(height, 0.0);
            let player = &self.round.summary.players[seat];
            canvas.fill(Rect { h: 1.0, ..row }, theme::line().with_alpha(0.5));
            shown.iter().rev().for_each(|(_, write)| {
                canvas.text(
                    row.cut_right(72.0, 0.0),
                    &write(player),
                    Style::display(size).right(),
                )
            });
            canvas.text(
                row.cut_left(40.0, 0.0),
                &player
                    .place
                    .map(|place| place.to_string())
                    .unwrap_or_default(),
                Style::display(size).muted(),
            );
            let cause = player.out.map_or("", commentary::out);
            canvas.text(
                row.cut_right(row.w * 0.36, 0.0),
                cause,
                Style::body(size * 0.75).muted(),
            );
            canvas.text(
                row,
                player.name.as_str(),
                Style::display(size).color(color_of(self.round.game.setup(), self.round.own, seat)),
            );
        }
    }
}
