use ndarray::{s, Array2, Axis};
use rand::Rng;

use super::coding::Coding;
use super::train::Trainer;
use super::*;
use crate::agreement::Agreement;
use crate::random::stream;
use crate::simd::{vectorize, Scalar, Simd};
use crate::{Error, Hierarchy, Monitor, Progress, QMatrix, Responses};

const INTERACTIONS: [SkillSet; 4] = [SkillSet(3), SkillSet(5), SkillSet(6), SkillSet(7)];

fn q() -> QMatrix {
    QMatrix::from_bits(&[1, 2, 4, 1, 2, 4, 3, 5, 6, 7], 3)
}

/// DINA students who guess and slip one time in ten, and skip a share of the items.
fn class(n_students: usize, skipped: f64, seed: u64) -> (Responses, Array2<f32>) {
    let (q, mut rng) = (q(), stream(seed, 0));
    let profiles: Vec<_> = (0..n_students).map(|_| SkillSet(rng.random_range(0..8))).collect();
    let cells = profiles.iter().flat_map(|p| q.needs().iter().map(|&needs| p.has_all(needs)));
    let answers = cells.map(|able| match rng.random_bool(skipped) {
        true => 9,
        false => i32::from(able != rng.random_bool(0.1)),
    });
    let labels = SkillSet::to_rows(&profiles, 3).mapv(|label| label as f32);
    (
        Responses::of(
            Array2::from_shape_vec((n_students, q.n_items()), answers.collect()).unwrap(),
        ),
        labels,
    )
}

fn architectures() -> Vec<Network> {
    let networks = [
        Network::dual(&q(), &INTERACTIONS, 1, true),
        Network::dual(&q(), &[SkillSet(3), SkillSet::NONE], 7, true),
        Network::dual(&q(), &[], 1, false),
        Network::mlp(&q()),
        Network::ann(&q()),
        Network::deep(&q(), Hierarchy::flat(3).profiles(8).unwrap()),
    ];
    networks.map(Result::unwrap).to_vec()
}

fn epochs(epochs: usize) -> Settings {
    Settings { epochs, ..Settings::default() }
}

fn trained(
    mut network: Network,
    (responses, targets): &(Responses, Array2<f32>),
    settings: Settings,
) -> (Network, Vec<Epoch>) {
    let examples = Examples::new(responses, targets.view(), Progress::unwatched()).unwrap();
    let history = network.train(&examples, None, &settings, Progress::unwatched()).unwrap();
    (network, history)
}

impl Network {
    fn predict(&self, responses: &Responses) -> Array2<f64> {
        self.score(responses, Progress::unwatched()).unwrap()
    }
}

fn dual() -> Network {
    architectures().remove(0)
}

fn largest_difference(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    assert!(a.iter().chain(b).all(|value| value.is_finite()));
    (a - b).fold(0.0, |largest, difference| difference.abs().max(largest))
}

fn check_gradient<S: Simd>(simd: S, network: &Network, examples: &Examples, loss: Loss) {
    const STEP: f64 = 1e-6;
    let (settings, nobody) = (Settings { loss, ..epochs(1) }, Progress::unwatched());
    let coding = Coding::for_training(examples.inputs, None, true);
    let mut trainer = Trainer::<f64, S>::new(simd, network, &coding, &settings);
    trainer.add_gradient(examples, &examples.order, nobody).unwrap();
    let gradient = trainer.stepper.gradient.to_vec();
    // No trained parameter is exactly zero, and in a new engine all padding is.
    let used: Vec<_> =
        (0..gradient.len()).filter(|&index| trainer.engine.parameters[index] != 0.0).collect();
    assert!(used.len() > network.n_parameters());
    for &index in used.iter().step_by(1 + used.len() / 300) {
        let mut loss_after = |step: f64| {
            trainer.engine.parameters[index] += step;
            trainer.score(examples, nobody).unwrap().loss
        };
        let slope = (loss_after(STEP) - loss_after(-2.0 * STEP)) / (2.0 * STEP);
        trainer.engine.parameters[index] += STEP;
        assert!((slope - gradient[index]).abs() < 1e-8, "{slope} is not {}", gradient[index]);
    }
}

#[test]
fn gradients_match_finite_differences() {
    let class = class(150, 0.1, 1);
    let soft = class.1.mapv(|label| 0.1 + 0.7 * label);
    let mut twice_masked = dual();
    let mask = Array2::from_shape_fn((7, 3), |(input, unit)| (input + unit) % 3 > 0);
    twice_masked.layers[1].mask = Some(mask);
    for network in architectures().into_iter().chain([twice_masked]) {
        let (network, _) = trained(network, &class, epochs(3));
        let targets = if network.profiles().is_some() { &class.1 } else { &soft };
        let examples = Examples::new(&class.0, targets.view(), Progress::unwatched()).unwrap();
        for loss in [Loss::SquaredError, Loss::CrossEntropy] {
            vectorize!(|simd| check_gradient(simd, &network, &examples, loss));
            check_gradient(Scalar, &network, &examples, loss);
        }
    }
}

