//! What was on the screen at one moment. Everything that a step decides is a function of this.

use std::sync::Arc;

use image::RgbImage;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Desk, Placement, Rect, Size, Tree};

/// Pixels, shared rather than copied.
pub type Frame = Arc<RgbImage>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Window {
    pub id: u32,
    pub pid: Option<u32>,
    pub app: String,
    pub title: String,
    pub bounds: Rect<Desk>,
}

/// A window and its popups as they were just now. Pixels that belong to neither are blank.
#[derive(Debug, Clone)]
pub struct Capture {
    pub frame: Frame,
    pub window: Window,
    pub placement: Placement,
    /// Menus, dropdowns and dialogs over the window, back to front.
    pub popups: Vec<Rect>,
}

/// The local time and the way that dates are written here, saved so that a replay reads dates alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Clock {
    pub now: DateTime,
    pub month_first: bool,
}

/// Everything about an observation but its pixels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Scene {
    pub size: Size,
    /// For an image file: no id and no bounds, and the file's name as the title.
    pub window: Window,
    pub url: Option<String>,
    /// An image file lies nowhere on the desktop.
    pub placement: Option<Placement>,
    pub popups: Vec<Rect>,
    pub tree: Tree,
    pub clock: Clock,
}

#[derive(Debug, Clone)]
pub struct Observation {
    pub frame: Frame,
    pub scene: Scene,
}
