//! Statistics of items that rest on no model.

use ndarray::Array2;

use super::faults::{find_faults, Fault};
use crate::error::ensure;
use crate::observations::{Row, Tally};
use crate::{Observations, Progress, QMatrix, Responses, Result, SkillSet, Test};

#[derive(Debug, Clone)]
pub struct ItemStatistics {
    pub tallies: Vec<Tally>,
    /// Each item's correlation with the rest of the test, or `None` where either is constant. For
    /// a step, it is that of scoring so far with the other questions.
    pub rest_correlations: Vec<Option<f64>>,
    pub faults: Vec<Option<Fault>>,
}

impl ItemStatistics {
    pub fn new(test: &Test, observations: &Observations, progress: Progress) -> Result<Self> {
        test.check(observations)?;
        let responses = &observations.responses().counted_from_start(test.q());
        let tallies = responses.tally(|_| 1);
        let rates = tallies.iter().map(|tally| tally.rate().unwrap_or(0.0)).collect();
        let leads = Leads { q: test.q(), responses, rates, progress };
        let as_keyed = leads.with_rest(&vec![false; tallies.len()])?;
        let faults = find_faults(test, &tallies, &as_keyed, &leads)?;
        progress.advance(1.0)?;
        let rest_correlations = as_keyed.iter().map(|found| found.map(|found| found.r)).collect();
        // Those reported count only the students who reached a step.
        let tallies =
            if test.q().has_steps() { observations.responses().tally(|_| 1) } else { tallies };
        Ok(Self { tallies, rest_correlations, faults })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Correlation {
    pub r: f64,
    pub n_students: f64,
}

/// A student's score on some items is their mean lead over the group on those that they answered,
/// so that an easy booklet does not pass for ability. With complete data it correlates exactly as
/// the total does.
pub(super) struct Leads<'a> {
    q: &'a QMatrix,
    responses: &'a Responses,
    rates: Vec<f64>,
    progress: Progress<'a>,
}

impl Leads<'_> {
    fn lead(&self, (item, right): (usize, bool)) -> f64 {
        f64::from(right) - self.rates[item]
    }

    /// The answers of `row` to the question of this `answer`, which is one of them.
    fn question<'r>(
        &self,
        row: Row<'r>,
        answer: (usize, bool),
    ) -> impl Iterator<Item = (usize, bool)> + 'r {
        let steps = self.q.question(answer.0);
        steps.map(move |step| if step == answer.0 { answer } else { (step, row.is_right(step)) })
    }

    /// Each item, as it is keyed, with all the others. Those that are `reversed` count the other way.
    pub fn with_rest(&self, reversed: &[bool]) -> Result<Vec<Option<Correlation>>> {
        let signs: Vec<f64> = reversed.iter().map(|&is| if is { -1.0 } else { 1.0 }).collect();
        let lead = |answer: (usize, bool)| signs[answer.0] * self.lead(answer);
        self.correlate(|row, moments| {
            let answered = row.n_answers();
            let total: f64 = row.answers().map(lead).sum();
            for (item, right) in row.answers() {
                let n_others = answered.saturating_sub(self.q.question(item).len());
                if n_others > 0 {
                    let own: f64 = self.question(row, (item, right)).map(lead).sum();
                    moments[item].add(f64::from(right), (total - own) / n_others as f64);
                }
            }
        })
    }

    /// Each `wanted` item with the others that share a skill with it. Those that are `suspected`
    /// count only where all of them are.
    pub fn with_related(
        &self,
        needs: &[SkillSet],
        wanted: &[bool],
        suspected: &[bool],
    ) -> Result<Vec<Option<Correlation>>> {
        let items = || 0..needs.len();
        let shares = |item: usize, other: usize| needs[item].0 & needs[other].0 != 0;
        let has_sound: Vec<bool> =
            items().map(|j| items().any(|other| shares(j, other) && !suspected[other])).collect();
        let counts = |item: usize, other: usize| {
            shares(item, other) && !(has_sound[item] && suspected[other])
        };
        // Items with the same skills share a total, which is kept in the place of the first.
        let first: Vec<usize> =
            items().map(|j| items().find(|&other| needs[other] == needs[j]).unwrap_or(j)).collect();
        let mut totals = vec![None; needs.len()];
        self.correlate(|row, moments| {
            let answers = || row.answers().filter(|&(item, _)| wanted[item]);
            for (item, right) in answers() {
                let (mut total, mut n) = *totals[first[item]].get_or_insert_with(|| {
                    let related = row.answers().filter(|&(other, _)| counts(item, other));
                    related.fold((0.0, 0.0), |(sum, n), answer| (sum + self.lead(answer), n + 1.0))
                });
                for own in self.question(row, (item, right)).filter(|own| counts(item, own.0)) {
                    (total, n) = (total - self.lead(own), n - 1.0);
                }
                if n > 0.0 {
                    moments[item].add(f64::from(right), total / n);
                }
            }
            answers().for_each(|(item, _)| totals[first[item]] = None);
        })
    }

    fn correlate(
        &self,
        mut add_student: impl FnMut(Row, &mut [Moments]),
    ) -> Result<Vec<Option<Correlation>>> {
        let mut moments = vec![Moments::default(); self.rates.len()];
        for row in self.responses.rows() {
            self.progress.check()?;
            add_student(row, &mut moments);
        }
        Ok(moments.iter().map(Moments::correlation).collect())
    }
}

