//! One offline game: its clock, its CPUs, and the help that the player may ask for.

use std::ops::Range;
use std::time::Duration;

use counterstack_bot::{Adviser, Cpu, Ghost, Opponent, Pilot, Threaded, press_keys, rival_of};
use counterstack_shared::cards::{Card, Handicap};
use counterstack_shared::formats::replay::{Against, Playback, Replay};
use counterstack_shared::rules::{Preset, Rules};
use counterstack_shared::sim::{
    Action, Drill, Event, ExitCause, Help, Match, Seat, Timeline, Undoable,
};
use counterstack_shared::{Name, files, tick_at, time_of};

use super::{Mode, random};
use crate::input::{ActionTarget, Controls, PieceInPlay};
use crate::profile::records::{Duel, Trial, Verdict};

/// A match that is given up within this many pieces was a false start, not a loss.
const FALSE_START_PIECES: u32 = 10;

/// Why a duel leaves the rating alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unrated {
    Assisted,
    Late,
    /// It is not on the ladder, or not at its own pace.
    Opponent,
    Rules,
}

impl Unrated {
    /// The rating of `opponent` under `rules`.
    pub(crate) fn check(opponent: Option<&Opponent>, rules: &Rules) -> Result<f64, Self> {
        let rating = opponent.and_then(Opponent::rating).ok_or(Self::Opponent)?;
        if *rules == Preset::Standard.rules() {
            Ok(rating)
        } else {
            Err(Self::Rules)
        }
    }
}

pub(crate) struct LocalGame {
    mode: Mode,
    play: Undoable,
    /// Each with its seat.
    pilots: Vec<(usize, Pilot<Threaded>)>,
    /// Started with the first hint.
    adviser: Option<Adviser<Threaded>>,
    /// Time played, without pauses.
    elapsed: Duration,
    /// Whether a CPU was late before the game was saved.
    was_late: bool,
    /// For a retry, a replay that passes through its start. Undo can take that out of its own log.
    pub(super) origin: Option<Replay>,
    /// The wins that take its set, if the player has set any.
    pub(super) first_to: Option<u8>,
}

impl LocalGame {
    /// A match of several.
    pub(crate) fn new(mode: Mode, player: &Name, rules: Rules) -> Self {
        Self::with_handicap(mode, player, rules, (0, Handicap::default()))
    }

    /// The same, with one seat held back. The rules must allow that.
    pub(crate) fn with_handicap(
        mode: Mode,
        player: &Name,
        rules: Rules,
        (seat, handicap): (usize, Handicap),
    ) -> Self {
        let mut cards = vec![Vec::new(); seat + 1];
        cards[seat].extend(handicap.card());
        let setup = mode.setup(player, rules, &cards, random());
        Self::resume(Undoable::new(setup), mode, false)
    }

    /// As a round of a set that so many wins take. With 0 the set has no end, unless it has a draft.
    pub(crate) fn played_to(self, wins: u8) -> Self {
        Self {
            first_to: (wins > 0).then_some(wins),
            ..self
        }
    }

    pub(crate) fn trial(trial: Trial, player: &Name) -> Self {
        Self::dealt(trial, player, random())
    }

    /// A trial on a seed that a server has chosen.
    pub(crate) fn dealt(trial: Trial, player: &Name, seed: u64) -> Self {
        Self::resume(
            Undoable::new(trial.setup(player, seed)),
            Mode::Trial(trial),
            false,
        )
    }

    /// `drill` must have been checked.
    pub(crate) fn free(player: &Name, rules: Rules, drill: Drill) -> Self {
        let setup = Mode::Free
            .setup(player, rules, &[], random())
            .with_drill(drill);
        Self::resume(
            Undoable::new(setup.expect("the drill was checked")),
            Mode::Free,
            false,
        )
    }

