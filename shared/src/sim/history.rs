//! All that cards know of other players, which is a travel time old.
//!
//! Only the settled match writes it, and a seat reads only what lies before its horizon. So a seat
//! that runs ahead online reads exactly what it would have read on one machine.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::card_effects::CardAction;
use crate::Tick;
use crate::cards::effect::{Fact, Stat, Trigger};

/// More messages than this on their way to one player are lost.
const MAX_MESSAGES: usize = 256;

/// The value of a stat that names a piece, when there is none.
pub(super) const NO_PIECE: i32 = -1;

/// A player's place in the order of keys. Cards know players by this, and never by seat.
pub(super) type Rank = u8;

/// What anyone can see of a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Snapshot {
    /// By [`Stat`].
    pub(super) stats: [i32; Stat::Next as usize + 1],
    pub(super) standing: bool,
    pub(super) received: u32,
    pub(super) last_attacker: Option<Rank>,
}

impl Snapshot {
    pub(super) fn get(&self, stat: Stat) -> i32 {
        self.stats[stat as usize]
    }
}

/// Something that can set effects off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CardEvent {
    pub(super) kind: CardEventKind,
    /// By [`Fact`].
    facts: [u16; Fact::Piece as usize + 1],
    /// Who sent the garbage, or made the move, that it is about.
    pub(super) sender: Option<Rank>,
    /// How many effects in a row led to it.
    pub(super) depth: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CardEventKind {
    Plain(Trigger),
    /// So many seconds have passed.
    Second(u32),
    /// One lock answers to several triggers, but sets an effect off only once.
    Lock {
        pieces: u32,
        spin: bool,
        all_clear: bool,
        /// How the number of holes compares with that before.
        holes: Ordering,
    },
    /// An opponent's lock that cleared rows or was a spin.
    OpponentLock {
        spin: bool,
    },
    /// The shield absorbed garbage, and may have none left.
    Absorbed {
        broke: bool,
    },
}

impl CardEvent {
    pub(super) fn new(kind: CardEventKind) -> Self {
        Self {
            kind,
            facts: Default::default(),
            sender: None,
            depth: 0,
        }
    }

    pub(super) fn of(trigger: Trigger) -> Self {
        Self::new(CardEventKind::Plain(trigger))
    }

    pub(super) fn with(mut self, fact: Fact, value: u32) -> Self {
        self.facts[fact as usize] = value.try_into().unwrap_or(u16::MAX);
        self
    }

    pub(super) fn sent_by(self, sender: Option<Rank>, depth: u8) -> Self {
        Self {
            sender,
            depth,
            ..self
        }
    }

    pub(super) fn get(&self, fact: Fact) -> i32 {
        self.facts[fact as usize].into()
    }

    pub(super) fn sets_off(&self, trigger: Trigger) -> bool {
        let rows = self.get(Fact::Rows);
        let broke = self.get(Fact::Length) > 0;
        match (self.kind, trigger) {
            (CardEventKind::Plain(kind), _) => kind == trigger,
            (CardEventKind::Second(now), Trigger::EverySeconds(wait)) => now.is_multiple_of(wait),
            (CardEventKind::OpponentLock { .. }, Trigger::OpponentClear) => rows > 0,
            (CardEventKind::OpponentLock { .. }, Trigger::OpponentQuad) => rows == 4,
            (CardEventKind::OpponentLock { spin }, Trigger::OpponentSpin) => spin,
            (CardEventKind::Absorbed { .. }, Trigger::Absorbed) => true,
            (CardEventKind::Absorbed { broke }, Trigger::ShieldBreak) => broke,
            (
                CardEventKind::Second(_)
                | CardEventKind::OpponentLock { .. }
                | CardEventKind::Absorbed { .. },
                _,
            ) => false,
            (CardEventKind::Lock { pieces, .. }, Trigger::EveryPieces(wait)) => {
                pieces.is_multiple_of(wait)
            }
            (CardEventKind::Lock { spin, .. }, Trigger::Spin) => spin,
            (CardEventKind::Lock { all_clear, .. }, Trigger::AllClear) => all_clear,
            (CardEventKind::Lock { holes, .. }, Trigger::MakeHole) => holes.is_gt(),
            (CardEventKind::Lock { holes, .. }, Trigger::UncoverHole) => holes.is_lt(),
            (_, Trigger::Lock) => true,
            (_, Trigger::Dig) => self.get(Fact::Dug) > 0,
            (_, Trigger::Clear) => rows > 0,
            (_, Trigger::ClearOf(wanted)) => rows == i32::from(wanted),
            // Only a lock that clears nothing ends a combo, and only one that clears ends a chain.
            (_, Trigger::ComboBreak) => broke && rows == 0,
            (_, Trigger::ChainBreak) => broke && rows > 0,
            _ => false,
        }
    }
}

