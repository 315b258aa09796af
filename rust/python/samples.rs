//! Training data from recorded games.

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::batch::arrays;
use super::errors::illegal_move;
use super::history::{PyGame, unpack};
use crate::board::{Bitboard, Move, Point, Symmetry};
use crate::sim::{Observations, observe_game, observe_last};

/// The arrays of `observe`, with `forms` rows for each packed move. The games take `starts` in turn.
#[pyfunction]
pub fn positions<'py>(
    py: Python<'py>,
    starts: Vec<PyGame>,
    lengths: PyReadonlyArray1<'py, i32>,
    moves: PyReadonlyArray1<'py, u8>,
    history: usize,
    forms: usize,
) -> PyResult<[Bound<'py, PyAny>; 4]> {
    let (lengths, mut moves) = (lengths.as_slice()?, moves.as_slice()?);
    let mut observations = Observations::blank(moves.len() * forms, history);
    let mut rows = observations.rows();
    py.detach(|| {
        lengths.iter().zip(starts.iter().cycle()).try_for_each(|(&length, start)| {
            let own = moves.split_off(..length as usize).expect("the lengths add up to the moves");
            let (turns, rows) = (unpack(own, &start.history)?, rows.split_off(own.len() * forms));
            observe_game(&start.history, &start.rules, &turns, forms, rows)
                .map_err(|(turn, rule)| illegal_move("", turn.mv, rule))
        })
    })?;
    arrays(py, observations)
}

/// What [`pick`] reads of Python's `Columns`.
#[derive(FromPyObject)]
pub struct Columns<'py> {
    starts: Bound<'py, PyAny>,
    moves: PyReadonlyArray1<'py, u8>,
    ends: PyReadonlyArray1<'py, i64>,
    margins: PyReadonlyArray1<'py, f32>,
    areas: PyReadonlyArray3<'py, u8>,
    endings: PyReadonlyArray1<'py, u8>,
    #[pyo3(from_py_with = half_bits)]
    policies: Option<PyReadonlyArray2<'py, u16>>,
    values: Option<PyReadonlyArray1<'py, f32>>,
}

fn half_bits<'py>(array: &Bound<'py, PyAny>) -> PyResult<Option<PyReadonlyArray2<'py, u16>>> {
    if array.is_none() {
        return Ok(None);
    }
    let (view, kind) = (pyo3::intern!(array.py(), "view"), numpy::dtype::<u16>(array.py()));
    Ok(Some(array.call_method1(view, (kind,))?.extract()?))
}

/// A row for each pick, which is a part, one of its moves and a symmetry. Returns the arrays of
/// `observe`, and then the moves, margins, areas, endings, policies' bits and values, all turned.
#[pyfunction]
pub fn pick<'py>(
    py: Python<'py>,
    parts: Vec<Columns<'py>>,
    picks: PyReadonlyArray2<'py, i64>,
    history: usize,
) -> PyResult<([Bound<'py, PyAny>; 4], Bound<'py, PyTuple>)> {
    let picks: &[[i64; 3]] = picks.as_slice()?.as_chunks().0;
    let count = picks.len();
    let (mut games, mut moves, mut margins) = (Vec::new(), Vec::new(), Vec::new());
    let (mut areas, mut endings) = (Vec::new(), Vec::new());
    let (mut policies, mut values) = (vec![[0; Move::COUNT]; count], vec![f32::NAN; count]);
    for (row, pick) in picks.iter().enumerate() {
        let [part, turn, form] = pick.map(|number| number as usize);
        let (part, symmetry) = (&parts[part], Symmetry::new(form).expect("it is below 8"));
        let ends = part.ends.as_slice()?;
        let game = ends.partition_point(|&end| end as usize <= turn);
        let first = ends[..game].last().map_or(0, |&end| end as usize);
        let start: PyGame = part.starts.get_item(game % part.starts.len()?)?.extract()?;
        let turns = unpack(&part.moves.as_slice()?[first..=turn], &start.history)?;
        moves.push(symmetry.mv(turns[turn - first].mv).byte());
        games.push((start, turns, symmetry));

        margins.push(part.margins.as_slice()?[game]);
        endings.push(part.endings.as_slice()?[game]);
        let stored = part.areas.as_array();
        for color in 0..2 {
            let area =
                Bitboard::from_bytes(std::array::from_fn(|byte| stored[[game, color, byte]]));
            areas.extend(symmetry.set(area).to_bytes());
        }
        if let Some(stored) = &part.policies {
            let shares = &stored.as_slice()?[turn * Move::COUNT..];
            for mv in Point::all().map(Move::from).chain([Move::PASS]) {
                policies[row][symmetry.mv(mv).index()] = shares[mv.index()];
            }
        }
        if let Some(stored) = &part.values {
            values[row] = stored.as_slice()?[turn];
        }
    }
    let mut observations = Observations::blank(count, history);
    let mut rows = observations.rows();
    py.detach(|| {
        games.iter().try_for_each(|(start, turns, symmetry)| {
            observe_last(&start.history, &start.rules, turns, *symmetry, rows.split_off(1))
                .map_err(|(turn, rule)| illegal_move("", turn.mv, rule))
        })
    })?;
    let columns = (
        moves.into_pyarray(py),
        margins.into_pyarray(py),
        areas.into_pyarray(py).reshape([count, 2, Bitboard::BYTES])?,
        endings.into_pyarray(py),
        policies.into_flattened().into_pyarray(py).reshape([count, Move::COUNT])?,
        values.into_pyarray(py),
    );
    Ok((arrays(py, observations)?, columns.into_pyobject(py)?))
}
