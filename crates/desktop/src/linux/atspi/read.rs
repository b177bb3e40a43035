//! Reads nodes, one question at a time for many nodes at once, and asks each only what its role needs.

use std::collections::HashMap;

use atspi::{RelationType, Role as Theirs, State};
use clicker_screen::{Desk, Flag, Node, Rect, Role};

use super::bus::*;
use super::words::{self, States};

/// Stands in a text for a child node.
const EMBEDDED: char = '\u{fffc}';
const TEXT_IN_TREE: i32 = 4000;
const TEXT_READ_BACK: i32 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Toolkit {
    /// Gives all text as nodes of its own, and every node every interface that is asked about here.
    Chromium,
    /// Like Chromium, builds a page's tree only once it is asked for.
    Firefox,
    /// Knows nothing of the screen, and before 4.10 does not say what is showing.
    Gtk4,
    /// Names a dropdown after its choice, and tells the choice in no other way.
    Qt,
    Other,
}

impl Toolkit {
    pub fn of(bus: &Bus, node: &Object) -> Option<Self> {
        Some(match bus.property::<String>(Object::new(&node.app, ROOT)?.get(APPLICATION, "ToolkitName"))?.as_str() {
            "Chromium" => Self::Chromium,
            "Gecko" => Self::Firefox,
            "GTK" => Self::Gtk4,
            "Qt" => Self::Qt,
            _ => Self::Other,
        })
    }

    /// GTK 4 calls a nameless widget after its class. Chromium adds an ever-changing figure to a tab's title, and
    /// advice to an image's.
    fn real_name(self, role: Role, name: &str) -> &str {
        match (self, role) {
            (Self::Gtk4, _) if !name.contains(' ') && (name.starts_with("Gtk") || name.starts_with("Adw")) => "",
            (Self::Chromium, Role::Tab) => name.rsplit_once(" - Memory usage - ").map_or(name, |(title, _)| title),
            (Self::Chromium, Role::Image) => name.split("To get missing image descriptions").next().unwrap_or(name),
            _ => name,
        }
    }
}

pub struct Entry {
    pub object: Object,
    pub parent: Option<Object>,
    pub theirs: Theirs,
    pub states: States,
    /// In the toolkit's own idea of the screen.
    pub extents: Rect<Desk>,
    pub node: Node,
    interfaces: Option<Vec<String>>,
}

impl Entry {
    fn call(
        &self,
        interface: &str,
        method: &str,
        arguments: &(impl serde::Serialize + zbus::zvariant::DynamicType),
    ) -> Call {
        self.has(interface).then(|| self.object.call(interface, method, arguments))?
    }

    /// GTK logs an error for each call to an interface that a node lacks.
    fn has(&self, interface: &str) -> bool {
        self.interfaces.as_ref().is_none_or(|all| all.iter().any(|one| one == interface))
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub bus: &'a Bus,
    pub toolkit: Toolkit,
}

/// Makes one call for each entry that wants it, and hands each its answer.
fn fill<T>(entries: &mut [Entry], answers: impl FnOnce(&[Entry]) -> Vec<Option<T>>, take: impl Fn(&mut Entry, T)) {
    for (answer, entry) in answers(entries).into_iter().zip(entries) {
        if let Some(answer) = answer {
            take(entry, answer);
        }
    }
}

impl Reader<'_> {
    /// What each object is and where it hangs. Those that have gone are left out.
    pub fn outline(self, objects: &[Object]) -> Vec<Entry> {
        let bus = self.bus;
        let roles = bus.ask::<u32>(objects.iter().map(|object| object.call(ACCESSIBLE, "GetRole", &())));
        let states = bus.ask::<States>(objects.iter().map(|object| object.call(ACCESSIBLE, "GetState", &())));
        let parents = bus.properties::<Object>(objects.iter().map(|object| object.get(ACCESSIBLE, "Parent")));
        let entry = |(index, object): (usize, &Object)| {
            let theirs = Theirs::try_from(roles[index]?).unwrap_or(Theirs::Unknown);
            let (states, parent) = (states[index].clone()?, parents[index].clone());
            let role = words::role(theirs, &states);
            let node = Node { role, flags: words::flags(role, &states), handle: object.handle(), ..Node::default() };
            Some(Entry {
                object: object.clone(),
                parent,
                theirs,
                states,
                extents: Rect::default(),
                node,
                interfaces: None,
            })
        };
        objects.iter().enumerate().filter_map(entry).collect()
    }

