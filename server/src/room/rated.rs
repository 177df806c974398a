//! A room that the queue has made for two: confirming, and what leaving costs.

use std::time::Duration;

use counterstack_shared::Name;
use counterstack_shared::formats::replay::{Recording, Replay};
use counterstack_shared::net::{
    Board, PlayerId, RatedRoom, RatedSet, RatedStage, Refusal, RoomName, RoomSettings,
    ServerMessage,
};
use counterstack_shared::sim::{Action, Setup, Timeline};

use super::table::MAIN;
use super::{Occupant, Room};
use crate::context::Context;
use crate::events::RoundResult;
use crate::jobs::{Deed, Job, Verdict, VerdictSide};
use crate::matchmaking::Seeker;

const TIME_TO_CONFIRM: Duration = Duration::from_secs(20);
/// A player who is connected and misses so many starts has left, or they could turn down any deal.
const MISSED_STARTS: u8 = 3;
/// If a round ends with neither player heard for this long, the likeliest fault is the server's.
const OUTAGE: Duration = Duration::from_secs(5);
/// A server that is stopping waits this long to tell the players that their set is stored.
const TIME_TO_STORE: Duration = Duration::from_secs(3);

pub(super) struct Rated {
    board: Board,
    view: RatedRoom,
    /// In the order of the view's players.
    sides: [Side; 2],
    /// That of the latest round to be dealt.
    setup: Option<Setup>,
    recording: Option<Recording>,
    /// Starts that both missed.
    lost_starts: u8,
    decided_at: Duration,
}

struct Side {
    id: PlayerId,
    has_come: bool,
    seat: usize,
    rounds: u8,
    missed_starts: u8,
    pieces: u32,
    ticks: u32,
}

impl Room {
    /// Reserves a new room for a pair.
    pub(crate) fn make_rated(
        &mut self,
        context: &Context,
        pair: [Seeker; 2],
        settings: RoomSettings,
    ) {
        self.settings = settings;
        self.arrive_ready = false;
        self.rated = Some(Box::new(Rated {
            board: pair[0].board,
            sides: pair.each_ref().map(|seeker| Side {
                id: seeker.id,
                has_come: false,
                seat: 0,
                rounds: 0,
                missed_starts: 0,
                pieces: 0,
                ticks: 0,
            }),
            view: RatedRoom {
                players: pair.map(|seeker| seeker.standing),
                stage: RatedStage::Confirming(context.ms_from_now(TIME_TO_CONFIRM)),
            },
            setup: None,
            recording: None,
            lost_starts: 0,
            decided_at: Duration::ZERO,
        }));
    }

    pub(super) fn rated_view(&self) -> Option<Box<RatedRoom>> {
        Some(Box::new(self.rated.as_ref()?.view.clone()))
    }

    fn stage(&self) -> Option<&RatedStage> {
        Some(&self.rated.as_ref()?.view.stage)
    }

    pub(super) fn is_confirming(&self) -> bool {
        matches!(self.stage(), Some(RatedStage::Confirming(_)))
    }

    /// Whether leaving would lose a rated set.
    pub(super) fn is_at_stake(&self) -> bool {
        self.stage() == Some(&RatedStage::Playing)
    }

    pub(super) fn is_storing(&self, now: Duration) -> bool {
        let is_recent = |rated: &Rated| now < rated.decided_at + TIME_TO_STORE;
        self.stage() == Some(&RatedStage::Storing) && self.rated.as_deref().is_some_and(is_recent)
    }

    /// The two who have a rated set to play here.
    pub(crate) fn contenders(&self) -> Option<(Board, [PlayerId; 2])> {
        let rated = self
            .rated
            .as_ref()
            .filter(|_| self.is_confirming() || self.is_at_stake())?;
        Some((rated.board, rated.sides.each_ref().map(|side| side.id)))
    }

    /// Whoever is away from a set that they will lose by it, and the way back.
    pub(crate) fn awaited(&self) -> Vec<(PlayerId, RoomName)> {
        let away = self
            .occupants
            .iter()
            .filter(|it| it.member.away && self.is_at_stake());
        away.map(|it| (it.caller.id, self.name.clone())).collect()
    }

    /// Returns their name on the ladder. Each of the two comes in once, and after that returns.
    pub(super) fn admit_to_rated(&mut self, id: PlayerId) -> Result<Name, Refusal> {
        let is_open = self.is_confirming();
        let rated = self
            .rated
            .as_mut()
            .filter(|_| is_open)
            .ok_or(Refusal::NoSuchRoom)?;
        let side = rated
            .sides
            .iter()
            .position(|side| side.id == id && !side.has_come);
        let side = side.ok_or(Refusal::NoSuchRoom)?;
        rated.sides[side].has_come = true;
        Ok(rated.view.players[side].name.clone())
    }

    fn set_stage(&mut self, context: &mut Context, stage: RatedStage) {
        if let Some(rated) = &mut self.rated {
            rated.view.stage = stage;
            let news = ServerMessage::Rated(Box::new(rated.view.clone()));
            context.broadcast(self.connections(), &news);
        }
    }

    pub(crate) fn note_stored(&mut self, context: &mut Context, set: Box<RatedSet>) {
        self.set_stage(context, RatedStage::Stored(set));
    }

