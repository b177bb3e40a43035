//! A connection to an X server, with the small questions that everything else asks of it.

use clicker_screen::{Desk, Rect};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::ErrorKind;
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, Window};
use x11rb::rust_connection::RustConnection;

use crate::{Address, Error, Result};

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        AT_SPI_BUS,
        CLIPBOARD,
        CLIPBOARD_MANAGER,
        INCR,
        PASSWORD_HINT: b"x-kde-passwordManagerHint",
        PLAIN_TEXT: b"text/plain;charset=utf-8",
        SAVE_TARGETS,
        TARGETS,
        UTF8_STRING,
        WM_PROTOCOLS,
        WM_STATE,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

pub struct X11 {
    pub conn: RustConnection,
    pub root: Window,
    pub atoms: Atoms,
}

impl X11 {
    pub fn connect(address: &Address) -> Result<Self> {
        let display = address.display().ok_or_else(|| match address.wayland {
            true => Error::WaylandWindows,
            false => Error::NoDisplay("DISPLAY is not set".into()),
        })?;
        let (conn, screen) = x11rb::connect(Some(display))
            .map_err(|error| Error::NoDisplay(format!("cannot connect to {display} ({error})")))?;
        let (root, atoms) = (conn.setup().roots[screen].root, Atoms::new(&conn)?.reply()?);
        Ok(Self { conn, root, atoms })
    }

    pub fn has_extension(&self, name: &'static str) -> bool {
        matches!(self.conn.extension_information(name), Ok(Some(_)))
    }

    pub fn property(&self, window: Window, name: impl Into<Atom>) -> Result<GetPropertyReply> {
        Ok(self.conn.get_property(false, window, name.into(), AtomEnum::ANY, 0, 4096)?.reply()?)
    }

    pub fn numbers(&self, window: Window, name: impl Into<Atom>) -> Result<Vec<u32>> {
        Ok(self.property(window, name)?.value32().into_iter().flatten().collect())
    }

    pub fn text(&self, window: Window, name: impl Into<Atom>) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.property(window, name)?.value).into_owned())
    }

    pub fn bounds(&self, window: Window) -> Result<Rect<Desk>> {
        let (size, at) = (self.conn.get_geometry(window)?, self.conn.translate_coordinates(window, self.root, 0, 0)?);
        let (size, at) = (size.reply()?, at.reply()?);
        Ok(Rect::new(at.dst_x.into(), at.dst_y.into(), size.width.into(), size.height.into()))
    }

    /// The window, its parent and so on, short of the root.
    pub fn lineage(&self, window: Window) -> impl Iterator<Item = Window> {
        let parent = |&child: &Window| Some(self.conn.query_tree(child).ok()?.reply().ok()?.parent);
        std::iter::successors(Some(window), parent).take_while(|&window| window != self.root && window != x11rb::NONE)
    }

    /// The server's word for who made the window, which holds for popups and containers too; else the app's own.
    pub fn pid(&self, window: Window) -> Option<u32> {
        let spec = [ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID }];
        let known = || self.conn.res_query_client_ids(&spec).ok()?.reply().ok()?.ids.pop()?.value.pop();
        known().filter(|&pid| pid != 0).or_else(|| self.numbers(window, self.atoms._NET_WM_PID).ok()?.pop())
    }

    fn monitor_list(&self) -> Vec<MonitorInfo> {
        let ask = || self.conn.randr_get_monitors(self.root, true).ok()?.reply().ok();
        ask().map(|reply| reply.monitors).unwrap_or_default()
    }

    pub fn monitors(&self) -> Result<Vec<Rect<Desk>>> {
        let bounds = |m: &MonitorInfo| Rect::new(m.x.into(), m.y.into(), m.width.into(), m.height.into());
        let monitors: Vec<_> = self.monitor_list().iter().map(bounds).collect();
        Ok(if monitors.is_empty() { vec![self.bounds(self.root)?] } else { monitors })
    }

    pub fn monitor_names(&self) -> Vec<String> {
        self.monitor_list().iter().filter_map(|monitor| self.atom_name(monitor.name)).collect()
    }

    pub fn atom_name(&self, atom: Atom) -> Option<String> {
        String::from_utf8(self.conn.get_atom_name(atom).ok()?.reply().ok()?.name).ok()
    }
}

impl From<ConnectionError> for Error {
    fn from(cause: ConnectionError) -> Self {
        Self::NoDisplay(format!("the connection to it was lost ({cause})"))
    }
}

impl From<ReplyError> for Error {
    fn from(cause: ReplyError) -> Self {
        match cause {
            ReplyError::ConnectionError(cause) => cause.into(),
            ReplyError::X11Error(error) => match error.error_kind {
                ErrorKind::Window | ErrorKind::Drawable => Self::WindowGone,
                kind => Self::System(format!("{kind:?} error in {}", error.request_name.unwrap_or("an X11 request"))),
            },
        }
    }
}

impl From<ReplyOrIdError> for Error {
    fn from(cause: ReplyOrIdError) -> Self {
        Self::system(cause)
    }
}
