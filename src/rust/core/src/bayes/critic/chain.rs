//! One chain of the critic.

use ndarray::{Array1, Array2, Axis};

use super::ability::Ability;
use super::entries::Entries;
use super::exceptions::Exceptions;
use crate::bayes::chain::State;
use crate::bayes::factor::Factor;
use crate::bayes::parts::Learner;
use crate::bayes::skillwise::Skillwise;
use crate::bayes::tally::Tally;
use crate::model::conditionals::{Boosts, Conditionals};
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{Arrangement, Progress, Result, SkillSet, Test};

/// The sweeps thrown away and kept under the calibration's assumptions, and then without them.
const STRICT_SWEEPS: (usize, usize) = (8, 24);
const RELAXED_SWEEPS: (usize, usize) = (48, 48);
/// The calibration's items have bent to any wrong hierarchy or labels. They get this many
/// sweeps to straighten before the critic weighs those, or blames the Q-matrix.
const STRAIGHTENING_SWEEPS: usize = 16;
/// Listed shares can leave the one-factor model far from the data, so it must catch up quickly.
const STRICT_POPULATION_STEPS: usize = 3;

/// What the critic makes of each assumption, as posterior means.
#[derive(Debug, Clone)]
pub struct Doubts {
    /// Items by skills: the probability that the Q-matrix's entry is wrong.
    pub q: Array2<f64>,
    /// What a standard deviation of ability adds to the logit of a right answer, given the skills.
    pub ability_effect: f64,
    /// For each skill, the share of the students who hold it without its prerequisites.
    pub hierarchy: Array1<f64>,
    /// For each skill, the share of its labels that are wrong.
    pub labels: Array1<f64>,
}

impl Doubts {
    pub(super) fn mean<'a>(mut all: impl ExactSizeIterator<Item = &'a Self>) -> Self {
        let (n, mut sum) = (all.len() as f64, all.next().expect("there is one").clone());
        for one in all {
            sum.q += &one.q;
            sum.ability_effect += one.ability_effect;
            sum.hierarchy += &one.hierarchy;
            sum.labels += &one.labels;
        }
        Self {
            q: sum.q / n,
            ability_effect: sum.ability_effect / n,
            hierarchy: sum.hierarchy / n,
            labels: sum.labels / n,
        }
    }

    /// How clearly the critic has found any fault, from 0 to 1.
    pub(super) fn strength(&self) -> f64 {
        // Sound tests seldom come near either of these.
        let (clear_effect, clear_share) = (0.35, 0.1);
        let shares = self.hierarchy.iter().chain(&self.labels).map(|share| share / clear_share);
        shares
            .chain(self.q.iter().copied())
            .fold(self.ability_effect / clear_effect, f64::max)
            .min(1.0)
    }

    pub(crate) fn arranged(&self, Arrangement { items, skills }: &Arrangement) -> Self {
        Self {
            q: self.q.select(Axis(0), items).select(Axis(1), skills),
            ability_effect: self.ability_effect,
            hierarchy: self.hierarchy.select(Axis(0), skills),
            labels: self.labels.select(Axis(0), skills),
        }
    }
}

pub(super) struct Critique {
    /// For each skill, how much less often the classes are right once the assumptions are dropped.
    pub loss: Array1<f64>,
    pub doubts: Doubts,
}