    fn occupant_with(&self, id: PlayerId) -> Option<&Occupant> {
        self.occupants.iter().find(|it| it.caller.id == id)
    }

    pub(super) fn note_rated_start(&mut self, context: &mut Context, setup: &Setup) {
        let Some(rated) = &mut self.rated else { return };
        rated.setup = Some(setup.clone());
        for side in &mut rated.sides {
            side.seat = usize::from(self.occupants[0].caller.id != side.id);
        }
        if self.is_confirming() {
            self.set_stage(context, RatedStage::Playing);
        }
    }

    pub(super) fn note_rated_absence(&mut self, seats: &[usize]) {
        let Some(rated) = &mut self.rated else { return };
        match seats {
            [seat] => {
                let absent = rated.sides.iter_mut().filter(|side| side.seat == *seat);
                absent.for_each(|side| side.missed_starts += 1);
            }
            _ => rated.lost_starts += 1,
        }
    }

    pub(super) fn note_rated_round(&mut self, context: &mut Context, result: &RoundResult) {
        let is_at_stake = self.is_at_stake();
        let (Some(rated), Some(round), true) =
            (&mut self.rated, &self.tables[MAIN].round, is_at_stake)
        else {
            return;
        };
        let is_witnessed = context.now < round.last_heard_at + OUTAGE;
        let game = result.recording.game();
        for side in &mut rated.sides {
            side.rounds = result.score.wins[side.seat] as u8;
            side.pieces += game.seats()[side.seat].stats().pieces;
            side.ticks += game.tick();
        }
        let replay = Replay::of(&result.recording, result.ended_at);
        // The same round again only takes its own place.
        let fits = rated
            .recording
            .get_or_insert_with(|| replay.clone().into())
            .record(replay);
        let winner = rated
            .sides
            .iter()
            .position(|side| result.score.is_won_by(side.seat));
        match winner {
            _ if !(is_witnessed && fits) => self.set_stage(context, RatedStage::Void),
            Some(winner) => self.decide(context, winner, false),
            None => {}
        }
    }

    /// Does what is due between rounds. Returns when the time to confirm ends, while it runs.
    pub(super) fn tend_rated(&mut self, context: &mut Context) -> Option<Duration> {
        let rated = self.rated.as_ref()?;
        let present = rated
            .sides
            .each_ref()
            .map(|side| self.occupant_with(side.id));
        let is_gone = [0, 1].map(|at| {
            let side = &rated.sides[at];
            (side.has_come && present[at].is_none()) || side.missed_starts >= MISSED_STARTS
        });
        match rated.view.stage {
            RatedStage::Confirming(until_ms) => {
                let until = Duration::from_millis(until_ms);
                if context.now < until && !is_gone.contains(&true) {
                    return Some(until);
                }
                self.break_up(context, context.now >= until);
            }
            RatedStage::Playing if self.is_playing() => {}
            RatedStage::Playing => match is_gone.iter().position(|&is_gone| !is_gone) {
                None => self.set_stage(context, RatedStage::Void),
                _ if rated.lost_starts >= MISSED_STARTS => {
                    self.set_stage(context, RatedStage::Void)
                }
                // One who is away wins only by coming back.
                Some(stayed)
                    if is_gone[1 - stayed] && present[stayed].is_some_and(|it| !it.member.away) =>
                {
                    self.decide(context, stayed, true);
                }
                Some(_) => {}
            },
            _ => {}
        }
        let is_over = !(self.is_confirming() || self.is_at_stake());
        if is_over && (self.is_mid_set() || self.players(MAIN).any(|player| player.ready)) {
            self.call_off_set(context, MAIN);
        }
        None
    }

    fn break_up(&mut self, context: &mut Context, is_out_of_time: bool) {
        while let Some(last) = self.occupants.last() {
            let why = match is_out_of_time && !last.member.ready {
                true => Refusal::NotConfirmed,
                false => Refusal::RivalNotConfirmed,
            };
            self.put_out(context, self.occupants.len() - 1, why);
        }
        self.set_stage(context, RatedStage::Void);
    }

    fn decide(&mut self, context: &mut Context, winner: usize, walkover: bool) {
        let Some(rated) = &mut self.rated else { return };
        let ended_at = context.unix_time();
        let recording = rated.recording.take().unwrap_or_else(|| {
            // Every rated set has a replay, so one that was left at its start shows just that.
            let mut round = Timeline::new(rated.setup.take().expect("a round has been dealt"));
            round.act(rated.sides[1 - winner].seat, Action::Forfeit, &mut drop);
            round.end_tick(&mut drop);
            Replay::of(&round, ended_at).into()
        });
        let side = |at: usize| {
            let Side {
                id,
                seat,
                rounds,
                pieces,
                ticks,
                ..
            } = rated.sides[at];
            let player = rated.view.players[at].player;
            VerdictSide {
                id,
                player,
                seat: seat as u8,
                rounds,
                pieces,
                ticks,
            }
        };
        let verdict = Verdict {
            key: context.new_id().cast_signed(),
            room: Some(self.id),
            board: rated.board,
            ended_at,
            sides: [winner, 1 - winner].map(side),
            walkover,
            file: recording.to_bytes(),
        };
        rated.decided_at = context.now;
        context.submit(Job::Save(Deed::Rate(verdict)));
        self.set_stage(context, RatedStage::Storing);
    }
}
