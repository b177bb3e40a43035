//! PP-OCRv6 on rten: the default engine.

mod ctc;
mod detector;
mod recogniser;
mod tuning;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use clicker_screen::{OcrKind, Rect};
use image::RgbImage;

use super::Ocr;
use super::reader::{Engine, Reader, Span};
use super::strip::Strip;
use crate::Result;
use detector::Detector;
use recogniser::Recogniser;

/// Where the networks are. The alphabet and the detector are asked for only when they are needed.
pub trait PpocrFiles: Send + Sync + 'static {
    fn recogniser(&self) -> Result<PathBuf>;
    /// `inference.yml`, for a recogniser with no alphabet in its metadata.
    fn alphabet(&self) -> Result<PathBuf>;
    fn detector(&self) -> Result<PathBuf>;
}

/// A folder with `rec.onnx`, `det.onnx` and perhaps `inference.yml`.
impl PpocrFiles for PathBuf {
    fn recogniser(&self) -> Result<PathBuf> {
        Ok(self.join("rec.onnx"))
    }

    fn alphabet(&self) -> Result<PathBuf> {
        Ok(self.join("inference.yml"))
    }

    fn detector(&self) -> Result<PathBuf> {
        Ok(self.join("det.onnx"))
    }
}

pub fn ppocr(files: impl PpocrFiles) -> Result<Arc<dyn Ocr>> {
    let recogniser = Recogniser::load(&files)?;
    Ok(Arc::new(Reader::new(Ppocr { recogniser, detector: OnceLock::new(), files: Box::new(files) })))
}

/// Whether each language of a list such as `de` or `eng+jpn` is one that the recogniser was trained on.
pub fn ppocr_reads(languages: &str) -> bool {
    const READ: &str = "afr aze bos cat ces chi_sim chi_tra cym dan deu eng est eus fin fra gle glg hrv hun ind isl ita \
        jpn lat lav lit mlt msa nld nor pol por ron slk slv spa sqi swa swe tgl tur uzb";
    super::language::codes(languages).all(|code| READ.split(' ').any(|read| read == code))
}

struct Ppocr {
    recogniser: Recogniser,
    detector: OnceLock<Detector>,
    files: Box<dyn PpocrFiles>,
}

impl Engine for Ppocr {
    const KIND: OcrKind = OcrKind::Ppocr;

    fn recognise(&self, strips: &[&Strip]) -> Result<Vec<Vec<Span>>> {
        self.recogniser.read(strips)
    }

    fn detect(&self, frame: &RgbImage, areas: &[Rect]) -> Result<Vec<Rect>> {
        let detector = match self.detector.get() {
            Some(detector) => detector,
            None => {
                let loaded = Detector::load(&self.files.detector()?)?;
                self.detector.get_or_init(|| loaded)
            }
        };
        detector.lines(frame, areas)
    }
}
