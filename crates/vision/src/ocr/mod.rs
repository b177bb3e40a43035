//! Text from pixels, by one of three engines behind one trait.
//!
//! They share one path: the `finder` gives each line's box, the box is cut out as a `strip`, and the `reader` hands
//! the strips that it has not seen before, and that `spelling` cannot take from the tree, to the engine.

mod finder;
mod language;
mod network;
mod ocrs;
mod ppocr;
mod reader;
mod spelling;
mod strip;
mod tesseract;
mod uneven;

use clicker_screen::{OcrKind, Reading};
use image::RgbImage;

pub use self::ocrs::{ocrs, ocrs_reads};
pub use ppocr::{PpocrFiles, ppocr, ppocr_reads};
pub use spelling::Caption;
pub use tesseract::tesseract;

use crate::Result;

/// What a picture may hold, which decides how hard its text is looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Level, sharp text on plain ground.
    Screen,
    /// Also text over photographs and textures, which takes a detector network.
    Photo,
}

pub trait Ocr: Send + Sync {
    fn kind(&self) -> OcrKind;

    /// The lines of text, from top to bottom.
    fn read(&self, frame: &RgbImage, content: Content) -> Result<Reading>;

    /// As [`Ocr::read`] for a screen whose tree is being walked meanwhile: `captions` waits for it. Lines that have
    /// the shape of those need not be recognised. The guard never reads this way.
    fn read_beside(&self, frame: &RgbImage, _captions: &dyn Fn() -> Vec<Caption>) -> Result<Reading> {
        self.read(frame, Content::Screen)
    }
}
