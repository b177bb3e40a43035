//! The small window on each monitor that stays on top and never takes the focus: the countdown, and the stop marker
//! with its bar.
//!
//! One activity at a time holds it, and gets what the user presses: on it, in the app or by shortcut.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clicker_desktop::{Address, Desktop, Stop, connect};
use clicker_engine::marker::Status;
use clicker_engine::run::Control;
use clicker_screen::{Desk, Point, Rect};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::window::Color;
use tauri::{AppHandle, Manager, Position, State, WebviewUrl, WebviewWindow};
use tauri_specta::Event;

use crate::problem::{Code, Problem, Result};

pub const LABEL: &str = "overlay";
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
    app: AppHandle,
    is_drawn: bool,
    /// The user's own. Its monitors are the kill switch's, of which the toolkit may know fewer.
    desktop: Option<Arc<dyn Desktop>>,
    /// One for each monitor that there has been.
    windows: Mutex<Vec<WebviewWindow>>,
    listener: Mutex<Option<Listener>>,
    shown: Mutex<Option<Overlay>>,
    /// Whether the latest press was made in the app, and not on the bar or by shortcut.
    from_app: AtomicBool,
}

impl OverlayWindow {
    /// Made hidden and ahead of need, so that it shows at once. Without `is_drawn`, it only passes presses on.
    pub fn create(app: &AppHandle, is_drawn: bool) -> Result<()> {
        let (windows, listener, shown) = Default::default();
        let desktop = connect(&Address::current()).ok();
        app.manage(Self {
            app: app.clone(),
            is_drawn,
            desktop,
            windows,
            listener,
            shown,
            from_app: AtomicBool::new(true),
        });
        app.state::<Self>().places().map(drop)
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

    /// A window for each monitor, since the corner of each stops a run. One that mirrors another shares its window.
    fn places(&self) -> Result<Vec<Place>> {
        // A desktop that cannot be asked still has a corner at its origin.
        let known = self.desktop.as_ref().and_then(|desktop| desktop.monitors().ok());
        let mut monitors = known.unwrap_or_else(|| vec![Rect::new(0, 0, WIDTH as i32, HEIGHT as i32)]);
        monitors.sort_by_key(|monitor| (monitor.x, monitor.y));
        monitors.dedup_by_key(|monitor| (monitor.x, monitor.y));
        monitors.retain(|_| self.is_drawn);
        self.hide_from(monitors.len());
        let mut windows = self.windows.lock();
        for number in windows.len()..monitors.len() {
            windows.push(build(&self.app, number)?);
        }
        Ok(windows.iter().zip(monitors).map(|(window, monitor)| Place::new(window.clone(), monitor)).collect())
    }

    fn hide_from(&self, first: usize) {
        // Fails only when the window has gone already.
        self.windows.lock().iter().skip(first).for_each(|window| drop(window.hide()));
    }
}

fn build(app: &AppHandle, number: usize) -> tauri::Result<WebviewWindow> {
    let window = WebviewWindow::builder(app, format!("{LABEL}-{number}"), WebviewUrl::App("overlay.html".into()))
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
    // A window manager would keep it clear of its panels and under a full-screen window, or make room for it by
    // moving the target.
    #[cfg(target_os = "linux")]
    on_x11(&window, |own| own.set_override_redirect(true))?;
    Ok(window)
}

#[cfg(target_os = "linux")]
fn on_x11(window: &WebviewWindow, change: fn(&gtk::gdk::Window)) -> tauri::Result<()> {
    use gtk::prelude::WidgetExt;

    let own = window.clone();
    window.run_on_main_thread(move || {
        if let Ok(widget) = own.gtk_window() {
            widget.realize();
            widget.window().iter().for_each(change);
        }
    })
}

/// A monitor, its window, and that window's box when it is in the stop corner.
struct Place {
    window: WebviewWindow,
    monitor: Rect<Desk>,
    corner: Rect<Desk>,
}

/// Elsewhere a desktop unit is a pixel.
const COUNTS_IN_POINTS: bool = cfg!(target_os = "macos");

impl Place {
    fn new(window: WebviewWindow, monitor: Rect<Desk>) -> Self {
        let scale = window.scale_factor().ok().filter(|_| !COUNTS_IN_POINTS).unwrap_or(1.0);
        Self {
            window,
            monitor,
            corner: Rect::new(monitor.x, monitor.y, (WIDTH * scale) as i32, (HEIGHT * scale) as i32),
        }
    }

    fn show_at(&self, Point { x, y, .. }: Point<Desk>) -> Result<()> {
        let at = if COUNTS_IN_POINTS { Position::Logical((x, y).into()) } else { Position::Physical((x, y).into()) };
        // Some systems place a window anew whenever it is shown.
        self.window.set_position(at)?;
        self.window.show()?;
        #[cfg(target_os = "linux")]
        on_x11(&self.window, gtk::gdk::Window::raise)?;
        Ok(self.window.set_position(at)?)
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
        *overlay.shown.lock() = Some(content.clone());
        content.emit(&self.0)?;
        overlay.places()?.iter().try_for_each(|place @ Place { monitor, corner, .. }| {
            place.show_at(match content {
                Overlay::Marker(_) => Point::new(corner.x, corner.y),
                Overlay::Countdown { .. } => {
                    Point::new(monitor.centre().x - corner.width / 2, monitor.y + 2 * corner.height)
                }
            })
        })
    }

    /// Clears `area` until the next [`Self::show`], by moving to another corner or, where none is free, by hiding.
    pub fn step_aside(&self, area: Rect<Desk>) -> Result<()> {
        self.overlay().places()?.iter().try_for_each(|place| match free_corner(place.monitor, place.corner, area) {
            Some(free) => place.show_at(Point::new(free.x, free.y)),
            None => Ok(place.window.hide()?),
        })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let overlay = self.overlay();
        overlay.hide_from(0);
        *overlay.shown.lock() = None;
        *overlay.listener.lock() = None;
    }
}

fn free_corner(monitor: Rect<Desk>, home: Rect<Desk>, taken: Rect<Desk>) -> Option<Rect<Desk>> {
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
    overlay.press_from(caller.label() == crate::app::MAIN, Press::Control(control));
}

/// Repeats what the overlay's page missed while it was loading. Returns whether the pointer in a corner stops a run.
#[tauri::command]
#[specta::specta]
pub fn overlay_loaded(app: AppHandle, overlay: State<OverlayWindow>) -> Result<bool> {
    let shown = overlay.shown.lock().clone();
    shown.map_or(Ok(()), |content| content.emit(&app))?;
    Ok(!Address::current().is_wayland())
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
