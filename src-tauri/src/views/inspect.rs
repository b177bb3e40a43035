//! Inspect: perceive a window or an image, explain it, and weigh a goal on it. Nothing here sends input.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use clicker_engine::Perception;
use clicker_engine::decide::Preview;
use clicker_engine::perceive::{Dropped, Explanation, Timing};
use clicker_engine::reader::Source;
use clicker_screen::{Item, Observation, Point, Reading, Scene, Window};
use clicker_vision::picture;
use image::{ImageFormat, RgbImage, RgbaImage};
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, Manager};
use tauri_specta::Event;

use crate::app::MainWindow;
use crate::countdown;
use crate::pictures::{PictureRef, Pictures};
use crate::problem::{Code, Problem, Result};
use crate::session::{Session, work};

/// A few, since the UI still shows one while the next is being made.
const KEPT: usize = 3;
const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff"];

/// A perception, known by the id of its picture.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Inspection {
    picture: PictureRef,
    scene: Scene,
    reading: Reading,
    items: Vec<Item>,
    offscreen: Vec<Item>,
    dropped: Vec<Dropped>,
    notes: Vec<String>,
    timing: Timing,
}

/// What the tree alone gives of a capture whose pixels are still being read.
#[derive(Debug, Clone, Serialize, Type, Event)]
pub struct Glimpsed(Inspection);

#[derive(Default)]
pub struct Recent(Mutex<VecDeque<(u32, Arc<Perception>)>>);

/// Keeps a perception for the commands below, and describes it for the UI.
pub fn present(session: &Session, perception: Perception) -> Inspection {
    let picture = session.app.state::<Pictures>().frame(&perception.observation.frame);
    let recent = session.app.state::<Recent>();
    let mut recent = recent.0.lock();
    recent.retain(|&(id, _)| id != picture.id);
    recent.push_front((picture.id, Arc::new(perception.clone())));
    recent.truncate(KEPT);
    let dropped = perception.all_dropped().collect();
    let Perception { observation, reading, items, offscreen, notes, timing, .. } = perception;
    Inspection { picture, scene: observation.scene, reading, items, offscreen, dropped, notes, timing }
}

/// The perception behind the inspection whose picture has this id.
pub fn recall(session: &Session, id: u32) -> Result<Arc<Perception>> {
    let found = session.app.state::<Recent>().0.lock().iter().find(|(known, _)| *known == id).cloned();
    found
        .map(|(_, perception)| perception)
        .ok_or_else(|| Problem::new(Code::Cancelled, "a newer capture has replaced it"))
}

#[tauri::command]
#[specta::specta]
pub async fn capture(app: AppHandle, seconds: u32) -> Result<Inspection> {
    work(app, move |session| {
        let (engine, desktop) = (session.engine()?, session.desktop()?);
        // A download belongs before the countdown, while the app is there to show its progress.
        engine.ocr()?;
        // The pixels are taken by then, so the app may come back over them.
        let glimpse = |so_far: &Observation| {
            let seen = present(session, Perception::new(so_far.clone(), Reading::default(), ""));
            Glimpsed(seen).emit(&session.app).ok();
            MainWindow::of(&session.app).come_back().ok();
        };
        let look = |window| Ok(engine.look_in_stages(&*desktop, &window, "", glimpse)?);
        Ok(present(session, countdown::on_front_window(session, seconds, look)?))
    })
    .await
}

/// The same window again, unless no pixel of it has changed.
#[tauri::command]
#[specta::specta]
pub async fn recapture(app: AppHandle, id: u32, goal: String) -> Result<Option<Inspection>> {
    work(app, move |session| {
        let (desktop, before) = (session.desktop()?, recall(session, id)?);
        let window = desktop.follow(&before.observation.scene.window, &ids(desktop.windows()?))?;
        if desktop.capture(&window)?.frame == before.observation.frame {
            return Ok(None);
        }
        Ok(Some(present(session, session.engine()?.look(&*desktop, &window, &goal)?)))
    })
    .await
}

