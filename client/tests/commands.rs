//! The commands that need no window, and the ways in which the others fail without one.

use std::path::{Path, PathBuf};
use std::process::Command;

use counterstack_shared::Name;
use counterstack_shared::replay::Replay;
use counterstack_shared::rules::Preset;
use counterstack_shared::sim::{Action, Setup, Timeline};
use serde_json::{Value, json};
use tempfile::TempDir;

struct Player(TempDir);

impl Player {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Standard output on success, and standard error on a failure that is not a panic.
    fn run(&self, arguments: &[&str], file: Option<&Path>) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_counterstack"));
        let output = command
            .args(arguments)
            .args(file)
            .env("COUNTERSTACK_HOME", self.0.path())
            .env_remove("DISPLAY")
            .output()
            .unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            !errors.contains("panicked") && (output.status.success() || out.is_empty()),
            "{out}{errors}"
        );
        if output.status.success() { Ok(out) } else { Err(errors) }
    }
}

/// A duel in which the first player drops a piece on each tick, up to `ticks`.
fn replay(ticks: u32) -> Vec<u8> {
    let names = ["Hasty \"H\"", "ねこ"].map(Name::new);
    let mut timeline =
        Timeline::new(Setup::free_for_all(Preset::Standard.rules(), 1, names).unwrap());
    for _ in 0..ticks {
        timeline.act(0, Action::HardDrop, &mut drop);
        timeline.end_tick(&mut drop);
    }
    Replay::of(&timeline, 0).to_bytes()
}

#[test]
fn verify_and_stats_report_the_match() {
    let player = Player::new();
    let (whole, cut_short) =
        (player.file("whole", replay(100)), player.file("cut short", replay(3)));
    for command in ["verify", "stats"] {
        let report = |file| {
            serde_json::from_str::<Value>(
                &player.run(&["replay", command, "--json"], Some(file)).unwrap(),
            )
            .unwrap()
        };
        let (whole, cut_short) = (report(&whole), report(&cut_short));
        assert_eq!((&whole["complete"], &whole["winners"]), (&json!(true), &json!(["ねこ"])));
        assert_eq!((&cut_short["complete"], &cut_short["winners"]), (&json!(false), &json!([])));
        let first = &cut_short["players"][0];
        assert_eq!(
            [&first["name"], &first["pieces"], &first["attack"]],
            [&json!("Hasty \"H\""), &json!(3), &json!(0)]
        );
    }
    assert_eq!(
        player.run(&["replay", "verify"], Some(&whole)).unwrap(),
        "Verified. ねこ won after 0:00 under standard rules.\n"
    );
    assert!(player.run(&["replay", "stats"], Some(&whole)).unwrap().contains("Place  Pieces"));
}

#[test]
fn a_bad_replay_is_explained_by_every_command() {
    let player = Player::new();
    let (mut flipped, mut newer) = (replay(100), replay(100));
    (flipped[200], newer[8]) = (!flipped[200], 9);
    for (file, cause) in [
        (player.0.path().join("missing"), "missing: cannot read it"),
        (player.file("empty", ""), "empty: the file is empty"),
        (player.file("text", "hello"), "text: this is not a Counterstack replay"),
        (player.file("half", &replay(100)[..300]), "half: the replay is truncated"),
        (player.file("flipped", flipped), "flipped: the replay is damaged"),
        (player.file("newer", newer), "newer: the replay has format version 9"),
    ] {
        for command in
            [&["replay", "verify", "--json"][..], &["replay", "stats"], &["replay", "view"]]
        {
            let error = player.run(command, Some(&file)).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn shown_rules_pass_the_check_and_a_mistake_does_not() {
    let player = Player::new();
    let shown = player.run(&["rules", "show", "League"], None).unwrap();
    let check =
        |text: &str| player.run(&["rules", "check"], Some(&player.file("house.toml", text)));
    assert_eq!(check(&shown).unwrap(), "The rules \"league\" are valid.\n");
    assert!(
        check(&shown.replace("resets", "reset")).unwrap_err().contains("unknown field `reset`")
    );
    assert!(
        player
            .run(&["rules", "check", "leage"], None)
            .unwrap_err()
            .contains("no preset called \"leage\"")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_and_broken_settings_are_explained() {
    let player = Player::new();
    let settings = player.file("settings.toml", "[handling]\ndas_ms = fast\n");
    for command in [&[][..], &["cpu"], &["host"], &["join", "127.0.0.1/room"]] {
        let error = player.run(command, None).unwrap_err();
        assert!(
            error.contains("no display") && error.contains("settings.toml: line 2, column 10"),
            "{error}"
        );
    }
    assert_eq!(std::fs::read_to_string(settings).unwrap(), "[handling]\ndas_ms = fast\n");
}
