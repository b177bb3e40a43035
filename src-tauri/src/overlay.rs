//! The small window that stays on top and never takes the focus: the countdown, and the stop marker with its bar.
//!
//! One activity at a time holds it, and gets what the user presses: on it, in the app or by shortcut.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clicker_desktop::Stop;
use clicker_engine::marker::Status;
use clicker_engine::run::Control;
use clicker_screen::{Desk, Point, Rect};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::window::Color;
use tauri::{AppHandle, Manager, PhysicalPosition, State, WebviewUrl, WebviewWindow};
use tauri_specta::Event;

use crate::problem::{Code, Problem, Result};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 40.0;
/// Seen until the page has loaded.
const RED: Color = Color(0xd9, 0x22, 0x2a, 0xff);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, Event)]
#[serde(tag = "shows", rename_all = "snake_case")]
pub enum Overlay {
    Countdown { seconds: u32 },
    Marker(Status),
}

#[derive(Debug, Clone)]
pub enum Press {
    Stop(Stop),
    Control(Control),
}

type Listener = Arc<dyn Fn(Press) + Send + Sync>;

pub struct OverlayWindow {
    window: WebviewWindow,
    listener: Mutex<Option<Listener>>,
    shown: Mutex<Option<Overlay>>,
    /// Whether the latest press was made in the app, and not on the bar or by shortcut.
    from_app: AtomicBool,
}

impl OverlayWindow {
    /// Made hidden and ahead of need, so that it shows at once.
    pub fn create(app: &AppHandle) -> tauri::Result<()> {
        let window = WebviewWindow::builder(app, "overlay", WebviewUrl::App("overlay.html".into()))
            .title("Clicker marker")
            .inner_size(WIDTH, HEIGHT)
            .min_inner_size(WIDTH, HEIGHT)
            .max_inner_size(WIDTH, HEIGHT)
            .background_color(RED)
            .decorations(false)
            .shadow(false)
            .always_on_top(true)
            .visible_on_all_workspaces(true)
            .skip_taskbar(true)
            .closable(false)
            .focusable(false)
            .focused(false)
            .accept_first_mouse(true)
            .visible(false)
            .build()?;
        // Window managers keep ordinary windows clear of their panels, and so out of the corner.
        #[cfg(target_os = "linux")]
        gtk::prelude::GtkWindowExt::set_type_hint(&window.gtk_window()?, gtk::gdk::WindowTypeHint::Dock);
        app.manage(Self {
            window,
            listener: Mutex::default(),
            shown: Mutex::default(),
            from_app: AtomicBool::new(true),
        });
        Ok(())
    }

    pub fn press(&self, press: Press) {
        self.press_from(false, press);
    }

    fn press_from(&self, app: bool, press: Press) {
        self.from_app.store(app, Ordering::Relaxed);
        let listener = self.listener.lock().clone();
        if let Some(listener) = listener {
            listener(press);
        }
    }

    pub fn is_held(&self) -> bool {
        self.listener.lock().is_some()
    }

    pub fn check_free(&self) -> Result<()> {
        if self.is_held() { Err(busy()) } else { Ok(()) }
    }

    pub fn is_paused(&self) -> bool {
        matches!(*self.shown.lock(), Some(Overlay::Marker(Status { paused: true, .. })))
    }

    /// The monitor that the marker is on and the marker's box in its corner, in physical pixels, and how many
    /// of those make a desktop unit.
    fn layout(&self) -> Result<(Rect, Rect, f64)> {
        let monitor = self.window.primary_monitor()?.or(self.window.available_monitors()?.into_iter().next());
        let monitor =
            monitor.ok_or_else(|| Problem::new(Code::Desktop, "there is no monitor to show the marker on"))?;
        let (&PhysicalPosition { x, y }, size, scale) = (monitor.position(), monitor.size(), monitor.scale_factor());
        let corner = Rect::new(x, y, (WIDTH * scale) as i32, (HEIGHT * scale) as i32);
        let unit = if cfg!(target_os = "macos") { scale } else { 1.0 };
        Ok((Rect::of((size.width, size.height)).translate(x, y), corner, unit))
    }

