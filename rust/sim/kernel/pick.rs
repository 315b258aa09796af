//! Choosing one candidate in every lane, with arithmetic on bit planes.
//!
//! A number is an array of words, lowest bit first.

use super::plane::Plane;
use super::word::{Word, logic, or_both};
use crate::board::{POINTS, SIZE};

/// Each lane's point, as the one row and the one column that hold its bit. A pass has neither.
pub struct Pick<W> {
    pub rows: [W; SIZE],
    pub columns: [W; SIZE],
    pub passes: W,
}

impl<W: Word> Pick<W> {
    /// The candidate of rank `total * fraction >> 16`.
    #[inline(always)]
    pub fn new(candidates: &Plane<W>, fraction: &[W; 16]) -> Self {
        let (mut counts, mut total) = ([[W::NONE; 4]; SIZE], [W::NONE; 7]);
        for row in 0..SIZE {
            counts[row] = count(&candidates[row]);
            total = add(total, counts[row]).0;
        }
        // The rank wraps round in the row that holds the point, and is too large to wrap again.
        let mut rank = scale(total, fraction);
        let (mut rows, mut rank_in_row) = ([W::NONE; SIZE], [W::NONE; 4]);
        let (mut chosen_row, mut passes) = ([W::NONE; SIZE], W::ALL);
        for row in 0..SIZE {
            let (rest, here) = subtract(rank, counts[row]);
            for bit in 0..4 {
                rank_in_row[bit] = or_both(rank_in_row[bit], rank[bit], here);
            }
            (rank, rows[row], passes) = (rest, here, passes ^ here);
        }
        for row in 0..SIZE {
            for column in 0..SIZE {
                chosen_row[column] =
                    or_both(chosen_row[column], candidates[row][column], rows[row]);
            }
        }
        let mut columns = [W::NONE; SIZE];
        for column in 0..SIZE {
            (rank_in_row, columns[column]) = subtract(rank_in_row, [chosen_row[column]]);
        }
        Pick { rows, columns, passes }
    }

    /// The move's number.
    #[inline(always)]
    pub fn number(&self) -> [W; 7] {
        let (mut row_start, mut column) = ([W::NONE; 7], [W::NONE; 4]);
        put(&mut row_start, POINTS, self.passes);
        for i in 0..SIZE {
            put(&mut row_start, i * SIZE, self.rows[i]);
            put(&mut column, i, self.columns[i]);
        }
        add(row_start, column).0
    }
}

/// Sets `number` to `value` in `lanes`, where it must have been zero.
#[inline(always)]
fn put<W: Word, const BITS: usize>(number: &mut [W; BITS], value: usize, lanes: W) {
    for bit in 0..BITS {
        if value >> bit & 1 == 1 {
            number[bit] = number[bit] | lanes;
        }
    }
}

/// How many of a row's points are set.
#[inline(always)]
fn count<W: Word>(row: &[W; SIZE]) -> [W; 4] {
    let (ones, two_a) = full_add(row[0], row[1], row[2]);
    let (ones, two_b) = full_add(ones, row[3], row[4]);
    let (ones, two_c) = full_add(ones, row[5], row[6]);
    let (ones, two_d) = full_add(ones, row[7], row[8]);
    let (twos, four_a) = full_add(two_a, two_b, two_c);
    let four_b = twos & two_d;
    [ones, twos ^ two_d, four_a ^ four_b, four_a & four_b]
}

/// The sum and the carry.
#[inline(always)]
fn full_add<W: Word>(a: W, b: W, c: W) -> (W, W) {
    let sum = logic!(a, b, c => a ^ b ^ c);
    // Ternary logic overwrites an input, so asking for `c` again would cost a copy.
    (sum, logic!(a, b, sum => (a & b) | ((a ^ b) & !sum)))
}

/// The difference `a - b - c` and the borrow.
#[inline(always)]
fn full_subtract<W: Word>(a: W, b: W, c: W) -> (W, W) {
    let rest = logic!(a, b, c => a ^ b ^ c);
    (rest, logic!(a, b, rest => (!a & b) | (!(a ^ b) & rest)))
}

/// `a + b` and the carry out, where `b` is no wider than `a`.
#[inline(always)]
fn add<W: Word, const A: usize, const B: usize>(mut a: [W; A], b: [W; B]) -> ([W; A], W) {
    let mut carry = W::NONE;
    for bit in 0..A {
        (a[bit], carry) = match bit {
            0 => (a[0] ^ b[0], a[0] & b[0]),
            _ if bit < B => full_add(a[bit], b[bit], carry),
            _ => (a[bit] ^ carry, a[bit] & carry),
        };
    }
    (a, carry)
}

/// `a - b` and the borrow out, where `b` is no wider than `a`.
#[inline(always)]
fn subtract<W: Word, const A: usize, const B: usize>(mut a: [W; A], b: [W; B]) -> ([W; A], W) {
    let mut borrow = W::NONE;
    for bit in 0..A {
        (a[bit], borrow) = match bit {
            0 => (a[0] ^ b[0], !a[0] & b[0]),
            _ if bit < B => full_subtract(a[bit], b[bit], borrow),
            _ => (a[bit] ^ borrow, !a[bit] & borrow),
        };
    }
    (a, borrow)
}

/// `total * fraction >> 16`, by adding and halving.
#[inline(always)]
fn scale<W: Word>(total: [W; 7], fraction: &[W; 16]) -> [W; 7] {
    let mut product = [W::NONE; 7];
    for &digit in fraction {
        let mut term = total;
        for bit in 0..7 {
            term[bit] = term[bit] & digit;
        }
        let ([_, b, c, d, e, f, g], carry) = add(product, term);
        product = [b, c, d, e, f, g, carry];
    }
    product
}
