//! Games on one machine, one after another: the countdown, pausing, results, drafts and rematches.

mod result;
mod saving;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::time::Duration;

use counterstack_shared::cards::Card;
use counterstack_shared::files::Recorder;
use counterstack_shared::rules::{DraftRules, Fixed};
use counterstack_shared::sim::{Event, SetScore};
pub(crate) use result::{RatingChange, RoundResult};

use super::{CardOffer, LocalGame, Mode};
use crate::input::Controls;
use crate::profile::Profile;

const COUNTDOWN: Duration = Duration::from_secs(3);
/// Counted at double speed: someone who has just asked for it is ready.
const QUICK_COUNTDOWN: Duration = Duration::from_millis(1500);

pub(crate) enum Phase {
    Countdown {
        left: Duration,
        whole: Duration,
    },
    Running,
    /// Stopped with no menu in the way, so that an onlooker can study the plans.
    Frozen,
    Paused,
    Over(Box<RoundResult>),
    /// Each loser's seat and offer, the first to be shown first.
    Drafting {
        seats: Vec<usize>,
        offers: Vec<CardOffer>,
    },
    /// Nothing is left to play or to save.
    Closed,
}

/// What the player can ask for. One that does not fit the phase is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Pause,
    Resume,
    /// Count down at double speed, from the start.
    Hurry,
    /// Or unfreeze.
    Freeze,
    Hint,
    Undo,
    Redo,
    /// After a result, the draft, the next round or a new set. Before one, the round again.
    PlayAgain,
    GiveUp,
    /// Take the card at this place in the first offer, and go on.
    Pick(usize),
    /// Go on from a draft in which the player has no choice.
    EndDraft,
    /// Save the round to its last key, since the program may be about to end.
    Save,
    /// End it all. A match keeps its replay as far as it went, and practice leaves nothing.
    Quit,
    /// Stop for now. Whatever can be gone on with is left for the menu to offer.
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetEvent {
    Game(Event),
    /// The boards do not follow from what they were: a new round, an undo or a redo.
    Jumped,
    RoundOver,
    /// This device has begun to hold a CPU back.
    CpuLate,
}

pub(crate) struct LocalSet {
    round: LocalGame,
    score: SetScore,
    phase: Phase,
    recorder: Recorder,
    has_told_of_lateness: bool,
    events: Vec<SetEvent>,
}

impl LocalSet {
    pub(crate) fn start(profile: &mut Profile, round: LocalGame) -> Self {
        let mut set = Self::recorded_by(profile.library.recorder(), round);
        set.begin(profile, COUNTDOWN);
        set
    }

    fn recorded_by(recorder: Recorder, round: LocalGame) -> Self {
        // A set with a draft must have an end.
        let has_an_end = round.game().setup().rules().draft.is_some() && round.mode().is_a_set();
        let first_to = round
            .first_to
            .or(has_an_end.then_some(DraftRules::USUAL_FIRST_TO));
        Self {
            score: SetScore::new(round.game().seats().len(), first_to),
            round,
            phase: Phase::Running,
            recorder,
            has_told_of_lateness: false,
            events: Vec::new(),
        }
    }

    pub(crate) fn round(&self) -> &LocalGame {
        &self.round
    }

    #[cfg(test)]
    pub(super) fn round_mut(&mut self) -> &mut LocalGame {
        &mut self.round
    }

    /// The hint for the piece in play, once it has come.
    pub(crate) fn hint(&mut self) -> Vec<counterstack_bot::Ghost> {
        self.round.hint()
    }

    pub(crate) fn score(&self) -> &SetScore {
        &self.score
    }

    pub(crate) fn phase(&self) -> &Phase {
        &self.phase
    }

    pub(crate) fn take_events(&mut self) -> Vec<SetEvent> {
        std::mem::take(&mut self.events)
    }

