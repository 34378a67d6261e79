//! Prints, as CSV, the trainer's and the likelihood kernel's shares of one core's peak rate.
//!
//!     cargo run --release --manifest-path src/rust/Cargo.toml \
//!         --package dualqnet-core --features avx512 --example peak

use std::hint::black_box;
use std::time::Instant;

use dualqnet_core::likelihood::{Kernel, LogPrior, ProfileSpace};
use dualqnet_core::network::{Examples, Loss, Network, Optimiser, Settings};
use dualqnet_core::random::stream;
use dualqnet_core::simd::{Simd, Vector};
use dualqnet_core::{Hierarchy, Progress, QMatrix, Responses, Result, SkillSet, Test};
use ndarray::Array2;
use rand::Rng;

const N_STUDENTS: usize = 3200;

/// The least of many short timings, which other work on the machine disturbs least.
fn seconds(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let (begun, mut least) = (Instant::now(), f64::INFINITY);
    while begun.elapsed().as_secs_f64() < 1.0 {
        let start = Instant::now();
        work()?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    Ok(least)
}

/// Multiply-adds that wait for neither memory nor each other. Yields their number.
struct Burst;

impl pulp::WithSimd for Burst {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        const ROUNDS: usize = 100_000;
        let half = black_box(Vector::<f32, S>::constant(simd, 0.5));
        let mut sums = black_box([half; 12]);
        for _ in 0..ROUNDS {
            for sum in &mut sums {
                *sum = half.mul_add(half, *sum);
            }
        }
        black_box(sums).len() * ROUNDS * Vector::<f32, S>::LANES
    }
}

fn peak_rate() -> Result<f64> {
    let mut n_multiply_adds = 0;
    let time = seconds(|| {
        n_multiply_adds = pulp::Arch::new().dispatch(Burst);
        Ok(())
    })?;
    Ok(n_multiply_adds as f64 / time)
}

fn random_responses(n_items: usize, missing_rate: f64) -> Responses {
    let mut rng = stream(1, 0);
    let mut responses = Responses::new(n_items);
    (0..N_STUDENTS).for_each(|_| responses.push_complete(|_| rng.random()));
    responses.filter(|_| !rng.random_bool(missing_rate))
}

struct Job {
    name: &'static str,
    network: Network,
    settings: Settings,
    missing_rate: f64,
}

impl Job {
    /// What one student needs in an epoch. Each unmasked weight takes a multiply-add forwards,
    /// one for its gradient and, after the first layer, one backwards. Nothing else counts.
    fn multiply_adds(&self) -> usize {
        let first = &self.network.layers()[0];
        let item_weights = first.mask.as_ref().map_or(first.weights.len(), |mask| {
            mask.iter().filter(|&&connected| connected).count()
        });
        let later_weights: usize = self.network.layers()[1..].iter().map(|l| l.weights.len()).sum();
        let missing_weights = if self.missing_rate > 0.0 { item_weights } else { 0 };
        2 * (self.network.n_parameters() + missing_weights) + later_weights
    }

    fn seconds_per_student(&mut self) -> Result<f64> {
        let responses = random_responses(self.network.n_items(), self.missing_rate);
        let mut rng = stream(1, 1);
        let shape = (N_STUDENTS, self.network.n_skills());
        let labels = Array2::from_shape_simple_fn(shape, || f32::from(rng.random::<bool>()));
        let examples = Examples::new(&responses, labels.view(), Progress::unwatched())?;
        let time = seconds(|| {
            self.network.train(&examples, None, &self.settings, Progress::unwatched()).map(drop)
        })?;
        Ok(time / (N_STUDENTS * self.settings.epochs) as f64)
    }
}

/// Items that need one, two and three skills in turn.
fn mixed_q(n_items: usize, n_skills: usize) -> Result<QMatrix> {
    let mut rng = stream(2, 0);
    let needs = (0..n_items)
        .map(|item| rand::seq::index::sample(&mut rng, n_skills, 1 + item % 3).iter().collect());
    QMatrix::new(needs.collect(), n_skills)
}

