//! Classifiers and writers, embedded and remote. Nothing here knows of a desktop.

mod cancel;
mod error;
mod payload;

pub use cancel::Cancel;
pub use error::{Error, Result};
pub use payload::{Payload, Question};
