use ndarray::{s, Array2};

use super::one_ability::tests::students_of_one_ability;
use super::*;
use crate::diagnostics::srmsr;
use crate::observations::Context;
use crate::population::{Cohorts, FactorTable, LEVELS};
use crate::random::stream;
use crate::{Error, ItemModel, Monitor, Responses, Test};

const SETTINGS: Settings = Settings {
    method: Method::MaximumLikelihood(ItemModel::Dina),
    is_fitted: false,
    anchored: Vec::new(),
};

/// Three independent skills, with `n_items` that each need one.
fn models(n_items: usize) -> [Model; 2] {
    let needs: Vec<u64> = (0..n_items).map(|item| 1 << (item % 3)).collect();
    let (test, success) = (Test::from_bits(&needs, 3), [0.1, 0.9].repeat(n_items));
    let listed = Model::listed(&test, &success, &[0.125; 8]);
    [listed, Model::one_factor(&test, &success, &[0.5; 3 * LEVELS])].map(Result::unwrap)
}

fn answers(model: &Model, n_students: usize, seed: u64) -> Array2<i32> {
    model.students(n_students, &mut stream(seed, 0)).1.responses().to_codes(9)
}

fn check(model: &Model, codes: Array2<i32>) -> FitCheck {
    check_fit(model, &Observations::of(codes), SETTINGS, Progress::unwatched()).unwrap()
}

#[test]
fn under_the_true_model_with_gaps_about_one_test_in_twenty_has_a_flag() {
    let ([model, _], mut flags) = (models(12), [0; 4]);
    for seed in 0..100 {
        let mut codes = answers(&model, 60, seed);
        codes.slice_mut(s![..45, ..4]).fill(9);
        let FitCheck { dependence, students, .. } = check(&model, codes);
        flags[0] += usize::from(dependence.test.unwrap().p_value <= LEVEL);
        flags[1] += usize::from(dependence.items.iter().flatten().any(|item| item.flag));
        flags[2] += usize::from(dependence.pairs.iter().any(|pair| pair.flag));
        flags[3] += usize::from(students.iter().flatten().any(|student| student.flag));
    }
    assert!(flags.iter().all(|&n| n <= 12) && flags.iter().sum::<usize>() >= 6, "{flags:?}");
}

#[test]
fn faults_are_found_where_they_were_planted() {
    for model in models(45) {
        let mut codes = answers(&model, 400, 1);
        let copy = codes.column(2).to_owned();
        codes.column_mut(8).assign(&copy);
        codes.column_mut(4).mapv_inplace(|code| 1 - code);
        codes.row_mut(7).iter_mut().enumerate().for_each(|(item, code)| *code = item as i32 % 2);
        codes.row_mut(9).fill(9);
        let FitCheck { dependence, students, .. } = check(&model, codes);

        assert!((0..45).filter(|&item| dependence.items[item].unwrap().flag).eq([4]));
        let pairs = dependence.pairs.iter().filter(|p| p.flag && !p.pair.items.contains(&4));
        assert!(pairs.map(|p| (p.pair.items, p.is_copy)).eq([([2, 8], true)]));
        assert!((0..400).filter(|&row| students[row].is_some_and(|own| own.flag)).eq([7]));
        assert_eq!(students[9], None);
    }
}

#[test]
fn each_model_wins_the_contest_on_its_own_students() {
    let [model, _] = models(18);
    let lead = |codes| {
        let contest = check(&model, codes).contest.unwrap();
        (contest.ability_error - contest.skills_error) / contest.standard_error
    };
    assert!(lead(answers(&model, 500, 2)) > 4.0);
    assert!(lead(students_of_one_ability(2000, 18).to_codes(9)) < -2.0);
    assert_eq!(check(&model, answers(&model, 9, 2)).contest, None);
}

#[test]
fn neither_model_has_seen_the_answers_that_it_predicts() {
    // Nothing predicts a coin better than a half does, unless it has seen the toss.
    let [model, _] = models(18);
    let coins = Model::listed(model.test(), &[0.5; 36], &[0.125; 8]).unwrap();
    let contest = check(&model, answers(&coins, 100, 3)).contest.unwrap();
    assert_eq!(contest.n_answers, 1800);
    assert!(contest.skills_error > 0.25 && contest.ability_error > 0.25, "{contest:?}");
}

#[test]
fn a_cancelled_check_stops() {
    let ([model, _], monitor) = (models(6), Monitor::default());
    monitor.cancel();
    let responses = Observations::of(answers(&model, 20, 4));
    assert_eq!(check_fit(&model, &responses, SETTINGS, monitor.progress()), Err(Error::Cancelled));
}

