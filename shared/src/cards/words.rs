//! The language's words. In a pattern, `a|b` is either word, `?` makes one optional, `#` is an
//! amount and `@` a piece. "The", "a" and "an" may stand anywhere, and mean nothing.

use super::effect::{Comparison, End, Fact, Stat, Target, Trigger, Value, Verb, Whose};
use crate::piece::Piece;

pub(super) type Table<T> = &'static [(&'static str, T)];

pub(super) const TRIGGERS: Table<Trigger> = &[
    ("round starts|begins", Trigger::RoundStart),
    ("piece appears|spawns", Trigger::Spawn),
    ("i hold piece?", Trigger::Hold),
    ("piece locks", Trigger::Lock),
    ("i place|lock piece", Trigger::Lock),
    ("i clear rows|row|lines|line?", Trigger::Clear),
    ("i clear single", Trigger::ClearOf(1)),
    ("i clear 1 rows|row|lines|line", Trigger::ClearOf(1)),
    ("i clear double", Trigger::ClearOf(2)),
    ("i clear 2 rows|row|lines|line", Trigger::ClearOf(2)),
    ("i clear triple", Trigger::ClearOf(3)),
    ("i clear 3 rows|row|lines|line", Trigger::ClearOf(3)),
    ("i clear quad", Trigger::ClearOf(4)),
    ("i clear 4 rows|row|lines|line", Trigger::ClearOf(4)),
    ("i do|make? spin", Trigger::Spin),
    ("i do|make? t - spin", Trigger::Spin),
    ("i make|get all clear", Trigger::AllClear),
    ("my? combo breaks|ends", Trigger::ComboBreak),
    ("my? back-to-back|b2b breaks|ends", Trigger::ChainBreak),
    ("i dig garbage?", Trigger::Dig),
    ("i clear garbage", Trigger::Dig),
    ("i make hole", Trigger::MakeHole),
    ("i uncover hole", Trigger::UncoverHole),
    ("i would top out", Trigger::TopOut),
    ("garbage rises", Trigger::Rise),
    ("my? shield absorbs garbage?", Trigger::Absorbed),
    ("my? shield breaks", Trigger::ShieldBreak),
    ("i send attack|lines|garbage", Trigger::Sent),
    ("i attack", Trigger::Sent),
    ("i cancel|offset garbage|attack?", Trigger::Cancelled),
    ("i am|get attacked", Trigger::Attacked),
    ("i'm attacked", Trigger::Attacked),
    ("i receive attack|garbage", Trigger::Attacked),
    ("opponent is knocked out", Trigger::OpponentOut),
    ("team mate is knocked out", Trigger::MateOut),
    ("i knock out opponent", Trigger::Knockout),
    (
        "opponent clears rows|row|lines|line?",
        Trigger::OpponentClear,
    ),
    ("opponent clears quad", Trigger::OpponentQuad),
    ("opponent spins", Trigger::OpponentSpin),
    ("opponent holds piece?", Trigger::OpponentHold),
];

pub(super) const TARGETS: Table<Target> = &[
    ("me|myself|self", Target::Me),
    ("my? current? target", Target::Aimed),
    ("my? attacker", Target::Attacker),
    ("that opponent", Target::Mover),
    ("all|every? my? opponents|opponent", Target::Opponents),
    ("my? team mates|mate", Target::Mates),
    ("random opponent?", Target::Random),
    ("highest stack|opponent", Target::Highest),
    ("lowest stack|opponent", Target::Lowest),
    ("everyone|everybody", Target::Everyone),
];

pub(super) const OWNERS: Table<Whose> = &[
    ("my", Whose::My),
    ("their", Whose::Their),
    ("my? target's", Whose::Aimed),
    ("my? attacker's", Whose::Attacker),
];

pub(super) const STATS: Table<Stat> = &[
    ("height", Stat::Height),
    ("holes", Stat::Holes),
    ("garbage", Stat::Garbage),
    ("waiting garbage?", Stat::Waiting),
    ("shield", Stat::Shield),
    ("combo", Stat::Combo),
    ("back-to-back|b2b", Stat::Chain),
    ("pieces", Stat::Pieces),
    ("rows|lines cleared?", Stat::Rows),
    ("attack", Stat::Attack),
    ("score", Stat::Score),
    ("bumps|bumpiness", Stat::Bumps),
    ("well depth?", Stat::Well),
    ("drought", Stat::Drought),
    ("cards", Stat::Cards),
];

pub(super) const PIECE_STATS: Table<Stat> =
    &[("held piece", Stat::Held), ("next piece", Stat::Next)];

