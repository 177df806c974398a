//! A run of puzzles on the screen, and what is shown after a miss.

use std::time::Duration;

use counterstack_bot::Move;
use counterstack_shared::files::{self, Precision};
use macroquad::math::Rect;

use crate::input::Control;
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Icon, Style, theme};
use crate::play::puzzles::{Course, Miss, Phase, PuzzleRun, RUSH_MISSES};
use crate::play::training::Guide;
use crate::screens::bench::{Banner, Bench};
use crate::screens::comparison::Comparison;
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen, Viewer, keys};
use crate::sound::Cue;
use crate::ui::{GAP, Intent, ROW, Ui};
use crate::view::{commentary, puzzles};

/// The key or the finger that dropped the last piece presses no button for this long.
const LOOK: Duration = Duration::from_millis(400);

pub(in crate::screens) struct Solving {
    run: PuzzleRun,
    bench: Bench,
    comparison: Comparison,
    played_at: Duration,
    /// The player's best rush before this one.
    best: Option<u32>,
}

impl Solving {
    /// There is none with no puzzle to give.
    pub(in crate::screens) fn start(shell: &Shell, course: Course) -> Option<Self> {
        Some(Self {
            run: PuzzleRun::start(course, &shell.profile)?,
            bench: Bench::new(),
            comparison: Comparison::new(),
            played_at: Duration::ZERO,
            best: shell.profile.progress().best_rush(),
        })
    }

    fn title(&self) -> String {
        let (theme, card) = (puzzles::theme(self.run.puzzle.task.theme()), &self.run.card);
        match (card.rating, &card.source) {
            (Some(rating), _) => format!("{theme}  ·  {rating}"),
            (_, Some(_)) => tr_with("puzzle_own", &[("theme", &theme)]),
            _ => theme.to_owned(),
        }
    }

    fn play(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let was_open = !matches!(self.run.phase, Phase::Decided(..));
        let controls = self
            .bench
            .listen(ui, &shell.profile.settings, &self.run.table);
        self.run.play(&mut shell.profile, ui.span.clone(), controls);
        let (run, title) = (&self.run, self.title());
        let text = match run.phase {
            Phase::Decided(true, _) => (tr("puzzle_solved").to_owned(), theme::accent()),
            Phase::Decided(false, _) => (tr("puzzle_missed").to_owned(), theme::CORAL),
            _ if run.table.seat().stats().pieces == 0 || run.pieces_left() == 0 => {
                (puzzles::task(&run.puzzle), theme::TEXT)
            }
            _ => {
                let left = tr_with("puzzle_pieces_left", &[("count", &run.pieces_left())]);
                (
                    format!("{} {left}", puzzles::task(&run.puzzle)),
                    theme::TEXT,
                )
            }
        };
        if let (true, Phase::Decided(is_solved, _)) = (was_open, &run.phase) {
            ui.sound(if *is_solved { Cue::Go } else { Cue::Danger });
        }
        let solved = ("count", &run.solved as _);
        let tally = match run.course {
            Course::Rush => tr_with(
                "puzzle_rush_tally",
                &[solved, ("missed", &run.missed), ("most", &RUSH_MISSES)],
            ),
            Course::Due => tr_with("puzzle_due_tally", &[solved, ("left", &run.left())]),
            _ => tr_with("puzzle_tally", &[solved, ("missed", &run.missed)]),
        };
        let offers = [
            ("give up", tr("puzzle_give_up"), Control::Hint),
            ("again", tr("again"), Control::Restart),
        ];
        let banner = Banner {
            title: &title,
            tally: &tally,
            time_left: run.time_left(),
            text: (&text.0, text.1),
            offers: &offers[..if run.course == Course::Rush { 1 } else { 2 }],
        };
        (self.played_at, self.comparison) = (ui.now, Comparison::new());
        match self.bench.show(
            ui,
            &shell.profile.settings,
            (&mut self.run.table, &Guide::default()),
            &banner,
        ) {
            Some("give up") => self.run.give_up(&mut shell.profile),
            Some("again") => self.run.retry(&mut shell.profile),
            Some(_) => return Next::Back,
            None => {}
        }
        if !self.is_playing() {
            ui.change_screen(None);
        }
        Next::Stay
    }

