//! Choosing an opponent, its pace and the rules.

use counterstack_bot::{Cpu, Opponent};
use counterstack_shared::Name;
use counterstack_shared::rules::Preset;

use super::settings::key_guide;
use super::{CpuMatch, Next, Screen};
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style};
use crate::shell::Shell;
use crate::ui::{GAP, ROW, Ui};

pub(super) struct CpuSetup;

/// An opponent's name as a player sees it, and a line about how it plays.
pub(super) fn describe(opponent: &Opponent) -> (&'static str, &'static str) {
    match opponent.name() {
        "easy" => (tr("opponent_easy"), tr("opponent_easy_detail")),
        "medium" => (tr("opponent_medium"), tr("opponent_medium_detail")),
        _ => (tr("opponent_hard"), tr("opponent_hard_detail")),
    }
}

/// The name that a CPU plays under. A program, or an opponent from a file, brings its own.
pub(super) fn cpu_name(cpu: &Cpu) -> Name {
    let is_listed = |opponent: &&Opponent| opponent.name().parse::<Opponent>().is_ok();
    match cpu.opponent().filter(is_listed) {
        Some(opponent) => Name::new(&tr_with("cpu_name", &[("name", &describe(opponent).0)])),
        None => Name::new(cpu.name()),
    }
}

impl Screen for CpuSetup {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let (mut column, back) = ui.page(tr("menu_cpu"), 560.0);
        let cpu = &mut shell.settings.cpu;
        let (opponent, rules) = (cpu.opponent(), cpu.rules);
        let (name, detail) = describe(&opponent);
        let [who, about_who, pace, which, about_which] =
            [ROW, 22.0, ROW, ROW, 22.0].map(|height| column.cut_top(height, GAP));
        ui.prefer_focus("start");
        let start = ui.button("start", column.cut_top(60.0, 24.0), tr("start"));

        if let Some(chosen) =
            ui.choice("opponent", who, tr("opponent"), name, &Opponent::all(), |other| {
                other.name() == opponent.name()
            })
        {
            cpu.set_opponent(chosen);
        }
        ui.canvas.text(about_who.inset(16.0, 0.0), detail, Style::body(14.0).muted());
        let pps = opponent.pieces_per_second();
        if let Some(step) = ui.stepper(
            "pace",
            pace,
            tr("pace"),
            &tr_with("pace_value", &[("pps", &format!("{pps:.1}"))]),
        ) && let Ok(paced) =
            opponent.clone().at_pace((pps * 10.0 + f64::from(step)).round() / 10.0)
        {
            cpu.set_opponent(&paced);
        }
        if let Some(&chosen) =
            ui.choice("rules", which, tr("rules"), rules.name(), Preset::ALL, |&other| {
                other == rules
            })
        {
            cpu.rules = chosen;
        }
        let about_rules = match rules {
            Preset::Guideline => tr("rules_guideline"),
            Preset::League => tr("rules_league"),
            _ => tr("rules_standard"),
        };
        ui.canvas.text(about_which.inset(16.0, 0.0), about_rules, Style::body(14.0).muted());
        key_guide(ui, column, &shell.settings.keys);
        if start {
            Next::open(CpuMatch::new(shell, opponent.into(), rules.rules()))
        } else {
            Next::back_if(back)
        }
    }
}
