//! The game's one hold on the router, which has to end however the game does.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use counterstack_server::PortMapper;

/// How long the game gets to end by itself after a signal.
const TIME_TO_QUIT: Duration = Duration::from_secs(4);

static MAPPER: OnceLock<PortMapper> = OnceLock::new();
static IS_TOLD_TO_QUIT: AtomicBool = AtomicBool::new(false);

/// From its first use, Ctrl+C and SIGTERM no longer end the game on the spot.
pub(super) fn mapper() -> &'static PortMapper {
    MAPPER.get_or_init(|| {
        _ = ctrlc::set_handler(|| {
            IS_TOLD_TO_QUIT.store(true, Ordering::Relaxed);
            // A hidden window may be running no frames.
            give_back_ports();
            std::thread::sleep(TIME_TO_QUIT);
            std::process::exit(1);
        });
        PortMapper::default()
    })
}

/// If the router has ever been asked.
pub(super) fn mapper_in_use() -> Option<&'static PortMapper> {
    MAPPER.get()
}

/// Whether a signal has asked the game to end.
pub(crate) fn is_told_to_quit() -> bool {
    IS_TOLD_TO_QUIT.load(Ordering::Relaxed)
}

/// For the end of the game, since it waits for the router.
pub(super) fn give_back_ports() {
    mapper_in_use().inspect(|mapper| mapper.finish());
}
