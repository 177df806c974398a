//! The replay file, as docs/replays.md specifies it.

use serde::{Deserialize, Serialize};

use super::Replay;
use crate::sim::{self, Checkpoint, Drill, Log, MAX_TICKS, Mismatch, Setup, Slice};
use crate::{Tick, codec};

/// The largest replay file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;

const MAGIC: &[u8; 8] = b"CSREPLAY";
/// Format 2 is format 1 followed by a drill. A match without one is written in format 1.
const FORMAT: u16 = 2;
const HEADER_BYTES: usize = 16;
const CRC_BYTES: usize = 4;

#[derive(Serialize, Deserialize)]
struct Body {
    ended_at: i64,
    setup: Setup,
    tracks: Vec<Slice>,
    checkpoints: Vec<Checkpoint>,
}

/// Why a replay cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// There are no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// It does not start as a replay does.
    #[error("this is not a Counterstack replay")]
    NotAReplay,
    /// It is larger than [`MAX_FILE_BYTES`].
    #[error("the file is larger than {} MiB, the limit for a replay", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// A later release wrote it.
    #[error(
        "the replay has {what} version {found}, and this game knows up to {known}; update Counterstack to watch it"
    )]
    Newer {
        /// "format" or "simulation".
        what: &'static str,
        /// The replay's version.
        found: u16,
        /// Ours.
        known: u16,
    },
    /// Its end is missing.
    #[error("the replay is truncated: the file ends after {0} bytes")]
    Truncated(usize),
    /// Its contents are not what was written, or make no sense.
    #[error("the replay is damaged: {0}")]
    Damaged(String),
    /// Playing its actions gives another match than the one recorded.
    #[error("the replay does not play as it was recorded: {0}")]
    Mismatch(#[from] Mismatch),
    /// Its actions stop, or decide the match, before the recorded end.
    #[error("the replay does not play as it was recorded: it stops at tick {tick} of {recorded}")]
    EndsEarly {
        /// Where playback stops.
        tick: Tick,
        /// The recorded length.
        recorded: Tick,
    },
}

fn damaged(why: impl ToString) -> ReplayError {
    ReplayError::Damaged(why.to_string())
}

impl Replay {
    /// The replay as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let seats = 0..self.setup.players().len();
        let body = Body {
            ended_at: self.ended_at,
            setup: self.setup.clone(),
            tracks: seats.map(|seat| self.log.track(seat).slice(0, usize::MAX)).collect(),
            checkpoints: self.checkpoints.clone(),
        };
        match self.setup.drill() {
            Some(drill) => seal(2, &codec::encode(&(body, drill))),
            None => seal(1, &codec::encode(&body)),
        }
    }

    /// Reads a file. This checks its form; [`Replay::verify`] checks the match.
    ///
    /// # Errors
    /// See [`ReplayError`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        let Body { ended_at, setup, tracks, checkpoints } = read_body(bytes)?;
        let players = setup.players().len();
        if tracks.len() != players
            || checkpoints.iter().any(|checkpoint| checkpoint.players() != players)
        {
            return Err(damaged("its parts disagree on the number of players"));
        }
        if !checkpoints.is_sorted_by(|a, b| a.tick() < b.tick()) || checkpoints.is_empty() {
            return Err(damaged("its checkpoints are missing or out of order"));
        }
        let mut replay = Self { ended_at, setup, log: Log::new(players), checkpoints };
        if replay.ticks() > MAX_TICKS {
            return Err(damaged(format_args!(
                "it claims {} ticks, and no match lasts over {MAX_TICKS}",
                replay.ticks()
            )));
        }
        for (seat, slice) in tracks.iter().enumerate() {
            if slice.ticks().start != 0 || slice.ticks().end > replay.ticks() {
                return Err(damaged("a player's actions lie outside the match"));
            }
            replay.log.track_mut(seat).merge(slice, MAX_TICKS).map_err(damaged)?;
        }
        Ok(replay)
    }
}

fn read_body(bytes: &[u8]) -> Result<Body, ReplayError> {
    const LIMIT: usize = 2 * MAX_FILE_BYTES;
    match unseal(bytes)? {
        (1, body) => codec::decode::<_, LIMIT>(body).map_err(damaged),
        (_, body) => {
            let (body, drill): (Body, Drill) = codec::decode::<_, LIMIT>(body).map_err(damaged)?;
            Ok(Body { setup: body.setup.with_drill(drill).map_err(damaged)?, ..body })
        }
    }
}

fn seal(format: u16, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u32).to_le_bytes();
    let mut bytes =
        [MAGIC.as_slice(), &format.to_le_bytes(), &sim::VERSION.to_le_bytes(), &length, body]
            .concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The format and the body.
