//! Statistics of items that rest on no model.

use ndarray::Array2;

use crate::error::ensure;
use crate::observations::{Row, Tally};
use crate::{Observations, Progress, Responses, Result, SkillSet, Test};

/// Students between two looks at whether to stop.
const STRIDE: usize = 1 << 14;

#[derive(Debug, Clone)]
pub struct ItemStatistics {
    pub tallies: Vec<Tally>,
    /// Each item's correlation with the rest of the test, or `None` where either is constant.
    pub rest_correlations: Vec<Option<f64>>,
}

impl ItemStatistics {
    /// A student's rest score is their mean lead over the group on the other items that they
    /// answered, so that an easy booklet does not pass for ability. With complete data it
    /// correlates exactly as the total of the other items does.
    pub fn new(responses: &Responses, progress: Progress) -> Result<Self> {
        let tallies = responses.tally(|_| 1);
        let rates: Vec<f64> = tallies.iter().map(|tally| tally.rate().unwrap_or(0.0)).collect();

        let mut moments = vec![Moments::default(); responses.n_items()];
        for (student, row) in responses.rows().enumerate() {
            add_student(row, &rates, &mut moments);
            if student % STRIDE == 0 {
                progress.advance(STRIDE as f64 / responses.n_students() as f64)?;
            }
        }
        Ok(Self { tallies, rest_correlations: moments.iter().map(Moments::correlation).collect() })
    }
}

fn add_student(row: Row, rates: &[f64], moments: &mut [Moments]) {
    let answered = row.n_answers();
    if answered < 2 {
        return;
    }
    let lead = |(item, right): (usize, bool)| f64::from(right) - rates[item];
    let (total, per_other) = (row.answers().map(lead).sum::<f64>(), 1.0 / (answered - 1) as f64);
    for (item, right) in row.answers() {
        moments[item].add(f64::from(right), (total - lead((item, right))) * per_other);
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

    fn correlation(&self) -> Option<f64> {
        let [x, y, xy, yy] = [self.x, self.y, self.xy, self.yy].map(|sum| sum / self.n);
        correlation(xy - x * y, x * (1.0 - x), yy - y * y)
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
        let responses = Responses::of(codes);
        let statistics = ItemStatistics::new(&responses, Progress::unwatched()).unwrap();
        assert_eq!(statistics.tallies[1], Tally { answered: 4, right: 1 });
        assert!((statistics.rest_correlations[0].unwrap() - 3f64.sqrt().recip()).abs() < 1e-12);
        assert_eq!(statistics.rest_correlations[2..], [None, None]);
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
