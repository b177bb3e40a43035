//! The accessibility tree through xa11y. Its calls have no time limit, so they run on a thread that can be left behind.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use clicker_screen::{Capture, Desk, Flag, Handle, Node, Rect, Role, Tree, Window};
use xa11y::{App, AppExt, Element, Role as Theirs, Toggled};

use super::os::Passwords;
use crate::prune::{self, Found, MAX_NODES};
use crate::{Error, Result};

pub struct Elements {
    limit: Duration,
    /// Those of recent walks, with whether each is a password field.
    known: Mutex<HashMap<Handle, (Element, bool)>>,
}

pub fn bounds(element: &Element) -> Rect<Desk> {
    element.bounds.map_or_else(Rect::default, |b| Rect::new(b.x, b.y, b.width as i32, b.height as i32))
}

/// The app's top-level element that is this window, then those that are its open menus.
fn roots(window: &Window) -> xa11y::Result<Vec<Element>> {
    let tops = App::by_pid(window.pid.unwrap_or_default(), Duration::ZERO)?.children()?;
    let likeness = |top: &&Element| {
        let overlap = bounds(top).share_in(window.bounds).min(window.bounds.share_in(bounds(top)));
        (top.name.as_ref() == Some(&window.title), (overlap * 1000.0) as u32)
    };
    let own = tops.iter().max_by_key(likeness).filter(|top| likeness(top) > (false, 800));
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
        let (deadline, window) = (Instant::now() + self.limit, capture.window.clone());
        let (sender, walked) = mpsc::sync_channel(64);
        thread::spawn(move || {
            if let Err(error) = walk(&window, |step| sender.send(Ok(step)).is_ok()) {
                sender.send(Err(error)).ok();
            }
        });
        let (mut found, mut notes, mut known) = (Vec::new(), Vec::new(), self.known());
        if known.len() > 4 * MAX_NODES {
            known.clear();
        }
        while notes.is_empty() {
            match walked.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Ok(_)) if found.len() == MAX_NODES => notes.push(prune::too_many()),
                Ok(Ok((parent, element, secret))) => {
                    let node = Node {
                        parent,
                        bounds: capture.placement.to_pixels(bounds(&element)),
                        ..node(&element, secret)
                    };
                    let showing = element.states.visible;
                    known.insert(node.handle.clone(), (element, secret));
                    found.push(Found { node, showing });
                }
                Ok(Err(error)) => notes.push(format!("there is no accessibility tree, so only OCR is used: {error}")),
                Err(mpsc::RecvTimeoutError::Timeout) => notes.push(prune::cut_short(self.limit)),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            }
        }
        let tree = prune::prune(&found, capture);
        Tree { url: url(&tree), notes, ..tree }
    }

    fn in_time<T: Send + 'static>(&self, work: impl FnOnce() -> xa11y::Result<T> + Send + 'static) -> Result<T> {
        let (sender, done) = mpsc::channel();
        thread::spawn(move || sender.send(work()));
        done.recv_timeout(self.limit).map_err(|_| Error::NotResponding)?.map_err(|error| Error::Node(error.to_string()))
    }

    pub fn with<T: Send + 'static>(&self, node: &Handle, work: fn(Element) -> xa11y::Result<T>) -> Result<T> {
        let (element, _) = self.known().get(node).cloned().ok_or_else(|| Error::Node("it is gone".into()))?;
        self.in_time(move || work(element))
    }

    /// An element is a snapshot, so the field is looked up again among its siblings.
    pub fn value(&self, node: &Handle) -> Result<Option<String>> {
        if self.known().get(node).is_some_and(|&(_, secret)| secret) {
            return Ok(None);
        }
        self.with(node, |field| {
            let siblings = field.parent()?.map_or(Ok(Vec::new()), |parent| parent.children())?;
            let same = |other: &&Element| other.role == field.role && bounds(other).contains(bounds(&field).centre());
            Ok(siblings.iter().find(same).and_then(|again| again.value.clone()))
        })
    }

    pub fn activate(&self, window: &Window) -> Result<()> {
        let window = window.clone();
        self.in_time(move || roots(&window)?.first().map_or(Ok(()), Element::activate))
    }
}

/// Level by level, so that running out of time loses depth and not whole panes. Ends when `emit` says no.
fn walk(window: &Window, emit: impl Fn((Option<u32>, Element, bool)) -> bool) -> xa11y::Result<()> {
    let mut pending: VecDeque<_> = roots(window)?.into_iter().map(|root| (None, root)).collect();
    let (passwords, mut index) = (Passwords::of(window), 0);
    while let Some((parent, element)) = pending.pop_front() {
        let secret = passwords.include(&element);
        let is_elsewhere = !bounds(&element).is_empty() && bounds(&element).intersection(window.bounds).is_none();
        let descend = !secret && (!is_elsewhere || parent.is_none());
        if !emit((parent, element.clone(), secret)) {
            break;
        }
        if descend {
            pending.extend(element.children().unwrap_or_default().into_iter().map(|child| (Some(index), child)));
        }
        index += 1;
    }
    Ok(())
}

fn node(element: &Element, secret: bool) -> Node {
    let (role, states) = (if secret { Role::PasswordField } else { role(element.role) }, &element.states);
    let flags = [
        (Flag::Busy, states.busy),
        (Flag::Checked, states.checked == Some(Toggled::On)),
        (Flag::Disabled, role.is_control() && !states.enabled),
        (Flag::Editable, role.holds_value() && states.editable),
        (Flag::Expandable, states.expanded.is_some()),
        (Flag::Expanded, states.expanded == Some(true)),
        (Flag::Focusable, states.focusable),
        (Flag::Focused, states.focused),
        (Flag::Modal, states.modal),
        (Flag::Multiline, element.role == Theirs::TextArea),
        (Flag::Pressable, role != Role::TextField && element.actions.iter().any(|action| action == "press")),
        (Flag::Selected, states.selected),
    ];
    let text = element.value.clone().filter(|_| !secret);
    Node {
        role,
        name: element.name.clone().or(text.clone().filter(|_| role == Role::Text)).unwrap_or_default(),
        description: element.description.clone().unwrap_or_default(),
        value: text.filter(|_| role.holds_value() || role == Role::Document),
        flags: flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect(),
        handle: Handle(element.handle.to_string()),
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

/// Windows gives a page's address as its value. On macOS it is read from the address bar, outside the page.
fn url(tree: &Tree) -> Option<String> {
    let page = tree.nodes.iter().find(|node| node.role == Role::Document)?;
    let is_bar = |&(index, node): &(usize, &Node)| {
        let above: Vec<_> = tree.ancestors(index).map(|above| tree.nodes[above].role).collect();
        node.role == Role::TextField && above.contains(&Role::Toolbar) && !above.contains(&Role::Document)
    };
    let bar = || tree.nodes.iter().enumerate().find(is_bar)?.1.value.clone();
    page.value
        .clone()
        .filter(|url| url.contains("://"))
        .or_else(bar)
        .filter(|url| url.contains('.') && !url.contains(' '))
}
