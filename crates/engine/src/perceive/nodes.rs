//! Which tree nodes are things. A tree says most things several times over (a tab, the link in it, the text in
//! that), and one thing must be one item.

use clicker_screen::{Flag, Item, Node, Role, Scene, Source};

use super::draft::{Drafts, is_target};
use super::visibility::View;
use crate::text::{shorten, squash, tidy};

const MAX_TEXT: usize = 1000;

pub fn drafts(scene: &Scene) -> Drafts {
    let tree = &scene.tree;
    let view = View::new(scene);
    let mut drafts = Drafts { page: view.page(), ..Drafts::default() };
    // While a page loads it may be missing from the tree, and the browser's own buttons must not pass for it.
    let is_browser = drafts.page.is_some() || crate::browser::is_browser(&scene.window.app);
    // Draft numbers equal node numbers, so a node's descendants are the drafts just after it.
    for (at, node) in tree.nodes.iter().enumerate() {
        let mut item = item_of(at, node);
        item.in_content = !is_browser || tree.ancestors(at).any(|up| tree.nodes[up].role == Role::Document);
        // A list often listens for the clicks on all its entries.
        let list = tree.ancestors(at).next().map(|up| &tree.nodes[up]).filter(|_| node.role == Role::ListItem);
        item.flags
            .extend(list.filter(|list| list.role == Role::List && list.is(Flag::Pressable)).map(|_| Flag::Pressable));
        view.place(at, &mut item);
        let is_thing = !is_container(node) && (is_target(&item) || !item.text.is_empty());
        drafts.push(item);
        if !is_thing {
            drafts.drop(at, if is_container(node) { "only holds other things" } else { "has no name and no action" });
        }
    }

    let mut ends: Vec<_> = (1..=tree.nodes.len()).collect();
    for at in (0..tree.nodes.len()).rev() {
        if let Some(parent) = tree.ancestors(at).next() {
            ends[parent] = ends[parent].max(ends[at]);
        }
        if drafts.all[at].dropped.is_none() {
            let inside: Vec<_> = (at + 1..ends[at]).filter(|&inner| drafts.all[inner].dropped.is_none()).collect();
            fold(&mut drafts, at, &inside);
        }
    }
    drafts
}

fn item_of(at: usize, node: &Node) -> Item {
    let value = node.value.as_deref().filter(|_| node.role != Role::PasswordField);
    let mut flags = node.flags.clone();
    // A page that listens for clicks anywhere does not make all its text a control.
    if matches!(node.attribute("tag"), Some("body" | "html")) {
        flags.remove(&Flag::Pressable);
    }
    Item {
        source: Source::Ax,
        role: node.role,
        text: shorten(&tidy(&node.name), MAX_TEXT),
        bounds: node.bounds,
        value: value.map(|value| shorten(value, MAX_TEXT)),
        placeholder: node.attribute("placeholder").map(tidy),
        flags,
        node: Some(at as u32),
        ..Item::default()
    }
}

fn is_container(node: &Node) -> bool {
    use Role::*;
    match node.role {
        Dialog | Document | List | MenuBar | ScrollBar | ScrollPane | TabList | Table | Toolbar | Tree | Window => {
            !node.is(Flag::Editable)
        }
        Menu => true,
        Group => !node.is(Flag::Pressable) && !node.is(Flag::Selectable) && !node.is(Flag::Editable),
        _ => false,
    }
}

/// Settles what `outer` and the things inside it come to. Those inside are already settled among themselves.
fn fold(drafts: &mut Drafts, outer: usize, inside: &[usize]) {
    if inside.is_empty() {
        return;
    }
    let item = &drafts.all[outer].item;
    let is_lone_text = matches!(inside, &[only] if !is_target(&drafts.all[only].item));
    if item.role.is_control() || item.is(Flag::Editable) || (is_lone_text && is_target(item)) {
        absorb(drafts, outer, inside);
    } else {
        give_way(drafts, outer, inside);
    }
}

/// A control stands for the text inside it, and for an inner control that says the same.
fn absorb(drafts: &mut Drafts, outer: usize, inside: &[usize]) {
    let mut item = drafts.all[outer].item.clone();
    let holds_value = item.role.holds_value() || item.is(Flag::Editable);
    if item.text.is_empty() && !holds_value {
        let parts = inside.iter().map(|&at| &drafts.all[at].item).filter(|inner| !inner.role.is_control());
        item.text = tidy(&parts.map(|inner| inner.text.as_str()).collect::<Vec<_>>().join(" "));
    }
    let name = squash(&item.text);
    let (mut own_part, mut holds_others) = (None, false);
    for &at in inside {
        let inner = &drafts.all[at].item;
        let says = squash(&inner.text);
        let is_part = match inner.role {
            _ if item.role == Role::Dropdown
                && inner.bounds.share_in(item.bounds) > 0.9
                && !item.is(Flag::Expanded) =>
            {
                true
            }
            // The choices of an open dropdown and the entries of a submenu are things of their own.
            Role::ListItem | Role::MenuItem | Role::TreeItem if item.role != Role::Link => false,
            role if role.is_control() => says == name || (says.is_empty() && item.role == Role::Dropdown),
            _ if is_target(inner) => says == name || holds_value,
            _ => holds_value || name.contains(&says) || inner.role == Role::Image,
        };
        if !is_part {
            holds_others |= drafts.all[at].is_shown();
            continue;
        }
        let takes_the_click = is_target(inner) && !holds_value;
        if drafts.all[at].is_shown() && (own_part.is_none() || takes_the_click) {
            own_part = Some((inner.bounds, takes_the_click));
        }
        // The entry inside a combo box is what gets typed into and read back.
        if inner.is(Flag::Editable) && !item.is(Flag::Editable) {
            item.node = inner.node;
        }
        item.flags.extend(inner.flags.iter().filter(|flag| matches!(flag, Flag::Focused | Flag::Editable)));
        item.value = item.value.or_else(|| inner.value.clone());
        drafts.drop(at, format!("part of {}", item.label()));
    }
    // The middle of a branch is one of its leaves, and the middle of a wide box may miss the link in it.
    let is_mere_box = !item.role.is_control();
    if let Some((part, takes_the_click)) = own_part
        && !holds_value
        && (takes_the_click || holds_others || is_mere_box)
    {
        item.bounds = part;
    }
    if item.role == Role::Group {
        item.role = Role::Text;
    }
    drafts.all[outer].item = item;
}

/// A cell, heading or clickable row is stood for by the things inside it, which take on what it was.
fn give_way(drafts: &mut Drafts, outer: usize, inside: &[usize]) {
    let item = drafts.all[outer].item.clone();
    let passed_on =
        [Flag::Pressable, Flag::Selectable, Flag::Selected, Flag::Multiselect, Flag::Expandable, Flag::Expanded];
    let mut said = String::new();
    for &at in inside {
        let inner = &mut drafts.all[at].item;
        said.push_str(&squash(&inner.text));
        if !is_target(inner) {
            inner.flags.extend(passed_on.into_iter().filter(|&flag| item.is(flag)));
        }
        if inner.role == Role::Text && !matches!(item.role, Role::Group | Role::Row) {
            inner.role = item.role;
        }
    }
    // Some toolkits give a paragraph's links nodes of their own, but not its other words.
    let has_own_words = matches!(item.role, Role::Text | Role::Label) && squash(&item.text).len() > said.len();
    if !has_own_words {
        drafts.drop(outer, "the things inside it stand for it");
    }
}
