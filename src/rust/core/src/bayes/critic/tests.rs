use ndarray::{array, Array2};
use rand::Rng;

use super::ability::{Ability, CHANCES_OF_SOME, MEAN_OF_NONE, SCALE_OF_SOME};
use super::entries::{Entries, ERROR_PRIOR};
use crate::bayes::items::Items;
use crate::bayes::skillwise::crowd_of;
use crate::bayes::tally::Tallies;
use crate::bayes::{calibrate, logistic, validate_q, Calibration, Settings};
use crate::hierarchy::Rule;
use crate::random::{normal, stream};
use crate::{Hierarchy, Labels, Observations, Progress, Responses, SkillSet, Test};

const NEEDS: [u64; 18] = [1, 2, 4, 1, 2, 4, 1, 2, 4, 1, 2, 4, 3, 5, 6, 3, 5, 6];

/// DINA students with correlated skills, on whose answers ability has this direct `effect`.
fn students(effect: f64) -> (Vec<SkillSet>, Responses) {
    let rng = &mut stream(21, 0);
    let (mut profiles, mut codes) = (Vec::new(), Array2::zeros((300, NEEDS.len())));
    for mut row in codes.rows_mut() {
        let ability = normal(rng);
        let profile: SkillSet = (0..3).filter(|_| 0.7 * ability + normal(rng) > 0.0).collect();
        for (code, needs) in row.iter_mut().zip(NEEDS) {
            let logit = if profile.has_all(SkillSet(needs)) { 1.7 } else { -1.7 };
            *code = rng.random_bool(logistic(logit + effect * ability)).into();
        }
        profiles.push(profile);
    }
    (profiles, Responses::of(codes))
}

/// With the profiles listed, and without.
fn calibrations(test: &Test, students: Observations) -> [Calibration; 2] {
    [8, 1].map(|max_listed| {
        let settings = Settings { max_listed, tolerance: 0.02, ..Settings::default() };
        calibrate(test, &students, None, settings, Progress::unwatched()).unwrap()
    })
}

fn largest<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().copied().fold(0.0, f64::max)
}

#[test]
fn a_sound_test_is_not_doubted() {
    for Calibration { model, doubts, .. } in
        calibrations(&Test::from_bits(&NEEDS, 3), students(0.0).1.into())
    {
        assert!(doubts.ability_effect < 0.15 && largest(&doubts.q) < 0.5, "{doubts:?}");
        assert!(model.scoring().sharpness.iter().all(|&factor| factor > 0.85));
    }
}

#[test]
fn a_direct_effect_of_ability_is_found_and_lowers_the_claims() {
    for Calibration { model, doubts, .. } in
        calibrations(&Test::from_bits(&NEEDS, 3), students(0.9).1.into())
    {
        assert!((doubts.ability_effect - 0.9).abs() < 0.25, "{doubts:?}");
        assert!(model.scoring().sharpness.iter().all(|&factor| factor < 0.8));
    }
}

#[test]
fn a_missed_and_a_spurious_entry_are_found_in_the_users_order() {
    let mut needs = NEEDS;
    (needs[12], needs[4]) = (1, 1);
    for found in calibrations(&Test::from_bits(&needs, 3), students(0.0).1.into()) {
        let doubted = found.doubts.q.indexed_iter().filter(|(_, &p)| p > 0.5);
        assert_eq!(doubted.map(|(entry, _)| entry).collect::<Vec<_>>(), [(4, 0), (4, 1), (12, 1)]);
    }
}

#[test]
fn validation_mends_the_entries_that_are_not_fixed() {
    let mut needs = NEEDS;
    (needs[12], needs[4], needs[0]) = (1, 1, 5);
    let (test, students) = (Test::from_bits(&needs, 3), students(0.0).1.into());
    let mut fixed = [SkillSet::NONE; NEEDS.len()];
    fixed[12] = SkillSet(2);
    let found = validate_q(&test, &students, &fixed, 1, Progress::unwatched()).unwrap();
    let mut expected = NEEDS.map(SkillSet);
    expected[12] = SkillSet(1);
    assert_eq!(found.suggested, expected);
    assert!(found.prob[[12, 1]] == 0.0 && found.prob[[4, 1]] > 0.9 && found.prob[[0, 2]] < 0.1);
}

