//! From the output layer's sums to probabilities, the loss and its derivatives.

use super::activation::logistic;
use super::table::Table;
use super::{Examples, Loss, Network, Profiles};
use crate::simd::{enter, Real, Simd, Vector};
use crate::SkillSet;

/// Turns sums into probabilities of mastery, and judges them against targets.
pub struct Output<T> {
    profiles: Option<Profiles>,
    /// A row per skill.
    pub mastery: Table<T>,
    /// A row per skill.
    targets: Table<T>,
    /// One row: the weight of a student, which is 1 without a stress, and 0 in the lanes that pad the batch.
    present: Table<T>,
    /// A row per profile.
    posterior: Table<T>,
    /// One row: the sums of the exponentials that `posterior` was normalised by.
    normalisers: Table<T>,
}

/// `ln(1 + x)` for `x` from 0 to 1, by the series of the inverse hyperbolic tangent.
#[inline(always)]
fn ln_1p<T: Real, S: Simd>(simd: S, x: Vector<T, S>) -> Vector<T, S> {
    let ratio = x / (x + Vector::constant(simd, 2.0));
    // The floor keeps the square clear of denormal numbers.
    let floored = ratio.max(Vector::splat(simd, T::epsilon()));
    let mut series = Vector::constant(simd, 0.0);
    for n in (0..T::EXP_TERMS).rev() {
        series =
            series.mul_add(floored * floored, Vector::constant(simd, 2.0 / (2 * n + 1) as f64));
    }
    ratio * series
}

impl<T: Real> Output<T> {
    pub fn new(network: &Network, capacity: usize) -> Self {
        let n_profiles = network.profiles().map_or(0, |profiles| profiles.sets.len());
        Self {
            profiles: network.profiles().cloned(),
            mastery: Table::new(network.n_skills(), capacity),
            targets: Table::new(network.n_skills(), capacity),
            present: Table::new(1, capacity),
            posterior: Table::new(n_profiles, capacity),
            normalisers: Table::new(1, capacity),
        }
    }

    pub fn read_targets(&mut self, examples: &Examples, students: &[usize]) {
        self.targets.resize(students.len());
        self.present.resize(students.len());
        for skill in 0..self.targets.n_rows() {
            examples.copy_targets(skill, students, self.targets.row_mut(skill));
        }
        let (present, padding) = self.present.row_mut(0).split_at_mut(students.len());
        examples.copy_weights(students, present);
        padding.fill(T::zero());
    }

