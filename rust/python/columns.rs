//! Loops over each move of stored games. The Python layer has checked that the arrays fit.

use numpy::{
    IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray3, PyReadwriteArray2,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use crate::board::{Bitboard, Move};
use crate::game::Turn;

/// Fills a row for each game with its moves, whoever played them, and then with -1.
#[pyfunction]
pub fn pad_moves(
    py: Python<'_>,
    mut rows: PyReadwriteArray2<i8>,
    moves: PyReadonlyArray1<u8>,
    lengths: PyReadonlyArray1<i32>,
) -> PyResult<()> {
    let width = rows.shape()[1].max(1);
    let (rows, mut moves, lengths) = (rows.as_slice_mut()?, moves.as_slice()?, lengths.as_slice()?);
    py.detach(|| {
        for (row, &length) in rows.chunks_mut(width).zip(lengths) {
            let (played, padding) = row.split_at_mut(length as usize);
            let own = moves.split_off(..played.len()).expect("the lengths add up to the moves");
            played
                .iter_mut()
                .zip(own)
                .for_each(|(mv, byte)| *mv = (byte % Turn::OUT_OF_TURN) as i8);
            padding.fill(-1);
        }
    });
    Ok(())
}

type Leads<'py> = Bound<'py, PyArray1<i32>>;

/// For each game, Black's area less White's, and the stones that Black played less White's.
/// Its `code` is an index into `colors`, which have a `B` or a `W` for each move.
#[pyfunction]
pub fn leads<'py>(
    py: Python<'py>,
    areas: PyReadonlyArray3<u8>,
    moves: PyReadonlyArray1<u8>,
    colors: Vec<String>,
    codes: PyReadonlyArray1<i32>,
) -> PyResult<(Leads<'py>, Leads<'py>)> {
    let (areas, mut moves, codes) = (areas.as_slice()?, moves.as_slice()?, codes.as_slice()?);
    let size = |area| Bitboard::from_bytes(area).len() as i32;
    let in_area = |&[black, white]: &[_; 2]| size(black) - size(white);
    let in_stones = |&code: &i32| {
        let colors = colors[code as usize].as_bytes();
        let own = moves.split_off(..colors.len()).expect("each move has a colour");
        let stone = |(&mv, &color): (&u8, &u8)| {
            i8::from(mv != Move::PASS.byte()) * if color == b'B' { 1 } else { -1 }
        };
        // A sum that fits a byte is much quicker.
        let chunks = own.chunks(64).zip(colors.chunks(64));
        chunks.map(|(own, colors)| i32::from(own.iter().zip(colors).map(stone).sum::<i8>())).sum()
    };
    let (by_area, by_stones): (Vec<i32>, Vec<i32>) = py.detach(|| {
        let areas = areas.as_chunks().0.as_chunks().0;
        (areas.iter().map(in_area).collect(), codes.iter().map(in_stones).collect())
    });
    Ok((by_area.into_pyarray(py), by_stones.into_pyarray(py)))
}
