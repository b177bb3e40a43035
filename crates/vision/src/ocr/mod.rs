//! Reads the text in an image.

use clicker_screen::{OcrKind, Reading};
use image::RgbImage;

use crate::Result;

pub trait Ocr: Send + Sync {
    fn kind(&self) -> OcrKind;
    fn read(&self, frame: &RgbImage, content: Content) -> Result<Reading>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Screen,
    Photo,
}
