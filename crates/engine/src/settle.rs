//! Waits until a window has stopped changing. A spinner keeps it waiting; a blinking caret leaves quiet enough.

use std::collections::HashSet;
use std::sync::PoisonError;
use std::time::{Duration, Instant};

use clicker_screen::{Frame, Window};
use image::RgbImage;

use crate::Result;
use crate::hands::Hands;

const POLL: Duration = Duration::from_millis(20);
const QUIET: Duration = Duration::from_millis(120);
/// How long an app is given to react at all.
const REACTION: Duration = Duration::from_millis(350);
const LIMIT: Duration = Duration::from_secs(8);
const TILE: usize = 32;

type Tiles = HashSet<(usize, usize)>;

/// The places that move by themselves, such as a video, and so say nothing about an action.
#[derive(Default)]
pub struct Restless(Tiles);

impl Hands {
    /// `before` is the window as it was before the action, so that a slow reaction is waited for.
    pub fn settle(&self, window: &Window, before: Option<&Frame>) -> Result<()> {
        let mut restless = self.restless.lock().unwrap_or_else(PoisonError::into_inner);
        let (start, mut last) = (Instant::now(), before.cloned());
        let mut quiet_at = start + REACTION;
        let (mut still_moving, mut was_changing) = (Tiles::new(), false);
        loop {
            let captured_at = Instant::now();
            // A window that has gone has nothing left to wait for.
            let Ok(capture) = self.desktop.capture(window) else { return Ok(()) };
            let changed = last.map_or_else(Tiles::new, |last| changed_tiles(&last, &capture.frame));
            let is_changing = !changed.is_subset(&restless.0);
            if is_changing {
                quiet_at = Instant::now() + QUIET;
            } else if was_changing {
                // The tree can catch up while the quiet is waited out.
                self.desktop.hasten_tree();
            }
            was_changing = is_changing;
            if start.elapsed() > LIMIT / 2 {
                still_moving.extend(changed);
            }
            if captured_at >= quiet_at {
                return Ok(());
            }
            if start.elapsed() > LIMIT {
                restless.0.extend(still_moving);
                return Ok(());
            }
            last = Some(capture.frame);
            self.kill.sleep(POLL)?;
        }
    }

    /// Takes two frames with no action between them. Returns whether they differ.
    pub(crate) fn note_restless(&self, earlier: &RgbImage, later: &RgbImage) -> bool {
        let changed = changed_tiles(earlier, later);
        // An animation wanders, so its neighbourhood counts too.
        let around =
            |&(x, y): &(usize, usize)| (0..9).map(move |n| ((x + n % 3).wrapping_sub(1), (y + n / 3).wrapping_sub(1)));
        self.restless.lock().unwrap_or_else(PoisonError::into_inner).0 = changed.iter().flat_map(around).collect();
        !changed.is_empty()
    }
}

fn changed_tiles(a: &RgbImage, b: &RgbImage) -> Tiles {
    if a.dimensions() != b.dimensions() {
        return Tiles::from([(usize::MAX / 2, 0)]);
    }
    let stride = (a.width() as usize * 3).max(1);
    let rows = a.chunks(stride).zip(b.chunks(stride)).enumerate().filter(|(_, (a, b))| a != b);
    let tiles = rows.flat_map(|(y, (a, b))| {
        let spans = a.chunks(TILE * 3).zip(b.chunks(TILE * 3)).enumerate();
        spans.filter(|(_, (a, b))| a != b).map(move |(x, _)| (x, y / TILE))
    });
    tiles.collect()
}
