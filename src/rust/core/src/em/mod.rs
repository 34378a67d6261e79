//! Maximum likelihood by EM, for G-DINA and the models nested in it.
//!
//! Groups share the items, and each has free shares. Sampling weights make it a pseudo-likelihood.

mod additive;
mod climb;
mod items;
mod meaning;
mod problem;
mod search;

use climb::Climb;
use meaning::reversed_skills;
use ndarray::Array2;
use problem::Problem;
pub use search::Settings;

use crate::error::ensure;
use crate::likelihood::Sample;
use crate::model::{Draw, Model};
use crate::observations::Collapsed;
use crate::population::{Cohorts, Population, Shares};
use crate::{Arrangement, Observations, Progress, Result, SkillSet, Test};

#[derive(Debug, Clone)]
pub struct Estimate {
    pub model: Model,
    pub log_likelihood: f64,
    pub n_parameters: usize,
    pub converged: bool,
    /// The E-steps from the winning start.
    pub iterations: usize,
    /// Skills whose masters do worse, where no start avoided that.
    pub reversed: SkillSet,
}

/// The estimate, and each student's mastery probabilities under it.
pub fn fit(
    test: &Test,
    observations: &Observations,
    settings: Settings,
    progress: Progress,
) -> Result<(Estimate, Array2<f64>)> {
    test.check(observations)?;
    ensure(observations.labelled_skills() == SkillSet::NONE, "EM takes no labels")?;
    let context = observations.context();
    ensure(
        context.sittings.is_empty() && !context.groups.contains(&None),
        "EM takes no occasions, and no unknown group",
    )?;
    let arrangement = Arrangement::of_responses(test.q(), observations.responses());
    let data = arrangement.observations(observations, progress)?.collapse(progress)?;
    let found = maximise(&arrangement.test(test)?, &data, settings, progress.part(0.95))?;
    let back = arrangement.inverse();
    let model = found.model.arranged(&back)?;
    let rows = back.observations(&data.rows, progress)?;
    let posterior = model.posterior(&rows, None, progress.part(0.05))?;
    let estimate = Estimate { model, reversed: back.set(found.reversed), ..found };
    Ok((estimate, data.expand(posterior.mastery.view(), progress)?))
}

fn maximise(
    test: &Test,
    data: &Collapsed,
    settings: Settings,
    progress: Progress,
) -> Result<Estimate> {
    ensure(data.n_students() > 0 && settings.starts > 0, "EM needs a student and a start")?;
    let mut problem = Problem::new(settings.model, test)?.with_steps_eased(data);
    let sample = Sample::new(&problem.space, data, progress)?;
    let n: f64 = sample.group_sizes.iter().sum();
    ensure(n > 0.0, "no student with an answer has any weight")?;
    problem.parts = sample.group_sizes.iter().map(|size| size / n).collect();
    let mut climb = search::race(&problem, &sample, settings, progress)?;
    // The groups are given, so their own likelihood is taken out.
    let present = problem.parts.iter().filter(|&&part| part > 0.0);
    climb.point.log_likelihood -= present.map(|part| n * part * part.ln()).sum::<f64>();
    estimate(&problem, climb, settings.tolerance)
}

/// The pooled population and each group's, from `shares` of all students. A group that nothing is
/// known about is like the pool.
fn populations(problem: &Problem, shares: &[f64]) -> (Population, Option<Cohorts>) {
    let profiles = problem.space.profiles();
    let listed = |values| Population::Listed(Shares { profiles: profiles.clone(), values });
    let groups = shares.chunks_exact(profiles.len());
    let total = |profile: usize| groups.clone().map(|own| own[profile]).sum::<f64>().min(1.0);
    let pooled = listed((0..profiles.len()).map(total).collect());
    let own = groups.clone().map(|own| match own.iter().sum::<f64>() {
        0.0 => pooled.clone(),
        part => listed(own.iter().map(|share| share / part).collect()),
    });
    let cohorts = (groups.len() > 1).then(|| Cohorts::Free(own.collect()));
    (pooled, cohorts)
}

