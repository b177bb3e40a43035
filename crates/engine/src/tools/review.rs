//! Lets the app hold an outside agent's call before it acts, and approve, deny or retarget it.
//!
//! The app listens on a socket in a folder that only its owner can enter. Before any input, a server connects, sends
//! one line of JSON and waits for one back. With nobody listening the call goes ahead; once the app has been reached,
//! anything but a verdict denies it.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;
use std::{fs, thread};

use clicker_screen::{Item, Point};
use serde::{Deserialize, Serialize};
use specta::Type;
#[cfg(unix)]
use std::os::unix::net::{UnixListener, UnixStream};
#[cfg(windows)]
use uds_windows::{UnixListener, UnixStream};

use super::Result;
use crate::run::{Breakpoint, Step};
use crate::{Error, store};

const POLL: Duration = Duration::from_millis(20);

/// A call that is about to act. It is already saved as `step` of the run in `folder`, with its capture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct HeldCall {
    pub folder: PathBuf,
    /// Its `call` has the tool, the arguments and where it would land.
    pub step: Step,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case", tag = "verdict", content = "data")]
pub enum Verdict {
    Approve,
    /// With words for the agent, which may be empty.
    Deny(String),
    /// To this pixel of the step's capture. At an item's centre, that item is checked again before the input.
    /// A call that aims at nothing is denied.
    Retarget(Point),
}

/// Which calls are held. The others are approved at once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Holds {
    pub every_call: bool,
    pub breakpoints: Vec<Breakpoint>,
}

/// Dropping it denies the call.
pub struct Held {
    pub call: HeldCall,
    pub reason: String,
    server: UnixStream,
}

impl Held {
    /// Fails if the server has stopped waiting, because the call was cancelled or the kill switch tripped.
    pub fn answer(mut self, verdict: &Verdict) -> io::Result<()> {
        send(&mut self.server, verdict)
    }
}

/// The app's end, which is attached to every server of this home until it is dropped.
pub struct Attachment {
    holds: Arc<Mutex<Holds>>,
    socket: PathBuf,
    _lock: fs::File,
}

fn socket(home: &Path) -> PathBuf {
    home.join("attach").join("app")
}

impl Attachment {
    pub fn listen(home: &Path, holds: Holds, on_hold: impl Fn(Held) + Send + Sync + 'static) -> crate::Result<Self> {
        let (socket, holds, on_hold) = (socket(home), Arc::new(Mutex::new(holds)), Arc::new(on_hold));
        store::create_private(&socket.with_file_name(""))?;
        let lock = fs::File::create(socket.with_extension("lock")).map_err(Error::at(&socket))?;
        lock.try_lock().map_err(|_| Error::Attached)?;
        // With the lock in hand, a socket that is there was left by an app that died.
        fs::remove_file(&socket).ok();
        let (listener, shared) = (UnixListener::bind(&socket).map_err(Error::at(&socket))?, Arc::downgrade(&holds));
        thread::spawn(move || {
            for server in listener.incoming().flatten().take_while(|_| shared.strong_count() > 0) {
                let (holds, on_hold) = (shared.clone(), on_hold.clone());
                thread::spawn(move || judge(server, &holds).map(|held| on_hold(held)));
            }
        });
        Ok(Self { holds, socket, _lock: lock })
    }

    pub fn set(&self, holds: Holds) {
        *self.holds.lock().unwrap_or_else(PoisonError::into_inner) = holds;
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        // The listener wakes at a connection, and ends when it finds the holds gone.
        self.holds = Arc::default();
        UnixStream::connect(&self.socket).ok();
        fs::remove_file(&self.socket).ok();
    }
}

/// Approves the call, unless there is a reason to hold it.
fn judge(mut server: UnixStream, holds: &Weak<Mutex<Holds>>) -> Option<Held> {
    let call: HeldCall = serde_json::from_str(&BufReader::new(&server).lines().next()?.ok()?).ok()?;
    let holds = holds.upgrade()?.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let hit = holds.breakpoints.iter().find_map(|stop| stop.hit(call.step.kind, 1.0, &call.items, false));
    match hit.or_else(|| holds.every_call.then(|| "Every call is held".to_owned())) {
        Some(reason) => Some(Held { call, reason, server }),
        None => send(&mut server, &Verdict::Approve).ok().and(None),
    }
}

/// The server's end. `proceed` is asked while it waits.
pub(super) fn ask(home: &Path, call: &HeldCall, proceed: &dyn Fn() -> Result<()>) -> Result<Verdict> {
    let gone = || Verdict::Deny("The app went away while it held the call.".into());
    let Ok(mut app) = UnixStream::connect(socket(home)) else { return Ok(Verdict::Approve) };
    let timeouts = app.set_read_timeout(Some(POLL)).and(app.set_write_timeout(Some(Duration::from_secs(10))));
    if timeouts.and_then(|()| send(&mut app, call)).is_err() {
        return Ok(gone());
    }
    let (mut app, mut line) = (BufReader::new(app), Vec::new());
    loop {
        match app.read_until(b'\n', &mut line) {
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut) => proceed()?,
            _ => return Ok(serde_json::from_slice(&line).unwrap_or_else(|_| gone())),
        }
    }
}

fn send(stream: &mut UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes())
}
