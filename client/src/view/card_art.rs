//! A card's picture, and its whole face.

use std::sync::OnceLock;

use counterstack_shared::cards::{Card, Deed, Gist, Handicap, Occasion};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use crate::messages::{card_name, in_brief, tr};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::platform::{Asset, asset};

const PICTURES: Asset = asset!("art/cards.txt");
const PAPER: Color = Color::from_hex(0xfff6e6);
/// In pixels. A smaller picture has a plain ground and no shadow.
const LEAST_WITH_SCENERY: f32 = 56.0;
/// In pixels. A larger one is stretched, so that a draft's pictures fit the atlas together.
const LARGEST: f32 = 400.0;

struct Picture {
    name: &'static str,
    layers: &'static str,
    /// The same layers, all in the caller's colour.
    shadow: String,
    /// That of the game's own card of this name. A player's that does something else is not it.
    gist: Option<Gist>,
}

fn own_cards() -> impl Iterator<Item = Card> {
    let handicaps = (1..=Handicap::MAX.level()).filter_map(|level| Handicap::from(level).card());
    Card::shipped().iter().cloned().chain(handicaps)
}

fn read(text: &'static str) -> Vec<Picture> {
    let cards = Vec::from_iter(own_cards());
    let picture = |entry: &'static str| {
        let (name, layers) = entry.split_once('\n')?;
        let name = name.trim();
        let paths = layers.lines().filter_map(|layer| layer.split_once(' '));
        let card = cards.iter().find(|card| card.name().as_str() == name);
        Some(Picture {
            name,
            layers,
            shadow: paths.flat_map(|(_, path)| ["tint ", path, "\n"]).collect(),
            gist: card.map(Card::gist),
        })
    };
    text.split("\n= ").skip(1).filter_map(picture).collect()
}

/// A page has none until they have arrived.
fn pictures() -> &'static [Picture] {
    static READ: OnceLock<Vec<Picture>> = OnceLock::new();
    PICTURES.bytes().map_or(&[], |bytes| {
        READ.get_or_init(|| read(str::from_utf8(bytes).unwrap_or_default()))
    })
}

/// The card's own picture or else one of what it does, with a badge for when.
fn parts(card: &Card) -> [Option<&'static Picture>; 2] {
    let gist = card.gist();
    let pictures = pictures();
    let called = |name| pictures.iter().find(|picture| picture.name == name);
    let own = called(card.name().as_str()).filter(|picture| picture.gist == Some(gist));
    if own.is_some() {
        return [own, None];
    }
    let emblem = match gist.deed {
        Deed::Send => "send",
        Deed::Boost => "boost",
        Deed::Guard => "guard",
        Deed::Build => "build",
        Deed::Deal => "deal",
        Deed::Hinder => "hinder",
        Deed::Decide => "decide",
    };
    let badge = match gist.occasion {
        Occasion::Start => "on start",
        Occasion::Time => "on time",
        Occasion::Piece => "on piece",
        Occasion::Clear => "on clear",
        Occasion::Garbage => "on garbage",
        Occasion::Others => "on others",
    };
    [emblem, badge].map(called)
}

/// The colour of its kind, which is bright enough for ink.
pub(crate) fn color(card: &Card) -> Color {
    Color::from_hex(tones(card)[0])
}

/// A bright tone, and the sky's.
fn tones(card: &Card) -> [u32; 2] {
    match card.gist().deed {
        _ if card.is_handicap() => [0xb4bcd8, 0x383e5c],
        Deed::Send => [0xff8a80, 0x74203f],
        Deed::Boost => [0xffb066, 0x7a3220],
        Deed::Guard => [0x5fe0d0, 0x10505e],
        Deed::Build => [0x9be07f, 0x22502f],
        Deed::Deal => [0x86c4ff, 0x1f3a80],
        Deed::Hinder => [0xcfa8ff, 0x45257c],
        Deed::Decide => [0xffd866, 0x5e4412],
    }
}

fn kind(card: &Card) -> &'static str {
    match card.gist().deed {
        Deed::Send => tr("card_kind_send"),
        Deed::Boost => tr("card_kind_boost"),
        Deed::Guard => tr("card_kind_guard"),
        Deed::Build => tr("card_kind_build"),
        Deed::Deal => tr("card_kind_deal"),
        Deed::Hinder => tr("card_kind_hinder"),
        Deed::Decide => tr("card_kind_decide"),
    }
}

/// Fills `rect`, of any shape, with the card's picture.
pub(crate) fn picture(canvas: &mut Canvas, rect: Rect, card: &Card) {
    picture_swollen(canvas, rect, card, 1.0);
}

