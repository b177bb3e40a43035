//! Keeps secrets on this machine. Whatever is sent to a model or exported is a [`Screened`] value, and those are made
//! only here. The guard fails closed: when screening goes wrong there is an error and no value.
//!
//! `rules` says what a secret looks like, `layout` follows one across lines and items, `known` recognises its parts
//! again in other spellings, `qr` reads codes, `tilt` straightens photos,
//! and `screening` puts these together for one screen.

mod fields;
mod known;
mod layout;
mod mask;
mod qr;
mod rules;
mod screened;
mod screening;
mod shape;
mod tilt;

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use clicker_screen::{Frame, Item, Observation, OcrKind, Reading, Rect, Scene};
use image::RgbImage;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::fields::is_private_field;
use self::known::Known;
pub use self::mask::MASK;
pub use self::screened::Screened;
use self::tilt::Tilt;
use crate::ocr::{Content, Ocr};
use crate::{Error, Result};

/// How many screens that nobody asked about are kept, so that their secrets are known if history quotes them.
const UNSCREENED_KEPT: usize = 128;

/// A secret, or one line of it, by rule and place. Its value is never reported.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Finding {
    pub rule: String,
    /// Empty for a secret with no pixels, as in a title or an off-screen field.
    #[serde(rename = "box")]
    pub bounds: Rect,
}

/// What the guard makes of an image file, which passes whole or not at all.
#[derive(Debug)]
pub enum Checked {
    Passed { image: Screened<RgbImage>, reading: Reading },
    Blocked { image: RgbImage, findings: Vec<Finding> },
}

type OcrSource = dyn Fn() -> Result<Arc<dyn Ocr>, String> + Send + Sync;

/// Clones share what they have learnt.
#[derive(Clone)]
pub struct Guard {
    source: Arc<OcrSource>,
    ocr: Arc<OnceLock<Arc<dyn Ocr>>>,
    weak_ocr_consent: bool,
    decode_qr: qr::Decoder,
    memory: Arc<Mutex<Memory>>,
}

#[derive(Default)]
struct Memory {
    known: Known,
    unscreened: VecDeque<Arc<Written>>,
}

/// What perception calls each field, by its place in the tree. That may be neighbouring text, which no node records.
type Labels = HashMap<u32, String>;

impl Memory {
    fn catch_up(&mut self) {
        for written in self.unscreened.drain(..) {
            screening::screen(&written.scene, &written.labels, written.reading.as_slice(), &[], &mut self.known);
        }
    }
}

/// The text of a screen as perception had it.
struct Written {
    scene: Scene,
    labels: Labels,
    reading: Option<Reading>,
}

impl Guard {
    /// `ocr` is asked at first need. Without `weak_ocr_consent`, pixels pass only if `ppocr` read them.
    pub fn new(ocr: impl Fn() -> Result<Arc<dyn Ocr>, String> + Send + Sync + 'static, weak_ocr_consent: bool) -> Self {
        Self {
            source: Arc::new(ocr),
            ocr: Arc::default(),
            weak_ocr_consent,
            decode_qr: qr::decode,
            memory: Arc::default(),
        }
    }

    /// The same guard for pixels that stay on this machine, which take no consent.
    pub fn for_local_use(&self) -> Self {
        Self { weak_ocr_consent: true, ..self.clone() }
    }

    /// Costs nothing until it is used, and then screens once.
    pub fn screener(&self, observation: Observation) -> Screener {
        self.screener_of(observation, None, Labels::new())
    }

    /// As [`Self::screener`], for a screen whose `items` came from `reading`. Secrets are then masked in that engine's
    /// spelling too, and stay masked in later screens' history even if this screener is never used.
    pub fn screener_with_reading<'a>(
        &self,
        observation: Observation,
        reading: Reading,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Screener {
        let fields = items.into_iter().filter(|item| item.role.holds_value());
        let labels = fields.filter_map(|field| Some((field.node?, field.text.clone()))).collect();
        self.screener_of(observation, Some(reading), labels)
    }

    /// Masks this from now on, as if a private field had shown it.
    pub fn keep_secret(&self, secret: &str) {
        self.memory().known.learn(screening::PRIVATE_FIELD, secret);
    }

    fn screener_of(
        &self,
        Observation { frame, scene }: Observation,
        reading: Option<Reading>,
        labels: Labels,
    ) -> Screener {
        let written = Arc::new(Written { scene, labels, reading });
        let unscreened = &mut self.memory().unscreened;
        if unscreened.len() == UNSCREENED_KEPT {
            unscreened.pop_front();
        }
        unscreened.push_back(written.clone());
        Screener { guard: self.clone(), frame, written, outcome: Arc::default() }
    }

    /// Masks, in every string and map key, what the rules match and any part of a secret seen on an earlier screen.
    pub fn text<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<Screened<T>> {
        let masked = failing_closed(|| {
            let mut memory = self.memory();
            memory.catch_up();
            mask::value(value, &memory.known).map_err(|_| "the text lost its shape when it was masked".to_owned())
        });
        masked.map(Screened::new).map_err(Error::Screening)
    }

