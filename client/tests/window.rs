//! The real window on a virtual X server, driven by real key presses.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use counterstack_server::{Config, Server};
use counterstack_shared::files::{self, Home};
use counterstack_shared::replay::Replay;
use counterstack_shared::rules::Turn;
use counterstack_shared::sim::{Action, Side, Stroke};
use tempfile::TempDir;

/// Parts of the default 1280x720 window, as ImageMagick crops them.
const OWN_HOLD: &str = "100x60+60+125";
const OWN_RIM: &str = "200x40+220+620";
const FIRST_MENU_ENTRY: &str = "20x10+1060+135";
const FIRST_OPPONENT: &str = "20x1+300+96";
const RESUME_BUTTON: &str = "20x4+460+290";
const REMATCH_BUTTON: &str = "20x10+400+600";
const ACCURACY: &str = "150x30+934+54";
const MINT: [u8; 3] = [0x4f, 0xf0, 0xc4];

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked to end rather than killed, so that Xvfb removes its socket.
        _ = Command::new("sh").args(["-c", "kill \"$0\"", &self.0.id().to_string()]).status();
        _ = self.0.wait();
    }
}

/// Polls until `probe` has an answer. The limit only turns a hang into a failure.
fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = probe() {
            return answer;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// A game with a display and a folder of its own.
struct Game {
    process: Process,
    _xvfb: Process,
    display: String,
    window: String,
    home: TempDir,
}

impl Game {
    fn start(arguments: &[&str]) -> Self {
        let xvfb = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x720x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .stdout(Stdio::piped())
            .spawn();
        let mut xvfb = Process(xvfb.expect("Xvfb is installed"));
        let display = format!(
            ":{}",
            BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );
        let home = tempfile::tempdir().unwrap();
        // However slowly this machine draws, a tap must not repeat.
        std::fs::write(home.path().join("settings.toml"), "[handling]\ndas_ms = 1000\n").unwrap();
        let mut game = Self {
            process: Self::launch(arguments, &display, &home),
            _xvfb: xvfb,
            display,
            window: String::new(),
            home,
        };
        game.focus();
        game
    }

    fn launch(arguments: &[&str], display: &str, home: &TempDir) -> Process {
        let mut command = Command::new(env!("CARGO_BIN_EXE_counterstack"));
        Process(
            command
                .args(arguments)
                .env("DISPLAY", display)
                .env("COUNTERSTACK_HOME", home.path())
                .spawn()
                .unwrap(),
        )
    }

    fn focus(&mut self) {
        let search = || {
            String::from_utf8(
                self.tool("xdotool", &["search", "--onlyvisible", "--name", "^Counterstack$"]),
            )
            .unwrap()
        };
        self.window = eventually("the window", || search().lines().next().map(str::to_owned));
        self.tool("xdotool", &["windowfocus", "--sync", &self.window, "mousemove", "1279", "0"]);
    }

    fn tool(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        Command::new(program)
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output()
            .expect("the tool is installed")
            .stdout
    }

    fn press(&self, keys: &[&str]) {
        self.tool("xdotool", &[&["key", "--delay", "5"], keys].concat());
    }

    fn pixels(&self, crop: &str) -> Vec<[u8; 3]> {
        self.tool("import", &["-window", &self.window, "-crop", crop, "-depth", "8", "rgb:-"])
            .as_chunks()
            .0
            .to_vec()
    }

    fn wait_for_mint(&self, what: &str, crop: &str) {
        eventually(what, || self.pixels(crop).contains(&MINT).then_some(()));
    }

    /// Presses hold until a piece shows there, which is when the countdown has ended.
    fn wait_for_play(&self) {
        self.wait_for_mint("the board", OWN_RIM);
        let empty = self.pixels(OWN_HOLD);
        eventually("a held piece", || {
            self.press(&["c"]);
            (self.pixels(OWN_HOLD) != empty).then_some(())
        });
    }

    fn top_out(&self) -> Replay {
        eventually("a top-out", || {
            self.press(&["space"; 4]);
            self.replay()
        })
    }

    fn replay(&self) -> Option<Replay> {
        let saved = self.home.path().join("replays").read_dir().ok()?.flatten();
        let mut replays = saved.filter_map(|file| files::load_replay(&file.path()).ok());
        replays.find(|replay| replay.verify().unwrap().outcome().is_some())
    }
}

/// A seat's key presses, from the first that is not a hold.
fn presses(replay: &Replay, seat: usize) -> Vec<Action> {
    let actions = (0..replay.ticks()).flat_map(|tick| replay.log().track(seat).actions_at(tick));
    actions
        .filter(|action| action.is_press())
        .skip_while(|&action| action == Action::Hold)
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
fn from_the_menu_to_a_cpu_match_its_review_and_a_rematch() {
    let game = Game::start(&[]);
    game.wait_for_mint("the menu", FIRST_MENU_ENTRY);
    game.press(&["Return"]);
    game.wait_for_mint("the choice of opponent", FIRST_OPPONENT);
    game.press(&["Return"]);
    game.wait_for_play();
    game.press(&KEYS);
    let replay = game.top_out();
    assert_eq!(presses(&replay, 0)[..KEYS.len()], ACTIONS);
    assert_eq!(replay.verify().unwrap().outcome().unwrap().winners, [1]);

    game.wait_for_mint("the result", REMATCH_BUTTON);
    game.press(&["v"]);
    game.wait_for_mint("the review", ACCURACY);
    game.press(&["Escape", "r"]);
    game.wait_for_play();
}

#[test]
fn a_match_that_is_left_is_resumed_on_the_next_start_and_an_undo_marks_it() {
    let mut game = Game::start(&["cpu", "sprout"]);
    game.wait_for_play();
    game.press(&KEYS);
    game.press(&["space", "Escape", "Down", "Down", "Down", "Return"]);
    game.wait_for_mint("the menu", "20x600+1060+60");
    game.process.0.kill().unwrap();
    game.process = Game::launch(&[], &game.display, &game.home);
    game.focus();
    game.wait_for_mint("the menu", "20x10+1060+95");
    game.press(&["Return"]);
    game.wait_for_mint("the pause menu", RESUME_BUTTON);
    game.press(&["Return"]);
    game.wait_for_play();
    let records = game.home.path().join("records.json");
    game.press(&["space", "u"]);
    let text = eventually("the record", || {
        game.press(&["space"; 4]);
        std::fs::read_to_string(&records).ok()
    });
    assert!(
        text.contains(r#""opponent":"Sprout","verdict":"loss","assisted":true,"against":null"#),
        "{text}"
    );

    assert_eq!(presses(&game.replay().unwrap(), 0)[..KEYS.len()], ACTIONS);
}

#[test]
fn a_program_that_fails_forfeits_and_the_player_is_told() {
    const ALERT_TITLE: &str = "400x120+440+230";
    const CORAL: [u8; 3] = [0xff, 0x7a, 0x6b];
    let game = Game::start(&["cpu", "tbp:sh -c 'echo no model >&2; exit 3'"]);
    let replay = eventually("the forfeit", || game.replay());
    assert_eq!(replay.verify().unwrap().outcome().unwrap().winners, [0]);
    eventually("the reason", || game.pixels(ALERT_TITLE).contains(&CORAL).then_some(()));
    game.press(&["Return"]);
    game.wait_for_mint("the result", REMATCH_BUTTON);
}

#[test]
fn two_windows_meet_in_a_room_and_one_returns_after_being_killed() {
    let (folder, mut config) = (tempfile::tempdir().unwrap(), Config::default());
    config.listen = "127.0.0.1:0".parse().unwrap();
    let server = Server::start(&config, &Home::at(folder.path())).unwrap();
    let invite = format!("{}/club", server.address());
    let [first, mut second] =
        ["First", "Second"].map(|name| Game::start(&["join", &invite, "--name", name]));
    for game in [&first, &second] {
        game.wait_for_play();
        game.press(&KEYS);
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
    second.process.0.kill().unwrap();
    second.process =
        Game::launch(&["join", &invite, "--name", "Second"], &second.display, &second.home);
    second.focus();

    let (theirs, ours) = (second.top_out(), eventually("the winner's replay", || first.replay()));
    assert_eq!(ours.log(), theirs.log());
    let end = ours.verify().unwrap();
    assert_eq!(end, theirs.verify().unwrap());
    let winner = end.outcome().unwrap().winners[0];
    assert_eq!(end.setup().players()[winner].name.as_str(), "First");
    assert_eq!(presses(&ours, winner), ACTIONS);
    assert_ne!(
        end.seats()[1 - winner].exit().unwrap().cause,
        counterstack_shared::sim::ExitCause::Forfeit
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
