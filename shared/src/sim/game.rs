//! A whole match, stepped one tick at a time.

mod post;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hand::Hand;
use super::news::News;
use super::seat::Effect;
use super::targeting::Targeting;
use super::{Action, Exit, ExitCause, Lock, Log, Seat, Setup};
use crate::cards::Card;
use crate::{TICKS_PER_SECOND, Tick};

/// A match that lasts this long is a draw among those still standing.
pub(crate) const MAX_TICKS: Tick = 2 * 60 * 60 * TICKS_PER_SECOND;

/// Something for drawing and sound to show. Events decide nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A piece locked.
    Locked {
        /// Whose it was.
        seat: usize,
        /// What it caused.
        lock: Lock,
    },
    /// An attack joined a player's queue.
    Sent {
        /// The attacker's seat.
        from: usize,
        /// The target's seat.
        to: usize,
        /// Its lines.
        lines: u32,
    },
    /// A player went out.
    Out {
        /// Their seat.
        seat: usize,
        /// When and why.
        exit: Exit,
    },
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The seats of the winning side. There are none after a draw, and one side alone wins
    /// only by reaching a goal.
    pub winners: Vec<usize>,
    /// Each seat's place, from 1. Team mates share one, and so do sides that fell together.
    pub places: Vec<usize>,
}

/// The state of a match. It has no clock: the caller says when a tick ends.
///
/// A tick has three phases. Every player acts, through [`Match::act`] and then gravity; attacks
/// and top-outs are gathered from all; and then they are resolved. A seat touches no other in the
/// first phase, so the order in which seats act makes no difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    setup: Arc<Setup>,
    tick: Tick,
    seats: Vec<Seat>,
    targeting: Vec<Targeting>,
    news: News,
    outcome: Option<Outcome>,
}

/// One player's attacks of one tick, on their way.
struct Volley {
    from: usize,
    to: usize,
    parts: Vec<u32>,
}

impl Volley {
    fn lines(&self) -> u32 {
        self.parts.iter().sum()
    }
}

impl Match {
    /// A match at the start of tick 0, with everyone's first piece in play.
    pub fn new(setup: Setup) -> Self {
        Self::trying(setup, None)
    }

    /// The same, with cards that one seat only rehearses.
    pub(super) fn trying(setup: Setup, trial: Option<(usize, &[Card])>) -> Self {
        let (players, has_cards) = (setup.players(), setup.has_cards() || trial.is_some());
        let news = if has_cards { News::at_start(players.len()) } else { News::default() };
        let seat = |index| {
            let tried = trial.filter(|trial| trial.0 == index).map_or(&[][..], |trial| trial.1);
            Seat::new(&setup, index, has_cards.then(|| Hand::new(&setup, index, tried)), &news)
        };
        Self {
            tick: 0,
            seats: (0..players.len()).map(seat).collect(),
            news,
            targeting: players
                .iter()
                .map(|player| Targeting::new(setup.seed(), player.key))
                .collect(),
            outcome: None,
            setup: Arc::new(setup),
        }
    }