#[test]
fn a_contradicted_prerequisite_is_found_and_the_confidence_is_honest() {
    let (profiles, responses) = students(0.0);
    let rule = Rule { skill: 2, any_of: SkillSet(1) };
    let test = Test::from_bits(&NEEDS, 3).under(Hierarchy::new(vec![rule], 3).unwrap());
    let share = |n: usize| n as f64 / profiles.len() as f64;
    let breaking = share(profiles.iter().filter(|profile| profile.0 & 5 == 4).count());
    for Calibration { model, doubts, .. } in calibrations(&test, responses.clone().into()) {
        assert!((doubts.hierarchy[2] - breaking).abs() < 0.05 && doubts.hierarchy[0] == 0.0);
        let found = model.score(&responses.clone().into(), Progress::unwatched()).unwrap();
        let classes = test.hierarchy().classify(found.mastery.view());
        let right = share(classes.iter().zip(&profiles).filter(|(a, b)| a == b).count());
        let claimed = found.confidence.iter().sum::<f64>() / profiles.len() as f64;
        assert!((claimed - right).abs() < 0.07, "{claimed} against {right}");
    }
}

#[test]
fn wrong_labels_are_found_for_their_own_skill() {
    let (profiles, responses) = students(0.0);
    let label = |(student, profile): (usize, &SkillSet)| {
        let held = profile.0 ^ if student % 3 == 0 { 2 } else { 0 };
        Labels { held: SkillSet(held & 3), lacked: SkillSet(!held & 3) }
    };
    let labelled = Observations::new(responses, profiles.iter().enumerate().map(label).collect());
    for found in calibrations(&Test::from_bits(&NEEDS, 3), labelled.unwrap()) {
        let errors = &found.doubts.labels - array![0.0, 1.0 / 3.0, 0.0];
        assert!(errors.iter().all(|error| error.abs() < 0.07), "{:?}", found.doubts);
        // Nothing was claimed about skills that are known for everybody.
        assert_eq!(found.model.scoring().sharpness[..2], [1.0; 2]);
    }
}

fn without_answers(test: &Test) -> Items {
    let [items, _] = Items::starts(test, &vec![Default::default(); test.n_items()]);
    items
}

#[test]
fn without_data_the_effect_keeps_its_prior() {
    let (test, rng) = (Test::from_bits(&[1], 1), &mut stream(22, 0));
    let (mut items, mut ability) = (without_answers(&test), Ability::new(0));
    let effects = (0..200_000).map(|_| {
        ability.update(&mut items, &Tallies::new(&test, |_| None), rng);
        ability.effect
    });
    let expected = MEAN_OF_NONE + CHANCES_OF_SOME[0] * (2.0 * SCALE_OF_SOME - MEAN_OF_NONE);
    assert!((effects.sum::<f64>() / 2e5 - expected).abs() < 0.015);
}

#[test]
fn without_data_the_entries_keep_their_prior() {
    let given = [0b001, 0b011, 0b110, 0b100];
    // Every matrix in which each item has a skill, and each skill one of its given items.
    let (mut expected, mut total) = (Array2::<f64>::zeros((4, 3)), 0.0);
    for matrix in 0..1u64 << 12 {
        let rows = [0, 1, 2, 3].map(|item| matrix >> (3 * item) & 7);
        let pairs = || rows.into_iter().zip(given);
        if rows.contains(&0) || pairs().fold(0, |all, (row, given)| all | row & given) != 7 {
            continue;
        }
        let beta_binomial = |wrong: u32| {
            let (a, b) = (ERROR_PRIOR.0 + f64::from(wrong), ERROR_PRIOR.1 + f64::from(6 - wrong));
            (libm::lgamma(a) + libm::lgamma(b)).exp()
        };
        let weight = beta_binomial(pairs().map(|(row, given)| (row & !given).count_ones()).sum())
            * beta_binomial(pairs().map(|(row, given)| (given & !row).count_ones()).sum());
        total += weight;
        for ((item, skill), sum) in expected.indexed_iter_mut() {
            *sum += weight * ((rows[item] ^ given[item]) >> skill & 1) as f64;
        }
    }

    let (test, rng) = (Test::from_bits(&given, 3), &mut stream(23, 0));
    let nobody = Observations::of(Array2::from_elem((1, 4), 9)).collapsed();
    let (mut items, mut students) =
        (without_answers(&test), crowd_of(&test, (&nobody, &[0]), rng).unwrap());
    let (mut entries, mut found) = (Entries::new(&test, &[]), Array2::<f64>::zeros((4, 3)));
    for _ in 0..200_000 {
        let tallies = Tallies::new(students.test(), |_| None);
        entries.update(&mut items, &mut students, (&tallies, &Ability::new(0)), 1, rng).unwrap();
        entries.changed().for_each(|entry| found[entry] += 1.0);
    }
    let errors = found / 2e5 - expected / total;
    assert!(errors.iter().all(|error| error.abs() < 0.004), "{errors}");
}
