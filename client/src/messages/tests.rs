use std::collections::BTreeSet;
use std::path::Path;

use counterstack_shared::cards::Handicap;
use counterstack_shared::files::{self, Home};
use counterstack_shared::net::{Refusal, SessionError};

use counterstack_shared::formats::fumen;
use counterstack_shared::rules::Rules;

use super::offers::{SHIPPED, best_for};
use super::*;
use counterstack_shared::Cause;
use proc_macro2::{TokenStream, TokenTree};

/// All the Rust under a path from the client's folder.
fn sources(path: &str) -> String {
    fn read(path: &Path) -> String {
        match path.read_dir() {
            Ok(entries) => entries.map(|entry| read(&entry.unwrap().path())).collect(),
            Err(_) => std::fs::read_to_string(path).unwrap(),
        }
    }
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
}

fn shipped() -> impl Iterator<Item = &'static Language> {
    SHIPPED.iter().map(|offer| {
        offer.language().unwrap_or_else(|| {
            let file = sources(&format!("assets/messages/{}.toml", offer.code));
            let mistake = text::from_toml::<Language>(&file).err();
            panic!("{}: {mistake:?}", offer.code)
        })
    })
}

fn translations() -> impl Iterator<Item = &'static Language> {
    shipped().skip(1)
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    text.split('{')
        .skip(1)
        .filter_map(|rest| rest.split('}').next())
        .collect()
}

#[track_caller]
fn assert_has_just<'a>(
    language: &Language,
    table: &'a Table,
    wanted: impl IntoIterator<Item = &'a str>,
) {
    let (written, wanted): (BTreeSet<&str>, BTreeSet<&str>) = (
        table.keys().map(String::as_str).collect(),
        wanted.into_iter().collect(),
    );
    assert!(
        written == wanted,
        "{} lacks {:?}, and has no use for {:?}",
        language.name,
        &wanted - &written,
        &written - &wanted
    );
}

/// A language has those that it needs.
fn without_singulars(table: &Table) -> Table {
    let is_singular = |key: &str| {
        key.strip_suffix("_one")
            .is_some_and(|key| table.contains_key(key))
    };
    table
        .clone()
        .into_iter()
        .filter(|(key, _)| !is_singular(key))
        .collect()
}

fn all_cards() -> Vec<Card> {
    let handicaps = (1..=Handicap::MAX.level()).filter_map(|level| Handicap::from(level).card());
    Card::shipped().iter().cloned().chain(handicaps).collect()
}

#[test]
fn the_code_and_the_english_file_have_the_same_keys() {
    let code: String = sources("src").split_whitespace().collect();
    let calls = ["tr", "tr_with"].map(|function| format!("{function}(\""));
    let keys = calls.iter().flat_map(|call| code.match_indices(call));
    let keys = keys.filter(|(at, _)| !code[..*at].ends_with(['s', '_']));
    assert_has_just(
        &ENGLISH,
        &without_singulars(&ENGLISH.messages),
        keys.filter_map(|(at, call)| code[at + call.len()..].split('"').next()),
    );
}

#[test]
fn a_plain_sentence_stands_for_just_the_games_own_card_in_every_language() {
    for name in ENGLISH.plain_cards.keys() {
        let card = Card::shipped()
            .iter()
            .find(|it| it.is_called(name))
            .unwrap();
        let namesake = Card::read_all(&format!("card {name}\nevery second\nscore 1")).unwrap();
        assert_eq!(in_brief(card), ENGLISH.plain_cards[name]);
        assert_eq!(in_brief(&namesake[0]), describe(&namesake[0]));
    }
    for language in translations() {
        assert_has_just(
            language,
            &language.plain_cards,
            ENGLISH.plain_cards.keys().map(String::as_str),
        );
    }
}

#[test]
fn every_translation_is_whole_and_has_the_same_placeholders() {
    let cards = all_cards();
    let dial = vec![Opponent::at_level(0), Opponent::sparring_partner(0)];
    let ladder = [Opponent::all(), dial].concat();
    for language in translations() {
        for (table, english) in [
            (&language.messages, &ENGLISH.messages),
            (&language.phrases, Card::phrases()),
        ] {
            let keys = without_singulars(english);
            assert_has_just(
                language,
                &without_singulars(table),
                keys.keys().map(String::as_str),
            );
            for (key, text) in table {
                let (used, place) = (placeholders(text), format!("{}: {key}", language.name));
                match keys.get(key) {
                    Some(english) => assert_eq!(used, placeholders(english), "{place}"),
                    // A singular may spell its count out.
                    None => {
                        let plural = &keys[key.trim_end_matches("_one")];
                        assert!(used.is_subset(&placeholders(plural)), "{place}");
                    }
                }
            }
        }
        language
            .causes
            .iter()
            .chain(&language.library_causes)
            .for_each(|(english, text)| {
                assert_eq!(placeholders(text), placeholders(english), "{text}")
            });
        assert_has_just(
            language,
            &language.cards,
            cards.iter().map(|card| card.name().as_str()),
        );
        assert_has_just(
            language,
            &language.openers,
            counterstack_bot::book::openers()
                .iter()
                .map(|it| it.about.as_str()),
        );
        assert_has_just(
            language,
            &language.opponents,
            ladder.iter().map(Opponent::about),
        );
    }
}

