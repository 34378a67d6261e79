//! A network made ready to run: the forward and backward passes over a batch.
//!
//! Only unmasked weights are stored, so a masked one can never be anything but zero.

use std::ops::Range;

use super::coding::{Coding, Reader};
use super::kernels::{combine, correlate, Links, INPUT_TILE};
use super::table::Table;
use super::{Activation, Inputs, Layer, Network};
use crate::simd::{enter, padded, Buffer, Real, Simd};

/// Neighbouring units that have the same inputs. Their weights are a dense matrix, a row per unit.
struct Block {
    units: Vec<usize>,
    /// Rows of the layer's inputs. Then comes its row of ones, for the bias, which is
    /// repeated to fill a tile. The weights of the repeats are never read.
    inputs: Vec<usize>,
    /// The inputs before the row of ones.
    n_inputs: usize,
    parameters: Range<usize>,
}

/// Where a parameter stands in a [`Network`]'s layer.
#[derive(Clone, Copy)]
enum Place {
    Weight([usize; 2]),
    MissingWeight([usize; 2]),
    Bias(usize),
}

/// The unmasked weights of a network, in the order in which the passes visit them.
pub struct Engine<T> {
    blocks: Vec<Vec<Block>>,
    /// Of the hidden layers.
    activations: Vec<Vec<Activation>>,
    /// Each layer's number of inputs, then the number of outputs.
    widths: Vec<usize>,
    pub parameters: Buffer<T>,
}

/// A batch on its way through the network.
pub struct Batch<T> {
    reader: Reader<T>,
    /// Each layer's inputs with a row of ones below, then the output layer's sums.
    values: Vec<Table<T>>,
    /// The loss's derivatives by each layer's sums.
    deltas: Vec<Table<T>>,
}

impl<T: Real> Batch<T> {
    fn resize(&mut self, n_students: usize) {
        self.values.iter_mut().chain(&mut self.deltas).for_each(|table| table.resize(n_students));
    }

    /// The place for the first layer's sums.
    pub fn first_sums(&mut self, n_students: usize) -> &mut Table<T> {
        self.resize(n_students);
        &mut self.values[1]
    }

    /// The output layer's sums, and the place for the loss's derivatives by them.
    pub fn outputs(&mut self) -> (&mut Table<T>, &mut Table<T>) {
        self.values.last_mut().zip(self.deltas.last_mut()).expect("there is a layer")
    }
}

/// Splits a layer into blocks. `marked` are the inputs that have a marker of missing answers.
fn blocks_of(layer: &Layer, marked: &[usize], n_parameters: &mut usize) -> Vec<Block> {
    let all_inputs = || (0..layer.n_inputs()).chain(marked.iter().copied()).enumerate();
    let same_inputs = |&a: &usize, &b: &usize| {
        layer.mask.as_ref().is_none_or(|mask| mask.column(a) == mask.column(b))
    };
    let units: Vec<usize> = (0..layer.n_units()).collect();
    let blocks = units.chunk_by(same_inputs).map(|units| {
        let connected = all_inputs().filter(|&(_, input)| layer.connects(input, units[0]));
        let mut inputs: Vec<usize> = connected.map(|(row, _)| row).collect();
        let n_inputs = inputs.len();
        inputs.resize((n_inputs + 1).next_multiple_of(INPUT_TILE), layer.n_inputs() + marked.len());
        let parameters = *n_parameters..*n_parameters + units.len() * inputs.len();
        *n_parameters = parameters.end;
        Block { units: units.to_vec(), inputs, n_inputs, parameters }
    });
    blocks.collect()
}

/// Each parameter's index, layer and place.
fn places<'a>(
    blocks: &'a [Vec<Block>],
    coding: &'a Coding,
    n_items: usize,
) -> impl Iterator<Item = (usize, usize, Place)> + 'a {
    let of_block = move |layer: usize, block: &'a Block| {
        let starts = block.parameters.clone().step_by(block.inputs.len());
        starts.zip(&block.units).flat_map(move |(start, &unit)| {
            (0..=block.n_inputs).map(move |index| {
                let place = match block.inputs[index] {
                    _ if index == block.n_inputs => Place::Bias(unit),
                    row if layer == 0 && row >= n_items => {
                        Place::MissingWeight([coding.marked[row - n_items], unit])
                    }
                    row => Place::Weight([row, unit]),
                };
                (start + index, layer, place)
            })
        })
    };
    let layers = blocks.iter().enumerate();
    layers.flat_map(move |(layer, blocks)| blocks.iter().flat_map(move |b| of_block(layer, b)))
}

impl<T: Real> Engine<T> {
    /// `network` holds the weights for inputs under `coding`.
    pub fn new(network: &Network, coding: &Coding) -> Self {
        let first = blocks_of(&network.layers()[0], &coding.marked, &mut 0);
        Self::with_first_layer(network, coding, first)
    }

    /// An engine that is handed the first layer's sums. Its batches have the coding of no items.
    pub fn after_first_layer(network: &Network) -> Self {
        Self::with_first_layer(network, &Coding::plain(0, false), Vec::new())
    }

