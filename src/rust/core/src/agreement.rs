//! Agreement between two classifications: Equations 14 to 16 of Tao et al.

use crate::SkillSet;

#[derive(Debug, Clone, PartialEq)]
pub struct Agreement {
    /// The share of students on whom the two agree, for each skill.
    pub by_skill: Vec<f64>,
    /// Entry `k` is the share of students with at least `k + 1` skills right.
    pub par_at_least: Vec<f64>,
}

impl Agreement {
    pub fn new(estimate: &[SkillSet], truth: &[SkillSet], n_skills: usize) -> Self {
        assert_eq!(estimate.len(), truth.len());
        let mut errors_by_skill = vec![0usize; n_skills];
        let mut students_by_errors = vec![0usize; n_skills + 1];
        for (estimate, truth) in estimate.iter().zip(truth) {
            let errors = SkillSet(estimate.0 ^ truth.0);
            errors.iter().for_each(|skill| errors_by_skill[skill] += 1);
            students_by_errors[errors.count()] += 1;
        }
        let share = |students: usize| students as f64 / truth.len() as f64;
        Self {
            by_skill: errors_by_skill.iter().map(|errors| share(truth.len() - errors)).collect(),
            par_at_least: (0..n_skills)
                .map(|k| share(students_by_errors[..n_skills - k].iter().sum()))
                .collect(),
        }
    }

    /// The attribute-wise agreement rate.
    pub fn aar(&self) -> f64 {
        self.by_skill.iter().sum::<f64>() / self.by_skill.len() as f64
    }

    /// The pattern-wise agreement rate.
    pub fn par(&self) -> f64 {
        self.par_at_least[self.par_at_least.len() - 1]
    }

    /// PAR(K - 1): the share of students with at most one skill wrong.
    pub fn par_k_minus_1(&self) -> f64 {
        self.par_at_least.iter().copied().nth_back(1).unwrap_or(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_match_a_count_by_hand() {
        let agreement = Agreement::new(
            &[0b11, 0b01, 0b00, 0b10].map(SkillSet),
            &[0b11, 0b11, 0b11, 0b10].map(SkillSet),
            2,
        );
        assert_eq!(agreement.by_skill, [0.75, 0.5]);
        assert_eq!(agreement.par_at_least, [0.75, 0.5]);
        assert_eq!((agreement.aar(), agreement.par()), (0.625, 0.5));
        assert_eq!(agreement.par_k_minus_1(), 0.75);
        assert_eq!(Agreement::new(&[SkillSet(0)], &[SkillSet(1)], 1).par_k_minus_1(), 1.0);
    }
}
