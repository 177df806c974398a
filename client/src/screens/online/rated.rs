//! A rated room between rounds: the two players, confirming, and what came of the set.

use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::net::{MemberId, RatedRoom, RatedStage, ReplayLink, Room, RoomRequest};
use macroquad::math::Rect;

use super::chat::Chat;
use super::ladder::words;
use super::room::RoomAction;
use crate::messages::{rules_name, tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::play::online::{Intent, OnlineGame, rated_stage};
use crate::ui::{GAP, Ui};

/// A player who was practising is still pressing keys.
const DEAF_FOR: Duration = Duration::from_millis(700);

#[derive(Default)]
pub(super) struct RatedView {
    shown_since: Option<Duration>,
    /// They can be reported after they have left.
    rival: Option<(MemberId, Name)>,
    is_asking_to_leave: bool,
}

/// The player's place among the room's two.
fn own_side(room: &Room, rated: &RatedRoom) -> usize {
    let own = room.roster.member(room.you).map(|it| &it.name);
    usize::from(Some(&rated.players[1].name) == own)
}

/// What a set that is over has come to.
pub(super) fn outcome(room: &Room) -> Option<String> {
    let rated = room.rated.as_ref()?;
    Some(match &rated.stage {
        RatedStage::Confirming(_) | RatedStage::Playing => return None,
        RatedStage::Storing => tr("rated_storing").to_owned(),
        RatedStage::Void => tr("rated_void").to_owned(),
        RatedStage::Stored(set) => {
            let player = rated.players[own_side(room, rated)].player;
            let own = &set.sides[usize::from(set.sides[1].player == player)];
            let change = format!("{:+}", own.after - own.before);
            let rating = tr_with(
                "rating_change",
                &[("rating", &own.after), ("change", &change)],
            );
            match set.walkover {
                true => format!(
                    "{}  ·  {rating}",
                    tr_with("notice_left", &[("name", &set.sides[1].name)])
                ),
                false => rating,
            }
        }
    })
}

impl RatedView {
    /// Call it on every frame.
    pub(super) fn note(&mut self, room: &Room) {
        if self.rival.is_none() {
            let other = room.roster.members.iter().find(|it| it.id != room.you);
            self.rival = other.map(|it| (it.id, it.name.clone()));
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        game: &OnlineGame,
        chat: &mut Chat,
    ) -> Option<RoomAction> {
        let is_deaf = ui.now < *self.shown_since.get_or_insert(ui.now) + DEAF_FOR;
        self.is_asking_to_leave &= game.stage() == Some(&RatedStage::Playing);
        let is_asking = self.is_asking_to_leave;
        let action = ui.beneath(is_deaf || is_asking, |ui| self.page(ui, game, chat));
        if !is_asking {
            return action;
        }
        let answer = ui.question(
            tr("rated_leave_question"),
            tr("rated_leave_detail"),
            &[("agree", tr("rated_leave"))],
        )?;
        self.is_asking_to_leave = false;
        (answer == "agree").then_some(RoomAction::Send(Intent::LeaveRoom))
    }

    fn page(&mut self, ui: &mut Ui, game: &OnlineGame, chat: &mut Chat) -> Option<RoomAction> {
        let room = game.session().room()?;
        let (rated, stage) = (room.rated.as_ref()?, rated_stage(room)?);
        let is_ready = room.roster.member(room.you)?.ready;
        let (mut column, back) = ui.page(tr("rated_title"), 860.0);
        let mut actions = Vec::new();
        let send = |intent| Some(RoomAction::Send(intent));

        ui.prefer_focus("main");
        let seconds = game
            .session()
            .time_to_confirm()
            .unwrap_or_default()
            .as_secs()
            + 1;
        let terms = tr_with(
            "rated_terms",
            &[
                ("rules", &rules_name(&room.settings.rules.name)),
                ("goal", &room.settings.first_to),
            ],
        );
        let (status, main) = match stage {
            RatedStage::Confirming(_) if is_ready => {
                (tr_with("rated_waiting", &[("time", &seconds)]), None)
            }
            RatedStage::Confirming(_) => {
                let label = tr_with("rated_confirm", &[("time", &seconds)]);
                (terms, Some((label, Intent::Ask(RoomRequest::Ready(true)))))
            }
            RatedStage::Playing if game.live_round().is_some() => (
                terms,
                Some((tr("room_watch_round").to_owned(), Intent::ShowRound)),
            ),
            RatedStage::Playing if room.draft.open_to(room.you).is_some() => (
                terms,
                Some((tr("draft_pick").to_owned(), Intent::ShowDraft)),
            ),
            RatedStage::Playing if room.roster.members.iter().any(|it| it.away) => {
                (tr("rated_away").to_owned(), None)
            }
            RatedStage::Playing => (tr("room_starting").to_owned(), None),
            _ => (
                outcome(room).unwrap_or_default(),
                Some((tr("quick_again").to_owned(), Intent::Seek)),
            ),
        };
        let is_wide = column.w > 700.0;
        let mut lower = column.cut_bottom(ui.target(54.0), GAP);
        let upper = if is_wide {
            lower.cut_left(lower.w * 0.34, GAP)
        } else {
            column.cut_bottom(lower.h, GAP)
        };
        if let Some((label, intent)) = main
            && ui.button("main", upper, &label)
        {
            actions.push(send(intent));
        }
        let [link, conduct, leave] = lower.columns(GAP);
        if let RatedStage::Stored(set) = stage
            && ui.button("link", link, tr("rated_link"))
        {
            actions.push(Some(RoomAction::Copy(
                ReplayLink::from(set.replay()).on(&game.link_start()),
            )));
        }
        if let Some((member, name)) = self.rival.clone()
            && ui.button("conduct", conduct, tr("conduct_short"))
        {
            actions.push(Some(RoomAction::Conduct(member, name)));
        }
        let label = if matches!(stage, RatedStage::Confirming(_)) {
            tr("rated_decline")
        } else {
            tr("round_leave")
        };
        if ui.button("leave", leave, label) || back {
            self.is_asking_to_leave = *stage == RatedStage::Playing;
            actions.push(send(Intent::LeaveRoom).filter(|_| !self.is_asking_to_leave));
            ui.change_screen(None);
        }
        ui.canvas.text(
            column.cut_bottom(36.0, 4.0),
            &status,
            Style::body(19.0).color(theme::AMBER).centre(),
        );

        let own = own_side(room, rated);
        let places: [Rect; 2] = column
            .cut_top(if ui.canvas.is_short() { 124.0 } else { 150.0 }, GAP)
            .columns(GAP);
        for (side, place) in [own, 1 - own].into_iter().zip(places) {
            draw_card(ui, place, room, rated, side);
        }
        let panel = ui.panel(column);
        actions.push(chat.show(ui, panel).map(RoomAction::ask));
        actions.into_iter().flatten().next()
    }
}

fn draw_card(ui: &mut Ui, place: Rect, room: &Room, rated: &RatedRoom, side: usize) {
    let standing = &mut rated.players[side].clone();
    let member = room
        .roster
        .members
        .iter()
        .find(|it| it.name == standing.name);
    let mut inner = ui.panel(place);
    let line = inner.h / 4.0;
    let mut color = theme::accent();
    let state = match (&rated.stage, member) {
        (RatedStage::Stored(set), _) => {
            let has_won = set.sides[0].player == standing.player;
            let own = &set.sides[usize::from(!has_won)];
            standing.rating = own.after;
            standing.wins += u32::from(has_won);
            standing.losses += u32::from(!has_won);
            color = if has_won {
                theme::accent()
            } else {
                theme::CORAL
            };
            format!("{:+}", own.after - own.before)
        }
        (RatedStage::Confirming(_), Some(member)) if member.ready => {
            tr("rated_confirmed").to_owned()
        }
        (RatedStage::Confirming(_), _) => String::new(),
        (_, None) => tr("note_left").to_owned(),
        (_, Some(member)) if member.away => tr("room_away").to_owned(),
        (_, Some(member)) => tr_with(
            "note_wins_of",
            &[("wins", &member.wins), ("goal", &room.settings.first_to)],
        ),
    };
    let ping = member.map(|it| format!("  ·  {}", tr_with("milliseconds", &[("ms", &it.ping_ms)])));
    let canvas = &mut ui.canvas;
    canvas.text(
        inner.cut_top(line * 1.3, 0.0),
        standing.name.as_str(),
        Style::display(28.0).centre(),
    );
    canvas.text(
        inner.cut_top(line, 0.0),
        &words::rating(standing),
        Style::display(18.0).color(words::color(standing)).centre(),
    );
    let record = words::record(standing) + &ping.unwrap_or_default();
    canvas.text(
        inner.cut_top(line * 0.8, 0.0),
        &record,
        Style::body(14.0).muted().centre(),
    );
    canvas.text(inner, &state, Style::body(16.0).color(color).centre());
}
