//! The real game on a virtual X server of its own.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;
use tempfile::TempDir;

pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn signal(&self, signal: &str) {
        _ = Command::new("sh")
            .args(["-c", "kill -s $0 $1", signal, &self.0.id().to_string()])
            .status();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asked to end rather than killed, so that Xvfb removes its socket.
        self.signal("TERM");
        self.signal("CONT");
        _ = self.0.wait();
    }
}

/// Polls until `probe` has an answer. The limit only turns a hang into a failure.
pub(crate) fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = probe() {
            return answer;
        }
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// What the game reports of a frame. Times are microseconds of the monotonic clock.
#[derive(Deserialize)]
#[allow(dead_code, reason = "the tests and the benchmarks each read their own")]
pub(crate) struct Frame {
    pub(crate) began: i64,
    pub(crate) ended: i64,
    /// The time for which its thread ran.
    pub(crate) worked: i64,
    pub(crate) playing: bool,
    pub(crate) focus: Option<String>,
    /// Each key that went down or came up, with its label and its stamp.
    pub(crate) keys: Vec<(String, i64)>,
    pub(crate) cues: Vec<String>,
}

/// A display and a player's folder.
pub(crate) struct Desk {
    _xvfb: Process,
    pub(crate) display: String,
    pub(crate) home: TempDir,
}

impl Desk {
    pub(crate) fn new(settings: &str) -> Self {
        let flags = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ];
        let mut xvfb = Process(
            Command::new("Xvfb")
                .args(flags)
                .stdout(Stdio::piped())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let number = BufReader::new(xvfb.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("settings.toml"), settings).unwrap();
        // No sound device, unless a test writes one here.
        std::fs::write(home.path().join("alsa.conf"), "").unwrap();
        Self {
            _xvfb: xvfb,
            display: format!(":{number}"),
            home,
        }
    }

    /// Returns once the game has drawn a frame and has the focus.
    pub(crate) fn launch(&self, arguments: &[&str]) -> Process {
        let file = |name| self.home.path().join(name);
        _ = std::fs::remove_file(file("frames"));
        let mut command = Command::new(env!("CARGO_BIN_EXE_counterstack"));
        command
            .args(arguments)
            .env("DISPLAY", &self.display)
            .env("LANGUAGE", "en");
        command
            .env("COUNTERSTACK_HOME", self.home.path())
            .env("COUNTERSTACK_PROBE", file("frames"));
        // Nothing goes out on the machine's own network, only on one that a test has made.
        let network = |of: &str| std::fs::read_link(format!("/proc/{of}/ns/net")).ok();
        if network("thread-self") == network("self") {
            command.env("COUNTERSTACK_NO_MDNS", "1");
        }
        let game = Process(
            command
                .env("ALSA_CONFIG_PATH", file("alsa.conf"))
                .spawn()
                .unwrap(),
        );
        eventually("a frame", || self.frames().pop());
        // By its process, since the window of one that has just ended may still be listed.
        let id = game.0.id();
        self.xdotool(&format!(
            "search --all --onlyvisible --pid {id} --name ^Counterstack$ windowfocus --sync mousemove 1279 0"
        ));
        game
    }

    pub(crate) fn tool(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        Command::new(program)
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output()
            .expect("the tool is installed")
            .stdout
    }

    pub(crate) fn xdotool(&self, script: &str) {
        self.tool("xdotool", &Vec::from_iter(script.split(' ')));
    }

    pub(crate) fn press(&self, keys: &[&str]) {
        self.xdotool(&format!("key --delay 5 {}", keys.join(" ")));
    }

    pub(crate) fn frames(&self) -> Vec<Frame> {
        read(&self.home.path().join("frames"))
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect()
    }

    pub(crate) fn last_frame(&self) -> Option<Frame> {
        read(&self.home.path().join("frames"))
            .lines()
            .rev()
            .find_map(|line| serde_json::from_str(line).ok())
    }

    pub(crate) fn wait_for_focus(&self, id: &str) {
        eventually(id, || {
            self.last_frame()
                .filter(|frame| frame.focus.as_deref() == Some(id))
        });
    }

    pub(crate) fn tab_to(&self, id: &str) {
        eventually(id, || {
            // The last key may have just missed the frame that was under way, and the next.
            let seen = self.frames().len();
            let frame = eventually("frames", || self.frames().into_iter().nth(seen + 2));
            let is_there = frame.focus.as_deref() == Some(id);
            if !is_there {
                self.press(&["Tab"]);
            }
            is_there.then_some(())
        });
    }

    pub(crate) fn times_heard(&self, cue: &str) -> usize {
        self.frames()
            .iter()
            .filter(|frame| frame.cues.iter().any(|it| it == cue))
            .count()
    }

    /// Waits for the end of the countdown with this number, from 1.
    pub(crate) fn wait_for_go(&self, number: usize) {
        eventually("the countdown", || {
            (self.times_heard("Go") >= number).then_some(())
        });
    }
}

/// A file that is not there yet is empty.
pub(crate) fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_default()
}
