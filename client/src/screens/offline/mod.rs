//! An offline game on the screen: its boards, its pause menu, its result and its draft.

mod boards;
mod card;
mod outcome;
mod pause;

use std::path::Path;

use counterstack_bot::Cpu;
use counterstack_shared::{Cause, Name};

use super::draft::{self, Choice};
use super::player_input::PlayerInput;
use super::rules::RulesSummary;
use super::shell::Shell;
use super::{Alert, Next, Screen, pair};
use crate::input::{Device, Input};
use crate::messages::{tr, tr_with};
use crate::paint::Icon;
use crate::play::LocalGame;
use crate::play::local_set::{Intent, LocalSet, Phase, SetEvent};
use crate::ui::Ui;
use crate::view::MatchView;
use crate::view::faces::Face;
use card::Card;
use outcome::Outcome;

pub(crate) struct Offline {
    set: LocalSet,
    /// For each person, in seat order.
    inputs: Vec<PlayerInput>,
    view: MatchView,
    /// Until the countdown of the first round.
    card: Option<Card>,
    /// While the set is at a result.
    outcome: Option<Outcome>,
    /// Whether it is asking before a set with rounds behind it is ended.
    is_quitting: bool,
    /// Whether the editor is the screen beneath.
    pub(super) over_editor: bool,
    /// Whether that of a run is.
    over_run: bool,
    /// Whether it is a run on a server's seed, so that another needs a new one.
    pub(super) is_dealt: bool,
}

fn face_of(cpu: &Cpu) -> Face {
    cpu.opponent().map_or(Face::ROBOT, Face::of)
}

impl Offline {
    /// `round` is given the player's name.
    pub(crate) fn start(shell: &mut Shell, round: impl FnOnce(&Name) -> LocalGame) -> Self {
        let round = round(&shell.profile.settings.name);
        let set = LocalSet::start(&mut shell.profile, round);
        Self::introducing(shell, set)
    }

    pub(super) fn of_run(shell: &Shell, set: LocalSet) -> Self {
        Self {
            over_run: true,
            ..Self::introducing(shell, set)
        }
    }

    fn introducing(shell: &Shell, set: LocalSet) -> Self {
        Self {
            card: Card::of(&set, shell.profile.records()),
            ..Self::showing(set)
        }
    }

    pub(super) fn resume(shell: &mut Shell, replay: &Path, gamepads: &[u8]) -> Result<Self, Cause> {
        let screen = Self::showing(LocalSet::resume(&mut shell.profile, replay)?);
        Ok(match screen.inputs.len() {
            2 => screen.played_on(pair::usual_devices(gamepads)),
            _ => screen,
        })
    }

    fn showing(set: LocalSet) -> Self {
        let people = set.round().mode().people();
        Self {
            inputs: people.iter().map(|_| PlayerInput::default()).collect(),
            set,
            view: MatchView::default(),
            card: None,
            outcome: None,
            is_quitting: false,
            over_editor: false,
            over_run: false,
            is_dealt: false,
        }
    }

    /// For two people at one machine.
    pub(super) fn played_on(self, devices: [Device; 2]) -> Self {
        Self {
            inputs: devices.map(PlayerInput::on).into(),
            ..self
        }
    }

    fn send(&mut self, shell: &mut Shell, intent: Intent) {
        self.set.handle(&mut shell.profile, intent);
    }

    /// Plays this frame's time and keys, so that they show in this frame.
    fn play(&mut self, shell: &mut Shell, ui: &mut Ui) {
        let is_counting = self.set.countdown().is_some();
        if self
            .card
            .take_if(|it| it.is_done(ui) || !is_counting)
            .is_some()
        {
            self.send(shell, Intent::Hurry);
        }
        // Under the card no time passes, but keys can be held in readiness.
        let from = if self.card.is_some() {
            ui.now
        } else {
            ui.span.start
        };
        let settings = &shell.profile.settings;
        let people = self.set.round().mode().people();
        let seats = self.set.round().game().seats();
        let handlings = [settings.handling, settings.guest.handling];
        for ((input, &seat), handling) in self.inputs.iter_mut().zip(&people).zip(handlings) {
            input.listen(ui, settings, handling, Some((&seats[seat], seats.len())));
        }
        let mut controls = Vec::from_iter(self.inputs.iter_mut().map(|input| &mut input.controls));
        self.set
            .advance(&mut shell.profile, from..ui.span.end, &mut controls);
        for (input, seat) in self.inputs.iter_mut().zip(people) {
            input.sound(ui, Some(&self.set.round().game().seats()[seat]));
        }
        self.take_events(shell, ui);
    }

