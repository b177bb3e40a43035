//! Commands of the Settings view. A key can be put in, and nothing here gives one out.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clicker_desktop::Address;
use clicker_engine::doctor::Check;
use clicker_engine::fixture;
use clicker_engine::longshot::SavedShot;
use clicker_engine::settings::{
    self, Consent, Layer, Overrides, ProviderRole, ProviderStatus, Settings, SettingsFile, Shortcuts,
};
use clicker_engine::store::RunFolder;
use clicker_models::{BaseUrl, MODELS};
use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, Manager};
use tauri_plugin_global_shortcut::Shortcut;

use crate::app::{held_capture_keys, hold_capture_shortcut};
use crate::overlay::OverlayWindow;
use crate::problem::{Code, Problem, Result};
use crate::session::{Session, work};

#[derive(Debug, Serialize, Type)]
pub struct Snapshot {
    file: SettingsFile,
    path: PathBuf,
    providers: Vec<ProviderStatus>,
    pending: Vec<Consent>,
    granted: Vec<Consent>,
    /// Names only.
    variables: Vec<(&'static str, Layer)>,
    notes: Vec<String>,
    /// The capture shortcut, if it could be had.
    capture_keys: Option<String>,
}

fn snapshot(session: &Session) -> Result<Snapshot> {
    let settings = session.engine()?.settings;
    Ok(Snapshot {
        file: settings.file().clone(),
        path: settings.path(),
        providers: settings.providers(),
        pending: settings.pending_consent(),
        granted: settings.granted(),
        variables: settings.variables(),
        notes: settings.notes.clone(),
        capture_keys: held_capture_keys(&session.app),
    })
}

/// A run keeps the settings that it began with, so the sign in the status bar must keep them too.
fn is_running(session: &Session) -> bool {
    session.app.state::<OverlayWindow>().is_held()
}

/// Reads the settings afresh, changes them, and puts them to use.
fn change(session: &Session, change: impl FnOnce(&mut Settings) -> settings::Result<()>) -> Result<Snapshot> {
    if is_running(session) {
        return Err(Problem::new(Code::Busy, "stop the run before changing the settings"));
    }
    let before = session.engine().ok().map(|engine| engine.settings.shortcuts.capture.clone());
    let mut settings = Settings::load(Overrides::default())?;
    change(&mut settings)?;
    let new_keys = before.as_ref() != Some(&settings.shortcuts.capture);
    session.use_settings(settings);
    if new_keys && let Err(problem) = hold_capture_shortcut(session) {
        problem.report(&session.app);
    }
    snapshot(session)
}

#[tauri::command]
#[specta::specta]
pub async fn settings(app: AppHandle) -> Result<Snapshot> {
    work(app, |session| if is_running(session) { snapshot(session) } else { change(session, |_| Ok(())) }).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_settings(app: AppHandle, file: SettingsFile) -> Result<Snapshot> {
    check(&file.shortcuts)?;
    work(app, |session| {
        let before = session.engine().ok().map(|engine| engine.settings.shortcuts.clone());
        let new_keys = Some(file.shortcuts.clone()).filter(|keys| before.as_ref() != Some(keys));
        let snapshot = change(session, |settings| settings.save(file))?;
        // Better to hear now than in the middle of a run that another program has the keys.
        let held = new_keys.iter().flat_map(|keys| crate::shortcuts::Shortcut::for_run(&session.app, keys));
        held.filter_map(Result::err).for_each(|problem| problem.report(&session.app));
        Ok(snapshot)
    })
    .await
}

fn check(Shortcuts { capture, stop, pause, step, overrule }: &Shortcuts) -> Result<()> {
    let mut taken = HashSet::new();
    [capture, stop, pause, step, overrule].into_iter().try_for_each(|keys| match keys.parse::<Shortcut>() {
        Ok(shortcut) if taken.insert(shortcut) => Ok(()),
        Ok(_) => Err(Problem::new(Code::Shortcut, format!("{keys} has another use already. Choose other keys."))),
        Err(_) => Err(Problem::new(Code::Shortcut, format!("{keys} cannot be a global shortcut. Choose other keys."))),
    })
}

#[tauri::command]
#[specta::specta]
pub async fn set_consent(app: AppHandle, consent: Consent, allowed: bool) -> Result<Snapshot> {
    let set = if allowed { Settings::grant } else { Settings::revoke };
    work(app, move |session| change(session, |settings| set(settings, &consent))).await
}

/// With no key, removes the one that was saved.
#[tauri::command]
#[specta::specta]
pub async fn save_key(app: AppHandle, base_url: String, key: Option<String>) -> Result<Snapshot> {
    let base: BaseUrl = base_url.parse().map_err(|error| Problem::new(Code::Settings, format!("the URL {error}")))?;
    let save = move |settings: &mut Settings| match key {
        Some(key) => settings.save_key(&base, &key),
        None => settings.forget_key(&base),
    };
    work(app, |session| change(session, save)).await
}

/// How many milliseconds it took.
#[tauri::command]
#[specta::specta]
pub async fn test_connection(app: AppHandle, role: ProviderRole) -> Result<u32> {
    work(app, move |session| {
        let start = Instant::now();
        session.engine()?.settings.test_connection(role)?;
        Ok(start.elapsed().as_millis() as u32)
    })
    .await
}

#[derive(Debug, Serialize, Type)]
pub struct Stored {
    name: &'static str,
    /// None for a model that is not on this machine.
    path: Option<String>,
    bytes: u64,
}

#[derive(Debug, Serialize, Type)]
pub struct Storage {
    models: Vec<Stored>,
    folders: Vec<Stored>,
}

#[tauri::command]
#[specta::specta]
pub async fn storage(app: AppHandle) -> Result<Storage> {
    work(app, |session| {
        let engine = session.engine()?;
        let models = MODELS.iter().map(|model| {
            let files: Vec<_> = model.files.iter().map(|file| engine.hub().find(file)).collect();
            let path = files[0].as_deref().and_then(Path::parent).map(|folder| folder.display().to_string());
            let bytes = files.iter().flatten().flat_map(fs::metadata).map(|file| file.len()).sum();
            Stored { name: model.name, path, bytes }
        });
        let home = &engine.settings.home;
        let folders =
            [("Runs", RunFolder::root(home)), ("Long shots", SavedShot::root(home)), ("Fixtures", fixture::root(home))];
        let folders = folders.map(|(name, path)| Stored {
            name,
            path: Some(path.display().to_string()),
            bytes: size_of_folder(&path),
        });
        Ok(Storage { models: models.collect(), folders: folders.into() })
    })
    .await
}

/// Links are not followed.
fn size_of_folder(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(about) if about.is_dir() => size_of_folder(&entry.path()),
        about => about.map_or(0, |about| about.len()),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(size).sum()
}

#[tauri::command]
#[specta::specta]
pub async fn fetch_model(app: AppHandle, name: String) -> Result<()> {
    work(app, move |session| {
        let engine = session.engine()?;
        let mut files = MODELS.iter().filter(|model| model.name == name).flat_map(|model| model.files);
        files.try_for_each(|file| engine.hub().fetch(file).map(drop)).map_err(|error| Problem::new(Code::Model, error))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn doctor(app: AppHandle) -> Result<Vec<Check>> {
    work(app, |session| Ok(session.engine()?.doctor(&Address::current()))).await
}
