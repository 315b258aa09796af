//! The network, and its inputs and outputs for training it and for measuring it.

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::board::PyBoard;
use super::errors::go_error;
use super::selfplay::KERNEL;
use crate::board::{Bitboard, Color, Move, POINTS, Symmetry};
use crate::game::{Count, Rules};
use crate::judge::Unconditional;
use crate::network::{Input, Network};
use crate::sim::Kernel;

#[pyclass(name = "Network", module = "go9._core", frozen)]
pub struct PyNetwork(pub Network);

#[pymethods]
impl PyNetwork {
    /// `name` is the weights' file, for an error.
    #[new]
    fn new(weights: &[u8], name: &str) -> PyResult<Self> {
        let network = Network::from_bytes(weights, KERNEL.clone()?);
        Ok(Self(
            network
                .map_err(|error| go_error(format!("{name} holds no usable network: {error}")))?,
        ))
    }

    #[staticmethod]
    fn built_in_weights() -> &'static [u8] {
        Network::BUILT_IN
    }

    #[getter]
    fn hash(&self) -> u64 {
        self.0.hash()
    }
}

/// The fields of an [`Input`], in a tuple.
#[derive(FromPyObject)]
pub struct Position(PyBoard, [Move; 2], bool, Rules);

impl Position {
    fn input(&self) -> Input<'_> {
        let Position(board, recent, passed, rules) = self;
        Input { board: &board.0, recent: *recent, passed: *passed, rules }
    }
}

/// The network's planes, each a set of points in 11 bytes, and its scalars.
#[pyfunction]
pub fn network_inputs(py: Python<'_>, position: Position) -> (Bound<'_, PyBytes>, Vec<f32>) {
    let planes = position.input().planes().map(Bitboard::to_bytes);
    (PyBytes::new(py, planes.as_flattened()), position.input().scalars().into())
}

/// The logits, values, margins and ownership that these weights give on the named kernel.
#[pyfunction]
pub fn network_outputs<'py>(
    py: Python<'py>,
    weights: &[u8],
    kernel: &str,
    positions: Vec<Position>,
) -> PyResult<[Bound<'py, PyArrayDyn<f32>>; 4]> {
    let kernel = Kernel::available()
        .find(|available| available.name() == kernel)
        .ok_or_else(|| go_error(format!("this processor has no kernel {kernel:?}")))?;
    let network = Network::from_bytes(weights, kernel)
        .map_err(|error| go_error(format!("cannot read the weights: {error}")))?;
    let identity = Symmetry::new(0).expect("0 is a symmetry");
    let [mut logits, mut values, mut margins, mut ownership] = [const { Vec::new() }; 4];
    for position in &positions {
        let prediction = network.predict(&position.input(), identity);
        logits.extend(prediction.logits);
        values.push(prediction.value);
        margins.push(prediction.margin);
        ownership.extend(prediction.ownership);
    }
    let array = |numbers, shape: &[usize]| PyArray1::from_vec(py, numbers).reshape(shape);
    Ok([
        array(logits, &[positions.len(), Move::COUNT])?,
        array(values, &[positions.len()])?,
        array(margins, &[positions.len()])?,
        array(ownership, &[positions.len(), POINTS])?,
    ])
}

/// Black's and White's area, as planes, if only the stones that can never live are dead. It is an
/// input of the teacher.
#[pyfunction]
pub fn strict_areas(py: Python<'_>, board: PyBoard) -> Bound<'_, PyBytes> {
    let safe = Color::BOTH.map(|color| Unconditional::of(&board.0, color).area());
    let areas = Count::new(&board.0, Bitboard::EMPTY).areas();
    let planes = Color::BOTH.map(|color| (safe[color] | (areas[color] - safe[!color])).to_bytes());
    PyBytes::new(py, planes.as_flattened())
}
