//! Drawing one skill at a time under the one-factor model, which lists no profiles.

use super::factor::{Factor, LevelTallies};
use super::parts::{Assignment, Drawer};
use super::tally::{Counts, Tally};
use super::weights::Weights;
use crate::model::conditionals::{band_of, Conditionals};
use crate::model::walker::Walker;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{Hierarchy, Progress, Result, SkillSet, Test};

/// Where one student's chain stands.
#[derive(Debug, Clone, Copy)]
pub(super) struct Standing {
    pub profile: SkillSet,
    pub level: usize,
    /// Whether the hierarchy does not bind this student. Only the critic allows that.
    pub is_exception: bool,
}

pub(super) struct Skillwise {
    pub test: Test,
    flat: Hierarchy,
    weights: Weights,
    /// In the order of the rows. Empty until the first draw.
    pub students: Vec<Standing>,
}

impl Skillwise {
    pub fn new(test: &Test, weights: Weights) -> Self {
        let flat = Hierarchy::flat(test.n_skills());
        Self { test: test.clone(), flat, weights, students: Vec::new() }
    }

    /// Sweeps each student once, and shows `watch` their row and their chance of each skill.
    pub fn walk(
        &mut self,
        data: &Collapsed,
        conditionals: &Conditionals,
        mut watch: impl FnMut(usize, &[f32]),
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<LevelTallies>> {
        let (mut walker, n_skills) = (Walker::new(&self.test), self.test.n_skills());
        let mut answers = vec![Counts::default(); self.test.n_cells()];
        let mut counts = LevelTallies::new(n_skills);
        for (student, row) in data.sorted_rows().enumerate() {
            progress.check()?;
            walker.take_up(data.rows.responses().row(row), data.rows.labels(row));
            if student == self.students.len() {
                walker.settle(conditionals, rng);
                self.students.push(Standing {
                    profile: walker.profile(),
                    level: 0,
                    is_exception: false,
                });
            }
            let standing = &mut self.students[student];
            let hierarchy = if standing.is_exception { &self.flat } else { self.test.hierarchy() };
            walker.follow(hierarchy);
            walker.place(standing.profile);
            let level = walker.sweep(conditionals, 1.0, rng);
            let profile = walker.profile();
            (standing.profile, standing.level) = (profile, level);

            counts.add(profile, hierarchy.within_reach(profile), level, self.weights.of(row));
            let parts = self.weights.parts(row);
            for (cell, right) in walker.cells() {
                answers[cell][usize::from(right)][band_of(level)] += parts;
            }
            watch(row, walker.chances());
        }
        let tallies = self.weights.in_students(answers.iter().map(Tally::from));
        let profiles = self.students.iter().map(|student| student.profile).collect();
        Ok(Assignment { tallies, profiles, counts })
    }
}

impl Drawer for Skillwise {
    type Population = Factor;

    fn draw(
        &mut self,
        data: &Collapsed,
        success: &[f64],
        factor: &Factor,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<LevelTallies>> {
        self.walk(data, &Conditionals::new(success, &factor.table()), |_, _| (), rng, progress)
    }
}
