//! A real session and a scripted server, on a fake clock.

use counterstack_shared::cards::Handicap;
use counterstack_shared::net::{
    Challenge, ClientMessage, Command, Feed, Fingerprint, Member, MemberId, Message, Packet,
    PlayerKey, Refusal, Request, RoomSettings, Roster, RoundClock, RoundId, RoundState,
    ServerMessage,
};
use counterstack_shared::sim::{Action, Checkpoint, Setup, Slice, Timeline};
use counterstack_shared::{Tick, cause, tick_at};

use super::*;

const FRAME: Duration = Duration::from_millis(20);
const SCREEN: MemberId = MemberId(9);

/// What a viewer would say of a frame.
#[derive(Clone, Debug, PartialEq)]
enum Seen {
    Waiting(Trouble),
    Delayed,
    /// With everyone's wins.
    Between(Vec<u8>),
    /// With the first player's name, and the score.
    Round(Tense, String, Vec<u16>, Tick),
}

struct Served {
    timeline: Timeline,
    members: Vec<MemberId>,
    clock: RoundClock,
    /// The second seat drops a piece every this many ticks, until it tops out.
    pace: Tick,
}

impl Served {
    fn play(&mut self, now: Duration) -> Vec<Slice> {
        let from = self.timeline.game().tick();
        while self.timeline.game().tick() < self.clock.tick_at(now)
            && self.timeline.game().outcome().is_none()
        {
            if self.timeline.game().tick() % self.pace == self.pace - 1 {
                self.timeline.act(1, Action::HardDrop, &mut drop);
            }
            self.timeline.end_tick(&mut drop);
        }
        Vec::from([0, 1].map(|seat| self.timeline.log().track(seat).slice(from, usize::MAX)))
    }
}

struct World {
    now: Duration,
    session: Session,
    studio: Studio,
    is_up: bool,
    denial: Option<Refusal>,
    settings: RoomSettings,
    roster: Roster,
    round: Option<Served>,
    asked: Vec<(Duration, LobbyRequest)>,
    seen: Vec<Seen>,
}

fn new_session() -> Session {
    let (name, key) = (Name::new("Screen"), PlayerKey::new([1; 32]));
    Session::new(
        Profile {
            name,
            key,
            cpu: false,
        },
        1,
    )
}

impl World {
    fn new(first_to: u8, delay: u16) -> Self {
        let member = |(id, name)| Member {
            id: MemberId(id),
            name: Name::new(name),
            cpu: false,
            watching: id > 2,
            team: None,
            ready: false,
            away: false,
            wins: 0,
            sets: 0,
            ping_ms: 0,
            handicap: Handicap::default(),
        };
        let members = [
            (1, "Ann"),
            (2, "Bo"),
            (3, "Cy"),
            (4, "Di"),
            (SCREEN.0, "Screen"),
        ];
        Self {
            now: Duration::ZERO,
            session: new_session(),
            studio: Studio::new(RoomName::new("club"), delay),
            is_up: true,
            denial: None,
            settings: RoomSettings {
                first_to,
                ..RoomSettings::default()
            },
            roster: Roster {
                members: members.map(member).into(),
                host: MemberId(1),
                mid_set: false,
            },
            round: None,
            asked: Vec::new(),
            seen: Vec::new(),
        }
    }

    fn send(&mut self, message: ServerMessage) {
        self.session.receive(self.now, &message.to_packet());
    }

    fn answer(&mut self, command: Command) {
        let message = match command {
            _ if !self.is_up => {
                return self
                    .session
                    .disconnected(self.now, cause!("the server stopped answering"));
            }
            Command::Dial => {
                self.session
                    .connected(self.now, Fingerprint::of_public_key(b"key"), "here");
                self.session.receive(self.now, &Packet::greeting());
                return self.send(ServerMessage::Challenge(Challenge([0; 32])));
            }
            Command::Send(packet) => ClientMessage::from_bytes(&packet.bytes),
            Command::HangUp => return,
        };
        match message {
            Ok(ClientMessage::Ping { sent_ms, .. }) => {
                let server_ms = self.now.as_millis() as u64;
                self.send(ServerMessage::Pong { sent_ms, server_ms });
            }
            Ok(ClientMessage::Request(Request::Lobby(request))) => {
                self.asked.push((self.now, request.clone()));
                if let LobbyRequest::Join { room, watch } = request {
                    assert!(watch, "a screen never asks for a seat");
                    let entered = ServerMessage::Entered {
                        room,
                        you: SCREEN,
                        settings: Box::new(self.settings.clone()),
                        roster: self.roster.clone(),
                        round: None,
                        score: None,
                        rated: None,
                        event: None,
                    };
                    self.send(self.denial.clone().map_or(entered, ServerMessage::Denied));
                }
            }
            _ => {}
        }
    }

