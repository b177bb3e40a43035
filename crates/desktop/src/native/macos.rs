//! What only macOS can say: its windows by layer, the pointer, and which fields are secure.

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

use crate::stack::{Kind, Surface};
use crate::{Error, Result};

/// The program that starts what the user opens.
pub const SHELL: &str = "launchd";

const NORMAL_LAYER: i64 = 0;
const MODAL_LAYER: i64 = 8;
const DOCK_LAYER: i64 = 20;
const MENU_LAYER: i64 = 101;
const TOOLTIP_LAYER: i64 = 103;

/// Without the permission, captures would silently show only the wallpaper.
pub fn prepare() -> Result<()> {
    let allowed = ScreenCaptureAccess.preflight() || ScreenCaptureAccess.request();
    if allowed { Ok(()) } else { Err(Error::Permission("Screen Recording")) }
}

pub fn surfaces() -> Result<Vec<Surface>> {
    let list = copy_window_info(kCGWindowListOptionOnScreenOnly | kCGWindowListExcludeDesktopElements, 0);
    let list = list.ok_or_else(|| Error::NoDisplay("there is no window server".into()))?;
    #[expect(unsafe_code, reason = "the list is documented to hold dictionaries with string keys")]
    let entries = list.iter().map(|entry| unsafe { CFDictionary::wrap_under_get_rule((*entry).cast()) });
    Ok(entries.filter_map(|entry| surface(&entry)).collect())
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

/// The front window of the active app.
pub fn focus() -> Result<Option<u32>> {
    // Unlike its successor, this is up to date in a process that has no run loop.
    #[expect(deprecated)]
    let active = NSWorkspace::sharedWorkspace().activeApplication();
    let pid = active.and_then(|app| app.valueForKey(objc2_foundation::ns_string!("NSApplicationProcessIdentifier")));
    let pid = pid.and_then(|pid| pid.downcast::<objc2_foundation::NSNumber>().ok()).map(|pid| pid.as_u32());
    Ok(surfaces()?.iter().find(|surface| surface.kind == Kind::App && surface.window.pid == pid).map(|s| s.window.id))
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
