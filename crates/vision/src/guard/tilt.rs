//! A photo is seldom level, and OCR reads only level lines. This finds the angle of its text and reads it straightened.

use clicker_screen::{Reading, Rect, Scene};
use image::{Pixel, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, warp_into_with};

use super::known::Known;
use super::{Finding, Labels, screening};
use crate::picture;

/// In quarters of a degree.
const STEEPEST: i32 = 30 * 4;
const LEVEL_ENOUGH: i32 = 4;
const MEASURED_EDGE: u32 = 1000;
const STRAIGHTENED_EDGE: u32 = 4096;
const MOST_STROKES: usize = 40_000;
/// A step in brightness that the grain of a photo does not reach.
const CONTRAST: u8 = 24;

/// How a photo and its straightened copy lie to each other.
pub struct Tilt {
    /// One pixel to the right in the copy, in pixels of the photo.
    step: (f32, f32),
    photo: (u32, u32),
    copy: (u32, u32),
}

pub struct Straightened {
    tilt: Tilt,
    /// In pixels of the copy, where lines lie beside and under each other as they were written.
    reading: Reading,
}

impl Tilt {
    /// The angle at which the upright strokes of letters fall into the sharpest rows. None if that is level.
    pub fn of(photo: &RgbImage) -> Option<Self> {
        let small = picture::fit(photo, MEASURED_EDGE);
        let light = |x, y| small[(x, y)].to_luma()[0];
        let places = (0..small.height()).flat_map(|y| (1..small.width()).map(move |x| (x, y)));
        let strokes: Vec<_> = places.filter(|&(x, y)| light(x, y).abs_diff(light(x - 1, y)) > CONTRAST).collect();
        let radians = |quarters: i32| (quarters as f32 / 4.0).to_radians();
        let sharpness = |quarters: i32| {
            let (slope, mut rows) = (radians(quarters).tan(), vec![0i64; 2 * MEASURED_EDGE as usize]);
            for &(x, y) in strokes.iter().step_by(1 + strokes.len() / MOST_STROKES) {
                rows[((y + MEASURED_EDGE) as f32 - x as f32 * slope) as usize / 2] += 1;
            }
            rows.array_windows().map(|[above, below]| (above - below).pow(2)).sum::<i64>()
        };
        let best = (-STEEPEST..=STEEPEST).max_by_key(|&quarters| (sharpness(quarters), -quarters.abs()));
        let (sin, cos) = radians(best.filter(|quarters| quarters.abs() > LEVEL_ENOUGH)?).sin_cos();

        let (width, height) = (photo.width() as f32, photo.height() as f32);
        let shrink = (width.max(height) / STRAIGHTENED_EDGE as f32).max(1.0);
        let side = |along: f32, across: f32| ((along * cos + across * sin.abs()) / shrink).ceil() as u32;
        let copy = (side(width, height), side(height, width));
        Some(Self { step: (cos * shrink, sin * shrink), photo: photo.dimensions(), copy })
    }

    pub fn read<E>(
        self,
        photo: &RgbImage,
        ocr: impl FnOnce(&RgbImage) -> Result<Reading, E>,
    ) -> Result<Straightened, E> {
        let mut copy = RgbImage::new(self.copy.0, self.copy.1);
        warp_into_with(photo, |x, y| self.in_photo(x, y), Interpolation::Bilinear, Border::Replicate, &mut copy);
        Ok(Straightened { reading: ocr(&copy)?, tilt: self })
    }

    fn in_photo(&self, x: f32, y: f32) -> (f32, f32) {
        let ((cos, sin), x, y) = (self.step, x - self.copy.0 as f32 / 2.0, y - self.copy.1 as f32 / 2.0);
        (self.photo.0 as f32 / 2.0 + x * cos - y * sin, self.photo.1 as f32 / 2.0 + x * sin + y * cos)
    }

    /// The level box around a box of the copy.
    fn box_in_photo(&self, area: Rect) -> Rect {
        let corners = [area.x, area.right()].into_iter().flat_map(|x| [(x, area.y), (x, area.bottom())]);
        let corners = corners.map(|(x, y)| self.in_photo(x as f32, y as f32));
        let around = corners.map(|(x, y)| Rect::new(x as i32, y as i32, 1, 1)).reduce(Rect::union);
        around.and_then(|around| around.intersection(Rect::of(self.photo))).unwrap_or_default()
    }
}

impl Straightened {
    pub fn findings(&self, known: &mut Known) -> Vec<Finding> {
        let readings = std::slice::from_ref(&self.reading);
        let found = screening::screen(&Scene::default(), &Labels::new(), readings, &[], known);
        found.into_iter().map(|found| Finding { bounds: self.tilt.box_in_photo(found.bounds), ..found }).collect()
    }

    /// This reading in pixels of the photo, or `as_it_lay` if the angle was a texture's and not the text's.
    pub fn unless_worse_than(self, as_it_lay: Reading) -> Reading {
        let Self { tilt, mut reading } = self;
        let sure = |reading: &Reading| {
            reading.lines.iter().map(|line| line.text.len() as f32 * line.confidence.powi(4)).sum::<f32>()
        };
        if sure(&reading) < sure(&as_it_lay) {
            return as_it_lay;
        }
        for line in &mut reading.lines {
            line.bounds = tilt.box_in_photo(line.bounds);
            line.words.iter_mut().for_each(|word| word.bounds = tilt.box_in_photo(word.bounds));
        }
        Reading { reread: as_it_lay.reread, ..reading }
    }
}
