//! The writer: a language model for free text. It never picks a click.

mod options;

pub use options::{WriterApi, WriterOptions};
