//! Opening a window, and saying why one would not open.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{anyhow, ensure};
use macroquad::miniquad::conf::Conf;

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

/// Returns when `frames` has.
pub(crate) fn open_window(
    conf: Conf,
    frames: impl Future<Output = ()> + 'static,
) -> anyhow::Result<()> {
    let frames = async {
        OPENED.store(true, Ordering::Relaxed);
        frames.await;
    };
    // The window library reports a missing display, library or OpenGL by panicking.
    let report_bug = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            report_bug(info);
        }
    }));
    let ran =
        panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames)));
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
