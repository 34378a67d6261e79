//! The limited-information statistic M2 (Maydeu-Olivares and Joe, 2006).
//!
//! A *margin* is the share of students who get one item right, or both of two. M2 is the squared
//! length of the margins' residuals, in the metric of their covariance, once every direction in
//! which the parameters could move them is taken out.
//!
//! With gaps, each margin comes from the students who answered its items, and two margins covary
//! only through the students that they share. That holds if the gaps do not depend on the answers.
//! Those of later steps do, so a step counts as right when the score came so far, and as wrong
//! otherwise. Two steps of one question then make no margin of their own.

use ndarray::{s, Array1, Array2, ArrayView2, Axis};

use super::algebra::{add_products, whiten, zeros};
use super::Fitted;
use crate::model::Model;
use crate::{memory, ItemModel, Observations, Progress, QMatrix, Responses, Result};

/// A margin that gaps leave with fewer students than this is too far from normal, and is left out.
const FEWEST_STUDENTS: usize = 20;

#[derive(Debug, Clone, Copy)]
pub struct LimitedInformation {
    pub m2: f64,
    /// The margins, less the number of directions in which the parameters move them.
    pub df: usize,
    /// The mean number of students behind a margin.
    pub n_students: f64,
}

struct Margin {
    /// The same item twice, for the margin of one.
    items: [usize; 2],
    /// A bit for each student who answered both.
    students: Vec<u64>,
    n_students: f64,
    observed: f64,
}

/// `model` must be the maximum-likelihood estimate of `item_model` from `observations`.
pub fn m2(
    model: &Model,
    item_model: ItemModel,
    observations: &Observations,
    progress: Progress,
) -> Result<LimitedInformation> {
    model.test().check(observations)?;
    let fitted = Fitted::new(model, item_model)?;
    let responses = observations.responses().counted_from_start(model.test().q());
    let margins = margins(model.test().q(), &responses, progress)?;
    let success = fitted.success_by_profile()?;

    // A row for each margin: its derivatives, and last its residual.
    let n = fitted.n_parameters();
    let mut columns = zeros(margins.len(), n + 1)?;
    for (margin, mut row) in margins.iter().zip(columns.rows_mut()) {
        progress.check()?;
        let row = row.as_slice_mut().expect("the table is stored by row");
        row[n] = margin.observed - fitted.expect(margin, &success, &mut row[..n]);
    }
    let mut covariance = zeros(margins.len(), margins.len())?;
    // A margin's derivative in a profile's weight is how far that profile is from the mean.
    let departures = columns.slice(s![.., fitted.n_item_parameters..n]);
    fitted.add_covariance_between_profiles(departures, &mut covariance, progress.part(0.2))?;
    fitted.add_covariance_within_profiles(&margins, &success, &mut covariance, progress)?;
    allow_for_students(&margins, responses.has_missing(), &mut covariance, progress)?;

    let white = whiten(covariance, columns, progress.part(0.6))?.columns;
    let mut products = zeros(n + 1, n + 1)?;
    add_products(&mut products, white.view(), progress.part(0.1))?;
    let (total, alignment) = (products[[n, n]], products.slice(s![..n, n..]).to_owned());
    let explained =
        whiten(products.slice_move(s![..n, ..n]), alignment, progress.part(0.1))?.columns;
    Ok(LimitedInformation {
        m2: (total - explained.iter().map(|part| part * part).sum::<f64>()).max(0.0),
        df: white.nrows().saturating_sub(explained.nrows()),
        n_students: margins.iter().map(|margin| margin.n_students / margins.len() as f64).sum(),
    })
}

fn margins(q: &QMatrix, responses: &Responses, progress: Progress) -> Result<Vec<Margin>> {
    let (n_items, n_words) = (responses.n_items(), responses.n_students().div_ceil(64));
    let sets = || (0..n_items).map(|_| memory::zeros(n_words)).collect::<Result<Vec<Vec<u64>>>>();
    let (mut answered, mut right) = (sets()?, sets()?);
    let rows = responses.rows().filter(|row| row.n_answers() > 0);
    for (student, row) in rows.clone().enumerate() {
        progress.check()?;
        for (item, is_right) in row.answers() {
            answered[item][student / 64] |= 1 << (student % 64);
            right[item][student / 64] |= u64::from(is_right) << (student % 64);
        }
    }
    let (fewest, mut margins) = (rows.count().clamp(1, FEWEST_STUDENTS), Vec::new());
    let partners = |a| std::iter::once(a).chain(q.question(a).end..n_items);
    for (a, b) in (0..n_items).flat_map(|a| partners(a).map(move |b| (a, b))) {
        progress.check()?;
        let n_students = n_shared(&answered[a], &answered[b]);
        if n_students >= fewest as f64 {
            margins.push(Margin {
                items: [a, b],
                students: memory::collect(
                    answered[a].iter().zip(&answered[b]).map(|(a, b)| a & b),
                )?,
                n_students,
                observed: n_shared(&right[a], &right[b]) / n_students,
            });
        }
    }
    Ok(margins)
}

