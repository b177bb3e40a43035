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
use tauri_specta::Event;

use crate::problem::Result;

#[derive(Debug, Clone, Serialize, Deserialize, Type, Event)]
pub struct Downloading(Download);

/// Both parts are made at first need, so that the app opens whatever is wrong with them, and says what is.
pub struct Session {
    pub app: AppHandle,
    engine: Mutex<Option<Engine>>,
    desktop: Mutex<Option<Arc<dyn Desktop>>>,
}

impl Session {
    pub fn new(app: AppHandle) -> Self {
        Self { app, engine: Mutex::default(), desktop: Mutex::default() }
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
        get_or_make(&self.desktop, || Ok(connect(&Address::current())?))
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
