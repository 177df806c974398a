//! The real window with the rest of a desktop: its clipboard, drops, scaling and sound devices.

#![cfg(target_os = "linux")]

mod drag;
#[path = "../rig/mod.rs"]
#[allow(dead_code, reason = "the window's own tests use the rest")]
mod rig;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::UdpSocket;
use std::process::{Command, Stdio};

use counterstack_shared::Name;
use counterstack_shared::files::REPLAY_EXTENSION;
use counterstack_shared::formats::replay::Replay;
use counterstack_shared::rules::Preset;
use counterstack_shared::sim::{Action, Setup, Timeline};
use drag::Source;
use rig::{Desk, Process, eventually};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt as _;

const WELCOMED: &str = "welcomed = true";

impl Desk {
    fn text(&self, program: &str, arguments: &[&str]) -> String {
        String::from_utf8(self.tool(program, arguments)).unwrap()
    }

    fn window(&self) -> u32 {
        self.text("xdotool", &["search", "--name", "^Counterstack$"])
            .trim()
            .parse()
            .unwrap()
    }

    /// Another program, which holds the clipboard for as long as it runs.
    fn copy(&self, text: &str) -> Process {
        let mut xclip = Command::new("xclip");
        xclip
            .args(["-selection", "clipboard", "-quiet"])
            .env("DISPLAY", &self.display);
        let xclip = xclip.stdin(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut xclip = Process(xclip.expect("xclip is installed"));
        xclip
            .0
            .stdin
            .take()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        eventually("xclip", || {
            (self.paste("UTF8_STRING") == text).then_some(())
        });
        xclip
    }

    fn paste(&self, form: &str) -> String {
        self.text(
            "xclip",
            &["-selection", "clipboard", "-out", "-target", form],
        )
    }

    /// A file of a match with this seed.
    fn write_replay(&self, name: &str, seed: u64) -> String {
        let setup = Setup::free_for_all(Preset::Standard.rules(), seed, ["A", "B"].map(Name::new));
        let mut timeline = Timeline::new(setup.unwrap());
        for _ in 0..30 {
            timeline.act(0, Action::HardDrop, &mut drop);
            timeline.end_tick(&mut drop);
        }
        let path = self.home.path().join(name);
        std::fs::write(&path, Replay::of(&timeline, 0).to_bytes()).unwrap();
        path.to_str().unwrap().to_owned()
    }

    fn replays(&self) -> usize {
        let files = self
            .home
            .path()
            .join("replays")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        files
            .filter(|it| {
                it.path()
                    .extension()
                    .is_some_and(|it| it == REPLAY_EXTENSION)
            })
            .count()
    }
}

#[test]
fn an_invite_is_pasted_by_either_shortcut_or_by_the_button() {
    let desk = Desk::new(WELCOMED);
    for (control, key) in [
        ("invite", "ctrl+v"),
        ("invite", "shift+Insert"),
        ("paste", "Return"),
    ] {
        let server = UdpSocket::bind("127.0.0.1:0").unwrap();
        server.set_nonblocking(true).unwrap();
        let _owner = desk.copy(&format!("{}/ねこ\n", server.local_addr().unwrap()));
        std::fs::write(desk.home.path().join("settings.toml"), WELCOMED).unwrap();
        let _game = desk.launch(&[]);
        for (control, key) in [("join", "Return"), (control, key), ("play", "Return")] {
            desk.tab_to(control);
            desk.press(&[key]);
        }
        eventually("a call at the pasted address", || {
            server.recv(&mut [0; 2048]).ok()
        });
    }
}

#[test]
fn what_the_game_copies_is_offered_to_a_program_that_first_asks_in_which_forms() {
    let desk = Desk::new(WELCOMED);
    let _game = desk.launch(&["replay", "view", &desk.write_replay("match", 1)]);
    eventually("a fumen", || {
        desk.press(&["f"]);
        desk.paste("UTF8_STRING").starts_with("v115@").then_some(())
    });
    assert!(
        desk.paste("TARGETS")
            .lines()
            .any(|form| form == "UTF8_STRING")
    );
}

#[test]
fn a_dropped_replay_is_opened_and_the_source_is_told_what_became_of_each_drop() {
    let desk = Desk::new(WELCOMED);
    let _game = desk.launch(&[]);
    let source = Source::new(&desk.display, desk.window());
    let folder = desk.home.path().display();
    assert!(!source.drop(&["image/png"], "no text"));
    assert!(!source.drop(&["text/uri-list"], "file://elsewhere/match.csreplay\r\n"));

    desk.write_replay("a 猫.csreplay", 1);
    let list = format!("# two\r\nfile://localhost{folder}/a%20%E7%8C%AB.csreplay\r\nfile:///b\r\n");
    assert!(source.drop(
        &["image/png", "text/html", "UTF8_STRING", "text/uri-list"],
        &list
    ));
    eventually("the first replay", || (desk.replays() == 1).then_some(()));

    assert!(source.drop(&["UTF8_STRING"], &desk.write_replay("plain.csreplay", 2)));
    eventually("the second replay", || (desk.replays() == 2).then_some(()));
}

#[test]
fn the_window_is_as_many_points_in_size_at_any_scaling() {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args([
        "-displayfd",
        "1",
        "-screen",
        "0",
        "2880x1620x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]);
    let mut xvfb = Process(xvfb.stdout(Stdio::piped()).spawn().unwrap());
    let number = BufReader::new(xvfb.0.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let mut desk = Desk::new(WELCOMED);
    desk.display = format!(":{number}");
    let (server, screen) = x11rb::connect(Some(&desk.display)).unwrap();
    for (dpi, size) in [(96, "1280x720"), (144, "1920x1080"), (192, "2560x1440")] {
        let root = server.setup().roots[screen].root;
        let resources = format!("Xft.dpi:\t{dpi}\n");
        let name = AtomEnum::RESOURCE_MANAGER;
        let kind = AtomEnum::STRING;
        let set =
            server.change_property8(PropMode::REPLACE, root, name, kind, resources.as_bytes());
        set.unwrap().check().unwrap();
        let _game = desk.launch(&[]);
        let geometry = desk.text("xdotool", &["getwindowfocus", "getwindowgeometry"]);
        assert!(geometry.contains(size), "{geometry}");
    }
}

#[test]
fn dropped_music_is_kept_and_chosen_and_a_folder_of_sounds_becomes_a_pack() {
    let desk = Desk::new(WELCOMED);
    let _game = desk.launch(&[]);
    let file = |name| desk.home.path().join(name);
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sounds");
    std::fs::create_dir(file("soft")).unwrap();
    std::fs::copy(format!("{samples}/tone.mp3"), file("soft/quad.mp3")).unwrap();
    std::fs::copy(format!("{samples}/long.flac"), file("song.flac")).unwrap();
    std::fs::write(file("broken.ogg"), "<html>").unwrap();
    let list =
        ["soft", "broken.ogg", "song.flac"].map(|it| format!("file://{}\r\n", file(it).display()));
    assert!(Source::new(&desk.display, desk.window()).drop(&["text/uri-list"], &list.concat()));
    desk.wait_for_focus("ok");
    let settings = std::fs::read_to_string(file("settings.toml")).unwrap();
    assert!(settings.contains(r#"pack = "soft""#) && settings.contains(r#"match_music = "own""#));
    let kept = [
        "music/song.flac",
        "sounds/soft/quad.mp3",
        "song.flac",
        "music/broken.ogg",
    ];
    assert_eq!(kept.map(|it| file(it).exists()), [true, true, true, false]);
}

#[test]
fn sound_goes_on_through_another_device_when_its_own_is_lost() {
    let desk = Desk::new(&format!("{WELCOMED}\n[sound]\nmusic = 0"));
    let file = |name| desk.home.path().join(name);
    let plug_in = |name| {
        let device = format!(
            "type file; file {:?}; format raw; slave.pcm.type null",
            file(name)
        );
        // As a new file, since ALSA tells a change only to the second.
        std::fs::write(file("new.conf"), format!("pcm.default {{ {device} }}")).unwrap();
        std::fs::rename(file("new.conf"), file("alsa.conf")).unwrap();
    };
    desk.tool("mkfifo", &[file("first").to_str().unwrap()]);
    let _game = desk.launch(&[]);
    let make_a_sound = || desk.press(&["Tab"]);
    eventually("a sound with no device", || {
        make_a_sound();
        desk.frames()
            .into_iter()
            .filter(|frame| !frame.cues.is_empty())
            .nth(2)
    });

    plug_in("first");
    let path = file("first");
    let listener = std::thread::spawn(|| {
        let mut pipe = std::fs::File::open(path)?;
        pipe.read_exact(&mut [0; 4096]).map(|()| pipe)
    });
    eventually("the first device", || {
        make_a_sound();
        listener.is_finished().then_some(())
    });

    // A pipe holds only so much, so the game is still writing when this one is closed.
    plug_in("second");
    drop(listener.join().unwrap().unwrap());
    eventually("the second device", || {
        make_a_sound();
        std::fs::read(file("second"))
            .ok()?
            .into_iter()
            .find(|&byte| byte != 0)
    });
}
