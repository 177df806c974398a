//! The protocol's messages, one JSON object a line.

use counterstack_shared::rules::{Board, Facing, HEIGHT, Piece, Placement, Spin, WIDTH};
use serde::de::{DeserializeOwned, Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const GARBAGE: char = 'G';

/// From the frontend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ToBot {
    Rules {
        /// Not read, because the engine plays under any randomizer.
        #[serde(skip_deserializing)]
        randomizer: String,
    },
    Start(Start),
    Suggest,
    Play {
        #[serde(rename = "move")]
        played: Suggested,
    },
    NewPiece {
        piece: Piece,
    },
    Stop,
    Quit,
    #[serde(other)]
    Unknown,
}

/// From the bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromBot {
    Info(#[serde(deserialize_with = "unread")] Info),
    Ready,
    Error {
        #[serde(default)]
        reason: String,
    },
    Suggestion {
        moves: Vec<Suggested>,
        #[serde(skip_deserializing)]
        move_info: MoveInfo,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Info {
    pub(super) name: &'static str,
    pub(super) version: &'static str,
    pub(super) author: &'static str,
    pub(super) features: [&'static str; 0],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct MoveInfo {
    pub(super) nodes: u64,
    pub(super) depth: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Start {
    pub(super) hold: Option<Piece>,
    /// The piece in play comes first.
    pub(super) queue: Vec<Piece>,
    #[serde(default)]
    pub(super) combo: u32,
    #[serde(default)]
    pub(super) back_to_back: bool,
    pub(super) board: Cells,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) randomizer: Option<Randomizer>,
}

/// A board, which is written as rows of cells from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cells {
    pub(super) filled: Board,
    /// How many of the bottom rows are garbage.
    pub(super) garbage_rows: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Randomizer {
    SevenBag {
        /// The rest of the bag after the queue.
        bag_state: Vec<Piece>,
    },
    #[serde(other)]
    Unknown,
}

/// A move as the protocol writes it. Whether it takes a hold follows from the piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Suggested {
    pub(super) location: Location,
    #[serde(default = "no_spin")]
    pub(super) spin: Spin,
}

/// A piece by the cell at its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Location {
    #[serde(rename = "type")]
    pub(super) piece: Piece,
    pub(super) orientation: Facing,
    pub(super) x: i32,
    pub(super) y: i32,
}

/// Where the protocol's centre lies in the box that a piece turns in.
fn centre(piece: Piece, facing: Facing) -> (i8, i8) {
    match piece {
        Piece::I => [(1, 2), (2, 2), (2, 1), (1, 1)][facing as usize],
        Piece::O => [(0, 0), (0, 1), (1, 1), (1, 0)][facing as usize],
        _ => (1, 1),
    }
}

impl Location {
    /// `None` if the centre is off the board.
    pub(super) fn placement(self) -> Option<Placement> {
        let on_board = (0..WIDTH as i32).contains(&self.x) && (0..HEIGHT as i32).contains(&self.y);
        let (piece, facing) = (self.piece, self.orientation);
        let (x, y) = centre(piece, facing);
        on_board.then(|| Placement { piece, facing, x: self.x as i8 - x, y: self.y as i8 - y })
    }
}

impl From<Placement> for Location {
    fn from(Placement { piece, facing, x, y }: Placement) -> Self {
        let centre = centre(piece, facing);
        Self { piece, orientation: facing, x: (x + centre.0).into(), y: (y + centre.1).into() }
    }
}

fn no_spin() -> Spin {
    Spin::None
}

/// A bot is not turned away over how it describes itself.
fn unread<'de, D: Deserializer<'de>>(from: D) -> Result<Info, D::Error> {
    IgnoredAny::deserialize(from).map(|_| Info::default())
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.filled.rows().iter().zip(0..).map(|(row, y)| {
            // A view does not say which piece a cell came from, and no move depends on it.
            let letter = if y < self.garbage_rows { GARBAGE } else { 'O' };
            std::array::from_fn::<_, WIDTH, _>(|x| (row >> x & 1 == 1).then_some(letter))
        }))
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let rows = Vec::<[Option<char>; WIDTH]>::deserialize(from)?;
        if rows.len() > HEIGHT {
            return Err(D::Error::invalid_length(rows.len(), &"at most 40 rows"));
        }
        let mask = |row: &[Option<char>; WIDTH]| {
            row.iter().enumerate().map(|(x, cell)| u16::from(cell.is_some()) << x).sum()
        };
        Ok(Self {
            filled: Board::from_rows(rows.iter().map(mask)),
            garbage_rows: rows.iter().take_while(|row| row.contains(&Some(GARBAGE))).count() as u8,
        })
    }
}

/// Reads a line. A blank one is no message and no mistake.
pub(super) fn decode<M: DeserializeOwned>(line: &[u8]) -> serde_json::Result<Option<M>> {
    if line.trim_ascii().is_empty() { Ok(None) } else { serde_json::from_slice(line).map(Some) }
}

/// The lines for some messages, to be written at once.
pub(super) fn encode<M: Serialize>(messages: &[M]) -> Vec<u8> {
    let mut lines = Vec::new();
    for message in messages {
        serde_json::to_writer(&mut lines, message).expect("every message is valid JSON");
        lines.push(b'\n');
    }
    lines
}
