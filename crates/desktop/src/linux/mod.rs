//! Linux: X11 for windows, pixels and input; AT-SPI for the tree.

mod atspi;
mod capture;
mod hands;
mod keyboard;
mod ping;
mod process;
mod selection;
mod windows;
mod x11;

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;

use clicker_screen::{Capture, Desk, Frame, Handle, Point, Rect, Tree, Window};
pub use process::descends_from;
pub use selection::{Saved, Selection};
use x11rb::protocol::xproto::ConnectionExt as _;

use self::atspi::{Accessibility, Bus};
use self::capture::Camera;
use self::hands::XHands;
use self::process::Terminal;
use self::x11::X11;
use crate::desktop::Hands;
use crate::gate::Pass;
use crate::stack::Stack;
use crate::{Address, Desktop, Error, Result};

pub struct Session {
    address: Address,
    x: X11,
    /// A connection of its own, so that the corner watch never waits behind a capture.
    pointer: X11,
    terminal: Terminal,
    camera: Camera,
    accessibility: Accessibility,
}

impl Session {
    pub fn connect(address: &Address) -> Result<Self> {
        Ok(Self {
            x: X11::connect(address)?,
            pointer: X11::connect(address)?,
            terminal: Terminal::find(address),
            camera: Camera::default(),
            accessibility: Accessibility::default(),
            address: address.clone(),
        })
    }

    fn bus(&self) -> Option<Bus> {
        self.accessibility.bus(&self.x, &self.address)
    }
}

impl Desktop for Session {
    fn address(&self) -> &Address {
        &self.address
    }

    fn monitors(&self) -> Result<Vec<Rect<Desk>>> {
        self.pointer.monitors()
    }

    fn pointer(&self) -> Result<Point<Desk>> {
        let pointer = self.pointer.conn.query_pointer(self.pointer.root)?.reply()?;
        Ok(Point::new(pointer.root_x.into(), pointer.root_y.into()))
    }

    fn capture(&self, window: &Window) -> Result<Capture> {
        self.camera.capture(&self.x, &self.stack()?, window.id)
    }

    fn capture_screen(&self) -> Result<Frame> {
        if !self.address.is_private() {
            return Err(Error::Sandbox("only a private desktop can be captured whole".into()));
        }
        capture::screen(&self.x)
    }

    fn tree(&self, capture: &Capture) -> Tree {
        self.accessibility.tree(self.bus(), self.stack(), capture, self.address.tree_limit)
    }

    fn hasten_tree(&self) {
        self.accessibility.hasten();
    }

    fn tree_trouble(&self) -> Option<String> {
        atspi::trouble(self.bus(), &self.address).map(str::to_owned)
    }

    fn value(&self, node: &Handle) -> Result<Option<String>> {
        atspi::value(self.bus(), node)
    }

    fn has_focus(&self, node: &Handle) -> Option<bool> {
        atspi::has_focus(self.bus(), node)
    }

    fn is_covered(&self, node: &Handle, spot: (f64, f64)) -> Option<bool> {
        atspi::is_covered(self.bus(), node, spot)
    }

    fn can_act(&self) -> Result<()> {
        // The environment may have been stripped, so the server is asked too. Before 23.1 only its outputs tell.
        let outputs = || self.x.monitor_names().iter().any(|name| name.starts_with("XWAYLAND"));
        if self.x.has_extension("XWAYLAND") || outputs() || self.address.wayland { Err(Error::Wayland) } else { Ok(()) }
    }

    fn stack(&self) -> Result<Stack> {
        windows::stack(&self.x, &self.terminal)
    }

    fn hands(&self, _: Pass) -> Result<Box<dyn Hands + '_>> {
        Ok(Box::new(XHands::new(self)?))
    }
}

/// Where this user's Clicker processes meet. It is not taken from the environment, which differs between them.
pub fn runtime_folder() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = PathBuf::from(format!("/tmp/clicker-{user}"));
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    let found = fs::symlink_metadata(&folder)?;
    if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!("{} is open to other users; remove it", folder.display())));
    }
    Ok(folder)
}
