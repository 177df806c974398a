//! Puzzles, one after another: those that are due, those of a theme, or a rush.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use counterstack_bot::puzzle::{self, Puzzle, Task, Theme};
use counterstack_bot::review::{Awaited, Decision, Judgement, Shown};
use counterstack_shared::files;

use super::table::Table;
use super::{pick, session};
use crate::input::Controls;
use crate::profile::Profile;
use crate::profile::progress::{Grade, Part, Progress, Source, Try, shipped_puzzles};

pub(crate) const RUSH_TIME: Duration = Duration::from_secs(180);
pub(crate) const RUSH_MISSES: u32 = 3;
/// A rush takes one of every so many, from the easiest up.
const RUSH_STRIDE: usize = 5;
/// A result stays on the board this long.
const LOOK: Duration = Duration::from_millis(650);
/// An answer that takes longer than this for each piece, and one more, is not yet known well.
const SLOW: Duration = Duration::from_secs(6);
/// A missed puzzle comes again after so many others.
const AGAIN_AFTER: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Course {
    Due,
    Theme(Theme),
    Rush,
    /// Those that are due and then shipped ones, for as long as a session allows.
    Session,
}

#[derive(Clone)]
pub(crate) struct Card {
    puzzle: Puzzle,
    pub(crate) source: Option<Source>,
    pub(crate) rating: Option<u16>,
    /// Whether it has been missed in this run.
    is_a_repeat: bool,
}

pub(crate) enum Phase {
    Playing,
    Judging(Awaited),
    /// Whether it was solved, and for how much longer that is shown.
    Decided(bool, Duration),
    Missed(Box<Miss>),
    Over,
}

pub(crate) struct Miss {
    /// The player's, and an answer.
    pub(crate) lines: [Vec<Shown>; 2],
    pub(crate) judgement: Option<Judgement>,
}

pub(crate) struct PuzzleRun {
    pub(crate) course: Course,
    waiting: VecDeque<Card>,
    pub(crate) card: Card,
    /// As it is shown.
    pub(crate) puzzle: Puzzle,
    pub(crate) table: Table,
    pub(crate) phase: Phase,
    judgement: Option<Judgement>,
    /// Only the first try at a card counts.
    has_counted: bool,
    pub(crate) solved: u32,
    pub(crate) missed: u32,
    /// In all, and on this card.
    elapsed: Duration,
    thought: Duration,
}

impl Card {
    fn shipped(shipped: &puzzle::Shipped) -> Self {
        Self {
            puzzle: shipped.puzzle.clone(),
            source: None,
            rating: Some(shipped.rating),
            is_a_repeat: false,
        }
    }
}

/// The soonest first.
pub(crate) fn due(progress: &Progress, now: i64) -> Vec<Card> {
    let due = progress
        .schedule(now)
        .into_iter()
        .take_while(|it| it.0 <= now);
    Vec::from_iter(due.map(|(_, puzzle, source)| Card {
        puzzle: puzzle.clone(),
        source: source.cloned(),
        rating: None,
        is_a_repeat: false,
    }))
}

impl Course {
    fn cards(self, progress: &Progress, now: i64) -> Vec<Card> {
        let all = shipped_puzzles();
        // Those that are yet to be solved come first.
        let shipped = |theme: Option<Theme>| {
            let own = all
                .iter()
                .filter(|it| theme.is_none_or(|theme| it.puzzle.task.theme() == theme));
            let (solved, open): (Vec<_>, Vec<_>) =
                own.partition(|it| progress.has_solved(&it.puzzle));
            Vec::from_iter(open.into_iter().chain(solved).map(Card::shipped))
        };
        match self {
            Self::Due => due(progress, now),
            Self::Theme(theme) => shipped(Some(theme)),
            Self::Session => [due(progress, now), shipped(None)].concat(),
            Self::Rush => Vec::from_iter(
                all.chunks(RUSH_STRIDE)
                    .map(|it| Card::shipped(&it[pick(it.len())])),
            ),
        }
    }
}

impl PuzzleRun {
    /// There is none with no puzzle to give.
    pub(crate) fn start(course: Course, profile: &Profile) -> Option<Self> {
        let mut waiting = VecDeque::from(course.cards(profile.progress(), files::unix_time()));
        let card = waiting.pop_front()?;
        let puzzle = Self::varied(course, &card, profile);
        Some(Self {
            course,
            waiting,
            card,
            table: Table::of(puzzle.stage().start()),
            puzzle,
            phase: Phase::Playing,
            judgement: None,
            has_counted: false,
            solved: 0,
            missed: 0,
            elapsed: Duration::ZERO,
            thought: Duration::ZERO,
        })
    }

    fn varied(course: Course, card: &Card, profile: &Profile) -> Puzzle {
        card.puzzle.varied(match course {
            Course::Rush => pick(8),
            _ => profile.progress().times_tried(&card.puzzle),
        })
    }

    /// After this one.
    pub(crate) fn left(&self) -> usize {
        self.waiting.len()
    }

    pub(crate) fn pieces_left(&self) -> usize {
        self.puzzle.pieces().saturating_sub(self.table.line().len())
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        match self.course {
            Course::Rush => Some(RUSH_TIME.saturating_sub(self.elapsed)),
            Course::Session => Some(session::PART_TIME.saturating_sub(self.elapsed)),
            Course::Due | Course::Theme(_) => None,
        }
    }