/// What reaches a player a travel time after it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CardMessage {
    Action(CardAction),
    Event(CardEvent),
}

/// Recent snapshots of every player, and the messages on their way to each. It is empty in a match
/// without cards.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PublicHistory {
    /// By rank.
    players: Vec<PlayerHistory>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct PlayerHistory {
    /// Each with the first tick that started with it.
    snapshots: VecDeque<(Tick, Snapshot)>,
    /// Each with the tick on which it was sent.
    messages: VecDeque<(Tick, CardMessage)>,
}

impl PublicHistory {
    /// Everyone standing at an empty board.
    pub(super) fn at_start(players: usize) -> Self {
        let mut snapshot = Snapshot {
            standing: true,
            ..Snapshot::default()
        };
        snapshot.stats[Stat::Held as usize] = NO_PIECE;
        snapshot.stats[Stat::Next as usize] = NO_PIECE;
        let start = PlayerHistory {
            snapshots: [(0, snapshot)].into(),
            messages: VecDeque::new(),
        };
        Self {
            players: vec![start; players],
        }
    }

    pub(crate) fn is_kept(&self) -> bool {
        !self.players.is_empty()
    }

    pub(super) fn ranks(&self) -> std::ops::Range<Rank> {
        0..self.players.len() as Rank
    }

    /// A player at the start of `tick`.
    pub(super) fn snapshot(&self, rank: Rank, tick: Tick) -> &Snapshot {
        let snapshots = &self.players[usize::from(rank)].snapshots;
        let begun = snapshots.partition_point(|&(since, _)| since <= tick);
        let (_, snapshot) = &snapshots[begun.saturating_sub(1)];
        snapshot
    }

    pub(super) fn messages(
        &self,
        rank: Rank,
        sent: std::ops::Range<Tick>,
    ) -> impl Iterator<Item = CardMessage> {
        let messages = &self.players[usize::from(rank)].messages;
        let first = messages.partition_point(|&(sent_at, _)| sent_at < sent.start);
        messages
            .range(first..)
            .take_while(move |&&(sent_at, _)| sent_at < sent.end)
            .map(|&(_, message)| message)
    }

    pub(super) fn post(&mut self, rank: Rank, tick: Tick, message: CardMessage) {
        let messages = &mut self.players[usize::from(rank)].messages;
        if messages.len() < MAX_MESSAGES {
            messages.push_back((tick, message));
        }
    }

    /// Notes a player at the start of `tick`, and forgets what is older than `needed_from`.
    pub(super) fn note(&mut self, rank: Rank, tick: Tick, snapshot: Snapshot, needed_from: Tick) {
        let PlayerHistory {
            snapshots,
            messages,
        } = &mut self.players[usize::from(rank)];
        if snapshots.back().is_none_or(|last| last.1 != snapshot) {
            snapshots.push_back((tick, snapshot));
        }
        while snapshots.get(1).is_some_and(|next| next.0 <= needed_from) {
            snapshots.pop_front();
        }
        let is_stale = |(sent_at, _): &mut (Tick, CardMessage)| *sent_at < needed_from;
        while messages.pop_front_if(is_stale).is_some() {}
    }
}
