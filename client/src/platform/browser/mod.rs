//! What differs between a desktop and a browser, as a browser has it. `desktop` says what each
//! item is for.

mod bridge;
mod client;
mod devices;
mod services;
mod speakers;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use bridge::{ask, exchange, tell};
pub(crate) use client::Client;
use counterstack_shared::files::{self, Home};
use counterstack_shared::net::{Address, Invite, NearbyRoom, PageAt, Presence, Reach, RoomName};
use counterstack_shared::text::ShortText;
use counterstack_shared::{Cause, cause};
pub(crate) use devices::{Gamepads, key_label, witnessed};
use macroquad::math::Rect;
use macroquad::miniquad::conf::Conf;
use serde::Deserialize;
use serde_json::json;
pub(crate) use speakers::{Audition, Speakers, room_for_recordings, work_on_sound};

use crate::platform::{StorageTrouble, Typed, Typing};

pub(crate) const IS_BROWSER: bool = true;

/// What the page knew when it started the game.
#[derive(Deserialize)]
struct Facts {
    /// Its own address, with no room in it.
    page: String,
    room: String,
    /// An invite to the server that it came from, unless that was a static host.
    server: Option<String>,
    /// Whether that server has a ladder.
    ladder: bool,
    touch: bool,
    locales: Vec<String>,
    /// Whether a test is listening for the controls.
    probed: bool,
}

static FACTS: LazyLock<Facts> = LazyLock::new(|| ask(json!(["facts"])).expect("the page has them"));

pub(crate) fn install() {
    std::panic::set_hook(Box::new(|panic| {
        tell(json!(["fail", "crash", panic.to_string()]))
    }));
    files::use_browser(&services::Page);
    counterstack_bot::worker::use_workers(&services::Page);
}

pub(crate) fn linked_fumen() -> Option<&'static str> {
    FACTS.room.starts_with("v115@").then_some(&FACTS.room)
}

pub(crate) fn link_to_fumen(fumen: &str) -> String {
    format!("{}#{fumen}", FACTS.page)
}

/// The page's address from its `#` on.
pub(crate) fn linked_text() -> String {
    format!("#{}", FACTS.room)
}

pub(crate) fn linked_room() -> Option<RoomName> {
    Some(RoomName::new(FACTS.room.trim_end_matches(['.', ',']))).filter(|room| !room.is_empty())
}

/// The page has already checked for WebGL.
pub(crate) fn require_display() -> anyhow::Result<()> {
    Ok(())
}

/// Returns at once; the page calls for each frame.
pub(crate) fn open_window(
    conf: Conf,
    frames: impl Future<Output = ()> + 'static,
) -> anyhow::Result<()> {
    macroquad::Window::from_config(conf, frames);
    Ok(())
}

pub(crate) fn now() -> Duration {
    Duration::from_secs_f64(bridge::milliseconds() / 1000.0)
}

/// The browser paces the frames.
pub(crate) fn rest_until(_: Duration) {}

pub(crate) fn doze(_: Duration, _: &mut Gamepads) {}

pub(crate) fn moment(time: Duration) -> Duration {
    time
}

pub(crate) fn locales() -> Vec<String> {
    FACTS.locales.clone()
}

pub(crate) fn note_language(code: &str) {
    tell(json!(["language", code]));
}

pub(crate) fn watch_keyboard() {
    tell(json!(["watchKeyboard"]));
}

pub(crate) fn refresh_keyboard() {}

pub(crate) fn allow_input_method(_: bool) {}

pub(crate) fn is_for_touch() -> bool {
    FACTS.touch
}

