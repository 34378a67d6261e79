//! The students behind some answers, for a model in which they are not all alike.
//!
//! Cohorts differ in mastery and may be set different items, so what a model implies for two items
//! depends on who answered both.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::correlations::ImpliedMoments;
use crate::model::{evenly_chosen, Draw, Model};
use crate::observations::{Cohort, Context};
use crate::random::{stream, Generator};
use crate::{memory, Observations, Progress, Result, SkillSet, Test};

/// A model's moments come from about this many profiles, and some for each row however many rows
/// there are, unless that takes more products than `MOST_PRODUCTS`.
const PROFILES: usize = 1 << 16;
const FEWEST_PER_ROW: usize = 8;
const MOST_PRODUCTS: usize = 2_000_000_000;
const DRAWS: usize = 16;
const PROFILES_PER_BLOCK: usize = 512;

pub(crate) struct Roster<'a> {
    test: &'a Test,
    context: &'a Context,
    n_rows: usize,
    cohorts: BTreeMap<Cohort, Vec<usize>>,
    /// A *form* is the items that a row was set. There are none if all rows are alike.
    forms: Vec<Vec<usize>>,
    form_of: Vec<usize>,
}

/// A profile that students of one form have, with their weight.
type Holders = (usize, SkillSet, f64);

impl<'a> Roster<'a> {
    pub fn new(test: &'a Test, students: &'a Observations) -> Result<Self> {
        let (context, n_rows) = (students.context(), students.n_students());
        let mut cohorts = BTreeMap::<_, Vec<_>>::new();
        (0..n_rows).for_each(|row| cohorts.entry(context.cohort(row)).or_default().push(row));
        let (mut places, mut form_of) = (HashMap::new(), memory::with_room(n_rows)?);
        for row in students.responses().rows().filter(|_| !context.is_empty()) {
            let firsts = row.answers().filter(|&(item, _)| test.q().step_before(item).is_none());
            let form: Vec<usize> = firsts.flat_map(|(item, _)| test.q().question(item)).collect();
            let next = places.len();
            form_of.push(*places.entry(form).or_insert(next));
        }
        let mut forms = vec![Vec::new(); places.len()];
        places.into_iter().for_each(|(form, place)| forms[place] = form);
        Ok(Self { test, context, n_rows, cohorts, forms, form_of })
    }

    /// A profile for each row from its own cohort, so many `times` over.
    pub fn draw_profiles(
        &self,
        draw: &Draw,
        times: usize,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Vec<SkillSet>> {
        let hierarchy = self.test.hierarchy();
        let mut profiles = memory::collect((0..times * self.n_rows).map(|_| SkillSet::NONE))?;
        for (&cohort, rows) in &self.cohorts {
            let population = draw.population_of(cohort, hierarchy);
            let drawn = population.draw_profiles(hierarchy, times * rows.len(), rng, progress)?;
            let places = (0..times).flat_map(|time| rows.iter().map(move |row| (time, row)));
            for ((time, row), profile) in places.zip(drawn) {
                profiles[time * self.n_rows + row] = profile;
            }
        }
        Ok(profiles)
    }

    /// What a model implies for these students, at its mean items.
    pub fn moments_of(&self, model: &Model, progress: Progress) -> Result<ImpliedMoments> {
        if self.forms.is_empty() {
            return ImpliedMoments::of_model(model, progress);
        }
        let products: usize = self.form_of.iter().map(|&form| self.forms[form].len().pow(2)).sum();
        let times = (PROFILES / self.n_rows).max(FEWEST_PER_ROW);
        let times = times.min(MOST_PRODUCTS / products.max(1)).max(1);
        let draws: Vec<_> = evenly_chosen(model.draws(), times.min(DRAWS)).collect();
        let (mut profiles, rng) = (memory::with_room(times * self.n_rows)?, &mut stream(0, 0));
        for draw in &draws {
            profiles.extend(self.draw_profiles(draw, times / draws.len(), rng, progress)?);
        }
        self.moments_given(&model.mean_draw().success, &profiles, progress)
    }

    /// The moments if the rows have these `profiles`, as from [`Self::draw_profiles`].
    pub fn moments_given(
        &self,
        success: &[f64],
        profiles: &[SkillSet],
        progress: Progress,
    ) -> Result<ImpliedMoments> {
        let holders = self.count(profiles)?;
        if self.forms.is_empty() {
            let share = |&(_, profile, n): &Holders| (profile, n / profiles.len() as f64);
            let shares: Vec<_> = holders.iter().map(share).collect();
            return ImpliedMoments::new(self.test, success, &shares, progress);
        }
        let (mut moments, mut left) = (ImpliedMoments::by_pair(self.test)?, holders.as_slice());
        while !left.is_empty() {
            let (n, items) = self.next_block(left);
            let block = left[..n].iter();
            let block = block.map(|&(form, profile, weight)| (&*self.forms[form], profile, weight));
            moments.add(self.test, success, &items, block);
            progress.advance(n as f64 / holders.len() as f64)?;
            left = &left[n..];
        }
        Ok(moments)
    }

    fn count(&self, profiles: &[SkillSet]) -> Result<Vec<Holders>> {
        let mut all = memory::collect(profiles.iter().enumerate().map(|(place, &profile)| {
            let row = place % self.n_rows;
            (self.form_of.get(row).copied().unwrap_or(0), profile, self.context.weight(row))
        }))?;
        all.sort_by_key(|&(form, profile, _)| (form, profile));
        all.dedup_by(|next, kept| {
            let is_same = (next.0, next.1) == (kept.0, kept.1);
            kept.2 += if is_same { next.2 } else { 0.0 };
            is_same
        });
        Ok(all)
    }

    /// How many of `holders` to take together, and all their items. Forms that share little stay
    /// apart, so that sparse answers cost little.
    fn next_block(&self, holders: &[Holders]) -> (usize, Vec<usize>) {
        let (mut items, mut n) = (BTreeSet::new(), 0);
        let most = 2 * self.forms[holders[0].0].len();
        for same in holders[..holders.len().min(PROFILES_PER_BLOCK)].chunk_by(|a, b| a.0 == b.0) {
            let form = self.forms[same[0].0].iter().copied();
            let new: Vec<usize> = form.filter(|item| !items.contains(item)).collect();
            if items.len() + new.len() > most {
                break;
            }
            items.extend(new);
            n += same.len();
        }
        (n, items.into_iter().collect())
    }
}
