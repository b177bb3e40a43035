//! The X server's windows, as a [`Stack`].

use std::collections::HashMap;

use clicker_screen::{Rect, Window};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, MapState, WindowClass};

use super::process::{self, Terminal};
use super::x11::X11;
use crate::stack::{Kind, Stack, Surface};
use crate::{Error, Result};

/// Toolkits keep tiny helper windows mapped.
const SMALLEST: i32 = 4;

pub fn stack(x: &X11, terminal: &Terminal) -> Result<Stack> {
    let listed = x.property(x.root, x.atoms._NET_CLIENT_LIST)?;
    let has_list = listed.type_ != x11rb::NONE;
    let clients: HashMap<u32, u32> =
        listed.value32().into_iter().flatten().filter_map(|client| Some((x.lineage(client).last()?, client))).collect();
    let frames = x.conn.query_tree(x.root)?.reply()?.children;
    let asked: Vec<_> = frames.iter().map(|&frame| x.conn.get_window_attributes(frame)).collect::<Result<_, _>>()?;
    let mut surfaces = Vec::new();
    for (&frame, attributes) in frames.iter().zip(asked).rev() {
        let Ok(attributes) = attributes.reply() else { continue };
        if attributes.map_state != MapState::VIEWABLE || attributes.class == WindowClass::INPUT_ONLY {
            continue;
        }
        let (id, kind) = match clients.get(&frame) {
            Some(&client) => (client, Kind::App),
            None if attributes.override_redirect => (frame, Kind::Menu),
            None if has_list => (frame, Kind::Shell),
            None => (client_in(x, frame).unwrap_or(frame), Kind::App),
        };
        match surface(x, terminal, id, frame, kind) {
            Ok(surface) => surfaces.extend(surface),
            Err(Error::WindowGone) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(Stack(surfaces))
}

/// For a window manager that frames windows and does not list them, as weston's.
fn client_in(x: &X11, frame: u32) -> Option<u32> {
    let children = x.conn.query_tree(frame).ok()?.reply().ok()?.children;
    children.into_iter().find(|&child| x.numbers(child, x.atoms.WM_STATE).is_ok_and(|state| !state.is_empty()))
}

fn surface(x: &X11, terminal: &Terminal, id: u32, frame: u32, kind: Kind) -> Result<Option<Surface>> {
    let atoms = &x.atoms;
    let drawn_bounds = x.bounds(id)?;
    let state = x.numbers(id, atoms._NET_WM_STATE)?;
    if drawn_bounds.width.min(drawn_bounds.height) < SMALLEST || state.contains(&atoms._NET_WM_STATE_HIDDEN) {
        return Ok(None);
    }
    let bounds = match x.numbers(id, atoms._GTK_FRAME_EXTENTS)?[..] {
        [left, right, top, bottom] => {
            let [left, right, top, bottom] = [left, right, top, bottom].map(|edge| i32::from(edge as u16));
            let all = drawn_bounds;
            Rect::from_edges(all.x + left, all.y + top, all.right() - right, all.bottom() - bottom)
        }
        _ => drawn_bounds,
    };
    let title = match x.text(id, atoms._NET_WM_NAME)? {
        title if title.is_empty() => x.text(id, AtomEnum::WM_NAME)?,
        title => title,
    };
    let class = x.text(id, AtomEnum::WM_CLASS)?;
    let mut names = class.split_terminator('\0');
    let (pid, types) = (x.pid(id), x.numbers(id, atoms._NET_WM_WINDOW_TYPE)?);
    let shell =
        [atoms._NET_WM_WINDOW_TYPE_DESKTOP, atoms._NET_WM_WINDOW_TYPE_DOCK, atoms._NET_WM_WINDOW_TYPE_NOTIFICATION];
    let is_ours = names.clone().any(|name| name.eq_ignore_ascii_case("clicker-inspect"));
    let kind = if pid == Some(std::process::id()) || (is_ours && title != crate::PRACTICE_TITLE) {
        Kind::Clicker
    } else if terminal.owns(id, pid) {
        Kind::Terminal
    } else if types.iter().any(|kind| shell.contains(kind)) {
        Kind::Shell
    } else if types.contains(&atoms._NET_WM_WINDOW_TYPE_TOOLTIP) {
        Kind::Tooltip
    } else {
        kind
    };
    let app = names.next_back().map(str::to_owned).filter(|class| !class.is_empty()).or_else(|| process::name(pid?));
    Ok(Some(Surface {
        window: Window { id, pid, app: app.unwrap_or_default(), title, bounds },
        kind,
        owner: x.numbers(id, AtomEnum::WM_TRANSIENT_FOR)?.pop(),
        modal: state.contains(&atoms._NET_WM_STATE_MODAL),
        frame,
        frame_bounds: x.bounds(frame)?,
        drawn_bounds,
    }))
}
