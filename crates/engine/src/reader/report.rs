//! What is said about an image. Every box is in the pixels of the file, turned upright.

use clicker_screen::{OcrKind, Rect, Size};
use clicker_vision::guard::Finding;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ImageStatus {
    #[default]
    Ok,
    /// The guard found a secret, or could not look.
    Blocked,
    Error,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct ImageReport {
    pub path: String,
    pub status: ImageStatus,
    /// Why it is not ok.
    pub reason: Option<String>,
    pub findings: Vec<Finding>,
    /// The size of the picture that is handed on.
    pub width: Option<u32>,
    pub height: Option<u32>,
    /// The size of the file.
    pub original: Option<Size>,
    /// The part of the file that the picture shows.
    pub shown: Option<Rect>,
    /// The lines as one text. None unless text was asked for.
    pub text: Option<String>,
    pub lines: Vec<TextLine>,
    pub ocr_engine: Option<OcrKind>,
    pub find: Option<FindResult>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TextLine {
    pub text: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
    pub doubtful: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct FindResult {
    /// None when it was not found.
    pub best: Option<TextMatch>,
    /// The next best: other places that have the text, or what came closest.
    pub near: Vec<TextMatch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TextMatch {
    pub text: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// From 0 to 1, which is the same text but for case and spacing.
    pub score: f64,
}
