//! Students to learn from: their inputs, and the mastery that the network should give them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ndarray::ArrayView2;

use super::Network;
use crate::error::ensure;
use crate::observations::sort_students;
use crate::simd::Real;
use crate::{memory, Progress, Responses, Result, SkillSet};

/// What the first layer is given.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    Answers(&'a Responses),
    /// One student's `n_inputs` values after another's.
    Numbers {
        values: &'a [f32],
        n_inputs: usize,
    },
}

impl Inputs<'_> {
    fn dim(self) -> (usize, usize) {
        match self {
            Self::Answers(responses) => (responses.n_students(), responses.n_items()),
            Self::Numbers { values, n_inputs } => (values.len() / n_inputs, n_inputs),
        }
    }
}

/// The students from `first` on count `times` as much in training as those before.
#[derive(Debug, Clone, Copy)]
pub struct Stress {
    pub first: usize,
    pub times: f64,
}

pub struct Examples<'a> {
    pub(super) inputs: Inputs<'a>,
    targets: Cow<'a, [f32]>,
    n_skills: usize,
    stress: Option<Stress>,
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
        let examples = Self::unsorted(Inputs::Answers(responses), targets)?;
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
    pub fn unsorted(inputs: Inputs<'a>, targets: ArrayView2<'a, f32>) -> Result<Self> {
        let (n_students, n_skills) = targets.dim();
        ensure(n_students > 0, "there is no student to learn from")?;
        ensure(n_students == inputs.dim().0, "each student needs a row of targets")?;
        let targets: Cow<[f32]> = match targets.to_slice() {
            Some(by_student) => Cow::Borrowed(by_student),
            None => Cow::Owned(memory::collect(targets.iter().copied())?),
        };
        // Probabilities that were summed may pass one by a rounding error.
        ensure(targets.iter().all(|p| (0.0..1.001).contains(p)), "a target is not a probability")?;
        Ok(Self { inputs, targets, n_skills, stress: None, order: memory::collect(0..n_students)? })
    }

    pub fn with(self, stress: Stress) -> Self {
        Self { stress: Some(stress), ..self }
    }

    /// How much each of `students` counts. The mean over all students is 1.
    pub(super) fn copy_weights<T: Real>(&self, students: &[usize], row: &mut [T]) {
        let Some(Stress { first, times }) = self.stress else { return row.fill(T::one()) };
        let plain = 1.0 / (times - (times - 1.0) * first as f64 / self.order.len() as f64);
        for (weight, &student) in row.iter_mut().zip(students) {
            *weight = T::of(if student < first { plain } else { plain * times });
        }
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
            (self.inputs.dim().1, self.n_skills) == (network.n_items(), network.n_skills()),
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
