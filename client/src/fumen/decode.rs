//! Reading a fumen, bare or in a link.

use counterstack_shared::rules::{Block, WIDTH};
use counterstack_shared::text::narrow;
use percent_encoding::percent_decode_str;

use super::escape::unescape;
use super::{CELLS, DIGITS, FACINGS, Flags, PIECES, Page, Pose, ROWS, UNCHANGED, number_of};

const MAX_BYTES: usize = 1 << 20;
const MAX_PAGES: usize = 10_000;

/// There is at least one page.
pub(crate) fn decode(text: &str) -> Result<Vec<Page>, String> {
    if text.len() > MAX_BYTES {
        return Err("the text is larger than 1 MiB, the limit for a fumen".to_owned());
    }
    let text: String = percent_decode_str(text).decode_utf8_lossy().chars().map(narrow).collect();
    let mut markers = ["v115@", "m115@", "d115@", "V115@", "M115@", "D115@"].into_iter();
    let Some((_, data)) = markers.find_map(|marker| text.split_once(marker)) else {
        return Err("this is not a fumen of version 115: it has no \"v115@\"".to_owned());
    };
    // A link ends at a parameter, or at whatever a chat or a sentence has wrapped it in.
    let data = data.split(['&', '#', '"', '\'', '>', ')', '`', '.']).next().unwrap_or_default();
    let digit = |c: char| {
        let value = DIGITS.iter().position(|&digit| char::from(digit) == c);
        value
            .map(|value| value as u32)
            .ok_or_else(|| format!("the fumen has {c:?}, which is not one of its digits"))
    };
    let digits = data.chars().filter(|&c| c != '?' && !c.is_whitespace()).map(digit);
    let mut reader =
        Reader { digits: digits.collect::<Result<Vec<_>, _>>()?.into_iter(), unchanged: 0 };
    let mut pages: Vec<Page> = Vec::new();
    while pages.is_empty() || reader.digits.len() > 0 {
        let start = pages.last().map(Page::outcome).unwrap_or_default();
        let page = reader
            .page(start)
            .map_err(|why| format!("page {} of the fumen {why}", pages.len() + 1))?;
        pages.push(page);
        if pages.len() > MAX_PAGES {
            return Err(format!("the fumen has more than {MAX_PAGES} pages"));
        }
    }
    Ok(pages)
}

struct Reader {
    digits: std::vec::IntoIter<u32>,
    /// How many more pages leave their field out.
    unchanged: u32,
}

impl Reader {
    fn number(&mut self, digits: u32) -> Result<u32, &'static str> {
        (0..digits)
            .map(|place| self.digits.next().map(|digit| digit << (6 * place)).ok_or("is cut short"))
            .sum()
    }

    fn page(&mut self, mut page: Page) -> Result<Page, &'static str> {
        match self.unchanged.checked_sub(1) {
            Some(left) => self.unchanged = left,
            None => self.field(&mut page)?,
        }
        let mut action = self.number(3)?;
        let mut take = |values: u32| {
            let value = action % values;
            action /= values;
            value as usize
        };
        let (piece, facing, cell) = (take(8).checked_sub(1), FACINGS[take(4)], take(CELLS));
        let [rise, mirror, colorize, has_comment, unlocked] = [(); 5].map(|()| take(2) == 1);
        page.flags = Flags { lock: !unlocked, rise, mirror, colorize };
        page.piece = piece.map(|index| {
            let (piece, (right, up)) = (PIECES[index], Pose::offset(PIECES[index], facing));
            Pose {
                piece,
                facing,
                x: (cell % WIDTH) as i8 + right,
                y: ROWS as i8 - 1 - (cell / WIDTH) as i8 + up,
            }
        });
        if page.piece.is_some_and(|pose| !pose.is_within_field()) {
            return Err("has a piece outside the field");
        }
        if has_comment {
            page.comment = self.comment()?;
        }
        Ok(page)
    }

    fn field(&mut self, page: &mut Page) -> Result<(), &'static str> {
        let mut cells = page.cells_mut().peekable();
        while cells.peek().is_some() {
            let run = self.number(2)?;
            if run == UNCHANGED {
                self.unchanged = self.number(1)?;
            }
            for _ in 0..=run % CELLS {
                let cell = cells.next().ok_or("has more cells than a field")?;
                *cell = match number_of(*cell) + run / CELLS {
                    8 => None,
                    number @ 9..=15 => Some(Block::Piece(PIECES[number as usize - 9])),
                    16 => Some(Block::Garbage),
                    _ => return Err("has a cell of no colour"),
                };
            }
        }
        Ok(())
    }

    fn comment(&mut self) -> Result<String, &'static str> {
        let (length, mut escaped) = (self.number(2)? as usize, Vec::new());
        while escaped.len() < length {
            let four = self.number(5)?;
            escaped.extend((0..4).map(|place| (four / 96u32.pow(place) % 96) as u8 + b' '));
        }
        Ok(unescape(&escaped[..length]))
    }
}
