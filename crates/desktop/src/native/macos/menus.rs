//! What xa11y leaves out of an app on macOS: its menu bar, its context menus, and the switch that wakes its tree.
#![expect(unsafe_code, reason = "each function takes references that are held, and gives one that is then owned")]

use std::ptr;

use clicker_screen::{Desk, Rect};
use core_foundation::array::CFArray;
use core_foundation::base::{CFType, CFTypeRef, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::string::{CFString, CFStringRef};

use crate::native::tree::MenuEntry;

#[link(name = "ApplicationServices", kind = "framework")]
unsafe extern "C" {
    fn AXUIElementCreateApplication(pid: i32) -> CFTypeRef;
    fn AXUIElementCopyAttributeValue(element: CFTypeRef, name: CFStringRef, value: *mut CFTypeRef) -> i32;
    fn AXUIElementSetAttributeValue(element: CFTypeRef, name: CFStringRef, value: CFTypeRef) -> i32;
    fn AXValueGetValue(value: CFTypeRef, kind: u32, pair: *mut [f64; 2]) -> u8;
}

const POINT: u32 = 1;
const SIZE: u32 = 2;
const DEEPEST: u8 = 8;

struct Element(CFType);

impl Element {
    fn app(pid: u32) -> Self {
        Self(unsafe { CFType::wrap_under_create_rule(AXUIElementCreateApplication(pid as i32)) })
    }

    fn get(&self, name: &str) -> Option<CFType> {
        let (name, mut value) = (CFString::new(name), ptr::null());
        unsafe { AXUIElementCopyAttributeValue(self.0.as_CFTypeRef(), name.as_concrete_TypeRef(), &raw mut value) };
        (!value.is_null()).then(|| unsafe { CFType::wrap_under_create_rule(value) })
    }

    fn text(&self, name: &str) -> String {
        self.get(name).and_then(|text| text.downcast::<CFString>()).map(|text| text.to_string()).unwrap_or_default()
    }

    fn is(&self, name: &str) -> bool {
        self.get(name).and_then(|flag| flag.downcast::<CFBoolean>()).is_some_and(bool::from)
    }

    fn children(&self) -> Vec<Self> {
        let Some(all) = self.get("AXChildren").and_then(|all| all.downcast::<CFArray>()) else { return Vec::new() };
        all.iter().map(|child| Self(unsafe { CFType::wrap_under_get_rule(*child) })).collect()
    }

    fn bounds(&self) -> Option<Rect<Desk>> {
        let pair = |name, kind| {
            let (value, mut pair) = (self.get(name)?, [0.0; 2]);
            (unsafe { AXValueGetValue(value.as_CFTypeRef(), kind, &raw mut pair) } != 0).then_some(pair)
        };
        let ([x, y], [width, height]) = (pair("AXPosition", POINT)?, pair("AXSize", SIZE)?);
        Some(Rect::new(x as i32, y as i32, width as i32, height as i32)).filter(|bounds| !bounds.is_empty())
    }

    /// The entries of a bar or menu that are drawn. Only the selected one can have a menu open.
    fn entries(&self, depth: u8, all: &mut Vec<MenuEntry>) {
        for entry in self.children() {
            let (name, is_open) = (entry.text("AXTitle"), entry.is("AXSelected") && depth < DEEPEST);
            let Some(bounds) = entry.bounds().filter(|_| !name.is_empty()) else { continue };
            let checked = !entry.text("AXMenuItemMarkChar").is_empty();
            all.push(MenuEntry { name, bounds, enabled: entry.is("AXEnabled"), checked });
            if is_open {
                entry.children().iter().for_each(|menu| menu.entries(depth + 1, all));
            }
        }
    }
}

pub fn menu_entries(pid: u32) -> Vec<MenuEntry> {
    let (mut menus, mut all) = (Element::app(pid).children(), Vec::new());
    menus.retain(|child| ["AXMenuBar", "AXMenu"].contains(&child.text("AXRole").as_str()));
    menus.iter().for_each(|menu| menu.entries(0, &mut all));
    all
}

/// Electron builds a tree only once it is asked to. Other apps refuse the request.
pub fn wake(pid: u32) {
    let (app, name, yes) = (Element::app(pid), CFString::new("AXManualAccessibility"), CFBoolean::true_value());
    unsafe { AXUIElementSetAttributeValue(app.0.as_CFTypeRef(), name.as_concrete_TypeRef(), yes.as_CFTypeRef()) };
}
