//! The accessibility tree on Linux.

mod bus;
mod frames;
mod hit;
mod read;
mod search;
mod walk;
mod words;

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use clicker_screen::{Capture, Handle, Tree};
use zbus::connection::Builder;

pub use self::bus::Bus;
use self::bus::*;
use self::read::{Reader, Toolkit};
use super::x11::X11;
use crate::stack::Stack;
use crate::{Address, Error, Result};

const NO_BUS: &str = "there is no accessibility bus, so only OCR is used. Install at-spi2-core and log in again";
const SWITCHED_OFF: &str = "accessibility is off, so browsers and Qt apps have no tree. Run `gsettings set \
    org.gnome.desktop.interface toolkit-accessibility true`, then start them again";

#[derive(Default)]
pub struct Accessibility {
    lines: Mutex<Option<Lines>>,
    browsers: Mutex<Browsers>,
}

/// What one walk leaves for the next to know of Chromium and the apps made of it.
#[derive(Default)]
struct Browsers {
    /// Those whose trees have been waited for.
    woken: HashSet<String>,
    /// The page that was walked last.
    page: Option<Object>,
}

const HASTEN_LIMIT: Duration = Duration::from_millis(40);

impl Accessibility {
    /// The bus, with the tree's time limit running. A bus that was lost is looked for again.
    pub fn bus(&self, x: &X11, address: &Address) -> Option<Bus> {
        let deadline = Instant::now() + address.tree_limit;
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let alive = |bus: &Bus| bus.one::<String>(daemon("GetId", &())).is_some();
        let open = |at: String| Bus::open(Builder::address(at.as_str()), deadline);
        let ask_session = || {
            let (session, launcher) = launcher(address, deadline)?;
            session.one(launcher.call("org.a11y.Bus", "GetAddress", &()))
        };
        // Apps take the display's word before the session's.
        let bus = (lines.take().map(|known| Bus::new(known, deadline)).filter(alive))
            .or_else(|| open(x.text(x.root, x.atoms.AT_SPI_BUS).ok()?))
            .or_else(|| open(ask_session()?))?;
        *lines = Some(bus.lines.clone());
        Some(bus)
    }

    fn browsers(&self) -> MutexGuard<'_, Browsers> {
        self.browsers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn hasten(&self) -> Option<()> {
        let page = self.browsers().page.clone()?;
        let lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner).clone()?;
        Reader { bus: &Bus::new(lines, Instant::now() + HASTEN_LIMIT), toolkit: Toolkit::Chromium }.hasten(&page)
    }

    pub fn tree(&self, bus: Option<Bus>, stack: Result<Stack>, capture: &Capture, limit: Duration) -> Tree {
        let read = || {
            let (mut bus, stack) = (bus.ok_or(NO_BUS)?, stack.map_err(|error| error.to_string())?);
            walk::tree(&mut bus, &stack, capture, limit, self)
        };
        read().unwrap_or_else(|note| Tree { notes: vec![note], ..Tree::default() })
    }
}

/// The session bus, and the service on it that starts the accessibility bus and holds its settings.
fn launcher(address: &Address, deadline: Instant) -> Option<(Bus, Object)> {
    let session = address.session_bus.as_deref().map_or_else(Builder::session, Builder::address);
    Some((Bus::open(session, deadline)?, Object::new("org.a11y.Bus", "/org/a11y/bus")?))
}

pub fn trouble(bus: Option<Bus>, address: &Address) -> Option<&'static str> {
    let is_enabled = || {
        let (session, launcher) = launcher(address, Instant::now() + address.tree_limit)?;
        session.property::<bool>(launcher.get("org.a11y.Status", "IsEnabled"))
    };
    if bus.is_none() { Some(NO_BUS) } else { (is_enabled() != Some(true)).then_some(SWITCHED_OFF) }
}

fn daemon(method: &str, arguments: &(impl serde::Serialize + zbus::zvariant::DynamicType)) -> Call {
    Object::new("org.freedesktop.DBus", "/org/freedesktop/DBus")?.call("org.freedesktop.DBus", method, arguments)
}

/// Does one thing to one node, and says why if that gives nothing.
fn with_node<T>(bus: Option<Bus>, node: &Handle, work: impl FnOnce(&Bus, Object) -> Option<T>) -> Result<T> {
    let bus = bus.ok_or_else(|| Error::Node("the accessibility bus is gone".into()))?;
    Object::of(node).and_then(|object| work(&bus, object)).ok_or_else(|| match bus.late.get() {
        true => Error::NotResponding,
        false => Error::Node("it is gone, or its app refused".into()),
    })
}

pub fn value(bus: Option<Bus>, node: &Handle) -> Result<Option<String>> {
    with_node(bus, node, |bus, object| {
        Reader { bus, toolkit: Toolkit::of(bus, &object)? }.value(object).filter(|_| !bus.late.get())
    })
}

pub fn has_focus(bus: Option<Bus>, node: &Handle) -> Option<bool> {
    let states = with_node(bus, node, |bus, object| bus.one::<words::States>(object.call(ACCESSIBLE, "GetState", &())));
    Some(states.ok()?.has(atspi::State::Focused))
}

pub fn is_covered(bus: Option<Bus>, node: &Handle, spot: (f64, f64)) -> Option<bool> {
    with_node(bus, node, |bus, object| Reader { bus, toolkit: Toolkit::of(bus, &object)? }.is_covered(object, spot))
        .ok()
}

pub fn press(bus: Option<Bus>, node: &Handle) -> Result<()> {
    with_node(bus, node, |bus, object| bus.one::<bool>(object.call(ACTION, "DoAction", &0))?.then_some(()))
}

pub fn reveal(bus: Option<Bus>, node: &Handle) -> Result<()> {
    with_node(bus, node, |bus, object| {
        let (done, anywhere) = (|call| bus.one(call) == Some(true), 6u32);
        // GTK cannot be asked to scroll, but follows the focus.
        (done(object.call(COMPONENT, "ScrollTo", &anywhere)) || done(object.call(COMPONENT, "GrabFocus", &())))
            .then_some(())
    })
}
