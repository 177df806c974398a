//! `counterstack replay export`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use counterstack_shared::formats::replay::{Playback, Step, Summary};
use counterstack_shared::rules::Turn;
use counterstack_shared::sim::{Action, Scripted, Side, Stroke};
use counterstack_shared::text;
use serde_json::{Value, json};

use super::new_file::NewFile;
use super::{Round, clip, print};
use counterstack_shared::formats::fumen::{self, Page, Pose};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// One player's game, a page for each piece.
    Fumen,
    /// Every player's actions and placements.
    Json,
    /// A clip that plays in a chat program.
    Gif,
}

#[derive(clap::Args)]
pub(crate) struct Export {
    #[command(flatten)]
    round: Round,
    /// What to make.
    #[arg(long, ignore_case = true)]
    format: Format,
    /// A name, or a number from 1 [default: the first for fumen, and everyone for JSON]. A GIF shows everyone, and puts this one first.
    #[arg(long)]
    player: Option<String>,
    /// A new file to write, which a GIF needs [default: standard output].
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    clip: clip::Flags,
}

pub(crate) fn export(asked: &Export) -> anyhow::Result<()> {
    ensure!(
        asked.format == Format::Gif || !asked.clip.are_given(),
        "--from, --to and --json are only for --format gif"
    );
    let mut playback = asked.round.open()?;
    let players = playback.replay().setup().players();
    let find = |given: &str| {
        let named = players
            .iter()
            .position(|it| it.name.as_str().to_lowercase() == given.trim().to_lowercase());
        let numbered = || {
            given
                .trim()
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&seat| seat < players.len())
        };
        let names = players
            .iter()
            .map(|player| player.name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        named.or_else(numbered).with_context(|| {
            format!(
                "no player is called {:?}; there are {names}",
                text::plain(given, 60)
            )
        })
    };
    let seat = asked.player.as_deref().map(find).transpose()?;
    let out = asked.out.as_deref().map(NewFile::at).transpose()?;
    let mut lines = String::new();
    let mut put = |line: &str| {
        if out.is_none() {
            return print(line);
        }
        lines.extend([line, "\n"]);
        Ok(())
    };
    match asked.format {
        Format::Fumen => {
            let mut pages = pages(&mut playback, seat.unwrap_or(0)).peekable();
            while pages.peek().is_some() {
                let mut part = Vec::from_iter(pages.by_ref().take(fumen::MAX_PAGES));
                fumens(&mut part).iter().try_for_each(|line| put(line))?;
            }
        }
        Format::Json => put(&as_json(&mut playback, seat).to_string())?,
        Format::Gif => {
            let out = out.context("a GIF needs a file to go in, as in --out clip.gif")?;
            return clip::export(playback, seat, &asked.clip, &out);
        }
    }
    out.map_or(Ok(()), |out| out.write(lines.as_bytes()))
}

/// Each piece on the board that it met, and then the final board.
fn pages(playback: &mut Playback, seat: usize) -> impl Iterator<Item = Page> {
    playback.seek(0);
    (0..=playback.steps(seat).len()).map(move |piece| {
        let start = playback.start_of(seat, piece);
        while playback.game().tick() < start && playback.step(&mut drop) {}
        let state = &playback.game().seats()[seat];
        // Of two locks on one tick, the second's board is never seen between ticks.
        let step = playback
            .steps(seat)
            .get(piece)
            .filter(|_| state.stats().pieces as usize == piece);
        let mut page = Page {
            piece: step.and_then(|step| Pose::of(step.lock.placement)),
            ..Page::of_board(state)
        };
        page.flags.colorize = false;
        page
    })
}

/// One fumen, or several if one, with the end of its line, would be too long to read again.
fn fumens(pages: &mut [Page]) -> Vec<String> {
    // The first page chooses the colours for all.
    pages[0].flags.colorize = true;
    let whole = fumen::encode(pages);
    if whole.len() + "\r\n".len() <= fumen::MAX_BYTES {
        return vec![whole];
    }
    let (first, second) = pages.split_at_mut(pages.len() / 2);
    [fumens(first), fumens(second)].concat()
}

