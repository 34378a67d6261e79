//! Items that work differently for students with the same skills: in one group than in the others,
//! or now than in an anchor.
//!
//! No model catches all that sets students apart, so a weak group does a little worse on every item
//! than its skills explain. An item's effect is therefore measured from those of the other items.

use rayon::prelude::*;

use super::left_out::{answers_by_item, Answer};
use super::shifts::{Ends, Group, Shift, Shifts};
use super::with_mean_items;
use crate::error::ensure;
use crate::model::{Draw, Model};
use crate::observations::Collapsed;
use crate::random::stream;
use crate::{Arrangement, Observations, Progress, Result};

/// The ends of an item were fitted to these very answers, and are all but free to move.
const FREE_VARIANCE: f64 = 1.0;
/// A group this many standard errors from the others is no part of what they are compared with.
const STANDS_OUT: f64 = 3.5;
const MOST_SET_ASIDE: usize = 20;
/// With fewer items than this, the typical one cannot be told from the odd one.
const FEWEST_ITEMS: usize = 4;
/// The typical effect is the mean of those within so many standard errors of the median.
const TYPICAL: f64 = 2.5;
/// Drift is judged on about this many rows.
const DRIFT_ROWS: usize = 5000;
/// On real tests a sound item's shift wanders by about 0.2 from one population to the next.
const WANDERING_VARIANCE: f64 = 0.04;
/// About what one answer tells of the logit of one end of an item.
const INFORMATION_PER_ANSWER: f64 = 0.04;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Effect {
    pub item: usize,
    pub group: usize,
    pub n_answers: usize,
    /// How much easier the item is, in logits.
    pub value: f64,
    pub variance: f64,
}

/// Each item in each group that answered it, against the other groups that did. Labels count.
pub fn check_dif(
    model: &Model,
    students: &Observations,
    progress: Progress,
) -> Result<Vec<Effect>> {
    model.check(students)?;
    let data = students.collapse(progress)?;
    let by_item = answers_by_item(model, &data, data.rows.responses(), progress.part(0.9))?;
    let (success, context) = (model.mean_draw().success, data.rows.context());
    let by_item = by_item.into_par_iter().enumerate().map(|(item, mut answers)| {
        progress.advance(0.1 / model.test().n_items() as f64)?;
        let group_of = |answer: &Answer| context.cohort(answer.row as usize).group;
        answers.sort_by_key(group_of);
        let (labels, groups): (Vec<_>, Vec<_>) = answers
            .chunk_by(|a, b| group_of(a) == group_of(b))
            .filter_map(|own| {
                let (n_answers, weighted) = weigh(own, &data)?;
                Some(((group_of(&own[0])? as usize, n_answers), weighted))
            })
            .unzip();
        let chances = end_cells(model, item).map(|cell| success[cell]);
        let shifts = Shifts::fit(&groups, Ends { chances, variances: [FREE_VARIANCE; 2] });
        let effects = labels.into_iter().zip(contrasts(&shifts)).map(|(label, contrast)| {
            let ((group, n_answers), variance) = (label, shifts.variance_of(contrast));
            Effect { item, group, n_answers, value: contrast.value, variance }
        });
        Ok(effects.collect())
    });
    let mut effects = by_item.collect::<Result<Vec<Vec<_>>>>()?.concat();
    effects.sort_by_key(|effect| effect.group);
    effects.chunk_by_mut(|a, b| a.group == b.group).for_each(centre);
    Ok(effects)
}

/// Each item that `model` took from an anchor, against what it was there. `anchored` has, for such
/// an item, the number of answers behind it if the anchor was one estimate, and else infinity.
pub fn check_drift(
    model: &Model,
    students: &Observations,
    anchored: &[Option<f64>],
    progress: Progress,
) -> Result<Vec<Effect>> {
    model.test().check(students)?;
    ensure(anchored.len() == model.test().n_items(), "the anchor is for another test")?;
    let arrangement = Arrangement::of_responses(model.test().q(), students.responses());
    let all = arrangement.observations(students, progress)?.collapse(progress)?;
    let data = students.select(&all.sample(DRIFT_ROWS, &mut stream(0, 0))?)?.collapse(progress)?;

    let is_anchored: Vec<bool> = anchored.iter().map(Option::is_some).collect();
    let mean = model.mean_draw().success;
    let steady = |draw: &Draw| Draw {
        success: with_mean_items(model.test(), &draw.success, &mean, &is_anchored),
        ..draw.clone()
    };
    let steady = Model::new(model.test().clone(), model.draws().iter().map(steady).collect())?;
    let asked = data.rows.responses().filter(|item| is_anchored[item]);
    let by_item = answers_by_item(&steady, &data, &asked, progress)?;

    let effects = by_item.iter().enumerate().filter_map(|(item, answers)| {
        let ((n_answers, weighted), cells) = (weigh(answers, &data)?, end_cells(model, item));
        let unknown = (INFORMATION_PER_ANSWER * anchored[item]?).recip();
        let variances = cells.map(|cell| logit_variance(model, cell) + unknown);
        let shifts = Shifts::fit(&[weighted], Ends { chances: cells.map(|c| mean[c]), variances });
        let value = shifts.groups[0].value;
        let variance = shifts.variance_of(shifts.groups[0]) + WANDERING_VARIANCE;
        Some(Effect { item, group: 0, n_answers, value, variance })
    });
    let mut effects: Vec<Effect> = effects.collect();
    // Without others to go by, a weak class would pass for drift.
    if effects.len() < FEWEST_ITEMS {
        effects.clear();
    }
    centre(&mut effects);
    Ok(effects)
}