/// Judges the `classes` of the rows of `data` twice: under the assumptions, and then without.
/// What the two runs share, such as their mode and their population, drops out of the difference.
pub(super) fn criticise(
    test: &Test,
    data: &Collapsed,
    classes: &[SkillSet],
    state: State<Factor>,
    rng: &mut Generator,
    progress: Progress,
) -> Result<Critique> {
    let mut chain = Chain { data, classes, state, students: Skillwise::new(test), rng, progress };
    let mut loss = Array1::zeros(test.n_skills());
    let (burn_in, kept) = STRICT_SWEEPS;
    for sweep in 0..burn_in + kept {
        let accuracy = chain.sweep_strictly()?;
        loss.scaled_add(f64::from(sweep >= burn_in) / kept as f64, &accuracy);
    }

    let mut freedoms = Freedoms {
        ability: Ability::new(chain.state.items.quality.kind),
        entries: Entries::new(test, data),
        exceptions: Exceptions::new(test.n_skills()),
    };
    let ((burn_in, kept), mut doubts) = (RELAXED_SWEEPS, Vec::new());
    for sweep in 0..burn_in + kept {
        let accuracy = chain.sweep_freely(&mut freedoms, sweep >= STRAIGHTENING_SWEEPS)?;
        progress.advance(1.0 / (burn_in + kept) as f64)?;
        if sweep >= burn_in {
            loss.scaled_add(-1.0 / kept as f64, &accuracy);
            doubts.push(Doubts {
                q: freedoms.entries.changed(),
                ability_effect: freedoms.ability.effect,
                hierarchy: freedoms.exceptions.breaking.clone(),
                labels: freedoms.exceptions.mislabelled.clone(),
            });
        }
    }
    Ok(Critique { loss, doubts: Doubts::mean(doubts.iter()) })
}

struct Freedoms<'a> {
    ability: Ability,
    entries: Entries<'a>,
    exceptions: Exceptions,
}

struct Chain<'a> {
    data: &'a Collapsed,
    classes: &'a [SkillSet],
    state: State<Factor>,
    students: Skillwise,
    rng: &'a mut Generator,
    progress: Progress<'a>,
}

impl Chain<'_> {
    fn sweep_strictly(&mut self) -> Result<Array1<f64>> {
        let State { items, population } = &self.state;
        Ok(self.sweep(&Conditionals::new(&items.success(), &population.table()), None)?.0)
    }

    fn sweep_freely(&mut self, freedoms: &mut Freedoms, is_straight: bool) -> Result<Array1<f64>> {
        let Freedoms { ability, entries, exceptions } = freedoms;
        let (success, table) = (self.state.items.success(), self.state.population.table());
        let conditionals =
            Conditionals::relaxed(&success, &table, ability.boosts(), &exceptions.label_errors);
        let (accuracy, tallies) = self.sweep(&conditionals, Some(ability.boosts()))?;

        let (items, students, rng) = (&mut self.state.items, &mut self.students, &mut *self.rng);
        ability.update(items, &students.test, &tallies, rng);
        exceptions.draw(students, &self.state.population.table(), rng);
        if is_straight {
            exceptions.learn(students, self.data, rng);
            entries.update(items, students, &tallies, ability, rng)?;
        }
        Ok(accuracy)
    }

    /// The sweep that the calibration makes. Returns the accuracy of the classes for each
    /// skill, in which a label counts as right, and the tally of each cell.
    fn sweep(
        &mut self,
        conditionals: &Conditionals,
        boosts: Option<Boosts>,
    ) -> Result<(Array1<f64>, Vec<Tally>)> {
        let (data, classes) = (self.data, self.classes);
        let mut errors = vec![0.0; self.students.test.n_skills()];
        let watch = |row: usize, chances: &[f32]| {
            let known = data.rows.labels(row).known();
            for (skill, (error, chance)) in errors.iter_mut().zip(chances).enumerate() {
                let class = f32::from(u8::from(classes[row].has(skill)));
                *error += if known.has(skill) { 0.0 } else { (class - chance).abs() };
            }
        };
        let drawn = self.students.walk(data, conditionals, watch, self.rng, self.progress)?;
        let State { items, population } = &mut self.state;
        let steps = if boosts.is_none() { STRICT_POPULATION_STEPS } else { 1 };
        (0..steps).for_each(|_| population.update(&drawn.counts, self.rng));
        items.update(&self.students.test, &drawn.tallies, boosts, 0, self.rng);
        let accuracy = |&errors: &f32| 1.0 - f64::from(errors) / data.n_students() as f64;
        Ok((errors.iter().map(accuracy).collect(), drawn.tallies))
    }
}
