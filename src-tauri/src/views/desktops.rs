//! Desktops: start, watch and stop private desktops, and choose the one that the other views work on.

use std::collections::VecDeque;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clicker_desktop::{Address, Desktop, Sandbox, connect};
use clicker_engine::browser;
use clicker_screen::{Frame, Size};
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, Manager};

use crate::overlay::OverlayWindow;
use crate::pictures::{PictureRef, Pictures};
use crate::problem::{Code, Problem, Result};
use crate::session::{Session, work};

const SCREEN: Size = Size { width: 1280, height: 816 };
/// A program that has shown no window by then is left to take its time.
const WINDOW_LIMIT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(50);
/// The one on show, and the one on its way.
const KEPT_FRAMES: usize = 2;

#[derive(Default)]
pub struct PrivateDesktops {
    started: Mutex<Vec<Started>>,
    watched: Mutex<Option<Watched>>,
}

struct Started {
    sandbox: Sandbox,
    command: String,
}

struct Watched {
    desktop: Arc<dyn Desktop>,
    frames: VecDeque<Frame>,
}

impl PrivateDesktops {
    /// Returns when all that the app started has ended.
    pub fn stop_all(&self) {
        self.started.lock().clear();
    }
}

#[derive(Debug, Serialize, Type)]
pub struct Desktops {
    /// Whether this system can have a private desktop.
    supported: bool,
    /// Why acting on the user's own desktop is refused, if it is.
    refusal: Option<String>,
    /// The private desktop in use, which may have ended. None for the user's own.
    in_use: Option<String>,
    running: Vec<PrivateDesktop>,
}

#[derive(Debug, Serialize, Type)]
pub struct PrivateDesktop {
    name: String,
    /// What the app started on it. None if `clicker sandbox` started it.
    command: Option<String>,
}

#[tauri::command]
#[specta::specta]
pub async fn desktops(app: AppHandle) -> Result<Desktops> {
    work(app, |session| {
        let desktops = session.app.state::<PrivateDesktops>();
        let started = desktops.started.lock();
        let describe = |address: Address| {
            let name = address.name()?;
            let command = started.iter().find(|own| own.sandbox.name() == name).map(|own| own.command.clone());
            Some(PrivateDesktop { name: name.into(), command })
        };
        // The app may itself be on one, which is then the user's own.
        let others = Address::sandboxes().into_iter().filter(|other| other.display() != Address::current().display());
        let mut running: Vec<_> = others.filter_map(describe).collect();
        running.sort_by(|a, b| a.name.cmp(&b.name));
        let refusal = session.own_desktop().and_then(|own| Ok(own.can_act()?)).err().map(|problem| problem.message);
        Ok(Desktops { supported: cfg!(target_os = "linux"), refusal, in_use: session.private_name(), running })
    })
    .await
}

/// Starts a private desktop, and uses it once it has a window. `command` is a program with its arguments, or an
/// address for the browser, or empty for the browser alone.
#[tauri::command]
#[specta::specta]
pub async fn start_desktop(app: AppHandle, command: String) -> Result<()> {
    work(app, move |session| {
        check_idle(session)?;
        let sandbox = Sandbox::start(SCREEN)?;
        let (desktop, log) = (connect(&sandbox.address())?, sandbox.folder().join("program.log"));
        let spawn = |program: &str, arguments: &[String]| {
            let mut command = sandbox.command(program);
            let log = std::fs::File::create(&log)?;
            sandbox.spawn(command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log))
        };
        let browse = |page: &str| -> Result<Child> {
            let preferred = session.engine()?.settings.browser.clone();
            Ok(browser::start(preferred.as_deref(), |program| spawn(program, &[page.into()]).ok())?)
        };
        let words = shlex::split(&command).ok_or_else(|| problem("the command has a quote that is not closed"))?;
        let mut child = match words.split_first() {
            None => browse("about:blank")?,
            Some((address, [])) if address.contains("://") => browse(browser::checked(address)?.as_str())?,
            Some((program, arguments)) => spawn(program, arguments)?,
        };

        let deadline = Instant::now() + WINDOW_LIMIT;
        while desktop.windows()?.is_empty() && Instant::now() < deadline {
            // Success may only mean that it has handed over to another process.
            if let Some(status) = child.try_wait().ok().flatten().filter(|status| !status.success()) {
                let said = std::fs::read_to_string(&log).unwrap_or_default();
                let said = said.trim().lines().last().unwrap_or("Check the command.");
                return Err(problem(format!("the program ended with {status} before it opened a window. {said}")));
            }
            std::thread::sleep(POLL);
        }
        session.app.state::<PrivateDesktops>().started.lock().push(Started { sandbox, command });
        switch(session, Some(desktop))
    })
    .await
}

/// With no name, the user's own.
#[tauri::command]
#[specta::specta]
pub async fn use_desktop(app: AppHandle, name: Option<String>) -> Result<()> {
    work(app, move |session| switch(session, name.as_deref().map(attach).transpose()?)).await
}

/// Ends one that the app started, with every program on it.
#[tauri::command]
#[specta::specta]
pub async fn stop_desktop(app: AppHandle, name: String) -> Result<()> {
    work(app, move |session| {
        if session.private_name().as_ref() == Some(&name) {
            switch(session, None)?;
        }
        session.app.state::<PrivateDesktops>().started.lock().retain(|own| own.sandbox.name() != name);
        Ok(())
    })
    .await
}

/// All of its screen. The picture keeps its id for as long as no pixel changes.
#[tauri::command]
#[specta::specta]
pub async fn watch_desktop(app: AppHandle, name: String) -> Result<PictureRef> {
    work(app, move |session| {
        let desktops = session.app.state::<PrivateDesktops>();
        let mut watched = desktops.watched.lock();
        let Watched { desktop, frames } = match &mut *watched {
            Some(watched) if watched.desktop.address().name() == Some(&name) => watched,
            other => other.insert(Watched { desktop: attach(&name)?, frames: VecDeque::new() }),
        };
        let frame = desktop.capture_screen()?;
        if frames.front() != Some(&frame) {
            frames.push_front(frame);
            frames.truncate(KEPT_FRAMES);
        }
        Ok(session.app.state::<Pictures>().frame(&frames[0]))
    })
    .await
}

fn attach(name: &str) -> Result<Arc<dyn Desktop>> {
    Ok(connect(&Address::of_sandbox(Some(name))?)?)
}

fn switch(session: &Session, private: Option<Arc<dyn Desktop>>) -> Result<()> {
    check_idle(session).map(|()| session.use_private(private))
}

/// What is under way must stay on the desktop that the app says is in use.
fn check_idle(session: &Session) -> Result<()> {
    session.app.state::<OverlayWindow>().check_free()
}

fn problem(message: impl ToString) -> Problem {
    Problem::new(Code::Desktop, message)
}
