//! Drawing the profiles of students who come in groups or on occasions.

use super::growth::{Growth, Outcomes};
use super::listed::Listed;
use super::parts::{Assignment, Drawer};
use super::tally::Tally;
use super::weights::Weights;
use crate::model::conditionals::log_terms;
use crate::model::history::History;
use crate::observations::Collapsed;
use crate::population::mean_over_levels;
use crate::random::{pick, Generator};
use crate::{memory, Progress, Result, SkillSet, Test};

/// Whole profiles on one occasion, a group at a time.
pub(super) struct ListedGroups<'a>(pub Listed<'a>);

impl Drawer for ListedGroups<'_> {
    type Population = Growth;

    fn draw(
        &mut self,
        data: &Collapsed,
        success: &[f64],
        growth: &Growth,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<Outcomes>> {
        let (listed, odds) = (&mut self.0, growth.course.odds());
        let (profiles, hierarchy) = (listed.space.profiles(), listed.space.test().hierarchy());
        let (mut drawn, mut outcomes) =
            (listed.start(data, success)?, Outcomes::new(&growth.course));
        for rows in data.by_group() {
            let (cohort, first) = (data.rows.context().cohort(rows.start), drawn.students.len());
            let by_level = odds.table(cohort).by_level(profiles, hierarchy);
            let shares: Vec<f64> = by_level.iter().map(mean_over_levels).collect();
            listed.draw_rows((data, rows), &shares, &mut drawn, rng, progress)?;
            for &(row, place) in &drawn.students[first..] {
                let (profile, level) =
                    (profiles[place as usize], pick(&by_level[place as usize], rng));
                // Whether a skill out of reach is learnt is not drawn, and so says nothing.
                let skills = (hierarchy.within_reach(profile), SkillSet::NONE, profile);
                outcomes.add((cohort.group, 0), skills, level, listed.weights.of(row as usize));
            }
        }
        Ok(listed.finish(&drawn, outcomes))
    }
}

/// One skill at a time, over all of a student's occasions.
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
        let (terms, odds, all) =
            (log_terms(success), growth.course.odds(), self.test.hierarchy().skills());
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
                    outcomes.add((cohort.group, occasion), (all, before, now), level, weight);
                    before = now;
                }
                let parts = self.weights.parts(row);
                walker.cells().for_each(|(cell, right)| answers[cell][usize::from(right)] += parts);
                profiles.push(walker.profile());
            }
        }
        let tally =
            |counts: &[u32; 2]| Tally { answers: counts.map(|n| n as f32), ..Tally::default() };
        let tallies = self.weights.in_students(answers.iter().map(tally));
        Ok(Assignment { tallies, profiles, counts: outcomes })
    }
}
