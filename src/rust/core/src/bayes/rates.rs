//! The shares of these very students who hold, learn and forget each skill, from their drawn profiles.

use ndarray::{s, Array2, Array3, ArrayView1, Axis};

use crate::observations::{Cohort, Collapsed};
use crate::SkillSet;

/// The probability beyond each end of an interval.
const TAIL: f64 = 0.025;

/// Posterior means with 95% intervals, a column for each skill. NaN is a share of nobody.
#[derive(Debug, Clone)]
pub struct Intervals {
    pub mean: Array2<f64>,
    pub lower: Array2<f64>,
    pub upper: Array2<f64>,
}

/// Each has a row for every occasion of the first group, then of the second, and so on.
#[derive(Debug, Clone)]
pub struct Rates {
    pub held: Intervals,
    /// Of those who are [`Followed`] and lacked the skill then.
    pub learnt: Intervals,
    /// Of those who held it then.
    pub forgot: Intervals,
    pub followed: Vec<Followed>,
}

/// The latest earlier occasion that any of a cohort's students sat, and how many of them did.
/// Classes may be tested on different days, so it need not be the one just before.
#[derive(Debug, Clone, Copy, Default)]
pub struct Followed {
    pub since: Option<u32>,
    pub n_students: u32,
}

/// How some students fall into cohorts.
pub(super) struct Layout<'a> {
    data: &'a Collapsed,
    n_occasions: usize,
    n_skills: usize,
    followed: Vec<Followed>,
}

/// The shares at one sweep.
#[derive(Debug, Clone)]
pub(super) struct Snapshot {
    overall: Array3<f32>,
    /// Held, and with occasions also learnt and forgotten: by cohort and skill.
    cohorts: Array3<f32>,
}

impl<'a> Layout<'a> {
    pub fn new(data: &'a Collapsed, n_skills: usize) -> Self {
        let (n_groups, n_occasions) = data.rows.context().shape();
        let followed = vec![Followed::default(); n_groups * n_occasions];
        let mut layout = Self { data, n_occasions, n_skills, followed };
        for row in 0..data.counts.len() {
            let (place, since) = layout.locate(row);
            let own = &mut layout.followed[place];
            if since > own.since {
                *own = Followed { since, n_students: 0 };
            }
            own.n_students += u32::from(since.is_some() && since == own.since);
        }
        layout
    }

    /// A row's cohort, and the occasion of the student's row before.
    #[inline]
    fn locate(&self, row: usize) -> (usize, Option<u32>) {
        let context = self.data.rows.context();
        let Cohort { group, occasion } = context.cohort(row);
        let before = row.checked_sub(1).filter(|&before| context.is_one_student(before, row));
        let place = group.unwrap_or(0) as usize * self.n_occasions + occasion.unwrap_or(0) as usize;
        (place, before.map(|before| context.sittings[before].occasion))
    }

    /// `profiles` are in the order of [`Collapsed::sorted_rows`].
    pub fn snapshot(&self, profiles: &[SkillSet]) -> Snapshot {
        let shape = (if self.n_occasions > 1 { 3 } else { 1 }, self.followed.len(), self.n_skills);
        // The weight of those who could have each outcome, and of those who did.
        let mut sums = vec![[0.0f64; 2]; shape.0 * shape.1 * shape.2];
        for (index, (row, profile)) in self.data.sorted_rows().zip(profiles).enumerate() {
            let ((place, since), weight) = (self.locate(row), self.data.rows.context().weight(row));
            let mut add = |kind: usize, could: u64, did: u64| {
                let own = &mut sums[(kind * shape.1 + place) * shape.2..][..shape.2];
                for (skill, sums) in own.iter_mut().enumerate() {
                    let bits = [could, could & did].map(|set| f64::from((set >> skill & 1) as u8));
                    *sums = [sums[0] + weight * bits[0], sums[1] + weight * bits[1]];
                }
            };
            add(0, u64::MAX, profile.0);
            if since.is_some() && since == self.followed[place].since {
                add(1, !profiles[index - 1].0, profile.0);
                add(2, profiles[index - 1].0, !profile.0);
            }
        }
        let sums = Array3::from_shape_vec(shape, sums).expect("the length is the shape's");
        let share = |[could, did]: [f64; 2]| (did / could) as f32;
        let total =
            |sums: ArrayView1<[f64; 2]>| sums.fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        let overall = sums.slice(s![..1, .., ..]).map_axis(Axis(1), total).insert_axis(Axis(1));
        Snapshot { overall: overall.mapv(share), cohorts: sums.mapv(share) }
    }

