/// The exponential to about six digits, for `x` clamped to ±60. Unlike the system's, it is the same
/// on every machine, and a loop of it compiles to vector code.
#[inline]
pub fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, which lands in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = x.clamp(-60.0, 60.0) * std::f32::consts::LOG2_E;
    let whole = power + ROUNDER;
    let r = (power - (whole - ROUNDER)) * std::f32::consts::LN_2;
    let series = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]
        .iter()
        .fold(1.0 / 720.0, |sum, term| sum * r + term);
    f32::from_bits(series.to_bits().wrapping_add(whole.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_agrees_with_the_systems() {
        for x in (-6000..6000).map(|i| i as f32 / 100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }
}
