//! Images: up to four files through the image reader. Each is read once, at the first look at it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use clicker_engine::reader::{Answer, ImageReport, MAX_FILES, Opened, ReadRequest, Source};
use clicker_screen::Frame;
use clicker_vision::guard::Finding;
use clicker_vision::{annotate, picture};
use image::{Rgb, RgbImage};
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, Manager, State};

use super::inspect::{image_dialog, pasted};
use crate::pictures::{PictureRef, Pictures};
use crate::problem::{Code, Problem, Result};
use crate::session::{Session, work};

/// The most that a web view draws without trouble: pixels in all, and along one side.
const SHOWN_PIXELS: f64 = 16e6;
const SHOWN_EDGE: f64 = 16_000.0;
const COVER: Rgb<u8> = Rgb([112, 114, 126]);

#[derive(Default)]
pub struct Shelf {
    files: Mutex<Vec<Arc<File>>>,
    last_id: AtomicU32,
}

struct File {
    id: u32,
    source: Source,
    opened: OnceLock<Opened>,
    whole: OnceLock<Frame>,
    /// Of the latest look. Held during a look, so that they come one at a time.
    snapshot: Mutex<Option<Frame>>,
}

#[derive(Debug, Serialize, Type)]
pub struct ImageFile {
    id: u32,
    name: String,
}

#[derive(Debug, Serialize, Type)]
pub struct AddedImages {
    added: Vec<ImageFile>,
    /// The names of those that there was no room for.
    refused: Vec<String>,
}

#[derive(Debug, Serialize, Type)]
pub struct ImageLook {
    report: ImageReport,
    /// All of the file, measured in its own pixels, with any secret covered. None if it could not be screened.
    whole: Option<PictureRef>,
    /// What a model would be handed.
    snapshot: Option<PictureRef>,
}

/// With no paths, the user chooses some.
#[tauri::command]
#[specta::specta]
pub async fn add_images(app: AppHandle, paths: Option<Vec<PathBuf>>) -> Result<AddedImages> {
    work(app, move |session| {
        let chosen = || image_dialog(session).blocking_pick_files().into_iter().flatten();
        let paths = paths.unwrap_or_else(|| chosen().filter_map(|file| file.into_path().ok()).collect());
        Ok(add(session, paths.into_iter().map(Source::File).collect()))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn paste_images(app: AppHandle) -> Result<AddedImages> {
    work(app, |session| Ok(add(session, pasted()?))).await
}

fn add(session: &Session, mut sources: Vec<Source>) -> AddedImages {
    let shelf = session.app.state::<Shelf>();
    let mut files = shelf.files.lock();
    let name = |source: &Source| match source {
        Source::File(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        Source::Bytes { name, .. } => name.clone(),
    };
    let refused = sources.split_off(sources.len().min(MAX_FILES - files.len())).iter().map(name).collect();
    let added = sources.into_iter().map(|source| {
        let (id, name) = (shelf.last_id.fetch_add(1, Ordering::Relaxed), name(&source));
        let (opened, whole, snapshot) = Default::default();
        files.push(Arc::new(File { id, source, opened, whole, snapshot }));
        ImageFile { id, name }
    });
    AddedImages { added: added.collect(), refused }
}

#[tauri::command]
#[specta::specta]
pub fn close_image(shelf: State<Shelf>, id: u32) {
    shelf.files.lock().retain(|file| file.id != id);
}

#[tauri::command]
#[specta::specta]
pub async fn look_at_image(app: AppHandle, id: u32, request: ReadRequest) -> Result<ImageLook> {
    work(app, move |session| {
        let file = session.app.state::<Shelf>().files.lock().iter().find(|file| file.id == id).cloned();
        let file = file.ok_or_else(|| Problem::new(Code::Cancelled, "the image was closed"))?;
        let (reader, pictures) = (session.engine()?.reader(), session.app.state::<Pictures>());
        let mut snapshot = file.snapshot.lock();
        let opened = file.opened.get_or_init(|| reader.open(&file.source));
        let Answer { report, picture } = reader.answer(opened, &request);
        *snapshot = picture.map(|picture| Arc::new(picture.into_inner()));
        let whole = opened.snapshot.as_ref().ok().zip(report.original).map(|(read, size)| {
            let whole = file.whole.get_or_init(|| to_show(read.pixels(), &report.findings).into());
            PictureRef { size, ..pictures.frame(whole) }
        });
        Ok(ImageLook { report, whole, snapshot: snapshot.as_ref().map(|frame| pictures.frame(frame)) })
    })
    .await
}

/// The app may itself be on a shared screen, so it shows where a secret is and never what it is.
fn to_show(file: &RgbImage, findings: &[Finding]) -> RgbImage {
    let (width, height) = (f64::from(file.width()), f64::from(file.height()));
    let scale = (SHOWN_PIXELS / (width * height)).sqrt().min(SHOWN_EDGE / width.max(height)).min(1.0);
    let mut shown = picture::scale(file, scale);
    findings.iter().for_each(|found| annotate::fill(&mut shown, found.bounds.scale(scale).inflate(2, 2), COVER));
    shown
}
