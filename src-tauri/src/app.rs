//! The app proper: its main window, and what it holds for as long as it is open.

use std::time::{Duration, Instant};

use clicker_desktop::{Address, Stop};
use clicker_engine::run::Options;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindow, WindowEvent};
use tauri_specta::Event;

use crate::Args;
use crate::overlay::{OverlayWindow, Press};
use crate::pictures::Pictures;
use crate::problem::{Problem, Result};
use crate::session::{Session, work};
use crate::shortcuts::Shortcut;
use crate::views;

pub const MAIN: &str = "main";
/// How long closing waits for a run to let go of its keys and save its folder.
const WIND_DOWN: Duration = Duration::from_secs(3);

/// The capture shortcut was pressed.
#[derive(Debug, Clone, Serialize, Deserialize, Type, Event)]
pub struct CaptureAsked;

#[derive(Default)]
struct CaptureShortcut(parking_lot::Mutex<Option<Shortcut>>);

pub fn open(app: &AppHandle, args: Args) -> Result<()> {
    app.manage(args);
    app.manage(Session::new(app.clone()));
    app.manage(Pictures::default());
    app.manage(CaptureShortcut::default());
    app.manage(views::desktops::PrivateDesktops::default());
    app.manage(views::images::Shelf::default());
    app.manage(views::inspect::Recent::default());
    app.manage(views::agent::Agents::default());
    app.manage(views::tour::Practice::default());

    let window = WebviewWindow::builder(app, MAIN, WebviewUrl::default())
        .title("Clicker")
        .inner_size(1280.0, 820.0)
        .min_inner_size(860.0, 560.0)
        .prevent_overflow()
        .center()
        .build()?;
    let handle = app.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::Destroyed = event {
            let app = handle.clone();
            std::thread::spawn(move || quit(&app));
        }
    });
    // On Wayland it could neither place itself nor keep off the focus, and the user's mouse is free to press Stop.
    OverlayWindow::create(app, !Address::current().is_wayland())
}

fn quit(app: &AppHandle) {
    let (overlay, deadline) = (app.state::<OverlayWindow>(), Instant::now() + WIND_DOWN);
    overlay.press(Press::Stop(Stop::Button));
    while overlay.is_held() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    app.state::<views::desktops::PrivateDesktops>().stop_all();
    app.exit(0);
}

/// Does nothing once the user has closed the window.
pub struct MainWindow(Option<WebviewWindow>);

impl MainWindow {
    pub fn of(app: &AppHandle) -> Self {
        Self(app.get_webview_window(MAIN))
    }

    pub fn has_focus(&self) -> bool {
        self.0.iter().any(|window| window.is_focused().unwrap_or(false))
    }

    pub fn step_aside(&self) -> Result<()> {
        Ok(self.0.iter().try_for_each(WebviewWindow::minimize)?)
    }

    pub fn come_back(&self) -> Result<()> {
        Ok(self.0.iter().try_for_each(|window| window.unminimize().and_then(|()| window.set_focus()))?)
    }
}

#[derive(Debug, Serialize, Type)]
pub struct Startup {
    /// From the command line: capture at once, and decide for this goal.
    goal: Option<String>,
    countdown: u32,
    min_confidence: f64,
    /// No corner stops a run there, and no shortcut works from another app.
    wayland: bool,
    /// The capture shortcut, if it could be had.
    capture_keys: Option<String>,
    notes: Vec<String>,
    problems: Vec<Problem>,
}

/// Called when the page is ready to listen.
#[tauri::command]
#[specta::specta]
pub async fn startup(app: AppHandle) -> Result<Startup> {
    work(app, |session| {
        let Args { goal, countdown, .. } = session.app.state::<Args>().inner().clone();
        let min_confidence = Options::new("").min_confidence;
        let notes = session.engine().map(|engine| engine.settings.notes.clone()).unwrap_or_default();
        let keys = hold_capture_shortcut(session);
        let (capture_keys, problems) = (keys.clone().ok(), keys.err().into_iter().collect());
        let wayland = Address::current().is_wayland();
        Ok(Startup { goal, countdown, min_confidence, wayland, capture_keys, notes, problems })
    })
    .await
}

/// Takes the keys that the settings name now, in place of any that were held.
pub fn hold_capture_shortcut(session: &Session) -> Result<String> {
    let keys = session.engine()?.settings.shortcuts.capture.clone();
    let slot = session.app.state::<CaptureShortcut>();
    let mut slot = slot.0.lock();
    *slot = None;
    *slot = Some(Shortcut::hold(&session.app, &keys, "capture", |app| drop(CaptureAsked.emit(app)))?);
    Ok(keys)
}

pub fn held_capture_keys(app: &AppHandle) -> Option<String> {
    app.state::<CaptureShortcut>().0.lock().as_ref().map(|shortcut| shortcut.keys.clone())
}
