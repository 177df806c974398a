//! The plans of one length: those that wait to be extended, and those that have been.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use counterstack_shared::rules::{Placement, Spin};

use super::problem::Node;

/// A plan, kept small because most are never looked at again.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) worth: f32,
    pub(super) banked: f32,
    /// The index of the plan that it extends, among the nodes of the level before.
    pub(super) parent: u32,
    pub(super) placement: Placement,
    pub(super) spin: Spin,
    /// The index of its first move.
    pub(super) first: u16,
}

impl Candidate {
    /// Best first. No two tie, so the order does not depend on how a library sorts.
    fn rank(&self) -> (std::cmp::Reverse<i32>, u32, u32) {
        let bits = self.worth.to_bits() as i32;
        let Placement { piece, facing, x, y } = self.placement;
        let place = u32::from_le_bytes([piece as u8, facing as u8, x as u8, y as u8]);
        (std::cmp::Reverse(bits ^ (bits >> 31 & i32::MAX)), self.parent, place)
    }
}

#[derive(Default)]
pub(super) struct Level {
    pub(super) waiting: Vec<Candidate>,
    pub(super) nodes: Vec<Node>,
    seen: HashSet<u64, BuildHasherDefault<Unmixed>>,
}

impl Level {
    pub(super) fn clear(&mut self) {
        self.waiting.clear();
        self.nodes.clear();
        self.seen.clear();
    }

    /// Turns the best `count` waiting plans that lead to new positions into nodes.
    pub(super) fn promote(&mut self, count: usize, node_of: impl Fn(&Candidate) -> Node) {
        let goal = self.nodes.len() + count;
        // A plan this far down would need the search to grow several times over to get its turn.
        self.bring_forward(4 * goal + 128);
        self.waiting.truncate(4 * goal + 128);
        while self.nodes.len() < goal && !self.waiting.is_empty() {
            let batch = (goal - self.nodes.len()).min(self.waiting.len());
            // Hold lets most positions be reached in several ways, so some of these are repeats.
            let sorted = (2 * batch + 2).min(self.waiting.len());
            self.bring_forward(sorted);
            self.waiting[..sorted].sort_unstable_by_key(Candidate::rank);
            let mut taken = 0;
            while taken < sorted && self.nodes.len() < goal {
                let node = node_of(&self.waiting[taken]);
                if self.seen.insert(node.position.identity()) {
                    self.nodes.push(node);
                }
                taken += 1;
            }
            self.waiting.drain(..taken);
        }
    }

    fn bring_forward(&mut self, count: usize) {
        if count < self.waiting.len() {
            self.waiting.select_nth_unstable_by_key(count, Candidate::rank);
        }
    }
}

/// For keys that are hashes already.
#[derive(Default)]
struct Unmixed(u64);

impl Hasher for Unmixed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash ^ hash >> 32;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
