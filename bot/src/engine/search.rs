//! A search that has an answer whenever it is stopped.
//!
//! It is a beam that widens: each pass goes through the queue once, and at each piece extends the best
//! plans that no earlier pass extended, so no work is done twice. Further time goes to [`Futures`].

#[cfg(feature = "cli")]
pub(crate) mod inspect;

use counterstack_shared::rules::Rules;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::Style;
use super::beam::{Candidate, Level};
use super::futures::Futures;
use super::problem::{Node, Problem};
use super::workers::Workers;
use crate::{Move, View};

/// The most plans of one length that are extended. More hardly ever finds a better one.
const FULL_WIDTH: usize = 200;
/// How many of the best whole plans are considered for playing on.
const FINALISTS: usize = 200;

/// Says when to stop thinking.
type Stop<'a> = dyn Fn() -> bool + Sync + 'a;

/// A first move, and the best that is known to follow from it.
#[derive(Clone, Copy)]
struct Root {
    choice: Move,
    /// The most pieces for which a plan that starts with it survives.
    survives: usize,
    /// The worth of the best plan of that length.
    worth: f32,
}

/// Finds the best move. One search can be begun again and again, and keeps its memory.
pub(crate) struct Search {
    problem: Option<Problem>,
    roots: Vec<Root>,
    /// The plans of one piece, of two, and so on.
    levels: Vec<Level>,
    futures: Option<Futures>,
    workers: Workers,
    seed: u64,
    width: usize,
    nodes: u64,
}

impl Search {
    /// The result never depends on `threads`, only the time that it takes.
    pub(crate) fn new(threads: usize) -> Self {
        let workers = Workers::new(threads);
        Self {
            problem: None,
            roots: Vec::new(),
            levels: Vec::new(),
            futures: None,
            workers,
            seed: 0,
            width: 0,
            nodes: 0,
        }
    }

    /// Judges every first move in a new position.
    pub(crate) fn begin(&mut self, rules: &Rules, view: &View, style: &Style, seed: u64) {
        let problem = self.problem.insert(Problem::new(rules, view, style));
        self.levels.resize_with(problem.depth(), Level::default);
        self.levels.iter_mut().for_each(Level::clear);
        self.roots.clear();
        (self.futures, self.seed) = (None, seed);

        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut found = Vec::with_capacity(128);
        problem.first_placements(view, &mut found);
        (self.width, self.nodes) = (0, found.len() as u64);
        for ((placement, spin), serial) in found.into_iter().zip(0..) {
            let step = problem.step(0, &problem.root, placement, spin);
            let (worth, banked) = problem.worth(0, &problem.root, placement.piece, &step);
            let error = style.misjudgement * random.random::<f32>();
            let (worth, banked) = (worth - error, banked - error);
            let choice = Move { hold: placement.piece != view.falling.piece, placement, spin };
            self.roots.push(Root { choice, survives: usize::from(!step.topped_out), worth });
            if !step.topped_out {
                let plan = Candidate { worth, banked, serial, placement, spin };
                self.levels[0].waiting.push(plan);
            }
        }
    }

    /// Thinks until about `nodes` positions have been judged since the beginning.
    pub(crate) fn spend(&mut self, nodes: u64) {
        let Some(problem) = &self.problem else { return };
        let per_plan = (problem.breadth() * problem.depth().saturating_sub(1).max(1)) as u64;
        let affordable =
            |search: &Self| (nodes.saturating_sub(search.nodes) + per_plan / 2) / per_plan;
        self.think(|search| affordable(search).min(FULL_WIDTH as u64) as usize, &|| false);
    }

    /// Thinks until `stop`, which is asked often. Returns false if it ran out of things to think about.
    #[cfg(feature = "cli")]
    pub(crate) fn think_until(&mut self, stop: &Stop) -> bool {
        // A pass that is cut short is mostly wasted, so each is small beside those before it.
        let least = 8 * self.workers.count();
        self.think(|search| least + search.width / 3, stop)
    }

    /// Widens the beam by `step` plans at a time and, once that is of no more use, samples futures.
    /// A step of nothing ends it.
    fn think(&mut self, step: impl Fn(&Self) -> usize + Send + Sync, stop: &Stop) -> bool {
        self.workers.clone().enter(|| {
            while let count @ 1.. = step(self)
                && !stop()
            {
                let count = count.min(FULL_WIDTH - self.width);
                if !(count > 0 && self.pass(count, stop) || self.sample()) {
                    return false;
                }
            }
            true
        })
    }

    /// Returns whether it found anything to do.
    fn pass(&mut self, count: usize, stop: &Stop) -> bool {
        let Some(problem) = &self.problem else { return false };
        self.width += count;
        let mut went_on = false;
        for ply in 1..self.levels.len() {
            if stop() {
                return true;
            }
            let (earlier, [level, next, ..]) = self.levels.split_at_mut(ply - 1) else {
                unreachable!("there are levels on both sides of each ply");
            };
            let (fresh, known) = (level.nodes.len(), next.waiting.len());
            level.promote(problem, ply - 1, parents(problem, earlier), count);
            let quota = (problem.breadth() * count, problem.breadth() * self.width);
            let judged = next.grow(problem, ply, &level.nodes, fresh, quota, &self.workers);
            self.nodes += judged as u64;
            went_on |= level.nodes.len() > fresh || judged > 0;

            for plan in &next.waiting[known..] {
                let root = &mut self.roots[usize::from(level.nodes[plan.parent()].first)];
                if (ply + 1, plan.worth) > (root.survives, root.worth) {
                    (root.survives, root.worth) = (ply + 1, plan.worth);
                }
            }
        }
        went_on
    }

    /// Returns whether it found anything to do.
    fn sample(&mut self) -> bool {
        let Some(problem) = self.problem.as_ref().filter(|problem| problem.has_futures()) else {
            return false;
        };
        let futures = self.futures.get_or_insert_with(|| {
            let (last, earlier) = self.levels.split_last_mut().expect("there is a piece in play");
            last.promote(problem, earlier.len(), parents(problem, earlier), FINALISTS);
            Futures::new(&last.nodes, self.seed)
        });
        let undecided = !futures.is_decided();
        if undecided {
            // At least one, so that a budget runs out even where every future tops out at once.
            self.nodes += futures.sample(problem, &self.workers).max(1);
        }
        undecided
    }

    /// Every legal move, best first.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let raced: Vec<usize> =
            self.futures.iter().flat_map(Futures::order).map(usize::from).collect();
        let mut others: Vec<usize> =
            (0..self.roots.len()).filter(|first| !raced.contains(first)).collect();
        others.sort_by(|&a, &b| {
            let (a, b) = (&self.roots[a], &self.roots[b]);
            b.survives.cmp(&a.survives).then(b.worth.total_cmp(&a.worth))
        });
        raced.into_iter().chain(others).map(|first| self.roots[first].choice).collect()
    }
}

/// The nodes that the level after `levels` extends.
fn parents<'a>(problem: &'a Problem, levels: &'a [Level]) -> &'a [Node] {
    levels.last().map_or(std::slice::from_ref(&problem.root), |level| &level.nodes)
}
