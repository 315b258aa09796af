//! Python's values as the core's, and back.

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFrozenSet, PyInt, PyList, PyString};
use pyo3::{Borrowed, intern};

use super::errors::{go_error, wrong_type};
use crate::board::{Bitboard, Color, Move, Point, Symmetry};
use crate::game::{Ko, Rules};

/// Anything with `__index__` but Python's or NumPy's `bool`, clamped to an `i64` so that the
/// caller's range check refuses a huge number like any other.
pub fn integer(value: &Bound<'_, PyAny>, expected: &str) -> PyResult<i64> {
    let index = intern!(value.py(), "__index__");
    if value.is_exact_instance_of::<PyInt>() {
        Ok(value.extract().unwrap_or(i64::MAX))
    } else if value.get_type().name()? == "bool" || !value.hasattr(index)? {
        Err(wrong_type(expected, value))
    } else {
        Ok(value.call_method0(index)?.cast::<PyInt>()?.extract().unwrap_or(i64::MAX))
    }
}

/// A number from [`integer`], as a message shows it.
fn shown(number: i64) -> String {
    if number == i64::MAX { "so large a number".into() } else { number.to_string() }
}

/// The move with this number.
#[inline]
pub fn numbered_move(number: i64) -> PyResult<Move> {
    usize::try_from(number).ok().and_then(Move::new).ok_or_else(|| {
        go_error(format!("{} is not a move: points are 0 to 80, and 81 passes", shown(number)))
    })
}

macro_rules! from_python {
    ($($type:ty: |$value:ident| $body:block)*) => {$(
        impl<'a, 'py> FromPyObject<'a, 'py> for $type {
            type Error = PyErr;

            fn extract($value: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> $body
        }
    )*};
}

from_python! {
    Move: |value| {
        if !value.is_exact_instance_of::<PyInt>() && let Ok(name) = value.cast::<PyString>() {
            return Ok(name.to_string_lossy().parse()?);
        }
        numbered_move(integer(&value, "a move is an int or a name such as 'E5'")?)
    }

    Point: |value| {
        let mv: Move = value.extract()?;
        mv.point().ok_or_else(|| go_error("a pass is not a point: give 0 to 80, or a name such as E5"))
    }

    Color: |value| {
        match integer(&value, "a colour is Color.BLACK or Color.WHITE")? {
            1 => Ok(Color::Black),
            -1 => Ok(Color::White),
            other => Err(go_error(format!("{} is not a colour: Black is 1 and White is -1", shown(other)))),
        }
    }

    Symmetry: |value| {
        let k = integer(&value, "a symmetry is an int from 0 to 7")?;
        usize::try_from(k).ok().and_then(Symmetry::new)
            .ok_or_else(|| go_error(format!("{} is not a symmetry: give 0 to 7", shown(k))))
    }

    Ko: |value| {
        match &*value.cast::<PyString>()?.to_string_lossy() {
            "simple" => Ok(Ko::Simple),
            "positional" => Ok(Ko::Positional),
            "situational" => Ok(Ko::Situational),
            other => Err(go_error(format!("{other:?} is not a ko rule"))),
        }
    }

    Rules: |value| {
        let py = value.py();
        Ok(Rules {
            komi: value.getattr(intern!(py, "komi"))?.extract()?,
            area: value.getattr(intern!(py, "scoring"))?.eq(intern!(py, "area"))?,
            remove_dead: value.getattr(intern!(py, "remove_dead"))?.extract()?,
            seki_territory: value.getattr(intern!(py, "seki_territory"))?.extract()?,
        })
    }
}

/// The member of `go9.Color`.
pub fn py_color(py: Python<'_>, color: Color) -> PyResult<Py<PyAny>> {
    static MEMBERS: PyOnceLock<[Py<PyAny>; 2]> = PyOnceLock::new();
    let members = MEMBERS.get_or_try_init(py, || {
        let class = py.import("go9._color")?.getattr("Color")?;
        PyResult::Ok([class.getattr("BLACK")?.unbind(), class.getattr("WHITE")?.unbind()])
    })?;
    Ok(members[color].clone_ref(py))
}

/// From any collection of points.
pub fn bitboard(points: &Bound<'_, PyAny>) -> PyResult<Bitboard> {
    points.try_iter()?.map(|point| point?.extract::<Point>()).collect()
}

pub fn py_points(py: Python<'_>, points: Bitboard) -> PyResult<Bound<'_, PyFrozenSet>> {
    PyFrozenSet::new(py, points.into_iter().map(Point::index))
}

/// These points in ascending order, and then the pass.
pub fn py_moves(py: Python<'_>, points: Bitboard) -> PyResult<Bound<'_, PyList>> {
    // Taking each number from a table saves a call into Python.
    static NUMBERS: PyOnceLock<[Py<PyInt>; Move::COUNT]> = PyOnceLock::new();
    let numbers = NUMBERS.get_or_init(py, || std::array::from_fn(|n| PyInt::new(py, n).unbind()));
    let mut points = points.into_iter();
    let moves = (0..points.len() + 1).map(|_| points.next().map_or(Move::PASS, Move::from));
    PyList::new(py, moves.map(|mv| &numbers[mv.index()]))
}

/// These points and the pass, as `bool[82]`.
pub fn py_mask(py: Python<'_>, points: Bitboard) -> Bound<'_, PyArray1<bool>> {
    let mut mask = [false; Move::COUNT];
    mask[Move::PASS.index()] = true;
    for point in points {
        mask[point.index()] = true;
    }
    PyArray1::from_slice(py, &mask)
}
