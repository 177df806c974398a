//! The view for a projector or a stream. It has no controls, and is on no stack of screens.

mod between;
mod link_form;

use between::WayIn;
use counterstack_shared::Cause;
use counterstack_shared::net::{Refusal, RoundStatus};
pub(super) use link_form::ScreenLinkForm;

use crate::messages::{explain, sentence, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::platform;
use crate::play::broadcast::{Broadcast, Picture, Reel, ScreenEvent, Tense, Trouble};
use crate::ui::Ui;
use crate::view::Scene;
use crate::view::wall::{Billing, Wall, ground};

pub(crate) struct Projector {
    /// Or why there can be none.
    broadcast: Result<Broadcast, Cause>,
    wall: Wall,
    way_in: Option<WayIn>,
}

impl Projector {
    pub(crate) fn new(broadcast: Result<Broadcast, Cause>) -> Self {
        Self {
            broadcast,
            wall: Wall::default(),
            way_in: None,
        }
    }

    pub(crate) fn frame(&mut self, ui: &mut Ui) {
        let broadcast = match &mut self.broadcast {
            Ok(broadcast) => broadcast,
            Err(cause) => {
                return card(
                    ui,
                    "screen failed",
                    tr("screen_failed"),
                    &sentence(&explain(cause)),
                );
            }
        };
        for event in broadcast.update(ui.now) {
            match event {
                ScreenEvent::Cut => self.wall = Wall::default(),
                ScreenEvent::Game(event) => self.wall.observe(ui.now, event),
            }
        }
        if self.way_in.as_ref().map(WayIn::text) != broadcast.way_in() {
            self.way_in = broadcast.way_in().map(WayIn::new);
        }
        match broadcast.picture() {
            Picture::Waiting(trouble) => waiting(ui, trouble),
            Picture::Delayed(left) => {
                let detail = tr_with("screen_delayed", &[("seconds", &(left.as_secs() + 1))]);
                card(ui, "screen delayed", tr("screen_soon"), &detail);
            }
            Picture::Between(room) => {
                let area = ui.canvas.bounds().inset(24.0, 24.0);
                ui.mark("screen between", area);
                between::draw(&mut ui.canvas, area, room, self.way_in.as_ref(), ui.now);
            }
            Picture::Round(reel, tense) => round(ui, &mut self.wall, broadcast, reel, tense),
        }
    }
}

fn round(ui: &mut Ui, wall: &mut Wall, broadcast: &Broadcast, reel: &Reel, tense: Tense) {
    let mut scene = Scene::of(&reel.game, None);
    for (shown, &absence) in scene.seats.iter_mut().zip(&reel.absences) {
        if shown.seat.exit().is_none() && reel.status != RoundStatus::Over {
            absence.clone_into(&mut shown.note);
        }
    }
    if let RoundStatus::Countdown(left) = reel.status {
        // Until the server's clock is known, the time that is left could be anything.
        scene.countdown = Some(left).filter(|left| left.as_secs() < 5);
    }
    let mark = match (tense, reel.status) {
        (Tense::Replay, _) => Some(tr("screen_replay")),
        _ if broadcast.is_cut_off() => Some(tr("round_reconnecting")),
        (_, RoundStatus::Paused(_)) => Some(tr("screen_paused")),
        (Tense::CatchingUp, _) => Some(tr("screen_catching_up")),
        (Tense::Live, _) => None,
    };
    let billing = Billing {
        points: &reel.points,
        first_to: reel.first_to,
        occasion: reel.occasion.clone(),
        mark,
        chance: broadcast.chance(),
    };
    let all = ui.canvas.bounds();
    wall.draw(ui, all.inset(6.0, 6.0), &scene, &billing);
    if tense == Tense::Replay {
        ui.canvas.outline(all, 0.0, 4.0, theme::AMBER);
    }
    ui.mark(
        if tense == Tense::Replay {
            "screen replay"
        } else {
            "screen round"
        },
        all,
    );
}

fn waiting(ui: &mut Ui, trouble: &Trouble) {
    let (title, detail) = match trouble {
        Trouble::Connecting => (tr("connecting"), String::new()),
        Trouble::Refused(Refusal::NoSuchRoom) => {
            (tr("screen_soon"), tr("screen_no_room").to_owned())
        }
        Trouble::Refused(Refusal::Kicked | Refusal::Banned) => {
            (tr("screen_failed"), tr("screen_removed").to_owned())
        }
        Trouble::Refused(refusal) => (tr("screen_soon"), sentence(&explain(refusal))),
        Trouble::WrongVersion => {
            platform::note_wrong_version();
            (tr("screen_failed"), tr("screen_wrong_version").to_owned())
        }
    };
    card(ui, "screen waiting", title, &detail);
}

fn card(ui: &mut Ui, id: &'static str, title: &str, detail: &str) {
    let canvas: &mut Canvas = &mut ui.canvas;
    let style = Style::body(24.0).centre();
    let width = (canvas.bounds().w - 40.0).min(760.0);
    let text = style.wrap(detail, width - 60.0).len() as f32 * style.line_height();
    let rect = canvas.bounds().centred(width, 130.0 + text);
    canvas.card(rect, 18.0, ground());
    let mut inner = rect.inset(30.0, 28.0);
    canvas.text(
        inner.cut_top(70.0, 0.0),
        title,
        Style::display(48.0).centre(),
    );
    canvas.paragraph(inner, detail, style);
    ui.mark(id, rect);
}
