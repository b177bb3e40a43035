//! Sees QR codes, then has each decoded by itself. Seeing is kept apart from decoding because a code too damaged to
//! decode must still be found, and because most screens have none and should cost one quick pass.

mod finder;

use clicker_screen::Rect;
use image::{GrayImage, Luma, RgbImage};
use rqrr::PreparedImage;

use self::finder::{Finder, Spot, distance, sample};

pub struct Code {
    pub bounds: Rect,
    /// None if it could not be decoded.
    pub payload: Option<String>,
}

/// Reads one upright code, dark on light, given the brightness between the two.
pub type Decoder = fn(&GrayImage, u8) -> Option<String>;

pub fn decode(image: &GrayImage, threshold: u8) -> Option<String> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let at = |x: usize, y: usize| image[(x as u32, y as u32)][0];
    // An even threshold suits screens; the library's adaptive one suits photos.
    let payload = [true, false].into_iter().find_map(|even| {
        let mut prepared = match even {
            true => PreparedImage::prepare_from_bitmap(width, height, |x, y| at(x, y) < threshold),
            false => PreparedImage::prepare_from_greyscale(width, height, at),
        };
        prepared.detect_grids().iter().find_map(|grid| {
            let mut bytes = Vec::new();
            grid.decode_to(&mut bytes).ok().map(|_| bytes)
        })
    })?;
    Some(String::from_utf8_lossy(&payload).into_owned())
}

pub fn find(image: &RgbImage, decode: Decoder) -> Vec<Code> {
    let luma = |[r, g, b]: &[u8; 3]| ((77 * u32::from(*r) + 150 * u32::from(*g) + 29 * u32::from(*b)) >> 8) as u8;
    let grey = image.as_chunks().0.iter().map(luma).collect();
    let Some(grey) = GrayImage::from_raw(image.width(), image.height(), grey) else { return Vec::new() };
    let finders = finder::all(&grey);

    let mut candidates: Vec<_> = squares(&finders).map(|square| (square.texture(&grey), square)).collect();
    candidates.retain(|(texture, _)| *texture >= 0.6);
    let mut candidates: Vec<_> = candidates.into_iter().map(|(texture, s)| (s.corners(&finders), texture, s)).collect();
    candidates.sort_by(|a, b| b.0.len().min(3).cmp(&a.0.len().min(3)).then(b.1.total_cmp(&a.1)));

    let mut taken = vec![false; finders.len()];
    let mut codes = Vec::new();
    for (corners, _, square) in candidates {
        if corners.iter().filter(|&&corner| !taken[corner]).count() >= 2 {
            corners.iter().for_each(|&corner| taken[corner] = true);
            let (upright, threshold) = square.upright(&grey);
            let bounds = square.bounds(corners.iter().map(|&corner| finders[corner].centre));
            codes.push(Code { bounds, payload: decode(&upright, threshold) });
        }
    }
    codes
}

/// Where a code may lie: a square with the centres of finders at two or three of its corners.
struct Square<'a> {
    finder: &'a Finder,
    /// From that finder's centre to the next corner, clockwise.
    side: Spot,
}

/// Two finders are enough, since the third may be torn off or covered. They share a side or lie across the diagonal.
fn squares(finders: &[Finder]) -> impl Iterator<Item = Square<'_>> {
    finders.iter().flat_map(move |finder| {
        let mut partners: Vec<_> = finders.iter().filter(|other| are_alike(finder, other)).collect();
        partners.sort_by(|a, b| distance(a.centre, finder.centre).total_cmp(&distance(b.centre, finder.centre)));
        partners.into_iter().take(12).flat_map(move |other| {
            let [x, y] = [other.centre[0] - finder.centre[0], other.centre[1] - finder.centre[1]];
            [[x, y], [(x + y) / 2.0, (y - x) / 2.0]].map(|side| Square { finder, side })
        })
    })
}

fn are_alike(a: &Finder, b: &Finder) -> bool {
    // Codes are 21 to 177 modules wide, and finders' centres are 7 less apart.
    let apart = distance(a.centre, b.centre) / a.module;
    a.inverted == b.inverted && (0.65..1.55).contains(&(a.module / b.module)) && (12.0..250.0).contains(&apart)
}

