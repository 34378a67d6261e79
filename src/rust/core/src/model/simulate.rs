//! Students drawn from a model.

use rand::Rng;

use super::{Draw, Model};
use crate::observations::Context;
use crate::random::Generator;
use crate::{memory, Hierarchy, Progress, Responses, Result, SkillSet, Test};

impl Draw {
    /// The profiles of new students, who have the groups and occasions of these rows.
    pub fn profiles_in(
        &self,
        hierarchy: &Hierarchy,
        context: &Context,
        n_rows: usize,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Vec<SkillSet>> {
        context.check(n_rows)?;
        let Some(cohorts) = &self.cohorts else {
            return self.population.draw_profiles(hierarchy, n_rows, rng, progress);
        };
        cohorts.check_context(context)?;
        let mut profiles = memory::collect((0..n_rows).map(|_| SkillSet::NONE))?;
        let mut rows = context.by_student(n_rows)?;
        if let Some(odds) = cohorts.course().map(|course| course.odds()) {
            for own in rows.chunk_by(|&a, &b| context.is_one_student(a, b)) {
                progress.check()?;
                let path = odds.draw_path(own.iter().map(|&row| context.cohort(row)), rng);
                own.iter().zip(path).for_each(|(&row, set)| profiles[row] = hierarchy.prune(set));
            }
            return Ok(profiles);
        }
        rows.sort_by_key(|&row| context.cohort(row));
        for group in rows.chunk_by(|&a, &b| context.cohort(a) == context.cohort(b)) {
            let population = self.population_of(context.cohort(group[0]), hierarchy);
            let drawn = population.draw_profiles(hierarchy, group.len(), rng, progress)?;
            group.iter().zip(drawn).for_each(|(&row, profile)| profiles[row] = profile);
        }
        Ok(profiles)
    }

    /// The answers of students with these profiles.
    pub fn answer(
        &self,
        test: &Test,
        profiles: &[SkillSet],
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Responses> {
        let mut responses = Responses::with_room(profiles.len(), test.n_items())?;
        for some in profiles.chunks(1024) {
            for &profile in some {
                responses.push_attempt(test.q(), |item| {
                    rng.random::<f64>() < self.success[test.cell(item, profile)]
                });
            }
            progress.advance(some.len() as f64 / profiles.len() as f64)?;
        }
        Ok(responses)
    }
}

impl Model {
    /// `n` new students' profiles and answers, under one draw chosen at random.
    pub fn simulate(
        &self,
        n: usize,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<(Vec<SkillSet>, Responses)> {
        let draw = &self.draws[rng.random_range(0..self.draws.len())];
        let profiles = draw.population.draw_profiles(self.test.hierarchy(), n, rng, progress)?;
        let responses = draw.answer(&self.test, &profiles, rng, progress)?;
        Ok((profiles, responses))
    }

    /// As [`Self::simulate`], for rows with the groups and occasions of `context`.
    pub fn simulate_in(
        &self,
        context: &Context,
        n_rows: usize,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<(Vec<SkillSet>, Responses)> {
        let draw = &self.draws[rng.random_range(0..self.draws.len())];
        let profiles = draw.profiles_in(self.test.hierarchy(), context, n_rows, rng, progress)?;
        let responses = draw.answer(&self.test, &profiles, rng, progress)?;
        Ok((profiles, responses))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::stream;

    #[test]
    fn shares_and_success_rates_match_the_model() {
        let (success, shares) = ([0.1, 0.3, 0.5, 0.9], [0.1, 0.2, 0.3, 0.4]);
        let model = Model::listed(&Test::from_bits(&[0b11], 2), &success, &shares).unwrap();
        let (profiles, responses) =
            model.simulate(100_000, &mut stream(1, 0), Progress::unwatched()).unwrap();
        for cell in 0..4 {
            let students: Vec<usize> =
                (0..profiles.len()).filter(|&student| profiles[student].0 == cell as u64).collect();
            let right =
                students.iter().filter(|&&student| responses.row(student).n_right() == 1).count();
            assert!((students.len() as f64 / 1e5 - shares[cell]).abs() < 0.01);
            assert!((right as f64 / students.len() as f64 - success[cell]).abs() < 0.015);
        }
    }
}
