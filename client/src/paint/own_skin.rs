//! A skin that a player has brought, as a PNG in one of the layouts that other games' players share.

use counterstack_shared::rules::{Block, Piece};
use counterstack_shared::{Cause, cause};
use macroquad::math::{Vec2, Vec4};

use super::atlas::Bitmap;

const LONGEST_SIDE: u32 = 4096;
const MOST_PIXELS: u32 = 4096 * 512;
/// The order of the rainbow, which every layout follows.
const PIECES: [Piece; 7] = [
    Piece::Z,
    Piece::L,
    Piece::O,
    Piece::S,
    Piece::I,
    Piece::J,
    Piece::T,
];

pub(crate) struct OwnSkin {
    /// Tells it from any other.
    pub(super) id: u32,
    width: usize,
    pixels: Vec<[u8; 4]>,
    /// The top-left corner of each of [`PIECES`], and then of garbage.
    corners: [(usize, usize); 8],
    side: usize,
}

impl PartialEq for OwnSkin {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for OwnSkin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "OwnSkin({:08x})", self.id)
    }
}

/// Where the tiles are in a picture of this size, and their side.
fn layout(width: usize, height: usize) -> Option<([(usize, usize); 8], usize)> {
    let strip = |count: usize, tiles: [usize; 8]| {
        let corner = |tile: usize| (((tile * width + count / 2) / count).min(width - height), 0);
        Some((tiles.map(corner), height))
    };
    // A strip that was scaled can be a pixel out for each tile.
    let is_about = |tenths: usize| (10 * width).abs_diff(tenths * height) <= 70.min(2 * height);
    if height < 4 {
        None
    } else if is_about(90) {
        // Jstris: garbage, the ghost and the pieces.
        strip(9, [2, 3, 4, 5, 6, 7, 8, 0])
    } else if is_about(124) || is_about(120) {
        // TETR.IO: the pieces, the ghost, a spent hold, garbage and two more, with gaps or without.
        strip(12, [0, 1, 2, 3, 4, 5, 6, 9])
    } else if width == height && matches!(width, 256 | 512) {
        // TETR.IO's sheet: two rows of five, without the ghost.
        let side = width * 48 / 256;
        let corner = |tile: usize| (tile % 5 * side, tile / 5 * side);
        Some(([0, 1, 2, 3, 4, 5, 6, 8].map(corner), side))
    } else {
        None
    }
}

impl OwnSkin {
    pub(crate) const MOST_BYTES: usize = 4 << 20;

    pub(crate) fn read(file: &[u8]) -> Result<Self, Cause> {
        if file.len() > Self::MOST_BYTES {
            return Err(cause!("a skin can have at most 4 MB"));
        }
        let damaged = |_| cause!("it is not a PNG picture, or it is damaged");
        let mut decoder = png::Decoder::new(file);
        decoder.set_ignore_text_chunk(true);
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        let is_small = width.max(height) <= LONGEST_SIDE && width * height <= MOST_PIXELS;
        let found = layout(width as usize, height as usize).filter(|_| is_small);
        let no_layout = || {
            cause!(
                "it is {0} by {1} pixels. A skin is a strip of 9 blocks as in Jstris (288 by 32), a strip of 12 as in TETR.IO (372 by 30), up to 4096 wide, or TETR.IO's plain sheet (256 by 256)",
                width,
                height
            )
        };
        let (corners, side) = found.ok_or_else(no_layout)?;
        let mut bytes = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        let pixel = |levels: &[u8]| match *levels {
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [levels[0], levels[1], levels[2], levels[3]],
        };
        let skin = Self {
            id: crc32fast::hash(file),
            width: width as usize,
            pixels: bytes
                .chunks(frame.color_type.samples())
                .map(pixel)
                .collect(),
            corners,
            side,
        };
        // A sheet is clear below its blocks, which tells it from any other square picture.
        if width == height && skin.pixels.last().is_some_and(|it| it[3] > 0) {
            return Err(no_layout());
        }
        let is_unseen = |[red, green, blue, alpha]: [u8; 4]| {
            u32::from(red.max(green).max(blue)) * u32::from(alpha) < 8 * 255
        };
        let blocks = PIECES.map(Block::Piece).into_iter().chain([Block::Garbage]);
        match blocks
            .map(|block| skin.tile(block, 1))
            .any(|it| is_unseen(it.pixels[0]))
        {
            true => Err(cause!("one of its blocks is empty, and could not be seen")),
            false => Ok(skin),
        }
    }

