//! Watching a replay, with its review beside it.

mod marking;
mod panel;
mod retry;
mod saving_clip;
mod study;
mod timed_playback;
mod transport;
mod verdict;

use std::path::Path;

use counterstack_bot::ghosts;
use counterstack_bot::review::{Figures, Judgement, Review};
use counterstack_shared::files::FileError;
use counterstack_shared::formats::replay::{Recording, ReplayError};
use counterstack_shared::net::{ReplayId, ReplayLink};
use counterstack_shared::{Name, TICKS_PER_SECOND};
use macroquad::math::Rect;

use super::{Next, Screen};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Icon, Style, theme};
use crate::platform;
use crate::play::clip::Stretch;
use crate::play::set_review::{SetReview, best_other_run, seat_of};
use crate::profile::library::CheckedReplay;
use crate::profile::progress::Source;
use crate::screens::shell::Shell;
use crate::ui::{GAP, Intent, List, Ui};
use crate::view::Scene;
use retry::RetryDialog;
use timed_playback::TimedPlayback;
use verdict::Scope;

/// With less, the boards and the list of moves take turns.
const SIDE_BY_SIDE: f32 = 900.0;

pub(crate) struct Viewer {
    recording: Recording,
    /// The name that the player has in it.
    own: Option<Name>,
    round: usize,
    player: TimedPlayback,
    /// The player whose placements are the steps.
    seat: usize,
    /// Once it has been asked for.
    reviews: Option<SetReview>,
    /// Of the player's best other run, if this is a race.
    best: Option<Figures>,
    /// What the verdict is of, while it covers the boards.
    verdict: Option<Scope>,
    /// Until then, leaving the verdict leaves the viewer.
    has_shown_boards: bool,
    moves: List,
    /// The piece that the list last scrolled to.
    listed: Option<usize>,
    shows_moves: bool,
    retry: Option<RetryDialog>,
    /// While a clip is being marked.
    marked: Option<Stretch>,
    /// If a server holds it: what its link begins with, and its name there.
    link: Option<(String, ReplayId)>,
}

impl Viewer {
    /// It follows the player, if they are in it.
    pub(crate) fn open(shell: &Shell, path: &Path) -> Result<Self, FileError> {
        let (recording, checked) = CheckedReplay::read(path)?;
        let own = shell.profile.own_name_in(path, &checked);
        let seat = own
            .as_ref()
            .and_then(|own| seat_of(&recording.rounds()[0], own));
        let viewer = Self::new(recording, 0).map_err(|error| FileError::contents(path, error))?;
        Ok(Self {
            seat: seat.unwrap_or(0),
            own,
            ..viewer
        })
    }

    /// Opens with its review at one move, or says why it cannot.
    pub(super) fn at_source(shell: &mut Shell, source: &Source) -> Next {
        let path = shell.profile.library.path(&source.file);
        let viewer = Self::at_move(shell, &path, source);
        Next::open_or_explain(viewer, tr("cannot_open_replay"))
    }

    fn at_move(shell: &mut Shell, path: &Path, source: &Source) -> Result<Self, FileError> {
        let &Source {
            round, seat, piece, ..
        } = source;
        let mut viewer = Self::open(shell, path)?;
        viewer.reviews = Some(SetReview::of(
            &viewer.recording,
            shell.profile.library.reviews.clone(),
        ));
        // The file may have been replaced since the move was found in it.
        viewer.turn_to(shell, round.min(viewer.recording.rounds().len() - 1));
        viewer.seat = seat.min(viewer.player.game().seats().len() - 1);
        viewer.follow_review(shell);
        viewer.go_to_piece(piece);
        Ok(viewer)
    }

    pub(super) fn of_last_round(
        recording: Recording,
        own: Option<usize>,
        review: bool,
    ) -> Result<Self, ReplayError> {
        let last = recording.rounds().len() - 1;
        let mut viewer = Self {
            seat: own.unwrap_or(0),
            own: own.map(|seat| recording.last().setup().players()[seat].name.clone()),
            ..Self::new(recording, last)?
        };
        viewer.verdict = review.then_some(Scope::Round);
        Ok(viewer)
    }

