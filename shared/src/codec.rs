//! The binary encoding that replays and network messages share.

use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("our types always encode")
}

/// Decodes exactly one value. `LIMIT` bounds its decoded size, without which a few bytes that claim
/// a huge string would abort the process. The error is a phrase for a person.
pub(crate) fn decode<T: DeserializeOwned, const LIMIT: usize>(bytes: &[u8]) -> Result<T, String> {
    match bincode::serde::decode_from_slice(
        bytes,
        bincode::config::standard().with_limit::<LIMIT>(),
    ) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok(_) => Err("it has bytes left over".to_owned()),
        Err(DecodeError::UnexpectedEnd { .. }) => Err("it ends too soon".to_owned()),
        Err(DecodeError::LimitExceeded) => Err("it claims to be larger than is allowed".to_owned()),
        Err(DecodeError::OtherString(why)) => Err(crate::text::plain(&why, 300)),
        Err(_) => Err("it holds a value of the wrong kind".to_owned()),
    }
}
