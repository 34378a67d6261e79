use ndarray::{s, Array2};
use rand::Rng;

use super::evidence::Evidence;
use super::*;
use crate::network::{dual_units, interaction_q, Settings};
use crate::population::LEVELS;
use crate::random::stream;
use crate::{Labels, Observations, Responses, Test};

const INTERACTIONS: [SkillSet; 3] = [SkillSet(6), SkillSet(3), SkillSet(5)];
const PLAN: Plan = Plan {
    seed: 1,
    copies: 2,
    overall: 2,
    n_simulated: 6000,
    epochs: 9,
    max_gap: 1.0,
    max_copies: 4,
    max_interactions: 3,
    is_bank: false,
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
        let Taught { network, fidelity, history, .. } = taught(&calibration, &responses, PLAN);
        let gap = fidelity.fitted;
        assert!(gap < 0.04, "{gap}");
        assert!((distance(&network, &calibration, &responses) - gap).abs() < 1e-6);
        assert_eq!(history.len(), 9 + 5);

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
    let Taught { network, fidelity, .. } = taught(&calibration, &rows, PLAN);
    assert!((distance(&network, &calibration, &responses) - fidelity.fitted).abs() < 1e-6);
}

#[test]
fn a_wide_gap_brings_a_larger_second_attempt() {
    let (calibration, plan) = (calibration(true), Plan { n_simulated: 500, ..PLAN });
    let [once, twice] = [1.0, 0.0]
        .map(|max_gap| taught(&calibration, &students(&calibration), Plan { max_gap, ..plan }));
    assert!(twice.fidelity.fitted < once.fidelity.fitted);
    assert_eq!(twice.network.layers()[0].n_units(), 2 * once.network.layers()[0].n_units());
    let held_back = Plan { max_gap: 0.0, max_copies: 3, ..plan };
    assert_eq!(taught(&calibration, &students(&calibration), held_back).network, once.network);
}

#[test]
fn only_a_network_that_has_learnt_is_faithful() {
    let calibration = calibration(true);
    let [good, rough] = [12_000, 100].map(|n_simulated| {
        taught(&calibration, &students(&calibration), Plan { n_simulated, copies: 4, ..PLAN })
            .fidelity
    });
    assert!(good.is_faithful && !rough.is_faithful, "{good:?} {rough:?}");
    assert!(good.fresh.iter().zip(rough.fresh).all(|(&good, rough)| good < rough));
}

#[test]
fn of_too_many_interactions_those_that_most_items_hold_are_kept() {
    let q = QMatrix::from_bits(&[3, 7, 7, 6, 6], 4);
    let interactions = [9, 7, 3, 6].map(SkillSet);
    assert_eq!(most_held(&interactions, &q, 2), [2, 3]);
    assert_eq!(most_held(&interactions, &q, 9), [0, 1, 2, 3]);
}

/// 600 DINA items on three skills, and students who each answer about 12.
fn bank() -> (Model, Observations) {
    let mut rng = stream(3, 0);
    let test = Test::from_bits(&(0..600).map(|item| 1 + item % 6).collect::<Vec<_>>(), 3);
    let mut success = Vec::new();
    for item in 0..600 {
        success.resize(test.cells(item).end - 1, rng.random_range(0.05..0.3));
        success.push(rng.random_range(0.7..0.95));
    }
    let model = Model::listed(&test, &success, &[0.125; 8]).unwrap();
    let complete = model.students(300, &mut rng).1;
    (model, complete.responses().filter(|_| rng.random_bool(0.02)).into())
}

#[test]
fn in_a_bank_the_network_scores_items_that_no_real_student_took() {
    let (calibration, all) = bank();
    let [seen, unseen] = [true, false]
        .map(|first| Observations::from(all.responses().filter(|item| (item < 300) == first)));
    let network = taught(&calibration, &seen, Plan { is_bank: true, copies: 16, ..PLAN }).network;
    let distance = distance(&network, &calibration, &unseen);
    assert!(distance < 0.025, "{distance}");
}

#[test]
fn evidence_gives_the_likelihood_ratio_of_any_two_profiles() {
    let (calibration, rows) = bank();
    let (test, success) = (calibration.test(), &calibration.draws()[0].success);
    let (evidence, mut totals) =
        (Evidence::new(&calibration, rows.responses(), 9).unwrap(), vec![]);
    evidence.extend(&mut totals, rows.responses()).unwrap();
    let sets = evidence.sets.needs();
    for (row, totals) in rows.responses().rows().zip(totals.chunks(sets.len())) {
        let unexplained = |profile: SkillSet| {
            let chance = |(item, right): (usize, bool)| {
                (f64::from(!right) - success[test.cell(item, profile)]).abs()
            };
            let sign = |set: &SkillSet| (-1f64).powi((set.0 & !profile.0).count_ones() as i32);
            let explained = sets.iter().zip(totals).map(|(set, &x)| sign(set) * f64::from(x));
            row.answers().map(chance).map(f64::ln).sum::<f64>() - explained.sum::<f64>()
        };
        assert!((1..8)
            .all(|bits| (unexplained(SkillSet(bits)) - unexplained(SkillSet(0))).abs() < 1e-4));
    }
}

#[test]
fn mending_makes_every_lone_right_answer_raise_its_skills() {
    let (calibration, rows) = bank();
    let (q, evidence) =
        (calibration.test().q(), Evidence::new(&calibration, rows.responses(), 9).unwrap());
    let untaught = Network::dual(&evidence.sets, &INTERACTIONS, 8, true).unwrap();
    let untaught = untaught.randomised(&Settings { relu_bias: Some(0.5), ..Settings::default() });
    let mask = interaction_q(q, &dual_units(q, &INTERACTIONS, 8, true));
    let network = evidence.fold(untaught, mask).unwrap();
    let n_reversed = |network: &Network| {
        let [wrong, right] = [0, 1].map(|code| {
            let codes = Array2::from_shape_fn((600, 600), |(i, j)| if i == j { code } else { 9 });
            network.score(&Responses::of(codes), Progress::unwatched()).unwrap()
        });
        let needed = right.indexed_iter().filter(|&((item, skill), _)| q.needs()[item].has(skill));
        needed.filter(|&(at, &right)| right <= wrong[at]).count()
    };
    assert!(n_reversed(&network) > 100);
    let (mended, is_fair) = lone_answers::mend(network, q, &evidence).unwrap();
    assert_eq!((n_reversed(&mended), is_fair), (0, true));
}

#[test]
fn students_of_every_kind_take_whole_questions_and_stop_at_a_failed_step() {
    let plain = calibration(true);
    let test = plain.test().in_steps(&[3, 1, 2, 4]);
    let calibration = Model::new(test.clone(), plain.draws().to_vec()).unwrap();
    let real = students(&calibration);
    let (simulator, mut rng) = (Simulator::new(&calibration, real.responses()), stream(4, 0));
    for kind in Kind::ALL {
        let made = simulator.students(&[kind; 100], &mut rng, Progress::unwatched()).unwrap().1;
        let codes = made.to_codes(9);
        for (row, item) in codes.rows().into_iter().flat_map(|row| (0..10).map(move |j| (row, j))) {
            assert!(test.q().step_before(item).is_none_or(|j| (row[j] == 1) == (row[item] != 9)));
        }
        let omits =
            test.q().questions().any(|steps| codes.column(steps.start).iter().any(|&c| c == 9));
        assert_eq!(omits, matches!(kind, Kind::Skipping | Kind::Unfinished | Kind::Brief));
    }
}
