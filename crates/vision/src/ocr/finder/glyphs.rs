//! Tells the shapes that may be writing from the borders, rules and grids around them.

use clicker_screen::Rect;

use super::edges::{ACROSS, DOWN, Edges, Run, Shape, shapes};

/// No letter is taller.
pub const TALLEST: i32 = 260;

#[derive(Default)]
pub struct Glyphs {
    pub sure: Vec<Rect>,
    /// Writing only where a line runs right up to them: 口 is a checkbox anywhere else.
    pub unsure: Vec<Rect>,
}

pub fn glyphs(edges: &Edges) -> Glyphs {
    let mut found = Glyphs::default();
    for shape in shapes(&edges.runs(edges.bounds, ACROSS | DOWN), 0) {
        let Rect { width, height, .. } = shape.bounds;
        if height <= 4 && width > 40 {
            continue;
        }
        if !is_border(&shape) {
            found.sure.push(shape.bounds);
            continue;
        }
        if width < 2 * height {
            found.unsure.push(shape.bounds);
        }
        for piece in stuck_to(&shape, edges) {
            // A corner crosses each row once, and a word many times.
            let is_word = piece.runs.len() as i32 >= 2 * piece.bounds.height && piece.bounds.height >= 6;
            let bounds = Rect::new(piece.bounds.x, piece.bounds.y, piece.bounds.width, piece.bounds.height + 1);
            let list = if is_word && bounds.height <= TALLEST / 3 { &mut found.sure } else { &mut found.unsure };
            list.extend(bounds.intersection(edges.bounds));
        }
    }
    found
}

fn is_border(shape: &Shape) -> bool {
    let Rect { width, height, .. } = shape.bounds;
    if height > TALLEST || (height > 44 && shape.longest_run() > 2 * height) {
        return true;
    }
    if width < 10 || height < 10 || shape.fill(shape.bounds.inflate(-3, -3)) > 0.17 {
        return false;
    }
    shape.longest_run() >= (height * 13 / 10).max(24) || is_box(shape) || is_ring(shape)
}

/// Four straight sides, perhaps with rounded corners. A large I has those too, but is narrow.
fn is_box(shape: &Shape) -> bool {
    let Rect { x, y, width, height, .. } = shape.bounds;
    let straight = shape.margins().filter(|&(left, right)| left <= 1 && right <= 1).count() as i32;
    let spans = |top| shape.fill(Rect::new(x, top, width, 1)).max(shape.fill(Rect::new(x, top + 1, width, 1))) > 0.62;
    (width * 2 > height || height > 100) && straight * 10 >= height * 7 && spans(y) && spans(y + height - 2)
}

/// A round button. The letter O is narrower than it is tall in nearly every typeface.
fn is_ring(shape: &Shape) -> bool {
    let Rect { width, height, .. } = shape.bounds;
    let radius = height as f32 / 2.0;
    let on_circle = |(row, (left, right)): (usize, (i32, i32))| {
        let rise = row as f32 + 0.5 - radius;
        let margin = radius - (radius * radius - rise * rise).sqrt();
        (left as f32 - margin).abs().max((right as f32 - margin).abs()) <= 2.0
    };
    let round = shape.margins().enumerate().filter(|&row| on_circle(row)).count() as i32;
    height >= 20 && (width - height).abs() <= 1 && round * 10 >= height * 8
}

/// What is left of a border without its straight strokes: its corners, and any letters that touch it.
fn stuck_to(border: &Shape, edges: &Edges) -> Vec<Shape> {
    let wall = (border.bounds.height * 4 / 5).min(28);
    let mut left_over: Vec<Run> = Vec::new();
    for run in &border.runs {
        for x in run.left..run.right {
            let length = |step: i32| {
                let rows = (0..wall).map(|count| run.y + count * step);
                rows.take_while(|&y| edges.is_upright(x, y..y + 1)).count() as i32
            };
            if !edges.is_upright(x, run.y..run.y + 1) || length(1) + length(-1) > wall {
                continue;
            }
            match left_over.last_mut() {
                Some(last) if (last.y, last.right) == (run.y, x) => last.right += 1,
                _ => left_over.push(Run { y: run.y, left: x, right: x + 1 }),
            }
        }
    }
    shapes(&left_over, 4)
}
