//! Playing a short script with a card and without it, and saying what the card changed.
//!
//! A script is moves separated by commas. One that starts with `they` or `third` is that player's,
//! and one that ends with `x3` is made three times. Between moves a tick passes.

use std::collections::BTreeSet;

use crate::Name;
use crate::cards::Card;
use crate::rules::{Facing, Fixed, Piece, Placement, Preset, Turn};
use crate::sim::{Action, Aim, Match, Player, Seat, Setup};

const NAMES: [&str; 3] = ["I", "they", "third"];

pub(super) struct Table {
    pub(super) game: Match,
    /// Each term that a player has been under, with its length in seconds.
    modifiers: BTreeSet<(usize, String)>,
    seen: Vec<(usize, crate::sim::Modifier, Option<u32>)>,
}

/// `piece` with its leftmost cell in `column`, and its lowest in `row`.
fn placed(piece: Piece, facing: Facing, column: i8, row: i8) -> Placement {
    let at = Placement {
        piece,
        facing,
        x: 0,
        y: 0,
    };
    at.moved(
        column - at.cells().iter().map(|cell| cell.0).min().unwrap(),
        row - at.bottom(),
    )
}

impl Table {
    /// There is a third player if the script names one. With `mate`, they are on my team.
    pub(super) fn play(hands: &[Vec<Card>], script: &str) -> Self {
        let mut rules = Preset::Standard.rules();
        rules.gravity.rows_per_tick = Fixed::ZERO;
        rules.gravity.ramp = None;
        rules.attack.margin = None;
        rules.attack.combo_table = vec![0];
        let player = |seat: usize| Player {
            team: (script.contains("third mate") && seat != 1).then_some(0),
            cards: hands.get(seat).cloned().unwrap_or_default(),
            ..Player::new(Name::new(NAMES[seat]), seat as u64)
        };
        let players = (0..2 + usize::from(script.contains("third")))
            .map(player)
            .collect();
        let game = Match::new(Setup::new(rules, 1, players).unwrap());
        let mut table = Self {
            game,
            modifiers: BTreeSet::new(),
            seen: Vec::new(),
        };
        for step in script.split(',') {
            let mut words: Vec<&str> = step.split_whitespace().collect();
            let times = words
                .pop_if(|last| last.starts_with('x'))
                .map_or(1, |it| it[1..].parse().unwrap());
            let seat = NAMES.iter().position(|name| words.first() == Some(name));
            for _ in 0..times {
                table.make(seat.unwrap_or(0), &words[usize::from(seat.is_some())..]);
                table.wait(1);
            }
        }
        // Long enough for news to go out, and for what it sets off to arrive.
        table.wait(45);
        table
    }

    fn make(&mut self, seat: usize, words: &[&str]) {
        let number = |at: usize| {
            words
                .get(at)
                .map_or(0, |word| word.parse::<usize>().unwrap())
        };
        let upright = placed(Piece::I, Facing::East, 9, 20);
        let rows = |row: &'static str, count| vec![row; count];
        match words {
            [] | ["mate" | "sits"] => {}
            // The rows go, and leave a stack of at least one row, or as many as are given.
            ["clear" | "dig", ..] => {
                let row = if words[0] == "dig" {
                    "GGGGGGGGG."
                } else {
                    "#########."
                };
                self.lock(
                    seat,
                    [rows("#.........", number(2).max(1)), rows(row, number(1))],
                    upright,
                )
            }
            ["square"] => {
                let picture = [rows("#.........", 1), rows("########..", 1)];
                self.lock(seat, picture, placed(Piece::O, Facing::North, 8, 20))
            }
            ["sweep"] => self.lock(seat, [vec![], rows("#########.", 4)], upright),
            ["spin"] => {
                let slot = ["####......", "###...####", "####.#####"];
                self.game
                    .seat_mut(seat)
                    .arrange(&slot, placed(Piece::T, Facing::East, 4, 0));
                self.act(seat, Action::Turn(Turn::Clockwise));
                self.act(seat, Action::HardDrop);
            }
            // A piece that clears nothing, beside a stack of the height given.
            ["place", ..] => self.lock(seat, [vec![], rows("##........", number(1))], upright),
            ["junk", ..] => self.lock(seat, [vec![], rows("GG........", number(1))], upright),
            ["holes", ..] => self.lock(
                seat,
                [rows("##........", 1), rows("#.........", number(1))],
                upright,
            ),
            // A flat piece on one block, which leaves three holes.
            ["cover"] => self.lock(
                seat,
                [vec![], rows("#.........", 1)],
                placed(Piece::I, Facing::North, 0, 20),
            ),
            ["uncover"] => self.lock(
                seat,
                [rows("#########.", 1), rows(".########.", 1)],
                upright,
            ),
            ["well", ..] => self.lock(seat, [vec![], rows(".########.", number(1))], upright),
            ["centre"] => self.lock(
                seat,
                [rows("#.........", 1), rows("####.#####", 4)],
                placed(Piece::I, Facing::East, 4, 20),
            ),
            // A double that is cleared twelve rows up.
            ["aloft"] => self.lock(
                seat,
                [rows("#########.", 2), rows(".#########", 12)],
                upright,
            ),
            // The next piece has no room, or this one locks above the skyline.
            ["buried"] => self.lock(seat, [vec![], rows("...####...", 23)], upright),
            ["perch"] => self.lock(seat, [vec![], rows(".........#", 20)], upright),
            ["left"] => self.lock(
                seat,
                [rows(".........#", 1), rows(".#########", 1)],
                placed(Piece::I, Facing::East, 0, 20),
            ),
            // A quad that leaves one block hanging two rows up.
            ["ledge"] => {
                let above = vec!["#.........", "..........", ".........."];
                self.lock(seat, [above, rows("#########.", 4)], upright)
            }
            ["fidget"] => (0..2).for_each(|_| self.act(seat, Action::Turn(Turn::Clockwise))),
            ["drop"] => self.act(seat, Action::HardDrop),
            ["hold", ..] => {
                let named = words
                    .get(1)
                    .and_then(|it| Piece::from_letter(it.chars().next()?));
                let piece = named.unwrap_or(Piece::L);
                self.game
                    .seat_mut(seat)
                    .arrange(&[], placed(piece, Facing::North, 3, 19));
                self.act(seat, Action::Hold)
            }
            ["hit", ..] => {
                self.game.seat_mut(seat).attack(number(1) as u32);
                self.wait(20);
            }
            ["aim", "knockout"] => self.act(seat, Action::Aim(Aim::Knockout)),
            ["out"] => self.act(seat, Action::Forfeit),
            ["wait", ..] => self.wait(60 * number(1)),
            ["ticks", ..] => self.wait(number(1) - 1),
            _ => panic!("there is no move {words:?}"),
        }
    }

