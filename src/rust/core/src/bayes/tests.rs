//! The sampler against the exact posterior of a tiny test.
//!
//! The posterior is integrated by drawing from the prior, written here as a story
//! told forwards, and weighting each draw by its likelihood summed over profiles.

use ndarray::{array, Array2};
use rand::Rng;

use super::census::{prior_share, USUAL_VARIETY};
use super::effort::WARM_UP_STUDENTS;
use super::parts::Drawer;
use super::shape::{Lifts, SHAPES};
use super::*;
use crate::model::Draw;
use crate::population::LEVELS;
use crate::random::{exponential, gamma, normal, pick, Generator};
use crate::{Error, Monitor, Responses, SkillSet};

pub(super) const N_SKILLS: usize = 3;

/// Each cell's probability of success, and the weight that the prior's constraints give the draw.
fn prior_success(test: &Test, rng: &mut Generator) -> (Vec<f64>, f64) {
    let priors = [quality::KINDS[rng.random_range(0..2)], [quality::SLOPE_PRIOR; 2]];
    let [means, slopes] = priors.map(|priors| {
        let [noise, ease] = priors.map(|(centre, sd)| centre + sd * normal(rng));
        [noise + ease, noise - ease]
    });
    // A Wishart matrix is a sum of outer products of normal vectors.
    let spread = (quality::MEAN_SCALE * exponential(rng)).sqrt().recip();
    let (mut a, mut b, mut d) = (0f64, 0.0, 0.0);
    for _ in 0..quality::FREEDOM as usize {
        let (x, y) = (spread * normal(rng), spread * normal(rng));
        (a, b, d) = (a + x * x, b + x * y, d + y * y);
    }
    let mut weight = (-quality::MIN_SCALE * (a + d) / 2.0).exp();

    let variety = USUAL_VARIETY * normal(rng).exp();
    let mut urn: [f64; SHAPES.len()] = std::array::from_fn(|shape| variety * prior_share(shape));
    let mut success = Vec::new();
    for n_skills in test.needs().iter().map(|skills| skills.count()) {
        let first = normal(rng) / (a - b * b / d).sqrt();
        let residuals = [first, -b / d * first + normal(rng) / d.sqrt()];
        let size = (n_skills as f64 / 2.0).log2();
        let [guess, slip] =
            [0, 1].map(|end| logistic(means[end] + slopes[end] * size + residuals[end]));
        weight *= f64::from(guess < 1.0 - slip);

        let mut lifts = Lifts::starting(n_skills, 1);
        if n_skills > 1 {
            lifts.redraw(pick(&urn, rng), rng);
            urn[lifts.shape] += 1.0;
        }
        success.extend(lifts.values.iter().map(|lift| guess + (1.0 - slip - guess) * lift));
    }
    (success, weight)
}

/// Each skill's log-odds at each level, and the draw's weight.
pub(super) fn prior_log_odds(
    offsets: [f64; N_SKILLS],
    rng: &mut Generator,
) -> ([[f64; LEVELS]; N_SKILLS], f64) {
    let variance = factor::MEAN_SCALE * exponential(rng) / gamma(factor::VARIANCE_SHAPE, rng);
    let mean = normal(rng) * (variance / factor::MEAN_WEIGHT).sqrt();
    let correlation =
        (gamma(factor::CORRELATION_PRIOR.0, rng) / gamma(factor::CORRELATION_PRIOR.1, rng)).ln();
    let log_odds = offsets
        .map(|offset| factor::log_odds(offset + mean + variance.sqrt() * normal(rng), correlation));
    (log_odds, (-factor::MIN_SCALE / variance).exp())
}

/// The shares of the profiles in binary order, and the draw's weight.
pub(super) fn prior_shares(listed: bool, rng: &mut Generator) -> (Vec<f64>, f64) {
    let (log_odds, weight) = prior_log_odds([0.0; N_SKILLS], rng);
    let mastery = log_odds.map(|levels| levels.map(logistic));
    let base = (0..1 << N_SKILLS).map(SkillSet).map(|profile| {
        let chance = |skill: usize, level: usize| {
            (f64::from(!profile.has(skill)) - mastery[skill][level]).abs()
        };
        (0..LEVELS)
            .map(|level| (0..N_SKILLS).map(|skill| chance(skill, level)).product::<f64>())
            .sum::<f64>()
            / LEVELS as f64
    });
    let concentration = shares::CONCENTRATION_PER_PROFILE
        * 8.0
        * (shares::LOG_CONCENTRATION_SD * normal(rng)).exp();
    let shares: Vec<f64> = base
        .map(|share| if listed { gamma(concentration * share, rng) + 1e-300 } else { share })
        .collect();
    let total: f64 = shares.iter().sum();
    (shares.iter().map(|share| share / total).collect(), weight)
}

