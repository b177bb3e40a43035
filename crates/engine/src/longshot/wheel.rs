//! Scrolls a page at a time, in hops short enough that each can be measured against the frame before it.
//!
//! A page's own overlap is a tenth of the area, and may well be blank. A hop's is at least two fifths, and
//! more where the foot of the window is blank.

use std::time::{Duration, Instant};

use clicker_desktop::Input;
use clicker_screen::{Capture, Point, Rect, Window};
use clicker_vision::scroll::{Motion, measure, reach};

use super::{Travel, capture_window};
use crate::hands::Hands;
use crate::{Error, Result};

/// Shares of the height of what scrolls.
const PAGE: f64 = 0.9;
const HOP: f64 = 0.6;
/// For planning, until a notch has been measured. It is never reported as a distance.
const USUAL_NOTCH: f64 = 120.0;

const POLL: Duration = Duration::from_millis(25);
/// How long a distance must hold: if it is as far as expected, if it falls short, and if nothing has moved at all.
/// A busy app pauses on its way, and a page that has ended looks just the same.
const ARRIVED: Duration = Duration::from_millis(120);
const SHORT: Duration = Duration::from_millis(600);
const UNMOVED: Duration = Duration::from_millis(1500);
/// How much longer pictures get to fade in. An animation never ends, so it is not waited out.
const REPAINT: Duration = Duration::from_millis(300);
const LIMIT: Duration = Duration::from_secs(8);

pub struct Wheel<'a> {
    hands: &'a Hands,
    at: Point,
    /// The window as it last rested.
    pub capture: Capture,
    pub area: Rect,
    /// Pixels per notch, once measured.
    pub notch: Option<f64>,
    pub at_bottom: bool,
}

impl<'a> Wheel<'a> {
    pub fn new(hands: &'a Hands, capture: Capture, at: Point, area: Rect, notch: Option<f64>) -> Self {
        Self { hands, at, capture, area, notch, at_bottom: false }
    }

    pub fn next_page(&mut self) -> Result<Travel> {
        let (mut distance, mut planned) = (Some(0), 0.0);
        let mut seen_to_scroll: Option<Rect> = None;
        while !self.at_bottom {
            let (height, notch) = (f64::from(self.area.height), self.notch.unwrap_or(USUAL_NOTCH));
            let fitting = ((PAGE * height - planned) / notch) as i32;
            if fitting < 1 && planned > 0.0 {
                break;
            }
            let measurable = f64::from(reach(&self.capture.frame, self.area)).min(HOP * height);
            let is_first = self.notch.is_none();
            let notches = if is_first { 1 } else { fitting.min((measurable / notch) as i32).max(1) };
            match self.hop(notches)? {
                Motion::Still => self.at_bottom = true,
                Motion::Unknown => (distance, planned) = (None, planned + f64::from(notches) * notch),
                Motion::Down { distance: hop, area } => {
                    // An animation or a hover effect can only make the area look smaller than it is. The first hop may
                    // make it look larger, since a sticky bar moves with the page until it sticks.
                    self.area = seen_to_scroll.map_or(area, |seen| seen.union(area));
                    seen_to_scroll = Some(self.area).filter(|_| !is_first);
                    self.notch = Some(self.notch.unwrap_or(0.0).max(f64::from(hop) / f64::from(notches)));
                    (distance, planned) = (distance.map(|so_far| so_far + hop), planned + f64::from(hop));
                }
            }
        }
        Ok(Travel::new(distance, self.area))
    }

    /// One turn at the gate, which is free again while the window comes to rest.
    fn hop(&mut self, notches: i32) -> Result<Motion> {
        let before = self.capture.clone();
        let at = before.placement.to_desk(self.at);
        self.hands.send(&before.window, &Input::Scroll { at, down: notches, right: 0 })?;
        let expected = self.notch.map_or(f64::INFINITY, |notch| notch * f64::from(notches) - 2.0);

        let start = Instant::now();
        let (mut motion, mut moved_at, mut painted_at) = (Motion::Still, start, start);
        loop {
            self.hands.kill.sleep(POLL)?;
            let (now, capture) = (Instant::now(), capture_window(&*self.hands.desktop, &before.window)?);
            if capture.frame.dimensions() != before.frame.dimensions() {
                return Err(Error::Resized);
            }
            if capture.frame.as_raw() != self.capture.frame.as_raw() {
                let latest = measure(&before.frame, &capture.frame, self.area);
                painted_at = Instant::now();
                if distance_of(latest) != distance_of(motion) {
                    moved_at = painted_at;
                }
                motion = latest;
            } else if distance_of(motion) != Some(0) {
                // The guard paints over the tree's secrets where the tree says that they are.
                self.hands.desktop.hasten_tree();
            }
            self.capture = capture;
            let hold = match distance_of(motion) {
                Some(0) => UNMOVED,
                Some(distance) if f64::from(distance) >= expected => ARRIVED,
                _ => SHORT,
            };
            if now >= moved_at + hold && (now >= painted_at + ARRIVED || now >= moved_at + hold + REPAINT) {
                return Ok(motion);
            }
            if now >= start + LIMIT {
                return Ok(Motion::Unknown);
            }
        }
    }
}

fn distance_of(motion: Motion) -> Option<u32> {
    match motion {
        Motion::Still => Some(0),
        Motion::Down { distance, .. } => Some(distance),
        Motion::Unknown => None,
    }
}

impl Hands {
    /// The window once it has been drawn, as it has to be after coming to the front.
    pub(super) fn at_rest(&self, window: &Window) -> Result<Capture> {
        let (start, mut last) = (Instant::now(), capture_window(&*self.desktop, window)?);
        loop {
            self.kill.sleep(ARRIVED)?;
            let capture = capture_window(&*self.desktop, window)?;
            if capture.frame.as_raw() == last.frame.as_raw() || start.elapsed() >= SHORT {
                return Ok(capture);
            }
            last = capture;
        }
    }
}
