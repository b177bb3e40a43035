//! Screens drawn for a test, and the engine that reads them.

use std::path::PathBuf;
use std::sync::Arc;

use ab_glyph::FontRef;
use clicker_screen::{Line, Rect};
use clicker_vision::annotate::{self, Stroke};
use clicker_vision::ocr::{self, Content, Ocr};
use image::{Rgb, RgbImage};
use imageproc::drawing::{draw_text_mut, text_size};

pub const WHITE: Rgb<u8> = Rgb([255; 3]);
pub const BLACK: Rgb<u8> = Rgb([0; 3]);

pub fn models() -> PathBuf {
    PathBuf::from(std::env::var_os("CLICKER_MODELS").expect("scripts/test sets CLICKER_MODELS")).join("ppocr")
}

pub fn ppocr() -> Arc<dyn Ocr> {
    ocr::ppocr(models()).unwrap()
}

pub struct Canvas {
    pub image: RgbImage,
    pub font: &'static [u8],
    /// In CSS pixels.
    pub size: f32,
    pub ink: Rgb<u8>,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            image: RgbImage::from_pixel(width, height, WHITE),
            font: dejavu::sans::regular(),
            size: 14.0,
            ink: BLACK,
        }
    }

    /// Writes a line and gives the box that it was set in.
    pub fn write(&mut self, x: i32, y: i32, text: &str) -> Rect {
        let (font, height) = (FontRef::try_from_slice(self.font).unwrap(), self.size * 1.164);
        draw_text_mut(&mut self.image, self.ink, x, y, height, &font, text);
        Rect::new(x, y, text_size(height, &font, text).0 as i32, height.ceil() as i32)
    }

    pub fn fill(&mut self, area: Rect, colour: Rgb<u8>) {
        annotate::fill(&mut self.image, area, colour);
    }

    pub fn border(&mut self, area: Rect) {
        annotate::outline(&mut self.image, area, Rgb([110; 3]), Stroke::Solid, 1);
    }

    pub fn lines(&self, ocr: &dyn Ocr) -> Vec<Line> {
        ocr.read(&self.image, Content::Screen).unwrap().lines
    }

    #[track_caller]
    pub fn assert_reads(&self, ocr: &dyn Ocr, expected: &[&str]) {
        let mut read: Vec<_> = self.lines(ocr).into_iter().map(|line| line.text).collect();
        let mut expected = expected.to_vec();
        read.sort();
        expected.sort();
        assert_eq!(read, expected);
    }
}
