//! Classifiers and writers, embedded and remote. Nothing here knows of a desktop.

mod cancel;
mod error;
mod hub;
mod payload;
mod remote;
mod writer;

pub use cancel::Cancel;
pub use error::{Error, Result};
pub use hub::{Download, Hub, ModelFile};
pub use payload::{Payload, Question};
pub use remote::{BadUrl, BaseUrl, Endpoint, SystemOneOptions};
pub use writer::{WriterApi, WriterOptions};