    /// Opens a server's replay where its link says. It stays out of the library, being anyone's.
    pub(super) fn of_link(
        file: &[u8],
        start: String,
        link: ReplayLink,
        own: Option<&Name>,
    ) -> Result<Self, ReplayError> {
        let recording = Recording::from_bytes(file)?;
        for round in recording.rounds() {
            round.verify()?;
        }
        let round = link.round.min(recording.rounds().len() - 1);
        let seat = own.and_then(|own| seat_of(&recording.rounds()[round], own));
        let mut viewer = Self {
            seat: seat.unwrap_or(0),
            own: seat.and(own.cloned()),
            link: Some((start, link.id)),
            ..Self::new(recording, round)?
        };
        if link.seconds > 0 {
            let tick = link.seconds.saturating_mul(TICKS_PER_SECOND);
            viewer.player.stop_at(tick.min(viewer.player.ticks()));
        }
        Ok(viewer)
    }

    /// It takes its room from the top of `area`.
    fn offer_link(&self, shell: &mut Shell, ui: &mut Ui, area: &mut Rect) {
        let Some((start, id)) = &self.link else {
            return;
        };
        let place = area.cut_top(ui.target(36.0), 4.0).cut_right(250.0, 0.0);
        if ui.button("link", place, tr("viewer_link")) {
            let seconds = self.player.game().tick() / TICKS_PER_SECOND;
            platform::copy(
                &ReplayLink {
                    id: id.clone(),
                    round: self.round,
                    seconds,
                }
                .on(start),
            );
            shell.inform(tr("room_copied"));
        }
    }

    fn new(recording: Recording, round: usize) -> Result<Self, ReplayError> {
        Ok(Self {
            player: TimedPlayback::new(&recording.rounds()[round])?,
            reviews: None,
            recording,
            own: None,
            round,
            seat: 0,
            best: None,
            verdict: None,
            has_shown_boards: false,
            moves: List::default(),
            listed: None,
            shows_moves: false,
            retry: None,
            marked: None,
            link: None,
        })
    }

    fn turn_to(&mut self, shell: &mut Shell, round: usize) {
        match TimedPlayback::new(&self.recording.rounds()[round]) {
            Ok(player) => {
                let seats = player.game().seats().len();
                self.seat = seat_of(player.playback.replay(), self.name())
                    .unwrap_or(self.seat.min(seats - 1));
                self.player = player;
                self.round = round;
                self.marked = None;
                self.listed = None;
                self.player.paused = self.reviews.is_some();
            }
            Err(error) => shell.report(&error),
        }
    }

    /// That of the player who is followed.
    fn name(&self) -> &Name {
        &self.player.game().setup().players()[self.seat].name
    }

    /// The round's, once it has that player's moves.
    fn review(&self) -> Option<&Review> {
        let review = self.reviews.as_ref()?.round(self.round);
        review.filter(|it| it.has(self.seat))
    }

    /// The number of the followed player's piece in play.
    fn piece(&self) -> usize {
        self.player.game().seats()[self.seat].stats().pieces as usize
    }

    fn judgement(&self) -> Option<&Judgement> {
        self.review()?.get(self.seat, self.piece())
    }

    /// Stops on a piece, where its player had seen all that they would.
    fn go_to_piece(&mut self, piece: usize) {
        let judged = self
            .review()
            .and_then(|review| review.get(self.seat, piece))
            .map(|judgement| judgement.tick);
        self.player.stop_at(
            judged
                .unwrap_or(0)
                .max(self.player.playback.start_of(self.seat, piece)),
        );
    }

    /// Reviews the set, from when its verdict is first asked for.
    fn follow_review(&mut self, shell: &mut Shell) {
        let library = &shell.profile.library;
        if self.verdict.is_some() && self.reviews.is_none() {
            self.reviews = Some(SetReview::of(&self.recording, library.reviews.clone()));
            self.best = best_other_run(&shell.profile, self.recording.last(), self.own.as_ref());
        }
        if let Some(reviews) = &mut self.reviews {
            reviews.poll(&self.recording, self.round, self.seat);
        }
    }