    fn take_events(&mut self, shell: &mut Shell, ui: &Ui) {
        for event in self.set.take_events() {
            match event {
                SetEvent::Game(event) => self.view.observe(ui.now, event),
                SetEvent::Jumped if self.is_dealt => shell.dealt_run.wants_another = true,
                SetEvent::Jumped => self.view = MatchView::default(),
                SetEvent::RoundOver => {
                    self.outcome = Outcome::of(&self.set, ui.now);
                    if let (true, Phase::Over(over)) = (self.is_dealt, self.set.phase()) {
                        let file = over.round.recording.to_bytes();
                        shell.dealt_run.finished = over.run.as_ref().map(|run| (run.result, file));
                    }
                }
                SetEvent::CpuLate => shell.inform(tr("cpu_late")),
            }
        }
        if !matches!(self.set.phase(), Phase::Over(_)) {
            self.outcome = None;
        }
    }

    fn draft(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let Phase::Drafting { seats, offers } = self.set.phase() else {
            return Next::Stay;
        };
        let score = self.set.score();
        let wins = Vec::from_iter(score.wins.iter().map(u32::to_string)).join(" - ");
        let status = tr_with(
            "draft_score",
            &[("score", &wins), ("goal", &score.first_to.unwrap_or(0))],
        );
        if self.inputs.len() == 2 {
            self.inputs[seats[0]].steer(ui, &shell.profile.settings);
        }
        let go = offers[0].picked.map(|_| tr("next_round"));
        match offers[0].show(ui, &status, &draft::other_picks(offers, 0), go) {
            Some(Choice::Pick(place)) => self.send(shell, Intent::Pick(place)),
            Some(Choice::Go) => self.send(shell, Intent::EndDraft),
            Some(Choice::SeeCards) => {
                return Next::open(RulesSummary::of_match(
                    self.set.round().game().setup(),
                    offers,
                ));
            }
            Some(Choice::Back) => return Next::Back,
            None => {}
        }
        Next::Stay
    }

    fn pause_if_asked(&mut self, shell: &mut Shell, ui: &mut Ui) {
        let is_unfocused = ui.events.contains(&Input::FocusLost) && ui.inbox.is_unfocused();
        let looked_away = is_unfocused || ui.events.contains(&Input::Interrupted);
        let asked =
            ui.corner_button(ui.corner(), Icon::Pause) || ui.pauses(&shell.profile.settings.keys);
        // An onlooker's game goes on behind another window.
        if asked || (looked_away && !self.inputs.is_empty()) {
            self.send(shell, Intent::Pause);
        } else if looked_away {
            self.send(shell, Intent::Save);
        }
    }
}

impl Screen for Offline {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        if self.set.is_taken_over() {
            let notice = Alert::notice(tr("taken_over"), tr("taken_over_detail"));
            return Next::Replace(Box::new(notice));
        }
        self.play(shell, ui);
        if self.is_dealt && shell.dealt_run.wants_another {
            return Next::Back;
        }
        if matches!(self.set.phase(), Phase::Drafting { .. }) {
            return self.draft(shell, ui);
        }
        if let Some(outcome) = &mut self.outcome
            && outcome.is_due(ui, &shell.profile.settings.keys)
        {
            return outcome.show(shell, ui, &mut self.set, self.over_run);
        }

        let was_playing = self.is_playing();
        self.show_boards(shell, ui);
        match self.set.phase() {
            Phase::Paused if self.is_quitting => return self.ask_about_the_set(shell, ui),
            Phase::Paused => return self.pause_menu(shell, ui),
            _ if was_playing => self.pause_if_asked(shell, ui),
            _ => {}
        }
        Next::Stay
    }

    fn is_playing(&self) -> bool {
        self.set.is_playing()
    }

    fn close(&mut self, shell: &mut Shell) {
        self.send(shell, Intent::Leave);
    }
}
