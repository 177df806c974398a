//! A small picture for each entry of the menu.

use crate::ui::Id;

const ICONS: [(Id, &str); 17] = [
    (
        "cpu",
        "tint mirror M 10 8 L 24 10 72 62 62 72 10 22\ntint mirror stroke 9 M 82 56 L 56 82 M 70 70 L 88 88",
    ),
    (
        "run",
        "tint M 6 92 L 6 72 30 72 30 54 54 54 54 92 M 54 92 L 54 40 94 40 94 92\ntint stroke 5 M 64 40 L 64 8\ntint M 64 6 L 92 17 64 28",
    ),
    (
        "practice",
        "tint stroke 10 O 50 57 33 33\ntint stroke 9 M 50 57 L 63 41 M 39 9 L 61 9 M 50 10 L 50 22",
    ),
    (
        "host",
        "tint M 50 8 L 96 50 83 50 83 90 60 90 60 62 40 62 40 90 17 90 17 50 4 50",
    ),
    (
        "join",
        "tint stroke 9 M 52 12 L 88 12 88 88 52 88\ntint M 6 41 L 38 41 38 24 70 50 38 76 38 59 6 59",
    ),
    ("quick", "tint M 60 4 L 16 58 45 58 38 96 86 38 55 38"),
    (
        "pair",
        "tint mirror O 27 32 15 15\ntint mirror M 5 86 Q 5 53 27 53 Q 47 53 47 86",
    ),
    (
        "today",
        "tint M 22 72 C 22 34 78 34 78 72\ntint stroke 8 M 7 85 L 93 85 M 50 14 L 50 28\ntint mirror stroke 8 M 20 27 L 29 38 M 4 56 L 13 59",
    ),
    (
        "coach",
        "tint stroke 10 O 42 42 30 30\ntint stroke 15 M 68 68 L 87 87\ntint R 26 33 32 11 R 37 43 10 12",
    ),
    (
        "puzzles",
        "tint R 5 8 28 28 R 36 8 28 28 R 67 8 28 28 R 36 39 28 28\ntint mirror R 5 62 24 32 R 5 74 46 20",
    ),
    (
        "trainers",
        "tint stroke 9 O 50 50 40 40 O 50 50 21 21\ntint O 50 50 8 8",
    ),
    (
        "lesson",
        "tint mirror M 6 18 Q 30 14 47 27 L 47 88 Q 30 75 6 79",
    ),
    (
        "editor",
        "tint M 8 92 L 14 66 58 22 78 42 34 86 M 64 16 L 74 6 94 26 84 36",
    ),
    ("trends", "tint R 8 60 22 32 R 39 38 22 54 R 70 10 22 82"),
    (
        "replays",
        "tint stroke 9 R 8 18 84 64\ntint M 38 33 L 68 50 38 67",
    ),
    (
        "bring",
        "tint stroke 9 M 10 62 L 10 88 90 88 90 62\ntint M 41 6 L 59 6 59 38 76 38 50 70 24 38 41 38",
    ),
    (
        "exhibition",
        "tint stroke 8 M 6 50 Q 50 -4 94 50 Q 50 104 6 50\ntint O 50 50 15 15",
    ),
];

pub(super) fn of(id: Id) -> &'static str {
    ICONS.iter().find(|it| it.0 == id).map_or("", |it| it.1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_icon_can_be_drawn() {
        for (id, icon) in super::ICONS {
            assert_eq!(crate::paint::faulty_layer(icon), None, "{id}");
        }
    }
}
