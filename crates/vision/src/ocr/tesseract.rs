//! The system's Tesseract. It is poor at finding screen text and at small or light letters, so it is given our
//! lines, enlarged and black on white, one to a page.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use clicker_screen::{OcrKind, Rect};
use image::{GrayImage, Luma, RgbImage, imageops};
use rayon::prelude::*;

use super::reader::{Engine, Reader, Span};
use super::strip::{PAPER, Strip};
use super::{Ocr, language};
use crate::{Error, Result};

const INK_HEIGHT: f32 = 36.0;
const MARGIN: u32 = 12;
/// Tesseract refuses wider pages.
const WIDEST: f32 = 32_000.0;
/// Starting the program costs as much as reading about this many lines.
const LEAST_BATCH: usize = 12;

/// `languages` is a list such as `th` or `deu+eng`; the default is English.
pub fn tesseract(languages: Option<&str>) -> Result<Arc<dyn Ocr>> {
    let listed = run(Command::new("tesseract").arg("--list-langs"))?;
    let installed: Vec<_> = listed.lines().skip(1).filter(|&code| code != "osd").collect();
    let mut codes: Vec<_> = language::codes(languages.unwrap_or_default()).collect();
    // Menus and addresses are often in English whatever the language of the page.
    if codes.is_empty() || (installed.contains(&"eng") && !codes.iter().any(|code| code == "eng")) {
        codes.push("eng".to_owned());
    }
    match codes.iter().find(|code| !installed.contains(&code.as_str())) {
        Some(code) => Err(Error::MissingLanguage { code: code.clone(), installed: installed.join(", ") }),
        None => Ok(Arc::new(Reader::new(Tesseract { languages: codes.join("+") }))),
    }
}

struct Tesseract {
    languages: String,
}

/// A word in Tesseract's table of results.
struct Row {
    page: usize,
    /// Block, paragraph and line.
    line: [i32; 3],
    bounds: Rect,
    confidence: f32,
    text: String,
}

impl Engine for Tesseract {
    const KIND: OcrKind = OcrKind::Tesseract;

    fn recognise(&self, strips: &[&Strip]) -> Result<Vec<Vec<Span>>> {
        let batch = strips.len().div_ceil(rayon::current_num_threads()).max(LEAST_BATCH);
        let batches: Result<Vec<_>> = strips.par_chunks(batch).map(|strips| self.read_batch(strips)).collect();
        Ok(batches?.concat())
    }

    fn detect(&self, frame: &RgbImage, _: &[Rect]) -> Result<Vec<Rect>> {
        if frame.width().max(frame.height()) as f32 > WIDEST {
            return Ok(Vec::new());
        }
        let words = self.read_pages([imageops::grayscale(frame)].into_iter(), "11")?;
        let lines = words.chunk_by(|a, b| a.line == b.line);
        Ok(lines.filter_map(|line| line.iter().map(|word| word.bounds).reduce(Rect::union)).collect())
    }
}

impl Tesseract {
    fn read_batch(&self, strips: &[&Strip]) -> Result<Vec<Vec<Span>>> {
        let scale = |strip: &Strip| {
            (INK_HEIGHT / strip.bounds.height as f32).min(3.5).min(WIDEST / (strip.bounds.width + 2) as f32)
        };
        let pages = strips.iter().map(|strip| {
            let scaled = strip.scaled(scale(strip), scale(strip));
            let mut page =
                GrayImage::from_pixel(scaled.width() + 2 * MARGIN, scaled.height() + 2 * MARGIN, Luma([PAPER]));
            imageops::replace(&mut page, &scaled, MARGIN.into(), MARGIN.into());
            page
        });
        let mut read = vec![Vec::new(); strips.len()];
        for Row { page, bounds, confidence, text, .. } in self.read_pages(pages, "7")? {
            let Some(strip) = strips.get(page) else { continue };
            let column = |x: i32| ((x - MARGIN as i32) as f32 / scale(strip)).round() as i32 - 1;
            read[page].push(Span { text, columns: column(bounds.x)..column(bounds.right()), confidence });
        }
        Ok(read)
    }

    /// `layout` is one of Tesseract's page segmentation modes.
    fn read_pages(&self, pages: impl Iterator<Item = GrayImage>, layout: &str) -> Result<Vec<Row>> {
        let failed = |error: &dyn std::error::Error| Error::Tesseract(error.to_string());
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut folder = tempfile::Builder::new();
        // These are unscreened pixels of the user's screen.
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = folder.tempdir().map_err(|error| failed(&error))?;
        let mut list = String::new();
        for (index, page) in pages.enumerate() {
            let name = format!("{index}.png");
            page.save(folder.path().join(&name)).map_err(|error| failed(&error))?;
            list += &(name + "\n");
        }
        std::fs::write(folder.path().join("pages"), list).map_err(|error| failed(&error))?;
        Ok(run(&mut self.command(folder.path(), layout))?.lines().filter_map(row).collect())
    }

    fn command(&self, folder: &Path, layout: &str) -> Command {
        let mut command = Command::new("tesseract");
        command.args(["pages", "-", "-l", &self.languages, "--psm", layout, "--dpi", "300"]);
        command.args(["-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"]);
        command.current_dir(folder).env("OMP_THREAD_LIMIT", "1");
        command
    }
}

fn row(line: &str) -> Option<Row> {
    let cells: Vec<_> = line.split('\t').collect();
    let [_, page, block, paragraph, line, _, x, y, width, height, confidence, text] = cells[..] else { return None };
    let number = |cell: &str| cell.parse::<i32>().ok();
    Some(Row {
        page: page.parse::<usize>().ok()?.checked_sub(1)?,
        line: [number(block)?, number(paragraph)?, number(line)?],
        bounds: Rect::new(number(x)?, number(y)?, number(width)?, number(height)?),
        confidence: (confidence.parse::<f32>().ok()? / 100.0).clamp(0.0, 1.0),
        text: Some(text.trim()).filter(|text| !text.is_empty())?.to_owned(),
    })
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::NoTesseract,
        _ => Error::Tesseract(error.to_string()),
    })?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Tesseract(format!("{} ({})", complaint.lines().last().unwrap_or_default(), output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
