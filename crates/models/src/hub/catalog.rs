//! Every model that Clicker can download.

use super::ModelFile;
use super::ocr::{OCRS_DET, OCRS_REC, PPOCR_ALPHABET, PPOCR_DET, PPOCR_REC};
use crate::embedded::encoder::{MODEL, VOCABULARY};

pub struct Model {
    pub name: &'static str,
    /// The one that it cannot do without comes first.
    pub files: &'static [ModelFile],
}

pub const MODELS: [Model; 3] = [
    Model { name: "Classifier", files: &[MODEL, VOCABULARY] },
    Model { name: "ppocr", files: &[PPOCR_REC, PPOCR_ALPHABET, PPOCR_DET] },
    Model { name: "ocrs", files: &[OCRS_REC, OCRS_DET] },
];
