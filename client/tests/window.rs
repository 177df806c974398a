//! The real window on a virtual X server, driven by real key presses.

mod rig;

use std::process::Command;

use counterstack_server::{Config, Server};
use counterstack_shared::files::{self, Home};
use counterstack_shared::formats::replay::Replay;
use counterstack_shared::rules::Turn;
use counterstack_shared::sim::{Action, ExitCause, Side, Stroke};
use rig::{Desk, eventually, read};

/// However slowly this machine runs, a tap must not repeat, and no drop is taken for a slip.
const STEADY: &str = "[handling]\ndas_ms = 1000\nsoft_drop_ms = 1000\ndrop_guard_ms = 0\n";

/// Parts of the default 1280x720 window, as ImageMagick crops them.
const OWN_RIM: &str = "200x40+220+620";
const REMATCH_BUTTON: &str = "20x10+400+600";
const ACCURACY: &str = "150x30+934+54";
const MINT: [u8; 3] = [0x4f, 0xf0, 0xc4];

impl Desk {
    fn pixels(&self, crop: &str) -> Vec<[u8; 3]> {
        self.tool(
            "import",
            &["-window", "root", "-crop", crop, "-depth", "8", "rgb:-"],
        )
        .as_chunks()
        .0
        .to_vec()
    }

    fn wait_for_mint(&self, what: &str, crop: &str) {
        eventually(what, || self.pixels(crop).contains(&MINT).then_some(()));
    }

    fn top_out(&self, drop: &str) -> Replay {
        eventually("a top-out", || {
            // Each piece is seen, so that the stack passes through danger however slow the frames are.
            let before = self.frames().len();
            self.press(&[drop]);
            eventually("two frames", || {
                (self.frames().len() > before + 1).then_some(())
            });
            self.replay()
        })
    }

    fn replay(&self) -> Option<Replay> {
        let saved = self.home.path().join("replays").read_dir().ok()?.flatten();
        let mut replays = saved.filter_map(|file| files::load_replay(&file.path()).ok());
        replays.find(|replay| replay.verify().unwrap().outcome().is_some())
    }
}

fn actions(replay: &Replay, seat: usize) -> Vec<Action> {
    (0..replay.ticks())
        .flat_map(|tick| replay.log().track(seat).actions_at(tick))
        .collect()
}

fn presses(replay: &Replay, seat: usize) -> Vec<Action> {
    actions(replay, seat)
        .into_iter()
        .filter(|action| action.is_press())
        .collect()
}

const KEYS: [&str; 8] = ["x", "Left", "space", "Right", "z", "a", "Down", "space"];
const ACTIONS: [Action; 8] = [
    Action::Turn(Turn::Clockwise),
    Action::Shift(Side::Left, Stroke::Press),
    Action::HardDrop,
    Action::Shift(Side::Right, Stroke::Press),
    Action::Turn(Turn::Anticlockwise),
    Action::Turn(Turn::Half),
    Action::SoftDrop(Stroke::Press),
    Action::HardDrop,
];

#[test]
fn two_presses_from_the_first_launch_to_a_match_then_its_review_and_a_rematch() {
    let desk = Desk::new(STEADY);
    let _game = desk.launch(&[]);
    desk.press(&["Return", "Return"]);
    desk.wait_for_go(1);
    desk.wait_for_mint("the board", OWN_RIM);
    desk.press(&KEYS);
    let replay = desk.top_out("space");
    assert_eq!(presses(&replay, 0)[..KEYS.len()], ACTIONS);
    assert_eq!(replay.verify().unwrap().outcome().unwrap().winners, [1]);

    desk.wait_for_mint("the result", REMATCH_BUTTON);
    for cue in [
        "Count", "Turn", "Shift", "Drop", "Danger", "KnockOut", "Defeat",
    ] {
        assert!(desk.times_heard(cue) > 0, "{cue}");
    }
    desk.press(&["v"]);
    desk.wait_for_focus("moves");
    desk.press(&["v"]);
    desk.wait_for_mint("the review", ACCURACY);
    desk.press(&["c"]);
    desk.wait_for_focus("try");
    desk.press(&["Escape"]);
    desk.wait_for_mint("the review", ACCURACY);
    desk.press(&["Escape", "r"]);
    desk.wait_for_go(2);
}