#[test]
fn parameters_are_counted_as_in_the_paper() {
    let counts: Vec<_> = architectures().iter().map(Network::n_parameters).collect();
    let (items, skills) = (10, 3);
    assert_eq!(counts[0], (skills + 4) * (skills + 1) + skills + 15 + 7);
    assert_eq!(counts[3..5], [skills * (items + 1), skills * (items + skills + 2)]);
    assert_eq!(counts[5], 11 * 80 + 81 * 80 + 81 * 60 + 61 * 8);
}

#[test]
fn exactly_the_masked_weights_are_zero_after_any_number_of_steps() {
    for steps in 1..4 {
        let settings = Settings { centre: true, ..epochs(steps) };
        let (network, _) = trained(dual(), &class(60, 0.2, 2), settings);
        let mask = network.layers[0].mask.clone().unwrap();
        assert_eq!(network.layers[0].weights.mapv(|weight| weight != 0.0), mask);
        assert_eq!(network.missing_weights.mapv(|weight| weight != 0.0), mask);
    }
}

/// Mastery probabilities under the model that [`class`] draws from.
fn exact_posterior(responses: &Responses) -> Array2<f64> {
    let q = q();
    let likelihoods = Array2::from_shape_fn((responses.n_students(), 8), |(student, bits)| {
        let is_ideal = |&(item, right): &(usize, bool)| {
            right == SkillSet(bits as u64).has_all(q.needs()[item])
        };
        9f64.powi(responses.row(student).answers().filter(is_ideal).count() as i32)
    });
    let profiles = Array2::from_shape_fn((8, 3), |(bits, skill)| (bits >> skill & 1) as f64);
    likelihoods.dot(&profiles) / likelihoods.sum_axis(Axis(1)).insert_axis(Axis(1))
}

#[test]
fn every_architecture_learns_to_near_the_best_accuracy() {
    let (training, (responses, labels)) = (class(4000, 0.02, 3), class(4000, 0.02, 4));
    let share_wrong =
        |mastery: Array2<f64>| (mastery.round() - labels.mapv(f64::from)).abs().mean().unwrap();
    // From the paper's start, a skill's only ReLU unit sometimes dies.
    let settings = Settings { centre: true, relu_bias: Some(0.5), decay: 1.0, ..epochs(30) };
    let least = share_wrong(exact_posterior(&responses));
    for network in architectures() {
        let wrong = share_wrong(trained(network, &training, settings).0.predict(&responses));
        assert!(wrong < least + 0.015, "{wrong} of the skills are wrong, against {least}");
    }
}

/// How far `simd` ends from the best instructions, after training and scoring with each.
fn distance_from_best_path<S: Simd>(simd: S) -> f64 {
    let (class, nobody) = (class(300, 0.1, 5), Progress::unwatched());
    let examples = Examples::new(&class.0, class.1.view(), Progress::unwatched()).unwrap();
    let distances = architectures().into_iter().map(|mut network| {
        let (best, _) = trained(network.clone(), &class, epochs(3));
        network.train_with::<f32, _>(simd, &examples, None, &epochs(3), nobody).unwrap();
        let mastery = network.score_with::<f32, _>(simd, &class.0, nobody).unwrap();
        largest_difference(&mastery, &best.predict(&class.0))
    });
    distances.fold(0.0, f64::max)
}

#[test]
fn the_portable_and_vector_paths_agree_within_1e_4() {
    assert!(distance_from_best_path(Scalar) < 1e-4);
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new() {
        assert!(distance_from_best_path(avx2) < 1e-4);
    }
}

#[test]
fn the_history_describes_the_network_that_is_returned() {
    let class = class(333, 0.1, 6);
    let labels = class.1.mapv(f64::from);
    let classes = |mastery: &Array2<f64>| Hierarchy::flat(3).classify(mastery.view());
    for loss in [Loss::SquaredError, Loss::CrossEntropy] {
        let settings = Settings { loss, centre: true, decay: 0.5, ..epochs(10) };
        let (network, history) = trained(dual(), &class, settings);
        let (score, mastery) = (history[9].training.unwrap(), network.predict(&class.0));
        let errors = (&mastery - &labels).abs();
        let losses = match loss {
            Loss::SquaredError => errors.pow2(),
            Loss::CrossEntropy => -(1.0 - errors).ln(),
        };
        let agreement = Agreement::new(&classes(&mastery), &classes(&labels), 3);
        assert!((score.loss - losses.mean().unwrap()).abs() < 1e-6);
        assert!((score.aar - agreement.aar()).abs() + (score.par - agreement.par()).abs() < 1e-12);
    }
}

#[test]
fn training_continues_from_the_same_function_on_other_students() {
    let (first, second) = (class(200, 0.2, 7), class(100, 0.05, 8));
    let (before, _) = trained(dual(), &first, epochs(10));
    let standing =
        Settings { start: Start::Current, learning_rate: 0.0, centre: true, ..epochs(1) };
    let (after, history) = trained(before.clone(), &second, standing);
    assert!(largest_difference(&before.predict(&first.0), &after.predict(&first.0)) < 1e-5);
    let errors = before.predict(&second.0) - second.1.mapv(f64::from);
    assert!((history[0].running_loss - errors.pow2().mean().unwrap()).abs() < 1e-6);
}

