//! The target of a held action, outlined on the real screen.
//!
//! The outline is a window cut to a thin frame, with no input region, so it cannot take a click. A capture reads the
//! target's own pixels, so it cannot enter one. Only X11 gives both without a compositor; elsewhere there is none.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use clicker_desktop::{Address, Desktop};
use clicker_screen::{Desk, Point, Rect, Scene};
use tauri::AppHandle;

use crate::app::MainWindow;

const POLL: Duration = Duration::from_millis(150);

/// Dropping it takes it off the screen.
pub struct Outline(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Outline {
    /// It shows only while the window is in front and lies where it was captured.
    pub fn show(app: &AppHandle, desktop: Arc<dyn Desktop>, scene: &Scene, target: Rect) -> Option<Self> {
        let is_drawable = cfg!(target_os = "linux") && *desktop.address() == Address::current();
        let placement = scene.placement.filter(|_| is_drawable)?;
        let [start, end] = [Point::new(target.x, target.y), Point::new(target.right(), target.bottom())]
            .map(|at| placement.to_desk(at));
        let area = Rect::from_edges(start.x, start.y, end.x, end.y);
        let (app, window, (alive, dropped)) = (app.clone(), scene.window.clone(), mpsc::channel());
        let watch = std::thread::spawn(move || {
            // Fails only when the app is closing.
            let place = |area| drop(app.run_on_main_thread(move || draw(area)));
            let mut shown = None;
            loop {
                let front =
                    desktop.target(None).is_ok_and(|front| (front.id, front.bounds) == (window.id, window.bounds));
                let wanted = (front && !MainWindow::of(&app).has_focus()).then_some(area);
                if std::mem::replace(&mut shown, wanted) != wanted {
                    place(wanted);
                }
                if dropped.recv_timeout(POLL) != Err(RecvTimeoutError::Timeout) {
                    return place(None);
                }
            }
        });
        Some(Self(Some((alive, watch))))
    }
}

impl Drop for Outline {
    fn drop(&mut self) {
        if let Some((alive, watch)) = self.0.take() {
            drop(alive);
            watch.join().ok();
        }
    }
}

#[cfg(target_os = "linux")]
fn draw(area: Option<Rect<Desk>>) {
    use gtk::cairo::{RectangleInt, Region};
    use gtk::prelude::*;

    const GAP: i32 = 2;
    const LINE: i32 = 3;
    thread_local!(static FRAME: gtk::Window = {
        let frame = gtk::Window::builder().type_(gtk::WindowType::Popup).title("Clicker outline").app_paintable(true).build();
        frame.connect_draw(|_, pen| {
            pen.set_source_rgb(106.0 / 255.0, 88.0 / 255.0, 245.0 / 255.0);
            pen.paint().ok();
            gtk::glib::Propagation::Stop
        });
        frame.input_shape_combine_region(Some(&Region::create()));
        frame
    });
    FRAME.with(|frame| {
        let Some(area) = area else { return frame.hide() };
        let Rect::<Desk> { x, y, width, height, .. } =
            area.scale::<Desk>(1.0 / f64::from(frame.scale_factor())).inflate(GAP + LINE, GAP + LINE);
        let shape = Region::create_rectangle(&RectangleInt::new(0, 0, width, height));
        shape.subtract_rectangle(&RectangleInt::new(LINE, LINE, width - 2 * LINE, height - 2 * LINE)).ok();
        frame.shape_combine_region(Some(&shape));
        frame.move_(x, y);
        frame.resize(width, height);
        frame.show();
    });
}

#[cfg(not(target_os = "linux"))]
fn draw(_: Option<Rect<Desk>>) {}
