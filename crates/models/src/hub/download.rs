//! One download, with what hf-hub leaves to its caller: giving up on silence, and checking the length.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use hf_hub::api::tokio::{ApiBuilder, ApiError, Progress};

use super::{Download, Hub, ModelFile};

/// A server that sends nothing for this long is out of reach.
const SILENCE: Duration = Duration::from_secs(10);

/// The error is the reason, in words.
pub fn download(hub: &Hub, file: &ModelFile) -> Result<PathBuf, String> {
    // On a thread of its own, since a runtime cannot start inside the caller's.
    let work = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| error.to_string())?;
        let result = runtime.block_on(watched(hub, file));
        runtime.shutdown_background();
        result
    };
    std::thread::scope(|scope| scope.spawn(work).join()).unwrap_or_else(|_| Err("its answer made no sense".into()))
}

async fn watched(hub: &Hub, file: &ModelFile) -> Result<PathBuf, String> {
    let mut builder = ApiBuilder::from_cache(hub.cache.clone());
    if let Some(endpoint) = &hub.endpoint {
        builder = builder.with_endpoint(endpoint.trim_end_matches('/').to_owned());
    }
    // The models are public, so the user's token has no need to travel.
    let repo = builder.with_token(None).build().map_err(reason)?.model(file.repo.to_owned());
    'attempt: loop {
        let meter = Meter { hub: hub.clone(), file: file.local, total: Arc::default(), done: Arc::default() };
        let mut transfer = std::pin::pin!(repo.download_with_progress(file.path, meter.clone()));
        let mut heard = 0;
        let path = loop {
            match tokio::time::timeout(SILENCE, &mut transfer).await {
                Ok(Err(ApiError::LockAcquisition(_))) => match hub.find(file) {
                    Some(fetched_by_another) => return Ok(fetched_by_another),
                    None => continue 'attempt,
                },
                Ok(result) => break result.map_err(reason)?,
                Err(_) if meter.done.load(Relaxed) > heard => heard = meter.done.load(Relaxed),
                Err(_) => return Err(format!("no answer for {} s", SILENCE.as_secs())),
            }
        };
        if meter.done.load(Relaxed) == meter.total.load(Relaxed) {
            return Ok(path);
        }
        // hf-hub has filled what is missing with zeros and cached the result.
        std::fs::canonicalize(&path).and_then(std::fs::remove_file).ok();
        std::fs::remove_file(&path).ok();
        return Err("the download was cut off".into());
    }
}

fn reason(error: ApiError) -> String {
    match error {
        ApiError::RequestError(error) => match error.status() {
            Some(status) => format!("the hub answered {status}"),
            None if error.is_connect() => "the hub cannot be reached".into(),
            None if error.is_body() || error.is_decode() => "the download was cut off".into(),
            None => error.to_string(),
        },
        other => other.to_string(),
    }
}

#[derive(Clone)]
struct Meter {
    hub: Hub,
    file: &'static str,
    total: Arc<AtomicU64>,
    done: Arc<AtomicU64>,
}

impl Progress for Meter {
    async fn init(&mut self, size: usize, _: &str) {
        self.total.store(size as u64, Relaxed);
    }

    async fn update(&mut self, size: usize) {
        let done = self.done.fetch_add(size as u64, Relaxed) + size as u64;
        (self.hub.progress)(Download { file: self.file.to_owned(), done, total: self.total.load(Relaxed) });
    }

    async fn finish(&mut self) {}
}
