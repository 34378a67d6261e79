//! Drawing one skill at a time, over all of a student's occasions.

use super::growth::{Growth, Outcomes};
use super::parts::{Assignment, Drawer};
use super::tally::Tally;
use super::weights::Weights;
use crate::model::conditionals::log_terms;
use crate::model::history::History;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{memory, Progress, Result, SkillSet, Test};

pub(super) struct Histories<'a> {
    test: &'a Test,
    weights: Weights,
    /// One student after another, the skills learnt on each occasion. Empty until the first draw.
    learnt: Vec<SkillSet>,
}

impl<'a> Histories<'a> {
    pub fn new(test: &'a Test, data: &Collapsed) -> Self {
        Self { test, weights: Weights::new(data), learnt: Vec::new() }
    }
}

impl Drawer for Histories<'_> {
    type Population = Growth;

    fn draw(
        &mut self,
        data: &Collapsed,
        success: &[f64],
        growth: &Growth,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<Outcomes>> {
        let (terms, odds) = (log_terms(success), growth.course.odds());
        let mut history = History::new(self.test, growth.course.n_occasions());
        let (mut answers, mut outcomes) =
            (vec![[0u32; 2]; self.test.n_cells()], Outcomes::new(&growth.course));
        let (mut profiles, mut first) = (memory::with_room(data.n_students())?, 0);
        for rows in data.histories() {
            progress.check()?;
            history.take_up(&data.rows, rows.clone());
            if !history.is_loaded() {
                history.load(&odds);
            }
            if first == self.learnt.len() {
                history.settle(&terms, rng);
                self.learnt.extend(history.learnt());
            }
            history.place(&self.learnt[first..]);
            let level = history.sweep(&terms, 1.0, rng);
            self.learnt[first..][..history.learnt().len()].copy_from_slice(history.learnt());
            first += history.learnt().len();

            let (mut before, mut since) = (SkillSet::NONE, 0);
            for (row, walker, _) in history.sittings() {
                // The occasions that were missed on the way to a row have its group and weight.
                let (cohort, weight) = (data.rows.context().cohort(row), self.weights.of(row));
                let until = cohort.occasion.unwrap_or(0) as usize + 1;
                for occasion in std::mem::replace(&mut since, until)..until {
                    let now = history.learnt()[occasion];
                    outcomes.add((cohort.group, occasion), (before, now), level, weight);
                    before = now;
                }
                let parts = self.weights.parts(row);
                walker.cells().for_each(|(cell, right)| answers[cell][usize::from(right)] += parts);
                profiles.push(walker.profile());
            }
        }
        let tally =
            |counts: &[u32; 2]| Tally { answers: counts.map(|n| n as f32), ..Tally::default() };
        let tallies = self.weights.in_students(self.test, |cell| {
            Some(&answers[cell]).filter(|&&n| n != [0; 2]).map(tally)
        });
        Ok(Assignment { tallies, profiles, counts: outcomes })
    }
}