fn estimate(problem: &Problem, climb: Climb, tolerance: f64) -> Result<Estimate> {
    let (test, profiles) = (problem.space.test(), problem.space.profiles());
    let (converged, lost) = (climb.change() <= tolerance, problem.lost_skills(&climb.point));
    let swapped = SkillSet(reversed_skills(test, &climb.point).0 & !lost.0);
    let mut found = climb.point.at;
    problem.swap(&mut found, swapped);
    let (population, cohorts) = populations(problem, &found.shares);
    let draw = Draw { success: found.success, population, cohorts, chain: 0 };
    let n_groups = problem.parts.iter().filter(|&&part| part > 0.0).count();
    let items = (0..test.n_items())
        .map(|item| problem.model.n_parameters(&problem.reachable[test.cells(item)]));
    Ok(Estimate {
        n_parameters: items.sum::<usize>() + n_groups * (profiles.len() - 1),
        model: Model::new(test.clone(), vec![draw])?,
        log_likelihood: climb.point.log_likelihood,
        converged,
        iterations: climb.iterations,
        reversed: lost,
    })
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::problem::Parameters;
    use super::*;
    use crate::hierarchy::tests::convergent;
    use crate::likelihood::Expectation;
    use crate::observations::Context;
    use crate::random::stream;
    use crate::{Hierarchy, ItemModel};

    pub const MODELS: [ItemModel; 6] = [
        ItemModel::Gdina,
        ItemModel::Dina,
        ItemModel::Dino,
        ItemModel::Acdm,
        ItemModel::Rrum,
        ItemModel::Llm,
    ];

    /// Random tests and classes. Every second has missing answers, and every third a hierarchy.
    pub fn cases(n: u64) -> impl Iterator<Item = (Test, Collapsed)> {
        (0..n).map(|case| {
            let mut rng = stream(case, 0);
            let hierarchy = if case % 3 == 2 { convergent() } else { Hierarchy::flat(3) };
            let n_skills = hierarchy.n_skills();
            let needs = (0..12).map(|item| 1 << (item % n_skills) | rng.random_range(0..8));
            let test = Test::from_bits(&needs.collect::<Vec<u64>>(), n_skills).under(hierarchy);
            let truth =
                Problem::new(MODELS[0], &test).unwrap().start(MODELS[0], Some(stream(case, 9)));
            let model = Model::listed(&test, &truth.success, &truth.shares).unwrap();
            let (_, responses) = model.students([400, 8, 60, 150][case as usize % 4], &mut rng);
            let responses =
                responses.responses().filter(|_| case % 2 == 0 || !rng.random_bool(0.2));
            (test, Observations::from(responses).collapsed())
        })
    }

    fn settings(model: ItemModel, starts: usize) -> Settings {
        Settings { model, tolerance: 1e-5, max_iterations: 5000, starts, seed: 1 }
    }

    #[test]
    fn the_likelihood_is_the_models_and_restarts_never_lower_it() {
        for (test, data) in cases(4) {
            for model in MODELS {
                let [once, best] = [1, 8].map(|starts| {
                    maximise(&test, &data, settings(model, starts), Progress::unwatched()).unwrap()
                });
                assert!(best.converged);
                assert!(
                    best.log_likelihood >= once.log_likelihood || best.reversed != once.reversed
                );
                let scored = best.model.posterior(&data.rows, None, Progress::unwatched()).unwrap();
                let total: f64 = data.row_of.iter().map(|&row| scored.log_likelihood[row]).sum();
                assert!((total - best.log_likelihood).abs() < 1e-8);
            }
        }
    }

    #[test]
    fn a_fit_comes_back_in_the_order_of_its_students_items_and_skills() {
        let (test, data) = cases(3).last().unwrap();
        let responses = data.rows.select(&data.row_of).unwrap();
        let nobody = Progress::unwatched();
        let (estimate, mastery) = fit(&test, &responses, settings(MODELS[0], 2), nobody).unwrap();
        assert_eq!(estimate.model.test(), &test);
        let scored = estimate.model.score(&responses, nobody).unwrap();
        assert_eq!(mastery, scored.mastery);
        assert!((scored.log_likelihood.iter().sum::<f64>() - estimate.log_likelihood).abs() < 1e-8);
    }

    #[test]
    fn with_groups_and_weights_the_fit_is_that_of_repeated_students_in_their_own_populations() {
        let nobody = Progress::unwatched();
        for (test, data) in cases(4) {
            let students = data.rows.select(&data.row_of).unwrap();
            // A group of one, a group without weight, and one that is absent.
            let group = |row: usize| Some([4, 2].get(row).copied().unwrap_or(row as u32 % 2));
            let times = |row: usize| (row + 2) % 3;
            let rows = 0..students.n_students();
            let grouped =
                Context { groups: rows.clone().map(group).collect(), ..Context::default() };
            let weights = rows.clone().map(|row| 0.25 * times(row) as f32).collect();
            let weighted = students.clone().with(Context { weights, ..grouped.clone() }).unwrap();
            let copies: Vec<_> = rows.flat_map(|row| vec![row; times(row)]).collect();
            let repeated = students.with(grouped).unwrap().select(&copies).unwrap();

            let (found, _) = fit(&test, &weighted, settings(MODELS[1], 8), nobody).unwrap();
            let (other, _) = fit(&test, &repeated, settings(MODELS[1], 8), nobody).unwrap();
            let scored = found.model.score(&repeated, nobody).unwrap();
            let total: f64 = scored.log_likelihood.iter().sum();
            let scale = copies.len() as f64 / weighted.n_students() as f64;
            assert!((total - scale * found.log_likelihood).abs() < 1e-6);
            assert!(copies.len() < 100 || (total - other.log_likelihood).abs() < 0.05);
            let n_profiles = found.model.draws()[0].population.values().len();
            assert_eq!(found.n_parameters, 24 + 3 * (n_profiles - 1));
        }
    }

    #[test]
    fn a_skill_that_swapped_its_meaning_is_swapped_back() {
        let (test, data) = cases(1).next().unwrap();
        let good = maximise(&test, &data, settings(MODELS[0], 1), Progress::unwatched()).unwrap();
        let problem = Problem::new(MODELS[0], &test).unwrap();
        let Draw { success, population, .. } = good.model.draws()[0].clone();
        let mut swapped = Parameters { success, shares: population.values().to_vec() };
        problem.swap(&mut swapped, SkillSet(0b101));
        let sample = Sample::new(&problem.space, &data, Progress::unwatched()).unwrap();
        let climb =
            Climb::new(&problem, &mut Expectation::new(&sample, Progress::unwatched()), swapped)
                .unwrap();
        assert!((climb.point.log_likelihood - good.log_likelihood).abs() < 1e-8);
        assert_eq!(reversed_skills(&test, &climb.point), SkillSet(0b101));
        assert_eq!(estimate(&problem, climb, 1e-5).unwrap().model.draws(), good.model.draws());
    }
}
