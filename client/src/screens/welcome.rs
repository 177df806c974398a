//! The first launch: the controls, and the offer of the lesson.

use super::ladder::Ladder;
use super::lesson::LessonScreen;
use super::{Next, Screen, keys, menu};
use crate::input::Control;
use crate::messages::tr;
use crate::paint::{Cut, Style};
use crate::screens::shell::Shell;
use crate::ui::{GAP, Intent, Ui};

pub(crate) struct Welcome;

impl Screen for Welcome {
    fn frame(&mut self, shell: &mut Shell, ui: &mut Ui) -> Next {
        let mut all = ui.canvas.bounds().inset(20.0, 12.0);
        let buttons = 140.0 + ui.target(44.0) + 2.0 * GAP;
        let [mut column, mut foot] = match all.w >= 840.0 {
            true => all
                .cut_bottom(buttons + 20.0, 20.0)
                .centred(1040.0, buttons)
                .columns(3.0 * GAP),
            false => {
                let guide = if ui.by_touch { 110.0 } else { buttons };
                let [foot, guide] =
                    [buttons, guide].map(|height| all.cut_bottom(height, 2.0 * GAP));
                [guide, foot].map(|it| it.centred(600.0, it.h))
            }
        };
        menu::masthead(ui, all, all.bottom(), true);
        let [menu, play, lesson] =
            [ui.target(44.0), 70.0, 70.0].map(|height| foot.cut_bottom(height, GAP));
        if ui.by_touch {
            let inner = ui.panel(column.centred(column.w, 110.0));
            ui.canvas
                .fitted_paragraph(inner, tr("welcome_touch"), Style::body(18.0).centre());
        } else {
            ui.canvas.text(
                column.cut_top(30.0, 4.0),
                tr("welcome_keys"),
                Style::body(15.0).muted().centre(),
            );
            keys::guide(
                ui,
                column,
                (&shell.profile.settings.keys, keys::set_in_use(ui)),
                Control::BASICS,
            );
        }
        // As on the menu, so that a match is two presses away here too.
        ui.prefer_focus("cpu");
        let asked = [
            ui.entry("lesson", lesson, tr("lesson"), tr("lesson_detail")),
            ui.entry("cpu", play, tr("menu_cpu"), tr("menu_cpu_detail")),
            ui.button("menu", menu, tr("welcome_menu")) || ui.take(Intent::Back),
        ];
        shell.profile.settings.welcomed |= asked.contains(&true);
        match asked {
            [true, ..] => Next::Replace(Box::new(LessonScreen::new(shell))),
            [_, true, _] => Next::Replace(Box::new(Ladder::new(shell))),
            [.., to_the_menu] => Next::back_if(to_the_menu),
        }
    }
}
