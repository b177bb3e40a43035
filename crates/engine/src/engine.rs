//! The settings and the models that they name. A model is loaded at its first need and then kept.

use std::sync::{Arc, Mutex, PoisonError};

use clicker_models::{Cancel, Classifier, Download, Embedded, Hub};
use clicker_screen::OcrKind;
use clicker_vision::guard::{Guard, Screener};
use clicker_vision::ocr::Ocr;

use crate::settings::Settings;
use crate::{Perception, Result};

/// Cheap to clone; clones share their models.
#[derive(Clone)]
pub struct Engine {
    pub settings: Arc<Settings>,
    hub: Arc<Hub>,
    ocr: Lazy<dyn Ocr>,
    embedded: Lazy<Embedded>,
    guard: Guard,
}

impl Engine {
    pub fn new(settings: Settings, progress: impl Fn(Download) + Send + Sync + 'static) -> Self {
        let hub = Arc::new(Hub::new(settings.models.clone(), Arc::new(progress)));
        let ocr = Lazy::default();
        // The guard reads with ppocr whatever was asked for. Where perception does too, they share its memory of lines.
        let is_ppocr = settings.ocr == OcrKind::Ppocr && settings.lang.is_none();
        let (guard_ocr, guard_hub) = (if is_ppocr { ocr.clone() } else { Lazy::default() }, hub.clone());
        let guard_ocr =
            move || guard_ocr.get(|| guard_hub.ocr(OcrKind::Ppocr, None)).map_err(|error| error.to_string());
        let guard = Guard::new(guard_ocr, settings.weak_ocr_consent);
        Self { settings: Arc::new(settings), hub, ocr, embedded: Lazy::default(), guard }
    }

    /// The same engine with other settings, if they name the models that it has loaded.
    pub fn with_settings(&self, settings: &Settings) -> Option<Self> {
        let reads = |it: &Settings| (it.models.clone(), it.ocr, it.lang.clone(), it.weak_ocr_consent);
        (reads(settings) == reads(&self.settings))
            .then(|| Self { settings: Arc::new(settings.clone()), ..self.clone() })
    }

    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    pub fn ocr(&self) -> Result<Arc<dyn Ocr>> {
        Ok(self.ocr.get(|| self.hub.ocr(self.settings.ocr, self.settings.lang.as_deref()))?)
    }

    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// The guard for what was seen here, with the spelling and the labels that its items have.
    pub fn screener(&self, seen: &Perception) -> Screener {
        let items = seen.items.iter().chain(&seen.offscreen);
        self.guard.screener_with_reading(seen.observation.clone(), seen.reading.clone(), items)
    }

    pub fn embedded(&self) -> Result<Arc<Embedded>> {
        let weights = crate::fixture::weights_file(&self.settings.home);
        Ok(self.embedded.get(|| Embedded::load(&self.hub, Some(&weights)).map(Arc::new))?)
    }

    /// Has the next decision read the weights again.
    pub(crate) fn reload_embedded(&self) {
        *self.embedded.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// The remote classifier if one is set up and allowed, else the embedded one.
    pub fn classifier(&self, cancel: Cancel) -> Result<Arc<dyn Classifier>> {
        match self.settings.remote_classifier(cancel)? {
            Some(remote) => Ok(remote),
            None => Ok(self.embedded()?),
        }
    }
}

/// Unlike `OnceLock`, it does not remember a failure: the user may fix a model file and try again.
struct Lazy<T: ?Sized>(Arc<Mutex<Option<Arc<T>>>>);

impl<T: ?Sized> Lazy<T> {
    fn get<E>(&self, load: impl FnOnce() -> Result<Arc<T>, E>) -> Result<Arc<T>, E> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some(loaded) => Ok(loaded.clone()),
            None => Ok(slot.insert(load()?).clone()),
        }
    }
}

impl<T: ?Sized> Default for Lazy<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: ?Sized> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
