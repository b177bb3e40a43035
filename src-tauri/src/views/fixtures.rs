//! Fixtures: list a folder, label one, and test them. The files are the only state; `folder: None` is the default one.

use std::path::{Path, PathBuf};

use clicker_engine::fixture::{self, Checked, Fitting, Fixture, Labels, OcrUse, Score};
use clicker_engine::store::RunFolder;
use clicker_models::Cancel;
use clicker_screen::{Item, Kind, Past};
use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, Manager};

use super::inspect::recall;
use crate::pictures::{PictureRef, Pictures};
use crate::problem::{Code, Problem, Result};
use crate::session::{Session, work};

fn or_default(session: &Session, folder: Option<PathBuf>) -> Result<PathBuf> {
    folder.map_or_else(|| Ok(fixture::root(&session.engine()?.settings.home)), Ok)
}

#[derive(Debug, Serialize, Type)]
pub struct FixtureFolder {
    path: PathBuf,
    entries: Vec<FixtureEntry>,
}

#[derive(Debug, Serialize, Type)]
pub struct FixtureEntry {
    path: PathBuf,
    name: String,
    goal: String,
    is_damaged: bool,
}

#[tauri::command]
#[specta::specta]
pub async fn list_fixtures(app: AppHandle, folder: Option<PathBuf>) -> Result<FixtureFolder> {
    work(app, move |session| {
        // The default folder is made with its first fixture. A chosen one that is gone is an error.
        let is_default = folder.is_none();
        let folder = or_default(session, folder)?;
        let paths = if is_default && !folder.exists() { Vec::new() } else { fixture::find(&folder)? };
        let entry = |path: PathBuf| {
            let goal = Fixture::open(&path).ok().map(|fixture| fixture.context.goal);
            let is_damaged = goal.is_none() || !fixture::picture_of(&path).exists();
            FixtureEntry { name: fixture::name(&path, &folder), goal: goal.unwrap_or_default(), is_damaged, path }
        };
        Ok(FixtureFolder { entries: paths.into_iter().map(entry).collect(), path: folder })
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn choose_fixture_folder(app: AppHandle, folder: Option<PathBuf>) -> Result<PathBuf> {
    work(app, move |session| {
        let folder = or_default(session, folder)?;
        let dialog = session.dialog("Choose a folder of fixtures");
        let chosen =
            dialog.set_directory(folder.ancestors().find(|up| up.is_dir()).unwrap_or(&folder)).blocking_pick_folder();
        chosen.and_then(|path| path.into_path().ok()).ok_or_else(|| Problem::new(Code::Cancelled, "none was chosen"))
    })
    .await
}

#[derive(Debug, Serialize, Type)]
pub struct OpenFixture {
    picture: PictureRef,
    window: String,
    goal: String,
    labels: Labels,
    items: Vec<Item>,
    offscreen: Vec<Item>,
    /// The kinds that can run on this screen.
    kinds: Vec<Kind>,
    history: Vec<Past>,
}

fn present(session: &Session, path: &Path, fixture: Fixture) -> Result<OpenFixture> {
    let state = fixture.context.state(&fixture.perception(path)?);
    Ok(OpenFixture {
        picture: session.app.state::<Pictures>().png(fixture::picture_of(path))?,
        window: state.window,
        goal: state.goal,
        labels: fixture.labels,
        items: state.items,
        offscreen: state.offscreen,
        kinds: state.kinds,
        history: state.history,
    })
}

#[tauri::command]
#[specta::specta]
pub async fn open_fixture(app: AppHandle, path: PathBuf) -> Result<OpenFixture> {
    work(app, move |session| present(session, &path, Fixture::open(&path)?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn label_fixture(app: AppHandle, path: PathBuf, goal: String, labels: Labels) -> Result<OpenFixture> {
    work(app, move |session| present(session, &path, session.engine()?.relabel(&path, &goal, &labels)?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn delete_fixture(app: AppHandle, path: PathBuf) -> Result<()> {
    work(app, move |_| Ok(fixture::delete(&path)?)).await
}

/// `id` is that of the inspection's picture.
#[tauri::command]
#[specta::specta]
pub async fn fixture_from_capture(app: AppHandle, folder: Option<PathBuf>, id: u32, goal: String) -> Result<PathBuf> {
    work(app, move |session| {
        Ok(session.engine()?.add_capture_as_fixture(&or_default(session, folder)?, &*recall(session, id)?, &goal)?)
    })
    .await
}

/// Labelled with what the step did, which after an overrule is the person's pick.
#[tauri::command]
#[specta::specta]
pub async fn fixture_from_step(app: AppHandle, folder: Option<PathBuf>, run: PathBuf, step: u32) -> Result<PathBuf> {
    work(app, move |session| {
        let run = RunFolder::open(&run)?;
        let labels = Labels::of(&run.step(step)?);
        Ok(session.engine()?.add_step_as_fixture(&or_default(session, folder)?, &run, step, &labels)?)
    })
    .await
}

/// None for a remote classifier that was not to be asked.
#[tauri::command]
#[specta::specta]
pub async fn check_fixture(app: AppHandle, path: PathBuf, ocr: OcrUse, ask_remote: bool) -> Result<Option<Checked>> {
    work(app, move |session| {
        let engine = session.engine()?;
        if !ask_remote && engine.settings.has_remote_classifier() {
            return Ok(None);
        }
        Ok(Some(engine.check_fixture(&path, &*engine.classifier(Cancel::never())?, ocr)))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub fn score_fixtures(checked: Vec<Checked>) -> Score {
    Score::of(&checked)
}

#[tauri::command]
#[specta::specta]
pub async fn fit_fixtures(app: AppHandle, folder: PathBuf) -> Result<Fitting> {
    work(app, move |session| Ok(session.engine()?.fit(&folder)?)).await
}
