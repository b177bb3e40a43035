//! Sheets: take a long shot, and show those that are saved. A fresh one is shown from its folder like any other.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clicker_desktop::{Input, KillSwitch};
use clicker_engine::longshot::{SavedShot, Series, ShotRecord};
use clicker_engine::marker::Status;
use clicker_engine::run::Control;
use clicker_screen::{Rect, Window};
use clicker_vision::sheet::Layout;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, Manager};
use tauri_specta::Event;

use crate::acting::Acting;
use crate::app::MainWindow;
use crate::countdown;
use crate::overlay::{Held, Overlay, Press};
use crate::pictures::{PictureRef, Pictures};
use crate::problem::{Code, Problem, Result};
use crate::session::{Session, work};

const PAUSE_POLL: Duration = Duration::from_millis(50);

/// The frame that a long shot is about to scroll to.
#[derive(Debug, Clone, Serialize, Deserialize, Type, Event)]
pub struct ShotProgress(u32);

/// With no window, it counts down and takes the front one.
#[tauri::command]
#[specta::specta]
pub async fn take_shot(app: AppHandle, window: Option<Window>, pages: u32, countdown: u32) -> Result<SavedShot> {
    work(app, move |session| {
        session.desktop()?.can_act()?;
        match window {
            Some(window) => shoot(session, &window, pages, None),
            None => countdown::on_front_window(session, countdown, |window| shoot(session, &window, pages, None)),
        }
    })
    .await
}

/// Goes on below a shot, or starts anew if its window has moved since.
#[tauri::command]
#[specta::specta]
pub async fn continue_shot(app: AppHandle, folder: PathBuf, pages: u32) -> Result<SavedShot> {
    work(app, move |session| {
        let shot = SavedShot::open(&folder)?;
        // An id alone may since have gone to another program's window.
        let is_same = |window: &Window| (window.id, window.pid) == (shot.record.window.id, shot.record.window.pid);
        let gone = || Problem::new(Code::Desktop, "this shot's window is not on the desktop in use. Take a new shot");
        let window = session.desktop()?.windows()?.into_iter().find(is_same).ok_or_else(gone)?;
        shoot(session, &window, pages, shot.series().as_ref())
    })
    .await
}

fn shoot(session: &Session, window: &Window, pages: u32, series: Option<&Series>) -> Result<SavedShot> {
    let (app, kill, paused) = (&session.app, KillSwitch::new(), Arc::new(AtomicBool::new(false)));
    let marker = Arc::new(Held::take(app, {
        let (kill, paused) = (kill.clone(), paused.clone());
        move |press| match press {
            Press::Stop(stop) => kill.trip(stop),
            Press::Control(control) => paused.store(matches!(control, Control::Pause), Ordering::Relaxed),
        }
    })?);
    let acting = Acting::start(session, &marker, &kill)?;
    let before_frame = |step| {
        let show = |paused| {
            let status = Status { step, action: format!("long shot, frame {step}"), confidence: None, paused };
            marker.show(Overlay::Marker(status)).unwrap_or_else(|problem| problem.report(app));
        };
        if paused.load(Ordering::Relaxed) {
            show(true);
            while paused.load(Ordering::Relaxed) && kill.sleep(PAUSE_POLL).is_ok() {}
        }
        show(false);
        drop(ShotProgress(step).emit(app));
    };
    // A single page is captured as it lies, which may be under the app.
    let raised = acting.hands.send(window, &Input::Activate).and_then(|()| acting.hands.settle(window, None));
    let shot = raised.and_then(|_| acting.hands.long_shot(window, pages, series, before_frame));
    if !acting.hands.address.is_private() {
        MainWindow::of(app).come_back()?;
    }
    if let Some(stop) = kill.tripped() {
        return Err(Problem::new(Code::Stopped, format!("{stop} ended the long shot, and nothing was saved")));
    }
    Ok(shot?.save(&session.engine()?.settings.home)?)
}

#[derive(Debug, Serialize, Type)]
pub struct Shots {
    /// Newest first.
    shots: Vec<SavedShot>,
    /// One for each that is damaged.
    problems: Vec<Problem>,
}

#[tauri::command]
#[specta::specta]
pub async fn shots(app: AppHandle) -> Result<Shots> {
    work(app, |session| {
        let (mut shots, mut problems) = (Vec::new(), Vec::new());
        for shot in SavedShot::list(&session.engine()?.settings.home) {
            shot.map_or_else(|error| problems.push(error.into()), |shot| shots.push(shot));
        }
        Ok(Shots { shots, problems })
    })
    .await
}

#[derive(Debug, Serialize, Type)]
pub struct ShotPictures {
    sheet: PictureRef,
    frames: Vec<FramePictures>,
    panorama: Option<PictureRef>,
}

#[derive(Debug, Serialize, Type)]
pub struct FramePictures {
    full: PictureRef,
    /// Its part of the sheet, measured in the full frame's pixels so that the two line up.
    in_sheet: PictureRef,
}

#[tauri::command]
#[specta::specta]
pub async fn shot_pictures(app: AppHandle, folder: PathBuf) -> Result<ShotPictures> {
    work(app, move |session| {
        let SavedShot { record, sheet, frames, panorama, .. } = SavedShot::open(&folder)?;
        let pictures = session.app.state::<Pictures>();
        let frames = (0..).zip(frames).map(|(index, path)| {
            let in_sheet = PictureRef { size: record.frame_size, ..pictures.part(sheet.clone(), cell(&record, index)) };
            Ok(FramePictures { full: pictures.png(path)?, in_sheet })
        });
        let (frames, panorama) = (frames.collect::<Result<_>>()?, panorama.map(|path| pictures.png(path)).transpose()?);
        Ok(ShotPictures { sheet: pictures.png(sheet)?, frames, panorama })
    })
    .await
}

/// Each frame lies in a corner of the sheet.
fn cell(record: &ShotRecord, index: i32) -> Rect {
    let scale = Layout::new(record.frame_size, record.frames.len() as u32).scale();
    let frame: Rect = Rect::of((record.frame_size.width, record.frame_size.height));
    let cell: Rect = frame.scale(scale);
    let (right, down) = (record.sheet_size.width as i32 - cell.width, record.sheet_size.height as i32 - cell.height);
    cell.translate(index % 2 * right, index / 2 * down)
}

#[tauri::command]
#[specta::specta]
pub async fn delete_shot(app: AppHandle, folder: PathBuf) -> Result<()> {
    work(app, move |_| Ok(SavedShot::open(&folder)?.delete()?)).await
}
