//! Gathers what perception needs, from a live window or from a picture.

use std::sync::Arc;
use std::time::Instant;

use clicker_desktop::Desktop;
use clicker_screen::{Capture, Clock, Frame, Observation, Scene, Size, Tree, Window};
use clicker_vision::ocr::Content;
use image::RgbImage;

use super::{Perception, Timing};
use crate::{Engine, Result, millis, timed};

impl Engine {
    /// Captures the window, then reads its pixels and its tree side by side.
    pub fn look(&self, desktop: &dyn Desktop, window: &Window, goal: &str) -> Result<Perception> {
        let start = Instant::now();
        let capture = desktop.capture(window)?;
        let capture_ms = millis(start);
        let ((tree, ax), (reading, ocr)) = std::thread::scope(|scope| {
            let walk = scope.spawn(|| timed(|| desktop.tree(&capture)));
            let read = timed(|| -> Result<_> { Ok(self.ocr()?.read(&capture.frame, Content::Screen)?) });
            (walk.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), read)
        });
        let mut perception = Perception::new(observe(capture, tree), reading?, goal);
        perception.timing = Timing { capture: capture_ms, ocr, ax, total: millis(start) };
        Ok(perception)
    }

    /// A picture has no tree, so `window` and `url` are only what the caller says of it.
    pub fn look_at_image(
        &self,
        image: RgbImage,
        window: Window,
        url: Option<String>,
        goal: &str,
    ) -> Result<Perception> {
        let start = Instant::now();
        let frame = Arc::new(image);
        let reading = self.ocr()?.read(&frame, Content::Screen)?;
        let ocr = millis(start);
        let scene = Scene { size: size_of(&frame), window, url, clock: clock(), ..Scene::default() };
        let mut perception = Perception::new(Observation { frame, scene }, reading, goal);
        perception.timing = Timing { ocr, total: millis(start), ..Timing::default() };
        Ok(perception)
    }
}

pub fn observe(Capture { frame, window, placement, popups }: Capture, tree: Tree) -> Observation {
    let (size, url, placement) = (size_of(&frame), tree.url.clone(), Some(placement));
    Observation { frame, scene: Scene { size, window, url, placement, popups, tree, clock: clock() } }
}

fn size_of(frame: &Frame) -> Size {
    Size { width: frame.width(), height: frame.height() }
}

fn clock() -> Clock {
    // The C locale, like the American one, puts the month first.
    let locale = sys_locale::get_locale().unwrap_or_default();
    let month_first =
        locale.split_once('-').is_none_or(|(_, region)| ["US", "PH", "CN", "JP", "KR", "TW"].contains(&region));
    Clock { now: jiff::Zoned::now().datetime(), month_first }
}
