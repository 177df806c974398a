//! A beam search that can be widened for as long as there is time.
//!
//! Each pass goes through the queue once, and at each piece extends the best plans that no earlier
//! pass extended. So there is an answer after the first, and no work is done twice.

use std::ops::Range;

use counterstack_shared::rules::Rules;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::beam::{Candidate, Level, SIBLINGS};
use super::problem::{Node, Problem};
use super::scout::Signs;
use super::workers::Workers;
use super::{Appraisal, Outlook, Position, Style};
use crate::{Move, View};

/// The most plans of one length that are ever extended, which bounds memory.
const MAX_WIDTH: usize = 24_000;
/// The most that one pass adds to that. It bounds memory too, and how long a pass takes.
const MAX_PASS: usize = 512;

/// A first move, and the best that is known to follow from it.
#[derive(Clone, Copy)]
struct Root {
    choice: Move,
    /// The most pieces for which a plan that starts with it survives.
    survives: usize,
    /// The worth of the best plan of that length.
    worth: f32,
    mass: f32,
}

/// A first move as the network sees it, before any search.
pub(crate) struct Glance {
    pub(crate) position: Position,
    pub(crate) outlook: Outlook,
    pub(crate) sees_garbage: bool,
    /// The worth of its attack.
    pub(crate) attack: f32,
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
    pub(crate) fn begin(&mut self, rules: &Rules, view: &View, style: &Style, seed: u64) {
        let problem = self.problem.insert(Problem::new(rules, view, style));
        self.levels.resize_with(problem.depth(), Level::default);
        self.levels.iter_mut().for_each(Level::clear);
        self.roots.clear();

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
            self.roots.push(Root {
                choice,
                survives: usize::from(!step.topped_out),
                worth,
                mass: 1.0,
            });
            if !step.topped_out {
                let plan = Candidate { worth, banked, serial, placement, spin };
                self.levels[0].waiting.push(plan);
            }
        }
    }

    /// Thinks until about `nodes` positions have been judged since the beginning.
    pub(crate) fn spend(&mut self, nodes: u64) {
        let breadth = self.problem.as_ref().map_or(1, Problem::breadth);
        let per_plan = (breadth * self.levels.len().saturating_sub(1).max(1)) as u64;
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
        let (mut went_on, mut shortlist) = (false, Vec::new());
        let mut share = count as f32 * (1.0 / problem.lab[2] / problem.lab[2]);
        for ply in 1..self.levels.len() {
            if stop() {
                return true;
            }
            let count = (share.round() as usize).max(1);
            share *= problem.lab[2];
            let (earlier, [level, next, ..]) = self.levels.split_at_mut(ply - 1) else {
                unreachable!("there are levels on both sides of each ply");
            };
            let parents = earlier.last().map_or(std::slice::from_ref(&problem.root), |l| &l.nodes);
            let fresh = level.nodes.len();
            level.promote(count, |plan| {
                let parent = &parents[plan.parent()];
                let step = problem.step(ply - 1, parent, plan.placement, plan.spin);
                let first = if ply == 1 { plan.serial as u16 } else { parent.first };
                Node { worth: plan.worth, banked: plan.banked, first, ..step.node }
            });
            let nodes = &level.nodes;
            self.workers.gather(fresh..nodes.len(), 4, &mut next.guessed, |parents, plans| {
                extend(problem, ply, nodes, parents, plans);
            });

            let breadth = problem.breadth();
            next.shortlist(breadth * count, breadth * self.width, &mut shortlist);
            let known = next.waiting.len();
            self.workers.gather(0..shortlist.len(), 16, &mut next.waiting, |part, plans| {
                plans.extend(
                    shortlist[part].iter().filter_map(|plan| judge(problem, ply, nodes, plan)),
                );
            });
            self.nodes += shortlist.len() as u64;
            went_on |= nodes.len() > fresh || !shortlist.is_empty();

            for plan in &next.waiting[known..] {
                let root = &mut self.roots[usize::from(nodes[plan.parent()].first)];
                if problem.lab[4] > 0.0 && ply + 1 == problem.depth() {
                    if root.survives < ply + 1 {
                        root.mass = 1.0
                    } else {
                        let d = (plan.worth - root.worth) / problem.lab[4];
                        if d > 0.0 {
                            root.mass = root.mass * super::network::exp(-d) + 1.0
                        } else {
                            root.mass += super::network::exp(d)
                        }
                    }
                }
                if (ply + 1, plan.worth) > (root.survives, root.worth) {
                    (root.survives, root.worth) = (ply + 1, plan.worth);
                }
            }
            if ply + 1 == problem.depth() {
                next.waiting.clear();
            }
        }
        went_on
    }

    /// Every legal move, best first.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let mut roots = self.roots.clone();
        if let Some(p) = self.problem.as_ref().filter(|p| p.lab[4] > 0.0) {
            for r in &mut roots {
                r.worth += p.lab[4] * r.mass.ln();
            }
        }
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

    /// The scout's signs for each first move that survives, and its worth so far.
    pub(crate) fn lesson(&self) -> Vec<(Signs, f32)> {
        let Some(problem) = &self.problem else { return Vec::new() };
        let survey = problem.survey(0, &problem.root.position);
        let standing = self.roots.iter().filter(|root| root.survives > 0);
        standing
            .map(|root| (survey.signs(root.choice.placement, root.choice.spin), root.worth))
            .collect()
    }

    /// What the network makes of one of [`Search::moves`], unless it tops out.
    pub(crate) fn glance(&self, choice: Move) -> Option<Glance> {
        let problem = self.problem.as_ref()?;
        let step = problem.step(0, &problem.root, choice.placement, choice.spin);
        let position = Some(step.node.position).filter(|_| !step.topped_out)?;
        let (attack, appraisal) = problem.appraise(0, &step)?;
        Some(Glance {
            position,
            outlook: problem.outlook(0),
            sees_garbage: problem.sees_garbage,
            attack,
            appraisal,
        })
    }
}

/// Appends to `plans` every way in which the nth piece can follow one of `nodes[parents]`.
fn extend(
    problem: &Problem,
    ply: usize,
    nodes: &[Node],
    parents: Range<usize>,
    plans: &mut Vec<Candidate>,
) {
    let (mut found, mut guesses) = (Vec::with_capacity(128), Vec::with_capacity(128));
    for parent in parents {
        found.clear();
        guesses.clear();
        problem.placements(ply, &nodes[parent].position, &mut found);
        problem.guess(ply, &nodes[parent], &found, &mut guesses);
        let serials = parent as u32 * SIBLINGS..;
        for ((&(placement, spin), &worth), serial) in found.iter().zip(&guesses).zip(serials) {
            plans.push(Candidate { worth, banked: 0.0, serial, placement, spin });
            // Taking it back is quicker than a branch that cannot be predicted.
            plans.truncate(plans.len() - usize::from(worth == f32::NEG_INFINITY));
        }
    }
}

/// `plan` with its real worth, unless it tops out.
fn judge(problem: &Problem, ply: usize, nodes: &[Node], plan: &Candidate) -> Option<Candidate> {
    let parent = &nodes[plan.parent()];
    let step = problem.step(ply, parent, plan.placement, plan.spin);
    (!step.topped_out).then(|| {
        let (worth, banked) = problem.worth(ply, parent, plan.placement.piece, &step);
        Candidate { worth, banked, ..*plan }
    })
}
