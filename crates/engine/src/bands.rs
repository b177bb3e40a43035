//! Finds the boxes near a height without looking at all of them, so that dense screens stay linear.

use std::collections::HashMap;

use clicker_screen::Rect;

const BAND_HEIGHT: i32 = 32;

pub struct Bands(HashMap<i32, Vec<usize>>);

impl Bands {
    /// Takes boxes that are already clipped to a frame, each with the number that it is to be found by.
    pub fn new(boxes: impl IntoIterator<Item = (usize, Rect)>) -> Self {
        let mut bands: HashMap<_, Vec<_>> = HashMap::new();
        for (number, rect) in boxes {
            crossed(rect).for_each(|band| bands.entry(band).or_default().push(number));
        }
        Self(bands)
    }

    /// In ascending order, every box that shares a height with `rect`, and perhaps a few more.
    pub fn near(&self, rect: Rect) -> Vec<usize> {
        let mut found: Vec<_> = crossed(rect).filter_map(|band| self.0.get(&band)).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

fn crossed(rect: Rect) -> impl Iterator<Item = i32> {
    rect.y.div_euclid(BAND_HEIGHT)..=rect.bottom().div_euclid(BAND_HEIGHT)
}
