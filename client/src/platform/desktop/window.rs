//! Opening a window, saying why one would not open, and what is dropped on it.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{anyhow, ensure};
use macroquad::math::{IVec2, Vec2, ivec2};
use macroquad::miniquad::conf::Conf;

use super::{clipboard, router, system};

const X11: bool = cfg!(all(unix, not(target_os = "macos")));

static OPENED: AtomicBool = AtomicBool::new(false);
static DROPPED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Where a window's size has to be given in pixels.
pub(super) struct Monitor {
    pub(super) dpi: f32,
    /// The pixels that windows may use.
    pub(super) room: Vec2,
}

impl Monitor {
    /// A size in points as pixels, as far as there is room for it with a title bar.
    fn pixels(&self, points: IVec2) -> IVec2 {
        let most = (0.9 * self.room / points.as_vec2()).min_element();
        (points.as_vec2() * (self.dpi / 96.0).min(most).max(1.0))
            .round()
            .as_ivec2()
    }
}

/// Fails at once where a window is certain not to open.
pub(crate) fn require_display() -> anyhow::Result<()> {
    ensure!(
        !X11 || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()),
        "there is no display to open a window on: DISPLAY is not set. The game needs X11 or XWayland; \
         `counterstack replay verify`, `counterstack-bot` and `counterstack-server` work without one"
    );
    Ok(())
}

/// The files and folders that the player has just dropped on the window, or chosen.
pub(crate) fn opened_files() -> Vec<PathBuf> {
    let mut paths = DROPPED
        .lock()
        .map(|mut paths| std::mem::take(&mut *paths))
        .unwrap_or_default();
    paths.extend(
        macroquad::input::get_dropped_files()
            .into_iter()
            .filter_map(|it| it.path),
    );
    paths
}

/// The size in `conf` is in points. Returns when `frames` has.
pub(crate) fn open_window(
    mut conf: Conf,
    frames: impl Future<Output = ()> + 'static,
) -> anyhow::Result<()> {
    if let Some(monitor) = system::monitor() {
        let points = ivec2(conf.window_width, conf.window_height);
        (conf.window_width, conf.window_height) = monitor.pixels(points).into();
    }
    let frames = async {
        OPENED.store(true, Ordering::Relaxed);
        system::accept_drops(|paths| _ = DROPPED.lock().map(|mut it| it.extend(paths)));
        frames.await;
        // On some systems the process ends with the window.
        router::give_back_ports();
        clipboard::close();
    };
    // The window library reports a missing display, library or OpenGL by panicking.
    let report_bug = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            report_bug(info);
        }
    }));
    let ran = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, frames)
    }));
    router::give_back_ports();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_grows_with_the_scaling_as_far_as_there_is_room() {
        for (dpi, room, expected) in [
            (96.0, [3840, 2160], [1280, 720]),
            (144.0, [2560, 1440], [1920, 1080]),
            (192.0, [3840, 2160], [2560, 1440]),
            (144.0, [1920, 1040], [1664, 936]),
            (144.0, [1366, 768], [1280, 720]),
            (0.0, [0, 0], [1280, 720]),
        ] {
            let monitor = Monitor {
                dpi,
                room: IVec2::from(room).as_vec2(),
            };
            assert_eq!(monitor.pixels(ivec2(1280, 720)).to_array(), expected);
        }
    }
}