    /// The outline, with names and boxes.
    pub fn place(self, objects: &[Object]) -> Vec<Entry> {
        let (bus, mut entries) = (self.bus, self.outline(objects));
        fill(
            &mut entries,
            |all| bus.properties(all.iter().map(|e| e.object.get(ACCESSIBLE, "Name"))),
            |e, name: String| e.node.name = plain(self.toolkit.real_name(e.node.role, &name)),
        );
        // What has no pixels and no name can never be offered. Other toolkits may yet find it a label.
        entries.retain(|e| self.toolkit != Toolkit::Chromium || self.is_drawn(&e.states) || !e.node.name.is_empty());
        fill(&mut entries, |all| self.extents(all), |e, extents| e.extents = extents);
        entries
    }

    pub fn extents<'e>(self, entries: impl IntoIterator<Item = &'e Entry>) -> Vec<Option<Rect<Desk>>> {
        let space = u32::from(self.toolkit == Toolkit::Gtk4);
        let boxes = self.bus.ask(entries.into_iter().map(|e| e.call(COMPONENT, "GetExtents", &space)));
        boxes.into_iter().map(|found| found.map(|(x, y, width, height)| Rect::new(x, y, width, height))).collect()
    }

    /// All that the tree holds about each object.
    pub fn describe(self, objects: &[Object]) -> Vec<Entry> {
        let (bus, mut entries) = (self.bus, self.place(objects));
        let is_plain_text = |e: &Entry| e.theirs == Theirs::Static && !e.node.name.is_empty();
        self.interfaces(&mut entries);
        // A field's own action is Enter, not a click.
        let may_press = |e: &Entry| !is_plain_text(e) && (!e.node.role.holds_value() || e.node.role == Role::Dropdown);
        // On a page these always have a press, and each question saved counts.
        let is_sure = |e: &Entry| {
            let role = e.node.role;
            self.toolkit == Toolkit::Chromium
                && !e.node.is(Flag::Disabled)
                && matches!(role, Role::Link | Role::Button | Role::Checkbox | Role::Radio)
        };
        entries.iter_mut().filter(|e| is_sure(e)).for_each(|e| e.node.flags.extend([Flag::Pressable]));
        let may_press = |e: &Entry| may_press(e) && !is_sure(e);
        fill(
            &mut entries,
            |all| bus.ask(all.iter().map(|e| may_press(e).then(|| e.call(ACTION, "GetName", &0))?)),
            |e, action: String| e.node.flags.extend(words::is_press(&action).then_some(Flag::Pressable)),
        );
        let matters = |e: &Entry| {
            let role = e.node.role;
            let is_thing =
                role.is_control() || e.node.is(Flag::Pressable) || matches!(role, Role::Image | Role::Canvas);
            // Out of view, a control is known by its name alone. A field's attributes say whether it is private.
            role.holds_value() || (is_thing && self.is_drawn(&e.states))
        };
        fill(
            &mut entries,
            |all| bus.ask(all.iter().map(|e| matters(e).then(|| e.object.call(ACCESSIBLE, "GetAttributes", &()))?)),
            |e, attributes: HashMap<String, String>| {
                e.node.value = attributes.get("valuetext").cloned();
                e.node.attributes = words::attributes(attributes);
                if e.node.attribute("input-type") == Some("password") {
                    e.node.role = Role::PasswordField;
                }
            },
        );
        fill(
            &mut entries,
            |all| bus.properties(all.iter().map(|e| matters(e).then(|| e.object.get(ACCESSIBLE, "Description"))?)),
            |e, description: String| e.node.description = plain(&description),
        );
        self.values(&mut entries, TEXT_IN_TREE);
        if self.toolkit != Toolkit::Chromium {
            self.contents(&mut entries);
            self.labels(&mut entries);
        }
        entries
    }

    pub fn value(self, object: Object) -> Option<Option<String>> {
        let mut entries = self.outline(&[object]);
        self.interfaces(&mut entries);
        self.values(&mut entries, TEXT_READ_BACK);
        entries.pop().filter(|entry| !entry.states.has(State::Defunct)).map(|entry| entry.node.value)
    }

    fn interfaces(self, entries: &mut [Entry]) {
        if self.toolkit != Toolkit::Chromium {
            fill(
                entries,
                |all| self.bus.ask(all.iter().map(|e| e.object.call(ACCESSIBLE, "GetInterfaces", &()))),
                |e, interfaces| e.interfaces = Some(interfaces),
            );
        }
    }

    fn texts<'e>(self, objects: impl Iterator<Item = Option<&'e Object>> + Clone, most: i32) -> Vec<Option<String>> {
        let counts = self.bus.properties::<i32>(objects.clone().map(|object| object?.get(TEXT, "CharacterCount")));
        let calls = objects.zip(counts).map(|(object, count)| object?.call(TEXT, "GetText", &(0, count?.min(most))));
        // Firefox pads each emoji with a character that is not in the text.
        self.bus.ask::<String>(calls).into_iter().map(|text| Some(text?.replace('\u{feff}', ""))).collect()
    }

    fn values(self, entries: &mut [Entry], most: i32) {
        let has_text = |e: &Entry| match e.node.role {
            Role::TextField | Role::SpinButton => e.has(TEXT),
            Role::Dropdown => e.node.is(Flag::Editable) && e.has(TEXT),
            _ => false,
        };
        fill(
            entries,
            |all| self.texts(all.iter().map(|e| has_text(e).then_some(&e.object)), most),
            |e, text| e.node.value = Some(self.flatten(&e.object, text, most, 8)),
        );
        let has_number = |e: &Entry| {
            matches!(e.node.role, Role::Slider | Role::SpinButton | Role::ProgressBar)
                // The parts of a browser's date field have a number and no text.
 && e.node.value.as_ref().is_none_or(|text| text.is_empty() && !e.node.is(Flag::Editable)) && e.has(VALUE)
        };
        fill(
            entries,
            |all| self.bus.properties(all.iter().map(|e| has_number(e).then(|| e.object.get(VALUE, "CurrentValue"))?)),
            |e, number: f64| e.node.value = Some((number as f32).to_string()),
        );
        for entry in entries.iter_mut().filter(|e| e.node.role == Role::Dropdown && e.node.value.is_none()) {
            entry.node.value = self.choice(entry);
        }
    }

    /// The text of a rich editor, whose paragraphs are nodes of their own.
    fn flatten(self, object: &Object, text: String, most: i32, depth: u8) -> String {
        if !text.contains(EMBEDDED) || depth == 0 {
            return text.replace(EMBEDDED, "");
        }
        let children = self.bus.children(object).unwrap_or_default();
        let parts = self.texts(children.iter().map(Some), most).into_iter().zip(&children);
        let parts = parts.map(|(text, child)| self.flatten(child, text.unwrap_or_default(), most, depth - 1));
        parts.collect::<Vec<_>>().join(if text.chars().all(|c| c == EMBEDDED) { "\n" } else { "" })
    }

    /// GTK keeps a dropdown's choice on the dropdown, and browsers on the list inside it.
    fn choice(self, dropdown: &Entry) -> Option<String> {
        let list = match self.toolkit {
            Toolkit::Qt => return self.bus.property(dropdown.object.get(ACCESSIBLE, "Name")),
            Toolkit::Firefox | Toolkit::Gtk4 | Toolkit::Other if dropdown.has(SELECTION) => dropdown.object.clone(),
            _ => self.bus.children(&dropdown.object)?.pop()?,
        };
        let chosen: Object = self.bus.one(list.call(SELECTION, "GetSelectedChild", &0))?;
        self.bus.property(chosen.get(ACCESSIBLE, "Name"))
    }

    /// A nameless node that holds text is called what it says.
    fn contents(self, entries: &mut [Entry]) {
        let has_words = |e: &Entry| {
            let role = e.node.role;
            e.node.name.is_empty()
                && !role.holds_value()
                && !matches!(role, Role::Terminal | Role::Document)
                && e.has(TEXT)
        };
        fill(
            entries,
            |all| self.texts(all.iter().map(|e| has_words(e).then_some(&e.object)), TEXT_IN_TREE),
            |e, text| {
                e.node.name = plain(&text);
                if e.node.role == Role::Group && !e.node.name.is_empty() {
                    e.node.role = Role::Text;
                }
            },
        );
    }

    /// GTK leaves a labelled field nameless, and names a dropdown after its choice.
    fn labels(self, entries: &mut [Entry]) {
        let lacks_name = |node: &Node| node.name.is_empty() || node.value.as_ref() == Some(&node.name);
        let wants = |e: &Entry| e.node.role.is_control() && lacks_name(&e.node);
        let names = |all: &[Entry]| {
            let ties = all.iter().map(|e| wants(e).then(|| e.object.call(ACCESSIBLE, "GetRelationSet", &()))?);
            self.bus.properties(self.bus.ask::<Vec<(u32, Vec<Object>)>>(ties).into_iter().map(|ties| {
                let (_, labels) = ties?.into_iter().find(|(kind, _)| *kind == RelationType::LabelledBy as u32)?;
                labels.first()?.get(ACCESSIBLE, "Name")
            }))
        };
        fill(entries, names, |e, name: String| e.node.name = plain(&name));
    }
}

fn plain(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c == EMBEDDED)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
