//! Who plays a game on one machine, and for what.

use counterstack_bot::{Cpu, Opponent};
use counterstack_shared::cards::Card;
use counterstack_shared::rules::Rules;
use counterstack_shared::sim::{Player, Setup};
use counterstack_shared::{Name, Tick};

use crate::profile::records::Trial;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mode {
    /// `teamed` CPUs leave each other alone.
    Versus {
        cpus: Vec<Cpu>,
        teamed: bool,
    },
    /// The player only looks on.
    Watch(Vec<Cpu>),
    /// Two people at one machine. This is the second.
    Pair(Name),
    /// A match of a run up the ladder. It has one result, however it is left.
    Run(Box<Cpu>),
    Trial(Trial),
    Free,
    /// A replay that the player has taken over in `seat` at tick `from`, with `cpu` in every other.
    /// Without one the others do as they were recorded.
    Retry {
        seat: usize,
        from: Tick,
        cpu: Option<Box<Cpu>>,
    },
}

impl Mode {
    pub(crate) fn duel(cpu: Cpu) -> Self {
        Self::Versus {
            cpus: vec![cpu],
            teamed: false,
        }
    }

    pub(crate) fn cpus(&self) -> &[Cpu] {
        match self {
            Self::Versus { cpus, .. } | Self::Watch(cpus) => cpus,
            Self::Run(cpu) => std::slice::from_ref(cpu),
            Self::Retry { cpu, .. } => cpu.as_deref().map_or(&[], std::slice::from_ref),
            Self::Pair(_) | Self::Trial(_) | Self::Free => &[],
        }
    }

    /// Puts `partner` in the place of any sparring partner.
    pub(crate) fn change_partner(&mut self, partner: &Opponent) {
        if let Self::Versus { cpus, .. } = self {
            // One at a pace that the player has set is no longer at a rating.
            let follows = |it: &Opponent| it.is_sparring_partner() && it.rating().is_some();
            for cpu in cpus
                .iter_mut()
                .filter(|cpu| cpu.opponent().is_some_and(follows))
            {
                *cpu = partner.clone().into();
            }
        }
    }

    /// Each of `seats` that is not the player's, with its CPU.
    pub(crate) fn seating(&self, seats: usize) -> impl Iterator<Item = (usize, &Cpu)> {
        (0..seats)
            .filter(|&seat| Some(seat) != self.own())
            .zip(self.cpus().iter().cycle())
    }

    /// Whether its games follow each other as the rounds of a set.
    pub(crate) fn is_a_set(&self) -> bool {
        matches!(self, Self::Versus { .. } | Self::Watch(_) | Self::Pair(_))
    }

    pub(crate) fn is_a_run(&self) -> bool {
        matches!(self, Self::Run(_))
    }

    /// The seats that people play in.
    pub(crate) fn people(&self) -> Vec<usize> {
        if matches!(self, Self::Pair(_)) {
            vec![0, 1]
        } else {
            Vec::from_iter(self.own())
        }
    }

    /// The seat of the player, if just one plays.
    pub(crate) fn own(&self) -> Option<usize> {
        match self {
            Self::Watch(_) | Self::Pair(_) => None,
            Self::Retry { seat, .. } => Some(*seat),
            _ => Some(0),
        }
    }

    /// Whether hints and undo are on offer.
    pub(crate) fn allows_help(&self) -> bool {
        matches!(self, Self::Versus { .. } | Self::Free | Self::Retry { .. })
    }

    /// `rules` must have been checked. `cards` are by seat, as far as anyone has any.
    pub(super) fn setup(
        &self,
        player: &Name,
        rules: Rules,
        cards: &[Vec<Card>],
        seed: u64,
    ) -> Setup {
        let mut names = Vec::from_iter(self.people().first().map(|_| player.clone()));
        let guest = if let Self::Pair(guest) = self {
            Some(guest.clone())
        } else {
            None
        };
        for name in guest
            .into_iter()
            .chain(self.cpus().iter().map(|cpu| Name::new(cpu.name())))
        {
            names.push(name.made_unique(|name| names.contains(name)));
        }
        let players = names.into_iter().zip(0..).map(|(name, key)| {
            let mut player = Player::new(name, key);
            player.cards = cards.get(key as usize).cloned().unwrap_or_default();
            player.team =
                matches!(self, Self::Versus { teamed: true, .. }).then_some(key.min(1) as u8);
            player
        });
        Setup::new(rules, seed, players.collect())
            .expect("the rules were checked when they were chosen")
    }
}