/// Groups that hold each skill at these `rates`. The last finds the first item harder by `shift`.
fn groups(rates: &[f64], size: usize, shift: f64, seed: u64) -> (Model, Observations) {
    let [model, _] = models(12);
    let (mut draw, mut responses, mut own) = (model.draws()[0].clone(), Responses::new(12), vec![]);
    for (group, &rate) in rates.iter().enumerate() {
        let table = FactorTable::from_values(&[rate; 3 * LEVELS]);
        own.push(table.over(draw.population.listed(), model.test().hierarchy()));
        let mut success = draw.success.clone();
        if group + 1 == rates.len() {
            success[..2].iter_mut().for_each(|p| *p = 1.0 / (1.0 + (1.0 / *p - 1.0) * shift.exp()));
        }
        let truth = Model::listed(model.test(), &success, own[group].values()).unwrap();
        let (_, students) = truth.students(size, &mut stream(seed, group as u64));
        responses.append(students.responses()).unwrap();
    }
    draw.cohorts = Some(Cohorts::Free(own));
    let groups = (0..rates.len() * size).map(|row| Some((row / size) as u32)).collect();
    let students = Observations::from(responses).with(Context { groups, ..Context::default() });
    (Model::new(model.test().clone(), vec![draw]).unwrap(), students.unwrap())
}

#[test]
fn a_shift_is_found_in_its_own_item_and_group_whatever_their_mastery() {
    let (model, students) = groups(&[0.8, 0.5, 0.3], 6000, 1.2, 1);
    let effects = check_dif(&model, &students, Progress::unwatched()).unwrap();
    assert_eq!(effects.len(), 36);
    for Effect { item, group, value, variance, .. } in effects {
        let truth = if (item, group) == (0, 2) { -1.2 } else { 0.0 };
        // The shifted item hides some mastery, so the others of its skill seem a little easier.
        let leak = if [3, 6, 9].contains(&item) && group == 2 { 0.25 } else { 0.0 };
        assert!((value - truth).abs() < 3.5 * variance.sqrt() + leak, "{item} {group} {value}");
        assert!(variance < 0.02);
    }
}

#[test]
fn the_errors_of_effects_are_their_scatter_with_and_without_weights() {
    for weights in [vec![], [1.0, 1.0, 6.0].repeat(400)] {
        let squares = (0..40).flat_map(|seed| {
            let (model, students) = groups(&[0.7, 0.3], 600, 0.0, seed);
            let context = Context { weights: weights.clone(), ..students.context().clone() };
            let effects =
                check_dif(&model, &students.with(context).unwrap(), Progress::unwatched());
            effects.unwrap().into_iter().map(|effect| effect.value.powi(2) / effect.variance)
        });
        let ratio = (squares.sum::<f64>() / (40.0 * 24.0)).sqrt();
        assert!((0.8..1.1).contains(&ratio), "they are off by {ratio}");
    }
}

#[test]
fn drift_is_measured_for_anchored_items_that_have_enough_company() {
    let (model, students) = groups(&[0.2], 3000, 1.2, 2);
    let drift = |n_anchored: usize, n_earlier: f64| {
        let anchored: Vec<_> =
            (0..12).map(|item| (item < n_anchored).then_some(n_earlier)).collect();
        check_drift(&model, &students, &anchored, Progress::unwatched()).unwrap()
    };
    let found = drift(8, f64::INFINITY);
    assert!(found.len() == 8 && (found[0].value + 1.2).abs() < 0.3);
    assert!(found[1..].iter().all(|effect| effect.value.abs() < 0.25));
    assert!(drift(8, 30.0)[0].variance > 4.0 * found[0].variance);
    assert_eq!(drift(3, f64::INFINITY), []);
}

#[test]
fn pairs_are_held_against_the_groups_that_answered_them_by_their_weights() {
    let (model, students) = groups(&[0.9, 0.3], 10_000, 0.0, 3);
    let mut codes = students.responses().to_codes(9);
    codes.slice_mut(s![..10_000, ..4]).fill(9);
    codes.slice_mut(s![10_000.., 8..]).fill(9);
    let distance = |context: Context| {
        let students = Observations::of(codes.clone()).with(context).unwrap();
        srmsr(&model, &students, Progress::unwatched()).unwrap().unwrap()
    };
    let weights = (0..20_000).map(|row| if row < 10_000 { 4.0 } else { 1.0 }).collect();
    assert!(distance(students.context().clone()) < 0.014);
    assert!(distance(Context { weights, ..students.context().clone() }) < 0.014);
    assert!(distance(Context::default()) > 0.06);
}