    /// Whether the keys belong to the boards.
    pub(crate) fn is_playing(&self) -> bool {
        matches!(
            self.phase,
            Phase::Countdown { .. } | Phase::Running | Phase::Frozen
        )
    }

    /// What is left of the countdown, as one of the usual length would show it.
    pub(crate) fn countdown(&self) -> Option<Duration> {
        let Phase::Countdown { left, whole } = self.phase else {
            return None;
        };
        Some(left.mul_f32(COUNTDOWN.div_duration_f32(whole)))
    }

    pub(crate) fn is_out(&self) -> bool {
        self.round
            .own_seat()
            .is_some_and(|seat| seat.exit().is_some())
    }

    /// It has no end: a top-out can be undone like any other mistake.
    pub(crate) fn is_free_play(&self) -> bool {
        let drill = self.round.game().setup().drill();
        *self.round.mode() == Mode::Free && drill.is_none_or(|drill| drill.goal.is_none())
    }

    /// Whether rounds have been played towards a goal that nobody has reached.
    pub(crate) fn is_mid_set(&self) -> bool {
        self.score.first_to.is_some() && !self.score.is_won() && !self.recorder.results().is_empty()
    }

    fn is_under_way(&self) -> bool {
        self.round.has_begun() && !self.is_out() && self.round.game().outcome().is_none()
    }

    /// Whether leaving would leave anything to resume.
    pub(crate) fn can_be_resumed(&self) -> bool {
        self.is_under_way() || self.is_mid_set() || self.round.mode().is_a_run()
    }

    /// Whether the round can end early only as a loss.
    pub(crate) fn is_at_stake(&self) -> bool {
        let mode = self.round.mode();
        mode.is_a_run() || (self.is_under_way() && matches!(mode, Mode::Versus { .. }))
    }

    fn is_past_its_round(&self) -> bool {
        matches!(
            self.phase,
            Phase::Over(_) | Phase::Drafting { .. } | Phase::Closed
        )
    }

    /// Plays a span of real time. `people` are in seat order.
    pub(crate) fn advance(
        &mut self,
        profile: &mut Profile,
        mut span: Range<Duration>,
        people: &mut [&mut Controls],
    ) {
        if let Phase::Countdown { left, .. } = &mut self.phase {
            let counted = (*left).min(span.end - span.start);
            *left -= counted;
            span.start += counted;
            for controls in people.iter_mut() {
                controls.play_until(span.start, &mut ());
            }
            if left.is_zero() {
                self.phase = Phase::Running;
            }
        }
        if !matches!(self.phase, Phase::Running) {
            return;
        }
        self.round.play(span, people, &mut |event| {
            self.events.push(SetEvent::Game(event))
        });
        self.recorder.note(self.round.timeline());
        if self.round.is_late() && !std::mem::replace(&mut self.has_told_of_lateness, true) {
            self.events.push(SetEvent::CpuLate);
            self.save_progress(profile);
        }
        if self.round.game().outcome().is_some() && !self.is_free_play() {
            self.end_round(profile);
        }
    }

    pub(crate) fn handle(&mut self, profile: &mut Profile, intent: Intent) {
        let is_playing = self.is_playing();
        match (intent, &mut self.phase) {
            (Intent::Pause, _) if is_playing => {
                self.phase = Phase::Paused;
                self.save_progress(profile);
            }
            (Intent::Resume, Phase::Paused) => self.count_down(QUICK_COUNTDOWN),
            (Intent::Freeze, Phase::Running) => self.phase = Phase::Frozen,
            (Intent::Freeze, _) if is_playing => self.phase = Phase::Running,
            (Intent::Hint, Phase::Running) => {
                self.round.ask_for_hint();
                // The mark that help leaves must outlast whatever happens next.
                self.recorder.flush(self.round.timeline());
            }
            (Intent::Undo, _) if is_playing => self.travel(LocalGame::undo),
            (Intent::Redo, _) if is_playing => self.travel(LocalGame::redo),
            (Intent::GiveUp, Phase::Paused) => {
                self.round.give_up();
                self.phase = Phase::Running;
            }
            (Intent::Pick(place), Phase::Drafting { offers, .. }) => {
                offers[0].picked = Some(place);
                self.end_draft(profile);
            }
            (Intent::EndDraft, _) => self.end_draft(profile),
            (Intent::Hurry, Phase::Countdown { .. }) => self.count_down(QUICK_COUNTDOWN),
            (Intent::PlayAgain | Intent::Quit, _) if self.round.mode().is_a_run() => {}
            (Intent::PlayAgain, Phase::Drafting { .. } | Phase::Closed) => {}
            (Intent::PlayAgain, _) => self.play_again(profile),
            (Intent::Save, _) => self.save_progress(profile),
            (Intent::Quit, _) => self.quit(profile),
            (Intent::Leave, _) => self.leave(profile),
            _ => {}
        }
    }

