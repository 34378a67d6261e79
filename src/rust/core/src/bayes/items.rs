//! A test's items, with the priors that they share.

use super::census::ShapeCensus;
use super::item::Item;
use super::quality::QualityPrior;
use super::shape::Lifts;
use super::tally::{Evidence, Tallies};
use crate::model::conditionals::Boosts;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{observations, SkillSet, Test};

/// Items start nearly conjunctive, as most Q-matrices mean them, and leave that as the data ask.
/// From additive items, a skill that is never tested alone can drift to another meaning.
const STARTING_POWER: i32 = 6;
/// The logit of a guess or slip of about 0.2.
const STARTING_ERROR: f64 = -1.3;
/// With many students, items cost little beside them and can afford more steps in a sweep.
const STUDENTS_PER_STEP: usize = 1000;
/// In a log, a step also takes this many answers to each item.
const ANSWERS_PER_STEP: usize = 100;
const MAX_STEPS: usize = 10;

/// How far the items move in a sweep.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pace {
    steps: usize,
    moves_errors: bool,
}

impl Pace {
    pub const ONE_STEP: Self = Self { steps: 1, moves_errors: true };
    /// For a chain's first sweeps. Guess and slip move faster than shapes, so they would bend to
    /// the starting shape, and take the skills with them to a place that is slow to leave.
    pub const SHAPES_FIRST: Self = Self { steps: 3, moves_errors: false };

    pub fn for_data(data: &Collapsed) -> Self {
        let students_per_step =
            data.rows.responses().students_for(ANSWERS_PER_STEP).max(STUDENTS_PER_STEP);
        Self {
            steps: (1 + data.n_students() / students_per_step).min(MAX_STEPS),
            moves_errors: true,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Items {
    pub each: Vec<Item>,
    pub quality: QualityPrior,
    pub census: ShapeCensus,
}

impl Items {
    /// Two readings of the items' `tallies`, between which a chain moves slowly: that the items
    /// are alike and the skills easy or hard, and that half hold each skill and the items differ.
    pub fn starts(test: &Test, tallies: &[observations::Tally]) -> [Self; 2] {
        [false, true].map(|items_differ| {
            let item = |(index, needs): (usize, &SkillSet)| {
                let differs = items_differ || test.q().is_one_of_several(index);
                let ease = if differs { tallies[index].log_odds() } else { 0.0 };
                let errors = [STARTING_ERROR + ease, STARTING_ERROR - ease];
                Item::new(errors, Lifts::starting(needs.count(), STARTING_POWER))
            };
            let each: Vec<Item> = test.needs().iter().enumerate().map(item).collect();
            let mean =
                |end| each.iter().map(|item| item.errors[end]).sum::<f64>() / each.len() as f64;
            let quality = QualityPrior::new([0, 1].map(|end: usize| mean(end)));
            Self::counted(each, quality)
        })
    }

    fn counted(each: Vec<Item>, quality: QualityPrior) -> Self {
        let mut census = ShapeCensus::new();
        each.iter().filter_map(Item::shape).for_each(|shape| census.add(shape));
        Self { each, quality, census }
    }

    /// Ready for more students. A simple shape that fitted the few may not fit the many,
    /// who would never let it go.
    pub fn loosened(mut self) -> Self {
        let free = self.each.iter_mut().filter(|item| !item.is_pinned);
        free.for_each(|item| item.lifts = item.lifts.loosened());
        Self::counted(self.each, self.quality)
    }

    /// The probability of a right answer in each cell.
    pub fn success(&self) -> Vec<f64> {
        let n_cells = self.each.iter().map(|item| item.lifts.values.len()).sum();
        let mut success = Vec::with_capacity(n_cells);
        self.each.iter().for_each(|item| success.extend(item.success()));
        success
    }

    pub fn update(
        &mut self,
        tallies: &Tallies,
        boosts: Option<Boosts>,
        Pace { steps, moves_errors }: Pace,
        rng: &mut Generator,
    ) {
        for _ in 0..steps {
            for (index, item) in self.each.iter_mut().enumerate() {
                let evidence = Evidence { tallies: tallies.of(index), boosts };
                item.update(evidence, moves_errors.then_some(&self.quality), &mut self.census, rng);
            }
        }
        let errors: Vec<_> =
            self.each.iter().map(|item| (item.errors, item.lifts.n_skills())).collect();
        self.quality.update(&errors, rng);
        self.census.update(rng);
    }
}
