//! Saved runs: list, open, decide again, compare, export and delete. Nothing here needs a desktop.

use std::path::{Path, PathBuf};

use clicker_engine::review::{self, Changes, Comparison, Entry, Replayed, StepDifference, WhatIf};
use clicker_engine::run::{Inputs, Step};
use clicker_engine::store::{self, About, RunFolder};
use clicker_screen::Decision;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::FilePath;
use tauri_specta::Event;

use super::inspect::{Inspection, present};
use crate::pictures::{PictureRef, Pictures};
use crate::problem::{Code, Problem, Result};
use crate::session::work;

#[tauri::command]
#[specta::specta]
pub async fn list_runs(app: AppHandle, search: String) -> Result<Vec<Entry>> {
    work(app, move |session| Ok(review::list(&session.engine()?.settings.home, &search))).await
}

#[tauri::command]
#[specta::specta]
pub async fn delete_run(app: AppHandle, folder: PathBuf) -> Result<()> {
    work(app, move |session| Ok(review::delete(&session.engine()?.settings.home, &folder)?)).await
}

/// Asks for a run folder anywhere.
#[tauri::command]
#[specta::specta]
pub async fn choose_run(app: AppHandle) -> Result<PathBuf> {
    work(app, |session| {
        chosen(session.dialog("Open a run folder").set_directory(session.app.path().home_dir()?).blocking_pick_folder())
    })
    .await
}

fn chosen(path: Option<FilePath>) -> Result<PathBuf> {
    path.and_then(|path| path.into_path().ok()).ok_or_else(|| Problem::new(Code::Cancelled, "nothing was chosen"))
}

#[derive(Debug, Serialize, Type)]
pub struct SavedRun {
    folder: PathBuf,
    about: About,
    live: bool,
    /// Without their decisions, which are most of a run's size. [`open_step`] has those.
    steps: Vec<Step>,
    damaged: Vec<DamagedStep>,
}

#[derive(Debug, Serialize, Type)]
pub struct DamagedStep {
    number: u32,
    damage: String,
}

fn read(folder: &Path, from: u32) -> Result<SavedRun> {
    let run = RunFolder::open(folder)?;
    let (live, mut steps, mut damaged) = (run.is_live(), Vec::new(), Vec::new());
    for number in run.step_numbers().filter(|&number| number >= from) {
        match run.step(number) {
            Ok(step) => steps.push(Step { decision: Decision::default(), ..step }),
            Err(error) => damaged.push(DamagedStep { number, damage: error.to_string() }),
        }
    }
    Ok(SavedRun { folder: folder.to_owned(), about: run.about, live, steps, damaged })
}

/// The run, with its steps from number `from` on.
#[tauri::command]
#[specta::specta]
pub async fn open_run(app: AppHandle, folder: PathBuf, from: u32) -> Result<SavedRun> {
    work(app, move |_| read(&folder, from)).await
}

#[tauri::command]
#[specta::specta]
pub async fn step_picture(app: AppHandle, folder: PathBuf, step: u32) -> Result<PictureRef> {
    work(app, move |session| session.app.state::<Pictures>().png(RunFolder::open(&folder)?.before(step))).await
}

#[derive(Debug, Serialize, Type)]
pub struct OpenStep {
    decision: Decision,
    inputs: Inputs,
    before: PictureRef,
    after: Option<PictureRef>,
    /// What an MCP client was given.
    sent: Vec<PictureRef>,
    /// From this step's items to the next one's, if both listed any.
    changes: Option<Changes>,
}

#[tauri::command]
#[specta::specta]
pub async fn open_step(app: AppHandle, folder: PathBuf, number: u32) -> Result<OpenStep> {
    work(app, move |session| {
        let (run, pictures) = (RunFolder::open(&folder)?, session.app.state::<Pictures>());
        let (step, inputs) = (run.step(number)?, run.inputs(number)?);
        // Damage to the next step is reported there.
        let next =
            run.inputs(number + 1).ok().filter(|next| !next.state.items.is_empty() && !inputs.state.items.is_empty());
        let sent = step.call.iter().flat_map(|call| &call.pictures).filter_map(|path| path.file_name());
        Ok(OpenStep {
            before: pictures.png(run.before(number))?,
            after: run.after(number).and_then(|path| pictures.png(path).ok()),
            // By name alone, so that a folder from elsewhere cannot point outside itself.
            sent: sent.filter_map(|name| pictures.png(run.before(number).with_file_name(name)).ok()).collect(),
            changes: next.map(|next| review::changes(&inputs.state.items, &next.state.items)),
            decision: step.decision,
            inputs,
        })
    })
    .await
}

/// The step's screen for Inspect, which can say why something is no item.
#[tauri::command]
#[specta::specta]
pub async fn inspect_step(app: AppHandle, folder: PathBuf, step: u32) -> Result<Inspection> {
    work(app, move |session| {
        let run = RunFolder::open(&folder)?;
        let mut seen = run.perception(step, &run.inputs(step)?)?;
        // Its window may be long gone, and its id another's.
        seen.observation.scene.placement = None;
        Ok(present(session, seen))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn what_if(app: AppHandle, folder: PathBuf, step: u32, change: WhatIf) -> Result<Replayed> {
    work(app, move |session| Ok(session.engine()?.replay(&RunFolder::open(&folder)?, step, &change)?)).await
}

#[derive(Debug, Serialize, Type)]
pub struct ComparedRuns {
    left: SavedRun,
    right: SavedRun,
    comparison: Comparison,
}

#[tauri::command]
#[specta::specta]
pub async fn compare_runs(app: AppHandle, left: PathBuf, right: PathBuf) -> Result<ComparedRuns> {
    work(app, move |_| {
        let (left, right) = (read(&left, 1)?, read(&right, 1)?);
        Ok(ComparedRuns { comparison: review::compare(&left.steps, &right.steps), left, right })
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn compare_steps(app: AppHandle, left: (PathBuf, u32), right: (PathBuf, u32)) -> Result<StepDifference> {
    work(app, move |_| {
        Ok(review::compare_steps((&RunFolder::open(&left.0)?, left.1), (&RunFolder::open(&right.0)?, right.1))?)
    })
    .await
}

/// How many steps of a report have been masked.
#[derive(Debug, Clone, Serialize, Deserialize, Type, Event)]
pub struct Exporting {
    done: u32,
    total: u32,
}

/// Asks where the report goes, and returns that.
#[tauri::command]
#[specta::specta]
pub async fn export_run(app: AppHandle, folder: PathBuf) -> Result<PathBuf> {
    work(app, move |session| {
        let run = RunFolder::open(&folder)?;
        // Not the folder's name, which has the goal's words unmasked.
        let name = format!("clicker-run-{}.html", run.about.started.strftime("%Y%m%d-%H%M%S"));
        let dialog = session.dialog("Export the report").set_file_name(name);
        let out = chosen(dialog.add_filter("HTML", &["html"]).blocking_save_file())?;
        let progress = |done, total| drop(Exporting { done, total }.emit(&session.app));
        store::write(&out, session.engine()?.report(&run, progress)?.as_bytes())?;
        Ok(out)
    })
    .await
}
