//! Classifiers and writers, embedded and remote. Nothing here knows of a desktop.

mod cancel;
mod classifier;
mod embedded;
mod error;
mod hub;
mod payload;
mod remote;
mod writer;

pub use cancel::Cancel;
pub use classifier::Classifier;
pub use embedded::{Embedded, Example, Fitted, Weights, bearing_lines, field_text};
pub use error::{Error, Result};
pub use hub::{Download, Hub, MODELS, Model, ModelFile};
pub use payload::{Payload, Question};
pub use remote::{BadUrl, BaseUrl, Endpoint, Fault, RemoteError, SystemOne, SystemOneOptions};
pub use writer::{ChatWriter, Handoff, Verdict, Writer, WriterApi, WriterOptions};