/// Sums over pairs of a 0/1 score `x` and a number `y`.
#[derive(Debug, Clone, Default)]
struct Moments {
    n: f64,
    x: f64,
    y: f64,
    xy: f64,
    yy: f64,
}

impl Moments {
    #[inline]
    fn add(&mut self, x: f64, y: f64) {
        self.n += 1.0;
        self.x += x;
        self.y += y;
        self.xy += x * y;
        self.yy += y * y;
    }

    fn correlation(&self) -> Option<Correlation> {
        let [x, y, xy, yy] = [self.x, self.y, self.xy, self.yy].map(|sum| sum / self.n);
        let r = correlation(xy - x * y, x * (1.0 - x), yy - y * y)?;
        Some(Correlation { r, n_students: self.n })
    }
}

/// `None` if a variance is zero, up to rounding, or rests on no data.
pub(super) fn correlation(covariance: f64, variance_x: f64, variance_y: f64) -> Option<f64> {
    (variance_x > 1e-12 && variance_y > 1e-12)
        .then(|| (covariance / (variance_x * variance_y).sqrt()).clamp(-1.0, 1.0))
}

/// Items by the number of the item's skills that a student's class holds, from none upwards.
pub fn success_by_skills_held(
    test: &Test,
    observations: &Observations,
    classes: &[SkillSet],
    progress: Progress,
) -> Result<Array2<Tally>> {
    test.check(observations)?;
    ensure(observations.n_students() == classes.len(), "each student needs a class")?;
    let most = test.needs().iter().map(|needs| needs.count()).max().unwrap_or(0);
    let mut tallies = Array2::<Tally>::default((test.n_items(), most + 1));
    for (row, class) in observations.responses().rows().zip(classes) {
        progress.check()?;
        for (item, right) in row.answers() {
            tallies[[item, SkillSet(class.0 & test.needs()[item].0).count()]].add(right, 1);
        }
    }
    Ok(tallies)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn rest_correlations_are_those_with_the_other_items_total() {
        let codes = array![[1, 1, 1, 9], [1, 0, 1, 9], [0, 0, 1, 9], [0, 0, 1, 9], [9, 9, 9, 9]];
        let (test, students) = (Test::from_bits(&[1; 4], 1), Observations::of(codes));
        let statistics = ItemStatistics::new(&test, &students, Progress::unwatched()).unwrap();
        assert_eq!(statistics.tallies[1], Tally { answered: 4, right: 1 });
        assert!((statistics.rest_correlations[0].unwrap() - 3f64.sqrt().recip()).abs() < 1e-12);
        assert_eq!(statistics.rest_correlations[2..], [None, None]);
    }

    #[test]
    fn a_step_is_held_against_the_other_questions_alone() {
        let codes = array![[1, 1, 1], [1, 0, 1], [0, 9, 0], [0, 9, 0]];
        let (test, students) =
            (Test::from_bits(&[1; 3], 1).in_steps(&[2, 1]), Observations::of(codes));
        let statistics = ItemStatistics::new(&test, &students, Progress::unwatched()).unwrap();
        assert_eq!(statistics.tallies[1], Tally { answered: 2, right: 1 });
        for (found, expected) in statistics.rest_correlations.iter().zip([1.0, 3f64.sqrt().recip()])
        {
            assert!((found.unwrap() - expected).abs() < 1e-12);
        }
    }

    #[test]
    fn answers_are_tallied_by_skills_held() {
        let responses = Observations::of(array![[1], [0], [9], [1]]);
        let classes = [0b111, 0b001, 0b000, 0b110].map(SkillSet);
        let tallies = success_by_skills_held(
            &Test::from_bits(&[0b101], 3),
            &responses,
            &classes,
            Progress::unwatched(),
        )
        .unwrap();
        let counts = tallies.map(|tally| (tally.answered, tally.right));
        assert_eq!(counts, array![[(0, 0), (2, 1), (1, 1)]]);
    }
}
