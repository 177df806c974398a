//! What a card's text means.

use std::ops::RangeInclusive;

use crate::piece::Piece;

/// Its steps run in order, each at most once, so it always ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Effect {
    /// Any one of them sets it off.
    pub(crate) triggers: Vec<Trigger>,
    pub(crate) steps: Vec<CostedStep>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CostedStep {
    pub(crate) step: Step,
    /// The number of words in its line.
    pub(crate) cost: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    RoundStart,
    EverySeconds(u32),
    EveryPieces(u32),
    Spawn,
    Hold,
    Lock,
    Clear,
    ClearOf(u8),
    Spin,
    AllClear,
    ComboBreak,
    ChainBreak,
    Dig,
    MakeHole,
    UncoverHole,
    TopOut,
    Rise,
    Absorbed,
    ShieldBreak,
    Sent,
    Cancelled,
    Attacked,
    OpponentOut,
    MateOut,
    Knockout,
    OpponentClear,
    OpponentQuad,
    OpponentSpin,
    OpponentHold,
}

impl Trigger {
    pub(super) fn tells(self, fact: Fact) -> bool {
        let of_a_lock = self.always_clears()
            || matches!(
                self,
                Self::EveryPieces(_)
                    | Self::Lock
                    | Self::Spin
                    | Self::ComboBreak
                    | Self::MakeHole
                    | Self::UncoverHole
            );
        let of_their_lock = self.is_an_opponents() && self != Self::OpponentHold;
        match fact {
            Fact::Rows => of_a_lock || of_their_lock || self == Self::Rise,
            Fact::Lines => {
                let of_an_attack = matches!(self, Self::Sent | Self::Cancelled | Self::Attacked);
                let of_the_shield = matches!(self, Self::Absorbed | Self::ShieldBreak);
                of_a_lock || of_their_lock || of_an_attack || of_the_shield
            }
            Fact::Dug | Fact::Drop | Fact::Column | Fact::Landing | Fact::Presses | Fact::Taken => {
                of_a_lock
            }
            Fact::Length => matches!(self, Self::ComboBreak | Self::ChainBreak),
            Fact::Piece => {
                of_a_lock || self.is_an_opponents() || matches!(self, Self::Spawn | Self::Hold)
            }
        }
    }

    /// Whether it is a move of one opponent, who is then [`Target::Mover`].
    pub(super) fn is_an_opponents(self) -> bool {
        matches!(
            self,
            Self::OpponentClear | Self::OpponentQuad | Self::OpponentSpin | Self::OpponentHold
        )
    }

