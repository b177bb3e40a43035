//! The guard's seal, and what can be made of a sealed image without breaking it.

use std::ops::Deref;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use clicker_screen::{Item, Model, Observation, Rect};
use image::RgbImage;
use serde::Serialize;

use crate::{annotate, grid, picture};

/// A value that the guard has passed. It can be read and copied:
///
/// ```
/// fn send(text: &clicker_vision::guard::Screened<String>) -> usize { text.len() }
/// ```
///
/// It cannot be made, changed or loaded anywhere else:
///
/// ```compile_fail
/// clicker_vision::guard::Screened::new(String::new());
/// ```
/// ```compile_fail
/// fn tamper(text: &mut clicker_vision::guard::Screened<String>) { text.push('!') }
/// ```
/// ```compile_fail
/// serde_json::from_str::<clicker_vision::guard::Screened<String>>("");
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Screened<T>(T);

impl<T> Screened<T> {
    pub(super) fn new(value: T) -> Self {
        Self(value)
    }

    /// For this crate's own derivations, which take no pixels or text from anywhere but the value.
    pub(crate) fn derive<U>(&self, derivation: impl FnOnce(&T) -> U) -> Screened<U> {
        Screened(derivation(&self.0))
    }

    pub(crate) fn derive_from_all<U>(values: &[Self], derivation: impl FnOnce(&[&T]) -> U) -> Screened<U> {
        Screened(derivation(&values.iter().map(|value| &value.0).collect::<Vec<_>>()))
    }

    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Screened<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl Screened<RgbImage> {
    /// Scaled down, never up, until its longer side is at most `long_edge`.
    pub fn fit(&self, long_edge: u32) -> Self {
        self.derive(|image| picture::fit(image, long_edge))
    }

    pub fn scale(&self, factor: f64) -> Self {
        self.derive(|image| picture::scale(image, factor))
    }

    /// The part of `area` that lies in the image, if any does.
    pub fn crop(&self, area: Rect) -> Option<Self> {
        picture::crop(self, area).map(Self)
    }

    /// Only the items' numbers and boxes are drawn, never their text.
    pub fn with_items(&self, items: &[Item]) -> Self {
        self.derive(|image| annotate::items(image, items))
    }

    pub fn with_grid(&self, shown: Rect<Model>) -> Self {
        self.derive(|image| grid::draw(image, shown))
    }

    pub fn png(&self) -> Screened<Vec<u8>> {
        self.derive(picture::png)
    }

    pub fn png_base64(&self) -> Screened<String> {
        self.png().derive(|png| BASE64_STANDARD.encode(png))
    }
}

impl Screened<Observation> {
    pub fn image(&self) -> Screened<RgbImage> {
        self.derive(|observation| RgbImage::clone(&observation.frame))
    }
}