    /// Each pixel is the mean of what it covers, so pixel art stays crisp when it is enlarged.
    pub(super) fn tile(&self, block: Block, side: usize) -> Bitmap {
        let index = PIECES.iter().position(|&it| Block::Piece(it) == block);
        let (left, top) = self.corners[index.unwrap_or(PIECES.len())];
        let step = self.side as f32 / side as f32;
        let covered = |index: usize| {
            let (from, to) = (index as f32 * step, (index + 1) as f32 * step);
            let share = move |at: usize| (at, to.min(at as f32 + 1.0) - from.max(at as f32));
            (from as usize..(to.ceil() as usize).min(self.side)).map(share)
        };
        let mean = |index: usize| {
            let mut sum = Vec4::ZERO;
            for (y, tall) in covered(index / side) {
                for (x, wide) in covered(index % side) {
                    let pixel = self.pixels[(top + y) * self.width + left + x];
                    let pixel = Vec4::from(pixel.map(f32::from));
                    sum += pixel.truncate().extend(1.0) * pixel.w * tall * wide;
                }
            }
            let color = sum.truncate() / sum.w.max(f32::EPSILON);
            color
                .extend(sum.w / (step * step))
                .to_array()
                .map(|it| it.round() as u8)
        };
        Bitmap {
            width: side,
            height: side,
            offset: Vec2::ZERO,
            pixels: (0..side * side).map(mean).collect(),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A picture in which the tile at each `pitch` across has ten times its number, from 1, for a level.
    pub(crate) fn strip([width, height]: [u32; 2], pitch: u32, kind: png::ColorType) -> Vec<u8> {
        let level = |at: u32| (10 * (1 + at % width / pitch + at / width / pitch * 5)) as u8;
        let alpha = |at: u32| if at / width < 2 * pitch { 255 } else { 0 };
        let colors = if kind.samples() < 3 { 1 } else { 3 };
        let pixel = |at| {
            std::iter::repeat_n(level(at), colors)
                .chain([alpha(at)])
                .take(kind.samples())
        };
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(kind);
        let levels = Vec::from_iter((0..width * height).flat_map(pixel));
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(&levels).unwrap();
        writer.finish().unwrap();
        file
    }

    #[test]
    fn each_layout_gives_each_block_its_own_tile() {
        for (size, pitch, expected) in [
            ([288, 32], 32, [3, 7, 9, 1]),
            ([372, 30], 31, [1, 5, 7, 10]),
            ([744, 60], 62, [1, 5, 7, 10]),
            ([360, 30], 30, [1, 5, 7, 10]),
            ([256, 256], 48, [1, 5, 7, 9]),
        ] {
            for kind in [Rgba, GrayscaleAlpha, Rgb, Grayscale] {
                if size[0] == size[1] && kind.samples() % 2 == 1 {
                    assert!(
                        OwnSkin::read(&strip(size, pitch, kind)).is_err(),
                        "it is a photograph"
                    );
                    continue;
                }

                let skin = OwnSkin::read(&strip(size, pitch, kind)).unwrap();
                let [z, i, t] = [Piece::Z, Piece::I, Piece::T].map(Block::Piece);
                for (block, number) in [z, i, t, Block::Garbage].into_iter().zip(expected) {
                    let wanted = [10 * number, 10 * number, 10 * number, 255];
                    for side in [7, 70] {
                        let pixels = skin.tile(block, side).pixels;
                        assert!(pixels.iter().all(|it| *it == wanted), "{size:?} {block:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn what_is_no_skin_is_refused_with_the_reason() {
        let why = |file: &[u8]| OwnSkin::read(file).unwrap_err().to_string();
        assert!(why(&strip([100, 30], 30, Rgb)).contains("100 by 30"));
        assert!(why(&strip([900, 100], 1, Rgba)).contains("empty"));
        assert!(why(&strip([288, 32], 32, Rgb)[..70]).contains("damaged"));
        assert!(why(b"GIF89a").contains("not a PNG"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn every_tile_lies_within_its_picture(height in 0..400usize, tenths in 80..130usize, off in 0..9usize) {
            let width = height * tenths / 10 + off;
            if let Some((corners, side)) = layout(width, height) {
                prop_assert!(corners.iter().all(|&(x, y)| x + side <= width && y + side <= height));
            }
        }
    }
}
