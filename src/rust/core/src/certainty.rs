//! How often a set of classes should be right, in a posterior's view.

use ndarray::ArrayView2;

use crate::SkillSet;

/// For each skill, the expected share of students whose class is right about it.
pub fn expected_accuracy(mastery: ArrayView2<f64>, classes: &[SkillSet]) -> Vec<f64> {
    let by_skill = mastery.columns().into_iter().enumerate().map(|(skill, mastery)| {
        let chances = mastery
            .iter()
            .zip(classes)
            .map(|(&p, class)| if class.has(skill) { p } else { 1.0 - p });
        chances.sum::<f64>() / classes.len() as f64
    });
    by_skill.collect()
}

/// For each skill, the chance that two independent draws from a student's posterior agree, over
/// the students: the consistency index of Wang, Song, Chen, Meng and Ding (2015).
pub fn expected_consistency(mastery: ArrayView2<f64>) -> Vec<f64> {
    let by_skill = mastery.columns().into_iter().map(|mastery| {
        mastery.iter().map(|p| p * p + (1.0 - p) * (1.0 - p)).sum::<f64>() / mastery.len() as f64
    });
    by_skill.collect()
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn consistency_runs_from_a_coin_toss_to_certainty() {
        let mastery = array![[0.5, 1.0, 0.75], [0.5, 0.0, 0.25]];
        assert_eq!(expected_consistency(mastery.view()), [0.5, 1.0, 0.625]);
    }

    #[test]
    fn a_class_against_the_odds_counts_its_smaller_chance() {
        let accuracy = expected_accuracy(
            array![[0.75, 0.25], [0.5, 1.0]].view(),
            &[SkillSet(0b11), SkillSet(0b10)],
        );
        assert_eq!(accuracy, [0.625, 0.625]);
    }
}
