//! Being at an event: what comes next for the player, watching, the host's CPUs, and export.

use std::time::Duration;

use counterstack_bot::Opponent;
use counterstack_shared::Explain;
use counterstack_shared::files::{self, Precision};
use counterstack_shared::net::{
    EventId, EventRequest, LiveEvent, ReplayLink, Room, Session, Viewing,
};
use counterstack_shared::tournament::{Bench, Format, MatchId, Stage, report};

use super::ladder::hand_over;
use super::{OnlineEvent, OnlineGame, Place};
use crate::platform;
use crate::profile::Profile;

/// How long the last boards of a watched match stay.
const LAST_LOOK: Duration = Duration::from_secs(3);

/// What comes next for a member of an event's room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prospect {
    Spectating,
    AwaitingStart,
    Benched(Bench),
    /// It starts when both are ready. After the time that is left, whoever is not is benched.
    Due(MatchId, Option<Duration>),
    Playing(MatchId),
    /// Its other side is still playing, or not known yet.
    After(MatchId),
    /// So many are before them in a winner-stays queue.
    Queued(usize),
    AwaitingDraw,
    /// They have nothing left to play, and have this place.
    Finished(u8),
}

impl Prospect {
    pub(crate) fn of(session: &Session) -> Option<Self> {
        let room = session.room()?;
        let event = room.event.as_ref()?;
        let (tournament, Some(own)) = (&event.tournament, room.own_entry()) else {
            return Some(Self::Spectating);
        };
        let place = event.standings.iter().find(|it| it.entrant == own)?.place;
        let next = event.floor.next[own].map(|id| (id, event.call(id)));
        Some(
            match (tournament[own].bench, next, tournament.plan().format) {
                _ if tournament.stage() == Stage::Entry => Self::AwaitingStart,
                _ if tournament.is_over() => Self::Finished(place),
                (Some(why), ..) => Self::Benched(why),
                (_, Some((id, Some(call))), _) if call.is_under_way => Self::Playing(id),
                (_, Some((id, Some(call))), _) => Self::Due(
                    id,
                    call.expires_at_ms
                        .filter(|_| session.is_connected())
                        .and_then(|at| session.time_until(at)),
                ),
                (_, Some((id, None)), _) => Self::After(id),
                (.., Format::WinnerStays) => {
                    Self::Queued(tournament.queue().iter().position(|&it| it == own)?)
                }
                (.., Format::Swiss) if tournament.last_round() < tournament.swiss_rounds() => {
                    Self::AwaitingDraw
                }
                _ => Self::Finished(place),
            },
        )
    }

    /// Whether being ready would lead anywhere.
    pub(crate) fn has_more_to_play(self) -> bool {
        !matches!(
            self,
            Self::Spectating | Self::Benched(_) | Self::Finished(_)
        )
    }
}

#[derive(Default)]
pub(super) struct Attendance {
    /// The event that has been arrived at.
    id: Option<EventId>,
    viewing: Option<Viewing>,
    /// Since when there has been nothing more to watch.
    idle_since: Option<Duration>,
}

impl OnlineGame {
    pub(crate) fn event(&self) -> Option<&LiveEvent> {
        self.session().room()?.event.as_deref()
    }

    /// Whether the player has been at one in this room, even if the connection has gone since.
    pub(super) fn came_to_an_event(&self) -> bool {
        self.attendance.id.is_some()
    }

    pub(crate) fn is_viewing(&self) -> bool {
        self.attendance.viewing.is_some()
    }

    /// The server keeps an event's replays, so an evening of watching does not fill the player's library.
    pub(super) fn only_watches_an_event(&self) -> bool {
        self.own_seat.is_none() && self.event().is_some()
    }

    pub(super) fn view(&mut self, viewing: Viewing) {
        self.attendance.viewing = Some(viewing).filter(|&it| it != Viewing::Nothing);
        self.client
            .session_mut()
            .request(EventRequest::View(viewing));
    }

    /// Part of each update, after the news.
    pub(super) fn attend(&mut self, profile: &mut Profile) {
        let Some(room) = self.session().room() else {
            return;
        };
        let (id, is_seated) = (
            room.event.as_ref().map(|it| it.id),
            room.me().is_some_and(|me| !me.watching),
        );
        if std::mem::replace(&mut self.attendance.id, id) != id && id.is_some() {
            self.arrive_at_event(profile);
        }
        self.attendance
            .viewing
            .take_if(|_| is_seated || id.is_none());
        let has_more = self
            .event()
            .into_iter()
            .flat_map(|it| &it.floor.calls)
            .any(|call| {
                let is_wanted = [Viewing::Closest, Viewing::Match(call.id)]
                    .map(Some)
                    .contains(&self.attendance.viewing);
                call.is_under_way && is_wanted
            });
        if has_more
            || self.live_round().is_some()
            || !(self.place == Place::Round && self.only_watches_an_event())
        {
            self.attendance.idle_since = None;
        } else if platform::now()
            >= *self.attendance.idle_since.get_or_insert(platform::now()) + LAST_LOOK
        {
            self.place = Place::Room;
            self.attendance
                .viewing
                .take_if(|it| *it != Viewing::Closest);
        }
    }

    fn arrive_at_event(&mut self, profile: &mut Profile) {
        self.remember_room(profile);
        self.tell_rating(profile);
        let is_organiser = |room: &&Room| room.roster.host == room.you && room.is_mid_event();
        let event = self
            .session()
            .room()
            .filter(is_organiser)
            .and_then(|it| it.event.as_ref());
        if let Some(programs) = event
            .map(|it| it.floor.programs.clone())
            .filter(|it| !it.is_empty())
        {
            let opponents = Opponent::roster(&profile.home).0;
            self.cpus
                .seat_again(&self.client.invite(), &profile.home, &programs, &opponents);
        }
    }

    pub(super) fn tell_rating(&mut self, profile: &Profile) {
        if let [_, .., latest] = profile.records().ratings()[..] {
            self.client
                .session_mut()
                .request(EventRequest::Rating(latest.value as i32));
        }
    }

    pub(crate) fn replay_link(&self, take: u32) -> Option<ReplayLink> {
        Some(self.event()?.id.replay(take).into())
    }

    pub(super) fn export_event(&mut self, profile: &Profile) {
        let Some((room, event)) = self.session().room().zip(self.event()) else {
            return;
        };
        let start = self.link_start();
        let link = |take| ReplayLink::from(event.id.replay(take)).on(&start);
        let tournament = &event.tournament;
        let moment =
            files::local_time(files::unix_time(), Precision::Second).replace([' ', ':'], "-");
        let folder = profile.home.path("exports").join(format!("event-{moment}"));
        let contents = [
            (
                "event.json",
                format!(
                    "{:#}\n",
                    report::json(tournament, room.name.as_str(), &link)
                ),
            ),
            ("standings.csv", report::standings_csv(tournament)),
            ("matches.csv", report::matches_csv(tournament, &link)),
        ];
        let write =
            |(name, text): &(&str, String)| files::write(&folder.join(name), text.as_bytes());
        self.events.push(match contents.iter().try_for_each(write) {
            Ok(()) => {
                hand_over(&folder);
                OnlineEvent::Exported(folder)
            }
            Err(error) => OnlineEvent::Failed(error.explain()),
        });
    }
}