pub(super) fn fetched(path: &'static str) -> Option<&'static [u8]> {
    static ARRIVED: Mutex<BTreeMap<&str, &[u8]>> = Mutex::new(BTreeMap::new());
    let mut arrived = ARRIVED.lock().expect("a page has one thread");
    if !arrived.contains_key(path) {
        arrived.insert(path, exchange(json!(["asset", path]), &[])?.leak());
    }
    arrived.get(path).copied()
}

pub(crate) fn copy(text: &str) {
    tell(json!(["copy", text]));
}

pub(crate) fn paste(what: &str) -> String {
    ask(json!(["prompt", what])).unwrap_or_default()
}

pub(crate) fn opened_files() -> Vec<PathBuf> {
    ask(json!(["openedFiles"])).unwrap_or_default()
}

/// A page reads them one at a time, and the first call for each starts that.
pub(crate) fn is_readable_yet(opened: &Path) -> bool {
    ask(json!(["borrow", opened])).unwrap_or(true)
}

pub(crate) fn files_within(_: &Path) -> Option<Vec<Result<PathBuf, files::FileError>>> {
    None
}

pub(crate) fn ask_for_file() -> bool {
    tell(json!(["askForFile"]));
    true
}

pub(crate) fn download(path: &Path) {
    tell(json!(["download", path]));
}

pub(crate) fn download_bytes(name: &Path, bytes: &[u8]) {
    exchange(json!(["downloadBytes", name]), bytes);
}

/// Only a real field brings up a phone's keyboard, or an input method.
pub(crate) fn edit_text(
    Typing {
        id,
        place,
        text,
        hint,
        max_chars,
        has_focus,
    }: &Typing<'_>,
) -> Option<Typed> {
    let place = [place.x, place.y, place.w, place.h];
    let (text, entered, took_focus) = ask(json!([
        "field", id, place, text, hint, max_chars, has_focus
    ]))?;
    Some(Typed {
        text,
        entered,
        took_focus,
    })
}

pub(crate) fn frame_drawn(controls: &[(&str, Rect)], playing: bool) -> Option<StorageTrouble> {
    let shown = controls.iter().filter(|_| FACTS.probed);
    let shown: Vec<_> = shown
        .map(|(id, at)| (id, [at.x, at.y, at.w, at.h]))
        .collect();
    ask(json!(["frameDrawn", shown, playing]))
}

pub(crate) fn went_back(has_screen_beneath: bool, has_work_to_lose: bool) -> bool {
    ask(json!(["wentBack", has_screen_beneath, has_work_to_lose])).unwrap_or_default()
}

pub(crate) fn set_full_screen(_: bool) {
    tell(json!(["fullScreen"]));
}

pub(crate) fn home_server() -> Option<Invite> {
    FACTS.server.as_ref()?.parse().ok()
}

pub(crate) fn ladder_server(_: &str) -> Option<Invite> {
    home_server().filter(|_| FACTS.ladder)
}

/// The address that led here is one that works.
pub(crate) fn page_for_links(_: Option<&PageAt>) -> Option<PageAt> {
    Some(PageAt::Url(ShortText::new(&FACTS.page)))
}

/// A page can reach only its own server, so for another the player goes to that one's page.
pub(crate) fn leave_for(typed: &str, invite: &Invite) -> bool {
    let link = typed
        .to_ascii_lowercase()
        .find("http")
        .map(|at| &typed[at..])
        .filter(|it| it.contains("://"));
    let page = link.and_then(|link| link.split(['#', '>', '"', ' ']).next());
    let is_here = home_server()
        .is_some_and(|home| home.address == invite.address || page == Some(&FACTS.page));
    let page = page.map_or(PageAt::Port(invite.address.port), |page| {
        PageAt::Url(ShortText::new(page))
    });
    if !is_here {
        // A link to a replay has no room, and is followed as it is.
        let whole = link
            .filter(|_| invite.room.is_none())
            .and_then(|it| it.split(['>', '"', ' ']).next());
        tell(json!([
            "go",
            whole.map_or_else(|| invite.link(&page), str::to_owned)
        ]));
    }
    !is_here
}

/// So that reloading returns to it.
pub(crate) fn note_room(room: Option<&RoomName>) {
    tell(json!(["room", room.map_or("", RoomName::as_str)]));
}

/// A browser may put a question over the game, so call it only where nothing is going on.
pub(crate) fn ask_for_lasting_storage() {
    tell(json!(["askToStay"]));
}

pub(crate) fn note_wrong_version() {
    tell(json!(["fail", "version", ""]));
}

pub(crate) fn print(_: &str) {}

/// A page cannot listen, so its rooms are on the server that it came from.
pub(crate) struct Host(Invite);

impl Host {
    pub(crate) fn start(_: &Home, _: SocketAddr, _: bool) -> Result<Self, Cause> {
        home_server()
            .map(Self)
            .ok_or_else(|| cause!("this page has no server"))
    }

    pub(crate) fn open_event(_: &Home) -> Option<(RoomName, String)> {
        None
    }

    pub(crate) fn ways_in(&self) -> (Invite, Option<Address>) {
        (self.0.clone(), None)
    }

    pub(crate) fn connections(&self) -> usize {
        0
    }

    pub(crate) fn presence(&self) -> Arc<Presence> {
        Arc::default()
    }

    pub(crate) fn open_port(&self) {}

    pub(crate) fn close_port(&self) {}

    pub(crate) fn reach(&self) -> Reach {
        Reach::Local
    }

    pub(crate) fn announces(&self, _: &RoomName) -> bool {
        false
    }
}

/// A page cannot hear mDNS.
pub(crate) struct Nearby;

impl Nearby {
    pub(crate) fn look(_: SocketAddr) -> Self {
        Self
    }

    pub(crate) fn rooms(&mut self) -> Option<Vec<NearbyRoom>> {
        None
    }
}

pub(crate) fn is_told_to_quit() -> bool {
    false
}

/// Does a little on each frame.
pub(crate) struct Background<T>(Box<dyn Iterator<Item = T>>);

impl<T> Background<T> {
    pub(crate) fn start(work: impl Iterator<Item = T> + 'static) -> Self {
        Self(Box::new(work))
    }

    pub(crate) fn ready(&mut self) -> Vec<T> {
        let until = now() + Duration::from_millis(4);
        std::iter::from_fn(|| (now() < until).then(|| self.0.next())?).collect()
    }

    pub(crate) fn wait(&mut self) -> Vec<T> {
        self.0.by_ref().collect()
    }
}

/// Takes a step on each frame.
pub(crate) struct Poller<T>(Box<dyn FnMut() -> Option<T>>);

impl<T> Poller<T> {
    pub(crate) fn start(step: impl FnMut() -> Option<T> + 'static) -> Self {
        Self(Box::new(step))
    }

    pub(crate) fn poll(&mut self) -> Option<T> {
        (self.0)()
    }
}
