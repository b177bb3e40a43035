//! Numbered boxes on a capture, and the drawing that sheets and grids share with them.

use std::sync::LazyLock;

use ab_glyph::FontRef;
use clicker_screen::{Item, Point, Rect, Source};
use image::{Rgb, RgbImage};
use imageproc::drawing::{draw_text_mut, text_size};

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::bold()).expect("the font is built in"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Solid,
    Dashed,
    Dotted,
}

/// Sources differ in stroke as well as colour, so that they can be told apart without colour vision.
fn style(source: Source) -> (Rgb<u8>, Stroke) {
    match source {
        Source::Ocr => (Rgb([29, 100, 216]), Stroke::Dashed),
        Source::Ax => (Rgb([200, 78, 10]), Stroke::Dotted),
        Source::Both => (Rgb([16, 130, 70]), Stroke::Solid),
    }
}

/// The frame with each item outlined and numbered.
pub fn items(frame: &RgbImage, items: &[Item]) -> RgbImage {
    let mut picture = frame.clone();
    let whole = Rect::of(frame.dimensions());
    // Large frames are looked at scaled down, so their marks are drawn larger.
    let zoom = (whole.width as f32 / 1400.0).clamp(1.0, 3.0);
    let (thickness, height) = (zoom.round() as i32, (13.0 * zoom) as i32);
    let shown = items.iter().filter_map(|item| Some((item, item.bounds.intersection(whole)?.inflate(2, 2))));
    let shown: Vec<_> = shown.collect();
    for &(item, bounds) in &shown {
        let (colour, stroke) = style(item.source);
        outline(&mut picture, bounds, colour, stroke, thickness + i32::from(stroke == Stroke::Dotted));
    }
    let mut badges: Vec<Rect> = Vec::new();
    for &(item, bounds) in &shown {
        let number = item.index.to_string();
        let cost = |place: &Rect| {
            let overlap = |other: Rect| place.intersection(other).map_or(0, Rect::area);
            let on_badges: i64 = badges.iter().map(|&badge| overlap(badge)).sum();
            let on_items: i64 = shown.iter().map(|&(_, other)| overlap(other)).sum();
            20 * (place.area() - overlap(whole) + on_badges) + on_items + 4 * detail_under(frame, *place)
        };
        let place = places(bounds, badge_width(&number, height), height).into_iter().min_by_key(cost).unwrap_or(bounds);
        badges.push(badge(&mut picture, Point::new(place.x, place.y), &number, height, style(item.source).0));
    }
    picture
}

/// Where a badge can touch its box, best first.
fn places(bounds: Rect, width: i32, height: i32) -> [Rect; 7] {
    let (left, top, right, bottom) = (bounds.x, bounds.y, bounds.right(), bounds.bottom());
    let corners = [
        (left - width, top),
        (left, top - height),
        (right, top),
        (right - width, top - height),
        (left, bottom),
        (left, top),
        (right - width, top),
    ];
    corners.map(|(x, y)| Rect::new(x, y, width, height))
}

/// How many pixels of an area differ from their neighbour: what a badge there would hide.
fn detail_under(frame: &RgbImage, area: Rect) -> i64 {
    let green = |x: i32, y: i32| frame.get_pixel_checked(x as u32, y as u32).map_or(0, |pixel| pixel[1]);
    pixels(frame, area).filter(|&(x, y)| green(x, y).abs_diff(green(x + 1, y)) > 32).count() as i64
}

fn pixels(picture: &RgbImage, area: Rect) -> impl Iterator<Item = (i32, i32)> + use<> {
    let area = area.intersection(Rect::of(picture.dimensions())).unwrap_or_default();
    (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)))
}

/// Paints the part of an area that lies on the picture.
pub fn fill(picture: &mut RgbImage, area: Rect, colour: Rgb<u8>) {
    pixels(picture, area).for_each(|(x, y)| picture.put_pixel(x as u32, y as u32, colour));
}

/// Draws a border just inside `bounds`.
pub fn outline(picture: &mut RgbImage, bounds: Rect, colour: Rgb<u8>, stroke: Stroke, thickness: i32) {
    let (drawn, period) = match stroke {
        Stroke::Solid => (1, 1),
        Stroke::Dashed => (5, 8),
        Stroke::Dotted => (1, 2),
    };
    let Rect { x, y, width, height, .. } = bounds;
    let level = [y, bounds.bottom() - thickness].map(|y| (Rect::new(x, y, width, thickness), true));
    let upright = [x, bounds.right() - thickness].map(|x| (Rect::new(x, y, thickness, height), false));
    for (side, is_level) in level.into_iter().chain(upright) {
        for (x, y) in pixels(picture, side) {
            if (if is_level { x } else { y }) / thickness % period < drawn {
                picture.put_pixel(x as u32, y as u32, colour);
            }
        }
    }
}

pub fn badge_width(text: &str, height: i32) -> i32 {
    text_size(height as f32, &*FONT, text).0 as i32 + height / 3
}

/// Draws white text on a coloured tag whose top left is `at`, and gives the tag's box.
pub fn badge(picture: &mut RgbImage, at: Point, text: &str, height: i32, colour: Rgb<u8>) -> Rect {
    let bounds = Rect::new(at.x, at.y, badge_width(text, height), height);
    fill(picture, bounds, colour);
    draw_text_mut(picture, Rgb([255; 3]), at.x + height / 6, at.y, height as f32, &*FONT, text);
    bounds
}
