//! One download. A plain request, since hf-hub's own needs headers that mirrors and proxies leave out.

use std::error::Error;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::header::CONTENT_TYPE;

use super::{Download, Hub, ModelFile};

/// A server that sends nothing for this long is out of reach.
const SILENCE: Duration = Duration::from_secs(20);
const HUB: &str = "https://huggingface.co";

/// Where a download is kept: beside the cache's own folders, whose layout needs those same headers.
pub fn place(hub: &Hub, file: &ModelFile) -> PathBuf {
    hub.cache.path().join("clicker").join(file.repo).join(file.path)
}

/// The error is the reason, in words.
pub fn download(hub: &Hub, file: &ModelFile) -> Result<PathBuf, String> {
    let path = place(hub, file);
    // On a thread of its own, since the client's runtime cannot start inside the caller's.
    let work = || transfer(hub, file, &path).map_err(|error| error.to_string());
    std::thread::scope(|scope| scope.spawn(work).join()).unwrap_or_else(|_| Err("its answer made no sense".into()))?;
    Ok(path)
}

fn transfer(hub: &Hub, file: &ModelFile, path: &Path) -> Result<(), Box<dyn Error>> {
    let server = hub.endpoint.as_deref().unwrap_or(HUB).trim_end_matches('/');
    let client = reqwest::blocking::Client::builder().timeout(SILENCE).build()?;
    let request = client.get(format!("{server}/{}/resolve/main/{}", file.repo, file.path));
    let mut response = request.send().and_then(|response| response.error_for_status()).map_err(reason)?;
    if response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
        return Err("a web page came in its place, perhaps a network's sign-in page".into());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Only a whole file gets the name, so neither a cut nor a second process can leave half of one.
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    let (total, mut done, mut chunk) = (response.content_length(), 0, vec![0; 1 << 16]);
    while let length @ 1.. = response.read(&mut chunk).map_err(|_| "the download was cut off")? {
        partial.write_all(&chunk[..length])?;
        done += length as u64;
        (hub.progress)(Download { file: file.local.to_owned(), done, total: total.unwrap_or(done) });
    }
    partial.persist(path)?;
    Ok(())
}

fn reason(error: reqwest::Error) -> String {
    match error.status() {
        Some(status) => format!("the hub answered {status}"),
        None if error.is_timeout() => format!("no answer for {} s", SILENCE.as_secs()),
        None if error.is_connect() => "the hub cannot be reached".into(),
        None => error.to_string(),
    }
}
