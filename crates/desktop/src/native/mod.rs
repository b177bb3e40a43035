//! macOS and Windows: xcap for pixels, xa11y for the tree and enigo for input. Each has one module for the rest.

#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod rules;
mod selection;
mod tree;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, io, iter, thread};

use clicker_screen::{Capture, Desk, Frame, Handle, Point, Rect, Tree, Window};
use enigo::{Direction, Enigo, Key, Keyboard, Settings};
use image::RgbaImage;
#[cfg(windows)]
pub use os::place_pointer;
pub use selection::{Saved, Selection};

use self::tree::Elements;
use crate::desktop::{Hands, Proceed};
use crate::gate::Pass;
use crate::stack::{Kind, Stack, Surface};
use crate::{Address, Chord, Desktop, Error, Result};

/// How long an app may take to draw itself or to come forward.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Session {
    address: Address,
    /// The processes that may be the terminal that Clicker was started from.
    ancestors: Vec<u32>,
    elements: Elements,
}

impl Session {
    pub fn connect(address: &Address) -> Result<Self> {
        if address.is_private() {
            return Err(Error::Unsupported("a private desktop"));
        }
        os::prepare()?;
        let below_shell = lineage(std::process::id()).skip(1).take_while(|(_, name)| name != os::SHELL);
        let ancestors = below_shell.map(|(pid, _)| pid).collect();
        Ok(Self { address: address.clone(), ancestors, elements: Elements::new(address.tree_limit) })
    }
}

/// A process and its ancestors, with their programs' names.
fn lineage(pid: u32) -> impl Iterator<Item = (u32, String)> {
    let about = |pid| os::process(pid).map(|(parent, name)| (pid, parent, name));
    iter::successors(about(pid), move |&(_, parent, _)| about(parent)).take(64).map(|(pid, _, name)| (pid, name))
}

/// Neither system limits how long a call into a frozen app takes, so it runs on a thread that can be left behind.
fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (sender, done) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    done.recv_timeout(limit).map_err(|_| Error::NotResponding)
}

pub fn descends_from(pid: u32, ancestor: u32) -> bool {
    lineage(pid).any(|(pid, _)| pid == ancestor)
}

/// The temporary folder is the user's own on both systems.
pub fn runtime_folder() -> io::Result<PathBuf> {
    let folder = std::env::temp_dir().join("clicker");
    fs::create_dir_all(&folder).map(|()| folder)
}

/// A window's own pixels, or else the screen's in its place. xcap does not list a menu on Windows, some windows there
/// give a blank, and the menu bar on macOS is see-through.
fn pixels(stack: &Stack, surface: &Surface, app: Option<u32>) -> xcap::XCapResult<RgbaImage> {
    let listed = xcap::Window::all()?.into_iter().find(|window| window.id().ok() == Some(surface.window.id));
    match listed.filter(|_| surface.kind != Kind::MenuBar).map(|window| window.capture_image()) {
        Some(Ok(own)) if own.pixels().any(|pixel| *pixel != own[(0, 0)]) => Ok(own),
        Some(blank) => from_screen(stack, &surface.window, app).or(blank),
        None => from_screen(stack, &surface.window, app),
    }
}

/// Only if nothing is over it but the app's own menus.
fn from_screen(stack: &Stack, &Window { id, bounds, .. }: &Window, app: Option<u32>) -> xcap::XCapResult<RgbaImage> {
    let is_foreign = |other: &&Surface| other.window.pid != app || other.kind == Kind::App;
    let mut in_front = stack.0.iter().take_while(|other| other.window.id != id).filter(is_foreign);
    if in_front.any(|other| other.window.bounds.intersection(bounds).is_some()) {
        return Err(xcap::XCapError::new("another window covers it"));
    }
    let monitor = xcap::Monitor::from_point(bounds.x, bounds.y)?;
    let (x, y) = (bounds.x.abs_diff(monitor.x()?), bounds.y.abs_diff(monitor.y()?));
    monitor.capture_region(x, y, bounds.width as u32, bounds.height as u32)
}

impl Desktop for Session {
    fn address(&self) -> &Address {
        &self.address
    }

    fn monitors(&self) -> Result<Vec<Rect<Desk>>> {
        let bounds = |m: &xcap::Monitor| Ok(Rect::new(m.x()?, m.y()?, m.width()? as i32, m.height()? as i32));
        xcap::Monitor::all().and_then(|all| all.iter().map(bounds).collect()).map_err(Error::system)
    }

    fn pointer(&self) -> Result<Point<Desk>> {
        os::pointer()
    }

