//! A beam search that can be widened for as long as there is time.
//!
//! Each pass goes through the queue once, and at each piece extends the best plans that no earlier
//! pass extended. So there is an answer after the first, and no work is done twice.

use counterstack_shared::rules::{Placement, Spin};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::beam::{Candidate, Level};
use super::problem::{Node, Problem};
use super::{Appraisal, Outlook, Position, Style};
use crate::{Move, View};

/// The most plans of one length that are ever extended, which bounds memory.
const MAX_WIDTH: usize = 24_000;
/// The most that one pass adds to that. It bounds memory too, and how long a pass takes.
const MAX_PASS: usize = 512;
/// About how many placements the two pieces on offer have between them.
const BRANCHING: u64 = 48;

/// A first move, and the best that is known to follow from it.
#[derive(Clone, Copy)]
struct Root {
    choice: Move,
    /// The most pieces for which a plan that starts with it survives.
    survives: usize,
    /// The worth of the best plan of that length.
    worth: f32,
}

/// A first move as the network sees it, before any search.
pub(crate) struct Glance {
    pub(crate) position: Position,
    pub(crate) outlook: Outlook,
    pub(crate) sees_garbage: bool,
    pub(crate) attack: u32,
    pub(crate) appraisal: Appraisal,
}

/// Finds the best move. One search can be begun again and again, and keeps its memory.
pub(crate) struct Search {
    problem: Option<Problem>,
    roots: Vec<Root>,
    /// The plans of one piece, of two, and so on.
    levels: Vec<Level>,
    workers: Workers,
    width: usize,
    nodes: u64,
}

impl Search {
    /// The result never depends on `threads`, only the time that it takes.
    pub(crate) fn new(threads: usize) -> Self {
        let workers = Workers::new(threads);
        Self { problem: None, roots: Vec::new(), levels: Vec::new(), workers, width: 0, nodes: 0 }
    }

    /// Judges every first move in a new position.
    pub(crate) fn begin(
        &mut self,
        rules: &counterstack_shared::rules::Rules,
        view: &View,
        style: &Style,
        seed: u64,
    ) {
        let problem = self.problem.insert(Problem::new(rules, view, style));
        self.levels.resize_with(problem.depth(), Level::default);
        self.levels.iter_mut().for_each(Level::clear);
        self.roots.clear();

        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut found = Vec::with_capacity(2 * BRANCHING as usize);
        problem.first_placements(view, &mut found);
        (self.width, self.nodes) = (0, found.len() as u64);
        for ((placement, spin), first) in found.into_iter().zip(0..) {
            let step = problem.step(0, &problem.root, placement, spin);
            let (worth, banked) = problem.worth(0, &problem.root, placement.piece, &step);
            let error = style.misjudgement * random.random::<f32>();
            let (worth, banked) = (worth - error, banked - error);
            let choice = Move { hold: placement.piece != view.falling.piece, placement, spin };
            self.roots.push(Root { choice, survives: usize::from(!step.topped_out), worth });
            if !step.topped_out {
                let plan = Candidate { worth, banked, parent: 0, placement, spin, first };
                self.levels[0].waiting.push(plan);
            }
        }
    }

    /// Thinks until about `nodes` positions have been judged since the beginning.
    pub(crate) fn spend(&mut self, nodes: u64) {
        let per_plan = BRANCHING * self.levels.len().saturating_sub(1).max(1) as u64;
        loop {
            let affordable = (nodes.saturating_sub(self.nodes) + per_plan / 2) / per_plan;
            if affordable == 0 || !self.pass(affordable.min(MAX_PASS as u64) as usize, &|| false) {
                return;
            }
        }
    }

    /// Thinks a little more, or until `stop` says so. Returns whether there is any use in going on.
    pub(crate) fn widen(&mut self, stop: &dyn Fn() -> bool) -> bool {
        // A pass that is cut short is mostly wasted, so each is small beside those before it.
        self.pass((4 + self.width / 5).min(MAX_PASS), stop)
    }

