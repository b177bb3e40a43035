//! `--practice`: the page that the tour works on. It is a process of its own, since the app never acts on its
//! own windows.

use std::io::{Write, stdin, stdout};

use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, WebviewUrl, WebviewWindow};

use crate::problem::Result;

/// Prints a line when the page has loaded, and lasts until standard input closes.
pub fn open(app: &AppHandle) -> Result<()> {
    WebviewWindow::builder(app, "practice", WebviewUrl::App("practice.html".into()))
        .title(clicker_desktop::PRACTICE_TITLE)
        .inner_size(720.0, 520.0)
        .center()
        .on_page_load(|_, load| {
            if load.event() == PageLoadEvent::Finished {
                writeln!(stdout(), "loaded").ok();
            }
        })
        .build()?;
    let app = app.clone();
    std::thread::spawn(move || {
        std::io::copy(&mut stdin(), &mut std::io::sink()).ok();
        app.exit(0);
    });
    Ok(())
}
