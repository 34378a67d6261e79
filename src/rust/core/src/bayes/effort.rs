//! How many chains to run, for how long, and what to keep of them.
//!
//! On a real test a long chain stays in one mode for thousands of sweeps. So chains are short,
//! and more of them run until their mean is steady.

use ndarray::{Array1, Array2, Axis};

/// A chain throws away its first half, which has about this many profiles and between these
/// numbers of sweeps. Small classes leave the posterior wide, and their sweeps are cheap.
const HALF_PROFILES: usize = 20_000;
const HALF_SWEEPS: (usize, usize) = (96, 256);
/// More chains are needed where they stay apart, and a longer look at each then adds little.
/// So later chains keep about this many profiles, and at least this many sweeps.
const LATER_PROFILES: usize = 16_000;
const FEWEST_KEPT: usize = 32;
/// Larger samples first run a whole chain on this many of their students, which is cheap.
pub(super) const WARM_UP_STUDENTS: usize = 2000;
/// In a log they are more, and give this many answers to each item.
pub(super) const WARM_UP_ANSWERS: usize = 60;
/// They come from at least this many groups, and no more than it takes, so that the groups' spread shows.
pub(super) const WARM_UP_GROUPS: usize = 50;
/// The sweeps thrown away and kept after that, when the chain is already near its goal.
const AFTER_WARM_UP: (usize, usize) = (12, 52);
/// From this many students, two chains say enough about their own error.
const MANY_STUDENTS: usize = 50_000;
/// By default, chains stop being added after about this many profiles have been drawn,
/// though never before the first of these numbers of chains, and always at the second.
const USUAL_WORK: usize = 100_000_000;
const USUAL_CHAINS: (usize, usize) = (8, 128);
const LARGEST_ROUND: usize = 32;
/// Updating about this many cells costs as much as drawing a profile.
const CELLS_PER_PROFILE: usize = 8;
/// A model keeps at most this many draws, and so has at most this many chains.
const MAX_DRAWS: usize = 512;
/// The most probabilities in those draws. Only dozens of items with 12 skills each reach it.
const MAX_DRAWN_CELLS: usize = 1 << 25;
/// The sharper the posterior, the fewer draws score it well: a chain gives this many
/// over the number of students.
const STUDENT_DRAWS: usize = 4000;
/// A large log's chains draw about this many profiles in all, throw away this many sweeps each,
/// and give this many draws each to score students.
const LOG_WORK: usize = 12_000_000;
const LOG_BURN_IN: usize = 24;
const LOG_SCORING_DRAWS: usize = 32;

#[derive(Debug, Clone, Copy)]
pub(super) struct Effort {
    /// Sweeps on [`WARM_UP_STUDENTS`], or none.
    pub warm_up: usize,
    pub burn_in: usize,
    /// Whether the chains have their usual length at least. Shorter ones have not left their start.
    pub is_full: bool,
    kept: usize,
    /// What the chains after the first round keep.
    kept_later: usize,
    pub fewest_chains: usize,
    pub most_chains: usize,
    most_draws: usize,
    scoring_draws: usize,
}

impl Effort {
    /// A draw has `n_cells` numbers. `max_sweeps` bounds the sweeps on all students, over all chains.
    pub fn new(
        n_students: usize,
        n_cells: usize,
        is_listed: bool,
        max_sweeps: Option<usize>,
    ) -> Self {
        let size = n_students + n_cells / CELLS_PER_PROFILE;
        let half = (HALF_PROFILES / size).clamp(HALF_SWEEPS.0, HALF_SWEEPS.1);
        let (warm_up, (burn_in, kept)) = match n_students > 2 * WARM_UP_STUDENTS {
            true => (2 * half, AFTER_WARM_UP),
            false => (0, (half, half)),
        };
        let usual = burn_in + kept;
        let fewest_chains = if n_students < MANY_STUDENTS { 4 } else { 2 };
        let most_draws = (MAX_DRAWN_CELLS / n_cells).clamp(fewest_chains, MAX_DRAWS);
        let work = warm_up * WARM_UP_STUDENTS + usual * size;
        let affordable = (USUAL_WORK / work).clamp(USUAL_CHAINS.0, USUAL_CHAINS.1);
        let most_chains =
            max_sweeps.map_or(affordable, |sweeps| sweeps / usual).clamp(fewest_chains, most_draws);
        // Too few sweeps shorten the chains, and more than the chains can use lengthen them.
        let length = max_sweeps.map_or(usual, |sweeps| (sweeps / most_chains).max(1));
        let burn_in = length * burn_in / usual;
        Self {
            warm_up,
            burn_in,
            is_full: length >= usual,
            kept: length - burn_in,
            kept_later: if length == usual && warm_up == 0 {
                (LATER_PROFILES / size).clamp(FEWEST_KEPT, kept)
            } else {
                length - burn_in
            },
            fewest_chains,
            most_chains,
            most_draws,
            // Drawing skills one at a time adds noise of its own, which more draws average away.
            scoring_draws: (STUDENT_DRAWS / n_students).clamp(if is_listed { 4 } else { 16 }, 32),
        }
    }

