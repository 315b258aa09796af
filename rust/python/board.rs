//! `go9.Board` and the names of moves.
//!
//! Moves are converted in the bodies: PyO3 would add a note with the name `r#move` to their errors.

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet, PyList, PyMapping, PyString, PyTuple, PyType};

use super::convert::{bitboard, integer, py_color, py_mask, py_moves, py_points};
use super::errors::{go_error, illegal_move, wrong_type};
use crate::board::{Bitboard, Board, Color, Move, POINTS, Picture, Point, SIZE, Symmetry};

/// Far more than any game takes, and few enough that every margin is exact as a `float32`.
const MAX_PRISONERS: u32 = 1_000_000;
const PICKLE_VERSION: i64 = 1;

/// A position: the stones, the side to move, the ko point and the prisoners.
///
/// `stones` is a 9×9 array as `to_numpy` gives it, and `prisoners` the stones taken by Black and
/// by White. An impossible position is refused.
#[pyclass(name = "Board", module = "go9", eq, from_py_object)]
#[derive(Clone, PartialEq)]
pub struct PyBoard(pub Board);

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(
        signature = (stones=None, *, to_play=Color::Black, ko=None, prisoners=Prisoners([0; 2])),
        text_signature = "(stones=None, *, to_play=..., ko=None, prisoners=(0, 0))"
    )]
    fn new(
        stones: Option<&Bound<'_, PyAny>>,
        to_play: Color,
        ko: Option<Point>,
        prisoners: Prisoners,
    ) -> PyResult<Self> {
        Self::set_up(stones.map_or(Ok([Bitboard::EMPTY; 2]), read_stones)?, to_play, ko, prisoners)
    }

    /// `n` black stones, from 2 to 9, on the usual points, with White to play.
    #[staticmethod]
    fn handicap(n: &Bound<'_, PyAny>) -> PyResult<Self> {
        let stones = usize::try_from(integer(n, "a handicap is an int")?).ok();
        let board = stones.and_then(Board::handicap);
        board.map(Self).ok_or_else(|| go_error("a handicap must be from 2 to 9 stones"))
    }

    /// Reads nine rows of `X`, `O` and `.`, as `str(board)` writes them. Spaces and coordinates are
    /// optional, and other text around the rows is ignored.
    #[staticmethod]
    #[pyo3(signature = (text, *, to_play=Color::Black), text_signature = "(text, *, to_play=...)")]
    fn from_diagram(text: &Bound<'_, PyAny>, to_play: Color) -> PyResult<Self> {
        let text = text.cast::<PyString>().map_err(|_| wrong_type("a diagram is a str", text))?;
        let text = text.to_string_lossy();
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(text.as_bytes());
        Ok(Self(Board::from_diagram(&text, to_play)?))
    }

    /// Plays a move for the side to move, and returns the points of the stones that it captured.
    fn play<'py>(&mut self, r#move: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let mv = r#move.extract()?;
        let captured = self.0.play(mv).map_err(|rule| illegal_move("", mv, rule))?;
        PyTuple::new(r#move.py(), captured.into_iter().map(Point::index))
    }

    /// Whether the side to move may play this move.
    fn is_legal(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.0.check(r#move.extract()?).is_ok())
    }

    /// The legal moves in ascending order, with `PASS` last.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        py_moves(py, self.0.legal_points())
    }

    /// The legal moves as `bool[82]`.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        py_mask(py, self.0.legal_points())
    }

    fn __getitem__(&self, py: Python<'_>, point: Point) -> PyResult<Option<Py<PyAny>>> {
        self.0.color_at(point).map(|color| py_color(py, color)).transpose()
    }

    /// The stones of the group on `point`. An empty point has none.
    fn group<'py>(&self, py: Python<'py>, point: Point) -> PyResult<Bound<'py, PyFrozenSet>> {
        py_points(py, self.0.group(point))
    }

    /// The liberties of the group on `point`. An empty point has none.
    fn liberties<'py>(&self, py: Python<'py>, point: Point) -> PyResult<Bound<'py, PyFrozenSet>> {
        py_points(py, self.0.liberties(self.0.group(point)))
    }

    /// The side to move.
    #[getter]
    fn to_play(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        py_color(py, self.0.to_play())
    }

    /// The point that the ko rule alone forbids, or `None`.
    #[getter]
    fn ko(&self) -> Option<usize> {
        self.0.ko().map(Point::index)
    }

    /// How many stones `color` has captured.
    fn prisoners(&self, color: Color) -> u32 {
        self.0.prisoners(color)
    }

    /// The stones as `int8[9, 9]`: +1 for Black and -1 for White, with row 9 first.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let signs = Point::all().map(|point| self.0.color_at(point).map_or(0, Color::sign));
        PyArray1::from_iter(py, signs).reshape([SIZE, SIZE])
    }

    /// A 64-bit hash of the stones, the side to move and the ko point, the same in every process
    /// and release.
    #[getter]
    fn key(&self) -> u64 {
        self.0.key()
    }

    /// The position turned as by `np.rot90(a, k % 4)`, and then flipped by `np.fliplr` if `k >= 4`.
    fn transformed(&self, k: Symmetry) -> Self {
        Self(k.board(&self.0))
    }

    /// The board that stands for all eight symmetries of this one, and the `k` that gives it.
    fn canonical(&self) -> (Self, usize) {
        let k = Symmetry::canonical(&self.0);
        (self.transformed(k), k.index())
    }

    /// An independent copy.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    /// Without this, Python would iterate by index until a point is refused.
    #[classattr]
    const __iter__: Option<Py<PyAny>> = None;

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<go9.Board\n{:?}>", self.0)
    }

    fn _repr_svg_(&self) -> String {
        Picture::default().to_svg(&self.0)
    }

    #[pyo3(signature = (marks, heat, last=None, score=None, caption=None))]
    fn _svg(
        &self,
        marks: Vec<(Point, String)>,
        heat: Vec<f32>,
        last: Option<Move>,
        score: Option<&Bound<'_, PyAny>>,
        caption: Option<String>,
    ) -> PyResult<String> {
        Ok(Picture { marks, heat, caption, ..picture(last, score)? }.to_svg(&self.0))
    }

    fn _pixels<'py>(
        &self,
        py: Python<'py>,
        last: Option<Move>,
        score: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let pixels = picture(last, score)?.to_pixels(&self.0).into_flattened();
        PyArray1::from_vec(py, pixels).reshape([Picture::PIXELS, Picture::PIXELS, 3])
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>, Bound<'py, PyTuple>)> {
        let [black, white] =
            Color::BOTH.map(|color| PyBytes::new(py, &self.0.stones(color).to_bytes()));
        let prisoners = (self.0.prisoners(Color::Black), self.0.prisoners(Color::White));
        let state = (PICKLE_VERSION, black, white, self.0.to_play().sign(), self.ko(), prisoners);
        Ok((py.get_type::<Self>(), PyTuple::empty(py), state.into_pyobject(py)?))
    }

    fn __setstate__(&mut self, state: &Bound<'_, PyAny>) -> PyResult<()> {
        type Stones = [u8; Bitboard::BYTES];
        let (_, black, white, to_play, ko, prisoners): (i64, Stones, Stones, _, _, (u32, u32)) = state
            .extract()
            .ok()
            .filter(|state: &(i64, _, _, _, _, _)| state.0 == PICKLE_VERSION)
            .ok_or_else(|| go_error("this pickled Board is damaged, or comes from a later go9"))?;
        *self = Self::set_up(
            [black, white].map(Bitboard::from_bytes),
            to_play,
            ko,
            Prisoners(<[u32; 2]>::from(prisoners)),
        )?;
        Ok(())
    }
}

