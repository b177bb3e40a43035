//! The user's own agent: while the app is attached, `clicker mcp` asks it before any input.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use clicker_engine::tools::review::{Attachment, Held, HeldCall, Holds, Verdict};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, Manager};
use tauri_specta::Event;

use super::run::present;
use crate::outline::Outline;
use crate::problem::{Code, Problem, Result};
use crate::session::{Session, work};

#[derive(Debug, Clone, Serialize, Deserialize, Type, Event)]
pub struct CallHeld {
    id: u32,
    reason: String,
    call: HeldCall,
}

#[derive(Default)]
pub struct Agents {
    attachment: Mutex<Option<Attachment>>,
    held: Mutex<HashMap<u32, (Held, Option<Outline>)>>,
    last_id: AtomicU32,
}

/// Attaches to every server of this home, or changes what is held. With no `holds` it detaches, which denies the
/// calls that wait.
#[tauri::command]
#[specta::specta]
pub async fn attach(app: AppHandle, holds: Option<Holds>) -> Result<()> {
    work(app, |session| {
        let (app, agents) = (session.app.clone(), session.app.state::<Agents>());
        let mut attachment = agents.attachment.lock();
        match (holds, &*attachment) {
            (Some(holds), Some(attached)) => attached.set(holds),
            (Some(holds), None) => {
                let home = &session.engine()?.settings.home;
                *attachment = Some(Attachment::listen(home, holds, move |held| hold(&app, held))?);
            }
            (None, _) => {
                *attachment = None;
                agents.held.lock().clear();
            }
        }
        Ok(())
    })
    .await
}

fn hold(app: &AppHandle, held: Held) {
    let agents = app.state::<Agents>();
    let id = agents.last_id.fetch_add(1, Ordering::Relaxed);
    let event = CallHeld { id, reason: held.reason.clone(), call: held.call.clone() };
    let outline = present(&app.state::<Session>(), &held.call.folder, held.call.step.number, true);
    let outline = outline.map_err(|problem| problem.report(app)).ok().flatten();
    agents.held.lock().insert(id, (held, outline));
    if event.emit(app).is_err() {
        agents.held.lock().remove(&id);
    }
}

/// With no verdict, forgets a call that its agent has given up.
#[tauri::command]
#[specta::specta]
pub async fn answer_call(app: AppHandle, id: u32, verdict: Option<Verdict>) -> Result<()> {
    work(app, move |session| {
        let held = session.app.state::<Agents>().held.lock().remove(&id);
        let Some(((held, outline), verdict)) = held.zip(verdict) else { return Ok(()) };
        drop(outline);
        let late = |_| Problem::new(Code::Engine, "the agent has stopped waiting for this call, so it was not made");
        held.answer(&verdict).map_err(late)
    })
    .await
}
