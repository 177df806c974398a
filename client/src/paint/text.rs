//! Measuring, wrapping and drawing text.

use ab_glyph::{Font, FontRef, PxScale};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::atlas::{Key, Picture};
pub(super) use super::fonts::Face;
use super::{Canvas, Icon, fonts, theme};

const CAP_HEIGHT: f32 = 0.71;
const LINE_HEIGHT: f32 = 1.4;
/// A line that does not fit shrinks this far before it is cut short.
const SMALLEST_FIT: f32 = 0.7;
const LARGEST_PIXELS: f32 = 900.0;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    face: Face,
    size: f32,
    color: Color,
    /// The share of the spare width that goes to the left of the text.
    align: f32,
}

impl Style {
    pub(crate) fn display(size: f32) -> Self {
        Self {
            face: Face::Display,
            size,
            color: theme::TEXT,
            align: 0.0,
        }
    }

    pub(crate) fn body(size: f32) -> Self {
        Self {
            face: Face::Body,
            ..Self::display(size)
        }
    }

    pub(crate) fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub(crate) fn muted(self) -> Self {
        self.color(theme::muted())
    }

    pub(crate) fn centre(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub(crate) fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }

    pub(crate) fn line_height(self) -> f32 {
        self.size * LINE_HEIGHT
    }

    pub(crate) fn width(self, text: &str) -> f32 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    fn advance(self, c: char) -> f32 {
        self.size * arrow(c).map_or_else(|| fonts::width(self.face, c), |_| 1.0)
    }

    /// Breaks text where [`may_break`] allows or, if that is nowhere in a line, between any characters.
    pub(crate) fn wrap(self, text: &str, width: f32) -> Vec<&str> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            loop {
                let mut used = 0.0;
                let overflow = rest.char_indices().find(|&(at, c)| {
                    used += self.advance(c);
                    used > width && at > 0 && c != ' '
                });
                let Some((overflow, _)) = overflow else {
                    break lines.push(rest);
                };
                let pairs = rest
                    .chars()
                    .zip(rest.char_indices().skip(1))
                    .take_while(|(_, (at, _))| *at <= overflow);
                let place = pairs
                    .filter(|&(before, (_, after))| may_break(before, after))
                    .last();
                let (line, after) = rest.split_at(place.map_or(overflow, |(_, (at, _))| at));
                lines.push(line);
                rest = after.trim_start();
            }
        }
        lines
    }
}

/// Before a space or a slash, which is all that Korean allows. Japanese and Chinese break almost
/// anywhere, but some marks must not start a line and others must not end one.
fn may_break(before: char, after: char) -> bool {
    let clings = || {
        "、。，；：！？）」』》〉】”’…—·・％～々ーっゃゅょッャュョァィゥェォ%,.:;!?)"
            .contains(after)
            || "（「『《〈【“‘(".contains(before)
    };
    let is_square = fonts::is_square(before) || fonts::is_square(after);
    matches!(after, ' ' | '/' | '\\') || (is_square && !clings())
}

/// The fonts lack these four, so they are drawn as icons.
fn arrow(c: char) -> Option<Icon> {
    ('←'..='↓')
        .contains(&c)
        .then(|| Icon::Arrow((u32::from(c) - u32::from('←')) as u8))
}

#[cfg(test)]
pub(crate) fn has_glyph(script: Option<crate::messages::Script>, c: char) -> bool {
    fonts::is_at_hand(script, c) || arrow(c).is_some()
}

fn rasterise(font: &FontRef<'_>, c: char, pixels_per_em: f32) -> Picture {
    let scale = PxScale::from(pixels_per_em * font.height_unscaled() / fonts::units_per_em(font));
    let Some(outline) = font.outline_glyph(font.glyph_id(c).with_scale(scale)) else {
        return Picture {
            width: 0,
            height: 0,
            offset: Vec2::ZERO,
            pixels: Vec::new(),
        };
    };
    let bounds = outline.px_bounds();
    let width = bounds.width() as usize;
    let height = bounds.height() as usize;
    let mut pixels = vec![(1.0, 0.0); width * height];
    // Light text on a dark ground looks thin if coverage is blended as it is.
    outline.draw(|x, y, coverage| {
        pixels[y as usize * width + x as usize].1 = coverage.clamp(0.0, 1.0).powf(0.85)
    });
    Picture {
        width,
        height,
        offset: vec2(bounds.min.x, bounds.min.y),
        pixels,
    }
}

