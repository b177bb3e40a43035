//! What only Windows can say: its windows with their menus, the pointer on any monitor, and which fields are passwords.
#![expect(unsafe_code, reason = "Win32 checks each handle, and every buffer passed here outlives its call")]

use std::iter;

use clicker_screen::{Desk, Point, Rect, Window};
use windows::Win32::Foundation::{HWND, POINT, RECT};
use windows::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE, DwmGetWindowAttribute,
};
use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, COINIT_MULTITHREADED, CoCreateInstance, CoInitializeEx};
use windows::Win32::System::DataExchange::GetClipboardSequenceNumber;
use windows::Win32::UI::Accessibility::{
    CUIAutomation, IUIAutomation, TreeScope_Descendants, UIA_IsPasswordPropertyId,
};
use windows::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
use windows::Win32::UI::WindowsAndMessaging::*;
use xa11y::{Element, Role};

use crate::stack::{Kind, Surface};
use crate::{Error, Result};

/// The program that starts what the user opens.
pub const SHELL: &str = "explorer.exe";

/// Makes every coordinate a real pixel, at any scale. It fails only if that is settled already.
pub fn prepare() -> Result<()> {
    unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) }.ok();
    Ok(())
}

fn rect(rect: RECT) -> Rect<Desk> {
    Rect::from_edges(rect.left, rect.top, rect.right, rect.bottom)
}

fn attribute<T: Default>(window: HWND, name: DWMWINDOWATTRIBUTE) -> Option<T> {
    let mut value = T::default();
    unsafe { DwmGetWindowAttribute(window, name, (&raw mut value).cast(), size_of::<T>() as u32) }.ok().map(|()| value)
}

fn text(read: impl FnOnce(&mut [u16]) -> i32) -> String {
    let mut buffer = [0; 512];
    let length = read(&mut buffer).max(0) as usize;
    String::from_utf16_lossy(&buffer[..length])
}

pub fn surfaces() -> Result<Vec<Surface>> {
    let next = |&window: &HWND| unsafe { GetWindow(window, GW_HWNDNEXT) }.ok();
    // The order can change during the walk, which could then go round for ever.
    Ok(iter::successors(unsafe { GetTopWindow(None) }.ok(), next).take(10_000).filter_map(surface).collect())
}

fn surface(handle: HWND) -> Option<Surface> {
    let style = |handle, which| unsafe { GetWindowLongW(handle, which) } as u32;
    let (basic, extended) = (WINDOW_STYLE(style(handle, GWL_STYLE)), WINDOW_EX_STYLE(style(handle, GWL_EXSTYLE)));
    let is_hidden = !basic.contains(WS_VISIBLE) || basic.contains(WS_MINIMIZE);
    if is_hidden || extended.contains(WS_EX_TRANSPARENT) || attribute::<u32>(handle, DWMWA_CLOAKED)? != 0 {
        return None;
    }
    let kind = match text(|buffer| unsafe { GetClassNameW(handle, buffer) }).as_str() {
        "Progman" | "WorkerW" | "Shell_TrayWnd" | "Shell_SecondaryTrayWnd" => Kind::Shell,
        "tooltips_class32" => Kind::Tooltip,
        _ if extended.contains(WS_EX_TOOLWINDOW) && !basic.contains(WS_CAPTION) => Kind::Menu,
        _ => Kind::App,
    };
    let mut pid = 0;
    unsafe { GetWindowThreadProcessId(handle, Some(&raw mut pid)) };
    let program = super::lineage(pid).next().map(|(_, name)| name).unwrap_or_default();
    let window = Window {
        id: handle.0 as u32,
        pid: Some(pid),
        app: program.trim_end_matches(".exe").into(),
        // Unlike GetWindowText, this never waits for the window's thread.
        title: text(|buffer| unsafe { InternalGetWindowText(handle, buffer) }),
        bounds: rect(attribute(handle, DWMWA_EXTENDED_FRAME_BOUNDS)?),
    };
    let owner = unsafe { GetWindow(handle, GW_OWNER) }.ok();
    let modal = owner.is_some_and(|owner| WINDOW_STYLE(style(owner, GWL_STYLE)).contains(WS_DISABLED));
    Some(Surface { window, kind, owner: owner.map(|owner| owner.0 as u32), modal, ..Surface::default() })
}

pub fn focus() -> Result<Option<u32>> {
    Ok(Some(unsafe { GetForegroundWindow() }.0 as u32).filter(|&id| id != 0))
}

pub fn pointer() -> Result<Point<Desk>> {
    let mut at = POINT::default();
    unsafe { GetCursorPos(&raw mut at) }.map_err(Error::system)?;
    Ok(Point::new(at.x, at.y))
}

/// enigo reaches only the first monitor.
pub fn place_pointer(at: Point<Desk>) -> Result<()> {
    unsafe { SetCursorPos(at.x, at.y) }.map_err(Error::system)
}

pub fn clipboard_changes() -> u64 {
    unsafe { GetClipboardSequenceNumber() }.into()
}

/// The boxes of a window's password fields, which xa11y does not tell from others. If they cannot be had, every
/// field counts as one.
pub struct Passwords(Option<Vec<Rect<Desk>>>);

impl Passwords {
    pub fn of(window: &Window) -> Self {
        let search = || unsafe {
            // It fails only if this thread has COM already.
            CoInitializeEx(None, COINIT_MULTITHREADED).ok().ok();
            let automation: IUIAutomation = CoCreateInstance(&CUIAutomation, None, CLSCTX_INPROC_SERVER)?;
            let is_password = automation.CreatePropertyCondition(UIA_IsPasswordPropertyId, &true.into())?;
            let root = automation.ElementFromHandle(HWND(window.id as i32 as isize as _))?;
            let fields = root.FindAll(TreeScope_Descendants, &is_password)?;
            (0..fields.Length()?).map(|index| Ok(rect(fields.GetElement(index)?.CurrentBoundingRectangle()?))).collect()
        };
        Self(windows::core::Result::ok(search()))
    }

    pub fn include(&self, element: &Element) -> bool {
        let is_one = |boxes: &Vec<_>| boxes.contains(&super::tree::bounds(element));
        element.role == Role::TextField && self.0.as_ref().is_none_or(is_one)
    }
}
