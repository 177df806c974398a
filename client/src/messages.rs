//! Every word that the screens show comes from a message file, by key.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

use counterstack_shared::cards::Card;

static MESSAGES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    counterstack_shared::text::from_toml(include_str!("../assets/messages/en.toml"))
        .expect("the message file is valid")
});

pub(crate) fn tr(key: &'static str) -> &'static str {
    MESSAGES.get(key).map_or(key, String::as_str)
}

/// A message with its `{placeholders}` filled in. Braces in a value stay as they are.
pub(crate) fn tr_with(key: &'static str, values: &[(&str, &dyn Display)]) -> String {
    counterstack_shared::text::fill(tr(key), values)
}

pub(crate) fn card_name(card: &Card) -> &str {
    card.name().as_str()
}

pub(crate) fn describe(card: &Card) -> String {
    card.description()
}

/// A length of time as minutes and seconds.
pub(crate) fn clock(ticks: counterstack_shared::Tick) -> String {
    let seconds = ticks / counterstack_shared::TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A length of time to the hundredth of a second.
pub(crate) fn stopwatch(ticks: counterstack_shared::Tick) -> String {
    let second = counterstack_shared::TICKS_PER_SECOND;
    format!("{}.{:02}", clock(ticks), ticks % second * 100 / second)
}

/// An error's phrase as a sentence on a screen.
pub(crate) fn sentence(phrase: &dyn Display) -> String {
    let mut text = phrase.to_string();
    // A path keeps its case.
    if text.split(' ').next().is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase()))
        && !text.is_empty()
    {
        text[..1].make_ascii_uppercase();
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;

    fn sources(folder: &Path) -> String {
        let read = |path: &Path| {
            if path.is_dir() { sources(path) } else { std::fs::read_to_string(path).unwrap() }
        };
        folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    #[test]
    fn the_code_and_the_message_file_have_the_same_keys() {
        let code: String = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
            .split_whitespace()
            .collect();
        let calls = ["tr", "tr_with"].map(|function| format!("{function}(\""));
        let keys = calls.iter().flat_map(|call| code.match_indices(call));
        let keys = keys.filter(|(at, _)| !code[..*at].ends_with(['s', '_']));
        let used: BTreeSet<&str> =
            keys.filter_map(|(at, call)| code[at + call.len()..].split('"').next()).collect();
        let written: BTreeSet<&str> = MESSAGES.keys().map(String::as_str).collect();
        assert_eq!(
            used.symmetric_difference(&written).collect::<Vec<_>>(),
            [""; 0].iter().collect::<Vec<_>>()
        );
    }

    #[test]
    fn every_character_has_a_glyph() {
        let missing = MESSAGES
            .values()
            .chain(&Card::shipped().iter().map(describe).collect::<Vec<_>>())
            .flat_map(|text| text.chars())
            .collect::<Vec<_>>();
        let missing = missing.into_iter().filter(|&c| c != '\n' && !crate::paint::has_glyph(c));
        assert_eq!(missing.collect::<String>(), "");
    }

    #[test]
    fn a_name_cannot_pose_as_a_placeholder() {
        assert_eq!(tr_with("notice_chat", &[("name", &"{text}"), ("text", &"hi")]), "{text}: hi");
    }
}
