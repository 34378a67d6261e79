//! R objects as the core's types. R has checked users' input, so a failure here means a damaged fit.

use dualqnet_core::hierarchy::Rule;
use dualqnet_core::{memory, Error, Hierarchy, QMatrix, Result, SkillSet};
use extendr_api::prelude::{Conversions, Rinternals, Robj};
use extendr_api::{Attributes, GetSexp, Length, Rtype, Types};
use ndarray::{s, Array2, ArrayView2, ShapeBuilder};

pub fn expected(what: &str) -> Error {
    Error::Invalid(format!("expected {what}"))
}

/// A named element of a list, or `NULL`.
pub fn field(list: &Robj, name: &str) -> Robj {
    let found = list.as_list().and_then(|list| list.iter().find(|(key, _)| *key == name));
    found.map_or_else(|| ().into(), |(_, value)| value)
}

pub fn number(value: &Robj) -> Result<f64> {
    value.as_real().or(value.as_integer().map(f64::from)).ok_or_else(|| expected("a number"))
}

pub fn count(value: &Robj) -> Result<usize> {
    Ok(number(value)? as usize)
}

pub fn seed(value: &Robj) -> Result<u64> {
    Ok(number(value)? as i64 as u64)
}

/// The option that a string names.
pub fn choice<T: Copy>(name: &Robj, options: &[(&str, T)]) -> Result<T> {
    let chosen = options.iter().find(|(option, _)| Some(*option) == name.as_str());
    chosen.map(|&(_, value)| value).ok_or_else(|| expected("the name of an option"))
}

pub fn flag(value: &Robj) -> Result<bool> {
    value.as_bool().ok_or_else(|| expected("TRUE or FALSE"))
}

pub fn doubles(value: &Robj) -> Result<Vec<f64>> {
    value.as_real_vector().ok_or_else(|| expected("numbers"))
}

/// What an R vector or matrix can hold.
pub trait Element {
    const R_TYPE: Rtype;
}

impl Element for u8 {
    const R_TYPE: Rtype = Rtype::Raw;
}

impl Element for i32 {
    const R_TYPE: Rtype = Rtype::Integers;
}

impl Element for f64 {
    const R_TYPE: Rtype = Rtype::Doubles;
}

/// A view of an integer (`i32`) or double (`f64`) matrix.
pub fn matrix<T: Element>(value: &Robj) -> Result<ArrayView2<'_, T>> {
    let dim = value.get_attrib("dim").and_then(|dim| dim.as_integer_vector());
    let view = match dim.as_deref() {
        Some(&[rows, columns]) => {
            ArrayView2::from_shape((rows as usize, columns as usize).f(), vector(value)?).ok()
        }
        _ => None,
    };
    view.ok_or_else(|| expected("a matrix"))
}

/// extendr's slices ask R for writable data, which makes R copy a matrix that it shares.
pub fn vector<T: Element>(value: &Robj) -> Result<&[T]> {
    if value.rtype() != T::R_TYPE {
        return Err(expected(&format!("values of {}", std::any::type_name::<T>())));
    }
    if value.is_empty() {
        return Ok(&[]);
    }
    // SAFETY: the vector holds `len` values of `T`, and `value` protects it while it is borrowed.
    Ok(unsafe {
        std::slice::from_raw_parts(extendr_ffi::DATAPTR_RO(value.get()).cast(), value.len())
    })
}

/// A converted copy of a matrix, stored a row at a time.
pub fn by_row<T: Element + Copy, U>(value: &Robj, convert: impl Fn(T) -> U) -> Result<Array2<U>> {
    let table = matrix::<T>(value)?;
    let mut values = memory::with_room(table.len())?;
    table.iter().for_each(|&value| values.push(convert(value)));
    Ok(Array2::from_shape_vec(table.dim(), values).expect("the length is the shape's"))
}

/// Positions that R counts from 1.
pub fn places(value: &Robj) -> Result<Vec<usize>> {
    memory::collect(vector::<i32>(value)?.iter().map(|&place| (place as usize).wrapping_sub(1)))
}

/// The same, where `NA` is no position.
pub fn known_places<T: TryFrom<i32>>(value: &Robj) -> Result<Vec<Option<T>>> {
    let from_zero = |place: &i32| T::try_from(place.checked_sub(1)?).ok();
    memory::collect(vector::<i32>(value)?.iter().map(from_zero))
}

pub fn optional<T>(value: &Robj, convert: impl FnOnce(&Robj) -> Result<T>) -> Result<Option<T>> {
    (!value.is_null()).then(|| convert(value)).transpose()
}

/// The rows of a 0/1 matrix with a column per skill.
pub fn skill_sets(value: &Robj) -> Result<Vec<SkillSet>> {
    SkillSet::from_rows(matrix(value)?)
}

/// The number of columns of such a matrix.
pub fn n_skills(value: &Robj) -> Result<usize> {
    Ok(matrix::<i32>(value)?.ncols())
}

pub fn q_matrix(value: &Robj) -> Result<QMatrix> {
    QMatrix::new(skill_sets(value)?, n_skills(value)?)
}

/// Each row is a skill's number, then a 0/1 mark on the skills of which it needs one.
pub fn hierarchy(prerequisites: &Robj) -> Result<Hierarchy> {
    let table = matrix::<i32>(prerequisites)?;
    let any_of = SkillSet::from_rows(table.slice(s![.., 1..]))?;
    let rules = table
        .column(0)
        .into_iter()
        .zip(any_of)
        .map(|(&number, any_of)| Rule { skill: (number as usize).wrapping_sub(1), any_of });
    Hierarchy::new(rules.collect(), table.ncols() - 1)
}
