//! Gathers what perception needs, from a live window or from a picture.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clicker_desktop::Desktop;
use clicker_screen::{Capture, Clock, Flag, Frame, Node, Observation, Role, Scene, Size, Tree, Window};
use clicker_vision::ocr::{Caption, Content};
use image::RgbImage;

use super::{Perception, Timing};
use crate::{Engine, Result, millis, timed};

/// A wait that nobody would notice.
const UNNOTICED: Duration = Duration::from_millis(50);

impl Engine {
    /// Captures the window, then reads its pixels and its tree side by side.
    pub fn look(&self, desktop: &dyn Desktop, window: &Window, goal: &str) -> Result<Perception> {
        self.look_in_stages(desktop, window, goal, |_| {})
    }

    /// As [`Self::look`]. If OCR is long in coming, `meanwhile` is shown what the tree alone gives.
    pub fn look_in_stages(
        &self,
        desktop: &dyn Desktop,
        window: &Window,
        goal: &str,
        meanwhile: impl FnOnce(&Observation),
    ) -> Result<Perception> {
        let start = Instant::now();
        let capture = desktop.capture(window)?;
        let capture_ms = millis(start);
        let frame = capture.frame.clone();
        std::thread::scope(|scope| {
            // Each side's channel closes however that side ends, so the other never waits for ever.
            let ((tell, told), (finish, finished)) = (mpsc::channel(), mpsc::channel::<()>());
            let read = scope.spawn(move || {
                let _until_done = finish;
                timed(|| -> Result<_> { Ok(self.ocr()?.read_beside(&frame, &|| told.recv().unwrap_or_default())?) })
            });
            let (tree, ax) = timed(|| desktop.tree(&capture));
            // Nobody listens if OCR has failed.
            tell.send(captions(&tree)).ok();
            let observation = observe(capture, tree);
            if finished.recv_timeout(UNNOTICED) == Err(RecvTimeoutError::Timeout) {
                meanwhile(&observation);
            }
            let (reading, ocr) = read.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let perception = Perception::new(observation, reading?, goal);
            Ok(Perception { timing: Timing { capture: capture_ms, ocr, ax, total: millis(start) }, ..perception })
        })
    }

    /// A saved screen, read as a live one would be now.
    pub fn look_again_at(&self, observation: Observation, goal: &str) -> Result<Perception> {
        let reading = self.ocr()?.read_beside(&observation.frame, &|| captions(&observation.scene.tree))?;
        Ok(Perception::new(observation, reading, goal))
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

/// The text that is drawn just as the tree gives it. Any other name may be an author's, and what a field holds is
/// listed line by line from its pixels, so those are always recognised.
fn captions(tree: &Tree) -> Vec<Caption> {
    let is_field = |up: usize| tree.nodes[up].role.holds_value() || tree.nodes[up].is(Flag::Editable);
    let is_drawn = |&(at, node): &(usize, &Node)| {
        let is_leaf = tree.nodes.get(at + 1).is_none_or(|next| next.parent != Some(at as u32));
        let is_shown = !node.is(Flag::Offscreen) && !node.is(Flag::Covered);
        node.role == Role::Text && is_leaf && is_shown && !tree.ancestors(at).any(is_field)
    };
    let drawn = tree.nodes.iter().enumerate().filter(is_drawn);
    drawn.map(|(_, node)| Caption { text: node.name.clone(), bounds: node.bounds }).collect()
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