    /// Says where an imported match is from, and what it lacks. It takes its room from the top of `area`.
    fn draw_origin(&self, ui: &mut Ui, area: &mut Rect) {
        if self.player.game().setup().import().is_none() {
            return;
        }
        let left_out = Vec::from_iter(self.recording.left_out().iter().map(usize::to_string));
        let text = match left_out.len() {
            0 => tr("viewer_imported").to_owned(),
            count => tr_with(
                "viewer_imported_without",
                &[("count", &count), ("rounds", &left_out.join(", "))],
            ),
        };
        let line = area.cut_top(18.0, 8.0).inset(ui.corner().w, 0.0);
        ui.canvas
            .text(line, &text, Style::body(14.0).color(theme::AMBER).centre());
    }

    fn draw_boards(&mut self, ui: &mut Ui, mut area: Rect) {
        self.draw_origin(ui, &mut area);

        let piece = self.piece();
        let board = self.player.game().seats()[self.seat].stack().board();
        // The lines are for the board as it was judged, which rising garbage may not have made yet.
        let is_shown = |it: &&Judgement| {
            it.mark.is_some()
                && self.player.game().tick() >= self.player.playback.start_of(self.seat, piece)
        };
        let line = self
            .judgement()
            .filter(is_shown)
            .into_iter()
            .flat_map(|it| &it.better);
        let better = Vec::from_iter(ghosts(board, line.map(|it| it.placement)));
        let TimedPlayback {
            playback,
            view,
            paused,
            ..
        } = &mut self.player;
        let mut scene = Scene::of(playback.game(), Some(self.seat));
        if *paused {
            scene.seats[self.seat].plan = &better;
            scene.seats[self.seat].fate = playback
                .steps(self.seat)
                .get(piece)
                .map(|step| step.lock.placement);
        }
        view.draw(ui, area, &scene);
        // Words and graphs stand all round the boards.
        ui.weather.sun = ui.weather.sun.min(0.2);
    }

    fn page(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let mut area = ui.canvas.bounds().inset(10.0, 8.0);
        self.take_keys(shell, ui);
        ui.prefer_focus("play");
        let next;
        if area.w >= SIDE_BY_SIDE {
            let mut side = area.cut_right(if ui.by_touch { 420.0 } else { 340.0 }, GAP);
            self.transport(ui, &mut area);
            self.offer_link(shell, ui, &mut side);
            self.choosers(shell, ui, &mut side);
            let row = side.cut_bottom(ui.target(46.0), GAP);
            next = self.actions(shell, ui, row);
            self.explain(
                ui,
                side.cut_bottom(if ui.canvas.is_short() { 116.0 } else { 146.0 }, GAP),
            );
            self.list_moves(ui, side);
            self.draw_boards(ui, area);
        } else {
            self.transport(ui, &mut area);
            self.offer_link(shell, ui, &mut area);
            let mut row = area.cut_bottom(ui.target(40.0), 6.0);
            let flip = row.cut_left(row.w / 4.0, 6.0);
            self.shows_moves ^= ui.button(
                "flip",
                flip,
                if self.shows_moves {
                    tr("viewer_boards")
                } else {
                    tr("viewer_moves")
                },
            );
            next = self.actions(shell, ui, row);
            if self.reviews.is_some() {
                self.explain(ui, area.cut_bottom(120.0, 4.0));
            }
            if self.shows_moves {
                area.cut_top(ui.corner().h - GAP + 2.0, 0.0);
                self.choosers(shell, ui, &mut area);
                self.list_moves(ui, area);
            } else {
                self.draw_boards(ui, area);
            }
        }
        next.or(Next::back_if(
            ui.corner_button(ui.corner(), Icon::Left) || ui.take(Intent::Back),
        ))
    }
}

impl Screen for Viewer {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        self.player.paused |= self.verdict.is_some();
        self.player.advance(ui.now);
        self.follow_review(shell);
        if let Some(scope) = self.verdict {
            return self.verdict_page(shell, ui, scope);
        }
        self.has_shown_boards = true;
        if let Some(stretch) = self.marked {
            return self.marking_page(shell, ui, stretch);
        }
        let covered = self.retry.is_some();
        let next = ui.beneath(covered, |ui| self.page(shell, ui));
        match self.retry.take_if(|_| covered) {
            Some(dialog) => self.retry_dialog(shell, ui, dialog),
            None => next,
        }
    }
}
