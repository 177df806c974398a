use std::path::Path;

use counterstack_shared::files::Home;
use macroquad::input::KeyCode;

use super::file::TEMPLATE;
use super::*;
use crate::input::{AtSpawn, Button, Control, DirectionChange, KeySet, Millis, PadButton, Unit};
use crate::paint::Palette;

fn parse(text: &str) -> Result<Settings, String> {
    Settings::parse(Path::new("settings.toml"), text).map_err(|error| error.to_string())
}

fn names(keys: &Bindings, control: Control) -> Vec<String> {
    keys.buttons(KeySet::Keyboard, control)
        .into_iter()
        .map(Button::name)
        .collect()
}

#[test]
fn the_template_says_what_an_empty_file_means() {
    let template = parse(TEMPLATE).unwrap();
    let empty = parse("").unwrap();
    assert!(
        Control::ALL
            .iter()
            .all(|&it| names(&template.keys, it) == names(&empty.keys, it))
    );
    assert_eq!(
        Settings {
            keys: Bindings::default(),
            ..template
        },
        empty
    );
}

#[test]
fn keys_are_named_loosely_and_take_over_from_defaults() {
    let keys = parse("[keys]\nleft = 'ａ'\nhold = ['left shift', 'Numpad 0', 'ArrowUp']")
        .unwrap()
        .keys;
    assert_eq!(names(&keys, Control::Left), ["A"]);
    assert_eq!(names(&keys, Control::Hold), ["LeftShift", "Kp0", "Up"]);
    assert_eq!(names(&keys, Control::TurnClockwise), ["X"]);
}

#[test]
fn times_are_milliseconds_or_frames() {
    let times = ["100", "99.5", "'6f'", "'7.5 Frames'", "'１１７ ms'"];
    let read = times.map(|time| {
        parse(&format!("handling.das_ms = {time}"))
            .unwrap()
            .handling
            .das_ms
            .0
    });
    assert_eq!(read, [100.0, 99.5, 100.0, 125.0, 117.0]);
    assert_eq!(
        [Unit::Ms, Unit::Frames].map(|unit| Millis(100.0).stepped(unit, 1).0),
        [101.0, 101.667]
    );
}

#[test]
fn mistakes_name_the_file_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("[handling]\ndas = 100", 2, "unknown field `das`"),
        (
            "[handling]\narr_ms = -1",
            2,
            "is -1, but must be from 0 to 1000",
        ),
        ("[guest.handling]\n\narr_ms = nan", 3, "is NaN"),
        ("[handling]\narr_ms = '2 s'", 2, "\"2 s\" is no time"),
        (
            "[handling]\narr_ms = fast",
            2,
            "anything else goes in quotes",
        ),
        ("[handling]\narr_ms = 2f", 2, "anything else goes in quotes"),
        ("[keys]\nhold = ['Cee']", 2, "no key is called \"Cee\""),
        ("[keys]\nhold = 'C'\nhodl = 'V'", 3, "`hold`"),
        (
            "[keys]\nleft = 'q'\nhold = 'Q'",
            3,
            "Q is given to two controls",
        ),
        (
            "[keys.gamepad]\nhold = 'C'",
            2,
            "C does not belong in this table",
        ),
        (
            "[touch.portrait]\nhold = [1, 1, 5]",
            2,
            "is 5, but must be from 40 to 240",
        ),
        ("[sound]\nmenu_music = 'lantern'", 2, "one of lanterns"),
        ("[sound]\nmoves = 101", 2, "sound.moves is 101"),
        (
            "[cpu]\npace = 99",
            2,
            "cpu.pace is 99, but must be from 0.2 to 20",
        ),
    ] {
        let error = parse(text).unwrap_err();
        assert!(
            error.starts_with(&format!("settings.toml: line {line},")) && error.contains(cause),
            "{error}"
        );
    }
    let error = parse("version = 2\nnew_thing = 1").unwrap_err();
    assert!(
        error.starts_with("settings.toml: it has version 2, and this game knows up to 1"),
        "{error}"
    );
}

fn change_everything(settings: &mut Settings) {
    settings.cpu.first_to = 3;
    settings.online.server = "example.org:7450/".to_owned();
    settings.name = Name::new("\"ねこ\" #1");
    settings.language = Some("ja".to_owned());
    settings.welcomed = true;
    settings.handling = Handling {
        das_ms: Millis(83.5),
        das_cut_ms: Millis(16.667),
        soft_drop_ms: Millis(0.0),
        drop_guard_ms: Millis(0.0),
        direction_change: DirectionChange::Keep,
        turn_at_spawn: AtSpawn::Held,
        hold_at_spawn: AtSpawn::Off,
        unit: Unit::Frames,
        ..settings.handling
    };
    settings.guest = SecondPlayer {
        name: Name::new("Ann"),
        handling: settings.handling,
    };
    settings.look = Look {
        palette: Palette::RedGreen,
        patterns: true,
        reduced_motion: true,
        full_screen: true,
        theme: crate::paint::theme::Theme::Reef,
        scenery: false,
        skin: crate::paint::SkinChoice::File("gone.png".into()),
        own_skin: None,
        board_size: 70,
        ghost: 0,
        grid: 100,
        shake: 5,
        figures: crate::paint::Gauges(Vec::new()),
        solo_figures: crate::paint::Gauges(crate::paint::Gauge::ALL[5..].to_vec()),
    };
    settings.sound = SoundSettings {
        volume: 1,
        moves: 2,
        opponents: 3,
        music: 4,
        menu_music: "off".to_owned(),
        match_music: "歌 \"1\".ogg".to_owned(),
        pack: "soft".to_owned(),
    };
    settings.keys.toggle(
        KeySet::Keyboard,
        Control::HardDrop,
        Button::Key(KeyCode::Up),
    );
    settings.keys.toggle(
        KeySet::Gamepad,
        Control::HardDrop,
        Button::Pad(PadButton::R2),
    );
    settings
        .keys
        .toggle(KeySet::RightHalf, Control::Hold, Button::Code(102));
    settings.cpu.set_opponent("Owl", Some(3.0));
    settings
        .touch
        .landscape
        .insert(Control::TurnHalf, [-70.0, 300.0, 88.0].into());
}

#[test]
fn every_setting_is_saved_however_the_file_is_laid_out() {
    for text in [
        TEMPLATE,
        "",
        "keys = { hint = 'J' }\nhandling.arr_ms = 0\nguest = {}",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        std::fs::write(Settings::path(&home), text).unwrap();
        let before = Settings::load(&home).unwrap();
        let mut changed = before.clone();
        change_everything(&mut changed);
        changed.save(&before, &home).unwrap();
        assert_eq!(Settings::load(&home).unwrap(), changed);
    }
}

#[test]
fn saving_keeps_comments_and_edits_and_never_touches_a_broken_file() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    let before = Settings::load(&home).unwrap();
    let path = Settings::path(&home);
    let mut changed = before.clone();
    change_everything(&mut changed);
    let edited = TEMPLATE
        .replace("arr_ms = 30", "arr_ms = 0")
        .replace('\n', "\r\n");
    std::fs::write(&path, format!("\u{feff}{edited}")).unwrap();
    changed.save(&before, &home).unwrap();
    changed.handling.arr_ms = Millis(0.0);
    assert_eq!(Settings::load(&home).unwrap(), changed);
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("das_ms = 83.5        # how long")
    );
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("das_cut_ms = \"1.0f\"")
    );

    std::fs::write(&path, "name = oops").unwrap();
    assert!(changed.save(&before, &home).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "name = oops");
}
