//! `--marker`: only the stop marker and the run's shortcuts, for a `clicker` process that has no windows.

use std::io::{Write, stdin, stdout};

use clicker_engine::marker::{FromMarker, Status, ToMarker};
use clicker_engine::settings::{Overrides, Settings};
use tauri::AppHandle;

use crate::overlay::{Held, Overlay, OverlayWindow, Press};
use crate::problem::Result;
use crate::shortcuts::Shortcut;

pub fn open(app: &AppHandle) -> Result<()> {
    // No icon in the Dock, and the target keeps the keyboard.
    #[cfg(target_os = "macos")]
    app.set_activation_policy(tauri::ActivationPolicy::Accessory)?;
    OverlayWindow::create(app, true)?;
    let app = app.clone();
    std::thread::spawn(move || {
        app.exit(serve(&app).map_err(|problem| eprintln!("error: {problem}")).map_or(2, |()| 0))
    });
    Ok(())
}

/// Lasts until standard input closes.
fn serve(app: &AppHandle) -> Result<()> {
    let held = Held::take(app, |press| match press {
        Press::Stop(stop) => tell(&FromMarker::Stop(stop)),
        Press::Control(control) => tell(&FromMarker::Control(control)),
    })?;
    held.show(Overlay::Marker(Status::default()))?;
    // Broken settings are for the process that started this one to report.
    let keys = Settings::load(Overrides::default()).map(|settings| settings.shortcuts).unwrap_or_default();
    let shortcuts = Shortcut::for_run(app, &keys);
    tell(&FromMarker::Ready { note: shortcuts.iter().find_map(|held| held.as_ref().err()).map(ToString::to_string) });

    for line in stdin().lines().map_while(std::io::Result::ok) {
        match serde_json::from_str(&line) {
            Ok(ToMarker::Status(status)) => held.show(Overlay::Marker(status))?,
            Ok(ToMarker::StepAside(area)) => held.step_aside(area)?,
            Err(error) => eprintln!("ignored a line that is no message for the marker: {error}"),
        }
    }
    Ok(())
}

fn tell(message: &FromMarker) {
    // If nobody is reading, standard input is about to close too.
    let _ = writeln!(stdout(), "{}", serde_json::json!(message));
}
