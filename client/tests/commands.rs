//! The commands that need no window, and the ways in which the others fail without one.

#[path = "../../shared/tests/ttrm/mod.rs"]
mod ttrm;

use std::path::{Path, PathBuf};
use std::process::Command;

use counterstack_shared::Name;
use counterstack_shared::formats::fumen;
use counterstack_shared::formats::replay::Replay;
use counterstack_shared::rules::{Block, Preset};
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
        if output.status.success() {
            Ok(out)
        } else {
            Err(errors)
        }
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
fn sound_is_written_as_a_wav_file_and_a_mistake_in_a_score_names_its_line() {
    let player = Player::new();
    let file = player.0.path().join("a.wav");
    let render = |music: &str| {
        let arguments = ["sound", "--seconds", "0.25", "--music", music];
        player.run(&arguments, Some(&file))
    };
    let score = player.file("a.score", "tempo 120\nswing 9");
    let refusal = render(score.to_str().unwrap()).unwrap_err();
    assert!(refusal.contains("line 2") && !file.exists(), "{refusal}");
    render("kites").unwrap();
    let bytes = std::fs::read(&file).unwrap();
    let is_loud = |&sample| i16::from_le_bytes(sample) > 1000;
    assert!(bytes.starts_with(b"RIFF") && bytes.len() == 44 + 48_000);
    assert!(bytes[44..].as_chunks().0.iter().any(is_loud));
    assert!(render("kites").unwrap_err().contains("already"));
}

