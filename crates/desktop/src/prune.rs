//! From the nodes that a back end found to the [`Tree`] that is kept, with a reason for each one left out.

use clicker_screen::{Capture, Flag, Node, Pruned, Rect, Role, Tree};

pub const MAX_NODES: usize = 4000;
const SMALLEST: f64 = 4.0;

const OFF_DISPLAY: &str = "off the display";
const CLOSED_MENU: &str = "in a closed menu";
const TINY: &str = "under 4 pt";
const LAYOUT: &str = "a nameless layout group";
const PASSWORD: &str = "inside a password field";

/// Siblings come in document order, and `node.parent` is an index into the same list.
#[derive(Debug, Clone, Default)]
pub struct Found {
    pub node: Node,
    /// The app says that it is drawn.
    pub showing: bool,
}

/// What a node hands down to those inside it.
#[derive(Clone, Copy)]
struct Context {
    kept: Option<u32>,
    /// The part of the capture that it can be seen in.
    view: Rect,
    /// 0 for the window, then 1 for its first popup and so on.
    layer: usize,
    in_closed_menu: bool,
    dropped: Option<&'static str>,
}

pub fn cut_short(limit: std::time::Duration) -> String {
    format!("the app's tree was not all read in {:.1} s, so some controls are known by OCR alone", limit.as_secs_f64())
}

pub fn too_many() -> String {
    format!("the walk stopped at {MAX_NODES} nodes, so some controls are known by OCR alone")
}

pub fn prune(found: &[Found], capture: &Capture) -> Tree {
    let mut children = vec![Vec::new(); found.len()];
    let mut pending = Vec::new();
    let whole = Rect::of(capture.frame.dimensions());
    for (index, Found { node, .. }) in found.iter().enumerate().rev() {
        match node.parent.and_then(|parent| children.get_mut(parent as usize)) {
            Some(siblings) => siblings.push(index),
            None => pending
                .push((index, Context { kept: None, view: whole, layer: 0, in_closed_menu: false, dropped: None })),
        }
    }
    let smallest = (SMALLEST * capture.placement.scale) as i32;
    let mut tree = Tree::default();
    while let Some((index, mut context)) = pending.pop() {
        let mut node = found[index].node.clone();
        let parent = node.parent.and_then(|parent| found.get(parent as usize)).map(|parent| &parent.node);
        let popup = popup_of(&node, parent, &capture.popups);
        if let Some(popup) = popup.filter(|&popup| popup >= context.layer) {
            (context.layer, context.view) = (popup + 1, capture.popups[popup]);
        }
        // A clickable span is called what it says.
        if let ([only], true) = (&children[index][..], node.name.is_empty() && node.is(Flag::Pressable))
            && found[*only].node.role == Role::Text
        {
            node.name.clone_from(&found[*only].node.name);
        }

        // Toolkits say that the entries of a closed dropdown are showing.

        let folded = matches!(node.role, Role::Menu | Role::List)
            && popup.is_none()
            && parent.is_some_and(|parent| parent.role == Role::Dropdown && !parent.is(Flag::Expanded));
        context.dropped = context.dropped.or(folded.then_some(CLOSED_MENU));
        let in_menu = parent.is_some_and(|parent| parent.role == Role::Menu);
        // The entries of a `<select>` are drawn in its popup or nowhere, whatever their boxes say.
        let showing = found[index].showing && !(in_menu && popup.is_none() && node.attribute("tag") == Some("option"));
        context.in_closed_menu |= !showing && (node.role == Role::Menu || (node.role == Role::MenuItem && !in_menu));
        let seen = node.bounds.intersection(context.view).filter(|_| showing);
        let reason = context.dropped.or_else(|| reason_to_drop(&node, seen.is_some(), context, smallest));
        if node.role == Role::PasswordField {
            (node.value, context.dropped) = (None, Some(PASSWORD));
        } else if reason == Some(TINY) && node.bounds.width.max(node.bounds.height) < smallest {
            // Text for screen readers only is clipped to a speck, though it claims its full size.
            context.dropped = reason;
        }
        if let Some(reason) = reason {
            let name = if reason == PASSWORD { String::new() } else { node.name };
            tree.pruned.push(Pruned { role: node.role, name, bounds: node.bounds, reason: reason.into() });
        } else {
            let in_multiple = context.kept.is_some_and(|kept| tree.nodes[kept as usize].is(Flag::Multiselect));
            let covered = |seen: Rect| capture.popups[context.layer..].iter().any(|p| p.contains(seen.centre()));
            let facts = [
                (Flag::Offscreen, seen.is_none()),
                (Flag::Covered, seen.is_some_and(covered)),
                (Flag::Multiselect, in_multiple && node.is(Flag::Selectable) && node.role != Role::Tab),
            ];
            node.flags.extend(facts.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)));
            if let (Role::ScrollPane | Role::Document, Some(seen)) = (node.role, seen) {
                context.view = seen;
            }
            node.parent = context.kept.replace(tree.nodes.len() as u32);
            tree.nodes.push(node);
        }
        pending.extend(children[index].iter().map(|&child| (child, context)));
    }
    tree
}