/// With its subject at `swell` times the usual size.
pub(super) fn picture_swollen(canvas: &mut Canvas, rect: Rect, card: &Card, swell: f32) {
    let [bright, sky] = tones(card).map(Color::from_hex);
    let side = rect.size().min_element();
    let pixels = side * canvas.pixels_per_unit();
    let has_scenery = pixels >= LEAST_WITH_SCENERY;
    canvas.fill(rect, sky);
    if has_scenery {
        canvas.dot(rect.center(), side * 0.46, theme::mix(sky, bright, 0.2));
        ridge(canvas, rect, theme::mix(sky, theme::INK, 0.35));
    }
    let stretch = (pixels / LARGEST).max(1.0);
    let drawn = side / stretch * if has_scenery { 0.86 } else { 0.94 };
    let square = rect.centred(drawn, drawn);
    let stretch = Vec2::splat(stretch * swell);
    for part in parts(card).into_iter().flatten() {
        if has_scenery {
            let cast = square.offset(vec2(0.022, 0.03) * side);
            let dark = theme::mix(sky, theme::INK, 0.7);
            canvas.drawing_scaled(cast, &part.shadow, dark, stretch);
        }
        canvas.drawing_scaled(square, part.layers, theme::TEXT, stretch);
    }
}

fn ridge(canvas: &mut Canvas, rect: Rect, color: Color) {
    const STEPS: [f32; 9] = [0.34, 0.26, 0.18, 0.12, 0.12, 0.12, 0.2, 0.28, 0.22];
    let width = rect.w / STEPS.len() as f32;
    for (index, share) in STEPS.into_iter().enumerate() {
        let mut column = Rect::new(rect.x + index as f32 * width, rect.y, width, rect.h);
        canvas.fill(column.cut_bottom(rect.h * share, 0.0), color);
    }
}

/// The whole card, with `note` at its foot. In a wide `rect` the picture is beside the words.
pub(crate) fn face(canvas: &mut Canvas, rect: Rect, card: &Card, note: &str) {
    canvas.rounded(rect, 10.0, PAPER);
    let mut inner = rect.inset(8.0, 8.0);
    let is_upright = rect.w < 1.3 * rect.h;
    let mut art = match is_upright {
        true => inner.cut_top(
            (inner.h * if rect.h > 400.0 { 0.5 } else { 0.42 }).min(inner.w * 0.8),
            6.0,
        ),
        false => inner.cut_left(inner.h.min(inner.w * 0.3), 8.0),
    };
    picture(canvas, art, card);
    let label = Style::display(12.0).color(color(card));
    let tag = art
        .cut_bottom(18.0, 0.0)
        .cut_left(label.width(kind(card)) + 12.0, 0.0);
    canvas.fill(tag, theme::INK);
    canvas.text(tag, kind(card), label.centre());

    let banner = inner.cut_top((rect.h * 0.2).min(36.0), 6.0);
    canvas.plate(banner.offset(vec2(1.5, 2.5)), theme::INK);
    canvas.plate(banner, color(card));
    let title = Style::display(banner.h * 0.62).color(theme::INK).centre();
    canvas.text(banner.inset(10.0, 0.0), card_name(card), title);
    let mut words = inner.inset(4.0, 0.0);
    if !note.is_empty() {
        let faint = Style::body(13.0).color(theme::mix(theme::INK, PAPER, 0.3));
        canvas.text(words.cut_bottom(18.0, 2.0), note, faint);
    }
    let body = Style::body(if is_upright { 18.0 } else { 16.0 });
    canvas.fitted_paragraph(words, &in_brief(card), body.color(theme::INK));
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::paint::faulty_layer;

    fn names(card: &Card) -> Vec<&'static str> {
        parts(card)
            .into_iter()
            .flatten()
            .map(|it| it.name)
            .collect()
    }

    #[test]
    fn each_of_the_games_cards_has_a_drawable_picture_of_its_own() {
        for card in own_cards() {
            assert_eq!(names(&card), [card.name().as_str()]);
        }
        let mut shapes = BTreeSet::new();
        for Picture {
            name,
            layers,
            shadow,
            gist,
        } in pictures()
        {
            assert_eq!(faulty_layer(layers), None, "{name}");
            assert!(shadow.lines().count() >= 2, "{name} is bare");
            assert!(shapes.insert(shadow), "{name} has another's shapes");
            assert!(
                gist.is_some() || *name == name.to_lowercase(),
                "there is no card {name}"
            );
        }
    }

    #[test]
    fn a_players_card_is_pictured_by_what_it_does_even_under_one_of_our_names() {
        for (lines, expected) in [
            ("every second, send 1", ["send", "on time"]),
            ("when I spin, add 1 to the attack", ["boost", "on clear"]),
            ("when garbage rises, shield 1", ["guard", "on garbage"]),
            ("when I hold, fill 1 hole", ["build", "on piece"]),
            ("when the round starts, put I next", ["deal", "on start"]),
            (
                "when an opponent spins, to that opponent, empty hold",
                ["hinder", "on others"],
            ),
            ("every minute, win", ["decide", "on time"]),
        ] {
            for name in ["Mine", "Phoenix", "guard"] {
                let cards = Card::read_all(&format!("card {name}\n{lines}")).unwrap();
                assert_eq!(names(&cards[0]), expected);
            }
        }
        let retuned = Card::read_all("card Metronome\nevery 3 seconds, send 2").unwrap();
        assert_eq!(names(&retuned[0]), ["Metronome"]);
    }
}
