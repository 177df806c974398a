//! What makes a run the same for everyone: its seed, and the cards and pieces that follow from it.

use std::time::{Duration, UNIX_EPOCH};

use counterstack_shared::cards::Card;
use counterstack_shared::text;

/// The most characters in a seed.
pub(crate) const LONGEST: usize = 20;
/// What a result starts with, in every language. The seed follows.
pub(super) const HEAD: &str = "Counterstack #";

/// The date in UTC, as in `2027-01-02`.
pub(crate) fn of_day(unix_time: i64) -> String {
    let since = Duration::from_secs(unix_time.clamp(0, u32::MAX.into()) as u64);
    humantime::format_rfc3339(UNIX_EPOCH + since).to_string()[..10].to_owned()
}

/// Six characters, none of which is easily taken for another.
pub(crate) fn fresh() -> String {
    const SIGNS: &[u8] = b"ACDEFHJKMNPRTVWXY34679";
    String::from_iter([(); 6].map(|()| char::from(SIGNS[crate::play::pick(SIGNS.len())])))
}

/// The seed in a result, with whatever a chat has put round it, or a seed by itself.
pub(crate) fn find(given: &str) -> Option<String> {
    let narrowed = String::from_iter(given.chars().take(4000).map(text::narrow));
    let given = text::plain(&narrowed.replace(char::is_whitespace, " "), 4000).to_uppercase();
    let is_part = |c: char| c.is_alphanumeric() || c == '-';
    let seed = match given.split_once(&HEAD.to_uppercase()) {
        Some((_, rest)) => rest.split(|c| !is_part(c)).next()?,
        None => given.trim().trim_start_matches('#'),
    };
    let fits = (1..=LONGEST).contains(&seed.chars().count()) && seed.chars().all(is_part);
    fits.then(|| seed.to_owned())
}

/// The seed of a friend's result, and how far they got in what time.
pub(crate) fn result_in(given: &str) -> Option<(String, String)> {
    let mut parts = given.split('·').skip(1).map(str::trim);
    let (beaten, time) = (parts.next()?, parts.next()?);
    Some((find(given)?, text::plain(&format!("{beaten} · {time}"), 24)))
}

/// Friends compare runs across releases and platforms, so a test pins this.
fn hash(seed: &str, purpose: &str) -> u64 {
    let bytes = seed.bytes().chain([0]).chain(purpose.bytes());
    bytes.fold(0, |sum: u64, byte| {
        let stirred = (sum ^ u64::from(byte))
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        stirred ^ stirred >> 29
    })
}

/// For the pieces of a match. Each try at an opponent has others.
pub(super) fn of_match(seed: &str, rung: usize, tries: usize) -> u64 {
    hash(seed, &format!("match {rung} {tries}"))
}

/// The first `count` of `deck` in the seed's order. No choice changes what is offered later.
pub(super) fn deal(seed: &str, deck: &[Card], count: usize) -> Vec<String> {
    let mut deck = Vec::from_iter(deck);
    let draw = |_| {
        let first = (0..deck.len()).min_by_key(|&at| hash(seed, deck[at].name().as_str()))?;
        Some(deck.swap_remove(first).to_string())
    };
    (0..count).map_while(draw).collect()
}