    /// For students who each answer few of the items, and whose profiles are not listed. So few answers
    /// leave each of them unsure, and most of the chains' disagreement is the noise of scoring them.
    /// More draws from each chain lower that far more cheaply than more chains do.
    pub fn for_log(self, n_students: usize) -> Self {
        if self.warm_up == 0 {
            return self;
        }
        let affordable = (LOG_WORK / ((LOG_BURN_IN + self.kept) * n_students)).next_multiple_of(2);
        let most_chains = affordable.clamp(self.fewest_chains, self.most_chains);
        Self { burn_in: LOG_BURN_IN, most_chains, scoring_draws: LOG_SCORING_DRAWS, ..self }
    }

    /// The sweeps that a chain keeps.
    pub fn kept(&self, chain: usize) -> usize {
        if chain < self.fewest_chains {
            self.kept
        } else {
            self.kept_later
        }
    }

    pub fn sweeps(&self, n_chains: usize) -> usize {
        (0..n_chains).map(|chain| self.burn_in + self.kept(chain)).sum()
    }

    /// The draws that each of `n_chains` keeps.
    pub fn draws_per_chain(&self, n_chains: usize) -> usize {
        (self.most_draws / n_chains).min(self.kept(n_chains - 1))
    }

    /// How many of those score students.
    pub fn scoring_draws_per_chain(&self, n_chains: usize) -> usize {
        self.scoring_draws.min(self.draws_per_chain(n_chains))
    }
}

/// How many chains to have after the next round, if `so_far` leave this `error`.
pub(super) fn chains_wanted(so_far: usize, error: f64, tolerance: f64, most: usize) -> usize {
    if error <= tolerance {
        return so_far;
    }
    // The error is itself uncertain, so a round at most triples the chains. Its size also bounds
    // the memory that the chains' results take.
    let needed = so_far as f64 * (error / tolerance).powi(2);
    let needed = needed.min((so_far + (2 * so_far).min(LARGEST_ROUND)) as f64);
    (needed.ceil() as usize).next_multiple_of(2).min(most)
}

/// The mean of tables from independent chains, and its error.
pub(super) struct Average {
    n: f64,
    sums: Array2<f64>,
    squares: Array2<f64>,
}

impl Average {
    pub fn new(shape: (usize, usize)) -> Self {
        Self { n: 0.0, sums: Array2::zeros(shape), squares: Array2::zeros(shape) }
    }

    pub fn add(&mut self, table: &Array2<f64>) {
        self.n += 1.0;
        self.sums += table;
        self.squares += &table.pow2();
    }

    pub fn mean(&self) -> Array2<f64> {
        &self.sums / self.n
    }

    /// The standard error of the mean, averaged down each column.
    pub fn errors(&self) -> Array1<f64> {
        let variances = (&self.squares / self.n - self.mean().pow2()) / (self.n - 1.0);
        variances.abs().sqrt().mean_axis(Axis(0)).expect("the tables have rows")
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn any_sample_keeps_a_hundred_draws_unless_they_would_fill_the_memory() {
        for n_students in [1, 30, 4000, 4001, 49_999, 50_000, 10_000_000] {
            let effort = Effort::new(n_students, 200, true, None);
            for n_chains in effort.fewest_chains..=effort.most_chains {
                assert!((100..=MAX_DRAWS).contains(&(n_chains * effort.draws_per_chain(n_chains))));
            }
            assert!(effort.is_full);
        }
        let (n_cells, largest) = (2000 << 12, Effort::new(1, 2000 << 12, false, None));
        let n_draws = largest.most_chains * largest.draws_per_chain(largest.most_chains);
        assert!(n_draws > 0 && n_draws * n_cells * size_of::<f64>() < 1 << 30);
    }

    #[test]
    fn a_bound_on_sweeps_is_kept_by_fewer_chains_and_then_by_shorter_ones() {
        for (sweeps, is_full) in
            [(10, false), (700, false), (768, true), (5000, true), (1 << 30, true)]
        {
            let effort = Effort::new(300, 200, true, Some(sweeps));
            let total = effort.sweeps(effort.most_chains);
            assert!(total <= sweeps && 4 * total > 3 * sweeps);
            assert_eq!(effort.is_full, is_full);
        }
    }

    #[test]
    fn a_large_log_gets_fewer_chains_with_more_scoring_draws() {
        let usual = |n_students| Effort::new(n_students, 10_000, false, None);
        let chains = [20_000, 50_000, 1_000_000].map(|n| usual(n).for_log(n).most_chains);
        assert_eq!(chains, [8, 4, 2]);
        assert_eq!(usual(50_000).for_log(50_000).scoring_draws_per_chain(4), LOG_SCORING_DRAWS);
        assert_eq!(usual(3000).for_log(3000).most_chains, usual(3000).most_chains);
    }

    #[test]
    fn chains_are_added_as_the_error_needs() {
        let wanted = |error| chains_wanted(8, error, 0.01, 20);
        assert_eq!([0.009, 0.0101, 0.014, 0.5].map(wanted), [8, 10, 16, 20]);
        let mut average = Average::new((2, 2));
        average.add(&array![[0.1, 0.5], [0.3, 0.5]]);
        average.add(&array![[0.3, 0.5], [0.7, 0.5]]);
        let errors = average.errors();
        assert!((errors[0] - 0.15).abs() < 1e-12 && errors[1] == 0.0);
    }
}