/// The posterior means of each student's mastery and of each cell's success.
fn integrate(test: &Test, responses: &Responses, listed: bool) -> (Array2<f64>, Vec<f64>) {
    let mut rng = stream(11, 0);
    let (mut mastery, mut success, mut evidence) =
        (Array2::zeros((responses.n_students(), N_SKILLS)), vec![0.0; test.n_cells()], 0.0);
    for _ in 0..300_000 {
        let ((cells, item_weight), (shares, share_weight)) =
            (prior_success(test, &mut rng), prior_shares(listed, &mut rng));
        let (mut weight, mut posterior) =
            (item_weight * share_weight, Array2::<f64>::zeros(mastery.dim()));
        for (row, mut marginals) in responses.rows().zip(posterior.rows_mut()) {
            let mut likelihood = 1e-300;
            for (profile, share) in (0..).map(SkillSet).zip(&shares) {
                let chance = |(item, right): (usize, bool)| {
                    (f64::from(!right) - cells[test.cell(item, profile)]).abs()
                };
                let joint = share * row.answers().map(chance).product::<f64>();
                profile.iter().for_each(|skill| marginals[skill] += joint);
                likelihood += joint;
            }
            marginals /= likelihood;
            weight *= likelihood;
        }
        mastery.scaled_add(weight, &posterior);
        success.iter_mut().zip(cells).for_each(|(sum, p)| *sum += weight * p);
        evidence += weight;
    }
    (mastery / evidence, success.iter().map(|sum| sum / evidence).collect())
}

fn matches_the_exact_posterior(listed: bool) {
    let test = Test::from_bits(&[0b001, 0b010, 0b100, 0b011, 0b111], N_SKILLS);
    let codes = array![
        [1, 1, 1, 1, 1],
        [1, 0, 0, 1, 0],
        [1, 0, 0, 1, 0],
        [0, 0, 1, 0, 1],
        [0, 0, 0, 0, 0],
        [1, 9, 0, 1, 9]
    ];
    let responses = Observations::of(codes);
    let (mastery, success) = integrate(&test, responses.responses(), listed);

    // A calibration keeps few draws, so several are pooled.
    let draws: Vec<Draw> = (0..12)
        .flat_map(|seed| {
            let settings = Settings {
                seed,
                tolerance: 0.0,
                max_sweeps: Some(8192),
                max_listed: if listed { 8 } else { 1 },
            };
            calibrate(&test, &responses, None, settings, Progress::unwatched())
                .unwrap()
                .model
                .draws()
                .to_vec()
        })
        .collect();
    for (cell, exact) in success.iter().enumerate() {
        let sampled = draws.iter().map(|draw| draw.success[cell]).sum::<f64>() / draws.len() as f64;
        assert!((sampled - exact).abs() < 0.015, "cell {cell}: {sampled} against {exact}");
    }
    if listed {
        let sampled = Model::new(test, draws)
            .unwrap()
            .score(&responses, Progress::unwatched())
            .unwrap()
            .mastery;
        assert!(
            (&sampled - &mastery).iter().all(|error| error.abs() < 0.015),
            "{sampled} against {mastery}"
        );
    }
}

#[test]
fn drawing_whole_profiles_matches_the_exact_posterior() {
    matches_the_exact_posterior(true);
}

#[test]
fn drawing_one_skill_at_a_time_matches_the_exact_posterior() {
    matches_the_exact_posterior(false);
}

