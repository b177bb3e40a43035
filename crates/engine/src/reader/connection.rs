//! The reader as one model's connection has it: pixels first, a budget of closer looks, and only the allowed folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use clicker_vision::guard::{Guard, Screened};
use clicker_vision::ocr::Ocr;
use image::RgbImage;

use super::{Answer, Error, ImageReport, Opened, ReadRequest, Reader, Source, for_each_file};

pub const CLOSER_LOOKS: u32 = 8;
pub const QUIET_SPELL: Duration = Duration::from_secs(5 * 60);

const DEFERRED: &str = "Look at the picture first. If you still need its text or a find, ask again.";

/// An answer that may leave this machine.
pub struct Sendable {
    pub report: Screened<ImageReport>,
    pub picture: Option<Screened<RgbImage>>,
}

pub struct Connection {
    reader: Reader,
    roots: Vec<PathBuf>,
    /// By content, the images that this model has been shown.
    seen: Mutex<HashMap<u64, Budget>>,
}

impl Connection {
    pub fn new(
        guard: &Guard,
        ocr: impl Fn() -> Result<Arc<dyn Ocr>, String> + Send + Sync + 'static,
        roots: &[PathBuf],
    ) -> Result<Self, Error> {
        let resolve = |path: &PathBuf| path.canonicalize().map_err(|source| Error::Root { path: path.clone(), source });
        let roots = roots.iter().map(resolve).collect::<Result<_, _>>()?;
        Ok(Self { reader: Reader::behind(guard.clone(), Box::new(ocr)), roots, seen: Mutex::default() })
    }

    /// Each file has its own request, so text can be asked of some and not others. A relative path is tried under each
    /// root. Fails only for a bad request.
    pub fn read(&self, files: &[(PathBuf, ReadRequest)]) -> Result<Vec<Sendable>, Error> {
        files.iter().try_for_each(|(_, request)| request.check())?;
        let answers = for_each_file(files, |(path, request)| {
            let snapshot = self.resolve(path).and_then(|path| self.reader.snapshot(&Source::File(path)));
            let opened = Opened { name: path.display().to_string(), snapshot };
            let content = opened.snapshot.as_ref().ok().map(|snapshot| snapshot.content);
            (content, self.answer(&opened, content, request))
        })?;

        // Only now, or naming an image twice in one call would get its text.
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let sendable = |((content, Answer { report, picture }), (_, request)): (_, &(_, ReadRequest))| {
            let report = self.reader.guard.text(&report)?;
            if let (Some(content), Some(_)) = (content, &picture) {
                seen.entry(content)
                    .or_insert(Budget { used: u32::from(request.region.is_some()), last: Instant::now() });
            }
            Ok(Sendable { report, picture })
        };
        answers.into_iter().zip(files).map(sendable).collect()
    }

    fn answer(&self, opened: &Opened, content: Option<u64>, request: &ReadRequest) -> Answer {
        let allowed = content.and_then(|content| {
            let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
            seen.get_mut(&content).map(|budget| !request.looks_closer() || budget.spend(Instant::now()))
        });
        match allowed {
            Some(true) => self.reader.answer(opened, request),
            Some(false) => {
                Answer::refusing(ImageReport { path: opened.name.clone(), ..Default::default() }, &Error::Budget)
            }
            None => {
                // A zoom that was meant for the match would otherwise blow up the whole image.
                let zoom = request.zoom.filter(|_| request.find.is_none());
                let pixels_only = ReadRequest { ocr: Some(false), find: None, zoom, ..request.clone() };
                let mut answer = self.reader.answer(opened, &pixels_only);
                if answer.picture.is_some() && (request.wants_text() || request.find.is_some()) {
                    answer.report.notes.push(DEFERRED.to_owned());
                }
                answer
            }
        }
    }

    /// With symlinks resolved. A missing file and one outside the roots get the same error, so that nothing is learnt
    /// about the rest of the disk.
    fn resolve(&self, path: &Path) -> Result<PathBuf, Error> {
        if self.roots.is_empty() {
            return Err(Error::NoRoots);
        }
        let mut resolved = self.roots.iter().filter_map(|root| root.join(path).canonicalize().ok());
        resolved.find(|path| self.roots.iter().any(|root| path.starts_with(root))).ok_or_else(|| {
            Error::NotInRoots(self.roots.iter().map(|root| root.display().to_string()).collect::<Vec<_>>().join(", "))
        })
    }
}

struct Budget {
    used: u32,
    last: Instant,
}

impl Budget {
    fn spend(&mut self, now: Instant) -> bool {
        if now.duration_since(self.last) >= QUIET_SPELL {
            self.used = 0;
        }
        let allowed = self.used < CLOSER_LOOKS;
        if allowed {
            *self = Self { used: self.used + 1, last: now };
        }
        allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_returns_only_after_a_quiet_spell() {
        let start = Instant::now();
        let mut budget = Budget { used: 0, last: start };
        let at = |halves: u32| start + QUIET_SPELL / 2 * halves;
        assert!((1..=CLOSER_LOOKS).all(|look| budget.spend(at(look))));
        assert!(!budget.spend(at(CLOSER_LOOKS + 1)));
        assert!(budget.spend(at(CLOSER_LOOKS + 2)));
    }
}