impl PyBoard {
    fn set_up(
        stones: [Bitboard; 2],
        to_play: Color,
        ko: Option<Point>,
        prisoners: Prisoners,
    ) -> PyResult<Self> {
        let board = Board::from_stones(stones, to_play)?.with_prisoners(prisoners.0);
        Ok(Self(ko.map_or(Ok(board), |point| board.with_ko(point))?))
    }
}

/// With the last move, and the dead stones and the territory of a `go9.Score`.
fn picture(last: Option<Move>, score: Option<&Bound<'_, PyAny>>) -> PyResult<Picture> {
    let mut picture = Picture { last: last.and_then(Move::point), ..Picture::default() };
    if let Some(score) = score {
        picture.dead = bitboard(&score.getattr("dead")?)?;
        for color in Color::BOTH {
            picture.territory[color] =
                bitboard(&score.call_method1("territory", (color.sign(),))?)?;
        }
    }
    Ok(picture)
}

struct Prisoners([u32; 2]);

impl<'a, 'py> FromPyObject<'a, 'py> for Prisoners {
    type Error = PyErr;

    fn extract(pair: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        const EXPECTED: &str = "prisoners are a pair of ints, Black's and White's";
        if pair.cast::<PyMapping>().is_ok() || !pair.hasattr("__getitem__")? {
            return Err(wrong_type(EXPECTED, &pair));
        } else if pair.len().map_err(|_| wrong_type(EXPECTED, &pair))? != 2 {
            return Err(go_error(EXPECTED));
        }
        let mut counts = [0; 2];
        for (count, item) in counts.iter_mut().zip(pair.try_iter()?) {
            *count = u32::try_from(integer(&item?, EXPECTED)?)
                .ok()
                .filter(|&count| count <= MAX_PRISONERS)
                .ok_or_else(|| go_error(format!("prisoners must be from 0 to {MAX_PRISONERS}")))?;
        }
        Ok(Prisoners(counts))
    }
}

