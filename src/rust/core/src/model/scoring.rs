//! How a model's posterior becomes what is said about a student.

use super::posterior::Belief;
use crate::error::ensure;
use crate::{Arrangement, Labels, Result, SkillSet, Test};

/// Far more than any model has, so that a damaged one cannot ask for endless work.
const MAX_DRAWS: usize = 1 << 16;

#[derive(Debug, Clone, PartialEq)]
pub struct Scoring {
    /// How many draws, evenly chosen, score a student. If the model has fewer, they are used again.
    pub n_draws: usize,
    /// For each skill, a factor of at most 1 on the logit of its probabilities, which allows for misfit.
    pub sharpness: Vec<f64>,
    /// The skills on which the model had any evidence. Confidence is in these alone.
    pub assessed: SkillSet,
}

/// A probability whose logit is multiplied by `sharpness`.
pub fn temper(p: f64, sharpness: f64) -> f64 {
    // Rounding decides a logit beyond this, so only a label, which is exactly 0 or 1, goes further.
    const CLOSEST: f64 = 1e-12;
    if sharpness == 1.0 {
        return p;
    }
    let p = p.clamp(CLOSEST, 1.0 - CLOSEST);
    1.0 / (1.0 + ((1.0 - p) / p).powf(sharpness))
}

/// `n` of the `values`, evenly spaced from the first, or all of them if there are no more.
pub fn evenly_chosen<T>(values: &[T], n: usize) -> impl Iterator<Item = &T> {
    let n = n.min(values.len());
    (0..n).map(move |index| &values[index * values.len() / n])
}

/// Whether a `place` is among `n` that are evenly spaced in `total`.
pub(crate) fn is_evenly_chosen(place: usize, n: usize, total: usize) -> bool {
    (place + 1) * n / total > place * n / total
}

impl Scoring {
    /// The posterior as it is.
    pub fn plain(test: &Test, n_draws: usize) -> Self {
        Self { n_draws, sharpness: vec![1.0; test.n_skills()], assessed: test.hierarchy().skills() }
    }

    pub(super) fn check(&self, test: &Test) -> Result<()> {
        ensure(
            (1..=MAX_DRAWS).contains(&self.n_draws)
                && test.hierarchy().skills().has_all(self.assessed)
                && self.sharpness.len() == test.n_skills()
                && self.sharpness.iter().all(|&factor| factor > 0.0 && factor <= 1.0),
            "the model's scoring does not match its skills",
        )
    }

    pub(super) fn arranged(&self, arrangement: &Arrangement) -> Self {
        Self {
            n_draws: self.n_draws,
            sharpness: arrangement.skills.iter().map(|&skill| self.sharpness[skill]).collect(),
            assessed: arrangement.set(self.assessed),
        }
    }

    /// Tempers a student's probabilities, apart from those that `labels` fix.
    pub(super) fn tempered(&self, posterior: &[f64], labels: Labels) -> Vec<f64> {
        let skills = posterior.iter().zip(&self.sharpness).enumerate();
        let known = labels.known();
        skills.map(|(k, (&p, &factor))| if known.has(k) { p } else { temper(p, factor) }).collect()
    }

    /// The share of the `visited` profiles that agree with a class on the assessed skills.
    pub(super) fn share_in(
        &self,
        class: SkillSet,
        visited: impl ExactSizeIterator<Item = SkillSet>,
    ) -> f64 {
        let n_visits = visited.len() as f64;
        visited.filter(|profile| (profile.0 ^ class.0) & self.assessed.0 == 0).count() as f64
            / n_visits
    }

    /// `chance_of` gives the posterior probability of a class on the assessed skills.
    pub(super) fn belief(
        &self,
        test: &Test,
        posterior: &[f64],
        (labels, class): (Labels, Option<SkillSet>),
        chance_of: impl FnOnce(SkillSet) -> f64,
    ) -> Belief {
        let mastery = self.tempered(posterior, labels);
        let class = class.unwrap_or_else(|| test.hierarchy().class_of(&mastery));
        // Misfit takes its share of each skill's chance of being right, independently of the others.
        let (mut confidence, mut weakest) = (chance_of(class), 1.0f64);
        for skill in self.assessed.iter().filter(|&skill| self.sharpness[skill] < 1.0) {
            let [before, after] =
                [posterior[skill], mastery[skill]]
                    .map(|p| if class.has(skill) { p } else { 1.0 - p });
            confidence *= after / before.max(f64::MIN_POSITIVE);
            weakest = weakest.min(after);
        }
        Belief { mastery, confidence: confidence.min(weakest), log_likelihood: f64::NAN }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::model::Model;
    use crate::population::LEVELS;
    use crate::{Observations, Progress, Responses};

    #[test]
    fn even_choices_have_the_number_asked_for() {
        assert!(evenly_chosen(&[0, 1, 2, 3, 4, 5], 3).eq(&[0, 2, 4]));
        assert_eq!(evenly_chosen(&[0, 1], 5).count(), 2);
        for (n, total) in [(1, 1), (4, 96), (37, 52), (96, 96), (128, 52)] {
            assert_eq!((0..total).filter(|&i| is_evenly_chosen(i, n, total)).count(), n.min(total));
        }
    }

    #[test]
    fn misfit_lowers_probabilities_and_confidence_alike_and_spares_labels() {
        // Three independent skills with an item each, of which the last is not assessed.
        let test = Test::from_bits(&[1, 2, 4], 3);
        let success = [0.1, 0.9].repeat(3);
        let known = Labels { held: SkillSet(1), lacked: SkillSet::NONE };
        let responses = Responses::of(array![[1, 0, 9], [0, 0, 9]]);
        let students = Observations::new(responses, vec![Labels::NONE, known]).unwrap();
        let scoring =
            Scoring { n_draws: 512, sharpness: vec![0.5, 1.0, 1.0], assessed: SkillSet(3) };
        let models = [
            (Model::listed(&test, &success, &[0.125; 8]), 1e-9),
            (Model::one_factor(&test, &success, &[0.5; 3 * LEVELS]), 0.02),
        ];
        for (model, noise) in models {
            let model = model.unwrap().with(scoring.clone()).unwrap();
            let found = model.score(&students, Progress::unwatched()).unwrap();
            let errors = found.mastery - array![[0.75, 0.1, 0.5], [1.0, 0.1, 0.5]];
            assert!(errors.iter().all(|error| error.abs() < 1e-5), "{errors}");
            assert!((found.confidence[0] - 0.75 * 0.9).abs() < noise);
            assert!((found.confidence[1] - 0.9).abs() < noise);
        }
    }
}
