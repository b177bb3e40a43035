//! The corner marker for a process with no windows of its own: it starts `clicker-inspect --marker` and talks to
//! it in lines of JSON.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use clicker_desktop::{KillSwitch, Stop};
use clicker_screen::{Desk, Rect};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::run::{Control, Event, Step};

const START_LIMIT: Duration = Duration::from_secs(15);

/// What the bar shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Status {
    pub step: u32,
    pub action: String,
    pub confidence: Option<f64>,
    pub paused: bool,
}

impl Status {
    /// Returns whether the event changed anything.
    pub fn follow(&mut self, event: &Event) -> bool {
        match event {
            Event::Decided(step) => self.describe(step),
            // While it is held, the user may aim it elsewhere.
            Event::Updated(step) if self.paused => self.describe(step),
            Event::Paused(_) => self.paused = true,
            Event::Resumed => self.paused = false,
            _ => return false,
        }
        true
    }

    fn describe(&mut self, step: &Step) {
        // The first fact is what tells an item from its namesakes.
        let fact = step.item.iter().filter_map(|item| item.facts.first()).map(|fact| format!(" · {fact}"));
        self.action = [step.action()].into_iter().chain(fact).collect();
        (self.step, self.confidence) = (step.number, (!step.overruled).then_some(step.confidence));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToMarker {
    Status(Status),
    /// Move off this area, where a click is about to land.
    StepAside(Rect<Desk>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromMarker {
    /// The marker is on the screen. The note says why there is no stop shortcut, if there is none.
    Ready {
        note: Option<String>,
    },
    Stop(Stop),
    Control(Control),
}

/// The app, beside this program or else on the PATH.
pub fn program() -> Option<PathBuf> {
    let beside = std::env::current_exe().ok().and_then(|own| which::which(own.with_file_name("clicker-inspect")).ok());
    beside.or_else(|| which::which("clicker-inspect").ok())
}

pub struct Marker {
    child: Mutex<Child>,
    ready: Mutex<Option<Receiver<Option<String>>>>,
}

impl Marker {
    pub fn start(kill: KillSwitch, control: impl Fn(Control) + Send + 'static) -> io::Result<Self> {
        let mut command = Command::new(program().ok_or_else(|| io::Error::other("it is not installed"))?);
        let mut child =
            command.arg("--marker").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let lines = child.stdout.take().map(BufReader::new).into_iter().flat_map(BufRead::lines);
        let (announce, ready) = mpsc::channel();
        std::thread::spawn(move || {
            for message in lines.map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok()) {
                match message {
                    FromMarker::Ready { note } => drop(announce.send(note)),
                    FromMarker::Stop(stop) => kill.trip(stop),
                    FromMarker::Control(pressed) => control(pressed),
                }
            }
        });
        Ok(Self { child: Mutex::new(child), ready: Mutex::new(Some(ready)) })
    }

    /// The first call waits until the marker is up, and returns what the user should know if something is not.
    pub fn wait_until_shown(&self) -> Option<String> {
        let ready = self.ready.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        ready.recv_timeout(START_LIMIT).unwrap_or_else(|_| Some(Self::missing("it did not come up")))
    }

    pub fn missing(why: impl std::fmt::Display) -> String {
        format!(
            "There is no stop marker or stop shortcut (clicker-inspect: {why}). The top-left corner and Ctrl-C still stop it."
        )
    }

    pub fn send(&self, message: &ToMarker) {
        if let Some(stdin) = &mut self.child.lock().unwrap_or_else(PoisonError::into_inner).stdin {
            // A marker that has gone cannot be told anything, and the corner does not depend on it.
            let _ = writeln!(stdin, "{}", serde_json::json!(message));
        }
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        let child = self.child.get_mut().unwrap_or_else(PoisonError::into_inner);
        let _ = child.kill().and_then(|()| child.wait());
    }
}
