//! The prior that pools guessing and slipping across a test's items.

use std::sync::LazyLock;

use crate::random::{gamma, normal, pick, Generator};
use crate::skills::MAX_SKILLS;

/// The logits of an item's guess and slip.
pub(super) type Errors = [f64; 2];

/// Whether the guess is below one less the slip.
pub(super) fn is_monotone(errors: Errors) -> bool {
    errors[0] + errors[1] < 0.0
}

/// The mean errors move in two directions: a test's *noise* raises guess and slip alike,
/// and its *ease* raises the guess as it lowers the slip.
pub(super) const DIRECTIONS: [Errors; 2] = [[1.0, 1.0], [1.0, -1.0]];
/// The centre and standard deviation of a normal prior.
type Normal = (f64, f64);
/// The priors of noise and ease in two equally likely kinds of test. In the first, guessing
/// and slipping are about as common. The second is easy or hard, and then seldom sharp.
pub(super) const KINDS: [[Normal; 2]; 2] = [[(-1.6, 0.76), (0.0, 0.25)], [(-1.1, 0.5), (0.0, 1.6)]];
/// The prior of the change in either when an item's skills double.
pub(super) const SLOPE_PRIOR: Normal = (0.0, 0.085);
/// The covariance is inverse Wishart, with these degrees of freedom and an exponential scale.
pub(super) const FREEDOM: f64 = 4.0;
pub(super) const MEAN_SCALE: f64 = 0.5;
/// Keeps the covariance away from zero, where the chain would stick.
pub(super) const MIN_SCALE: f64 = 0.03;

/// Errors are bivariate normal across items, about a mean that shifts with the
/// number of skills. Their correlation is learnt: it is negative where items
/// differ in difficulty, and positive where they differ in quality.
#[derive(Debug, Clone)]
pub(super) struct QualityPrior {
    /// An index into [`KINDS`].
    pub kind: usize,
    /// For the guess and the slip: the mean for two skills, and its change per doubling of them.
    coefficients: [[f64; 2]; 2],
    precision: [[f64; 2]; 2],
}

fn covariates(n_skills: usize) -> [f64; 2] {
    static DOUBLINGS: LazyLock<[f64; MAX_SKILLS + 1]> =
        LazyLock::new(|| std::array::from_fn(|n_skills| (n_skills as f64).log2() - 1.0));
    [1.0, DOUBLINGS[n_skills]]
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

impl QualityPrior {
    pub fn new(mean: Errors) -> Self {
        Self {
            kind: 0,
            coefficients: mean.map(|mean| [mean, 0.0]),
            precision: [[1.0, 0.0], [0.0, 1.0]],
        }
    }

    pub fn precision(&self, end: usize) -> f64 {
        self.precision[end][end]
    }

    pub fn mean(&self, n_skills: usize) -> Errors {
        self.coefficients.map(|end| dot(end, covariates(n_skills)))
    }

    fn residual(&self, errors: Errors, n_skills: usize) -> Errors {
        let mean = self.mean(n_skills);
        [0, 1].map(|end| errors[end] - mean[end])
    }

    /// Up to a constant.
    pub fn log_density(&self, errors: Errors, n_skills: usize) -> f64 {
        let ([guess, slip], p) = (self.residual(errors, n_skills), self.precision);
        -0.5 * (p[0][0] * guess * guess + 2.0 * p[0][1] * guess * slip + p[1][1] * slip * slip)
    }

    /// Gibbs steps, given each item's errors and number of skills.
    pub fn update(&mut self, items: &[(Errors, usize)], rng: &mut Generator) {
        self.kind = pick(&KINDS.map(|priors| self.density_under(priors)), rng);
        for (direction, prior) in DIRECTIONS.into_iter().zip(KINDS[self.kind]) {
            self.draw_along(direction, 0, prior, items, rng);
            self.draw_along(direction, 1, SLOPE_PRIOR, items, rng);
        }
        self.draw_precision(items, rng);
    }

    /// How far the means (`term` 0) or their slopes (`term` 1) lie in a direction.
    fn position(&self, direction: Errors, term: usize) -> f64 {
        dot(direction, self.coefficients.map(|end| end[term])) / 2.0
    }

    fn density_under(&self, priors: [Normal; 2]) -> f64 {
        let density = |(direction, (centre, sd)): (Errors, Normal)| {
            (-0.5 * ((self.position(direction, 0) - centre) / sd).powi(2)).exp() / sd
        };
        DIRECTIONS.into_iter().zip(priors).map(density).product()
    }

    fn draw_along(
        &mut self,
        direction: Errors,
        term: usize,
        (centre, sd): Normal,
        items: &[(Errors, usize)],
        rng: &mut Generator,
    ) {
        let weights = self.precision.map(|row| dot(row, direction));
        let mut precision = 1.0 / (sd * sd);
        let mut pull = precision * (centre - self.position(direction, term));
        for &(errors, n_skills) in items {
            let x = covariates(n_skills)[term];
            precision += x * x * dot(weights, direction);
            pull += x * dot(weights, self.residual(errors, n_skills));
        }
        let change = pull / precision + normal(rng) / precision.sqrt();
        (0..2).for_each(|end| self.coefficients[end][term] += change * direction[end]);
    }

    /// A Wishart draw, made as the guess's variance and the regression of the slip on the guess.
    fn draw_precision(&mut self, items: &[(Errors, usize)], rng: &mut Generator) {
        // The Wishart's scale is itself drawn, so that items can turn out nearly alike or very unlike.
        let rate = 1.0 / MEAN_SCALE + (self.precision(0) + self.precision(1)) / 2.0;
        let scale = gamma(1.0 + FREEDOM, rng) / rate + MIN_SCALE;
        let (mut guesses, mut products, mut slips) = (scale, 0.0, scale);
        for [guess, slip] in items.iter().map(|&(errors, n_skills)| self.residual(errors, n_skills))
        {
            guesses += guess * guess;
            products += guess * slip;
            slips += slip * slip;
        }
        let freedom = FREEDOM + items.len() as f64;
        let of_guess = 2.0 * gamma((freedom - 1.0) / 2.0, rng) / guesses;
        let of_slip = 2.0 * gamma(freedom / 2.0, rng) / (slips - products * products / guesses);
        let slope = products / guesses + normal(rng) / (of_slip * guesses).sqrt();
        self.precision =
            [[of_guess + slope * slope * of_slip, -slope * of_slip], [-slope * of_slip, of_slip]];
    }
}
