//! Up to four frames in one picture, which costs a model far fewer tokens than the frames would one by one.
//!
//! A sheet is for reading. Nothing maps a place on it back to a frame, so nothing can aim by it.

use clicker_screen::{Point, Size};
use image::{Rgb, RgbImage, imageops};

use crate::guard::Screened;
use crate::{annotate, picture};

/// The longest side that models take without scaling.
pub const LONG_EDGE: u32 = 1568;
pub const MAX_FRAMES: u32 = 4;

const SEAM: u32 = 4;
const GREY: Rgb<u8> = Rgb([128; 3]);
const RED: Rgb<u8> = Rgb([214, 30, 30]);
/// In the finished sheet.
const NUMBER_HEIGHT: f64 = 26.0;

/// Where the frames go, before the whole is scaled.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    frame: Size,
    columns: u32,
    rows: u32,
}

impl Layout {
    pub fn new(frame: Size, frames: u32) -> Self {
        Self { frame, columns: frames.clamp(1, 2), rows: frames.div_ceil(2).max(1) }
    }

    fn unscaled(self) -> Size {
        let side = |frame: u32, count: u32| frame * count + SEAM * (count - 1);
        Size { width: side(self.frame.width, self.columns), height: side(self.frame.height, self.rows) }
    }

    /// Sheet pixels per frame pixel, at most 1.
    pub fn scale(self) -> f64 {
        let Size { width, height } = self.unscaled();
        (f64::from(LONG_EDGE) / f64::from(width.max(height))).min(1.0)
    }

    pub fn size(self) -> Size {
        let side = |pixels: u32| ((f64::from(pixels) * self.scale()).round() as u32).max(1);
        Size { width: side(self.unscaled().width), height: side(self.unscaled().height) }
    }

    /// An estimate of what a model is charged for it.
    pub fn tokens(self) -> u32 {
        (self.size().width * self.size().height + 375) / 750
    }
}

/// Takes frames of one size. A lone frame has no number.
pub fn compose(frames: &[&RgbImage]) -> RgbImage {
    let (width, height) = frames.first().map_or((1, 1), |frame| frame.dimensions());
    let layout = Layout::new(Size { width, height }, frames.len() as u32);
    let mut sheet = RgbImage::from_pixel(layout.unscaled().width, layout.unscaled().height, GREY);
    for (index, &frame) in (0..).zip(frames) {
        let (x, y) = (index % 2 * (width + SEAM), index / 2 * (height + SEAM));
        imageops::replace(&mut sheet, frame, x.into(), y.into());
        if frames.len() > 1 {
            let (at, height) = (Point::new(x as i32, y as i32), NUMBER_HEIGHT / layout.scale());
            annotate::badge(&mut sheet, at, &format!(" {} ", index + 1), height as i32, RED);
        }
    }
    picture::resize(&sheet, layout.size())
}

pub fn compose_screened(frames: &[Screened<RgbImage>]) -> Screened<RgbImage> {
    Screened::derive_from_all(frames, compose)
}
