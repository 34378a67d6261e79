//! An uncertain Q-matrix: moves that add, drop or swap one of an item's skills.

use std::borrow::Cow;

use ndarray::Array2;
use rand::Rng;

use super::ability::Ability;
use crate::bayes::item::{log_likelihood, near_end, smoothed_answers, Item};
use crate::bayes::items::Items;
use crate::bayes::quality::{is_monotone, Errors, QualityPrior};
use crate::bayes::shape::{Lifts, MAX_FREE_SKILLS};
use crate::bayes::skillwise::{Skillwise, Standing};
use crate::bayes::tally::{Counts, Evidence, Tally};
use crate::model::conditionals::band_of;
use crate::observations::Collapsed;
use crate::random::{accepts, normal, pick, Generator};
use crate::{QMatrix, Result, SkillSet, Test};

/// The beta prior of the share of the 1s that are wrong: about 3%, and often far less.
pub(super) const ERROR_PRIOR: (f64, f64) = (0.6, 19.4);
/// The 0s have the same prior, up to this many for each 1. Beyond that, more skills to
/// choose from do not make an item likelier to miss one.
const ZEROS_PER_ONE: f64 = 1.5;
/// Proposals of errors are wider than their posterior, which has heavier tails than a normal.
const PROPOSAL_PRECISION: f64 = 0.6;

pub(super) struct Entries<'a> {
    given: &'a Test,
    needs: Vec<SkillSet>,
    /// For each item, the skills whose entries may change.
    open: Vec<SkillSet>,
    /// The 0s and the 1s that may change, and how many of each are now changed.
    totals: [f64; 2],
    changes: [f64; 2],
    /// For each item, the students who answered it, and whether they were right.
    answers: Vec<Vec<(u32, bool)>>,
}

impl<'a> Entries<'a> {
    /// Starts at `needs`. The entries that are `fixed`, if any, stay as given.
    pub fn new(given: &'a Test, data: &Collapsed, needs: &[SkillSet], fixed: &[SkillSet]) -> Self {
        let mut answers = vec![Vec::new(); given.n_items()];
        for (student, row) in (0..).zip(data.sorted_rows()) {
            let own = data.rows.responses().row(row).answers();
            own.for_each(|(item, right)| answers[item].push((student, right)));
        }
        let all = given.hierarchy().skills();
        let open =
            (0..needs.len()).map(|item| SkillSet(all.0 & !fixed.get(item).map_or(0, |set| set.0)));
        let mut entries = Self {
            given,
            needs: given.needs().to_vec(),
            open: open.collect(),
            totals: [0.0; 2],
            changes: [0.0; 2],
            answers,
        };
        for (item, (&needs, given)) in needs.iter().zip(given.needs()).enumerate() {
            let open = entries.open[item].0;
            entries.totals[0] += f64::from((open & !given.0).count_ones());
            entries.totals[1] += f64::from((open & given.0).count_ones());
            (entries.changes, entries.needs[item]) = (entries.changes_with(item, needs), needs);
        }
        entries
    }

    pub fn needs(&self) -> &[SkillSet] {
        &self.needs
    }

    /// The test with the entries as they stand.
    pub fn test(&self) -> Result<Test> {
        let q = QMatrix::new(self.needs.clone(), self.given.n_skills())?;
        Test::new(q, self.given.hierarchy().clone())
    }