    /// Judges an image file by itself, whatever was seen before.
    pub fn file(&self, image: RgbImage) -> Result<Checked> {
        let screened = failing_closed(|| {
            let (reading, codes) = self.look(&image, Content::Photo)?;
            let (readings, known) = (std::slice::from_ref(&reading), &mut Known::default());
            let mut findings = screening::screen(&Scene::default(), &Labels::new(), readings, &codes, known);
            let Some(straightened) = self.straightened(&image)? else { return Ok((findings, reading)) };
            findings.extend(straightened.findings(known));
            Ok((findings, straightened.unless_worse_than(reading)))
        });
        let (findings, reading) = screened.map_err(Error::Screening)?;
        if !findings.is_empty() {
            return Ok(Checked::Blocked { image, findings });
        }
        self.trust_for_pixels(reading.engine)?;
        Ok(Checked::Passed { image: Screened::new(image), reading })
    }

    fn look(&self, image: &RgbImage, content: Content) -> Result<(Reading, Vec<qr::Code>), String> {
        Ok((self.read(image, content)?, qr::find(image, self.decode_qr)))
    }

    fn straightened(&self, photo: &RgbImage) -> Result<Option<tilt::Straightened>, String> {
        Tilt::of(photo).map(|tilt| tilt.read(photo, |level| self.read(level, Content::Photo))).transpose()
    }

    fn read(&self, image: &RgbImage, content: Content) -> Result<Reading, String> {
        let ocr = match self.ocr.get() {
            Some(ocr) => ocr,
            None => (self.source)().map(|ocr| self.ocr.get_or_init(|| ocr))?,
        };
        ocr.read(image, content).map_err(|error| error.to_string())
    }

    fn trust_for_pixels(&self, engine: OcrKind) -> Result<()> {
        if engine == OcrKind::Ppocr || self.weak_ocr_consent { Ok(()) } else { Err(Error::WeakOcr(engine)) }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        // The memory only grows, so what a panic left in it is still true.
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Screens one live capture. Findings are painted over and their text replaced, so that a run can go on.
#[derive(Clone)]
pub struct Screener {
    guard: Guard,
    frame: Frame,
    written: Arc<Written>,
    outcome: Arc<OnceLock<Result<Outcome, String>>>,
}

struct Outcome {
    /// The guard's own reading, then perception's if that differs.
    readings: Vec<Reading>,
    findings: Vec<Finding>,
}

impl Screener {
    pub fn findings(&self) -> Result<Vec<Finding>> {
        Ok(self.outcome()?.findings.clone())
    }

    /// Masks, in every string and map key, what the rules match and any part of a secret on this or an earlier screen.
    pub fn text<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<Screened<T>> {
        self.outcome()?;
        self.guard.text(value)
    }

    pub fn image(&self) -> Result<Screened<RgbImage>> {
        let outcome = self.outcome()?;
        self.guard.trust_for_pixels(outcome.readings[0].engine)?;
        Ok(Screened::new(mask::painted(&self.frame, &outcome.findings)))
    }

    pub fn observation(&self) -> Result<Screened<Observation>> {
        let frame = Arc::new(self.image()?.into_inner());
        Ok(Screened::new(Observation { frame, scene: self.text(&self.written.scene)?.into_inner() }))
    }

    /// The text that goes with [`Self::observation`] in an export: the reading that this screener was given, else
    /// the guard's own.
    pub fn reading(&self) -> Result<Screened<Reading>> {
        let outcome = self.outcome()?;
        let reading = self.written.reading.as_ref().unwrap_or(&outcome.readings[0]);
        self.text(&mask::painted_words(reading, &outcome.findings))
    }

    fn outcome(&self) -> Result<&Outcome> {
        let outcome = self.outcome.get_or_init(|| failing_closed(|| self.screen()));
        outcome.as_ref().map_err(|why| Error::Screening(why.clone()))
    }

    fn screen(&self) -> Result<Outcome, String> {
        let Written { scene, labels, reading: given } = &*self.written;
        // What lies on no desktop came from a file, and may be a photo.
        let content = if scene.placement.is_some() { Content::Screen } else { Content::Photo };
        let (own, codes) = self.guard.look(&self.frame, content)?;
        let given = given.clone().filter(|given| given.lines != own.lines);
        let readings: Vec<_> = [own].into_iter().chain(given).collect();
        let straightened = if content == Content::Photo { self.guard.straightened(&self.frame)? } else { None };

        let memory = &mut *self.guard.memory();
        memory.unscreened.retain(|written| !Arc::ptr_eq(written, &self.written));
        memory.catch_up();
        let mut findings = screening::screen(scene, labels, &readings, &codes, &mut memory.known);
        findings.extend(straightened.iter().flat_map(|straightened| straightened.findings(&mut memory.known)));
        Ok(Outcome { readings, findings })
    }
}

/// Turns a panic into a refusal. Its message is dropped, since it could quote the screen.
fn failing_closed<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("a library crashed on it".into()))
}
