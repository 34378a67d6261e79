use ndarray::{s, Array2};

use super::*;
use crate::network::interaction_q;
use crate::population::LEVELS;
use crate::random::stream;
use crate::{Labels, Observations, Test};

const INTERACTIONS: [SkillSet; 3] = [SkillSet(6), SkillSet(3), SkillSet(5)];
const PLAN: Plan = Plan {
    seed: 1,
    copies: 2,
    overall: 2,
    n_simulated: 6000,
    epochs: 9,
    max_gap: 1.0,
    max_copies: 4,
};

/// A DINA model in which no two items or skills are alike.
fn calibration(listed: bool) -> Model {
    let test = Test::from_bits(&[4, 1, 2, 6, 1, 3, 4, 5, 2, 1], 3);
    let cells = (0..test.n_items()).flat_map(|item| {
        let guesses = std::iter::repeat_n(0.05 + 0.02 * item as f64, test.cells(item).len() - 1);
        guesses.chain([0.9])
    });
    let success: Vec<f64> = cells.collect();
    let model = match listed {
        true => Model::listed(&test, &success, &[0.2, 0.2, 0.1, 0.05, 0.15, 0.1, 0.05, 0.15]),
        false => Model::one_factor(
            &test,
            &success,
            &[[0.7; LEVELS], [0.5; LEVELS], [0.3; LEVELS]].concat(),
        ),
    };
    model.unwrap()
}

fn students(calibration: &Model) -> Observations {
    calibration.students(200, &mut stream(2, 0)).1
}

fn mastery(calibration: &Model, rows: &Observations) -> Array2<f64> {
    calibration.score(rows, Progress::unwatched()).unwrap().mastery
}

fn taught(calibration: &Model, rows: &Observations, plan: Plan) -> Taught {
    let mastery = mastery(calibration, rows).mapv(|p| p as f32);
    let class = Class { observations: rows, mastery: mastery.view() };
    teach(calibration, &INTERACTIONS, class, plan, Progress::unwatched()).unwrap()
}

fn distance(network: &Network, calibration: &Model, responses: &Observations) -> f64 {
    let scored = network.score(responses.responses(), Progress::unwatched()).unwrap();
    (scored - mastery(calibration, responses)).abs().mean().unwrap()
}

#[test]
fn the_network_learns_its_calibration_and_comes_back_in_the_users_order() {
    for calibration in [true, false].map(calibration) {
        let responses = students(&calibration);
        let Taught { network, gap, history } = taught(&calibration, &responses, PLAN);
        assert!(gap < 0.04, "{gap}");
        assert!((distance(&network, &calibration, &responses) - gap).abs() < 1e-6);
        assert_eq!(history.len(), 9 + 3);

        let mask = network.layers()[0].mask.as_ref().unwrap();
        let units = [&[1, 2, 4].map(SkillSet)[..], &INTERACTIONS, &[SkillSet::NONE; 2]].concat();
        assert_eq!(mask.slice(s![.., ..;2]), interaction_q(calibration.test().q(), &units));
    }
}

#[test]
fn complete_data_still_teaches_the_network_to_score_missing_answers() {
    let calibration = calibration(true);
    let responses = students(&calibration);
    let network = taught(&calibration, &responses, PLAN).network;
    let responses = responses.responses().filter(|item| item < 5).into();
    let distance = distance(&network, &calibration, &responses);
    assert!(distance < 0.06, "{distance}");
}

#[test]
fn the_gap_is_from_a_calibration_that_sees_no_labels() {
    let calibration = calibration(true);
    let responses = students(&calibration);
    let labels = (0..200)
        .map(|student| Labels { held: SkillSet(if student < 20 { 7 } else { 0 }), ..Labels::NONE });
    let rows = Observations::new(responses.responses().clone(), labels.collect()).unwrap();
    let Taught { network, gap, .. } = taught(&calibration, &rows, PLAN);
    assert!((distance(&network, &calibration, &responses) - gap).abs() < 1e-6);
}

#[test]
fn a_wide_gap_brings_a_larger_second_attempt() {
    let (calibration, plan) = (calibration(true), Plan { n_simulated: 500, ..PLAN });
    let [once, twice] = [1.0, 0.0]
        .map(|max_gap| taught(&calibration, &students(&calibration), Plan { max_gap, ..plan }));
    assert!(twice.gap < once.gap);
    assert_eq!(twice.network.layers()[0].n_units(), 2 * once.network.layers()[0].n_units());
    let held_back = Plan { max_gap: 0.0, max_copies: 3, ..plan };
    assert_eq!(taught(&calibration, &students(&calibration), held_back).network, once.network);
}