fn ids(windows: Vec<Window>) -> Vec<u32> {
    windows.into_iter().map(|window| window.id).collect()
}

/// With no path, the user chooses one.
#[tauri::command]
#[specta::specta]
pub async fn inspect_file(app: AppHandle, path: Option<PathBuf>) -> Result<Inspection> {
    work(app, move |session| {
        let path = path.or_else(|| image_dialog(session).blocking_pick_file()?.into_path().ok());
        inspect_path(session, path.ok_or_else(|| Problem::new(Code::Cancelled, "no file was chosen"))?)
    })
    .await
}

pub fn image_dialog(session: &Session) -> tauri_plugin_dialog::FileDialogBuilder<tauri::Wry> {
    let dialog = session.dialog("Open an image");
    dialog.add_filter("Images", &IMAGE_EXTENSIONS).add_filter("All files", &["*"])
}

/// The image on the clipboard, or the file that was copied.
#[tauri::command]
#[specta::specta]
pub async fn inspect_pasted(app: AppHandle) -> Result<Inspection> {
    work(app, |session| match pasted()?.swap_remove(0) {
        Source::File(path) => inspect_path(session, path),
        Source::Bytes { name, bytes } => inspect_image(session, picture::decode(&bytes)?, name),
    })
    .await
}

/// The files that were copied, or else the image on the clipboard. At least one.
pub fn pasted() -> Result<Vec<Source>> {
    let mut clipboard = arboard::Clipboard::new().map_err(|error| Problem::new(Code::Desktop, error))?;
    let files = clipboard.get().file_list().unwrap_or_default();
    if files.is_empty() {
        return Ok(vec![Source::Bytes { name: "Pasted image".into(), bytes: pasted_png(&mut clipboard)? }]);
    }
    Ok(files.into_iter().map(Source::File).collect())
}

/// As a file, so that it meets the same limits and normalising as any other.
fn pasted_png(clipboard: &mut arboard::Clipboard) -> Result<Vec<u8>> {
    let pasted = clipboard.get_image().ok();
    let pasted =
        pasted.and_then(|raw| RgbaImage::from_raw(raw.width as u32, raw.height as u32, raw.bytes.into_owned()));
    let pasted =
        pasted.ok_or_else(|| Problem::new(Code::Image, "the clipboard holds no image. Copy one, then paste again"))?;
    let mut png = std::io::Cursor::new(Vec::new());
    pasted.write_to(&mut png, ImageFormat::Png).map_err(|error| Problem::new(Code::Image, error))?;
    Ok(png.into_inner())
}

fn inspect_path(session: &Session, path: PathBuf) -> Result<Inspection> {
    inspect_image(session, picture::open(&path)?, path.file_name().unwrap_or_default().to_string_lossy().into_owned())
}

fn inspect_image(session: &Session, image: RgbImage, title: String) -> Result<Inspection> {
    Ok(present(session, session.engine()?.look_at_image(image, Window { title, ..Window::default() }, None, "")?))
}

#[tauri::command]
#[specta::specta]
pub async fn explain(app: AppHandle, id: u32, pixel: Point) -> Result<Explanation> {
    work(app, move |session| Ok(recall(session, id)?.explain(pixel))).await
}

#[derive(Debug, Serialize, Type)]
pub struct Weighed {
    /// Listed anew, since text that only repeats the goal is no item.
    inspection: Inspection,
    /// None for an empty goal, and for a remote classifier that was not to be asked.
    preview: Option<Preview>,
}

#[tauri::command]
#[specta::specta]
pub async fn weigh(app: AppHandle, id: u32, goal: String, ask_remote: bool) -> Result<Weighed> {
    work(app, move |session| {
        let (engine, seen) = (session.engine()?, recall(session, id)?.for_goal(&goal));
        let ask = !goal.trim().is_empty() && (ask_remote || !engine.settings.has_remote_classifier());
        let preview = ask.then(|| engine.preview(&seen, &goal)).transpose()?;
        Ok(Weighed { inspection: present(session, seen), preview })
    })
    .await
}
