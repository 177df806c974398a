//! The book of openers, with the player's own.

use std::path::Path;

use counterstack_bot::book::{self, Hand, Opener};
use counterstack_shared::rules::WIDTH;
use counterstack_shared::text;
use macroquad::math::Rect;

use super::TrainingScreen;
use crate::messages::{about_opener, explain, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::platform::{self, Background};
use crate::play::table;
use crate::play::training::OpenerDrill;
use crate::profile::library::Reviews;
use crate::profile::openers;
use crate::profile::progress::Progress;
use crate::screens::shell::Shell;
use crate::screens::{Alert, Next, Screen};
use crate::ui::{GAP, List, Ui, cycle};

const LINE: f32 = 44.0;
const HANDS: [Hand; 3] = [Hand::Either, Hand::Written, Hand::Mirrored];

pub(super) struct Openers {
    all: Vec<Opener>,
    /// Why some of the player's files are not among them.
    mistakes: Vec<String>,
    list: List,
    hand: usize,
    chance: Option<Chance>,
}

/// Of the opener at a place in the list.
struct Chance {
    of: usize,
    /// Its last item is `None`.
    parts: Background<Option<f32>>,
    sum: f32,
    is_whole: bool,
}

impl Openers {
    pub(super) fn new(shell: &mut Shell) -> Self {
        let (own, errors) = openers::own(&shell.profile.home);
        shell.profile.library.reviews = Reviews::in_home(&shell.profile.home);
        Self {
            all: [book::openers(), &own].concat(),
            mistakes: errors.iter().map(|error| explain(error)).collect(),
            list: List::selecting(0),
            hand: 0,
            chance: None,
        }
    }

    fn chance(&mut self) -> Option<f32> {
        let of = self.list.selected();
        self.chance.take_if(|it| it.of != of);
        let chance = self.chance.get_or_insert_with(|| Chance {
            of,
            parts: Background::start(
                self.all[of]
                    .chance_in_parts(&table::rules().pieces)
                    .map(Some)
                    .chain([None]),
            ),
            sum: 0.0,
            is_whole: false,
        });
        for part in chance.parts.ready() {
            (chance.sum, chance.is_whole) = (chance.sum + part.unwrap_or(0.0), part.is_none());
        }
        chance.is_whole.then_some(chance.sum)
    }

    fn card(&mut self, ui: &mut Ui, rect: Rect) {
        let chance = match self.chance() {
            Some(chance) => tr_with("opener_chance", &[("percent", &(100.0 * chance).round())]),
            // A picture that stood still would be given few frames to work in.
            None => ".".repeat(1 + (ui.now.as_millis() / 100 % 3) as usize),
        };
        let opener = self.all[self.list.selected()].for_hand(HANDS[self.hand], 0);
        let mut inner = ui.panel(rect).inset(0.0, -4.0);
        let picture = opener.picture();
        let height = picture
            .iter()
            .flat_map(|it| it.cells)
            .map(|it| it.1 + 1)
            .fold(5, i8::max);
        let letter = |cell| {
            picture
                .iter()
                .find(|it| it.cells.contains(&cell))
                .map_or('.', |it| it.piece.letter())
        };
        let rows = Vec::from_iter(
            (0..height)
                .rev()
                .map(|y| String::from_iter((0..WIDTH as i8).map(|x| letter((x, y))))),
        );
        let place = match inner.w > 2.0 * inner.h {
            true => inner.cut_left(inner.w * 0.4, GAP),
            false => inner.cut_bottom(inner.h * 0.55, GAP),
        };
        ui.canvas.mosaic(place, &rows);
        ui.canvas.text(
            inner.cut_top(28.0, 0.0),
            &opener.name,
            Style::display(24.0).color(theme::rival()),
        );
        ui.canvas.text(
            inner.cut_top(22.0, 2.0),
            &chance,
            Style::body(15.0).color(theme::accent()),
        );
        ui.canvas
            .fitted_paragraph(inner, about_opener(&opener), Style::body(15.0));
    }

    /// Returns whether the one that was already selected was chosen again.
    fn choose(&mut self, progress: &Progress, ui: &mut Ui, column: &mut Rect) -> bool {
        let (before, count) = (self.list.selected(), self.all.len());
        let rect = match column.w > column.h {
            true => column.cut_left(column.w * 0.38, 16.0),
            false => column.cut_top(column.h * 0.34, GAP),
        };
        let chosen = ui.list(
            "opener",
            rect,
            &mut self.list,
            (count, LINE),
            |canvas, mut row, index| {
                let level = progress.familiarity(&self.all[index].name);
                for dot in (0..Progress::LEARNT).rev() {
                    canvas.dot(
                        row.cut_right(12.0, 0.0).center(),
                        3.5,
                        if dot < level {
                            theme::accent()
                        } else {
                            theme::muted().with_alpha(0.4)
                        },
                    );
                }
                canvas.text(row, &self.all[index].name, Style::display(18.0));
            },
        );
        chosen == Some(before)
    }
}

impl Screen for Openers {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("train_openers"), 1000.0);
        let chosen = self.choose(shell.profile.progress(), ui, &mut column);
        let [add, start] = column.cut_bottom(ui.target(54.0), 6.0).columns(6.0);
        let row = column.cut_bottom(ui.target(LINE), GAP);
        self.card(ui, column);
        let hand = [
            tr("opener_either"),
            tr("opener_written"),
            tr("opener_mirrored"),
        ][self.hand];
        self.hand = cycle(
            self.hand,
            ui.stepper("hand", row, tr("opener_hand"), hand)
                .unwrap_or(0),
            HANDS.len(),
        );
        if ui.button("start", start, tr("start")) || chosen {
            let opener = self.all[self.list.selected()].clone();
            return match OpenerDrill::of(opener, HANDS[self.hand], shell.profile.progress()) {
                Some(drill) => TrainingScreen::open(drill),
                None => Next::open(Alert::warning(tr("train_openers"), tr("opener_impossible"))),
            };
        }
        if !self.mistakes.is_empty() {
            if ui.warning(
                "add",
                add,
                &tr_with("opener_mistakes", &[("count", &self.mistakes.len())]),
            ) {
                return Next::open(Alert::notice(
                    tr("opener_not_loaded"),
                    &self.mistakes.join("\n\n"),
                ));
            }
        } else if ui.button("add", add, tr("opener_add")) && !platform::ask_for_file() {
            let folder = text::printable(&openers::folder(&shell.profile.home));
            return Next::open(Alert::notice(
                tr("opener_add"),
                &tr_with("opener_add_detail", &[("folder", &folder)]),
            ));
        }
        Next::back_if(back)
    }

    fn take_file(&mut self, shell: &mut Shell, file: &Path) -> Option<Next> {
        openers::is_named_as_one(file).then_some(())?;
        if let Err(error) = openers::add(&shell.profile.home, file) {
            return Some(Next::open(Alert::new(tr("opener_not_loaded"), &error)));
        }
        self.uncovered(shell);
        Some(Next::Stay)
    }

    /// A file may have been added meanwhile.
    fn uncovered(&mut self, shell: &mut Shell) {
        let fresh = Self::new(shell);
        let new = fresh
            .all
            .iter()
            .position(|it| self.all.iter().all(|known| known.name != it.name));
        *self = Self {
            list: List::selecting(new.unwrap_or(self.list.selected().min(fresh.all.len() - 1))),
            hand: self.hand,
            ..fresh
        };
    }
}