fn n_shared(first: &[u64], second: &[u64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| u64::from((a & b).count_ones())).sum::<u64>() as f64
}

/// Turns the covariance for one student into that of the observed margins.
fn allow_for_students(
    margins: &[Margin],
    has_gaps: bool,
    covariance: &mut Array2<f64>,
    progress: Progress,
) -> Result<()> {
    for (row, a) in margins.iter().enumerate() {
        progress.check()?;
        for (column, b) in margins.iter().enumerate().skip(row) {
            let shared = if has_gaps { n_shared(&a.students, &b.students) } else { a.n_students };
            covariance[[row, column]] *= shared / (a.n_students * b.n_students);
            covariance[[column, row]] = covariance[[row, column]];
        }
    }
    Ok(())
}

impl Fitted<'_> {
    /// Items by profiles: the chance of passing each, and any steps before it.
    fn success_by_profile(&self) -> Result<Array2<f64>> {
        let mut table = zeros(self.space.test().n_items(), self.shares.len())?;
        for ((item, profile), success) in table.indexed_iter_mut() {
            let of_step = |step| self.success[self.space.cells(step)[profile] as usize];
            *success = self.space.test().q().chance_from_start(item, of_step);
        }
        Ok(table)
    }

    /// The margin's expected value. Its derivatives are added to `derivatives`.
    fn expect(&self, margin: &Margin, success: &Array2<f64>, derivatives: &mut [f64]) -> f64 {
        let (of_items, of_weights) = derivatives.split_at_mut(self.n_item_parameters);
        let ([a, b], mut expected) = (margin.items, 0.0);
        for (profile, &share) in self.shares.iter().enumerate() {
            let (first, second) = (success[[a, profile]], success[[b, profile]]);
            let sides: &[_] = if a == b { &[(a, 1.0)] } else { &[(a, second), (b, first)] };
            for &(item, other) in sides {
                for step in self.space.test().q().question(item).start..=item {
                    let cell = self.space.cells(step)[profile] as usize;
                    let other_steps = success[[item, profile]] / self.success[cell];
                    for &(parameter, slope) in &self.gradients[cell] {
                        of_items[parameter] += share * other * other_steps * slope;
                    }
                }
            }
            of_weights[profile] = first * sides[0].1;
            expected += share * of_weights[profile];
        }
        of_weights.iter_mut().for_each(|value| *value -= expected);
        expected
    }

    /// `departures` is margins by profiles.
    fn add_covariance_between_profiles(
        &self,
        departures: ArrayView2<f64>,
        covariance: &mut Array2<f64>,
        progress: Progress,
    ) -> Result<()> {
        let occupied = self.shares.iter().enumerate().filter(|&(_, &share)| share > 0.0);
        let mut weighted = zeros(occupied.clone().count(), departures.nrows())?;
        for (mut row, (profile, share)) in weighted.rows_mut().into_iter().zip(occupied) {
            row.scaled_add(share.sqrt(), &departures.column(profile));
        }
        add_products(covariance, weighted.view(), progress)
    }

    /// Given the profile, two margins covary only through a question that both have.
    fn add_covariance_within_profiles(
        &self,
        margins: &[Margin],
        success: &Array2<f64>,
        covariance: &mut Array2<f64>,
        progress: Progress,
    ) -> Result<()> {
        let q = self.space.test().q();
        // Of two steps of one question, under each profile. Who passes the later has passed both.
        let noise = |a: usize, b: usize| -> Array1<f64> {
            &success.row(a.max(b)) - &(&success.row(a) * &success.row(b))
        };
        let side = |item: usize| {
            let (places, partners): (Vec<usize>, Vec<usize>) = (margins.iter().enumerate())
                .filter(|(_, margin)| margin.items.contains(&item))
                .map(|(place, margin)| (place, margin.items[0] + margin.items[1] - item))
                .unzip();
            let mut others = success.select(Axis(0), &partners);
            if let Some(alone) = partners.iter().position(|&partner| partner == item) {
                others.row_mut(alone).fill(1.0);
            }
            (places, partners, others)
        };
        for (a, b) in (0..q.n_items()).flat_map(|a| q.question(a).map(move |b| (a, b))) {
            progress.check()?;
            let weights = noise(a, b) * ndarray::aview1(self.shares);
            let ((rows, ours, left), (columns, theirs, right)) = (side(a), side(b));
            for ((row, column), value) in (left * &weights).dot(&right.t()).indexed_iter() {
                let (x, y) = (ours[row], theirs[column]);
                // Where they share both questions, the product of the two covariances counts once.
                let shares_both = x > a && q.question(x).contains(&y);
                let product = if shares_both { weights.dot(&noise(x, y)) } else { 0.0 };
                covariance[[rows[row], columns[column]]] += value + product;
            }
        }
        Ok(())
    }
}