impl Square<'_> {
    /// The spot at these shares of the way along and across.
    fn at(&self, along: f32, across: f32) -> Spot {
        let ([x, y], [dx, dy]) = (self.finder.centre, self.side);
        [x + along * dx - across * dy, y + along * dy + across * dx]
    }

    fn modules(&self) -> f32 {
        self.side[0].hypot(self.side[1]) / self.finder.module
    }

    fn corner_spots(&self) -> [Spot; 4] {
        [self.at(0.0, 0.0), self.at(1.0, 0.0), self.at(1.0, 1.0), self.at(0.0, 1.0)]
    }

    fn corners(&self, finders: &[Finder]) -> Vec<usize> {
        let slack = 0.25 * self.modules() * self.finder.module;
        let finder_at = |spot| finders.iter().position(|finder| distance(finder.centre, spot) < slack);
        self.corner_spots().into_iter().filter_map(finder_at).collect()
    }

    /// The share of it that is about half ink and changes every other module, as data does. Radio buttons look like
    /// finders too, but what lies between them is mostly blank.
    fn texture(&self, image: &GrayImage) -> f32 {
        const PATCH: usize = 5;
        let modules = self.modules();
        let patches = ((modules / PATCH as f32).round() as usize).clamp(3, 8);
        let is_busy = |patch: usize| {
            let place = |patch: usize, cell: usize| {
                ((patch as f32 + 0.5) / patches as f32 * modules).round() / modules + (cell as f32 - 2.0) / modules
            };
            let cells: [bool; PATCH * PATCH] = std::array::from_fn(|cell| {
                let spot = self.at(place(patch % patches, cell % PATCH), place(patch / patches, cell / PATCH));
                sample(image, spot).is_some_and(|brightness| self.finder.is_ink(brightness))
            });
            let along = cells.chunks(PATCH).flat_map(|row| row.array_windows()).filter(|[a, b]| a != b).count();
            let across = cells.iter().zip(&cells[PATCH..]).filter(|(a, b)| a != b).count();
            (7..=19).contains(&cells.iter().filter(|&&ink| ink).count()) && along.min(across) >= 3
        };
        (0..patches * patches).filter(|&patch| is_busy(patch)).count() as f32 / (patches * patches) as f32
    }

    /// The code and its margin at a size that suits the decoder, and the threshold for it.
    fn upright(&self, image: &GrayImage) -> (GrayImage, u8) {
        const MODULE: f32 = 6.0;
        let (modules, margin) = (self.modules(), 7.0 + 0.15 * self.modules());
        let side = ((modules + 2.0 * margin) * MODULE) as u32;
        let share = |pixel: u32| (pixel as f32 / MODULE - margin) / modules;
        let dark_on_light = |brightness: f32| if self.finder.inverted { 255.0 - brightness } else { brightness } as u8;
        let pixel = |x, y| Luma([sample(image, self.at(share(x), share(y))).map_or(255, dark_on_light)]);
        (GrayImage::from_fn(side, side, pixel), dark_on_light(self.finder.threshold))
    }

    fn bounds(&self, finders: impl Iterator<Item = Spot>) -> Rect {
        // A turned finder reaches five modules from its centre, and perspective moves the far corner.
        let margin = ((5.0 + 0.04 * self.modules()) * self.finder.module) as i32;
        let spots = self.corner_spots().into_iter().chain(finders).map(|[x, y]| Rect::new(x as i32, y as i32, 1, 1));
        spots.reduce(Rect::union).unwrap_or_default().inflate(margin, margin)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use clicker_screen::{OcrKind, Reading};
    use image::Rgb;
    use qrcode::{Color, QrCode};

    use super::*;
    use crate::guard::{Checked, Guard};
    use crate::ocr::{Content, Ocr};

    struct NoText;

    impl Ocr for NoText {
        fn kind(&self) -> OcrKind {
            OcrKind::Ppocr
        }

        fn read(&self, _: &RgbImage, _: Content) -> crate::Result<Reading> {
            Ok(Reading::default())
        }
    }

    #[test]
    fn when_the_decoder_panics_the_image_is_withheld_and_the_guard_goes_on() {
        let code = QrCode::new("hello").unwrap();
        let is_dark = |x: u32, y: u32| {
            let [x, y] = [x, y].map(|at| (at as usize / 4).wrapping_sub(4));
            x.max(y) < code.width() && code[(x, y)] == Color::Dark
        };
        let image = RgbImage::from_fn(116, 116, |x, y| Rgb([if is_dark(x, y) { 0 } else { 255 }; 3]));
        let guard = Guard::new(|| Ok(Arc::new(NoText)), false);
        let crashing = Guard { decode_qr: |_, _| panic!("index out of bounds"), ..guard.clone() };
        assert!(matches!(crashing.file(image.clone()), Err(crate::Error::Screening(_))));
        assert!(matches!(guard.file(image), Ok(Checked::Passed { .. })));
    }
}