impl Canvas {
    /// One line, in the middle of `rect`'s height. It never spills out sideways.
    pub(crate) fn text(&mut self, rect: Rect, text: &str, mut style: Style) {
        if text.is_empty() {
            return;
        }
        let natural = style.width(text);
        if natural > rect.w {
            // In steps, so that a changing figure does not need new glyphs on every frame.
            style.size *= ((rect.w / natural * 20.0).floor() / 20.0).max(SMALLEST_FIT);
        }
        let han = fonts::han_face(text);
        let mut shortened = None;
        if natural > rect.w && style.width(text) > rect.w + 0.5 {
            let mut room = rect.w - style.advance('…');
            let fitting = text.chars().take_while(|&c| {
                room -= style.advance(c);
                room >= 0.0
            });
            shortened = Some(fitting.chain(['…']).collect::<String>());
        }
        let text = shortened.as_deref().unwrap_or(text);
        let scale = self.pixels_per_unit();
        let quarter_pixels = ((style.size * scale).min(LARGEST_PIXELS) * 4.0).round();
        let mut pen = vec2(
            rect.x + (rect.w - style.width(text)) * style.align,
            rect.center().y + style.size * CAP_HEIGHT / 2.0,
        );
        for c in text.chars() {
            if let Some(icon) = arrow(c) {
                self.icon(
                    icon,
                    vec2(pen.x + style.size / 2.0, rect.center().y),
                    style.size * 0.95,
                    style.color,
                );
            }
            let Some((face, font)) = arrow(c)
                .is_none()
                .then(|| fonts::find(style.face, han, c))
                .flatten()
            else {
                pen.x += style.advance(c);
                continue;
            };
            let sprite = self.sprite(Key::Glyph(face, c, quarter_pixels as u16), || {
                rasterise(font, c, quarter_pixels / 4.0)
            });
            let corner = super::canvas::nearest(pen * scale) + sprite.offset;
            self.quad(
                Rect {
                    x: corner.x,
                    y: corner.y,
                    ..sprite.source
                },
                sprite.source,
                style.color,
                style.color,
            );
            pen.x += style.advance(c);
        }
    }

    /// A paragraph that must be read whole, in smaller type if need be.
    pub(crate) fn fitted_paragraph(&mut self, rect: Rect, text: &str, mut style: Style) {
        while style.size > 5.0
            && style.wrap(text, rect.w).len() as f32 * style.line_height() > rect.h
        {
            style.size -= 1.0;
        }
        self.paragraph(rect, text, style);
    }

    /// As many wrapped lines as fit, from the top of `rect`. Returns the height that they take.
    pub(crate) fn paragraph(&mut self, rect: Rect, text: &str, style: Style) -> f32 {
        let lines = style.wrap(text, rect.w);
        let h = style.line_height();
        let shown = lines.len().min((rect.h / h + 0.01) as usize);
        for (index, line) in lines[..shown].iter().enumerate() {
            self.text(
                Rect {
                    y: rect.y + index as f32 * h,
                    h,
                    ..rect
                },
                line.trim_end(),
                style,
            );
        }
        shown as f32 * h
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_word_and_the_width() {
        let style = Style::body(10.0);
        for text in [
            "one two three four five six seven",
            "/a/very/long/path/with/no/spaces/in/it",
            "日本語の文には空白がありません",
        ] {
            let lines = style.wrap(text, 60.0);
            assert!(
                lines.len() > 1 && lines.iter().all(|line| style.width(line) <= 60.0),
                "{lines:?}"
            );
            assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        }
        assert_eq!(style.wrap("A あいう。え", 42.0), ["A あい", "う。え"]);
        assert_eq!(style.wrap("ab", 0.0), ["a", "b"]);
    }

    #[test]
    fn korean_breaks_at_spaces_and_chinese_keeps_its_marks_with_their_words() {
        let wrap = |text| Style::body(10.0).wrap(text, 42.0);
        assert_eq!(wrap("다시 도전하기 T스핀"), ["다시", "도전하기", "T스핀"]);
        assert_eq!(wrap("消除四行，获胜"), ["消除四", "行，获胜"]);
        assert_eq!(wrap("请选择“对战”"), ["请选择", "“对战”"]);
        assert_eq!(wrap("请打开《规则》"), ["请打开", "《规则》"]);
    }
}