pub(super) const VALUES: Table<Value> = &[
    ("rows", Value::Fact(Fact::Rows)),
    ("lines", Value::Fact(Fact::Lines)),
    ("dug", Value::Fact(Fact::Dug)),
    ("drop", Value::Fact(Fact::Drop)),
    ("length", Value::Fact(Fact::Length)),
    ("column", Value::Fact(Fact::Column)),
    ("landing", Value::Fact(Fact::Landing)),
    ("presses", Value::Fact(Fact::Presses)),
    ("time taken", Value::Fact(Fact::Taken)),
    ("counter", Value::Counter),
    ("time", Value::Seconds),
    ("opponents", Value::Opponents),
];

pub(super) const COMPARISONS: Table<Comparison> = &[
    ("is|are|=|==", Comparison::Is),
    ("is|are not", Comparison::IsNot),
    ("!=", Comparison::IsNot),
    ("is|are? at least", Comparison::AtLeast),
    (">=", Comparison::AtLeast),
    ("is|are? at most", Comparison::AtMost),
    ("<=", Comparison::AtMost),
    ("is|are? more|greater than", Comparison::MoreThan),
    (">", Comparison::MoreThan),
    ("is|are? less|fewer than", Comparison::LessThan),
    ("<", Comparison::LessThan),
];

pub(super) const PIECES: Table<Piece> = &[
    ("i", Piece::I),
    ("o", Piece::O),
    ("t", Piece::T),
    ("j", Piece::J),
    ("l", Piece::L),
    ("s", Piece::S),
    ("z", Piece::Z),
];

pub(super) const COUNT: &str = "add # to counter";
pub(super) const SET_COUNTER: &str = "set counter to #";
pub(super) const RESET_COUNTER: &str = "reset counter";
pub(super) const REST: &str = "rest";

/// The piece of a verb here stands for whichever is written.
pub(super) const VERBS: Table<Verb> = &[
    ("send # lines|line|rows|row? of? garbage?", Verb::Send),
    ("add # lines|line? to attack", Verb::Add),
    ("scale attack|attacks to|by # %|percent", Verb::Scale),
    ("shield # lines|line?", Verb::Shield),
    ("cancel # lines|line?", Verb::Cancel),
    ("drain # lines|line?", Verb::Drain),
    ("turn offsetting|cancelling off", Verb::NoOffset),
    ("turn off offsetting|cancelling", Verb::NoOffset),
    ("delay garbage", Verb::Delay),
    ("limit garbage to # rows|row?", Verb::Limit),
    ("scatter holes", Verb::Scatter),
    ("line up holes", Verb::LineUp),
    ("put holes in column #", Verb::HolesIn),
    ("remove # bottom? rows|row?", Verb::Remove(End::Bottom)),
    ("remove # top rows|row", Verb::Remove(End::Top)),
    (
        "shift # bottom? rows|row? left",
        Verb::Shift(End::Bottom, false),
    ),
    (
        "shift # bottom? rows|row? right",
        Verb::Shift(End::Bottom, true),
    ),
    ("shift # top rows|row left", Verb::Shift(End::Top, false)),
    ("shift # top rows|row right", Verb::Shift(End::Top, true)),
    ("mirror # bottom? rows|row", Verb::Mirror(End::Bottom)),
    ("mirror # top rows|row", Verb::Mirror(End::Top)),
    ("settle # top rows|row", Verb::Settle),
    ("empty column #", Verb::EmptyColumn),
    ("fill # holes|hole", Verb::Fill),
    ("punch # holes|hole", Verb::Punch),
    ("pour # blocks|block", Verb::Pour),
    ("set combo to #", Verb::Combo),
    ("set back-to-back|b2b to #", Verb::Chain),
    ("set gravity to #", Verb::Gravity),
    ("set lock delay to # ms|milliseconds", Verb::LockDelay),
    ("set previews to #", Verb::Previews),
    ("turn hold off", Verb::Hold(false)),
    ("turn hold on", Verb::Hold(true)),
    ("turn off hold", Verb::Hold(false)),
    ("turn on hold", Verb::Hold(true)),
    ("put @ next", Verb::Put(Piece::I, true)),
    ("put @ in queue", Verb::Put(Piece::I, false)),
    ("put piece next", Verb::Repeat),
    ("turn next piece into @", Verb::Change(Piece::I)),
    ("skip next piece", Verb::Skip),
    ("put @ in hold", Verb::Stash(Some(Piece::I))),
    ("empty hold", Verb::Stash(None)),
    ("score # points|point?", Verb::Score),
    ("win", Verb::Win),
    ("lose", Verb::Lose),
];
