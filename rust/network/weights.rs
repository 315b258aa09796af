//! The weights file: a header, and then the [`Layers`] field by field, all little-endian.
//! docs/formats.md has the format.

use std::array::from_fn;

use super::layers::{
    Convolution, Dense, LANES, Layers, MAX_HIDDEN, Matrix, PLANES, Part, Pointwise, QUAD, SCALARS,
    Summary, Tap, WIDTHS,
};
use crate::board::POINTS;

const MAGIC: &[u8; 8] = b"go9 net\n";
const VERSION: u32 = 2;
const MAX_BYTES: usize = 50_000_000;
const MAX_HIDDEN_LAYERS: usize = 2;
/// With no number beyond this, no sum can reach infinity.
const MAX_FLOAT: f32 = 1e6;

/// Why some bytes are not weights that go9 can run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("it does not begin as a go9 weights file does")]
    Magic,
    #[error("it has format version {0}, but this go9 reads versions up to {VERSION}")]
    Version(u32),
    #[error("it has {0} bytes, but weights have at most {MAX_BYTES}")]
    Size(usize),
    #[error("its hash does not match its contents: it is damaged or cut short")]
    Hash,
    #[error("its network has {0} channels, but this go9 runs 32 or 64")]
    Channels(usize),
    #[error("its layers have a shape that this go9 cannot run")]
    Shape,
    #[error("it ends before its last layer")]
    TooShort,
    #[error("it goes on after its last layer")]
    TooLong,
    #[error("it holds a weight that is not a number within ±{MAX_FLOAT}")]
    Weight,
}

type Result<T> = std::result::Result<T, WeightsError>;

pub struct Weights {
    pub layers: Layers,
    pub hash: u64,
    pub is_learning: bool,
}

pub fn read(bytes: &[u8]) -> Result<Weights> {
    let mut file = Reader(bytes.strip_prefix(MAGIC).ok_or(WeightsError::Magic)?);
    let version = file.one(u32::from_le_bytes)?;
    if !(1..=VERSION).contains(&version) {
        return Err(WeightsError::Version(version));
    } else if bytes.len() > MAX_BYTES {
        return Err(WeightsError::Size(bytes.len()));
    }
    let hash = file.one(u64::from_le_bytes)?;
    if hash != fnv1a(file.0) {
        return Err(WeightsError::Hash);
    }
    let is_learning = version > 1 && file.one(u32::from_le_bytes)? != 0;
    let shape = if version == 1 { file.shape_of_version_1()? } else { file.shape()? };
    let layers = file.layers(&shape.checked()?)?;
    file.0.is_empty().then_some(Weights { layers, hash, is_learning }).ok_or(WeightsError::TooLong)
}

/// The file of this version with a `body`.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    [MAGIC, &VERSION.to_le_bytes()[..], &fnv1a(body).to_le_bytes(), body].concat()
}

/// The 64-bit FNV-1a hash.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A network without its numbers.
struct Shape {
    planes: usize,
    width: usize,
    hidden: usize,
    hidden_layers: usize,
    convolutions: Vec<Spec>,
}

/// A convolution's outputs, and its flags.
#[derive(Clone, Copy)]
struct Spec(usize, usize);

impl Spec {
    const WIDE: usize = 1;
    const JOINS_TRUNK: usize = 2;
    const SCALARS: usize = 4;
    const POOLED: usize = 8;
    const BY_POINT: usize = 16;

    fn has(self, flags: usize) -> bool {
        self.1 & flags == flags
    }
}

impl Shape {
    fn checked(self) -> Result<Shape> {
        if !WIDTHS.contains(&self.width) {
            return Err(WeightsError::Channels(self.width));
        }
        let is_whole =
            |count: usize, most| (1..=most).contains(&count) && count.is_multiple_of(LANES);
        let (mut before, mut fits) = (Spec(self.planes, 0), is_whole(self.planes, PLANES));
        for &spec in &self.convolutions {
            fits &= is_whole(spec.0, self.width)
                && spec.1 < 2 * Spec::BY_POINT
                && !spec.has(Spec::WIDE | Spec::BY_POINT)
                && !spec.has(Spec::SCALARS | Spec::POOLED)
                && (!spec.has(Spec::POOLED) || before.0 == self.width)
                && (!spec.has(Spec::JOINS_TRUNK)
                    || (spec.0 == self.width && !before.has(Spec::JOINS_TRUNK)));
            before = spec;
        }
        fits &= before.0 == self.width
            && is_whole(self.hidden, MAX_HIDDEN)
            && (1..=MAX_HIDDEN_LAYERS).contains(&self.hidden_layers);
        if fits { Ok(self) } else { Err(WeightsError::Shape) }
    }
}

