//! What only Windows can say: its windows with their menus, the pointer on any monitor, and which fields are passwords.
#![expect(unsafe_code, reason = "Win32 checks each handle, and every buffer passed here outlives its call")]

use std::iter;
use std::time::Duration;

use clicker_screen::{Desk, Point, Rect, Window};
use enigo::Key;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use windows::Win32::Foundation::{HWND, POINT, RECT};
use windows::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE, DwmGetWindowAttribute,
};
use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, CoCreateInstance, CoIncrementMTAUsage};
use windows::Win32::System::Console::GetConsoleWindow;
use windows::Win32::System::DataExchange::GetClipboardSequenceNumber;
use windows::Win32::System::Threading::{
    OpenProcess, PROCESS_NAME_WIN32, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows::Win32::UI::Accessibility::{
    CUIAutomation, IUIAutomation, TreeScope_Descendants, UIA_IsPasswordPropertyId,
};
use windows::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
use windows::Win32::UI::Input::KeyboardAndMouse::{INPUT, SendInput};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{Owned, PWSTR};
use xa11y::{AppExt, Element, Role};

use super::tree::MenuEntry;
use crate::stack::{Kind, Surface};
use crate::{Error, Result};

/// The program that starts what the user opens.
pub const SHELL: &str = "explorer.exe";

pub fn prepare() -> Result<()> {
    // Makes every coordinate a real pixel, at any scale. It fails only if that is settled already.
    unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) }.ok();
    // The tree is read on threads that come and go, and COM must outlast them.
    unsafe { CoIncrementMTAUsage() }.map(drop).map_err(Error::system)
}

/// A process's parent, and the name of its program. This lists every process, so it is slow.
pub fn process(pid: u32) -> Option<(u32, String)> {
    let (mut system, pid) = (System::new().ok()?, Pid::from_u32(pid));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, ProcessRefreshKind::nothing());
    let process = system.process(pid)?;
    Some((process.parent().map_or(0, Pid::as_u32), process.name().to_string_lossy().to_lowercase()))
}

fn program(pid: u32) -> Option<String> {
    let process = unsafe { Owned::new(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, pid).ok()?) };
    let path = text(|buffer| {
        let (start, mut length) = (PWSTR(buffer.as_mut_ptr()), buffer.len() as u32);
        let asked = unsafe { QueryFullProcessImageNameW(*process, PROCESS_NAME_WIN32, start, &raw mut length) };
        asked.map_or(0, |()| length as i32)
    });
    Some(std::path::Path::new(&path).file_stem()?.to_string_lossy().to_lowercase())
}

/// The terminal's window. Windows Terminal is no ancestor of a shell that was started from the Start menu.
pub fn console() -> Option<u32> {
    Some(unsafe { GetAncestor(GetConsoleWindow(), GA_ROOTOWNER) }.0 as u32).filter(|&id| id != 0)
}

fn handle(window: &Window) -> HWND {
    HWND(window.id as i32 as isize as _)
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
    if is_hidden || extended.contains(WS_EX_TRANSPARENT) || attribute::<u32>(handle, DWMWA_CLOAKED) > Some(0) {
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
    let window = Window {
        id: handle.0 as u32,
        pid: Some(pid),
        app: program(pid).unwrap_or_default(),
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

/// Only the program that sent the last input may change the front window, so an empty event goes first.
pub fn activate(window: &Window) -> Result<()> {
    unsafe { SendInput(&[INPUT::default()], size_of::<INPUT>() as i32) };
    // The gate sees for itself whether the window came.
    let _ = unsafe { SetForegroundWindow(handle(window)) };
    Ok(())
}

pub fn await_app(window: &Window) -> Result<()> {
    if unsafe { IsHungAppWindow(handle(window)) }.as_bool() { Err(Error::NotResponding) } else { Ok(()) }
}

pub fn swaps_buttons() -> bool {
    unsafe { GetSystemMetrics(SM_SWAPBUTTON) != 0 }
}

/// enigo finds a letter's key by itself here.
pub fn locate(key: Key) -> Result<Key> {
    Ok(key)
}

pub fn app(pid: u32) -> xa11y::Result<xa11y::App> {
    xa11y::App::by_pid(pid, Duration::ZERO)
}

/// Menus are part of the tree here.
pub fn menu_entries(_: u32) -> Vec<MenuEntry> {
    Vec::new()
}

pub fn reveal(element: Element) -> xa11y::Result<()> {
    element.scroll_into_view().or_else(|_| element.focus())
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
            let automation: IUIAutomation = CoCreateInstance(&CUIAutomation, None, CLSCTX_INPROC_SERVER)?;
            let is_password = automation.CreatePropertyCondition(UIA_IsPasswordPropertyId, &true.into())?;
            let root = automation.ElementFromHandle(handle(window))?;
            let fields = root.FindAll(TreeScope_Descendants, &is_password)?;
            (0..fields.Length()?).map(|index| Ok(rect(fields.GetElement(index)?.CurrentBoundingRectangle()?))).collect()
        };
        Self(windows::core::Result::ok(search()))
    }

    pub fn include(&self, element: &Element) -> bool {
        // The page may have moved a little between the two readings.
        let own = super::tree::bounds(element);
        let is_one = |boxes: &Vec<Rect<Desk>>| boxes.iter().any(|&field| field == own || own.share_in(field) > 0.3);
        element.role == Role::TextField && self.0.as_ref().is_none_or(is_one)
    }
}
