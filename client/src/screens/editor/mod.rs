//! Setting up a position for free play: the board, the queue and a script of garbage.

mod all_clears;
mod kept;
mod notation;

use counterstack_shared::rules::{Block, Fixed, Piece, Preset, Rules, VISIBLE_HEIGHT};
use counterstack_shared::sim::{Barrage, Drill, Interval, Match};
use macroquad::math::Rect;

use self::all_clears::{AllClears, Puzzle};
use super::{Next, Offline, Screen, rules};
use crate::input::Input;
use crate::messages::{explain, sentence, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::play::LocalGame;
use crate::profile::library::Title;
use crate::profile::progress::Position;
use crate::screens::shell::Shell;
use crate::ui::{Field, GAP, Grid, Ui, cycle};
use counterstack_shared::formats::fumen::{self, Page};
use macroquad::input::KeyCode;

const LINE: f32 = 40.0;
/// The waits on offer between attacks.
const WAITS: [u8; 9] = [1, 2, 3, 4, 5, 7, 10, 14, 20];

pub(crate) struct Editor {
    grid: Grid,
    brush: Block,
    queue: Field,
    held: Option<Piece>,
    garbage: Field,
    every: Interval,
    /// With their gravity, whether or not it is on.
    rules: Rules,
    gravity: bool,
    /// The pages of the last fumen that was pasted, and the one that was loaded.
    fumen: (Vec<Page>, usize),
    /// From when they are asked for until the position changes.
    all_clears: Option<AllClears>,
    /// Whether it is asking before the position is thrown away.
    is_leaving: bool,
    /// What can be left without asking, since it is saved or came by a link.
    safe: Drill,
}

impl Editor {
    /// On the position that free play has handed over, or else on an empty board.
    pub(super) fn new(shell: &mut Shell) -> Self {
        match shell.position.take() {
            Some(game) => Self::of(&game, shell.profile.rulebook.all()),
            None => Self::empty(shell.profile.rules().clone()),
        }
    }

    fn empty(rules: Rules) -> Self {
        Self {
            grid: Grid::default(),
            brush: Block::Garbage,
            queue: Field::new("", Drill::MAX_QUEUE),
            held: None,
            garbage: Field::new("", 4 * Barrage::MAX_ATTACKS),
            every: Interval::Pieces(7),
            rules,
            gravity: false,
            fumen: (Vec::new(), 0),
            all_clears: None,
            is_leaving: false,
            safe: Drill::default(),
        }
    }

    /// Starts from where free play has got to, under whichever of `known` it was played by.
    fn of(game: &Match, known: &[Rules]) -> Self {
        let rules = game.setup().rules();
        let seat = &game.seats()[0];
        let original = known
            .iter()
            .find(|known| (*known).clone().without_gravity() == *rules);
        let mut editor = Self::empty(original.unwrap_or(rules).clone());
        editor.held = seat.held();
        editor.gravity = falls(rules);
        editor
            .grid
            .rows
            .copy_from_slice(&seat.stack().blocks()[..VISIBLE_HEIGHT]);

        let drill = game.setup().drill().cloned().unwrap_or_default();
        let in_sight = seat
            .falling()
            .map(|falling| falling.placement().piece)
            .into_iter();
        let in_sight = in_sight.chain(seat.previews().iter().copied());
        // Pieces that were set and are not yet in sight stay in the queue.
        let dealt = seat.stats().pieces as usize
            + usize::from(seat.held().is_some() && drill.held.is_none());
        let beyond = drill
            .queue
            .iter()
            .copied()
            .skip(dealt + 1 + seat.previews().len());
        editor.queue.set(
            &in_sight
                .chain(beyond)
                .map(Piece::letter)
                .collect::<String>(),
        );
        editor.set_garbage(drill.barrage.as_ref());
        editor
    }

    fn set_garbage(&mut self, barrage: Option<&Barrage>) {
        if let Some(Barrage { attacks, every }) = barrage {
            self.garbage
                .set(&Vec::from_iter(attacks.iter().map(u8::to_string)).join(" "));
            self.every = *every;
        }
    }

    /// On the first page of a fumen.
    pub(crate) fn of_fumen(shell: &mut Shell, text: &str) -> Self {
        let mut editor = Self::empty(shell.profile.rules().clone());
        editor
            .paste(text)
            .unwrap_or_else(|why| shell.complain(&why));
        editor.safe = editor.drill().unwrap_or_default();
        editor
    }

    fn of_kept(shell: &mut Shell, position: &Position) -> Self {
        let mut editor = Self::of_fumen(shell, &position.board);
        if let Some(rules) = shell.profile.rulebook.named(position.rules.as_str()) {
            editor.rules = rules.clone();
        }
        (editor.held, editor.gravity) = (position.held, position.gravity);
        editor.queue.set(&String::from_iter(
            position.queue.iter().map(|it| it.letter()),
        ));
        editor.set_garbage(position.garbage.as_ref());
        editor.safe = editor.drill().unwrap_or_default();
        editor
    }

    /// With no name. There is none while it is empty or has a mistake.
    fn position(&self) -> Option<Position> {
        let drill = self.drill().ok().filter(|it| *it != Drill::default())?;
        let field = std::array::from_fn(|y| drill.board.get(y).copied().unwrap_or_default());
        Some(Position {
            name: Title::new(""),
            board: fumen::encode(&[Page::of_field(field)]),
            held: drill.held,
            queue: drill.queue,
            garbage: drill.barrage,
            rules: self.rules.name.clone(),
            gravity: self.gravity,
        })
    }

    /// The board of one page, and as its queue the page's quiz or else the pieces from there on. The
    /// error says that rows were left out.
    fn load_page(&mut self, number: usize) -> Result<(), String> {
        let pages = &self.fumen.0[number..];
        let rows = pages[0].field.iter().filter(|row| row.contains(&None));
        let is_too_high = rows
            .clone()
            .skip(VISIBLE_HEIGHT)
            .flatten()
            .any(Option::is_some);
        self.grid = Grid::default();
        self.grid
            .rows
            .iter_mut()
            .zip(rows)
            .for_each(|(ours, theirs)| *ours = *theirs);
        let locked = pages
            .iter()
            .filter(|page| page.flags.lock)
            .filter_map(|page| Some(page.piece?.piece));
        let (held, queue) = pages[0].quiz().unwrap_or_else(|| (None, locked.collect()));
        self.queue
            .set(&queue.into_iter().map(Piece::letter).collect::<String>());
        self.held = held;
        if is_too_high {
            Err(tr("editor_too_high").to_owned())
        } else {
            Ok(())
        }
    }

    fn paste(&mut self, text: &str) -> Result<(), String> {
        self.fumen = (fumen::decode(text).map_err(|error| explain(&error))?, 0);
        self.load_page(0)
    }

    fn fumen(&mut self, shell: &mut Shell, ui: &mut Ui, column: &mut Rect) {
        let typing = matches!(ui.focus(), Some("queue" | "garbage"));
        let shortcut = ui.events.iter().any(|event| {
            matches!(
                event,
                Input::KeyDown {
                    key: KeyCode::V,
                    command: true,
                    ..
                }
            )
        });
        let mut loaded = Ok(());
        if ui.button(
            "paste",
            column.cut_top(ui.target(LINE), 6.0),
            tr("editor_paste"),
        ) || (shortcut && !typing)
        {
            loaded = self.paste(&ui.inbox.paste(tr("editor_paste")));
        }
        if let pages @ 2.. = self.fumen.0.len()
            && let Some(step) = ui.stepper(
                "page",
                column.cut_top(ui.target(LINE), 6.0),
                tr("editor_page"),
                &format!("{} / {pages}", self.fumen.1 + 1),
            )
        {
            self.fumen.1 = cycle(self.fumen.1, step, pages);
            loaded = self.load_page(self.fumen.1);
        }
        loaded.unwrap_or_else(|why| shell.complain(&why));
    }

    fn drill(&self) -> Result<Drill, String> {
        let mut drill = Drill::default();
        let attacks = notation::attacks(&self.garbage.text())?;
        drill.board = self.grid.rows.to_vec();
        drill.held = self.held;
        while drill
            .board
            .pop_if(|row| row.iter().all(Option::is_none))
            .is_some()
        {}
        drill.queue = notation::pieces(&self.queue.text())?;
        drill.barrage = (!attacks.is_empty()).then_some(Barrage {
            attacks,
            every: self.every,
        });
        drill.check().map_err(|error| explain(&error))?;
        Ok(drill)
    }

    fn pieces(&mut self, ui: &mut Ui, column: &mut Rect) {
        let letter = |piece: Piece| piece.letter().to_string();
        let brushes = [&[Block::Garbage][..], &Piece::ALL.map(Block::Piece)].concat();
        let brush = match self.brush {
            Block::Piece(piece) => letter(piece),
            Block::Garbage => tr("editor_grey").to_owned(),
        };
        let row = column.cut_top(ui.target(LINE), 6.0);
        let chosen = ui.choice("brush", row, tr("editor_brush"), &brush, &brushes, |&it| {
            it == self.brush
        });
        self.brush = *chosen.unwrap_or(&self.brush);

        let holds = [&[None][..], &Piece::ALL.map(Some)].concat();
        let row = column.cut_top(ui.target(LINE), 6.0);
        let held = self.held.map_or(tr("editor_nothing").to_owned(), letter);
        self.held = *ui
            .choice("hold", row, tr("control_hold"), &held, &holds, |&it| {
                it == self.held
            })
            .unwrap_or(&self.held);
        caption(ui, column, tr("editor_queue"));
        ui.field(
            "queue",
            column.cut_top(ui.target(LINE), 6.0),
            &mut self.queue,
            tr("editor_queue_hint"),
        );
    }

    fn garbage(&mut self, ui: &mut Ui, column: &mut Rect) {
        caption(ui, column, tr("editor_garbage"));
        ui.field(
            "garbage",
            column.cut_top(ui.target(LINE), 6.0),
            &mut self.garbage,
            tr("editor_garbage_hint"),
        );
        let waits = [WAITS.map(Interval::Pieces), WAITS.map(Interval::Seconds)].concat();
        let every = match self.every {
            Interval::Seconds(count) => tr_with("editor_seconds", &[("count", &count)]),

            Interval::Pieces(count) => tr_with("editor_pieces", &[("count", &count)]),
        };
        let row = column.cut_top(ui.target(LINE), 6.0);
        self.every = *ui
            .choice("every", row, tr("editor_every"), &every, &waits, |&it| {
                it == self.every
            })
            .unwrap_or(&self.every);
    }

    /// Goes on looking for all clears, and says what has come of that.
    fn solve(&mut self, ui: &Ui, drill: Option<&Drill>, is_asked: bool) -> Option<String> {
        let puzzle = drill.map(|drill| Puzzle::of(drill, &self.rules.pieces));
        self.all_clears
            .take_if(|known| Some(&known.puzzle) != puzzle.as_ref());
        match &mut self.all_clears {
            Some(all_clears) if is_asked => all_clears.show_another(),
            None if is_asked => self.all_clears = puzzle.map(AllClears::of),
            _ => {}
        }
        let all_clears = self.all_clears.as_mut()?;
        all_clears.work();
        // A picture that stood still would be given few frames to work in.
        let dots = if all_clears.is_looking() {
            1 + ui.now.as_millis() / 300 % 3
        } else {
            0
        };
        Some(all_clears.note() + &".".repeat(dots as usize))
    }

    /// With gravity on, rules that have none take the standard rules'.
    fn rules_of_play(&self) -> Rules {
        let mut rules = self.rules.clone();
        if !self.gravity {
            return rules.without_gravity();
        }
        if !falls(&rules) {
            let standard = Preset::Standard.rules();
            rules.gravity = standard.gravity;
            rules.lock.delay_ticks = standard.lock.delay_ticks;
        }
        rules
    }

    fn rules(&mut self, shell: &Shell, ui: &mut Ui, column: &mut Rect) {
        let row = column.cut_top(ui.target(LINE), 6.0);
        if let Some(chosen) = rules::choice(ui, row, &shell.profile.rulebook, &self.rules) {
            self.rules = chosen;
        }
        let gravity = if self.gravity { tr("yes") } else { tr("no") };
        self.gravity ^= ui
            .stepper(
                "gravity",
                column.cut_top(ui.target(LINE), 6.0),
                tr("editor_gravity"),
                gravity,
            )
            .is_some();
    }
}

fn falls(rules: &Rules) -> bool {
    rules.gravity.rows_per_tick > Fixed::ZERO || rules.gravity.by_level
}

fn caption(ui: &mut Ui, column: &mut Rect, text: &str) {
    ui.canvas.text(
        column.cut_top(24.0, 0.0).inset(4.0, 0.0),
        text,
        Style::body(14.0).muted(),
    );
}

impl Editor {
    fn page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(
            tr("editor"),
            if ui.canvas.is_short() { 1100.0 } else { 760.0 },
        );
        // On a phone held upright the board goes above the controls, where a finger can hit a cell.
        let is_tall = column.h > 1.9 * column.w;
        let (board, [solve, clear]) = if is_tall {
            let mut top = column.cut_top(column.h - 5.0 * (ui.target(LINE) + 6.0) - 110.0, 14.0);
            let mut side = top.cut_right(110.0, GAP);
            let [clear, solve] = [(); 2].map(|()| side.cut_bottom(ui.target(LINE), 6.0));
            (top, [solve, clear])
        } else {
            let mut side = column.cut_left(
                (column.w * 0.4).min(290.0),
                if column.w > 600.0 { 30.0 } else { 14.0 },
            );
            (
                side.cut_top((2.0 * side.w).min(side.h - ui.target(LINE) - 14.0), 14.0),
                side.cut_top(ui.target(LINE), 0.0).columns(6.0),
            )
        };
        let plan = self.all_clears.as_ref().map_or(&[][..], AllClears::plan);
        ui.grid("board", board, &mut self.grid, self.brush, plan);
        let label = if plan.is_empty() {
            tr("editor_solve")
        } else {
            tr("editor_solve_another")
        };
        let solves = ui.button("solve", solve, label);

        if ui.button("clear", clear, tr("editor_clear")) {
            self.grid = Grid::default();
        }
        let gap = if is_tall { 6.0 } else { 2.0 * GAP };
        let mut middle =
            (is_tall || ui.canvas.is_short()).then(|| column.cut_left(column.w / 2.0, gap));
        self.pieces(ui, middle.as_mut().unwrap_or(&mut column));
        self.garbage(ui, middle.as_mut().unwrap_or(&mut column));
        self.rules(shell, ui, &mut column);
        self.fumen(shell, ui, &mut column);

        let drill = self.drill();
        let start = column.cut_bottom(ui.target(56.0), GAP);
        let keep = middle
            .as_mut()
            .filter(|it| it.h >= ui.target(LINE))
            .unwrap_or(&mut column)
            .cut_top(ui.target(LINE), 6.0);
        if ui.button("keep", keep, tr("positions_button")) {
            return Next::open(kept::Kept::new(self.position()));
        }
        let solved = self.solve(ui, drill.as_ref().ok(), solves);
        let (note, color) = match &drill {
            Ok(_) if let Some(note) = solved => (note, theme::accent()),
            Ok(_) if ui.by_touch => (tr("editor_help_touch").to_owned(), theme::muted()),
            Ok(_) => (tr("editor_help").to_owned(), theme::muted()),
            Err(mistake) => (sentence(mistake), theme::CORAL),
        };
        ui.canvas.paragraph(
            column.inset(4.0, 6.0),
            &note,
            Style::body(14.0).color(color),
        );
        let start = ui.button("start", start, tr("start"));
        match drill {
            Ok(drill) if start => {
                let rules = self.rules_of_play();
                let mut play = Offline::start(shell, |name| LocalGame::free(name, rules, drill));
                play.over_editor = true;
                Next::open(play)
            }
            _ if back && self.has_unkept_work() => {
                self.is_leaving = true;
                ui.change_screen(None);
                Next::Stay
            }
            _ => Next::back_if(back),
        }
    }
}

