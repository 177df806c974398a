//! Opening the window, and the frame loop.

mod pace;
#[cfg(all(any(debug_assertions, feature = "window-test"), target_os = "linux"))]
mod probe;
mod projector;
mod sound;

use counterstack_shared::Name;
use counterstack_shared::files::Home;
use pace::Pace;
pub(crate) use projector::project;

use macroquad::input::KeyCode;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad;
use macroquad::miniquad::conf::{Conf, Icon};

use crate::input::{Motion, PadChange};
use crate::messages;
use crate::messages::{explain, tr, tr_with};
use crate::paint::window_icon;
use crate::platform::{self, Gamepads};
use crate::profile::settings::Settings;
use crate::profile::{Profile, skins};
use crate::screens::{Alert, Menu, Screen, Screens, Shell, Welcome};
use crate::ui::Ui;

/// Opens the window on the menu, with the screen that `first` makes on top of it. `name` is for
/// this run only.
pub(crate) fn open(
    name: Option<String>,
    first: impl FnOnce(&mut Shell) -> anyhow::Result<Option<Box<dyn Screen>>>,
) -> anyhow::Result<()> {
    let home = Home::locate();
    let loaded = Settings::load(&home).inspect_err(|error| eprintln!("warning: {error}"));
    platform::require_display()?;
    let mistakes = messages::add_own_languages(&home);
    let settings = loaded.as_ref().ok().cloned().unwrap_or_default();
    messages::speak(settings.language.as_deref());

    let mut shell = Shell::new(Profile::open(home, settings));
    if let Some(name) = name {
        shell.profile.play_as(Name::new(&name));
    }
    for mistake in &mistakes {
        shell.report(mistake);
    }
    let look = &mut shell.profile.settings.look;
    if look.own_skin.is_none()
        && let Err(error) = skins::load(&shell.profile.home, look)
    {
        shell.complain(&tr_with("skin_missing", &[("error", &explain(&error))]));
    }
    let mut screens: Vec<Box<dyn Screen>> = vec![Box::new(Menu::new(&shell))];
    match first(&mut shell)? {
        Some(screen) => screens.push(screen),
        None if loaded.is_ok() && !shell.profile.settings.welcomed => {
            screens.push(Box::new(Welcome))
        }
        None => {}
    }
    if let Err(error) = loaded {
        let detail = tr_with("settings_broken_detail", &[("error", &explain(&error))]);
        screens.push(Box::new(Alert::warning(tr("settings_broken"), &detail)));
    }
    run(shell, screens)
}

/// Shows the last of `screens` until the player quits.
fn run(shell: Shell, screens: Vec<Box<dyn Screen>>) -> anyhow::Result<()> {
    platform::open_window(conf(), frames(shell, Screens::new(screens)))
}

fn conf() -> Conf {
    let mut conf = Conf {
        window_title: "Counterstack".to_owned(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        icon: Some(Icon {
            small: window_icon(),
            medium: window_icon(),
            big: window_icon(),
        }),
        ..Conf::default()
    };
    conf.platform.linux_wm_class = "counterstack";
    conf
}

async fn frames(mut shell: Shell, mut screens: Screens) {
    macroquad::input::simulate_mouse_with_touch(false);
    macroquad::input::prevent_quit();
    platform::watch_keyboard();
    let subscriber = register_input_subscriber();
    let mut ui = Ui::new();
    let mut gamepads = Gamepads::open();
    let mut sounder = sound::Sounder::open();
    let mut pace = Pace::default();
    #[cfg(all(any(debug_assertions, feature = "window-test"), target_os = "linux"))]
    let mut probe = probe::Probe::open();
    // A page may go full screen only when the player asks.
    ui.canvas.look.full_screen = platform::IS_BROWSER && shell.profile.settings.look.full_screen;
    while !screens.is_empty() && !platform::is_told_to_quit() {
        #[cfg(all(any(debug_assertions, feature = "window-test"), target_os = "linux"))]
        probe.begin();
        if macroquad::input::is_quit_requested() && screens.agrees_to_quit(&shell, &mut ui) {
            break;
        }
        let playing = screens.is_playing();
        if playing != ui.is_playing() {
            platform::allow_input_method(!playing);
        }
        take_input(&mut shell, &mut ui, (subscriber, &mut gamepads), playing);
        if platform::went_back(screens.len() > 1, screens.has_unkept_work()) {
            ui.go_back();
        }
        messages::keep_up();
        ui.backdrop();
        screens.frame(&mut shell, &mut ui);
        // A page can be closed at any moment, so nothing waits for the end but a slider in motion.
        if ui.drag().is_none() && !ui.pushes().any(|push| push.motion == Motion::Repeat) {
            shell.profile.save_settings();
        }
        shell.profile.keep_saving(ui.now);
        shell.tell_of_storage();
        shell.draw_online_mark(&mut ui.canvas, screens.is_connected());
        shell.draw_toast(&mut ui.canvas, ui.now);
        shell.note_storage_trouble(ui.end());
        #[cfg(all(any(debug_assertions, feature = "window-test"), target_os = "linux"))]
        probe.end(&ui);
        sounder.play(&mut shell, &mut ui);
        ui.sounds.clear();
        pace.rest(&ui, screens.is_connected(), &mut gamepads);
        macroquad::window::next_frame().await;
    }
    screens.close(&mut shell);
    shell.profile.save_everything();
    shell.tell_of_storage();
}

fn take_input(
    shell: &mut Shell,
    ui: &mut Ui,
    (subscriber, gamepads): (usize, &mut Gamepads),
    playing: bool,
) {
    repeat_all_miniquad_input(&mut ui.inbox, subscriber);
    // Or its own list of typed characters would grow for ever.
    macroquad::input::clear_input_queue();
    let witnessed = platform::witnessed(ui.inbox.awaited());
    let pads = gamepads.events();
    let now = platform::now();
    ui.inbox.gather(now, playing, witnessed, &pads);
    for event in pads {
        match event.change {
            PadChange::Plugged(name) => shell.inform(&tr_with(
                "pad_plugged",
                &[("name", &counterstack_shared::text::plain(&name, 40))],
            )),
            PadChange::Unplugged => {
                shell.inform(tr("pad_unplugged"));
                ui.inbox.interrupt();
            }
            PadChange::Level(..) => {}
        }
    }
    ui.canvas.begin(
        miniquad::window::screen_size().into(),
        miniquad::window::dpi_scale(),
    );
    ui.begin(now, playing);
    let look = &mut shell.profile.settings.look;
    look.full_screen ^= !platform::IS_BROWSER && ui.pressed(KeyCode::F11);
    if ui.canvas.look.full_screen != look.full_screen {
        platform::set_full_screen(look.full_screen);
    }
    ui.canvas.wear(look);
}
