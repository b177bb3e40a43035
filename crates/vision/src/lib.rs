//! Pixels in, results out. Nothing here knows of a desktop.

pub mod annotate;
mod error;
pub mod grid;
pub mod guard;
pub mod ocr;
pub mod panorama;
pub mod picture;
pub mod scroll;
pub mod sheet;
mod tiff;

pub use error::{Error, Result};
