//! A board as pixels, with one tile for each point.

use super::{Board, Color, Picture, Point, SIZE};

/// A multiple of 16, which video encoders want.
const TILE: usize = 48;

type Rgb = [f64; 3];

const WOOD: Rgb = [220.0, 179.0, 92.0];
const INK: Rgb = [70.0, 50.0, 20.0];
const RED: Rgb = [200.0, 30.0, 30.0];
const STONES: [Rgb; 2] = [[20.0; 3], [245.0; 3]];

impl Picture {
    /// The height and the width of [`Picture::to_pixels`].
    pub const PIXELS: usize = SIZE * TILE;

    /// Row by row from A9, with the last move and the count, but no text and no heat.
    pub fn to_pixels(&self, board: &Board) -> Vec<[u8; 3]> {
        let mut pixels = vec![[0; 3]; Picture::PIXELS.pow(2)];
        let from_the_middle = |index: usize| index as f64 - (TILE - 1) as f64 / 2.0;
        for point in Point::all() {
            let tile = self.tile(board, point);
            let rows = pixels.chunks_mut(Picture::PIXELS).skip(point.row() * TILE).take(TILE);
            for (y, row) in rows.enumerate() {
                for (x, pixel) in row[point.column() * TILE..][..TILE].iter_mut().enumerate() {
                    *pixel = tile(from_the_middle(x), from_the_middle(y)).map(|x| (x + 0.5) as u8);
                }
            }
        }
        pixels
    }

    /// The colour at each distance to the right of a point and below it.
    fn tile(&self, board: &Board, point: Point) -> impl Fn(f64, f64) -> Rgb {
        let owner = Color::BOTH.into_iter().find(|&color| self.territory[color].contains(point));
        let (stone, is_star) = (board.color_at(point), Picture::STARS.contains(&point));
        let (is_ko, is_last) = (board.ko == Some(point), self.last == Some(point));
        let is_dead = self.dead.contains(point);
        let outwards = |line: usize| f64::from(i8::from(line == SIZE - 1) - i8::from(line == 0));
        let (right, down) = (outwards(point.column()), outwards(point.row()));
        move |x, y| {
            let (circle, square, mut pixel) = ((x * x + y * y).sqrt(), x.abs().max(y.abs()), WOOD);
            // The `depth` is how far the pixel lies inside the shape, which smooths its outline.
            let mut paint = |color: Rgb, depth: f64, opacity: f64| {
                if depth > -0.5 {
                    let share = opacity * (depth + 0.5).min(1.0);
                    pixel = std::array::from_fn(|i| pixel[i] + share * (color[i] - pixel[i]));
                }
            };
            paint(INK, 1.0 - x.abs().min(y.abs()).max(right * x).max(down * y), 1.0);
            if is_star {
                paint(INK, 4.5 - circle, 1.0);
            }
            match stone {
                Some(color) if is_dead => paint(STONES[color], 21.5 - circle, 0.5),
                Some(color) => {
                    paint(INK, 22.5 - circle, 1.0);
                    paint(STONES[color], 21.5 - circle, 1.0);
                }
                None => {}
            }
            match owner {
                Some(color) => paint(STONES[color], 7.0 - square, 1.0),
                None if is_ko => paint(RED, 1.0 - (square - 10.0).abs(), 1.0),
                None if is_last => paint(RED, 1.5 - (circle - 9.0).abs(), 1.0),
                None => {}
            }
            pixel
        }
    }
}
