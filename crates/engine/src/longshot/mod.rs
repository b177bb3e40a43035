//! Long shots: a window scrolled with the real wheel, and captured up to four times on the way down.
//!
//! [`Hands::long_shot`] takes one, `wheel` does the scrolling and measuring, and [`SavedShot`] keeps it for review.

mod record;
mod saved;
mod wheel;

use clicker_desktop::Desktop;
use clicker_screen::{Capture, Frame, Observation, Reading, Rect, Window};
use clicker_vision::panorama::{self, Later};
use clicker_vision::scroll::{Motion, measure};
use clicker_vision::{picture, sheet};
use image::RgbImage;

pub use self::record::{ShotFrame, ShotRecord, Travel};
pub use self::saved::{SavedShot, end_series};
use self::wheel::Wheel;
use crate::hands::Hands;
use crate::perceive::observe;
use crate::run::scroll_point;
use crate::{Error, Perception, Result};

pub struct LongShot {
    pub record: ShotRecord,
    /// One for each of the record's frames.
    pub observations: Vec<Observation>,
}

/// Where a long shot left a window, so that the next can go on below.
#[derive(Clone)]
pub struct Series {
    record: ShotRecord,
    last_frame: Frame,
}

impl Hands {
    /// Goes on below `series` if the window has not moved since. `progress` is told each frame's number before it is
    /// scrolled to. One page is the window as it is, and sends no input.
    pub fn long_shot(
        &self,
        window: &Window,
        pages: u32,
        series: Option<&Series>,
        mut progress: impl FnMut(u32),
    ) -> Result<LongShot> {
        check_pages(pages)?;
        if pages == 1 {
            return LongShot::plain(&*self.desktop, window);
        }
        progress(1);
        // What another window covers cannot be captured.
        self.send(window, &clicker_desktop::Input::Activate)?;
        let first = self.at_rest(window)?;
        let start = self.observed(first.clone());
        let series = series.filter(|series| series.is_unmoved_in(&start));
        let (at, height) = scroll_point(&Perception::new(start.clone(), Reading::default(), ""));
        let pane = Rect::new(0, at.y - height / 2, first.frame.width() as i32, height);
        let known = series.map(|series| &series.record);
        let mut wheel =
            Wheel::new(self, first, at, known.map_or(pane, |known| known.area), known.and_then(|known| known.notch));

        let mut scroll_y = known.map_or(Some(0), |known| known.frames.last()?.scroll_y);
        let (mut frames, mut observations) = (Vec::new(), Vec::new());
        if series.is_none() {
            frames.push(ShotFrame { scroll_y, travel: None });
            observations.push(start.clone());
        }
        while frames.len() < pages as usize && !wheel.at_bottom {
            progress(frames.len() as u32 + 1);
            let travel = wheel.next_page()?;
            if travel.distance == Some(0) {
                break;
            }
            scroll_y = scroll_y.zip(travel.distance).map(|(y, distance)| y + distance);
            frames.push(ShotFrame { scroll_y, travel: Some(travel) });
            observations.push(self.observed(wheel.capture.clone()));
        }
        if frames.is_empty() {
            frames.push(ShotFrame { scroll_y, travel: None });
            observations.push(start);
        }
        let (at_bottom, continued, notch) = (wheel.at_bottom, series.is_some(), wheel.notch);
        let record = ShotRecord { at_bottom, continued, notch, ..ShotRecord::new(&observations, frames, wheel.area) };
        Ok(LongShot { record: record.with_notes(), observations })
    }

    fn observed(&self, capture: Capture) -> Observation {
        let tree = self.desktop.tree(&capture);
        observe(capture, tree)
    }
}

pub fn check_pages(pages: u32) -> Result<()> {
    if (1..=sheet::MAX_FRAMES).contains(&pages) { Ok(()) } else { Err(Error::Pages(pages)) }
}

impl LongShot {
    /// The window as it is. Capturing is not input, so this needs no [`Hands`].
    pub fn plain(desktop: &dyn Desktop, window: &Window) -> Result<Self> {
        let capture = desktop.capture(window)?;
        let (whole, tree) = (Rect::of(capture.frame.dimensions()), desktop.tree(&capture));
        let observations = vec![observe(capture, tree)];
        let record = ShotRecord::new(&observations, vec![ShotFrame { scroll_y: Some(0), travel: None }], whole);
        Ok(Self { record: ShotRecord { plain: true, ..record }.with_notes(), observations })
    }

    /// None after a plain shot, which ends a series.
    pub fn series(&self) -> Option<Series> {
        let last_frame = self.observations.last().filter(|_| !self.record.plain)?.frame.clone();
        Some(Series { record: self.record.clone(), last_frame })
    }

    pub fn sheet(&self) -> RgbImage {
        sheet::compose(&self.observations.iter().map(|seen| &*seen.frame).collect::<Vec<_>>())
    }

    /// None if a distance could not be measured, since rows would then be lost or repeated.
    pub fn panorama(&self) -> Option<RgbImage> {
        let later = self.record.frames.iter().zip(&self.observations).skip(1).map(|(frame, seen)| {
            let Travel { distance, area, .. } = frame.travel?;
            Some(Later { frame: &seen.frame, distance: distance?, area })
        });
        Some(panorama::stitch(&self.observations.first()?.frame, &later.collect::<Option<Vec<_>>>()?))
    }
}

impl Series {
    fn is_unmoved_in(&self, now: &Observation) -> bool {
        let (then, last) = (&self.record, &*self.last_frame);
        let is_still = |a, b| measure(a, b, then.area) == Motion::Still;
        let (scene, was) = (&now.scene, &then.window);
        (scene.window.id, &scene.window.title) == (was.id, &was.title)
            // A tree that was cut short may not have reached the address.
            && scene.url.as_ref().zip(then.url.as_ref()).is_none_or(|(now, then)| now == then)
            && is_still(last, &now.frame)
            && is_still(&now.frame, last)
    }
}

/// A capture cut down to the window, so that a tooltip that reaches past it does not change the frame's size.
fn capture_window(desktop: &dyn Desktop, window: &Window) -> Result<Capture> {
    let mut capture = desktop.capture(window)?;
    let whole = Rect::of(capture.frame.dimensions());
    let own = capture.placement.to_pixels(capture.window.bounds).intersection(whole).filter(|&own| own != whole);
    if let Some((own, pixels)) = own.and_then(|own| Some((own, picture::crop(&capture.frame, own)?))) {
        capture.frame = pixels.into();
        capture.placement.origin = capture.placement.to_desk(clicker_screen::Point::new(own.x, own.y));
        capture.popups.iter_mut().for_each(|popup| *popup = popup.translate(-own.x, -own.y));
    }
    Ok(capture)
}
