//! Functions that, unlike the system's, give the same bits on every machine.

/// Adding this rounds to a whole number, which lands in the lowest bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// The exponential to about six digits, for `x` clamped to ±60. A loop of it compiles to vector code.
#[inline]
pub fn exp(x: f32) -> f32 {
    let power = x.clamp(-60.0, 60.0) * std::f32::consts::LOG2_E;
    let whole = power + ROUNDER;
    let r = (power - (whole - ROUNDER)) * std::f32::consts::LN_2;
    let series = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]
        .iter()
        .fold(1.0 / 720.0, |sum, term| sum * r + term);
    f32::from_bits(series.to_bits().wrapping_add(whole.to_bits() << 23))
}

/// The natural logarithm of a positive number.
pub fn ln(x: f32) -> f32 {
    use std::f64::consts::{FRAC_1_SQRT_2, LN_2};
    // x is a power of two times a mantissa near 1, where the series of atanh converges quickly.
    let bits = f64::from(x).to_bits() as i64;
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let mantissa = f64::from_bits((bits - (exponent << 52)) as u64);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let series = [11.0, 9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, n| sum * (s * s) + 1.0 / n);
    (exponent as f64 * LN_2 + 2.0 * s * series) as f32
}

/// `x` to the power of `y`, for an `x` that is not negative.
pub fn power(x: f32, y: f32) -> f32 {
    if x > 0.0 { exp(y * ln(x)) } else { f32::from(y == 0.0) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ln_agrees_with_the_systems() {
        for x in (1..f32::MAX.to_bits()).step_by(99_991).map(f32::from_bits) {
            assert!((super::ln(x) - x.ln()).abs() <= 2e-7 * x.ln().abs(), "{x}");
        }
    }

    #[test]
    fn exp_agrees_with_the_systems() {
        for x in (-6000..6000).map(|i| i as f32 / 100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }
}
