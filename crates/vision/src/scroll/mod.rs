//! How far a window's content has scrolled between two frames, from their pixels alone.
//!
//! Each landmark that changed votes for the distances at which the earlier frame had it, so what is fixed has no say.
//! Repeating rows give several distances a good vote, and those are then compared on the rows that both can explain.

mod edges;

use std::collections::HashMap;

use clicker_screen::Rect;
use image::RgbImage;

pub use self::edges::text_height;
use self::edges::{Edges, is_set};

/// Fewer landmarks than this agree by chance. One short word has more.
const EVIDENCE: usize = 12;
const RIVALS: usize = 32;

type Cell = (usize, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Still,
    /// The view went `distance` pixels further down. `area` is the part of the frame that scrolls.
    Down {
        distance: u32,
        area: Rect,
    },
    /// The content changed, and no single distance explains how.
    Unknown,
}

/// `pane` is where the scrolling is thought to happen. It only serves to tell a resting page from a replaced one.
pub fn measure(before: &RgbImage, after: &RgbImage, pane: Rect) -> Motion {
    if before.dimensions() != after.dimensions() {
        return Motion::Unknown;
    }
    if before.as_raw() == after.as_raw() {
        return Motion::Still;
    }
    let pair = Pair { before: Edges::of(before), after: Edges::of(after) };
    let (unchanged, changed): (Vec<Cell>, Vec<Cell>) = pair.after.landmarks().partition(|&cell| pair.agrees(cell, 0));
    let in_pane = |cell: &&Cell| pane.contains(pair.after.ink(**cell).centre());

    // Something that moves on a page at rest, such as a ticker, is outweighed by all that stayed.
    let is_page = |shift: &Shift| {
        let sharp = unchanged.iter().filter(in_pane).filter(|&&(strip, y)| pair.after.sharp[strip][y] != 0);
        let stayed = sharp.filter(|&&cell| pair.contradicts(cell, shift.distance));
        shift.cells.len() >= EVIDENCE && shift.cells.len() * 6 >= stayed.count()
    };
    let shifts = pair.likely_distances(&changed).into_iter().map(|distance| pair.shift(&changed, distance));
    let shifts: Vec<_> = shifts.filter(is_page).collect();
    if shifts.is_empty() {
        let [stayed, went] = [&unchanged, &changed].map(|cells| cells.iter().filter(in_pane).count());
        return if stayed > 0 && stayed * 4 >= went { Motion::Still } else { Motion::Unknown };
    }
    let beats_all = |a: &&Shift| shifts.iter().all(|b| a.distance == b.distance || a.beats(b));
    let down = |shift: &Shift| Motion::Down { distance: shift.distance as u32, area: pair.area(shift) };
    shifts.iter().find(beats_all).map_or(Motion::Unknown, down)
}

/// How far `area` can scroll and still show enough of what it shows now to be measured.
pub fn reach(frame: &RgbImage, area: Rect) -> u32 {
    let shown = crate::picture::crop(frame, area).map(|shown| Edges::of(&shown));
    let mut rows: Vec<_> = shown.iter().flat_map(Edges::landmarks).map(|(_, y)| y as u32).collect();
    rows.sort_unstable();
    rows.into_iter().nth_back(8 * EVIDENCE).unwrap_or(0)
}

struct Pair {
    before: Edges,
    after: Edges,
}

/// A distance, and the changed landmarks of the later frame that it explains.
struct Shift {
    distance: usize,
    cells: Vec<Cell>,
    /// Around those landmarks.
    ink: Rect,
}

impl Shift {
    /// Only rows that both reach count, or the shorter distance would win by having more of them.
    fn beats(&self, other: &Self) -> bool {
        let last_row = self.ink.bottom().min(other.ink.bottom()) as usize;
        let explained = |shift: &Self| shift.cells.iter().filter(|&&(_, y)| y < last_row).count();
        explained(self) > explained(other) || self.cells.len() > 4 * other.cells.len()
    }
}

impl Pair {
    fn source(&self, (strip, y): Cell, distance: usize) -> Option<u32> {
        self.before.strips[strip].get(y + distance).copied()
    }

    /// With the row above, since one row of a letter is like many others.
    fn agrees(&self, (strip, y): Cell, distance: usize) -> bool {
        [y, y - 1].into_iter().all(|y| self.source((strip, y), distance) == Some(self.after.strips[strip][y]))
    }

    fn contradicts(&self, cell: Cell, distance: usize) -> bool {
        self.source(cell, distance).is_some() && !self.agrees(cell, distance)
    }

    /// Best first. A landmark that the earlier frame had in many places shares its one vote among them.
    fn likely_distances(&self, changed: &[Cell]) -> Vec<usize> {
        let look = |edges: &Edges, (strip, y): Cell| (strip, edges.strips[strip][y - 1], edges.strips[strip][y]);
        let mut places: HashMap<_, Vec<usize>> = HashMap::new();
        self.before.landmarks().for_each(|cell| places.entry(look(&self.before, cell)).or_default().push(cell.1));
        let mut votes = vec![0.0; self.before.height];
        for &cell in changed {
            let rows = places.get(&look(&self.after, cell)).map_or(&[][..], Vec::as_slice);
            rows.iter().filter(|&&row| row > cell.1).for_each(|row| votes[row - cell.1] += 1.0 / rows.len() as f64);
        }
        let best = votes.iter().copied().fold(0.0, f64::max);
        let mut likely: Vec<_> = (1..votes.len()).filter(|&distance| votes[distance] > best / 3.0).collect();
        likely.sort_by(|&a, &b| votes[b].total_cmp(&votes[a]));
        likely.truncate(RIVALS);
        likely
    }

    fn shift(&self, changed: &[Cell], distance: usize) -> Shift {
        let cells: Vec<_> = changed.iter().copied().filter(|&cell| self.agrees(cell, distance)).collect();
        let ink = cells.iter().map(|&cell| self.after.ink(cell)).reduce(Rect::union).unwrap_or_default();
        Shift { distance, cells, ink }
    }

    /// Grows from what was seen to move, over margins and repeated parts, up to the first thing that did not.
    fn area(&self, &Shift { distance, ink, .. }: &Shift) -> Rect {
        let (distance, width, height) = (distance as i32, self.after.width as i32, self.after.height as i32);
        let follows = |after, before, x: i32, y: i32| is_set(after, x, y) == is_set(before, x, y + distance);
        // Too few rows only shorten a page, but too few columns would cut a panorama, so contours do not stop those.
        let row_follows =
            |&y: &i32| (ink.x..ink.right()).all(|x| follows(&self.after.strips, &self.before.strips, x, y));
        let top = ink.y - (0..ink.y).rev().take_while(row_follows).count() as i32;
        let bottom = ink.bottom() + (ink.bottom()..height - distance).take_while(row_follows).count() as i32;
        let column_follows = |&x: &i32| (top..bottom).all(|y| follows(&self.after.sharp, &self.before.sharp, x, y));
        let left = ink.x - (0..ink.x).rev().take_while(column_follows).count() as i32;
        let right = ink.right() + (ink.right()..width).take_while(column_follows).count() as i32;
        Rect::from_edges(left, top, right, bottom + distance)
    }
}
