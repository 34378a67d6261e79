//! Groups on one occasion, with the profiles listed.
//!
//! All students' profiles have the [`Shares`] that they would have without groups. A student's
//! group is then one more observation, whose log-odds are linear in their skills. By Bayes' rule
//! each group's shares are [`Tilts`] of common ones, and where groups do not differ nothing is lost.

use ndarray::{Array1, Array2, ArrayView1, Axis};

use super::factor::Factor;
use super::listed::Listed;
use super::parts::{Assignment, Drawer, Learner};
use super::shares::Shares;
use super::spread::{move_spread, propose_step, propose_stretch, STARTING_SPREAD};
use crate::observations::Collapsed;
use crate::population::{tilt_one, tilted, Cohorts, Population, Tilts};
use crate::random::{accepts, gamma, normal, Generator};
use crate::{Progress, Result, SkillSet};

/// The students drawn in a sweep.
pub(super) struct Headcount {
    by_profile: Vec<f64>,
    /// The same in whole students.
    rounded: Vec<u32>,
    by_group: Vec<f64>,
    /// Groups by skills: those who hold it.
    masters: Array2<f64>,
}

#[derive(Debug, Clone)]
pub(super) struct Groups {
    pooled: Shares,
    /// Each group's part of the students' weight.
    parts: Vec<f64>,
    /// The sums of the two kinds of effect, on the pooled shares divided by `totals`.
    tilts: Tilts,
    /// A group has one effect for all skills, in a table of one column, and one for each skill.
    effects: [Array2<f64>; 2],
    spreads: [f64; 2],
    /// For each profile, the sum over groups of its odds of being in that group.
    totals: Vec<f64>,
}

/// What the groups' tilts must explain, once their sizes are summed out.
struct Evidence<'a> {
    headcount: &'a Headcount,
    /// The profiles that somebody has. Their `weights` stand in for the division by
    /// [`Groups::totals`], which would tie every group to every other.
    profiles: Vec<SkillSet>,
    weights: Vec<f64>,
}

impl Evidence<'_> {
    fn log_likelihood(&self, group: usize, logs: ArrayView1<f64>) -> f64 {
        let total: f64 = tilted(&self.weights, &self.profiles, logs).iter().sum();
        self.headcount.masters.row(group).dot(&logs) - self.headcount.by_group[group] * total.ln()
    }
}

impl Groups {
    pub fn new(pooled: Shares, data: &Collapsed, n_skills: usize) -> Self {
        let context = data.rows.context();
        let mut parts = vec![0.0; context.shape().0];
        for (row, &count) in data.counts.iter().enumerate() {
            parts[context.cohort(row).group.unwrap_or(0) as usize] +=
                f64::from(count) * context.weight(row);
        }
        let total: f64 = parts.iter().sum();
        let zeros = |n_columns| Array2::zeros((parts.len(), n_columns));
        Self {
            tilts: Tilts { base: pooled.population().0, logs: zeros(n_skills) },
            effects: [zeros(1), zeros(n_skills)],
            spreads: [STARTING_SPREAD; 2],
            totals: vec![1.0; pooled.values.len()],
            parts: parts.iter().map(|part| part / total).collect(),
            pooled,
        }
    }

    fn profiles(&self) -> &[SkillSet] {
        self.tilts.base.listed().expect("shares are listed")
    }

    /// Moves a group's effects, and returns its log-likelihood.
    fn move_group(&mut self, group: usize, evidence: &Evidence, rng: &mut Generator) -> f64 {
        let (students, masters) =
            (evidence.headcount.by_group[group], evidence.headcount.masters.row(group));
        let ([shared, own], mut logs) = (&mut self.effects, self.tilts.logs.row_mut(group));
        let mut weights = tilted(&evidence.weights, &evidence.profiles, logs.view());
        let mut total: f64 = weights.iter().sum();
        for (skill, own) in own.row_mut(group).into_iter().enumerate() {
            let (step, prior_gain) = propose_step(*own, self.spreads[1], students, rng);
            let holders = weights.iter().zip(&evidence.profiles);
            let held: f64 =
                holders.map(|(weight, p)| weight * f64::from(u8::from(p.has(skill)))).sum();
            let new_total = total + held * step.exp_m1();
            if accepts(
                step * masters[skill] - students * (new_total / total).ln() + prior_gain,
                rng,
            ) {
                tilt_one(&mut weights, &evidence.profiles, skill, step.exp());
                (total, *own, logs[skill]) = (new_total, *own + step, logs[skill] + step);
            }
        }
        let fit = masters.dot(&logs) - students * total.ln();
        // Skills go together, so a student tells much more about all of them than about one.
        let informed = students * (logs.len() as f64).powf(1.5);
        let (step, prior_gain) = propose_step(shared[[group, 0]], self.spreads[0], informed, rng);
        let new_fit = evidence.log_likelihood(group, (&logs + step).view());
        if !accepts(new_fit - fit + prior_gain, rng) {
            return fit;
        }
        shared[[group, 0]] += step;
        logs += step;
        new_fit
    }

    /// Moves the spread of one `kind` of effect, under which the `seen` groups have this `fit`.
    fn move_spreads(
        &mut self,
        kind: usize,
        (seen, evidence): (&[usize], &Evidence),
        fit: &mut f64,
        rng: &mut Generator,
    ) {
        let (effects, spread) = (&mut self.effects[kind], &mut self.spreads[kind]);
        move_spread(spread, seen.iter().flat_map(|&group| effects.row(group)).copied(), rng);

        let students =
            evidence.headcount.by_group.iter().sum::<f64>() * self.tilts.logs.ncols() as f64;
        let (factor, prior_gain) = propose_stretch(*spread, students, rng);
        let logs = &self.tilts.logs + &*effects * (factor - 1.0);
        let new_fit: f64 =
            seen.iter().map(|&group| evidence.log_likelihood(group, logs.row(group))).sum();
        if accepts(new_fit - *fit + prior_gain, rng) {
            *effects *= factor;
            (*spread, *fit, self.tilts.logs) = (*spread * factor, new_fit, logs);
        }
    }

