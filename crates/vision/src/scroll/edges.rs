//! A frame as one bit a pixel: whether it lies on an edge. Edges move with the content, whatever gradient or hover
//! tint is behind them. Where there are none, as in a soft photo, the contours of brightness stand in.

use clicker_screen::Rect;
use image::RgbImage;

/// The width of a cell, which is one row high.
pub const CELL: usize = u32::BITS as usize;
const CONTRAST: u8 = 20;
const CONTOUR_STEP: u8 = 4;

pub struct Edges {
    pub width: usize,
    pub height: usize,
    /// Top to bottom, for each strip of [`CELL`] columns.
    pub strips: Vec<Vec<u32>>,
    /// The same without the contours, which a fixed backdrop has too.
    pub sharp: Vec<Vec<u32>>,
}

impl Edges {
    pub fn of(frame: &RgbImage) -> Self {
        let (width, height) = (frame.width() as usize, frame.height() as usize);
        let grey = |rgb: &[u8]| ((u16::from(rgb[0]) + 2 * u16::from(rgb[1]) + u16::from(rgb[2])) / 4) as u8;
        let grey: Vec<u8> = frame.chunks_exact(3).map(grey).collect();
        let mut sharp = vec![vec![0; height]; width.div_ceil(CELL)];
        let mut strips = sharp.clone();
        for y in 1..height {
            let (above, row) = (&grey[(y - 1) * width..][..width], &grey[y * width..][..width]);
            for strip in 0..strips.len() {
                let (mut edges, mut contours) = (0, 0);
                for x in (strip * CELL).max(1)..((strip + 1) * CELL).min(width) {
                    let is_edge = row[x].abs_diff(row[x - 1]).max(row[x].abs_diff(above[x])) > CONTRAST;
                    edges |= u32::from(is_edge) << (x % CELL);
                    contours |= u32::from(row[x] / CONTOUR_STEP != row[x - 1] / CONTOUR_STEP) << (x % CELL);
                }
                (sharp[strip][y], strips[strip][y]) = (edges, if edges == 0 { contours } else { edges });
            }
        }
        Self { width, height, strips, sharp }
    }

    /// The strip and row of each cell that says where it is, unlike a blank or a piece of an upright line.
    pub fn landmarks(&self) -> impl Iterator<Item = (usize, usize)> {
        self.strips.iter().enumerate().flat_map(|(strip, cells)| {
            let stands_out = move |&y: &usize| cells[y].count_ones() >= 2 && cells[y] != cells[y - 1];
            (1..cells.len()).filter(stands_out).map(move |y| (strip, y))
        })
    }

    /// The box around the edges of one cell.
    pub fn ink(&self, (strip, y): (usize, usize)) -> Rect {
        let (cell, left) = (self.strips[strip][y], (strip * CELL) as i32);
        let right = left + CELL as i32 - cell.leading_zeros() as i32;
        Rect::from_edges(left + cell.trailing_zeros() as i32, y as i32, right, y as i32 + 1)
    }
}

pub fn is_set(strips: &[Vec<u32>], x: i32, y: i32) -> bool {
    strips[x as usize / CELL][y as usize] >> (x as usize % CELL) & 1 == 1
}

/// How tall the letters in `area` usually are, from the top of an ascender to the foot of a descender.
pub fn text_height(frame: &RgbImage, area: Rect) -> Option<u32> {
    let edges = Edges::of(&crate::picture::crop(frame, area)?);
    let runs = edges.sharp.iter().flat_map(|cells| cells.split(|&cell| cell == 0));
    // An edge shows on both sides of a stroke, so a run is one row longer than its letters.
    let mut heights: Vec<_> = runs.filter(|run| (5..=64).contains(&run.len())).map(|run| run.len() - 1).collect();
    heights.sort_unstable();
    // Many stretches of a line have no tall letter, so the median would be too low.
    heights.get(heights.len() * 2 / 3).map(|&height| height as u32)
}
