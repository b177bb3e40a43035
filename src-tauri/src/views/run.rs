//! Run: start the engine's loop and pass its events on. The view shows what is in the run folder, so a run that is
//! under way and one from last week look the same to it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use clicker_desktop::KillSwitch;
use clicker_engine::marker::Status;
use clicker_engine::run::{self, Breakpoint, Event, Operator, Options, Subject};
use clicker_engine::store::RunFolder;
use clicker_screen::{Kind, Window};
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::AppHandle;
use tauri_specta::Event as _;

use crate::acting::Acting;
use crate::app::MainWindow;
use crate::countdown;
use crate::outline::Outline;
use crate::overlay::{Held, Overlay, Press};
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
pub async fn start_run(
    app: AppHandle,
    goal: String,
    mode: Mode,
    breakpoints: Vec<Breakpoint>,
    window: Option<Window>,
    countdown: u32,
) -> Result<()> {
    work(app, move |session| {
        if mode != Mode::Dry {
            session.desktop()?.can_act()?;
        }
        match window {
            Some(window) => follow_run(session, goal, mode, breakpoints, window),
            None => countdown::on_front_window(session, countdown, |window| {
                follow_run(session, goal, mode, breakpoints, window)
            }),
        }
    })
    .await
}

fn follow_run(session: &Session, goal: String, mode: Mode, breakpoints: Vec<Breakpoint>, window: Window) -> Result<()> {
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

    let (mut status, mut folder, mut held) = (Status::default(), PathBuf::new(), None);
    let listener = |event: &Event| {
        report(RunEvent(event.clone()).emit(app).map_err(Problem::from));
        if mode != Mode::Dry && status.follow(event) {
            report(marker.show(Overlay::Marker(status.clone())));
        }
        match event {
            Event::Started { folder: started } => folder = started.clone(),
            Event::Paused(_) | Event::Updated(_) if status.paused => {
                // The old outline goes before the new one comes.
                held = None;
                let raise = matches!(event, Event::Paused(_)) && marker.is_steered_from_app();
                report(present(session, &folder, status.step, raise).map(|outline| held = outline));
            }
            Event::Resumed => held = None,
            _ => {}
        }
        // The end of a run on a private desktop is no reason to interrupt the user's own work.
        let has_freed_the_mouse = matches!(event, Event::Finished(_)) && session.private_name().is_none();
        if has_freed_the_mouse || matches!(event, Event::Confirm(_) | Event::Question(_)) {
            report(MainWindow::of(app).come_back());
        }
    };
    let operator = Operator {
        attended: true,
        stepping: mode == Mode::Step,
        breakpoints,
        ..Operator::new(kill, controlled, listener)
    };
    run::run(&engine, subject, &Options::new(goal), operator)?;
    Ok(())
}

/// Outlines a held step's target on the screen. With `raise` the app comes forward too, unless that would close a menu.
pub fn present(session: &Session, folder: &Path, step: u32, raise: bool) -> Result<Option<Outline>> {
    let run = RunFolder::open(folder)?;
    let (scene, step) = (run.inputs(step)?.scene, run.step(step)?);
    if raise && scene.popups.is_empty() {
        MainWindow::of(&session.app).come_back()?;
    }
    let target = step.item.filter(|_| step.kind != Kind::PressOffscreen);
    Ok(target.and_then(|item| Outline::show(&session.app, session.desktop().ok()?, &scene, item.bounds)))
}
