//! Training data from recorded games.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::batch::arrays;
use super::errors::illegal_move;
use super::history::{PyGame, unpack};
use crate::board::{Bitboard, Move, Symmetry};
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
    starts: Bound<'py, PyList>,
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
    let (mut targets, mut games) = (Targets::default(), Vec::with_capacity(picks.len()));
    // Most games share their starts, and each is converted once.
    let mut starts: HashMap<usize, Arc<PyGame>> = HashMap::new();
    for pick in picks {
        let [part, turn, form] = pick.map(|number| number as usize);
        let (part, symmetry) = (&parts[part], Symmetry::new(form).expect("it is below 8"));
        let ends = part.ends.as_slice()?;
        let game = ends.partition_point(|&end| end as usize <= turn);
        let first = ends[..game].last().map_or(0, |&end| end as usize);
        let start = part.starts.get_item(game % part.starts.len())?;
        let start = match starts.entry(start.as_ptr().addr()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Arc::new(start.extract()?)),
        };
        games.push((start.clone(), &part.moves.as_slice()?[first..=turn], symmetry));
        targets.push(part, game, turn, symmetry)?;
    }
    let mut observations = Observations::blank(picks.len(), history);
    let mut rows = observations.rows();
    let moves = py.detach(|| {
        let observe = |(start, moves, symmetry): (Arc<PyGame>, &[u8], Symmetry)| {
            let turns = unpack(moves, &start.history)?;
            observe_last(&start.history, &start.rules, &turns, symmetry, rows.split_off(1))
                .map_err(|(turn, rule)| illegal_move("", turn.mv, rule))?;
            Ok(symmetry.mv(turns[turns.len() - 1].mv).byte())
        };
        games.into_iter().map(observe).collect::<PyResult<Vec<u8>>>()
    })?;
    let columns = (
        moves.into_pyarray(py),
        targets.margins.into_pyarray(py),
        targets.areas.into_pyarray(py).reshape([picks.len(), 2, Bitboard::BYTES])?,
        targets.endings.into_pyarray(py),
        targets.policies.into_pyarray(py).reshape([picks.len(), Move::COUNT])?,
        targets.values.into_pyarray(py),
    );
    Ok((arrays(py, observations)?, columns.into_pyobject(py)?))
}

/// What is stored for each picked move and for its game.
#[derive(Default)]
struct Targets {
    margins: Vec<f32>,
    areas: Vec<u8>,
    endings: Vec<u8>,
    policies: Vec<u16>,
    values: Vec<f32>,
}

impl Targets {
    fn push(
        &mut self,
        part: &Columns,
        game: usize,
        turn: usize,
        symmetry: Symmetry,
    ) -> PyResult<()> {
        self.margins.push(part.margins.as_slice()?[game]);
        self.endings.push(part.endings.as_slice()?[game]);
        let areas = part.areas.as_array();
        for color in 0..2 {
            let area = Bitboard::from_bytes(std::array::from_fn(|byte| areas[[game, color, byte]]));
            self.areas.extend(symmetry.set(area).to_bytes());
        }
        let mut policy = [0; Move::COUNT];
        if let Some(stored) = &part.policies {
            let shares = &stored.as_slice()?[turn * Move::COUNT..];
            for (mv, &share) in (0..).map_while(Move::new).zip(shares) {
                policy[symmetry.mv(mv).index()] = share;
            }
        }
        self.policies.extend(policy);
        let value = part.values.as_ref().and_then(|stored| stored.get(turn));
        self.values.push(value.copied().unwrap_or(f32::NAN));
        Ok(())
    }
}
