//! Keeping "mastered" the better side of every skill.
//!
//! The likelihood alone cannot tell a skill from its absence: in G-DINA and the additive
//! models, swapping the two changes nothing.

use std::collections::HashMap;

use super::climb::Point;
use super::problem::{Parameters, Problem};

use crate::{SkillSet, Test};

/// The skills whose masters do worse than students who differ from them in that skill alone.
/// Differences are pooled over items and patterns with Mantel and Haenszel's weights.
pub(super) fn reversed_skills(test: &Test, point: &Point) -> SkillSet {
    // Less than this is rounding: the skill has no effect either way.
    const NO_EFFECT: f64 = 1e-6;
    let students = |cell: usize| point.answers[cell][0] + point.answers[cell][1];
    let effect = |skill: usize| -> f64 {
        let differences = cell_pairs(test, skill).map(|(without, with)| {
            let weight = 1.0 / (1.0 / students(without) + 1.0 / students(with));
            weight * (point.at.success[with] - point.at.success[without])
        });
        differences.sum()
    };
    (0..test.n_skills()).filter(|&skill| effect(skill) < -NO_EFFECT).collect()
}

/// The cells that differ only in `skill`: the one without it, then the one with it.
fn cell_pairs(test: &Test, skill: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
    let items = (0..test.n_items()).filter(move |&item| test.needs()[item].has(skill));
    items.flat_map(move |item| {
        let first = test.cells(item).start;
        let bit = test.cell(item, SkillSet::NONE.with(skill, true)) - first;
        let lacking = test.cells(item).filter(move |cell| (cell - first) & bit == 0);
        lacking.map(move |cell| (cell, cell + bit))
    })
}

impl Problem {
    /// The skills that can be swapped with their absence at no cost in likelihood.
    pub(super) fn symmetric_skills(&self) -> SkillSet {
        let test = self.space.test();
        let pools_cells = self.model.gate().is_some();
        let is_gated = |skill: usize| {
            pools_cells && test.needs().iter().any(|needs| needs.has(skill) && needs.count() > 1)
        };
        let is_ranked = |skill: usize| {
            test.hierarchy()
                .rules()
                .iter()
                .any(|rule| rule.skill == skill || rule.any_of.has(skill))
        };
        (0..test.n_skills()).filter(|&skill| !is_gated(skill) && !is_ranked(skill)).collect()
    }

    /// The reversed skills that no swap can put right.
    pub(super) fn lost_skills(&self, point: &Point) -> SkillSet {
        SkillSet(reversed_skills(self.space.test(), point).0 & !self.symmetric_skills().0)
    }

    /// Swaps each of `skills`, which must be symmetric, with its absence.
    pub(super) fn swap(&self, parameters: &mut Parameters, skills: SkillSet) {
        for (without, with) in skills.iter().flat_map(|skill| cell_pairs(self.space.test(), skill))
        {
            parameters.success.swap(without, with);
        }
        let profiles = self.space.profiles();
        let place_of: HashMap<u64, usize> = profiles.iter().map(|p| p.0).zip(0..).collect();
        let places: Vec<usize> = profiles.iter().map(|p| place_of[&(p.0 ^ skills.0)]).collect();
        let groups = parameters.shares.chunks_exact(profiles.len());
        parameters.shares = groups.flat_map(|own| places.iter().map(|&at| own[at])).collect();
    }
}
