//! Items that keep what an earlier model learnt.
//!
//! They go through its draws and never hear of the new answers, so a class cannot change what
//! "mastered" means, and still bears their uncertainty.

use std::ops::Range;

use super::items::Items;
use crate::error::ensure;
use crate::model::Model;
use crate::{Arrangement, Result, SkillSet, Test};

/// A draw stays for this many sweeps, in which the students can follow it.
const SWEEPS_PER_DRAW: usize = 4;
/// Multiples of this spread evenly over any range, however many there are.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// An earlier model, and which of its items and skills each of the present ones is, if any.
#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub model: &'a Model,
    pub items: &'a [Option<usize>],
    pub skills: &'a [Option<usize>],
}

/// An anchor, for the arranged test.
pub(super) struct Pins<'a> {
    model: &'a Model,
    /// Each shared item, with the model's cell for each of its patterns.
    cells: Vec<(usize, Vec<usize>)>,
    /// The model's allowance for misfit in each skill that a shared item needs, and 1 in the others.
    pub sharpness: Vec<f64>,
}

impl<'a> Pins<'a> {
    pub fn new(anchor: Anchor<'a>, test: &Test, arrangement: &Arrangement) -> Result<Self> {
        let earlier = anchor.model.test();
        ensure(
            (anchor.items.len(), anchor.skills.len()) == (test.n_items(), test.n_skills())
                && anchor.items.iter().flatten().all(|&item| item < earlier.n_items())
                && anchor.skills.iter().flatten().all(|&skill| skill < earlier.n_skills()),
            "the anchor is for another test",
        )?;
        let test = arrangement.test(test)?;
        let old_skill = |skill: usize| anchor.skills[arrangement.skills[skill]];
        let old_set =
            |skills: SkillSet| -> SkillSet { skills.iter().filter_map(old_skill).collect() };
        let (mut cells, mut needed) = (Vec::<(usize, Vec<usize>)>::new(), SkillSet::NONE);
        for (item, held) in test.patterns() {
            let Some(old) = anchor.items[arrangement.items[item]] else { continue };
            if held == SkillSet::NONE {
                let (needs, old_needs) = (test.needs()[item], earlier.needs()[old]);
                let is_same = old_set(needs) == old_needs && needs.count() == old_needs.count();
                ensure(is_same, "a shared item needs other skills in the anchor")?;
                needed.0 |= needs.0;
                cells.push((item, Vec::new()));
            }
            cells
                .last_mut()
                .expect("no skills come first")
                .1
                .push(earlier.cell(old, old_set(held)));
        }
        let sharpness = (0..test.n_skills()).map(|skill| {
            let old = old_skill(skill).filter(|_| needed.has(skill));
            old.map_or(1.0, |old| anchor.model.scoring().sharpness[old])
        });
        Ok(Self { model: anchor.model, cells, sharpness: sharpness.collect() })
    }

    /// Sets the shared items for a sweep of a chain.
    pub fn apply(&self, items: &mut Items, chain: usize, sweep: usize) {
        if sweep % SWEEPS_PER_DRAW != 0 {
            return;
        }
        let own = self.draws_of(chain);
        let success = &self.model.draws()[own.start + sweep / SWEEPS_PER_DRAW % own.len()].success;
        for (item, cells) in &self.cells {
            let item = &mut items.each[*item];
            item.shape().inspect(|&shape| items.census.remove(shape));
            item.pin(cells.iter().map(|&cell| success[cell]));
        }
    }

    /// Each chain follows one of the model's, since those may be in different modes.
    fn draws_of(&self, chain: usize) -> Range<usize> {
        let draws = self.model.draws();
        let place = ((chain as f64 * GOLDEN_RATIO).fract() * draws.len() as f64) as usize;
        let is_other = |&other: &usize| draws[other].chain != draws[place].chain;
        let first = (0..place).rfind(is_other).map_or(0, |before| before + 1);
        first..(place..draws.len()).find(is_other).unwrap_or(draws.len())
    }
}
