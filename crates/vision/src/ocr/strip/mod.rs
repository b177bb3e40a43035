//! One line cut out of a frame, as black on white whatever its colours were. An engine sees nothing else of the
//! frame, so equal strips read alike wherever they lie.

mod tidy;

use std::ops::Range;

use clicker_screen::Rect;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, pixels::U8};
use image::{GrayImage, Luma, RgbImage, imageops};
use xxhash_rust::xxh3::xxh3_128_with_seed;

pub const PAPER: u8 = 255;
/// Darker than this is ink.
const INK: u8 = 225;

pub struct Strip {
    /// Where in the frame it was cut.
    pub bounds: Rect,
    pub pixels: GrayImage,
}

impl Strip {
    /// Cuts out a box of ink. None if it cannot be writing.
    pub fn cut(frame: &RgbImage, ink: Rect) -> Option<Self> {
        let whole = Rect::of(frame.dimensions());
        let bounds = ink.intersection(whole)?;
        let (ground, is_plain) = ground(frame, ink.inflate(1, 1).intersection(whole)?);
        // On a photograph, only what departs from the ground in the same direction as the writing is ink.
        let lighter = |pixel: &[u8; 3]| brightness(*pixel) - brightness(ground);
        let direction =
            || rows(frame, bounds).flatten().map(|pixel| i64::from(lighter(pixel)).pow(3)).sum::<i64>().signum();
        let direction = (!is_plain).then(direction);
        let contrast = |pixel: &[u8; 3]| match direction {
            Some(direction) => (lighter(pixel) * direction as i32).max(0) as u8,
            None => brightness([0, 1, 2].map(|channel| pixel[channel].abs_diff(ground[channel]))) as u8,
        };
        let mut levels: Vec<u8> = Vec::with_capacity(bounds.area() as usize);
        rows(frame, bounds).for_each(|row| levels.extend(row.iter().map(|pixel| PAPER - contrast(pixel))));
        let mut strip =
            Self { bounds, pixels: GrayImage::from_raw(bounds.width as u32, bounds.height as u32, levels)? };
        // The caret goes before contrast is stretched, since it may be darker than the text.
        if let Some(caret) = tidy::caret(&strip.pixels) {
            strip.pixels.chunks_exact_mut(bounds.width as usize).for_each(|row| row[caret.clone()].fill(PAPER));
        }
        strip.stretch()?;
        tidy::erase_underlines(&mut strip.pixels);
        strip.trimmed().filter(|strip| !tidy::is_speckle(&strip.pixels))
    }

    /// Makes the darkest pixel black.
    fn stretch(&mut self) -> Option<()> {
        let strongest = u32::from(PAPER - self.pixels.iter().copied().min().filter(|&level| level < PAPER)?);
        let stretched: [u8; 256] =
            std::array::from_fn(|level| PAPER - ((255 - level as u32) * 255 / strongest).min(255) as u8);
        self.pixels.iter_mut().for_each(|level| *level = stretched[usize::from(*level)]);
        Some(())
    }

    fn trimmed(self) -> Option<Self> {
        let extent =
            |inked: Vec<bool>| Some(inked.iter().position(|&ink| ink)?..inked.iter().rposition(|&ink| ink)? + 1);
        let rows = extent(self.rows().map(|row| row.iter().any(|&level| level < INK)).collect())?;
        let columns = extent(self.inked_columns())?;
        let (width, height) = (columns.len() as i32, rows.len() as i32);
        let bounds = Rect::new(columns.start as i32, rows.start as i32, width, height);
        let kept: Vec<_> = self.rows().take(rows.end).skip(rows.start).map(|row| &row[columns.clone()]).collect();
        let pixels = GrayImage::from_raw(width as u32, height as u32, kept.concat())?;
        Some(Self { bounds: bounds.translate(self.bounds.x, self.bounds.y), pixels })
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.pixels.chunks_exact(self.pixels.width() as usize)
    }

    /// How crowded the writing is: the strokes that a level cut through its middle meets, for each column.
    pub fn strokes_per_column(&self) -> f32 {
        const RISE: u8 = 40;
        let strokes = |row: &[u8]| {
            let (mut count, mut on_stroke, mut extreme) = (0, false, PAPER);
            for &level in row {
                extreme = if on_stroke { extreme.min(level) } else { extreme.max(level) };
                if extreme.abs_diff(level) > RISE {
                    (on_stroke, extreme) = (!on_stroke, level);
                    count += u32::from(on_stroke);
                }
            }
            count
        };
        let third = self.pixels.height() as usize / 3;
        let middle: Vec<_> = self.rows().skip(third).take(third + 1).map(strokes).collect();
        middle.iter().sum::<u32>() as f32 / (middle.len() as f32 * self.bounds.width as f32)
    }

    pub fn key(&self) -> u128 {
        xxh3_128_with_seed(&self.pixels, self.pixels.width().into())
    }

    /// For each column, whether it holds ink.
    pub fn inked_columns(&self) -> Vec<bool> {
        let mut inked = vec![false; self.pixels.width() as usize];
        for row in self.rows() {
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

/// The middle colour of the rim of a box, which is what the text stands on, and whether much of the rim has it.
fn ground(frame: &RgbImage, area: Rect) -> ([u8; 3], bool) {
    let mut rim: Vec<[u8; 3]> = Vec::new();
    for (index, row) in rows(frame, area).enumerate() {
        match index == 0 || index as i32 == area.height - 1 {
            true => rim.extend(row),
            false => rim.extend([row[0], row[row.len() - 1]]),
        }
    }
    let middle = rim.len() / 2;
    let ground = *rim.select_nth_unstable_by_key(middle, |&colour| (brightness(colour), colour)).1;
    let alike = rim.iter().filter(|&&colour| (brightness(colour) - brightness(ground)).abs() <= 2).count();
    (ground, alike * 5 >= rim.len() * 2)
}

fn brightness([r, g, b]: [u8; 3]) -> i32 {
    (i32::from(r) * 5 + i32::from(g) * 9 + i32::from(b) * 2) / 16
}