fn reason_to_drop(node: &Node, seen: bool, context: Context, smallest: i32) -> Option<&'static str> {
    let is_filler = matches!(node.role, Role::Group | Role::Text | Role::Label);
    if !seen {
        let can_be_pressed = node.is(Flag::Pressable) && !node.is(Flag::Disabled) && !node.name.is_empty();
        return if context.in_closed_menu { Some(CLOSED_MENU) } else { (!can_be_pressed).then_some(OFF_DISPLAY) };
    }
    // Code editors take their typing in a field too small to see.
    if node.bounds.width.min(node.bounds.height) < smallest && !(node.is(Flag::Focused) && node.is(Flag::Editable)) {
        return Some(TINY);
    }
    (is_filler && node.name.is_empty() && !node.is(Flag::Pressable)).then_some(LAYOUT)
}

/// The popup that this node starts. Toolkits hang a menu's entries under the control that opened it, so only
/// their boxes tell that they are drawn in a popup.
fn popup_of(node: &Node, parent: Option<&Node>, popups: &[Rect]) -> Option<usize> {
    let is_entry = parent.is_some_and(|parent| matches!(parent.role, Role::Menu | Role::MenuItem));
    let starts = |popup: Rect| match parent {
        None => popup.share_in(node.bounds) > 0.7 && node.bounds.share_in(popup) > 0.5,
        Some(parent) => {
            // A dropdown's list may open right over it.
            let breaks_out = parent.role == Role::Dropdown || parent.bounds.share_in(popup) < 0.9;
            let fills = breaks_out && popup.share_in(node.bounds) > 0.5;
            let floats = matches!(node.role, Role::Menu | Role::List | Role::Dialog | Role::Window | Role::Tooltip);
            (is_entry && popup.contains(node.bounds.centre())) || (floats && fills && node.bounds.share_in(popup) > 0.9)
        }
    };
    popups.iter().rposition(|&popup| starts(popup))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use clicker_screen::{Placement, Point, Window};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn capture(popups: Vec<Rect>) -> Capture {
        let placement = Placement { origin: Point::new(0, 0), scale: 1.0 };
        Capture { frame: Arc::new(image::RgbImage::new(200, 200)), window: Window::default(), placement, popups }
    }

    fn found(parent: Option<u32>, role: Role, name: &str, bounds: Rect, showing: bool) -> Found {
        let flags = role.is_control().then_some(Flag::Pressable).into_iter().collect();
        Found { node: Node { parent, role, name: name.into(), bounds, flags, ..Node::default() }, showing }
    }

    #[test]
    fn whatever_is_left_out_keeps_its_reason() {
        let (all, below) = (Rect::new(0, 0, 200, 200), Rect::new(0, 900, 50, 20));
        let nodes = [
            found(None, Role::Group, "", all, true),
            found(Some(0), Role::Link, "Speck", Rect::new(5, 5, 2, 2), true),
            found(Some(1), Role::Text, "Speck's text", Rect::new(5, 5, 40, 20), true),
            found(Some(0), Role::Text, "Small print", below, false),
            found(Some(0), Role::Button, "Far", below, false),
            found(Some(0), Role::Menu, "", below, false),
            found(Some(5), Role::Button, "Delete", below, false),
            found(Some(0), Role::PasswordField, "Secret", all, true),
            found(Some(7), Role::Text, "hunter2", all, true),
        ];
        let tree = prune(&nodes, &capture(vec![]));
        let kept: Vec<_> = tree.nodes.iter().map(|node| (node.name.as_str(), node.is(Flag::Offscreen))).collect();
        assert_eq!(kept, [("Far", true), ("Secret", false)]);
        let reasons: Vec<_> = tree.pruned.iter().map(|node| node.reason.as_str()).collect();
        assert_eq!(reasons, [LAYOUT, TINY, TINY, OFF_DISPLAY, CLOSED_MENU, CLOSED_MENU, PASSWORD]);
        assert!(!format!("{tree:?}").contains("hunter2"));
    }

    #[test]
    fn a_popup_covers_the_controls_under_it_but_not_its_own() {
        let row = Rect::new(0, 30, 80, 20);
        let nodes = [
            found(None, Role::Window, "", Rect::new(0, 0, 200, 200), true),
            found(Some(0), Role::Menu, "File", Rect::new(0, 0, 30, 20), true),
            found(Some(1), Role::MenuItem, "Open", row, true),
            found(Some(0), Role::Button, "Under", row, true),
        ];
        let tree = prune(&nodes, &capture(vec![Rect::new(0, 20, 80, 60)]));
        assert_eq!(
            tree.nodes.iter().map(|node| node.is(Flag::Covered)).collect::<Vec<_>>(),
            [false, false, false, true]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_tangle_of_parents_gives_document_order(links in prop::collection::vec((prop::option::of(0u32..30), 0..300, any::<bool>()), 0..30)) {
            let node = |&(parent, y, showing)| found(parent, Role::Button, "b", Rect::new(0, y, 20, y % 20), showing);
            let tree = prune(&links.iter().map(node).collect::<Vec<_>>(), &capture(vec![]));
            for (index, node) in tree.nodes.iter().enumerate() {
                let follows = |parent| parent + 1 == index || tree.ancestors(index - 1).any(|above| above == parent);
                prop_assert!(node.parent.is_none_or(|parent| follows(parent as usize)));
            }
        }
    }
}
