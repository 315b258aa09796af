use super::point::COLUMNS;
use super::{Board, Color, Point, SIZE};

impl Board {
    /// A picture of the position. One unit is the distance between two lines.
    pub fn to_svg(&self) -> String {
        let mut svg = String::from(concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="300" height="300" viewBox="-1.3 -1.3 10.1 10.1" "#,
            r#"font-family="sans-serif" font-size=".4" text-anchor="middle" stroke-width=".04">"#,
            r##"<rect x="-1.3" y="-1.3" width="10.1" height="10.1" fill="#dcb35c"/>"##,
        ));
        for (i, letter) in COLUMNS.chars().enumerate() {
            svg += &format!(r#"<path d="M0 {i}H8M{i} 0V8" stroke="black"/>"#);
            svg += &format!(r#"<text x="{i}" y="-.7">{letter}</text>"#);
            svg += &format!(r#"<text x="-.85" y="{i}.15">{}</text>"#, SIZE - i);
        }
        let mut circle = |point: Point, radius: &str, fill: &str| {
            let (x, y) = (point.column(), point.row());
            svg += &format!(
                r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="black"/>"#
            );
        };
        for (row, column) in [(2, 2), (2, 6), (4, 4), (6, 2), (6, 6)] {
            circle(Point::at(row, column), ".08", "black");
        }
        for (color, fill) in [(Color::Black, "black"), (Color::White, "white")] {
            for point in self.stones(color) {
                circle(point, ".46", fill);
            }
        }
        if let Some(point) = self.ko {
            circle(point, ".25", "none");
        }
        svg + "</svg>"
    }
}
