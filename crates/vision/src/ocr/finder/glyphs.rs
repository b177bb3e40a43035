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
    /// Small boxes, in whose middle even a dot or a dash is a label.
    pub keys: Vec<Rect>,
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
        if width < 4 * height {
            found.unsure.push(shape.bounds);
        }
        if (24..200).contains(&height) && width < 4 * height && height < 3 * width {
            found.keys.push(shape.bounds);
        }
        for piece in stuck_to(&shape, edges) {
            // A corner crosses each row once and runs on into a level side; a word crosses each row many times.
            let is_word = piece.runs.len() as i32 >= 3 * piece.bounds.height && piece.bounds.height >= 6;
            let is_writing = (is_word || !is_corner(piece.bounds, shape.bounds, edges)) && piece.bounds.height <= 60;
            let outline = piece.bounds.union(piece.bounds.translate(0, 1));
            if is_writing { &mut found.sure } else { &mut found.unsure }.extend(outline.intersection(edges.bounds));
        }
    }
    found
}

fn is_border(shape: &Shape) -> bool {
    let Rect { y: top, width, height, .. } = shape.bounds;
    if width < 10 || height < 10 {
        return height > 100;
    }
    let (bottom, rule) = (top + height, (height * 13 / 10).max(24));
    let longest = shape.longest_run(top..bottom);
    // Writing may be underlined, and a row of Ts is ruled above, but it is not both.
    let is_ruled =
        height >= 14 && shape.longest_run(top..top + 2).min(shape.longest_run(bottom - 2..bottom)) >= rule.min(110);
    let is_hollow = || shape.fill(shape.bounds.inflate(-3, -3)) <= 0.17;
    height > TALLEST
        || (height > 60 && longest > 2 * height)
        || is_ruled
        || is_ring(shape)
        || (is_hollow() && (longest >= rule || is_box(shape)))
}

/// Whether a piece lies against the box of its border, or a level edge leads away from its top or bottom.
fn is_corner(piece: Rect, border: Rect, edges: &Edges) -> bool {
    const LEAD: i32 = 12;
    let is_level = |x: i32, y: i32| {
        let lead = Rect::new(x, y, LEAD, 1);
        lead.share_in(edges.bounds) == 1.0 && edges.row(y, x..x + LEAD).iter().all(|&mark| mark == DOWN)
    };
    let mut ends = (piece.y - 1..=piece.y + 1).chain(piece.bottom() - 1..=piece.bottom() + 1);
    piece.share_in(border.inflate(-2, -2)) < 1.0
        || ends.any(|y| is_level(piece.x - LEAD, y) || is_level(piece.right(), y))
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
    // A wall has a small break wherever a rule crosses it.
    let is_wall = |x: i32, y: i32| {
        let breaks = |top: i32| (top..top + wall).filter(move |&y| !edges.is_upright(x, y..y + 1));
        [y, y - wall / 2, y - wall + 1].into_iter().any(|top| breaks(top).nth(wall as usize / 9).is_none())
    };
    let mut left_over: Vec<Run> = Vec::new();
    for run in &border.runs {
        for x in run.left..run.right {
            if !edges.is_upright(x, run.y..run.y + 1) || is_wall(x, run.y) {
                continue;
            }
            match left_over.last_mut() {
                Some(last) if (last.y, last.right) == (run.y, x) => last.right += 1,
                _ => left_over.push(Run { y: run.y, left: x, right: x + 1 }),
            }
        }
    }
    shapes(&left_over, 1)
}
