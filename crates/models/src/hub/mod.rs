//! Where model files come from: the user's folder, then the Hugging Face cache, then the hub itself.

mod catalog;
mod download;
mod ocr;

use std::path::PathBuf;
use std::sync::Arc;

use hf_hub::Cache;
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::catalog::{MODELS, Model};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct ModelFile {
    /// Its place in a models folder.
    pub local: &'static str,
    pub repo: &'static str,
    /// Its place in the repository.
    pub path: &'static str,
}

/// How far a download has come, in bytes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Download {
    pub file: String,
    #[specta(type = u32)]
    pub done: u64,
    #[specta(type = u32)]
    pub total: u64,
}

#[derive(Clone)]
pub struct Hub {
    folder: Option<PathBuf>,
    cache: Cache,
    endpoint: Option<String>,
    progress: Arc<dyn Fn(Download) + Send + Sync>,
}

impl Hub {
    /// The cache and the server are those that `HF_HOME` and `HF_ENDPOINT` name, or else the usual ones.
    pub fn new(folder: Option<PathBuf>, progress: Arc<dyn Fn(Download) + Send + Sync>) -> Self {
        let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        Self { folder, cache: Cache::from_env(), endpoint, progress }
    }

    /// The same, with another server and cache folder.
    pub fn at(self, endpoint: &str, cache: PathBuf) -> Self {
        Self { endpoint: Some(endpoint.to_owned()), cache: Cache::new(cache), ..self }
    }

    /// The file, if it is on this machine already.
    pub fn find(&self, file: &ModelFile) -> Option<PathBuf> {
        let local = self.folder.as_ref().map(|folder| folder.join(file.local));
        let kept = local.into_iter().chain([download::place(self, file)]).find(|path| path.exists());
        kept.or_else(|| self.cache.model(file.repo.to_owned()).get(file.path))
    }

    /// The file, downloaded if need be.
    pub fn fetch(&self, file: &ModelFile) -> Result<PathBuf> {
        self.find(file).map_or_else(|| download::download(self, file), Ok).map_err(|reason| Error::Download {
            local: file.local,
            repo: file.repo,
            reason,
        })
    }
}
