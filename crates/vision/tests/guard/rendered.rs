//! The rules through pixels. `GUARD_SEED` draws other secrets in other styles; `--no-capture` shows the figures.

use std::sync::Arc;

use clicker_screen::Rect;
use clicker_vision::guard::Checked;
use clicker_vision::ocr::{Content, Ocr, tesseract};
use fastrand::Rng;
use image::{Rgb, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, rotate_about_center};

use crate::draw::{FONTS, Pen};
use crate::samples::{Sample, fill, leaks, rules, secret};
use crate::{captured, guard_with, ppocr};

const SIZES: [u32; 4] = [11, 12, 13, 16];
const THEMES: [([u8; 3], [u8; 3]); 2] = [([36, 41, 47], [255, 255, 255]), ([212, 212, 212], [30, 30, 30])];
const PER_PAGE: usize = 4;

struct Drawn {
    sample: Sample,
    band: Rect,
    /// The box of each of its random characters.
    glyphs: Vec<Rect>,
}

struct Page {
    style: String,
    image: RgbImage,
    drawn: Vec<Drawn>,
}

/// One page for each font, size, theme and scale. Half of the long secrets are wrapped, at any character.
fn pages(templates: &[String], per_page: usize) -> impl Iterator<Item = Page> {
    let mut rng = Rng::with_seed(std::env::var("GUARD_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut templates = templates.to_vec();
    rng.shuffle(&mut templates);
    let mut templates = templates.into_iter().cycle();
    (0..FONTS.len() * SIZES.len() * 4).map(move |style| {
        let (font, size) = (FONTS[style % 5], SIZES[style / 5 % 4]);
        let ((ink, ground), scale) = (THEMES[style / 20 % 2], 1 + style as u32 / 40);
        let (pen, pitch) = (Pen::new(font, (size * scale) as f32, ink), (size * scale * 7 / 5) as i32);
        let mut image = RgbImage::from_pixel(80 * size * scale, pitch as u32 * 7 * per_page as u32, Rgb(ground));
        let draw = |slot: usize| {
            let sample = fill(&templates.next().unwrap(), &mut rng);
            let wraps =
                sample.secret.last().filter(|last| last.len() >= 16 && !sample.text.contains('\n') && rng.bool());
            let (first, rest) = sample.text.split_at(wraps.map_or(sample.text.len(), |last| rng.usize(last.clone())));
            let band = Rect::new(0, 7 * pitch * slot as i32, image.width() as i32, 7 * pitch);
            let mut boxes = Vec::new();
            for (line, row) in first.split_inclusive('\n').chain([rest]).zip(2..) {
                boxes.extend(pen.write(&mut image, 20, band.y + row * pitch, &line.replace('\n', " ")));
            }
            let glyphs = sample.secret.iter().flat_map(|part| boxes[part.clone()].to_vec()).collect();
            Drawn { sample, band, glyphs }
        };
        let drawn = (0..per_page).map(draw).collect();
        Page { style: format!("{font} {size}px {scale}x {ground:?}"), image, drawn }
    })
}

/// How many secrets were drawn, caught, painted over to the last character, and unreadable afterwards.
fn measure(ocr: Arc<dyn Ocr>, per_page: usize) -> [usize; 4] {
    let templates: Vec<_> = rules().into_iter().flat_map(|rule| rule.samples).collect();
    let mut counts = [0; 4];
    for Page { style, image, drawn } in pages(&templates, per_page) {
        let screener = guard_with(ocr.clone(), true).screener(captured(image.clone()));
        let findings = screener.findings().unwrap();
        let after = ocr.read(&screener.image().unwrap(), Content::Screen).unwrap();
        for Drawn { sample, band, glyphs } in drawn {
            let text_of = |lines: &[clicker_screen::Line]| {
                let here = lines.iter().filter(|line| band.contains(line.bounds.centre()));
                here.map(|line| line.text.clone() + "\n").collect::<String>()
            };
            let caught = findings.iter().any(|finding| band.contains(finding.bounds.centre()));
            let is_painted = |glyph: &Rect| findings.iter().any(|finding| glyph.share_in(finding.bounds) > 0.7);
            let painted = caught && glyphs.iter().all(|glyph| glyph.is_empty() || is_painted(glyph));
            let left = text_of(&after.lines);
            let gone = caught && !sample.secret.iter().any(|part| leaks(&sample.text[part.clone()], &left));
            counts.iter_mut().zip([true, caught, painted, gone]).for_each(|(count, yes)| *count += usize::from(yes));
            if !painted || !gone {
                let read = text_of(&ocr.read(&image, Content::Screen).unwrap().lines);
                println!("{style}: caught {caught}, painted {painted}\n  {:?}\n  {read:?}\n  {left:?}", sample.text);
            }
        }
    }
    println!("{}: [drawn, caught, wholly painted, unreadable] = {counts:?}", ocr.kind());
    counts
}

#[test]
fn ppocr_catches_98_of_100_rendered_secrets_and_cannot_read_them_once_masked() {
    let [drawn, caught, _, unreadable] = measure(ppocr(), PER_PAGE);
    assert!(drawn >= 300 && caught * 100 >= drawn * 98, "{caught} of {drawn}");
    assert!(unreadable * 100 >= caught * 99, "{unreadable} of {caught}");
}

#[test]
fn tesseract_catches_most_rendered_secrets() {
    let per_page = if std::env::var_os("GUARD_SEED").is_some() { PER_PAGE } else { 1 };
    let [drawn, caught, ..] = measure(tesseract(None).unwrap(), per_page);
    assert!(caught * 100 >= drawn * 85, "{caught} of {drawn}");
}

#[test]
fn rendered_near_misses_pass() {
    let templates: Vec<_> = rules().into_iter().flat_map(|rule| rule.near_misses).filter(|t| t.is_ascii()).collect();
    let ocr = ppocr();
    for Page { style, image, drawn } in pages(&templates, PER_PAGE).step_by(7).take(templates.len().div_ceil(PER_PAGE))
    {
        let findings = guard_with(ocr.clone(), false).screener(captured(image)).findings().unwrap();
        assert!(
            findings.is_empty(),
            "{style}: {findings:?} in {:?}",
            Vec::from_iter(drawn.iter().map(|d| &d.sample.text))
        );
    }
}

#[test]
fn a_secret_over_a_photo_blocks_the_file() {
    let mut rng = Rng::with_seed(5);
    let mut photo = RgbImage::from_fn(760, 240, |x, y| {
        let wave = 45.0 * (x as f32 / 9.0 + (y as f32 / 7.0).sin() * 2.0).sin();
        Rgb([60 + x / 10, 70 + y / 4, 90].map(|base| (base as f32 + wave + rng.f32() * 30.0) as u8))
    });
    Pen::new(FONTS[3], 26.0, [255; 3]).write(&mut photo, 30, 130, &secret("ghp_{a36}"));
    let Checked::Blocked { findings, .. } = guard_with(ppocr(), false).file(photo).unwrap() else {
        panic!("it passed")
    };
    assert_eq!(findings[0].rule, "github-token");
}

#[test]
fn a_tilted_photo_is_read_and_screened_as_a_level_one() {
    let guard = guard_with(ppocr(), false);
    for degrees in [-12.0_f32, 4.0, 8.0, 25.0] {
        let photo = |last_line: &str| {
            let (mut page, pen) = (RgbImage::from_pixel(700, 460, Rgb([235; 3])), Pen::new(FONTS[3], 20.0, [30; 3]));
            pen.write(&mut page, 90, 200, "Notes from the meeting on Tuesday");
            let middle = pen.write(&mut page, 90, 236, last_line)[20].centre();
            (rotate_about_center(&page, degrees.to_radians(), Interpolation::Bilinear, Border::Replicate), middle)
        };
        let (leaky, middle) = photo(&secret("ghp_{a36}"));
        let Checked::Blocked { findings, .. } = guard.file(leaky).unwrap() else { panic!("{degrees}° passed") };
        assert!(findings.iter().any(|found| found.bounds.contains(middle)), "{degrees}°: {findings:?}");
        let clean = "The invoice is due in thirty days";
        let Checked::Passed { reading, .. } = guard.file(photo(clean).0).unwrap() else { panic!("it was blocked") };
        assert!(reading.lines.iter().any(|line| line.text == clean), "{degrees}°: {reading:?}");
    }
}
