use ndarray::{s, Array2};

use super::one_ability::tests::students_of_one_ability;
use super::*;
use crate::population::LEVELS;
use crate::random::stream;
use crate::{Error, ItemModel, Monitor, Test};

const SETTINGS: Settings =
    Settings { method: Method::MaximumLikelihood(ItemModel::Dina), is_fitted: false };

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
    check_fit(model, &Responses::of(codes), SETTINGS, Progress::unwatched()).unwrap()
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
    let responses = Responses::of(answers(&model, 20, 4));
    assert_eq!(check_fit(&model, &responses, SETTINGS, monitor.progress()), Err(Error::Cancelled));
}
