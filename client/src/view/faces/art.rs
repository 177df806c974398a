//! Reading and drawing `assets/art/faces.txt`, whose first lines say how it is written.

use std::sync::OnceLock;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};

use crate::paint::{Canvas, Cut, theme};
use crate::platform::asset;

/// The most pixels at which a picture is rasterised: one of the many on a map, and one alone. A larger
/// one is stretched, so that a screenful fits the atlas at 4K too.
const LARGEST: [f32; 2] = [140.0, 330.0];
/// The units up to which a picture counts as one of many.
const SMALL: f32 = 76.0;
/// As the file calls each [`Mood`].
const MOODS: [&str; 7] = ["calm", "blink", "pleased", "hit", "worried", "out", "won"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Calm,
    Blink,
    Pleased,
    Hit,
    Worried,
    Out,
    Won,
}

/// Its name, and its drawing in each mood.
type Picture<'a> = (&'a str, [String; MOODS.len()]);

fn read(text: &str) -> Vec<Picture<'_>> {
    let mut pictures: Vec<Picture<'_>> = Vec::new();
    let mut moods = "all";
    for line in text.lines().filter(|line| !line.starts_with("//")) {
        if let Some(name) = line.strip_prefix("= ") {
            pictures.push((name, Default::default()));
            moods = "all";
        } else if let Some(named) = line.strip_prefix(": ") {
            moods = named;
        } else if let Some((_, drawings)) = pictures.last_mut() {
            for (drawing, mood) in drawings.iter_mut().zip(MOODS) {
                if moods == "all" || moods.contains(mood) {
                    drawing.extend([line, "\n"]);
                }
            }
        }
    }
    pictures
}

/// A page has none until the file has arrived.
fn drawing(name: &str, mood: Mood) -> Option<&'static str> {
    static PICTURES: OnceLock<Vec<Picture<'static>>> = OnceLock::new();
    if PICTURES.get().is_none() {
        let text = str::from_utf8(asset!("art/faces.txt").bytes()?).ok()?;
        PICTURES.get_or_init(|| read(text));
    }
    let (_, drawings) = PICTURES.get()?.iter().find(|(its, _)| *its == name)?;
    Some(&drawings[mood as usize])
}

pub(super) fn draw(canvas: &mut Canvas, rect: Rect, name: &str, mood: Mood, stretch: Vec2) {
    draw_layers(canvas, rect, drawing(name, mood), theme::TEXT, stretch);
}

/// A thing from the same file that has no moods, such as a tree.
pub(crate) fn prop(canvas: &mut Canvas, rect: Rect, name: &str, tint: Color) {
    draw_layers(canvas, rect, drawing(name, Mood::Calm), tint, Vec2::ONE);
}

fn draw_layers(canvas: &mut Canvas, rect: Rect, layers: Option<&str>, tint: Color, stretch: Vec2) {
    let whole = rect.size().min_element();
    let side = whole.min(LARGEST[usize::from(whole > SMALL)] / canvas.pixels_per_unit());
    if let Some(layers) = layers.filter(|_| side > 0.0) {
        canvas.drawing_scaled(
            rect.centred(side, side),
            layers,
            tint,
            stretch * whole / side,
        );
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::paint::faulty_layer;
    use crate::view::faces::CAST;

    #[test]
    fn every_layer_can_be_drawn_and_every_face_differs_in_every_mood() {
        let text = str::from_utf8(asset!("art/faces.txt").bytes().unwrap()).unwrap();
        for named in text.lines().filter_map(|line| line.strip_prefix(": ")) {
            let is_known = |word| word == "all" || MOODS.contains(&word);
            assert!(named.split(' ').all(is_known), "{named}");
        }
        let pictures = read(text);
        for drawing in pictures.iter().flat_map(|(_, drawings)| drawings) {
            assert_eq!(faulty_layer(drawing), None);
        }
        for name in CAST.into_iter().chain(["Screen"]) {
            let (_, drawings) = pictures.iter().find(|(its, _)| *its == name).unwrap();
            assert_eq!(BTreeSet::from_iter(drawings).len(), MOODS.len(), "{name}");
        }
    }
}