    fn show_at(&self, at: Point) -> Result<()> {
        // Some window managers place a window anew whenever it is shown.
        self.window.set_position(PhysicalPosition::new(at.x, at.y))?;
        self.window.show()?;
        Ok(self.window.set_position(PhysicalPosition::new(at.x, at.y))?)
    }
}

fn busy() -> Problem {
    Problem::new(Code::Busy, "a run, a long shot or a countdown is under way; stop it first")
}

/// The overlay, held by one activity. Dropping this hides it.
pub struct Held(AppHandle);

impl Held {
    pub fn take(app: &AppHandle, listener: impl Fn(Press) + Send + Sync + 'static) -> Result<Self> {
        let overlay = app.state::<OverlayWindow>();
        let mut holder = overlay.listener.lock();
        if holder.is_some() {
            return Err(busy());
        }
        overlay.from_app.store(true, Ordering::Relaxed);
        *holder = Some(Arc::new(listener));
        Ok(Self(app.clone()))
    }

    fn overlay(&self) -> State<'_, OverlayWindow> {
        self.0.state()
    }

    pub fn is_steered_from_app(&self) -> bool {
        self.overlay().from_app.load(Ordering::Relaxed)
    }

    /// Shows it in its own place: the marker in the stop corner, the countdown at the top in the middle.
    pub fn show(&self, content: Overlay) -> Result<()> {
        let overlay = self.overlay();
        let (monitor, corner, _) = overlay.layout()?;
        *overlay.shown.lock() = Some(content.clone());
        content.emit(&self.0)?;
        overlay.show_at(match content {
            Overlay::Marker(_) => Point::new(corner.x, corner.y),
            Overlay::Countdown { .. } => {
                Point::new(monitor.centre().x - corner.width / 2, monitor.y + 2 * corner.height)
            }
        })
    }

    /// Clears `area` until the next [`Self::show`], by moving to another corner or, where none is free, by hiding.
    pub fn step_aside(&self, area: Rect<Desk>) -> Result<()> {
        let overlay = self.overlay();
        let (monitor, corner, unit) = overlay.layout()?;
        match free_corner(monitor, corner, area.scale(unit)) {
            Some(place) => overlay.show_at(Point::new(place.x, place.y)),
            None => Ok(overlay.window.hide()?),
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let overlay = self.overlay();
        // Fails only when the window has gone already.
        let _ = overlay.window.hide();
        *overlay.shown.lock() = None;
        *overlay.listener.lock() = None;
    }
}

fn free_corner(monitor: Rect, home: Rect, taken: Rect) -> Option<Rect> {
    let (right, down) = (monitor.width - home.width, monitor.height - home.height);
    let corners = [(0, 0), (right, 0), (0, down), (right, down)].map(|(x, y)| home.translate(x, y));
    corners.into_iter().find(|corner| corner.intersection(taken).is_none())
}

/// Stops the countdown or run that is under way.
#[tauri::command]
#[specta::specta]
pub fn stop(overlay: State<OverlayWindow>) {
    overlay.press(Press::Stop(Stop::Button));
}

/// Pauses, steps or answers the run that is under way.
#[tauri::command]
#[specta::specta]
pub fn control(caller: WebviewWindow, overlay: State<OverlayWindow>, control: Control) {
    overlay.press_from(caller.label() != overlay.window.label(), Press::Control(control));
}

/// Repeats what the overlay's page missed while it was loading.
#[tauri::command]
#[specta::specta]
pub fn overlay_loaded(app: AppHandle, overlay: State<OverlayWindow>) -> Result<()> {
    let shown = overlay.shown.lock().clone();
    Ok(shown.map_or(Ok(()), |content| content.emit(&app))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marker_leaves_its_corner_only_when_it_is_in_the_way_and_hides_only_when_it_must() {
        let (monitor, home) = (Rect::new(1920, 0, 1280, 800), Rect::new(1920, 0, 420, 40));
        assert_eq!(free_corner(monitor, home, Rect::new(2500, 300, 9, 9)), Some(home));
        assert_eq!(free_corner(monitor, home, Rect::new(1930, 10, 9, 9)), Some(Rect::new(2780, 0, 420, 40)));
        assert_eq!(free_corner(monitor, home, Rect::new(1920, 0, 1280, 700)), Some(Rect::new(1920, 760, 420, 40)));
        assert_eq!(free_corner(monitor, home, monitor), None);
    }
}
