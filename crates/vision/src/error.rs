use std::path::PathBuf;

use clicker_screen::OcrKind;

use crate::picture;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Picture(#[from] picture::Problem),
    #[error("withheld, because the guard could not screen it: {0}")]
    Screening(String),
    #[error(
        "withheld, because only {0} could screen the pixels and it misses more secrets than ppocr; \
         get the ppocr models (`clicker doctor` says how), or consent to weaker screening in the settings"
    )]
    WeakOcr(OcrKind),
    #[error("{} is not a usable model file: {reason}. Replace it, or delete it to have it downloaded", path.display())]
    BrokenModel { path: PathBuf, reason: String },
    #[error("{0}")]
    MissingModel(String),
    #[error("Tesseract is not installed. Install it (the package is tesseract-ocr on Debian) and put it on the PATH")]
    NoTesseract,
    #[error(
        "Tesseract has no data for the language '{code}' (it has: {installed}). Install it (the package is \
         tesseract-ocr-{} on Debian) or change --lang", code.replace('_', "-")
    )]
    MissingLanguage { code: String, installed: String },
    #[error("Tesseract failed: {0}")]
    Tesseract(String),
}
