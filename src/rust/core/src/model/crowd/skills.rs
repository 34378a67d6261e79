//! Drawing one skill for a whole crowd.

use rand::Rng;

use super::Crowd;
use crate::model::conditionals::{band_of, Conditionals, BANDS};
use crate::population::LEVELS;
use crate::simd::{Simd, Vector};
use crate::{Labels, SkillSet};

impl Crowd {
    /// The answers' evidence is multiplied by `trust`.
    #[inline(always)]
    pub(super) fn draw_skill<S: Simd>(
        &mut self,
        simd: S,
        skill: usize,
        (conditionals, trust): (&Conditionals, f32),
    ) {
        let is_bound = self.bound.has(skill);
        if is_bound {
            self.find_moving(skill);
        }
        self.own_chances(skill).fill(0.0);
        match conditionals.has_bands() {
            true => self.weigh::<BANDS>(skill, conditionals.by_band.as_flattened()),
            false => self.weigh::<1>(skill, &conditionals.terms),
        }
        let chances = &mut self.chances[skill * self.stride..][..self.stride];
        let odds = &conditionals.odds[skill];
        for (logit, &level) in chances.iter_mut().zip(&self.levels) {
            *logit = odds[usize::from(level) % LEVELS] + trust * *logit;
        }
        if let Some(odds) = conditionals.label_odds.as_ref().filter(|_| is_bound) {
            for ((logit, labels), moving) in chances.iter_mut().zip(&self.labels).zip(&self.moving)
            {
                let labelled = SkillSet(moving.0 & labels.known().0).iter();
                *logit += labelled
                    .map(|k| if labels.held.has(k) { odds[k] } else { -odds[k] })
                    .sum::<f32>();
            }
        }
        let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
        for chance in Vector::slice_mut(simd, chances) {
            *chance = one / (one + (zero - *chance).exp());
        }
        if is_bound {
            return self.move_bound(skill, conditionals.label_odds.is_none());
        }
        for ((profile, rng), &chance) in
            self.profiles.iter_mut().zip(&mut self.streams).zip(&*chances)
        {
            *profile = profile.with(skill, rng.random::<f32>() < chance);
        }
    }

    #[inline(always)]
    fn own_chances(&mut self, skill: usize) -> &mut [f32] {
        &mut self.chances[skill * self.stride..][..self.stride]
    }

    /// The skills that each student gains or loses if `skill` joins or leaves those learnt.
    fn find_moving(&mut self, skill: usize) {
        self.moving.clear();
        let students = self.profiles.iter().zip(&self.hidden).zip(&self.exceptions);
        self.moving.extend(students.map(|((&profile, hidden), &is_exception)| {
            let learnt = SkillSet(profile.0 | hidden.0).with(skill, !profile.has(skill));
            let hierarchy = self.test.hierarchy();
            let other = if is_exception { learnt } else { hierarchy.prune_from(profile, learnt) };
            SkillSet(other.0 ^ profile.0)
        }));
    }

    /// Adds each student's log-likelihood with the skill, and all that moves with it, less that
    /// without. `terms` has `N` bands for each slot.
    #[inline(always)]
    fn weigh<const N: usize>(&mut self, skill: usize, terms: &[f32]) {
        let n_students = self.profiles.len();
        let evidence = &mut self.chances[skill * self.stride..][..n_students];
        let levels = &self.levels[..n_students];
        let band = |student: usize| if N > 1 { band_of(levels[student].into()) } else { 0 };
        let items = self.affected[skill].iter().map(|&place| &self.items[place as usize]);
        if !self.prerequisites.has(skill) {
            for item in items {
                let terms = &terms[N * item.slots.start..N * item.slots.end];
                let step = 2 << (item.needs.0 & ((1 << skill) - 1)).count_ones();
                self.answers.each_slot(
                    item.answers(),
                    &self.profiles,
                    #[inline(always)]
                    |student, slot| {
                        let [with, without] = [slot | step, slot & !step];
                        evidence[student] +=
                            terms[N * with + band(student)] - terms[N * without + band(student)];
                    },
                );
            }
            return;
        }
        for (sign, kept) in [(1.0, u64::MAX), (-1.0, 0)] {
            let sides = self.profiles.iter().zip(&self.moving);
            self.side.clear();
            self.side
                .extend(sides.map(|(own, moving)| SkillSet(own.0 & !moving.0 | moving.0 & kept)));
            for item in items.clone() {
                let terms = &terms[N * item.slots.start..N * item.slots.end];
                self.answers.each_slot(
                    item.answers(),
                    &self.side,
                    #[inline(always)]
                    |student, slot| evidence[student] += sign * terms[N * slot + band(student)],
                );
            }
        }
    }

    /// Draws a skill that may be out of reach, take others with it, or be fixed by labels.
    fn move_bound(&mut self, skill: usize, are_labels_sure: bool) {
        let chances = &mut self.chances[skill * self.stride..][..self.stride];
        for (student, profile) in self.profiles.iter_mut().enumerate() {
            let (moving, held) = (self.moving[student], profile.has(skill));
            let labels = self.labels.get(student).unwrap_or(&Labels::NONE);
            if !moving.has(skill) || are_labels_sure && moving.has_any(labels.known()) {
                chances[student] = f32::from(u8::from(held));
            }
            if (self.streams[student].random::<f32>() < chances[student]) != held {
                let learnt = SkillSet(profile.0 | self.hidden[student].0).with(skill, !held);
                profile.0 ^= moving.0;
                self.hidden[student] = SkillSet(learnt.0 & !profile.0);
            }
        }
    }
}
