//! What every view works with: the engine, and the desktop that is in use.

use std::sync::Arc;

use clicker_desktop::{Address, Desktop, connect};
use clicker_engine::Engine;
use clicker_engine::settings::{Overrides, Settings};
use clicker_models::Download;
use clicker_screen::Window;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};
use tauri_specta::Event;

use crate::problem::{Code, Problem, Result};

#[derive(Debug, Clone, Serialize, Deserialize, Type, Event)]
pub struct Downloading(Download);

/// Both parts are made at first need, so that the app opens whatever is wrong with them, and says what is.
pub struct Session {
    pub app: AppHandle,
    engine: Mutex<Option<Engine>>,
    own_desktop: Mutex<Option<Arc<dyn Desktop>>>,
    /// In use in place of the user's own.
    private: Mutex<Option<Arc<dyn Desktop>>>,
}

impl Session {
    pub fn new(app: AppHandle) -> Self {
        Self { app, engine: Mutex::default(), own_desktop: Mutex::default(), private: Mutex::default() }
    }

    pub fn engine(&self) -> Result<Engine> {
        get_or_make(&self.engine, || Ok(self.new_engine(Settings::load(Overrides::default())?)))
    }

    pub fn use_settings(&self, settings: Settings) {
        let mut engine = self.engine.lock();
        let kept = engine.as_ref().and_then(|engine| engine.with_settings(&settings));
        *engine = Some(kept.unwrap_or_else(|| self.new_engine(settings)));
    }

    fn new_engine(&self, settings: Settings) -> Engine {
        let app = self.app.clone();
        Engine::new(settings, move |download| drop(Downloading(download).emit(&app)))
    }

    /// The only place that says which desktop the app looks at and acts on.
    pub fn desktop(&self) -> Result<Arc<dyn Desktop>> {
        let Some(private) = self.private.lock().clone() else { return self.own_desktop() };
        // Falling back would send what was meant for it to the user's own windows.
        let ended = || Problem::new(Code::Elsewhere, "the private desktop in use has ended. Start or choose another");
        Address::of_sandbox(private.address().name()).map(|_| private).map_err(|_| ended())
    }

    pub fn own_desktop(&self) -> Result<Arc<dyn Desktop>> {
        get_or_make(&self.own_desktop, || Ok(connect(&Address::current())?))
    }

    /// It belongs to the main window, so that it cannot be lost behind it.
    pub fn dialog(&self, title: &str) -> FileDialogBuilder<tauri::Wry> {
        let dialog = self.app.dialog().file().set_title(title);
        self.app.get_webview_window(crate::app::MAIN).iter().fold(dialog, |dialog, main| dialog.set_parent(main))
    }

    pub fn use_private(&self, desktop: Option<Arc<dyn Desktop>>) {
        *self.private.lock() = desktop;
    }

    /// Of the private desktop in use.
    pub fn private_name(&self) -> Option<String> {
        self.private.lock().as_ref()?.address().name().map(Into::into)
    }
}

fn get_or_make<T: Clone>(slot: &Mutex<Option<T>>, make: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut slot = slot.lock();
    match &*slot {
        Some(made) => Ok(made.clone()),
        None => Ok(slot.insert(make()?).clone()),
    }
}

/// The body of any command that takes time: it runs on a thread of its own, and a panic becomes a problem.
pub async fn work<T: Send + 'static>(
    app: AppHandle,
    job: impl FnOnce(&Session) -> Result<T> + Send + 'static,
) -> Result<T> {
    tauri::async_runtime::spawn_blocking(move || job(&app.state::<Session>())).await?
}

/// The windows that can be worked on, front first.
#[tauri::command]
#[specta::specta]
pub async fn windows(app: AppHandle) -> Result<Vec<Window>> {
    work(app, |session| Ok(session.desktop()?.windows()?)).await
}
