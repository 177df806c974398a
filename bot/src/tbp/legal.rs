//! Which of a program's suggestions is played.

use counterstack_shared::rules::{Placement, Rules, Spin};

use super::fault::Fault;
use super::message::Suggested;
use crate::{Move, View, path};

/// Bounds the work that one answer can cause. No position has this many moves.
const MAX_SUGGESTIONS: usize = 1024;

/// The first legal move of a list that is not empty, with the suggestion that it came from.
///
/// The protocol knows no gravity. If that alone has put the moves out of reach, the program is not
/// to blame, and the piece drops where it is.
pub(super) fn choose(
    rules: &Rules,
    view: &View,
    suggestions: &[Suggested],
) -> Result<(Move, Option<Suggested>), Fault> {
    let first_legal = |from: Placement| {
        let legal = |&suggested| Some((check(rules, view, from, suggested).ok()?, Some(suggested)));
        suggestions.iter().take(MAX_SUGGESTIONS).find_map(legal)
    };
    if let Some(found) = first_legal(view.falling) {
        return Ok(found);
    }
    let appeared = rules.pieces.spawn(&view.board, view.falling.piece, clutch(rules, view));
    match check(rules, view, view.falling, suggestions[0]) {
        Err(why) if appeared.and_then(first_legal).is_none() => {
            Err(Fault::Illegal { first: suggestions[0].location, why })
        }
        _ => {
            let placement = view.board.landing(view.falling);
            Ok((Move { hold: false, placement, spin: Spin::None }, None))
        }
    }
}

fn clutch(rules: &Rules, view: &View) -> bool {
    rules.top_out.clutch && view.streak.combo > 0
}

/// The move that a suggestion stands for when the piece in play is at `from`, or why there is none.
fn check(
    rules: &Rules,
    view: &View,
    from: Placement,
    Suggested { location, spin }: Suggested,
) -> Result<Move, &'static str> {
    let board = &view.board;
    let hold = location.piece != from.piece;
    let other = view.held.or(view.previews.first().copied()).filter(|_| view.can_hold);
    if hold && other != Some(location.piece) {
        return Err("is not a piece that it can play");
    }
    let placement = location.placement().filter(|&placement| board.fits(placement));
    let placement = placement.ok_or("does not fit")?;
    if board.landing(placement) != placement {
        return Err("is in mid-air");
    }
    let start = if hold {
        rules.pieces.spawn(board, location.piece, clutch(rules, view))
    } else {
        Some(from)
    };
    let reaches = |&spin: &Spin| {
        let find = |start| path::find(&rules.pieces, board, (start, Spin::None), (placement, spin));
        start.and_then(find).is_some()
    };
    // Programs differ over what counts as a spin, so the cells decide and the rules name the spin.
    let others = [Spin::Full, Spin::Mini, Spin::None].into_iter().filter(|&other| other != spin);
    let spin = [spin].into_iter().chain(others).find(reaches).ok_or("cannot be reached")?;
    Ok(Move { hold, placement, spin })
}
