//! What the opponents say before and after a match.

use std::time::Duration;

use macroquad::math::{Rect, Vec2, vec2};

use super::{Face, Mood};
use crate::messages::tr;
use crate::paint::{Canvas, Cut, Style, theme};

impl Face {
    /// Before a match, after winning it, and after losing it.
    #[rustfmt::skip]
    fn lines(&self) -> [&'static str; 3] {
        match self {
            Self::Drawn(0) => [tr("says_sprout"), tr("says_sprout_won"), tr("says_sprout_lost")],
            Self::Drawn(1) => [tr("says_snail"), tr("says_snail_won"), tr("says_snail_lost")],
            Self::Drawn(2) => [tr("says_crab"), tr("says_crab_won"), tr("says_crab_lost")],
            Self::Drawn(3) => [tr("says_mole"), tr("says_mole_won"), tr("says_mole_lost")],
            Self::Drawn(4) => [tr("says_beaver"), tr("says_beaver_won"), tr("says_beaver_lost")],
            Self::Drawn(5) => [tr("says_urchin"), tr("says_urchin_won"), tr("says_urchin_lost")],
            Self::Drawn(6) => [tr("says_spider"), tr("says_spider_won"), tr("says_spider_lost")],
            Self::Drawn(7) => [tr("says_woodpecker"), tr("says_woodpecker_won"), tr("says_woodpecker_lost")],
            Self::Drawn(8) => [tr("says_wolf"), tr("says_wolf_won"), tr("says_wolf_lost")],
            Self::Drawn(9) => [tr("says_owl"), tr("says_owl_won"), tr("says_owl_lost")],
            Self::Drawn(10) => [tr("says_kraken"), tr("says_kraken_won"), tr("says_kraken_lost")],
            Self::Drawn(11) => [tr("says_monolith"), tr("says_monolith_won"), tr("says_monolith_lost")],
            _ => [tr("says_stand_in"), tr("says_stand_in_won"), tr("says_stand_in_lost")],
        }
    }

    pub(crate) fn greeting(&self) -> &'static str {
        self.lines()[0]
    }
}

/// An opponent's last word.
pub(crate) struct Speech {
    pub(crate) face: Face,
    /// Whether it is the opponent who won.
    pub(crate) has_won: bool,
    /// What the match has earned the player, or nothing.
    pub(crate) reward: String,
}

impl Speech {
    /// The face on the left, as tall as `rect`, and its words beside it.
    pub(crate) fn draw(&self, canvas: &mut Canvas, mut rect: Rect, now: Duration) {
        let [_, won, lost] = self.face.lines();
        let (mood, line) = match self.has_won {
            true => (Mood::Won, won),
            false => (Mood::Out, lost),
        };
        self.face
            .live(canvas, rect.cut_left(rect.h, 14.0), mood, now);
        if !self.reward.is_empty() {
            let strip = rect.cut_bottom(26.0, 4.0);
            canvas.plate(strip, theme::AMBER);
            let style = Style::display(16.0).color(theme::INK).centre();
            canvas.text(strip.inset(10.0, 0.0), &self.reward, style);
        }
        let tip = vec2(rect.x - 12.0, rect.center().y);
        Self::bubble(canvas, rect.centred(rect.w, 66.0), line, tip);
    }

    /// Words on a slip of paper that points to `tip`.
    pub(crate) fn bubble(canvas: &mut Canvas, rect: Rect, line: &str, tip: Vec2) {
        let root = tip.clamp(rect.point() + 12.0, rect.point() + rect.size() - 12.0);
        let half = (tip - root).normalize_or_zero().perp() * 11.0;
        canvas.shard([root - half, tip, tip, root + half], theme::TEXT);
        canvas.plate(rect, theme::TEXT);
        let inner = rect.inset(16.0, 1.0);
        let style = Style::body(18.0).color(theme::INK).centre();
        if style.width(line) * 0.8 <= inner.w || inner.h < 40.0 {
            canvas.text(inner, line, style);
        } else {
            canvas.fitted_paragraph(inner.centred(inner.w, 46.0), line, style);
        }
    }
}
