//! AT-SPI's roles, states, actions and attributes in Clicker's vocabulary.

use std::collections::{BTreeMap, HashMap};

use atspi::{Role as Theirs, State};
use clicker_screen::{Flag, Flags, Role};
use serde::{Deserialize, Serialize};
use zbus::zvariant::Type;

/// A bit set as the bus carries it. Unlike the library's own, it bears states that are newer than the library.
#[derive(Debug, Clone, Default, Serialize, Deserialize, Type)]
pub struct States(Vec<u32>);

impl States {
    pub fn has(&self, state: State) -> bool {
        let bit = (state as u64).trailing_zeros();
        self.0.get(bit as usize / 32).is_some_and(|word| word & (1 << (bit % 32)) != 0)
    }
}

pub fn role(theirs: Theirs, states: &States) -> Role {
    use Theirs::*;
    let takes_text = states.has(State::Editable) && states.has(State::Focusable);
    match theirs {
        Alert | Notification | InfoBar => Role::Alert,
        Button | PushButtonMenu => Role::Button,
        Canvas | DrawingArea => Role::Canvas,
        TableCell | RowHeader | TableRowHeader => Role::Cell,
        CheckBox => Role::Checkbox,
        ColumnHeader | TableColumnHeader => Role::ColumnHeader,
        Dialog | FileChooser | ColorChooser | FontChooser => Role::Dialog,
        DocumentWeb | DocumentFrame | DocumentText | DocumentEmail | DocumentSpreadsheet | DocumentPresentation => {
            Role::Document
        }
        ComboBox => Role::Dropdown,
        Heading => Role::Heading,
        Image | Icon | ImageMap | Animation => Role::Image,
        Label | Caption | AcceleratorLabel => Role::Label,
        Link => Role::Link,
        List | ListBox | DescriptionList => Role::List,
        ListItem => Role::ListItem,
        Menu | PopupMenu => Role::Menu,
        MenuBar => Role::MenuBar,
        MenuItem | CheckMenuItem | RadioMenuItem | TearoffMenuItem => Role::MenuItem,
        PasswordText => Role::PasswordField,
        ProgressBar | LevelBar => Role::ProgressBar,
        RadioButton => Role::Radio,
        TableRow => Role::Row,
        ScrollBar => Role::ScrollBar,
        ScrollPane => Role::ScrollPane,
        Slider | Dial => Role::Slider,
        SpinButton => Role::SpinButton,
        PageTab => Role::Tab,
        PageTabList => Role::TabList,
        Table => Role::Table,
        Terminal => Role::Terminal,
        Entry | Autocomplete | Editbar => Role::TextField,
        ToggleButton => Role::Toggle,
        ToolBar => Role::Toolbar,
        ToolTip => Role::Tooltip,
        Tree | TreeTable => Role::Tree,
        TreeItem => Role::TreeItem,
        Frame | Window => Role::Window,
        _ if takes_text => Role::TextField,
        Text if states.has(State::Editable) || states.has(State::SingleLine) => Role::TextField,
        Text | Static => Role::Text,
        _ => Role::Group,
    }
}

pub fn flags(role: Role, states: &States) -> Flags {
    let has = |state| states.has(state);
    let writable = (role.holds_value() || role == Role::Document) && has(State::Editable) && !has(State::ReadOnly);
    // Chromium does not call a read-only field enabled, though a click on one may open a picker.
    let usable = has(State::Enabled) || has(State::Sensitive) || (has(State::ReadOnly) && has(State::Focusable));
    let flags = [
        (Flag::Busy, has(State::Busy)),
        (Flag::Checked, has(State::Checked) || (role == Role::Toggle && has(State::Pressed))),
        (Flag::Default, has(State::IsDefault)),
        (Flag::Disabled, role.is_control() && !usable),
        (Flag::Editable, writable),
        (Flag::Expandable, has(State::Expandable)),
        (Flag::Expanded, has(State::Expanded)),
        (Flag::Focusable, has(State::Focusable)),
        (Flag::Focused, has(State::Focused)),
        (Flag::HasPopup, has(State::HasPopup)),
        (Flag::Modal, has(State::Modal)),
        (Flag::Multiline, role == Role::TextField && has(State::MultiLine)),
        (Flag::Multiselect, role != Role::TabList && has(State::Multiselectable)),
        (Flag::Selectable, has(State::Selectable)),
        (Flag::Selected, has(State::Selected)),
    ];
    flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect()
}

/// Whether an action is a click on the node itself. Browsers offer `clickAncestor` on all that lies in a link.
pub fn is_press(action: &str) -> bool {
    let presses = ["activate", "check", "click", "jump", "open", "press", "select", "switch", "toggle", "uncheck"];
    presses.iter().any(|press| action.eq_ignore_ascii_case(press))
}

pub fn attributes(theirs: HashMap<String, String>) -> BTreeMap<String, String> {
    let ours = |name: &str| match name {
        "tag" | "id" | "class" | "src" | "placeholder" | "autocomplete" => Some(name.to_owned()),
        "placeholder-text" => Some("placeholder".into()),
        "text-input-type" => Some("input-type".into()),
        _ => None,
    };
    // A `src` can be a whole picture.
    theirs.into_iter().filter_map(|(name, value)| Some((ours(&name)?, value.chars().take(200).collect()))).collect()
}