    pub(super) fn always_clears(self) -> bool {
        matches!(
            self,
            Self::Clear | Self::ClearOf(_) | Self::AllClear | Self::ChainBreak | Self::Dig
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Any one group, all of whose tests pass. It decides on the actions up to the next `If`.
    If(Vec<Vec<Test>>),
    Otherwise,
    To(Target),
    Count(Value),
    SetCounter(Value),
    /// Nothing sets the card off for so long.
    Rest(Span),
    /// With the target that its own line names, if it does.
    Do(Verb, Value, Span, Option<Target>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Compare(Value, Comparison, Value),
    /// In percent.
    Chance(Value),
    /// Whether it is among the pieces, and whether it should be.
    Piece(Value, Vec<Piece>, bool),
}

impl Step {
    /// Whether it decides on the actions under it.
    pub(crate) fn is_choice(&self) -> bool {
        matches!(self, Self::If(_) | Self::Otherwise)
    }

    /// Whether it has to be worked out for each target.
    pub(crate) fn reads_target(tests: &[Vec<Test>]) -> bool {
        tests.iter().flatten().any(|test| match test {
            Test::Compare(left, _, right) => left.reads_target() || right.reads_target(),
            Test::Chance(value) | Test::Piece(value, ..) => value.reads_target(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Is,
    IsNot,
    AtLeast,
    AtMost,
    MoreThan,
    LessThan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Me,
    Aimed,
    Attacker,
    /// The opponent whose move set the effect off.
    Mover,
    Opponents,
    Mates,
    Random,
    Highest,
    Lowest,
    Everyone,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(i32),
    Fact(Fact),
    Of(Whose, Stat),
    Counter,
    Seconds,
    Opponents,
    Random(Box<[Value; 2]>),
    Sum(Operator, Box<[Value; 2]>),
}

impl Value {
    /// No less than the most that it can come to.
    pub(super) fn ceiling(&self) -> i32 {
        match self {
            Self::Number(number) => *number,
            Self::Fact(Fact::Rows | Fact::Dug | Fact::Drop | Fact::Landing)
            | Self::Of(_, Stat::Height | Stat::Garbage | Stat::Well) => 40,
            Self::Fact(Fact::Column) => 10,
            Self::Of(_, Stat::Shield) => 20,
            Self::Random(ends) => ends[0].ceiling().max(ends[1].ceiling()),
            Self::Sum(operator, sides) => match (operator, &sides[1]) {
                (Operator::AtMost | Operator::Remainder, Self::Number(most @ 1..)) => *most,
                (_, Self::Number(number @ 1..)) if sides[0].ceiling() < i32::MAX => {
                    operator.apply(sides[0].ceiling(), *number)
                }
                _ => i32::MAX,
            },
            _ => i32::MAX,
        }
    }

    fn reads_target(&self) -> bool {
        match self {
            Self::Of(whose, _) => *whose == Whose::Their,
            Self::Random(pair) | Self::Sum(_, pair) => pair.iter().any(Self::reads_target),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Remainder,
    AtMost,
    AtLeast,
}

impl Operator {
    /// Nothing overflows, and dividing by zero gives zero.
    pub(crate) fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Self::Plus => left.saturating_add(right),
            Self::Minus => left.saturating_sub(right),
            Self::Times => left.saturating_mul(right),
            Self::Over => left.checked_div(right).unwrap_or(0),
            Self::Remainder => left.checked_rem_euclid(right).unwrap_or(0),
            Self::AtMost => left.min(right),
            Self::AtLeast => left.max(right),
        }
    }
}

/// Something about what has just happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Rows,
    Lines,
    Dug,
    Drop,
    Length,
    /// The leftmost of the piece, from 1.
    Column,
    /// The lowest row of the piece, from 1.
    Landing,
    Presses,
    /// Milliseconds since the lock before.
    Taken,
    Piece,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whose {
    My,
    Their,
    Aimed,
    Attacker,
}

/// Something that anyone can see of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stat {
    Height,
    Holes,
    Garbage,
    Waiting,
    Shield,
    Combo,
    Chain,
    Pieces,
    Rows,
    Attack,
    Score,
    Bumps,
    Well,
    Drought,
    Cards,
    Held,
    Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Send,
    Add,
    Scale,
    Shield,
    Drain,
    Cancel,
    NoOffset,
    Delay,
    Limit,
    Scatter,
    LineUp,
    HolesIn,
    Remove(End),
    /// Rightwards if true.
    Shift(End, bool),
    Mirror(End),
    Settle,
    EmptyColumn,
    Fill,
    Punch,
    Pour,
    Combo,
    Chain,
    Gravity,
    LockDelay,
    Previews,
    Hold(bool),
    /// As the very next piece if true.
    Put(Piece, bool),
    /// Puts the piece of the event next.
    Repeat,
    /// What the next piece becomes.
    Change(Piece),
    Skip,
    /// What the hold then has.
    Stash(Option<Piece>),
    Score,
    Win,
    Lose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Bottom,
    Top,
}

impl Verb {
    /// A written amount outside these is a mistake; one that is worked out stops at them.
    pub(crate) fn amounts(self) -> RangeInclusive<i32> {
        match self {
            Self::Send | Self::Shield | Self::Remove(_) => 0..=20,
            Self::Drain | Self::Combo | Self::Chain | Self::Fill | Self::Pour => 0..=20,
            Self::Punch => 0..=10,
            Self::Add => -20..=20,
            Self::Scale => 0..=400,
            Self::Cancel | Self::Shift(..) | Self::Mirror(_) | Self::Settle => 0..=40,
            Self::Limit => 1..=40,
            Self::HolesIn | Self::EmptyColumn => 1..=10,
            Self::Gravity => 0..=1200,
            Self::LockDelay => 50..=5000,
            Self::Previews => 0..=7,
            Self::Score => -100_000..=100_000,
            _ => 1..=1,
        }
    }

    /// Whether it means nothing without a length of time.
    pub(super) fn must_last(self) -> bool {
        matches!(
            self,
            Self::Delay
                | Self::Limit
                | Self::Scatter
                | Self::LineUp
                | Self::HolesIn
                | Self::Gravity
                | Self::LockDelay
                | Self::Previews
                | Self::Hold(_)
                | Self::NoOffset
        )
    }

    /// Whether it changes the stack, and so waits for the piece in play to lock.
    pub(crate) fn moves_blocks(self) -> bool {
        matches!(
            self,
            Self::Remove(_)
                | Self::Shift(..)
                | Self::Mirror(_)
                | Self::Settle
                | Self::EmptyColumn
                | Self::Fill
                | Self::Punch
                | Self::Pour
        )
    }

    /// Whether it changes the queue or the hold.
    pub(crate) fn deals(self) -> bool {
        matches!(
            self,
            Self::Put(..) | Self::Repeat | Self::Change(_) | Self::Skip | Self::Stash(_)
        )
    }

    /// Whom it acts on when no `to` line has said.
    pub(crate) fn usual_target(self) -> Target {
        if self == Self::Send {
            Target::Aimed
        } else {
            Target::Me
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Span {
    Once,
    Seconds(Value),
    Round,
}

impl Span {
    pub(crate) const SECONDS: RangeInclusive<i32> = 0..=600;
}
