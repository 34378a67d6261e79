//! An uncertain Q-matrix: moves that add, drop or swap one of an item's skills.

use std::borrow::Cow;

use rand::Rng;

use super::ability::Ability;
use crate::bayes::item::{log_likelihood, near_end, smoothed_answers, Item};
use crate::bayes::items::Items;
use crate::bayes::quality::{is_monotone, Errors, QualityPrior};
use crate::bayes::shape::{Lifts, MAX_FREE_SKILLS};
use crate::bayes::tally::{Counts, Evidence, Tallies, Tally};
use crate::model::conditionals::{band_of, BANDS};
use crate::model::crowd::Crowd;
use crate::random::{accepts, normal, pick, Generator};
use crate::simd::vectorize;
use crate::{QMatrix, Result, SkillSet, Test};

/// The beta prior of the share of the 1s that are wrong: about 3%, and often far less.
pub(super) const ERROR_PRIOR: (f64, f64) = (0.6, 19.4);
/// The 0s have the same prior, up to this many for each 1. Beyond that, more skills to
/// choose from do not make an item likelier to miss one.
const ZEROS_PER_ONE: f64 = 1.5;
/// Proposals of errors are wider than their posterior, which has heavier tails than a normal.
const PROPOSAL_PRECISION: f64 = 0.6;
/// Adding up a profile's tally costs about as much as counting this many answers.
const ANSWERS_PER_PROFILE: usize = 6;

pub(super) struct Entries<'a> {
    given: &'a Test,
    needs: Vec<SkillSet>,
    /// For each item, the skills whose entries may change.
    open: Vec<SkillSet>,
    /// The 0s and the 1s that may change, and how many of each are now changed.
    totals: [f64; 2],
    changes: [f64; 2],
}

impl<'a> Entries<'a> {
    /// The entries that are `fixed`, if any, stay as given.
    pub fn new(given: &'a Test, fixed: &[SkillSet]) -> Self {
        let (all, needs) = (given.hierarchy().skills(), given.needs().to_vec());
        let open: Vec<SkillSet> = (0..needs.len())
            .map(|item| SkillSet(all.0 & !fixed.get(item).map_or(0, |set| set.0)))
            .collect();
        let mut totals = [0.0; 2];
        for (open, needs) in open.iter().zip(&needs) {
            totals[0] += f64::from((open.0 & !needs.0).count_ones());
            totals[1] += f64::from((open.0 & needs.0).count_ones());
        }
        Self { given, needs, open, totals, changes: [0.0; 2] }
    }

    /// The test with the entries as they stand.
    pub fn test(&self) -> Result<Test> {
        let q = QMatrix::new(self.needs.clone(), self.given.n_skills())?;
        Test::new(q, self.given.hierarchy().clone())
    }

    /// The item and the skill of each entry that is not the given one.
    pub fn changed(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let items = self.needs.iter().zip(self.given.needs()).enumerate();
        items.flat_map(|(item, (now, given))| {
            SkillSet(now.0 ^ given.0).iter().map(move |k| (item, k))
        })
    }

    /// Makes so many `proposals` for each item, whose cells have these `tallies`.
    pub fn update(
        &mut self,
        items: &mut Items,
        students: &mut Crowd,
        (tallies, ability): (&Tallies, &Ability),
        proposals: usize,
        rng: &mut Generator,
    ) -> Result<()> {
        for index in 0..self.needs.len() {
            let mut own = Cow::from(tallies.of(index));
            let answers = Answers::new(students, index, proposals);
            for _ in 0..proposals {
                let moved = self.try_move(index, items, &answers, (&own, ability), rng);
                own = moved.map_or(own, Cow::from);
            }
        }
        if self.needs != students.test().needs() {
            students.follow(self.test()?);
        }
        Ok(())
    }

    /// Proposes other skills for an item, with new parameters to suit them. Returns its new
    /// tallies if it moves.
    fn try_move(
        &mut self,
        index: usize,
        Items { each, quality, census }: &mut Items,
        answers: &Answers,
        (tallies, ability): (&[Tally], &Ability),
        rng: &mut Generator,
    ) -> Option<Vec<Tally>> {
        let (needs, log_odds) = self.propose(index, rng)?;
        let (item, changes) = (&mut each[index], self.changes_with(index, needs));
        item.shape().inspect(|&shape| census.remove(shape));
        let lifts = Lifts::drawn(needs.count(), pick(&census.weights(), rng), rng);
        let new_tallies = match self.needs[index].has_all(needs) {
            true => coarsened((tallies, self.needs[index]), needs),
            false => answers.tally(needs),
        };
        let boosts = Some(ability.boosts());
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
}

/// One item's answers, to be tallied under other skills.
struct Answers<'a> {
    students: &'a Crowd,
    item: usize,
    /// Where the profiles are few, one pass over the answers serves all proposals.
    by_profile: Option<Vec<Tally>>,
}

impl<'a> Answers<'a> {
    fn new(students: &'a Crowd, item: usize, proposals: usize) -> Self {
        let (answers, all) =
            (Self { students, item, by_profile: None }, students.test().hierarchy().skills());
        let pays = proposals > 1
            && all.0 < (students.answers.places(item).len() / ANSWERS_PER_PROFILE) as u64;
        Self { by_profile: pays.then(|| answers.tally(all)), ..answers }
    }

    /// The answers in each pattern, if the item had these `needs`.
    fn tally(&self, needs: SkillSet) -> Vec<Tally> {
        let Crowd { answers, profiles, levels, .. } = self.students;
        if let Some(by_profile) = &self.by_profile {
            return coarsened((by_profile, self.students.test().hierarchy().skills()), needs);
        }
        let mut counts = vec![Counts::default(); 1 << needs.count()];
        let slots = counts.as_flattened_mut();
        vectorize!(|_simd| answers.each_slot(
            (answers.places(self.item), needs),
            profiles,
            #[inline(always)]
            |student, slot| slots[slot][band_of(levels[student].into()) % BANDS] += 1,
        ));
        (0..).zip(&counts).map(|(pattern, counts)| Tally::new(pattern, counts)).collect()
    }
}

/// Turns the `tallies` of the patterns on some `skills` into those on `fewer` of them.
fn coarsened((tallies, skills): (&[Tally], SkillSet), fewer: SkillSet) -> Vec<Tally> {
    let kept = SkillSet(fewer.pattern(skills) as u64);
    let empty = |pattern| Tally { pattern, ..Tally::default() };
    let mut sums: Vec<Tally> = (0..1 << fewer.count()).map(empty).collect();
    for tally in tallies {
        sums[SkillSet(tally.pattern.into()).pattern(kept)] += tally;
    }
    sums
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
