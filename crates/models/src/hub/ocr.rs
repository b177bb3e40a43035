//! The OCR engine that was asked for or, when it cannot serve, Tesseract with the reason.

use std::path::PathBuf;
use std::sync::Arc;

use clicker_screen::{OcrKind, Reading};
use clicker_vision::Error as VisionError;
use clicker_vision::ocr::{self, Caption, Content, Ocr, PpocrFiles};
use image::RgbImage;

use super::{Hub, ModelFile};
use crate::{Error, Result};

pub(super) const PPOCR_REC: ModelFile =
    ModelFile { local: "ppocr/rec.onnx", repo: "PaddlePaddle/PP-OCRv6_small_rec_onnx", path: "inference.onnx" };
pub(super) const PPOCR_ALPHABET: ModelFile =
    ModelFile { local: "ppocr/inference.yml", path: "inference.yml", ..PPOCR_REC };
pub(super) const PPOCR_DET: ModelFile =
    ModelFile { local: "ppocr/det.onnx", repo: "PaddlePaddle/PP-OCRv6_small_det_onnx", path: "inference.onnx" };
pub(super) const OCRS_DET: ModelFile =
    ModelFile { local: "ocrs/det.onnx", repo: "robertknight/ocrs", path: "text-detection-ssfbcj81.onnx" };
pub(super) const OCRS_REC: ModelFile =
    ModelFile { local: "ocrs/rec.onnx", path: "text-rec-checkpoint-s52qdbqt.onnx", ..OCRS_DET };

impl Hub {
    /// `lang` is a list of language codes such as `th` or `de+en`.
    pub fn ocr(&self, wanted: OcrKind, lang: Option<&str>) -> Result<Arc<dyn Ocr>> {
        let languages = lang.unwrap_or_default();
        let engine = match wanted {
            OcrKind::Tesseract => return Ok(ocr::tesseract(lang)?),
            OcrKind::Ppocr if ocr::ppocr_reads(languages) => ocr::ppocr(self.clone()),
            OcrKind::Ocrs if ocr::ocrs_reads(languages) => self.ocrs(),
            _ => return stand_in(format!("{wanted} cannot read the language '{languages}'"), lang),
        };
        match engine {
            Err(VisionError::MissingModel(why)) => stand_in(why, lang),
            engine => Ok(engine?),
        }
    }

    fn ocrs(&self) -> clicker_vision::Result<Arc<dyn Ocr>> {
        ocr::ocrs(&self.network(&OCRS_DET)?, &self.network(&OCRS_REC)?)
    }

    fn network(&self, file: &ModelFile) -> clicker_vision::Result<PathBuf> {
        self.fetch(file).map_err(|error| VisionError::MissingModel(error.to_string()))
    }
}

impl PpocrFiles for Hub {
    fn recogniser(&self) -> clicker_vision::Result<PathBuf> {
        self.network(&PPOCR_REC)
    }

    fn alphabet(&self) -> clicker_vision::Result<PathBuf> {
        self.network(&PPOCR_ALPHABET)
    }

    fn detector(&self) -> clicker_vision::Result<PathBuf> {
        self.network(&PPOCR_DET)
    }
}

fn stand_in(why: String, lang: Option<&str>) -> Result<Arc<dyn Ocr>> {
    match ocr::tesseract(lang) {
        Ok(engine) => Ok(Arc::new(StandIn { engine, why })),
        Err(tesseract) => Err(Error::NoOcr { why, tesseract }),
    }
}

struct StandIn {
    engine: Arc<dyn Ocr>,
    why: String,
}

impl Ocr for StandIn {
    fn kind(&self) -> OcrKind {
        self.engine.kind()
    }

    fn read(&self, frame: &RgbImage, content: Content) -> clicker_vision::Result<Reading> {
        Ok(Reading { fallback: Some(self.why.clone()), ..self.engine.read(frame, content)? })
    }

    fn read_beside(&self, frame: &RgbImage, captions: &dyn Fn() -> Vec<Caption>) -> clicker_vision::Result<Reading> {
        Ok(Reading { fallback: Some(self.why.clone()), ..self.engine.read_beside(frame, captions)? })
    }
}
