//! macOS and Windows: xcap for pixels, xa11y for the tree and enigo for input. Each has one file for the rest.

#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod selection;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io, iter};

use clicker_screen::{Capture, Desk, Frame, Handle, Placement, Point, Rect, Tree, Window};
use enigo::{Direction, Enigo, Key, Keyboard, Settings};
use image::buffer::ConvertBuffer;
use image::{RgbaImage, imageops};
#[cfg(windows)]
pub use os::place_pointer;
pub use selection::{Saved, Selection};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use self::tree::Elements;
use crate::desktop::{Hands, Proceed};
use crate::gate::Pass;
use crate::stack::{Kind, Stack, Surface};
use crate::{Address, Chord, Desktop, Error, Result};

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
    let (mut system, mut next) = (System::new().ok(), Some(Pid::from_u32(pid)));
    let step = move || {
        let (pid, system) = (next?, system.as_mut()?);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, ProcessRefreshKind::nothing());
        let process = system.process(pid)?;
        next = process.parent();
        Some((pid.as_u32(), process.name().to_string_lossy().to_lowercase()))
    };
    iter::from_fn(step).take(64)
}

pub fn descends_from(pid: u32, ancestor: u32) -> bool {
    lineage(pid).any(|(pid, _)| pid == ancestor)
}

/// The temporary folder is the user's own on both systems.
pub fn runtime_folder() -> io::Result<PathBuf> {
    let folder = std::env::temp_dir().join("clicker");
    fs::create_dir_all(&folder).map(|()| folder)
}

/// A window's own pixels. xcap does not list a menu on Windows, which is read from the screen if nothing is over it.
fn pixels(stack: &Stack, surface: &Surface) -> xcap::XCapResult<RgbaImage> {
    let Window { id, bounds, .. } = surface.window;
    if let Some(window) = xcap::Window::all()?.into_iter().find(|window| window.id().ok() == Some(id)) {
        return window.capture_image();
    }
    let mut in_front = stack.0.iter().take_while(|other| other.window.id != id);
    if in_front
        .any(|other| other.window.pid != surface.window.pid && other.window.bounds.intersection(bounds).is_some())
    {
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
        let stack = self.stack()?;
        let family = stack.family(window.id)?;
        let (window, main) = (family[0].window.clone(), pixels(&stack, family[0]).map_err(Error::system)?);
        // A Retina display has two pixels to the unit; Windows counts in pixels at every scale.
        let scale = (f64::from(main.width()) / f64::from(window.bounds.width)).round().max(1.0);
        let popups = family[1..].iter().filter_map(|popup| Some((popup.window.bounds, pixels(&stack, popup).ok()?)));
        let layers: Vec<_> = iter::once((window.bounds, main)).chain(popups).collect();
        let whole = layers.iter().fold(window.bounds, |whole, (bounds, _)| whole.union(*bounds));
        let placement = Placement { origin: Point::new(whole.x, whole.y), scale };
        let size = placement.to_pixels(whole);
        let mut canvas = RgbaImage::new(size.width as u32, size.height as u32);
        for (bounds, image) in &layers {
            let at = placement.to_pixels(*bounds);
            imageops::replace(&mut canvas, image, at.x.into(), at.y.into());
        }
        let popups = layers[1..].iter().map(|(bounds, _)| placement.to_pixels(*bounds)).collect();
        Ok(Capture { frame: Arc::new(canvas.convert()), window, placement, popups })
    }

    fn capture_screen(&self) -> Result<Frame> {
        Err(Error::Unsupported("a private desktop"))
    }

    fn tree(&self, capture: &Capture) -> Tree {
        self.elements.tree(capture)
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
            } else if pid.is_some_and(|pid| self.ancestors.contains(&pid)) {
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
        self.session.elements.activate(window)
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
        proceed()?;
        chord.modifiers.iter().try_for_each(|&modifier| self.hold(modifier))?;
        Ok(self.enigo.key(chord.key, Direction::Click)?)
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
        self.session.elements.with(node, |element| element.scroll_into_view())
    }
}
