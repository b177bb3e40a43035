//! Times each stage on the user's own pictures and windows. Comparing with other tools is `scripts/bench`'s job.

use std::time::Instant;

use clicker_desktop::{Desktop, Input};
use clicker_screen::{Frame, Item, Window};
use clicker_vision::ocr::Content;
use clicker_vision::{picture, sheet};
use image::{RgbImage, imageops};
use indexmap::IndexMap;

use crate::decide::Context;
use crate::hands::Hands;
use crate::run::scroll_point;
use crate::{Engine, Perception, Result};

const REPEATS: usize = 9;
const PAGES: usize = 5;
const DECISION_ITEMS: usize = 200;
const GOAL: &str = "open the settings and turn on the weekly summary";

/// Milliseconds by stage. What can be repeated without a cache changing the work is the median of nine runs.
#[derive(Debug, Default, serde::Serialize)]
pub struct Timings(pub IndexMap<&'static str, f64>);

impl Timings {
    fn once<T>(&mut self, stage: &'static str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let value = work()?;
        self.0.insert(stage, start.elapsed().as_secs_f64() * 1e3);
        Ok(value)
    }

    fn median<T>(&mut self, stage: &'static str, mut work: impl FnMut() -> Result<T>) -> Result<()> {
        let mut times = Vec::new();
        for _ in 0..REPEATS {
            self.once(stage, &mut work)?;
            times.push(self.0[stage]);
        }
        times.sort_by(f64::total_cmp);
        self.0.insert(stage, times[REPEATS / 2]);
        Ok(())
    }
}

impl Engine {
    /// Only the first picture that an engine reads is read cold.
    pub fn bench_picture(&self, image: RgbImage) -> Result<Timings> {
        let mut timings = Timings::default();
        let ocr = timings.once("load_ocr", || self.ocr())?;
        timings.once("read", || Ok(ocr.read(&image, Content::Screen)?))?;
        timings.median("read_unchanged", || Ok(ocr.read(&image, Content::Screen)?))?;
        let seen = self.look_at_image(image, Window::default(), None, GOAL)?;
        self.bench_after_reading(&mut timings, &seen)?;
        Ok(timings)
    }

    /// With hands, it also scrolls some pages. Returns the frame that took the median time too, so that another reader
    /// can be timed on it.
    pub fn bench_window(
        &self,
        desktop: &dyn Desktop,
        window: &Window,
        hands: Option<&Hands>,
    ) -> Result<(Timings, Frame)> {
        // As in a run, the hands and the eyes share one connection.
        let (desktop, mut timings) = (hands.map_or(desktop, |hands| &*hands.desktop), Timings::default());
        timings.once("load_ocr", || self.ocr())?;
        let mut seen = timings.once("perceive_first", || self.look(desktop, window, GOAL))?;
        let capture = desktop.capture(window)?;
        timings.median("capture", || Ok(desktop.capture(window)?))?;
        timings.median("tree", || Ok(desktop.tree(&capture)))?;
        timings.median("perceive_unchanged", || self.look(desktop, window, GOAL))?;
        if let Some(hands) = hands {
            let mut pages = Vec::new();
            for _ in 0..PAGES {
                let (at, height) = scroll_point(&seen);
                let (at, down) = (capture.placement.to_desk(at), (height / 120).max(1));
                hands.send(window, &Input::Scroll { at, down, right: 0 })?;
                hands.settle(window, Some(&seen.observation.frame))?;
                seen = self.look(desktop, window, GOAL)?;
                pages.push(seen.clone());
            }
            pages.sort_by_key(|page| page.timing.total);
            seen = pages.swap_remove(PAGES / 2);
            timings.0.insert("perceive_scrolled", seen.timing.total.into());
            timings.0.insert("tree_scrolled", seen.timing.ax.into());
        }
        self.bench_after_reading(&mut timings, &seen)?;
        Ok((timings, seen.observation.frame))
    }

    fn bench_after_reading(&self, timings: &mut Timings, seen: &Perception) -> Result<()> {
        let frame = &*seen.observation.frame;
        timings.median("merge_and_enrich", || Ok(seen.for_goal(GOAL)))?;
        timings.once("guard_first", || Ok(self.screener(seen).findings()?))?;
        timings.median("guard", || Ok(self.screener(seen).findings()?))?;
        timings.median("encode_png", || Ok(picture::png(frame)))?;
        let others = [imageops::flip_vertical(frame), imageops::flip_horizontal(frame), imageops::rotate180(frame)];
        timings.median("sheet", || Ok(sheet::compose(&[frame, &others[0], &others[1], &others[2]])))?;

        let embedded = timings.once("load_classifier", || self.embedded())?;
        let mut state = Context::new(GOAL, &self.settings)?.state(seen);
        let numbered = (1..).zip(seen.items.iter().cycle()).map(|(index, item)| Item { index, ..item.clone() });
        state.items = numbered.take(DECISION_ITEMS).collect();
        timings.once("decide_first", || Ok(embedded.choose(&state)))?;
        timings.median("decide_200_items", || Ok(embedded.choose(&state)))
    }
}
