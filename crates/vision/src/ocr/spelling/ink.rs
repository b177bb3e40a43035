//! The outline of a line's ink.

use std::ops::Range;

use clicker_screen::Rect;

use crate::ocr::strip::Strip;

/// How many pixels a letter may reach out of its box.
const LEAN: i32 = 2;
/// Lighter ink is the soft edge of a stroke.
const SOLID: u8 = 170;

pub struct Outline {
    pub line: Rect,
    inked: Vec<bool>,
    /// For each column, its first and last solid rows.
    rows: Vec<Option<(i32, i32)>>,
}

/// A piece of a line, from its first inked column to its last.
pub struct Ink {
    pub line: Rect,
    pub columns: Range<i32>,
    pub gaps: Vec<Range<i32>>,
    /// The columns that reach about as high as any, and those that hang below the rest.
    pub tall: Vec<i32>,
    pub deep: Vec<i32>,
}

impl Outline {
    pub fn of(strip: &Strip) -> Self {
        let mut rows = vec![None; strip.pixels.width() as usize];
        for (x, y, _) in strip.pixels.enumerate_pixels().filter(|(.., pixel)| pixel[0] < SOLID) {
            rows[x as usize].get_or_insert((y as i32, 0)).1 = y as i32;
        }
        Self { line: strip.bounds, inked: strip.inked_columns(), rows }
    }

    pub fn ink(&self, within: Range<i32>) -> Option<Ink> {
        let is_ink = |column: i32| usize::try_from(column).is_ok_and(|column| self.inked.get(column) == Some(&true));
        // Boxes are rounded outwards, and a neighbour's letters lean into them.
        let leaning = |edge: i32, inwards: i32| {
            let reach = (0..=LEAN).take_while(|step| is_ink(edge + step * inwards)).count() as i32;
            if reach <= LEAN && is_ink(edge - inwards) { reach } else { 0 }
        };
        let (start, end) = (within.start + leaning(within.start, 1), within.end - leaning(within.end - 1, -1));
        let marks: Vec<_> = (start.max(0)..end.min(self.line.width)).filter(|&column| is_ink(column)).collect();
        let columns = *marks.first()?..marks.last()? + 1;
        let gaps = marks.array_windows().map(|[a, b]| a + 1..*b).filter(|gap| !gap.is_empty()).collect();

        let solid: Vec<_> = marks.iter().filter_map(|&column| Some((column, self.rows[column as usize]?))).collect();
        let mut feet: Vec<_> = self.rows.iter().flatten().map(|&(_, bottom)| bottom).collect();
        feet.sort_unstable();
        let base = *feet.get(feet.len() / 2)?;
        let top = solid.iter().map(|(_, (top, _))| *top).min().unwrap_or(base);
        let margin = ((base - top + 3) / 6).max(1);
        let those = |test: &dyn Fn((i32, i32)) -> bool| solid.iter().filter(|it| test(it.1)).map(|it| it.0).collect();
        let (tall, deep) = (those(&|(first, _)| first < top + margin), those(&|(_, last)| last > base + 1));
        Some(Ink { line: self.line, columns, gaps, tall, deep })
    }
}
