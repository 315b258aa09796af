//! The core's errors as go9's exceptions, which are defined in Python so that they pickle.

use std::fmt::Display;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::board::{DiagramError, Illegal, Impossible, Move, NameError};
use crate::sim::KernelError;

pyo3::import_exception!(go9._errors, GoError);
pyo3::import_exception!(go9._errors, IllegalMoveError);
pyo3::import_exception!(go9._errors, NotationError);

pub fn go_error(message: impl Display) -> PyErr {
    GoError::new_err(message.to_string())
}

/// "`expected`, not int".
pub fn wrong_type(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{expected}, not {name}")),
        Err(error) => error,
    }
}

/// `context` goes before the message.
pub fn illegal_move(context: &str, mv: Move, rule: Illegal) -> PyErr {
    let (reason, advice) = match rule {
        Illegal::Occupied => ("occupied", "is occupied: choose an empty point"),
        Illegal::Suicide => ("suicide", "is suicide: the stone's group would have no liberty"),
        Illegal::Ko => ("ko", "retakes the ko: play elsewhere first"),
        Illegal::Superko => {
            ("superko", "repeats a position, which superko forbids: play elsewhere")
        }
    };
    IllegalMoveError::new_err((format!("{context}{mv} {advice}"), mv.index(), reason))
}

macro_rules! raise_as {
    ($($error:ty => $exception:ty),*) => {$(
        impl From<$error> for PyErr {
            fn from(error: $error) -> PyErr {
                <$exception>::new_err(error.to_string())
            }
        }
    )*};
}

raise_as!(
    NameError => NotationError,
    DiagramError => NotationError,
    Impossible => GoError,
    KernelError => GoError
);
