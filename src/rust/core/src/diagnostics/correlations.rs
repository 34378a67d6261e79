//! How far the correlations between items lie from those that a model implies.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Axis};

use super::items::correlation;
use super::Roster;
use crate::model::Model;
use crate::observations::Context;
use crate::simd::vectorize;
use crate::{
    memory, Arrangement, Observations, Progress, QMatrix, Responses, Result, SkillSet, Test,
};

/// Bounds the table of profiles by items that one matrix product takes.
const PROFILES_PER_BLOCK: usize = 512;
/// Sampling weights are rounded up to this many binary digits of the largest.
const WEIGHT_BITS: usize = 12;

/// The standardised root mean square residual, or `None` if no pair of items has a correlation.
/// It compares each pair on the students who answered both, at the model's mean parameters.
pub fn srmsr(
    model: &Model,
    observations: &Observations,
    progress: Progress,
) -> Result<Option<f64>> {
    model.check(observations)?;
    if observations.context().is_empty() {
        return srmsr_of(
            &ImpliedMoments::of_model(model, progress.part(0.5))?,
            observations,
            progress,
        );
    }
    // Profiles are drawn for the rows, so those are put in an order of their own.
    let arrangement = Arrangement::of_responses(model.test().q(), observations.responses());
    let data = arrangement.observations(observations, progress)?.collapse(progress)?;
    let students = data.rows.select(&data.sorted_rows().collect::<Vec<_>>())?;
    let model = model.arranged(&arrangement)?;
    let implied = Roster::new(model.test(), &students)?.moments_of(&model, progress.part(0.5))?;
    srmsr_of(&implied, &students, progress)
}

fn srmsr_of(
    implied: &ImpliedMoments,
    observations: &Observations,
    progress: Progress,
) -> Result<Option<f64>> {
    let weights = BitWeights::of(observations.context());
    let columns = BitColumn::of_items(observations.responses(), progress)?;
    let (mut squares, mut n_pairs) = (0.0, 0);
    for_each_pair((&columns, &weights), implied, progress.part(0.5), |pair| {
        squares += pair.residual().powi(2);
        n_pairs += 1;
    })?;
    Ok((n_pairs > 0).then(|| (squares / f64::from(n_pairs)).sqrt()))
}

/// Two items, among the students who answered both.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    /// The earlier item comes first.
    pub items: [usize; 2],
    pub n_students: u32,
    pub observed: Rates,
    pub implied: Rates,
}

impl Pair {
    pub fn residual(&self) -> f64 {
        self.observed.correlation - self.implied.correlation
    }
}

/// The shares of right answers to each of two items, and to both.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rates {
    pub each: [f64; 2],
    pub both: f64,
    pub correlation: f64,
}

impl Rates {
    /// `None` if the answers to either item do not vary.
    #[inline]
    pub(crate) fn new(each: [f64; 2], both: f64) -> Option<Self> {
        let [first, second] = each.map(|rate| rate * (1.0 - rate));
        let correlation = correlation(both - each[0] * each[1], first, second)?;
        Some(Self { each, both, correlation })
    }
}

/// Visits the pairs that have a correlation, both in the answers and in the model.
pub(crate) fn for_each_pair(
    (columns, weights): (&[BitColumn], &BitWeights),
    implied: &ImpliedMoments,
    progress: Progress,
    mut visit: impl FnMut(Pair),
) -> Result<()> {
    for (second, column) in columns.iter().enumerate() {
        for (first, other) in columns[..second].iter().enumerate() {
            // The wider instruction sets count a word's bits in one step.
            let counts = vectorize!(|_simd| other.count_with(column));
            let [total, sums @ ..] = match weights.0.is_empty() {
                true => counts.map(f64::from),
                false => vectorize!(|_simd| other.weigh_with(column, weights)),
            };
            let ([one, two, both], n_students) = (sums.map(|sum| sum / total), counts[0]);
            if let Some((observed, implied)) =
                Rates::new([one, two], both).zip(implied.rates(first, second))
            {
                visit(Pair { items: [first, second], n_students, observed, implied });
            }
        }
        progress.advance(2.0 * second as f64 / columns.len().pow(2) as f64)?;
    }
    Ok(())
}

/// For every 64 students, a word for each binary digit of their weights. Empty if they have none.
pub(crate) struct BitWeights(Vec<[u64; WEIGHT_BITS]>);

impl BitWeights {
    pub fn of(context: &Context) -> Self {
        let largest = context.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let whole =
            |weight: f32| (weight / largest * ((1 << WEIGHT_BITS) - 1) as f32).ceil() as u64;
        let digits = |some: &[f32]| {
            std::array::from_fn(|digit| {
                some.iter().rev().fold(0, |word, &weight| word << 1 | whole(weight) >> digit & 1)
            })
        };
        Self(context.weights.chunks(64).map(digits).collect())
    }
}