#[test]
fn verify_and_stats_report_the_match() {
    let player = Player::new();
    let (whole, cut_short) = (
        player.file("whole", replay(100)),
        player.file("cut short", replay(3)),
    );
    for command in ["verify", "stats"] {
        let report = |file| {
            serde_json::from_str::<Value>(
                &player
                    .run(&["replay", command, "--json"], Some(file))
                    .unwrap(),
            )
            .unwrap()
        };
        let (whole, cut_short) = (report(&whole), report(&cut_short));
        assert_eq!(
            (&whole["complete"], &whole["winners"]),
            (&json!(true), &json!(["ねこ"]))
        );
        assert_eq!(
            (&cut_short["complete"], &cut_short["winners"]),
            (&json!(false), &json!([]))
        );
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
    assert!(
        player
            .run(&["replay", "stats"], Some(&whole))
            .unwrap()
            .contains("Place  Pieces")
    );
}

#[test]
fn a_bad_replay_is_explained_by_every_command() {
    let player = Player::new();
    let (mut flipped, mut newer) = (replay(100), replay(100));
    (flipped[200], newer[8]) = (!flipped[200], 9);
    for (file, cause) in [
        (player.0.path().join("missing"), "missing: cannot read it"),
        (player.file("empty", ""), "empty: the file is empty"),
        (
            player.file("text", "hello"),
            "text: this is not a Counterstack replay",
        ),
        (
            player.file("half", &replay(100)[..300]),
            "half: the replay is truncated",
        ),
        (
            player.file("flipped", flipped),
            "flipped: the replay is damaged",
        ),
        (
            player.file("newer", newer),
            "newer: the replay has format version 9",
        ),
    ] {
        for command in [
            &["replay", "verify", "--json"][..],
            &["replay", "stats"],
            &["replay", "view"],
            &["replay", "review"],
            &["replay", "recount", "--rules", "league"],
            &["replay", "export", "--format", "json"],
        ] {
            let error = player.run(command, Some(&file)).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../shared/tests/replays/{name}.csreplay"))
}

fn json_of(arguments: &[&str], file: &Path) -> Value {
    Player::new()
        .run(arguments, Some(file))
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn every_round_of_a_set_is_reported_and_can_be_chosen() {
    let set = stored("v3-set-with-journal");
    let report = json_of(&["replay", "verify", "--json"], &set);
    let complete: Vec<&Value> = report["rounds"]
        .as_array()
        .unwrap()
        .iter()
        .map(|round| &round["complete"])
        .collect();
    assert_eq!(
        json!([complete, report["complete"]]),
        json!([[true, true, false], false])
    );
    let first = json_of(
        &["replay", "export", "--format", "json", "--round", "1"],
        &set,
    );
    assert_eq!(first["ticks"], report["rounds"][0]["ticks"]);
    let error = Player::new()
        .run(&["replay", "review", "--round", "4"], Some(&set))
        .unwrap_err();
    assert!(
        error.contains("the round is 4, but must be from 1 to 3"),
        "{error}"
    );
}

/// With the arguments in `line`, and `out` as the file to write.
fn export(player: &Player, replay: &Path, line: &str, out: &Path) -> Result<String, String> {
    let start = ["replay", "export", replay.to_str().unwrap()].into_iter();
    let arguments = Vec::from_iter(start.chain(line.split(' ')).chain(["--out"]));
    player.run(&arguments, Some(out))
}

#[test]
fn a_clip_needs_no_display_and_lasts_as_long_as_its_stretch_and_a_hold() {
    let player = Player::new();
    let out = player.0.path().join("a clip.gif");
    let line = "--format gif --round 1 --from 0.5 --to 0:01.25 --json";
    let report = export(&player, &stored("v3-set-with-journal"), line, &out).unwrap();
    let bytes = std::fs::read(&out).unwrap();
    assert_eq!(
        report.parse::<Value>().unwrap(),
        json!({ "file": out, "bytes": bytes.len(), "from": 0.5, "to": 1.25, "width": 768, "height": 432, "fps": 30 })
    );
    let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter();
    assert_eq!(frames.map(|it| it.unwrap().delay).sum::<u16>(), 75 + 100);
    assert_eq!(player.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_clip_of_a_tetrio_round_has_the_players_own_look() {
    let player = Player::new();
    let file = player.file("set.ttrm", tetrio_set());
    let clip = |name: &str| {
        let out = player.0.path().join(name);
        export(&player, &file, "--format gif --to 0.1", &out).unwrap();
        std::fs::read(out).unwrap()
    };
    let usual = clip("usual");
    assert!(usual.starts_with(b"GIF89a") && usual == clip("again"));
    player.file("settings.toml", "[look]\npatterns = true\n");
    assert!(usual != clip("patterned"));
}

#[test]
fn an_export_that_cannot_be_made_says_why_and_leaves_every_file_alone() {
    let player = Player::new();
    let file = player.file("duel", replay(6));
    for (line, out, cause) in [
        ("gif --from 2 --to 1", "a", "--to must be later than --from"),
        ("gif --to 0", "a", "--to must be later than --from"),
        ("gif --from 0.1", "a", "the round, which is at 0:00.10"),
        ("gif --from -1", "a", "it needs a time from 0 on"),
        ("gif --to NaN", "a", "it needs a time from 0 on"),
        ("gif --player 3", "a", "no player is called"),
        ("gif", "duel", "duel: there is such a file already"),
        ("json", "duel", "duel: there is such a file already"),
        ("gif", "none/a", "there is no such folder"),
        ("gif", "", "that is a folder"),
        ("fumen --to 1", "a", "only for --format gif"),
    ] {
        let (line, out) = (format!("--format {line}"), player.0.path().join(out));
        let error = export(&player, &file, &line, &out).unwrap_err();
        assert!(error.contains(cause), "{line}: {error}");
    }
    let nowhere = player.run(&["replay", "export", "--format", "gif"], Some(&file));
    assert!(nowhere.unwrap_err().contains("--out clip.gif"));
    assert_eq!(player.0.path().read_dir().unwrap().count(), 1);
    assert_eq!(std::fs::read(file).unwrap(), replay(6));
}

#[test]
fn the_other_formats_go_to_a_file_as_they_would_be_printed() {
    let (player, file) = (Player::new(), stored("v3-standard"));
    for format in ["fumen", "json"] {
        let out = player.0.path().join(format);
        export(&player, &file, &format!("--format {format}"), &out).unwrap();
        let printed = player.run(&["replay", "export", "--format", format], Some(&file));
        assert_eq!(std::fs::read_to_string(out).unwrap(), printed.unwrap());
    }
}

#[test]
fn a_recount_under_the_same_table_changes_nothing_and_under_a_doubled_one_does() {
    let (player, file) = (Player::new(), stored("v3-league"));
    let league = player.run(&["rules", "show", "league"], None).unwrap();
    let richer = player.file(
        "richer.toml",
        league.replace("clears = [0, 1, 2, 4]", "clears = [2, 4, 6, 8]"),
    );
    for (rules, grows) in [("league", false), (richer.to_str().unwrap(), true)] {
        let report = json_of(&["replay", "recount", "--json", "--rules", rules], &file);
        for (figures, original) in report["players"]
            .as_array()
            .unwrap()
            .iter()
            .zip([210, 211, 111])
        {
            assert_eq!(figures["attack"], original);
            assert_eq!(
                figures["recounted"].as_u64().unwrap().cmp(&original),
                grows.cmp(&false)
            );
        }
    }
}

#[test]
fn the_two_exports_tell_one_game() {
    let (player, file) = (Player::new(), stored("v3-league"));
    let game = json_of(
        &["replay", "export", "--format", "json", "--player", "2"],
        &file,
    );
    let fumen = player
        .run(
            &["replay", "export", "--format", "fumen", "--player", "2"],
            Some(&file),
        )
        .unwrap();
    let pages: Value = player
        .run(&["fumen", &fumen, "--json"], None)
        .unwrap()
        .parse()
        .unwrap();
    let (pages, placements) = (
        pages["pages"].as_array().unwrap(),
        game["players"][0]["placements"].as_array().unwrap(),
    );
    assert_eq!(
        (pages.len() - 1, placements.len()),
        (
            placements.len(),
            game["players"][0]["pieces"].as_u64().unwrap() as usize
        )
    );
    for (page, placement) in pages
        .iter()
        .zip(placements)
        .filter(|(page, _)| !page["piece"].is_null())
    {
        let cells = page["piece"]["cells"].as_array().unwrap();
        assert!(
            placement["cells"]
                .as_array()
                .unwrap()
                .iter()
                .all(|cell| cells.contains(cell))
        );
    }
    assert!(pages[50]["piece"].is_object());
}

#[test]
fn a_review_marks_a_player_who_only_drops() {
    let player = Player::new();
    let file = player.file("hasty", replay(100));
    let review = json_of(&["replay", "review", "--json"], &file);
    let (hasty, idle) = (&review["players"][0], &review["players"][1]);
    assert!(
        hasty["accuracy"].as_f64().unwrap() < 50.0
            && hasty["blunders"].as_u64().unwrap() > 0
            && idle["accuracy"].is_null()
    );
    assert!(
        player
            .run(&["replay", "review"], Some(&file))
            .unwrap()
            .contains("Better: ")
    );
    let verdict = hasty["verdict"].as_array().unwrap();
    assert!(
        verdict.len() > 1
            && verdict[0]
                .as_str()
                .unwrap()
                .starts_with("Topped out at 0:00")
    );
    for judged in hasty["moves"].as_array().unwrap() {
        let is_marked = ["misdrop", "error"].contains(&judged["kind"].as_str().unwrap());
        assert_eq!(judged["mark"].is_string(), is_marked);
        assert!(!is_marked || judged["reasons"][0].is_string());
    }
    let set = json_of(&["replay", "review", "--set", "--json"], &file);
    assert_eq!(set["rounds"][0]["players"], review["players"]);
}

#[test]
fn the_coach_names_a_habit_only_on_enough_rounds_and_points_at_real_moves() {
    let player = Player::new();
    let coach = || -> Value {
        serde_json::from_str(&player.run(&["coach", "--json"], None).unwrap()).unwrap()
    };
    assert_eq!(
        (&coach()["games"], &coach()["plays_like"]),
        (&json!(0), &Value::Null)
    );

    // The player drops each piece where it appears, and so tops out in about a dozen.
    let add = |seed: u64| {
        let names = ["Player", "Other"].map(Name::new);
        let mut game =
            Timeline::new(Setup::free_for_all(Preset::Standard.rules(), seed, names).unwrap());
        while game.game().outcome().is_none() {
            game.act(0, Action::HardDrop, &mut drop);
            game.end_tick(&mut drop);
        }
        player.file(
            &format!("replays/{seed}.csreplay"),
            Replay::of(&game, 0).to_bytes(),
        );
    };
    std::fs::create_dir_all(player.0.path().join("replays")).unwrap();
    (0..3).for_each(add);
    assert_eq!(
        (&coach()["games"], &coach()["habits"]),
        (&json!(3), &json!([]))
    );

    (3..34).for_each(add);
    let report = coach();
    assert_eq!(
        (&report["games"], &report["plays_like"]),
        (&json!(30), &json!("D"))
    );
    let habit = &report["habits"][0];
    assert_eq!(habit["name"], "Covering cells in your own stack");
    assert_eq!(habit["examples"].as_array().unwrap().len(), 3);
    let example = &habit["examples"][0];
    let review = player.run(
        &[
            "replay",
            "review",
            "--json",
            example["file"].as_str().unwrap(),
        ],
        None,
    );
    let review: Value = serde_json::from_str(&review.unwrap()).unwrap();
    let number = example["number"].as_u64().unwrap() as usize;
    assert!(review["players"][0]["moves"][number - 1]["mark"].is_string());
}

#[test]
fn solve_gives_the_openers_chance_and_fumens_that_play_to_an_empty_board() {
    const OPENER: &str = "v115@9gE8DeG8CeH8BeG8CeA8JeAgH";
    let player = Player::new();
    let run = |arguments: &[&str]| player.run(&[&["solve"], arguments].concat(), None);
    let solve = |arguments: &[&str]| -> Value {
        serde_json::from_str(&run(&[arguments, &["--json"]].concat()).unwrap()).unwrap()
    };
    let chance = solve(&[OPENER, "--next", "4", "--rules", "guideline"]);
    assert_eq!(
        (&chance["solved"], &chance["queues"]),
        (&json!(514), &json!(840))
    );
    let solutions = chance["solutions"].as_array().unwrap();
    assert!(solutions.len() > 1);
    for solution in solutions {
        let pages = fumen::decode(solution.as_str().unwrap()).unwrap();
        let last = &pages[pages.len() - 1];
        let mut field = last.field;
        for (x, y) in last.piece.unwrap().cells() {
            assert!(
                field[y as usize][x as usize]
                    .replace(Block::Garbage)
                    .is_none()
            );
        }
        let is_left = |row: &fumen::Row| row.contains(&None) && row.iter().any(Option::is_some);
        assert!(pages.len() == 3 && !field.iter().any(is_left));
    }

    assert_eq!(solve(&[OPENER, "--queue", "t, i ｏ l"])["solved"], 1);
    assert_eq!(
        solve(&[OPENER, "--queue", "OOOO"]),
        json!({"queues": 1, "solved": 0, "solutions": []})
    );
    assert!(
        run(&[OPENER, "--queue", "T"])
            .unwrap()
            .contains("at least 3 pieces")
    );
    let mut tall = fumen::Page::default();
    tall.field[6][0] = Some(Block::Garbage);
    for (arguments, cause) in [
        (&[OPENER][..], "no pieces"),
        (&[OPENER, "--queue", "TX"], "'X'"),
        (&[OPENER, "--next", "12"], "0 to 11"),
        (&[&fumen::encode(&[tall]), "--next", "1"], "7 rows high"),
    ] {
        assert!(run(arguments).unwrap_err().contains(cause), "{cause}");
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
        check(&shown.replace("resets", "reset"))
            .unwrap_err()
            .contains("unknown field `reset`")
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
    assert_eq!(
        std::fs::read_to_string(settings).unwrap(),
        "[handling]\ndas_ms = fast\n"
    );
}

/// Of three rounds, with the second at odds with its results.
fn tetrio_set() -> String {
    let mut set = ttrm::set(19, 1, ["ann", "bob"], 3, 4);
    set["replay"]["rounds"][1][0]["replay"]["results"]["stats"]["lines"] = json!(99);
    set.to_string()
}

#[test]
fn every_replay_command_takes_a_tetrio_file_and_calls_it_imported() {
    let player = Player::new();
    let file = player.file("renamed.txt", tetrio_set());
    let run = |line: &str| player.run(&Vec::from_iter(line.split(' ')), Some(&file));
    let json = |line: &str| serde_json::from_str::<Value>(&run(line).unwrap()).unwrap();
    for command in ["verify", "stats", "review", "recount --rules standard"] {
        assert_eq!(json(&format!("replay {command} --json"))["imported"], true);
        let text = run(&format!("replay {command}")).unwrap();
        assert!(
            text.contains("Imported") && !text.contains("Verified"),
            "{text}"
        );
    }
    let stats = json("replay stats --json");
    assert_eq!(
        [
            &stats["rounds"][0]["round"],
            &stats["rounds"][1]["round"],
            &stats["refused"][0]["round"]
        ],
        [1, 3, 2]
    );
    assert_eq!(json("replay export --format json --round 3")["round"], 3);
    assert!(
        run("replay export --format fumen")
            .unwrap()
            .starts_with("v115@")
    );
    assert!(
        run("replay export --format json --round 2")
            .unwrap_err()
            .contains("bob's lines would be")
    );
}

#[test]
fn import_counts_what_it_did_and_remembers_the_players_name() {
    let player = Player::new();
    let file = player.file("set.ttrm", tetrio_set());
    let import = |arguments: &[&str]| {
        let output = player.run(
            &[&["replay", "import", "--json"], arguments].concat(),
            Some(&file),
        );
        let report: Value = serde_json::from_str(&output.unwrap()).unwrap();
        json!([
            report["imported"],
            report["already_there"],
            report["refused"][0]["file"],
            report["refused"][0]["round"]
        ])
    };
    assert_eq!(import(&["--me", "Bob"]), json!([1, 0, file, 2]));
    assert_eq!(import(&[]), json!([0, 1, file, 2]));
    let settings = std::fs::read_to_string(player.0.path().join("settings.toml")).unwrap();
    assert!(settings.contains("me = \"Bob\"") && !player.0.path().join("records.json").exists());
}
