//! The accessibility tree, in one vocabulary for every platform.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Rect;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Alert,
    Button,
    Canvas,
    Cell,
    Checkbox,
    ColumnHeader,
    Dialog,
    Document,
    /// A combo box or select. One that takes typing is also [`Flag::Editable`].
    Dropdown,
    /// Layout with no meaning of its own.
    #[default]
    Group,
    Heading,
    Image,
    Label,
    Link,
    List,
    ListItem,
    Menu,
    MenuBar,
    MenuItem,
    PasswordField,
    ProgressBar,
    Radio,
    Row,
    ScrollBar,
    ScrollPane,
    Slider,
    SpinButton,
    Tab,
    TabList,
    Table,
    Terminal,
    Text,
    TextField,
    Toggle,
    Toolbar,
    Tooltip,
    Tree,
    TreeItem,
    Window,
}

impl Role {
    /// Whether a person operates it, as opposed to reading it or finding other things in it.
    pub fn is_control(self) -> bool {
        use Role::*;
        self.holds_value() || matches!(self, Button | Checkbox | Link | MenuItem | Radio | Tab | Toggle | TreeItem)
    }

    /// Whether the text inside it is its value and not its name.
    pub fn holds_value(self) -> bool {
        use Role::*;
        matches!(self, Dropdown | PasswordField | Slider | SpinButton | TextField)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// Still loading.
    Busy,
    Checked,
    /// Under a popup, so a click would not reach it.
    Covered,
    /// The button that Enter presses in its dialog or form.
    Default,
    Disabled,
    Editable,
    Expandable,
    Expanded,
    Focusable,
    Focused,
    HasPopup,
    Modal,
    Multiline,
    /// A list that allows several choices, or an item in one.
    Multiselect,
    /// Has no pixels now: scrolled out of view or hidden.
    Offscreen,
    /// Has a click, press or activate action of its own.
    Pressable,
    Selectable,
    Selected,
}

pub type Flags = BTreeSet<Flag>;

/// How the desktop finds a node again while its app lives. Opaque to everything else.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
pub struct Handle(pub String);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Node {
    /// The nearest ancestor that the walk kept, as an index into [`Tree::nodes`].
    pub parent: Option<u32>,
    pub role: Role,
    /// The accessible name, or else the text of the label that it is tied to.
    pub name: String,
    pub description: String,
    /// What a field, dropdown or slider holds. Never read from a password field.
    pub value: Option<String>,
    /// The whole box, even where a pane clips it. Empty when unknown.
    #[serde(rename = "box")]
    pub bounds: Rect,
    pub flags: Flags,
    /// Those of `tag`, `id`, `class`, `src`, `placeholder`, `input-type` and `autocomplete` that the app gives.
    pub attributes: BTreeMap<String, String>,
    pub handle: Handle,
}

impl Node {
    pub fn is(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }
}

/// A node that the walk left out, kept so that "why is this missing?" has an answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Pruned {
    pub role: Role,
    pub name: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
    pub reason: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Tree {
    /// In document order, so a parent comes before its children and a subtree is contiguous.
    pub nodes: Vec<Node>,
    pub pruned: Vec<Pruned>,
    /// The address of the page, in a browser.
    pub url: Option<String>,
    /// Why the tree is partial or absent, and what to do about it.
    pub notes: Vec<String>,
}

impl Tree {
    /// The indices of a node's parent, grandparent and so on.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        // A parent that does not come first could only be from a damaged file, and could form a cycle.
        let parent = |&child: &usize| Some(self.nodes.get(child)?.parent? as usize).filter(|&parent| parent < child);
        std::iter::successors(parent(&node), parent)
    }
}
