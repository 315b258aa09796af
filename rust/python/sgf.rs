//! Reading and writing SGF text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use super::board::PyBoard;
use super::convert::{bitboard, py_color};
use super::errors::go_error;
use crate::board::{Board, Color, Move, Point};
use crate::game::{Rules, Stones, Turn, placed, stones_of};
use crate::judge;
use crate::sgf::{self, Collection, Edits, Entry, MainLine};

const BLOCK_BYTES: usize = 1 << 16;

/// A Python file's `read`. It is not called again after the end, or a terminal would wait.
struct PyFile {
    read: Option<Py<PyAny>>,
    block: Cursor<Vec<u8>>,
}

impl Read for PyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.block.position() == self.block.get_ref().len() as u64;
        if let Some(read) = self.read.as_ref().filter(|_| is_used_up) {
            let block = Python::attach(|py| {
                py.check_signals()?;
                PyResult::Ok(read.call1(py, (BLOCK_BYTES,))?.extract::<&[u8]>(py)?.to_vec())
            })?;
            self.read.take_if(|_| block.is_empty());
            self.block = Cursor::new(block);
        }
        self.block.read(buffer)
    }
}

/// Iterates over the entries of a file, whose bytes `read(size)` gives.
#[pyclass(name = "SgfReader", module = "go9._core")]
pub struct PySgfReader(Collection<PyFile>);

#[pymethods]
impl PySgfReader {
    #[new]
    fn new(read: Py<PyAny>) -> Self {
        Self(Collection::new(PyFile { read: Some(read), block: Cursor::default() }))
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self) -> PyResult<Option<PySgfEntry>> {
        Ok(self.0.next_entry()?.map(|mut entry| {
            let line = entry.line.as_mut().map(std::mem::take).unwrap_or_default();
            PySgfEntry { entry, line }
        }))
    }
}

/// An [`Entry`], with the fields of its [`MainLine`]. Those are empty if there is an `error`.
#[pyclass(name = "SgfEntry", module = "go9._core", frozen)]
pub struct PySgfEntry {
    entry: Entry,
    line: MainLine,
}

#[pymethods]
impl PySgfEntry {
    #[getter]
    fn error(&self) -> Option<&String> {
        self.entry.line.as_ref().err()
    }

    fn undecoded(&self) -> Option<Cow<'_, [u8]>> {
        self.entry.undecoded()
    }

    /// The text before the game, the game and the text after it.
    #[getter]
    fn texts(&self) -> Option<(&[u8], &[u8], &[u8])> {
        let (text, game) = (self.entry.text.as_ref()?, self.entry.game.clone());
        Some((&text[..game.start], &text[game.clone()], &text[game.end..]))
    }

    #[getter]
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.line.info.iter().into_py_dict(py)
    }

    #[getter]
    fn comments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.line.comments.iter().into_py_dict(py)
    }

    #[getter]
    fn terms<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.line.terms.iter().into_py_dict(py)
    }

    #[getter]
    fn boards<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.line.boards)
    }

    #[getter]
    fn doubts(&self) -> &[String] {
        &self.line.doubts
    }

    #[getter]
    fn fault(&self) -> Option<&str> {
        self.line.fault.as_deref()
    }

    /// An `X`, an `O` or a `.` for each point.
    #[getter]
    fn stones(&self) -> String {
        String::from_utf8_lossy(&symbols(self.line.stones)).into()
    }

    #[getter]
    fn first_player(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        self.line.turns.first().map(|turn| py_color(py, turn.color)).transpose()
    }

    /// The moves as `History.packed` gives them, from a start with this side to move.
    fn packed(&self, mut to_play: Color) -> Vec<u8> {
        let packed = |turn: &Turn| turn.packed(std::mem::replace(&mut to_play, !turn.color));
        self.line.turns.iter().map(packed).collect()
    }
}

/// An `X`, an `O` or a `.` for each point.
#[pyfunction]
pub fn stones_text(board: PyBoard) -> String {
    String::from_utf8_lossy(&symbols(stones_of(&board.0))).into()
}

fn symbols(stones: Stones) -> Vec<u8> {
    let mut symbols = vec![b'.'; Point::all().count()];
    for (points, symbol) in stones.into_iter().zip(*b"XO") {
        points.into_iter().for_each(|point| symbols[point.index()] = symbol);
    }
    symbols
}

/// Whether reading puts a first node's property into the info.
#[pyfunction]
pub fn sgf_is_info(name: &str) -> bool {
    sgf::is_info(name.as_bytes())
}

fn unpacked(start: &Board, turns: &[u8]) -> PyResult<Vec<Turn>> {
    Turn::unpack(start.to_play(), turns).ok_or_else(|| go_error("a move is no point and no pass"))
}

/// A game's setup and packed turns, as the private property's digest takes them.
#[pyfunction]
pub fn sgf_summary(start: PyBoard, turns: &[u8]) -> PyResult<Vec<u8>> {
    let letter = |color| if color == Color::Black { b'B' } else { b'W' };
    let mut text = symbols(stones_of(&start.0));
    text.reserve(2 + 3 * turns.len());
    text.extend([letter(start.0.to_play()), b':']);
    for Turn { color, mv } in unpacked(&start.0, turns)? {
        match sgf::move_letters(mv) {
            Some([column, row]) => text.extend([letter(color), column, row]),
            None => text.push(letter(color)),
        }
    }
    Ok(text)
}

/// As [`sgf::write`], with the fields of [`Edits`]. `moves` has the start and legal packed turns,
/// and `count` the rules and the dead stones.
#[pyfunction]
pub fn sgf_write(
    game: &[u8],
    moves: (PyBoard, PyBackedBytes),
    root: &[u8],
    dropped: Vec<PyBackedStr>,
    comments: BTreeMap<usize, PyBackedBytes>,
    count: Option<(Rules, Bound<'_, PyAny>)>,
    lines: Option<BTreeMap<usize, Vec<(Color, Move)>>>,
) -> PyResult<Vec<u8>> {
    let (start, turns) = moves;
    let turns = unpacked(&start.0, &turns)?;
    let territory = |(rules, dead): (Rules, _)| -> PyResult<Stones> {
        let played = turns.iter().filter_map(|turn| Some((turn.color, turn.mv.point()?)));
        let stones = played.fold(stones_of(&start.0), |all, (by, point)| placed(all, by, point));
        let board = Board::from_stones(stones, Color::Black)?;
        Ok(judge::count_with(&board, &rules, bitboard(&dead)?).territory)
    };
    let line_of = |line: Vec<_>| line.into_iter().map(|(color, mv)| Turn { color, mv }).collect();
    let edits = Edits {
        root,
        dropped: dropped.iter().map(|name| name.as_bytes()).collect(),
        comments: comments.iter().map(|(&moves, text)| (moves, &**text)).collect(),
        territory: count.map(territory).transpose()?,
        lines: lines.map(|lines| lines.into_iter().map(|(n, line)| (n, line_of(line))).collect()),
    };
    Ok(sgf::write(game, &turns, &edits))
}