    fn words(&self, ui: &mut Ui, rect: Rect, miss: &Miss) {
        let mut inner = ui.panel(rect).inset(0.0, -5.0);
        ui.canvas.text(
            inner.cut_top(24.0, 2.0),
            &self.title(),
            Style::display(20.0).color(theme::CORAL),
        );
        let first = miss.lines[1]
            .first()
            .map(|it| Move::of(&it.lock, it.lock.placement.piece));
        let answer =
            first.map(|it| tr_with("puzzle_answer_starts", &[("move", &commentary::place(it))]));
        let parts = match &miss.judgement {
            Some(judgement) => vec![Some(commentary::explanation(judgement, None))],
            None => vec![
                Some(puzzles::task(&self.run.puzzle)),
                puzzles::shortfall(self.run.puzzle.task, &miss.lines[0]),
                answer,
            ],
        };
        let source = self.run.card.source.as_ref().map(|it| {
            let day = files::local_time(it.at, Precision::Day);
            tr_with(
                "puzzle_source",
                &[
                    ("day", &day),
                    ("round", &it.number),
                    ("number", &(it.piece + 1)),
                ],
            )
        });
        let text = Vec::from_iter(parts.into_iter().chain([source]).flatten()).join(" ");
        ui.canvas.fitted_paragraph(inner, &text, Style::body(15.0));
    }

    fn miss(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let Phase::Missed(miss) = &self.run.phase else {
            return Next::Stay;
        };
        let (area, words, [stepping, mut row]) = Comparison::layout(ui);
        self.words(ui, words, miss);
        let names = [
            (tr("study_tried"), theme::TEXT),
            (tr("puzzle_answer"), theme::accent()),
        ];
        self.comparison.draw(ui, area, &miss.lines, names);
        let (source, bindings) = (self.run.card.source.as_ref(), &shell.profile.settings.keys);
        // One that came with imported progress has no replay here.
        let source =
            source.filter(|it| files::modified(&shell.profile.library.path(&it.file)).is_some());
        let game = source.map(|_| row.cut_right((row.w - 12.0) / 3.0, 6.0));
        let [again, next] = row.columns(6.0);
        ui.prefer_focus("next");
        let [again, next, game] = ui.beneath(ui.now < self.played_at + LOOK, |ui| {
            self.comparison.steer(ui, stepping, &miss.lines);
            let label = keys::with_key(ui, tr("again"), bindings, Control::Restart);
            [
                ui.button("again", again, &label) || ui.commanded(bindings, Control::Restart),
                ui.button("next", next, tr("lesson_next")),
                game.is_some_and(|place| ui.button("game", place, tr("puzzle_game"))),
            ]
        });
        if let Some(source) = source.filter(|_| game) {
            return Viewer::at_source(shell, source);
        } else if again {
            self.run.retry(&mut shell.profile);
        } else if next {
            self.run.next(&mut shell.profile);
            ui.change_screen(None);
        }
        Next::back_if(ui.corner_button(ui.corner(), Icon::Left) || ui.take(Intent::Back))
    }

    fn ending(&mut self, shell: &Shell, ui: &mut Ui) -> Next {
        let (run, is_a_rush) = (&self.run, self.run.course == Course::Rush);
        let title = tr_with("puzzle_end", &[("count", &run.solved)]);
        let text = match self.best.filter(|&best| best >= run.solved) {
            _ if !is_a_rush => tr_with("puzzle_end_detail", &[("count", &run.missed)]),
            Some(best) => tr_with("puzzles_rush_best", &[("count", &best)]),
            None if run.solved > 0 => tr("puzzle_rush_record").to_owned(),
            None => String::new(),
        };
        let misses = (is_a_rush && run.missed > 0).then(|| tr("puzzle_rush_misses"));
        let text = format!("{text}\n{}", misses.unwrap_or_default())
            .trim()
            .to_owned();
        let mut rows = ui.dialog((&title, theme::accent()), &text, 1 + usize::from(is_a_rush));
        let [again, leaves] = ui.beneath(ui.now < self.played_at + LOOK, |ui| {
            let again =
                is_a_rush && ui.button("again", rows.cut_top(ui.target(ROW), GAP), tr("again"));
            [
                again,
                ui.button("leave", rows, tr("ok")) || ui.take(Intent::Back),
            ]
        });
        if let Some(fresh) = again.then(|| Self::start(shell, Course::Rush)).flatten() {
            *self = fresh;
        }
        Next::back_if(leaves)
    }
}

impl Screen for Solving {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if self.is_playing() {
            return self.play(shell, ui);
        }
        self.bench
            .listen(ui, &shell.profile.settings, &self.run.table);
        match self.run.phase {
            Phase::Over => self.ending(shell, ui),
            _ => self.miss(shell, ui),
        }
    }

    fn is_playing(&self) -> bool {
        !matches!(self.run.phase, Phase::Missed(_) | Phase::Over)
    }

    fn close(&mut self, shell: &mut Shell) {
        self.run.leave(&mut shell.profile);
    }
}
