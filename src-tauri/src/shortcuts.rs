//! Global shortcuts. Each is held only while it has a use, so that other Clicker processes can have it otherwise.

use clicker_desktop::Stop;
use clicker_engine::run::Control;
use clicker_engine::settings::Shortcuts;
use tauri::{AppHandle, Manager};
use tauri_plugin_global_shortcut::{GlobalShortcutExt, ShortcutState};

use crate::overlay::{OverlayWindow, Press};
use crate::problem::{Code, Problem, Result};

/// Dropping it gives the keys back.
pub struct Shortcut {
    app: AppHandle,
    pub keys: String,
}

impl Shortcut {
    /// `purpose` completes "the shortcut to …".
    pub fn hold(
        app: &AppHandle,
        keys: &str,
        purpose: &str,
        act: impl Fn(&AppHandle) + Send + Sync + 'static,
    ) -> Result<Self> {
        let held = app.global_shortcut().on_shortcut(keys, move |app, _, event| {
            if event.state == ShortcutState::Pressed {
                act(app);
            }
        });
        held.map(|()| Self { app: app.clone(), keys: keys.to_owned() }).map_err(|_| {
            let fix = "Close the program that holds it, or choose other keys in the settings";
            Problem::new(Code::Shortcut, format!("{keys}, the shortcut to {purpose}, could not be had. {fix}."))
        })
    }

    /// Those that steer a run. One that cannot be had does not keep the others from working.
    pub fn for_run(app: &AppHandle, keys: &Shortcuts) -> [Result<Self>; 4] {
        let pressing = |keys, purpose, press: fn(&OverlayWindow) -> Press| {
            Self::hold(app, keys, purpose, move |app| {
                let overlay = app.state::<OverlayWindow>();
                overlay.press(press(&overlay));
            })
        };
        [
            pressing(&keys.stop, "stop", |_| Press::Stop(Stop::Shortcut)),
            pressing(&keys.step, "step", |_| Press::Control(Control::Step)),
            pressing(&keys.overrule, "overrule", |_| Press::Control(Control::AimNext)),
            pressing(&keys.pause, "pause", |overlay| {
                Press::Control(if overlay.is_paused() { Control::Continue } else { Control::Pause })
            }),
        ]
    }
}

impl Drop for Shortcut {
    fn drop(&mut self) {
        // Twice, since on X11 the library leaves its request unsent until it makes the next.
        for _ in 0..2 {
            // Fails when the app is closing, which gives the keys back anyway.
            let _ = self.app.global_shortcut().unregister(self.keys.as_str());
        }
    }
}