    /// The share of all rows that hold each skill, and the cohorts' shares.
    pub fn summarise<'s>(self, all: impl Iterator<Item = &'s Snapshot>) -> (Intervals, Rates) {
        let (overall, cohorts): (Vec<_>, Vec<_>) =
            all.map(|one| (&one.overall, &one.cohorts)).unzip();
        let [held, learnt, forgot] = [0, 1, 2].map(|kind| Intervals::of(&cohorts, kind));
        (Intervals::of(&overall, 0), Rates { held, learnt, forgot, followed: self.followed })
    }
}

impl Intervals {
    /// They have no rows if the tables lack that `kind`.
    fn of(tables: &[&Array3<f32>], kind: usize) -> Self {
        let (n_kinds, n_rows, n_skills) = tables[0].dim();
        let shape = (if kind < n_kinds { n_rows } else { 0 }, n_skills);
        let summaries = Array2::from_shape_fn(shape, |(row, skill)| {
            let shares = tables.iter().map(|table| f64::from(table[[kind, row, skill]]));
            let mut shares: Vec<f64> = shares.filter(|share| !share.is_nan()).collect();
            shares.sort_unstable_by(f64::total_cmp);
            let (n, tail) = (shares.len(), (shares.len() as f64 * TAIL) as usize);
            match n {
                0 => [f64::NAN; 3],
                _ => [shares.iter().sum::<f64>() / n as f64, shares[tail], shares[n - 1 - tail]],
            }
        });
        let [mean, lower, upper] = [0, 1, 2].map(|part| summaries.mapv(|summary| summary[part]));
        Self { mean, lower, upper }
    }

    fn with_skills(&self, skills: &[usize]) -> Self {
        let select = |table: &Array2<f64>| table.select(Axis(1), skills);
        Self { mean: select(&self.mean), lower: select(&self.lower), upper: select(&self.upper) }
    }
}

impl Rates {
    pub(super) fn with_skills(&self, skills: &[usize]) -> Self {
        let [held, learnt, forgot] =
            [&self.held, &self.learnt, &self.forgot].map(|own| own.with_skills(skills));
        Self { held, learnt, forgot, followed: self.followed.clone() }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::observations::{Context, Sitting};
    use crate::Observations;

    #[test]
    fn shares_are_weighted_and_changes_count_from_the_latest_occasion_sat() {
        // One student learns, one does not, and one misses the middle occasion.
        let sittings = [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 2)];
        let sittings = sittings.map(|(student, occasion)| Sitting { student, occasion }).to_vec();
        let context =
            Context { sittings, weights: vec![3.0, 3.0, 1.0, 1.0, 1.0, 1.0], ..Context::default() };
        let codes = array![[0], [1], [0], [0], [1], [0]];
        let data = Observations::of(codes).with(context).unwrap().collapsed();
        let answer = |row| SkillSet(data.rows.responses().row(row).n_right() as u64);
        let profiles: Vec<_> = data.sorted_rows().map(answer).collect();
        let layout = Layout::new(&data, 1);
        let snapshot = layout.snapshot(&profiles);
        let (overall, rates) = layout.summarise([snapshot].iter());
        let percent =
            |shares: &Intervals| shares.mean.mapv(|share| (100.0 * share).round().max(-1.0));
        assert_eq!(percent(&overall), array![[40.0]]);
        assert_eq!(percent(&rates.held), array![[20.0], [75.0], [0.0]]);
        assert_eq!(percent(&rates.learnt), array![[-1.0], [75.0], [-1.0]]);
        assert_eq!(percent(&rates.forgot), array![[-1.0], [-1.0], [100.0]]);
        assert!(rates.followed.iter().map(|own| (own.since, own.n_students)).eq([
            (None, 0),
            (Some(0), 2),
            (Some(0), 1)
        ]));
    }
}