fn unseal(bytes: &[u8]) -> Result<(u16, &[u8]), ReplayError> {
    match bytes.len() {
        0 => return Err(ReplayError::Empty),
        length if !bytes.starts_with(&MAGIC[..length.min(MAGIC.len())]) => {
            return Err(ReplayError::NotAReplay);
        }
        length if length > MAX_FILE_BYTES => return Err(ReplayError::TooLarge),
        length if length < HEADER_BYTES + CRC_BYTES => return Err(ReplayError::Truncated(length)),
        _ => {}
    }
    // Versions come first: a later format may lay out everything after them differently.
    for (what, at, known) in [("format", 8, FORMAT), ("simulation", 10, sim::VERSION)] {
        match u16::from_le_bytes([bytes[at], bytes[at + 1]]) {
            0 => return Err(damaged(format_args!("there is no {what} version 0"))),
            found if found > known => return Err(ReplayError::Newer { what, found, known }),
            _ => {}
        }
    }
    let (sealed, crc) = bytes.split_at(bytes.len() - CRC_BYTES);
    let body = &sealed[HEADER_BYTES..];
    let stated = u32::from_le_bytes([bytes[12], bytes[13], bytes[14], bytes[15]]) as usize;
    if body.len() < stated {
        Err(ReplayError::Truncated(bytes.len()))
    } else if body.len() > stated {
        Err(damaged("something follows its end"))
    } else if crc != crc32fast::hash(sealed).to_le_bytes() {
        Err(damaged("its checksum does not match its contents"))
    } else {
        Ok((u16::from_le_bytes([bytes[8], bytes[9]]), body))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rules::Preset;
    use crate::sim::{Action, Side, Stroke, Timeline};

    fn sample() -> Replay {
        let mut timeline = Timeline::new(Setup::sample(Preset::Standard.rules(), 3, 2));
        while timeline.game().outcome().is_none() {
            if timeline.game().tick().is_multiple_of(70) {
                timeline.act(0, Action::HardDrop, &mut drop);
                timeline.act(1, Action::Shift(Side::Left, Stroke::Press), &mut drop);
            }
            timeline.end_tick(&mut drop);
        }
        Replay::of(&timeline, 1_800_000_000)
    }

    fn error(bytes: &[u8]) -> String {
        Replay::from_bytes(bytes).and_then(|replay| replay.verify()).unwrap_err().to_string()
    }

    #[test]
    fn every_truncation_and_every_flipped_bit_is_caught() {
        let bytes = sample().to_bytes();
        assert_eq!(Replay::from_bytes(&bytes), Ok(sample()));
        for at in 1..bytes.len() {
            assert_eq!(Replay::from_bytes(&bytes[..at]), Err(ReplayError::Truncated(at)));
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            assert!(Replay::from_bytes(&flipped).is_err(), "byte {at}");
        }
    }

    #[test]
    fn errors_name_their_cause() {
        assert_eq!(error(b""), "the file is empty");
        assert_eq!(error(b"\x89PNG"), "this is not a Counterstack replay");
        assert!(error(&MAGIC.repeat(MAX_FILE_BYTES / 8 + 1)).contains("larger than 16 MiB"));
        for (at, what, known) in [(8, "format", 2), (10, "simulation", 1)] {
            let mut newer = sample().to_bytes();
            newer[at] = 9;
            assert!(
                error(&newer).contains(&format!(
                    "{what} version 9, and this game knows up to {known}; update"
                ))
            );
        }
    }

    #[test]
    fn an_edited_match_is_not_passed_off_as_the_recorded_one() {
        let mut swapped = sample();
        let first = swapped.log.track(0).clone();
        *swapped.log.track_mut(1) = first;
        assert_eq!(
            error(&swapped.to_bytes()),
            "the replay does not play as it was recorded: at tick 600, P1's pieces is 9 but was recorded as 0"
        );
        let mut shortened = sample();
        shortened.log.track_mut(1).cut(100);
        assert!(error(&shortened.to_bytes()).contains("it stops at tick 100 of"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        /// The checksum is made good, so that the damage reaches the parser and the simulation.
        #[test]
        fn whatever_is_accepted_is_saved_and_played_alike(edits in prop::collection::vec((0..400usize, any::<u8>(), any::<bool>()), 1..4), drilled: bool) {
            static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| sample().to_bytes());
            let stored = include_bytes!("../../tests/replays/v2-drill.csreplay");
            let (format, body) = unseal(if drilled { stored } else { &BYTES }).unwrap();
            let mut body = body.to_vec();
            for (offset, byte, from_end) in edits {
                let at = if from_end { body.len() - 1 - offset / 2 } else { offset };
                body[at] = byte;
            }
            if let Ok(replay) = Replay::from_bytes(&seal(format, &body)) {
                prop_assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap().verify(), replay.verify());
            }
        }
    }
}