fn end_cells(model: &Model, item: usize) -> [usize; 2] {
    let cells = model.test().cells(item);
    [cells.start, cells.end - 1]
}

fn logit_variance(model: &Model, cell: usize) -> f64 {
    let chances = model.draws().iter().map(|draw| draw.success[cell].clamp(1e-4, 1.0 - 1e-4));
    chances.map(|p| (p / (1.0 - p)).ln()).collect::<ndarray::Array1<f64>>().var(0.0)
}

/// The number of answers that count, and their weights, which sum to Kish's effective number.
fn weigh(answers: &[Answer], data: &Collapsed) -> Option<(usize, Group)> {
    let weight = |answer: &Answer| data.rows.context().weight(answer.row as usize);
    let count = |answer: &Answer| f64::from(data.counts[answer.row as usize]);
    let counted = || answers.iter().filter(|answer| weight(answer) > 0.0);
    let sum = |power| counted().map(|own| count(own) * weight(own).powi(power)).sum::<f64>();
    let (n_answers, scale) = (sum(0) as usize, sum(1) / sum(2));
    let weighted = counted().map(|own| (*own, scale * count(own) * weight(own)));
    (n_answers > 0).then(|| (n_answers, weighted.collect()))
}

/// Each group's shift less the mean of the others'. There is none for a group alone.
fn contrasts(shifts: &Shifts) -> Vec<Shift> {
    let groups = &shifts.groups;
    if groups.len() < 2 {
        return Vec::new();
    }
    let mut weights: Vec<f64> = groups.iter().map(|shift| shift.precision()).collect();
    let against = |weights: &[f64]| -> Vec<Shift> {
        let parts =
            || groups.iter().zip(weights).map(|(shift, &weight)| (shift.times(weight), weight));
        let (all, total) = parts().fold((Shift::default(), 0.0), |a, b| (a.0.plus(b.0), a.1 + b.1));
        let others = parts().map(|(part, weight)| all.without(part).times(-1.0 / (total - weight)));
        groups.iter().zip(others).map(|(own, others)| own.plus(others)).collect()
    };
    // One odd group would make all the others seem odd in the opposite way.
    let mut found = against(&weights);
    for _ in 0..((groups.len() - 1) / 2).min(MOST_SET_ASIDE) {
        let z = |group: usize| found[group].value.abs() / shifts.variance_of(found[group]).sqrt();
        let odd = (0..groups.len()).filter(|&group| weights[group] > 0.0 && z(group) > STANDS_OUT);
        let Some(oddest) = odd.max_by(|&a, &b| z(a).total_cmp(&z(b))) else { break };
        weights[oddest] = 0.0;
        found = against(&weights);
    }
    found
}

/// Takes the typical effect out of those of one group.
fn centre(effects: &mut [Effect]) {
    if effects.len() < FEWEST_ITEMS {
        return;
    }
    let mut values: Vec<f64> = effects.iter().map(|effect| effect.value).collect();
    values.sort_unstable_by(f64::total_cmp);
    let median = (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0;
    let is_typical = |own: &&Effect| (own.value - median).abs() <= TYPICAL * own.variance.sqrt();
    let typical = || effects.iter().filter(is_typical);
    let precision: f64 = typical().map(|own| own.variance.recip()).sum();
    let (common, variance) = match precision {
        0.0 => (median, 0.0),
        _ => (
            typical().map(|own| own.value / own.variance).sum::<f64>() / precision,
            1.0 / precision,
        ),
    };
    for effect in effects {
        effect.value -= common;
        effect.variance += variance;
    }
}
