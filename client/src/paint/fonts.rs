//! Which font draws a character. A page has Latin letters at once, and fetches the rest when
//! they are first drawn.

use std::sync::{LazyLock, OnceLock};

use ab_glyph::{Font, FontRef};

use crate::messages::{self, Script};

/// The width of a Korean syllable, in ems.
const HANGUL_WIDTH: f32 = 0.92;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Face {
    /// For headings, labels and figures. Its digits all have one width.
    Display,
    /// For sentences, and for the Latin letters that the display face lacks.
    Body,
    /// It has just the languages' names, so that listing those fetches nothing.
    Names,
    Of(Script),
}

pub(super) type Found = (Face, &'static FontRef<'static>);

/// For the first three faces.
static EMBEDDED: LazyLock<[FontRef<'static>; 3]> = LazyLock::new(|| {
    let files: [&[u8]; 3] = [
        include_bytes!("../../assets/fonts/cut/display.ttf"),
        include_bytes!("../../assets/fonts/cut/latin.ttf"),
        include_bytes!("../../assets/fonts/cut/names.otf"),
    ];
    files.map(|file| FontRef::try_from_slice(file).expect("the embedded fonts are valid"))
});

#[derive(Clone, Copy)]
enum Size {
    Small,
    Whole,
}

/// There is none while it is on its way to a page.
fn fetched(script: Script, size: Size) -> Option<&'static FontRef<'static>> {
    static READ: [[OnceLock<FontRef<'static>>; 2]; 3] =
        [const { [const { OnceLock::new() }; 2] }; 3];
    let read = &READ[script as usize][size as usize];
    read.get().or_else(|| {
        let file = match size {
            Size::Small => script.small_font(),
            Size::Whole => script.whole_font(),
        };
        let font = FontRef::try_from_slice(file.bytes()?).ok()?;
        Some(read.get_or_init(|| font))
    })
}

fn has(font: &FontRef<'_>, c: char) -> bool {
    font.glyph_id(c).0 != 0
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{3131}'..='\u{318e}' | '\u{ac00}'..='\u{d7a3}')
}

fn is_kana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30ff}')
}

/// Han characters, kana and their punctuation, which are written with no spaces.
pub(super) fn is_square(c: char) -> bool {
    is_kana(c)
        || matches!(c, '\u{3000}'..='\u{301f}' | '\u{3400}'..='\u{9fff}' | '\u{ff01}'..='\u{ff5e}')
}

/// Whether it is a Han character that the Japanese font lacks.
fn is_only_chinese(c: char) -> bool {
    const KANJI: &[u8] = include_bytes!("../../assets/fonts/cut/kanji.bin");
    let place = (c as usize).wrapping_sub(0x4e00);
    KANJI
        .get(place / 8)
        .is_some_and(|bits| bits >> (place % 8) & 1 == 0)
}

/// In ems. A frame measures each of its figures several times, so ASCII's are kept to hand.
pub(super) fn width(face: Face, c: char) -> f32 {
    fn looked_up(face: Face, c: char) -> f32 {
        let advance =
            |(_, font): Found| font.h_advance_unscaled(font.glyph_id(c)) / units_per_em(font);
        fixed_width(c)
            .or_else(|| find(face, face, c).map(advance))
            .unwrap_or(1.0)
    }
    static ASCII: LazyLock<[[f32; 95]; 2]> = LazyLock::new(|| {
        [Face::Display, Face::Body]
            .map(|face| std::array::from_fn(|at| looked_up(face, char::from(b' ' + at as u8))))
    });
    match c {
        ' '..='~' => ASCII[usize::from(face != Face::Display)][c as usize - usize::from(b' ')],
        _ => looked_up(face, c),
    }
}

pub(super) fn units_per_em(font: &FontRef<'_>) -> f32 {
    font.units_per_em().unwrap_or(1000.0)
}

/// In ems, where it is known with no font. So measuring fetches nothing, and nothing moves when a font arrives.
fn fixed_width(c: char) -> Option<f32> {
    match c {
        '\u{3099}' | '\u{309a}' => Some(0.0),
        _ if is_square(c) => Some(1.0),
        _ => is_hangul(c).then_some(HANGUL_WIDTH),
    }
}