    /// Takes over `seat` where `playback` stands, unless that player's match is over by then. With
    /// no `cpu`, it is played against the recorded attacks.
    pub(crate) fn retry(
        playback: &Playback,
        seat: usize,
        player: &Name,
        cpu: Option<Cpu>,
    ) -> Option<Self> {
        let recorded = playback.game().setup().players();
        let mut names = vec![player.clone()];
        for (_, other) in recorded
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != seat)
        {
            let name = cpu
                .as_ref()
                .map_or(other.name.clone(), |cpu| Name::new(cpu.name()));
            names.push(name.made_unique(|name| names.contains(name)));
        }
        names[..=seat].rotate_left(1);
        let against = match cpu {
            None if recorded.len() > 1 => Against::RecordedAttacks,
            _ => Against::LiveOpponents,
        };
        let play = playback.retry(seat, against, &names)?;
        let origin = Some(Replay::of(play.timeline(), 0));
        let mode = Mode::Retry {
            seat,
            from: playback.game().tick(),
            cpu: cpu.map(Box::new),
        };
        Some(Self {
            origin,
            ..Self::resume(play, mode, false)
        })
    }

    pub(super) fn resume(play: Undoable, mode: Mode, was_late: bool) -> Self {
        let game = play.timeline().game();
        let pilots = mode
            .seating(game.seats().len())
            .map(|(seat, cpu)| (seat, cpu.pilot(game.setup().rules(), random())));
        let pilots = pilots.collect();
        let elapsed = time_of(game.tick());
        Self {
            mode,
            play,
            pilots,
            adviser: None,
            elapsed,
            was_late,
            origin: None,
            first_to: None,
        }
    }

    /// Each seat's own cards.
    pub(crate) fn cards(&self) -> Vec<Vec<Card>> {
        self.game()
            .setup()
            .players()
            .iter()
            .map(|player| player.cards.clone())
            .collect()
    }

    /// The seat of each loser who has cards to choose from, with those cards.
    pub(crate) fn offers(&self) -> Vec<(usize, Vec<Card>)> {
        let setup = self.game().setup();
        let outcome = self.game().outcome();
        let winners = outcome.map_or(&[][..], |outcome| &outcome.winners);
        let has_lost = |seat: &usize| !(winners.is_empty() || winners.contains(seat));
        let offer = |seat: usize| {
            let player = &setup.players()[seat];
            let drafted =
                Vec::from_iter(player.cards.iter().filter(|it| !it.is_handicap()).cloned());
            (
                seat,
                setup.rules().offer(setup.seed(), player.key, &drafted),
            )
        };
        let offers = (0..setup.players().len()).filter(has_lost).map(offer);
        offers
            .filter(|(_, cards)| self.mode.is_a_set() && !cards.is_empty())
            .collect()
    }

    /// For the rounds after this one.
    pub(super) fn change_partner(&mut self, partner: &Opponent) {
        self.mode.change_partner(partner);
    }

    /// The next game on the same terms, but with `cards`. The CPUs keep what they have learnt of
    /// the player.
    pub(crate) fn again(&self, cards: &[Vec<Card>]) -> Self {
        if let Mode::Retry { seat, from, cpu } = self.mode.clone() {
            let origin = self.origin.clone().unwrap_or_else(|| self.replay());
            let mut playback = Playback::new(origin.into()).expect("it has been played");
            let player = &self.game().setup().players()[seat].name;
            // With no origin, an undo may have left a line in which the player did not last so long.
            let retry = [from, 0].into_iter().find_map(|tick| {
                playback.seek(tick);
                Self::retry(&playback, seat, player, cpu.as_deref().cloned())
            });
            return retry.expect("the player was standing at the start");
        }
        let setup = self.game().setup();
        let mode = self.mode.clone();
        let player = &setup.players()[0].name;
        let rules = setup.rules();
        let mut next = mode.setup(player, rules.clone(), cards, random());
        if let Some(drill) = setup.drill() {
            next = next.with_drill(drill.clone()).expect("it has been played");
        }
        let pilots = mode.cpus().iter().zip(&self.pilots);
        Self {
            play: Undoable::new(next),
            pilots: pilots
                .map(|(cpu, (seat, pilot))| (*seat, cpu.next_pilot(pilot, rules, random())))
                .collect(),
            mode,
            adviser: None,
            elapsed: Duration::ZERO,
            was_late: false,
            origin: None,
            first_to: self.first_to,
        }
    }

    pub(crate) fn mode(&self) -> &Mode {
        &self.mode
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        self.play.timeline()
    }

    pub(crate) fn game(&self) -> &Match {
        self.timeline().game()
    }

    pub(crate) fn own_seat(&self) -> Option<&Seat> {
        self.mode.own().map(|own| &self.game().seats()[own])
    }

    /// Each CPU's seat and pilot.
    pub(crate) fn pilots(&self) -> impl Iterator<Item = (usize, &Pilot<Threaded>)> {
        self.pilots.iter().map(|(seat, pilot)| (*seat, pilot))
    }

    /// Plays a span of real time, each key in the tick in which it moved. `people` are in seat order.
    pub(crate) fn play(
        &mut self,
        span: Range<Duration>,
        people: &mut [&mut Controls],
        on_event: &mut impl FnMut(Event),
    ) {
        let mut moment = span.start;
        let seats = self.mode.people();
        loop {
            let until_tick = time_of(self.game().tick() + 1).saturating_sub(self.elapsed);
            let is_last = until_tick > span.end - moment || self.game().outcome().is_some();
            let step = if is_last {
                span.end - moment
            } else {
                until_tick
            };
            moment += step;
            for (&seat, controls) in seats.iter().zip(people.iter_mut()) {
                controls.play_until(
                    moment,
                    &mut Seated {
                        play: &mut self.play,
                        seat,
                        on_event,
                    },
                );
            }
            self.advance(step, on_event);
            if is_last {
                return;
            }
        }
    }

    /// Plays the ticks that fall due in `passed`.
    pub(super) fn advance(&mut self, passed: Duration, on_event: &mut impl FnMut(Event)) {
        self.elapsed += passed;

        while self.game().tick() < tick_at(self.elapsed) && self.game().outcome().is_none() {
            let pilots = self.pilots.iter_mut().map(|(seat, pilot)| (*seat, pilot));
            press_keys(&mut self.play, pilots, on_event);
            self.play.end_tick(on_event);
        }
    }

    /// An action of the player's. Returns whether it had any effect.
    pub(crate) fn act(&mut self, action: Action, on_event: &mut impl FnMut(Event)) -> bool {
        self.mode
            .own()
            .is_some_and(|own| self.play.act(own, action, on_event))
    }

    #[cfg(test)]
    pub(super) fn act_as(&mut self, seat: usize, action: Action) {
        self.play.act(seat, action, &mut drop);
    }

    pub(crate) fn ask_for_hint(&mut self) {
        if let Some(own) = self.mode.own().filter(|_| self.mode.allows_help())
            && self.act(Action::Helped(Help::Hint), &mut drop)
        {
            let game = self.play.timeline().game();
            let adviser = self
                .adviser
                .get_or_insert_with(|| Adviser::new(Threaded::spawn()));
            adviser.ask(
                game.setup().rules(),
                &game.seats()[own],
                rival_of(game, own),
                game.tick(),
            );
        }
    }

    /// The hint for the piece in play, once it has come.
    pub(crate) fn hint(&mut self) -> Vec<Ghost> {
        let (Some(adviser), Some(own)) = (&mut self.adviser, self.mode.own()) else {
            return Vec::new();
        };
        adviser
            .hint(&self.play.timeline().game().seats()[own])
            .to_vec()
    }

    /// Returns whether there was a piece to take back.
    pub(crate) fn undo(&mut self) -> bool {
        self.travel(Undoable::undo)
    }

    /// Returns whether there was a piece to play again.
    pub(crate) fn redo(&mut self) -> bool {
        self.travel(Undoable::redo)
    }

    fn travel(&mut self, step: fn(&mut Undoable) -> bool) -> bool {
        let moved = self.mode.allows_help() && step(&mut self.play);
        if moved {
            self.elapsed = time_of(self.game().tick());
            self.pilots.iter_mut().for_each(|(_, pilot)| pilot.rewind());
        }
        moved
    }

    pub(crate) fn give_up(&mut self) {
        self.act(Action::Forfeit, &mut drop);
        self.play.end_tick(&mut drop);
    }

    /// Whether the player, or without one anybody, has placed a piece.
    pub(crate) fn has_begun(&self) -> bool {
        if let Mode::Retry { from, .. } = self.mode {
            return self.game().tick() != from;
        }
        let placed = |seat: &Seat| seat.stats().pieces > 0;
        self.own_seat()
            .map_or_else(|| self.game().seats().iter().any(placed), placed)
    }

    /// Ends the tick in progress, so that its keys are in the record.
    pub(crate) fn settle(&mut self) {
        self.play.end_tick(&mut drop);
    }

    pub(super) fn replay(&self) -> Replay {
        Replay::of(self.timeline(), files::unix_time())
    }

    /// Whether this device has held a CPU back.
    pub(crate) fn is_late(&self) -> bool {
        self.was_late || self.pilots().any(|(_, pilot)| pilot.is_late())
    }

    /// For a duel with a CPU, the opponent's rating or why it does not count.
    pub(crate) fn stakes(&self) -> Option<Result<f64, Unrated>> {
        let seat = self.own_seat()?;
        let (Mode::Versus { .. }, [cpu]) = (&self.mode, self.mode.cpus()) else {
            return None;
        };
        let setup = self.game().setup();
        Some(match Unrated::check(cpu.opponent(), setup.rules()) {
            Ok(_) if setup.has_cards() => Err(Unrated::Rules),
            Ok(_) if seat.stats().assisted => Err(Unrated::Assisted),
            Ok(_) if self.is_late() => Err(Unrated::Late),
            stakes => stakes,
        })
    }

    /// For the player, once the game is over.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        Some(match self.game().outcome()?.winners[..] {
            [] => Verdict::Draw,
            [winner] if Some(winner) == self.mode.own() => Verdict::Win,
            _ => Verdict::Loss,
        })
    }

    /// What goes in the records, once a duel with a CPU is over.
    pub(crate) fn duel(&self) -> Option<Duel> {
        let stakes = self.stakes()?;
        let seat = self.own_seat()?;
        let verdict = self.verdict()?;
        let gave_up = seat
            .exit()
            .is_some_and(|exit| exit.cause == ExitCause::Forfeit);
        (!gave_up || seat.stats().pieces >= FALSE_START_PIECES).then(|| Duel {
            at: files::unix_time(),
            opponent: Name::new(self.mode.cpus()[0].name()),
            verdict,
            assisted: seat.stats().assisted,
            against: stakes.ok().map(|rating| rating as u16),
            seed: Some(self.game().setup().seed()),
        })
    }
}

struct Seated<'a, F> {
    play: &'a mut Undoable,
    seat: usize,
    on_event: &'a mut F,
}

impl<F: FnMut(Event)> ActionTarget for Seated<'_, F> {
    fn piece_in_play(&self) -> Option<PieceInPlay> {
        PieceInPlay::of(&self.play.timeline().game().seats()[self.seat])
    }

    fn act(&mut self, action: Action) -> bool {
        self.play.act(self.seat, action, self.on_event)
    }
}

#[cfg(test)]
mod tests;
