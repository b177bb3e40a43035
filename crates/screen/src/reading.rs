//! What OCR found in a frame.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Rect;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum OcrKind {
    #[default]
    Ppocr,
    Ocrs,
    Tesseract,
}

impl fmt::Display for OcrKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for OcrKind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Word {
    pub text: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Line {
    pub text: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// From 0 to 1.
    pub confidence: f32,
    /// The text split at its spaces, left to right, so that a line can be shared out among controls.
    pub words: Vec<Word>,
    /// It was not recognised: these are the tree's words, and the ink has their shape.
    #[serde(default)]
    pub spelled: bool,
}

impl Line {
    pub fn is_doubtful(&self) -> bool {
        self.confidence < 0.8
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Reading {
    pub engine: OcrKind,
    /// Why this is not the engine that was asked for.
    pub fallback: Option<String>,
    pub lines: Vec<Line>,
    /// The areas that were really read; the other lines were remembered or spelled.
    pub reread: Vec<Rect>,
}
