//! Run: start the engine's loop and pass its events on. The view shows what is in the run folder, so a run that is
//! under way and one from last week look the same to it.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use clicker_desktop::KillSwitch;
use clicker_engine::marker::Status;
use clicker_engine::run::{self, Event, Inputs, Operator, Options, Step, Subject};
use clicker_engine::store::{About, RunFolder};
use clicker_screen::Window;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, Manager};
use tauri_specta::Event as _;

use crate::acting::Acting;
use crate::app::MainWindow;
use crate::countdown;
use crate::overlay::{Held, Overlay, Press};
use crate::pictures::{PictureRef, Pictures};
use crate::problem::{Problem, Result};
use crate::session::{Session, work};

#[derive(Debug, Clone, Serialize, Deserialize, Type, tauri_specta::Event)]
pub struct RunEvent(Event);

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Decide one step, and send no input.
    Dry,
    /// Hold before every action.
    Step,
    Run,
}

/// Returns when the run is over. With no window, it counts down and takes the front one.
#[tauri::command]
#[specta::specta]
pub async fn start_run(app: AppHandle, goal: String, mode: Mode, window: Option<Window>, countdown: u32) -> Result<()> {
    work(app, move |session| {
        if mode != Mode::Dry {
            session.desktop()?.can_act()?;
        }
        match window {
            Some(window) => follow_run(session, goal, mode, window),
            None => countdown::on_front_window(session, countdown, |window| follow_run(session, goal, mode, window)),
        }
    })
    .await
}

fn follow_run(session: &Session, goal: String, mode: Mode, window: Window) -> Result<()> {
    let (app, engine, desktop) = (&session.app, session.engine()?, session.desktop()?);
    let (kill, (controls, controlled)) = (KillSwitch::new(), mpsc::channel());
    let marker = Arc::new(Held::take(app, {
        let kill = kill.clone();
        move |press| match press {
            Press::Stop(stop) => kill.trip(stop),
            Press::Control(control) => drop(controls.send(control)),
        }
    })?);
    let report = |result: Result<()>| result.unwrap_or_else(|problem| problem.report(app));

    let acting;
    let subject = if mode == Mode::Dry {
        Subject::Watch { desktop, window }
    } else {
        acting = Acting::start(session, &marker, &kill)?;
        Subject::Act { hands: &acting.hands, window }
    };

    let mut status = Status::default();
    let listener = |event: &Event| {
        report(RunEvent(event.clone()).emit(app).map_err(Problem::from));
        if mode != Mode::Dry && status.follow(event) {
            report(marker.show(Overlay::Marker(status.clone())));
        }
        // The end of a run on a private desktop is no reason to interrupt the user's own work.
        let has_freed_the_mouse = matches!(event, Event::Finished(_)) && session.private_name().is_none();
        if has_freed_the_mouse || matches!(event, Event::Confirm(_) | Event::Question(_)) {
            report(MainWindow::of(app).come_back());
        }
    };
    let operator =
        Operator { attended: true, stepping: mode == Mode::Step, ..Operator::new(kill, controlled, listener) };
    run::run(&engine, subject, &Options::new(goal), operator)?;
    Ok(())
}

#[derive(Debug, Serialize, Type)]
pub struct SavedRun {
    folder: PathBuf,
    about: About,
    steps: Vec<Step>,
    /// One for each step that is damaged.
    problems: Vec<Problem>,
}

#[tauri::command]
#[specta::specta]
pub async fn open_run(app: AppHandle, folder: PathBuf) -> Result<SavedRun> {
    work(app, move |_| {
        let run = RunFolder::open(&folder)?;
        let (mut steps, mut problems) = (Vec::new(), Vec::new());
        run.steps().for_each(|step| step.map_or_else(|error| problems.push(error.into()), |step| steps.push(step)));
        Ok(SavedRun { folder, about: run.about, steps, problems })
    })
    .await
}

#[derive(Debug, Serialize, Type)]
pub struct StepPictures {
    before: PictureRef,
    after: Option<PictureRef>,
}

#[tauri::command]
#[specta::specta]
pub async fn step_pictures(app: AppHandle, folder: PathBuf, step: u32) -> Result<StepPictures> {
    work(app, move |session| {
        let (run, pictures) = (RunFolder::open(&folder)?, session.app.state::<Pictures>());
        let after = run.after(step).map(|path| pictures.png(path)).transpose()?;
        Ok(StepPictures { before: pictures.png(run.before(step))?, after })
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn step_inputs(app: AppHandle, folder: PathBuf, step: u32) -> Result<Inputs> {
    work(app, move |_| Ok(RunFolder::open(&folder)?.inputs(step)?)).await
}
