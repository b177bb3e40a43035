//! What only macOS can say: its windows by layer, the pointer, and which fields are secure.

mod keys;
mod menus;

use std::sync::Arc;

use clicker_screen::{Desk, Point, Rect, Window};
use core_foundation::base::{CFType, TCFType};
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_graphics::access::ScreenCaptureAccess;
use core_graphics::event::CGEvent;
use core_graphics::event_source::{CGEventSource, CGEventSourceStateID};
use core_graphics::geometry::CGRect;
use core_graphics::window::{copy_window_info, kCGWindowListExcludeDesktopElements, kCGWindowListOptionOnScreenOnly};
use objc2_app_kit::{NSPasteboard, NSWorkspace};
use xa11y::Element;

pub use self::keys::locate;
pub use self::menus::menu_entries;
use super::{rules, tree};
use crate::stack::{Kind, Surface};
use crate::{Error, Result};

/// The program that starts what the user opens.
pub const SHELL: &str = "launchd";

const NORMAL_LAYER: i64 = 0;
const MODAL_LAYER: i64 = 8;
const DOCK_LAYER: i64 = 20;
const MENU_BAR_LAYER: i64 = 24;
const MENU_LAYER: i64 = 101;
const TOOLTIP_LAYER: i64 = 103;

/// Without the permission, captures would silently show only the wallpaper.
pub fn prepare() -> Result<()> {
    let allowed = ScreenCaptureAccess.preflight() || ScreenCaptureAccess.request();
    if allowed { Ok(()) } else { Err(Error::Permission("Screen Recording")) }
}

/// A process's parent, and the name of its program. Unlike the full record, the short one is given for another user's
/// process, such as the `login` between a terminal and its shell.
#[expect(unsafe_code, reason = "the record is plain numbers, and its size is passed with it")]
pub fn process(pid: u32) -> Option<(u32, String)> {
    let (mut record, size) =
        (unsafe { std::mem::zeroed::<libc::proc_bsdshortinfo>() }, size_of::<libc::proc_bsdshortinfo>() as i32);
    let filled =
        unsafe { libc::proc_pidinfo(pid as i32, libc::PROC_PIDT_SHORTBSDINFO, 0, (&raw mut record).cast(), size) };
    let name = record.pbsi_comm.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte as u8));
    (filled == size).then(|| (record.pbsi_ppid, name.collect()))
}

/// The terminal is always an ancestor here.
pub fn console() -> Option<u32> {
    None
}

pub fn surfaces() -> Result<Vec<Surface>> {
    let list = copy_window_info(kCGWindowListOptionOnScreenOnly | kCGWindowListExcludeDesktopElements, 0);
    let list = list.ok_or_else(|| Error::NoDisplay("there is no window server".into()))?;
    #[expect(unsafe_code, reason = "the list is documented to hold dictionaries with string keys")]
    let entries = list.iter().map(|entry| unsafe { CFDictionary::wrap_under_get_rule((*entry).cast()) });
    let mut surfaces: Vec<_> = entries.filter_map(|entry| surface(&entry)).collect();
    rules::adopt_popups(&mut surfaces);
    let active = active(&surfaces).cloned();
    rules::share_menu_bar(&mut surfaces, active.as_ref());
    Ok(surfaces)
}

fn surface(entry: &CFDictionary<CFString, CFType>) -> Option<Surface> {
    let get = |key| entry.find(CFString::from_static_string(key));
    let number = |key| get(key)?.downcast::<CFNumber>()?.to_f64();
    let text = |key| get(key).and_then(|text| text.downcast::<CFString>()).map(|text| text.to_string());
    let CGRect { origin, size } = CGRect::from_dict_representation(&get("kCGWindowBounds")?.downcast()?)?;
    let layer = number("kCGWindowLayer")? as i64;
    let kind = match layer {
        // The Dock's window is as large as the screen, and lets clicks through.
        DOCK_LAYER => return None,
        NORMAL_LAYER..=MODAL_LAYER => Kind::App,
        MENU_BAR_LAYER => Kind::MenuBar,
        MENU_LAYER => Kind::Menu,
        TOOLTIP_LAYER => Kind::Tooltip,
        _ => Kind::Shell,
    };
    let window = Window {
        id: number("kCGWindowNumber")? as u32,
        pid: Some(number("kCGWindowOwnerPID")? as u32),
        app: text("kCGWindowOwnerName").unwrap_or_default(),
        title: text("kCGWindowName").unwrap_or_default(),
        bounds: Rect::new(origin.x as i32, origin.y as i32, size.width as i32, size.height as i32),
    };
    (number("kCGWindowAlpha")? > 0.0).then(|| Surface {
        window,
        kind,
        modal: layer == MODAL_LAYER,
        ..Surface::default()
    })
}

pub fn focus() -> Result<Option<u32>> {
    Ok(active(&surfaces()?).map(|window| window.id))
}

/// The front window of the active app.
fn active(surfaces: &[Surface]) -> Option<&Window> {
    // Unlike its successor, this is up to date in a process that has no run loop.
    #[expect(deprecated)]
    let active = NSWorkspace::sharedWorkspace().activeApplication();
    let pid = active.and_then(|app| app.valueForKey(objc2_foundation::ns_string!("NSApplicationProcessIdentifier")));
    let pid = pid.and_then(|pid| pid.downcast::<objc2_foundation::NSNumber>().ok()).map(|pid| pid.as_u32());
    surfaces.iter().find(|surface| surface.kind == Kind::App && surface.window.pid == pid).map(|it| &it.window)
}

pub fn activate(window: &Window) -> Result<()> {
    let window = window.clone();
    tree::ask(super::PATIENCE, move || tree::roots(&window)?.first().map_or(Ok(()), Element::activate))
}

/// A frozen app holds any question up. One with no tree refuses it at once.
pub fn await_app(window: &Window) -> Result<()> {
    let pid = window.pid.unwrap_or_default();
    super::within(super::PATIENCE, move || menus::wake(pid))
}

/// Swapped buttons are the mouse's own affair here, and do not touch events that are posted.
pub fn swaps_buttons() -> bool {
    false
}

/// A provider keeps every element that it ever gave, so each walk has its own.
pub fn app(pid: u32) -> xa11y::Result<xa11y::App> {
    menus::wake(pid);
    xa11y::App::by_pid_with(Arc::new(xa11y_macos::MacOSProvider::new()?), pid, std::time::Duration::ZERO)
}

/// xa11y's `scroll_into_view` does nothing here, and says that it went well.
pub fn reveal(element: Element) -> xa11y::Result<()> {
    element.perform_action("scroll_to_visible").or_else(|_| element.focus())
}

pub fn pointer() -> Result<Point<Desk>> {
    let event = CGEventSource::new(CGEventSourceStateID::CombinedSessionState).and_then(CGEvent::new);
    let at = event.map_err(|()| Error::system("the pointer cannot be read"))?.location();
    Ok(Point::new(at.x as i32, at.y as i32))
}

pub fn clipboard_changes() -> u64 {
    NSPasteboard::generalPasteboard().changeCount() as u64
}

pub struct Passwords;

impl Passwords {
    pub fn of(_: &Window) -> Self {
        Self
    }

    pub fn include(&self, element: &Element) -> bool {
        ["ax_role", "ax_subrole"]
            .iter()
            .any(|key| element.raw.get(*key).is_some_and(|role| role == "AXSecureTextField"))
    }
}
