//! `clicker read`

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use clicker_engine::reader::{Answer, Detail, ImageReport, ImageStatus, ReadRequest, Region, Source, TextMatch};
use clicker_engine::{Error, store};
use clicker_screen::Rect;
use serde::Serialize;
use serde_json::json;

use crate::exit::{Exit, Result};
use crate::setup::Common;
use crate::terminal::{self, print};

#[derive(clap::Args)]
pub struct Args {
    /// One to four images: PNG, JPEG, WebP, GIF, BMP or TIFF
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// overview (the picture alone), text, chart or slide
    #[arg(long, default_value = "overview")]
    detail: Detail,
    /// Crop around the best match of this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    find: Option<String>,
    /// A ninth, from top-left through center to bottom-right, or a box: x,y,width,height
    #[arg(long, value_name = "R")]
    region: Option<Region>,
    /// Magnify this many times, from 1 to 8
    #[arg(long, value_name = "N")]
    zoom: Option<f64>,
    /// Write the snapshots here [default: snapshots in Clicker's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Saved {
    #[serde(flatten)]
    report: ImageReport,
    snapshot: Option<String>,
}

pub fn run(Args { files, detail, find, region, zoom, out }: Args, common: &Common) -> Result {
    let engine = common.engine()?;
    let sources: Vec<_> = files.into_iter().map(Source::File).collect();
    let answers = engine.reader().read(&sources, &ReadRequest { detail, ocr: None, find, region, zoom })?;

    let folder = out.unwrap_or_else(|| engine.settings.home.join("snapshots"));
    let images: Vec<_> = answers.into_iter().map(|answer| save(answer, &folder)).collect();
    if common.json {
        terminal::print_json(&json!({ "images": images }));
    } else {
        images.iter().for_each(print_image);
    }
    let exit = |image: &Saved| match image.report.status {
        ImageStatus::Ok => Exit::Success,
        ImageStatus::Error => Exit::BadInput,
        ImageStatus::Blocked => Exit::Blocked,
    };
    Ok(images.iter().map(exit).max().unwrap_or(Exit::Success))
}

fn save(Answer { mut report, picture }: Answer, folder: &Path) -> Saved {
    let written = picture.map(|picture| write(&picture.png(), Path::new(&report.path), folder)).transpose();
    let path = written.unwrap_or_else(|error| {
        (report.status, report.reason) = (ImageStatus::Error, Some(format!("cannot save its snapshot: {error}")));
        None
    });
    Saved { report, snapshot: path.map(|path| path.display().to_string()) }
}

/// Named for its content too, so that it replaces neither the original nor a different snapshot.
fn write(png: &[u8], original: &Path, folder: &Path) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    png.hash(&mut hasher);
    let stem: String = original.file_stem().unwrap_or_default().to_string_lossy().chars().take(48).collect();
    let path = std::path::absolute(folder)?.join(format!("{stem}-{:012x}.png", hasher.finish() >> 16));
    std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
    store::write(&path, png)?;
    Ok(path)
}

fn print_image(Saved { report, snapshot }: &Saved) {
    let (path, reason) = (&report.path, report.reason.as_deref().unwrap_or_default());
    match (report.status, report.original) {
        (ImageStatus::Ok, Some(size)) => print(format_args!("{path}: ok, {}×{}", size.width, size.height)),
        (ImageStatus::Blocked, _) => print(format_args!("{path}: blocked: {reason}")),
        _ => print(format_args!("{path}: error: {reason}")),
    }
    for finding in &report.findings {
        print(format_args!("  {} at {}", finding.rule, as_region(finding.bounds)));
    }
    if let Some(((snapshot, width), height)) = snapshot.as_ref().zip(report.width).zip(report.height) {
        print(format_args!("  snapshot: {snapshot} ({width}×{height})"));
    }
    if let Some(find) = &report.find {
        let placed = |found: &TextMatch| format!("\"{}\" at {}", found.text, as_region(found.bounds));
        print(find.best.as_ref().map_or("  not found".into(), |best| format!("  found: {}", placed(best))));
        find.near.iter().for_each(|near| print(format_args!("  near: {}", placed(near))));
    }
    report.notes.iter().for_each(|note| print(format_args!("  note: {note}")));
    if report.text.as_ref().is_some_and(String::is_empty) {
        print("  no text was found");
    }
    for line in &report.lines {
        print(format_args!("  {:<18} {} {}", as_region(line.bounds), if line.doubtful { '?' } else { ' ' }, line.text));
    }
}

/// As `--region` takes it.
fn as_region(area: Rect) -> String {
    format!("{},{},{},{}", area.x, area.y, area.width, area.height)
}
