//! Opening the window, and the frame loop.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, conf::Conf};

use crate::screens::{Screen, Screens};
use crate::shell::Shell;
use crate::ui::Ui;

/// Where nothing waits for the monitor, these keep the loop from spinning: 500 frames a second in
/// play, which is more than a monitor shows, and about 60 elsewhere.
const SHORTEST_FRAME_IN_PLAY: Duration = Duration::from_millis(2);
const SHORTEST_FRAME: Duration = Duration::from_millis(15);

const X11: bool = cfg!(all(unix, not(target_os = "macos")));

static OPENED: AtomicBool = AtomicBool::new(false);

/// Fails at once where a window is certain not to open.
pub(crate) fn require_display() -> anyhow::Result<()> {
    ensure!(
        !X11 || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()),
        "there is no display to open a window on: DISPLAY is not set. The game needs X11 or XWayland; \
         `counterstack replay verify`, `counterstack-bot` and `counterstack-server` work without one"
    );
    Ok(())
}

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
    // The window library reports a missing display, library or OpenGL by panicking.
    let report_bug = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            report_bug(info);
        }
    }));
    let ran = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, frames(shell, Screens::new(screens)))
    }));
    ran.map_err(|payload| {
        if OPENED.load(Ordering::Relaxed) {
            panic::resume_unwind(payload);
        }
        let why = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref::<&str>().copied());
        let why = why.unwrap_or("no reason was given");
        match std::env::var("DISPLAY") {
            Ok(display) if why.contains("XOpenDisplay") => anyhow!("cannot open a window: the display {display:?} does not answer"),
            _ if X11 => anyhow!("cannot open a window on this display: {why}. The game needs OpenGL 2 and the libraries libX11, libXi, libxkbcommon and libGL"),
            _ => anyhow!("cannot open a window on this display: {why}"),
        }
    })
}

async fn frames(mut shell: Shell, mut screens: Screens) {
    OPENED.store(true, Ordering::Relaxed);
    macroquad::input::prevent_quit();
    let (subscriber, epoch) = (register_input_subscriber(), Instant::now());
    let mut ui = Ui::new();
    while !(screens.is_empty() || macroquad::input::is_quit_requested()) {
        let (now, playing) = (epoch.elapsed(), screens.is_playing());
        repeat_all_miniquad_input(&mut ui.inbox, subscriber);
        ui.canvas.begin(miniquad::window::screen_size().into(), miniquad::window::dpi_scale());
        ui.begin(now, playing);
        ui.backdrop();
        screens.frame(&mut shell, &mut ui);
        shell.draw_toast(&mut ui.canvas, now);
        ui.end();
        let shortest = if playing { SHORTEST_FRAME_IN_PLAY } else { SHORTEST_FRAME };
        std::thread::sleep((now + shortest).saturating_sub(epoch.elapsed()));
        macroquad::window::next_frame().await;
    }
    screens.close(&mut shell);
    shell.save_settings();
}
