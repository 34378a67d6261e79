//! The direct effect of general ability on answers, beyond the skills.

use crate::bayes::item::log_likelihood;
use crate::bayes::items::Items;
use crate::bayes::quality::{is_monotone, Errors, KINDS};
use crate::bayes::tally::{Evidence, Tallies, Tally};
use crate::model::conditionals::Boosts;
use crate::random::{accepts, normal, Generator};

/// The effect is either next to none, and exponential with this mean,
pub(super) const MEAN_OF_NONE: f64 = 0.04;
/// or of the size that real tests show, and gamma with shape 2 and this scale.
pub(super) const SCALE_OF_SOME: f64 = 0.3;
/// The chance of the second in each kind of test. Items that are easy or hard beyond what
/// their skills explain are a sign that the skills leave something out.
pub(super) const CHANCES_OF_SOME: [f64; KINDS.len()] = [0.4, 0.95];

pub(super) struct Ability {
    /// The change in the logit of a right answer for a standard deviation of ability.
    pub effect: f64,
    chance_of_some: f64,
}

impl Ability {
    pub fn new(kind: usize) -> Self {
        let chance_of_some = CHANCES_OF_SOME[kind];
        // A chain starts at the mean of the prior.
        let effect = MEAN_OF_NONE + chance_of_some * (2.0 * SCALE_OF_SOME - MEAN_OF_NONE);
        Self { effect, chance_of_some }
    }

    fn log_prior(&self, effect: f64) -> f64 {
        let none = (-effect / MEAN_OF_NONE).exp() / MEAN_OF_NONE;
        let some = effect * (-effect / SCALE_OF_SOME).exp() / SCALE_OF_SOME.powi(2);
        (none + self.chance_of_some * (some - none)).ln()
    }

    pub fn boosts(&self) -> Boosts {
        Boosts::new(self.effect)
    }

    pub fn update(&mut self, items: &mut Items, tallies: &Tallies, rng: &mut Generator) {
        let n_answers: f64 = tallies.all().iter().map(Tally::students).sum();
        let own: Vec<Errors> = items.each.iter().map(|item| item.errors).collect();
        let mut density =
            self.log_prior(self.effect) + log_density(self.effect, &own, items, tallies);
        for step in [6.0, 3.0] {
            let effect = (self.effect + step * normal(rng) / (n_answers + 200.0).sqrt()).abs();
            // An item's masters are mostly able, so its errors must move to keep their rate of success.
            let moved = items.each.iter().enumerate().map(|(index, item)| {
                let own = tallies.of(index);
                let change = if item.is_pinned { 0.0 } else { effect - self.effect };
                let mean_ability = |tally: &Tally| tally.total_ability() / (tally.students() + 1.0);
                let [none, all] =
                    [own.first(), own.last()].map(|end| end.map_or(0.0, mean_ability));
                [item.errors[0] - change * none, item.errors[1] + change * all]
            });
            let moved: Vec<Errors> = moved.collect();
            let new_density = self.log_prior(effect) + log_density(effect, &moved, items, tallies);
            let is_allowed =
                moved.iter().zip(&own).all(|(&new, &old)| is_monotone(new) || new == old);
            if is_allowed && accepts(new_density - density, rng) {
                (self.effect, density) = (effect, new_density);
                items.each.iter_mut().zip(moved).for_each(|(item, errors)| item.errors = errors);
            }
        }
    }
}

/// The log-likelihood, plus the log prior of each item's errors.
fn log_density(effect: f64, errors: &[Errors], items: &Items, tallies: &Tallies) -> f64 {
    let boosts = Some(Boosts::new(effect));
    let by_item = items.each.iter().zip(errors).enumerate().map(|(index, (item, &errors))| {
        let evidence = Evidence { tallies: tallies.of(index), boosts };
        log_likelihood(errors, &item.lifts, evidence)
            + items.quality.log_density(errors, item.lifts.n_skills())
    });
    let of_right: f64 = tallies.all().iter().map(|tally| f64::from(tally.ability_of_right)).sum();
    effect * of_right + by_item.sum::<f64>()
}