/// An item's responses, 64 students to a word.
pub(crate) struct BitColumn {
    answered: Vec<u64>,
    right: Vec<u64>,
}

impl BitColumn {
    pub fn of_items(responses: &Responses, progress: Progress) -> Result<Vec<Self>> {
        let zeros = || memory::zeros(responses.n_students().div_ceil(64));
        let columns =
            (0..responses.n_items()).map(|_| Ok(Self { answered: zeros()?, right: zeros()? }));
        let mut columns = columns.collect::<Result<Vec<_>>>()?;
        for (student, row) in responses.rows().enumerate() {
            progress.check()?;
            let (word, bit) = (student / 64, student % 64);
            for (item, right) in row.answers() {
                columns[item].answered[word] |= 1 << bit;
                columns[item].right[word] |= u64::from(right) << bit;
            }
        }
        Ok(columns)
    }

    /// New answers from the same students. `is_right` is asked about each in order.
    pub fn answered_again(&self, is_right: impl FnMut(usize) -> bool) -> Result<Self> {
        Self::answered_by(&self.answered, is_right)
    }

    /// Likewise from those who were right.
    pub fn next_step(&self, is_right: impl FnMut(usize) -> bool) -> Result<Self> {
        Self::answered_by(&self.right, is_right)
    }

    fn answered_by(students: &[u64], mut is_right: impl FnMut(usize) -> bool) -> Result<Self> {
        let right = students.iter().enumerate().map(|(word, &answered)| {
            let bits = SkillSet(answered).iter();
            bits.fold(0, |right, bit| right | u64::from(is_right(64 * word + bit)) << bit)
        });
        let right = memory::collect(right)?;
        Ok(Self { answered: memory::collect(students.iter().copied())?, right })
    }

    /// The students who answered both, and of those the ones right on this, the other, and both.
    #[inline(always)]
    fn count_with(&self, other: &Self) -> [u32; 4] {
        let mut counts = [0; 4];
        let (own, others) =
            (self.answered.iter().zip(&self.right), other.answered.iter().zip(&other.right));
        for ((answered, right), (other_answered, other_right)) in own.zip(others) {
            counts[0] += (answered & other_answered).count_ones();
            counts[1] += (right & other_answered).count_ones();
            counts[2] += (answered & other_right).count_ones();
            counts[3] += (right & other_right).count_ones();
        }
        counts
    }

    /// The same by their weights.
    #[inline(always)]
    fn weigh_with(&self, other: &Self, weights: &BitWeights) -> [f64; 4] {
        let mut sums = [0u64; 4];
        for (word, digits) in weights.0.iter().enumerate() {
            let (right, other_right) = (self.right[word], other.right[word]);
            let both = self.answered[word] & other.answered[word];
            let sets = [both, both & right, both & other_right, right & other_right];
            for (sum, set) in sums.iter_mut().zip(sets) {
                for (digit, students) in digits.iter().enumerate() {
                    *sum += u64::from((set & students).count_ones()) << digit;
                }
            }
        }
        sums.map(|sum| sum as f64)
    }
}

/// The probabilities of a right answer to an item, and to both items of a pair. For a later step,
/// that takes passing those before it too.
pub(crate) struct ImpliedMoments {
    q: QMatrix,
    margins: Margins,
    joint: Array2<f64>,
}

enum Margins {
    /// Every pair is answered by the same kind of students.
    Common(Array1<f64>),
    /// Those who pass the first item and reach the second, and those who reach both.
    ByPair { passing: Array2<f64>, reaching: Array2<f64> },
}

impl ImpliedMoments {
    /// At the model's mean parameters.
    pub fn of_model(model: &Model, progress: Progress) -> Result<Self> {
        let (test, mean) = (model.test(), model.mean_draw());
        let population = mean.population.weighted_profiles(test.hierarchy())?;
        Self::new(test, &mean.success, &population, progress)
    }

    /// `success` is by cell, and `population` has profiles with their shares.
    pub fn new(
        test: &Test,
        success: &[f64],
        population: &[(SkillSet, f64)],
        progress: Progress,
    ) -> Result<Self> {
        let mut single = Array1::zeros(test.n_items());
        let mut joint = memory::table(test.n_items(), test.n_items())?;
        for block in population.chunks(PROFILES_PER_BLOCK) {
            let success = Array2::from_shape_fn((block.len(), test.n_items()), |(row, item)| {
                test.q().chance_from_start(item, |step| success[test.cell(step, block[row].0)])
            });
            let weighted = &success * &Array2::from_shape_fn((block.len(), 1), |(i, _)| block[i].1);
            single += &weighted.sum_axis(Axis(0));
            general_mat_mul(1.0, &weighted.t(), &success, 1.0, &mut joint);
            progress.advance(block.len() as f64 / population.len() as f64)?;
        }
        Ok(Self { q: test.q().clone(), margins: Margins::Common(single), joint })
    }

