//! An ONNX network whose every failure names its file.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use rten::Model;
use rten_tensor::NdTensor;

use crate::{Error, Result};

pub struct Network {
    pub model: Model,
    pub path: PathBuf,
}

impl Network {
    pub fn load(path: &Path) -> Result<Self> {
        Ok(Self { model: blaming(path, || Model::load_file(path))?, path: path.to_owned() })
    }

    pub fn run<const N: usize>(&self, input: NdTensor<f32, 4>) -> Result<NdTensor<f32, N>> {
        let output = blaming(&self.path, || self.model.run_one(input.into(), None))?;
        blaming(&self.path, || output.try_into())
    }
}

/// Runs library code on a model file. The libraries may panic on a file that holds the wrong network.
pub fn blaming<T, E: Display>(path: &Path, work: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let reason = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it is not the network that was expected".to_owned(),
    };
    Err(Error::BrokenModel { path: path.to_owned(), reason })
}