#[test]
fn a_large_sample_recovers_its_model_and_its_mastery_rates() {
    let mut rng = stream(12, 0);
    let test = Test::from_bits(&[1, 2, 1, 2, 1, 2, 3, 3, 3], 2);
    let mut success = [[0.15, 0.9]; 6].concat();
    for _ in 0..3 {
        success.extend([0.1, rng.random_range(0.1..0.8), rng.random_range(0.1..0.8), 0.85]);
    }
    let model = Model::listed(&test, &success, &[0.4, 0.25, 0.05, 0.3]).unwrap();
    let (truth, (profiles, responses)) = (&model.draws()[0], model.students(50_000, &mut rng));
    let found =
        calibrate(&test, &responses, None, Settings::default(), Progress::unwatched()).unwrap();

    let draw = found.model.draws().last().unwrap();
    assert_eq!((found.model.draws()[0].chain, draw.chain), (0, 1));
    assert!(found.converged && found.model.draws().len() >= 100);
    let estimates = draw.success.iter().chain(draw.population.values());
    assert!(
        estimates
            .zip(truth.success.iter().chain(truth.population.values()))
            .all(|(a, b)| (a - b).abs() < 0.04),
        "{draw:?}"
    );
    for (skill, bounds) in found.rate_interval.rows().into_iter().enumerate() {
        let rate = profiles.iter().filter(|profile| profile.has(skill)).count() as f64 / 50_000.0;
        assert!(
            bounds[0] - 0.002 < rate && rate < bounds[1] + 0.002 && bounds[1] - bounds[0] < 0.02
        );
    }
}

#[test]
fn cancelling_stops_a_draw_of_the_students() {
    let (test, data) = (Test::from_bits(&[1], 1), Observations::of(array![[1], [0]]).collapsed());
    let (space, monitor) = (ProfileSpace::of(&test).unwrap(), Monitor::default());
    let (progress, rng, success) = (monitor.progress(), &mut stream(1, 0), [0.2, 0.8]);
    let mut listed = Listed::new(&space, &data, progress).unwrap();
    monitor.cancel();
    let shares = Shares::new(space.profiles(), test.hierarchy());
    assert_eq!(listed.draw(&data, &success, &shares, rng, progress).err(), Some(Error::Cancelled));
    let factor = Factor::new(test.hierarchy());
    let outcome =
        Skillwise::new(&test, Weights::EQUAL).draw(&data, &success, &factor, rng, progress);
    assert_eq!(outcome.err(), Some(Error::Cancelled));
}

#[test]
fn a_weak_test_gets_more_chains_and_two_seeds_differ_by_about_the_tolerance() {
    let fit = |success: [f64; 2], seed| {
        let test = Test::from_bits(&[1, 2, 4].repeat(4), 3);
        let model = Model::listed(&test, &success.repeat(12), &[0.125; 8]).unwrap();
        let (_, students) = model.students(100, &mut stream(14, 0));
        let settings = Settings { seed, ..Settings::default() };
        let found = calibrate(&test, &students, None, settings, Progress::unwatched()).unwrap();
        assert!(found.converged);
        (found.sweeps, found.model.score(&students, Progress::unwatched()).unwrap().mastery)
    };
    let (sharp, weak, again) = (fit([0.05, 0.95], 1), fit([0.35, 0.65], 1), fit([0.35, 0.65], 2));
    assert!(weak.0 > 3 * sharp.0);
    assert!((weak.1 - again.1).abs().mean().unwrap() < 2.5 * Settings::default().tolerance);
}

#[test]
fn an_item_of_seven_skills_is_recovered_from_a_large_sample_without_listing() {
    let needs: Vec<u64> = (0..21).map(|item| 1 << (item % 7)).chain([127]).collect();
    let test = Test::from_bits(&needs, 7);
    let additive = (0..128u32).map(|pattern| 0.1 + 0.8 * f64::from(pattern.count_ones()) / 7.0);
    let success: Vec<f64> = [0.1, 0.9].repeat(21).into_iter().chain(additive).collect();
    let model = Model::one_factor(&test, &success, &[0.5; 7 * LEVELS]).unwrap();
    let (_, responses) = model.students(2 * WARM_UP_STUDENTS + 1, &mut stream(13, 0));
    let settings = Settings { max_listed: 1, max_sweeps: Some(256), ..Settings::default() };
    let found = calibrate(&test, &responses, None, settings, Progress::unwatched()).unwrap();

    let draws = found.model.draws();
    let error = |cell: usize| {
        let total: f64 = draws.iter().map(|draw| draw.success[cell]).sum();
        (total / draws.len() as f64 - success[cell]).abs()
    };
    let mean_error = test.cells(21).map(error).sum::<f64>() / 128.0;
    assert!(mean_error < 0.04, "{mean_error}");
}
