//! An event on a real server: its API, its replays, and a kill in the middle of a match.

use counterstack_shared::files;
use counterstack_shared::formats::replay::Recording;
use counterstack_shared::net::{LobbyRequest, RoomName, RoomRequest};
use counterstack_shared::quic::Client;
use counterstack_shared::sim::Action;
use serde_json::json;

use crate::node::{Node, eventually, operate, until};

const NAMES: [&str; 2] = ["Ada", "=<b>\"Bo\""];
const FILE: &str = "room = \"Club night\"\nformat = \"single\"\nfirst_to = 2\nentrants = 2\nseeding = \"by-hand\"\n";
const ROUTE: &str = "/api/events/club%20NIGHT";

/// They come in, and the second loses a round by dropping every piece where it appears.
fn play_a_round(node: &Node, home: &std::path::Path) -> [Client; 2] {
    let mut two = NAMES.map(|name| {
        let mut one = [node.program(home, name)];
        let room = RoomName::new("club-night");
        one[0]
            .session_mut()
            .request(LobbyRequest::Join { room, watch: false });
        until(&mut one, |_, session| session.room().is_some());
        one[0].session_mut().request(RoomRequest::Ready(true));
        let [client] = one;
        client
    });
    until(&mut two, |at, session| {
        if at == 1 {
            session.act(Action::HardDrop);
        }
        session.round().is_some_and(|it| it.outcome().is_some())
    });
    two
}

#[test]
fn an_event_outlives_a_kill_and_is_served_only_if_it_is_public() {
    let folder = tempfile::tempdir().unwrap();
    let (home, file) = (folder.path(), folder.path().join("event.toml"));
    let flags = ["--event", file.to_str().unwrap()];
    std::fs::write(&file, format!("{FILE}public = true")).unwrap();
    let node = Node::start(home, &flags);
    assert_eq!(node.json(ROUTE)["complete"], false);
    let two = play_a_round(&node, home);
    eventually(|| node.json(ROUTE)["matches"][0]["score"] == json!([1, 0]));
    drop((node, two));

    std::fs::write(&file, FILE.replace("single", "swiss")).unwrap();
    let refusal = operate(home, &[&flags[..], &["--listen", "127.0.0.1:0"]].concat()).unwrap_err();
    assert!(refusal.contains("unfinished event"), "{refusal}");
    std::fs::write(&file, FILE).unwrap();
    let node = Node::start(home, &flags);
    assert_eq!(node.get(ROUTE), node.get("/api/events/other"));
    assert_eq!(node.get(&format!("{ROUTE}/standings.csv")).0, 404);
    drop(node);

    std::fs::write(&file, format!("{FILE}public = true")).unwrap();
    let node = Node::start(home, &flags);
    let _two = play_a_round(&node, home);
    eventually(|| node.json(ROUTE)["complete"] == true);
    let event = node.json(ROUTE);
    let line = |at: usize| {
        ["name", "place", "wins", "losses"].map(|key| event["standings"][at][key].clone())
    };
    assert_eq!(
        json!([line(0), line(1)]),
        json!([[NAMES[0], 1, 1, 0], [NAMES[1], 2, 0, 1]])
    );
    let only = &event["matches"][0];
    assert_eq!(
        [&only["players"], &only["winners"]],
        [&json!(NAMES), &json!([NAMES[0]])]
    );
    let recording = Recording::from_bytes(&node.get(only["replay"].as_str().unwrap()).1).unwrap();
    let winners = recording
        .rounds()
        .iter()
        .map(|it| it.verify().unwrap().outcome().unwrap().winners.clone());
    assert_eq!(Vec::from_iter(winners), [[0], [0]]);
    let csv = String::from_utf8(node.get(&format!("{ROUTE}/standings.csv")).1).unwrap();
    assert!(csv.contains("\r\n2,\"'=<b>\"\"Bo\"\"\",0,1,"), "{csv}");
}

#[test]
fn a_stored_event_of_the_first_format_opens() {
    let home = tempfile::tempdir().unwrap();
    let stored = include_bytes!("../stored/events-1/de53c7fb3dcb03a4.json");
    files::write(
        &home.path().join("server-events/de53c7fb3dcb03a4.json"),
        stored,
    )
    .unwrap();
    let event = Node::start(home.path(), &[]).json("/api/events/club");
    let winners = event["matches"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|it| it["winners"][0].as_str());
    assert_eq!(
        Vec::from_iter(winners),
        [
            "はなこ",
            "Dee",
            "はなこ",
            "Cyrus",
            "はなこ",
            "Dee",
            "Evangeline-Fitzgerald"
        ]
    );
    assert_eq!(event["acts"][3]["text"], "the event was resumed by Ann");
}
