//! Labelled rules over a screenshot, which help a model to name a place.

use clicker_screen::{Model, Point, Rect};
use image::{Rgb, RgbImage};

use crate::annotate::{self, Stroke};

const COLOUR: Rgb<u8> = Rgb([200, 0, 140]);
const LABEL_HEIGHT: i32 = 14;
/// In pixels of the picture.
const LEAST_SPACING: f64 = 80.0;

/// `shown` is the part of the model's coordinate space that the picture shows, so that a magnified region is
/// labelled with the same numbers as the whole.
pub fn draw(picture: &RgbImage, shown: Rect<Model>) -> RgbImage {
    let mut ruled = picture.clone();
    let whole: Rect = Rect::of(picture.dimensions());
    let zoom = f64::from(whole.width) / f64::from(shown.width.max(1));
    let step = [10, 20, 50].into_iter().find(|&step| f64::from(step) * zoom >= LEAST_SPACING).unwrap_or(100);
    let rules = |from: i32, to: i32| {
        let values = (from + 1..to).filter(move |value| value % step == 0);
        values.map(move |value| (value.to_string(), (f64::from(value - from) * zoom).round() as i32))
    };
    let upright = rules(shown.x, shown.right()).map(|(label, x)| (label, Rect::new(x, 0, 1, whole.height)));
    let level = rules(shown.y, shown.bottom()).map(|(label, y)| (label, Rect::new(0, y, whole.width, 1)));
    for (label, rule) in upright.chain(level) {
        annotate::outline(&mut ruled, rule, COLOUR, Stroke::Dotted, 1);
        annotate::badge(&mut ruled, Point::new(rule.x, rule.y), &label, LABEL_HEIGHT, COLOUR);
    }
    ruled
}
