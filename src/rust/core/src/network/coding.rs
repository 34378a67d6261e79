//! Responses as the inputs of the first layer.
//!
//! Each item has an input, and each item with missing answers a second one that marks them.
//! In training a missing answer enters as the item's mean, so the marker's weight is a
//! correction to that. It stays zero where there is nothing to learn it from.

use ndarray::{Array1, Axis};

use super::table::{Table, MAX_STUDENTS};
use super::{Inputs, Network};
use crate::observations::BLOCK_ITEMS;
use crate::simd::{enter, Real, Simd};
use crate::Responses;

pub struct Coding {
    /// What a missing answer to each item enters as.
    stand_ins: Array1<f64>,
    /// What is taken from each item's input.
    centres: Array1<f64>,
    /// What is taken from each item's marker.
    missing_rates: Array1<f64>,
    /// The items that have a marker.
    pub marked: Vec<usize>,
}

/// For each item, the number of students who did not answer it, and the mean of the others.
fn count(responses: &Responses) -> (Array1<f64>, Array1<f64>) {
    let (tallies, n_students) = (responses.tally(|_| 1), responses.n_students() as f64);
    (
        tallies.iter().map(|tally| n_students - f64::from(tally.answered)).collect(),
        tallies.iter().map(|tally| tally.rate().unwrap_or(0.0)).collect(),
    )
}

impl Coding {
    /// The coding that a [`Network`]'s own weights are for.
    pub fn plain(n_items: usize, with_markers: bool) -> Self {
        Self {
            stand_ins: Array1::zeros(n_items),
            centres: Array1::zeros(n_items),
            missing_rates: Array1::zeros(n_items),
            marked: (0..n_items).filter(|_| with_markers).collect(),
        }
    }

    /// The coding for training on `inputs`, which can also read `others`. Numbers enter as they are.
    pub fn for_training(inputs: Inputs, others: Option<Inputs>, centre: bool) -> Self {
        let responses = match inputs {
            Inputs::Answers(responses) => responses,
            Inputs::Numbers { n_inputs, .. } => return Self::plain(n_inputs, false),
        };
        let n_students = responses.n_students() as f64;
        let (missing, means) = count(responses);
        let missing_in_others = match others {
            Some(Inputs::Answers(others)) => Some(count(others).0),
            _ => None,
        };
        let is_marked = |&item: &usize| {
            missing[item] > 0.0 || missing_in_others.as_ref().is_some_and(|n| n[item] > 0.0)
        };
        Self {
            marked: (0..means.len()).filter(is_marked).collect(),
            centres: if centre { means.clone() } else { Array1::zeros(means.len()) },
            missing_rates: missing / n_students,
            stand_ins: means,
        }
    }

    pub fn n_inputs(&self) -> usize {
        self.centres.len() + self.marked.len()
    }

    /// Whether any student answered `item` in training.
    pub fn has_seen(&self, item: usize) -> bool {
        self.missing_rates[item] < 1.0
    }

    /// Rewrites the first layer so that it gives the same sums on coded inputs.
    pub fn encode(&self, network: &mut Network) {
        network.missing_weights -=
            &(&network.layers[0].weights * &self.stand_ins.view().insert_axis(Axis(1)));
        let shift = self.shift(network);
        network.layers[0].bias += &shift;
    }

    /// The inverse of [`Self::encode`].
    pub fn decode(&self, network: &mut Network) {
        let shift = self.shift(network);
        network.layers[0].bias -= &shift;
        network.missing_weights +=
            &(&network.layers[0].weights * &self.stand_ins.view().insert_axis(Axis(1)));
    }

    /// What centring takes from each unit's sum.
    fn shift(&self, coded: &Network) -> Array1<f64> {
        self.centres.dot(&coded.layers[0].weights) + self.missing_rates.dot(&coded.missing_weights)
    }
}

/// Where an input finds its answer, and its value for a wrong, a right and a missing one.
struct Input<T> {
    word: usize,
    shift: usize,
    values: [T; 3],
}

/// Lays students' responses out as inputs.
pub struct Reader<T> {
    inputs: Vec<Input<T>>,
    /// For each block and student, the answered items, and above them the right ones.
    words: Vec<[u32; MAX_STUDENTS]>,
}

impl<T: Real> Reader<T> {
    pub fn new(coding: &Coding) -> Self {
        let n_items = coding.centres.len();
        let input = |item: usize, values: [f64; 3], centre: f64| Input {
            word: item / BLOCK_ITEMS,
            shift: item % BLOCK_ITEMS,
            values: values.map(|value| T::of(value - centre)),
        };
        let answers = (0..n_items)
            .map(|item| input(item, [0.0, 1.0, coding.stand_ins[item]], coding.centres[item]));
        let marked = coding.marked.iter();
        let markers = marked.map(|&item| input(item, [0.0, 0.0, 1.0], coding.missing_rates[item]));
        Self {
            inputs: answers.chain(markers).collect(),
            words: vec![[0; MAX_STUDENTS]; n_items.div_ceil(BLOCK_ITEMS)],
        }
    }

    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        inputs: Inputs,
        students: &[usize],
        table: &mut Table<T>,
    ) {
        let responses = match inputs {
            Inputs::Answers(responses) => responses,
            Inputs::Numbers { values, n_inputs } => {
                for (column, student) in students.iter().enumerate() {
                    let own = &values[student * n_inputs..][..n_inputs];
                    table.set_column(column, own.iter().map(|&value| T::of(value.into())));
                }
                return;
            }
        };
        self.words.iter_mut().for_each(|words| words[..students.len()].fill(0));
        for (column, &student) in students.iter().enumerate() {
            for word in responses.row(student).words() {
                self.words[usize::from(word.block)][column] =
                    u32::from(word.answered) | u32::from(word.right) << BLOCK_ITEMS;
            }
        }
        enter(
            simd,
            #[inline(always)]
            || self.unpack(table),
        );
    }

    #[inline(always)]
    fn unpack(&self, table: &mut Table<T>) {
        for (row, input) in self.inputs.iter().enumerate() {
            let [wrong, right, missing] = input.values;
            let (answered_bit, right_bit) =
                (1u32 << input.shift, 1u32 << (BLOCK_ITEMS + input.shift));
            for (value, word) in table.row_mut(row).iter_mut().zip(&self.words[input.word]) {
                let answer = if word & right_bit != 0 { right } else { wrong };
                *value = if word & answered_bit == 0 { missing } else { answer };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::Rng;

    use super::*;
    use crate::random::stream;
    use crate::simd::vectorize;

    #[test]
    fn every_answer_reaches_its_own_inputs_at_any_test_length() {
        let (mut rng, students) = (stream(1, 0), [19, 0, 7]);
        for n_items in 1..=50 {
            let codes = Array2::from_shape_simple_fn((20, n_items), || rng.random_range(0..3));
            let responses = Responses::of(codes.clone());
            let mut reader = Reader::<f32>::new(&Coding::plain(n_items, true));
            let mut table = Table::new(2 * n_items, students.len());
            vectorize!(|simd| reader.read(
                simd,
                Inputs::Answers(&responses),
                &students,
                &mut table
            ));
            for item in 0..n_items {
                let gave = |code| students.map(|student| f32::from(codes[[student, item]] == code));
                assert_eq!(table.row(item)[..3], gave(1));
                assert_eq!(table.row(n_items + item)[..3], gave(2));
            }
        }
    }
}
