//! Training data from Python's `Columns`. The Python layer has checked every argument.

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use super::batch::arrays;
use super::convert::viewed_as;
use super::errors::go_error;
use super::history::PyGame;
use crate::board::{Bitboard, Move, SIZE, Symmetry};
use crate::sim::{Damaged, Recorded, Samples};

/// Games or moves are read this many at a time, and Ctrl-C gets through in between.
const CHUNK: usize = 1024;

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
    /// Builds a game. For a damaged one it raises an error that names its file and its number.
    #[pyo3(attribute("game"))]
    build: Bound<'py, PyAny>,
}

fn half_bits<'py>(array: &Bound<'py, PyAny>) -> PyResult<Option<PyReadonlyArray2<'py, u16>>> {
    if array.is_none() { Ok(None) } else { Ok(Some(viewed_as::<u16>(array)?.extract()?)) }
}

impl Columns<'_> {
    /// Where a game's entries begin in `moves`.
    fn first(&self, game: usize) -> PyResult<usize> {
        Ok(self.ends.as_slice()?[..game].last().map_or(0, |&end| end as usize))
    }

    /// `winners` has Black's outcome for each ending, or 0 where the count decides.
    fn recorded(&self, game: usize, winners: &[f32]) -> PyResult<Recorded<'_>> {
        let PyGame { history, rules } =
            self.starts.get_item(game % self.starts.len())?.extract()?;
        let turns = self.first(game)?..self.first(game + 1)?;
        let (ending, margin) = (self.endings.as_slice()?[game], self.margins.as_slice()?[game]);
        let areas = &self.areas.as_slice()?.as_chunks().0[2 * game..];
        let policies = self.policies.as_ref().map(|all| all.as_slice()).transpose()?;
        let values = self.values.as_ref().map(|all| all.as_slice()).transpose()?;
        let winner = winners[usize::from(ending)];
        Ok(Recorded {
            start: history,
            rules,
            moves: &self.moves.as_slice()?[turns.clone()],
            policies: policies.map(|all| &all.as_chunks().0[turns.clone()]),
            values: values.map(|all| &all[turns]),
            outcome: if winner != 0.0 || margin == 0.0 { winner } else { margin.signum() },
            margin,
            areas: [areas[0], areas[1]].map(Bitboard::from_bytes),
            is_truncated: ending == 0,
        })
    }

    fn damage(&self, game: usize) -> PyErr {
        self.build.call1((game,)).err().unwrap_or_else(|| go_error("a stored game is damaged"))
    }
}

/// The fields of `go9.Samples`, with `forms` rows for each move, which makes `rows` in all.
#[pyfunction]
pub fn all_samples<'py>(
    parts: &Bound<'py, PyList>,
    winners: Vec<f32>,
    rows: usize,
    history: usize,
    forms: usize,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, mut samples) = (parts.py(), Samples::with_room(rows, history));
    for part in parts {
        let part: Columns = part.extract()?;
        let games = (0..part.ends.len()?).map(|game| Ok((&part, game, ())));
        add_each(py, games, &winners, |game, ()| samples.push_game(game, forms))?;
    }
    fields(py, samples)
}

/// The same with a row for each pick, which is a part, one of its moves and a symmetry.
#[pyfunction]
pub fn picked_samples<'py>(
    py: Python<'py>,
    parts: Vec<Columns<'py>>,
    winners: Vec<f32>,
    picks: PyReadonlyArray2<'py, i64>,
    history: usize,
) -> PyResult<Bound<'py, PyDict>> {
    let picks: &[[i64; 3]] = picks.as_slice()?.as_chunks().0;
    let mut samples = Samples::with_room(picks.len(), history);
    let moves = picks.iter().map(|pick| {
        let [part, turn, form] = pick.map(|number| number as usize);
        let (part, symmetry) = (&parts[part], Symmetry::new(form).expect("it is below 8"));
        let game = part.ends.as_slice()?.partition_point(|&end| end as usize <= turn);
        Ok((part, game, (turn - part.first(game)?, symmetry)))
    });
    add_each(py, moves, &winners, |game, (index, form)| samples.push_move(game, index, form))?;
    fields(py, samples)
}

/// Calls `add` without the GIL for each item: a part, one of its games, and what is wanted of that.
fn add_each<'a, 'py: 'a, T: Copy + Sync>(
    py: Python<'py>,
    mut items: impl Iterator<Item = PyResult<(&'a Columns<'py>, usize, T)>>,
    winners: &[f32],
    mut add: impl FnMut(&Recorded, T) -> Result<(), Damaged> + Send,
) -> PyResult<()> {
    loop {
        let chunk: Vec<_> = items.by_ref().take(CHUNK).collect::<PyResult<_>>()?;
        if chunk.is_empty() {
            return Ok(());
        }
        let read =
            chunk.iter().map(|&(part, game, wanted)| Ok((part.recorded(game, winners)?, wanted)));
        let games: Vec<_> = read.collect::<PyResult<_>>()?;
        let damaged =
            py.detach(|| games.iter().position(|(game, wanted)| add(game, *wanted).is_err()));
        if let Some((part, game, _)) = damaged.map(|place| chunk[place]) {
            return Err(part.damage(game));
        }
        py.check_signals()?;
    }
}

fn fields(
    py: Python<'_>,
    Samples { observations, targets }: Samples,
) -> PyResult<Bound<'_, PyDict>> {
    let (fields, rows) = (PyDict::new(py), targets.moves.len());
    for (name, array) in ["observation", "lead", "legal"].into_iter().zip(arrays(py, observations)?)
    {
        fields.set_item(name, array)?;
    }
    let policies = targets.policies.into_flattened().into_pyarray(py);
    let ownership = targets.ownership.into_flattened().into_pyarray(py);
    fields.set_item("move", targets.moves.into_pyarray(py))?;
    fields.set_item("policy", policies.reshape([rows, Move::COUNT])?)?;
    fields.set_item("searched", targets.searched.into_pyarray(py))?;
    fields.set_item("value", targets.values.into_pyarray(py))?;
    fields.set_item("outcome", targets.outcomes.into_pyarray(py))?;
    fields.set_item("margin", targets.margins.into_pyarray(py))?;
    fields.set_item("ownership", ownership.reshape([rows, SIZE, SIZE])?)?;
    fields.set_item("truncated", targets.truncated.into_pyarray(py))?;
    Ok(fields)
}