    /// Those of nobody, to which students of different kinds are added.
    pub(super) fn by_pair(test: &Test) -> Result<Self> {
        let table = || memory::table(test.n_items(), test.n_items());
        let margins = Margins::ByPair { passing: table()?, reaching: table()? };
        Ok(Self { q: test.q().clone(), margins, joint: table()? })
    }

    /// Each of the `students` has the items that they were set, a profile and a weight. All those
    /// items are among `items`, and all these lists are sorted.
    pub(super) fn add<'a>(
        &mut self,
        test: &Test,
        success: &[f64],
        items: &[usize],
        students: impl ExactSizeIterator<Item = (&'a [usize], SkillSet, f64)>,
    ) {
        let Margins::ByPair { passing, reaching } = &mut self.margins else {
            unreachable!("common margins are complete")
        };
        let [mut reach, mut pass] = [(); 2].map(|()| Array2::zeros((students.len(), items.len())));
        for (row, (own, profile, weight)) in students.enumerate() {
            let (mut column, mut so_far) = (0, 0.0);
            for &item in own {
                column += items[column..].iter().take_while(|&&other| other < item).count();
                so_far = if test.q().step_before(item).is_some() { so_far } else { weight.sqrt() };
                reach[[row, column]] = so_far;
                so_far *= success[test.cell(item, profile)];
                pass[[row, column]] = so_far;
            }
        }
        let sums =
            [(&mut self.joint, &pass, &pass), (passing, &pass, &reach), (reaching, &reach, &reach)];
        for (total, left, right) in sums {
            for ((first, second), sum) in left.t().dot(right).indexed_iter() {
                total[[items[first], items[second]]] += *sum;
            }
        }
    }

    /// Among the students who reach both items. Two steps of one question have none.
    fn rates(&self, first: usize, second: usize) -> Option<Rates> {
        if self.q.question(second).contains(&first) {
            return None;
        }
        let (each, reach) = match &self.margins {
            Margins::ByPair { passing, reaching } => {
                ([passing[[first, second]], passing[[second, first]]], reaching[[first, second]])
            }
            Margins::Common(single) => {
                let passing = |one: Option<usize>, other: Option<usize>| match (one, other) {
                    (Some(one), Some(other)) => self.joint[[one, other]],
                    (Some(item), None) | (None, Some(item)) => single[item],
                    (None, None) => 1.0,
                };
                let before = [first, second].map(|item| self.q.step_before(item));
                let each = [passing(Some(first), before[1]), passing(before[0], Some(second))];
                (each, passing(before[0], before[1]))
            }
        };
        Rates::new(each.map(|share| share / reach), self.joint[[first, second]] / reach)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::population::LEVELS;
    use crate::random::stream;
    use crate::Test;

    #[test]
    fn a_small_case_matches_the_hand_calculation() {
        let model =
            Model::listed(&Test::from_bits(&[1; 3], 1), &[0.2, 0.8].repeat(3), &[0.5; 2]).unwrap();
        let codes = array![[1, 1, 1], [0, 0, 1], [9, 1, 1], [0, 9, 1]];
        let value = srmsr(&model, &Observations::of(codes), Progress::unwatched()).unwrap();
        assert!((value.unwrap() - (1.0 - 0.09 / 0.25)).abs() < 1e-12);
    }

    #[test]
    fn later_steps_are_compared_among_the_students_who_reach_them() {
        let test = Test::from_bits(&[1, 1, 2, 1, 2, 2, 1], 2).in_steps(&[3, 1, 3]);
        let model = Model::listed(&test, &[0.2, 0.85].repeat(7), &[0.4, 0.1, 0.1, 0.4]).unwrap();
        let (_, students) = model.students(100_000, &mut stream(7, 0));
        assert!(srmsr(&model, &students, Progress::unwatched()).unwrap().unwrap() < 0.012);
    }

    #[test]
    fn a_model_with_64_skills_fits_its_own_students_and_not_anothers() {
        let model = |spread: f64| {
            let needs: Vec<u64> = (0..64).map(|skill| 1 << skill).collect();
            let levels = (0..LEVELS).map(|level| 0.5 + spread * (level as f64 / 15.0 - 0.5));
            let population = levels.collect::<Vec<_>>().repeat(64);
            Model::one_factor(&Test::from_bits(&needs, 64), &[0.1, 0.9].repeat(64), &population)
                .unwrap()
        };
        let (_, responses) = model(0.9).students(20_000, &mut stream(7, 0));
        let distance = |spread| srmsr(&model(spread), &responses, Progress::unwatched()).unwrap();
        assert!(distance(0.9).unwrap() < 0.012);
        assert!(distance(0.0).unwrap() > 0.15);
    }
}