    fn travel(&mut self, step: fn(&mut LocalGame) -> bool) {
        if step(&mut self.round) {
            self.events.push(SetEvent::Jumped);
            self.recorder.flush(self.round.timeline());
        }
    }

    fn count_down(&mut self, whole: Duration) {
        let falls = self.round.game().setup().rules().gravity.rows_per_tick > Fixed::ZERO;
        self.phase = if falls || !self.is_free_play() {
            Phase::Countdown { left: whole, whole }
        } else {
            Phase::Running
        };
    }

    /// A match against CPUs that is cut short is given up. Any other game is simply dropped.
    fn play_again(&mut self, profile: &mut Profile) {
        let is_versus = matches!(self.round.mode(), Mode::Versus { .. });
        if is_versus && self.round.has_begun() && !self.is_past_its_round() {
            self.round.give_up();
            self.end_round(profile);
        }
        self.drop_round(profile);
        self.go_on(profile);
    }

    /// Goes on from a round that is over: to a draft, to the next round or to a new set.
    fn go_on(&mut self, profile: &mut Profile) {
        let mut cards = self.round.cards();
        if self.score.is_won() {
            for own in &mut cards {
                own.retain(Card::is_handicap);
            }
            self.score.wins.fill(0);
            self.recorder.end_set();
            return self.next_round(profile, &cards);
        }
        let offers = self.round.offers().into_iter();
        let (seats, offers): (Vec<_>, _) = offers
            .map(|(seat, cards)| (seat, self.offer(seat, cards)))
            .unzip();
        if seats.is_empty() {
            self.next_round(profile, &cards);
        } else {
            self.phase = Phase::Drafting { seats, offers };
        }
    }

    /// A CPU has chosen at once.
    fn offer(&self, seat: usize, cards: Vec<Card>) -> CardOffer {
        let lost = self.round.timeline();
        let chooser = lost.game().setup().players()[seat].name.clone();
        let mut offer = CardOffer::new(chooser, self.round.mode().people().contains(&seat), cards);
        offer.rehearse(lost, seat);
        if !offer.is_own {
            offer.picked = Some(counterstack_bot::draft(lost, seat, &offer.cards));
        }
        offer
    }

    fn end_draft(&mut self, profile: &mut Profile) {
        let Phase::Drafting { seats, offers } = &self.phase else {
            return;
        };
        if offers[0].taken().is_none() {
            return;
        }
        let mut cards = self.round.cards();
        for (&seat, offer) in seats.iter().zip(offers) {
            cards[seat].extend(offer.taken().cloned());
        }
        self.next_round(profile, &cards);
    }

    fn next_round(&mut self, profile: &mut Profile, cards: &[Vec<Card>]) {
        if !self.round.mode().is_a_set() {
            self.recorder.end_set();
        }
        self.round
            .change_partner(&profile.records().sparring_partner());
        self.round = self.round.again(cards);
        self.has_told_of_lateness = false;
        self.events.push(SetEvent::Jumped);
        self.begin(profile, QUICK_COUNTDOWN);
    }
}
