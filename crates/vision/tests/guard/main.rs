//! The guard, from rules on plain text up to secrets drawn in real fonts and read by real engines.

mod draw;
mod files;
mod qr;
mod rendered;
mod rules;
mod samples;
mod screens;

use std::path::PathBuf;
use std::sync::Arc;

use clicker_screen::{Line, Observation, OcrKind, Placement, Point, Reading, Rect, Scene, Word};
use clicker_vision::guard::Guard;
use clicker_vision::ocr::{Content, Ocr};
use image::{Rgb, RgbImage};

fn ppocr() -> Arc<dyn Ocr> {
    let models = PathBuf::from(std::env::var_os("CLICKER_MODELS").expect("scripts/test sets CLICKER_MODELS"));
    clicker_vision::ocr::ppocr(models.join("ppocr")).unwrap()
}

fn guard_with(ocr: Arc<dyn Ocr>, weak_ocr_consent: bool) -> Guard {
    Guard::new(move || Ok(ocr.clone()), weak_ocr_consent)
}

/// An engine that reads the same in every image.
struct Scripted(Reading);

impl Ocr for Scripted {
    fn kind(&self) -> OcrKind {
        self.0.engine
    }

    fn read(&self, _: &RgbImage, _: Content) -> clicker_vision::Result<Reading> {
        Ok(self.0.clone())
    }
}

/// Lines at these places, with characters 8 pixels wide and 14 high.
fn reading(lines: &[(i32, i32, &str)]) -> Reading {
    let line = |&(x, y, text): &(i32, i32, &str)| {
        let place = |part: &str| {
            let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
            Rect::new(x + 8 * before.chars().count() as i32, y, 8 * part.chars().count() as i32, 14)
        };
        let words = text.split_whitespace().map(|word| Word { text: word.into(), bounds: place(word) }).collect();
        Line { text: text.into(), bounds: place(text), confidence: 1.0, words, spelled: false }
    };
    Reading { lines: lines.iter().map(line).collect(), ..Default::default() }
}

fn guard_reading(lines: &[(i32, i32, &str)]) -> Guard {
    guard_with(Arc::new(Scripted(reading(lines))), false)
}

fn blank() -> RgbImage {
    RgbImage::from_pixel(1000, 400, Rgb([255; 3]))
}

fn captured(frame: RgbImage) -> Observation {
    let placement = Some(Placement { origin: Point::new(0, 0), scale: 1.0 });
    Observation { frame: Arc::new(frame), scene: Scene { placement, ..Default::default() } }
}
