//! Keeping every member's copy of a round up with the referee's.

use std::collections::BTreeMap;
use std::time::Duration;

use counterstack_shared::Tick;
use counterstack_shared::net::{Channel, Feed, MemberId, Message, Play, RoundState, ServerMessage};
use counterstack_shared::sim::{Checkpoint, MAX_PLAYERS};
use rand::RngExt;

use super::referee::Referee;
use crate::context::Context;
use crate::events::Event;
use crate::ids::ConnectionId;

/// Fits a QUIC datagram on any path. A longer feed goes on the stream.
const DATAGRAM_BYTES: usize = 1000;
/// With nothing new to forward, what is unacknowledged is repeated at most this often.
/// It is longer than the time between a player's packets, so that it adds none to a sound round.
const REPEAT_AFTER: Duration = Duration::from_millis(140);
/// Each time that a member is sent one round again they wait a second longer for it, up to this.
/// It bounds both the work and how often a flapping link holds up a room.
const LONGEST_RESYNC_WAIT_SECONDS: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Delivery {
    /// Nothing is owed.
    Idle,
    /// The whole round is owed.
    OwedRound,
    Following,
    /// The server has taken over their seat. When they are next heard, they want the round.
    StoodInFor,
}

impl Delivery {
    fn owing(round: bool) -> Self {
        if round { Self::OwedRound } else { Self::Idle }
    }
}

pub(super) struct Viewer {
    connection: Option<ConnectionId>,
    delivery: Delivery,
    sync: u8,
    rounds_sent: u64,
    may_resync_at: Duration,
    /// Each seat's ticks that they have, or have coming on the stream.
    heard: [Tick; MAX_PLAYERS],
    clock_sent: u8,
    checks_sent: usize,
    /// How far the last feed let them settle.
    fed_to: Tick,
    fed_at: Duration,
    /// Whether they have sent something since, which may be because that feed was lost.
    prompted: bool,
    /// Whether they still wait for some of their own actions to be acknowledged.
    repeating_actions: bool,
}

#[derive(Default)]
pub(super) struct Audience {
    viewers: BTreeMap<MemberId, Viewer>,
}

impl Audience {
    pub(super) fn attach(
        &mut self,
        context: &mut Context,
        member: MemberId,
        connection: ConnectionId,
        owed_round: bool,
    ) {
        let viewer = self.viewers.entry(member).or_insert_with(|| Viewer {
            connection: None,
            delivery: Delivery::Idle,
            // Random, so that a stray packet from the client's last room does not fit this one.
            sync: context.random.random(),
            rounds_sent: 0,
            may_resync_at: Duration::ZERO,
            heard: [0; MAX_PLAYERS],
            clock_sent: 0,
            checks_sent: 0,
            fed_to: 0,
            fed_at: Duration::ZERO,
            prompted: false,
            repeating_actions: false,
        });
        viewer.connection = Some(connection);
        viewer.delivery = Delivery::owing(owed_round);
    }

    pub(super) fn detach(&mut self, member: MemberId) {
        if let Some(viewer) = self.viewers.get_mut(&member) {
            viewer.connection = None;
        }
    }

    pub(super) fn remove(&mut self, member: MemberId) -> Option<Viewer> {
        self.viewers.remove(&member)
    }

    /// Takes a viewer from another table. Their sync number comes too, so that no packet of that
    /// table's round can pass for one of this.
    pub(super) fn adopt(&mut self, member: MemberId, viewer: Option<Viewer>, owed_round: bool) {
        if let Some(viewer) = viewer {
            let viewer = Viewer {
                delivery: Delivery::owing(owed_round),
                rounds_sent: 0,
                ..viewer
            };
            self.viewers.insert(member, viewer);
        }
    }

    pub(super) fn begin_round(&mut self) {
        for viewer in self.viewers.values_mut() {
            viewer.delivery = Delivery::OwedRound;
            viewer.rounds_sent = 0;
            viewer.may_resync_at = Duration::ZERO;
        }
    }

    /// Nobody is owed a round that was called off.
    pub(super) fn forget_round(&mut self) {
        for viewer in self.viewers.values_mut() {
            viewer.delivery = Delivery::Idle;
        }
    }

    pub(super) fn want_round(&mut self, member: MemberId) {
        if let Some(viewer) = self.viewers.get_mut(&member) {
            viewer.delivery = Delivery::OwedRound;
        }
    }

    /// Notes what a member has. Returns whether their packet builds on the round as it was last
    /// sent to them.
    pub(super) fn acknowledge(&mut self, member: MemberId, play: &Play) -> bool {
        let Some(viewer) = self.viewers.get_mut(&member) else {
            return false;
        };
        if viewer.delivery == Delivery::StoodInFor {
            viewer.delivery = Delivery::OwedRound;
        }
        let current =
            play.sync == viewer.sync && viewer.delivery != Delivery::Idle && viewer.rounds_sent > 0;
        if current {
            for (known, &heard) in viewer.heard.iter_mut().zip(&play.heard) {
                *known = heard.max(*known);
            }
            viewer.prompted = true;
            viewer.repeating_actions = play.actions.is_some();
        }
        current
    }

