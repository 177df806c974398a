//! The two channels of a connection, version negotiation, and message encoding.

use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::sim::{self, SliceError};

use crate::{Cause, Explain, cause, codec, errors};

/// The protocol versions that this build speaks.
const VERSIONS: RangeInclusive<u16> = 4..=4;

// Peers replay each other's actions, so a new simulation needs a new protocol version.
const _: () = assert!(sim::VERSION == 3);

const GREETING_MAGIC: &[u8; 4] = b"CSTK";

/// How a packet travels. Any transport that offers a reliable channel can carry both kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// In order, and never lost while the connection lasts.
    Reliable,
    /// At once. It may be lost, repeated or overtaken.
    Unreliable,
}

/// One encoded message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packet {
    /// How it travels.
    pub channel: Channel,
    /// The greeting, or a message.
    pub bytes: Vec<u8>,
}

/// Why bytes from a peer were refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WireError {
    /// They are not a message.
    Malformed(MessageFault),
    /// The peer's first packet is not a greeting.
    NotCounterstack,
    /// The two sides share no protocol version.
    Version {
        /// The newest that the peer speaks.
        theirs: u16,
        /// The newest that we speak.
        ours: u16,
    },
}

impl Explain for WireError {
    fn explain(&self) -> Cause {
        match self {
            Self::Malformed(fault) => cause!("a message is malformed: {0}", because fault),
            Self::NotCounterstack => {
                cause!("the other side does not speak Counterstack's protocol")
            }
            Self::Version { theirs, ours } => {
                let outdated = if theirs > ours {
                    cause!("this program")
                } else {
                    cause!("the other side")
                };
                cause!(
                    "the other side speaks protocol version {0} and this side version {1}; update {2}",
                    theirs, ours, because outdated
                )
            }
        }
    }
}

errors!(WireError);

impl From<MessageFault> for WireError {
    fn from(error: MessageFault) -> Self {
        Self::Malformed(error)
    }
}

/// What is wrong with a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MessageFault {
    /// The length before it is over the limit, so it was not read.
    FrameTooLong {
        /// The length that was claimed.
        length: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// It has more than this many bytes.
    LongerThan(u64),
    /// It does not decode.
    Undecodable(#[serde(with = "as_words")] Cause),
    /// Its actions cannot be part of any log.
    Actions(#[serde(with = "SliceErrorOnTheWire")] SliceError),
    /// A round has more or fewer members or tracks than players.
    PlayerCountsDiffer,
    /// A feed has actions for the receiver's own seat, or for none.
    NotAnOpponent,
    /// An event names entrants or matches that it does not have.
    Bracket,
}

/// A decoder's complaint may be any mistake in a room's rules, so it travels as text.
mod as_words {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::Cause;
    use crate::text::ShortText;

    pub(super) fn serialize<S: Serializer>(cause: &Cause, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&cause.to_string())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Cause, D::Error> {
        ShortText::<200>::deserialize(from).map(Cause::worded)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SliceError")]
enum SliceErrorOnTheWire {
    TooLong,
    UnknownAction,
    StrayAction,
    TooManyActions,
}

impl Explain for MessageFault {
    fn explain(&self) -> Cause {
        match self {
            Self::FrameTooLong { length, limit } => cause!(
                "a message of {0} bytes is over the limit of {1}",
                length,
                limit
            ),
            Self::LongerThan(limit) => cause!("it is longer than {0} bytes", limit),
            Self::Undecodable(why) => why.clone(),
            Self::Actions(error) => error.explain(),
            Self::PlayerCountsDiffer => cause!("a round's parts disagree on the number of players"),
            Self::Bracket => cause!("an event's bracket does not hold together"),
            Self::NotAnOpponent => cause!("actions came for a seat that is not an opponent's"),
        }
    }
}

errors!(MessageFault);

impl Packet {
    /// The first reliable packet in each direction. Its layout never changes, so that any two
    /// releases can tell each other why they cannot play.
    pub fn greeting() -> Self {
        let bytes = [
            GREETING_MAGIC.as_slice(),
            &VERSIONS.start().to_le_bytes(),
            &VERSIONS.end().to_le_bytes(),
        ]
        .concat();
        Self {
            channel: Channel::Reliable,
            bytes,
        }
    }
}

/// Reads the peer's greeting, and returns the newest version that both sides speak.
///
/// # Errors
/// If it is no greeting, or there is no such version.
pub fn negotiate(greeting: &[u8]) -> Result<u16, WireError> {
    let Some(&[a, b, c, d, ..]) = greeting.strip_prefix(GREETING_MAGIC) else {
        return Err(WireError::NotCounterstack);
    };
    let oldest = u16::from_le_bytes([a, b]);
    let newest = u16::from_le_bytes([c, d]);
    let common = newest.min(*VERSIONS.end());
    if common >= oldest.max(*VERSIONS.start()) {
        Ok(common)
    } else {
        Err(WireError::Version {
            theirs: newest,
            ours: *VERSIONS.end(),
        })
    }
}

/// Encoding, for the messages of each direction.
pub trait Message: Serialize + DeserializeOwned {
    /// The most bytes that one encoded message may take.
    const MAX_BYTES: usize;

    /// The channel that this message needs.
    fn channel(&self) -> Channel;

    /// The message, ready to send.
    fn to_packet(&self) -> Packet {
        Packet {
            channel: self.channel(),
            bytes: codec::encode(self),
        }
    }

    /// Reads one message, in memory bounded by a small multiple of [`Message::MAX_BYTES`].
    ///
    /// # Errors
    /// If the bytes are anything but exactly one message.
    fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        const SHORT: usize = 8 << 10;
        const MEDIUM: usize = 64 << 10;
        /// How much larger than its bytes a decoded message may be.
        const GROWTH: usize = 8;
        const MOST_DECODED_BYTES: usize = 16 << 20;

        if bytes.len() > Self::MAX_BYTES {
            return Err(MessageFault::LongerThan(Self::MAX_BYTES as u64).into());
        }
        // The decoder reserves what a length claims, so a short message gets a low limit.
        let decoded = if bytes.len() <= SHORT {
            codec::decode::<Self, { GROWTH * SHORT }>(bytes)
        } else if bytes.len() <= MEDIUM {
            codec::decode::<Self, { GROWTH * MEDIUM }>(bytes)
        } else {
            codec::decode::<Self, MOST_DECODED_BYTES>(bytes)
        };
        decoded.map_err(|why| MessageFault::Undecodable(why).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_negotiated_or_explained() {
        assert_eq!(Packet::greeting().bytes, b"CSTK\x04\0\x04\0");
        assert_eq!(negotiate(b"CSTK\x01\0\x07\0 and a later extension"), Ok(4));
        assert_eq!(
            negotiate(b"GET / HTTP/1.1"),
            Err(WireError::NotCounterstack)
        );
        assert_eq!(
            negotiate(b"CSTK\x05\0\x05\0").unwrap_err().to_string(),
            "the other side speaks protocol version 5 and this side version 4; update this program"
        );
        assert_eq!(
            negotiate(b"CSTK\x01\0\x01\0"),
            Err(WireError::Version { theirs: 1, ours: 4 })
        );
    }
}