    fn capture(&self, window: &Window) -> Result<Capture> {
        let (stack, id) = (self.stack()?, window.id);
        within(PATIENCE, move || {
            let family = stack.family(id)?;
            let read = |surface| pixels(&stack, surface, family[0].window.pid);
            let parts = family[1..].iter().filter_map(|&part| Some((part, read(part).ok()?))).collect();
            Ok(rules::compose(family[0].window.clone(), read(family[0]).map_err(Error::system)?, parts))
        })?
    }

    fn capture_screen(&self) -> Result<Frame> {
        Err(Error::Unsupported("a private desktop"))
    }

    fn tree(&self, capture: &Capture) -> Tree {
        self.elements.tree(capture)
    }

    fn tree_trouble(&self) -> Option<String> {
        self.can_act().err().map(|refusal| refusal.to_string())
    }

    fn value(&self, node: &Handle) -> Result<Option<String>> {
        self.elements.value(node)
    }

    fn can_act(&self) -> Result<()> {
        enigo().map(drop)
    }

    fn stack(&self) -> Result<Stack> {
        let mut surfaces = os::surfaces()?;
        for surface in &mut surfaces {
            let Window { pid, app, bounds, id, title } = &surface.window;
            let is_ours = ["clicker", "clicker-inspect"].contains(&app.to_lowercase().as_str());
            if *pid == Some(std::process::id()) || (is_ours && title != crate::PRACTICE_TITLE) {
                surface.kind = Kind::Clicker;
            } else if pid.is_some_and(|pid| self.ancestors.contains(&pid)) || os::console() == Some(*id) {
                surface.kind = Kind::Terminal;
            }
            (surface.frame, surface.frame_bounds, surface.drawn_bounds) = (*id, *bounds, *bounds);
        }
        surfaces.retain(|surface| !surface.window.bounds.is_empty());
        Ok(Stack(surfaces))
    }

    fn hands(&self, _: Pass) -> Result<Box<dyn Hands + '_>> {
        Ok(Box::new(NativeHands { session: self, enigo: enigo()? }))
    }
}

fn enigo() -> Result<Enigo> {
    Enigo::new(&Settings::default()).map_err(|error| match error {
        enigo::NewConError::NoPermission => Error::Permission("Accessibility"),
        other => Error::system(other),
    })
}

/// enigo releases what is held when it is dropped.
struct NativeHands<'a> {
    session: &'a Session,
    enigo: Enigo,
}

impl Hands for NativeHands<'_> {
    fn enigo(&mut self) -> &mut Enigo {
        &mut self.enigo
    }

    fn activate(&self, window: &Window) -> Result<()> {
        os::activate(window)
    }

    fn await_app(&self, window: &Window, _: Proceed) -> Result<()> {
        os::await_app(window)
    }

    fn swaps_buttons(&self) -> bool {
        os::swaps_buttons()
    }

    fn focus(&self) -> Result<Option<u32>> {
        os::focus()
    }

    fn surface_at(&self, stack: &Stack, point: Point<Desk>) -> Result<Option<u32>> {
        let solid = stack.0.iter().filter(|surface| surface.kind != Kind::Tooltip).map(|surface| &surface.window);
        Ok(solid.filter(|window| window.bounds.contains(point)).map(|window| window.id).next())
    }

    fn hold(&mut self, modifier: Key) -> Result<()> {
        Ok(self.enigo.key(modifier, Direction::Press)?)
    }

    fn chord(&mut self, chord: &Chord, proceed: Proceed) -> Result<()> {
        let key = os::locate(chord.key)?;
        proceed()?;
        chord.modifiers.iter().try_for_each(|&modifier| self.hold(modifier))?;
        Ok(self.enigo.key(key, Direction::Click)?)
    }

    fn write(&mut self, text: &str, proceed: Proceed) -> Result<()> {
        let window = self.focus()?;
        for character in text.chars() {
            proceed()?;
            if self.focus()? != window {
                return Err(Error::FocusLost);
            }
            match character {
                '\n' => self.enigo.key(Key::Return, Direction::Click)?,
                '\t' => self.enigo.key(Key::Tab, Direction::Click)?,
                _ => self.enigo.text(&character.to_string())?,
            }
        }
        Ok(())
    }

    fn press(&self, node: &Handle) -> Result<()> {
        self.session.elements.with(node, |element| element.press())
    }

    fn reveal(&self, node: &Handle) -> Result<()> {
        self.session.elements.with(node, os::reveal)
    }
}
