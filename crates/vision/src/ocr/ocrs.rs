//! The ocrs engine: the smallest download, for plain Latin letters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clicker_screen::{OcrKind, Rect};
use image::{DynamicImage, RgbImage};
use ocrs::{ImageSource, OcrEngine, OcrEngineParams, OcrInput, TextItem};
use rten_imageproc::{BoundingRect, RectF, RotatedRect};

use super::Ocr;
use super::network::{Network, blaming};
use super::reader::{Engine, Reader, Span};
use super::strip::Strip;
use crate::Result;

/// ocrs reports no confidence, so its lines get the least that is not doubtful.
const CONFIDENCE: f32 = 0.8;

pub fn ocrs(detector: &Path, recogniser: &Path) -> Result<Arc<dyn Ocr>> {
    let detector = Stage::load(detector, |model| OcrEngineParams { detection_model: model, ..Default::default() })?;
    let recogniser =
        Stage::load(recogniser, |model| OcrEngineParams { recognition_model: model, ..Default::default() })?;
    Ok(Arc::new(Reader::new(Ocrs { detector, recogniser })))
}

/// Its alphabet is ASCII, so of a list of languages it reads only English.
pub fn ocrs_reads(languages: &str) -> bool {
    super::language::codes(languages).all(|code| code == "eng")
}

struct Ocrs {
    detector: Stage,
    recogniser: Stage,
}

/// An engine with one network, so that a failure names the right file.
struct Stage {
    engine: OcrEngine,
    path: PathBuf,
}

impl Stage {
    fn load(path: &Path, params: impl FnOnce(Option<rten::Model>) -> OcrEngineParams) -> Result<Self> {
        let Network { model, path } = Network::load(path)?;
        Ok(Self { engine: blaming(&path, || OcrEngine::new(params(Some(model))))?, path })
    }

    fn prepare(&self, image: &RgbImage) -> Result<OcrInput> {
        let source = blaming(&self.path, || ImageSource::from_bytes(image, image.dimensions()))?;
        blaming(&self.path, || self.engine.prepare_input(source))
    }
}

impl Engine for Ocrs {
    const KIND: OcrKind = OcrKind::Ocrs;

    fn recognise(&self, strips: &[&Strip]) -> Result<Vec<Vec<Span>>> {
        let Stage { engine, path } = &self.recogniser;
        let read = |strip: &&Strip| {
            let page = DynamicImage::from(strip.scaled(1.0, 1.0)).into_rgb8();
            let input = self.recogniser.prepare(&page)?;
            let whole = RotatedRect::from_rect(RectF::from_hw(page.height() as f32, page.width() as f32));
            let lines = blaming(path, || engine.recognize_text(&input, &[vec![whole]]))?;
            let spans = lines.iter().flatten().flat_map(|line| line.words()).map(|word| {
                let bounds = word.bounding_rect();
                Span { text: word.to_string(), columns: bounds.left() - 1..bounds.right() - 1, confidence: CONFIDENCE }
            });
            Ok(spans.collect())
        };
        strips.iter().map(read).collect()
    }

    fn detect(&self, frame: &RgbImage, _: &[Rect]) -> Result<Vec<Rect>> {
        let Stage { engine, path } = &self.detector;
        let input = self.detector.prepare(frame)?;
        let words = blaming(path, || engine.detect_words(&input))?;
        let bounds = |word: &RotatedRect| {
            let word = word.bounding_rect().integral_bounding_rect();
            Rect::from_edges(word.left(), word.top(), word.right(), word.bottom())
        };
        let lines = engine.find_text_lines(&input, &words);
        Ok(lines.iter().filter_map(|line| line.iter().map(bounds).reduce(Rect::union)).collect())
    }
}
