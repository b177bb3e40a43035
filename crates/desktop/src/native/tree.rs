//! The accessibility tree through xa11y.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use clicker_screen::{Capture, Desk, Flag, Handle, Node, Rect, Role, Tree, Window};
use xa11y::{Element, Role as Theirs, Toggled};

use super::os::{self, Passwords};
use super::{rules, within};
use crate::prune::{self, Found, MAX_NODES};
use crate::{Error, Result};

pub struct Elements {
    limit: Duration,
    /// Those of recent walks, with whether each is a password field.
    known: Mutex<HashMap<Handle, (Element, bool)>>,
}

/// An entry of a menu or menu bar that xa11y does not reach. Only the mouse can press it.
#[cfg_attr(windows, allow(dead_code))]
pub struct MenuEntry {
    pub name: String,
    pub bounds: Rect<Desk>,
    pub enabled: bool,
    pub checked: bool,
}

pub fn bounds(element: &Element) -> Rect<Desk> {
    element.bounds.map_or_else(Rect::default, |b| Rect::new(b.x, b.y, b.width as i32, b.height as i32))
}

pub fn ask<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> xa11y::Result<T> + Send + 'static) -> Result<T> {
    within(limit, work)?.map_err(|error| Error::Node(error.to_string()))
}

/// The app's top-level element that is this window, then those that are its open menus.
pub fn roots(window: &Window) -> xa11y::Result<Vec<Element>> {
    let tops = os::app(window.pid.unwrap_or_default())?.children()?;
    let likeness = |top: &&Element| {
        let overlap = bounds(top).share_in(window.bounds).min(window.bounds.share_in(bounds(top)));
        (overlap > 0.8, top.name.as_ref() == Some(&window.title), (overlap * 1000.0) as u32)
    };
    // Of two that are as alike, the first is in front.
    let own = tops.iter().rev().max_by_key(likeness).filter(|top| likeness(top) >= (false, true, 0));
    Ok(own.into_iter().chain(tops.iter().filter(|top| own.is_some() && top.role == Theirs::Menu)).cloned().collect())
}

impl Elements {
    pub fn new(limit: Duration) -> Self {
        Self { limit, known: Mutex::default() }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Handle, (Element, bool)>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn tree(&self, capture: &Capture) -> Tree {
        let (deadline, walked) = (Instant::now() + self.limit, capture.clone());
        let (sender, steps) = mpsc::sync_channel(64);
        thread::spawn(move || {
            if let Err(error) = walk(&walked, |found, element| sender.send(Ok((found, element))).is_ok()) {
                sender.send(Err(error)).ok();
            }
        });
        let (mut all, mut notes, mut known) = (Vec::new(), Vec::new(), self.known());
        if known.len() > 4 * MAX_NODES {
            known.clear();
        }
        while notes.is_empty() {
            match steps.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Ok(_)) if all.len() == MAX_NODES => notes.push(prune::too_many()),
                // A quick app would otherwise keep the walk going for as long as it had more to say.
                Ok(Ok(_)) if Instant::now() > deadline => notes.push(prune::cut_short(self.limit)),
                Ok(Ok((found, element))) => {
                    let Node { handle, role, .. } = &found.node;
                    known.extend(element.map(|element| (handle.clone(), (element, *role == Role::PasswordField))));
                    all.push(found);
                }
                Ok(Err(error)) => notes.push(format!("there is no accessibility tree, so only OCR is used: {error}")),
                Err(mpsc::RecvTimeoutError::Timeout) => notes.push(prune::cut_short(self.limit)),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            }
        }
        if all.is_empty() && notes.is_empty() {
            notes.push("this window is not in its app's accessibility tree, so only OCR is used".into());
        }
        let tree = prune::prune(&all, capture);
        Tree { url: rules::url(&tree), notes, ..tree }
    }

    pub fn with<T: Send + 'static>(&self, node: &Handle, work: fn(Element) -> xa11y::Result<T>) -> Result<T> {
        let (element, _) = self.known().get(node).cloned().ok_or_else(|| Error::Node("it is gone".into()))?;
        ask(self.limit, move || work(element))
    }

    /// An element is a snapshot, so the field is looked up again among its siblings.
    pub fn value(&self, node: &Handle) -> Result<Option<String>> {
        if self.known().get(node).is_some_and(|&(_, secret)| secret) {
            return Ok(None);
        }
        self.with(node, |field| {
            let siblings = field.parent()?.map_or(Ok(Vec::new()), |parent| parent.children())?;
            let same = |other: &&Element| other.role == field.role && bounds(other).contains(bounds(&field).centre());
            Ok(siblings.iter().find(same).map(|again| again.value.clone().unwrap_or_default()))
        })
    }
}

