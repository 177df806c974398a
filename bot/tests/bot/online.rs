//! Whole matches between real processes over loopback QUIC.

use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use counterstack_server::{Config, EventFile, Server};
use counterstack_shared::files::{Home, load_replay};
use counterstack_shared::formats::replay::{Replay, Summary};
use counterstack_shared::sim::ExitCause;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tempfile::tempdir;

use crate::support::online::{Bot, invite, metric, start_server, wait_until};

const EASY: [&str; 4] = ["--opponent", "easy", "--pps", "20"];
const HARD: [&str; 4] = ["--opponent", "hard", "--pps", "20"];

fn replays(home: &Path) -> Vec<Replay> {
    let files = std::fs::read_dir(home.join("replays")).unwrap();
    files
        .map(|file| load_replay(&file.unwrap().path()).unwrap())
        .collect()
}

/// Checks that both bots report one match, played to a top-out, which both replays bear out.
fn agreed_result(bots: [Bot; 2], homes: &[&Path]) -> Value {
    let [first, second] = bots.map(Bot::finish).map(|bot| {
        assert!(bot.success, "{}", bot.stderr);
        bot.stdout
    });
    assert_eq!(first, second);
    let saved: Vec<Replay> = homes.iter().flat_map(|home| replays(home)).collect();
    assert_eq!(saved.len(), 2);
    assert_eq!(
        (saved[0].setup(), saved[0].log()),
        (saved[1].setup(), saved[1].log())
    );
    for replay in &saved {
        let game = replay.verify().unwrap();
        assert_eq!(
            serde_json::to_string(&Summary::of(&game)).unwrap(),
            first.trim()
        );
        let mut exits = game.seats().iter().filter_map(|seat| seat.exit());
        assert!(exits.all(|exit| exit.cause != ExitCause::Forfeit));
    }
    let report: Value = serde_json::from_str(&first).unwrap();
    assert_eq!(report["complete"], true);
    report
}

#[test]
fn two_bots_play_to_one_result_and_a_third_is_told_that_the_room_is_full() {
    let [host, a, b, c] = [(); 4].map(|()| tempdir().unwrap());
    let server = start_server(host.path());
    let bots = [
        Bot::join(a.path(), &invite(&server, "club"), &EASY),
        Bot::join(b.path(), &invite(&server, "ＣＬＵＢ"), &HARD),
    ];
    wait_until("the round", || metric(&server, "rounds_running") == 1);
    Bot::join(c.path(), &invite(&server, "club"), &[]).fails_with("the room is full");
    let report = agreed_result(bots, &[a.path(), b.path()]);
    assert!(
        report["players"]
            .as_array()
            .unwrap()
            .iter()
            .all(|player| player["pieces"] != 0)
    );
    assert_eq!(metric(&server, "rounds_finished_total"), 1);
    wait_until("the room to close", || metric(&server, "rooms") == 0);
}

#[test]
fn two_bots_with_one_key_and_one_name_meet() {
    let home = tempdir().unwrap();
    let server = start_server(home.path());
    let bots = [EASY, HARD].map(|strength| {
        let arguments = [&strength[..], &["--name", "Twin"]].concat();
        Bot::join(home.path(), &invite(&server, "twins"), &arguments)
    });
    let players = &agreed_result(bots, &[home.path()])["players"];
    assert_eq!(
        [&players[0]["name"], &players[1]["name"]],
        ["Twin", "Twin 2"]
    );
}

#[test]
fn a_replay_is_written_during_play_and_one_that_cannot_be_costs_no_result() {
    let [host, a, b] = [(); 3].map(|()| tempdir().unwrap());
    let server = start_server(host.path());
    let folder = a.path().join("replays");
    // These two stand for several seconds.
    let bots = [(&a, "mole", "2"), (&b, "wolf", "6")].map(|(home, opponent, pace)| {
        Bot::join(
            home.path(),
            &invite(&server, "disk"),
            &["--opponent", opponent, "--pps", pace],
        )
    });
    wait_until("a replay of the round so far", || {
        let files = folder.read_dir().into_iter().flatten().flatten();
        let mut replays = files.filter_map(|file| load_replay(&file.path()).ok());
        replays.any(|replay| replay.ticks() > 0 && replay.verify().unwrap().outcome().is_none())
    });
    assert_eq!(metric(&server, "rounds_finished_total"), 0);

    // Permissions would not stop root, but nobody can write inside a file. The bot may make the
    // folder again between the two steps.
    wait_until("a file in the folder's place", || {
        _ = std::fs::remove_dir_all(&folder);
        std::fs::write(&folder, "").is_ok()
    });
    let [unsaved, saved] = bots.map(Bot::finish);
    assert!(saved.success, "{}", saved.stderr);
    assert_eq!(unsaved.stdout, saved.stdout);
    assert_eq!(unsaved.stdout.parse::<Value>().unwrap()["complete"], true);
    let error = unsaved.stderr.lines().last().unwrap();
    assert!(
        !unsaved.success
            && error.starts_with("error: the replay was not saved: ")
            && error.contains(folder.to_str().unwrap())
            && error.contains("cannot write it"),
        "{}",
        unsaved.stderr
    );
    // A seat that was only dropped would be kept for longer than this.
    let exited = Instant::now();
    wait_until("the room to close", || metric(&server, "rooms") == 0);
    assert!(exited.elapsed() < Duration::from_secs(5));
}