    /// Sends everyone what they are owed. Returns when a member who has to wait can be served.
    pub(super) fn serve(&mut self, context: &mut Context, round: &mut Referee) -> Option<Duration> {
        let mut deadline = None::<Duration>;
        for (&member, viewer) in &mut self.viewers {
            let Some(connection) = viewer
                .connection
                .filter(|_| viewer.delivery != Delivery::Idle)
            else {
                continue;
            };
            let seat = round.seat_of(member);
            if viewer.delivery == Delivery::Following
                && seat.is_some_and(|seat| round.stands_in_for(seat))
            {
                viewer.delivery = Delivery::StoodInFor;
            }
            let wanting = viewer.delivery == Delivery::OwedRound
                || (viewer.delivery == Delivery::StoodInFor && round.is_over());
            if wanting && context.now >= viewer.may_resync_at {
                viewer.send_round(context, connection, round);
                if let Some(seat) = seat {
                    round.hand_back(seat);
                }
            } else if wanting {
                let at = viewer.may_resync_at;
                deadline = Some(deadline.map_or(at, |other| other.min(at)));
            }
            if viewer.delivery == Delivery::Following {
                viewer.follow(context, connection, round, seat);
            }
        }
        deadline
    }
}

impl Viewer {
    fn send_round(&mut self, context: &mut Context, connection: ConnectionId, round: &Referee) {
        let timeline = round.timeline();
        let members = round.members();
        let clock = round.clock();
        let tracks: Vec<_> = (0..members.len())
            .map(|seat| timeline.log().track(seat).slice(0, usize::MAX))
            .collect();
        if self.rounds_sent > 0 {
            context.emit(Event::RoundResent);
        }
        self.may_resync_at =
            context.now + Duration::from_secs(self.rounds_sent.min(LONGEST_RESYNC_WAIT_SECONDS));
        self.rounds_sent += 1;
        self.delivery = Delivery::Following;
        self.sync = self.sync.wrapping_add(1);
        self.heard =
            std::array::from_fn(|seat| tracks.get(seat).map_or(0, |track| track.ticks().end));
        self.clock_sent = clock.serial;
        self.checks_sent = timeline.checkpoints().len();
        self.fed_to = 0;
        let state = RoundState {
            id: round.id,
            sync: self.sync,
            setup: timeline.game().setup().clone(),
            members,
            clock,
            tracks,
        };
        context.send(connection, &ServerMessage::Round(Box::new(state)));
    }

    fn follow(
        &mut self,
        context: &mut Context,
        connection: ConnectionId,
        round: &Referee,
        seat: Option<usize>,
    ) {
        let timeline = round.timeline();
        let clock = round.clock();
        if let Some(outcome) = timeline.game().outcome().cloned() {
            let rest = self.feed(round, seat);
            let last = Checkpoint::of(timeline.game());
            self.delivery = Delivery::Idle;
            return context.send(
                connection,
                &ServerMessage::RoundEnded {
                    rest,
                    last,
                    outcome,
                },
            );
        }
        if std::mem::replace(&mut self.clock_sent, clock.serial) != clock.serial {
            context.send(connection, &ServerMessage::Clock(clock));
        }
        if let Some(latest) = timeline.checkpoints()[self.checks_sent..].last() {
            self.checks_sent = timeline.checkpoints().len();
            context.send(connection, &ServerMessage::Check(latest.clone()));
        }

        // News is of use once it lets the viewer settle another tick. In a duel that is at once; in
        // a larger room it gathers everyone's actions into one packet.
        let others = round.standing().filter(|&other| Some(other) != seat);
        let frontier = others
            .map(|other| round.ticks_of(other))
            .min()
            .unwrap_or(Tick::MAX);
        let fresh = frontier > self.fed_to;
        let repeat =
            std::mem::take(&mut self.prompted) && context.now >= self.fed_at + REPEAT_AFTER;
        if !fresh && !repeat {
            return;
        }
        let feed = self.feed(round, seat);
        if feed.slices.is_empty() && !self.repeating_actions {
            return;
        }
        self.fed_to = frontier;
        self.fed_at = context.now;
        let mut packet = ServerMessage::Feed(feed).to_packet();
        if packet.bytes.len() > DATAGRAM_BYTES {
            packet.channel = Channel::Reliable;
            for seat in 0..timeline.game().seats().len() {
                self.heard[seat] = round.ticks_of(seat);
            }
        }
        context.send_packet(connection, packet);
    }

    fn feed(&self, round: &Referee, own: Option<usize>) -> Feed {
        let log = round.timeline().log();
        let seats = 0..round.timeline().game().seats().len();
        let unheard =
            seats.filter(|&seat| Some(seat) != own && self.heard[seat] < round.ticks_of(seat));
        Feed {
            sync: self.sync,
            acknowledged: own.map_or(0, |seat| round.ticks_of(seat)),
            slices: unheard
                .map(|seat| {
                    (
                        seat as u8,
                        log.track(seat).slice(self.heard[seat], usize::MAX),
                    )
                })
                .collect(),
        }
    }
}
