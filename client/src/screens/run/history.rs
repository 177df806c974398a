//! Every run so far, the latest first. Choosing one copies its result.

use crate::messages::tr;
use crate::paint::{Cut, Icon, Style, theme};
use crate::play::run;
use crate::profile::records::Climb;
use crate::screens::shell::Shell;
use crate::screens::{Next, Screen};
use crate::ui::{GAP, List, Ui};
use crate::view::faces::{Face, Mood};

#[derive(Default)]
pub(super) struct History(List);

impl Screen for History {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("run_history"), 760.0);
        let records = shell.profile.records();
        let (climbs, best) = (records.climbs(), records.best_climb(None));
        let note = match climbs {
            [] => tr("run_history_empty"),
            _ => tr("run_history_detail"),
        };
        ui.canvas
            .text(column.cut_top(24.0, GAP), note, Style::body(15.0).muted());
        let climb = |index: usize| &climbs[climbs.len() - 1 - index];
        let rows = (climbs.len(), 62.0);
        let chosen = ui.list(
            "runs",
            column,
            &mut self.0,
            rows,
            |canvas, mut row, index| {
                let climb = climb(index);
                let mood = if climb.beaten() == Climb::RUNGS {
                    Mood::Out
                } else {
                    Mood::Won
                };
                let last_met = Face::Drawn(climb.beaten().min(Climb::RUNGS - 1));
                last_met.draw(canvas, row.cut_left(48.0, 12.0), mood);
                if Some(climb) == best {
                    canvas.icon(
                        Icon::Star,
                        row.cut_right(24.0, 6.0).center(),
                        24.0,
                        theme::AMBER,
                    );
                }
                let mut words = row.centred(row.w, 48.0);
                let title = format!("#{} · {}", climb.seed, run::figures(records, climb));
                canvas.text(words.cut_top(26.0, 0.0), &title, Style::display(18.0));
                canvas.text(words, &run::card_list(climb), Style::body(14.0).muted());
            },
        );
        if let Some(line) = chosen.map(|index| run::line(records, climb(index))) {
            super::copy(shell, &line);
        }
        Next::back_if(back)
    }
}
