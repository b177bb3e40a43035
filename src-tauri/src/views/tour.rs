//! The tour: puts the practice page on the desktop, for a run to step through.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use clicker_screen::Window;
use parking_lot::Mutex;
use tauri::{AppHandle, Manager};

use crate::problem::{Code, Problem, Result};
use crate::session::work;

const START_LIMIT: Duration = Duration::from_secs(60);

/// The page's process. It ends with the app, whose end closes its standard input.
#[derive(Default)]
pub struct Practice(Mutex<Option<Child>>);

/// A fresh page in place of any that is open. Returns its window once the page is drawn.
#[tauri::command]
#[specta::specta]
pub async fn open_practice(app: AppHandle) -> Result<Window> {
    work(app, |session| {
        let (engine, desktop) = (session.engine()?, session.desktop()?);
        desktop.can_act()?;
        // Downloads come first, while the app is in front to show their progress.
        engine.ocr()?;
        engine.embedded()?;

        let failed = |why: io::Error| Problem::new(Code::Desktop, format!("the practice page did not open: {why}"));
        let mut command = desktop.address().command(std::env::current_exe().map_err(failed)?);
        command.arg("--practice").stdin(Stdio::piped()).stdout(Stdio::piped());
        // Whatever drives this app's web view is not to drive that one.
        command.env_remove("TAURI_WEBVIEW_AUTOMATION").env_remove("WEBKIT_INSPECTOR_SERVER");
        let mut child = command.spawn().map_err(failed)?;
        let (pid, said) = (child.id(), child.stdout.take());
        if let Some(mut old) = session.app.state::<Practice>().0.lock().replace(child) {
            old.kill().and_then(|()| old.wait()).ok();
        }
        said.and_then(|said| BufReader::new(said).lines().next())
            .ok_or_else(|| failed(io::Error::other("it ended")))?
            .map_err(failed)?;

        let deadline = Instant::now() + START_LIMIT;
        while Instant::now() < deadline {
            let window = desktop.windows()?.into_iter().find(|window| window.pid == Some(pid));
            let has_text =
                |window: &Window| engine.look(&*desktop, window, "").is_ok_and(|seen| seen.reading.lines.len() > 5);
            if let Some(window) = window.filter(has_text) {
                return Ok(window);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        Err(failed(io::ErrorKind::TimedOut.into()))
    })
    .await
}