/// The key of each `cause!` in `code`.
fn cause_keys(code: &str) -> BTreeSet<String> {
    fn gather(tokens: TokenStream, keys: &mut BTreeSet<String>) {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else {
                continue;
            };
            let follows = |words: [&str; 2]| {
                at >= 2
                    && tokens[at - 2..at]
                        .iter()
                        .map(TokenTree::to_string)
                        .eq(words)
            };
            if follows(["cause", "!"]) {
                let first = group.stream().into_iter().next().unwrap();
                keys.extend(serde_json::from_str::<String>(&first.to_string()));
            }
            if !follows(["mod", "tests"]) {
                gather(group.stream(), keys);
            }
        }
    }
    let mut keys = BTreeSet::new();
    gather(code.parse().unwrap(), &mut keys);
    keys
}

#[test]
fn every_cause_is_translated_and_every_translation_has_its_cause() {
    let code = ["src", "../shared/src", "../server/src", "../bot/src"].map(sources);
    let keys = cause_keys(&code.concat());
    for language in translations() {
        assert_has_just(language, &language.causes, keys.iter().map(String::as_str));
    }
}

#[test]
fn every_character_has_a_glyph_in_its_languages_small_font() {
    for language in shipped() {
        let Language {
            name,
            messages,
            phrases,
            cards,
            plain_cards,
            opponents,
            openers,
            causes,
            library_causes,
            ..
        } = language;
        let described: Vec<String> = all_cards()
            .iter()
            .map(|card| card.description_in(phrases))
            .collect();
        let texts = [
            messages,
            phrases,
            cards,
            plain_cards,
            opponents,
            openers,
            causes,
            library_causes,
        ]
        .into_iter()
        .flat_map(Table::values)
        .chain(&described)
        .chain([name]);
        let missing: BTreeSet<char> = texts
            .flat_map(|text| text.chars())
            .filter(|&c| c != '\n' && !crate::paint::has_glyph(language.script, c))
            .collect();
        assert_eq!(
            String::from_iter(missing),
            "",
            "{name}: run client/assets/fonts/subset"
        );
    }
}

#[test]
fn the_first_locale_that_has_a_file_is_spoken() {
    for (locales, code) in [
        ("fr-FR ja_JP.UTF-8 en", "ja"),
        ("en-GB ja", "en"),
        ("C", "en"),
        ("", "en"),
        ("pt-BR", "pt"),
        ("pt_PT@euro", "pt"),
        ("es-419", "es"),
        ("ko_KR.UTF-8", "ko"),
        ("kok-IN", "en"),
        ("zh", "zh-CN"),
        ("zh-Hans-CN", "zh-CN"),
        ("zh_SG", "zh-CN"),
        ("zh-Hans-HK", "zh-CN"),
        ("zh-TW zh ja", "ja"),
        ("zh-Hant", "en"),
        ("zh_HK.UTF-8 zh-CN", "zh-CN"),
    ] {
        assert_eq!(best_for(locales.split(' ')).code, code, "{locales}");
    }
}

#[test]
fn a_players_file_for_a_region_goes_before_the_games_own() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    for code in ["pt_PT", "zh-TW", "ko"] {
        files::write(&home.path(&format!("messages/{code}.toml")), b"").unwrap();
    }
    assert!(add_own_languages(&home).is_empty());
    let offers = ["pt-PT", "pt-BR", "zh-HK", "zh", "ko", "en"].map(|it| best_for([it]));
    assert_eq!(
        offers.map(|it| it.code),
        ["pt_PT", "pt", "zh-TW", "zh-CN", "ko", "en"]
    );
    assert_eq!(
        offers.map(Offer::is_by_a_model),
        [false, true, false, true, false, false]
    );
}

#[test]
fn the_page_has_its_own_notices_in_every_language() {
    let [page, style] = ["web/index.html", "web/page.css"].map(sources);
    let count = |code| page.matches(&format!(" lang=\"{code}\"")).count();
    for Offer { code, .. } in &SHIPPED[1..] {
        // The page itself starts in English.
        assert_eq!(count(*code), count("en") - 1, "{code}");
        assert!(style.contains(&format!("[lang=\"{code}\"]")), "{code}");
    }
}

#[test]
fn a_sentence_starts_with_a_capital_unless_it_starts_with_a_path() {
    for (phrase, expected) in [
        ("él salió", "Él salió"),
        ("não há sala", "Não há sala"),
        ("¿qué pasó?", "¿Qué pasó?"),
        ("¡último!", "¡Último!"),
        ("año.toml no existe", "año.toml no existe"),
        ("방이 없습니다", "방이 없습니다"),
        ("¿", "¿"),
        ("", ""),
    ] {
        assert_eq!(sentence(phrase), expected);
    }
}

