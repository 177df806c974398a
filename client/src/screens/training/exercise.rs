//! A trainer in play.

use crate::input::Control;
use crate::messages::tr;
use crate::paint::theme;
use crate::play::training::{Exercise, Note, Training};
use crate::screens::bench::{Banner, Bench};
use crate::screens::shell::Shell;
use crate::screens::{Alert, Next, Screen};
use crate::sound::Cue;
use crate::ui::Ui;

pub(in crate::screens) struct TrainingScreen {
    training: Training,
    bench: Bench,
}

impl TrainingScreen {
    pub(in crate::screens) fn of(training: Training) -> Next {
        Next::open(Self {
            training,
            bench: Bench::new(),
        })
    }

    pub(super) fn open(exercise: impl Exercise + 'static) -> Next {
        Self::of(Training::of(Box::new(exercise)))
    }
}

impl Screen for TrainingScreen {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let training = &mut self.training;
        let controls = self
            .bench
            .listen(ui, &shell.profile.settings, &training.table);
        training.play(&mut shell.profile, ui.span.clone(), controls);
        let (title, tally) = (training.exercise().title(), training.exercise().tally());
        if training.is_over() {
            return Next::Replace(Box::new(Alert::notice(tr("train_time_up"), &tally)));
        }
        match training.take_news() {
            Some(Note::Fault(_)) => ui.sound(Cue::Danger),
            Some(Note::Success(_)) => ui.sound(Cue::Go),
            None => {}
        }
        let (text, color) = match training.note().cloned() {
            _ if training.is_dealing() => (tr("train_dealing").to_owned(), theme::muted()),
            Some(Note::Fault(why)) => (why, theme::AMBER),
            Some(Note::Success(words)) => (
                format!("{words} {}", training.exercise().task()),
                theme::accent(),
            ),
            None => (training.exercise().task(), theme::TEXT),
        };
        let offers = [
            ("new", tr("train_new"), Control::Restart),
            ("hint", tr("control_hint"), Control::Hint),
        ];
        let banner = Banner {
            title: &title,
            tally: &tally,
            time_left: training.time_left(),
            text: (&text, color),
            offers: &offers[..1 + usize::from(training.exercise().has_a_hint())],
        };
        let guide = training.guide();
        match self.bench.show(
            ui,
            &shell.profile.settings,
            (&mut training.table, &guide),
            &banner,
        ) {
            Some("hint") => training.hint(),
            Some("new") => training.deal_again(),
            Some(_) => return Next::Back,
            None => {}
        }
        Next::Stay
    }

    fn is_playing(&self) -> bool {
        true
    }

    fn close(&mut self, shell: &mut Shell) {
        self.training.leave(&mut shell.profile);
    }
}
