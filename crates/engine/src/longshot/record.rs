//! What is known of a long shot besides its pixels. These types are the stored format.

use clicker_screen::{Observation, Rect, Size, Window};
use clicker_vision::scroll::text_height;
use clicker_vision::sheet::Layout;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specta::Type;

pub(super) const FORMAT: u32 = 1;
/// Letters shorter than this many pixels run together.
const LEGIBLE: f64 = 5.5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ShotRecord {
    pub format: u32,
    pub taken: Timestamp,
    /// As it was at the last frame.
    pub window: Window,
    pub url: Option<String>,
    pub frames: Vec<ShotFrame>,
    pub frame_size: Size,
    pub sheet_size: Size,
    /// The part of a frame that scrolls.
    pub area: Rect,
    /// Pixels per notch of the wheel, if that was measured.
    pub notch: Option<f64>,
    /// One page was asked for, so nothing was scrolled.
    pub plain: bool,
    /// It goes on below an earlier shot.
    pub continued: bool,
    pub at_bottom: bool,
    pub tokens: u32,
    /// What the same frames would cost as a screenshot each.
    pub separate_tokens: u32,
    /// The usual height of the letters in the sheet, in its pixels.
    pub text_height: Option<f64>,
    pub text_too_small: bool,
    /// What a reader of the sheet should know, in words.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
pub struct ShotFrame {
    /// Pixels below the first frame of the series. None from the first distance that could not be measured.
    pub scroll_y: Option<u32>,
    /// None for a frame that was not scrolled to.
    pub travel: Option<Travel>,
}

/// From one frame to the next.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
pub struct Travel {
    /// None if it could not be measured.
    pub distance: Option<u32>,
    /// The part of the frame that scrolled.
    pub area: Rect,
    /// Rows that both frames show, and rows between them that neither does.
    pub overlap: u32,
    pub gap: u32,
}

impl Travel {
    pub(super) fn new(distance: Option<u32>, area: Rect) -> Self {
        let height = area.height as u32;
        let (overlap, gap) = distance.map_or((0, 0), |by| (height.saturating_sub(by), by.saturating_sub(height)));
        Self { distance, area, overlap, gap }
    }
}

impl ShotRecord {
    /// Takes at least one observation.
    pub(super) fn new(observations: &[Observation], frames: Vec<ShotFrame>, area: Rect) -> Self {
        let (scene, count) = (&observations[observations.len() - 1].scene, observations.len() as u32);
        let layout = Layout::new(scene.size, count);
        let smallest = observations.iter().filter_map(|seen| text_height(&seen.frame, area)).min();
        let text_height = smallest.map(|height| (f64::from(height) * layout.scale() * 10.0).round() / 10.0);
        Self {
            format: FORMAT,
            taken: Timestamp::now(),
            window: scene.window.clone(),
            url: scene.url.clone(),
            frames,
            frame_size: scene.size,
            sheet_size: layout.size(),
            area,
            notch: None,
            plain: false,
            continued: false,
            at_bottom: false,
            tokens: layout.tokens(),
            separate_tokens: Layout::new(scene.size, 1).tokens() * count,
            text_height,
            text_too_small: text_height.is_some_and(|height| height < LEGIBLE),
            notes: Vec::new(),
        }
    }

    pub(super) fn with_notes(mut self) -> Self {
        let notes = &mut self.notes;
        for (number, travel) in (1..).zip(&self.frames).filter_map(|(number, frame)| Some((number, frame.travel?))) {
            if travel.distance.is_none() {
                notes.push(format!("The distance to frame {number} could not be measured; rows may be missing."));
            } else if travel.gap > 0 {
                notes.push(format!("{} px above frame {number} are in no frame.", travel.gap));
            }
        }
        if self.at_bottom {
            let has_moved = self.frames.iter().any(|frame| frame.travel.is_some());
            let said =
                if has_moved { "The last frame is the bottom." } else { "This is the bottom: nothing scrolled." };
            notes.push(said.to_owned());
        }
        if let Some(height) = self.text_height.filter(|_| self.text_too_small) {
            notes.push(format!("Letters are about {height:.0} px tall here, too small to read well. Take fewer pages, or zoom the app in."));
        }
        self
    }

    /// What the command line prints and an MCP client is told.
    pub fn report(&self) -> Value {
        json!({
            "width": self.sheet_size.width,
            "height": self.sheet_size.height,
            "frames": self.frames.len(),
            "frame_scroll_y": self.frames.iter().map(|frame| frame.scroll_y).collect::<Vec<_>>(),
            "at_bottom": self.at_bottom,
            "continued": self.continued,
            "tokens": self.tokens,
            "separate_tokens": self.separate_tokens,
            "notes": self.notes,
        })
    }
}
