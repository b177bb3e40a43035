//! 3, 2, 1: the app steps aside while the user brings a window to the front.

use std::time::Duration;

use clicker_desktop::KillSwitch;
use clicker_screen::Window;

use crate::app::MainWindow;
use crate::overlay::{Held, Overlay, Press};
use crate::problem::Result;
use crate::session::Session;

/// Counts down, gives the front window to `then`, and brings the app back however that ends.
/// On a private desktop the app is not in the way, and on Wayland it could not come back, so nothing is waited for.
pub fn on_front_window<T>(session: &Session, seconds: u32, then: impl FnOnce(Window) -> Result<T>) -> Result<T> {
    let (desktop, main) = (session.desktop()?, MainWindow::of(&session.app));
    if desktop.address().is_private() || desktop.address().is_wayland() {
        return then(desktop.target(None)?);
    }
    let cancel = KillSwitch::new();
    let held = Held::take(&session.app, {
        let cancel = cancel.clone();
        move |press| {
            if let Press::Stop(stop) = press {
                cancel.trip(stop);
            }
        }
    })?;
    let count = || {
        if seconds > 0 {
            main.step_aside()?;
        }
        for seconds in (1..=seconds).rev() {
            held.show(Overlay::Countdown { seconds })?;
            cancel.sleep(Duration::from_secs(1))?;
        }
        drop(held);
        then(desktop.target(None)?)
    };
    let result = count();
    main.come_back()?;
    result
}
