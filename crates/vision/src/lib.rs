//! Pixels in, results out. Nothing here knows of a desktop.

pub mod annotate;
mod error;
pub mod guard;
pub mod ocr;
pub mod picture;

pub use error::{Error, Result};