/// What is left of a file.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take<const BYTES: usize>(&mut self, count: usize) -> Result<&'a [[u8; BYTES]]> {
        Ok(self.0.split_off(..count * BYTES).ok_or(WeightsError::TooShort)?.as_chunks().0)
    }

    fn one<T, const BYTES: usize>(&mut self, decode: fn([u8; BYTES]) -> T) -> Result<T> {
        Ok(decode(self.take(1)?[0]))
    }

    fn counts<const N: usize>(&mut self) -> Result<[usize; N]> {
        let items = self.take(N)?;
        Ok(from_fn(|index| u32::from_le_bytes(items[index]) as usize))
    }

    fn integers(&mut self, count: usize) -> Result<Vec<i16>> {
        Ok(self.take(count)?.iter().copied().map(i16::from_le_bytes).collect())
    }

    fn floats(&mut self, count: usize) -> Result<Vec<f32>> {
        let floats: Vec<f32> = self.take(count)?.iter().copied().map(f32::from_le_bytes).collect();
        floats.iter().all(|x| x.abs() <= MAX_FLOAT).then_some(floats).ok_or(WeightsError::Weight)
    }

    fn shape(&mut self) -> Result<Shape> {
        let [planes, width, hidden, hidden_layers, count] = self.counts()?;
        let specs = (0..count).map(|_| self.counts().map(|[outputs, flags]| Spec(outputs, flags)));
        Ok(Shape {
            planes,
            width,
            hidden,
            hidden_layers,
            convolutions: specs.collect::<Result<_>>()?,
        })
    }

    /// It states only its number of blocks, each of two 3×3 layers.
    fn shape_of_version_1(&mut self) -> Result<Shape> {
        let [blocks, width] = self.counts()?;
        let (inner, outer) = (Spec::WIDE, Spec::WIDE | Spec::JOINS_TRUNK);
        let block = |index: usize| [inner | (index % 2 * Spec::POOLED), outer];
        // A block takes far more bytes than this, so a wrong number of them is found out.
        let flags = (0..blocks.min(self.0.len() / 1000)).flat_map(block);
        let convolutions =
            [outer | Spec::SCALARS].into_iter().chain(flags).map(|one| Spec(width, one));
        Ok(Shape {
            planes: 16,
            width,
            hidden: 32,
            hidden_layers: 1,
            convolutions: convolutions.collect(),
        })
    }

    fn layers(&mut self, shape: &Shape) -> Result<Layers> {
        let (width, specs) = (shape.width, &shape.convolutions);
        let inputs = [shape.planes].into_iter().chain(specs.iter().map(|spec| spec.0));
        let convolutions = inputs.zip(specs).map(|(inputs, &spec)| self.convolution(inputs, spec));
        let inputs = |depth| if depth == 0 { 2 * width + SCALARS + 2 } else { shape.hidden };
        Ok(Layers {
            width,
            convolutions: convolutions.collect::<Result<_>>()?,
            policy: self.pointwise(width)?,
            ownership: self.pointwise(width)?,
            hidden: (0..shape.hidden_layers)
                .map(|depth| self.dense(inputs(depth), shape.hidden))
                .collect::<Result<_>>()?,
            output: self.dense(shape.hidden, 3)?,
        })
    }

    /// The file has a matrix as `[input][output]`.
    fn matrix(&mut self, inputs: usize, outputs: usize) -> Result<Matrix> {
        let all = self.floats(inputs * outputs)?;
        let at =
            |from, to| if from < inputs && to < outputs { all[from * outputs + to] } else { 0.0 };
        let quad = |from: usize, to: usize| from_fn(|i| from_fn(|lane| at(from + i, to + lane)));
        let part = |to| (0..inputs).step_by(QUAD).map(|from| quad(from, to)).collect();
        Ok(Matrix((0..outputs).step_by(LANES).map(part).collect()))
    }

    fn dense(&mut self, inputs: usize, outputs: usize) -> Result<Dense> {
        Ok(Dense { weights: self.matrix(inputs, outputs)?, biases: self.floats(outputs)? })
    }

    fn pointwise(&mut self, inputs: usize) -> Result<Pointwise> {
        let (weights, floats) = (self.integers(inputs)?, self.floats(2)?);
        Ok(Pointwise { weights, scale: floats[0], bias: floats[1] })
    }

    /// The file has a filter as `[output][row][column][input]`, which suits no kernel in particular.
    fn convolution(&mut self, inputs: usize, spec: Spec) -> Result<Convolution> {
        let (outputs, quads) = (spec.0, inputs / QUAD);
        let size = if spec.has(Spec::WIDE) { 3 } else { 1 };
        let filter = self.take::<QUAD>(outputs * size * size * quads)?;
        let (biases, multipliers) = (self.integers(outputs)?, self.integers(outputs)?);
        let by_point = self.integers(usize::from(spec.has(Spec::BY_POINT)) * POINTS * outputs)?;
        let part = |first: usize| {
            let tap = |index: usize| {
                let (row, quad, column) =
                    (index / size / quads, index / size % quads, index % size);
                let at = |output| filter[((output * size + row) * size + column) * quads + quad];
                Tap(from_fn(|lane| at(first + lane).map(u8::cast_signed)))
            };
            let at =
                |point: usize| from_fn(|lane| by_point[point % POINTS * outputs + first + lane]);
            Part {
                taps: (0..size * quads * size).map(tap).collect(),
                biases: from_fn(|lane| biases[first + lane]),
                by_point: spec.has(Spec::BY_POINT).then(|| Box::new(from_fn(at))),
                multipliers: from_fn(|lane| multipliers[first + lane]),
            }
        };
        let shift = match (spec.has(Spec::SCALARS), spec.has(Spec::POOLED)) {
            (true, _) => Some((Summary::Scalars, self.matrix(SCALARS, outputs)?)),
            (_, true) => Some((Summary::Pooled, self.matrix(2 * inputs, outputs)?)),
            _ => None,
        };
        Ok(Convolution {
            is_wide: size == 3,
            joins_trunk: spec.has(Spec::JOINS_TRUNK),
            quads,
            parts: (0..outputs).step_by(LANES).map(part).collect(),
            shift,
        })
    }
}