/// The face whose forms the Han characters of `text` take. In a language that has none of its own, a
/// text is Japanese unless it cannot be.
pub(super) fn han_face(text: &str) -> Face {
    match messages::spoken().script {
        _ if messages::is_a_languages_name(text) => Face::Names,
        Some(script @ (Script::Japanese | Script::Chinese)) => Face::Of(script),
        _ if text.chars().any(is_only_chinese) => Face::Of(Script::Chinese),
        _ => Face::Of(Script::Japanese),
    }
}

fn embedded(face: Face, c: char) -> Option<Found> {
    let [display, body, names] = &*EMBEDDED;
    let own = match face {
        Face::Display => (face, display),
        Face::Names => (face, names),
        Face::Body | Face::Of(_) => (Face::Body, body),
    };
    [own, (Face::Body, body)]
        .into_iter()
        .find(|it| has(it.1, c))
}

/// There is none while the font is on its way to a page. One that no font has is drawn as a box.
pub(super) fn find(face: Face, han: Face, c: char) -> Option<Found> {
    use Script::{Chinese, Japanese, Korean};
    use Size::{Small, Whole};
    let face = match han {
        Face::Names if fixed_width(c).is_some() => han,
        _ => face,
    };
    if let Some(found) = embedded(face, c) {
        return Some(found);
    }
    let is_chinese = is_only_chinese(c) || (han == Face::Of(Chinese) && !is_kana(c));
    let others: &[_] = match is_square(c) {
        _ if is_hangul(c) => &[(Korean, Small), (Korean, Whole)],
        true if is_chinese => &[(Chinese, Small), (Chinese, Whole), (Japanese, Whole)],
        true => &[(Japanese, Small), (Japanese, Whole), (Chinese, Whole)],
        false => &[(Japanese, Whole)],
    };
    let own = messages::spoken().script.map(|script| (script, Small));
    let mut last = None;
    for &(script, size) in own.iter().chain(others) {
        let font = fetched(script, size)?;
        last = Some((Face::Of(script), font));
        if has(font, c) {
            break;
        }
    }
    last
}

/// Whether `c` can be drawn with no whole font.
#[cfg(test)]
pub(super) fn is_at_hand(script: Option<Script>, c: char) -> bool {
    embedded(Face::Body, c).is_some()
        || script.is_some_and(|script| has(fetched(script, Size::Small).unwrap(), c))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::messages::speak;

    /// The faces of its characters, in runs. Each must have a glyph, of the width that was measured.
    fn faces(text: &str) -> Vec<Face> {
        let mut faces = Vec::from_iter(text.chars().map(|c| {
            let (face, font) = find(Face::Display, han_face(text), c).unwrap();
            let width = font.h_advance_unscaled(font.glyph_id(c)) / font.units_per_em().unwrap();
            assert!(has(font, c), "{c}");
            assert!(fixed_width(c).is_none_or(|it| it == width), "{c}: {width}");
            face
        }));
        faces.dedup();
        faces
    }

    #[test]
    fn names_show_in_every_language_and_han_characters_take_the_readers_forms() {
        let [japanese, korean, chinese] =
            [Script::Japanese, Script::Korean, Script::Chinese].map(Face::Of);
        for offer in messages::languages() {
            speak(Some(offer.code));
            assert_eq!(faces("김똠뷁ㅋㅋㅠ"), [korean]);
            assert_eq!(faces("ねこヴ"), [japanese]);
            assert_eq!(faces("张们"), [chinese]);
            assert_eq!(faces("¿ÑÁÃÇÕÊ¡"), [Face::Display]);
            faces("你們好嗎，這是鑫！峠の薔薇。Nguyễn");
            let (either, only_chinese) = (faces("直骨"), faces("直说"));
            match offer.code {
                "ja" => assert_eq!(
                    [either, only_chinese],
                    [vec![japanese], vec![japanese, chinese]]
                ),
                "zh-CN" => assert_eq!([either, only_chinese], [[chinese], [chinese]]),
                _ => assert_eq!([either, only_chinese], [[japanese], [chinese]]),
            }
            for name in messages::languages().iter().map(|it| it.name) {
                assert!(
                    matches!(faces(name)[..], [Face::Display | Face::Names]),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn the_list_of_kanji_is_that_of_the_japanese_font() {
        let font = fetched(Script::Japanese, Size::Whole).unwrap();
        assert!(('\u{4e00}'..='\u{9fff}').all(|c| is_only_chinese(c) != has(font, c)));
    }
}