impl Screen for Editor {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if !self.is_leaving {
            return self.page(shell, ui);
        }
        ui.beneath(true, |ui| self.page(shell, ui));
        let answers = [("discard", tr("discard"))];
        let answer = ui.question(
            tr("discard_question"),
            tr("editor_discard_detail"),
            &answers,
        );
        self.is_leaving = answer.is_none();
        Next::back_if(answer == Some("discard"))
    }

    fn has_unkept_work(&self) -> bool {
        self.drill()
            .is_ok_and(|it| it != self.safe && it != Drill::default())
            || self.drill().is_err()
    }

    /// Unless play has handed a position back, what was set up is still there to run again.
    fn uncovered(&mut self, shell: &mut Shell) {
        if shell.position.is_some() {
            *self = Self::new(shell);
        }
        let (own, mut kept) = (
            self.position(),
            shell.profile.progress().positions.iter().cloned(),
        );
        if kept.any(|it| {
            Some(Position {
                name: Title::new(""),
                ..it
            }) == own
        }) {
            self.safe = self.drill().unwrap_or_default();
        }
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::sim::Action;

    use super::*;

    #[test]
    fn a_fumen_gives_its_board_and_its_quiz_or_its_pieces() {
        let mut editor = Editor::empty(Preset::Standard.rules());
        editor
            .paste("https://fumen.zui.jp/?v115@HhilGeh0CeE8h0A8AeF8JelKJvhAAAA")
            .unwrap();
        let drill = editor.drill().unwrap();
        assert_eq!((drill.board.len(), &drill.queue[..]), (3, &[Piece::T][..]));

        let mut local = LocalGame::free(&Name::new("Me"), editor.rules.clone(), drill);
        local.act(Action::Hold, &mut drop);
        editor
            .paste(&fumen::encode(&[Page::of_seat(&local.game().seats()[0])]))
            .unwrap();
        assert_eq!(editor.drill(), Editor::of(local.game(), &[]).drill());
    }

    #[test]
    fn gravity_can_be_turned_on_under_any_rules_after_play_without_it() {
        let heavy =
            Rules::from_text("based_on = 'league'\nname = 'heavy'\ngravity.rows_per_tick = 1.0")
                .unwrap();
        let local = LocalGame::free(
            &Name::new("Me"),
            heavy.clone().without_gravity(),
            Drill::default(),
        );
        let with_gravity = |known: &[Rules]| {
            let editor = Editor::of(local.game(), known);
            assert!(!editor.gravity);
            Editor {
                gravity: true,
                ..editor
            }
            .rules_of_play()
        };
        assert_eq!(with_gravity(std::slice::from_ref(&heavy)), heavy);
        assert_eq!(with_gravity(&[]).gravity, Preset::Standard.rules().gravity);
    }

    #[test]
    fn a_position_comes_back_from_play_as_it_stands() {
        let mut editor = Editor::empty(Preset::League.rules());
        editor.grid.rows[1][0] = Some(Block::Garbage);
        editor.queue.set("tiojlszzslj");
        editor.garbage.set("4 2");
        let drill = editor.drill().unwrap();
        let mut local = LocalGame::free(&Name::new("Me"), editor.rules.clone(), drill.clone());
        assert_eq!(Editor::of(local.game(), &[]).drill(), Ok(drill));

        [Action::Hold, Action::HardDrop]
            .into_iter()
            .for_each(|key| assert!(local.act(key, &mut drop)));
        let later = Editor::of(local.game(), &[]);
        assert_eq!(
            (later.queue.text().as_str(), later.held),
            ("OJLSZZSLJ", Some(Piece::T))
        );
        assert_eq!(later.grid.rows.as_flattened().iter().flatten().count(), 5);
    }
}