    /// The rules, seed and players.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The tick in progress, which is also the number of ticks that have ended.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Every player's state, in seat order.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub(crate) fn news(&self) -> &News {
        &self.news
    }

    /// The result, once there is one. Nothing changes after that.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Applies an action within the current tick. Returns whether it had any effect.
    ///
    /// # Panics
    /// If there is no such seat.
    pub fn act(&mut self, seat: usize, action: Action, on_event: &mut impl FnMut(Event)) -> bool {
        if self.outcome.is_some() {
            return false;
        }
        let effect = self.seats[seat].act(self.setup.rules(), &self.news, self.tick, action);
        if let Effect::Locked(lock) = effect {
            on_event(Event::Locked { seat, lock });
        }
        !matches!(effect, Effect::Nothing)
    }

    /// Ends the current tick.
    pub fn end_tick(&mut self, on_event: &mut impl FnMut(Event)) {
        if self.outcome.is_some() {
            return;
        }
        let has_cards = self.news.is_kept();
        if has_cards {
            self.play_cards();
        }
        let rules = self.setup.rules();
        for (index, seat) in self.seats.iter_mut().enumerate() {
            if let Some(lock) = seat.finish_tick(rules, &self.news, self.tick) {
                on_event(Event::Locked { seat: index, lock });
            }
        }
        let volleys = self.gather_attacks();
        self.deliver(&volleys, on_event);
        if has_cards {
            self.pass_on_news(on_event);
        }
        self.resolve_exits(on_event);
        self.tick += 1;
    }

    /// Plays one tick from `log`. Returns false, and does nothing, if the match is over or the log
    /// does not yet hold this tick for every player who is standing.
    pub fn step(&mut self, log: &Log, on_event: &mut impl FnMut(Event)) -> bool {
        let known = |(seat, state): (usize, &Seat)| {
            state.exit().is_some() || log.track(seat).ticks() > self.tick
        };
        if self.outcome.is_some() || !self.seats.iter().enumerate().all(known) {
            return false;
        }
        for seat in 0..self.seats.len() {
            for action in log.track(seat).actions_at(self.tick) {
                self.act(seat, action, on_event);
            }
        }
        self.end_tick(on_event);
        true
    }

    /// Chooses every target before any attack is delivered, so that no choice sees another's effect.
    fn gather_attacks(&mut self) -> Vec<Volley> {
        let mut volleys = Vec::new();
        for from in 0..self.seats.len() {
            let parts = self.seats[from].take_outgoing();
            if parts.is_empty() {
                continue;
            }
            let (aim, candidates) = (self.seats[from].aim(), self.opponents_of(from));
            if let Some(to) = self.targeting[from].choose(aim, candidates, &self.setup, &self.seats)
            {
                volleys.push(Volley { from, to, parts });
            }
        }
        volleys.sort_by_key(|volley| self.setup.players()[volley.from].key);
        volleys
    }

    /// The standing opponents in key order or, if the last have just fallen, those.
    fn opponents_of(&self, seat: usize) -> Vec<usize> {
        let players = self.setup.players();
        let mut opponents: Vec<usize> = (0..players.len())
            .filter(|&other| !players[seat].sides_with(&players[other]))
            .collect();
        let longest = opponents.iter().map(|&other| self.lasted(other)).max();
        opponents.retain(|&other| Some(self.lasted(other)) == longest);
        opponents.sort_by_key(|&other| players[other].key);
        opponents
    }

    fn deliver(&mut self, volleys: &[Volley], on_event: &mut impl FnMut(Event)) {
        for volley @ &Volley { from, to, .. } in volleys {
            let answer = volleys.iter().find(|other| (other.from, other.to) == (to, from));
            let crossed = answer.map_or(0, |answer| answer.lines().min(volley.lines()));
            self.send(from, to, (&volley.parts, crossed), 0, on_event);
        }
    }

    /// Queues garbage, less the lines that crossed with an attack. `depth` cards in a row caused it.
    fn send(
        &mut self,
        from: usize,
        to: usize,
        (parts, crossed): (&[u32], u32),
        depth: u8,
        on_event: &mut impl FnMut(Event),
    ) {
        let (players, lines) = (self.setup.players(), parts.iter().sum());
        let attacker = (!players[from].sides_with(&players[to])).then(|| self.setup.rank_of(from));
        self.seats[to].receive(self.tick, parts, crossed, attacker);
        if attacker.is_some() {
            self.targeting[to].last_attacker = attacker;
            self.tell_of_attack(from, to, lines, depth);
        }
        on_event(Event::Sent { from, to, lines });
    }

    fn resolve_exits(&mut self, on_event: &mut impl FnMut(Event)) {
        let mut someone_fell = false;
        for (seat, state) in self.seats.iter().enumerate() {
            if let Some(exit) = state.exit().filter(|exit| exit.tick == self.tick) {
                on_event(Event::Out { seat, exit });
                someone_fell = true;
            }
        }
        let out_of_time = self.tick + 1 == MAX_TICKS;
        if !(someone_fell || out_of_time) {
            return;
        }
        let players = self.setup.players();
        let seats = 0..players.len();
        let side_of = |seat: usize| {
            seats.clone().filter(move |&other| players[seat].sides_with(&players[other]))
        };
        let finished = |seat: usize| {
            self.seats[seat].exit().is_some_and(|exit| exit.cause == ExitCause::Finished)
        };
        // To reach a goal is better than to last.
        let merit = |seat| side_of(seat).map(|mate| (finished(mate), self.lasted(mate))).max();
        // Each side counts once, through its first seat.
        let sides: Vec<usize> =
            seats.clone().filter(|&seat| side_of(seat).next() == Some(seat)).collect();
        let best = sides.iter().filter_map(|&side| merit(side)).max();
        let leaders: Vec<usize> =
            sides.iter().copied().filter(|&side| merit(side) == best).collect();
        let winners = match (best, &leaders[..]) {
            (Some((true, _)), &[side]) => side_of(side).collect(),
            (Some((false, Tick::MAX)), &[side]) if sides.len() > 1 => side_of(side).collect(),
            (Some((false, Tick::MAX)), _) if !out_of_time => return,
            _ => Vec::new(),
        };
        let place = |seat| 1 + sides.iter().filter(|&&side| merit(side) > merit(seat)).count();
        self.outcome = Some(Outcome { winners, places: seats.clone().map(place).collect() });
    }

    fn lasted(&self, seat: usize) -> Tick {
        self.seats[seat].exit().map_or(Tick::MAX, |exit| exit.tick)
    }

    #[cfg(test)]
    pub(crate) fn seat_mut(&mut self, seat: usize) -> &mut Seat {
        &mut self.seats[seat]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Name;
    use crate::rules::{Facing, Fixed, Piece, Placement, Preset};
    use crate::sim::{Aim, Player};

    /// A match without gravity, in which each cleared row sends two lines.
    struct Table(Match);

    impl Table {
        fn new(teams: &[Option<u8>]) -> Self {
            let mut rules = Preset::Standard.rules();
            rules.attack.clears = [2, 4, 6, 8];
            rules.attack.combo_table = vec![0];
            rules.gravity.rows_per_tick = Fixed::ZERO;
            rules.gravity.ramp = None;
            let player = |(&team, key)| Player { team, ..Player::new(Name::new("P"), key) };
            Self(Match::new(
                Setup::new(rules, 1, teams.iter().zip(0..).map(player).collect()).unwrap(),
            ))
        }

        fn attack(&mut self, seat: usize, lines: usize) -> &mut Self {
            let picture = [vec!["#........."], vec!["#########."; lines / 2]].concat();
            self.0.seats[seat]
                .arrange(&picture, Placement { piece: Piece::I, facing: Facing::East, x: 7, y: 9 });
            self.act(seat, Action::HardDrop)
        }

        fn act(&mut self, seat: usize, action: Action) -> &mut Self {
            self.0.act(seat, action, &mut drop);
            self
        }

        fn wait(&mut self, ticks: Tick) -> &mut Self {
            (0..ticks).for_each(|_| self.0.end_tick(&mut drop));
            self
        }

        fn waiting(&self) -> Vec<u64> {
            self.0.seats.iter().map(|seat| seat.ledger().waiting()).collect()
        }

        fn result(&self) -> Option<(Vec<usize>, Vec<usize>)> {
            self.0.outcome.clone().map(|outcome| (outcome.winners, outcome.places))
        }
    }

    #[test]
    fn crossing_attacks_cancel_on_one_tick_or_in_flight() {
        for gap in [0, 1, 19] {
            let duel = || Table::new(&[None; 2]);
            assert_eq!(duel().attack(0, 4).wait(gap).attack(1, 4).wait(1).waiting(), [0, 0]);
            assert_eq!(duel().attack(0, 6).wait(gap).attack(1, 4).wait(1).waiting(), [0, 2]);
            assert_eq!(duel().attack(0, 4).wait(gap).attack(1, 6).wait(1).waiting(), [2, 0]);
        }
    }

    #[test]
    fn everyone_is_dealt_the_same_pieces() {
        let table = Table::new(&[None; 16]);
        assert!(table.0.seats.iter().all(|seat| seat.previews() == table.0.seats[0].previews()));
    }

    #[test]
    fn a_double_top_out_is_a_draw_and_a_tick_apart_is_not() {
        let mut table = Table::new(&[None; 2]);
        while table.0.seats[0].exit().is_none() {
            table.act(0, Action::HardDrop).act(1, Action::HardDrop).wait(1);
        }
        assert_eq!(table.result(), Some((vec![], vec![1, 1])));

        let mut table = Table::new(&[None; 2]);
        table.act(1, Action::Forfeit).wait(1).act(0, Action::Forfeit).wait(1);
        assert_eq!((table.result(), table.0.tick), (Some((vec![0], vec![1, 2])), 1));
    }

    #[test]
    fn players_who_fall_together_share_a_place() {
        let mut table = Table::new(&[None; 5]);
        table
            .act(4, Action::Forfeit)
            .wait(1)
            .act(0, Action::Forfeit)
            .act(2, Action::Forfeit)
            .wait(1);
        assert_eq!(table.result(), None);
        table.act(1, Action::Forfeit).wait(1);
        assert_eq!(table.result(), Some((vec![3], vec![3, 2, 3, 1, 5])));
    }

    #[test]
    fn a_team_wins_together_and_spares_its_own() {
        let mut table = Table::new(&[Some(0), Some(1), Some(0), Some(1)]);
        table.act(1, Action::Forfeit).wait(1).attack(0, 2).wait(1).attack(2, 4).wait(1);
        assert_eq!(table.waiting(), [0, 0, 0, 6]);
        table.act(0, Action::Forfeit).wait(1).act(3, Action::Forfeit).wait(1);
        assert_eq!(table.result(), Some((vec![0, 2], vec![1, 2, 1, 2])));
    }

    #[test]
    fn a_solo_match_runs_until_its_player_is_out() {
        let mut table = Table::new(&[None]);
        assert_eq!(table.attack(0, 4).wait(100).result(), None);
        assert_eq!(table.act(0, Action::Forfeit).wait(1).result(), Some((vec![], vec![1])));
    }

    #[test]
    fn the_time_limit_is_a_draw() {
        let mut table = Table::new(&[None; 3]);
        table.act(0, Action::Forfeit).wait(MAX_TICKS + 5);
        assert_eq!((table.result(), table.0.tick), (Some((vec![], vec![3, 1, 1])), MAX_TICKS));
    }

    #[test]
    fn each_aim_finds_its_target() {
        let mut even = Table::new(&[None; 4]);
        (0..6).for_each(|_| _ = even.attack(0, 2).wait(1));
        assert_eq!(even.waiting(), [0, 4, 4, 4]);

        let mut knockout = Table::new(&[None; 4]);
        knockout.act(2, Action::HardDrop).act(0, Action::Aim(Aim::Knockout));
        assert_eq!(knockout.attack(0, 2).wait(1).attack(0, 2).wait(1).waiting(), [0, 0, 4, 0]);

        let mut payback = Table::new(&[None; 4]);
        payback
            .act(0, Action::HardDrop)
            .act(0, Action::Aim(Aim::Payback))
            .act(3, Action::Aim(Aim::Knockout));
        payback.attack(3, 2).wait(1).attack(0, 6).wait(1).attack(0, 2).wait(1);
        assert_eq!(payback.waiting(), [0, 0, 0, 6]);

        let mut random = Table::new(&[None; 4]);
        random.act(0, Action::Aim(Aim::Random));
        (0..30).for_each(|_| _ = random.attack(0, 2).wait(1));
        let waiting = random.waiting();
        assert!(
            waiting[1..].iter().all(|&lines| lines > 0) && waiting[1..] != [20; 3],
            "{waiting:?}"
        );
    }
}