/// Dual Q-Net with four copies of each unit, as it learns from a diagnostic model.
fn wide_job(name: &'static str, q: &QMatrix, settings: Settings) -> Result<Job> {
    let mut interactions: Vec<_> = q.needs().iter().copied().filter(|s| s.count() > 1).collect();
    interactions.sort_unstable();
    interactions.dedup();
    let settings = Settings { loss: Loss::CrossEntropy, batch_size: 128, ..settings };
    Ok(Job {
        name,
        network: Network::dual(q, &interactions, 4, true)?,
        settings,
        missing_rate: 0.1,
    })
}

fn jobs() -> Result<Vec<Job>> {
    let settings = Settings { epochs: 5, score_training: false, ..Settings::default() };
    let q2 = QMatrix::new((1..32).map(SkillSet).collect(), 5)?;
    let interactions = [3, 6, 7, 10, 13, 17, 22, 25, 27, 30].map(SkillSet);
    let paper = Network::dual(&q2, &interactions, 1, true)?;
    let profiles = Hierarchy::flat(5).profiles(32).unwrap_or_default();
    let deep = Network::deep(&mixed_q(35, 5)?, profiles)?;
    let descent = Settings { optimiser: Optimiser::GradientDescent, batch_size: 100, ..settings };
    Ok(vec![
        Job { name: "dual on Q2", network: paper, settings, missing_rate: 0.0 },
        Job { name: "deep", network: deep, settings: descent, missing_rate: 0.0 },
        wide_job("wide 30 items 5 skills", &mixed_q(30, 5)?, settings)?,
        wide_job("wide 50 items 10 skills", &mixed_q(50, 10)?, settings)?,
        wide_job("wide 150 items 30 skills", &mixed_q(150, 30)?, settings)?,
    ])
}

/// Every row's posterior, in the single precision of the sampler.
struct Posteriors<'a>(&'a Kernel<'a, f32>, &'a [f32]);

impl pulp::WithSimd for Posteriors<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let mut line = self.0.new_line();
        for row in 0..self.0.n_rows() {
            black_box(self.0.weights(simd, row, self.1, &mut line).total);
        }
    }
}

/// The kernel's seconds and operations per student, on 50 items. It does few multiplications,
/// so each operation on a vector counts as the multiply-add that could have taken its place.
fn time_kernel(n_skills: usize) -> Result<(f64, usize)> {
    const N_ITEMS: usize = 50;
    const GROUP_SIZE: usize = 5;
    // For each profile: a maximum, a subtraction, 15 for the exponential and a sum.
    const NORMALISING: usize = 18;
    let test = Test::new(mixed_q(N_ITEMS, n_skills)?, Hierarchy::flat(n_skills))?;
    let (space, responses) = (ProfileSpace::of(&test)?, random_responses(N_ITEMS, 0.0));
    let mut kernel =
        Kernel::with_group_size(&space, &responses, GROUP_SIZE, Progress::unwatched())?;
    let mut prior = LogPrior::flat(&space);
    let success: Vec<f64> = (0..test.n_cells()).map(|cell| 0.2 + 0.1 * (cell % 7) as f64).collect();
    let shares = vec![1.0 / space.n_profiles() as f64; space.n_profiles()];
    let time = seconds(|| {
        kernel.load_success(&success);
        prior.load(&shares);
        pulp::Arch::new().dispatch(Posteriors(&kernel, prior.line()));
        Ok(())
    })?;
    Ok((time / N_STUDENTS as f64, space.n_profiles() * (N_ITEMS / GROUP_SIZE + NORMALISING)))
}

fn main() -> Result<()> {
    let peak = peak_rate()?;
    println!("job,ns_per_student,peak_gflops,share");
    let print = |job: &str, (time, operations): (f64, usize)| {
        let share = operations as f64 / time / peak;
        println!("{job},{:.0},{:.0},{share:.2}", 1e9 * time, 2e-9 * peak);
    };
    for mut job in jobs()? {
        print(job.name, (job.seconds_per_student()?, job.multiply_adds()));
    }
    for n_skills in [5, 8, 10] {
        print(&format!("likelihood 50 items {n_skills} skills"), time_kernel(n_skills)?);
    }
    Ok(())
}