    /// Finds the probabilities. Sums for profiles are left less their largest.
    pub fn activate<S: Simd>(&mut self, simd: S, sums: &mut Table<T>) {
        for table in [&mut self.mastery, &mut self.posterior, &mut self.normalisers] {
            table.resize(sums.row(0).len());
        }
        enter(
            simd,
            #[inline(always)]
            || {
                if self.profiles.is_some() {
                    self.softmax(simd, sums);
                    return self.sum_over_profiles(simd);
                }
                for skill in 0..sums.n_rows() {
                    let mastery = self.mastery.vectors_mut(simd, skill);
                    for (p, &sum) in mastery.iter_mut().zip(sums.vectors(simd, skill)) {
                        *p = logistic(simd, sum);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn softmax<S: Simd>(&mut self, simd: S, sums: &mut Table<T>) {
        let (n_profiles, n_vectors) = (sums.n_rows(), sums.n_vectors::<S>());
        let ((sums, stride), (posterior, _)) = (sums.all_mut(simd), self.posterior.all_mut(simd));
        for v in 0..n_vectors {
            let column = (0..n_profiles).map(|profile| profile * stride + v);
            let (mut largest, mut total) = (sums[v], Vector::constant(simd, 0.0));
            for at in column.clone() {
                largest = largest.max(sums[at]);
            }
            for at in column.clone() {
                sums[at] = sums[at] - largest;
                posterior[at] = sums[at].exp();
                total = total + posterior[at];
            }
            let scale = Vector::constant(simd, 1.0) / total;
            for at in column {
                posterior[at] = posterior[at] * scale;
            }
            self.normalisers.vectors_mut(simd, 0)[v] = total;
        }
    }

    #[inline(always)]
    fn sum_over_profiles<S: Simd>(&mut self, simd: S) {
        let one = Vector::constant(simd, 1.0);
        self.mastery.clear();
        for (row, profile) in self.profiles.iter().flat_map(|profiles| &profiles.sets).enumerate() {
            for skill in profile.iter() {
                let mastery = self.mastery.vectors_mut(simd, skill);
                for (p, &share) in mastery.iter_mut().zip(self.posterior.vectors(simd, row)) {
                    // Rounding could take the sum past one.
                    *p = (*p + share).min(one);
                }
            }
        }
    }

    /// Returns the students' total loss, and sets `deltas` to `scale` times its derivatives.
    pub fn judge<S: Simd>(
        &self,
        simd: S,
        loss: Loss,
        scale: f64,
        (sums, deltas): (&Table<T>, &mut Table<T>),
    ) -> f64 {
        enter(
            simd,
            #[inline(always)]
            || match &self.profiles {
                None => self.judge_skills(simd, loss, scale, sums, deltas),
                Some(profiles) => {
                    self.mark_profiles(simd, &profiles.sets, deltas);
                    match loss {
                        Loss::SquaredError => self.profile_squared_error(simd, scale, deltas),
                        Loss::CrossEntropy => self.profile_cross_entropy(simd, scale, sums, deltas),
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn judge_skills<S: Simd>(
        &self,
        simd: S,
        loss: Loss,
        scale: f64,
        sums: &Table<T>,
        deltas: &mut Table<T>,
    ) -> f64 {
        let n_skills = sums.n_rows();
        let (zero, one) = (Vector::constant(simd, 0.0), Vector::constant(simd, 1.0));
        let (scale, mut total) = (Vector::constant(simd, scale / n_skills as f64), zero);
        for skill in 0..n_skills {
            let (mastery, targets) =
                (self.mastery.vectors(simd, skill), self.targets.vectors(simd, skill));
            let (sums, deltas) = (sums.vectors(simd, skill), deltas.vectors_mut(simd, skill));
            for (v, &present) in self.present.vectors(simd, 0).iter().enumerate() {
                let (p, sum, error) = (mastery[v], sums[v], mastery[v] - targets[v]);
                let (value, slope) = match loss {
                    Loss::SquaredError => (error * error, (error + error) * p * (one - p)),
                    Loss::CrossEntropy => {
                        // The likelier outcome has probability 1 / (1 + exp(-|sum|)).
                        let odds = one / p.max(one - p) - one;
                        (sum.max(zero) - sum * targets[v] + ln_1p(simd, odds), error)
                    }
                };
                total = value.mul_add(present, total);
                deltas[v] = slope * present * scale;
            }
        }
        total.total().as_f64() / n_skills as f64
    }

    /// Sets each profile's row to 1 for the students whose targets it is, otherwise 0.
    #[inline(always)]
    fn mark_profiles<S: Simd>(&self, simd: S, profiles: &[SkillSet], marks: &mut Table<T>) {
        let ((targets, stride), n_skills) = (self.targets.all(simd), self.targets.n_rows());
        let one = Vector::constant(simd, 1.0);
        for (row, profile) in profiles.iter().enumerate() {
            for (v, mark) in marks.vectors_mut(simd, row).iter_mut().enumerate() {
                *mark = one;
                for skill in 0..n_skills {
                    let held = targets[skill * stride + v];
                    *mark = mark.min(if profile.has(skill) { held } else { one - held });
                }
            }
        }
    }

    /// `deltas` comes holding the marks of the true profiles.
    #[inline(always)]
    fn profile_cross_entropy<S: Simd>(
        &self,
        simd: S,
        scale: f64,
        sums: &Table<T>,
        deltas: &mut Table<T>,
    ) -> f64 {
        let (scale, mut total) = (Vector::constant(simd, scale), Vector::constant(simd, 0.0));
        for row in 0..sums.n_rows() {
            let (sums, posterior) = (sums.vectors(simd, row), self.posterior.vectors(simd, row));
            let deltas = deltas.vectors_mut(simd, row);
            for (v, &present) in self.present.vectors(simd, 0).iter().enumerate() {
                total = total - sums[v] * deltas[v] * present;
                deltas[v] = (posterior[v] - deltas[v]) * present * scale;
            }
        }
        total.total().as_f64() + self.log_normalisers()
    }

    /// A normaliser is at most the number of profiles, so many share one logarithm.
    fn log_normalisers(&self) -> f64 {
        const SHARING: usize = 16;
        let groups =
            self.normalisers.row(0).chunks(SHARING).zip(self.present.row(0).chunks(SHARING));
        let product = |(normalisers, present): (&[T], &[T])| -> f64 {
            let counted = normalisers.iter().zip(present).filter(|(_, present)| !present.is_zero());
            counted.map(|(normaliser, _)| normaliser.as_f64()).product()
        };
        groups.map(product).map(f64::ln).sum()
    }

    /// `deltas` comes holding the marks of the true profiles.
    #[inline(always)]
    fn profile_squared_error<S: Simd>(&self, simd: S, scale: f64, deltas: &mut Table<T>) -> f64 {
        let (n_profiles, zero) = (deltas.n_rows(), Vector::constant(simd, 0.0));
        let ((deltas, stride), (posterior, _)) = (deltas.all_mut(simd), self.posterior.all(simd));
        let (scale, mut total) = (Vector::constant(simd, 2.0 * scale), zero);
        for (v, &present) in self.present.vectors(simd, 0).iter().enumerate() {
            let column = (0..n_profiles).map(|profile| profile * stride + v);
            let mut mean_error = zero;
            for at in column.clone() {
                deltas[at] = (posterior[at] - deltas[at]) * present;
                total = deltas[at].mul_add(deltas[at], total);
                mean_error = deltas[at].mul_add(posterior[at], mean_error);
            }
            for at in column {
                deltas[at] = (deltas[at] - mean_error) * posterior[at] * scale;
            }
        }
        total.total().as_f64()
    }

    /// How many skills, and how many students, are on the wrong side of one half.
    pub fn count_errors<S: Simd>(&self, simd: S) -> (f64, f64) {
        enter(
            simd,
            #[inline(always)]
            || {
                let (zero, half) = (Vector::constant(simd, 0.0), Vector::constant(simd, 0.5));
                let ((mastery, stride), (targets, _)) =
                    (self.mastery.all(simd), self.targets.all(simd));
                let (mut skills, mut students) = (zero, zero);
                for (v, &present) in self.present.vectors(simd, 0).iter().enumerate() {
                    let mut errors = zero;
                    for at in (0..self.mastery.n_rows()).map(|skill| skill * stride + v) {
                        let difference = mastery[at].if_greater(half, present, zero)
                            - targets[at].if_greater(half, present, zero);
                        errors = difference.mul_add(difference, errors);
                    }
                    (skills, students) = (skills + errors, students + errors.min(present));
                }
                (skills.total().as_f64(), students.total().as_f64())
            },
        )
    }
}
