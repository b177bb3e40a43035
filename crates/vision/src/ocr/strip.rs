//! One line cut out of a frame, as black on white whatever its colours were. An engine sees nothing else of the
//! frame, so equal strips read alike wherever they lie.

use std::ops::Range;

use clicker_screen::Rect;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, pixels::U8};
use image::{GrayImage, Luma, RgbImage, imageops};
use xxhash_rust::xxh3::xxh3_128_with_seed;

pub const PAPER: u8 = 255;
/// Darker than this is ink.
const INK: u8 = 200;

pub struct Strip {
    /// Where in the frame it was cut.
    pub bounds: Rect,
    pub pixels: GrayImage,
}

impl Strip {
    /// Cuts out a box of ink. None if it is all one colour.
    pub fn cut(frame: &RgbImage, ink: Rect) -> Option<Self> {
        let whole = Rect::of(frame.dimensions());
        let bounds = ink.intersection(whole)?;
        let ground = ground(frame, ink.inflate(1, 1).intersection(whole)?);
        let contrast = |pixel: &[u8; 3]| {
            let [r, g, b] = [0, 1, 2].map(|channel| u16::from(pixel[channel].abs_diff(ground[channel])));
            ((r * 5 + g * 9 + b * 2) / 16) as u8
        };
        let mut levels: Vec<u8> = Vec::with_capacity(bounds.area() as usize);
        rows(frame, bounds).for_each(|row| levels.extend(row.iter().map(contrast)));
        let strongest = u32::from(levels.iter().copied().max().filter(|&level| level > 0)?);
        let stretched: [u8; 256] = std::array::from_fn(|level| PAPER - (level as u32 * 255 / strongest).min(255) as u8);
        levels.iter_mut().for_each(|level| *level = stretched[usize::from(*level)]);
        Some(Self { bounds, pixels: GrayImage::from_raw(bounds.width as u32, bounds.height as u32, levels)? })
    }

    pub fn key(&self) -> u128 {
        xxh3_128_with_seed(&self.pixels, self.pixels.width().into())
    }

    /// For each column, whether it holds ink.
    pub fn inked_columns(&self) -> Vec<bool> {
        let mut inked = vec![false; self.pixels.width() as usize];
        for row in self.pixels.chunks_exact(inked.len()) {
            inked.iter_mut().zip(row).for_each(|(inked, &level)| *inked |= level < INK);
        }
        inked
    }

    /// The box in the frame of some of its columns.
    pub fn place(&self, columns: &Range<i32>) -> Rect {
        let left = columns.start.clamp(0, self.bounds.width - 1);
        let right = columns.end.clamp(left + 1, self.bounds.width);
        Rect::new(self.bounds.x + left, self.bounds.y, right - left, self.bounds.height)
    }

    /// The strip scaled by these factors, with a pixel of paper scaled along on every side to keep its edges soft.
    pub fn scaled(&self, across: f32, down: f32) -> GrayImage {
        let mut framed = GrayImage::from_pixel(self.pixels.width() + 2, self.pixels.height() + 2, Luma([PAPER]));
        imageops::replace(&mut framed, &self.pixels, 1, 1);
        let length = |pixels: u32, factor: f32| ((pixels as f32 * factor).round() as u32).max(1);
        let mut scaled = GrayImage::new(length(framed.width(), across), length(framed.height(), down));
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom));
        crate::picture::resample::<U8>(&framed, &mut scaled, &options);
        scaled
    }
}

fn rows(frame: &RgbImage, area: Rect) -> impl Iterator<Item = &[[u8; 3]]> {
    let rows = frame.as_chunks().0.chunks_exact(frame.width() as usize).skip(area.y as usize);
    rows.take(area.height as usize).map(move |row| &row[area.x as usize..area.right() as usize])
}

/// The middle colour of the rim of a box, which is what the text stands on.
fn ground(frame: &RgbImage, area: Rect) -> [u8; 3] {
    let mut rim: Vec<[u8; 3]> = Vec::new();
    for (index, row) in rows(frame, area).enumerate() {
        match index == 0 || index as i32 == area.height - 1 {
            true => rim.extend(row),
            false => rim.extend([row[0], row[row.len() - 1]]),
        }
    }
    let middle = rim.len() / 2;
    *rim.select_nth_unstable_by_key(middle, |&[r, g, b]| u16::from(r) + u16::from(g) + u16::from(b)).1
}
