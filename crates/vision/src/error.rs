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
}