    /// A round whose first tick is this many seconds from now, or ago.
    fn begin(&mut self, players: [usize; 2], starts_in: i64, pace: Tick) {
        let players = players.map(|it| &self.roster.members[it]);
        let names = players.map(|it| it.name.clone());
        let setup = Setup::free_for_all(self.settings.rules.clone(), 7, names).unwrap();
        let at_ms = (self.now.as_millis() as i64 + 1000 * starts_in) as u64;
        let mut round = Served {
            timeline: Timeline::new(setup.clone()),
            members: players.map(|it| it.id).into(),
            clock: RoundClock {
                serial: 0,
                tick: 0,
                paused: false,
                at_ms,
            },
            pace,
        };
        let state = RoundState {
            id: RoundId(at_ms),
            sync: 0,
            setup,
            tracks: round.play(self.now),
            members: round.members.clone(),
            clock: round.clock,
        };
        self.round = Some(round);
        self.send(ServerMessage::Round(Box::new(state)));
    }

    fn serve(&mut self) {
        let Some(round) = &mut self.round else { return };
        let ended = round.timeline.game().outcome().cloned();
        let slices = (0..).zip(round.play(self.now)).collect();
        let rest = Feed {
            sync: 0,
            acknowledged: 0,
            slices,
        };
        let game = round.timeline.game();
        if let Some(outcome) = ended {
            let last = Checkpoint::of(game);
            self.round = None;
            return self.send(ServerMessage::RoundEnded {
                rest,
                last,
                outcome,
            });
        }
        // The new score comes a frame before the result.
        if game.outcome().is_some() {
            let winner = self
                .roster
                .members
                .iter_mut()
                .find(|it| it.id == round.members[0]);
            winner.unwrap().wins += 1;
            self.send(ServerMessage::Roster(self.roster.clone()));
        }
        self.send(ServerMessage::Feed(rest));
    }

    fn frame(&mut self) {
        self.now += FRAME;
        self.serve();
        self.session.update(self.now);
        if self.studio.update(&mut self.session, self.now) {
            self.session = new_session();
        }
        while let Some(command) = self.session.poll_command() {
            self.answer(command);
        }
        self.seen.push(match self.studio.picture() {
            Picture::Waiting(trouble) => Seen::Waiting(trouble.clone()),
            Picture::Delayed(_) => Seen::Delayed,
            Picture::Between(room) => {
                Seen::Between(room.roster.members.iter().map(|it| it.wins).collect())
            }
            Picture::Round(reel, tense) => {
                let name = reel.game.setup().players()[0].name.to_string();
                Seen::Round(tense, name, reel.points.clone(), reel.game.tick())
            }
        });
    }

    fn run(&mut self, seconds: u32) -> &Seen {
        (0..seconds * 50).for_each(|_| self.frame());
        self.seen.last().unwrap()
    }

    /// Returns the round's length.
    fn finish(&mut self) -> Tick {
        let mut ticks = 0;
        while let Some(round) = &self.round {
            ticks = round.timeline.game().tick();
            self.frame();
        }
        ticks
    }

    fn ticks_seen(&self, of: &str, wanted: impl Fn(Tense) -> bool) -> Vec<Tick> {
        let tick = |seen: &Seen| match seen {
            Seen::Round(tense, name, _, tick) if name == of && wanted(*tense) => Some(*tick),
            _ => None,
        };
        self.seen.iter().filter_map(tick).collect()
    }

    fn joins(&self) -> Vec<Duration> {
        let joins = self
            .asked
            .iter()
            .filter(|(_, it)| matches!(it, LobbyRequest::Join { .. }));
        joins.map(|(at, _)| *at).collect()
    }

    /// Two rounds of one set, as far apart as a server puts them.
    fn after_a_set_of_two(delay: u16) -> (Self, Tick) {
        let mut world = Self::new(2, delay);
        world.run(1);
        world.begin([0, 1], 3, 40);
        let ticks = world.finish();
        world.run(5);
        world.begin([0, 1], 3, 40);
        world.finish();
        (world, ticks)
    }
}

fn has_no_gap(ticks: &[Tick]) -> bool {
    ticks.windows(2).all(|it| it[1] <= it[0] + 4)
}

#[test]
fn a_knock_out_is_replayed_to_its_end_before_the_next_round_is_played_live() {
    let (world, ticks) = World::after_a_set_of_two(0);
    let replayed = world.ticks_seen("Ann", |it| it == Tense::Replay);
    assert_eq!(
        [replayed[0], replayed[replayed.len() - 1]],
        [ticks - reel::REPLAYED_TICKS, ticks]
    );
    assert!(has_no_gap(&replayed) && has_no_gap(&world.ticks_seen("Ann", |it| it == Tense::Live)));
    assert!(
        world
            .ticks_seen("Ann", |it| it == Tense::CatchingUp)
            .is_empty()
    );

    let score = |seen: &Seen| match seen {
        Seen::Round(_, _, points, _) => Some(points.clone()),
        _ => None,
    };
    let mut scores = Vec::from_iter(world.seen.iter().filter_map(score));
    scores.dedup();
    assert_eq!(scores, [[0, 0], [1, 0], [2, 0]]);
}

