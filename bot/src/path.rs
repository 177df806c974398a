//! The keys that take a piece to a chosen placement, found with the game's own movement rules.

use std::collections::HashSet;

use counterstack_shared::rules::{Board, PieceRules, Placement, Spin};
use counterstack_shared::sim::{Action, Side, Stroke};

/// A piece's place, and the spin that it would lock with there.
pub(crate) type Position = (Placement, Spin);

/// The fewest actions after which a hard drop locks the piece at `goal`.
pub(crate) fn find(
    rules: &PieceRules,
    board: &Board,
    start: Position,
    goal: Position,
) -> Option<Vec<Action>> {
    // Breadth first; each entry remembers the entry and the action that led to it.
    let mut visited: Vec<(Position, Option<(usize, Action)>)> = vec![(start, None)];
    let mut seen = HashSet::from([start]);
    let mut index = 0;
    while let Some(&((at, spin), _)) = visited.get(index) {
        let landing = board.landing(at);
        if landing.covers_same_cells(goal.0)
            && goal.1 == if landing == at { spin } else { Spin::None }
        {
            let steps = std::iter::successors(visited[index].1, |&(from, _)| visited[from].1);
            let mut actions: Vec<Action> = steps.map(|(_, action)| action).collect();
            actions.reverse();
            return Some(actions);
        }
        let turns = rules.turns().iter().filter_map(|&turn| {
            rules
                .turn(board, at, turn)
                .map(|turned| (Action::Turn(turn), (turned.placement, turned.spin)))
        });
        let slides = [
            (Action::Shift(Side::Left, Stroke::Press), at.moved(-1, 0)),
            (Action::Shift(Side::Right, Stroke::Press), at.moved(1, 0)),
            (Action::SonicDrop(Stroke::Press), landing),
            (Action::SoftDrop(Stroke::Press), at.moved(0, -1)),
        ];
        let slides = slides.into_iter().filter(|&(_, to)| to != at && board.fits(to));
        for (action, position) in turns.chain(slides.map(|(action, to)| (action, (to, Spin::None))))
        {
            if seen.insert(position) {
                visited.push((position, Some((index, action))));
            }
        }
        index += 1;
    }
    None
}