    fn with_first_layer(network: &Network, coding: &Coding, first: Vec<Block>) -> Self {
        let mut n_parameters = first.last().map_or(0, |block| block.parameters.end);
        let (layers, mut blocks) = (network.layers(), vec![first]);
        blocks.extend(layers[1..].iter().map(|layer| blocks_of(layer, &[], &mut n_parameters)));
        let mut parameters = Buffer::zeros(padded::<T>(n_parameters));
        places(&blocks, coding, network.n_items()).for_each(|(index, layer, place)| {
            parameters[index] = T::of(match place {
                Place::Weight(at) => layers[layer].weights[at],
                Place::MissingWeight(at) => network.missing_weights[at],
                Place::Bias(unit) => layers[layer].bias[unit],
            });
        });
        let hidden = &layers[..layers.len() - 1];
        let mut widths = vec![coding.n_inputs()];
        widths.extend(layers.iter().map(Layer::n_units));
        let activations = hidden.iter().map(|layer| layer.activations.clone()).collect();
        Self { blocks, activations, widths, parameters }
    }

    /// Writes the parameters back to the network that they came from.
    pub fn store(&self, network: &mut Network, coding: &Coding) {
        places(&self.blocks, coding, network.n_items()).for_each(|(index, layer, place)| {
            *match place {
                Place::Weight(at) => &mut network.layers[layer].weights[at],
                Place::MissingWeight(at) => &mut network.missing_weights[at],
                Place::Bias(unit) => &mut network.layers[layer].bias[unit],
            } = self.parameters[index].as_f64();
        });
    }

    /// Room for `capacity` students.
    pub fn batch(&self, coding: &Coding, capacity: usize) -> Batch<T> {
        let table = |&n_rows: &usize| Table::new(n_rows, capacity);
        let with_ones = |&n_rows: &usize| {
            let mut table = table(&(n_rows + 1));
            table.row_mut(n_rows).fill(T::one());
            table
        };
        let (inputs, outputs) = self.widths.split_at(self.blocks.len());
        Batch {
            reader: Reader::new(coding),
            values: inputs.iter().map(with_ones).chain(outputs.iter().map(table)).collect(),
            deltas: self.widths[1..].iter().map(table).collect(),
        }
    }

    /// Takes `students` as far as the output layer's sums.
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        inputs: Inputs,
        students: &[usize],
        batch: &mut Batch<T>,
    ) {
        batch.resize(students.len());
        batch.reader.read(simd, inputs, students, &mut batch.values[0]);
        self.run_layers(simd, batch);
    }

    /// The rest of [`Self::forward`], once the inputs or the first layer's sums are in place.
    pub fn run_layers<S: Simd>(&self, simd: S, batch: &mut Batch<T>) {
        for layer in 0..self.blocks.len() {
            let (before, after) = batch.values.split_at_mut(layer + 1);
            enter(
                simd,
                #[inline(always)]
                || self.forward_layer(simd, layer, &before[layer], &mut after[0]),
            );
        }
    }

    #[inline(always)]
    fn forward_layer<S: Simd>(&self, simd: S, layer: usize, from: &Table<T>, to: &mut Table<T>) {
        for block in &self.blocks[layer] {
            let links = Links {
                weights: &self.parameters[block.parameters.clone()],
                sources: &block.inputs[..=block.n_inputs],
                source_step: 1,
                targets: &block.units,
                target_step: block.inputs.len(),
                add: false,
            };
            combine(simd, links, from, to);
        }
        if let Some(activations) = self.activations.get(layer) {
            for (unit, activation) in activations.iter().enumerate() {
                activation.apply(simd, to.vectors_mut(simd, unit));
            }
        }
    }

    /// Adds the batch's part to `gradient`, once the output layer's deltas are in place.
    pub fn backward<S: Simd>(&self, simd: S, batch: &mut Batch<T>, gradient: &mut [T]) {
        for (layer, blocks) in self.blocks.iter().enumerate().rev() {
            let (before, after) = batch.deltas.split_at_mut(layer);
            let (values, deltas) = (&batch.values[layer], &after[0]);
            enter(
                simd,
                #[inline(always)]
                || {
                    for block in blocks {
                        let gradient = &mut gradient[block.parameters.clone()];
                        correlate(simd, (deltas, &block.units), (values, &block.inputs), gradient);
                    }
                },
            );
            if let Some(earlier) = before.last_mut() {
                enter(
                    simd,
                    #[inline(always)]
                    || self.backward_layer(simd, layer, values, deltas, earlier),
                );
            }
        }
    }

    /// Finds the deltas of the layer before `layer`, whose `values` are this one's inputs.
    #[inline(always)]
    fn backward_layer<S: Simd>(
        &self,
        simd: S,
        layer: usize,
        values: &Table<T>,
        deltas: &Table<T>,
        earlier: &mut Table<T>,
    ) {
        let is_masked = self.blocks[layer].iter().any(|block| block.n_inputs < earlier.n_rows());
        if is_masked {
            earlier.clear();
        }
        for block in &self.blocks[layer] {
            let links = Links {
                weights: &self.parameters[block.parameters.clone()],
                sources: &block.units,
                source_step: block.inputs.len(),
                targets: &block.inputs[..block.n_inputs],
                target_step: 1,
                add: is_masked,
            };
            combine(simd, links, deltas, earlier);
        }
        for (unit, activation) in self.activations[layer - 1].iter().enumerate() {
            activation.chain(simd, values.vectors(simd, unit), earlier.vectors_mut(simd, unit));
        }
    }
}
