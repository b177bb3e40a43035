//! What each item belongs with: the rest of its table row, list entry or card.

use std::collections::HashMap;

use clicker_screen::{Flag, Item, Rect, Role, Tree};

use crate::bands::Bands;

/// A container of more items is a section, not a row.
const MAX_ROW: usize = 16;
const NEAREST: usize = 6;
/// How far a card goes above its button, in heights of the button.
const REACH: i32 = 6;

/// For each item, the positions in `items` of the nearest others in its row, in reading order.
pub fn rows(items: &[Item], tree: &Tree) -> Vec<Vec<usize>> {
    let containers = |item: &Item| {
        let is_row = |&up: &usize| matches!(tree.nodes[up].role, Role::Row | Role::ListItem | Role::Group);
        item.node.into_iter().flat_map(|node| tree.ancestors(node as usize)).filter(is_row).collect::<Vec<_>>()
    };
    let mut members: HashMap<usize, Vec<usize>> = HashMap::new();
    for (at, item) in items.iter().enumerate() {
        containers(item).into_iter().for_each(|container| members.entry(container).or_default().push(at));
    }
    let is_placed = |item: &Item| !item.bounds.is_empty() && item.bounds.height < 2000;
    let bands = Bands::new(items.iter().map(|item| item.bounds).enumerate().filter(|&(at, _)| is_placed(&items[at])));

    let row_of = |(at, item): (usize, &Item)| {
        let is_other = |&other: &usize| other != at && !items[other].text.is_empty();
        let is_twin = |&other: &usize| other != at && items[other].role == item.role && items[other].text == item.text;
        let by_tree = containers(item).into_iter().find_map(|container| {
            let (members, is_table_row) = (&members[&container], tree.nodes[container].role == Role::Row);
            let fits = is_table_row || (members.len() <= MAX_ROW && !members.iter().any(is_twin));
            // A cluster of buttons says nothing about which row it is; the text beside it does.
            let tells = members.iter().any(|other| is_other(other) && !is_button(&items[*other]));
            (fits && tells).then(|| members.clone())
        });
        let mut row = by_tree.unwrap_or_else(|| if is_placed(item) { by_eye(items, at, &bands) } else { Vec::new() });
        row.retain(|other| is_other(other) && !is_twin(other));
        // The first cell usually names the row, however far away it is.
        let first = row.first().copied();
        row.sort_by_key(|&other| (Some(other) != first, other.abs_diff(at)));
        row.truncate(NEAREST);
        row.sort_unstable();
        row
    };
    items.iter().enumerate().map(row_of).collect()
}

fn is_button(item: &Item) -> bool {
    item.role == Role::Button || item.role == Role::Image && item.is(Flag::Pressable)
}

/// The items level with this one or, where its twins stand side by side as on cards, those above it.
fn by_eye(items: &[Item], at: usize, bands: &Bands) -> Vec<usize> {
    let item = &items[at];
    let within = |area: Rect| {
        bands.near(area).into_iter().filter(move |&other| {
            let other = &items[other];
            other.in_content == item.in_content && other.is(Flag::Covered) == item.is(Flag::Covered)
        })
    };
    let is_beside = |other: Rect| other.is_level_with(item.bounds) && other.height <= 5 * item.bounds.height;
    let level: Vec<_> = within(item.bounds).filter(|&other| is_beside(items[other].bounds)).collect();
    let twins = level.iter().filter(|&&other| items[other].text == item.text).count();
    // A strip of buttons that repeats down the page belongs to the text above it.
    // OCR may read an icon as text, so only what the tree knows counts.
    let strip: Vec<_> = level.iter().map(|&other| &items[other]).filter(|other| other.node.is_some()).collect();
    let repeats = |button: &&Item| items.iter().filter(|other| other.text == button.text).nth(1).is_some();
    if twins == 1 && strip.iter().all(|other| is_button(other)) && strip.iter().any(repeats) {
        let span = strip.iter().fold(item.bounds, |span, other| span.union(other.bounds));
        let column = Rect::from_edges(span.x, span.y.saturating_sub(REACH * span.height), span.right(), span.y);
        let above: Vec<_> =
            within(column).filter(|&other| items[other].bounds.intersection(column).is_some()).collect();
        let is_in_strip = |&other: &usize| strip.iter().any(|button| button.text == items[other].text);
        let card = above.rsplit(is_in_strip).next().unwrap_or_default();
        return if card.is_empty() { level } else { card.to_vec() };
    }
    if !item.role.is_control() || (twins == 1 && level.len() > 1) {
        return level;
    }
    // Its card reaches as far left as the twin before it, and holds what is level with it there.
    let twins_before = level
        .iter()
        .map(|&other| &items[other])
        .filter(|other| other.text == item.text && other.bounds.x < item.bounds.x);
    let edge = twins_before.map(|twin| twin.bounds.right()).max().unwrap_or(i32::MIN);
    let own: Vec<_> =
        level.iter().copied().filter(|&other| (edge..item.bounds.x).contains(&items[other].bounds.x)).collect();
    let left = own.iter().map(|&other| items[other].bounds.x).min().unwrap_or(item.bounds.x);
    let (right, reach) = (item.bounds.right(), REACH * item.bounds.height);
    let column = Rect::from_edges(left, item.bounds.y.saturating_sub(reach), right, item.bounds.y);
    let above: Vec<_> = within(column).filter(|&other| items[other].bounds.intersection(column).is_some()).collect();
    let card = above.rsplit(|&other| items[other].text == item.text).next().unwrap_or_default();
    if card.is_empty() && own.is_empty() { level } else { [card, &own].concat() }
}
