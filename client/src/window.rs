//! The frame loop.

use std::time::Duration;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, conf::Conf};

use crate::platform;
use crate::screens::{Screen, Screens};
use crate::shell::Shell;
use crate::ui::Ui;

/// Where nothing waits for the monitor, these keep the loop from spinning: 500 frames a second in
/// play, which is more than a monitor shows, and about 60 elsewhere.
const SHORTEST_FRAME_IN_PLAY: Duration = Duration::from_millis(2);
const SHORTEST_FRAME: Duration = Duration::from_millis(15);

/// Shows the last of `screens` until the player quits.
pub(crate) fn run(shell: Shell, screens: Vec<Box<dyn Screen>>) -> anyhow::Result<()> {
    let conf = Conf {
        window_title: "Counterstack".to_owned(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        icon: None,
        ..Conf::default()
    };
    platform::open_window(conf, frames(shell, Screens::new(screens)))
}

async fn frames(mut shell: Shell, mut screens: Screens) {
    macroquad::input::simulate_mouse_with_touch(false);
    macroquad::input::prevent_quit();
    let subscriber = register_input_subscriber();
    let mut ui = Ui::new();
    while !(screens.is_empty() || macroquad::input::is_quit_requested()) {
        let (now, playing) = (platform::now(), screens.is_playing());
        repeat_all_miniquad_input(&mut ui.inbox, subscriber);
        ui.canvas.begin(miniquad::window::screen_size().into(), miniquad::window::dpi_scale());
        ui.begin(now, playing);
        ui.backdrop();
        screens.frame(&mut shell, &mut ui);
        shell.draw_toast(&mut ui.canvas, now);
        ui.end().inspect(|trouble| shell.complain(trouble));
        let shortest = if playing { SHORTEST_FRAME_IN_PLAY } else { SHORTEST_FRAME };
        platform::rest_until(now + shortest);
        macroquad::window::next_frame().await;
    }
    screens.close(&mut shell);
    shell.save_settings();
}
