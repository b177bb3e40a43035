//! The image reader. A file is read once, normalised and screened; everything after that comes from this snapshot,
//! so a file swapped later changes nothing.
//!
//! A [`Reader`] gives a person what they ask for at once. A [`Connection`] serves a model: pixels before text, a
//! budget of closer looks, and only files under its roots.

mod connection;
mod report;
mod request;
mod text;
mod view;

use std::collections::{BTreeSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use clicker_screen::{OcrKind, Reading, Size};
use clicker_vision::guard::{Checked, Guard, Screened};
use clicker_vision::ocr::{Content, Ocr};
use clicker_vision::picture;
use image::RgbImage;

pub use self::connection::{Connection, Sendable};
pub use self::report::{FindResult, ImageReport, ImageStatus, TextLine, TextMatch};
pub use self::request::{Detail, ReadRequest, Region, Source};
use crate::Engine;

pub const MAX_FILES: usize = 4;

/// Each file at the limit takes most of a gigabyte while it is decoded and screened.
const AT_ONCE: usize = 2;

/// How many pixels of recent snapshots are kept, so that asking again about an image does not screen it again.
const KEPT_PIXELS: usize = 40_000_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("name 1 to {MAX_FILES} images at a time, not {0}")]
    Count(usize),
    #[error("zoom is a number from 1 to {}", request::MAX_ZOOM)]
    Zoom,
    #[error("the text to find takes 1 to {} characters", request::MAX_FIND_CHARS)]
    Find,
    #[error("a region is x,y,width,height in pixels, or one of {names}")]
    Region { names: String },
    #[error("the region lies outside the image, which is {}×{}", .0.width, .0.height)]
    Outside(Size),
    #[error("its text could not be read: {0}")]
    Ocr(String),
    #[error("{} cannot be a root: {source}", path.display())]
    Root { path: PathBuf, source: std::io::Error },
    #[error("no folder is open to reading; the user can start the server with --root DIR")]
    NoRoots,
    #[error("this is not a file under the allowed folders ({0}); use one there, or ask the user to add a --root")]
    NotInRoots(String),
    #[error(
        "the {} finds and zooms for this image are used up; answer from what you have seen, or ask the user. \
         More are allowed after {} quiet minutes", connection::CLOSER_LOOKS, connection::QUIET_SPELL.as_secs() / 60
    )]
    Budget,
    #[error(transparent)]
    Vision(#[from] clicker_vision::Error),
}

/// An image as it was when it was read, with the guard's verdict on it.
pub struct Snapshot {
    /// Stands for the pixels, whatever the file's name, format or metadata.
    content: u64,
    checked: Checked,
    /// By the engine that the user chose.
    text: OnceLock<Reading>,
}

impl Snapshot {
    /// At full size, even if it is blocked: for showing its owner where the findings are.
    pub fn pixels(&self) -> &RgbImage {
        match &self.checked {
            Checked::Passed { image, .. } => image,
            Checked::Blocked { image, .. } => image,
        }
    }
}

/// A file that has been read, or has failed to be.
pub struct Opened {
    pub name: String,
    pub snapshot: Result<Arc<Snapshot>, Error>,
}

pub struct Answer {
    pub report: ImageReport,
    /// None unless the status is ok, and when a find found nothing.
    pub picture: Option<Screened<RgbImage>>,
}

type OcrSource = dyn Fn() -> Result<Arc<dyn Ocr>, String> + Send + Sync;

pub struct Reader {
    guard: Guard,
    ocr: Box<OcrSource>,
    hasher: RandomState,
    recent: Mutex<VecDeque<Arc<Snapshot>>>,
}

impl Reader {
    /// For a person at this machine. `ocr` is the engine that they chose, and is asked for only if they want text.
    pub fn new(guard: &Guard, ocr: impl Fn() -> Result<Arc<dyn Ocr>, String> + Send + Sync + 'static) -> Self {
        Self::behind(guard.for_local_use(), Box::new(ocr))
    }

    fn behind(guard: Guard, ocr: Box<OcrSource>) -> Self {
        Self { guard, ocr, hasher: RandomState::new(), recent: Mutex::default() }
    }

    /// Fails only for a bad request. A bad file is reported in its own answer.
    pub fn read(&self, sources: &[Source], request: &ReadRequest) -> Result<Vec<Answer>, Error> {
        request.check()?;
        for_each_file(sources, |source| self.answer(&self.open(source), request))
    }

    pub fn open(&self, source: &Source) -> Opened {
        Opened { name: source.name(), snapshot: self.snapshot(source) }
    }

