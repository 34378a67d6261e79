//! A logarithm that the compiler can vectorise.

/// The natural logarithm. It has no branch, so a loop of them compiles to vector instructions.
#[inline(always)]
pub fn ln(value: f32) -> f32 {
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    const ROOT_HALF: i32 = std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32;
    // The value is a power of two times a number near 1, whose series in atanh is short.
    let bits = (value.to_bits() as i32).max(1 << FRACTION_BITS) - ROOT_HALF;
    let near_one = f32::from_bits(((bits & ((1 << FRACTION_BITS) - 1)) + ROOT_HALF) as u32);
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let square = ratio * ratio;
    let series = 2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0)));
    (bits >> FRACTION_BITS) as f32 * std::f32::consts::LN_2 + ratio * series
}

#[inline(always)]
pub fn logs(mut values: [f32; 4]) -> [f32; 4] {
    for value in &mut values {
        *value = ln(*value);
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_are_accurate_and_finite_at_zero() {
        for value in (-900..100).map(|step| 1.07f32.powi(step)) {
            let error = f64::from(logs([value; 4])[0]) - f64::from(value).ln();
            assert!(error.abs() < 2e-7 * (1.0 + f64::from(value).ln().abs()), "{value}");
        }
        assert!(logs([0.0; 4])[0].is_finite());
    }
}
