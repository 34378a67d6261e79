//! How much easier one item is for each of some groups, on the logit scale.
//!
//! An answer's left-out chance is read as a mixture of the item's lowest and highest chances. Each
//! group shifts both. Both ends may also move for everyone, lest an error in the guess or the slip
//! pass for a difference between a weak group and a strong one.

use super::left_out::Answer;

/// Of a shift's prior, which keeps that of a small group finite.
const SHIFT_PRECISION: f64 = 0.25;
/// The ends stay this far from 0 and 1, where no shift would move them.
const MARGIN: f64 = 0.02;
const TOLERANCE: f64 = 1e-5;
const MOST_STEPS: usize = 40;

/// One group's answers to the item, each with its weight.
pub(super) type Group = Vec<(Answer, f64)>;

#[derive(Debug, Clone, Copy)]
pub(super) struct Ends {
    /// With none of the item's skills, and with all.
    pub chances: [f64; 2],
    /// Of their logits, before these answers.
    pub variances: [f64; 2],
}

/// A group's shift, or a weighted sum of several.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Shift {
    pub value: f64,
    /// If the ends were known.
    variance: f64,
    /// How far it falls as each end rises.
    leaning: [f64; 2],
}

impl Shift {
    pub fn precision(self) -> f64 {
        self.variance.recip()
    }

    pub fn times(self, factor: f64) -> Self {
        let (value, variance) = (self.value * factor, self.variance * factor * factor);
        Self { value, variance, leaning: self.leaning.map(|part| part * factor) }
    }

    /// With the shifts of other groups.
    pub fn plus(self, other: Self) -> Self {
        let leaning = [0, 1].map(|end| self.leaning[end] + other.leaning[end]);
        Self { value: self.value + other.value, variance: self.variance + other.variance, leaning }
    }

    /// Undoes [`Self::plus`].
    pub fn without(self, part: Self) -> Self {
        self.plus(Self { variance: -part.variance, ..part.times(-1.0) })
    }
}

/// The posterior mode, and the normal approximation there.
pub(super) struct Shifts {
    pub groups: Vec<Shift>,
    /// Of the ends.
    covariance: Symmetric,
}

impl Shifts {
    /// By Fisher scoring. The groups meet only through the ends, so the work is linear in them.
    pub fn fit(groups: &[Group], ends: Ends) -> Self {
        let chances = groups.iter().flatten().map(|(answer, _)| f64::from(answer.chance));
        let all = chances.chain(ends.chances);
        let range = all.fold([1.0f64, 0.0], |[low, high], p| [low.min(p), high.max(p)]);
        let range = range.map(|p| p.clamp(MARGIN, 1.0 - MARGIN));
        let precisions = ends.variances.map(|variance| variance.max(1e-6).recip());

        let mut moves = [0.0; 2];
        let mut found =
            Self { groups: vec![Shift::default(); groups.len()], covariance: Symmetric([0.0; 3]) };
        for _ in 0..MOST_STEPS {
            let mut pull = [0, 1].map(|end| -precisions[end] * moves[end]);
            let mut information = Symmetric([precisions[0], 0.0, precisions[1]]);
            let mut steps = Vec::with_capacity(groups.len());
            for (answers, shift) in groups.iter().zip(&mut found.groups) {
                let (score, own) = score(answers, range, moves.map(|by| by + shift.value));
                let shared = own.times([1.0; 2]);
                shift.variance = (shared[0] + shared[1] + SHIFT_PRECISION).recip();
                shift.leaning = shared.map(|part| part * shift.variance);
                let step = (score[0] + score[1] - SHIFT_PRECISION * shift.value) * shift.variance;
                pull = [0, 1].map(|end| pull[end] + score[end] - shared[end] * step);
                (0..3).for_each(|entry| information.0[entry] += own.0[entry]);
                information.add_square(shared, -shift.variance);
                steps.push(step);
            }
            found.covariance = information.inverse();
            let moved = found.covariance.times(pull);
            // A long step could overshoot.
            moves = [0, 1].map(|end| moves[end] + moved[end].clamp(-1.0, 1.0));
            let mut largest = moved[0].abs().max(moved[1].abs());
            for (shift, step) in found.groups.iter_mut().zip(steps) {
                let step = step - dot(shift.leaning, moved);
                shift.value += step.clamp(-1.0, 1.0);
                largest = largest.max(step.abs());
            }
            if largest < TOLERANCE {
                break;
            }
        }
        found
    }

    pub fn variance_of(&self, shift: Shift) -> f64 {
        shift.variance + dot(shift.leaning, self.covariance.times(shift.leaning))
    }
}

/// The gradient of the answers' log-likelihood in the logits of the `ends`, once those have these
/// `moves`, and the information about them.
fn score(answers: &Group, ends: [f64; 2], moves: [f64; 2]) -> ([f64; 2], Symmetric) {
    let moved = [0, 1].map(|end| 1.0 / (1.0 + (1.0 / ends[end] - 1.0) * (-moves[end]).exp()));
    let (mut score, mut information) = ([0.0; 2], Symmetric([0.0; 3]));
    for &(answer, weight) in answers {
        let lead = (f64::from(answer.chance) - ends[0]) / (ends[1] - ends[0]).max(1e-9);
        let parts = [1.0 - lead.clamp(0.0, 1.0), lead.clamp(0.0, 1.0)];
        let chance = dot(parts, moved);
        let slopes = [0, 1].map(|end| parts[end] * moved[end] * (1.0 - moved[end]));
        let weight = weight / (chance * (1.0 - chance)).max(1e-12);
        let residual = f64::from(answer.is_right) - chance;
        score = [0, 1].map(|end| score[end] + weight * residual * slopes[end]);
        information.add_square(slopes, weight);
    }
    (score, information)
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// A two-by-two matrix: its first entry, the one off the diagonal, and its last.
#[derive(Debug, Clone, Copy)]
struct Symmetric([f64; 3]);

impl Symmetric {
    fn add_square(&mut self, [x, y]: [f64; 2], times: f64) {
        let [a, b, c] = self.0;
        self.0 = [a + times * x * x, b + times * x * y, c + times * y * y];
    }

    fn times(self, vector: [f64; 2]) -> [f64; 2] {
        let [a, b, c] = self.0;
        [dot([a, b], vector), dot([b, c], vector)]
    }

    fn inverse(self) -> Self {
        let [a, b, c] = self.0;
        Self([c, -b, a].map(|entry| entry / (a * c - b * b)))
    }
}