    fn snapshot(&self, source: &Source) -> Result<Arc<Snapshot>, Error> {
        let image = match source {
            Source::File(path) => picture::open(path)?,
            Source::Bytes { bytes, .. } => picture::decode(bytes)?,
        };
        let content = self.hasher.hash_one((image.width(), image.as_raw()));
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(snapshot) = recent().iter().find(|snapshot| snapshot.content == content) {
            return Ok(snapshot.clone());
        }
        let snapshot = Arc::new(Snapshot { content, checked: self.guard.file(image)?, text: OnceLock::new() });
        let mut recent = recent();
        recent.push_back(snapshot.clone());
        while recent.iter().map(|kept| kept.pixels().pixels().len()).sum::<usize>() > KEPT_PIXELS {
            recent.pop_front();
        }
        Ok(snapshot)
    }

    /// Can be asked again and again; the file is not touched.
    pub fn answer(&self, opened: &Opened, request: &ReadRequest) -> Answer {
        let mut report = ImageReport { path: opened.name.clone(), ..Default::default() };
        let outcome = opened.snapshot.as_ref().map(|snapshot| self.look(snapshot, request, &mut report));
        match outcome {
            Ok(Ok(picture)) => Answer { report, picture },
            Ok(Err(error)) => Answer::refusing(report, &error),
            Err(error) => Answer::refusing(report, error),
        }
    }

    fn look(
        &self,
        snapshot: &Snapshot,
        request: &ReadRequest,
        report: &mut ImageReport,
    ) -> Result<Option<Screened<RgbImage>>, Error> {
        request.check()?;
        report.original = Some(Size { width: snapshot.pixels().width(), height: snapshot.pixels().height() });
        let (image, screened_with) = match &snapshot.checked {
            Checked::Passed { image, reading } => (image, reading),
            Checked::Blocked { findings, .. } => {
                let rules = Vec::from_iter(findings.iter().map(|found| found.rule.as_str()).collect::<BTreeSet<_>>());
                report.status = ImageStatus::Blocked;
                report.reason = Some(format!("it shows a secret ({}); crop or cover it first", rules.join(", ")));
                report.findings = findings.clone();
                return Ok(None);
            }
        };
        if screened_with.engine != OcrKind::Ppocr {
            report.notes.push(format!("Screened with {}, which misses more secrets than ppocr.", screened_with.engine));
        }
        let reading = match snapshot.text.get() {
            _ if !request.wants_text() && request.find.is_none() => None,
            Some(reading) => Some(reading),
            None => Some(self.text(image, screened_with).map(|reading| snapshot.text.get_or_init(|| reading))?),
        };
        report.ocr_engine = reading.map(|reading| reading.engine);
        report.notes.extend(reading.unwrap_or(screened_with).fallback.clone());
        view::view(image, reading, request, report)
    }

    fn text(&self, image: &RgbImage, screened_with: &Reading) -> Result<Reading, Error> {
        let ocr = (self.ocr)().map_err(Error::Ocr)?;
        if (ocr.kind(), screened_with.engine) == (OcrKind::Ppocr, OcrKind::Ppocr) {
            return Ok(screened_with.clone());
        }
        // Another engine may read a secret that the guard's did not.
        Ok(self.guard.text(&ocr.read(image, Content::Photo)?)?.into_inner())
    }
}

impl Engine {
    pub fn reader(&self) -> Reader {
        Reader::new(self.guard(), self.ocr_source())
    }

    /// For one model's connection, which may read under `roots` alone.
    pub fn reader_for_model(&self, roots: &[PathBuf]) -> Result<Connection, Error> {
        Connection::new(self.guard(), self.ocr_source(), roots)
    }

    fn ocr_source(&self) -> impl Fn() -> Result<Arc<dyn Ocr>, String> + use<> {
        let engine = self.clone();
        move || engine.ocr().map_err(|error| error.to_string())
    }
}

impl Answer {
    fn refusing(report: ImageReport, error: &Error) -> Self {
        use clicker_vision::Error::{Screening, WeakOcr};
        let withheld = matches!(error, Error::Vision(Screening(_) | WeakOcr(_)));
        let status = if withheld { ImageStatus::Blocked } else { ImageStatus::Error };
        Self { report: ImageReport { status, reason: Some(error.to_string()), ..report }, picture: None }
    }
}

/// Keeps their order, and works on [`AT_ONCE`] of them at a time.
fn for_each_file<T: Sync, R: Send>(files: &[T], work: impl Fn(&T) -> R + Sync) -> Result<Vec<R>, Error> {
    if !(1..=MAX_FILES).contains(&files.len()) {
        return Err(Error::Count(files.len()));
    }
    // Plain threads: OCR fans out over the rayon pool and waits for it.
    Ok(std::thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(AT_ONCE));
        let workers: Vec<_> = shares.map(|share| scope.spawn(|| share.iter().map(&work).collect::<Vec<_>>())).collect();
        let results = workers.into_iter().map(|worker| worker.join());
        results.flat_map(|share| share.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    }))
}