#[test]
fn after_complete_data_a_missing_answer_counts_as_the_items_mean() {
    let class = class(200, 0.0, 9);
    let means = class.0.to_codes(0).mapv(f64::from).mean_axis(Axis(0)).unwrap();
    let (network, _) = trained(dual(), &class, epochs(5));
    let expected = &network.layers[0].weights * &means.insert_axis(Axis(1));
    assert!(largest_difference(&network.missing_weights, &expected) < 1e-12);
}

#[test]
fn an_item_that_nobody_answered_has_no_effect() {
    let mut class = class(200, 0.0, 10);
    let complete = class.0.clone();
    class.0 = complete.filter(|item| item != 4);
    let (network, _) = trained(dual(), &class, epochs(5));
    let before = network.predict(&class.0);
    assert_eq!(network.predict(&complete), before);
}

#[test]
fn neither_the_order_of_rows_nor_validation_changes_the_network() {
    let (training, others) = (class(500, 0.0, 11), class(50, 0.2, 12));
    let reversed = training.0.select((0..500).rev()).unwrap();
    let examples =
        Examples::new(&reversed, training.1.slice(s![..;-1, ..]), Progress::unwatched()).unwrap();
    let validation = Examples::new(&others.0, others.1.view(), Progress::unwatched()).unwrap();
    let mut network = dual();
    let history = network.train(&examples, Some(&validation), &epochs(4), Progress::unwatched());
    assert_eq!(network, trained(dual(), &training, epochs(4)).0);
    let errors = network.predict(&others.0) - others.1.mapv(f64::from);
    let loss = history.unwrap()[3].validation.unwrap().loss;
    assert!((loss - errors.pow2().mean().unwrap()).abs() < 1e-6);
}

#[test]
fn a_student_scores_the_same_alone() {
    let class = class(5000, 0.02, 13);
    for network in architectures() {
        let (network, _) = trained(network, &class, epochs(1));
        let together = network.predict(&class.0);
        for student in (0..5000).step_by(357) {
            assert_eq!(
                network.predict(&class.0.select([student].into_iter()).unwrap()).row(0),
                together.row(student)
            );
        }
    }
}

#[test]
fn cancelling_stops_training_and_keeps_the_network() {
    let (class, monitor, mut network) = (class(50, 0.0, 14), Monitor::default(), dual());
    let examples = Examples::new(&class.0, class.1.view(), Progress::unwatched()).unwrap();
    dual().train(&examples, None, &epochs(3), monitor.progress()).unwrap();
    assert!((monitor.fraction_done() - 1.0).abs() < 1e-9);
    monitor.cancel();
    let outcome = network.train(&examples, None, &epochs(3), monitor.progress());
    assert_eq!((outcome, network), (Err(Error::Cancelled), dual()));
}

#[test]
fn damaged_networks_are_refused() {
    let damages: [fn(&mut Network); 6] = [
        |_| (),
        |network| network.layers[0].weights[[0, 1]] = 1.0,
        |network| network.missing_weights[[0, 0]] = f64::NAN,
        |network| network.layers[1].activations[0] = Activation::Tanh,
        |network| network.layers.swap(0, 1),
        |network| network.layers.clear(),
    ];
    let accepted = damages.map(|damage| {
        let mut network = dual();
        damage(&mut network);
        Network::new(network.layers, network.missing_weights, None).is_ok()
    });
    assert_eq!(accepted, [true, false, false, false, false, false]);
}

#[test]
fn a_long_test_is_scored_from_its_answers_as_the_matrices_say() {
    let mut rng = stream(15, 0);
    let q = QMatrix::from_bits(&(0..700).map(|_| rng.random_range(1..8)).collect::<Vec<_>>(), 3);
    let mut network = Network::dual(&q, &INTERACTIONS, 5, true).unwrap().randomised(&epochs(1));
    network.missing_weights = &network.layers[0].weights * 0.4;
    let codes = Array2::from_shape_fn((150, 700), |(row, _)| rng.random_range(0..2 + row as i32));
    let [hidden, output] = network.layers() else { unreachable!() };
    let mut units = codes.mapv(|code| f64::from(code == 1)).dot(&hidden.weights)
        + codes.mapv(|code| f64::from(code > 1)).dot(&network.missing_weights)
        + &hidden.bias;
    units
        .indexed_iter_mut()
        .for_each(|((_, u), x)| *x = if u < 15 { x.max(0.0) } else { x.tanh() });
    let expected = (units.dot(&output.weights) + &output.bias).mapv(|x| 1.0 / (1.0 + (-x).exp()));
    let responses = Responses::of(codes);
    let found = network.predict(&responses);
    assert!(largest_difference(&found, &expected) < 1e-5);
    assert_eq!(network.predict(&responses.select([3].into_iter()).unwrap()).row(0), found.row(3));
}
