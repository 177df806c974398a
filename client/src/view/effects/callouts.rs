//! Words beside a board: what was cleared, the spike and the offset.

use counterstack_shared::rules::Spin;
use counterstack_shared::sim::Lock;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};

use super::{LONGEST, arriving, burst, lingering, remaining};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, SLANT, Style, theme};
use crate::view::layout::SidePanels;

/// Attacks that each come within this many seconds of the last are one spike.
pub(in crate::view) const SPIKE_GAP: f32 = 1.0;
/// From this many lines it is called one.
pub(in crate::view) const SPIKE: u32 = 10;

/// The seconds for which an offset is named.
pub(in crate::view) const OFFSET: f32 = 1.1;

/// Words on a banner at the right of `rect`, which is as wide as they need.
pub(in crate::view) fn tag(
    canvas: &mut Canvas,
    mut rect: Rect,
    text: &str,
    (ground, ink): (Color, Color),
) {
    if text.is_empty() {
        return;
    }
    let style = Style::display(rect.h * 0.66).color(ink).centre();
    let margin = rect.h * (SLANT + 0.04);
    let banner = rect.cut_right(
        (style.width(text) + 2.0 * margin + 0.2 * rect.h).min(rect.w),
        0.0,
    );
    canvas.plate(banner, ground);
    canvas.text(banner.inset(margin, 0.0), text, style);
}

fn filled(color: Color, fade: f32) -> (Color, Color) {
    (color.with_alpha(fade), theme::INK.with_alpha(fade))
}

/// Whether [`clear_name`] has anything to say.
pub(in crate::view) fn has_name(lock: &Lock) -> bool {
    lock.clear.lines > 0 || lock.clear.spin != Spin::None
}

pub(in crate::view) fn clear_name(canvas: &mut Canvas, panels: &SidePanels, lock: &Lock, age: f32) {
    let fade = lingering(age, LONGEST);
    let slide = Vec2::NEG_X * panels.cell * arriving(canvas, age, 0.2);
    let piece = format!("{:?}", lock.placement.piece);
    let spin = match lock.clear.spin {
        Spin::None => String::new(),
        Spin::Mini => tr_with("clear_mini_spin", &[("piece", &piece)]),
        Spin::Full => tr_with("clear_spin", &[("piece", &piece)]),
    };
    let lines = [
        "",
        tr("clear_single"),
        tr("clear_double"),
        tr("clear_triple"),
        tr("clear_quad"),
    ][lock.clear.lines as usize];
    let colors = match (lock.clear.lines, lock.clear.spin) {
        (4, _) => filled(theme::AZURE, fade),
        (_, Spin::None) => (
            theme::well().with_alpha(0.85 * fade),
            theme::TEXT.with_alpha(fade),
        ),
        _ => filled(theme::TEXT, fade),
    };
    let of_piece = theme::mix(canvas.look.of_piece(lock.placement.piece), theme::TEXT, 0.2);
    tag(
        canvas,
        panels.left(4.5, 1.1).offset(slide),
        &spin,
        filled(of_piece, fade),
    );
    tag(
        canvas,
        panels.left(5.7, 1.5).offset(0.5 * slide),
        lines,
        colors,
    );
}

/// The lines of a run of attacks, added up while they keep coming. `age` is that of the latest, and `foot` the row that it stands on.
pub(in crate::view) fn spike(
    canvas: &mut Canvas,
    panels: &SidePanels,
    foot: f32,
    lines: u32,
    age: f32,
) {
    let fade = lingering(age, 1.4);
    let jump = Vec2::NEG_Y * panels.cell * 0.5 * arriving(canvas, age, 0.2);
    if lines < SPIKE {
        let rect = panels.left(foot - 1.6, 1.6).offset(jump);
        return tag(
            canvas,
            rect,
            &format!("+{lines}"),
            filled(theme::AMBER, fade),
        );
    }
    let rect = panels.left(foot - 2.4, 2.4).offset(jump);
    let mut color = theme::CORAL;
    if !canvas.look.reduced_motion {
        burst(
            canvas,
            (rect.center(), 4.6 * panels.cell),
            12,
            theme::AMBER,
            age / 0.45,
        );
        color = theme::mix(color, theme::TEXT, remaining(age, 0.2));
    }
    canvas.plate(rect, color.with_alpha(fade));
    let mut words = rect.inset(0.5 * panels.cell, 0.1 * panels.cell);
    let style = |size: f32| {
        Style::display(size * panels.cell)
            .color(theme::INK.with_alpha(fade))
            .centre()
    };
    canvas.text(
        words.cut_bottom(0.7 * panels.cell, 0.0),
        tr("hud_spike"),
        style(0.58),
    );
    canvas.text(words, &lines.to_string(), style(1.65));
}

pub(in crate::view) fn offset(
    canvas: &mut Canvas,
    panels: &SidePanels,
    lines: u32,
    color: Color,
    age: f32,
) {
    let rect = panels.left(11.0 + 0.5 * arriving(canvas, age, 0.2), 1.2);
    let text = tr_with("hud_offset", &[("lines", &lines)]);
    tag(canvas, rect, &text, filled(color, lingering(age, OFFSET)));
}