    /// Items by skills: 1 where the entry is not the given one.
    pub fn changed(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.needs.len(), self.given.n_skills()), |(item, skill)| {
            f64::from(self.needs[item].has(skill) != self.given.needs()[item].has(skill))
        })
    }

    /// Makes so many `proposals` for each item, whose cells have these `tallies`.
    pub fn update(
        &mut self,
        items: &mut Items,
        students: &mut Skillwise,
        (tallies, ability): (&[Tally], &Ability),
        proposals: usize,
        rng: &mut Generator,
    ) -> Result<()> {
        for index in 0..self.needs.len() {
            let mut own = Cow::from(&tallies[students.test.cells(index)]);
            for _ in 0..proposals {
                let moved = self.try_move(index, items, &students.students, (&own, ability), rng);
                own = moved.map_or(own, Cow::from);
            }
        }
        if self.needs != students.test.needs() {
            students.test = self.test()?;
        }
        Ok(())
    }

    /// Proposes other skills for an item, with new parameters to suit them. Returns its new
    /// tallies if it moves.
    fn try_move(
        &mut self,
        index: usize,
        Items { each, quality, census }: &mut Items,
        students: &[Standing],
        (tallies, ability): (&[Tally], &Ability),
        rng: &mut Generator,
    ) -> Option<Vec<Tally>> {
        let (needs, log_odds) = self.propose(index, rng)?;
        let (item, changes) = (&mut each[index], self.changes_with(index, needs));
        item.shape().inspect(|&shape| census.remove(shape));
        let lifts = Lifts::drawn(needs.count(), pick(&census.weights(), rng), rng);
        let (new_tallies, boosts) = (self.tally(index, needs, students), Some(ability.boosts()));
        let [old, new] = [tallies, &new_tallies].map(|tallies| Evidence { tallies, boosts });

        let fitted = |lifts, evidence| ErrorsFit::new(lifts, evidence, quality, ability.effect);
        let (back, forth) = (fitted(&item.lifts, old), fitted(&lifts, new));
        let errors = forth.draw(rng);
        let weight = |errors, lifts: &Lifts, evidence, proposal: &ErrorsFit| {
            log_likelihood(errors, lifts, evidence) + quality.log_density(errors, lifts.n_skills())
                - proposal.log_density(errors)
        };
        let gain = weight(errors, &lifts, new, &forth)
            - weight(item.errors, &item.lifts, old, &back)
            + self.log_prior(changes)
            - self.log_prior(self.changes);
        let moves =
            is_monotone(errors) && accepts(gain + log_odds, rng) && self.keeps_skills(index, needs);
        if moves {
            (*item, self.needs[index], self.changes) = (Item::new(errors, lifts), needs, changes);
        }
        item.shape().inspect(|&shape| census.add(shape));
        moves.then_some(new_tallies)
    }

    /// Other skills for an item, and the log of how much likelier the way back is to be proposed.
    /// Items of many skills stay as they are, since not every shape suits them.
    fn propose(&self, item: usize, rng: &mut Generator) -> Option<(SkillSet, f64)> {
        let needs = self.needs[item];
        let others = SkillSet(self.given.hierarchy().skills().0 ^ needs.0);
        let (adds, drops) = match rng.random_range(0..5) {
            0 | 1 => (true, false),
            2 | 3 => (false, true),
            _ => (true, true),
        };
        let mut new = needs;
        for (is_wanted, among) in [(adds, others), (drops, needs)] {
            if is_wanted {
                let skill = among.iter().nth(rng.random_range(0..among.count().max(1)))?;
                new = new.with(skill, !needs.has(skill));
            }
        }
        let (n_needs, n_others) = (needs.count() as f64, others.count() as f64);
        let odds = match (adds, drops) {
            (true, false) => n_others / (n_needs + 1.0),
            (false, true) => n_needs / (n_others + 1.0),
            _ => 1.0,
        };
        let suits = |skills: SkillSet| (1..=MAX_FREE_SKILLS).contains(&skills.count());
        let is_open = self.open[item].has_all(SkillSet(needs.0 ^ new.0));
        (is_open && suits(needs) && suits(new)).then(|| (new, odds.ln()))
    }

    /// Whether every skill would still have one of its given items, which holds it to its meaning.
    fn keeps_skills(&self, item: usize, needs: SkillSet) -> bool {
        let given = self.given.needs();
        let kept =
            |other: usize| given[other].0 & if other == item { needs } else { self.needs[other] }.0;
        SkillSet((0..given.len()).fold(0, |all, other| all | kept(other))).has_all(given[item])
    }

    fn changes_with(&self, item: usize, needs: SkillSet) -> [f64; 2] {
        let given = self.given.needs()[item].0;
        let count = |needs: SkillSet| [needs.0 & !given, given & !needs.0].map(u64::count_ones);
        let (old, new) = (count(self.needs[item]), count(needs));
        [0, 1].map(|kind| self.changes[kind] + f64::from(new[kind]) - f64::from(old[kind]))
    }

    /// With the two rates of error summed out.
    fn log_prior(&self, changes: [f64; 2]) -> f64 {
        let ((wrong, right), [zeros, ones]) = (ERROR_PRIOR, self.totals);
        let rights = [right * (zeros / ones.max(1.0) / ZEROS_PER_ONE).max(1.0), right];
        let term = |kind: usize| {
            libm::lgamma(wrong + changes[kind])
                + libm::lgamma(rights[kind] + self.totals[kind] - changes[kind])
        };
        term(0) + term(1)
    }

    /// The answers to an item in each pattern, if it had these `needs`.
    fn tally(&self, item: usize, needs: SkillSet, students: &[Standing]) -> Vec<Tally> {
        let mut counts = vec![Counts::default(); 1 << needs.count()];
        for &(student, right) in &self.answers[item] {
            let Standing { profile, level, .. } = students[student as usize];
            counts[profile.pattern(needs)][usize::from(right)][band_of(level)] += 1;
        }
        counts.iter().map(Tally::from).collect()
    }
}

/// A normal approximation to the posterior of an item's guess and slip: each one's mean and precision.
struct ErrorsFit([(f64, f64); 2]);

impl ErrorsFit {
    fn new(lifts: &Lifts, evidence: Evidence, quality: &QualityPrior, effect: f64) -> Self {
        Self([0, 1].map(|end| {
            let near = near_end(end, lifts, evidence);
            let [wrong, right] = smoothed_answers(near.clone());
            let boost = effect * near.map(Tally::total_ability).sum::<f64>() / (wrong + right);
            let observed = ((right / wrong).ln() - boost) * [1.0, -1.0][end];
            let (own, pooled) = (wrong * right / (wrong + right), quality.precision(end));
            let mean = own * observed + pooled * quality.mean(lifts.n_skills())[end];
            (mean / (own + pooled), PROPOSAL_PRECISION * (own + pooled))
        }))
    }

    fn draw(&self, rng: &mut Generator) -> Errors {
        self.0.map(|(mean, precision)| mean + normal(rng) / precision.sqrt())
    }

    fn log_density(&self, errors: Errors) -> f64 {
        let terms = self.0.iter().zip(errors);
        terms
            .map(|(&(mean, precision), x)| 0.5 * (precision.ln() - precision * (x - mean).powi(2)))
            .sum()
    }
}
