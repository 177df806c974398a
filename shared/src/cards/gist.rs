//! The broad kind of a card, by which it is coloured and, if it has no picture of its own, pictured.

use super::Card;
use super::effect::{Effect, Step, Target, Trigger, Verb};

/// What a card chiefly does, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gist {
    /// Its first action that is more than points.
    pub deed: Deed,
    /// What sets that off.
    pub occasion: Occasion,
}

/// A kind of action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// It sends garbage.
    Send,
    /// It changes its holder's attacks or streaks.
    Boost,
    /// It shields, cancels or tames garbage.
    Guard,
    /// It moves its holder's blocks.
    Build,
    /// It changes its holder's pieces.
    Deal,
    /// It meddles with an opponent.
    Hinder,
    /// It ends the round, or only keeps score.
    Decide,
}

/// A kind of trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// The round starts.
    Start,
    /// Time passes.
    Time,
    /// A piece appears, locks or is held.
    Piece,
    /// Rows are cleared, or an attack goes out.
    Clear,
    /// Garbage comes.
    Garbage,
    /// Another player moves or falls.
    Others,
}

impl Card {
    /// Its broad kind.
    pub fn gist(&self) -> Gist {
        let gist = |effect: &Effect, deed| Gist {
            deed,
            occasion: occasion(effect.triggers[0]),
        };
        let mut effects = self.effects().iter();
        effects
            .find_map(|effect| Some(gist(effect, first_deed(effect)?)))
            .unwrap_or_else(|| gist(&self.effects()[0], Deed::Decide))
    }
}

fn first_deed(effect: &Effect) -> Option<Deed> {
    let mut target = Target::Me;
    effect.steps.iter().find_map(|costed| match costed.step {
        Step::To(chosen) => {
            target = chosen;
            None
        }
        Step::Do(verb, ..) if verb != Verb::Score => Some(deed(verb, target)),
        _ => None,
    })
}

fn deed(verb: Verb, target: Target) -> Deed {
    match verb {
        Verb::Send => Deed::Send,
        Verb::Win | Verb::Lose => Deed::Decide,
        _ if !matches!(target, Target::Me | Target::Mates) => Deed::Hinder,
        Verb::Add | Verb::Scale | Verb::Combo | Verb::Chain | Verb::NoOffset => Deed::Boost,
        Verb::Gravity | Verb::LockDelay | Verb::Previews | Verb::Hold(_) => Deed::Deal,
        _ if verb.deals() => Deed::Deal,
        _ if verb.moves_blocks() => Deed::Build,
        _ => Deed::Guard,
    }
}

fn occasion(trigger: Trigger) -> Occasion {
    match trigger {
        Trigger::RoundStart => Occasion::Start,
        Trigger::EverySeconds(_) => Occasion::Time,
        Trigger::Spin | Trigger::ComboBreak | Trigger::Sent | Trigger::Cancelled => Occasion::Clear,
        Trigger::Rise | Trigger::Attacked | Trigger::TopOut => Occasion::Garbage,
        Trigger::Absorbed | Trigger::ShieldBreak => Occasion::Garbage,
        Trigger::OpponentOut | Trigger::MateOut | Trigger::Knockout => Occasion::Others,
        _ if trigger.is_an_opponents() => Occasion::Others,
        _ if trigger.always_clears() => Occasion::Clear,
        _ => Occasion::Piece,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::tests::card;

    #[test]
    fn the_gist_is_the_first_action_that_is_more_than_points() {
        for (lines, deed, occasion) in [
            (
                "when I hold;score 1;every second;send 1",
                Deed::Send,
                Occasion::Time,
            ),
            ("when I dig;shield 1;send 1", Deed::Guard, Occasion::Clear),
            (
                "when garbage rises;fill 1 hole",
                Deed::Build,
                Occasion::Garbage,
            ),
            (
                "when an opponent holds;to that opponent;empty hold",
                Deed::Hinder,
                Occasion::Others,
            ),
            (
                "when I hold;add 1 to the counter",
                Deed::Decide,
                Occasion::Piece,
            ),
        ] {
            assert_eq!(card(lines).gist(), Gist { deed, occasion }, "{lines}");
        }
    }
}