#[test]
fn a_clip_is_marked_and_saved_by_keys_and_never_replaces_another() {
    let desk = Desk::new("welcomed = true\n");
    let replay = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../shared/tests/replays/v3-standard.csreplay"
    );
    let _game = desk.launch(&["replay", "view", replay]);
    desk.press(&["g"]);
    desk.wait_for_focus("save clip");
    desk.press(&["Home", "o"]);
    for count in 1..=2 {
        desk.press(&["s"]);
        desk.wait_for_focus("ok");
        let clips = files::list(&desk.home.path().join("clips")).unwrap();
        assert_eq!(clips.len(), count);
        let size = desk.tool(
            "identify",
            &["-format", "%m %Wx%H,", clips[count - 1].to_str().unwrap()],
        );
        assert!(size.starts_with(b"GIF 768x432,"));
        desk.press(&["Return"]);
        desk.wait_for_focus("save clip");
    }
}

#[test]
fn a_match_that_is_left_is_resumed_on_the_next_start_and_an_undo_marks_it() {
    let desk = Desk::new(&format!("welcomed = true\n{STEADY}"));
    let mut game = desk.launch(&["cpu", "sprout"]);
    desk.wait_for_go(1);
    desk.press(&KEYS);
    desk.press(&["space", "Escape", "Down", "Down", "Down", "Down", "Return"]);
    eventually("the way out", || {
        desk.frames()
            .into_iter()
            .find(|frame| frame.focus.as_deref() == Some("leave"))
    });
    desk.wait_for_focus("resume");
    game.0.kill().unwrap();

    let _game = desk.launch(&[]);
    desk.press(&["Return", "Return"]);
    desk.wait_for_go(1);
    desk.press(&["space", "u"]);
    let text = eventually("the record", || {
        desk.press(&["space"; 4]);
        std::fs::read_to_string(desk.home.path().join("records.json")).ok()
    });
    assert!(
        text.contains(r#""opponent":"Sprout","verdict":"loss","assisted":true,"against":null"#),
        "{text}"
    );
    assert_eq!(presses(&desk.replay().unwrap(), 0)[..KEYS.len()], ACTIONS);
}

#[test]
fn a_second_copy_is_not_offered_a_live_game_and_a_killed_one_plays_and_resumes() {
    let desk = Desk::new(&format!("welcomed = true\n{STEADY}"));
    let mut first = desk.launch(&["cpu", "sprout"]);
    desk.wait_for_go(1);
    desk.press(&[&["space"][..], &["Left", "Right"].repeat(150)].concat());
    first.signal("STOP");
    let _second = desk.launch(&[]);
    desk.wait_for_focus("cpu");
    desk.press(&["Up", "Down"]);
    desk.wait_for_focus("run");

    first.0.kill().unwrap();
    eventually("the offer", || {
        desk.press(&["Up"]);
        desk.last_frame()
            .filter(|frame| frame.focus.as_deref() == Some("resume"))
    });
    desk.press(&["Return", "Return"]);
    desk.wait_for_go(1);
    assert!(presses(&desk.top_out("space"), 0).len() > 100);
}

#[test]
fn keys_keep_their_places_and_true_labels_on_other_layouts() {
    // X11's numbers for the places of Z, A and the left bracket.
    for (layout, labels) in [
        ("fr", ["W", "Q", "circumflex"]),
        ("de", ["Y", "A", "ü"]),
        ("cz", ["Y", "A", "ú"]),
    ] {
        let desk = Desk::new(&format!("keys.hard_drop = 'LeftBracket'\n{STEADY}"));
        desk.tool("setxkbmap", &[layout]);
        let _game = desk.launch(&["cpu", "sprout"]);
        desk.wait_for_go(1);
        desk.press(&["52", "38"]);
        assert_eq!(
            presses(&desk.top_out("34"), 0)[..3],
            [
                Action::Turn(Turn::Anticlockwise),
                Action::Turn(Turn::Half),
                Action::HardDrop
            ]
        );
        let shown: Vec<String> = desk
            .frames()
            .into_iter()
            .flat_map(|frame| frame.keys)
            .map(|key| key.0)
            .step_by(2)
            .collect();
        assert_eq!(shown[..3], labels);
    }
}

#[test]
fn while_the_window_is_stalled_a_tap_stays_a_tap_and_a_hold_stays_a_hold() {
    let desk = Desk::new(&format!("{STEADY}arr_ms = 0"));
    let game = desk.launch(&["cpu", "sprout"]);
    desk.wait_for_go(1);
    game.signal("STOP");
    desk.xdotool(
        "keydown Right sleep 0.04 keyup Right sleep 1.2 keydown Left sleep 1.2 keyup Left",
    );
    game.signal("CONT");
    let actions = actions(&desk.top_out("space"), 0);
    let count = |side, stroke| {
        actions
            .iter()
            .filter(|&&action| action == Action::Shift(side, stroke))
            .count()
    };
    assert_eq!(
        [
            count(Side::Right, Stroke::Press),
            count(Side::Right, Stroke::Repeat)
        ],
        [1, 0]
    );
    assert!(count(Side::Left, Stroke::Repeat) >= 3);
}

#[test]
fn a_key_that_comes_up_in_another_window_is_not_left_held() {
    let desk = Desk::new("[handling]\nsoft_drop_ms = 0\ndrop_guard_ms = 0");
    let _game = desk.launch(&["cpu", "sprout"]);
    desk.wait_for_go(1);
    desk.xdotool("keydown Down");
    eventually("the soft drop", || {
        (desk.times_heard("Shift") > 0).then_some(())
    });
    let root =
        String::from_utf8(desk.tool("xdotool", &["search", "--maxdepth", "0", "--name", ""]))
            .unwrap();
    desk.xdotool(&format!("windowfocus {}", root.trim()));
    desk.wait_for_focus("resume");
    desk.xdotool("keyup Down search --name ^Counterstack$ windowfocus --sync");
    desk.press(&["Up", "Up", "Up", "Up", "Return"]);
    desk.wait_for_go(2);
    let actions = actions(&desk.top_out("space"), 0);
    let later = actions
        .iter()
        .skip_while(|&&action| action != Action::HardDrop);
    assert_eq!(
        later
            .filter(|action| matches!(action, Action::SonicDrop(_)))
            .count(),
        0
    );
}

#[test]
fn a_key_and_a_time_set_in_the_game_outlive_a_kill_and_a_menu_key_can_play() {
    let desk = Desk::new(&format!("welcomed = true\n{STEADY}"));
    let mut game = desk.launch(&[]);
    desk.press(&["shift+Tab"; 2]);
    desk.press(
        &[
            &["Return", "Right", "Down", "Left", "Up", "Right"][..],
            &["Down"; 5],
            &["Return"],
        ]
        .concat(),
    );
    eventually("the dialog", || {
        desk.last_frame().filter(|frame| frame.playing)
    });
    desk.press(&["Return"]);
    let file = desk.home.path().join("settings.toml");
    eventually("the saved key", || {
        read(&file)
            .contains(r#"hard_drop = ["Space", "Enter"]"#)
            .then_some(())
    });
    game.0.kill().unwrap();
    assert!(read(&file).contains("das_ms = 999\n"));

    let _game = desk.launch(&[]);
    desk.press(&["Return", "Return"]);
    desk.wait_for_go(1);
    desk.press(&["Return", "x"]);
    assert_eq!(
        presses(&desk.top_out("space"), 0)[..2],
        [Action::HardDrop, Action::Turn(Turn::Clockwise)]
    );
}

#[test]
fn two_players_share_the_keyboard() {
    let desk = Desk::new(&format!(
        "welcomed = true\nguest.handling.das_ms = 1000\n{STEADY}"
    ));
    let _game = desk.launch(&[]);
    desk.tab_to("pair");
    desk.press(&["Return", "Return"]);
    desk.wait_for_go(1);
    desk.press(&["a", "Right", "v", "comma"]);
    let replay = desk.top_out("Up");
    assert_eq!(
        presses(&replay, 0),
        [
            Action::Shift(Side::Left, Stroke::Press),
            Action::Turn(Turn::Clockwise)
        ]
    );
    assert_eq!(
        presses(&replay, 1)[..2],
        [
            Action::Shift(Side::Right, Stroke::Press),
            Action::Turn(Turn::Anticlockwise)
        ]
    );
    assert_eq!(replay.verify().unwrap().outcome().unwrap().winners, [0]);
}

#[test]
fn a_party_set_that_is_left_between_rounds_goes_on_from_its_draft() {
    let desk = Desk::new(&format!("welcomed = true\n{STEADY}"));
    let _game = desk.launch(&["cpu", "sprout", "--rules", "party"]);
    desk.wait_for_go(1);
    desk.top_out("space");
    desk.wait_for_focus("rematch");
    desk.press(&["Escape", "Return"]);
    desk.wait_for_focus("first");
    desk.press(&["Return"]);
    desk.wait_for_go(2);
    let mut saved = files::list(&desk.home.path().join("replays")).unwrap();
    saved.retain(|path| {
        path.extension()
            .is_some_and(|it| it == files::REPLAY_EXTENSION)
    });
    let [file] = &saved[..] else {
        panic!("a set is one file: {saved:?}")
    };
    let recording = files::load_recording(file).unwrap();
    let hands: Vec<usize> = recording
        .rounds()
        .iter()
        .map(|round| round.setup().players()[0].cards.len())
        .collect();
    assert_eq!(hands, [0, 1]);
}

#[test]
fn sound_reaches_the_device() {
    let desk = Desk::new("[sound]\nmusic = 0");
    let recording = desk.home.path().join("sound.raw");
    let device = format!(
        "pcm.default {{ type file; file {recording:?}; format raw; slave.pcm {{ type null }} }}"
    );
    std::fs::write(desk.home.path().join("alsa.conf"), device).unwrap();
    let _game = desk.launch(&["cpu", "sprout"]);
    let is_loud = |bytes: Vec<u8>| {
        bytes
            .as_chunks()
            .0
            .iter()
            .any(|&sample| i16::from_ne_bytes(sample) > 1000)
    };
    eventually("the countdown's bell", || {
        std::fs::read(&recording).is_ok_and(is_loud).then_some(())
    });
}

#[test]
fn a_program_that_fails_forfeits_and_the_player_is_told() {
    const ALERT_TITLE: &str = "400x120+440+230";
    const CORAL: [u8; 3] = [0xff, 0x7a, 0x6b];
    let desk = Desk::new(STEADY);
    let _game = desk.launch(&["cpu", "tbp:sh -c 'echo no model >&2; exit 3'"]);
    let replay = eventually("the forfeit", || desk.replay());
    assert_eq!(replay.verify().unwrap().outcome().unwrap().winners, [0]);
    desk.wait_for_focus("ok");
    eventually("the reason", || {
        desk.pixels(ALERT_TITLE).contains(&CORAL).then_some(())
    });
    desk.press(&["Return"]);
    desk.wait_for_mint("the result", REMATCH_BUTTON);
}

#[test]
fn two_windows_meet_in_a_room_and_one_returns_after_being_killed() {
    let (folder, mut config) = (tempfile::tempdir().unwrap(), Config::default());
    config.listen = "127.0.0.1:0".parse().unwrap();
    let server = Server::start(&config, &Home::at(folder.path())).unwrap();
    let invite = format!("{}/club", server.address());
    let [first, second] = [(); 2].map(|()| Desk::new(STEADY));
    let _staying = first.launch(&["join", &invite, "--name", "First"]);
    let mut killed = second.launch(&["join", &invite, "--name", "Second"]);
    for desk in [&first, &second] {
        desk.wait_for_go(1);
        desk.press(&KEYS);
    }

    // Once the first player has seen the second's keys, the server has them.
    const OPPONENT_FLOOR: &str = "280x100+826+550";
    eventually("the opponent's pieces", || {
        first
            .pixels(OPPONENT_FLOOR)
            .iter()
            .any(|pixel| pixel.iter().any(|&level| level > 200))
            .then_some(())
    });
    killed.0.kill().unwrap();
    let _returned = second.launch(&["join", &invite, "--name", "Second"]);

    let (theirs, ours) = (
        second.top_out("space"),
        eventually("the winner's replay", || first.replay()),
    );
    assert_eq!(ours.log(), theirs.log());
    let end = ours.verify().unwrap();
    assert_eq!(end, theirs.verify().unwrap());
    let winner = end.outcome().unwrap().winners[0];
    assert_eq!(end.setup().players()[winner].name.as_str(), "First");
    assert_eq!(presses(&ours, winner), ACTIONS);
    assert_ne!(
        end.seats()[1 - winner].exit().unwrap().cause,
        ExitCause::Forfeit
    );
}

#[test]
fn a_display_that_does_not_answer_is_named() {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_counterstack"));
    let output = command
        .env("DISPLAY", "unix:59999")
        .env("COUNTERSTACK_HOME", home.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "error: cannot open a window: the display \"unix:59999\" does not answer\n"
    );
}