    fn lock(&mut self, seat: usize, picture: [Vec<&str>; 2], piece: Placement) {
        self.game.seat_mut(seat).arrange(&picture.concat(), piece);
        self.act(seat, Action::HardDrop);
    }

    fn act(&mut self, seat: usize, action: Action) {
        self.game.act(seat, action, &mut drop);
    }

    fn wait(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.game.end_tick(&mut drop);
            for (seat, state) in self.game.seats().iter().enumerate() {
                for (modifier, until) in state.modifiers() {
                    if !self.seen.contains(&(seat, modifier, until)) {
                        self.seen.push((seat, modifier, until));
                        let seconds = until.map(|until| (until - self.game.tick()).div_ceil(60));
                        let length = seconds.map_or("always".to_owned(), |it| format!("{it}s"));
                        self.modifiers
                            .insert((seat, format!("{modifier:?} {length}")));
                    }
                }
            }
        }
    }

    /// As in "I: attack +1; they: received +1".
    pub(super) fn differences(&self, control: &Self) -> String {
        let of_seat = |(seat, name): (usize, &str)| {
            let with = self.game.seats().get(seat)?;
            let without = &control.game.seats()[seat];
            let mut found = changes(with, without);
            found.extend(
                self.modifiers
                    .iter()
                    .filter(|it| it.0 == seat)
                    .map(|it| it.1.clone()),
            );
            (!found.is_empty()).then(|| format!("{name}: {}", found.join(", ")))
        };
        NAMES
            .into_iter()
            .enumerate()
            .filter_map(of_seat)
            .collect::<Vec<_>>()
            .join("; ")
    }
}

fn changes(with: &Seat, without: &Seat) -> Vec<String> {
    let figures = |seat: &Seat| {
        let totals = seat.ledger().totals();
        let stats = seat.stats();
        let height = seat.stack().board().height() as u64;
        [
            stats.attack,
            totals.received,
            totals.cancelled,
            seat.shield().into(),
            height,
            stats.score,
            seat.streak().combo.into(),
            seat.streak().back_to_back.into(),
        ]
    };
    let labels = [
        "attack",
        "received",
        "cancelled",
        "shield",
        "height",
        "score",
        "combo",
        "chain",
    ];
    let figures = labels
        .into_iter()
        .zip(figures(with).into_iter().zip(figures(without)));
    let changed = figures.filter(|(_, (a, b))| a != b);
    let mut found: Vec<String> = changed
        .map(|(label, (a, b))| format!("{label} {:+}", a as i64 - b as i64))
        .collect();
    let [ours, theirs] = [with, without].map(|seat| seat.stack().board());
    if ours.height() == theirs.height() && ours != theirs {
        let moved = ours
            .rows()
            .iter()
            .zip(theirs.rows())
            .filter(|(a, b)| a != b);
        found.push(format!("{} rows differ", moved.count()));
    }
    if let (Some(ours), Some(theirs)) = (with.coming(), without.coming()) {
        found.extend(queue_changes(ours, theirs));
    }
    if with.held() != without.held() {
        found.push(format!("holds {:?}", with.held()));
    }
    found.extend(
        with.exit()
            .filter(|_| without.exit().is_none())
            .map(|exit| format!("{:?}", exit.cause)),
    );
    if with.exit().is_none() && without.exit().is_some() {
        found.push("saved".to_owned());
    }
    found
}

/// The pieces that were put in or, if the two never fall back into step, the start of the queue.
fn queue_changes(
    ours: impl Iterator<Item = Piece>,
    theirs: impl Iterator<Item = Piece>,
) -> Vec<String> {
    let ours = Vec::from_iter(ours.take(30));
    let theirs = Vec::from_iter(theirs.take(30));
    let mut usual = theirs.iter().peekable();
    let extra = Vec::from_iter(
        ours.iter()
            .filter(|piece| usual.next_if_eq(piece).is_none()),
    );
    if extra.len() > 2 {
        let start = |queue: &[Piece]| String::from_iter(queue[..4].iter().map(|it| it.letter()));
        return vec![format!("{} for {}", start(&ours), start(&theirs))];
    }
    extra
        .iter()
        .map(|piece| format!("extra {piece:?}"))
        .collect()
}

/// What my holding `card` changes about `script`, and how often it fired.
pub(super) fn effect_of(card: &Card, script: &str) -> (String, u32) {
    let with = Table::play(&[vec![card.clone()]], script);
    (
        with.differences(&Table::play(&[], script)),
        with.game.seats()[0].cards()[0].firings,
    )
}
