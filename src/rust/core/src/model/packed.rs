//! A model's probabilities of success in few numbers, for storing items of many skills.
//!
//! The sampler gives such an item a smooth shape. With the *lift* of a pattern running from 0
//! with no skill to 1 with all, adding a skill whose lift alone is `a` takes a lift `l` to
//! `l + a * (1 + curve * l)`. So both ends, the curve and a number for each skill give every cell.

use super::Model;
use crate::error::ensure;
use crate::{memory, Result, Test};

/// Items of up to this many skills keep their cells.
const MOST_UNPACKED_SKILLS: usize = 6;
/// Far below what any result shows, and far above rounding.
const TOLERANCE: f64 = 1e-10;

impl Model {
    /// Each draw's `success`, packed. `None` if that would save little, or change a probability.
    pub fn packed_success(&self) -> Option<Vec<Vec<f64>>> {
        if self.draws.len() == 1 || 2 * packed_len(&self.test) > self.test.n_cells() {
            return None;
        }
        self.draws.iter().map(|draw| pack(&self.test, &draw.success)).collect()
    }
}

/// How many numbers a packed draw has.
pub fn packed_len(test: &Test) -> usize {
    test.needs().iter().map(|needs| item_len(needs.count())).sum()
}

fn item_len(n_skills: usize) -> usize {
    if n_skills > MOST_UNPACKED_SKILLS {
        3 + n_skills
    } else {
        1 << n_skills
    }
}

fn pack(test: &Test, success: &[f64]) -> Option<Vec<f64>> {
    let (mut packed, mut again) = (Vec::new(), Vec::new());
    for (item, needs) in test.needs().iter().enumerate() {
        let (cells, n_skills, first) = (&success[test.cells(item)], needs.count(), packed.len());
        if n_skills <= MOST_UNPACKED_SKILLS {
            packed.extend(cells);
            continue;
        }
        let (top, half) = (cells.len() - 1, (1 << (n_skills / 2)) - 1);
        let lift = |pattern: usize| (cells[pattern] - cells[0]) / (cells[top] - cells[0]);
        // The two halves of the skills add up to a lift of 1, unless nothing less has any.
        let (low, high) = (lift(half), lift(top ^ half));
        let curve = if low * high == 0.0 { 0.0 } else { (1.0 - low - high) / (low * high) };
        packed.extend([cells[0], cells[top], curve]);
        packed.extend((0..n_skills).map(|skill| lift(1 << skill)));

        again.clear();
        unpack_item(&packed[first..], &mut again);
        if !again.iter().zip(cells).all(|(a, b)| (a - b).abs() < TOLERANCE) {
            return None;
        }
    }
    Some(packed)
}

/// The probability of success in each cell, from one packed draw.
pub fn unpack(test: &Test, mut packed: &[f64]) -> Result<Vec<f64>> {
    ensure(packed.len() == packed_len(test), "the model's parameters do not match its Q-matrix")?;
    let mut success = memory::with_room(test.n_cells())?;
    for needs in test.needs() {
        let own;
        (own, packed) = packed.split_at(item_len(needs.count()));
        match needs.count() > MOST_UNPACKED_SKILLS {
            true => unpack_item(own, &mut success),
            false => success.extend(own),
        }
    }
    Ok(success)
}

fn unpack_item(packed: &[f64], success: &mut Vec<f64>) {
    let (&[none, all, curve], alone) = packed.split_first_chunk().expect("it has both ends");
    let first = success.len();
    success.resize(first + (1 << alone.len()), 0.0);
    let cells = &mut success[first..];
    for (skill, alone) in alone.iter().enumerate() {
        let (without, with) = cells.split_at_mut(1 << skill);
        for (with, without) in with.iter_mut().zip(&*without) {
            *with = without + alone * (1.0 + curve * without);
        }
    }
    cells.iter_mut().for_each(|cell| *cell = none + (all - none) * cell.clamp(0.0, 1.0));
    cells[cells.len() - 1] = all;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smooth_items_come_back_and_any_other_is_not_packed() {
        let test = Test::from_bits(&[0b101, 0xff, 0x1fd], 9);
        let shapes: [fn(f64) -> f64; 5] = [
            |held| f64::from(held == 1.0),
            |held| f64::from(held > 0.0),
            |held| held,
            |held| (5.0 * held).exp_m1() / 5f64.exp_m1(),
            |held| (-3.0 * held).exp_m1() / (-3f64).exp_m1(),
        ];
        for shape in shapes {
            let weight = |skills: crate::SkillSet| skills.iter().map(|k| 1 + k * k).sum::<usize>();
            let held = |(item, held)| weight(held) as f64 / weight(test.needs()[item]) as f64;
            let mut success: Vec<f64> =
                test.patterns().map(|p| 0.1 + 0.8 * shape(held(p))).collect();
            let packed = pack(&test, &success).unwrap();
            assert_eq!(packed.len(), 4 + 2 * 11);
            let again = unpack(&test, &packed).unwrap();
            assert!(again.iter().zip(&success).all(|(a, b)| (a - b).abs() < 1e-12));
            assert!(unpack(&test, &packed[1..]).is_err());
            for other in [success[30] + 1e-6, f64::NAN] {
                success[30] = other;
                assert!(pack(&test, &success).is_none());
            }
        }
    }
}
