//! Training data from Python's `Columns`. The Python layer has checked every argument.

use half::f16;
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use super::batch::arrays;
use super::errors::go_error;
use super::history::PyGame;
use crate::board::{Bitboard, Move, SIZE, Symmetry};
use crate::network::FEATURES;
use crate::samples::{Recorded, Samples};

/// Games or moves are read this many at a time, and Ctrl-C gets through in between.
const CHUNK: usize = 512;

#[derive(FromPyObject)]
pub struct Columns<'py> {
    starts: Bound<'py, PyList>,
    moves: PyReadonlyArray1<'py, u8>,
    ends: PyReadonlyArray1<'py, i64>,
    outcomes: PyReadonlyArray1<'py, i8>,
    results: PyReadonlyArray1<'py, f32>,
    counted: PyReadonlyArray1<'py, bool>,
    areas: PyReadonlyArray3<'py, u8>,
    endings: PyReadonlyArray1<'py, u8>,
    policies: Option<PyReadonlyArray2<'py, f16>>,
    values: Option<PyReadonlyArray1<'py, f32>>,
}

impl Columns<'_> {
    /// Where a game's entries begin in `moves`.
    fn first(&self, game: usize) -> PyResult<usize> {
        Ok(self.ends.as_slice()?[..game].last().map_or(0, |&end| end as usize))
    }

    /// `earlier` games come before this part's.
    fn recorded(&self, game: usize, earlier: usize) -> PyResult<Recorded<'_>> {
        let PyGame { history, rules } =
            self.starts.get_item(game % self.starts.len())?.extract()?;
        let turns = self.first(game)?..self.first(game + 1)?;
        let areas = &self.areas.as_slice()?.as_chunks().0[2 * game..];
        let policies = self.policies.as_ref().map(|all| all.as_slice()).transpose()?;
        let values = self.values.as_ref().map(|all| all.as_slice()).transpose()?;
        let is_counted = self.counted.as_slice()?[game];
        Ok(Recorded {
            index: earlier + game,
            start: history,
            rules,
            moves: &self.moves.as_slice()?[turns.clone()],
            policies: policies.map(|all| &all.as_chunks().0[turns.clone()]),
            values: values.map(|all| &all[turns]),
            outcome: self.outcomes.as_slice()?[game].into(),
            margin: self.results.as_slice()?[game],
            areas: is_counted.then(|| [areas[0], areas[1]].map(Bitboard::from_bytes)),
            is_truncated: self.endings.as_slice()?[game] == 0,
        })
    }
}

/// Building a damaged game raises an error that names its file and its number.
fn damage(part: &Bound<'_, PyAny>, game: usize) -> PyErr {
    part.call_method1("game", (game,)).err().unwrap_or_else(|| go_error("a game is damaged"))
}

/// Gives `read` all games, some at a time. It tells which of them is damaged, if any.
/// `bounds` has the index of each part's first game.
pub fn for_each_chunk(
    parts: &Bound<'_, PyList>,
    bounds: impl IntoIterator<Item = usize>,
    mut read: impl FnMut(&[Recorded]) -> PyResult<Option<usize>>,
) -> PyResult<()> {
    for (object, earlier) in parts.iter().zip(bounds) {
        let part: Columns = object.extract()?;
        let games = part.ends.len()?;
        for first in (0..games).step_by(CHUNK) {
            let chunk = (first..games.min(first + CHUNK)).map(|game| part.recorded(game, earlier));
            if let Some(damaged) = read(&chunk.collect::<PyResult<Vec<_>>>()?)? {
                return Err(damage(&object, first + damaged));
            }
            parts.py().check_signals()?;
        }
    }
    Ok(())
}

