//! OCR on rendered screens, with the real networks from `CLICKER_MODELS` and the real Tesseract.

mod annotate;
mod cache;
mod canvas;
mod engines;
mod screens;
mod spelling;
