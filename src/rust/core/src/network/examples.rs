//! Students to learn from: their responses, and the mastery that the network should give them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ndarray::ArrayView2;

use super::Network;
use crate::error::ensure;
use crate::observations::sort_students;
use crate::simd::Real;
use crate::{memory, Progress, Responses, Result, SkillSet};

pub struct Examples<'a> {
    pub(super) responses: &'a Responses,
    targets: Cow<'a, [f32]>,
    n_skills: usize,
    /// The order of the students before any shuffle.
    pub(super) order: Vec<usize>,
}

impl<'a> Examples<'a> {
    /// `targets` is students by skills: labels, or probabilities of mastery.
    /// The students are sorted, so training does not depend on their order.
    pub fn new(
        responses: &'a Responses,
        targets: ArrayView2<'a, f32>,
        progress: Progress,
    ) -> Result<Self> {
        let examples = Self::unsorted(responses, targets)?;
        let mut order = memory::with_room(responses.n_students())?;
        let targets = |student: usize| examples.targets(student).iter().map(|p| p.to_bits());
        sort_students(
            responses,
            |a, b| targets(a).cmp(targets(b)),
            |student, _| order.push(student),
            progress,
        )?;
        Ok(Self { order, ..examples })
    }

    /// Saves the sorting for students whose order no user chose, such as simulated ones.
    pub fn unsorted(responses: &'a Responses, targets: ArrayView2<'a, f32>) -> Result<Self> {
        let (n_students, n_skills) = targets.dim();
        ensure(n_students > 0, "there is no student to learn from")?;
        ensure(n_students == responses.n_students(), "each student needs a row of targets")?;
        let targets: Cow<[f32]> = match targets.to_slice() {
            Some(by_student) => Cow::Borrowed(by_student),
            None => Cow::Owned(memory::collect(targets.iter().copied())?),
        };
        // Probabilities that were summed may pass one by a rounding error.
        ensure(targets.iter().all(|p| (0.0..1.001).contains(p)), "a target is not a probability")?;
        Ok(Self { responses, targets, n_skills, order: memory::collect(0..n_students)? })
    }

    fn targets(&self, student: usize) -> &[f32] {
        &self.targets[student * self.n_skills..][..self.n_skills]
    }

    pub(super) fn copy_targets<T: Real>(&self, skill: usize, students: &[usize], row: &mut [T]) {
        let (targets, stride) = (&self.targets[skill..], self.n_skills);
        for (target, student) in row.iter_mut().zip(students) {
            *target = T::of(targets[student * stride].into());
        }
    }

    pub(super) fn check(&self, network: &Network) -> Result<()> {
        ensure(
            (self.responses.n_items(), self.n_skills) == (network.n_items(), network.n_skills()),
            "the network is for other items or skills",
        )?;
        let Some(profiles) = network.profiles() else { return Ok(()) };
        let listed: BTreeSet<_> = profiles.sets.iter().collect();
        let is_listed = |labels: &[f32]| {
            let profile: SkillSet = (0..labels.len()).filter(|&k| labels[k] == 1.0).collect();
            labels.iter().all(|&label| label == 0.0 || label == 1.0) && listed.contains(&profile)
        };
        ensure(
            self.targets.chunks_exact(self.n_skills).all(is_listed),
            "a student's labels are not one of the network's profiles",
        )
    }
}
