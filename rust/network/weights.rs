//! The weights file: a header, and then the [`Layers`] field by field, all little-endian.

use std::array::from_fn;

use super::shape::{Block, CHANNELS, Convolution, Dense, Layers, Matrix, Pointwise, QUAD, Tap};

pub const MAGIC: &[u8; 8] = b"go9 net\n";
const VERSION: u32 = 1;
const MAX_BYTES: usize = 500_000;
/// With no number beyond this, no sum can reach infinity.
const MAX_FLOAT: f32 = 1e6;

/// Why some bytes are not weights that go9 can run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("it does not begin as a go9 weights file does")]
    Magic,
    #[error("it has format version {0}, but this go9 reads version {VERSION}")]
    Version(u32),
    #[error("it has {0} bytes, but weights have at most {MAX_BYTES}")]
    Size(usize),
    #[error("its hash does not match its contents: it is damaged or cut short")]
    Hash,
    #[error("its network has {0} channels, but this go9 runs {CHANNELS}")]
    Channels(u32),
    #[error("it ends before its last layer")]
    TooShort,
    #[error("it goes on after its last layer")]
    TooLong,
    #[error("it holds a weight that is not a number within ±{MAX_FLOAT}")]
    Weight,
}

type Result<T> = std::result::Result<T, WeightsError>;

/// The layers and the file's hash.
pub fn read(bytes: &[u8]) -> Result<(Layers, u64)> {
    let mut file = Reader(bytes.strip_prefix(MAGIC).ok_or(WeightsError::Magic)?);
    let version = file.one(u32::from_le_bytes)?;
    if version != VERSION {
        return Err(WeightsError::Version(version));
    } else if bytes.len() > MAX_BYTES {
        return Err(WeightsError::Size(bytes.len()));
    }
    let hash = file.one(u64::from_le_bytes)?;
    if hash != fnv1a(file.0) {
        return Err(WeightsError::Hash);
    }
    let [blocks, channels] = file.array(u32::from_le_bytes)?;
    if channels as usize != CHANNELS {
        return Err(WeightsError::Channels(channels));
    }
    let layers = Layers {
        stem: file.convolution()?,
        scalars: file.matrix()?,
        blocks: (0..blocks).map(|index| file.block(index % 2 == 1)).collect::<Result<_>>()?,
        policy: file.pointwise()?,
        ownership: file.pointwise()?,
        hidden: file.dense()?,
        output: file.dense()?,
    };
    if file.0.is_empty() { Ok((layers, hash)) } else { Err(WeightsError::TooLong) }
}

/// The 64-bit FNV-1a hash.
pub fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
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

    fn array<T, const BYTES: usize, const N: usize>(
        &mut self,
        decode: fn([u8; BYTES]) -> T,
    ) -> Result<[T; N]> {
        let items = self.take(N)?;
        Ok(from_fn(|index| decode(items[index])))
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let floats = self.array(f32::from_le_bytes)?;
        floats.iter().all(|x| x.abs() <= MAX_FLOAT).then_some(floats).ok_or(WeightsError::Weight)
    }

    fn matrix<const I: usize, const O: usize>(&mut self) -> Result<Matrix<I, O>> {
        let mut rows = [[0.0; O]; I];
        for row in &mut rows {
            *row = self.floats()?;
        }
        Ok(Matrix(rows))
    }

    fn dense<const I: usize, const O: usize>(&mut self) -> Result<Dense<I, O>> {
        Ok(Dense { weights: self.matrix()?, biases: self.floats()? })
    }

    fn pointwise(&mut self) -> Result<Pointwise> {
        let (weights, [scale, bias]) = (self.array(i16::from_le_bytes)?, self.floats()?);
        Ok(Pointwise { weights, scale, bias })
    }

    /// The file has a filter as `[output][row][column][input]`, which suits no kernel in particular.
    fn convolution<const INPUTS: usize>(&mut self) -> Result<Convolution<INPUTS>> {
        let quads = INPUTS / QUAD;
        let filter = self.take::<QUAD>(CHANNELS * 3 * 3 * quads)?;
        let tap = |row: usize, quad: usize, column: usize| {
            let at = |output| filter[((output * 3 + row) * 3 + column) * quads + quad];
            Tap(from_fn(|output| at(output).map(u8::cast_signed)))
        };
        let row = |row| (0..quads).map(|quad| from_fn(|column| tap(row, quad, column))).collect();
        Ok(Convolution {
            taps: from_fn(row),
            biases: self.array(i16::from_le_bytes)?,
            multipliers: self.array(i16::from_le_bytes)?,
        })
    }

    fn block(&mut self, pools: bool) -> Result<Block> {
        Ok(Block {
            first: self.convolution()?,
            pooled: pools.then(|| self.matrix()).transpose()?,
            second: self.convolution()?,
        })
    }
}
