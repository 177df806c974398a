//! Waiting for a rated set, and what to do meanwhile.

use counterstack_shared::tick_at;

use super::words;
use crate::messages::{clock, explain, sentence, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::play::online::Intent;
use crate::play::{LocalGame, Mode};
use crate::screens::online::{Online, warm_up};
use crate::screens::shell::Shell;
use crate::screens::{Next, Offline};
use crate::ui::{GAP, ROW, Ui};

impl Online {
    pub(super) fn show_queue(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let session = self.game.session();
        let seeking = session.seeking().unwrap_or_default();
        let (mut column, back) = ui.page(tr("quick_seeking"), 640.0);
        let is_short = ui.canvas.is_short();
        let mut panel = ui.panel(column.cut_top(if is_short { 150.0 } else { 200.0 }, GAP));
        let company = match (self.game.refusal(), seeking.others) {
            (Some(refusal), _) if seeking.waited.as_secs() < 8 => sentence(&explain(refusal)),
            (_, None) => String::new(),
            (_, Some(0)) => tr("quick_nobody").to_owned(),
            (_, Some(others)) => tr_with("quick_others", &[("others", &others)]),
        };
        let own = session.account().and_then(|it| it.standing.as_ref());
        let own = own
            .map(|own| format!("{}  ·  {}", own.name, words::rating(own)))
            .unwrap_or_default();
        ui.canvas.text(
            panel.cut_top(28.0, 0.0),
            &own,
            Style::body(16.0).muted().centre(),
        );
        ui.canvas.text(
            panel.cut_bottom(28.0, 0.0),
            &company,
            Style::body(17.0).centre(),
        );
        ui.canvas.text(
            panel,
            &clock(tick_at(seeking.waited)),
            Style::display(56.0).color(theme::accent()).centre(),
        );

        let rules = shell.profile.rules().clone();
        let mut next = Next::Stay;
        if ui.entry(
            "practise",
            column.cut_top(74.0, GAP),
            tr("quick_practise"),
            tr("quick_practise_detail"),
        ) {
            next = warm_up(shell, rules.clone());
        }
        if seeking.others == Some(0)
            && ui.entry(
                "cpu",
                column.cut_top(74.0, GAP),
                tr("quick_cpu"),
                tr("quick_cpu_detail"),
            )
        {
            let duel = Mode::duel(shell.profile.records().sparring_partner().into());
            next = Next::open(Offline::start(shell, |name| {
                LocalGame::new(duel, name, rules)
            }));
        }
        if ui.button(
            "stop",
            column.cut_top(ui.target(ROW), 0.0),
            tr("quick_stop"),
        ) || back
        {
            self.send(shell, Intent::StopSeeking);
        }
        next
    }
}
