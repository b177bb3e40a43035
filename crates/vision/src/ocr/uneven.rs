//! Where a picture has detail that the lines read so far do not explain. Only there is a detector worth its time.

use clicker_screen::{Line, Rect};
use image::RgbImage;

const CELL_WIDTH: usize = 64;
const CELL_HEIGHT: usize = 32;
/// More pixels than one icon has, and fewer than a cell of small writing or of a photograph.
const DETAIL: u32 = 110;

/// Cells of a grid over the frame, each with a margin.
pub fn areas(frame: &RgbImage, read: &[Line]) -> Vec<Rect> {
    let (whole, width) = (Rect::of(frame.dimensions()), frame.width() as usize);
    let pixels = frame.as_chunks::<3>().0;
    let mut explained = vec![false; pixels.len()];
    let sure = read.iter().filter(|line| !line.is_doubtful());
    for bounds in sure.filter_map(|line| line.bounds.inflate(2, 2).intersection(whole)) {
        for y in bounds.y as usize..bounds.bottom() as usize {
            explained[y * width + bounds.x as usize..][..bounds.width as usize].fill(true);
        }
    }
    let columns = width.div_ceil(CELL_WIDTH);
    let mut detail = vec![0; columns * (frame.height() as usize).div_ceil(CELL_HEIGHT)];
    let differ = |a: usize, b: usize| pixels[a].iter().zip(pixels[b]).any(|(a, b)| a.abs_diff(b) > 2);
    for y in 1..frame.height() as usize {
        for x in 1..width {
            // Borders and rules change in one direction only.
            let at = y * width + x;
            if !explained[at] && differ(at, at - 1) && differ(at, at - width) {
                detail[y / CELL_HEIGHT * columns + x / CELL_WIDTH] += 1;
            }
        }
    }
    let cell = Rect::new(0, 0, CELL_WIDTH as i32, CELL_HEIGHT as i32);
    let uneven = (0..detail.len()).filter(|&index| detail[index] >= DETAIL);
    let place =
        |index: usize| cell.translate((index % columns) as i32 * cell.width, (index / columns) as i32 * cell.height);
    uneven.map(|index| place(index).inflate(cell.width, cell.height)).collect()
}
