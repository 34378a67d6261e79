//! Nonparametric classification: each student gets the profile whose ideal responses are nearest.
//!
//! NPC is the method of Chiu and Douglas (2013), and GNPC that of Chiu, Sun and Bian (2018).

use std::collections::HashMap;

use rayon::prelude::*;

use crate::error::ensure;
use crate::likelihood::{Kernel, LogPrior, ProfileSpace};
use crate::observations::{Collapsed, ItemTallies, Tally};
use crate::simd::{vectorize, Simd};
use crate::{memory, Gate, Observations, Progress, Result, SkillSet, Test};

/// Distances closer than this are tied. It is far above the rounding of their sums.
const TIE: f64 = 1e-9;
/// The variance of an item that 95% get right. A smaller one would let one item outweigh the rest.
const SMALLEST_VARIANCE: f64 = 0.95 * 0.05;
/// GNPC has converged when a round moves less than this share of the students.
const SETTLED: f64 = 0.001;
const MAX_ROUNDS: usize = 1000;
/// A block of rows holds about this many distances.
const BLOCK_VALUES: usize = 1 << 16;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub gate: Gate,
    /// Whether NPC weighs items by the inverse of their variance.
    pub weighted: bool,
    /// Whether GNPC follows, starting from NPC's classes.
    pub general: bool,
}

/// A student's distance from a profile is the weighted sum of squares between their answers
/// and its ideal responses. With ideals of 0 and 1, that is the Hamming distance.
#[derive(Debug, Clone, PartialEq)]
pub struct Classifier {
    /// The ideal response in each cell.
    pub ideal: Vec<f64>,
    /// The weight of each item.
    pub weights: Vec<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Nearest {
    /// The first listed of the nearest profiles: the fewest skills, then the earliest.
    pub profile: SkillSet,
    pub distance: f64,
    /// How many profiles are that near, this one included.
    pub ties: usize,
}

#[derive(Debug, Clone)]
pub struct Classification {
    pub classifier: Classifier,
    /// For each student.
    pub nearest: Vec<Nearest>,
    pub rounds: usize,
    pub converged: bool,
}

/// The listed profiles and the distinct rows, between which distances are measured.
fn prepare(
    test: &Test,
    observations: &Observations,
    progress: Progress,
) -> Result<(ProfileSpace, Collapsed)> {
    test.check(observations)?;
    ensure(observations.labelled_skills() == SkillSet::NONE, "these methods take no labels")?;
    Ok((ProfileSpace::of(test)?, observations.collapse(progress)?))
}

pub fn fit(
    test: &Test,
    observations: &Observations,
    settings: Settings,
    progress: Progress,
) -> Result<Classification> {
    let (space, data) = &prepare(test, observations, progress)?;
    let mut kernel = Kernel::new(space, data.rows.responses(), progress)?;
    let (gated, equal) = (settings.gate.ideals(test), vec![1.0; test.n_items()]);
    let weights = if settings.weighted { inverse_variances(data) } else { equal.clone() };
    let mut classifier = Classifier { ideal: gated.clone(), weights };
    let mut nearest = classifier.search(space, &mut kernel, progress.part(0.1))?;

    let (mut rounds, mut converged) = (0, !settings.general);
    while !converged && rounds < MAX_ROUNDS {
        let ideal = learnt_ideals(space, data, &nearest, &gated, progress)?;
        classifier = Classifier { ideal, weights: equal.clone() };
        // The number of rounds is unknown, so each takes a tenth of what is left.
        let part = progress.part(0.09 * 0.9f64.powi(rounds as i32));
        let before = std::mem::replace(&mut nearest, classifier.search(space, &mut kernel, part)?);
        let moved = (0..nearest.len()).filter(|&row| nearest[row].profile != before[row].profile);
        let moved: u32 = moved.map(|row| data.counts[row]).sum();
        converged = f64::from(moved) < SETTLED * data.n_students() as f64;
        rounds += 1;
    }
    Ok(Classification { classifier, nearest: data.expand_list(&nearest)?, rounds, converged })
}

fn inverse_variances(data: &Collapsed) -> Vec<f64> {
    let items = data.rows.responses().tally(|row| data.counts[row]).into_iter();
    let rates = items.map(|tally| tally.rate().unwrap_or(0.5));
    rates.map(|rate| 1.0 / (rate * (1.0 - rate)).max(SMALLEST_VARIANCE)).collect()
}

/// Between none of an item's skills and all of them, the ideal response that is nearest to
/// the students now in a cell is their mean. A cell without students keeps the gate's.
fn learnt_ideals(
    space: &ProfileSpace,
    data: &Collapsed,
    nearest: &[Nearest],
    gated: &[f64],
    progress: Progress,
) -> Result<Vec<f64>> {
    let test = space.test();
    let place_of: HashMap<SkillSet, usize> = space.profiles().iter().copied().zip(0..).collect();
    let mut by_profile = ItemTallies::new(space.n_profiles(), test.n_items());
    for ((row, nearest), &students) in data.rows.responses().rows().zip(nearest).zip(&data.counts) {
        progress.check()?;
        by_profile.add(place_of[&nearest.profile], row, students);
    }
    let mut tallies = vec![Tally::default(); test.n_cells()];
    for profile in 0..space.n_profiles() {
        for (item, tally) in by_profile.of_set(profile).enumerate() {
            let sum = &mut tallies[space.cells(item)[profile] as usize];
            *sum =
                Tally { answered: sum.answered + tally.answered, right: sum.right + tally.right };
        }
    }
    let mut ideal = gated.to_vec();
    for cells in (0..test.n_items()).map(|item| test.cells(item)) {
        for cell in cells.start + 1..cells.end - 1 {
            ideal[cell] = tallies[cell].rate().unwrap_or(gated[cell]);
        }
    }
    Ok(ideal)
}

impl Classifier {
    /// The nearest profile to each student.
    pub fn classify(
        &self,
        test: &Test,
        observations: &Observations,
        progress: Progress,
    ) -> Result<Vec<Nearest>> {
        ensure(
            (self.ideal.len(), self.weights.len()) == (test.n_cells(), test.n_items())
                && self.ideal.iter().chain(&self.weights).all(|value| value.is_finite()),
            "the ideal responses do not match the Q-matrix",
        )?;
        let (space, data) = prepare(test, observations, progress)?;
        let mut kernel = Kernel::new(&space, data.rows.responses(), progress)?;
        data.expand_list(&self.search(&space, &mut kernel, progress)?)
    }