    fn pass(&mut self, count: usize, stop: &dyn Fn() -> bool) -> bool {
        let Some(problem) = self.problem.as_ref().filter(|_| self.width < MAX_WIDTH) else {
            return false;
        };
        self.width += count;
        let judged_before = self.nodes;
        for ply in 1..self.levels.len() {
            if stop() {
                return true;
            }
            let (earlier, later) = self.levels.split_at_mut(ply);
            let (level, earlier) = earlier.split_last_mut().expect("ply starts at 1");
            let parents = earlier.last().map_or(std::slice::from_ref(&problem.root), |l| &l.nodes);
            let fresh = level.nodes.len();
            level.promote(count, |plan| {
                let parent = &parents[plan.parent as usize];
                let step = problem.step(ply - 1, parent, plan.placement, plan.spin);
                Node { banked: plan.banked, first: plan.first, ..step.node }
            });

            let plans = &mut later[0].waiting;
            let known = plans.len();
            self.workers.extend(problem, ply, &level.nodes, fresh, plans);
            self.nodes += (plans.len() - known) as u64;
            for plan in &plans[known..] {
                let root = &mut self.roots[usize::from(plan.first)];
                if (ply + 1, plan.worth) > (root.survives, root.worth) {
                    (root.survives, root.worth) = (ply + 1, plan.worth);
                }
            }
            if ply + 1 == problem.depth() {
                plans.clear();
            }
        }
        self.nodes > judged_before || (problem.depth() > 1 && !self.levels[0].waiting.is_empty())
    }

    /// Every legal move, best first.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let mut roots = self.roots.clone();
        roots.sort_by(|a, b| b.survives.cmp(&a.survives).then(b.worth.total_cmp(&a.worth)));
        roots.into_iter().map(|root| root.choice).collect()
    }

    /// Positions judged since the beginning.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The pieces in the longest plan.
    pub(crate) fn depth(&self) -> usize {
        self.roots.iter().map(|root| root.survives).max().unwrap_or(0)
    }

    /// What the network makes of one of [`Search::moves`], unless it tops out.
    pub(crate) fn glance(&self, choice: Move) -> Option<Glance> {
        let problem = self.problem.as_ref()?;
        let step = problem.step(0, &problem.root, choice.placement, choice.spin);
        let position = Some(step.node.position).filter(|_| !step.topped_out)?;
        Some(Glance {
            position,
            outlook: problem.outlook(0),
            sees_garbage: problem.sees_garbage,
            attack: step.attack,
            appraisal: problem.appraise(0, &position)?,
        })
    }
}

/// Appends to `plans` every way in which the nth piece can follow one of `nodes[range]`.
fn extend(
    problem: &Problem,
    ply: usize,
    nodes: &[Node],
    range: std::ops::Range<usize>,
    plans: &mut Vec<Candidate>,
) {
    let mut found: Vec<(Placement, Spin)> = Vec::with_capacity(2 * BRANCHING as usize);
    for parent in range {
        let node = &nodes[parent];
        found.clear();
        problem.placements(ply, &node.position, &mut found);
        for &(placement, spin) in &found {
            let step = problem.step(ply, node, placement, spin);
            if !step.topped_out {
                let (worth, banked) = problem.worth(ply, node, placement.piece, &step);
                let (parent, first) = (parent as u32, node.first);
                plans.push(Candidate { worth, banked, parent, placement, spin, first });
            }
        }
    }
}

/// The threads that extend plans.
struct Workers {
    #[cfg(feature = "native")]
    pool: Option<rayon::ThreadPool>,
}

impl Workers {
    fn new(#[cfg_attr(not(feature = "native"), expect(unused))] threads: usize) -> Self {
        Self {
            // Where threads cannot be had, one does the same work.
            #[cfg(feature = "native")]
            pool: (threads > 1)
                .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok())
                .flatten(),
        }
    }

    /// Extends the nodes from `fresh` on.
    fn extend(
        &self,
        problem: &Problem,
        ply: usize,
        nodes: &[Node],
        fresh: usize,
        plans: &mut Vec<Candidate>,
    ) {
        #[cfg(feature = "native")]
        if let Some(pool) = &self.pool {
            use rayon::prelude::*;
            let share = |parent: usize| {
                let mut plans = Vec::with_capacity(2 * BRANCHING as usize);
                extend(problem, ply, nodes, parent..parent + 1, &mut plans);
                plans
            };
            let shares: Vec<_> =
                pool.install(|| (fresh..nodes.len()).into_par_iter().map(share).collect());
            return plans.extend(shares.into_iter().flatten());
        }
        extend(problem, ply, nodes, fresh..nodes.len(), plans);
    }
}
