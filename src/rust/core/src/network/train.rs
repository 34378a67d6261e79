//! The training loop.

use rand::seq::SliceRandom;
use rand::Rng;
use rand_distr::StandardNormal;

use super::coding::Coding;
use super::engine::{Batch, Engine};
use super::optimiser::Stepper;
use super::output::Output;
use super::table::MAX_STUDENTS;
use super::{Activation, Examples, Layer, Loss, Network, Settings, Start};
use crate::error::ensure;
use crate::random::{stream, Generator};
use crate::simd::{vectorize, Real, Simd};
use crate::{memory, Progress, Result};

/// How a network does on some students. A skill counts as mastered above one half.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub loss: f64,
    pub aar: f64,
    pub par: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Epoch {
    /// The students' mean loss, each taken when their batch came up.
    pub running_loss: f64,
    /// At the end of the epoch, if [`Settings::score_training`] is set.
    pub training: Option<Score>,
    /// At the end of the epoch.
    pub validation: Option<Score>,
}

impl Network {
    /// Trains the network by mini-batches on one thread, and returns the history.
    /// After an error the network is as it was.
    pub fn train(
        &mut self,
        examples: &Examples,
        validation: Option<&Examples>,
        settings: &Settings,
        progress: Progress,
    ) -> Result<Vec<Epoch>> {
        vectorize!(|simd| self.train_with::<f32, _>(simd, examples, validation, settings, progress))
    }

    pub(super) fn train_with<T: Real, S: Simd>(
        &mut self,
        simd: S,
        examples: &Examples,
        validation: Option<&Examples>,
        settings: &Settings,
        progress: Progress,
    ) -> Result<Vec<Epoch>> {
        settings.check()?;
        validation.into_iter().chain([examples]).try_for_each(|students| students.check(self))?;
        let others = validation.map(|validation| validation.inputs);
        let coding = Coding::for_training(examples.inputs, others, settings.centre);
        let mut network = self.clone();
        match settings.start {
            Start::Current => coding.encode(&mut network),
            _ => network.randomise(&coding, settings),
        }

        let mut trainer = Trainer::<T, S>::new(simd, &network, &coding, settings);
        let history = trainer.run(examples, validation, settings, progress)?;
        trainer.engine.store(&mut network, &coding);
        coding.decode(&mut network);
        ensure(
            network.layers.iter().all(Layer::is_consistent),
            "training diverged, so lower the learning rate",
        )?;
        *self = network;
        Ok(history)
    }

    /// The weights that training would start from, for a caller who sets some of them.
    pub fn randomised(mut self, settings: &Settings) -> Self {
        self.randomise(&Coding::plain(self.n_items(), false), settings);
        self
    }

    fn randomise(&mut self, coding: &Coding, settings: &Settings) {
        let mut rng = stream(settings.seed, 0);
        self.layers.iter_mut().for_each(|layer| layer.randomise(settings, &mut rng));
        self.missing_weights.fill(0.0);
        // Training cannot move the weights of an item that nobody answered.
        for item in (0..self.n_items()).filter(|&item| !coding.has_seen(item)) {
            self.layers[0].weights.row_mut(item).fill(0.0);
        }
    }
}

impl Layer {
    fn randomise(&mut self, settings: &Settings, rng: &mut Generator) {
        let bound = (self.n_inputs() as f64).sqrt().recip();
        let mut draw = || match settings.start {
            Start::Normal => rng.sample(StandardNormal),
            _ => rng.random_range(-bound..bound),
        };
        for unit in 0..self.n_units() {
            for input in 0..self.n_inputs() {
                self.weights[[input, unit]] = if self.connects(input, unit) { draw() } else { 0.0 };
            }
            let fixed = settings.relu_bias.filter(|_| self.activations[unit] == Activation::Relu);
            self.bias[unit] = fixed.unwrap_or(draw());
        }
    }
}

pub(super) struct Trainer<T, S> {
    simd: S,
    loss: Loss,
    pub engine: Engine<T>,
    pub stepper: Stepper<T>,
    batch: Batch<T>,
    output: Output<T>,
}

impl<T: Real, S: Simd> Trainer<T, S> {
    pub fn new(simd: S, network: &Network, coding: &Coding, settings: &Settings) -> Self {
        let engine = Engine::new(network, coding);
        Self {
            simd,
            loss: settings.loss,
            stepper: Stepper::new(settings.optimiser, engine.parameters.len()),
            batch: engine.batch(coding, MAX_STUDENTS),
            output: Output::new(network, MAX_STUDENTS),
            engine,
        }
    }

    fn run(
        &mut self,
        examples: &Examples,
        validation: Option<&Examples>,
        settings: &Settings,
        progress: Progress,
    ) -> Result<Vec<Epoch>> {
        let (mut order, mut rng) =
            (memory::collect(examples.order.iter().copied())?, stream(settings.seed, 1));
        let n_steps = (settings.epochs * order.len().div_ceil(settings.batch_size)) as f64;
        let (mut history, mut step) = (Vec::new(), 0.0);
        for _ in 0..settings.epochs {
            order.shuffle(&mut rng);
            let mut loss = 0.0;
            for students in order.chunks(settings.batch_size) {
                loss += self.add_gradient(examples, students, progress.part(1.0 / n_steps))?;
                let rate = settings.rate_at(step / n_steps);
                self.stepper.step(self.simd, &mut self.engine.parameters, rate);
                step += 1.0;
            }
            let mut score = |students| self.score(students, progress);
            history.push(Epoch {
                running_loss: loss / order.len() as f64,
                training: settings.score_training.then(|| score(examples)).transpose()?,
                validation: validation.map(score).transpose()?,
            });
        }
        Ok(history)
    }

    /// Adds up the gradient of the students' mean loss, and returns their total loss.
    pub fn add_gradient(
        &mut self,
        examples: &Examples,
        students: &[usize],
        progress: Progress,
    ) -> Result<f64> {
        let (scale, mut loss) = (1.0 / students.len() as f64, 0.0);
        for students in students.chunks(MAX_STUDENTS) {
            loss += self.judge(examples, students, scale);
            self.engine.backward(self.simd, &mut self.batch, &mut self.stepper.gradient);
            progress.advance(students.len() as f64 * scale)?;
        }
        Ok(loss)
    }

    pub fn score(&mut self, examples: &Examples, progress: Progress) -> Result<Score> {
        let (mut loss, mut wrong_skills, mut wrong_students) = (0.0, 0.0, 0.0);
        for students in examples.order.chunks(MAX_STUDENTS) {
            loss += self.judge(examples, students, 0.0);
            let errors = self.output.count_errors(self.simd);
            wrong_skills += errors.0;
            wrong_students += errors.1;
            progress.check()?;
        }
        let n_students = examples.order.len() as f64;
        Ok(Score {
            loss: loss / n_students,
            aar: 1.0 - wrong_skills / (n_students * self.output.mastery.n_rows() as f64),
            par: 1.0 - wrong_students / n_students,
        })
    }

    /// The forward pass as far as the students' total loss and the output layer's deltas.
    fn judge(&mut self, examples: &Examples, students: &[usize], scale: f64) -> f64 {
        self.output.read_targets(examples, students);
        self.engine.forward(self.simd, examples.inputs, students, &mut self.batch);
        let (sums, deltas) = self.batch.outputs();
        self.output.activate(self.simd, sums);
        self.output.judge(self.simd, self.loss, scale, (sums, deltas))
    }
}