#[test]
fn a_delay_shows_the_very_same_frames_that_much_later() {
    let [prompt, late] = [0, 30].map(|delay| {
        let (mut world, _) = World::after_a_set_of_two(delay);
        world.run(50);
        world.seen
    });
    let shift = 30 * 50;
    let says_nothing = |it: &Seen| matches!(it, Seen::Delayed | Seen::Waiting(Trouble::Connecting));
    assert!(late[..shift].iter().all(says_nothing));
    // The first few are of connecting.
    assert!(late[shift + 5..] == prompt[5..prompt.len() - shift]);
    assert_eq!(late.last(), Some(&Seen::Between(vec![2, 0, 0, 0, 0])));
}

#[test]
fn a_won_set_holds_the_board_and_none_of_the_next_match_is_missed() {
    let (mut world, _) = World::after_a_set_of_two(0);
    let from = world.seen.len();
    world.begin([2, 3], 3, 400);
    let began = world.now + Duration::from_secs(3);
    let Seen::Round(Tense::Live, _, _, tick) = *world.run(45) else {
        panic!("it has not caught up");
    };
    assert!(tick + 5 > tick_at(world.now - began));
    let held = world.seen[from..]
        .iter()
        .filter(|it| matches!(it, Seen::Between(_)));
    assert_eq!(FRAME * held.count() as u32, Duration::from_secs(8));
    let ticks = world.ticks_seen("Cy", |_| true);
    assert!(ticks[0] < 5 && has_no_gap(&ticks));
}

#[test]
fn a_round_that_comes_under_way_is_joined_live_with_its_own_players_and_score() {
    let (mut world, _) = World::after_a_set_of_two(0);
    world.roster.members[3].wins = 1;
    world.send(ServerMessage::Roster(world.roster.clone()));
    world.begin([2, 3], -20, 400);
    let Seen::Round(Tense::Live, name, points, tick) = world.run(16).clone() else {
        panic!("it is not live");
    };
    assert_eq!((name.as_str(), points), ("Cy", vec![0, 1]));
    assert!(tick > 35 * 60);

    // The server turns to another match, and this one has no result.
    let from = world.seen.len();
    world.begin([1, 0], -10, 400);
    world.run(1);
    assert!(
        world.seen[from..]
            .iter()
            .all(|it| matches!(it, Seen::Round(Tense::Live, name, ..) if name == "Bo"))
    );
}

#[test]
fn a_room_that_is_not_there_is_asked_for_gently_until_it_is() {
    let mut world = World::new(1, 0);
    world.denial = Some(Refusal::NoSuchRoom);
    assert_eq!(
        world.run(300),
        &Seen::Waiting(Trouble::Refused(Refusal::NoSuchRoom))
    );
    // The server would forgive 120 in that time.
    assert!((15..30).contains(&world.joins().len()));
    world.denial = None;
    assert!(matches!(world.run(16), Seen::Between(_)));
}

#[test]
fn it_returns_after_any_outage_and_is_never_idle_for_a_minute() {
    let mut world = World::new(1, 0);
    world.run(1);
    world.begin([0, 1], 0, 400);
    world.run(2);
    (world.is_up, world.round) = (false, None);
    assert_eq!(world.run(120), &Seen::Waiting(Trouble::Connecting));
    world.is_up = true;
    world.asked.clear();
    assert!(matches!(world.run(4), Seen::Between(_)));
    world.run(200);
    let times = Vec::from_iter(world.asked.iter().map(|(at, _)| *at).chain([world.now]));
    assert!(
        times
            .windows(2)
            .all(|it| it[1] - it[0] < Duration::from_secs(60))
    );
}

#[test]
fn it_stays_out_when_it_is_kicked() {
    let mut world = World::new(1, 0);
    world.run(1);
    world.send(ServerMessage::Removed(Refusal::Kicked));
    assert_eq!(
        world.run(60),
        &Seen::Waiting(Trouble::Refused(Refusal::Kicked))
    );
    assert_eq!(world.joins().len(), 1);
}

#[test]
fn it_hands_on_a_room_that_is_left_to_it() {
    let mut world = World::new(1, 0);
    world.run(1);
    let host = SCREEN;
    world.send(ServerMessage::Roster(Roster {
        host,
        ..world.roster.clone()
    }));
    let from = world.seen.len();
    world.run(3);
    assert!(world.asked.iter().any(|(_, it)| *it == LobbyRequest::Leave));
    assert_eq!(world.session.room().unwrap().roster.host, MemberId(1));
    assert!(
        world.seen[from..]
            .iter()
            .all(|it| matches!(it, Seen::Between(_)))
    );
}