    /// Draws from the prior what the data cannot see: the mean of the `seen` groups' effects,
    /// and the effects of the others.
    fn redraw_unseen(&mut self, seen: &[usize], headcount: &Headcount, rng: &mut Generator) {
        for (effects, spread) in self.effects.iter_mut().zip(self.spreads) {
            let mean = effects.select(Axis(0), seen).mean_axis(Axis(0)).expect("a group is seen");
            let change: Array1<f64> =
                mean.mapv(|mean| spread * normal(rng) / (seen.len() as f64).sqrt() - mean);
            for (mut own, &students) in effects.rows_mut().into_iter().zip(&headcount.by_group) {
                match students > 0.0 {
                    true => own += &change,
                    false => own.mapv_inplace(|_| spread * normal(rng)),
                }
            }
        }
        self.tilts.logs = &self.effects[1] + &self.effects[0];
    }
}

impl Learner for Groups {
    type Counts = Headcount;

    fn update(&mut self, headcount: &Headcount, rng: &mut Generator) {
        self.pooled.update(&headcount.rounded, rng);
        let occupied = (0..self.totals.len()).filter(|&place| headcount.by_profile[place] > 0.0);
        let weigh = |place: usize| {
            (self.profiles()[place], gamma(headcount.by_profile[place], rng) / self.totals[place])
        };
        let (profiles, weights) = occupied.map(weigh).unzip();
        let evidence = Evidence { headcount, profiles, weights };
        let seen: Vec<usize> =
            (0..self.parts.len()).filter(|&group| headcount.by_group[group] > 0.0).collect();
        if seen.is_empty() {
            return;
        }
        let mut fit = seen.iter().map(|&group| self.move_group(group, &evidence, rng)).sum();
        (0..2).for_each(|kind| self.move_spreads(kind, (&seen, &evidence), &mut fit, rng));

        // A group's odds for a student with no skill, whose log has a flat prior.
        let odds = |&group: &usize| {
            let weights = tilted(&evidence.weights, &evidence.profiles, self.tilts.logs.row(group));
            gamma(headcount.by_group[group], rng) / weights.iter().sum::<f64>()
        };
        let odds: Vec<f64> = seen.iter().map(odds).collect();
        self.redraw_unseen(&seen, headcount, rng);

        let (mut totals, scale) = (vec![0.0; self.totals.len()], odds.iter().sum::<f64>());
        for (&group, odds) in seen.iter().zip(odds) {
            let own = tilted(
                &vec![odds / scale; totals.len()],
                self.profiles(),
                self.tilts.logs.row(group),
            );
            totals.iter_mut().zip(own).for_each(|(total, own)| *total += own);
        }
        let base = Array1::from_iter(
            self.pooled.values.iter().zip(&totals).map(|(share, total)| share / total),
        );
        self.tilts.base = self.tilts.base.with_values((&base / base.sum()).to_vec());
        self.totals = totals;
    }

    fn population(&self) -> (Population, Option<Cohorts>) {
        // Unlike the shares that were drawn, these follow the weights between groups.
        let mut pooled = vec![0.0; self.totals.len()];
        for (group, part) in self.parts.iter().enumerate() {
            let shares = pooled.iter_mut().zip(self.tilts.shares(group));
            shares.for_each(|(sum, share)| *sum = f64::min(*sum + part * share, 1.0));
        }
        (self.tilts.base.with_values(pooled), Some(Cohorts::Tilts(self.tilts.clone())))
    }
}

impl From<Groups> for Factor {
    fn from(groups: Groups) -> Self {
        groups.pooled.into()
    }
}

/// Draws whole profiles, a group at a time.
pub(super) struct ListedGroups<'a>(pub Listed<'a>);

impl Drawer for ListedGroups<'_> {
    type Population = Groups;

    fn draw(
        &mut self,
        data: &Collapsed,
        success: &[f64],
        Groups { tilts, .. }: &Groups,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<Headcount>> {
        let (listed, profiles) = (&mut self.0, tilts.base.listed().expect("shares are listed"));
        let mut drawn = listed.start(data, success)?;
        let (mut by_profile, mut by_group) =
            (vec![0.0; profiles.len()], vec![0.0; tilts.logs.nrows()]);
        let mut masters = Array2::zeros(tilts.logs.dim());
        for rows in data.by_group() {
            let group = data.rows.context().cohort(rows.start).group.unwrap_or(0) as usize;
            let (first, mut held) = (drawn.students.len(), masters.row_mut(group));
            listed.draw_rows((data, rows), &tilts.shares(group), &mut drawn, rng, progress)?;
            for &(row, place) in &drawn.students[first..] {
                let (weight, profile) = (listed.weights.of(row as usize), profiles[place as usize]);
                by_profile[place as usize] += weight;
                by_group[group] += weight;
                for (skill, held) in held.iter_mut().enumerate() {
                    *held += weight * f64::from(u8::from(profile.has(skill)));
                }
            }
        }
        let rounded = listed.rounded_counts(&drawn, rng);
        Ok(listed.finish(&drawn, Headcount { by_profile, rounded, by_group, masters }))
    }
}
