//! The samplers of groups and occasions against the exact posterior of a few students.
//!
//! The prior is told forwards down to each row's profile, and each telling is weighted by the
//! likelihood of the answers. An anchor fixes the items, so that the population alone is at stake.

use ndarray::{array, Array2, Array3};
use rand::Rng;

use super::growth::{CHANGE_SD, SLOPE_PRIOR, USUAL_CHANGE};
use super::spread::MEAN_SPREAD;
use super::tests::{prior_log_odds, prior_shares, N_SKILLS};
use super::*;
use crate::hierarchy::Rule;
use crate::observations::{Context, Row, Sitting};
use crate::population::{ability, LEVELS};
use crate::random::{exponential, normal, pick, Generator};
use crate::{Hierarchy, SkillSet};

/// Each skill has one item.
const SUCCESS: [f64; 2] = [0.25, 0.8];

fn one_item_each() -> Test {
    Test::from_bits(&[1, 2, 4], N_SKILLS)
}

fn likelihood(row: Row, profile: SkillSet) -> f64 {
    let chance = |(item, right): (usize, bool)| {
        (f64::from(!right) - SUCCESS[usize::from(profile.has(item))]).abs()
    };
    row.answers().map(chance).product()
}

/// `tell` gives a profile for each row, with a weight. Returns each row's posterior mastery.
fn integrate(
    rows: &Observations,
    tell: impl Fn(&mut Generator) -> (Vec<SkillSet>, f64),
) -> Array2<f64> {
    let (rng, mut evidence) = (&mut stream(21, 0), 0.0);
    let mut mastery = Array2::zeros((rows.n_students(), N_SKILLS));
    for _ in 0..400_000 {
        let (profiles, mut weight) = tell(rng);
        rows.responses()
            .rows()
            .zip(&profiles)
            .for_each(|(row, &profile)| weight *= likelihood(row, profile));
        for (row, profile) in profiles.iter().enumerate() {
            profile.iter().for_each(|skill| mastery[[row, skill]] += weight);
        }
        evidence += weight;
    }
    mastery / evidence
}

/// Normal effects of this shape, with a spread from its prior.
fn effects(shape: [usize; 3], rng: &mut Generator) -> Array3<f64> {
    let spread = MEAN_SPREAD * exponential(rng);
    Array3::from_shape_simple_fn(shape, || spread * normal(rng))
}

fn tell_tilts(rows: &Observations, rng: &mut Generator) -> (Vec<SkillSet>, f64) {
    let (shares, mut weight) = prior_shares(true, rng);
    let tilts = effects([1, 2, N_SKILLS], rng) + effects([1, 2, 1], rng);
    // Flat over all that matters.
    let intercept = rng.random_range(-9.0..9.0);
    // Each profile is drawn given the row, which wastes far fewer tellings.
    let profiles = rows.responses().rows().zip(&rows.context().groups).map(|(row, group)| {
        let joint: [f64; 8] = std::array::from_fn(|place| {
            let profile = SkillSet(place as u64);
            let tilt: f64 = profile.iter().map(|k| tilts[[0, 1, k]] - tilts[[0, 0, k]]).sum();
            let of_group = (f64::from(*group == Some(0)) - logistic(intercept + tilt)).abs();
            shares[place] * of_group * likelihood(row, profile)
        });
        let profile = SkillSet(pick(&joint, rng) as u64);
        weight *= joint.iter().sum::<f64>() / likelihood(row, profile);
        profile
    });
    (profiles.collect(), weight)
}

/// The rows must be by student and then by occasion.
fn tell_course(test: &Test, rows: &Observations, rng: &mut Generator) -> (Vec<SkillSet>, f64) {
    // A prerequisite of one other skill is expected to have twice the odds.
    let offsets = [f64::ln(1.0 + test.hierarchy().rules().len() as f64), 0.0, 0.0];
    let (context, (first, weight)) = (rows.context(), prior_log_odds(offsets, rng));
    let (n_groups, n_occasions) = context.shape();
    let [first_shifts, later_shifts] = [1, n_occasions].map(|n| {
        (effects([n_groups, n, N_SKILLS], rng) + effects([n_groups, n, 1], rng))
            * f64::from(n_groups > 1)
    });
    let usual = Array3::from_shape_fn([2, 1, 1], |(before, _, _)| {
        USUAL_CHANGE[before] + CHANGE_SD * normal(rng)
    });
    let changes = effects([2, n_occasions, N_SKILLS], rng)
        + effects([2, n_occasions, 1], rng)
        + effects([2, 1, N_SKILLS], rng)
        + usual;
    let slope = SLOPE_PRIOR.0 + SLOPE_PRIOR.1 * normal(rng);

    let (mut level, mut learnt, mut next) = (0, SkillSet::NONE, 0);
    let profiles = (0..rows.n_students()).map(|row| {
        if row == 0 || !context.is_one_student(row - 1, row) {
            (level, next) = (rng.random_range(0..LEVELS), 0);
        }
        let cohort = context.cohort(row);
        let (group, until) =
            (cohort.group.unwrap_or(0) as usize, cohort.occasion.unwrap_or(0) as usize + 1);
        for occasion in std::mem::replace(&mut next, until)..until {
            let logit = |skill: usize| match occasion {
                0 => first[skill][level] + first_shifts[[group, 0, skill]],
                _ => {
                    changes[[usize::from(learnt.has(skill)), occasion, skill]]
                        + later_shifts[[group, occasion, skill]]
                        + slope * ability(level)
                }
            };
            learnt =
                (0..N_SKILLS).filter(|&skill| rng.random_bool(logistic(logit(skill)))).collect();
        }
        test.hierarchy().prune(learnt)
    });
    (profiles.collect(), weight)
}