/// Carries one client's datagrams, 100 ms each way, and loses one in twenty; or all, while `cut`.
/// It runs for as long as anyone else holds `cut`.
fn bad_link(server: SocketAddr, seed: u64, cut: Arc<AtomicBool>) -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket
        .set_read_timeout(Some(Duration::from_millis(2)))
        .unwrap();
    let address = socket.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut in_flight = std::collections::VecDeque::new();
        let mut client = address;
        let mut buffer = [0; 2048];
        while Arc::strong_count(&cut) > 1 {
            if let Ok((length, from)) = socket.recv_from(&mut buffer) {
                let to = if from == server { client } else { server };
                client = if from == server { client } else { from };
                if !cut.load(Ordering::Relaxed) && !random.random_ratio(1, 20) {
                    let due = Instant::now() + Duration::from_millis(100);
                    in_flight.push_back((due, to, buffer[..length].to_vec()));
                }
            }
            while let Some((_, to, bytes)) = in_flight.pop_front_if(|next| next.0 <= Instant::now())
            {
                _ = socket.send_to(&bytes, to);
            }
        }
    });
    address
}

#[test]
fn a_match_survives_lag_loss_and_a_five_second_outage() {
    let [host, a, b] = [(); 3].map(|()| tempdir().unwrap());
    let server = start_server(host.path());
    let cuts = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let bots = [(0, &a, EASY), (1, &b, HARD)].map(|(index, home, strength)| {
        let proxy = bad_link(server.address(), index as u64, cuts[index].clone());
        let invite =
            invite(&server, "far").replace(&server.address().to_string(), &proxy.to_string());
        Bot::join(home.path(), &invite, &strength)
    });
    wait_until("the round", || metric(&server, "rounds_running") == 1);
    // The countdown, and half a second of play.
    std::thread::sleep(Duration::from_millis(3500));
    cuts[1].store(true, Ordering::Relaxed);
    std::thread::sleep(Duration::from_secs(5));
    cuts[1].store(false, Ordering::Relaxed);
    agreed_result(bots, &[a.path(), b.path()]);
    assert!(metric(&server, "pauses_total") >= 1 && metric(&server, "resyncs_total") >= 1);
}

#[test]
fn a_program_plays_a_round_in_a_room() {
    let [host, a, b] = [(); 3].map(|()| tempdir().unwrap());
    let server = start_server(host.path());
    let program = format!(
        "tbp:'{}' tbp --opponent medium",
        env!("CARGO_BIN_EXE_counterstack-bot")
    );
    let bots = [
        Bot::join(
            a.path(),
            &invite(&server, "tbp"),
            &["--opponent", &program, "--pps", "20"],
        ),
        Bot::join(b.path(), &invite(&server, "tbp"), &EASY),
    ];
    let report = agreed_result(bots, &[a.path(), b.path()]);
    assert!(
        report["players"]
            .as_array()
            .unwrap()
            .iter()
            .all(|player| player["pieces"] != 0)
    );
}

#[cfg(unix)]
#[test]
fn a_program_that_fails_in_a_room_forfeits_each_round_and_says_why() {
    let [host, a, b] = [(); 3].map(|()| tempdir().unwrap());
    let server = start_server(host.path());
    let failing = [
        "--opponent",
        "tbp:sh -c 'echo no model >&2'",
        "--name",
        "Broken",
    ];
    let bots = [(&a, failing), (&b, EASY)].map(|(home, player)| {
        Bot::join(
            home.path(),
            &invite(&server, "tbp"),
            &[&player[..], &["--rounds", "2"]].concat(),
        )
    });
    let [broken, other] = bots.map(Bot::finish);
    let message = "Broken forfeited: it ended with exit status 0 after writing: no model";
    assert_eq!(
        broken.stderr.matches(message).count(),
        2,
        "{}",
        broken.stderr
    );
    assert_eq!(
        other.stdout.parse::<Value>().unwrap()["winners"][0],
        "CPU Snail"
    );
}

#[test]
fn two_programs_of_one_author_meet_on_the_ladder_and_leave_once_their_results_are_stored() {
    let home = tempfile::tempdir().unwrap();
    let server = start_server(home.path());
    let lobby = server.local_invite().to_string();
    let bots = [("hard", "10"), ("sprout", "10")].map(|(opponent, pace)| {
        Bot::join(
            home.path(),
            &lobby,
            &[
                "--quick",
                "--opponent",
                opponent,
                "--pps",
                pace,
                "--rounds",
                "2",
            ],
        )
    });
    for bot in bots.map(Bot::finish) {
        assert!(
            bot.success && bot.stderr.contains("rated set 2: CPU "),
            "{}",
            bot.stderr
        );
    }
    Bot::join(home.path(), &invite(&server, "club"), &["--quick"]).fails_with("give just HOST");
}

#[test]
fn programs_stay_to_the_end_of_an_event_and_one_that_comes_after_it_is_told_so() {
    let folder = tempdir().unwrap();
    let (home, file) = (folder.path(), folder.path().join("event.toml"));
    std::fs::write(
        &file,
        "room = 'club'\nformat = 'single'\nfirst_to = 1\nentrants = 3",
    )
    .unwrap();
    let config = Config {
        listen: "127.0.0.1:0".parse().unwrap(),
        event: Some(EventFile::read(&file).unwrap()),
        ..Config::default()
    };
    let server = Server::start(&config, &Home::at(home)).unwrap();
    let join = |name| {
        let flags = ["--opponent", "sprout", "--pps", "20", "--name", name];
        Bot::join(home, &invite(&server, "club"), &flags)
    };
    for bot in ["A", "B", "C"].map(join).map(Bot::finish) {
        assert!(
            bot.success && bot.stderr.contains("  3. "),
            "{}",
            bot.stderr
        );
        assert_eq!(
            serde_json::from_str::<Value>(&bot.stdout).unwrap()["complete"],
            true
        );
    }
    join("D").fails_with("the event is over");
}
