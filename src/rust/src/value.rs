//! Results as plain data, which any thread may build and only R's thread converts.

use dualqnet_core::Responses;
use extendr_api::{AsTypedSlice, List, RMatrix, Robj, ToVectorValue};
use ndarray::Array2;

/// R's `NA_integer_`.
pub const NA_INTEGER: i32 = i32::MIN;

pub enum Value {
    Null,
    Flag(bool),
    Integers(Vec<i32>),
    Doubles(Vec<f64>),
    Strings(Vec<&'static str>),
    IntegerMatrix(Array2<i32>),
    DoubleMatrix(Array2<f64>),
    Sequence(Vec<Value>),
    Record(Vec<(&'static str, Value)>),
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
    &Responses => |responses: &Responses| {
        let mut codes = Array2::zeros((responses.n_students(), responses.n_items()));
        responses.write_codes(codes.view_mut(), NA_INTEGER);
        Self::IntegerMatrix(codes)
    },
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
            Value::Integers(values) => values.into(),
            Value::Doubles(values) => values.into(),
            Value::Strings(values) => values.into(),
            Value::IntegerMatrix(values) => matrix(&values),
            Value::DoubleMatrix(values) => matrix(&values),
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

fn matrix<T: ToVectorValue + Copy>(values: &Array2<T>) -> Robj
where
    Robj: for<'a> AsTypedSlice<'a, T>,
{
    use ndarray::{ArrayViewMut2, ShapeBuilder};
    let mut matrix = RMatrix::<T>::new(values.nrows(), values.ncols());
    if !values.is_empty() {
        ArrayViewMut2::from_shape(values.dim().f(), matrix.data_mut())
            .expect("the shapes are the same")
            .assign(values);
    }
    matrix.into()
}
