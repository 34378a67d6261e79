//! Posteriors under a course of mastery: short chains of a [`History`] for each student.

use rayon::prelude::*;

use super::conditionals::log_terms;
use super::crowd::SWEEPS_PER_DRAW;
use super::history::History;
use super::posterior::Posterior;
use super::skillwise::{Streams, BLOCK_ROWS, DRAWS_PER_CHAIN};
use super::{Draw, Model};
use crate::population::{Odds, Population};
use crate::random::stream;
use crate::{memory, Observations, Progress, Result, SkillSet};

/// What a student's chain saw of one of their rows.
pub(super) struct Walk<'a> {
    pub mastery: Vec<f64>,
    /// Each profile that it visited, with the draw that it was under.
    pub visits: Vec<(&'a Draw, SkillSet)>,
}

/// A draw, in the form that a [`History`] reads.
struct Stage<'a> {
    draw: &'a Draw,
    terms: Vec<f32>,
    odds: Odds<'a>,
}

impl Model {
    /// Whether these students are scored by [`Self::map_walks`].
    pub(super) fn walks_histories(&self, students: &Observations) -> bool {
        let (draw, context) = (&self.draws[0], students.context());
        draw.course().is_some_and(|course| match course.n_occasions() {
            1 => draw.population.listed().is_none() && !context.groups.is_empty(),
            _ => !context.sittings.is_empty(),
        })
    }

    pub(super) fn posterior_of_histories(
        &self,
        students: &Observations,
        classes: Option<&[SkillSet]>,
        progress: Progress,
    ) -> Result<Posterior> {
        let believe = |row: usize, Walk { mastery, visits }: Walk| {
            let student = (students.labels(row), classes.map(|classes| classes[row]));
            let profiles = visits.iter().map(|&(_, profile)| profile);
            self.scoring.belief(&self.test, &mastery, student, |class| {
                self.scoring.share_in(class, profiles)
            })
        };
        let beliefs = self.map_walks(students, believe, progress)?;
        Posterior::in_blocks((beliefs.len(), self.test.n_skills()), BLOCK_ROWS, |block| {
            Ok(beliefs[block].to_vec())
        })
    }

    /// What `summarise` makes of each row's walk, which depends on that student's rows alone.
    pub(super) fn map_walks<'a, T: Send>(
        &'a self,
        students: &Observations,
        summarise: impl Fn(usize, Walk<'a>) -> T + Sync,
        progress: Progress,
    ) -> Result<Vec<T>> {
        let stage = |draw: &'a Draw| {
            Some(Stage { draw, terms: log_terms(&draw.success), odds: draw.course()?.odds() })
        };
        let stages: Vec<Stage> = self.scoring_draws().into_iter().filter_map(stage).collect();
        let (context, streams) = (students.context(), Streams::new(self.test.n_items()));
        let order = context.by_student(students.n_students())?;
        let histories: Vec<&[usize]> =
            order.chunk_by(|&a, &b| context.is_one_student(a, b)).collect();

        let block_students = (BLOCK_ROWS * histories.len()).div_ceil(order.len().max(1)).max(1);
        let blocks = histories.par_chunks(block_students).map(|block| {
            let mut history = History::new(&self.test, stages[0].odds.course().n_occasions());
            let mut summaries = Vec::new();
            for &rows in block {
                progress.advance(rows.len() as f64 / order.len() as f64)?;
                history.take_up(students, rows.iter().copied());
                let seeds = rows.iter().map(|&row| streams.seed(students.responses().row(row)));
                let seed = seeds.fold(0u64, |all, seed| all.rotate_left(23).wrapping_add(seed));
                let is_known = stages[0].odds.course().knows(context.cohort(rows[0]));
                let walks = self.walk(&mut history, &stages, is_known, seed);
                summaries
                    .extend(rows.iter().zip(walks).map(|(&row, walk)| (row, summarise(row, walk))));
            }
            Ok(summaries)
        });
        let mut all = memory::with_room(order.len())?;
        all.extend(blocks.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        all.par_sort_unstable_by_key(|&(row, _)| row);
        memory::collect(all.into_iter().map(|(_, summary)| summary))
    }

    fn walk<'a>(
        &self,
        history: &mut History,
        stages: &[Stage<'a>],
        is_known: bool,
        seed: u64,
    ) -> Vec<Walk<'a>> {
        let (rng, n_visits) = (&mut stream(0, seed), self.scoring.n_draws * SWEEPS_PER_DRAW);
        let empty = |_| Walk {
            mastery: vec![0.0; self.test.n_skills()],
            visits: Vec::with_capacity(n_visits),
        };
        let mut walks: Vec<Walk> = history.sittings().map(empty).collect();
        for (index, stage) in stages.iter().cycle().take(self.scoring.n_draws).enumerate() {
            match &stage.draw.population {
                Population::OneFactor(pooled) if !is_known => history.load_table(pooled),
                _ => history.load(&stage.odds),
            }
            if index % DRAWS_PER_CHAIN == 0 {
                history.settle(&stage.terms, rng);
            }
            history.sweep(&stage.terms, 1.0, rng);
            for _ in 0..SWEEPS_PER_DRAW {
                history.sweep(&stage.terms, 1.0, rng);
                for (walk, (_, walker, chances)) in walks.iter_mut().zip(history.sittings()) {
                    walk.mastery.iter_mut().zip(chances).for_each(|(sum, &p)| *sum += f64::from(p));
                    walk.visits.push((stage.draw, walker.profile()));
                }
            }
        }
        let sums = walks.iter_mut().flat_map(|walk| &mut walk.mastery);
        sums.for_each(|sum| *sum = (*sum / n_visits as f64).clamp(0.0, 1.0));
        walks
    }
}
