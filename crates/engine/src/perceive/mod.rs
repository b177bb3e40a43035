//! From an observation and its OCR to one numbered list. All of it is a function of saved values.
//!
//! [`nodes`] turns the tree into drafts, [`words`] lays the OCR over them, [`labels`] joins controls with the text
//! that names them, and [`echo`] removes the goal itself. Whatever a stage leaves out goes to [`Dropped`].

mod draft;
mod echo;
mod explain;
mod labels;
mod look;
mod nodes;
#[cfg(test)]
mod tests;
mod visibility;
mod words;

use clicker_screen::{Item, Observation, Reading, Rect, Role, Source};
use serde::{Deserialize, Serialize};
use specta::Type;

use self::draft::Drafts;
pub use self::explain::Explanation;
pub use self::look::observe;
use crate::enrich;

const MAX_OFFSCREEN: usize = 120;
const BLANK: &str = "the capture is all one colour. The window may not have been drawn yet, or may forbid capturing";

/// Something that a sensor found and that is not an item of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Dropped {
    pub source: Source,
    pub role: Role,
    pub text: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
    pub reason: String,
}

/// Milliseconds. OCR and the tree run side by side, so the parts add up to more than the total.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Timing {
    pub capture: u32,
    pub ocr: u32,
    pub ax: u32,
    pub total: u32,
}

#[derive(Debug, Clone)]
pub struct Perception {
    pub observation: Observation,
    pub reading: Reading,
    pub items: Vec<Item>,
    pub offscreen: Vec<Item>,
    pub dropped: Vec<Dropped>,
    pub notes: Vec<String>,
    pub timing: Timing,
}

impl Perception {
    /// The goal, which may be empty, is only used to drop text that merely repeats it.
    pub fn new(observation: Observation, reading: Reading, goal: &str) -> Self {
        let scene = &observation.scene;
        let mut drafts = nodes::drafts(scene);
        words::merge(&mut drafts, &reading.lines, &scene.tree);
        words::drop_punctuation(&mut drafts);
        visibility::cover_backdrop(&mut drafts, scene);
        visibility::hide_blank(&mut drafts, &observation.frame);
        echo::drop(&mut drafts, goal);
        labels::attach(&mut drafts, &scene.tree);

        let fallback = reading.fallback.iter().map(|why| format!("Read with {} instead: {why}", reading.engine));
        let mut notes: Vec<_> = fallback.chain(scene.tree.notes.iter().cloned()).collect();
        notes.extend(drafts.cap_offscreen(MAX_OFFSCREEN, Rect::of(observation.frame.dimensions()), goal));
        if visibility::is_one_colour(&observation.frame, Rect::of(observation.frame.dimensions())) {
            notes.push(BLANK.into());
        }
        let (mut items, mut offscreen, dropped) = Drafts::finish(drafts);
        enrich::enrich(&mut items, &mut offscreen, scene);
        Self { observation, reading, items, offscreen, dropped, notes, timing: Timing::default() }
    }

    /// The same screen, listed for another goal.
    pub fn for_goal(&self, goal: &str) -> Self {
        Self { timing: self.timing, ..Self::new(self.observation.clone(), self.reading.clone(), goal) }
    }

    /// `capture 0.01s  ocr 0.03s (4% of screen, 2 rects)  ax 0.03s  total 0.05s`
    pub fn timing_line(&self) -> String {
        let Timing { capture, ocr, ax, total } = self.timing;
        let [capture, ocr, ax, total] = [capture, ocr, ax, total].map(|ms| format!("{:.2}s", f64::from(ms) / 1e3));
        let read: i64 = self.reading.reread.iter().map(|rect| rect.area()).sum();
        let percent = (100 * read / Rect::<()>::of(self.observation.frame.dimensions()).area().max(1)).min(100);
        let rects = self.reading.reread.len();
        format!("capture {capture}  ocr {ocr} ({percent}% of screen, {rects} rects)  ax {ax}  total {total}")
    }
}
