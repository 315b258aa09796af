//! A board as SVG. One unit is the distance between two lines.

use super::point::COLUMNS;
use super::{Bitboard, Board, Color, Point, SIZE};

const WOOD: &str = "#dcb35c";
const RED: &str = "#c81e1e";

/// What is shown with a board.
#[derive(Default)]
pub struct Picture {
    /// Labels, which hold no control character.
    pub marks: Vec<(Point, String)>,
    /// For each point, from -1 (White's) to 1 (Black's).
    pub heat: Vec<f32>,
    pub last: Option<Point>,
    pub dead: Bitboard,
    /// Black's and White's.
    pub territory: [Bitboard; 2],
    pub caption: Option<String>,
}

impl Picture {
    pub(super) const STARS: [Point; 5] =
        [Point::at(2, 2), Point::at(2, 6), Point::at(4, 4), Point::at(6, 2), Point::at(6, 6)];

    pub fn to_svg(&self, board: &Board) -> String {
        let (pixels, height) = if self.caption.is_some() { (321, 10.8) } else { (300, 10.1) };
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="300" height="{pixels}" viewBox="-1.3 -1.3 10.1 {height}" "#
        );
        svg +=
            r#"font-family="sans-serif" font-size=".4" text-anchor="middle" stroke-width=".04">"#;
        svg +=
            &format!(r#"<rect x="-1.3" y="-1.3" width="10.1" height="{height}" fill="{WOOD}"/>"#);
        for (i, letter) in COLUMNS.chars().enumerate() {
            svg += &format!(r#"<path d="M0 {i}H8M{i} 0V8" stroke="black"/>"#);
            svg += &format!(r#"<text x="{i}" y="-.7">{letter}</text>"#);
            svg += &format!(r#"<text x="-.85" y="{i}.15">{}</text>"#, SIZE - i);
        }
        svg.extend(Picture::STARS.map(|point| circle(point, 0.08, "black", "black", 1.0)));
        for color in Color::BOTH {
            for point in board.stones(color) {
                let opacity = if self.dead.contains(point) { 0.45 } else { 1.0 };
                svg += &circle(point, 0.46, paint(color), "black", opacity);
            }
        }
        if let Some(point) = board.ko {
            svg += &circle(point, 0.25, "none", "black", 1.0);
        }
        svg += &self.owners();
        svg.extend(self.marks.iter().map(|(point, text)| label(board, *point, text)));
        if let Some(point) = self.last {
            svg += &circle(point, 0.33, "none", RED, 1.0);
        }
        if let Some(caption) = &self.caption {
            svg += &format!(r#"<text x="4" y="9.15">{}</text>"#, escaped(caption));
        }
        svg + "</svg>"
    }

    /// A square on each point of territory, and one whose area is the heat.
    fn owners(&self) -> String {
        let land = Color::BOTH.into_iter().flat_map(|color| {
            self.territory[color].into_iter().map(move |p| square(p, 0.3, color))
        });
        let heat = Point::all().zip(&self.heat).filter(|&(_, &heat)| heat != 0.0);
        let heat = heat.map(|(point, &heat)| {
            square(
                point,
                0.5 * heat.abs().sqrt(),
                if heat > 0.0 { Color::Black } else { Color::White },
            )
        });
        land.chain(heat).collect()
    }
}

fn paint(color: Color) -> &'static str {
    if color == Color::Black { "black" } else { "white" }
}

fn circle(point: Point, radius: f32, fill: &str, stroke: &str, opacity: f32) -> String {
    let (x, y) = (point.column(), point.row());
    format!(
        r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{stroke}" opacity="{opacity}"/>"#
    )
}

fn square(point: Point, side: f32, color: Color) -> String {
    let [x, y] = [point.column(), point.row()].map(|line| line as f32 - side / 2.0);
    let fill = paint(color);
    format!(r#"<rect x="{x:.3}" y="{y:.3}" width="{side:.3}" height="{side:.3}" fill="{fill}"/>"#)
}

/// A text that fits its point, on a patch that hides the lines and the squares there.
fn label(board: &Board, point: Point, text: &str) -> String {
    let stone = board.color_at(point);
    let (ground, ink) = stone.map_or((WOOD, "black"), |color| (paint(color), paint(!color)));
    let size = (1.4 / text.chars().count() as f32).clamp(0.2, 0.5);
    let (x, y, text) = (point.column(), point.row() as f32 + 0.36 * size, escaped(text));
    circle(point, 0.36, ground, "none", 1.0)
        + &format!(r#"<text x="{x}" y="{y:.2}" font-size="{size:.2}" fill="{ink}">{text}</text>"#)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