/// The fields of `go9.Samples`, with `forms` rows for each move, which makes `rows` in all.
#[pyfunction]
pub fn all_samples<'py>(
    parts: &Bound<'py, PyList>,
    bounds: Vec<usize>,
    rows: usize,
    history: usize,
    forms: usize,
    features: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, mut samples) = (parts.py(), Samples::with_room(rows, history, features));
    for_each_chunk(parts, bounds, |games| {
        Ok(py.detach(|| games.iter().position(|game| samples.push_game(game, forms).is_err())))
    })?;
    fields(py, samples)
}

/// The same with a row for each pick, which is a part, one of its moves and a symmetry.
#[pyfunction]
pub fn picked_samples<'py>(
    objects: &Bound<'py, PyList>,
    bounds: Vec<usize>,
    picks: PyReadonlyArray2<'py, i64>,
    history: usize,
    features: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, parts) = (objects.py(), objects.extract::<Vec<Columns>>()?);
    let picks: &[[i64; 3]] = picks.as_slice()?.as_chunks().0;
    let mut samples = Samples::with_room(picks.len(), history, features);
    let locate = |pick: &[i64; 3]| {
        let [part, turn, form] = pick.map(|number| number as usize);
        let game = parts[part].ends.as_slice()?.partition_point(|&end| end as usize <= turn);
        let symmetry = Symmetry::new(form).expect("it is below 8");
        Ok(Pick { part, game, index: turn - parts[part].first(game)?, symmetry })
    };
    for chunk in picks.chunks(CHUNK) {
        let picks: Vec<Pick> = chunk.iter().map(locate).collect::<PyResult<_>>()?;
        let games =
            picks.iter().map(|pick| parts[pick.part].recorded(pick.game, bounds[pick.part]));
        let games: Vec<_> = games.collect::<PyResult<_>>()?;
        let damaged = py.detach(|| {
            picks.iter().zip(&games).for_each(|(pick, game)| game.touch(pick.index));
            let mut all = picks.iter().zip(&games);
            all.find(|(pick, game)| samples.push_move(game, pick.index, pick.symmetry).is_err())
        });
        if let Some((pick, _)) = damaged {
            return Err(damage(&objects.get_item(pick.part)?, pick.game));
        }
        py.check_signals()?;
    }
    fields(py, samples)
}

/// A move by its `index` in a game of a part.
struct Pick {
    part: usize,
    game: usize,
    index: usize,
    symmetry: Symmetry,
}

fn fields(
    py: Python<'_>,
    Samples { observations, features, targets }: Samples,
) -> PyResult<Bound<'_, PyDict>> {
    let (fields, rows) = (PyDict::new(py), targets.moves.len());
    let names = ["observation", "lead", "legal", "to_play"];
    for (name, array) in names.into_iter().zip(arrays(py, observations)?) {
        fields.set_item(name, array)?;
    }
    let policies = targets.policies.into_flattened().into_pyarray(py);
    let ownership = targets.ownership.into_flattened().into_pyarray(py);
    let width = if features.is_some() { FEATURES } else { 0 };
    let features = features.unwrap_or_default().into_flattened().into_pyarray(py);
    fields.set_item("features", features.reshape([rows, width])?)?;
    fields.set_item("game", targets.games.into_pyarray(py))?;
    fields.set_item("ply", targets.plies.into_pyarray(py))?;
    fields.set_item("move", targets.moves.into_pyarray(py))?;
    fields.set_item("policy", policies.reshape([rows, Move::COUNT])?)?;
    fields.set_item("searched", targets.searched.into_pyarray(py))?;
    fields.set_item("value", targets.values.into_pyarray(py))?;
    fields.set_item("outcome", targets.outcomes.into_pyarray(py))?;
    fields.set_item("margin", targets.margins.into_pyarray(py))?;
    fields.set_item("ownership", ownership.reshape([rows, SIZE, SIZE])?)?;
    fields.set_item("counted", targets.counted.into_pyarray(py))?;
    fields.set_item("truncated", targets.truncated.into_pyarray(py))?;
    Ok(fields)
}