    fn search(
        &self,
        space: &ProfileSpace,
        kernel: &mut Kernel<f64>,
        progress: Progress,
    ) -> Result<Vec<Nearest>> {
        // The kernel finds the largest sum, so distances go in negated.
        let terms = self.weights.iter().enumerate().flat_map(|(item, &weight)| {
            let ideals = self.ideal[space.test().cells(item)].iter();
            ideals.map(move |ideal| [-weight * ideal.powi(2), -weight * (1.0 - ideal).powi(2)])
        });
        kernel.load_terms(&terms.collect::<Vec<_>>());

        let (kernel, n_rows) = (&*kernel, kernel.n_rows());
        let block_rows = BLOCK_VALUES.div_ceil(space.n_profiles());
        let mut nearest = memory::collect((0..n_rows).map(|_| Nearest::default()))?;
        nearest.par_chunks_mut(block_rows).enumerate().try_for_each(|(block, nearest)| {
            vectorize!(|simd| search_block(simd, space, kernel, block * block_rows, nearest));
            progress.advance(nearest.len() as f64 / n_rows as f64)
        })?;
        Ok(nearest)
    }
}

#[inline(always)]
fn search_block<S: Simd>(
    simd: S,
    space: &ProfileSpace,
    kernel: &Kernel<f64>,
    first_row: usize,
    nearest: &mut [Nearest],
) {
    let (start, mut line) = (LogPrior::flat(space), kernel.new_line());
    for (row, nearest) in (first_row..).zip(nearest) {
        let best = kernel.scores(simd, row, start.line(), &mut line);
        let (mut profile, mut ties) = (usize::MAX, 0);
        for (index, &score) in line.iter().enumerate() {
            let is_tied = score >= best - TIE;
            profile = profile.min(if is_tied { index } else { usize::MAX });
            ties += usize::from(is_tied);
        }
        *nearest = Nearest { profile: space.profiles()[profile], distance: best.abs(), ties };
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{array, Array2};

    use super::*;

    fn classified(codes: Array2<i32>, gate: Gate, general: bool) -> (Classifier, Vec<Nearest>) {
        let test = Test::from_bits(&[0b01, 0b10, 0b11], 2);
        let settings = Settings { gate, weighted: false, general };
        let found = fit(&test, &Observations::of(codes), settings, Progress::unwatched()).unwrap();
        assert!(found.converged);
        (found.classifier, found.nearest)
    }

    #[test]
    fn ties_go_to_the_fewest_skills_and_missing_answers_add_nothing() {
        let codes = array![[1, 1, 1], [1, 0, 1], [-1, 1, -1], [0, 0, 1]];
        let found = |gate| {
            let nearest = classified(codes.clone(), gate, false).1.into_iter();
            nearest.map(|near| (near.profile.0, near.distance, near.ties)).collect::<Vec<_>>()
        };
        assert_eq!(found(Gate::AllSkills), [(3, 0.0, 1), (1, 1.0, 2), (2, 0.0, 2), (0, 1.0, 1)]);
        assert_eq!(found(Gate::AnySkill), [(3, 0.0, 1), (1, 0.0, 1), (2, 0.0, 2), (0, 1.0, 3)]);
    }

    #[test]
    fn gnpc_learns_only_the_patterns_in_between() {
        let codes = array![[1, 0, 1], [1, 0, 1], [1, 0, 1], [1, 0, 0], [1, 0, -1]];
        let (classifier, nearest) = classified(codes, Gate::AllSkills, true);
        assert_eq!(classifier.ideal, [0.0, 1.0, 0.0, 1.0, 0.0, 0.75, 0.0, 1.0]);
        assert_eq!((nearest[0].distance, nearest[3].distance), (0.0625, 0.5625));
    }

    #[test]
    fn weights_are_inverse_variances_and_new_students_are_classed_by_them() {
        let test = Test::from_bits(&[1; 3], 1);
        let data = Observations::of(array![[1, 1, 1], [0, 1, 1], [0, 0, 1], [1, 1, 1]]);
        let settings = Settings { gate: Gate::AllSkills, weighted: true, general: false };
        let found = fit(&test, &data, settings, Progress::unwatched()).unwrap();
        assert_eq!(found.classifier.weights, [4.0, 16.0 / 3.0, 1.0 / SMALLEST_VARIANCE]);

        let new = Observations::of(array![[0, 0, 1]]);
        let nearest = found.classifier.classify(&test, &new, Progress::unwatched()).unwrap()[0];
        assert_eq!((nearest.profile.0, nearest.distance), (1, 4.0 + 16.0 / 3.0));
    }
}
