//! Validating a Q-matrix: longer chains of the critic, on more students.

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::chain::Chain;
use super::doubts::Doubts;
use super::entries::Entries;
use super::verdict::students_for;
use crate::bayes::chain::State;
use crate::bayes::effort::{chains_wanted, Average};
use crate::bayes::factor::Factor;
use crate::bayes::items::Items;
use crate::error::ensure;
use crate::observations::Collapsed;
use crate::random::{stream, Generator};
use crate::{Arrangement, Observations, Progress, Result, SkillSet, Test};

/// Two from each start give a first estimate of the error. The most bound the time.
const FEWEST_CHAINS: usize = 4;
const MOST_CHAINS: usize = 16;
/// Chains are added until the mean Monte Carlo error of an entry's probability is below this.
const TOLERANCE: f64 = 0.01;
/// A chain warms up on few answers to each item, which let it leave a poor mode, and then takes many.
const ANSWERS_PER_ITEM: [usize; 2] = [200, 2000];
/// The sweeps under the given entries, those of the warm-up, and those thrown away and kept after it.
const STRICT_SWEEPS: usize = 10;
const WARM_UP_SWEEPS: usize = 100;
const LATER_SWEEPS: [usize; 2] = [60, 100];
/// More answers to each item than this leave few entries in doubt, and take down to half as many.
const FULL_LENGTH_ANSWERS: usize = 1000;
/// For each item in each sweep. Few are taken, since each must draw a shape that fits.
const PROPOSALS: usize = 8;

#[derive(Debug, Clone)]
pub struct Validation {
    /// Items by skills: the probability that the item needs the skill.
    pub prob: Array2<f64>,
    /// The skills of each item.
    pub suggested: Vec<SkillSet>,
}

/// Each item's entries for the skills that are `fixed` stay as given.
pub fn validate_q(
    test: &Test,
    observations: &Observations,
    fixed: &[SkillSet],
    seed: u64,
    mut progress: Progress,
) -> Result<Validation> {
    test.check(observations)?;
    ensure(
        observations.n_students() > 0 && fixed.len() == test.n_items(),
        "there is nothing to validate on",
    )?;
    let arrangement = Arrangement::of_responses(test.q(), observations.responses());
    let data = arrangement.observations(observations, progress)?.collapse(progress)?;
    let fixed: Vec<_> =
        arrangement.items.iter().map(|&item| arrangement.set(fixed[item])).collect();
    let given = arrangement.test(test)?;

    let starts = Items::starts(&given, &data.rows.responses().tally(|row| data.counts[row]));
    let mut wrong = Average::new((test.n_items(), test.n_skills()));
    let mut round = 0..FEWEST_CHAINS;
    while !round.is_empty() {
        progress = progress.part(0.5);
        let chains = round.clone().into_par_iter().map(|chain| {
            let (items, rng) = (starts[chain % 2].clone(), &mut stream(seed, chain as u64));
            run(&given, &data, &fixed, items, rng, progress.part(1.0 / round.len() as f64))
        });
        chains.collect::<Result<Vec<_>>>()?.iter().for_each(|doubts| wrong.add(&doubts.q));
        let error = wrong.errors().mean().unwrap_or(0.0);
        round = round.end..chains_wanted(round.end, error, TOLERANCE, MOST_CHAINS);
    }
    progress.advance(1.0)?;

    let mut prob = wrong.mean();
    for ((item, skill), p) in prob.indexed_iter_mut() {
        *p = if given.needs()[item].has(skill) { 1.0 - *p } else { *p };
    }
    let (suggested, back) = (suggest(given.needs(), &prob), arrangement.inverse());
    Ok(Validation {
        prob: prob.select(Axis(0), &back.items).select(Axis(1), &back.skills),
        suggested: back.items.iter().map(|&item| back.set(suggested[item])).collect(),
    })
}

fn run(
    test: &Test,
    data: &Collapsed,
    fixed: &[SkillSet],
    items: Items,
    rng: &mut Generator,
    progress: Progress,
) -> Result<Doubts> {
    let mut sample =
        |answers| data.select(&data.sample(students_for(answers, data), rng)?)?.collapse(progress);
    let (few, many) = (sample(ANSWERS_PER_ITEM[0])?, sample(ANSWERS_PER_ITEM[1])?);

    let state = State { items, population: Factor::new(test.hierarchy()) };
    let mut chain = Chain::new(&few, state, Entries::new(test, fixed), rng)?;
    (0..STRICT_SWEEPS).try_for_each(|_| chain.sweep_strictly(rng, progress))?;
    (0..WARM_UP_SWEEPS).try_for_each(|_| chain.sweep_freely(PROPOSALS, rng, progress))?;

    let (ability, mut chain) = (chain.ability, Chain::new(&many, chain.state, chain.entries, rng)?);
    chain.ability = ability;
    let [burn_in, kept] = LATER_SWEEPS.map(|sweeps| {
        (sweeps * FULL_LENGTH_ANSWERS / answers_per_item(&many)).clamp(sweeps / 2, sweeps)
    });
    let mut doubts = Doubts::none(test);
    for sweep in 0..burn_in + kept {
        chain.sweep_freely(PROPOSALS, rng, progress)?;
        progress.advance(1.0 / (burn_in + kept) as f64)?;
        if sweep >= burn_in {
            chain.add_doubts(&mut doubts);
        }
    }
    Ok(doubts.over(kept))
}

fn answers_per_item(data: &Collapsed) -> usize {
    (data.n_students() / data.rows.responses().students_for(1).max(1)).max(1)
}

/// The likelier side of each entry, but every item keeps a skill. Every skill also keeps half of
/// its given items, the likeliest first, so that it still means what the user meant.
fn suggest(given: &[SkillSet], prob: &Array2<f64>) -> Vec<SkillSet> {
    let by_item = prob.rows().into_iter().map(|row| {
        let likeliest = (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b]));
        (0..row.len()).filter(|&skill| row[skill] > 0.5).chain(likeliest).collect()
    });
    let mut suggested: Vec<SkillSet> = by_item.collect();
    for (skill, column) in prob.columns().into_iter().enumerate() {
        let mut own: Vec<usize> = (0..given.len()).filter(|&item| given[item].has(skill)).collect();
        own.sort_by(|&a, &b| column[b].total_cmp(&column[a]));
        for &item in &own[..own.len().div_ceil(2)] {
            suggested[item] = suggested[item].with(skill, true);
        }
    }
    suggested
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn no_item_loses_all_its_skills_and_no_skill_most_of_its_items() {
        let given = [1, 1, 3, 2].map(SkillSet);
        let prob = array![[0.1, 0.9], [0.3, 0.8], [0.4, 0.2], [0.0, 1.0]];
        assert_eq!(suggest(&given, &prob), [2, 3, 1, 2].map(SkillSet));
    }
}
