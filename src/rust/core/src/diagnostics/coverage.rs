//! What each group was asked on each occasion.

use ndarray::Array2;

use crate::{memory, Observations, Progress, Result, SkillSet, Test};

#[derive(Debug, Clone)]
pub struct Coverage {
    /// By cohort and skill, the rows with an answer or a label on it. Every occasion of the first
    /// group comes first, then those of the second, and so on.
    pub tested: Array2<i32>,
    /// On each occasion, the number of questions that anybody answered.
    pub questions_set: Vec<i32>,
}

impl Coverage {
    pub fn new(test: &Test, observations: &Observations, progress: Progress) -> Result<Self> {
        test.check(observations)?;
        let context = observations.context();
        let (n_groups, n_occasions) = context.shape();
        let mut tested = memory::table::<i32>(n_groups * n_occasions, test.n_skills())?;
        let mut answered = memory::table::<u8>(n_occasions, test.n_items())?;
        for (index, row) in observations.responses().rows().enumerate() {
            progress.check()?;
            let cohort = context.cohort(index);
            let [group, occasion] =
                [cohort.group, cohort.occasion].map(|x| x.unwrap_or(0) as usize);
            let mut skills = observations.labels(index).known();
            for (item, _) in row.answers() {
                skills = SkillSet(skills.0 | test.needs()[item].0);
                answered[[occasion, item]] = 1;
            }
            skills.iter().for_each(|skill| tested[[group * n_occasions + occasion, skill]] += 1);
        }
        let n_set = |occasion| {
            test.q().questions().map(|steps| i32::from(answered[[occasion, steps.start]])).sum()
        };
        Ok(Self { tested, questions_set: (0..n_occasions).map(n_set).collect() })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::observations::{Context, Sitting};

    #[test]
    fn skills_count_by_cohort_and_questions_by_occasion() {
        let sittings = [(0, 0), (0, 1), (1, 0), (1, 1)];
        let context = Context {
            groups: [0, 0, 1, 1].map(Some).to_vec(),
            sittings: sittings.map(|(student, occasion)| Sitting { student, occasion }).to_vec(),
            ..Context::default()
        };
        let codes = array![[1, 9, 9], [9, 9, 0], [0, 1, 9], [9, 9, 9]];
        let observations = Observations::of(codes).with(context).unwrap();
        let test = Test::from_bits(&[1, 3, 2], 2);
        let coverage = Coverage::new(&test, &observations, Progress::unwatched()).unwrap();
        assert_eq!(coverage.tested, array![[1, 0], [0, 1], [1, 1], [0, 0]]);
        assert_eq!(coverage.questions_set, [2, 1]);
    }
}
