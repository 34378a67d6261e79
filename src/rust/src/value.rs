//! Results as plain data, which any thread may build and only R's thread converts.

use dualqnet_core::{memory, Responses, Result, SkillSet};
use extendr_api::{AsTypedSlice, List, RMatrix, Robj, ToVectorValue};
use ndarray::{Array2, ArrayViewMut2, ShapeBuilder, Zip};

/// R's `NA_integer_`.
const NA_INTEGER: i32 = i32::MIN;

pub enum Value {
    Null,
    Flag(bool),
    Bytes(Vec<u8>),
    Integers(Vec<i32>),
    Doubles(Vec<f64>),
    Strings(Vec<&'static str>),
    IntegerMatrix(Array2<i32>),
    DoubleMatrix(Array2<f64>),
    /// Becomes a matrix of 0, 1 and `NA`, which is never made outside R.
    Responses(Responses),
    /// Likewise a 0/1 matrix, with a column for each of this many skills.
    SkillSets(Vec<SkillSet>, usize),
    Sequence(Vec<Value>),
    Record(Vec<(&'static str, Value)>),
}

impl Value {
    /// Positions, counted from 1.
    pub fn places(indices: impl Iterator<Item = usize>) -> Self {
        Self::Integers(indices.map(|index| index as i32 + 1).collect())
    }

    /// Fails unless there is memory for R's copy. R's own failure would jump over our destructors.
    pub fn within_memory(self) -> Result<Self> {
        std::hint::black_box(memory::with_room::<u8>(self.bytes_in_r())?);
        Ok(self)
    }

    fn bytes_in_r(&self) -> usize {
        match self {
            Self::Null | Self::Flag(_) | Self::Strings(_) => 0,
            Self::Bytes(values) => values.len(),
            Self::Integers(values) => 4 * values.len(),
            Self::Doubles(values) => 8 * values.len(),
            Self::IntegerMatrix(values) => 4 * values.len(),
            Self::DoubleMatrix(values) => 8 * values.len(),
            Self::Responses(responses) => 4 * responses.n_students() * responses.n_items(),
            Self::SkillSets(sets, n_skills) => 4 * sets.len() * n_skills,
            Self::Sequence(values) => values.iter().map(Self::bytes_in_r).sum(),
            Self::Record(fields) => fields.iter().map(|(_, value)| value.bytes_in_r()).sum(),
        }
    }
}

/// A named list: `record!(name = value, ...)`.
macro_rules! record {
    ($($name:ident = $value:expr),+ $(,)?) => {
        $crate::value::Value::Record(vec![$((stringify!($name), $value.into())),+])
    };
}
pub(crate) use record;

macro_rules! values_from {
    ($($source:ty => $convert:expr,)+) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                $convert(source)
            }
        }
    )+};
}

values_from! {
    bool => Self::Flag,
    f64 => |number| Self::Doubles(vec![number]),
    usize => |count| Self::Integers(vec![count as i32]),
    Vec<i32> => Self::Integers,
    Vec<f64> => Self::Doubles,
    Vec<Value> => Self::Sequence,
    Array2<i32> => Self::IntegerMatrix,
    Array2<f64> => Self::DoubleMatrix,
    Vec<u8> => Self::Bytes,
    Responses => Self::Responses,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(source: Option<T>) -> Self {
        source.map_or(Self::Null, Into::into)
    }
}

impl From<Value> for Robj {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => ().into(),
            Value::Flag(flag) => flag.into(),
            Value::Bytes(values) => extendr_api::Raw::from_bytes(&values).into(),
            Value::Integers(values) => values.into(),
            Value::Doubles(values) => values.into(),
            Value::Strings(values) => values.into(),
            Value::IntegerMatrix(values) => matrix(values.dim(), |mut table| table.assign(&values)),
            Value::DoubleMatrix(values) => matrix(values.dim(), |mut table| table.assign(&values)),
            Value::Responses(responses) => {
                matrix((responses.n_students(), responses.n_items()), |table| {
                    responses.write_codes(table, NA_INTEGER)
                })
            }
            Value::SkillSets(sets, n_skills) => matrix((sets.len(), n_skills), |mut table| {
                for (skill, column) in table.columns_mut().into_iter().enumerate() {
                    Zip::from(column)
                        .and(&sets)
                        .for_each(|mark, set| *mark = i32::from(set.has(skill)));
                }
            }),
            Value::Sequence(values) => List::from_values(values.into_iter().map(Robj::from)).into(),
            Value::Record(fields) => List::from_pairs(
                fields
                    .into_iter()
                    .map(|(name, value)| (name, Robj::from(value)))
                    .collect::<Vec<_>>(),
            )
            .into(),
        }
    }
}

fn matrix<T: ToVectorValue + Copy>(
    shape: (usize, usize),
    fill: impl FnOnce(ArrayViewMut2<T>),
) -> Robj
where
    Robj: for<'a> AsTypedSlice<'a, T>,
{
    let mut matrix = RMatrix::<T>::new(shape.0, shape.1);
    if shape.0 * shape.1 > 0 {
        fill(
            ArrayViewMut2::from_shape(shape.f(), matrix.data_mut())
                .expect("the shapes are the same"),
        );
    }
    matrix.into()
}
