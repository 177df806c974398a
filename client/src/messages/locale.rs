//! Which language a system's locale asks for. `web/language.js` guesses the same, to fetch it early.

/// As in `pt-BR`, `zh-Hans-CN` or `ko_KR.UTF-8`.
#[derive(PartialEq)]
pub(super) struct Locale(Vec<String>);

impl Locale {
    pub(super) fn new(text: &str) -> Self {
        let tag = text.split(['.', '@']).next().unwrap_or_default();
        Self(Vec::from_iter(
            tag.split(['-', '_']).map(str::to_ascii_lowercase),
        ))
    }

    pub(super) fn language(&self) -> &str {
        &self.0[0]
    }

    fn is_bare(&self) -> bool {
        self.0.len() == 1
    }

    fn is_traditional_chinese(&self) -> bool {
        let has = |parts: &[&str]| self.0.iter().any(|it| parts.contains(&it.as_str()));
        self.language() == "zh" && has(&["hant", "tw", "hk", "mo"]) && !has(&["hans"])
    }
}

/// The place in `codes` of the language for the first of `locales` that has one.
///
/// Any region will do, but Simplified Chinese does not stand in for Traditional.
pub(super) fn best(locales: &[Locale], codes: &[Locale]) -> Option<usize> {
    let mut reads_traditional = false;
    locales.iter().find_map(|locale| {
        // A browser lists `zh` after `zh-TW` by itself.
        reads_traditional = locale.is_traditional_chinese()
            || (reads_traditional && (locale.is_bare() || locale.language() != "zh"));
        let is_traditional = reads_traditional && locale.language() == "zh";
        let readable = codes.iter().enumerate().filter(|(_, code)| {
            code.language() == locale.language() && code.is_traditional_chinese() == is_traditional
        });
        let nearest = readable.min_by_key(|(_, code)| (*code != locale, !code.is_bare()));
        nearest.map(|(place, _)| place)
    })
}
