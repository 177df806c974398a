//! The frame loop of the view for a projector or a stream. It opens none of the player's replays or
//! records and saves no setting, so it can run beside their game.

use std::time::Duration;

use counterstack_shared::Cause;
use counterstack_shared::files::Home;
use macroquad::color::BLANK;
use macroquad::input::{self, KeyCode};
use macroquad::miniquad;

use crate::messages;
use crate::platform::{self, IS_BROWSER};
use crate::play::broadcast::{Broadcast, ScreenLink, ScreenOptions};
use crate::profile::settings::Settings;
use crate::screens::Projector;
use crate::sound::own::OwnSounds;
use crate::ui::Ui;

const SHORTEST_FRAME: Duration = Duration::from_millis(8);

/// With no link, it shows why.
pub(crate) fn project(link: Result<ScreenLink, Cause>) -> anyhow::Result<()> {
    platform::require_display()?;
    let home = Home::locate();
    let loaded = Settings::load(&home).inspect_err(|error| eprintln!("warning: {error}"));
    let settings = loaded.unwrap_or_default();
    messages::add_own_languages(&home);
    messages::speak(settings.language.as_deref());
    let options = link.as_ref().map(|it| it.options).unwrap_or_default();
    let broadcast = match link.and_then(|link| Broadcast::start(home, link)) {
        Err(cause) if !IS_BROWSER => return Err(cause.into()),
        started => started,
    };
    platform::open_window(
        super::conf(),
        frames(Projector::new(broadcast), options, settings),
    )
}

async fn frames(mut projector: Projector, options: ScreenOptions, settings: Settings) {
    input::prevent_quit();
    let mut ui = Ui::new();
    ui.canvas.wear(&settings.look);
    let mut sounder = options.sound.then(super::sound::Sounder::open);
    let mut is_full_screen = false;
    if !IS_BROWSER {
        input::show_mouse(false);
    }
    while !input::is_quit_requested() {
        if !IS_BROWSER && input::is_key_pressed(KeyCode::F11) {
            is_full_screen ^= true;
            platform::set_full_screen(is_full_screen);
        }
        input::clear_input_queue();
        ui.canvas.begin(
            miniquad::window::screen_size().into(),
            miniquad::window::dpi_scale(),
        );
        ui.begin(platform::now(), false);
        if options.transparent && IS_BROWSER {
            macroquad::window::clear_background(BLANK);
        } else {
            ui.backdrop();
        }
        messages::keep_up();
        projector.frame(&mut ui);
        ui.end();
        // A hall or a stream has music of its own, and hears the sounds that everyone knows.
        if let Some(sounder) = &mut sounder {
            sounder.play_cues(&ui, &settings.sound, &OwnSounds::default());
        }
        ui.sounds.clear();
        platform::rest_until(ui.now + SHORTEST_FRAME);
        macroquad::window::next_frame().await;
    }
}
