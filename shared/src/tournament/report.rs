//! An event as JSON and as CSV, for the API and for export. docs/hosting/api.md has the keys.

use serde_json::{Value, json};

use super::{EntrantId, Pairing, Stage, Tournament};
use crate::text::narrow;
use crate::{Explain, Name};

/// Gives the link to the replay of a match's [`take`](Pairing::take).
pub type Link<'a> = &'a dyn Fn(u32) -> String;

fn standings(event: &Tournament) -> Vec<Value> {
    let line = |line: super::Line| {
        let entrant = &event[line.entrant];
        json!({
            "place": line.place,
            "name": entrant.name,
            "wins": line.wins,
            "losses": line.losses,
            "byes": line.byes,
            "rounds_won": line.rounds_won,
            "rounds_lost": line.rounds_lost,
            "opponents_points": line.opponents,
            "streak": line.streak,
            "seed": line.entrant.0 + 1,
            "handicap": entrant.handicap.level(),
            "cpu": entrant.cpu,
            "benched": entrant.bench.is_some(),
        })
    };
    event.standings().into_iter().map(line).collect()
}

fn matches(event: &Tournament, link: Link<'_>) -> Vec<Value> {
    let name = |id: EntrantId| -> &Name { &event[id].name };
    // One that was never played is no part of a finished event.
    let is_listed = |it: &&Pairing| !it.is_bye() && (it.is_touched() || !event.is_over());
    let row = |pairing: &Pairing| {
        json!({
            "section": pairing.section,
            "round": pairing.round,
            "players": Vec::from_iter(pairing.players.iter().filter_map(|it| it.entrant().map(name))),
            "winners": Vec::from_iter(pairing.winner().map(name)),
            "score": pairing.score,
            "first_to": event.first_to(pairing),
            "decided": pairing.decision.map(|it| it.way),
            "replay": pairing.take.filter(|_| pairing.has_replay).map(link),
        })
    };
    event.matches.iter().filter(is_listed).map(row).collect()
}

/// All of an event.
pub fn json(event: &Tournament, room: &str, link: Link<'_>) -> Value {
    let acts = event.acts.iter();
    let acts = acts.map(|(at, act)| json!({ "at": at, "text": act.explain().to_string() }));
    json!({
        "room": room,
        "name": event.plan.title,
        "format": event.plan.format,
        "started": event.stage != Stage::Entry,
        "paused": event.stage == Stage::Paused,
        "complete": event.is_over(),
        "tie_breaks": event.plan.format.tie_breaks().to_string(),
        "standings": standings(event),
        "matches": matches(event, link),
        "acts": Vec::from_iter(acts),
    })
}

/// A row for each entrant, best first.
pub fn standings_csv(event: &Tournament) -> String {
    let columns =
        "place name wins losses byes rounds_won rounds_lost opponents_points streak seed handicap";
    let cells = |row: Value| columns.split(' ').map(|key| row[key].clone()).collect();
    csv(columns, standings(event).into_iter().map(cells))
}

/// A row for each match.
pub fn matches_csv(event: &Tournament, link: Link<'_>) -> String {
    let columns = "section round player_1 player_2 score_1 score_2 winner decided replay";
    let places =
        "/section /round /players/0 /players/1 /score/0 /score/1 /winners/0 /decided /replay";
    let cells = |row: Value| {
        let cell = |place| row.pointer(place).cloned().unwrap_or_default();
        places.split(' ').map(cell).collect()
    };
    csv(columns, matches(event, link).into_iter().map(cells))
}

/// The byte order mark is what makes a spreadsheet read it as UTF-8.
fn csv(columns: &str, rows: impl Iterator<Item = Vec<Value>>) -> String {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => {
            let guard = if would_be_converted(text) { "'" } else { "" };
            format!("\"{guard}{}\"", text.replace('"', "\"\""))
        }
        figure => figure.to_string(),
    };
    let lines = rows.map(|row| Vec::from_iter(row.iter().map(cell)).join(",") + "\r\n");
    format!(
        "\u{feff}{}\r\n{}",
        columns.replace(' ', ","),
        String::from_iter(lines)
    )
}

/// Whether a spreadsheet would take this for a formula, a number, a date or a truth value, even in quotes.
fn would_be_converted(text: &str) -> bool {
    let text = String::from_iter(text.chars().map(narrow)).to_ascii_lowercase();
    let is_a_date = |month| text.starts_with(month) && text.ends_with(|c: char| c.is_ascii_digit());
    text.starts_with(|c: char| c.is_ascii_digit() || "=+-@'.,($¥€£%#".contains(c))
        || ["true", "false"].contains(&text.as_str())
        || "jan feb mar apr may jun jul aug sep oct nov dec"
            .split(' ')
            .any(is_a_date)
}
