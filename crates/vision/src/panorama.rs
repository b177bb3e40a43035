//! The frames of a long shot as one tall picture, in which each row of the page and each fixed bar appears once.

use std::collections::HashMap;

use clicker_screen::Rect;
use image::{Rgb, RgbImage, imageops};

use crate::{annotate, picture};

/// A header's shadow falls on the first rows that scroll, so a seam keeps clear of them if the overlap allows.
const SHADOW: i32 = 16;

/// A frame after the first.
pub struct Later<'a> {
    pub frame: &'a RgbImage,
    /// From the frame before.
    pub distance: u32,
    /// The part of it that scrolls.
    pub area: Rect,
}

/// Rows that no frame shows are left in the colour of their column.
pub fn stitch(first: &RgbImage, later: &[Later]) -> RgbImage {
    let (Some(area), Some(last)) = (later.iter().map(|later| later.area).reduce(Rect::union), later.last()) else {
        return first.clone();
    };
    let added: u32 = later.iter().map(|later| later.distance).sum();
    let whole: Rect = Rect::of(first.dimensions());
    let mut tall = RgbImage::new(first.width(), first.height() + added);
    for x in 0..whole.width {
        annotate::fill(&mut tall, Rect::new(x, area.bottom(), 1, added as i32), usual_colour(first, x, area));
    }
    let mut paste = |frame: &RgbImage, part: Rect, offset: u32| {
        if let Some(pixels) = picture::crop(frame, part) {
            imageops::replace(&mut tall, &pixels, part.x.into(), i64::from(part.y) + i64::from(offset));
        }
    };
    paste(first, Rect::from_edges(0, 0, whole.width, area.bottom()), 0);
    paste(last.frame, Rect::from_edges(0, area.bottom(), whole.width, whole.height), added);
    let mut offset = 0;
    for later in later {
        offset += later.distance;
        let seam = later.area.y + ((later.area.height - later.distance as i32) / 2).clamp(0, SHADOW);
        paste(later.frame, Rect::from_edges(area.x, seam, area.right(), area.bottom()), offset);
    }
    tall
}

/// What a sidebar is continued with.
fn usual_colour(frame: &RgbImage, x: i32, area: Rect) -> Rgb<u8> {
    let mut counts: HashMap<[u8; 3], u32> = HashMap::new();
    for pixel in (area.y..area.bottom()).step_by(4).filter_map(|y| frame.get_pixel_checked(x as u32, y as u32)) {
        *counts.entry(pixel.0).or_default() += 1;
    }
    Rgb(counts.into_iter().max_by_key(|&(colour, count)| (count, colour)).map_or([255; 3], |(colour, _)| colour))
}
