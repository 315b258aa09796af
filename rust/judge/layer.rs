//! A dense layer of 16-bit integers, in plain code and with AVX2. Both give the same bits.

use std::array::from_fn;

/// The integer that stands for 1 in a weight.
const WEIGHT_ONE: i32 = 1024;
/// The sums in one vector.
pub const LANES: usize = 8;

/// Each of a vector's outputs' weights for one pair of inputs.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Weights([[i16; 2]; LANES]);

/// It has room for `LANES * VECTORS` outputs.
pub struct Layer<const VECTORS: usize> {
    pairs: Vec<[Weights; VECTORS]>,
    /// Times [`WEIGHT_ONE`].
    biases: [[i32; LANES]; VECTORS],
}

impl<const VECTORS: usize> Layer<VECTORS> {
    /// Takes a row of weights for each output, and then the biases, off the front of `numbers`.
    pub fn read(numbers: &mut &[i16], inputs: usize, outputs: usize) -> Self {
        let rows = numbers.split_off(..inputs * outputs).expect("the file holds every layer");
        let biases = numbers.split_off(..outputs).expect("the file holds every layer");
        let weight = |output, input| rows.get(output * inputs + input).copied().unwrap_or(0);
        let bias = |output| biases.get(output).map_or(0, |&bias| i32::from(bias) * WEIGHT_ONE);
        let pair = |first: usize| {
            from_fn(|v| Weights(from_fn(|lane| from_fn(|i| weight(LANES * v + lane, first + i)))))
        };
        Layer {
            pairs: (0..inputs).step_by(2).map(pair).collect(),
            biases: from_fn(|v| from_fn(|lane| bias(LANES * v + lane))),
        }
    }

    /// The outputs, on the scale of the inputs.
    #[inline]
    pub fn apply(&self, inputs: &[i16]) -> [[i32; LANES]; VECTORS] {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[allow(unsafe_code)]
            // SAFETY: the processor has the instructions.
            return unsafe { self.apply_with_avx2(inputs) };
        }
        self.apply_plainly(inputs)
    }

    fn apply_plainly(&self, inputs: &[i16]) -> [[i32; LANES]; VECTORS] {
        let mut sums = self.biases;
        for (&[x, y], weights) in inputs.as_chunks().0.iter().zip(&self.pairs) {
            for (vector, Weights(lanes)) in sums.iter_mut().zip(weights) {
                for (sum, &[a, b]) in vector.iter_mut().zip(lanes) {
                    *sum += i32::from(x) * i32::from(a) + i32::from(y) * i32::from(b);
                }
            }
        }
        sums.map(|vector| vector.map(|sum| sum >> WEIGHT_ONE.ilog2()))
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[allow(unsafe_code)]
    fn apply_with_avx2(&self, inputs: &[i16]) -> [[i32; LANES]; VECTORS] {
        use std::arch::x86_64::*;
        use std::mem::transmute;

        const SHIFT: i32 = WEIGHT_ONE.ilog2() as i32;
        // SAFETY: each pair of types has one size and holds any bits, and `Weights` is aligned.
        unsafe {
            let mut sums = self.biases.map(|lanes| transmute::<[i32; LANES], __m256i>(lanes));
            for (&pair, weights) in inputs.as_chunks().0.iter().zip(&self.pairs) {
                let pair = _mm256_set1_epi32(transmute::<[i16; 2], i32>(pair));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    let weights = *transmute::<&Weights, &__m256i>(weights);
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
                }
            }
            let mut outputs = [[0; LANES]; VECTORS];
            for (output, sum) in outputs.iter_mut().zip(sums) {
                *output = transmute::<__m256i, [i32; LANES]>(_mm256_srai_epi32::<SHIFT>(sum));
            }
            outputs
        }
    }
}

#[test]
fn the_vector_code_gives_the_plain_sums() {
    let mut rng = crate::random::Rng::new(1, 0);
    let numbers: Vec<i16> = (0..6000).map(|_| rng.below(4096) as i16 - 2048).collect();
    let layer = Layer::<4>::read(&mut &numbers[..], 160, 30);
    for inputs in numbers.chunks_exact(160) {
        assert_eq!(layer.apply(inputs), layer.apply_plainly(inputs));
    }
}