/// Level by level, so that running out of time loses depth and not whole panes. Ends when `emit` says no.
fn walk(capture: &Capture, emit: impl Fn(Found, Option<Element>) -> bool) -> xa11y::Result<()> {
    let Capture { window, placement, frame, .. } = capture;
    let is_in_view = |bounds: Rect| bounds.intersection(Rect::of(frame.dimensions())).is_some();
    let mut pending: VecDeque<_> =
        (0..).zip(roots(window)?).map(|(place, root)| (None, (window.id.into(), place), root)).collect();
    let (passwords, mut index) = (Passwords::of(window), 0);

    for MenuEntry { name, bounds, enabled, checked } in os::menu_entries(window.pid.unwrap_or_default()) {
        // The bar shows another app's menus while this one is not active, and is then no part of the capture.
        let bounds = placement.to_pixels(bounds);
        if is_in_view(bounds) {
            let flags = [(Flag::Pressable, true), (Flag::Disabled, !enabled), (Flag::Checked, checked)];
            let node = Node { role: Role::MenuItem, name, bounds, flags: holding(flags), ..Node::default() };
            emit(Found { node, showing: true }, None);
            index += 1;
        }
    }
    while let Some((parent, path, element)) = pending.pop_front() {
        // xa11y numbers its elements anew at each walk, but a handle has to mean the same control in the next.
        let path: (u64, usize) = path;
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((path, &element.name, element.role));
        let (handle, bounds) = (Handle(format!("{key:x}")), placement.to_pixels(bounds(&element)));
        let node = Node { parent, bounds, handle, ..node(&element, passwords.include(&element)) };
        let is_open = if bounds.is_empty() { node.role != Role::Menu } else { is_in_view(bounds) || parent.is_none() };
        let descend = is_open && node.role != Role::PasswordField;
        if !emit(Found { node, showing: element.states.visible }, Some(element.clone())) {
            break;
        }
        if descend {
            let children = element.children().unwrap_or_default().into_iter().enumerate();
            pending.extend(children.map(|(place, child)| (Some(index), (key, place), child)));
        }
        index += 1;
    }
    Ok(())
}

fn holding(flags: impl IntoIterator<Item = (Flag, bool)>) -> clicker_screen::Flags {
    flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect()
}

fn node(element: &Element, secret: bool) -> Node {
    // Windows calls a text editor's area a document, as it does a web page.
    let class = element.raw.get("class_name").and_then(|class| class.as_str()).unwrap_or_default();
    let is_editor =
        element.role == Theirs::WebArea && (class == "Edit" || class.to_lowercase().starts_with("richedit"));
    let (theirs, states) = (if is_editor { Theirs::TextArea } else { element.role }, &element.states);
    let role = if secret { Role::PasswordField } else { role(theirs) };
    let flags = [
        (Flag::Busy, states.busy),
        (Flag::Checked, states.checked == Some(Toggled::On)),
        (Flag::Disabled, role.is_control() && !states.enabled),
        (Flag::Editable, role.holds_value() && (states.editable || is_editor)),
        (Flag::Expandable, states.expanded.is_some()),
        (Flag::Expanded, states.expanded == Some(true)),
        (Flag::Focusable, states.focusable),
        (Flag::Focused, states.focused),
        (Flag::Modal, states.modal),
        (Flag::Multiline, theirs == Theirs::TextArea),
        (Flag::Pressable, role != Role::TextField && element.actions.iter().any(|action| action == "press")),
        (Flag::Selected, states.selected),
    ];
    let text = element.value.clone().filter(|_| !secret);
    Node {
        role,
        name: element.name.clone().or(text.clone().filter(|_| role == Role::Text)).unwrap_or_default(),
        description: element.description.clone().unwrap_or_default(),
        // An empty field has no value on Windows.
        value: text
            .filter(|_| role.holds_value() || role == Role::Document)
            .or((role == Role::TextField).then(String::new)),
        flags: holding(flags),
        ..Node::default()
    }
}

fn role(theirs: Theirs) -> Role {
    match theirs {
        Theirs::Alert => Role::Alert,
        Theirs::Button => Role::Button,
        Theirs::CheckBox => Role::Checkbox,
        Theirs::ComboBox => Role::Dropdown,
        Theirs::Dialog => Role::Dialog,
        Theirs::Heading => Role::Heading,
        Theirs::Image => Role::Image,
        Theirs::Link => Role::Link,
        Theirs::List => Role::List,
        Theirs::ListItem => Role::ListItem,
        Theirs::Menu => Role::Menu,
        Theirs::MenuBar => Role::MenuBar,
        Theirs::MenuItem => Role::MenuItem,
        Theirs::ProgressBar => Role::ProgressBar,
        Theirs::RadioButton => Role::Radio,
        Theirs::ScrollBar => Role::ScrollBar,
        Theirs::Slider => Role::Slider,
        Theirs::SpinButton => Role::SpinButton,
        Theirs::StaticText => Role::Text,
        Theirs::Switch => Role::Toggle,
        Theirs::Tab => Role::Tab,
        Theirs::TabGroup => Role::TabList,
        Theirs::Table => Role::Table,
        Theirs::TableCell => Role::Cell,
        Theirs::TableRow => Role::Row,
        Theirs::TextArea | Theirs::TextField => Role::TextField,
        Theirs::Toolbar => Role::Toolbar,
        Theirs::Tooltip => Role::Tooltip,
        Theirs::TreeItem => Role::TreeItem,
        Theirs::WebArea => Role::Document,
        Theirs::Window => Role::Window,
        _ => Role::Group,
    }
}
