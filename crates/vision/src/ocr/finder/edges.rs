//! Where the colour of a frame changes, and the connected shapes that those changes outline.

use std::ops::Range;

use clicker_screen::Rect;
use image::RgbImage;

/// The least step in one channel that is an edge. Faint grey text is above it; gradients and shadows are below.
const STEP: u8 = 22;

/// The pixel differs from the one to its left. Level rules have none of these.
pub const ACROSS: u8 = 1;
/// The pixel differs from the one above it.
pub const DOWN: u8 = 2;

pub struct Edges {
    pub bounds: Rect,
    marks: Vec<u8>,
}

/// Edge pixels side by side.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

impl Edges {
    pub fn of(frame: &RgbImage) -> Self {
        let width = frame.width() as usize;
        let mut marks = vec![0; width * frame.height() as usize];
        let mut channels = vec![0; width * 3];
        let mut above = None;
        for (row, marks) in frame.chunks_exact((width * 3).max(1)).zip(marks.chunks_exact_mut(width.max(1))) {
            for ((mark, a), b) in channels.iter_mut().zip(row).zip(above.unwrap_or(row)) {
                *mark = DOWN * u8::from(a.abs_diff(*b) >= STEP);
            }
            for ((mark, a), b) in channels[3..].iter_mut().zip(&row[3..]).zip(row) {
                *mark |= ACROSS * u8::from(a.abs_diff(*b) >= STEP);
            }
            for (mark, [r, g, b]) in marks.iter_mut().zip(channels.as_chunks().0) {
                *mark = r | g | b;
            }
            above = Some(row);
        }
        Self { bounds: Rect::of(frame.dimensions()), marks }
    }

    pub fn row(&self, y: i32, columns: Range<i32>) -> &[u8] {
        let start = y as usize * self.bounds.width as usize;
        &self.marks[start + columns.start as usize..start + columns.end as usize]
    }

    /// Whether an upright edge runs unbroken through these rows.
    pub fn is_upright(&self, x: i32, mut rows: Range<i32>) -> bool {
        rows.all(|y| (0..self.bounds.height).contains(&y) && self.row(y, x..x + 1)[0] & ACROSS != 0)
    }

    /// The runs of these kinds of edge in an area, in reading order.
    pub fn runs(&self, area: Rect, kinds: u8) -> Vec<Run> {
        let mut runs = Vec::new();
        for y in area.y..area.bottom() {
            let row = self.row(y, area.x..area.right());
            let mut end = 0;
            while let Some(start) = row[end..].iter().position(|mark| mark & kinds != 0).map(|skip| end + skip) {
                end = start + row[start..].iter().take_while(|&mark| mark & kinds != 0).count();
                runs.push(Run { y, left: area.x + start as i32, right: area.x + end as i32 });
            }
        }
        runs
    }
}

/// Runs that touch one another.
pub struct Shape {
    pub bounds: Rect,
    pub runs: Vec<Run>,
}

/// Joins runs, given in reading order, that touch or have at most `gap` pixels between them sideways.
pub fn shapes(runs: &[Run], gap: i32) -> Vec<Shape> {
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut above = 0;
    for (index, run) in runs.iter().enumerate() {
        while (runs[above].y, runs[above].right + gap) < (run.y - 1, run.left) {
            above += 1;
        }
        let touching = (above..index).take_while(|&i| runs[i].y < run.y && runs[i].left <= run.right + gap);
        let beside = index.checked_sub(1).filter(|&i| runs[i].y == run.y && runs[i].right + gap >= run.left);
        for other in touching.chain(beside) {
            let (a, b) = (root(&mut parents, index), root(&mut parents, other));
            parents[a.max(b)] = a.min(b);
        }
    }
    // A parent comes before its children, so by a run's turn the parent's entry already names their shape.
    let mut shapes: Vec<Shape> = Vec::new();
    for (index, &run) in runs.iter().enumerate() {
        let bounds = Rect::from_edges(run.left, run.y, run.right, run.y + 1);
        if parents[index] == index {
            parents[index] = shapes.len();
            shapes.push(Shape { bounds, runs: vec![run] });
        } else {
            parents[index] = parents[parents[index]];
            let shape = &mut shapes[parents[index]];
            shape.bounds = shape.bounds.union(bounds);
            shape.runs.push(run);
        }
    }
    shapes
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

impl Shape {
    /// The share of an area that this shape's edges fill.
    pub fn fill(&self, area: Rect) -> f32 {
        let level = self.runs.iter().filter(|run| (area.y..area.bottom()).contains(&run.y));
        let pixels: i32 = level.map(|run| (run.right.min(area.right()) - run.left.max(area.x)).max(0)).sum();
        pixels as f32 / area.area().max(1) as f32
    }

    pub fn longest_run(&self, rows: Range<i32>) -> i32 {
        self.runs.iter().filter(|run| rows.contains(&run.y)).map(|run| run.right - run.left).max().unwrap_or(0)
    }

    /// For each row from the top, how far its edges stay from the left and from the right of the box.
    pub fn margins(&self) -> impl Iterator<Item = (i32, i32)> {
        let rows = self.runs.chunk_by(|a, b| a.y == b.y);
        rows.map(|row| (row[0].left - self.bounds.x, self.bounds.right() - row[row.len() - 1].right))
    }
}