fn as_json(playback: &mut Playback, only: Option<usize>) -> Value {
    playback.seek(playback.replay().ticks());
    let replay = playback.replay();
    let summary = Summary::of(playback.game());
    let player = |seat: usize| {
        let actions = (0..replay.ticks()).flat_map(|tick| {
            replay
                .log()
                .track(seat)
                .actions_at(tick)
                .map(move |action| json!([tick, name_of(action)]))
        });
        let mut figures = json!(summary.players[seat]);
        figures["actions"] = actions.collect();
        figures["placements"] = playback.steps(seat).iter().map(placement).collect();
        figures
    };
    let mut whole = json!(summary);
    whole["players"] = (0..summary.players.len())
        .filter(|&seat| only.is_none_or(|only| only == seat))
        .map(player)
        .collect();
    whole["version"] = json!(1);
    whole["ended_at"] = json!(replay.ended_at);
    whole["rules_text"] = json!(replay.setup().rules().to_text());
    // As text, because many readers of JSON keep only 53 bits of a number.
    whole["seed"] = json!(replay.setup().seed().to_string());
    whole
}

fn placement(
    Step {
        tick, lock, height, ..
    }: &Step,
) -> Value {
    json!({
        "tick": tick,
        "piece": lock.placement.piece,
        "cells": lock.placement.cells(),
        "spin": format!("{:?}", lock.clear.spin).to_lowercase(),
        "lines": lock.clear.lines,
        "all_clear": lock.clear.all_clear,
        "attack": lock.attack.lines(),
        "cancelled": lock.cancelled,
        "sent": lock.sent,
        "risen": lock.risen,
        "height": height,
    })
}

fn name_of(action: Action) -> String {
    let stroke = |name: &str, stroke| {
        format!(
            "{name}{}",
            if stroke == Stroke::Repeat {
                "-repeat"
            } else {
                ""
            }
        )
    };
    match action {
        Action::Shift(Side::Left, how) => stroke("left", how),
        Action::Shift(Side::Right, how) => stroke("right", how),
        Action::SoftDrop(how) => stroke("down", how),
        Action::SonicDrop(how) => stroke("floor", how),
        Action::Turn(Turn::Clockwise) => "turn-right".to_owned(),
        Action::Turn(Turn::Anticlockwise) => "turn-left".to_owned(),
        Action::Turn(Turn::Half) => "turn-half".to_owned(),
        Action::HardDrop => "drop".to_owned(),
        Action::Aim(aim) => format!("aim-{aim:?}").to_lowercase(),
        Action::Late(ticks) => format!("late-{ticks}"),
        Action::Helped(help) => format!("{help:?}").to_lowercase(),
        Action::Scripted(Scripted::Fall(rows)) => format!("fall-{rows}"),
        Action::Scripted(Scripted::Lock) => "lock".to_owned(),
        Action::Scripted(Scripted::Receive { lines, .. }) => format!("receive-{lines}"),
        Action::Scripted(Scripted::LetIn(hole)) => format!("let-in-{hole}"),
        Action::Scripted(Scripted::Rise(hole)) => format!("rise-{hole}"),
        Action::Scripted(Scripted::Level(level)) => format!("level-{level}"),
        Action::Scripted(Scripted::Exit(_)) => "end".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::rules::Block;

    use super::*;

    #[test]
    fn pages_that_are_too_long_for_one_fumen_are_shared_between_several() {
        let mut chequered = Page::default();
        let cells = chequered.field.as_flattened_mut().iter_mut();
        cells
            .step_by(2)
            .for_each(|cell| *cell = Some(Block::Garbage));
        let both = [chequered, Page::default()];
        let mut pages = Vec::from_iter(both.into_iter().cycle().take(10_000));
        let texts = fumens(&mut pages);
        assert_eq!(texts.len(), 2);
        assert!(
            texts
                .iter()
                .flat_map(|text| fumen::decode(text).unwrap())
                .eq(pages)
        );
    }
}