    /// Call it on every frame.
    pub(crate) fn play(
        &mut self,
        profile: &mut Profile,
        span: Range<Duration>,
        controls: &mut Controls,
    ) {
        let (passed, puzzle) = (span.end - span.start, &self.puzzle);
        self.table.play(span, controls, &mut |table| {
            let is_out = table.seat().exit().is_some();
            table.is_stopped = is_out
                || table.line().len() >= puzzle.pieces()
                || puzzle.is_solved_by(table.line());
        });
        if self.course != Course::Rush || matches!(self.phase, Phase::Playing) {
            self.elapsed += passed;
        }
        match &mut self.phase {
            Phase::Playing if self.table.is_stopped => self.judge(profile),
            Phase::Playing if self.course == Course::Rush && self.elapsed >= RUSH_TIME => {
                self.end(profile)
            }
            Phase::Playing => self.thought += passed,
            Phase::Judging(awaited) => {
                if let Some(judgement) = awaited.poll().cloned() {
                    let is_solved = puzzle::is_as_good(&judgement);
                    self.judgement = Some(judgement);
                    self.decide(profile, is_solved);
                }
            }
            Phase::Decided(_, left) if *left > passed => *left -= passed,
            Phase::Decided(false, _) if self.course != Course::Rush => self.show_the_miss(),
            Phase::Decided(..) => self.next(profile),
            Phase::Missed(_) | Phase::Over => {}
        }
    }

    fn judge(&mut self, profile: &mut Profile) {
        let is_solved = self.puzzle.is_solved_by(self.table.line());
        let tried = self
            .table
            .last()
            .filter(|_| !is_solved && self.puzzle.task == Task::Best);
        match tried.and_then(|(shown, start)| Decision::alone(start, &shown.lock)) {
            Some(decision) => self.phase = Phase::Judging(Awaited::of(decision)),
            None => self.decide(profile, is_solved),
        }
    }

    fn decide(&mut self, profile: &mut Profile, is_solved: bool) {
        self.phase = Phase::Decided(is_solved, LOOK);
        self.table.is_stopped = true;
        if std::mem::replace(&mut self.has_counted, true) {
            return;
        }
        if !self.card.is_a_repeat {
            *if is_solved {
                &mut self.solved
            } else {
                &mut self.missed
            } += 1;
        }
        if !is_solved && !self.card.is_a_repeat && self.course != Course::Rush {
            let again = Card {
                is_a_repeat: true,
                ..self.card.clone()
            };
            self.waiting
                .insert(self.waiting.len().min(AGAIN_AFTER), again);
        }
        let grade = match is_solved {
            false => Grade::Missed,
            true if self.thought > SLOW * (1 + self.puzzle.pieces() as u32) => Grade::Slow,
            true => Grade::Solved,
        };
        let (id, at) = (self.card.puzzle.id(), files::unix_time());
        profile.note_progress(move |progress| {
            _ = progress
                .tries
                .entry(id)
                .or_default()
                .insert(Try { at, grade })
        });
    }

    fn show_the_miss(&mut self) {
        let judgement = self.judgement.take();
        // The reasons speak of the judgement's own line.
        let better = judgement
            .as_ref()
            .map(|it| self.puzzle.stage().play(&it.better));
        let answer = better
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.puzzle.answer());
        self.phase = Phase::Missed(Box::new(Miss {
            lines: [self.table.line().into(), answer],
            judgement,
        }));
    }

    /// It counts as a miss.
    pub(crate) fn give_up(&mut self, profile: &mut Profile) {
        if matches!(self.phase, Phase::Playing) {
            self.decide(profile, false);
            if self.course != Course::Rush {
                self.show_the_miss();
            }
        }
    }

    /// The same position again. With pieces placed, that counts as a miss, and in a rush it is not on offer.
    pub(crate) fn retry(&mut self, profile: &mut Profile) {
        let is_playing = matches!(self.phase, Phase::Playing);
        if self.course != Course::Rush && (is_playing || matches!(self.phase, Phase::Missed(_))) {
            if is_playing && !self.table.line().is_empty() {
                self.decide(profile, false);
            }
            self.lay_out();
        }
    }

    fn lay_out(&mut self) {
        self.table = Table::of(self.puzzle.stage().start());
        (self.phase, self.judgement) = (Phase::Playing, None);
    }

    pub(crate) fn next(&mut self, profile: &mut Profile) {
        let is_over = self.time_left() == Some(Duration::ZERO)
            || (self.course == Course::Rush && self.missed >= RUSH_MISSES);
        let Some(card) = self.waiting.pop_front().filter(|_| !is_over) else {
            return self.end(profile);
        };
        self.puzzle = Self::varied(self.course, &card, profile);
        (self.card, self.has_counted, self.thought) = (card, false, Duration::ZERO);
        self.lay_out();
    }

    /// A rush that is left counts for what it has come to, and a puzzle that is left half done as a miss.
    pub(crate) fn leave(&mut self, profile: &mut Profile) {
        if matches!(self.phase, Phase::Playing) && !self.table.line().is_empty() {
            self.decide(profile, false);
        }
        if self.course == Course::Rush && self.solved > 0 && !matches!(self.phase, Phase::Over) {
            self.end(profile);
        }
    }

    fn end(&mut self, profile: &mut Profile) {
        (self.phase, self.table.is_stopped) = (Phase::Over, true);
        let rush = (files::unix_time(), self.solved);
        match self.course {
            Course::Rush => profile.note_progress(move |progress| _ = progress.rushes.insert(rush)),
            Course::Session => session::finish(profile, Part::Puzzles),
            Course::Due | Course::Theme(_) => {}
        }
    }
}