fn shown(value: f64) -> String {
    if (1e-6..1e9).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

fn read_stones(stones: &Bound<'_, PyAny>) -> PyResult<[Bitboard; 2]> {
    const EXPECTED: &str = "stones are a 9×9 array of 1 (Black), -1 (White) and 0";
    let array = stones.py().import("numpy")?.call_method1("asarray", (stones,));
    let array = array.map_err(|_| go_error(format!("{EXPECTED}, in rows of one length")))?;
    let shape: Vec<usize> = array.getattr("shape")?.extract()?;
    let dtype = array.getattr("dtype")?;
    if shape.is_empty() {
        return Err(wrong_type(EXPECTED, stones));
    } else if !"iuf".contains(dtype.getattr("kind")?.extract::<char>()?) {
        return Err(pyo3::exceptions::PyTypeError::new_err(format!("{EXPECTED}, not of {dtype}")));
    } else if shape != [SIZE, SIZE] {
        return Err(go_error(format!("{EXPECTED}, not one of shape {shape:?}")));
    }
    let values: [f64; POINTS] = array.call_method0("ravel")?.call_method0("tolist")?.extract()?;
    let mut sets = [Bitboard::EMPTY; 2];
    for (point, value) in Point::all().zip(values) {
        match value {
            1.0 => sets[Color::Black] |= point.alone(),
            -1.0 => sets[Color::White] |= point.alone(),
            0.0 => {}
            _ => {
                return Err(go_error(format!(
                    "{EXPECTED}, but {point} is {value}",
                    value = shown(value)
                )));
            }
        }
    }
    Ok(sets)
}

/// The number of a move: `"E5"` is 40 and `"pass"` is 81.
#[pyfunction]
pub fn parse_move(r#move: &Bound<'_, PyAny>) -> PyResult<usize> {
    Ok(r#move.extract::<Move>()?.index())
}

/// The name of a move: 40 is `"E5"` and 81 is `"pass"`.
#[pyfunction]
pub fn move_name(r#move: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(r#move.extract::<Move>()?.to_string())
}

/// Where `Board.transformed(k)` takes a move. A pass stays a pass.
#[pyfunction]
pub fn transform_move(r#move: &Bound<'_, PyAny>, k: Symmetry) -> PyResult<usize> {
    Ok(k.mv(r#move.extract()?).index())
}

/// Where so many handicap stones go, up to 41.
#[pyfunction]
pub fn handicap_points(stones: usize) -> Vec<usize> {
    crate::board::handicap_points(stones).into_iter().map(Point::index).collect()
}