#[test]
fn a_sentence_in_brackets_loses_its_capital_and_its_stop() {
    assert_eq!(
        ["Covers a hole.", "É um erro.", "B2B ends.", ""].map(in_brackets),
        ["covers a hole", "é um erro", "B2B ends", ""]
    );
    speak(Some("zh"));
    assert_eq!(in_brackets("T 块被浪费。"), "T 块被浪费");
}

#[test]
fn an_error_is_translated_with_the_one_inside_it() {
    speak(Some("ja"));
    assert_eq!(
        explain(&Refusal::TooManyGuesses(7)),
        "ルーム名を間違えた回数が多すぎます。7秒後にお試しください"
    );
    let lost = SessionError::Lost(counterstack_shared::cause!("the server stopped answering"));
    assert_eq!(
        explain(&lost),
        "サーバーとの接続が切れました：サーバーが応答しません"
    );
    assert_eq!(
        explain(&Cause::worded(
            "/a.toml: line 2, column 1: x is 9, but must be from 0 to 5 (in `y`)"
        )),
        "/a.toml: 2行目、1文字目：x は 9 ですが、0～5にしてください（y）"
    );
    assert_eq!(
        [sentence("single"), sentence("single, B2B")],
        ["Single", "Single, B2B"]
    );
}

#[test]
fn a_translators_file_is_on_offer_with_english_for_the_rest_and_a_broken_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    files::write(
        &home.path("messages/de.toml"),
        "\u{feff}name = 'Deutsch'\r\n[messages]\r\nback = 'Zurück'\r\neditor_each_piece = 'Jeder Stein'"
            .as_bytes(),
    )
    .unwrap();
    files::write(&home.path("messages/fr.toml"), b"[messages]\nback = Retour").unwrap();
    let mistakes = add_own_languages(&home);
    assert!(
        mistakes.len() == 1 && mistakes[0].to_string().contains("fr.toml: line 2"),
        "{mistakes:?}"
    );
    speak(Some("de-AT"));
    assert_eq!([tr("back"), tr("cancel")], ["Zurück", "Cancel"]);
    assert_eq!(tr_with("editor_pieces", &[("count", &1)]), "Jeder Stein");
}

#[test]
fn a_name_cannot_pose_as_a_placeholder() {
    assert_eq!(
        tr_with("notice_chat", &[("name", &"{text}"), ("text", &"hi")]),
        "{text}: hi"
    );
}

#[test]
fn a_count_of_one_is_never_followed_by_a_plural() {
    let counted = [
        "lines", "rows", "pieces", "seconds", "frames", "players", "rounds", "times", "cells",
    ];
    // These are at least 2, or have a decimal.
    let never_one = [
        "replays_many",
        "trends_detail",
        "coach_too_few",
        "coach_digging",
        "habit_cost",
        "finding_spike",
        "finding_spike_high",
        "finding_spent",
        "finding_faster",
        "finding_slower",
        "finding_dug_faster",
        "finding_dug_slower",
        "finding_dig",
        "finding_sprint",
        "editor_solve_none",
    ];
    for (key, text) in &without_singulars(&ENGLISH.messages) {
        let plurals = text.split("} ").skip(1).filter(|rest| {
            rest.split([' ', ',', '.', '/'])
                .take(2)
                .any(|word| counted.contains(&word))
        });
        let has_singular = ENGLISH.messages.contains_key(&format!("{key}_one"));
        assert!(
            plurals.count() <= usize::from(has_singular || never_one.contains(&key.as_str())),
            "{key}"
        );
    }
    let lines = |count: u32| tr_with("editor_pieces", &[("count", &count)]);
    assert_eq!([0, 1, 2].map(lines), ["0 pieces", "piece", "2 pieces"]);
    speak(Some("ja"));
    assert_eq!(lines(1), lines(2).replace('2', "1"));
}

#[test]
fn the_mistakes_that_people_make_are_told_in_japanese() {
    let folder = tempfile::tempdir().unwrap();
    let mistaken_rules = [
        "pieces.previews = 9",
        "[pieces",
        "based_on = 'legue'",
        "pieces.hold = 3",
        "card A\n when I hold\n sned 1",
    ];
    let mut errors =
        Vec::from(mistaken_rules.map(|text| Rules::from_text(text).unwrap_err().explain()));
    let not_replays = [folder.path(), &folder.path().join("0")];
    errors.extend(not_replays.map(|path| files::load_recording(path).unwrap_err().explain()));
    errors.extend([28, 13, 30].map(|code| std::io::Error::from_raw_os_error(code).explain()));
    errors.extend(["", "v115@", "v115@!!"].map(|text| fumen::decode(text).err().unwrap()));
    speak(Some("ja"));
    for error in errors {
        let told = explain(&error);
        let words = told
            .split(' ')
            .map(|word| word.chars().all(|c| c.is_ascii_alphabetic()));
        assert!(
            !told.is_ascii() && !Vec::from_iter(words).windows(2).any(|two| two == [true; 2]),
            "{told}"
        );
    }
}