/// Both the probabilities that score the rows, and the cohorts' rates among the drawn profiles.
fn assert_matches(exact: &Array2<f64>, (test, rows): (&Test, &Observations), max_listed: usize) {
    let n_profiles = test.hierarchy().profiles(8).unwrap().len();
    let known = Model::listed(test, &SUCCESS.repeat(N_SKILLS), &vec![0.125; n_profiles]).unwrap();
    let same = [0, 1, 2].map(Some);
    let anchor = Some(Anchor { model: &known, items: &same, skills: &same });
    let runs = (0..8).map(|seed| {
        let settings = Settings { seed, tolerance: 0.0, max_sweeps: Some(8192), max_listed };
        calibrate(test, rows, anchor, settings, Progress::unwatched()).unwrap()
    });
    let runs: Vec<_> = runs.collect();
    let draws = runs.iter().flat_map(|run| run.model.draws().to_vec()).collect();
    let scored = Model::new(test.clone(), draws).unwrap().score(rows, Progress::unwatched());
    let scored = scored.unwrap().mastery;
    assert!((&scored - exact).iter().all(|error| error.abs() < 0.025), "{scored} against {exact}");

    let (context, n_occasions) = (rows.context(), rows.context().shape().1);
    for row in 0..rows.n_students() {
        let cohort = context.cohort(row);
        let own: Vec<_> =
            (0..rows.n_students()).filter(|&other| context.cohort(other) == cohort).collect();
        let place = cohort.group.unwrap_or(0) as usize * n_occasions
            + cohort.occasion.unwrap_or(0) as usize;
        let mut errors = exact.select(Axis(0), &own).mean_axis(Axis(0)).unwrap();
        runs.iter().for_each(|run| {
            errors.scaled_add(-1.0 / runs.len() as f64, &run.rates.held.mean.row(place))
        });
        assert!(errors.iter().all(|error| error.abs() < 0.03), "{cohort:?}: {errors}");
    }
}

/// The last student of each group has only their group to go by.
fn two_groups() -> Observations {
    let codes = array![[1, 1, 0], [1, 1, 1], [1, 9, 9], [9, 9, 9], [0, 0, 1], [0, 0, 0], [9, 9, 9]];
    let groups = [0, 0, 0, 0, 1, 1, 1].map(Some).to_vec();
    Observations::of(codes).with(Context { groups, ..Context::default() }).unwrap()
}

#[test]
fn tilted_groups_match_the_exact_posterior() {
    let rows = two_groups();
    let exact = integrate(&rows, |rng| tell_tilts(&rows, rng));
    assert!(exact[[3, 0]] > exact[[6, 0]] + 0.1);
    assert_matches(&exact, (&one_item_each(), &rows), 8);
}

#[test]
fn groups_without_listed_profiles_match_the_exact_posterior() {
    let (test, rows) = (one_item_each(), two_groups());
    let exact = integrate(&rows, |rng| tell_course(&test, &rows, rng));
    assert!(exact[[3, 0]] > exact[[6, 0]] + 0.1);
    assert_matches(&exact, (&test, &rows), 1);
}

#[test]
fn occasions_match_the_exact_posterior_with_and_without_groups_and_a_hierarchy() {
    // The second student misses an occasion and changes group, and the third comes late.
    let codes = array![[0, 0, 9], [9, 9, 9], [1, 1, 0], [1, 9, 1], [0, 1, 1], [0, 0, 9], [9, 0, 1]];
    let sittings = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 1), (2, 2)];
    let sittings = sittings.map(|(student, occasion)| Sitting { student, occasion }).to_vec();
    let ranked = Hierarchy::new(vec![Rule { skill: 1, any_of: SkillSet(1) }], N_SKILLS).unwrap();
    let cases = [
        (Vec::new(), one_item_each()),
        ([0, 0, 0, 0, 1, 1, 1].map(Some).to_vec(), one_item_each().under(ranked)),
    ];
    for (groups, test) in cases {
        let context = Context { groups, sittings: sittings.clone(), ..Context::default() };
        let rows = Observations::of(codes.clone()).with(context).unwrap();
        assert_matches(&integrate(&rows, |rng| tell_course(&test, &rows, rng)), (&test, &rows), 8);
    }
}
